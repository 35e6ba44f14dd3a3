//! Whether two kernels write the same values. It is a test on a few small launches with seeded
//! random contents, and no proof.

mod trials;

use std::collections::VecDeque;
use std::rc::Rc;

pub use cuda::Flaw;
use cuda::rewrite::Relaunch;
use cuda::{Inputs, Match, Outputs, Random, Target, ValueProgram, ValueRun};
use scenario::{Problem, Scenario, Values};

use self::trials::{Size, Trial};
use crate::{BoundKernel, parsed};

/// Warp instructions in one slice of a run, and in all of the original's.
const SLICE: u64 = 20_000;
const RUN_FUEL: u64 = 1_500_000;
/// What a fix's check may use before any launch has passed.
const FIX_FUEL: u64 = 2_000_000;
/// The other kernel may be this many times as slow to simulate.
const SLOWNESS_ALLOWED: u64 = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Sameness {
    /// `rounded` says that some floats differ, by no more than a reordered sum would.
    Same {
        launches: usize,
        /// One of them was the whole launch as it was given.
        as_given: bool,
        rounded: bool,
    },
    Differs(Box<Mismatch>),
    /// This is never a pass.
    Unknown(Doubt),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    pub flaw: Flaw,
    /// The blocks of the launch that showed it, if they are fewer than were given.
    pub fewer_blocks: Option<u64>,
    /// The sizes in that launch that are not as they were given.
    pub args: Values,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// One of the kernels cannot be compiled.
    Unreadable(Problem),
    /// The original goes wrong in every launch that was tried.
    OriginalFails(Flaw),
    OriginalWritesNothing,
    /// The results differ, but come from a function whose values are not modelled.
    Unmodelled,
    TooLong,
}

impl Sameness {
    pub fn is_same(&self) -> bool {
        matches!(self, Self::Same { .. })
    }
}

/// Runs both kernels on the same inputs, each with its own grid and block. Arrays and scalars are
/// matched by name, or by place if they have been renamed.
pub fn same_values(original: &Scenario, candidate: &Scenario) -> Sameness {
    finish(Check::new(original, candidate, None))
}

/// Like [`same_values`] for a kernel that need suit only the launch given, and not ragged sizes.
/// A launch of middling size is run whole only if a smaller one has not settled the matter.
pub fn same_values_as_launched(original: &Scenario, candidate: &Scenario) -> Sameness {
    const QUICK_THREADS: u64 = 1 << 14;
    let is_slow =
        |trial: &Trial| trial.size == Size::AsGiven && trial.original.threads() > QUICK_THREADS;
    let plan = || {
        let mut check = Check::new(original, candidate, None)?;
        check.trials.retain(|trial| trial.size != Size::Ragged);
        Ok(check)
    };
    let mut quick = plan();
    let put_off = quick.as_mut().ok().and_then(|check| check.trials.pop_front_if(|it| is_slow(it)));
    match finish(quick) {
        // A race is one at any size. Other flaws may come of a size that is written into the code.
        Sameness::Differs(mismatch) if matches!(mismatch.flaw, Flaw::Race(_)) => {
            Sameness::Differs(mismatch)
        }
        sameness if sameness.is_same() || put_off.is_none() => sameness,
        _ => finish(plan()),
    }
}

fn finish(check: Result<Check, Problem>) -> Sameness {
    let mut check = match check {
        Ok(check) => check,
        Err(problem) => return Sameness::Unknown(Doubt::Unreadable(problem)),
    };
    loop {
        if let Some(sameness) = check.advance() {
            return sameness;
        }
    }
}

struct Contender {
    kernel: BoundKernel,
    program: Rc<ValueProgram>,
}

/// One kernel's run of the trial in hand.
struct Running {
    run: ValueRun,
    fuel_used: u64,
    /// The original's outputs, once it is the candidate that runs.
    expected: Option<Outputs>,
}

