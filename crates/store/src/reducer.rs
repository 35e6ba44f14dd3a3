//! The store, and the one function that changes it.

use std::collections::BTreeMap;
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;
use std::sync::Arc;

use lesson::Submission;
use scenario::{Change, Edit, Problem, Scenario, Side, State, Values, ViewChange, names_a_gpu};

use crate::drafts::is_in_lesson;
use crate::lessons::open_link;
use crate::{Arrival, Dialog, Drafts, Pointed, Verb, source_edit};

/// Values of an index's names that are remembered after the name has gone.
const REMEMBERED_NAMES: usize = 512;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Store {
    /// What the link holds, and all that the figures depend on.
    pub state: State,
    /// What the browser keeps between visits.
    pub drafts: Drafts,
    /// What could not be read or done.
    pub notices: Vec<Problem>,
    pub pointed: Pointed,
    pub playing: bool,
    /// The step at which playing ends, if that is before the last.
    pub stop_at: Option<usize>,
    /// Whether the user has stopped the launch that is running.
    pub cancelled: bool,
    pub record: Record,
    pub dialog: Option<Dialog>,
    /// The submissions that are being marked. They are others' work, and are not kept.
    pub pile: Vec<Rc<Submission>>,
    gesture: Option<Gesture>,
    /// The values that names have had, so that retyping a name does not reset it.
    remembered: Values,
    /// What was typed for the source's other kernels, by name.
    pub(crate) launches: BTreeMap<String, Rc<Scenario>>,
    /// The second access, while Compare shows the generations.
    pub(crate) set_aside: Option<Rc<Scenario>>,
}

/// How the latest change of state enters the browser's history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Record {
    /// The state came from the address bar, which is left as it was typed.
    #[default]
    Opened,
    /// A new entry.
    Push,
    /// Over the current entry: more of the same gesture, or a step.
    Replace,
}

/// The kind of edit that a gesture makes.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Gesture {
    Scenario(Side, Discriminant<Change>),
    View(Discriminant<ViewChange>),
    Writing,
}

impl Gesture {
    fn of(edit: &Edit) -> Self {
        match edit {
            Edit::Scenario(side, change) => Self::Scenario(*side, discriminant(change)),
            Edit::View(change) => Self::View(discriminant(change)),
        }
    }
}

impl Store {
    pub fn open(link: &str, arrival: Arrival, mut drafts: Drafts) -> Self {
        let (mut state, notices) = open_link(link);
        let mut record = Record::Opened;
        if arrival == Arrival::Followed && !names_a_gpu(link) {
            let as_linked = state.clone();
            drafts.resume(&mut state);
            if state != as_linked {
                record = Record::Replace;
            }
        }
        // What the page has shown before is among the drafts already, perhaps in a later form,
        // unless the browser keeps none.
        let is_new = arrival == Arrival::Followed || drafts == Drafts::default();
        if is_new && !state.view.embed {
            drafts.visited(&state);
            if !is_in_lesson(&state.view) {
                drafts.keep(None, &state.scenario);
            }
        }
        let playing = state.view.autoplay && !state.view.hide;
        let mut store = Self { state, drafts, notices, playing, record, ..Self::default() };
        store.collect_from_link();
        store
    }

    /// Whether a verb would change nothing, and so needs no redraw. Some come with every movement.
    pub fn ignores(&self, verb: &Verb) -> bool {
        match verb {
            Verb::Point(pointed) => *pointed == self.pointed,
            Verb::EndGesture => self.gesture.is_none(),
            Verb::Write { text, page } => {
                self.state.view.lesson_text() == Some(text) && self.state.view.part == *page
            }
            Verb::Play(playing) => *playing == self.playing && self.stop_at.is_none(),
            _ => false,
        }
    }

