//! One file for each view.

mod compare;
mod dictionary;
mod explore;
mod kernel;
mod lessons;
mod reference;

pub use self::kernel::kernel;
pub use compare::Compare;
pub use dictionary::Dictionary;
pub use explore::explore;
pub use lessons::lessons;
