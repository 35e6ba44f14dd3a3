//! The line under a lesson's figure: what it shows now, and the means to play it.

use engine::{Evidence, Quality};
use lesson::{Page, Part};
use yew::prelude::*;

use super::question::reveal;
use crate::app::App;
use crate::components::widgets::with_code;
use crate::components::{HowWeKnow, quality_class};
use crate::picture::play_buttons;

#[derive(Default)]
pub struct Caption {
    pub sentence: String,
    pub quality: Option<Quality>,
    pub evidence: Option<Evidence>,
}

impl Caption {
    pub fn new(sentence: impl Into<String>, evidence: Option<Evidence>) -> Self {
        Self { sentence: sentence.into(), quality: None, evidence }
    }

    /// The verdict on the access, or while it plays the words for its step. Neither may speak of
    /// what the lesson has yet to name.
    pub fn of_scene(app: &App, page: &Page) -> Self {
        let Some(scene) = &app.scene else { return Self::default() };
        let counts = app.counts.as_deref();
        let is_dram = scene.bursts.is_some();
        if let Some(step) = app.view().step {
            let narration = report::scene_narration(scene, app.view().half, step, counts);
            // The hardware's own steps deal in cache lines.
            if page.has_named(Part::Lines) || is_dram {
                return Self::new(narration.sentence, None);
            }
            return Self::new(format!("{}…", report::beat_title(narration.beat)), None);
        }
        if !page.has_named(Part::Sectors) && !is_dram {
            return Self::new("Point at a thread to find its word.", None);
        }
        let verdict = report::scene_verdict(scene, counts);
        Self {
            sentence: verdict.sentence,
            // The verdict judges sectors, so it would call a burst that is mostly waste good.
            quality: (!is_dram).then_some(verdict.quality),
            evidence: Some(verdict.evidence),
        }
    }
}

pub fn caption(app: &App, page: &Page, caption: Caption) -> Html {
    if app.view().hide {
        let onclick = app.with(|app, _| {
            if let Some(Ok(lesson)) = lesson::find(app.view()) {
                reveal(app, &lesson.pages[app.view().part], None);
            }
        });
        let has_answered = page.withholds_answer() && app.view().guess.is_some();
        let standing = if has_answered { "" } else { "Make your guess first." };
        return html! {
            <div class="caption-line">
                <p class="muted" role="status">{ standing }</p>
                if !page.withholds_answer() {
                    <button type="button" class="link" {onclick}>{ "Reveal the answer" }</button>
                }
            </div>
        };
    }
    html! {
        <div class="caption-line">
            if page.is_stepped() && app.scene.is_some() {
                <div class="buttons">{ play_buttons(app, "play") }</div>
            }
            <p class={caption.quality.and_then(quality_class)} role="status">
                { with_code(&caption.sentence) }
            </p>
            if let Some(evidence) = caption.evidence {
                <HowWeKnow {evidence} />
            }
        </div>
    }
}
