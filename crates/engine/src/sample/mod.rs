//! Counting a launch from some of its blocks, with their long loops shortened.

mod block;
mod scale;
mod strata;

use std::rc::Rc;

use cuda::limits::MAX_BLOCK_WORK;
use cuda::{Effort, Pace};
use model::{Count, ratio};
use scenario::{Problem, Scenario};

use self::block::{Block, Meter};
use self::strata::{Cut, Strata};
use crate::job::transactions;
use crate::{LaunchCounts, SiteCounts, Stream};

/// From the finest. The first meets every remainder of 32 and of 3.
const PACES: [Pace; 4] = [
    Pace { windows: 8, length: 12 },
    Pace { windows: 4, length: 6 },
    Pace { windows: 2, length: 2 },
    Pace { windows: 1, length: 1 },
];
/// If one of this many first blocks takes too long, the sample starts again at a coarser pace.
const TRIAL_BLOCKS: usize = 3;
/// Choosing a block costs more with each that has run.
const MOST_BLOCKS: usize = 1024;
/// Keeps the totals, even in bytes, within what a tally holds.
const MOST_WORK: f64 = 1e15;
/// Work between checks on a block's length.
const STEP_FUEL: u64 = 1 << 12;

/// How much work a sample may take, in fuel, and when it may stop sooner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// For one block.
    pub block: u64,
    /// The likely error of its totals at which it may stop, once it has had enough blocks, or a few
    /// and the usual fuel.
    pub error: f64,
    pub enough_blocks: usize,
    pub few_blocks: usize,
    pub usual: u64,
    pub most: u64,
}

/// What a sample does about loops.
#[derive(Clone, Copy, Debug)]
struct Method {
    /// A place in [`PACES`]. Past their end, loops run in full.
    pace: usize,
    /// Whether it runs those that make no request.
    all_loops: bool,
}

pub(crate) struct Sample {
    scenario: Scenario,
    allowance: Allowance,
    method: Method,
    stream: Stream,
    effort: Effort,
    meter: Meter,
    strata: Strata,
    blocks: Vec<Block>,
    /// The cut whose block is running; none once the sample is complete.
    cut: Option<Cut>,
    spent: u64,
}

impl Sample {
    pub fn new(scenario: &Scenario, allowance: Allowance) -> Result<Self, Problem> {
        Self::by(scenario, allowance, Method { pace: 0, all_loops: true })
    }

    fn by(scenario: &Scenario, allowance: Allowance, method: Method) -> Result<Self, Problem> {
        let (stream, effort) = Stream::timed(scenario, method.all_loops)?;
        let mut sample = Self {
            scenario: scenario.clone(),
            allowance,
            method,
            meter: Meter::new(scenario.gpu, stream.instructions().len()),
            strata: Strata::new(stream.shape(), effort.steering),
            stream,
            effort,
            blocks: Vec::new(),
            cut: None,
            spent: 0,
        };
        sample.start_block();
        Ok(sample)
    }

    fn start_block(&mut self) {
        self.cut = self.strata.next_cut();
        if let Some(cut) = &self.cut {
            self.stream.sample(self.strata.block_of(cut), PACES.get(self.method.pace).copied());
        }
    }

    fn block_fuel(&mut self) -> u64 {
        self.stream.block_work() * self.effort.slowness.max(1) + self.meter.fuel
    }

    /// Does about `fuel` of work, and says whether the sample is complete.
    pub fn advance(&mut self, mut fuel: u64) -> Result<bool, Problem> {
        while let Some(cut) = self.cut
            && fuel > 0
        {
            let before = self.block_fuel();
            let meter = &mut self.meter;
            let outcome = self
                .stream
                .advance(fuel.min(STEP_FUEL), |issue, request| meter.take(issue, request));
            fuel = fuel.saturating_sub((self.block_fuel() - before).max(1));
            if let Some(method) = self.better_method(outcome.is_err()) {
                *self = Self::by(&self.scenario, self.allowance, method)?;
            } else if outcome? {
                self.finish_block(cut)?;
            }
        }
        Ok(self.cut.is_none())
    }

