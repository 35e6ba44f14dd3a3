//! A kernel's verdict: its time, a bar for each limit, and what those rest on.

use engine::{Dependence, Findings, Timed};
use report::{Headline, findings, notes};
use scenario::Page;
use store::Verb;
use yew::prelude::*;

use super::SourceProblem;
use crate::app::{App, Shared};
use crate::components::widgets::with_code;
use crate::components::{HowWeKnow, Limits, quality_class};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub app: App,
    pub findings: Option<Shared<Findings>>,
    /// The greatest speed-up among the kernel's fixes.
    pub best_fix: Option<f64>,
    /// What stands under the verdict.
    pub children: Html,
}

#[component]
pub fn Summary(Props { app, findings, best_fix, children }: &Props) -> Html {
    let is_blank = app.scenario().kernel().is_some_and(|kernel| kernel.source.trim().is_empty());
    let pinned = use_memo(app.state().versus.clone(), |pinned| {
        Timed::estimate(pinned.as_ref().filter(|it| it.kernel().is_some())?).ok()
    });
    html! {
        <section class="findings" aria-label="Summary">
            if is_blank {
                <div class="nothing">
                    { "Paste a CUDA kernel into the editor, with its host code if you have it. \
                       It stays in this browser." }
                </div>
            } else {
                <SourceProblem app={app.clone()} />
            }
            if app.scene.is_some() {
                if app.view().hide {
                    <div class="verdict">
                        <h2>{ "Which of this kernel's accesses cost too much?" }</h2>
                    </div>
                } else if let Some(found) = findings {
                    { verdict(app, found, *best_fix) }
                    { basis(app, found) }
                    if let Some(pinned) = &*pinned {
                        { against_pinned(app, pinned, &found.timed) }
                    }
                } else {
                    <p class="waiting muted" aria-busy="true">{ "Checking…" }</p>
                }
                { children.clone() }
            }
        </section>
    }
}

fn verdict(app: &App, found: &Findings, best_fix: Option<f64>) -> Html {
    let headline = report::headline(found, best_fix);
    let warnings = found.warnings.iter().skip(usize::from(headline.tells_warning));
    html! {
        <div class={classes!("verdict", quality_class(headline.quality))}>
            <h2>{ sentence(&headline) }</h2>
            <div class="detail">
                <p>{ with_code(&headline.detail) }</p>
                <HowWeKnow evidence={found.timed.evidence} />
            </div>
            for warning in warnings {
                <p class="warning">{ with_code(&notes::warning(warning)) }</p>
            }
            <Limits app={app.clone()} timed={found.timed.clone()} />
        </div>
    }
}

fn sentence(Headline { sentence, emphasis, .. }: &Headline) -> Html {
    match emphasis.as_ref().and_then(|words| Some((words, sentence.split_once(words)?))) {
        Some((words, (before, after))) => {
            html! { <>{ with_code(before) }<em>{ words }</em>{ with_code(after) }</> }
        }
        None => with_code(sentence),
    }
}

/// What was run, and what was assumed.
fn basis(app: &App, found: &Findings) -> Html {
    let sampled = if found.timed.exact { "" } else { ", from a sample" };
    html! {
        <>
            <div class="basis muted small">
                <span>
                    <code>{ findings::launch(found) }</code>
                    { format!(" on {}{sampled}. ", app.scenario().gpu.card.name) }
                    <b>{ report::time::measured(&found.timed) }</b>
                </span>
                if app.state().versus.is_none() {
                    <button type="button" class="link" onclick={app.sends(Verb::PinKernel(true))}>
                        { "Pin to compare" }
                    </button>
                }
            </div>
            for note in &found.notes {
                <p class="muted small">{ with_code(&notes::note(note)) }</p>
            }
            if !found.assumed.is_empty() {
                <p class="small assumptions">
                    { "Some values are assumed. They are marked under the code, where you can \
                       change them." }
                    { for found.dependences.iter().map(|it| try_other_value(app, it)) }
                </p>
            }
        </>
    }
}

fn against_pinned(app: &App, pinned: &Timed, now: &Timed) -> Html {
    html! {
        <p class="bar">
            <b>{ report::time::against_pinned(pinned, now) }</b>
            <button type="button" onclick={app.sends(Verb::Go(Page::Compare))}>
                { "Side by side" }
            </button>
            <button type="button" onclick={app.sends(Verb::PinKernel(false))}>{ "Unpin" }</button>
        </p>
    }
}

/// A button that sets an assumed value to one at which the verdict is different.
fn try_other_value(app: &App, dependence: &Dependence) -> Html {
    let part = &dependence.assumption.part;
    let value = &dependence.other_value;
    let Ok(change) = part.change(app.scenario(), value) else { return Html::default() };
    html! {
        <button type="button" class="link" onclick={app.sends(change)}>
            { format!("Try {} = {value}", part.name()) }
        </button>
    }
}
