//! What a compiler does once it has seen the whole kernel.
//!
//! A pass leaves the nodes alone and marks accesses: their disposition, their word, and where they
//! are issued. So each can run alone, and every access can still be explained afterwards.

pub(crate) mod branches;
mod cache;
mod dead;
mod knowable;
pub(crate) mod liveness;
mod merge;

use model::{CacheMode, Capability};

use crate::{Graph, verify};

/// What a kernel is compiled for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub capability: Capability,
    /// The mode of plain global loads, as `-dlcm` sets it.
    pub cache: CacheMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Drops a store that a later one overwrites.
    DropOverwritten,
    /// Drops an access that has no effect, and makes an atomic whose result is unused a reduction.
    DropUnused,
    /// Chooses the path of each plain global load.
    ChooseCache,
    /// Makes one wide instruction of neighbouring numbers.
    Merge,
    /// Issues once what both sides of a branch begin with.
    Hoist,
    /// Moves a load into the branch that uses it.
    Sink,
}

/// The passes that imitate `nvcc -O3`, in their order.
pub const NVCC_PASSES: &[Pass] = &[
    Pass::DropOverwritten,
    Pass::DropUnused,
    Pass::ChooseCache,
    Pass::Merge,
    Pass::Hoist,
    Pass::Sink,
];

/// Runs passes in order. A debug build verifies the graph before and after each.
pub fn run_passes(graph: &mut Graph, passes: &[Pass], target: Target) {
    debug_assert_eq!(verify(graph), Ok(()), "as built:\n{graph}");
    for pass in passes {
        match pass {
            Pass::DropOverwritten => dead::drop_overwritten(graph),
            Pass::DropUnused => dead::drop_unused(graph),
            Pass::ChooseCache => cache::choose(graph, target),
            Pass::Merge => merge::merge(graph, target),
            Pass::Hoist => branches::hoist(graph),
            Pass::Sink => branches::sink(graph),
        }
        debug_assert_eq!(verify(graph), Ok(()), "after {pass:?}:\n{graph}");
    }
}
