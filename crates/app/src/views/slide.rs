//! An embed, or Present: the chosen panels and controls, fitted to the frame.

use scenario::{Control, Figures, Page, Panel, Workload};
use yew::prelude::*;

use super::before_after::BeforeAfterView;
use super::compare::{self, use_comparison};
use super::kernel::argument_fields;
use crate::app::{App, Props};
use crate::components::widgets::SignButton;
use crate::components::{Alert, Chart, Editing, Readout, Status, Verdict};
use crate::data::{self, DataView};
use crate::picture::{Picture, Player};

#[component]
pub fn Slide(Props { app }: &Props) -> Html {
    let view = app.view();
    let compares = view.page == Page::Compare;
    let compared = use_comparison(app, compares).transpose();
    if compares && engine::before_and_after(app.state()).is_some() {
        return html! { <BeforeAfterView app={app.clone()} /> };
    }
    let problem = app.problem.as_ref().or(compared.as_ref().err());
    let comparison = compared.as_ref().ok().and_then(Option::as_ref).filter(|_| !view.hide);
    let has_result = problem.is_none();

    let wants_data = match &view.panels {
        Some(panels) => panels.contains(&Panel::Data),
        // Present shows what the page showed. An embed shows only what its link asks for.
        None => view.figures == Figures::Data || (view.present && view.figures == Figures::Both),
    };
    let shows_data = wants_data && !compares && data::has_something_to_say(app);
    let shows_picture =
        view.shows(Panel::Picture) && !(shows_data && view.figures == Figures::Data);
    let shows_steps = view.shows(Panel::Steps) && !compares && (shows_picture || !shows_data);
    html! {
        <div class="stage">
            if let Some(problem) = problem {
                <Alert problem={problem.clone()} />
            } else if view.shows(Panel::Verdict) {
                if let Some(comparison) = comparison {
                    { compare::verdict(comparison) }
                } else if compares {
                    <Status sentence={compare::question(app.state())} />
                } else {
                    // A slide has no strip of generations to say which GPU this is.
                    <Verdict
                        app={app.clone()}
                        names_gpu={!view.live_controls().contains(&Control::Gpu)}
                    />
                }
            }
            // With its figure hidden, a comparison has only its code to ask about.
            if view.shows(Panel::Code) || (compares && view.hide) {
                <pre>{ code(app) }</pre>
            }
            <div class="dials">{ for view.live_controls().iter().map(|&it| control(app, it)) }</div>
            if has_result {
                <div class="panels">
                    if shows_data {
                        <DataView app={app.clone()} />
                    }
                    if let Some(comparison) = comparison.filter(|_| shows_picture) {
                        { compare::figure(app, comparison) }
                    } else if shows_picture && !compares {
                        <Picture app={app.clone()} />
                    }
                    <div class="aside">
                        if view.shows(Panel::Counters) {
                            <Readout app={app.clone()} />
                        }
                        if view.shows(Panel::Chart) {
                            <Chart app={app.clone()} />
                        }
                    </div>
                </div>
                // A hidden answer needs its button, whichever panels were chosen.
                if view.hide || shows_steps {
                    <Player app={app.clone()} />
                }
            }
        </div>
    }
}

/// The way out of Present for those with no Escape key.
#[component]
pub fn LeavePresent(Props { app }: &Props) -> Html {
    html! {
        <div class="leave">
            <SignButton
                sign="×"
                name="Leave Present"
                onclick={app.with(|app, _| app.present(false))}
            />
        </div>
    }
}

fn code(app: &App) -> String {
    let Some(scene) = &app.scene else { return String::new() };
    let first = report::statement(&scene.scenario, &scene.warp.requests);
    match app.state().versus.as_ref().and_then(report::code) {
        Some(second) => format!("{first}\n{second}"),
        None => first,
    }
}

fn control(app: &App, control: Control) -> Html {
    match (control, &app.scenario().workload) {
        (Control::Args, Workload::Kernel(_)) => argument_fields(app),
        _ => Editing::main(app).control(control),
    }
}
