//! What the lines of a chart stand for.

use model::{Counter, Generation, Instruction, SECTOR, Tool, Topic};
use scenario::{Access, Axis, Chart, Element, Lines, Metric, Scenario, WORD_TYPES};

use super::{Series, axis, metrics};
use crate::comparison::on_generation;
use crate::warp_requests::class_of;

/// The types that get a line beside the scenario's own.
const USUAL_TYPES: [&str; 4] = ["char", "float", "double", "float4"];

/// The kinds of line that a chart of this metric and axis can have, the most natural first.
pub(crate) fn line_kinds(
    scenario: &Scenario,
    instruction: Instruction,
    chart: &Chart,
) -> Vec<Lines> {
    let varies_type =
        scenario.access().is_some() && axis::fit(&chart.axis, scenario) != Some(Axis::Width);
    let mut kinds = Vec::new();
    if varies_type {
        kinds.push(Lines::Type);
    }
    kinds.push(Lines::Gpu);
    if !counters_like(chart.metric, scenario, instruction).is_empty() {
        kinds.push(Lines::Counter);
    }
    if varies_type {
        kinds.push(Lines::Heat);
    }
    kinds
}

/// The counters that can share an axis with a metric: counts with counts, and shares with shares.
pub(super) fn counters_like(
    metric: Metric,
    scenario: &Scenario,
    instruction: Instruction,
) -> Vec<&'static Counter> {
    let Scenario { gpu, profiler, .. } = *scenario;
    let tool = Tool::of(gpu);
    // DRAM's line would only repeat L2's unless DRAM gives more than a sector at a time.
    let shows_dram = class_of(gpu, instruction).leaves_the_sm() && gpu.dram_fetch().0 > SECTOR;
    let counts_traffic = |topic: Topic| match topic {
        Topic::Transactions | Topic::L2 | Topic::Conflicts => true,
        Topic::Dram => shows_dram,
        _ => false,
    };
    let chosen = match metric {
        Metric::Counter(name) => Counter::find(name, gpu, profiler),
        _ => None,
    };
    let is_alike = |counter: &Counter| match (metric, chosen) {
        (Metric::Moved | Metric::Transactions, _) => counts_traffic(counter.topic),
        (Metric::Efficiency, _) => counter.topic == Topic::Efficiency,
        (_, Some(chosen)) if counts_traffic(chosen.topic) => counts_traffic(counter.topic),
        (_, Some(chosen)) => counter.unit == chosen.unit,
        (_, None) => false,
    };
    let is_live = |counter: &Counter| counter.tool == tool && !counter.greyed;
    let plottable = metrics(scenario, instruction);
    Counter::on(gpu, profiler)
        .filter(|counter| plottable.contains(&Metric::Counter(&counter.name)))
        .filter(|&counter| Some(counter) == chosen || is_live(counter) && is_alike(counter))
        .collect()
}

/// The lines of a chart, without their values.
pub(super) fn outline(scenario: &Scenario, instruction: Instruction, chart: &Chart) -> Vec<Series> {
    let by_type = |access: &Access, names: &[&str]| {
        let line = |element: Element| {
            let current = element == access.element;
            Series::new(&element.name.clone(), scenario.of_type(element), chart.metric, current)
        };
        types_beside(access, names, scenario).into_iter().map(line).collect()
    };
    match (chart.lines, scenario.access()) {
        (Lines::Type, Some(access)) => by_type(access, &USUAL_TYPES),
        (Lines::Heat, Some(access)) => by_type(access, &WORD_TYPES),
        (Lines::Counter, _) => {
            let line = |counter: &'static Counter| {
                Series::new(&counter.name, scenario.clone(), Metric::Counter(&counter.name), true)
            };
            counters_like(chart.metric, scenario, instruction).into_iter().map(line).collect()
        }
        _ => {
            let line = |generation: Generation| {
                let current = generation == scenario.gpu.generation();
                let scenario = on_generation(scenario, generation);
                Series::new(generation.name(), scenario, chart.metric, current)
            };
            // Each point of a kernel's time is a launch, so one line is all that can be afforded.
            if chart.metric == Metric::Time && scenario.kernel().is_some() {
                return vec![line(scenario.gpu.generation())];
            }
            Generation::ALL.map(line).into()
        }
    }
}

/// The access's own type among those of `names` that differ from it, smallest first.
fn types_beside(access: &Access, names: &[&str], scenario: &Scenario) -> Vec<Element> {
    let widest = scenario.gpu.widest_word(access.space);
    let layout = |element: &Element| (element.size, element.align);
    let others = names.iter().filter_map(|name| Element::named(name).ok());
    let others = others.filter(|it| it.size <= widest && layout(it) != layout(&access.element));
    let mut elements: Vec<Element> = [access.element.clone()].into_iter().chain(others).collect();
    elements.sort_by_key(|element| element.size);
    elements
}