/// The same test, a slice at a time.
pub(crate) struct Check {
    original: Contender,
    candidate: Contender,
    relaunch: Option<Relaunch>,
    /// The first is in hand.
    trials: VecDeque<Trial>,
    running: Option<Running>,
    fuel_used: u64,
    passed: Vec<Trial>,
    rounded: bool,
    keeps_floats: bool,
    has_repeated: bool,
    /// Why the first trial that settled nothing did not.
    doubt: Option<Doubt>,
    /// The candidate is right only where its blocks cover the original's with none left over.
    pub needs_even_launch: bool,
}

impl Contender {
    fn of(scenario: &Scenario) -> Result<Self, Problem> {
        let kernel = BoundKernel::of(scenario)?;
        let target = Target { capability: scenario.gpu.capability, cache: scenario.cache };
        let source = parsed(&crate::pinned(scenario));
        let program = source.compile_with_values(&kernel.info, &kernel.template, target)?;
        Ok(Self { kernel, program: Rc::new(program) })
    }
}

impl Check {
    /// Given a `relaunch`, that is how the candidate's launch follows from the original's.
    pub fn new(
        original: &Scenario,
        candidate: &Scenario,
        relaunch: Option<Relaunch>,
    ) -> Result<Self, Problem> {
        let original = Contender::of(original)?;
        let candidate = Contender::of(candidate)?;
        Ok(Self {
            trials: trials::plan(&original.kernel, candidate.kernel.shape, relaunch).into(),
            original,
            candidate,
            relaunch,
            running: None,
            fuel_used: 0,
            passed: Vec::new(),
            rounded: false,
            keeps_floats: false,
            has_repeated: false,
            doubt: None,
            needs_even_launch: false,
        })
    }

    /// Does a slice of the work, and at the end gives the answer.
    pub fn advance(&mut self) -> Option<Sameness> {
        let Some(trial) = self.trials.front().cloned() else { return self.conclude() };
        let Some(mut running) = self.running.take() else {
            // A fix is not worth a long wait.
            let is_late = self.relaunch.is_some() && self.fuel_used > FIX_FUEL;
            if is_late && self.passed.is_empty() {
                return Some(Sameness::Unknown(Doubt::TooLong));
            }
            if self.passed.iter().any(|passed| passed.size.makes_needless(trial.size)) {
                self.trials.pop_front();
                return None;
            }
            return self.start(&trial, None);
        };
        running.fuel_used += SLICE;
        self.fuel_used += SLICE;
        match (running.run.advance(SLICE), running.expected.take()) {
            (Ok(None), expected) => self.go_on(&trial, Running { expected, ..running }),
            (Ok(Some(outputs)), None) => self.take_original(&trial, outputs),
            (Ok(Some(outputs)), Some(expected)) => self.judge(trial, &expected, &outputs),
            (Err(flaw), None) => self.original_fails(flaw),
            (Err(flaw), Some(_)) => self.candidate_fails(trial, flaw),
        }
    }

    /// Starts the original, or given its outputs the candidate.
    fn start(&mut self, trial: &Trial, expected: Option<Outputs>) -> Option<Sameness> {
        let original = &self.original.kernel;
        let args: Values = original.args.iter().chain(trial.args.iter()).collect();
        let inputs = Inputs {
            original: &original.program,
            shape: trial.original,
            args: args.as_pairs(),
            data: original.data.as_pairs(),
            random: Random {
                seed: self.passed.len() as i64 + 1,
                signed: self.passed.len().is_multiple_of(2),
            },
            keeps_floats: self.keeps_floats,
        };
        let (contender, shape) = match expected {
            None => (&self.original, trial.original),
            Some(_) => (&self.candidate, trial.candidate),
        };
        match contender.program.start(shape, contender.kernel.args.as_pairs(), inputs) {
            Ok(mut run) => {
                if trial.size == Size::FirstBlock {
                    run.restrict(0);
                }
                self.running = Some(Running { run, fuel_used: 0, expected });
                None
            }
            Err(flaw) if expected.is_none() => self.original_fails(flaw),
            Err(flaw) => self.candidate_fails(trial.clone(), flaw),
        }
    }

