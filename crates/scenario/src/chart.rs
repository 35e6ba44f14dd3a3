//! Which chart the user has asked for.

use model::{Counter, squash};
use words::quoted;

use crate::{Problem, choice};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    pub metric: Metric,
    pub axis: Axis,
    pub lines: Lines,
}

/// The quantity that is plotted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Metric {
    /// What the hardware moves: bytes, or wavefronts in banked memory.
    #[default]
    Moved,
    /// Transactions, in each generation's own unit.
    Transactions,
    Efficiency,
    Dram,
    Ceiling,
    /// The ceiling at the rate that an H100 was seen to sustain.
    Bandwidth,
    /// That of a kernel's launch, or of a long run of an access.
    Time,
    Counter(&'static str),
}

impl Metric {
    const PLAIN: [Self; 7] = [
        Self::Moved,
        Self::Transactions,
        Self::Efficiency,
        Self::Dram,
        Self::Ceiling,
        Self::Bandwidth,
        Self::Time,
    ];

    pub fn read(text: &str) -> Result<Self, Problem> {
        let typed = squash(text);
        let counters = || Counter::all().iter().map(|counter| Self::Counter(&counter.name));
        let is_named = |metric: &Self| squash(metric.key()) == typed;
        let found = Self::PLAIN.into_iter().find(is_named).or_else(|| counters().find(is_named));
        found.ok_or_else(|| {
            let plain = Self::PLAIN.map(Self::key).join(", ");
            let advice = format!("It shows a counter by name, or one of: {plain}.");
            format!("A chart cannot show {}. {advice}", quoted(text)).into()
        })
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Moved => "moved",
            Self::Transactions => "transactions",
            Self::Efficiency => "efficiency",
            Self::Dram => "dram",
            Self::Ceiling => "ceiling",
            Self::Bandwidth => "bandwidth",
            Self::Time => "time",
            Self::Counter(name) => name,
        }
    }
}

/// What varies along the chart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Axis {
    /// The stride, or the first name of an index or a kernel.
    #[default]
    Natural,
    Stride,
    Offset,
    Width,
    /// A name in the index, or a kernel's scalar argument.
    Name(String),
}

impl Axis {
    pub fn read(text: &str) -> Self {
        match text.trim().to_ascii_lowercase().as_str() {
            "" => Self::Natural,
            "stride" => Self::Stride,
            "offset" => Self::Offset,
            "width" => Self::Width,
            _ => Self::Name(text.trim().to_owned()),
        }
    }

    pub fn key(&self) -> &str {
        match self {
            Self::Natural => "",
            Self::Stride => "stride",
            Self::Offset => "offset",
            Self::Width => "width",
            Self::Name(name) => name,
        }
    }
}

/// What each line of a chart stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lines {
    #[default]
    Type,
    Gpu,
    Counter,
    Heat,
}

choice!(Lines {
    Type => ("type", "By type"),
    Gpu => ("gpu", "By GPU"),
    Counter => ("counter", "By counter"),
    Heat => ("heat", "Heat map"),
});
