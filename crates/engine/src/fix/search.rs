//! Trying each idea, in steps short enough to go between two frames.

use model::Limit;
use scenario::Scenario;

use super::attempt::Attempt;
use super::ideas::{Idea, ideas};
use super::{Change, Fix, FixKind};
use crate::sameness::Check;
use crate::{BoundKernel, Budget, Estimate, LaunchCounts, Time, pinned};

/// A smaller gain is within the model's error, and might be a loss on the card.
const LEAST_SPEEDUP: f64 = 1.15;
/// A quick estimate is rougher, so less is asked of it.
const LEAST_QUICK_SPEEDUP: f64 = 1.1;
const MOST_FIXES: usize = 3;
/// A swizzle is harder to read than padding, and must be this much faster to be preferred.
const SWIZZLE_MARGIN: f64 = 1.03;
/// Warp instructions in one step of an estimate.
const STEP_FUEL: u64 = 10_000;

/// Every idea gets a quick estimate. The best are then checked, and timed in full.
pub struct FixSearch {
    /// With its assumptions held still, so that every idea is tried on the same launch.
    scenario: Scenario,
    stage: Stage,
    /// The original's time, by a full estimate and by a quick one.
    seconds: f64,
    quick_seconds: f64,
    ideas: Vec<Idea>,
    /// What a quick estimate favours, with the speed-up that it gave.
    promising: Vec<(f64, Attempt)>,
    fixes: Vec<Fix>,
}

enum Stage {
    Start,
    Timing(Box<Estimate>, Subject),
    /// The next idea is to be screened, or else the best that is left to be checked.
    Next,
    Checking(Box<Check>, Box<Attempt>),
    Done,
}

/// What an estimate is of.
enum Subject {
    Original,
    OriginalQuickly,
    Idea(Box<Attempt>),
    Finalist(Box<Attempt>, Option<Box<Change>>),
}

