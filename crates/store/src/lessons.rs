//! Opening, writing and starting again on lessons, and the lessons that are kept.

use std::sync::Arc;

use lesson::{Lesson, MAX_LESSON_BYTES, Record, STARTER};
use scenario::{LessonSource, Mode, Page, Problem, State, View, link_text};

use crate::source_edit::is_replacement;
use crate::{Drafts, MAX_DRAFTS, Store};

/// Lessons from files and links that are kept. They can be opened again from where they came.
const MAX_RECEIVED: usize = 10;

/// Reads a link. The editor always has a text of its own: a built-in lesson's, or else a new one.
pub(crate) fn open_link(link: &str) -> (State, Vec<Problem>) {
    let (state, problems) = lesson::open(link);
    if state.view.mode != Mode::Write || state.view.lesson_text().is_some() {
        return (state, problems);
    }
    let text = match lesson::find(&state.view) {
        Some(Ok(lesson)) => lesson.text.clone(),
        _ => STARTER.into(),
    };
    lesson::open(&link_text(&View { lesson: Some(LessonSource::Written(text)), ..state.view }))
}

impl Store {
    /// Turning a page stays in the editor.
    pub(crate) fn open_lesson(&mut self, lesson: &Lesson, page: usize) {
        let view = &self.state.view;
        let is_writing = view.mode == Mode::Write && view.lesson == Some(lesson.source());
        let (mut state, problems) = lesson::open(&lesson.link(page));
        if is_writing {
            state.view.mode = Mode::Write;
        }
        self.notices = problems;
        self.show(state);
        self.drafts.resume(&mut self.state);
    }

    pub(crate) fn open_desk(&mut self, mode: Mode, lesson: Option<LessonSource>) {
        let old = &self.state.view;
        let part = if old.lesson == lesson { old.part } else { 0 };
        // Answers that came by a link wait for their lesson to be chosen.
        let answers = if mode == Mode::Mark { old.answers.clone() } else { String::new() };
        let view = View { page: Page::Lessons, mode, lesson, part, answers, ..View::default() };
        let (state, problems) = open_link(&link_text(&view));
        self.notices = problems;
        self.show(state);
        self.drafts.resume(&mut self.state);
    }

    pub(crate) fn rewrite_lesson(&mut self, text: Arc<str>, page: usize) {
        let old = self.state.view.clone();
        if old.lesson_text() != Some(&text) {
            self.drafts.keep_lesson(old.lesson_text(), &text);
        }
        let lesson = lesson::written(&text).ok();
        let part = lesson.as_ref().map_or(old.part, |lesson| page.min(lesson.pages.len() - 1));
        let start = lesson.and_then(|lesson| lesson.pages[part].start().ok());
        // Half-typed text leaves the last figure where it is.
        let mut state = start.unwrap_or_else(|| self.state.clone());
        // The writer of the text that follows a question wants to go on seeing it.
        if old.part == part && !old.hide && old.guess.is_some() {
            state.view.hide = false;
            state.view.guess = old.guess;
        }
        let lesson = Some(LessonSource::Written(text));
        let view = View { page: Page::Lessons, mode: Mode::Write, lesson, part, ..state.view };
        self.show(State { view, ..state });
    }

    /// What was typed moves to the recent kernels and indices.
    pub(crate) fn forget(&mut self, lesson: &Lesson) {
        self.replace_record(lesson, Record::default());
    }

    pub(crate) fn adopt(&mut self, lesson: &Lesson, saved: Record) {
        let mut record = self.drafts.record(lesson).clone();
        record.entries.extend(saved.entries);
        self.replace_record(lesson, record);
    }

    fn replace_record(&mut self, lesson: &Lesson, record: Record) {
        let old = self.drafts.records.remove(&lesson.id).unwrap_or_default();
        for (page, entry) in old.entries {
            let kept = record.entries.get(&page).and_then(|entry| entry.attempt.as_ref());
            if let Some(attempt) = entry.attempt.filter(|attempt| kept != Some(attempt)) {
                self.drafts.keep_last(attempt);
            }
        }
        if !record.entries.is_empty() {
            self.drafts.records.insert(lesson.id.clone(), record);
        }
        if self.state.view.lesson == Some(lesson.source()) {
            self.open_lesson(lesson, self.state.view.part);
        }
    }
}

impl Drafts {
    /// Puts a text first among the user's lessons, in place of the draft that it grew out of.
    fn keep_lesson(&mut self, grew_from: Option<&Arc<str>>, text: &Arc<str>) {
        // Far more than a lesson can hold would fill the browser's storage, and lose the rest.
        if text.trim().is_empty() || text.len() > 2 * MAX_LESSON_BYTES {
            return;
        }
        let grew_from = grew_from.filter(|old| !is_replacement(old, text));
        self.written.retain(|draft| draft != text && Some(draft) != grew_from);
        self.written.insert(0, text.clone());
        self.written.truncate(MAX_DRAFTS);
    }

    pub(crate) fn receive(&mut self, text: &Arc<str>) {
        if !self.written.contains(text) {
            self.received.retain(|known| known != text);
            self.received.insert(0, text.clone());
            self.received.truncate(MAX_RECEIVED);
        }
    }
}
