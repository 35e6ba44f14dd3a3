//! A quick look at every kernel of a file, so that a good one cannot speak for the rest.

use std::cmp::Ordering;

use scenario::{Kernel, Scenario};

use crate::harm::{harms, slowdown};
use crate::kernel::{call_of, chosen_info};
use crate::recent::Recent;
use crate::{BoundKernel, Budget, Cost, Quality, Time, estimate_within, parsed};

/// The kernels of a file that are looked at, and the launches of one. A file is looked over after
/// every edit, so that must stay within a few frames.
const MAX_KERNELS: usize = 12;

thread_local! {
    static LAUNCHES: Recent<Scenario, Vec<SurveyedLaunch>> = const { Recent::new(2) };
    static SURVEYED: Recent<Scenario, Vec<Surveyed>> = const { Recent::new(2) };
}

/// What a quick look at a launch finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glance {
    /// Neutral if it makes no request, cannot run, or is past the limit on kernels.
    pub quality: Quality,
    /// The seconds that it loses, and how many times its ideal it takes, if it is slow.
    pub loss: Option<(f64, f64)>,
    /// The cost of its worst access that is not harmless.
    pub worst: Option<Cost>,
}

impl Glance {
    pub const UNCHECKED: Self = Self { quality: Quality::Neutral, loss: None, worst: None };

    pub(crate) fn of(scenario: &Scenario) -> Self {
        let Ok(kernel) = BoundKernel::of(scenario) else { return Self::UNCHECKED };
        let Ok(counts) = estimate_within(scenario, Budget::Quick) else { return Self::UNCHECKED };
        if counts.reached().next().is_none() {
            return Self::UNCHECKED;
        }
        let Ok(time) = Time::of(scenario, &counts) else { return Self::UNCHECKED };
        let harms = harms(&time, &counts, &kernel.program.sites);
        let harmful =
            counts.reached().filter(|it| harms[it.first.site].is_some_and(|it| !it.is_harmless()));
        let worst = harmful.map(|site| site.cost()).max_by_key(|cost| cost.excess_bytes());
        let loss = slowdown(&time).map(|times| (time.seconds - time.ideal_seconds, times));
        let is_wasteful = worst.is_some() || loss.is_some();
        Self { quality: if is_wasteful { Quality::Wasteful } else { Quality::Good }, loss, worst }
    }

    /// By the time that is lost, and among launches too brief to lose any, by their excess.
    pub(crate) fn worst_first(&self, other: &Self) -> Ordering {
        let lost = |glance: &Self| glance.loss.map_or(0.0, |(seconds, _)| seconds);
        let excess = |glance: &Self| glance.worst.map(Cost::excess_bytes);
        lost(other).total_cmp(&lost(self)).then(excess(other).cmp(&excess(self)))
    }
}

/// A kernel as its host code launches it.
#[derive(Clone, Debug, PartialEq)]
pub struct Surveyed {
    pub name: String,
    pub glance: Glance,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SurveyedLaunch {
    /// Its place among the kernel's launches.
    pub call: usize,
    pub line: usize,
    pub glance: Glance,
}

/// Each kernel of a file that has several, the worst first.
pub fn survey(scenario: &Scenario) -> Vec<Surveyed> {
    let source = parsed(scenario);
    let Some(kernel) = scenario.kernel().filter(|_| source.kernels().len() > 1) else {
        return Vec::new();
    };
    let look_at = |(at, info): (usize, &cuda::KernelInfo)| {
        let chosen = as_written(scenario, kernel, Some(&info.name), None);
        let glance = if at < MAX_KERNELS { Glance::of(&chosen) } else { Glance::UNCHECKED };
        Surveyed { name: info.name.clone(), glance }
    };
    let look_over = || {
        let mut kernels: Vec<Surveyed> = source.kernels().iter().enumerate().map(look_at).collect();
        kernels.sort_by(|a, b| a.glance.worst_first(&b.glance));
        kernels
    };
    SURVEYED.with(|recent| recent.get(as_written(scenario, kernel, None, None), look_over))
}

/// The launches of the chosen kernel if the host code has several, the worst first. Of a great
/// many, some are taken from the first to the last.
pub fn survey_launches(scenario: &Scenario) -> Vec<SurveyedLaunch> {
    let (Some(kernel), Ok(info)) = (scenario.kernel(), chosen_info(scenario)) else {
        return Vec::new();
    };
    let count = info.launches.len();
    if count < 2 {
        return Vec::new();
    }
    let taken = count.min(MAX_KERNELS);
    let look_at = |place: usize| {
        let call = place * (count - 1) / (taken - 1);
        let glance = Glance::of(&as_written(scenario, kernel, Some(&info.name), Some(call)));
        SurveyedLaunch { call, line: info.launches[call].line, glance }
    };
    let look_over = || {
        let mut launches: Vec<SurveyedLaunch> = (0..taken).map(look_at).collect();
        launches.sort_by(|a, b| a.glance.worst_first(&b.glance));
        launches
    };
    let key = as_written(scenario, kernel, Some(&info.name), None);
    LAUNCHES.with(|recent| recent.get(key, look_over))
}

/// The place of the launch that the scenario runs, among those of its kernel.
pub fn chosen_launch(scenario: &Scenario) -> Option<usize> {
    call_of(scenario, &chosen_info(scenario).ok()?).ok()?
}

/// A kernel of the scenario's file with no typed value, since those belong to the chosen one alone.
fn as_written(
    scenario: &Scenario,
    kernel: &Kernel,
    name: Option<&str>,
    call: Option<usize>,
) -> Scenario {
    let kernel = Kernel {
        name: name.map(str::to_owned),
        call,
        defines: kernel.defines.clone(),
        headers: kernel.headers.clone(),
        ..Kernel::new(&kernel.source)
    };
    Scenario { cache: scenario.cache, ..scenario.running(kernel).work() }
}

/// The kernel that loses the most time, if a file has several and any of them is wasteful.
pub fn worst_kernel(scenario: &Scenario) -> Option<String> {
    let worst = survey(scenario).into_iter().next()?;
    (worst.glance.quality == Quality::Wasteful).then_some(worst.name)
}
