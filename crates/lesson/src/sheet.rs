//! A page's text with every number filled in, and its question decided.

use model::Counter;
use scenario::{Problem, State};
use words::quoted;

use crate::{Block, Guess, Number, Page, Prose, Span, changed, evaluate, fill};

#[derive(Debug, Default, PartialEq)]
pub struct Sheet {
    /// The state that the numbers describe.
    pub start: State,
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
}

impl Sheet {
    pub fn of(page: &Page) -> Result<Self, Problem> {
        let start = page.start()?;
        check_names(page, &start)?;
        let choices = page.choices.iter().map(|choice| fill(&choice.text, &start));
        let reasons = page.choices.iter().map(|choice| fill(&choice.why, &start));
        let mut sheet = Self {
            before: paragraphs(&page.before, &start)?,
            question: fill(&page.question, &start)?,
            choices: choices.collect::<Result<_, _>>()?,
            reasons: reasons.collect::<Result<_, _>>()?,
            right: page.choices.iter().position(|choice| choice.is_right == Some(true)),
            answer: None,
            hint: fill(&page.hint, &start)?,
            after: paragraphs(&page.after, &start)?,
            start,
        };
        if !page.answer.is_empty() {
            sheet.offer(evaluate(&page.answer, &sheet.start)?, page)?;
        }
        Ok(sheet)
    }

    /// Makes the choices of a question about a number.
    fn offer(&mut self, answer: Number, page: &Page) -> Result<(), Problem> {
        let mut below = 0;
        for guess in &page.guesses {
            let written = Number::new(guess.value as f64, answer.unit, answer.evidence);
            if page.is_rough {
                self.choices.push(vec![Span::Words(format!("about {}", written.text))]);
            } else if written.text == answer.text {
                continue;
            } else {
                below += usize::from(written.value < answer.value);
                self.choices.push(vec![Span::Words(written.text)]);
            }
            self.reasons.push(fill(&guess.why, &self.start)?);
        }
        if page.is_rough {
            self.right = nearest(&page.guesses, answer.value);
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

fn paragraphs(blocks: &[Block], state: &State) -> Result<Vec<Prose>, Problem> {
    let paragraph = |block: &Block| match block {
        Block::Words(text) => fill(text, state),
        Block::Code(code) => Ok(vec![Span::Code(code.clone())]),
    };
    blocks.iter().map(paragraph).collect()
}

/// Finds slips in a page's buttons and counters before a reader does.
fn check_names(page: &Page, start: &State) -> Result<(), Problem> {
    for variant in page.buttons.iter().chain(&page.versions) {
        changed(start.clone(), &variant.link)?;
    }
    changed(start.clone(), &page.then)?;
    let is_known = |name: &String| Counter::all().iter().any(|counter| counter.name == *name);
    match page.counters.iter().find(|name| !is_known(name)) {
        Some(name) => Err(format!("There is no counter called {}.", quoted(name)).into()),
        None => Ok(()),
    }
}
