//! A launch's counts and load at once, whatever its size: a sample, and then everything if that is
//! cheap enough.

use scenario::{Problem, Scenario};

use crate::recent::Recent;
use crate::sample::{Allowance, Sample};
use crate::{Job, LaunchCounts};

const ESTIMATES_KEPT: usize = 16;
/// Work between the steps of [`estimate_within`].
const STEP_FUEL: u64 = 1 << 20;

/// How much work an estimate may take. The same scenario and budget always give the same counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// A few milliseconds, for charts and for ranking. Totals can be several percent out.
    Quick,
    /// Usually a few hundredths of a second. Requests and sectors are within 2%.
    Full,
    /// The same sample, and then up to a minute or so to count everything.
    Patient,
}

impl Budget {
    fn sample(self) -> Allowance {
        match self {
            Self::Quick => Allowance {
                block: 1 << 15,
                error: 0.03,
                enough_blocks: 24,
                few_blocks: 3,
                usual: 1 << 15,
                most: 1 << 18,
            },
            Self::Full | Self::Patient => Allowance {
                block: 1 << 18,
                error: 0.002,
                enough_blocks: 128,
                few_blocks: 12,
                usual: 1 << 20,
                most: 1 << 24,
            },
        }
    }

    /// The most fuel that counting everything may take.
    fn exact(self) -> u64 {
        match self {
            Self::Quick => 1 << 12,
            Self::Full => 1 << 21,
            Self::Patient => 1 << 30,
        }
    }
}

enum Stage {
    Sampling(Box<Sample>),
    Counting { job: Box<Job>, fuel_left: u64 },
    Finished,
}

/// An estimate that is made a slice at a time.
pub struct Estimate {
    scenario: Scenario,
    budget: Budget,
    stage: Stage,
    /// The best that a finished stage has given.
    counts: Option<LaunchCounts>,
}

impl Estimate {
    pub fn new(scenario: &Scenario, budget: Budget) -> Result<Self, Problem> {
        let stage = Stage::Sampling(Sample::new(scenario, budget.sample())?.into());
        Ok(Self { scenario: scenario.clone(), budget, stage, counts: None })
    }

    /// Does about `fuel` warp instructions of work, and says whether that was the last.
    pub fn advance(&mut self, fuel: u64) -> Result<bool, Problem> {
        match &mut self.stage {
            Stage::Sampling(sample) => {
                let is_complete =
                    sample.advance(fuel).map_err(|problem| self.first_fault(problem))?;
                if is_complete {
                    self.finish_sampling();
                }
            }
            Stage::Counting { job, fuel_left } => {
                *fuel_left = fuel_left.saturating_sub(fuel);
                if job.advance(fuel)? {
                    let exact = job.counts();
                    self.counts = self.counts.take().map(|sampled| LaunchCounts {
                        load: sampled.load,
                        has_unknown_loops: sampled.has_unknown_loops,
                        ..exact
                    });
                    self.stage = Stage::Finished;
                } else if *fuel_left == 0 {
                    self.stage = Stage::Finished;
                }
            }
            Stage::Finished => {}
        }
        Ok(matches!(self.stage, Stage::Finished))
    }

    /// A sample runs blocks out of order. The fault to tell is the first, if it comes soon.
    fn first_fault(&self, sampled: Problem) -> Problem {
        let in_order =
            Job::new(&self.scenario).and_then(|mut job| job.advance(Budget::Full.exact()));
        in_order.err().unwrap_or(sampled)
    }

    fn finish_sampling(&mut self) {
        let Stage::Sampling(sample) = std::mem::replace(&mut self.stage, Stage::Finished) else {
            return;
        };
        self.counts = sample.counts();
        let most = self.budget.exact();
        if sample.full_fuel().is_some_and(|fuel| fuel <= most as f64)
            && let Ok(job) = Job::new(&self.scenario)
        {
            // The sample can have missed a long block, so this is bounded too.
            self.stage = Stage::Counting { job: job.into(), fuel_left: 4 * most.max(STEP_FUEL) };
        }
    }

    /// Whether the sample is complete, so that the time will not change again.
    pub fn has_sampled(&self) -> bool {
        !matches!(self.stage, Stage::Sampling(_))
    }

    /// The best counts so far; none until some blocks have run. While everything is being
    /// counted they are still the sample's, with `done` showing the progress.
    pub fn counts(&self) -> Option<LaunchCounts> {
        match &self.stage {
            Stage::Sampling(sample) => sample.counts(),
            Stage::Counting { job, .. } => {
                let sampled = self.counts.clone()?;
                Some(LaunchCounts { done: sampled.done.max(job.done()), ..sampled })
            }
            Stage::Finished => Some(LaunchCounts { is_final: true, ..self.counts.clone()? }),
        }
    }
}

/// A launch's counts and load: exact if it is small, and otherwise scaled up from a sample.
pub fn estimate(scenario: &Scenario) -> Result<LaunchCounts, Problem> {
    estimate_within(scenario, Budget::Full)
}

pub fn estimate_within(scenario: &Scenario, budget: Budget) -> Result<LaunchCounts, Problem> {
    Ok(estimate_with_fuel(scenario, budget)?.0)
}

/// About how many warp instructions [`estimate`] runs, for a caller that must bound its own work.
pub fn estimate_fuel(scenario: &Scenario) -> Result<u64, Problem> {
    Ok(estimate_with_fuel(scenario, Budget::Full)?.1)
}

type Estimated = Result<(LaunchCounts, u64), Problem>;

fn estimate_with_fuel(scenario: &Scenario, budget: Budget) -> Estimated {
    thread_local! {
        static ESTIMATES: Recent<(Scenario, Budget), Estimated> =
            const { Recent::new(ESTIMATES_KEPT) };
    }
    let run = || {
        let mut estimate = Estimate::new(scenario, budget)?;
        let mut fuel = 0;
        while !estimate.advance(STEP_FUEL)? {
            fuel += STEP_FUEL;
        }
        Ok((estimate.counts().expect("a complete sample has a block"), fuel))
    };
    ESTIMATES.with(|recent| recent.get((scenario.work(), budget), run))
}
