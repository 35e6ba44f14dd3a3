//! Lessons: text files in, pages with the model's numbers out.
//!
//! [`Lesson::parse`] reads a file into [`Page`]s. A page starts a [`State`](scenario::State), a
//! [`Sheet`] is its text with every placeholder filled in, and a [`Goal`] judges the reader's
//! attempt at a challenge.

mod answers;
mod challenge;
mod checker;
mod course;
mod fingerprint;
mod glossary;
mod handout;
mod library;
mod marking;
mod number;
mod on_show;
mod page;
mod parse;
mod prose;
mod quantity;
mod record;
mod sheet;
mod spreadsheet;
mod submission;
mod written;

pub use answers::Answers;
pub use challenge::{Foul, Goal, Judge, Measure, Standing};
pub use checker::Checker;
pub use course::{Slide, Slot, running_order};
pub use fingerprint::Fingerprint;
pub use glossary::{define, glossary};
pub use library::{FILES, find, lessons, library, named, open};
pub use marking::{Mark, Marker, Outcome};
pub use number::{Number, Unit};
pub use on_show::subject_on_show;
pub use page::{Block, Fault, Figure, Guess, Lesson, Page, Part, Variant, WrittenChoice, changed};
pub use prose::{Prose, Span, plain};
pub use record::{Entry, Progress, Record};
pub use sheet::Sheet;
pub use spreadsheet::spreadsheet;
pub use submission::{
    FROM_A_LINK, MAX_NAME, MAX_SUBMISSION_BYTES, MAX_SUBMISSIONS, Submission, Work, is_lesson_file,
};
pub use written::{MAX_LESSON_BYTES, MAX_PAGES, STARTER, check_size, title_of, written};
