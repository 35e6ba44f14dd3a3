//! What a comparison of two kernels' results found.

use engine::{Doubt, Flaw, Mismatch, Sameness};
use words::{capital, counted, joined, whole};

pub fn sameness(sameness: &Sameness) -> String {
    match sameness {
        Sameness::Same { launches, rounded, .. } => {
            let rounding = if *rounded { ", apart from rounding," } else { "" };
            format!(
                "It wrote the same values as the original{rounding} in {} with random contents. \
                 That is a test, not a proof.",
                counted(*launches as u64, "small launch")
            )
        }
        Sameness::Differs(mismatch) => difference(mismatch),
        Sameness::Unknown(doubt) => {
            format!("Warpscope cannot tell whether it writes the same values: {}.", reason(doubt))
        }
    }
}

fn difference(Mismatch { flaw, fewer_blocks, args }: &Mismatch) -> String {
    let sizes: Vec<String> =
        args.iter().map(|(name, value)| format!("`{name}` = {value}")).collect();
    if !sizes.is_empty() {
        format!("With {}, {}.", joined(&sizes), clause(flaw))
    } else if let (Flaw::Value { .. }, Some(blocks)) = (flaw, fewer_blocks) {
        format!("With only {}, {}.", counted(*blocks, "block"), clause(flaw))
    } else {
        format!("{}.", capital(&clause(flaw)))
    }
}

fn clause(flaw: &Flaw) -> String {
    match flaw {
        Flaw::Value { array, element, expected, found } => {
            let place = format!("`{array}[{element}]`");
            match (expected, found) {
                (Some(expected), Some(found)) => {
                    format!("it writes {found} to {place}, where the original writes {expected}")
                }
                (Some(expected), None) => {
                    format!("it does not change {place}, where the original writes {expected}")
                }
                (None, _) => format!("it changes {place}, which the original leaves alone"),
            }
        }
        Flaw::NoSuchArray(array) => {
            format!("it has no parameter `{array}`, which the original writes to")
        }
        Flaw::Race(race) if race.only_writes => {
            format!("two threads write the same element of `{}` on line {}", race.array, race.line)
        }
        Flaw::Race(race) => format!(
            "on line {}, one thread uses an element of `{}` that another writes, with no barrier \
             between them",
            race.line, race.array
        ),
        Flaw::Unwritten { array, line } => {
            let place = line.map(|line| format!(" on line {line}")).unwrap_or_default();
            format!("it reads an element of `{array}`{place} that no thread has written yet")
        }
        Flaw::Overrun { array, element } => format!(
            "it reads element {} of `{array}`, beyond all that the original uses",
            whole(*element)
        ),
        Flaw::Fault(diagnostic) => diagnostic.message.clone(),
    }
}

fn reason(doubt: &Doubt) -> String {
    match doubt {
        Doubt::Unreadable(problem) => problem.message.trim_end_matches('.').to_owned(),
        Doubt::OriginalFails(flaw) => format!("the original goes wrong, since {}", clause(flaw)),
        Doubt::OriginalWritesNothing => "the original changes nothing in global memory".into(),
        Doubt::Unmodelled => "they come from a function whose values it does not compute".into(),
        Doubt::TooLong => "even a small launch takes too long to simulate".into(),
    }
}
