//! Moving between views, kernels and comparisons without losing anything.

use scenario::{GALLERY, Kernel, PAIRS, Page, Scenario, Side, State, View, Workload};

use crate::{Comparing, Store};

impl Store {
    /// Goes to a whole state. Following a link in the page does not leave the slide or the theme.
    pub(crate) fn show(&mut self, state: State) {
        let old = std::mem::replace(&mut self.state, state).view;
        let view = &mut self.state.view;
        view.theme = old.theme;
        view.embed = old.embed;
        view.present = old.present;
        view.panels = old.panels;
        view.controls = old.controls;
    }

    pub(crate) fn go(&mut self, page: Page) {
        let from = self.state.view.page;
        if page == Page::Lessons
            && from != Page::Lessons
            && let Some(reading) = self.drafts.reading.clone()
        {
            return self.show(State::clone(&reading));
        }
        if let Some(state) = self.pair_on(page) {
            return self.show(state);
        }
        let scenario = self.scenario_for(page);
        let mut view = View { page, ..View::default() };
        if scenario == self.state.scenario && from != Page::Lessons {
            view = View { page, step: None, counter: None, ..self.state.view.clone() };
        }
        // Only the Profiler view's links carry the output.
        view.output =
            if page == Page::Counters { self.drafts.output.to_string() } else { String::new() };
        view.launch = 0;
        let versus = self.drafts.versus.as_deref().filter(|_| page == Page::Compare);
        // A kernel is compared across the generations.
        let versus = versus.filter(|_| scenario.access().is_some()).cloned();
        self.show(State { scenario, versus, view });
    }

    /// Two kernels on their way between the Kernel view, where the one before is pinned, and
    /// Compare, where it comes first.
    fn pair_on(&self, page: Page) -> Option<State> {
        let [first, second] = self.state.kernel_pair()?;
        let editing = match (self.state.view.page, page, self.state.view.editing) {
            (Page::Kernel, Page::Compare, _) => Side::Second,
            (Page::Compare, Page::Kernel, Side::Second) => Side::First,
            _ => return None,
        };
        let view = View { page, editing, ..View::default() };
        Some(State { scenario: second.clone(), versus: Some(first.clone()), view })
    }

    pub(crate) fn compare_with(&mut self, after: Scenario) {
        let view = View { page: Page::Compare, ..View::default() };
        self.show(State { scenario: self.state.scenario.clone(), versus: Some(after), view });
    }

    /// What a view opens on: the scenario on show if that is the user's and fits, or else a draft.
    fn scenario_for(&self, page: Page) -> Scenario {
        let from = self.state.view.page;
        // A lesson and the front door bring scenarios of their own, and leave with them.
        let current = match from {
            Page::Lessons | Page::Start => self.explored(),
            _ => self.state.scenario.clone(),
        };
        let here =
            |draft: &Scenario| Scenario { profiler: current.profiler, ..draft.on(current.gpu) };
        match (page, &current.workload) {
            (Page::Start, _) => State::front_door().scenario,
            (Page::Kernel, Workload::Kernel(_)) if from != Page::Kernel => current,
            (Page::Kernel, workload) => match (self.drafts.kernels.first(), workload) {
                (Some(draft), _) => here(draft),
                (None, Workload::Kernel(_)) => current,
                (None, Workload::Access(_)) => GALLERY[0].on(&current),
            },
            (Page::Explore | Page::Lessons, Workload::Kernel(_)) => here(&self.explored()),
            (Page::Explore, _) if self.shows_a_pair() => here(&self.explored()),
            _ => current,
        }
    }

    fn explored(&self) -> Scenario {
        self.drafts.explored.as_deref().cloned().unwrap_or_else(|| State::opening().scenario)
    }

    fn shows_a_pair(&self) -> bool {
        PAIRS.iter().any(|pair| pair.is_shown_by(&self.state))
    }

    pub(crate) fn open_kernel(&mut self, scenario: &Scenario) {
        let current = &self.state.scenario;
        let scenario = Scenario { profiler: current.profiler, ..scenario.on(current.gpu) };
        self.drafts.keep(None, &scenario);
        self.launches.clear();
        let view = View { page: Page::Kernel, ..View::default() };
        let pinned = self.state.versus.clone().filter(|_| self.state.view.page == Page::Kernel);
        self.show(State { scenario, versus: pinned, view });
    }

    /// Values typed for one kernel's launch would mislead on another's, so each kernel keeps its
    /// own.
    pub(crate) fn choose_kernel(&mut self, name: String) {
        let old = self.state.scenario.clone();
        let Some(kernel) = old.kernel() else { return };
        let earlier = self.launches.get(&name).map(|earlier| earlier.on(old.gpu));
        let launch = earlier.unwrap_or_else(|| old.running(Kernel::default()));
        let chosen = Kernel {
            name: Some(name),
            source: kernel.source.clone(),
            headers: kernel.headers.clone(),
            defines: kernel.defines.clone(),
            ..launch.kernel().cloned().unwrap_or_default()
        };
        let scenario = Scenario { cache: old.cache, profiler: old.profiler, ..launch.with(chosen) };
        if let Some(leaving) = engine::chosen_kernel(&old) {
            self.launches.insert(leaving, old.into());
        }
        self.state.scenario = scenario;
        self.state.view.selection = Default::default();
        self.state.view.chart = Default::default();
    }

    pub(crate) fn compare(&mut self, comparing: Comparing) {
        if comparing != Comparing::Generations && self.state.scenario.kernel().is_some() {
            self.state.scenario = self.scenario_for(Page::Explore);
            self.state.view.selection = Default::default();
        }
        // A second kernel is not set aside for a comparison of accesses to start from.
        self.state.versus.take_if(|versus| versus.kernel().is_some());
        let state = &mut self.state;
        match comparing {
            Comparing::Generations => self.set_aside = state.versus.take().map(Into::into),
            Comparing::Accesses if state.versus.is_some() => {}
            Comparing::Accesses => {
                state.versus = Some(self.set_aside.as_deref().unwrap_or(&state.scenario).clone());
                state.view.editing = Side::Second;
            }
            Comparing::Pair(pair) => {
                let [first, second] = pair.on(&state.scenario);
                state.scenario = first;
                state.versus = Some(second);
                state.view.selection = Default::default();
            }
        }
    }
}
