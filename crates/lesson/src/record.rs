//! What a reader has done in one lesson. It serves both the index's progress and saved answers.

use std::collections::BTreeMap;
use std::rc::Rc;

use scenario::Scenario;

use crate::{Fingerprint, Lesson};

/// Entries go by what a page asks, so they follow it when pages are added or moved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub entries: BTreeMap<Fingerprint, Entry>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// The place of the reader's choice, from 0.
    pub guess: Option<usize>,
    /// What the reader last made of the page's scenario.
    pub attempt: Option<Rc<Scenario>>,
    /// Whether the page has been seen, its question answered or its challenge won. Marking never
    /// reads this.
    pub done: bool,
}

/// Which of a lesson's pages are done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    pub done: Vec<bool>,
}

impl Record {
    pub fn entry(&self, lesson: &Lesson, page: usize) -> Option<&Entry> {
        self.entries.get(lesson.keys().get(page)?)
    }

    /// The entry of a page whose question has been answered, or whose challenge has been tried.
    pub fn answer(&self, lesson: &Lesson, page: usize) -> Option<&Entry> {
        let is_challenge = lesson.pages[page].goal.is_some();
        self.entry(lesson, page)
            .filter(|entry| entry.guess.is_some() || (is_challenge && entry.attempt.is_some()))
    }

    pub fn entry_mut(&mut self, lesson: &Lesson, page: usize) -> &mut Entry {
        self.entries.entry(lesson.keys()[page]).or_default()
    }

    pub fn progress(&self, lesson: &Lesson) -> Progress {
        let is_done = |key| self.entries.get(key).is_some_and(|entry| entry.done);
        Progress { done: lesson.keys().iter().map(is_done).collect() }
    }
}

impl Progress {
    /// How many pages are done.
    pub fn count(&self) -> usize {
        self.done.iter().filter(|&&done| done).count()
    }

    pub fn is_complete(&self) -> bool {
        !self.done.contains(&false)
    }

    /// The first page that is not done, or else the first of all.
    pub fn next_page(&self) -> usize {
        self.done.iter().position(|&done| !done).unwrap_or(0)
    }
}
