//! What the main picture is of: one warp's access, or the first warps on their way through the
//! caches.

use model::Tally;
use scenario::{Problem, Scenario, Selection, Stage, State, View, Workload};

use crate::{Bursts, CacheWalk, DramStep, LaunchCounts, Readings, WarpTrace, harm};

/// The request and the picture that are on show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Viewpoint {
    pub selection: Selection,
    pub stage: Stage,
}

impl Viewpoint {
    /// The view's own choices, and for those that it leaves open, what the launch has found.
    pub fn of(state: &State, counts: Option<&LaunchCounts>) -> Self {
        let chosen = state.view.selection;
        let found = counts.and_then(|counts| complete(&state.scenario, chosen, counts));
        // The traffic through the caches is an answer too.
        let stage = if state.view.hide { Stage::Warp } else { state.view.stage };
        Self { selection: found.unwrap_or(chosen), stage }
    }
}

fn complete(scenario: &Scenario, chosen: Selection, counts: &LaunchCounts) -> Option<Selection> {
    let site = match chosen.site {
        Some(site) => counts.site(site)?,
        None => harm::most_blamed(scenario.gpu, counts).or(counts.worst_site())?,
    };
    let with_site = Selection { site: Some(site.first.site), ..chosen };
    if chosen.block.is_some() || chosen.warp.is_some() {
        return Some(with_site);
    }
    Some(match scenario.workload {
        // A kernel opens on what is wrong with it. An access is read from its first warp on.
        Workload::Kernel(_) if chosen == Selection::default() => site.costliest.selection(),
        _ => Selection { iteration: chosen.iteration, ..site.first.selection() },
    })
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub scenario: Scenario,
    pub warp: WarpTrace,
    /// Present when the picture is of the caches.
    pub walk: Option<CacheWalk>,
    /// Present when the picture is of DRAM.
    pub bursts: Option<Bursts>,
}

/// Where an animation stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The step on show, from 0.
    pub step: usize,
    /// At least 1.
    pub steps: usize,
}

impl Scene {
    /// `scenario` is the one that [`running`](crate::running) gives.
    pub fn of(scenario: &Scenario, viewpoint: Viewpoint) -> Result<Self, Problem> {
        let warp = WarpTrace::of(scenario, viewpoint.selection)?;
        // Shared and constant memory have no way through the caches.
        let walk = if viewpoint.stage == Stage::Caches && !warp.trace.is_banked() {
            Some(CacheWalk::of(scenario, &warp.requests)?)
        } else {
            None
        };
        let bursts = if viewpoint.stage == Stage::Dram { Bursts::of(&warp) } else { None };
        Ok(Self { scenario: scenario.clone(), warp, walk, bursts })
    }

    pub fn progress(&self, view: &View) -> Progress {
        let steps = match &self.walk {
            Some(walk) => walk.steps(),
            None if self.bursts.is_some() => DramStep::ALL.len(),
            None => self.warp.steps(view.half).len(),
        };
        Progress { step: view.step.unwrap_or(usize::MAX).min(steps - 1), steps }
    }

    /// What this access counts over the whole launch, or for the one warp if that is all there is.
    pub fn traffic(&self, counts: Option<&LaunchCounts>) -> Tally {
        let Some(counts) = counts else { return self.warp.trace.tally() };
        counts.site(self.warp.requests.position.site).map(|site| site.tally).unwrap_or_default()
    }

    /// While the warp's animation is under way the counters follow it; otherwise they cover the
    /// launch.
    pub fn readings<'a>(&'a self, view: &View, counts: Option<&'a LaunchCounts>) -> Readings<'a> {
        if view.step.is_some() && self.walk.is_none() && self.bursts.is_none() {
            Readings::at_step(&self.scenario, &self.warp, self.warp.step(view.half, view.step))
        } else {
            Readings::new(&self.scenario, &self.warp, counts)
        }
    }
}
