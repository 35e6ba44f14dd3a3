//! Results in plain words. The page, the exports and the command line all speak through here.

mod arithmetic;
mod narration;
mod numbers;
mod verdict;

pub use arithmetic::*;
pub use narration::*;
pub use numbers::*;
pub use verdict::*;
