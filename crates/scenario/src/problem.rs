//! Why a scenario cannot be read or run.

use std::fmt;
use std::ops::Range;

use cuda::{Diagnostic, Origin, line_of};

use crate::Scenario;

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub message: String,
    pub hint: Option<String>,
    /// The text at fault and the bytes to underline in it.
    pub place: Option<(Origin, Range<usize>)>,
}

impl Problem {
    /// The text at fault, if there is one.
    pub fn origin(&self) -> Option<&Origin> {
        self.place.as_ref().map(|(origin, _)| origin)
    }

    /// The message, after the line of the scenario's source that it is about.
    pub fn located_in(&self, scenario: &Scenario) -> String {
        match (self.span_in(&Origin::Source), scenario.kernel()) {
            (Some(span), Some(kernel)) => {
                format!("Line {}: {self}", line_of(&kernel.source, span.start))
            }
            _ => self.to_string(),
        }
    }

    /// The bytes to underline, if the fault lies in this text.
    pub fn span_in(&self, text: &Origin) -> Option<Range<usize>> {
        let (origin, span) = self.place.as_ref()?;
        (origin == text).then(|| span.clone())
    }
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self { message, hint: None, place: None }
    }
}

impl From<&str> for Problem {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            message: sentence(&diagnostic.message),
            hint: diagnostic.hint.as_deref().map(sentence),
            place: Some((diagnostic.origin, diagnostic.span)),
        }
    }
}

/// The compiler's messages are phrases, as rustc's are.
fn sentence(phrase: &str) -> String {
    let stop = if phrase.ends_with('?') { "" } else { "." };
    words::capital(phrase) + stop
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.hint {
            Some(hint) => write!(f, "{} {hint}", self.message),
            None => f.write_str(&self.message),
        }
    }
}
