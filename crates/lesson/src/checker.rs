//! Checking every page of a lesson, a page at a time, as its writer works.

use std::collections::BTreeSet;
use std::sync::Arc;

use cuda::{Origin, line_of};
use scenario::{Problem, State};

use crate::handout::marked_up;
use crate::parse::lines;
use crate::prose::fill;
use crate::quantity::Calculator;
use crate::{Fault, Judge, Lesson, Page, Sheet};

#[derive(Default)]
pub struct Checker {
    lesson: Arc<Lesson>,
    pages: Vec<PageCheck>,
}

struct PageCheck {
    /// All that the outcome depends on, so that a page that has not changed is not checked again.
    source: (String, String, Option<String>),
    /// Its question's choices, with their numbers in place.
    outcome: Option<Result<Vec<String>, Slip>>,
}

#[derive(Clone)]
struct Slip {
    problem: Problem,
    /// The text of the line at fault, if that is known. Its number changes as lines are added.
    line: Option<String>,
}

impl Checker {
    /// Turns to a lesson, or to its next version.
    pub fn follow(&mut self, lesson: &Arc<Lesson>) {
        if Arc::ptr_eq(&self.lesson, lesson) {
            return;
        }
        let check = |(at, page): (usize, &Page)| {
            let text: Vec<&str> = lesson.lines_of(at).map(|(line, _)| line).collect();
            let source = (text.join("\n"), page.link.clone(), page.kernel.clone());
            let known = self.pages.iter().find(|known| known.source == source);
            PageCheck { outcome: known.and_then(|known| known.outcome.clone()), source }
        };
        self.pages = lesson.pages.iter().enumerate().map(check).collect();
        self.lesson = lesson.clone();
    }

    pub fn is_done(&self) -> bool {
        self.pages.iter().all(|page| page.outcome.is_some())
    }

    /// Checks one more page.
    pub fn advance(&mut self) {
        if let Some(at) = self.pages.iter().position(|page| page.outcome.is_none()) {
            self.pages[at].outcome = Some(self.lesson.check_page(at));
        }
    }

    /// The mistakes that have been found so far.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (at, page) in self.pages.iter().enumerate() {
            let Some(Err(Slip { problem, line })) = &page.outcome else { continue };
            // A setting or a kernel can come from above the page.
            let mut candidates = self.lesson.lines_of(at).chain(lines(&self.lesson.text).zip(1..));
            let found = candidates.find(|(text, _)| Some(*text) == line.as_deref());
            let number = found.map_or(self.lesson.pages[at].line, |(_, number)| number);
            let fault = self.lesson.fault(number, problem.clone());
            if !faults.contains(&fault) {
                faults.push(fault);
            }
        }
        faults
    }

    /// The lesson without its answers, once every page has been found sound.
    pub fn students_copy(&self) -> Option<String> {
        let choices = self.pages.iter().map(|page| page.outcome.as_ref()?.as_deref().ok());
        Some(self.lesson.students_copy(&choices.collect::<Option<Vec<_>>>()?))
    }
}

impl Lesson {
    /// The page that a line of its file belongs to, from 0. Lines count from 1.
    pub fn page_at(&self, line: usize) -> usize {
        self.pages.iter().rposition(|page| page.line <= line).unwrap_or(0)
    }

    /// A page's lines, each with its number.
    fn lines_of(&self, page: usize) -> impl Iterator<Item = (&str, usize)> {
        let start = self.pages[page].line;
        let end = self.pages.get(page + 1).map_or(usize::MAX, |next| next.line);
        lines(&self.text).zip(1..).take(end - 1).skip(start - 1)
    }

    fn check_page(&self, at: usize) -> Result<Vec<String>, Slip> {
        let page = &self.pages[at];
        let slip = |problem: Problem| {
            let source = page.kernel.as_deref().unwrap_or_default();
            let line = line_in(source, &problem).or_else(|| self.line_that_fails(at, &problem));
            Slip { line: line.map(str::to_owned), problem }
        };
        let sheet = Sheet::of(page).map_err(slip)?;
        engine::Stream::of(&sheet.start.scenario).map_err(slip)?;
        let choices: Vec<String> = sheet.choices.iter().map(marked_up).collect();
        if choices.len() == 1 || choices.iter().collect::<BTreeSet<_>>().len() < choices.len() {
            return Err(slip("A question needs two choices or more, and no two alike.".into()));
        }
        if page.goal.is_some() {
            let judge = Judge::of(page).map_err(slip)?;
            if judge.judge(judge.start()).map_err(slip)?.won {
                return Err(slip("This challenge is won before anything is changed.".into()));
            }
            check_solution(page, &judge).map_err(|problem| Slip {
                line: line_in(&page.solution, &problem).map(str::to_owned),
                problem,
            })?;
        }
        Ok(choices)
    }

    /// The first line of a page, or from above the pages, that has this problem by itself.
    fn line_that_fails(&self, at: usize, problem: &Problem) -> Option<&str> {
        let page = &self.pages[at];
        let start = page.start().unwrap_or_default();
        let mut calculator = Calculator::new(&start, &page.versions);
        let fails = |line: &&str| {
            let setting = line.rsplit_once('|').or(line.split_once(':'));
            let link = setting.map_or("", |(_, value)| value);
            State::default().apply(link).contains(problem)
                || fill(line, &mut calculator).err().as_ref() == Some(problem)
        };
        let preamble = lines(&self.text).zip(1..).take(self.pages[0].line - 1);
        self.lines_of(at).chain(preamble).map(|(line, _)| line).find(fails)
    }
}

fn check_solution(page: &Page, judge: &Judge) -> Result<(), Problem> {
    if page.solution.is_empty() {
        return Ok(());
    }
    let standing = judge.judge(&page.solved()?.scenario)?;
    if !standing.won {
        return Err(format!("The solution does not win. {}", standing.summary()).into());
    }
    Ok(())
}

/// The line of some CUDA that a problem points at.
fn line_in<'a>(source: &'a str, problem: &Problem) -> Option<&'a str> {
    let span = problem.span_in(&Origin::Source).filter(|span| span.start <= source.len())?;
    source.lines().nth(line_of(source, source.floor_char_boundary(span.start)) - 1)
}
