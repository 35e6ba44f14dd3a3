//! A lesson and its pages, and the state that each page opens in.

use std::fmt;
use std::sync::{Arc, OnceLock};

use scenario::{
    Change, Control, Figures, Kernel, LessonSource, Problem, Readout, Scenario, Stage, State,
    choice,
};

use crate::{Fingerprint, Goal};

#[derive(Debug, Default)]
pub struct Lesson {
    /// Its name in links: the file's, less the number in front and the extension.
    pub id: String,
    pub file: String,
    pub title: String,
    /// The heading that the index lists it under.
    pub group: String,
    pub summary: String,
    /// What it takes in a lecture. The lessons that say so make up the course's deck.
    pub minutes: Option<u32>,
    pub pages: Vec<Page>,
    /// The text that it was read from.
    pub text: Arc<str>,
    /// Unless it is built in, the link that holds its text.
    pub(crate) written_link: Option<String>,
    pub(crate) keys: OnceLock<Vec<Fingerprint>>,
}

impl PartialEq for Lesson {
    /// All else follows from these.
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.text == other.text
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Page {
    pub title: String,
    /// The line of its heading, from 1.
    pub line: usize,
    /// The link that sets its scenario.
    pub link: String,
    pub kernel: Option<String>,
    pub figures: Vec<Figure>,
    /// The parts of the picture that the lesson has named so far; all of them if none.
    pub parts: Option<Vec<Part>>,
    /// Ways to do one job, whose times the page compares.
    pub versions: Vec<Variant>,
    /// The counters to list; the usual ones if empty.
    pub counters: Vec<String>,
    pub controls: Vec<Control>,
    pub buttons: Vec<Variant>,
    /// The text above the question or the goal.
    pub before: Vec<Block>,
    /// The text that waits for a prediction or a win.
    pub after: Vec<Block>,
    pub question: String,
    /// The placeholder that decides a question about a number.
    pub answer: String,
    /// Numbers to offer beside that answer, in rising order.
    pub guesses: Vec<Guess>,
    /// Whether the nearest guess is right, in place of the answer itself.
    pub is_rough: bool,
    pub choices: Vec<WrittenChoice>,
    /// Link text that is applied when the answer is revealed.
    pub then: String,
    /// A title that states the answer, and so waits for it.
    pub claim: Option<String>,
    pub goal: Option<Goal>,
    /// The elements in a row, if a challenge keeps each thread in the row that it starts in.
    pub kept_row: Option<u64>,
    pub hint: String,
    /// A link that wins the challenge, or on a kernel's page the fixed source.
    pub solution: String,
    /// The line of its question, from 1.
    pub ask_line: Option<usize>,
    /// The lines of the file that give its answer away, from 1.
    pub answer_lines: Vec<usize>,
}

#[derive(Debug, PartialEq)]
pub enum Block {
    /// A paragraph, with its placeholders unfilled.
    Words(String),
    Code(String),
}

/// The page's scenario with some changes, under a name: a button, or a version to be timed.
#[derive(Debug, PartialEq)]
pub struct Variant {
    pub label: String,
    /// The link text that it applies.
    pub link: String,
}

impl Variant {
    /// A version's label is its name, and after a colon the code that sets it apart.
    pub fn name(&self) -> &str {
        self.label.split(':').next().unwrap_or_default().trim()
    }

    pub fn code(&self) -> &str {
        self.label.split_once(':').map_or("", |(_, code)| code.trim())
    }
}

/// One choice of a question about a number.
#[derive(Debug, PartialEq)]
pub struct Guess {
    pub value: u64,
    /// What to tell a reader who makes this mistake.
    pub why: String,
}

/// One choice of a question in words.
#[derive(Debug, PartialEq)]
pub struct WrittenChoice {
    pub text: String,
    /// Unknown in the copy that students are handed.
    pub is_right: Option<bool>,
    /// What to tell a reader who makes this mistake.
    pub why: String,
}

/// A part of a figure, which a lesson can hold back until it has been named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Threads,
    Warp,
    Sectors,
    Waste,
    Addresses,
    Lines,
    Layouts,
}

choice!(Part {
    Threads => ("threads", "Threads and their words"),
    Warp => ("warp", "The warp"),
    Sectors => ("sectors", "Sectors, and their count"),
    Waste => ("waste", "The key to wanted and wasted bytes"),
    Addresses => ("addresses", "Addresses"),
    Lines => ("lines", "Cache lines"),
    Layouts => ("layouts", "The data view's switch between layouts"),
});

/// A mistake in a lesson's file.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub file: String,
    /// From 1.
    pub line: usize,
    pub problem: Box<Problem>,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}, line {}: {}", self.file, self.line, self.problem)
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        fault.to_string().into()
    }
}

