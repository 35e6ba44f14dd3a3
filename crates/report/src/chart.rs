//! A chart's title, labels and table.

use engine::{Series, Sweep, transactions_are_sectors};
use model::{Counter, Space};
use scenario::{Axis, Lines, Metric, Scenario};
use words::{decimal, duration, number};

use crate::site_name;

/// A metric's name for an access to this space.
pub fn metric_name(metric: Metric, scenario: &Scenario, space: Space) -> &'static str {
    match metric {
        Metric::Moved if is_banked(space) => "Wavefronts per warp",
        Metric::Moved => "Bytes moved per warp",
        Metric::Transactions if transactions_are_sectors(scenario.gpu.generation()) => {
            "Sectors per warp"
        }
        Metric::Transactions => "Transactions per warp",
        Metric::Efficiency => "Share of moved bytes used",
        Metric::Dram => "DRAM sectors per request",
        Metric::Ceiling => "Bandwidth ceiling",
        Metric::Bandwidth => "Useful bandwidth",
        Metric::Time if scenario.is_launch() => "Time of the launch",
        Metric::Time => "Time of a long run",
        Metric::Counter(name) => name,
    }
}

fn is_banked(space: Space) -> bool {
    matches!(space, Space::Shared | Space::Constant)
}

/// A line's unit: a plural noun, or a sign such as `%`.
pub fn series_unit(sweep: &Sweep, series: &Series) -> &'static str {
    let Scenario { gpu, profiler, .. } = series.scenario;
    match series.metric {
        Metric::Moved if is_banked(sweep.space) => "wavefronts",
        Metric::Moved => "bytes",
        Metric::Transactions if transactions_are_sectors(gpu.generation()) => "sectors",
        Metric::Transactions => "transactions",
        Metric::Efficiency => "%",
        Metric::Dram => "sectors",
        Metric::Ceiling | Metric::Bandwidth => "GB/s",
        Metric::Time => "µs",
        Metric::Counter(name) => Counter::find(name, gpu, profiler).map_or("", |it| it.unit),
    }
}

/// The unit of the y axis. Lines that count different things have each of theirs named.
pub fn unit(sweep: &Sweep) -> String {
    let mut units = Vec::new();
    for unit in sweep.series.iter().map(|series| series_unit(sweep, series)) {
        if !units.contains(&unit) {
            units.push(unit);
        }
    }
    units.join(" or ")
}

/// The line of the access on show, whose GPU's terms the chart uses.
pub fn current_line(sweep: &Sweep) -> &Series {
    sweep.series.iter().find(|series| series.current).unwrap_or(&sweep.series[0])
}

/// What is plotted, with no word of the axis.
pub fn quantity(sweep: &Sweep) -> &'static str {
    match (sweep.chart.lines, sweep.chart.metric) {
        (Lines::Counter, _) => "Counters for one warp",
        (Lines::Gpu, Metric::Transactions) => "Transactions per warp (sectors from Maxwell on)",
        (_, metric) => metric_name(metric, &current_line(sweep).scenario, sweep.space),
    }
}

/// "Bytes moved per warp, by n, on line 4: store out[x * n + y]".
pub fn title(sweep: &Sweep) -> String {
    let title = format!("{}, by {}", quantity(sweep), axis_name(&sweep.chart.axis));
    match &sweep.source {
        Some(site) => format!("{title}, on {}", site_name(site)),
        None => title,
    }
}

/// "stride", "element size", "n".
pub fn axis_name(axis: &Axis) -> &str {
    if *axis == Axis::Width { "element size" } else { axis.key() }
}

pub fn x_label(sweep: &Sweep) -> String {
    match &sweep.chart.axis {
        Axis::Width => "element size (bytes)".to_owned(),
        Axis::Name(name) if sweep.is_even() => name.clone(),
        Axis::Name(name) => format!("{name} (doubling at first)"),
        Axis::Natural | Axis::Stride => "stride (elements)".to_owned(),
        Axis::Offset => "offset (elements)".to_owned(),
    }
}

/// "384 bytes", "33.33%".
pub fn value(sweep: &Sweep, series: &Series, value: f64) -> String {
    if series.metric == Metric::Time {
        return duration(value / 1e6);
    }
    let places = if value < 100.0 { 2 } else { 1 };
    crate::terms::with_unit(&decimal(value, places), series_unit(sweep, series))
}

/// "stride 3", "n = 33".
pub(crate) fn place(sweep: &Sweep, x: usize) -> String {
    let value = number(sweep.xs[x] as f64);
    match &sweep.chart.axis {
        Axis::Name(name) => format!("{name} = {value}"),
        Axis::Width => format!("{value}-byte elements"),
        axis => format!("{} {value}", axis.key()),
    }
}

/// "stride 3, float: 384 bytes".
pub fn read_out(sweep: &Sweep, series: usize, x: usize) -> String {
    let line = &sweep.series[series];
    let modelled = line.values[x].map_or("none".to_owned(), |it| value(sweep, line, it));
    let measured = line.measured[x].map(|it| format!(" (an H100 measured {})", decimal(it, 2)));
    format!("{}, {}: {modelled}{}", place(sweep, x), line.name, measured.unwrap_or_default())
}

/// The chart in words: each line's range.
pub fn describe(sweep: &Sweep) -> String {
    let last = sweep.xs[sweep.xs.len() - 1];
    let mut text = format!("{}, from {} to {last}.", title(sweep), sweep.xs[0]);
    for line in &sweep.series {
        let values = || line.values.iter().flatten().copied();
        let least = decimal(values().fold(f64::MAX, f64::min), 2);
        let most = value(sweep, line, values().fold(0.0, f64::max));
        text += &format!(" {}: from {least} to {most}.", line.name);
    }
    text
}

/// The numbers as rows of text, headings first.
pub fn table(sweep: &Sweep) -> Vec<Vec<String>> {
    let mut headings = vec![x_label(sweep)];
    let mut columns: Vec<&[Option<f64>]> = Vec::new();
    for line in &sweep.series {
        let unit = series_unit(sweep, line);
        headings.push(format!("{} ({unit})", line.name));
        columns.push(&line.values);
        if line.measured.iter().any(Option::is_some) {
            headings.push(format!("{} measured on H100 ({unit})", line.name));
            columns.push(&line.measured);
        }
    }
    // Plain digits, for spreadsheets.
    let cell = |value: Option<f64>| value.map(|it| decimal(it, 3).replace(',', ""));
    let mut rows = vec![headings];
    for (at, x) in sweep.xs.iter().enumerate() {
        let mut row = vec![x.to_string()];
        row.extend(columns.iter().map(|column| cell(column[at]).unwrap_or_default()));
        rows.push(row);
    }
    rows
}

/// The table as CSV. The only user's text in it is a C name, which no spreadsheet takes for a
/// formula.
pub fn csv(sweep: &Sweep) -> String {
    table(sweep).iter().map(|row| row.join(",") + "\r\n").collect()
}
