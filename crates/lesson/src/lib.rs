//! Lessons: text files in, pages with the model's numbers out.
//!
//! [`Lesson::parse`] reads a file into [`Page`]s. A page starts a [`State`](scenario::State), a [`Sheet`] is its text
//! with every placeholder filled in, and a [`Goal`] judges the reader's attempt at a challenge.

mod challenge;
mod glossary;
mod library;
mod parse;
mod prose;
mod quantity;
mod sheet;

pub use challenge::*;
pub use glossary::*;
pub use library::*;
pub use parse::*;
pub use prose::*;
pub use quantity::*;
pub use sheet::*;
