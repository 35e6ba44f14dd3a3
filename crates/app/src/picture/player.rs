//! Playing, stepping and scrubbing the animation, and the words for each step.

use report::Narration;
use scenario::ViewChange;
use store::Verb;
use yew::prelude::*;

use crate::app::{App, Props};
use crate::components::widgets::SignButton;

/// A step that plays for less than this is over before its sentence can be read.
const READABLE_MILLIS: f32 = 600.0;

#[component]
pub fn Player(Props { app }: &Props) -> Html {
    if app.view().hide {
        return html! {
            <div class="player">
                <button type="button" class="primary" onclick={app.sends(ViewChange::Hide(false))}>
                    { "Reveal the answer" }
                </button>
            </div>
        };
    }
    let (count, at) = app.steps();
    let position = format!("Step {} of {count}", at + 1);
    let oninput = app.with(|app, event: InputEvent| {
        let number: usize = crate::browser::value(&event).parse().unwrap_or(1);
        app.send(Verb::Play(false));
        app.show_step(number.saturating_sub(1));
    });
    html! {
        <div class="player">
            <div class="buttons">
                { play_buttons(app, "primary") }
                <span>{ &position }</span>
                <input
                    type="range"
                    aria-label="Step"
                    aria-valuetext={position.clone()}
                    min="1"
                    max={count.to_string()}
                    value={(at + 1).to_string()}
                    {oninput}
                />
            </div>
            <div
                class="narration"
                role="group"
                aria-label="Narration"
                aria-live="polite"
                aria-atomic="true"
            >
                { narration(app, at) }
            </div>
        </div>
    }
}

/// Play or Pause, which takes the class, and a step each way.
pub fn play_buttons(app: &App, class: &'static str) -> Html {
    let (count, at) = app.steps();
    html! {
        <>
            <button type="button" {class} onclick={app.with(|app, _| app.toggle_play())}>
                { if app.store.playing { "Pause" } else { "Play" } }
            </button>
            <SignButton
                sign="‹"
                name="Previous step"
                enabled={at > 0}
                onclick={app.with(|app, _| _ = app.step(false))}
            />
            <SignButton
                sign="›"
                name="Next step"
                enabled={at + 1 < count}
                onclick={app.with(|app, _| _ = app.step(true))}
            />
        </>
    }
}

fn narration(app: &App, step: usize) -> Html {
    let Some(scene) = &app.scene else { return Html::default() };
    if app.store.playing && app.timeline().millis(step) < READABLE_MILLIS {
        return html! {
            <>
                <p>{ "The same steps repeat for the rest of the warp." }</p>
                <p class="muted">{ "Pause, and step with the arrows, to see each one." }</p>
            </>
        };
    }
    let Narration { beat, sentence, remark } =
        report::scene_narration(scene, app.view().half, step, app.counts.as_deref());
    html! {
        <>
            <p><b class="beat">{ report::beat_title(beat) }</b>{ " " }{ sentence }</p>
            <p class="muted">{ remark }</p>
        </>
    }
}
