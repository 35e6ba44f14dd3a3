//! The words inside charts, comparisons, the caches and latency figures, and exported sheets.
//!
//! A list holds one thought in several wordings, the longest first.

use engine::{CostUnit, Hiding, Outcome, Series, Side, Sweep};
use model::{Count, Generation, LINE, SECTOR, Tally, ratio};
use scenario::Lines;
use words::{agree, amount, bytes, counted, joined, number};

use crate::{chart, grade_mark, trace_cost, verdict};

/// The name of a chart's dots.
pub const READINGS: &str = "○ measured on an H100";
pub const COUNTERS_HEADING: &str = "What its profiler shows";
/// A heading for costs, and what blue and orange stand for in them.
pub const BYTES_KEY: [&str; 3] = ["Bytes moved:", "wanted", "wasted"];
pub const WAVEFRONTS_KEY: [&str; 3] = ["Wavefronts:", "needed", "added by conflicts"];
pub const SURPLUS_KEY: &str = "added by narrower hardware";

/// A sentence without the backticks that mark its code, for places that set it in one type.
pub fn plain(sentence: &str) -> String {
    sentence.replace('`', "")
}

/// The name of the one line that some series share: "Kepler onward", "float, double".
pub fn line_name(sweep: &Sweep, series: &[&Series]) -> String {
    let names: Vec<&str> = series.iter().map(|line| line.name.as_str()).collect();
    let generations: Vec<Generation> =
        series.iter().map(|line| line.scenario.gpu.generation()).collect();
    let is_run = Generation::ALL.windows(names.len()).any(|run| run == generations);
    match names[..] {
        _ if sweep.chart.lines != Lines::Gpu || !is_run => names.join(", "),
        _ if generations == Generation::ALL => "every generation".to_owned(),
        [first, _, ..] if Generation::ALL.ends_with(&generations) => format!("{first} onward"),
        [first, _, .., last] => format!("{first} to {last}"),
        _ => names.join(", "),
    }
}

/// The value of the access on show, which lies at place `x` of a sweep.
pub fn current_value(sweep: &Sweep, x: usize) -> Vec<String> {
    let mut values = Vec::new();
    for line in sweep.series.iter().filter(|line| line.current) {
        let value = line.values[x].map(|value| chart::value(sweep, line, value));
        if let Some(value) = value.filter(|value| !values.contains(value)) {
            values.push(value);
        }
    }
    let values = joined(&values);
    let place = chart::place(sweep, x);
    vec![
        format!("This access, at {place}: {values}"),
        format!("This access: {values}"),
        values,
        format!("This access: {place}"),
    ]
}

/// Under a generation's name: its compute capability, and a mark if its cost is doubtful.
pub fn side_note(side: &Side) -> String {
    let capability = side.scenario.gpu.capability;
    match grade_mark(side.warp.evidence()) {
        Some(mark) => format!("{capability} · {mark}"),
        None => capability.to_string(),
    }
}

/// A side's cost in the unit that all generations share, and under it in its own terms.
pub fn side_cost(side: &Side) -> [String; 2] {
    let cost = side.warp.cost();
    let trace = &side.warp.trace;
    match (cost.unit, Outcome::of(trace)) {
        (_, Outcome::Idle) => ["Nothing".to_owned(), String::new()],
        (CostUnit::Bytes, _) => [counted(cost.paid, "byte"), format!("in {}", trace_cost(trace))],
        (_, Outcome::BankConflict { .. } | Outcome::NoConflict) => {
            [trace_cost(trace), verdict(&side.warp).sentence]
        }
        (CostUnit::Wavefronts, _) => [trace_cost(trace), String::new()],
    }
}

/// A side's cost as a heading.
pub fn side_headline(side: &Side) -> Vec<String> {
    let cost = side.warp.cost();
    let paid = trace_cost(&side.warp.trace);
    match Outcome::of(&side.warp.trace) {
        Outcome::Idle => vec!["No thread takes part".to_owned()],
        Outcome::BankConflict { .. } | Outcome::NoConflict => {
            let verdict = verdict(&side.warp).sentence;
            vec![format!("{verdict}: {paid}"), verdict, paid]
        }
        _ if cost.unit == CostUnit::Wavefronts => vec![paid],
        _ => {
            let moved = counted(cost.paid, "byte");
            vec![
                format!("{paid}: {moved} moved for {} wanted", number(cost.useful as f64)),
                format!("{paid}: {moved} for {}", number(cost.useful as f64)),
                format!("{paid}: {moved}"),
                paid,
            ]
        }
    }
}

/// Above the row of memory that every generation's fetches lie on.
pub fn strip_heading(chunks: usize) -> [String; 3] {
    let chunks = format!("{} of {LINE} bytes", counted(chunks as u64, "chunk"));
    [
        format!("What it moves, in {chunks}. Repeats pile up."),
        format!("What it moves, in {chunks}"),
        "What it moves".to_owned(),
    ]
}

/// "4.06 sectors per request".
pub fn sectors_per_request(sectors: u64, tally: &Tally) -> String {
    format!("{} per request", amount(ratio(sectors, tally[Count::Requests]), "sector"))
}

/// The bytes in some sectors, which one warp moved or the whole launch did.
pub fn total_traffic(sectors: u64, one_warp: bool) -> String {
    format!("{} for {}", bytes(sectors * SECTOR), if one_warp { "this warp" } else { "the launch" })
}

/// How to read the caches' boxes. `hidden` of the warp's lines are out of sight.
pub fn caches_note(hidden: usize, whole_launch: bool) -> Vec<String> {
    let mut parts = Vec::new();
    if whole_launch {
        parts.push("The numbers cover the launch; the boxes, one warp.".to_owned());
    }
    if hidden > 0 {
        let lines = counted(hidden as u64, "more line");
        parts.push(format!("{lines} {} out of sight.", agree(hidden as u64, "is", "are")));
    }
    parts.push(format!("A box is one {SECTOR}-byte sector, and four make a line."));
    (1..=parts.len()).rev().map(|count| parts[..count].join(" ")).collect()
}

/// What one warp does in each round of the latency figure.
pub fn warp_round(hiding: Hiding) -> [String; 2] {
    let work = counted(Hiding::WORK.into(), "cycle");
    let wait = counted(hiding.wait.into(), "cycle");
    [
        format!("Each warp works for {work} (blue), then waits {wait} for its load (grey)."),
        format!("Works {work}, then waits {}", hiding.wait),
    ]
}
