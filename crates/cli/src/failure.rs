//! Why a command failed, with the user's own text underlined where that helps.

use std::ops::Range;
use std::{fmt, io};

use cuda::{Origin, line_of};
use engine::BoundKernel;
use scenario::{Problem, Scenario};

/// Bytes of a line that are shown on each side of a fault.
const CONTEXT: usize = 100;

#[derive(Debug)]
pub enum Failure {
    Io(io::Error),
    Message(String),
}

impl Failure {
    pub fn in_scenario(problem: &Problem, scenario: &Scenario) -> Self {
        let mut message = describe(problem, scenario);
        // A guess may be at fault, and not the user's code.
        let assumed = BoundKernel::of(scenario).map(|kernel| kernel.assumed).unwrap_or_default();
        if !assumed.is_empty() {
            let values: Vec<String> =
                assumed.iter().map(|it| format!("{} = {}", it.part.name(), it.value)).collect();
            message += &format!("\nnote: These values were assumed: {}.", values.join("; "));
        }
        Self::Message(message)
    }
}

/// A problem in a scenario, shown over the line that has it.
pub fn describe(problem: &Problem, scenario: &Scenario) -> String {
    let mut lines = vec![problem.message.clone()];
    if let Some((origin, span)) = &problem.place
        && let Some(text) = text_of(origin, scenario)
    {
        lines.push(underlined(text, span));
    }
    if let Some(hint) = &problem.hint {
        lines.push(format!("hint: {hint}"));
    }
    lines.join("\n")
}

fn text_of<'a>(origin: &Origin, scenario: &'a Scenario) -> Option<&'a str> {
    match origin {
        Origin::Source => Some(&scenario.kernel()?.source),
        Origin::Index => scenario.access()?.pattern.index(),
        Origin::Guard => scenario.access()?.guard(),
        Origin::Data(name) => scenario.kernel()?.data.get(name),
        Origin::Argument(_) | Origin::Launch => None,
    }
}

/// The line that holds a span, with carets under the span.
fn underlined(text: &str, span: &Range<usize>) -> String {
    let at = text.floor_char_boundary(span.start);
    let line_start = text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let line_end = text[at..].find(['\n', '\r']).map_or(text.len(), |end| at + end);
    let start = line_start.max(text.floor_char_boundary(at.saturating_sub(CONTEXT)));
    let end = line_end.min(text.floor_char_boundary(at + CONTEXT));
    let marked = &text[at..text.floor_char_boundary(span.end.clamp(at, end))];
    let indent = " ".repeat(text[start..at].chars().count());
    let carets = "^".repeat(marked.chars().count().max(1));
    format!("{:>4} | {}\n     | {indent}{carets}", line_of(text, at), &text[start..end])
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Message(problem.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Message(message) => message.fmt(f),
        }
    }
}
