//! One file for each view.

mod compare;
mod dictionary;
mod explore;
mod kernel;
mod lessons;
mod reference;
mod slide;

pub use self::kernel::kernel;
pub use compare::Compare;
pub use dictionary::Dictionary;
pub use explore::explore;
pub use lessons::lessons;
pub use slide::{leave_button, slide};