impl FixSearch {
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            scenario: scenario.clone(),
            stage: if scenario.kernel().is_some() { Stage::Start } else { Stage::Done },
            seconds: 0.0,
            quick_seconds: 0.0,
            ideas: Vec::new(),
            promising: Vec::new(),
            fixes: Vec::new(),
        }
    }

    /// For a caller that has the original's estimate already.
    pub(super) fn from_estimate(scenario: &Scenario, counts: &LaunchCounts) -> Self {
        let mut search = Self::new(scenario);
        search.stage = search.timed(counts, Subject::Original).unwrap_or(Stage::Done);
        search
    }

    /// Takes one step, and says whether the search has finished.
    pub fn advance(&mut self) -> bool {
        let next = match std::mem::replace(&mut self.stage, Stage::Done) {
            Stage::Start => self.start_timing(Subject::Original),
            Stage::Timing(estimate, subject) => self.time(estimate, subject),
            Stage::Next => self.take_next(),
            Stage::Checking(check, attempt) => self.check(check, attempt),
            Stage::Done => Some(Stage::Done),
        };
        // Whatever cannot be run is dropped.
        self.stage = next.unwrap_or(Stage::Next);
        matches!(self.stage, Stage::Done)
    }

    pub fn into_fixes(mut self) -> Vec<Fix> {
        self.fixes.sort_by(|a, b| b.speedup.total_cmp(&a.speedup));
        self.fixes
    }

    fn scenario_of<'a>(&'a self, subject: &'a Subject) -> &'a Scenario {
        match subject {
            Subject::Original | Subject::OriginalQuickly => &self.scenario,
            Subject::Idea(attempt) | Subject::Finalist(attempt, _) => &attempt.scenario,
        }
    }

    fn start_timing(&self, subject: Subject) -> Option<Stage> {
        let budget = match subject {
            Subject::Original | Subject::Finalist(..) => Budget::Full,
            Subject::OriginalQuickly | Subject::Idea(_) => Budget::Quick,
        };
        let estimate = Estimate::new(self.scenario_of(&subject), budget).ok()?;
        Some(Stage::Timing(Box::new(estimate), subject))
    }

    fn time(&mut self, mut estimate: Box<Estimate>, subject: Subject) -> Option<Stage> {
        estimate.advance(STEP_FUEL).ok()?;
        if estimate.has_sampled() {
            self.timed(&estimate.counts()?, subject)
        } else {
            Some(Stage::Timing(estimate, subject))
        }
    }

    fn timed(&mut self, counts: &LaunchCounts, subject: Subject) -> Option<Stage> {
        let time = Time::of(self.scenario_of(&subject), counts).ok()?;
        match subject {
            Subject::Original => return self.gather_ideas(counts, &time),
            Subject::OriginalQuickly => self.quick_seconds = time.seconds,
            Subject::Idea(attempt) => {
                let speedup = self.quick_seconds / time.seconds;
                let is_swizzle = matches!(attempt.idea.kind, FixKind::Swizzle(_));
                if speedup >= LEAST_QUICK_SPEEDUP {
                    let margin = if is_swizzle { SWIZZLE_MARGIN } else { 1.0 };
                    self.promising.push((speedup / margin, *attempt));
                }
            }
            Subject::Finalist(attempt, change) => {
                let Idea { kind, sites, .. } = attempt.idea;
                let speedup = self.seconds / time.seconds;
                if speedup >= LEAST_SPEEDUP {
                    let change = change.map(|change| *change);
                    self.fixes.push(Fix { kind, seconds: time.seconds, speedup, sites, change });
                }
            }
        }
        Some(Stage::Next)
    }

    fn gather_ideas(&mut self, counts: &LaunchCounts, time: &Time) -> Option<Stage> {
        // No change makes a launch start sooner, or the data that it needs cross the bus faster.
        if time.seconds < LEAST_SPEEDUP * (time.start_seconds + time.bar(Limit::Dram).needed) {
            return None;
        }
        let kernel = BoundKernel::of(&self.scenario).ok()?;
        if !kernel.assumed.is_empty() {
            self.scenario = pinned(&self.scenario);
        }
        self.seconds = time.seconds;
        self.ideas = ideas(&self.scenario, &kernel, counts, time);
        if self.ideas.is_empty() { None } else { self.start_timing(Subject::OriginalQuickly) }
    }

    fn take_next(&mut self) -> Option<Stage> {
        if let Some(idea) = self.ideas.pop() {
            return self.start_timing(Subject::Idea(Box::new(Attempt::of(&self.scenario, idea)?)));
        }
        // A warp to each row comes last, since an edit may make it needless.
        let rank = |(speedup, attempt): &(f64, Attempt)| {
            if attempt.idea.kind == FixKind::WarpPerRow { 0.0 } else { *speedup }
        };
        self.promising.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let Some((_, attempt)) = self.promising.pop().filter(|_| self.fixes.len() < MOST_FIXES)
        else {
            return Some(Stage::Done);
        };
        let Idea { kind, rewrite, .. } = &attempt.idea;
        if self.fixes.iter().any(|fix| fix.kind.makes_needless(kind)) {
            None
        } else if kind.is_advice() {
            self.start_timing(Subject::Finalist(Box::new(attempt), None))
        } else {
            let check =
                Check::new(&self.scenario, &attempt.scenario, Some(rewrite.relaunch)).ok()?;
            Some(Stage::Checking(Box::new(check), Box::new(attempt)))
        }
    }

    fn check(&self, mut check: Box<Check>, attempt: Box<Attempt>) -> Option<Stage> {
        let Some(sameness) = check.advance() else { return Some(Stage::Checking(check, attempt)) };
        if !sameness.is_same() {
            return None;
        }
        let change = Change {
            edits: attempt.idea.rewrite.edits.clone(),
            scenario: attempt.scenario.clone(),
            shape: attempt.new_shape,
            edits_launch: attempt.edits_launch,
            needs_whole_blocks: check.needs_even_launch,
            sameness,
        };
        self.start_timing(Subject::Finalist(attempt, Some(Box::new(change))))
    }
}
