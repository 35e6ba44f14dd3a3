//! A number from the model, as a lesson prints it.

use engine::Evidence;
use words::{amount, bytes, decimal, duration, number, percent, roughly_times};

/// More bytes than this are given in kB, MB or GB.
const MOST_BYTES_IN_FULL: f64 = 9_999.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A counter's reading, or a bare ratio.
    None,
    Percent,
    Times,
    RoughlyTimes,
    GbPerSecond,
    Bytes,
    Seconds,
    /// Things that are counted, by their name in the singular.
    Of(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    pub unit: Unit,
    /// The value with its unit.
    pub text: String,
    pub evidence: Evidence,
}

impl Number {
    /// The value of a time that has yet to be worked out, and so of any ratio with it.
    pub(crate) const PENDING: f64 = f64::NAN;

    pub fn is_pending(&self) -> bool {
        self.value.is_nan()
    }

    pub fn new(value: f64, unit: Unit, evidence: Evidence) -> Self {
        let text = match unit {
            _ if value.is_nan() => "…".to_owned(),
            Unit::Seconds => duration(value),
            Unit::None => decimal(value, 2),
            Unit::Percent => percent(value),
            Unit::Times => format!("{}×", decimal(value, 1)),
            Unit::RoughlyTimes => roughly_times(value),
            Unit::GbPerSecond => format!("{} GB/s", number(value)),
            Unit::Bytes if value > MOST_BYTES_IN_FULL => bytes(value as u64),
            Unit::Bytes => amount(value, "byte"),
            Unit::Of(noun) => amount(value, noun),
        };
        Self { value, unit, text, evidence }
    }
}
