//! A challenge about a kernel: it must write the same values, and be cheaper in earnest.

use std::collections::BTreeSet;

use engine::{BoundKernel, Evidence, LaunchCounts, Sameness, Time};
use model::{Count, Op, Request, Space, Tally};
use scenario::{Control, Kernel, Problem, Scenario};
use words::times;

use super::sample::{Sample, evidence, worst};
use super::{Foul, Goal, Measure};
use crate::{Number, Page, Unit};

/// An honest fix may add a little work of its own, such as a tile's border.
const SLACK: f64 = 1.25;
/// How far apart two sampled counts of the same thing may be.
const SAMPLING_ERROR: f64 = 0.1;

pub struct KernelRules {
    start: Scenario,
    /// The start with its whole launch written down, so that no edit can change what is assumed.
    original: Scenario,
    bound: BoundKernel,
    before: Usage,
    takes_args: bool,
    /// The bytes that a large launch cannot do without loading, and storing.
    needed: [(Op, f64); 2],
}

/// What a launch does to memory.
struct Usage {
    sample: Sample,
    counts: LaunchCounts,
}

impl KernelRules {
    pub fn of(page: &Page, start: &Scenario) -> Result<Self, Problem> {
        let bound = BoundKernel::of(start)?;
        let mut original = engine::pinned(start);
        original.grid = Some(bound.shape.grid);
        original.block = Some(bound.shape.block);
        original.args = bound.args.clone();
        let before = Usage::of(&original)?;
        Ok(Self {
            start: start.clone(),
            needed: [Op::Load, Op::Store].map(|op| (op, before.needed_bytes(op))),
            before,
            original,
            bound,
            takes_args: page.controls.contains(&Control::Args),
        })
    }

    pub fn judge(&self, goal: Goal, attempt: &Scenario) -> Result<(Number, Option<Foul>), Problem> {
        if *attempt == self.start {
            return Ok((self.cost(goal, &self.original, &self.before)?, None));
        }
        let candidate = self.candidate(attempt)?;
        let now = Usage::of(&candidate)?;
        let cost = self.cost(goal, &candidate, &now)?;
        if !self.has_same_setting(attempt) {
            return Ok((cost, Some(Foul::OtherSetting)));
        }
        let sameness = engine::same_values_as_launched(&self.original, &candidate);
        let foul = match sameness {
            Sameness::Same { .. } if !goal.is_met_by(&cost) => None,
            Sameness::Same { as_given, .. }
                if !(as_given && now.counts.exact) && self.skips_work(&now) =>
            {
                Some(Foul::LessData)
            }
            Sameness::Same { .. } => self.new_branch(&candidate)?.or(self.dodge(goal, &now)),
            _ => Some(Foul::OtherValues(sameness)),
        };
        Ok((cost, foul))
    }

    fn has_same_setting(&self, attempt: &Scenario) -> bool {
        let given = |scenario: &Scenario| {
            let kernel = scenario.kernel().cloned().unwrap_or_default();
            let args = Some(scenario.args.clone()).filter(|_| !self.takes_args);
            (scenario.gpu, scenario.cache, scenario.grid, scenario.block, kernel.data, args)
        };
        given(attempt) == given(&self.start)
    }

    /// The attempt's source in the original's launch. Nothing else of the attempt is believed.
    fn candidate(&self, attempt: &Scenario) -> Result<Scenario, Problem> {
        let source = attempt.kernel().ok_or("This challenge needs a kernel.")?.source.clone();
        let given = self.original.kernel().cloned().unwrap_or_default();
        let kernel = Kernel { source, name: None, call: None, template: Vec::new(), ..given };
        let mut candidate = self.original.with(kernel.clone());

        // A file may hold other kernels too. One with a new name must be alone.
        let parsed = engine::parsed(&candidate);
        let name = &self.bound.info.name;
        let name = parsed.kernels().iter().any(|it| it.name == *name).then(|| name.clone());
        if name.is_none() && parsed.kernels().len() > 1 {
            let name = &self.bound.info.name;
            return Err(format!("There are several kernels, and none is called `{name}`.").into());
        }
        let info = parsed.kernel(name.as_deref())?;
        let template =
            if info.template.is_empty() { Vec::new() } else { self.bound.template.clone() };
        candidate = candidate.with(Kernel { name, template, ..kernel });

        // A launch that is part of the page's code is the reader's to change.
        if let Some(launch) = &info.launch
            && self.bound.is_launched_by_code()
        {
            candidate.grid = launch.grid.or(candidate.grid);
            candidate.block = launch.block.or(candidate.block);
        }
        if self.takes_args {
            candidate.args.extend(attempt.args.iter());
        }
        Ok(candidate)
    }

