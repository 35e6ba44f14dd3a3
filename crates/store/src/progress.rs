//! Keeping each lesson's record as its reader works, and going on from it.

use std::sync::Arc;

use lesson::{Entry, Lesson, Progress, Record};
use scenario::{Mode, Scenario, State, View};

use crate::Drafts;
use crate::drafts::text_differs;

impl Drafts {
    pub fn record(&self, lesson: &Lesson) -> &Record {
        const EMPTY: &Record = &Record { entries: std::collections::BTreeMap::new() };
        self.records.get(&lesson.id).unwrap_or(EMPTY)
    }

    pub fn progress(&self, lesson: &Lesson) -> Progress {
        self.record(lesson).progress(lesson)
    }

    /// What the reader last made of the lesson's page on show.
    pub fn attempt(&self, view: &View) -> Option<&Scenario> {
        let lesson = studied(view)?;
        self.record(&lesson).entry(&lesson, view.part)?.attempt.as_deref()
    }

    /// Puts the reader's guess and attempt back on a page that is as it begins.
    pub(crate) fn resume(&self, state: &mut State) {
        let Some(lesson) = studied(&state.view) else { return };
        let Some(entry) = self.record(&lesson).entry(&lesson, state.view.part) else { return };
        let page = &lesson.pages[state.view.part];
        if !page.start().is_ok_and(|start| start.scenario == state.scenario) {
            return;
        }
        let attempt = entry.attempt.as_deref().filter(|attempt| **attempt != state.scenario);
        if state.view.hide && state.view.guess.is_none() && entry.guess.is_some() {
            state.view.guess = entry.guess;
            state.view.hide = page.withholds_answer();
            if let Ok(revealed) = lesson::changed(state.clone(), &page.then) {
                *state = revealed;
            }
        }
        if let Some(attempt) = attempt.filter(|_| !state.view.hide) {
            state.scenario = attempt.clone();
        }
    }

    pub(crate) fn saw_page(&mut self, view: &View) {
        let Some(lesson) = studied(view) else { return };
        if !lesson.pages[view.part].has_task() {
            self.entry_mut(&lesson, view.part).done = true;
        }
        if !lesson.is_built_in() {
            self.receive(&lesson.text);
        }
    }

    /// Takes note of a guess, or of a change to a page's scenario.
    pub(crate) fn answered(&mut self, old: &State, new: &State) {
        let Some(lesson) = studied(&new.view) else { return };
        let page = &lesson.pages[new.view.part];
        if new.view.guess != old.view.guess && !page.question.is_empty() {
            let entry = self.entry_mut(&lesson, new.view.part);
            entry.guess = new.view.guess;
            entry.done = entry.guess.is_some();
            return;
        }
        // A slider moved to try something out is not worth keeping, but it may answer a challenge.
        let is_attempt = page.goal.is_some() && old.scenario != new.scenario;
        if is_attempt || text_differs(&old.scenario, &new.scenario) {
            self.entry_mut(&lesson, new.view.part).attempt = Some(new.scenario.clone().into());
        }
    }

    /// Only the reader's own attempt counts, and not a solution that they asked to see.
    pub(crate) fn won(&mut self, state: &State) {
        if let Some(lesson) = studied(&state.view)
            && self.attempt(&state.view) == Some(&state.scenario)
        {
            self.entry_mut(&lesson, state.view.part).done = true;
        }
    }

    fn entry_mut(&mut self, lesson: &Lesson, page: usize) -> &mut Entry {
        self.records.entry(lesson.id.clone()).or_default().entry_mut(lesson, page)
    }
}

/// The lesson that the user is working through. Presenting, writing and marking one are not that.
fn studied(view: &View) -> Option<Arc<Lesson>> {
    if view.is_slide() || view.mode != Mode::Read {
        return None;
    }
    lesson::find(view)?.ok()
}
