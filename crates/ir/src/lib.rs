//! A kernel in SSA form, from its building to code for the `vm` crate. It knows no source language.
//!
//! A front end drives a [`Builder`], which folds constants, keeps variables in registers and reuses
//! loaded values as it goes. The [`Pass`]es then settle which accesses a compiler would issue, and
//! [`emit`] writes warp code that computes their addresses and nothing else.

mod access;
mod alias;
mod array;
mod builder;
mod emit;
mod graph;
mod ids;
pub mod limits;
mod passes;
mod print;
mod slope;
mod span;
mod timing;
mod values;
mod verify;

pub use access::{Access, Disposition, Extent, Word};
pub use array::{Array, ArrayKind, Element, ElementField};
pub use builder::{
    Alignment, BuildError, Builder, Checkpoint, Declaration, Leaf, Location, LoopKey, Opaque,
    RolledLoop, Spills, VariableScope,
};
pub use emit::{Constant, Emitted, SitePart, UnknownValue, emit, emit_timed};
pub use graph::{Axis, Coordinate, Graph, Input, Node, Op, PhiInput, Routine, Uncounted};
pub use ids::{AccessId, ArrayId, ArraySet, InputId, Label, LoopId, Value, ValueNumber};
pub use passes::{NVCC_PASSES, Pass, Target, run_passes};
pub use print::Listing;
pub use slope::{Slope, slopes};
pub use span::{FileId, Span};
pub use timing::{Effort, Flight, Stretch};
pub use verify::{Violation, verify};
