//! A page's text with every number filled in, and its question decided.

use engine::Timed;
use model::Counter;
use scenario::{Problem, Scenario, State};
use words::quoted;

use crate::prose::fill;
use crate::quantity::Calculator;
use crate::{Block, Guess, Number, Page, Prose, Span, Unit, changed};

#[derive(Debug, Default)]
pub struct Sheet {
    /// The state that the numbers describe.
    pub start: State,
    /// The state once the answer is on show.
    pub revealed: State,
    /// Paragraphs. One that is a single piece of code is a block of code.
    pub before: Vec<Prose>,
    pub question: Prose,
    pub choices: Vec<Prose>,
    /// For each choice, what to tell a reader who picks it by mistake. It may be empty.
    pub reasons: Vec<Prose>,
    /// The place of the right choice, unless the page withholds it.
    pub right: Option<usize>,
    /// The model's number, if the question asks for one.
    pub answer: Option<Number>,
    pub hint: Prose,
    pub after: Vec<Prose>,
    /// The time of each of the page's versions. A draft has none.
    pub times: Vec<Timed>,
    /// The launches whose times a draft leaves open.
    pub pending: Vec<Scenario>,
}

impl Sheet {
    pub fn of(page: &Page) -> Result<Self, Problem> {
        Self::new(page, None)
    }

    /// The sheet without its times, which are the only numbers that take long.
    pub fn draft(page: &Page) -> Result<Self, Problem> {
        Self::new(page, Some(Vec::new()))
    }

    fn new(page: &Page, postponed: Option<Vec<Scenario>>) -> Result<Self, Problem> {
        let start = page.start()?;
        check_names(page, &start)?;
        let calculator = &mut Calculator::new(&start, &page.versions);
        calculator.postponed = postponed;
        let mut sheet = Self {
            start: start.clone(),
            revealed: changed(start.clone(), &page.then)?,
            before: paragraphs(&page.before, calculator)?,
            question: fill(&page.question, calculator)?,
            right: page.choices.iter().position(|choice| choice.is_right == Some(true)),
            hint: fill(&page.hint, calculator)?,
            after: paragraphs(&page.after, calculator)?,
            ..Self::default()
        };
        for choice in &page.choices {
            sheet.choices.push(fill(&choice.text, calculator)?);
            sheet.reasons.push(fill(&choice.why, calculator)?);
        }
        if !page.answer.is_empty() {
            sheet.offer(page, calculator)?;
        }
        for version in &page.versions {
            let scenario = changed(start.clone(), &version.link)?.scenario;
            sheet.times.extend(calculator.predict(&scenario)?);
        }
        sheet.pending = calculator.postponed.take().unwrap_or_default();
        Ok(sheet)
    }

    /// Makes the choices of a question about a number.
    fn offer(&mut self, page: &Page, calculator: &mut Calculator) -> Result<(), Problem> {
        let answer = calculator.evaluate(&page.answer)?;
        // Guesses are whole numbers, so those at a time are in microseconds.
        let scale = if answer.unit == Unit::Seconds { 1e-6 } else { 1.0 };
        let mut below = 0;
        for guess in &page.guesses {
            let written = Number::new(guess.value as f64 * scale, answer.unit, answer.evidence);
            if page.is_rough {
                self.choices.push(vec![Span::Words(format!("about {}", written.text))]);
            } else if written.text == answer.text {
                continue;
            } else {
                below += usize::from(written.value < answer.value);
                self.choices.push(vec![Span::Words(written.text)]);
            }
            self.reasons.push(fill(&guess.why, calculator)?);
        }
        if page.is_rough {
            self.right =
                nearest(&page.guesses, answer.value / scale).filter(|_| !answer.is_pending());
        } else if answer.is_pending() {
            // The answer has no place among the guesses yet, so none of them can be offered.
            self.choices.clear();
        } else {
            // The answer takes its place among the guesses, and looks no different from them.
            self.choices.insert(below, vec![Span::Words(answer.text.clone())]);
            self.reasons.insert(below, Prose::new());
            self.right = Some(below);
        }
        self.answer = Some(answer);
        Ok(())
    }
}

/// The place of the guess that is out by the smallest factor.
fn nearest(guesses: &[Guess], answer: f64) -> Option<usize> {
    let factor = |at: &usize| {
        let guess = guesses[*at].value as f64;
        if guess == answer { 1.0 } else { guess.max(answer) / guess.min(answer) }
    };
    (0..guesses.len()).min_by(|a, b| factor(a).total_cmp(&factor(b)))
}

fn paragraphs(blocks: &[Block], calculator: &mut Calculator) -> Result<Vec<Prose>, Problem> {
    let paragraph = |block: &Block| match block {
        Block::Words(text) => fill(text, calculator),
        Block::Code(code) => Ok(vec![Span::Code(code.clone())]),
    };
    blocks.iter().map(paragraph).collect()
}

/// Finds slips in a page's buttons and counters before a reader does.
fn check_names(page: &Page, start: &State) -> Result<(), Problem> {
    for button in &page.buttons {
        changed(start.clone(), &button.link)?;
    }
    let is_known = |name: &String| Counter::all().iter().any(|counter| counter.name == *name);
    match page.counters.iter().find(|name| !is_known(name)) {
        Some(name) => Err(format!("There is no counter called {}.", quoted(name)).into()),
        None => Ok(()),
    }
}