    pub fn reduce(&mut self, verb: Verb) {
        match self.reroute(verb) {
            Verb::Open(link, arrival) => {
                let old = std::mem::take(self);
                let new = Self::open(&link, arrival, old.drafts);
                *self = Self { remembered: old.remembered, pile: old.pile, ..new };
                self.collect_from_link();
            }
            Verb::Apply(link) => self.edit(|store| store.notices = store.state.apply(&link)),
            Verb::Edit(edits) => self.edit(|store| store.notices = store.state.edit_all(edits)),
            Verb::Adjust(edit) => self.adjust(edit),
            Verb::EndGesture => self.gesture = None,
            Verb::Replace(side, scenario) => {
                self.edit(|store| store.state.replace(side, *scenario));
            }
            Verb::ChooseGpu(gpu) => self.edit(|store| {
                let state = &mut store.state;
                state.scenario = state.scenario.on(gpu);
                state.versus = state.versus.as_ref().map(|versus| versus.on(gpu));
            }),
            Verb::ChooseKernel(name) => self.edit(|store| store.choose_kernel(name)),

            Verb::Show(state) => self.navigate(|store| store.show(*state)),
            Verb::Go(page) => self.navigate(|store| store.go(page)),
            Verb::OpenLesson(lesson, page) => {
                self.navigate(|store| store.open_lesson(&lesson, page));
            }
            Verb::OpenDesk(mode, lesson) => self.navigate(|store| store.open_desk(mode, lesson)),
            Verb::Write { text, page } => self.write(text, page),
            Verb::OpenFiles(files) => self.open_files(files),
            Verb::ClearPile => self.navigate(|store| {
                store.pile.clear();
                store.state.view.answers.clear();
            }),
            Verb::Won => self.drafts.won(&self.state),
            Verb::Forget(lesson) => self.navigate(|store| store.forget(&lesson)),
            Verb::Sign(name) => self.drafts.student = name,
            Verb::Adopt(lesson, record) => self.navigate(|store| store.adopt(&lesson, record)),
            Verb::OpenKernel(scenario) => self.navigate(|store| store.open_kernel(&scenario)),
            Verb::OpenOutput(output) => self.navigate(|store| store.open_output(output)),
            Verb::Rewrite(scenario) => {
                let old = self.state.clone();
                self.navigate(|store| {
                    store.state.scenario = *scenario;
                    store.state.view.selection = Default::default();
                });
                self.drafts.edited(&old, &self.state);
            }
            Verb::Relayout(scenario, selection) => self.navigate(|store| {
                store.state.scenario = *scenario;
                store.state.view.selection = selection;
            }),
            Verb::Compare(comparing) => self.navigate(|store| store.compare(comparing)),
            Verb::CompareWith(after) => self.navigate(|store| store.compare_with(*after)),
            Verb::PinKernel(pins) => self.navigate(|store| {
                store.state.versus = pins.then(|| store.state.scenario.clone());
            }),

            Verb::Step(step) => {
                self.playing &= step.is_some();
                if step != self.state.view.step {
                    self.state.view.step = step;
                    self.record = Record::Replace;
                }
            }
            Verb::Pin(selection) => {
                self.state.view.selection = selection;
                self.record = Record::Replace;
            }
            Verb::Play(playing) => {
                self.playing = playing;
                self.stop_at = None;
            }
            Verb::PlayTo(step) => {
                self.playing = true;
                self.stop_at = Some(step);
            }
            Verb::Cancel(cancelled) => self.cancelled = cancelled,
            Verb::Point(pointed) => self.pointed = pointed,
            Verb::Notify(problem) => self.notices = vec![problem],
            Verb::Dismiss => self.notices.clear(),
            Verb::Dialog(dialog) => {
                self.dialog = dialog;
                self.playing = false;
            }
            Verb::Restore(drafts) => self.drafts = *drafts,
        }
        if !self.playing {
            self.stop_at = None;
        }
    }

    fn adjust(&mut self, edit: Edit) {
        let gesture = Some(Gesture::of(&edit));
        let continues = self.gesture == gesture;
        let before = self.state.clone();
        self.edit(|store| store.notices = store.state.edit_all(vec![edit]));
        // A gesture starts with its first real change, which is the one that makes the entry.
        if self.state != before {
            self.gesture = gesture;
            if continues {
                self.record = Record::Replace;
            }
        }
    }

    /// Typing a lesson is one gesture, and so one entry in the history.
    fn write(&mut self, text: Arc<str>, page: usize) {
        let continues = self.gesture == Some(Gesture::Writing);
        let before = self.state.clone();
        self.navigate(|store| store.rewrite_lesson(text, page));
        if self.state != before {
            self.gesture = Some(Gesture::Writing);
            if continues {
                self.record = Record::Replace;
            }
        }
    }

    /// Makes a change to what is on show. The outcome is the user's own work.
    fn edit(&mut self, change: impl FnOnce(&mut Self)) {
        let old = self.state.clone();
        self.notices.clear();
        change(self);
        // A lesson's page and a slide have settled their kernel's launch for themselves.
        if !is_in_lesson(&old.view) && !old.view.embed {
            source_edit::follow(&old.scenario, self);
        }
        self.recall_values(&old);
        self.settle(&old);
        self.drafts.edited(&old, &self.state);
    }

    /// Puts something else on show.
    fn navigate(&mut self, change: impl FnOnce(&mut Self)) {
        let old = self.state.clone();
        self.notices.clear();
        change(self);
        self.pointed = Pointed::default();
        self.settle(&old);
    }

    /// Gives each name of an index the value that it last had.
    fn recall_values(&mut self, old: &State) {
        if self.remembered.len() > REMEMBERED_NAMES {
            self.remembered = Values::default();
        }
        let side = self.state.view.editing;
        if old.side(side).access().is_some() {
            self.remembered.extend(old.side(side).args.iter());
        }
        let mut scenario = self.state.side(side).clone();
        for name in engine::index_names(&scenario).unwrap_or_default() {
            if let (None, Some(value)) = (scenario.args.get(&name), self.remembered.get(&name)) {
                scenario.args.set(&name, value);
            }
        }
        if scenario != *self.state.side(side) {
            self.state.replace(side, scenario);
        }
    }

    /// Makes everything else agree with a changed state.
    fn settle(&mut self, old: &State) {
        self.follow_output(&old.view);
        self.notices.extend(engine::settle_edit(&mut self.state));
        let new = &mut self.state;
        let subject = |state: &State| {
            (state.view.selection, state.view.half, state.view.stage, state.view.page)
        };
        if old.scenario != new.scenario || subject(old) != subject(new) {
            // Another request has other steps, so it is shown finished unless the change named one.
            if new.view.step == old.view.step {
                new.view.step = None;
            }
            self.playing = false;
        }
        self.cancelled &= old.scenario.work() == new.scenario.work();
        // Autoplay has been waiting for the answer to be revealed.
        self.playing |= old.view.hide && !new.view.hide && new.view.autoplay;
        if new != old {
            self.record = Record::Push;
            self.gesture = None;
            if !new.view.embed {
                self.drafts.visited(new);
            }
        }
    }
}
