//! A lesson's file, read into pages. `docs/lessons.md` describes the format.

use std::ops::RangeInclusive;

use scenario::{Choice, Problem, choice, integer};
use words::quoted;

use crate::{Block, Fault, Figure, Goal, Guess, Lesson, Page, Part, Variant, WrittenChoice};

const FENCE: &str = "```";
const DEFAULT_GROUP: &str = "More lessons";
const MAX_GUESS: i64 = 1 << 40;
const MAX_ROW: i64 = 1 << 20;
const MAX_MINUTES: i64 = 600;
/// As many bars as a slide has room for.
const MAX_VERSIONS: usize = 6;
const MAX_BUTTONS: usize = 24;

/// What a line of the form `key: value` can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Setting {
    Group,
    Set,
    Figure,
    Counters,
    Controls,
    Button,
    Ask,
    Answer,
    Guesses,
    Right,
    Wrong,
    Goal,
    Keep,
    Hint,
    Solution,
    Minutes,
    Parts,
    Version,
    About,
    Why,
    Choice,
    Then,
    Claim,
}

choice!(Setting {
    Group => ("group", "Group"),
    Set => ("set", "Set"),
    Figure => ("figure", "Figure"),
    Counters => ("counters", "Counters"),
    Controls => ("controls", "Controls"),
    Button => ("button", "Button"),
    Ask => ("ask", "Ask"),
    Answer => ("answer", "Answer"),
    Guesses => ("guesses", "Guesses"),
    Right => ("right", "Right"),
    Wrong => ("wrong", "Wrong"),
    Goal => ("goal", "Goal"),
    Keep => ("keep", "Keep"),
    Hint => ("hint", "Hint"),
    Solution => ("solution", "Solution"),
    Minutes => ("minutes", "Minutes"),
    Parts => ("parts", "Parts"),
    Version => ("version", "Version"),
    About => ("about", "About"),
    Why => ("why", "Why"),
    Choice => ("choice", "Choice"),
    Then => ("then", "Then"),
    Claim => ("claim", "Claim"),
});

impl Setting {
    /// Whether it may follow a line of prose directly. The format's later settings may not, since
    /// an older lesson can have a paragraph with a line that begins the same way.
    fn ends_a_paragraph(self, value: &str) -> bool {
        match self {
            Self::Keep => value.starts_with("rows of "),
            Self::Minutes
            | Self::Parts
            | Self::Version
            | Self::About
            | Self::Why
            | Self::Choice
            | Self::Then
            | Self::Claim => false,
            _ => true,
        }
    }

    fn tells_the_answer(self) -> bool {
        matches!(
            self,
            Self::Answer
                | Self::Guesses
                | Self::About
                | Self::Right
                | Self::Wrong
                | Self::Why
                | Self::Solution
                | Self::Then
                | Self::Claim
        )
    }
}

/// A file's lines, whatever editor saved it.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    text.trim_start_matches('\u{feff}').split(line_end).map(str::trim_end)
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// The value whose key is exactly this text, so that a sentence such as "Hint: …" stays prose.
fn one_of<T: Choice>(what: &str, text: &str) -> Result<T, Problem> {
    T::ALL.iter().copied().find(|choice| choice.key() == text).ok_or_else(|| {
        let keys: Vec<&str> = T::ALL.iter().map(|choice| choice.key()).collect();
        format!("There is no {what} called {}. There are: {}.", quoted(text), keys.join(", "))
            .into()
    })
}

impl Lesson {
    pub fn parse(file: &str, text: &str) -> Result<Self, Fault> {
        let lesson = Self {
            id: id_of(file),
            file: file.to_owned(),
            text: text.into(),
            group: DEFAULT_GROUP.to_owned(),
            ..Self::default()
        };
        let mut reader = Reader { lesson, ..Reader::default() };
        for (line, number) in lines(text).zip(1..) {
            if let Err(problem) = reader.read(line, number) {
                return Err(reader.lesson.fault(number, problem));
            }
        }
        reader.finish()
    }
}

fn id_of(file: &str) -> String {
    let stem = file.split('.').next().unwrap_or(file).to_ascii_lowercase();
    match stem.split_once('-') {
        Some((order, id)) if order.bytes().all(|c| c.is_ascii_digit()) => id.to_owned(),
        _ => stem,
    }
}

#[derive(Default)]
struct Reader {
    lesson: Lesson,
    /// What comes before the first page. Its link is every page's base, and its text the summary.
    preamble: Page,
    fence: Option<Fence>,
    /// Whether the last line was prose, which the next one continues.
    in_paragraph: bool,
    /// The lines of the page's buttons, which tell its answer if it turns out to have a question.
    button_lines: Vec<usize>,
}

/// A block of code that has yet to be closed.
struct Fence {
    line: usize,
    label: String,
    code: Vec<String>,
}

impl Reader {
    fn page(&mut self) -> &mut Page {
        self.lesson.pages.last_mut().unwrap_or(&mut self.preamble)
    }

