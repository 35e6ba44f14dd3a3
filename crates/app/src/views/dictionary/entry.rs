//! One counter's entry: what it has meant, and what to read where it is missing.

use engine::Evidence;
use model::{Absence, Capability, Counter, CounterGroup, Gpu, Profiler};
use report::profile::Term;
use scenario::Choice;
use store::Verb;
use yew::prelude::*;

use super::look_up;
use crate::components::widgets::{Table, with_code};

pub fn entry(
    counter: &'static Counter,
    gpu: Gpu,
    profiler: Profiler,
    send: &Callback<Verb>,
) -> Html {
    // Neighbouring groups that lack it for the same reason share a row.
    let mut gaps: Vec<(CounterGroup, Absence)> = Vec::new();
    let mut follows_gap = false;
    for group in CounterGroup::all() {
        // The user's own card stands for its group.
        let is_users = group.capabilities.contains(&gpu.capability);
        let absence = counter.absence(if is_users { gpu } else { group.gpu() }, profiler);
        let has_gap = absence.is_some();
        match (absence, gaps.last_mut().filter(|_| follows_gap)) {
            (Some(absence), Some((merged, last))) if is_same_reason(&absence, last) => {
                merged.capabilities.extend(&group.capabilities);
                merged.capabilities.sort();
            }
            (Some(absence), _) => gaps.push((group.clone(), absence)),
            (None, _) => {}
        }
        follows_gap = has_gap;
    }
    let row = |(group, absence): &(CounterGroup, Absence)| {
        let gpus = html! {
            <>{ group.architectures() }<br /><span class="muted">{ group.label() }</span></>
        };
        let instead = html! {
            <div class="bar">
                { for absence.instead.iter().map(|other| look_up(other, send)) }
                if absence.instead.is_empty() {
                    <span class="muted">{ "nothing" }</span>
                }
            </div>
        };
        vec![gpus, absence.kind.name().into(), absence.why.into(), instead]
    };
    let rows: Vec<Vec<Html>> = gaps.iter().map(row).collect();
    let headings = ["GPU", "Has it?", "Why", "Read instead"].map(AttrValue::from).to_vec();
    html! {
        <>
            <h2><code>{ &counter.name }</code></h2>
            { for counter.eras().map(|meaning| era(meaning, gpu, profiler)) }
            if !rows.is_empty() {
                <h3>{ "On other GPUs" }</h3>
                <div class="small gaps"><Table label="On other GPUs" {headings} {rows} /></div>
            }
        </>
    }
}

fn is_same_reason(one: &Absence, other: &Absence) -> bool {
    (one.kind, one.why, &one.instead) == (other.kind, other.why, &other.instead)
}

/// A label or a warning, with the counter that shows the same thing.
pub fn term(term: &'static Term, counter: Option<&'static Counter>, send: &Callback<Verb>) -> Html {
    html! {
        <>
            <h2 class="term">{ &term.title }</h2>
            <div class="era">
                <p><b>{ term.place }</b></p>
                <p>{ with_code(&term.meaning) }</p>
                if let Some(metric) = term.metric {
                    <p class="muted small">{ "Its metric is " }<code>{ metric }</code>{ "." }</p>
                }
            </div>
            if let Some(counter) = counter {
                <p>{ "See also " }{ look_up(counter, send) }</p>
            }
        </>
    }
}

/// The capabilities on which a meaning holds: "5.0 to 5.2, 6.0 to 6.1".
fn span(era: &Counter) -> String {
    let all: Vec<Capability> = Capability::all().collect();
    let runs = all.split(|&it| !era.exists(it.into(), era.profiler.unwrap_or_default()));
    let run = |run: &[Capability]| match run {
        [] => None,
        [first, ..] if run.last() == all.last() => Some(format!("{first} and later")),
        [only] => Some(only.to_string()),
        [first, .., last] => Some(format!("{first} to {last}")),
    };
    runs.filter_map(run).collect::<Vec<_>>().join(", ")
}

/// One of a name's meanings, with the GPUs that it holds on.
fn era(era: &'static Counter, gpu: Gpu, profiler: Profiler) -> Html {
    let gpu = if era.exists(gpu, profiler) { gpu } else { era.first.into() };
    let tool = era.profiler.map_or(era.tool.name(), Profiler::label);
    html! {
        <div class="era">
            <p class="bar">
                <b>{ format!("{}, {tool}", span(era)) }</b>
                <span class="muted">{ format!("unit: {}", era.unit) }</span>
            </p>
            <p>{ with_code(&era.meaning) }</p>
            <p class="muted small">{ report::grade_note(Evidence::of_formula(gpu, era)) }</p>
        </div>
    }
}
