//! What students hand in: saved answers, links to them, or a kernel.

use scenario::{Edit, MAX_LINK, Problem, ViewChange};
use words::{capacity, printable};

use crate::Answers;
use crate::answers::FORMAT_KEY;
use crate::parse::lines;

pub const MAX_SUBMISSION_BYTES: usize = MAX_LINK;
/// Submissions that are marked together.
pub const MAX_SUBMISSIONS: usize = 2000;
/// Characters of a student's name that the marks repeat.
pub const MAX_NAME: usize = 100;

/// Where a submission that is a link is said to come from.
pub const FROM_A_LINK: &str = "link";

/// What comes before the packed answers in a link.
const LINK_KEY: &str = "handed=";
/// A few bytes of a link can unpack to a great many.
const MAX_UNPACKED: usize = 64 * MAX_SUBMISSION_BYTES;
const MOST_INFLATION: usize = 1032;
const ZIP_SIGNATURE: &str = "PK\u{3}\u{4}";

#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    /// Where it came from: as a rule, its file's name.
    pub origin: String,
    pub work: Result<Work, Problem>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Work {
    Answers(Answers),
    /// CUDA source.
    Kernel(String),
}

impl Submission {
    /// The one submission in a file, or one for each link to answers that it holds.
    pub fn read(origin: &str, text: &str) -> Vec<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let has_links =
            text.contains(LINK_KEY) && !text.contains(FORMAT_KEY) && !text.contains("__global__");
        if !has_links || text.len() > MAX_SUBMISSION_BYTES {
            return vec![Self { origin: origin.into(), work: work_in(origin, text) }];
        }
        let mut packed: Vec<&str> = text.split(LINK_KEY).skip(1).take(MAX_SUBMISSIONS).collect();
        // HTML has a link twice: as its address and as its text.
        packed.dedup_by_key(|rest| first_word(rest));
        let mut room = MAX_UNPACKED;
        let read = |(rest, number): (&&str, usize)| Self {
            origin: if packed.len() == 1 { origin.into() } else { format!("{origin}, {number}") },
            work: unpack(rest, &mut room).and_then(|text| Answers::read(&text)).map(Work::Answers),
        };
        packed.iter().zip(1..).map(read).collect()
    }

    /// Whose it is, and where it came from.
    pub fn label(&self) -> String {
        let name = match &self.work {
            Ok(Work::Answers(answers)) => answers.name.trim().chars().take(MAX_NAME).collect(),
            _ => String::new(),
        };
        let origin = &self.origin;
        printable(&if name.is_empty() { origin.clone() } else { format!("{name} ({origin})") })
    }
}

/// Whether a file is meant as a lesson, though it may have mistakes.
pub fn is_lesson_file(name: &str, text: &str) -> bool {
    let has_page = lines(text).any(|line| line.trim_start().starts_with("##"));
    let has_title = lines(text).next().is_some_and(|line| line.trim_start().starts_with("# "));
    (has_page || has_title) && !has_extension(name, "cu") && !text.contains(FORMAT_KEY)
}

fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case(extension))
}

fn work_in(name: &str, text: &str) -> Result<Work, Problem> {
    if text.starts_with(ZIP_SIGNATURE) {
        Err("This is a ZIP archive or an Office document. Unpack it first.".into())
    } else if text.len() > MAX_SUBMISSION_BYTES {
        let limit = capacity(MAX_SUBMISSION_BYTES as u64);
        Err(format!("The file is over the limit of {limit}.").into())
    } else if text.trim().is_empty() {
        Err("The file is empty.".into())
    } else if text.contains(FORMAT_KEY) {
        Answers::read(text).map(Work::Answers)
    } else if is_lesson_file(name, text) {
        Err("This is a lesson, and holds no answers. Press “Save answers” in it.".into())
    } else if has_extension(name, "cu") || text.contains("__global__") {
        Ok(Work::Kernel(text.into()))
    } else {
        Err("The file holds no saved answers, kernel or lesson.".into())
    }
}

fn is_packed(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_')
}

fn first_word(text: &str) -> &str {
    text.split(|letter| !is_packed(letter)).next().unwrap_or_default()
}

/// The answers that some text begins with, out of the room that its file has left.
fn unpack(text: &str, room: &mut usize) -> Result<String, Problem> {
    if *room == 0 {
        return Err("This file's links hold too much. Split it.".into());
    }
    // Mail breaks a long link into lines.
    let whole_lines = text.lines().map(str::trim);
    let whole_lines =
        whole_lines.take_while(|line| !line.is_empty() && line.chars().all(is_packed));
    let mut problem = None;
    for packed in [first_word(text).to_owned(), whole_lines.collect()] {
        let (mut edits, mut problems) = Edit::from_link(&format!("{LINK_KEY}{packed}"));
        if let Some(Edit::View(ViewChange::Answers(answers))) = edits.pop() {
            *room = room.saturating_sub(answers.len());
            return Ok(answers);
        }
        // What fails may have unpacked as much as it could before it did.
        *room = room.saturating_sub(MAX_SUBMISSION_BYTES.min(packed.len() * MOST_INFLATION));
        problem = problem.or(problems.pop());
    }
    Err(problem.unwrap_or_else(|| "The link holds no answers.".into()))
}
