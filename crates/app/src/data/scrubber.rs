//! One slider through a block's warps, iterations and barriers, and a button that runs it.

use engine::data::BlockTrace;
use figure::data::Pace;
use gloo::timers::callback::Timeout;
use scenario::{Edit, Selection, ViewChange};
use store::Verb;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::View;
use crate::app::App;
use crate::picture::prefers_reduced_motion;

/// How long the end of a run stays on show before it returns.
const LAST_MILLIS: u32 = 1000;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub app: App,
    pub view: View,
    /// Told how long each stop lasts, while the block runs.
    #[prop_or_default]
    pub onpace: Callback<Option<f64>>,
    /// Whether it runs the block as it appears, and then returns to the access on show.
    pub runs: bool,
}

/// Selects an access of a stop. A whole drag or run is one entry in the history.
fn go_to(app: &App, view: &View, stop: usize) {
    let Some(scene) = &app.scene else { return };
    let trace = BlockTrace::of(&scene.scenario, view.position.place.block).ok();
    let Some(position) = trace.and_then(|trace| trace.position_at(stop, view.position.site)) else {
        return;
    };
    let mut selection = position.selection();
    if !view.is_kernel {
        selection.site = None;
        selection.iteration = None;
    }
    app.send(Verb::Adjust(Edit::View(ViewChange::Selection(selection))));
}

/// A run of the block, which ends if anything else moves the selection.
#[derive(Clone, Copy, PartialEq)]
struct Run {
    /// The stop that it went to, and the one before, which stays on show until the page redraws.
    stop: usize,
    previous: Option<usize>,
    pace: Pace,
    /// The selection to return to at the end.
    home: Option<Selection>,
}

#[component]
pub fn Scrubber(Props { app, view, onpace, runs }: &Props) -> Html {
    let run = use_state_eq(|| None::<Run>);
    let has_moved = use_mut_ref(|| false);
    let at = view.stop.as_ref().map(|(number, _)| *number);
    let last = view.stops.saturating_sub(1);

    use_effect_with(app.scenario().clone(), {
        let run = run.setter();
        let has_moved = has_moved.clone();
        move |_| {
            run.set(None);
            has_moved.replace(false);
        }
    });
    use_effect_with((), {
        let run = run.setter();
        let app = app.clone();
        let view = view.clone();
        let runs = *runs && view.stops > 1;
        move |()| {
            if runs {
                let pace = Pace::new(view.stops, prefers_reduced_motion());
                run.set(Some(Run {
                    stop: 0,
                    previous: at,
                    pace,
                    home: Some(app.view().selection),
                }));
                go_to(&app, &view, 0);
            }
        }
    });
    use_effect_with((*run, at), {
        let run = run.setter();
        let app = app.clone();
        let view = view.clone();
        let onpace = onpace.clone();
        move |&(running, at)| {
            let timer = match running {
                Some(now) if at == Some(now.stop) && now.stop < last => {
                    let barriers = view.stop.as_ref().map_or(0, |(_, stop)| stop.barriers);
                    let (beat, pace) = now.pace.next(barriers);
                    Some(Timeout::new(beat.millis as u32, move || {
                        let stop = (now.stop + beat.stops).min(last);
                        onpace.emit(Some(beat.millis));
                        run.set(Some(Run { stop, previous: at, pace, ..now }));
                        go_to(&app, &view, stop);
                    }))
                }
                Some(Run { stop, home: Some(home), .. }) if at == Some(stop) => {
                    Some(Timeout::new(LAST_MILLIS, move || {
                        run.set(None);
                        app.send(Verb::Pin(home));
                        app.send(Verb::EndGesture);
                    }))
                }
                Some(now) if at == now.previous && at != Some(now.stop) => None,
                Some(_) => {
                    run.set(None);
                    app.send(Verb::EndGesture);
                    None
                }
                None => {
                    onpace.emit(None);
                    None
                }
            };
            move || drop(timer)
        }
    });
    if view.stops < 2 {
        return Html::default();
    }

    let onclick = app.with({
        let run = run.clone();
        let has_moved = has_moved.clone();
        let view = view.clone();
        move |app, _| {
            app.send(Verb::EndGesture);
            if run.is_some() {
                run.set(None);
                return;
            }
            // A page opens on a telling access, but the story starts at the start.
            let resumes = has_moved.replace(true);
            let stop = at.filter(|&at| at < last && resumes).unwrap_or(0);
            let pace = Pace::new(view.stops, prefers_reduced_motion());
            run.set(Some(Run { stop, previous: at, pace, home: None }));
            go_to(app, &view, stop);
        }
    });
    let oninput = app.with({
        let run = run.setter();
        let view = view.clone();
        move |app, event: InputEvent| {
            run.set(None);
            has_moved.replace(true);
            let stop = event.target_unchecked_into::<HtmlInputElement>().value_as_number();
            go_to(app, &view, stop as usize);
        }
    });
    let position = report::data::position(view);
    let action = if run.is_some() { "Stop" } else { "Run" };
    html! {
        <div class={classes!("scrubber", (!view.is_kernel).then_some("short"))}>
            <button
                type="button"
                class={view.is_kernel.then_some("primary")}
                aria-label={format!("{action} the block")}
                {onclick}
            >
                { action }
            </button>
            <input
                type="range"
                aria-label="Progress of the block"
                aria-valuetext={position.clone()}
                min="0"
                max={last.to_string()}
                value={at.unwrap_or(last).to_string()}
                {oninput}
                onpointerup={app.sends(Verb::EndGesture)}
                onblur={app.sends(Verb::EndGesture)}
            />
            <span aria-hidden="true">{ position }</span>
        </div>
    }
}
