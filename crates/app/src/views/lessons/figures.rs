//! The live part of a lesson's page: its code and controls, its figure, and the line under it.

use std::sync::Arc;

use engine::Hiding;
use figure::address::Parts;
use lesson::{Block, Figure as Kind, Lesson, Page, Part, Sheet, Variant};
use scenario::Scenario;
use store::Verb;
use yew::prelude::*;

use super::caption::{Caption, caption};
use super::timed::timed;
use crate::app::{App, Shared};
use crate::components::widgets::{Scroll, Toggle};
use crate::components::{Alert, Chart, CounterList, Editing, Latencies, Readout, Tools};
use crate::data::{self, DataView, Layouts};
use crate::picture::{Draw, Figure, Picture, prefers_reduced_motion};
use crate::views::compare::{self, use_comparison};
use crate::views::kernel::{SourceEditor, use_findings};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub app: App,
    pub lesson: Arc<Lesson>,
    pub sheet: Option<Shared<Sheet>>,
    /// Code to read, which stands above the figure.
    pub children: Html,
}

#[component]
pub fn Figures(Props { app, lesson, sheet, children }: &Props) -> Html {
    let page = &lesson.pages[app.view().part];
    let hidden = app.view().hide;
    // A page that opens with its answer on show has nothing to play.
    let was_asked = use_mut_ref(|| false);
    *was_asked.borrow_mut() |= hidden;
    let plays = *was_asked.borrow() && !hidden && !prefers_reduced_motion();

    // A comparison would give the answer away, so until then the one access stands in for it.
    let compared = use_comparison(app, page.shows(Kind::Comparison) && !hidden);
    let hiding = Hiding::of(app.scenario()).filter(|_| page.shows(Kind::Latency));
    let shape = classes!(
        page.shows(Kind::Comparison).then_some("broad"),
        page.shows(Kind::Limits).then_some("bars"),
    );
    let sweep = plays.then_some("sweep");
    let (main, words, motion) = match (&app.problem, compared, hiding) {
        (Some(problem), ..) => {
            let words = Caption::new("There is nothing to draw until this is fixed.", None);
            (html! { <Alert problem={problem.clone()} /> }, words, None)
        }
        _ if page.is_timed() => {
            let (figure, words) =
                sheet.as_ref().map(|sheet| timed(app, page, sheet)).unwrap_or_default();
            (figure, words, sweep)
        }
        (_, Some(Ok(comparison)), _) => {
            let sentence = report::comparison::sentence(&comparison);
            let words = Caption::new(sentence, Some(comparison.evidence()));
            (compare::figure(app, &comparison), words, sweep)
        }
        (_, _, Some(hiding)) => {
            let words = Caption::new(report::hiding_sentence(hiding), Some(Hiding::EVIDENCE));
            (drawn(app, Draw::new(hiding, figure::latency::draw)), words, sweep)
        }
        _ if page.shows(Kind::Layouts) => {
            let evidence = app.scene.as_ref().map(|scene| scene.warp.evidence());
            let words = Caption::new(report::data::SAME_CELLS, evidence);
            (html! { <Layouts app={app.clone()} /> }, words, None)
        }
        _ => (access(app, page, plays), Caption::of_scene(app, page), None),
    };
    html! {
        <>
            <div class="live">
                { children.clone() }
                { knobs(app, page) }
                if page.shows(Kind::Code) && app.scenario().kernel().is_some() {
                    <Listing app={app.clone()} />
                }
                <section class={classes!("stage", motion, shape)} aria-label="The picture">{ main }</section>
                if !hidden && app.scene.is_some() {
                    { for page.figures.iter().map(|&kind| under_the_picture(app, page, kind)) }
                }
            </div>
            { caption(app, page, words) }
        </>
    }
}

pub fn drawn(app: &App, draw: Draw) -> Html {
    html! { <Figure {draw} palette={app.palette} natural={app.stacked} /> }
}

#[component]
fn Listing(crate::app::Props { app }: &crate::app::Props) -> Html {
    let findings = use_findings(app);
    html! { <div class="listing"><SourceEditor app={app.clone()} {findings} /></div> }
}

