//! Short names for what a page asks, by which an answer finds its question in any copy or version
//! of a lesson.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Block, Lesson, Page};

/// A 64-bit FNV-1a hash of some texts. Saved answers hold it, so its definition must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(into = "String", try_from = "String")]
pub struct Fingerprint(u64);

impl Fingerprint {
    const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);
    const PRIME: u64 = 0x100_0000_01b3;

    /// Takes in one more text. White space counts for nothing, since editors and mail change it.
    fn and(self, text: &str) -> Self {
        let bytes = text.split_whitespace().flat_map(str::bytes).chain([0]);
        Self(bytes.fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(Self::PRIME)))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        fingerprint.to_string()
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&text, 16).map(Self)
    }
}

impl Page {
    /// Whether it has a question or a challenge.
    pub fn has_task(&self) -> bool {
        !self.question.is_empty() || self.goal.is_some()
    }

    /// The text that leads up to its task.
    pub(crate) fn wording(&self) -> Fingerprint {
        self.before.iter().fold(Fingerprint::EMPTY.and(&self.title), |hash, block| match block {
            Block::Words(text) | Block::Code(text) => hash.and(text),
        })
    }

    /// What it asks, and of which scenario. The students' copy of a page gives the same.
    fn task(&self) -> Fingerprint {
        if !self.has_task() {
            return Fingerprint::EMPTY.and(&self.title);
        }
        Fingerprint::EMPTY
            .and(&self.question)
            .and(&self.link)
            .and(self.kernel.as_deref().unwrap_or_default())
            .and(&self.goal.map(|goal| goal.key()).unwrap_or_default())
            .and(&self.kept_row.unwrap_or_default().to_string())
    }
}

impl Lesson {
    /// The name of each page's task. Pages that ask the very same thing differ by their order.
    pub(crate) fn tasks(&self) -> Vec<Fingerprint> {
        let mut tasks = Vec::new();
        for page in &self.pages {
            let mut task = page.task();
            while tasks.contains(&task) {
                task = task.and("again");
            }
            tasks.push(task);
        }
        tasks
    }

    /// Each page's key in a reader's record. That holds a guess by its place, so the key also
    /// covers the choices.
    pub(crate) fn keys(&self) -> &[Fingerprint] {
        let key = |(task, page): (Fingerprint, &Page)| {
            let numbers =
                page.guesses.iter().fold(task, |key, guess| key.and(&guess.value.to_string()));
            page.choices.iter().fold(numbers, |key, choice| key.and(&choice.text))
        };
        self.keys.get_or_init(|| self.tasks().into_iter().zip(&self.pages).map(key).collect())
    }
}
