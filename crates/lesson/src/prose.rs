//! A paragraph's marks: `code`, *stress*, [terms] and {placeholders}.

use scenario::Problem;
use words::quoted;

use crate::quantity::Calculator;
use crate::{Number, define};

#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    Words(String),
    Code(String),
    Stress(String),
    /// A word of the glossary, and its meaning.
    Term(String, &'static str),
    Number(Number),
}

pub type Prose = Vec<Span>;

/// Prose without its marks.
pub fn plain(prose: &[Span]) -> String {
    prose.iter().map(Span::text).collect()
}

/// A paragraph with its numbers worked out.
pub(crate) fn fill(mut text: &str, calculator: &mut Calculator) -> Result<Prose, Problem> {
    let mut spans = Prose::new();
    while let Some(at) = text.find(['`', '*', '[', '{']) {
        let (opening, rest) = text[at..].split_at(1);
        let closing = match opening {
            "[" => "]",
            "{" => "}",
            same => same,
        };
        let (inside, rest) = rest
            .split_once(closing)
            .ok_or_else(|| format!("{} has no closing {closing}.", quoted(&text[at..])))?;
        spans.push(Span::Words(text[..at].into()));
        spans.push(match opening {
            "`" => Span::Code(inside.into()),
            "*" if inside.contains(['`', '[', '{']) => {
                return Err(format!(
                    "Stressed words take no other marks, as in {}.",
                    quoted(inside)
                )
                .into());
            }
            "*" => Span::Stress(inside.into()),
            "[" => Span::Term(inside.into(), define(inside)?),
            _ => Span::Number(calculator.evaluate(inside)?),
        });
        text = rest;
    }
    spans.push(Span::Words(text.into()));
    Ok(spans)
}

impl Span {
    pub fn text(&self) -> &str {
        match self {
            Self::Words(text) | Self::Code(text) | Self::Stress(text) | Self::Term(text, _) => text,
            Self::Number(number) => &number.text,
        }
    }
}
