//! Whether a verdict would be another had an assumed value been another.

use scenario::Scenario;

use super::launch::other_blocks;
use super::{Assumption, Reason, assumptions};
use crate::recent::Recent;
use crate::{BoundKernel, Glance, Quality, pinned};

/// Assumptions that are varied, each by itself.
const MOST_VARIED: usize = 8;

thread_local! {
    static FOUND: Recent<Scenario, Vec<Dependence>> = const { Recent::new(2) };
}

/// Another plausible value for an assumption, which turns a good verdict bad or a bad one good.
#[derive(Clone, Debug, PartialEq)]
pub struct Dependence {
    pub assumption: Assumption,
    pub other_value: String,
    /// How the launch fares at that value.
    pub outcome: Glance,
}

/// The assumptions that decide a kernel's verdict, the one that makes the most difference first.
pub fn dependences(scenario: &Scenario) -> Vec<Dependence> {
    FOUND.with(|recent| recent.get(scenario.work(), || search(scenario)))
}

fn search(scenario: &Scenario) -> Vec<Dependence> {
    let Ok(kernel) = BoundKernel::of(scenario) else { return Vec::new() };
    let assumed = assumptions(scenario);
    if assumed.is_empty() {
        return Vec::new();
    }
    let base = pinned(scenario);
    let quality = Glance::of(&base).quality;
    let turns_verdict = |assumption: &Assumption| {
        other_values(assumption, &kernel).into_iter().find_map(|other_value| {
            let mut other = base.clone();
            assumption.part.set(&mut other, &other_value).ok()?;
            let outcome = Glance::of(&other);
            let turned = outcome.quality;
            let differs =
                turned != quality && turned != Quality::Neutral && quality != Quality::Neutral;
            differs.then(|| Dependence { assumption: assumption.clone(), other_value, outcome })
        })
    };
    let mut found: Vec<Dependence> =
        assumed.iter().take(MOST_VARIED).filter_map(turns_verdict).collect();
    found.sort_by(|a, b| a.outcome.worst_first(&b.outcome));
    found
}

fn other_values(assumption: &Assumption, kernel: &BoundKernel) -> Vec<String> {
    match assumption.reason {
        Reason::NoValue(role) | Reason::MayBeChanged(role) => role.others(&assumption.value),
        Reason::NoContents(contents) => contents.others(),
        Reason::NoBlock => other_blocks(kernel.shape.block),
        Reason::Undefined => vec!["1".into()],
        // Only the source can give these another value.
        Reason::UnknownOffset | Reason::NotDeclared => Vec::new(),
        // More blocks or fewer make the same requests.
        Reason::GridCoversWork | Reason::GridIsTypical => Vec::new(),
    }
}
