//! What a chart can plot, and its value at one point.

use model::{Count, Counter, Formula, Instruction, Space, Totals};
use scenario::{Metric, Scenario};

use crate::readings::of_counter;
use crate::timing::{DramRate, steady, useful_rate};
use crate::warp_requests::class_of;
use crate::{Cost, Evidence, Timed, WarpRequests, transactions_are_sectors};

/// Everything that can be plotted for an instruction of this kind on the scenario's GPU.
pub(crate) fn metrics(scenario: &Scenario, instruction: Instruction) -> Vec<Metric> {
    let class = class_of(scenario.gpu, instruction);
    let mut metrics = vec![Metric::Moved];
    if class.leaves_the_sm() {
        metrics.extend([Metric::Transactions, Metric::Efficiency]);
    }
    // Only a single access has a long run that can be told from its first warps.
    if scenario.access().is_some_and(|access| access.space == Space::Global) {
        metrics.extend([Metric::Dram, Metric::Ceiling]);
        if scenario.gpu.is_measured_card() {
            metrics.push(Metric::Bandwidth);
        }
    }
    if Timed::has_time(scenario) {
        metrics.push(Metric::Time);
    }
    let counters = Counter::on(scenario.gpu, scenario.profiler)
        .filter(|counter| counter.watches(class) && !matches!(counter.formula, Formula::Rate(_)));
    metrics.extend(counters.map(|counter| Metric::Counter(&counter.name)));
    metrics
}

/// A metric's value for one warp, or over a long run where it concerns DRAM. There is none where
/// the warp never comes to the access, or the GPU has no such counter.
pub fn measure(
    metric: Metric,
    scenario: &Scenario,
    warp: &WarpRequests,
) -> Option<(f64, Evidence)> {
    if warp.requests.is_empty() {
        return None;
    }
    let gpu = scenario.gpu;
    let rule = Evidence::of_rule(gpu, warp.instruction);
    let at_dram = rule.at_dram(gpu, warp.instruction.op);
    let ceiling = |rate: DramRate| {
        let value = useful_rate(rate.gb_per_s(gpu), &steady(scenario)?)?;
        Some((value, at_dram.and(rate.evidence(gpu))))
    };
    let (value, evidence) = match metric {
        Metric::Moved => (Cost::of(&warp.tally(gpu)).paid as f64, rule),
        Metric::Transactions if transactions_are_sectors(gpu.generation()) => {
            (warp.tally(gpu)[Count::Sectors] as f64, rule)
        }
        Metric::Transactions => (warp.tally(gpu)[Count::Transfers] as f64, rule),
        Metric::Efficiency => (warp.tally(gpu).efficiency(), rule),
        Metric::Dram => {
            let run = steady(scenario)?;
            (run.per_request(Count::DramRead) + run.per_request(Count::DramWritten), at_dram)
        }
        Metric::Ceiling => ceiling(DramRate::Peak)?,
        Metric::Bandwidth if gpu.is_measured_card() => ceiling(DramRate::SustainedByH100)?,
        Metric::Bandwidth => return None,
        Metric::Time => return microseconds(scenario),
        Metric::Counter(name) => {
            let counter = Counter::find(name, gpu, scenario.profiler)?;
            let totals = Totals::of(warp.class(gpu), &warp.tally(gpu));
            let value = counter.read_on(gpu, &totals, None)?.value();
            (value, of_counter(gpu, counter, warp.instruction, &warp.requests, rule))
        }
    };
    Some((value, warp.weaken(evidence)))
}

/// The one metric that is of the whole launch, and needs no warp.
pub(super) fn microseconds(scenario: &Scenario) -> Option<(f64, Evidence)> {
    let timed = Timed::quick(scenario)?;
    Some((timed.time.seconds * 1e6, timed.evidence))
}
