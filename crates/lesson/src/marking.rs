//! Marking: every answer is worked out again from the lecturer's own lesson.

use std::collections::BTreeMap;
use std::sync::Arc;

use scenario::{Change, Problem, Scenario};
use words::quoted;

use crate::answers::{Answer, place_of};
use crate::{Answers, Fault, Fingerprint, Judge, Lesson, Sheet, Submission, Work, plain};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Right,
    Wrong,
    Missing,
}

/// How one submission did at one page.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// From 0.
    pub page: usize,
    pub outcome: Outcome,
    pub detail: String,
    /// Whether the lecturer should read the detail: it is neither plainly right nor left out.
    pub is_notable: bool,
}

/// Marks submissions to one lesson. What they have in common is worked out once, when first needed.
pub struct Marker {
    lesson: Arc<Lesson>,
    tasks: Vec<Fingerprint>,
    sheets: BTreeMap<usize, Sheet>,
    judges: BTreeMap<usize, Judge>,
}

type Verdict = (Outcome, String);

impl Outcome {
    /// Its name in the CSV.
    pub fn key(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Wrong => "wrong",
            Self::Missing => "missing",
        }
    }
}

impl Lesson {
    /// The pages that have a question or a challenge, from 0.
    pub fn task_pages(&self) -> Vec<usize> {
        (0..self.pages.len()).filter(|&page| self.pages[page].has_task()).collect()
    }
}

impl Marker {
    pub fn new(lesson: Arc<Lesson>) -> Result<Self, Problem> {
        if lesson.task_pages().is_empty() {
            return Err("This lesson has no question or challenge to mark.".into());
        }
        if lesson.pages.iter().any(|page| page.goal.is_none() && page.withholds_answer()) {
            return Err("This is the students' copy of the lesson, which does not say what is \
                        right. Mark with the lesson that it was made from."
                .into());
        }
        Ok(Self { tasks: lesson.tasks(), lesson, sheets: BTreeMap::new(), judges: BTreeMap::new() })
    }

    /// Marks one of the [task pages](Lesson::task_pages). Only a mistake in the lesson is an error.
    pub fn mark(&mut self, submission: &Submission, page: usize) -> Result<Mark, Fault> {
        let (outcome, mut detail) = match &submission.work {
            Ok(Work::Answers(answers)) => self.mark_answers(answers, page)?,
            Ok(Work::Kernel(source)) => self.mark_kernel(source, page)?,
            Err(problem) => (Outcome::Missing, problem.to_string()),
        };
        let mut is_notable = outcome == Outcome::Wrong;
        if let Ok(Work::Answers(answers)) = &submission.work {
            let caveats = self.caveats(answers, page);
            let is_lost =
                outcome == Outcome::Missing && answers.to_task(self.tasks[page]).is_some();
            is_notable |= is_lost || !caveats.is_empty();
            detail += &caveats;
        }
        Ok(Mark { page, outcome, detail, is_notable })
    }

    fn mark_answers(&mut self, answers: &Answers, page: usize) -> Result<Verdict, Fault> {
        let Some(answer) = answers.to_task(self.tasks[page]) else {
            return Ok((Outcome::Missing, "No answer.".into()));
        };
        let is_challenge = self.lesson.pages[page].goal.is_some();
        match (&answer.choice, answer.scenario()) {
            (Some(choice), _) if !is_challenge => self.mark_choice(choice, page),
            (_, Some(Ok(attempt))) if is_challenge => self.mark_attempt(&attempt, page),
            (_, Some(Err(problem))) => Ok((Outcome::Missing, problem.to_string())),
            _ => Ok((Outcome::Missing, "The answer is of the wrong kind.".into())),
        }
    }

    /// The signs that the student had another lesson, or another version of this one.
    fn caveats(&self, answers: &Answers, page: usize) -> String {
        let is_stray = |answer: &Answer| !self.tasks.contains(&answer.task);
        match answers.to_task(self.tasks[page]) {
            _ if answers.lesson != self.lesson.title => {
                format!(" These answers were saved from {}.", quoted(&answers.lesson))
            }
            Some(answer) if answer.wording != self.lesson.pages[page].wording() => {
                " The student's copy had other text above the same task.".into()
            }
            None if answers.answers.iter().any(is_stray) => {
                " The student answered a task that this version of the lesson does not have.".into()
            }
            _ => String::new(),
        }
    }

    fn mark_choice(&mut self, choice: &str, page: usize) -> Result<Verdict, Fault> {
        if !self.sheets.contains_key(&page) {
            self.sheets.insert(page, self.lesson.sheet(page)?);
        }
        let sheet = &self.sheets[&page];
        let chose = format!("Chose {}", quoted(choice));
        Ok(match (place_of(choice, sheet), sheet.right) {
            (Some(place), Some(right)) if place == right => (Outcome::Right, format!("{chose}.")),
            (Some(_), Some(right)) => {
                let right = quoted(&plain(&sheet.choices[right]));
                (Outcome::Wrong, format!("{chose}; the answer is {right}."))
            }
            _ => (Outcome::Missing, format!("{chose}, which this version does not offer.")),
        })
    }

    fn mark_kernel(&mut self, source: &str, page: usize) -> Result<Verdict, Fault> {
        let is_kernel_challenge = |page: &crate::Page| page.goal.is_some() && page.kernel.is_some();
        let pages = &self.lesson.pages;
        if pages.iter().filter(|page| is_kernel_challenge(page)).count() != 1 {
            let detail = "A kernel can be handed in alone only if the lesson has exactly one \
                          kernel challenge. Hand in saved answers.";
            return Ok((Outcome::Missing, detail.into()));
        }
        if !is_kernel_challenge(&pages[page]) {
            return Ok((Outcome::Missing, "Only a kernel was handed in.".into()));
        }
        let mut attempt = self.judge(page)?.start().clone();
        match attempt.change(Change::Source(source.into())) {
            Ok(()) => self.mark_attempt(&attempt, page),
            Err(problem) => Ok((Outcome::Wrong, problem.to_string())),
        }
    }

    fn mark_attempt(&mut self, attempt: &Scenario, page: usize) -> Result<Verdict, Fault> {
        let judge = self.judge(page)?;
        Ok(match judge.judge(attempt) {
            Ok(standing) if standing.won => (Outcome::Right, standing.summary()),
            Ok(standing) => (Outcome::Wrong, standing.summary()),
            Err(problem) => (Outcome::Wrong, problem.located_in(attempt)),
        })
    }

    fn judge(&mut self, page: usize) -> Result<&Judge, Fault> {
        if !self.judges.contains_key(&page) {
            let challenge = &self.lesson.pages[page];
            let fault = |problem| self.lesson.fault(challenge.line, problem);
            self.judges.insert(page, Judge::of(challenge).map_err(fault)?);
        }
        Ok(&self.judges[&page])
    }
}
