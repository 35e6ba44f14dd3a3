//! What a challenge asks for.

use scenario::{Problem, integer, read_time};
use words::{counted, decimal, times};

use crate::Number;

const MOST_IN_A_GOAL: i64 = 1 << 20;
const SPEEDUPS: std::ops::RangeInclusive<f64> = 1.01..=1e4;
const HOW_TO_WRITE: &str =
    "Write a goal as in “4 sectors”, “1 wavefront”, “1 request”, “1.5 ms” or “2.5x faster”.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The most that any one request may cost, or the most requests that a warp may make.
    Count { most: u64, measure: Measure },
    /// The longest that the launch may be predicted to take.
    Seconds(f64),
    /// How many times as fast as the original it must be predicted to be.
    Speedup(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Sectors,
    Wavefronts,
    Requests,
}

impl Measure {
    fn read(noun: &str) -> Option<Self> {
        // A pass is the format's first name for a wavefront.
        let names = [
            ("sector", Self::Sectors),
            ("wavefront", Self::Wavefronts),
            ("pass", Self::Wavefronts),
            ("request", Self::Requests),
        ];
        names.into_iter().find(|(name, _)| noun.starts_with(name)).map(|(_, measure)| measure)
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Sectors => "sector",
            Self::Wavefronts => "wavefront",
            Self::Requests => "request",
        }
    }

    /// What it is counted for.
    fn per(self) -> &'static str {
        if self == Self::Requests { "warp" } else { "request" }
    }
}

impl Goal {
    /// Reads "4 sectors", "1 wavefront", "1 request", "40 µs" or "3x faster".
    pub fn read(text: &str) -> Result<Self, Problem> {
        let lower = text.to_ascii_lowercase();
        let (most, noun) = lower.split_once(' ').unwrap_or_default();
        if let Some(measure) = Measure::read(noun.trim()) {
            let most = integer("A goal", most, 1, MOST_IN_A_GOAL)? as u64;
            return Ok(Self::Count { most, measure });
        }
        let factor = lower.strip_suffix("faster").and_then(|factor| {
            factor
                .trim_end()
                .trim_end_matches("times")
                .trim_end_matches(['x', '×', ' '])
                .parse()
                .ok()
        });
        match (factor, read_time(text)) {
            (Some(factor), _) if SPEEDUPS.contains(&factor) => Ok(Self::Speedup(factor)),
            (_, Ok(time)) => Ok(Self::Seconds(time.seconds)),
            _ => Err(HOW_TO_WRITE.into()),
        }
    }

    /// The goal in a form that no rewording changes.
    pub(crate) fn key(&self) -> String {
        match *self {
            Self::Count { most, measure } => format!("{most} {}", measure.noun()),
            Self::Seconds(seconds) => format!("{} ns", (seconds * 1e9).round() as u64),
            Self::Speedup(factor) => format!("{} percent", (factor * 100.0).round() as u64),
        }
    }

    /// "4 sectors per request".
    pub fn text(&self) -> String {
        match *self {
            Self::Count { most, measure } => {
                format!("{} per {}", counted(most, measure.noun()), measure.per())
            }
            Self::Seconds(seconds) => format!("a predicted time of {}", exact_time(seconds)),
            Self::Speedup(factor) => format!("{} the original's speed", times(factor)),
        }
    }

    pub(super) fn is_met_by(&self, cost: &Number) -> bool {
        match *self {
            Self::Count { most, .. } => cost.value <= most as f64,
            // A time that reads the same as the goal meets it.
            Self::Seconds(seconds) => cost.value <= seconds || cost.text == exact_time(seconds),
            Self::Speedup(factor) => cost.value >= factor,
        }
    }

    /// What comes before an attempt's cost in a sentence.
    pub fn heading(&self) -> &'static str {
        match self {
            Self::Count { .. } => "At worst",
            Self::Seconds(_) => "Predicted time",
            Self::Speedup(_) => "Predicted",
        }
    }

    /// What follows it.
    pub(super) fn unit(&self) -> String {
        match self {
            Self::Count { measure, .. } => format!(" per {}", measure.per()),
            Self::Seconds(_) => String::new(),
            Self::Speedup(_) => " the original's speed".into(),
        }
    }
}

/// A goal is given as it was set, and not rounded as a prediction is.
fn exact_time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1e-6, "µs"));
    format!("{} {unit}", decimal(seconds / size, 2))
}
