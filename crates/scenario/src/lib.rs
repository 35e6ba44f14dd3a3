//! What the user asked for, and running it to a report.
//!
//! A [`State`] is a link: a [`Scenario`] and a [`View`] of it. A [`Focus`] traces one warp of the scenario, a [`Job`]
//! runs its whole launch, and a [`Sweep`] varies it for a chart. [`words`] says what came out.

mod access;
mod comparison;
mod dictionary;
mod element;
mod findings;
mod flow;
mod focus;
mod job;
pub mod json;
mod matrix;
mod measured;
mod metric;
mod patterns;
mod problem;
mod scene;
mod source;
mod state;
mod statement;
mod sweep;
mod timing;
pub mod words;

pub use comparison::*;
pub use dictionary::*;
pub use element::*;
pub use findings::*;
pub use flow::*;
pub use focus::*;
pub use job::*;
pub use matrix::*;
pub use metric::*;
pub use patterns::*;
pub use problem::*;
pub use scene::*;
pub use source::*;
pub use state::*;
pub use sweep::*;
pub use timing::*;