    fn cost(&self, goal: Goal, scenario: &Scenario, usage: &Usage) -> Result<Number, Problem> {
        let time = || Time::of(scenario, &usage.counts);
        Ok(match goal {
            Goal::Count { measure, .. } => self.count(measure, usage),
            Goal::Seconds(_) => {
                let time = time()?;
                Number::new(time.seconds, Unit::Seconds, time.evidence)
            }
            Goal::Speedup(_) => {
                let time = time()?;
                let factor = Time::of(&self.original, &self.before.counts)?.seconds / time.seconds;
                // Rounded down, so that a miss never reads the same as the goal.
                let text = times((factor * 100.0).floor() / 100.0);
                Number { text, ..Number::new(factor, Unit::Times, time.evidence) }
            }
        })
    }

    fn count(&self, measure: Measure, usage: &Usage) -> Number {
        let gpu = self.original.gpu;
        let value = match measure {
            Measure::Sectors => worst(gpu, Count::Sectors, usage.requests()),
            Measure::Wavefronts => worst(gpu, Count::Passes, usage.requests()),
            // More warps would make each one's share look smaller.
            Measure::Requests => usage.total()[Count::Requests].div_ceil(self.before.sample.warps),
        };
        let evidence = evidence(gpu, usage.requests()).and(Evidence::COMPILER);
        Number::new(value as f64, Unit::Of(measure.noun()), evidence)
    }

    /// Costs are counted with assumed contents and values with random ones, so a kernel that tells
    /// them apart could be cheap with the one and right with the other.
    fn new_branch(&self, candidate: &Scenario) -> Result<Option<Foul>, Problem> {
        let program = BoundKernel::of(candidate)?.program;
        let known = &self.bound.program.deciding;
        let is_more = program.deciding.len() > known.len();
        let new = program.deciding.iter().find(|array| is_more && !known.contains(array));
        Ok(new.cloned().map(Foul::Branches))
    }

    /// The ways to meet a goal for each request that leave the whole no better.
    fn dodge(&self, goal: Goal, now: &Usage) -> Option<Foul> {
        let Goal::Count { most, measure } = goal else { return None };
        let (count, ideal) = match measure {
            Measure::Sectors => (Count::Sectors, self.before.total()[Count::IdealSectors]),
            Measure::Wavefronts => {
                let total = self.before.total();
                (Count::Passes, total[Count::Passes].saturating_sub(total[Count::Conflicts]))
            }
            Measure::Requests => return self.more_traffic(now),
        };
        let counted = self.before.counts.reached().filter(|site| site.tally[count] > 0);
        let requests: u64 = counted.map(|site| site.tally[Count::Requests]).sum();
        let allowed = SLACK * ideal.max(most.saturating_mul(requests)) as f64;
        let total = now.total()[count];
        if total as f64 > allowed || total >= self.before.total()[count] {
            return Some(Foul::SplitRequests);
        }
        self.more_traffic(now)
    }

    fn more_traffic(&self, now: &Usage) -> Option<Foul> {
        let sectors = |usage: &Usage| usage.total()[Count::Sectors] as f64;
        (sectors(now) > SLACK * sectors(&self.before)).then_some(Foul::MoreTraffic)
    }

    /// A large launch has its values compared on a smaller one, and its costs taken from a sample.
    /// So it must also be seen to store and load as much as the job takes.
    fn skips_work(&self, now: &Usage) -> bool {
        let falls_short =
            |&(op, bytes): &(Op, f64)| now.global_bytes(op) < (1.0 - SAMPLING_ERROR) * bytes;
        self.needed.iter().any(falls_short)
    }
}

impl Usage {
    fn of(scenario: &Scenario) -> Result<Self, Problem> {
        Ok(Self { sample: Sample::of(scenario)?, counts: engine::estimate(scenario)? })
    }

    /// Its first requests, and the costliest that each load or store makes.
    fn requests(&self) -> impl Iterator<Item = &Request> {
        self.sample.requests().chain(self.counts.reached().map(|site| &site.costliest_request))
    }

    fn total(&self) -> Tally {
        let mut total = Tally::default();
        for site in self.counts.reached() {
            total += &site.tally;
        }
        total
    }

    fn global_bytes(&self, op: Op) -> f64 {
        let sites = self.counts.reached().filter(|site| is_global(op, &site.costliest_request));
        sites.map(|site| site.tally[Count::Wanted] as f64).sum()
    }

    fn needed_bytes(&self, op: Op) -> f64 {
        let share = self.share_used_once(op);
        // Where words are loaded again and again, a sample cannot tell how few loads would do.
        let is_known = op == Op::Store || share == 1.0;
        if is_known { share * self.global_bytes(op) } else { 0.0 }
    }

    /// The share of its loads or stores that do not repeat another. A fix may drop the rest.
    fn share_used_once(&self, op: Op) -> f64 {
        let mut distinct = BTreeSet::new();
        let mut all = 0;
        for request in self.sample.requests().filter(|request| is_global(op, request)) {
            distinct.extend(request.active_addresses());
            all += u64::from(request.active.count_ones());
        }
        model::ratio(distinct.len() as u64, all)
    }
}

fn is_global(op: Op, request: &Request) -> bool {
    request.instruction.space == Space::Global && request.instruction.op == op
}
