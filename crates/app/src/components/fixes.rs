//! A card for each of a kernel's fixes: what it gains, its diff, and buttons to try it.

use engine::{Change, Fix};
use report::fixes;
use scenario::Scenario;
use store::Verb;
use yew::prelude::*;

use super::widgets::with_code;
use crate::app::{App, Shared};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub app: App,
    /// `None` while they are being looked for.
    pub fixes: Option<Shared<Vec<Fix>>>,
}

/// A fix that has been made.
#[derive(Clone)]
struct Applied {
    title: String,
    before: Scenario,
    after: Scenario,
}

type History = UseStateHandle<Vec<Applied>>;

#[component]
pub fn FixCards(Props { app, fixes }: &Props) -> Html {
    let history: History = use_state(Vec::new);
    let undo = use_node_ref();
    // Apply takes its own card away, so the keyboard's focus goes to what undoes it.
    use_effect_with((history.len(), undo.clone()), |(_, undo)| {
        if let Some(button) = undo.cast::<web_sys::HtmlElement>() {
            _ = button.focus();
        }
    });
    // Once the user has changed anything more, going back would lose that.
    let is_current = |applied: &&Applied| applied.after.work() == app.scenario().work();
    let applied = history.last().filter(is_current);
    let found = fixes.as_deref().map_or(&[][..], Vec::as_slice);
    if applied.is_none() && found.is_empty() {
        return Html::default();
    }
    html! {
        <section class="fixes" aria-label="Fixes">
            if let Some(applied) = applied {
                { applied_card(app, applied, &history, undo) }
            }
            for (place, fix) in found.iter().enumerate() {
                { card(app, fix, place == 0, &history) }
            }
        </section>
    }
}

fn replace(scenario: &Scenario) -> Verb {
    Verb::Rewrite(Box::new(scenario.clone()))
}

fn applied_card(app: &App, applied: &Applied, history: &History, undo: NodeRef) -> Html {
    let history = history.clone();
    let before = applied.before.clone();
    let onclick = app.on(move |_| {
        history.set(history[..history.len() - 1].to_vec());
        replace(&before)
    });
    html! {
        <div class="fix applied">
            <p><b>{ "Applied: " }</b>{ with_code(&applied.title) }{ "." }</p>
            <button type="button" ref={undo} {onclick}>{ "Undo" }</button>
        </div>
    }
}

fn card(app: &App, fix: &Fix, is_best: bool, history: &History) -> Html {
    html! {
        <article class="fix" aria-label={fixes::title(fix).replace('`', "")}>
            <h3>{ with_code(&fixes::heading(fix)) }</h3>
            if let Some(change) = &fix.change {
                { buttons(app, fix, change, history) }
            }
            <p>{ with_code(&fixes::why(fix)) }</p>
            for condition in fixes::conditions(fix) {
                <p><b>{ with_code(&condition) }</b></p>
            }
            <p class="muted small">{ fixes::evidence(fix) }</p>
            if let Some(change) = fix.change.as_ref().filter(|change| !change.edits.is_empty()) {
                <details open={is_best}>
                    <summary>{ "The change" }</summary>
                    { diff(app, change) }
                </details>
            }
        </article>
    }
}

fn buttons(app: &App, fix: &Fix, change: &Change, history: &History) -> Html {
    // A measured time belongs to the kernel as it was.
    let after =
        Scenario { profiler: app.scenario().profiler, time: None, ..change.scenario.clone() };
    let compare = app.sends(Verb::CompareWith(Box::new(after.clone())));
    let applied = Applied { title: fixes::title(fix), before: app.scenario().clone(), after };
    let history = history.clone();
    let apply = app.on(move |_| {
        history.set(history.iter().chain([&applied]).cloned().collect());
        replace(&applied.after)
    });
    html! {
        <div class="choices">
            <button type="button" onclick={compare}>{ "Compare" }</button>
            <button type="button" class="primary" onclick={apply}>{ "Apply" }</button>
        </div>
    }
}

fn diff(app: &App, change: &Change) -> Html {
    let source = app.scenario().kernel().map_or("", |kernel| &kernel.source);
    let lines: Vec<&str> = source.lines().collect();
    html! {
        <pre class="diff" tabindex="0" role="group" aria-label="Lines taken out and put in">
            for hunk in fixes::hunks(source, &change.edits) {
                <span class="muted">{ format!("Line {}", hunk.removed.start + 1) }</span>
                for line in &lines[hunk.removed.clone()] {
                    <del>{ line.trim_end() }</del>
                }
                for line in &hunk.added {
                    <ins>{ line.trim_end() }</ins>
                }
            }
        </pre>
    }
}
