//! The live half of a lesson's page: the controls that it offers, and its figures.

use std::sync::Arc;

use engine::Hiding;
use lesson::{Figure as Kind, Lesson, Page, Variant};
use store::Verb;
use yew::prelude::*;

use crate::app::App;
use crate::components::widgets::{Scroll, Toggle};
use crate::components::{Chart, CounterList, Editing, Latencies, Readout, Stage, Status};
use crate::data::{self, DataView, Layouts};
use crate::picture::{Draw, Figure};
use crate::views::compare::{self, use_comparison};
use crate::views::kernel::{SourceEditor, use_findings};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub app: App,
    pub lesson: Arc<Lesson>,
}

#[component]
pub fn Figures(Props { app, lesson }: &Props) -> Html {
    let page = &lesson.pages[app.view().part];
    let hidden = app.view().hide;
    let findings = use_findings(app);
    // A comparison would give the answer away, so until then the one access stands in for it.
    let compared = use_comparison(app, page.shows(Kind::Comparison) && !hidden);
    let hiding = Hiding::of(app.scenario()).filter(|_| page.shows(Kind::Latency));
    let data = (page.shows(Kind::Data) && data::has_something_to_say(app))
        .then(|| html! { <DataView app={app.clone()} layouts={page.goal.is_none()} /> });
    let shows_addresses = page.shows(Kind::Picture);

    let main = match (compared, hiding) {
        (Some(Ok(comparison)), _) => html! {
            <section class="stage" aria-label="The picture">
                { compare::verdict(&comparison) }
                { compare::figure(app, &comparison) }
            </section>
        },
        (_, Some(hiding)) => html! {
            <section class="stage" aria-label="The picture">
                <Status sentence={report::hiding_sentence(hiding)} evidence={Hiding::EVIDENCE} />
                <Figure
                    draw={Draw::new(hiding, figure::latency::draw)}
                    palette={app.palette}
                    natural={app.stacked}
                />
            </section>
        },
        _ if page.shows(Kind::Layouts) => html! { <Layouts app={app.clone()} /> },
        _ if shows_addresses => html! { <>{ data }<Stage app={app.clone()} switches=false /></> },
        _ => html! { <Stage app={app.clone()} switches=false instead={data} /> },
    };
    html! {
        <div class="live">
            { knobs(app, page) }
            if page.shows(Kind::Code) && app.scenario().kernel().is_some() {
                <div class="listing"><SourceEditor app={app.clone()} {findings} /></div>
            }
            { main }
            if !hidden && app.scene.is_some() {
                { for page.figures.iter().map(|&kind| under_the_picture(app, page, kind)) }
            }
        </div>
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
        Kind::Chart => html! { <Chart {app} /> },
        _ => Html::default(),
    }
}

/// What the figure shows, and once any question has been answered the means to change it.
fn knobs(app: &App, page: &Page) -> Html {
    let scenario = app.scenario();
    let gpu = scenario.gpu.title();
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
    html! {
        <section class="knobs dials" aria-label="The access">
            <div class="statement">
                if let Some(access) = scenario.access() {
                    <span class="declaration">{ format!("{gpu} · {}", access.declaration()) }</span>
                    <span>{ access.statement(scenario) }</span>
                } else {
                    <span class="declaration">{ gpu }</span>
                }
            </div>
            if !app.view().hide {
                if !page.buttons.is_empty() {
                    <div class="bar" role="group" aria-label="Things to try">
                        { for page.buttons.iter().map(button) }
                    </div>
                }
                { for page.controls.iter().map(|&control| Editing::main(app).control(control)) }
            }
        </section>
    }
}
