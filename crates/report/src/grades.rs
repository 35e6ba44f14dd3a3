//! How far a number can be trusted, in words.

use engine::{Basis, Evidence};
use model::Grade;

/// A word or two: "measured rule", "documented", "estimated".
///
/// "Measured" stands alone only beside a number that was itself read from hardware.
pub fn grade_name(evidence: Evidence) -> &'static str {
    match (evidence.grade, evidence.basis) {
        (Grade::Measured, Basis::Rule) => "measured rule",
        (grade, _) => grade.name(),
    }
}

/// The mark beside a doubtful number. A firm one has none.
pub fn grade_mark(evidence: Evidence) -> Option<&'static str> {
    evidence.is_doubtful().then(|| grade_name(evidence))
}

/// The grade and its source in whole sentences, for a reader who asks.
pub fn grade_note(evidence: Evidence) -> String {
    let meaning = match (evidence.basis, evidence.grade) {
        (Basis::Rule, Grade::Measured) => {
            "Worked out by a rule that was measured on an H100. Nobody ran this very code."
        }
        (Basis::Rule, Grade::Documented) => "Worked out by a rule that NVIDIA states.",
        (Basis::Rule, Grade::Reported) => "Worked out by a rule that a third party measured.",
        (Basis::Compiler, _) => {
            "Worked out by rules for what nvcc issues, fitted to kernels that ran on an H100. \
             Nobody ran this very code."
        }
        (Basis::Caches, _) => {
            "Worked out by a model of the caches, fitted to launches that ran on an H100. Nobody \
             ran this very code."
        }
        (Basis::Time, Grade::Fitted) => {
            "Worked out by a model of the card's limits, with rates that were measured on an H100."
        }
        (Basis::Time, _) => {
            "Worked out by a model of an H100's limits, which no measurement bears out for this \
             card or for a loop of unknown length."
        }
        (Basis::Assumption, _) => "It rests on an assumption that no measurement bears out.",
        (Basis::Rule | Basis::Figure, grade) => grade.meaning(),
    };
    match evidence.source {
        "" => meaning.to_owned(),
        source => format!("{meaning} Source: {source}."),
    }
}
