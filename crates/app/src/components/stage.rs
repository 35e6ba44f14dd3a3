//! The main panel: the verdict, the picture and the player.

use engine::{Evidence, Quality};
use yew::prelude::*;

use super::tools::Tools;
use super::widgets::with_code;
use super::{Alert, HowWeKnow};
use crate::app::App;
use crate::picture::{Picture, Player};

#[derive(Properties, PartialEq)]
pub struct StageProps {
    pub app: App,
    /// A figure to stand in the place of the address picture and its player.
    #[prop_or_default]
    pub instead: Option<Html>,
}

#[component]
pub fn Stage(StageProps { app, instead }: &StageProps) -> Html {
    html! {
        <section class="stage" aria-label="The picture">
            if let Some(problem) = &app.problem {
                <Alert problem={problem.clone()} />
                <div class="nothing" role="status">
                    { "There is nothing to draw until this is fixed." }
                </div>
            } else {
                <Verdict app={app.clone()} />
                <Tools app={app.clone()} switches=true />
                if let Some(figure) = instead {
                    { figure.clone() }
                } else {
                    <Picture app={app.clone()} />
                    <Player app={app.clone()} />
                }
            }
        </section>
    }
}

#[derive(Properties, PartialEq)]
pub struct VerdictProps {
    pub app: App,
    /// Whether to say which GPU this is, where nothing else does.
    #[prop_or_default]
    pub names_gpu: bool,
}

/// The verdict on the scene, or the question while the answer is hidden.
#[component]
pub fn Verdict(VerdictProps { app, names_gpu }: &VerdictProps) -> Html {
    let Some(scene) = &app.scene else { return Html::default() };
    let aside = names_gpu.then(|| scene.scenario.gpu.title());
    if app.view().hide {
        return html! { <Status sentence={report::QUESTION} {aside} /> };
    }
    let report::Verdict { sentence, detail, quality, evidence } =
        report::scene_verdict(scene, app.counts.as_deref());
    html! { <Status {sentence} {detail} {quality} {evidence} {aside} /> }
}

#[derive(Properties, PartialEq)]
pub struct StatusProps {
    pub sentence: AttrValue,
    #[prop_or_default]
    pub detail: AttrValue,
    #[prop_or(Quality::Neutral)]
    pub quality: Quality,
    #[prop_or_default]
    pub evidence: Option<Evidence>,
    #[prop_or_default]
    pub aside: Option<AttrValue>,
}

/// A view's verdict.
#[component]
pub fn Status(StatusProps { sentence, detail, quality, evidence, aside }: &StatusProps) -> Html {
    html! {
        <div class={classes!("verdict", quality_class(*quality))} role="status">
            <h2>{ with_code(sentence) }</h2>
            <div class="detail">
                if !detail.is_empty() {
                    <p>{ with_code(detail) }</p>
                }
                if let Some(aside) = aside {
                    <span>{ aside }</span>
                }
                if let Some(evidence) = *evidence {
                    <HowWeKnow {evidence} />
                }
            </div>
        </div>
    }
}

pub fn quality_class(quality: Quality) -> Option<&'static str> {
    match quality {
        Quality::Good => Some("good"),
        Quality::Wasteful => Some("wasteful"),
        Quality::Neutral => None,
    }
}