    /// How to start again, if the running block has faulted or is taking too long.
    fn better_method(&mut self, has_faulted: bool) -> Option<Method> {
        let Method { pace, all_loops } = self.method;
        let fuel = self.block_fuel();
        let has_skipped = self.meter.has_skipped;
        if has_faulted {
            // The fault may be of the sample's own making.
            let is_plain = !has_skipped && !all_loops;
            let is_endless =
                self.stream.block_work() > MAX_BLOCK_WORK && !self.effort.has_extra_loops;
            return (!is_plain && !is_endless)
                .then_some(Method { pace: PACES.len(), all_loops: false });
        }
        let is_on_trial = self.blocks.len() < TRIAL_BLOCKS || fuel > self.allowance.most;
        if fuel > self.allowance.block && is_on_trial && pace + 1 < PACES.len() {
            return Some(Method { pace: pace + 1, all_loops });
        }
        (fuel > self.allowance.most && self.effort.has_extra_loops)
            .then_some(Method { pace, all_loops: false })
    }

    fn finish_block(&mut self, cut: Cut) -> Result<(), Problem> {
        self.spent += self.block_fuel();
        // The whole launch would not run the extra loops.
        let fuel = (!self.effort.has_extra_loops).then(|| self.stream.block_work());
        let mut block = self.meter.finish_block(fuel);
        self.stream.each_warps_visits(|visits| block.add_warp(&self.effort, visits));
        self.strata.record(cut, block.size());
        self.blocks.push(block);
        if self.strata.totals().into_iter().any(|total| total > MOST_WORK) {
            let message = "This launch has over 10¹⁵ instructions or sectors, which is too many to \
                           add up. Check its grid and the bounds of its loops.";
            return Err(message.into());
        }

        let Allowance { error, enough_blocks, few_blocks, usual, most, .. } = self.allowance;
        let count = self.blocks.len();
        let has_looked = count >= enough_blocks || count >= few_blocks && self.spent >= usual;
        if self.spent >= most || count == MOST_BLOCKS || has_looked && self.strata.error() <= error
        {
            self.cut = None;
        } else {
            self.start_block();
        }
        Ok(())
    }

    /// The fuel that counting everything would take, or none if a block of it would be too long.
    pub fn full_fuel(&self) -> Option<f64> {
        let blocks = self.blocks.iter().zip(self.strata.weights());
        let can_run = self.blocks.iter().all(|block| block.full_fuel <= MAX_BLOCK_WORK as f64);
        can_run.then(|| blocks.map(|(block, weight)| block.full_fuel * weight).sum())
    }

    /// The whole launch as the blocks so far suggest it; none until the first and the last have
    /// run.
    pub fn counts(&self) -> Option<LaunchCounts> {
        if self.blocks.len() < 2 && self.cut.is_some() {
            return None;
        }
        let gpu = self.scenario.gpu;
        let shape = self.stream.shape();
        let blocks: Vec<(&Block, f64)> = self.blocks.iter().zip(self.strata.weights()).collect();
        let shared_bytes = self.stream.kernel().map_or(0, |kernel| kernel.program.shared_bytes());
        let mut load = scale::load(shape, shared_bytes, &self.effort, &blocks);
        // A block that claims its place from a counter shows nothing of where the others go.
        if !self.effort.blocks_interact {
            load.share_l2(gpu);
        }
        let site = |number: usize| {
            let tally = load.sites[number].as_ref()?.tally;
            Some(SiteCounts { tally, ..self.meter.highlights[number].as_ref()?.counts.clone() })
        };
        let sites: Vec<Option<SiteCounts>> = (0..load.sites.len()).map(site).collect();
        let requests = sites.iter().flatten().map(|site| site.tally[Count::Requests]).sum();
        Some(LaunchCounts {
            totals: load.totals(),
            sites,
            first_transactions: transactions(gpu, self.meter.first_off_chip),
            exact: false,
            done: ratio(self.meter.served, requests).min(1.0),
            is_final: false,
            has_unknown_loops: self.effort.has_unknown_loops,
            load: Some(Rc::new(load)),
        })
    }
}
