//! Changes that make a kernel faster. Each is timed by the model before it is offered, and each
//! edit must write the same values as the original.

mod attempt;
mod ideas;
mod search;
mod tiles;

use cuda::rewrite::TextEdit;
use model::Shape;
use scenario::Scenario;

pub use self::search::FixSearch;
use crate::{Sameness, estimate};

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub kind: FixKind,
    /// The time after it, and the time before divided by that.
    pub seconds: f64,
    pub speedup: f64,
    /// The sites whose waste it removes.
    pub sites: Vec<usize>,
    /// `None` for advice that only the user can follow, such as a new layout of the data.
    pub change: Option<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub edits: Vec<TextEdit>,
    /// The scenario with the edits made, and with the new launch.
    pub scenario: Scenario,
    /// The new launch, if the kernel needs one.
    pub shape: Option<Shape>,
    /// The edits include the host code that makes that launch.
    pub edits_launch: bool,
    /// The kernel has no guard, so it is right only for sizes that fill its new blocks.
    pub needs_whole_blocks: bool,
    pub sameness: Sameness,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FixKind {
    SwapAxes,
    /// Each shared array with the elements that are added to its rows.
    Pad(Vec<(String, u64)>),
    Swizzle(Vec<String>),
    Interleave,
    Stage,
    /// Each thread takes this many elements.
    Vectorise(u64),
    /// The neighbouring elements that a thread uses of these arrays become one vector.
    JoinNeighbours(Vec<String>),
    BlockShape([u32; 3]),
    MoreBlocks(u32),
    SeparateArrays(Vec<String>),
    SharedBins {
        array: String,
        bins: u64,
        blocks: u64,
    },
    WarpPerRow,
}

impl FixKind {
    /// Whether it removes the same waste as another would.
    fn makes_needless(&self, other: &Self) -> bool {
        match other {
            Self::Pad(_) | Self::Swizzle(_) => matches!(self, Self::Pad(_) | Self::Swizzle(_)),
            Self::WarpPerRow => matches!(self, Self::Interleave | Self::SwapAxes),
            _ => false,
        }
    }

    fn is_advice(&self) -> bool {
        matches!(self, Self::SeparateArrays(_) | Self::SharedBins { .. } | Self::WarpPerRow)
    }
}

/// The fixes for a scenario's kernel, the best first.
pub fn fixes(scenario: &Scenario) -> Vec<Fix> {
    let Ok(counts) = estimate(scenario) else { return Vec::new() };
    let mut search = FixSearch::from_estimate(scenario, &counts);
    while !search.advance() {}
    search.into_fixes()
}
