//! Index expressions and CUDA source in; requests out.
#![allow(dead_code)]

mod diagnostic;
mod index;
pub mod limits;
mod syntax;
mod types;

pub use diagnostic::{Diagnostic, Origin, line_of};
pub use index::{BoundIndex, Index};