/// The access as data, as addresses or on a chart.
fn access(app: &App, page: &Page, plays: bool) -> Html {
    let shows_data = page.shows(Kind::Data) && data::has_something_to_say(app);
    let only_chart = page.figures == [Kind::Chart] && !app.view().hide;
    let parts = Parts {
        warp: page.has_named(Part::Warp),
        sectors: page.has_named(Part::Sectors),
        key: page.has_named(Part::Waste),
        addresses: page.has_named(Part::Addresses),
        lines: page.has_named(Part::Lines),
    };
    html! {
        <>
            if shows_data {
                <DataView
                    app={app.clone()}
                    layouts={page.goal.is_none() && page.has_named(Part::Layouts)}
                    runs={plays && page.then.is_empty() && !page.is_stepped()}
                />
            }
            if only_chart {
                <Chart app={app.clone()} />
            } else if page.shows(Kind::Picture) || !shows_data {
                <Picture app={app.clone()} {parts} />
            }
        </>
    }
}

fn under_the_picture(app: &App, page: &Page, kind: Kind) -> Html {
    let app = app.clone();
    match kind {
        Kind::Counters if !page.counters.is_empty() => html! {
            <section class="named" aria-label="Counters">
                <Scroll label="List of figures">
                    <CounterList {app} named={page.counters.clone()} />
                </Scroll>
            </section>
        },
        Kind::Counters | Kind::Time => html! { <Readout {app} /> },
        Kind::Waits => html! {
            <section class="named" aria-label="Latency"><Latencies {app} /></section>
        },
        Kind::Chart if page.figures.len() > 1 => html! { <Chart {app} /> },
        _ => Html::default(),
    }
}

/// The code that the figure shows, and once any question has been answered the means to change it.
fn knobs(app: &App, page: &Page) -> Html {
    let scenario = app.scenario();
    let button = |Variant { label, link }: &Variant| {
        let after = lesson::changed(app.state().clone(), link);
        let pressed = after.is_ok_and(|after| {
            after.scenario == *scenario && after.view.selection == app.view().selection
        });
        html! {
            <Toggle
                label={label.clone()}
                {pressed}
                onclick={app.sends(Verb::Apply(link.clone()))}
            />
        }
    };
    // A challenge is judged on every warp, and the data view has its own way through them.
    let picks_warp = page.goal.is_some() && !page.shows(Kind::Data) && !page.shows(Kind::Code);
    html! {
        <section class="knobs dials" aria-label="The access">
            { statement(app, page) }
            if !app.view().hide {
                if !page.buttons.is_empty() {
                    <div class="bar" role="group" aria-label="Things to try">
                        { for page.buttons.iter().map(button) }
                    </div>
                }
                { for page.controls.iter().map(|&control| Editing::main(app).control(control)) }
                if picks_warp {
                    <Tools app={app.clone()} switches=false />
                }
            }
        </section>
    }
}

fn statement(app: &App, page: &Page) -> Html {
    let has_its_own_code = page.before.iter().any(|block| matches!(block, Block::Code(_)))
        || page.is_timed()
        || [Kind::Code, Kind::Latency, Kind::Layouts].iter().any(|&it| page.shows(it));
    let Some(scene) = app.scene.as_ref().filter(|_| !has_its_own_code) else {
        return Html::default();
    };
    let scenario = &scene.scenario;
    // Today's GPU goes without saying.
    let is_usual = scenario.gpu == Scenario::default().gpu;
    let (declaration, code) = match (scenario.access(), &scene.warp.requests.source) {
        (Some(access), _) => (access.declaration(), access.statement(scenario)),
        (None, Some(site)) => (report::op_name(site.op).to_owned(), site.text.clone()),
        (None, None) => return Html::default(),
    };
    html! {
        <div class="statement">
            if !is_usual {
                <b>{ scenario.gpu.title() }</b>
            }
            // The data view names its own arrays.
            if scenario.access().is_none() || !page.shows(Kind::Data) {
                <span class="muted">{ declaration }</span>
            }
            <span>{ code }</span>
        </div>
    }
}
