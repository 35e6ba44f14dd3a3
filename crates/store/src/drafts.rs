//! The user's own work, kept apart from what is on show so that no example can overwrite it.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use lesson::Record;
use scenario::{Example, Page, Pattern, Preset, Scenario, State, View, Workload};

use crate::source_edit::is_replacement;

/// Recent kernels that are kept, and as many recent indices. The oldest makes way.
pub const MAX_DRAFTS: usize = 30;

/// The store is copied at every change, so the scenarios are shared.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drafts {
    /// Kernels that the user typed, pasted or opened by a link, the latest first.
    pub kernels: Vec<Rc<Scenario>>,
    /// Accesses with an index, a guard or addresses of the user's own, the latest first.
    pub accesses: Vec<Rc<Scenario>>,
    /// What Explore last showed.
    pub(crate) explored: Option<Rc<Scenario>>,
    /// The second side of the comparison, while two accesses are being compared.
    pub(crate) versus: Option<Rc<Scenario>>,
    /// The lesson's page that was last open.
    pub(crate) reading: Option<Rc<State>>,
    /// The profiler output that was last pasted.
    pub(crate) output: Rc<str>,
    /// The reader's guesses, attempts and progress, by each lesson's id.
    pub(crate) records: BTreeMap<String, Record>,
    /// The name that saved answers carry.
    pub student: String,
    /// The text of lessons that the user wrote, the latest first.
    pub written: Vec<Arc<str>>,
    /// The text of lessons that came by a file or a link, the latest first. They are kept apart so
    /// that none can push out what the user wrote.
    pub received: Vec<Arc<str>>,
}

impl Drafts {
    /// Takes note of a change that the user made by hand.
    pub(crate) fn edited(&mut self, old: &State, new: &State) {
        if is_in_lesson(&new.view) {
            return self.answered(old, new);
        }
        if old.scenario != new.scenario {
            self.keep(Some(&old.scenario), &new.scenario);
        }
        if let Some(versus) = new.versus.as_ref().filter(|_| old.versus != new.versus) {
            self.keep(old.versus.as_ref(), versus);
        }
    }

    /// Takes note of where the user is, for when they come back to this view.
    pub(crate) fn visited(&mut self, state: &State) {
        match state.view.page {
            Page::Explore => self.explored = Some(state.scenario.clone().into()),
            Page::Compare if state.kernel_pair().is_some() => {}
            Page::Compare => self.versus = state.versus.clone().map(Rc::new),
            Page::Lessons => {
                self.reading = state.view.lesson.as_ref().map(|_| state.clone().into());
                self.saw_page(&state.view);
            }
            Page::Counters if !state.view.output.is_empty() => {
                self.output = state.view.output.as_str().into();
            }
            Page::Start | Page::Kernel | Page::Counters => {}
        }
    }

    /// Puts a scenario first among its kind, in place of the draft that it grew out of.
    pub(crate) fn keep(&mut self, grew_from: Option<&Scenario>, scenario: &Scenario) {
        if !is_users_own(scenario) {
            return;
        }
        let grew_from = grew_from.filter(|old| match (&old.workload, &scenario.workload) {
            (Workload::Kernel(old), Workload::Kernel(new)) => {
                !is_replacement(&old.source, &new.source)
            }
            (Workload::Access(old), Workload::Access(new)) => {
                std::mem::discriminant(&old.pattern) == std::mem::discriminant(&new.pattern)
            }
            _ => false,
        });
        let drafts = match scenario.workload {
            Workload::Kernel(_) => &mut self.kernels,
            Workload::Access(_) => &mut self.accesses,
        };
        let outdated = [Some(typed_text(scenario)), grew_from.map(typed_text)];
        drafts.retain(|draft| !outdated.contains(&Some(typed_text(draft))));
        drafts.insert(0, scenario.clone().into());
        drafts.truncate(MAX_DRAFTS);
    }

    /// Puts a scenario last among its kind, where it pushes nothing out.
    pub(crate) fn keep_last(&mut self, scenario: Rc<Scenario>) {
        let drafts = match scenario.workload {
            Workload::Kernel(_) => &mut self.kernels,
            Workload::Access(_) => &mut self.accesses,
        };
        if is_users_own(&scenario) && !drafts.contains(&scenario) {
            drafts.push(scenario);
        }
    }

    /// The draft that has exactly this source.
    pub(crate) fn with_source(&self, source: &str) -> Option<&Scenario> {
        let mut drafts = self.kernels.iter().map(Rc::as_ref);
        drafts.find(|draft| draft.kernel().is_some_and(|kernel| kernel.source == source))
    }
}

pub(crate) fn is_in_lesson(view: &View) -> bool {
    view.page == Page::Lessons && view.lesson.is_some()
}

/// Whether the user has typed something between the one and the other.
pub(crate) fn text_differs(old: &Scenario, new: &Scenario) -> bool {
    typed_text(old) != typed_text(new)
}

/// What tells one draft from another.
#[derive(PartialEq)]
enum TypedText<'a> {
    Source(&'a str),
    /// A stride is no text, so it counts as none.
    Access {
        pattern: Option<&'a Pattern>,
        guard: &'a str,
    },
}

fn typed_text(scenario: &Scenario) -> TypedText<'_> {
    match &scenario.workload {
        Workload::Kernel(kernel) => TypedText::Source(&kernel.source),
        Workload::Access(access) => TypedText::Access {
            pattern: Some(&access.pattern).filter(|pattern| pattern.stride().is_none()),
            guard: &access.guard,
        },
    }
}

/// Whether it holds anything that the page could not offer again.
fn is_users_own(scenario: &Scenario) -> bool {
    match &scenario.workload {
        Workload::Kernel(kernel) => {
            !kernel.source.trim().is_empty() && Example::of(kernel).is_none()
        }
        Workload::Access(access) => {
            let has_text = match &access.pattern {
                Pattern::Strided { .. } => false,
                Pattern::Addresses(_) => true,
                Pattern::Index(index) => !index.trim().is_empty(),
            };
            (has_text || access.guard().is_some()) && Preset::of(access).is_none()
        }
    }
}
