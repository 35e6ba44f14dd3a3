//! What an access or a launch takes: its predicted time, its throughputs, and latency by level.

use engine::{CostUnit, DerivedFigure, Timed};
use report::FigureText;
use scenario::{Page, Side, settings};
use store::Verb;
use yew::prelude::*;

use super::{Field, HowWeKnow, reader};
use crate::app::{App, Props, Shared};
use crate::picture::{Draw, Figure};

#[derive(Properties, PartialEq)]
pub struct LimitsProps {
    pub app: App,
    pub timed: Timed,
}

/// A bar for each limit.
#[component]
pub fn Limits(LimitsProps { app, timed }: &LimitsProps) -> Html {
    let draw = Draw::new(timed.clone(), figure::limits::draw);
    html! { <div class="limits"><Figure {draw} palette={app.palette} natural=true /></div> }
}

/// The time of the launch on show, or of a long run of its one warp.
#[hook]
fn use_timed(app: &App) -> Option<Shared<Timed>> {
    let timed = use_memo((app.scenario().clone(), app.counts.clone()), |(scenario, counts)| {
        Timed::at_hand(scenario, counts.as_deref()).map(Shared::new)
    });
    (*timed).clone()
}

#[derive(Properties, PartialEq)]
pub struct CostProps {
    pub app: App,
    /// Whether to say which GPU this is, where several are on show.
    #[prop_or_default]
    pub names_gpu: bool,
}

/// What the waste of the access on show costs in time, in a sentence.
#[component]
pub fn TimeCost(CostProps { app, names_gpu }: &CostProps) -> Html {
    let timed = use_timed(app);
    let Some(scene) = app.scene.as_ref().filter(|_| !app.view().hide) else {
        return Html::default();
    };
    let cost = scene.warp.cost();
    let card = scene.scenario.gpu.card.name;
    let (sentence, evidence) = match timed {
        Some(timed) => (Some(report::time::of_access(&timed)), timed.evidence),
        None if cost.unit == CostUnit::Wavefronts => {
            (report::time::of_wavefronts(cost.times_ideal()), scene.warp.evidence())
        }
        None => return Html::default(),
    };
    html! {
        if let Some(sentence) = sentence {
            <p class="time-cost">
                <span>{ names_gpu.then(|| format!("{card}: ")) }{ sentence }</span>
                <HowWeKnow {evidence} />
            </p>
        }
    }
}

#[component]
pub fn Time(Props { app }: &Props) -> Html {
    let scenario = app.scenario();
    let longer = use_memo(scenario.clone(), engine::whole_launch);
    let timed = use_timed(app);
    let Some(scene) = &app.scene else { return Html::default() };
    let speeds = engine::speeds(scene, app.counts.as_deref());
    let is_estimate = app.counts.as_ref().is_some_and(|counts| !counts.exact);
    let has_bars = app.view().page == Page::Kernel && !app.view().is_slide();
    html! {
        <>
            if let Some(timed) = timed.filter(|_| !has_bars) {
                <Limits app={app.clone()} timed={Timed::clone(&timed)} />
            }
            { list(&speeds, is_estimate) }
            if speeds.is_empty() && scenario.access().is_some() {
                <p class="muted">
                    { "Some or all of this is served on the chip, so DRAM sets no ceiling." }
                </p>
            }
            if scenario.is_launch() {
                <Field
                    app={app.clone()}
                    label="Kernel time"
                    value={settings::TIME.write(scenario).unwrap_or_default()}
                    read={reader(|text| settings::TIME.read(text))}
                    hint="such as 1.5 ms"
                />
            } else if let Some(launch) = &*longer {
                <button
                    type="button"
                    class="link"
                    onclick={app.sends(Verb::Replace(Side::First, launch.clone().into()))}
                >
                    { "Run a whole launch, to get throughputs from its time…" }
                </button>
            }
            <Latencies app={app.clone()} />
        </>
    }
}

/// The wait for one load at each level that has been timed.
#[component]
pub fn Latencies(Props { app }: &Props) -> Html {
    html! {
        <>
            <h3>{ "The wait for one load, which coalescing does not shorten" }</h3>
            { list(&engine::latencies(app.scenario().gpu), false) }
        </>
    }
}

fn list(figures: &[DerivedFigure], is_estimate: bool) -> Html {
    let row = |FigureText { label, value, working, evidence }| {
        html! {
            <li class="figure">
                <span>{ label }</span>
                <span class="beside"><HowWeKnow {evidence} /></span>
                <span class="value"><b>{ is_estimate.then_some("≈ ") }{ value }</b></span>
                <span class="working">{ working }</span>
            </li>
        }
    };
    html! { <ul class="figures">{ for figures.iter().map(report::figure_text).map(row) }</ul> }
}
