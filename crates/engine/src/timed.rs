//! A launch's time, with what a figure or a sentence needs to know besides.

use std::rc::Rc;

use model::{Count, Prediction, Space, WARP};
use scenario::{Example, Problem, Scenario};

use crate::{
    BoundKernel, Budget, Comparison, Evidence, LaunchCounts, Lineup, Side, Time, Yardstick,
    estimate, estimate_within, harm,
};

/// The launch that stands for a long run of one warp's access. Every GPU can make it.
const LONG_RUN_BLOCKS: u32 = 32_768;
const LONG_RUN_THREADS: u32 = 512;
const LONG_RUN_ITERATIONS: u32 = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Timed {
    pub time: Prediction,
    pub evidence: Evidence,
    /// Whether the whole launch was counted, and not a sample.
    pub exact: bool,
    pub threads: u64,
    /// The line of each site. A single access has none.
    pub lines: Vec<usize>,
    /// What this very launch was seen to take.
    pub measured: Option<Measured>,
}

/// Seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measured {
    ByUser(f64),
    OnH100(f64),
}

impl Timed {
    pub fn of(scenario: &Scenario, counts: &LaunchCounts) -> Result<Self, Problem> {
        let Time { prediction, evidence } = Time::of(scenario, counts)?;
        let kernel = BoundKernel::of(scenario).ok();
        let sites = kernel.iter().flat_map(|kernel| &kernel.program.sites);
        Ok(Self {
            time: prediction,
            evidence,
            exact: counts.exact,
            threads: kernel.as_ref().map_or(scenario.shape(), |kernel| kernel.shape).threads(),
            lines: sites.map(|site| site.line).collect(),
            measured: measured(scenario),
        })
    }

    /// From a sample of the launch.
    pub fn estimate(scenario: &Scenario) -> Result<Self, Problem> {
        Self::of(scenario, &estimate(scenario)?)
    }

    /// A rough time, in a few milliseconds. One warp alone is timed as a long run of such warps,
    /// which only an access to global memory has.
    pub fn quick(scenario: &Scenario) -> Option<Self> {
        if scenario.is_launch() {
            return Self::of(scenario, &estimate_within(scenario, Budget::Quick).ok()?).ok();
        }
        Self::of_long_run(scenario, LONG_RUN_BLOCKS)
    }

    fn of_long_run(scenario: &Scenario, blocks: u32) -> Option<Self> {
        let launch = long_run(scenario, blocks)?;
        let mut counts = estimate_within(&launch, Budget::Quick).ok()?;
        // As a loop with many accesses in flight, so that only memory holds it up.
        let load = Rc::make_mut(counts.load.as_mut()?);
        load.waits.clear();
        load.shape.grid[0] /= LONG_RUN_ITERATIONS;
        Self::of(&launch, &counts).ok()
    }

    /// From a launch's counts if there are any, and otherwise [`Timed::quick`].
    pub fn at_hand(scenario: &Scenario, counts: Option<&LaunchCounts>) -> Option<Self> {
        match counts.filter(|_| scenario.is_launch()) {
            Some(counts) => Self::of(scenario, counts).ok(),
            None => Self::quick(scenario),
        }
    }

    /// Whether [`Timed::quick`] has a launch to time.
    pub fn has_time(scenario: &Scenario) -> bool {
        scenario.is_launch() || long_run(scenario, LONG_RUN_BLOCKS).is_some()
    }

    /// How many times its ideal the launch takes, if it is slow.
    pub fn slowdown(&self) -> Option<f64> {
        harm::slowdown(&self.time)
    }
}

fn long_run(scenario: &Scenario, blocks: u32) -> Option<Scenario> {
    let access = scenario.access().filter(|access| access.space == Space::Global)?;
    // Were every warp given the same addresses, all but the first would find them in L1.
    let moves_on = access.pattern.stride().is_some()
        || ["tid", "blockIdx"]
            .iter()
            .any(|name| access.expression(scenario.shape()).contains(name));
    (moves_on && access.guard().is_none() && scenario.block.is_none()).then(|| Scenario {
        grid: Some([blocks, 1, 1]),
        block: Some([LONG_RUN_THREADS, 1, 1]),
        time: None,
        ..scenario.clone()
    })
}

fn measured(scenario: &Scenario) -> Option<Measured> {
    if let Some(seconds) = scenario.seconds() {
        return Some(Measured::ByUser(seconds));
    }
    let example = Example::of(scenario.kernel()?)?;
    let is_as_measured = scenario.gpu.is_measured_card() && example.on(scenario) == *scenario;
    is_as_measured.then_some(Measured::OnH100(example.h100_microseconds / 1e6))
}

/// The rough times of the two accesses of a comparison.
#[derive(Clone, Debug, PartialEq)]
pub struct PairTimes {
    pub timed: [Timed; 2],
    /// The bytes that the threads of each ask for, where the runs were made unequal to match them.
    pub same_bytes: Option<u64>,
}

impl PairTimes {
    pub fn of(comparison: &Comparison) -> Option<Self> {
        let (Lineup::Pair(judgement), [first, second]) =
            (&comparison.lineup, &comparison.sides[..])
        else {
            return None;
        };
        let per_byte = judgement.is_some_and(|it| it.yardstick == Yardstick::PerByte);
        if !per_byte || first.scenario.is_launch() || second.scenario.is_launch() {
            let timed = [Timed::quick(&first.scenario)?, Timed::quick(&second.scenario)?];
            return Some(Self { timed, same_bytes: None });
        }
        // The side whose warp asks for more runs fewer warps, so that both do the same job.
        let asked = |side: &Side| side.warp.trace.tally()[Count::Asked];
        let over_blocks = u64::from(LONG_RUN_BLOCKS) * asked(first).min(asked(second));
        let time = |side: &Side| {
            Timed::of_long_run(&side.scenario, over_blocks.checked_div(asked(side))? as u32)
        };
        let same_bytes = over_blocks * u64::from(LONG_RUN_THREADS) / WARP as u64;
        Some(Self { timed: [time(first)?, time(second)?], same_bytes: Some(same_bytes) })
    }
}

/// Two kernels, to be set side by side.
#[derive(Clone, Debug, PartialEq)]
pub struct BeforeAfter {
    pub names: [String; 2],
    pub timed: [Timed; 2],
    /// Whether either time rests on an assumed value.
    pub assumes: bool,
}

impl BeforeAfter {
    pub fn of([before, after]: [&Scenario; 2]) -> Result<Self, Problem> {
        let kernels = [BoundKernel::of(before)?, BoundKernel::of(after)?];
        Ok(Self {
            assumes: kernels.iter().any(|kernel| !kernel.assumed.is_empty()),
            names: kernels.map(|kernel| kernel.info.name),
            timed: [Timed::estimate(before)?, Timed::estimate(after)?],
        })
    }

    /// How many times as fast the second is.
    pub fn speedup(&self) -> f64 {
        self.timed[0].time.seconds / self.timed[1].time.seconds
    }

    pub fn evidence(&self) -> Evidence {
        self.timed[0].evidence.and(self.timed[1].evidence)
    }
}
