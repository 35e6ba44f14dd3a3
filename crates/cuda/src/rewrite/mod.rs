//! Rewriting a kernel in its author's own text, names and indentation.
//!
//! Each rule looks for a form in the syntax tree and proposes edits. None of them proves anything:
//! the caller compiles the result, times it and compares what it writes with the original's.

mod advice;
mod blocks;
mod edit;
mod elementwise;
mod host;
mod interleave;
mod kernel;
mod neighbours;
mod relaunch;
mod stage;
mod tile;
mod tree;
mod vector;

pub use self::blocks::PLANE_BLOCK;
pub use self::edit::{TextEdit, apply_edits, edited};
pub use self::kernel::Rewriter;
pub use self::relaunch::Relaunch;
pub use self::tile::{Swizzle, Tile};

/// Edits to a kernel, and the launch that it then needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    pub edits: Vec<TextEdit>,
    pub relaunch: Relaunch,
}

impl Rewrite {
    /// One that leaves the launch as it is.
    pub fn in_place(edits: Vec<TextEdit>) -> Self {
        Self { edits, relaunch: Relaunch::Same }
    }
}
