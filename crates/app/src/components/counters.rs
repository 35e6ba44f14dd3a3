//! The list of counters, each of which opens to its arithmetic.

use engine::Readings;
use model::{Absence, Counter, Lanes, Topic as About};
use scenario::{Readout, ViewChange};
use store::{Pointed, Topic, Verb};
use words::{capital, decimal};
use yew::prelude::*;

use super::GradeMark;
use super::widgets::{truth, use_reveal, with_code};
use crate::app::App;

/// Absent counters that a beginner is most likely to have read about.
const FAMOUS: [&str; 4] = ["gld_incoherent", "gld_128b", "l1_global_load_miss", "gld_transactions"];

#[derive(Properties, PartialEq)]
pub struct ListProps {
    pub app: App,
    /// If there are any, only these are listed.
    #[prop_or_default]
    pub named: Vec<String>,
}

#[component]
pub fn CounterList(ListProps { app, named }: &ListProps) -> Html {
    let Some(scene) = &app.scene else { return Html::default() };
    let view = app.view();
    let gpu = scene.scenario.gpu;
    let profiler = scene.scenario.profiler;
    let readings = scene.readings(view, app.counts.as_deref());
    let present = |counter: &'static Counter| {
        let open = view.counter.as_ref() == Some(&counter.name);
        counter_row(app, counter, &readings, scene.warp.lanes_of(counter), open)
    };
    let absent = |(counter, absence): &(&'static Counter, Absence)| {
        absent_row(app, counter, absence, &readings)
    };
    let with_absence = |counter: &'static Counter| Some((counter, counter.absence(gpu, profiler)?));

    if !named.is_empty() {
        let row = |name: &String| {
            let counter = Counter::names().find(|counter| counter.name == *name)?;
            match with_absence(counter) {
                Some(missing) => Some(absent(&missing)),
                None => Counter::find(name, gpu, profiler).map(present),
            }
        };
        return html! { <ul class="figures">{ for named.iter().filter_map(row) }</ul> };
    }

    let everything = view.readout == Some(Readout::All);
    let listed = if everything {
        Counter::on(gpu, profiler).filter(|counter| !counter.greyed).collect()
    } else {
        readings.headline()
    };
    let others = Counter::names().filter(|it| everything || FAMOUS.contains(&it.name.as_str()));
    let (missing, unmodelled): (Vec<_>, Vec<_>) = others
        .filter_map(with_absence)
        .partition(|(_, absence)| absence.kind.is_missing_from_gpu());
    let scope =
        if readings.covers_launch() { "For the whole launch" } else { "For this warp, so far" };
    html! {
        <>
            if scene.scenario.is_launch() {
                <h3>{ scope }</h3>
            }
            <ul class="figures">{ for listed.into_iter().map(present) }</ul>
            for note in report::counter_notes(gpu, &readings) {
                <p class="muted small">{ note }</p>
            }
            for (heading, counters) in [("Not on this GPU", missing), ("Not modelled", unmodelled)] {
                if !counters.is_empty() {
                    <h3>{ heading }</h3>
                    <ul class="figures">{ for counters.iter().map(absent) }</ul>
                }
            }
        </>
    }
}

/// `lanes` are those whose steps move the counter.
pub fn counter_row(
    app: &App,
    counter: &'static Counter,
    readings: &Readings,
    lanes: Lanes,
    open: bool,
) -> Html {
    let value = match readings.value(counter).map(|it| report::counter_value(counter, it)) {
        Some(value) if readings.is_estimate() => format!("≈ {value}"),
        Some(value) => value,
        None => "needs a time".into(),
    };
    let is_cost = !matches!(counter.topic, About::Requests | About::L1Hits);
    let ideal =
        readings.ideal(counter).filter(|&it| is_cost && Some(it) != readings.value(counter));
    // The value beside it has the unit.
    let sign = if counter.unit == "%" { "%" } else { "" };
    let evidence = readings.evidence(counter);
    // A new key makes a new element, which replays the tick.
    let ticking = app.view().step.is_some();
    let key = if ticking { value.clone() } else { String::new() };
    let opened = open.then(|| {
        html! {
            <>
                <p><b>{ report::arithmetic(counter, readings) }</b></p>
                <p>{ with_code(&counter.meaning) }</p>
                <p class="muted small">
                    { format!("{}. {}", counter.tool.name(), report::grade_note(evidence)) }
                </p>
            </>
        }
    });
    html! {
        <Row app={app.clone()} name={counter.name.as_str()} {lanes} {opened}>
            <span>{ capital(&counter.label) }</span>
            <span class="beside">
                { ideal.map(|ideal| format!("ideal {}{sign}", decimal(ideal.value(), 2))) }
                <GradeMark {evidence} />
            </span>
            <span class="value">
                { for [html! { <b {key} class={ticking.then_some("tick")}>{ value }</b> }] }
            </span>
            { breakable(&counter.name) }
        </Row>
    }
}

