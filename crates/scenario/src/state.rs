//! The whole state: all that a link holds.

use crate::edit::idle_lanes;
use crate::{
    Access, Change, Edit, GALLERY, Mode, Page, Pattern, Problem, Scenario, Side, Values, View,
    ViewChange, Workload,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub scenario: Scenario,
    /// The second scenario of a comparison. It runs on the first one's GPU.
    pub versus: Option<Scenario>,
    pub view: View,
}

impl From<Scenario> for State {
    fn from(scenario: Scenario) -> Self {
        Self { scenario, ..Self::default() }
    }
}

impl State {
    /// What an empty link opens: floats a whole sector apart.
    pub fn front_door() -> Self {
        Self { view: View { page: Page::Start, ..View::default() }, ..Self::strided(8) }
    }

    /// What a link opens if it names a view but no scenario.
    pub fn opening() -> Self {
        Self::strided(3)
    }

    fn strided(stride: i64) -> Self {
        let access =
            Access { pattern: Pattern::Strided { stride, offset: 0 }, ..Access::default() };
        Scenario::default().with(access).into()
    }

    /// The front door's race is true only of its own access, at a stride that goes forwards.
    fn fits_front_door(&self) -> bool {
        let stride = self.scenario.stride().filter(|&stride| stride > 0);
        stride.is_some_and(|stride| self.scenario == Self::strided(stride).scenario)
    }

    /// A side's scenario. With nothing to compare, both sides are the first.
    pub fn side(&self, side: Side) -> &Scenario {
        match (side, &self.versus) {
            (Side::Second, Some(versus)) => versus,
            _ => &self.scenario,
        }
    }

    /// Both scenarios, if both are kernels.
    pub fn kernel_pair(&self) -> Option<[&Scenario; 2]> {
        let pair = [&self.scenario, self.versus.as_ref()?];
        pair.iter().all(|scenario| scenario.kernel().is_some()).then_some(pair)
    }

    pub fn replace(&mut self, side: Side, scenario: Scenario) {
        match side {
            Side::First => self.scenario = scenario,
            Side::Second => self.versus = Some(scenario),
        }
    }

    /// Makes one edit. One that is refused changes nothing.
    pub fn edit(&mut self, edit: Edit) -> Result<(), Problem> {
        match edit {
            Edit::Scenario(side, change) => {
                let mut scenario = self.side(side).clone();
                scenario.change(change)?;
                self.replace(side, scenario);
            }
            Edit::View(change) => self.view.change(change),
        }
        Ok(())
    }

    /// Makes edits that were given together, in whatever order, and says which were refused.
    pub fn edit_all(&mut self, mut edits: Vec<Edit>) -> Vec<Problem> {
        // The second scenario starts as a copy of the finished first.
        edits.sort_by_key(|edit| match edit {
            Edit::Scenario(side, change) => (*side == Side::Second, !change.chooses_workload()),
            // New output resets the choice of its launch.
            Edit::View(change) => (false, !matches!(change, ViewChange::Output(_))),
        });
        let mut unaddressed = None;
        let mut problems = Vec::new();
        for mut edit in edits {
            // `idle` adds to the lanes that `addresses` leaves idle.
            match (&mut edit, unaddressed) {
                (Edit::Scenario(side, Change::Addresses(Some(addresses))), _) => {
                    unaddressed = Some((*side, idle_lanes(addresses)));
                }
                (Edit::Scenario(side, Change::Idle(idle)), Some((same, lanes)))
                    if *side == same =>
                {
                    *idle |= lanes;
                }
                _ => {}
            }
            problems.extend(self.edit(edit).err());
        }
        problems
    }

    /// Makes the parts agree with one another, and reports each choice that had to be given up.
    /// `engine::settle` adds the checks that need the compiler.
    pub fn mend(&mut self) -> Vec<Problem> {
        match (self.view.page, &self.scenario.workload) {
            (Page::Explore | Page::Start, Workload::Kernel(_)) => self.view.page = Page::Kernel,
            (Page::Kernel, Workload::Access(access)) => {
                // Values that no index has a use for were meant for the kernel that opens.
                let has_names = access.pattern.stride().is_none() || access.guard().is_some();
                let args = if has_names { Values::default() } else { self.scenario.args.clone() };
                self.scenario = Scenario { args, ..GALLERY[0].on(&self.scenario) };
            }
            (Page::Start, _) if !self.fits_front_door() => self.view.page = Page::Explore,
            _ => {}
        }
        if self.view.page != Page::Lessons {
            self.view.mode = Mode::Read;
        }
        let mut problems = self.scenario.mend();
        match &mut self.versus {
            Some(versus) => {
                versus.gpu = self.scenario.gpu;
                versus.profiler = self.scenario.profiler;
                for problem in versus.mend() {
                    if !problems.contains(&problem) {
                        problems.push(problem);
                    }
                }
            }
            None => self.view.editing = Side::First,
        }
        problems
    }
}