    fn go_on(&mut self, trial: &Trial, running: Running) -> Option<Sameness> {
        if running.expected.is_some() && trial.size != Size::FirstBlock {
            if running.fuel_used > SLOWNESS_ALLOWED * RUN_FUEL {
                return Some(Sameness::Unknown(Doubt::TooLong));
            }
        } else {
            let per_block = running.fuel_used / (running.run.blocks_done() + 1);
            let blocks = if trial.size == Size::FirstBlock { 1 } else { trial.original.blocks() };
            if per_block.saturating_mul(blocks) > RUN_FUEL {
                return self.give_up(Doubt::TooLong);
            }
        }
        self.running = Some(running);
        None
    }

    fn take_original(&mut self, trial: &Trial, outputs: Outputs) -> Option<Sameness> {
        // Threads that all store one result do no harm. But stores that meet only at a ragged size
        // show that the original was not written for it.
        let is_sound = |race: &cuda::Race| {
            race.only_writes && ![Size::Ragged, Size::Uneven].contains(&trial.size)
        };
        if let Some(race) = outputs.race.clone().filter(|race| !is_sound(race)) {
            return self.original_fails(Flaw::Race(race));
        }
        if outputs.is_empty() {
            return self.give_up(Doubt::OriginalWritesNothing);
        }
        self.start(trial, Some(outputs))
    }

    fn judge(&mut self, trial: Trial, expected: &Outputs, found: &Outputs) -> Option<Sameness> {
        let is_part = trial.size == Size::FirstBlock;
        let outcome =
            if is_part { expected.compare_overlap(found) } else { expected.compare(found) };
        match (outcome, &expected.race) {
            (Ok(outcome), _) => {
                self.rounded |= outcome == Match::Rounded;
                self.trials.pop_front();
                self.passed.extend((!is_part).then_some(trial));
                None
            }
            (Err(Flaw::Value { .. }), Some(race)) if !trial.may_need_even_launch => {
                Some(Sameness::Unknown(Doubt::OriginalFails(Flaw::Race(race.clone()))))
            }
            (Err(Flaw::Value { expected: Some(_), found: Some(_), .. }), _)
                if (expected.has_stand_ins || found.has_stand_ins)
                    && !trial.may_need_even_launch =>
            {
                Some(Sameness::Unknown(Doubt::Unmodelled))
            }
            (Err(flaw), _) => self.candidate_fails(trial, flaw),
        }
    }

    fn original_fails(&mut self, flaw: Flaw) -> Option<Sameness> {
        // Random floats may have sent it astray, as positions that pick a cell would.
        if self.passed.is_empty() && !self.keeps_floats {
            self.keeps_floats = true;
            return None;
        }
        self.give_up(Doubt::OriginalFails(flaw))
    }

    fn candidate_fails(&mut self, trial: Trial, flaw: Flaw) -> Option<Sameness> {
        if trial.may_need_even_launch {
            self.needs_even_launch = true;
            self.trials.pop_front();
            return None;
        }
        let given = self.candidate.kernel.shape.blocks();
        let fewer_blocks = Some(trial.candidate.blocks()).filter(|&blocks| blocks < given);
        let mismatch = Mismatch { flaw, fewer_blocks, args: trial.args };
        Some(Sameness::Differs(Box::new(mismatch)))
    }

    /// Drops the trial in hand, which says nothing either way.
    fn give_up(&mut self, doubt: Doubt) -> Option<Sameness> {
        self.doubt.get_or_insert(doubt);
        self.trials.pop_front();
        None
    }

    fn conclude(&mut self) -> Option<Sameness> {
        // Threads that the given launch leaves over must have been seen to do no harm.
        let is_even = |shape| self.relaunch.is_none_or(|relaunch| relaunch.is_even(shape));
        if !is_even(self.original.kernel.shape) && self.passed.iter().all(|it| is_even(it.original))
        {
            self.passed.clear();
        }
        match &self.passed[..] {
            [] => Some(Sameness::Unknown(self.doubt.take().unwrap_or(Doubt::TooLong))),
            // Contents with signs and without are both tried, if need be on one launch.
            [only] if !self.has_repeated => {
                self.trials.push_back(Trial { size: Size::Again, ..only.clone() });
                self.has_repeated = true;
                None
            }
            passed => Some(Sameness::Same {
                launches: passed.len(),
                as_given: passed[0].size == Size::AsGiven,
                rounded: self.rounded,
            }),
        }
    }
}
