//! How long a launch takes, and what that rests on.

use model::{Grade, Prediction, source};
use scenario::{Problem, Scenario};

use crate::{Basis, Evidence, LaunchCounts, estimate};

#[derive(Clone, Debug, PartialEq)]
pub struct Time {
    pub prediction: Prediction,
    pub evidence: Evidence,
}

impl Time {
    /// Counts that come with no load, as a [`Job`](crate::Job)'s do, take it from [`estimate`].
    pub fn of(scenario: &Scenario, counts: &LaunchCounts) -> Result<Self, Problem> {
        let Some(load) = &counts.load else { return Self::of(scenario, &estimate(scenario)?) };
        let gpu = scenario.gpu;
        // Its rates were measured on one card, and how they combine is fitted to that card too.
        let is_borne_out = gpu.is_measured_card() && !counts.has_unknown_loops;
        let grade = if is_borne_out { Grade::Fitted } else { Grade::Estimated };
        Ok(Self {
            prediction: Prediction::of(gpu, load),
            evidence: Evidence { grade, basis: Basis::Time, source: source::H100 },
        })
    }
}

impl std::ops::Deref for Time {
    type Target = Prediction;

    fn deref(&self) -> &Prediction {
        &self.prediction
    }
}