/// Something that a page can show beside its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Picture,
    Data,
    /// Every layout of a tile or a struct, side by side.
    Layouts,
    Caches,
    Dram,
    Comparison,
    Latency,
    /// A bar of predicted time for each of the page's versions.
    Times,
    /// What each part of the GPU needs of a kernel's time.
    Limits,
    Counters,
    Chart,
    Time,
    Waits,
    Code,
}

choice!(Figure {
    Picture => ("picture", "The picture"),
    Data => ("data", "The data"),
    Layouts => ("layouts", "The layouts"),
    Caches => ("caches", "The caches"),
    Dram => ("dram", "DRAM"),
    Comparison => ("comparison", "The comparison"),
    Latency => ("latency", "Hiding latency"),
    Times => ("times", "Times"),
    Limits => ("limits", "Limits"),
    Counters => ("counters", "Counters"),
    Chart => ("chart", "Chart"),
    Time => ("time", "Time"),
    Waits => ("waits", "Latency"),
    Code => ("code", "Code"),
});

impl Lesson {
    /// A message about a line of its file.
    pub fn fault(&self, line: usize, problem: impl Into<Problem>) -> Fault {
        Fault { file: self.file.clone(), line, problem: Box::new(problem.into()) }
    }

    /// The link to one of its pages, which count from 0.
    pub fn link(&self, page: usize) -> String {
        match &self.written_link {
            Some(link) => format!("page={}&{link}", page + 1),
            None => format!("view=lessons&lesson={}&page={}", self.id, page + 1),
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.written_link.is_none()
    }

    /// How a view names it.
    pub fn source(&self) -> LessonSource {
        if self.is_built_in() {
            LessonSource::BuiltIn(self.id.clone())
        } else {
            LessonSource::Written(self.text.clone())
        }
    }
}

impl Page {
    pub fn shows(&self, figure: Figure) -> bool {
        self.figures.contains(&figure)
    }

    /// Whether its figure is of predicted times.
    pub fn is_timed(&self) -> bool {
        self.shows(Figure::Times) || self.shows(Figure::Limits)
    }

    /// What its figure is of. A timed page's own scenario is only the base of its versions, so the
    /// first of those stands for it.
    pub fn subject(&self, state: &State) -> State {
        let version = self.versions.first().filter(|_| self.is_timed());
        let first = version.and_then(|version| changed(state.clone(), &version.link).ok());
        first.unwrap_or_else(|| state.clone())
    }

    /// Whether its figure, once revealed, is one that plays step by step.
    pub fn is_stepped(&self) -> bool {
        let stands_still = [Figure::Comparison, Figure::Latency, Figure::Layouts];
        let has_other_figure = self.is_timed()
            || stands_still.iter().any(|&figure| self.shows(figure))
            || self.figures == [Figure::Chart]
            || (self.shows(Figure::Data) && !self.shows(Figure::Picture));
        !has_other_figure
    }

    pub fn has_named(&self, part: Part) -> bool {
        self.parts.as_ref().is_none_or(|parts| parts.contains(&part))
    }

    /// Whether this is a students' copy, which asks but cannot tell.
    pub fn withholds_answer(&self) -> bool {
        self.choices.iter().any(|choice| choice.is_right.is_none())
            || (self.goal.is_some() && self.solution.is_empty())
    }

    /// The state that the page opens in.
    pub fn start(&self) -> Result<State, Problem> {
        let mut state = State::default();
        if let Some(source) = &self.kernel {
            state.scenario = Scenario::default().running(Kernel::new(source));
        }
        let view = &mut state.view;
        view.page = scenario::Page::Lessons;
        view.hide = !self.question.is_empty();
        // A page shows the figures that it names, and no other beside them.
        let shows_data = self.shows(Figure::Data) || self.shows(Figure::Layouts);
        view.figures = match (shows_data, self.shows(Figure::Picture)) {
            (true, true) => Figures::Both,
            (true, false) => Figures::Data,
            (false, _) => Figures::Addresses,
        };
        if self.shows(Figure::Caches) {
            view.stage = Stage::Caches;
        } else if self.shows(Figure::Dram) {
            view.stage = Stage::Dram;
        }
        if self.shows(Figure::Time) {
            view.readout = Some(Readout::Time);
        }
        let mut problems = state.apply(&self.link);
        problems.extend(engine::settle(&mut state));
        unless_refused(state, problems)
    }

    /// The state in which the stored solution wins its challenge.
    pub fn solved(&self) -> Result<State, Problem> {
        let mut state = self.start()?;
        if self.kernel.is_none() {
            return changed(state, &self.solution);
        }
        state.scenario.change(Change::Source(self.solution.clone()))?;
        Ok(state)
    }
}

/// A state with a link applied, unless any of the link is refused.
pub fn changed(mut state: State, link: &str) -> Result<State, Problem> {
    let mut problems = state.apply(link);
    problems.extend(engine::settle_edit(&mut state));
    unless_refused(state, problems)
}

fn unless_refused(state: State, problems: Vec<Problem>) -> Result<State, Problem> {
    problems.into_iter().next().map_or(Ok(state), Err)
}