    fn read(&mut self, line: &str, number: usize) -> Result<(), Problem> {
        let plain = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let continues = std::mem::take(&mut self.in_paragraph);
        if let Some(label) = plain.strip_prefix(FENCE) {
            match self.fence.take() {
                Some(fence) => self.page().add_code(fence, number),
                None => {
                    let label = label.trim().to_owned();
                    self.fence = Some(Fence { line: number, label, code: Vec::new() });
                }
            }
        } else if let Some(fence) = &mut self.fence {
            fence.code.push(line.to_owned());
        } else if let Some(title) = plain.strip_prefix("##") {
            self.end_page();
            let parts = self.page().parts.clone();
            self.lesson.pages.push(Page {
                title: title.trim().to_owned(),
                line: number,
                link: self.preamble.link.clone(),
                parts,
                ..Page::default()
            });
        } else if let Some(title) = plain.strip_prefix('#') {
            self.lesson.title = title.trim().to_owned();
        } else if let Some((setting, value)) = setting_in(&plain, continues)? {
            self.set(setting, value, number)?;
        } else if !plain.is_empty() {
            self.page().add_words(&plain, continues, number);
            self.in_paragraph = true;
        }
        Ok(())
    }

    fn end_page(&mut self) {
        let button_lines = std::mem::take(&mut self.button_lines);
        let page = self.page();
        if !page.question.is_empty() {
            page.answer_lines.extend(button_lines);
            page.answer_lines.sort_unstable();
        }
    }

