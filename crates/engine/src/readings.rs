//! What a profiler's counters read for a warp or a launch, with their ideals and their evidence.

use model::{
    Class, Count, Counter, Gpu, Instruction, Reading, Request, SECTOR, Tool, Topic, Totals,
    each_lane,
};
use scenario::Scenario;

use crate::evidence::reads_caches;
use crate::{Evidence, LaunchCounts, SiteCounts, WarpTrace};

/// The totals on show, ready to be read by any counter.
#[derive(Clone, Debug)]
pub struct Readings<'a> {
    pub scenario: &'a Scenario,
    pub totals: Totals,
    /// The time that belongs to these totals, if the user gave one.
    pub seconds: Option<f64>,
    warp: &'a WarpTrace,
    launch: Option<&'a LaunchCounts>,
}

impl<'a> Readings<'a> {
    /// For the whole launch, or for the warp if the launch has not been counted.
    pub fn new(
        scenario: &'a Scenario,
        warp: &'a WarpTrace,
        counts: Option<&'a LaunchCounts>,
    ) -> Self {
        match counts.filter(|_| scenario.is_launch()) {
            Some(counts) => Self {
                scenario,
                totals: counts.totals.clone(),
                seconds: scenario.seconds(),
                warp,
                launch: Some(counts),
            },
            None => Self::at_step(scenario, warp, usize::MAX),
        }
    }

    /// For the warp alone, up to one of its trace's steps.
    pub fn at_step(scenario: &'a Scenario, warp: &'a WarpTrace, step: usize) -> Self {
        // A launch's time says nothing of one of its warps.
        let seconds = scenario.seconds().filter(|_| !scenario.is_launch());
        Self { scenario, totals: warp.trace.totals(step), seconds, warp, launch: None }
    }

    pub fn covers_launch(&self) -> bool {
        self.launch.is_some()
    }

    /// Whether the totals are scaled up from a part of the launch.
    pub fn is_estimate(&self) -> bool {
        self.launch.is_some_and(|launch| !launch.exact)
    }

    /// A throughput has no value without a time.
    pub fn value(&self, counter: &Counter) -> Option<Reading> {
        counter.read_on(self.scenario.gpu, &self.totals, self.seconds)
    }

    /// What the counter would read had the words been packed in order.
    pub fn ideal(&self, counter: &Counter) -> Option<Reading> {
        match self.launch {
            Some(launch) => launch.ideal(self.scenario.gpu, counter),
            None => self.warp.ideal(counter),
        }
    }

    pub fn evidence(&self, counter: &Counter) -> Evidence {
        let gpu = self.scenario.gpu;
        let mut evidence = Evidence::of_formula(gpu, counter);
        match self.launch {
            Some(launch) => {
                for site in launch.reached().filter(|site| counter.watches(site.class)) {
                    let request = site.costliest_request;
                    let rule = Evidence::of_rule(gpu, request.instruction);
                    let served = of_counter(gpu, counter, request.instruction, &[request], rule);
                    evidence = evidence.and(served);
                    if may_be_merged(counter, site) {
                        evidence = evidence.and(Evidence::ASSUMED);
                    }
                }
                if reads_caches(counter) && gpu.generation().has_caches() {
                    evidence = evidence.and(Evidence::CACHES);
                }
            }
            None if counter.watches(self.warp.trace.class()) => {
                let warp = &self.warp.requests;
                let rule = self.warp.rule();
                evidence = of_counter(gpu, counter, warp.instruction, &warp.requests, rule);
            }
            None => {}
        }
        self.warp.requests.weaken(evidence)
    }

    /// The few counters by which this GPU's profiler tells of the traffic.
    pub fn headline(&self) -> Vec<&'static Counter> {
        let Scenario { gpu, profiler, .. } = *self.scenario;
        let tool = Tool::of(gpu);
        let pictured = self.warp.trace.class();
        let is_busy = |counter: &Counter| {
            counter.watches(pictured) || self.totals[counter.class][Count::Requests] > 0
        };
        Counter::on(gpu, profiler)
            .filter(|counter| counter.tool == tool && !counter.greyed)
            .filter(|counter| is_busy(counter) && is_headline(counter))
            .collect()
    }
}

/// Whether L2 may count fewer writes than the model: an H100's L1 merges stores to parts of one
/// sector when they come close together.
fn may_be_merged(counter: &Counter, site: &SiteCounts) -> bool {
    let is_store = matches!(site.class, Class::GlobalStore | Class::LocalStore);
    counter.topic == Topic::L2 && is_store && site.tally[Count::Wanted] < site.tally.moved_bytes()
}

fn is_headline(counter: &Counter) -> bool {
    match counter.topic {
        Topic::Requests
        | Topic::Transactions
        | Topic::Efficiency
        | Topic::L2
        | Topic::Dram
        | Topic::Conflicts => true,
        Topic::L1Hits => counter.class != Class::GlobalStore,
        // Fermi's and Kepler's misses count whole lines, which no other headline shows.
        Topic::L1Misses => {
            counter.class == Class::GlobalLoad
                && counter.formula.terms().all(|term| term.count == Count::L1MissLines)
        }
        _ => false,
    }
}

/// The evidence for a counter's value over some requests, which `rule` served.
pub(crate) fn of_counter(
    gpu: Gpu,
    counter: &Counter,
    instruction: Instruction,
    requests: &[Request],
    rule: Evidence,
) -> Evidence {
    let lowest =
        |request: &Request| each_lane(request.active).map(|at| request.addresses[at]).min();
    let starts_on_sector = requests.iter().filter_map(lowest).all(|address| address % SECTOR == 0);
    let grade = counter.grade_for(gpu, instruction, rule.grade, starts_on_sector);
    let formula = Evidence::of_formula(gpu, counter);
    if grade > formula.grade && grade == rule.grade { rule } else { Evidence { grade, ..formula } }
}
