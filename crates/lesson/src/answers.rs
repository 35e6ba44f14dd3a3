//! A student's saved answers, as a file or a link. `docs/homework.md` describes the format.

use std::collections::BTreeMap;

use scenario::{Mode, Problem, Scenario, View, link_text};
use serde::{Deserialize, Serialize};
use serde_json::Deserializer;

use crate::{Fault, Fingerprint, Lesson, Prose, Record, Sheet, plain};

/// The key that says what a file is, and whose value is the format's version.
pub(crate) const FORMAT_KEY: &str = "\"warpscope-answers\"";
const VERSION: u32 = 1;

/// What the student chose and typed. It holds no result, so there is none to forge.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Answers {
    #[serde(rename = "warpscope-answers")]
    version: u32,
    #[serde(default)]
    pub name: String,
    /// The lesson's title.
    pub lesson: String,
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Answer {
    /// Where the student saw it, from 1. It is `task` that says what was asked.
    pub page: usize,
    pub task: Fingerprint,
    pub wording: Fingerprint,
    /// The text of the choice, which still means the same if the choices are put in another order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<String>,
    /// The scenario, by the keys of a link.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<BTreeMap<String, String>>,
}

/// All that can be read of a file of any version.
#[derive(Deserialize)]
struct Header {
    #[serde(rename = "warpscope-answers")]
    version: u32,
}

impl Answers {
    pub fn of(lesson: &Lesson, record: &Record, name: &str) -> Result<Self, Fault> {
        let mut answers = Vec::new();
        for (at, (page, task)) in lesson.pages.iter().zip(lesson.tasks()).enumerate() {
            let Some(entry) = record.answer(lesson, at) else { continue };
            let mut answer =
                Answer { page: at + 1, task, wording: page.wording(), choice: None, attempt: None };
            if let Some(guess) = entry.guess {
                answer.choice = lesson.sheet(at)?.choices.get(guess).map(|choice| plain(choice));
            } else if let Some(attempt) = &entry.attempt {
                answer.attempt = Some(attempt.pairs().into_iter().collect());
            }
            answers.push(answer);
        }
        let name = name.trim().to_owned();
        Ok(Self { version: VERSION, name, lesson: lesson.title.clone(), answers })
    }

    /// Reads the first object in a text, which mail or a forum may have put more text around.
    pub fn read(text: &str) -> Result<Self, Problem> {
        let reader = || Deserializer::from_str(&text[text.find('{').unwrap_or(0)..]);
        let damaged = |error| format!("These saved answers are damaged: {error}.");
        let Header { version } = Header::deserialize(&mut reader()).map_err(damaged)?;
        if version != VERSION {
            return Err(format!(
                "These answers are in version {version} of the format, and this release of \
                 Warpscope reads version {VERSION}."
            )
            .into());
        }
        Ok(Self::deserialize(&mut reader()).map_err(damaged)?)
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("strings and lists always serialise") + "\n"
    }

    /// The text after a link's `#`. It opens where they are marked.
    pub fn link(&self) -> String {
        let page = scenario::Page::Lessons;
        link_text(&View { page, mode: Mode::Mark, answers: self.to_text(), ..View::default() })
    }

    pub(crate) fn to_task(&self, task: Fingerprint) -> Option<&Answer> {
        self.answers.iter().find(|answer| answer.task == task)
    }

    /// Those that belong to this lesson, for a student who goes on from them.
    pub fn record(&self, lesson: &Lesson) -> Result<Record, Problem> {
        let mut record = Record::default();
        for (at, task) in lesson.tasks().into_iter().enumerate() {
            let Some(answer) = self.to_task(task) else { continue };
            let entry = record.entry_mut(lesson, at);
            entry.attempt = answer.scenario().transpose()?.map(Into::into);
            if let Some(choice) = &answer.choice {
                entry.guess = place_of(choice, &lesson.sheet(at)?);
                entry.done = entry.guess.is_some();
            }
        }
        if record.entries.is_empty() {
            return Err("This file has no answers to this lesson.".into());
        }
        Ok(record)
    }
}

impl Answer {
    pub(crate) fn scenario(&self) -> Option<Result<Scenario, Problem>> {
        let (scenario, problems) = Scenario::from_pairs(self.attempt.as_ref()?);
        Some(problems.into_iter().next().map_or(Ok(scenario), Err))
    }
}

impl Lesson {
    /// A page's sheet. What is wrong with it is told at the page's heading.
    pub(crate) fn sheet(&self, page: usize) -> Result<Sheet, Fault> {
        let page = &self.pages[page];
        Sheet::of(page).map_err(|problem| self.fault(page.line, problem))
    }
}

pub(crate) fn place_of(choice: &str, sheet: &Sheet) -> Option<usize> {
    let is_chosen =
        |offered: &Prose| plain(offered).split_whitespace().eq(choice.split_whitespace());
    sheet.choices.iter().position(is_chosen)
}