fn absent_row(
    app: &App,
    counter: &'static Counter,
    absence: &Absence,
    readings: &Readings,
) -> Html {
    let scenario = readings.scenario;
    let opened = (app.view().counter.as_ref() == Some(&counter.name)).then(|| {
        let greyed = Counter::find(&counter.name, scenario.gpu, scenario.profiler);
        let open = |other: &Counter| {
            app.sends(Verb::Edit(vec![
                ViewChange::Readout(Some(Readout::All)).into(),
                ViewChange::Counter(Some(other.name.clone())).into(),
            ]))
        };
        html! {
            <>
                <p>{ absence.why }</p>
                if let Some(greyed) = greyed {
                    <p>
                        { with_code(&greyed.meaning) }
                        { format!(" For this access: {}.", report::arithmetic(greyed, readings)) }
                    </p>
                }
                if absence.instead.is_empty() {
                    <p>{ "Nothing here takes its place." }</p>
                } else {
                    <p class="bar">
                        <span>{ "Read instead:" }</span>
                        for other in &absence.instead {
                            <button type="button" class="link" onclick={open(other)}>
                                <code>{ &other.name }</code>
                            </button>
                        }
                    </p>
                }
            </>
        }
    });
    html! {
        <Row app={app.clone()} name={counter.name.as_str()} class="absent" lanes=0 {opened}>
            { breakable(&counter.name) }
            <span class="beside">{ format!("{} · why?", absence.brief) }</span>
        </Row>
    }
}

/// A counter's name, which may break after an underscore or a dot.
fn breakable(name: &str) -> Html {
    html! {
        <code class="name">
            for piece in name.split_inclusive(['_', '.']) {
                { piece }<wbr />
            }
        </code>
    }
}

#[derive(Properties, PartialEq)]
struct RowProps {
    app: App,
    name: &'static str,
    #[prop_or_default]
    class: Classes,
    lanes: Lanes,
    opened: Option<Html>,
    children: Html,
}

/// A row that opens when clicked, and lights up with its relatives.
#[component]
fn Row(RowProps { app, name, class, lanes, opened, children }: &RowProps) -> Html {
    let pointed = &app.store.pointed;
    let topic = Topic::Counter(name);
    let lit = pointed.is(&topic) || (pointed.topic.is_none() && pointed.lanes & lanes != 0);
    let point = Verb::Point(Pointed { lanes: *lanes, topic: Some(topic) });
    let leave = Verb::Point(Pointed::default());
    let toggle = ViewChange::Counter(opened.is_none().then(|| (*name).to_owned()));
    let node = use_reveal(opened.is_some().then_some(*name));
    html! {
        <li ref={node}>
            <button
                type="button"
                class={classes!("figure", class.clone(), lit.then_some("lit"))}
                aria-expanded={truth(opened.is_some())}
                onclick={app.sends(toggle)}
                onpointerenter={app.sends(point.clone())}
                onfocus={app.sends(point)}
                onpointerleave={app.sends(leave.clone())}
                onblur={app.sends(leave)}
            >
                { children.clone() }
            </button>
            if let Some(opened) = opened {
                <div class="opened">{ opened.clone() }</div>
            }
        </li>
    }
}
