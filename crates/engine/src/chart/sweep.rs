//! Running a scenario at each point of a chart.

use model::{Instruction, Space};
use scenario::{Chart, Lines, Metric, Problem, Scenario, Selection};

use super::lines::{counters_like, outline};
use super::metric::microseconds;
use super::{axis, line_kinds, measure, measured, metrics, position_on};
use crate::{Evidence, SourceSite, WarpRequests, pinned};

/// One line of a chart.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// The name of its type, its generation or its counter.
    pub name: String,
    /// A value for each of the sweep's `xs`, where there is one.
    pub values: Vec<Option<f64>>,
    /// What an H100 showed at each, where it was measured.
    pub measured: Vec<Option<f64>>,
    /// Whether the access on show lies on this line.
    pub current: bool,
    pub scenario: Scenario,
    pub metric: Metric,
}

impl Series {
    pub(super) fn new(name: &str, scenario: Scenario, metric: Metric, current: bool) -> Self {
        let name = name.to_owned();
        Self { name, values: Vec::new(), measured: Vec::new(), current, scenario, metric }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// The chart as drawn, with any choice that this access cannot honour replaced.
    pub chart: Chart,
    /// What a menu can offer in place of the chart's metric, and of its lines.
    pub metrics: Vec<Metric>,
    pub line_kinds: Vec<Lines>,
    pub space: Space,
    /// The kernel's load or store that is plotted.
    pub source: Option<SourceSite>,
    pub xs: Vec<i64>,
    pub series: Vec<Series>,
    /// The weakest among the values.
    pub evidence: Evidence,
}

impl Sweep {
    pub fn of(scenario: &Scenario, selection: Selection, chart: &Chart) -> Result<Self, Problem> {
        let warp = WarpRequests::of(scenario, selection)?;
        let chart = fit(chart, scenario, warp.instruction)?;
        let xs = axis::values(&chart.axis, scenario, chart.metric);
        let mut series = outline(scenario, warp.instruction, &chart);
        // A kernel's launch and assumed values hold still while its one argument varies. Only its
        // time is that of the launch which the host code would make.
        let is_time = chart.metric == Metric::Time;
        let held = if is_time { scenario.clone() } else { pinned(scenario) };
        let held = outline(&held, warp.instruction, &chart);
        let mut evidence: Option<Evidence> = None;
        for &x in &xs {
            // Lines by counter differ in nothing else, so they share one run.
            let mut last_run: Option<(Scenario, Option<WarpRequests>)> = None;
            for (line, held) in series.iter_mut().zip(&held) {
                let point = axis::moved(&chart.axis, &held.scenario, x);
                let (point, requests) = match last_run.take() {
                    Some((same, requests)) if same == point => (point, requests),
                    _ if is_time => (point, None),
                    _ => {
                        let requests = warp.counterpart(&point).ok();
                        (point, requests)
                    }
                };
                let found = match &requests {
                    None if is_time => microseconds(&point),
                    requests => requests.as_ref().and_then(|it| measure(line.metric, &point, it)),
                };
                if let Some((_, weaker)) = found {
                    evidence = Some(evidence.map_or(weaker, |so_far| so_far.and(weaker)));
                }
                line.values.push(found.map(|(value, _)| value));
                let reading = measured::reading(&point, line.metric);
                line.measured.push(reading.filter(|_| chart.lines != Lines::Heat));
                last_run = Some((point, requests));
            }
        }
        series.retain(|line| line.values.iter().any(Option::is_some));
        Ok(Self {
            metrics: menu(&chart, scenario, warp.instruction),
            line_kinds: line_kinds(scenario, warp.instruction, &chart),
            space: warp.instruction.space,
            evidence: evidence.ok_or("This warp never makes this access, so there is no chart.")?,
            source: warp.source.filter(|_| !is_time),
            chart,
            xs,
            series,
        })
    }

    /// What a sweep depends on: the scenario less its place on the axis. While that stays the same,
    /// moving along the axis only moves the mark.
    pub fn key(scenario: &Scenario, chart: &Chart) -> Scenario {
        // A kernel's values follow its argument wherever that goes.
        let axis = scenario.access().and_then(|_| axis::fit(&chart.axis, scenario));
        let Some(axis) = axis else { return scenario.clone() };
        let values = axis::values(&axis, scenario, chart.metric);
        Scenario { time: None, ..axis::moved(&axis, scenario, values[values.len() / 2]) }
    }

    /// The scenario behind one point.
    pub fn scenario_at(&self, series: usize, x: usize) -> Scenario {
        axis::moved(&self.chart.axis, &self.series[series].scenario, self.xs[x])
    }

    /// The place in `xs` of a scenario that lies on the axis.
    pub fn place_of(&self, scenario: &Scenario) -> Option<usize> {
        let here = position_on(&self.chart.axis, scenario)?;
        self.xs.iter().position(|&x| x == here)
    }

    /// Whether `xs` goes up by 1 throughout.
    pub fn is_even(&self) -> bool {
        self.xs.windows(2).all(|pair| pair[1] == pair[0] + 1)
    }
}

/// The nearest chart to the chosen one that this instruction can fill.
fn fit(chosen: &Chart, scenario: &Scenario, instruction: Instruction) -> Result<Chart, Problem> {
    let axis = axis::fit(&chosen.axis, scenario)
        .ok_or("There is no stride, width or whole-number name here for a chart to vary.")?;
    let offered = metrics(scenario, instruction);
    let metric = if offered.contains(&chosen.metric) { chosen.metric } else { Metric::Moved };
    let mut chart = Chart { metric, axis, lines: chosen.lines };
    let kinds = line_kinds(scenario, instruction, &chart);
    if !kinds.contains(&chart.lines) {
        chart.lines = kinds[0];
    }
    // No counter counts bytes, so by counter the default metric stands for transactions.
    if chart.lines == Lines::Counter
        && chart.metric == Metric::Moved
        && offered.contains(&Metric::Transactions)
    {
        chart.metric = Metric::Transactions;
    }
    Ok(chart)
}

/// The metrics that this chart would plot as chosen.
fn menu(chart: &Chart, scenario: &Scenario, instruction: Instruction) -> Vec<Metric> {
    let mut offered = metrics(scenario, instruction);
    if chart.lines == Lines::Counter {
        let counts_bytes = offered.contains(&Metric::Transactions);
        offered.retain(|&metric| match metric {
            Metric::Counter(_) => true,
            Metric::Moved if counts_bytes => false,
            _ => !counters_like(metric, scenario, instruction).is_empty(),
        });
    }
    offered
}
