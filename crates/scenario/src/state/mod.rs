//! Everything that a link holds, as text keys and values.

mod link;
mod scenario;
mod text;
mod view;

pub use link::*;
pub use scenario::*;
pub use text::{Choice, Pairs, dimensions, integer, lookup, set_pair};
pub use view::*;