    fn set(&mut self, setting: Setting, value: &str, line: usize) -> Result<(), Problem> {
        let page = self.page();
        if setting.tells_the_answer() {
            page.answer_lines.push(line);
        }
        match setting {
            Setting::Group => self.lesson.group = value.to_owned(),
            Setting::Set if page.link.is_empty() => page.link = value.to_owned(),
            Setting::Set => page.link = format!("{}&{value}", page.link),
            Setting::Figure => {
                for item in items(value) {
                    page.figures.push(one_of("figure", item)?);
                }
            }
            Setting::Counters => page.counters.extend(items(value).map(str::to_owned)),
            Setting::Controls => {
                for item in items(value) {
                    page.controls.push(one_of("control", item)?);
                }
            }
            Setting::Button => {
                page.buttons.push(variant("button", value)?);
                self.button_lines.push(line);
            }
            Setting::Version => page.versions.push(variant("version", value)?),
            Setting::Minutes => {
                self.lesson.minutes = Some(integer("Minutes", value, 1, MAX_MINUTES)? as u32);
            }
            Setting::Parts => {
                for item in items(value) {
                    page.parts.get_or_insert_default().push(one_of::<Part>("part", item)?);
                }
            }
            Setting::Ask => {
                page.question = value.to_owned();
                page.ask_line = Some(line);
            }
            Setting::Answer => page.answer = value.trim_matches(['{', '}']).to_owned(),
            Setting::Guesses | Setting::About => {
                page.is_rough = setting == Setting::About;
                for item in items(value) {
                    page.guesses.push(Guess { value: guess(item)?, why: String::new() });
                }
            }
            Setting::Right => page.add_choice(value, Some(true)),
            Setting::Wrong => page.add_choice(value, Some(false)),
            Setting::Choice => page.add_choice(value, None),
            Setting::Why => page.add_reason(value)?,
            Setting::Claim => page.claim = Some(value.to_owned()),
            Setting::Then => page.then = value.to_owned(),
            Setting::Goal => page.goal = Some(Goal::read(value)?),
            Setting::Keep => {
                let length =
                    value.strip_prefix("rows of ").ok_or("Write it as “keep: rows of 32”.")?;
                page.kept_row = Some(integer("A row's length", length, 1, MAX_ROW)? as u64);
            }
            Setting::Hint => page.hint = value.to_owned(),
            Setting::Solution => page.solution = value.to_owned(),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Lesson, Fault> {
        self.end_page();
        let mut pages = std::mem::take(&mut self.lesson.pages);
        let lesson = self.lesson;
        if let Some(fence) = self.fence {
            return Err(lesson.fault(fence.line, "This block of code has no closing ```."));
        }
        if lesson.title.is_empty() || pages.is_empty() {
            return Err(lesson.fault(1, "A lesson needs a “# Title” and at least one “## Page”."));
        }
        let mut previous_kernel = None;
        for page in &mut pages {
            if page.kernel.is_none() && page.names_a_kernel() {
                page.kernel = self.preamble.kernel.clone();
            }
            if page.kernel.is_none() && page.shows(Figure::Code) {
                page.kernel = previous_kernel;
            }
            previous_kernel = page.kernel.clone();
            if page.figures.is_empty() {
                page.figures.push(Figure::Picture);
            }
            page.check().map_err(|message| lesson.fault(page.line, message))?;
        }
        let summary = match self.preamble.before.pop() {
            Some(Block::Words(text) | Block::Code(text)) => text,
            None => String::new(),
        };
        Ok(Lesson { pages, summary, ..lesson })
    }
}

fn variant(what: &str, text: &str) -> Result<Variant, Problem> {
    let (label, link) =
        text.split_once('|').ok_or_else(|| format!("Write a {what} as “Label | key=value”."))?;
    Ok(Variant { label: label.trim().into(), link: link.trim().into() })
}

fn guess(text: &str) -> Result<u64, Problem> {
    Ok(integer("A guess", text, 0, MAX_GUESS)? as u64)
}

/// The setting that a line makes. An unknown key is a slip, unless the line continues a paragraph.
fn setting_in(line: &str, continues: bool) -> Result<Option<(Setting, &str)>, Problem> {
    let Some((key, value)) = line.split_once(':') else { return Ok(None) };
    let key = key.trim_end();
    match one_of::<Setting>("setting", key) {
        Ok(setting) if continues && !setting.ends_a_paragraph(value.trim()) => Ok(None),
        Ok(setting) => Ok(Some((setting, value.trim()))),
        Err(problem) if !continues && key.bytes().all(|c| c.is_ascii_lowercase()) => Err(problem),
        Err(_) => Ok(None),
    }
}

impl Page {
    /// Where the text on some lines of the file goes.
    fn blocks(&mut self, lines: RangeInclusive<usize>) -> &mut Vec<Block> {
        if self.question.is_empty() && self.goal.is_none() {
            return &mut self.before;
        }
        self.answer_lines.extend(lines);
        &mut self.after
    }

    fn add_words(&mut self, words: &str, continues: bool, line: usize) {
        let blocks = self.blocks(line..=line);
        match blocks.last_mut() {
            Some(Block::Words(text)) if continues => *text = format!("{text} {words}"),
            _ => blocks.push(Block::Words(words.to_owned())),
        }
    }

    fn add_code(&mut self, fence: Fence, last_line: usize) {
        let code = fence.code.join("\n").trim_start_matches('\n').to_owned();
        let lines = fence.line..=last_line;
        match fence.label.as_str() {
            "kernel" => self.kernel = Some(code),
            "solution" => {
                self.solution = code;
                self.answer_lines.extend(lines);
            }
            _ => self.blocks(lines).push(Block::Code(code)),
        }
    }

    fn add_choice(&mut self, text: &str, is_right: Option<bool>) {
        self.choices.push(WrittenChoice { text: text.to_owned(), is_right, why: String::new() });
    }

    /// Gives a reason to the choice above it, or to the guess that it names.
    fn add_reason(&mut self, text: &str) -> Result<(), Problem> {
        if let Some(choice) = self.choices.last_mut() {
            choice.why = text.to_owned();
            return Ok(());
        }
        let (number, why) = text
            .split_once('|')
            .ok_or("Write a reason as “why: 4 | Because…”, or put it under a wrong choice.")?;
        let value = guess(number.trim())?;
        let Some(guess) = self.guesses.iter_mut().find(|guess| guess.value == value) else {
            return Err(format!("{value} is not among the guesses above this line.").into());
        };
        guess.why = why.trim().to_owned();
        Ok(())
    }

    fn names_a_kernel(&self) -> bool {
        self.link.split('&').any(|setting| setting.trim().starts_with("kernel="))
    }

    /// Checks that the settings make a whole.
    fn check(&self) -> Result<(), Problem> {
        if self.versions.len() > MAX_VERSIONS {
            return Err(format!("A page has at most {MAX_VERSIONS} versions.").into());
        }
        if self.buttons.len() > MAX_BUTTONS {
            return Err(format!("A page has at most {MAX_BUTTONS} buttons.").into());
        }
        let is_challenge = self.goal.is_some();
        let outcome = if !self.question_is_sound() {
            Err("A question needs ask, and either answer with rising guesses, or one right and a \
                 wrong.")
        } else if !is_challenge && !self.solution.is_empty() {
            Err("A solution needs a goal.")
        } else if is_challenge && !self.question.is_empty() {
            Err("A page has a question or a goal, not both.")
        } else if self.kept_row.is_some() && (!is_challenge || self.kernel.is_some()) {
            Err("Only a challenge about a single access can keep rows.")
        } else if self.shows(Figure::Code) && self.kernel.is_none() {
            Err("The code figure needs a ```kernel block.")
        } else if self.shows(Figure::Times) && self.versions.is_empty() {
            Err("The times figure needs a version, as in “version: Stride 2 | stride=2”.")
        } else {
            Ok(())
        };
        Ok(outcome?)
    }

    fn question_is_sound(&self) -> bool {
        let by_number = !self.answer.is_empty();
        let in_words = !self.choices.is_empty();
        if self.question.is_empty() {
            !by_number && !in_words
        } else if by_number {
            let least = if self.is_rough { 2 } else { 1 };
            let rises = self.guesses.is_sorted_by_key(|guess| guess.value);
            !in_words && self.guesses.len() >= least && rises
        } else {
            let count = |is_right| self.choices.iter().filter(|it| it.is_right == is_right).count();
            let is_decided = count(Some(true)) == 1 && count(None) == 0;
            self.choices.len() > 1 && (is_decided || count(None) == self.choices.len())
        }
    }
}
