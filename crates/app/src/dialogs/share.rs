//! Share: a link or an embed of what is on show, with a live preview.

use scenario::{Choice, Mode, Panel, State, Theme, View, ViewChange};
use yew::prelude::*;

use super::copyable::Copyable;
use super::snippets::{Target, snippet};
use super::{one_of, row};
use crate::app::Props;
use crate::browser::address;
use crate::components::Alert;
use crate::components::widgets::{Options, Toggle, options};

const ONLY_HERE: &str = "This page was opened from a file, so this address works only on this \
    computer. To give it to others, save it as one HTML file from Export and send that.";

const HAS_ANSWERS: &str = "This link holds the whole lesson, with its answers. For homework, \
    press Hand out instead.";

#[component]
pub fn Share(Props { app }: &Props) -> Html {
    // The choices made here leave the page behind the dialog as it is.
    let view = use_state_eq(|| {
        // Whoever follows a link to a lesson is to read it, and not to land in its editor.
        let mode = if app.view().mode == Mode::Write { Mode::Read } else { app.view().mode };
        View { present: false, mode, ..app.view().clone() }
    });
    let target = use_state_eq(|| Target::Link);
    let beside = use_state_eq(|| false);

    let embed = *target != Target::Link;
    let link = State { view: View { embed, ..(*view).clone() }, ..app.state().clone() }.link();
    let page = address::page();
    let page = page.split('?').next().unwrap_or_default();
    let is_beside = *beside && embed;
    let text = snippet(*target, page, &link, is_beside);

    let change = {
        let view = view.clone();
        Callback::from(move |change: ViewChange| {
            let mut changed = (*view).clone();
            changed.change(change);
            view.set(changed);
        })
    };
    let flag = |label: &'static str, pressed: bool, make: fn(bool) -> ViewChange| {
        html! { <Toggle {label} {pressed} onclick={change.reform(move |_| make(!pressed))} /> }
    };
    let mut starts: Options<Option<usize>> = vec![(Some(0), "First step".into())];
    if let Some(step @ 1..) = app.view().step {
        starts.push((Some(step), format!("Step {}", step + 1).into()));
    }
    starts.push((None, "Finished picture".into()));
    let targets = Target::ALL.map(|target| (target, target.label().into())).into();
    let panels = Panel::ALL.iter().copied().filter(|&panel| view.shows(panel)).collect();
    let controls = view.controls.clone().unwrap_or_default();

    let choose_target = {
        let target = target.setter();
        Callback::from(move |chosen| target.set(chosen))
    };
    html! {
        <div class="halves">
            <div class="options">
                { one_of("Share as", targets, *target, choose_target) }
                { one_of("Start at", starts, view.step, change.reform(ViewChange::Step)) }
                { row("At the start", html! {
                    <>
                        { flag("Hide the answer", view.hide, ViewChange::Hide) }
                        { flag("Autoplay", view.autoplay, ViewChange::Autoplay) }
                    </>
                }) }
                { one_of("Theme", options::<Theme>(), view.theme, change.reform(ViewChange::Theme)) }
                if embed {
                    { some_of("Panels", panels, change.reform(ViewChange::Panels)) }
                    { some_of("Live controls", controls, change.reform(ViewChange::Controls)) }
                    { row("With no network", html! {
                        <Toggle
                            label="Use warpscope.html beside my slides"
                            pressed={is_beside}
                            onclick={move |_| beside.set(!is_beside)}
                        />
                    }) }
                }
            </div>
            <div class="options">
                // A frame may not hold its parent's own address, and a new one adds no history.
                <div class="preview">
                    <iframe
                        key={link.clone()}
                        title="Preview"
                        src={format!("{page}?{}#{link}", address::PREVIEW)}
                        inert=true
                    />
                </div>
                <Copyable {text} advice={target.advice(is_beside)}>
                    if page.starts_with("file:") && !is_beside {
                        <Alert problem={scenario::Problem::from(ONLY_HERE)} />
                    }
                    if app.view().mode == Mode::Write {
                        <Alert problem={scenario::Problem::from(HAS_ANSWERS)} />
                    }
                </Copyable>
            </div>
        </div>
    }
}

/// A row of buttons, of which any can be pressed.
fn some_of<T: Choice>(
    label: &'static str,
    pressed: Vec<T>,
    onchange: Callback<Option<Vec<T>>>,
) -> Html {
    let button = |&choice: &T| {
        let stays_pressed = |other: &T| pressed.contains(other) != (*other == choice);
        let after: Vec<T> = T::ALL.iter().copied().filter(stays_pressed).collect();
        let onclick = onchange.reform(move |_| Some(after.clone()));
        html! { <Toggle label={choice.label()} pressed={pressed.contains(&choice)} {onclick} /> }
    };
    row(label, T::ALL.iter().map(button).collect())
}
