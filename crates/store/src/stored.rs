//! Drafts as the text that the browser keeps.
//!
//! Each scenario is written with the keys of a link, so what one release stored opens in the next.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use lesson::{Entry, Fingerprint};
use scenario::{Scenario, State};
use serde::{Deserialize, Serialize};

use crate::Drafts;

/// Bytes of profiler output that are kept. More might fill the browser's storage, and the kernels
/// would be lost with it.
const MAX_OUTPUT: usize = 1 << 20;

type Pairs = Vec<(String, String)>;

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Stored {
    kernels: Vec<Pairs>,
    accesses: Vec<Pairs>,
    explored: Option<Pairs>,
    versus: Option<Pairs>,
    /// A link.
    reading: Option<String>,
    records: Vec<StoredEntry>,
    student: String,
    written: Vec<String>,
    received: Vec<String>,
    output: String,
    /// What an earlier release kept of lessons, by page numbers that no longer hold.
    #[serde(skip_serializing)]
    attempts: Vec<OldAttempt>,
}

#[derive(Deserialize, Serialize)]
struct StoredEntry {
    lesson: String,
    page: Fingerprint,
    guess: Option<usize>,
    attempt: Option<Pairs>,
    done: bool,
}

#[derive(Deserialize)]
struct OldAttempt {
    scenario: Pairs,
}

impl Drafts {
    pub fn to_text(&self) -> String {
        let mut records = Vec::new();
        for (lesson, record) in &self.records {
            records.extend(record.entries.iter().map(|(&page, entry)| StoredEntry {
                lesson: lesson.clone(),
                page,
                guess: entry.guess,
                attempt: entry.attempt.as_deref().map(Scenario::pairs),
                done: entry.done,
            }));
        }
        let texts = |lessons: &[Arc<str>]| lessons.iter().map(ToString::to_string).collect();
        let stored = Stored {
            kernels: self.kernels.iter().map(|draft| draft.pairs()).collect(),
            accesses: self.accesses.iter().map(|draft| draft.pairs()).collect(),
            explored: self.explored.as_deref().map(Scenario::pairs),
            versus: self.versus.as_deref().map(Scenario::pairs),
            reading: self.reading.as_deref().map(State::link),
            records,
            student: self.student.clone(),
            written: texts(&self.written),
            received: texts(&self.received),
            attempts: Vec::new(),
            output: Some(&*self.output)
                .filter(|it| it.len() <= MAX_OUTPUT)
                .unwrap_or_default()
                .into(),
        };
        serde_json::to_string(&stored).expect("strings and lists always serialise")
    }

    /// Reads what [`Drafts::to_text`] wrote. Anything else holds no drafts.
    pub fn from_text(text: &str) -> Self {
        let stored: Stored = serde_json::from_str(text).unwrap_or_default();
        let mut drafts = Self {
            kernels: stored.kernels.into_iter().map(scenario).collect(),
            accesses: stored.accesses.into_iter().map(scenario).collect(),
            explored: stored.explored.map(scenario),
            versus: stored.versus.map(scenario),
            reading: stored.reading.map(|link| State::from_link(&link).0.into()),
            output: stored.output.into(),
            records: BTreeMap::new(),
            student: stored.student,
            written: stored.written.into_iter().map(Arc::from).collect(),
            received: stored.received.into_iter().map(Arc::from).collect(),
        };
        for StoredEntry { lesson, page, guess, attempt, done } in stored.records {
            let entry = Entry { guess, attempt: attempt.map(scenario), done };
            drafts.records.entry(lesson).or_default().entries.insert(page, entry);
        }
        for attempt in stored.attempts {
            drafts.keep_last(scenario(attempt.scenario));
        }
        drafts
    }
}

/// A key that cannot be read is left out, so that it does not take the user's text with it.
fn scenario(pairs: Pairs) -> Rc<Scenario> {
    Scenario::from_pairs(pairs.iter().map(|(key, text)| (key, text))).0.into()
}
