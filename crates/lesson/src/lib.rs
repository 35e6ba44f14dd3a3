//! Lessons: text files in, pages with the model's numbers out.
//!
//! [`Lesson::parse`] reads a file into [`Page`]s. A page starts a [`State`](scenario::State), a
//! [`Sheet`] is its text with every placeholder filled in, and a [`Goal`] judges the reader's
//! attempt at a challenge.

mod challenge;
mod course;
mod fingerprint;
mod glossary;
mod library;
mod number;
mod on_show;
mod page;
mod parse;
mod prose;
mod quantity;
mod record;
mod sheet;
mod written;

pub use challenge::{Foul, Goal, Measure, Standing};
pub use course::{Slide, Slot, running_order};
pub use fingerprint::Fingerprint;
pub use glossary::{define, glossary};
pub use library::{FILES, find, lessons, library, named, open};
pub use number::{Number, Unit};
pub use on_show::subject_on_show;
pub use page::{Block, Fault, Figure, Guess, Lesson, Page, Part, Variant, WrittenChoice, changed};
pub use prose::{Prose, Span};
pub use record::{Entry, Progress, Record};
pub use sheet::{Sheet, Version};
pub use written::{MAX_LESSON_BYTES, MAX_PAGES, written};
