//! Requests in; steps, transactions, cache events and counters out.
//!
//! A [`Machine`] serves [`Request`]s by its generation's rule and adds what happened to a [`Tally`].
//! [`Trace`] records the same work a step at a time, and a [`Counter`] turns tallies into what a profiler prints.

mod cache;
mod cards;
mod counters;
mod generation;
mod gpu;
mod grade;
mod hierarchy;
mod latency;
mod machine;
mod names;
mod plan;
mod request;
mod rules;
mod shape;
mod tally;
mod trace;

pub use cards::{CARDS, Card};
pub use counters::*;
pub use generation::*;
pub use gpu::*;
pub use grade::*;
pub use hierarchy::{Landing, Path};
pub use latency::*;
pub use machine::{Machine, Place};
pub use names::{squash, suggest};
pub use plan::Transfer;
pub use request::*;
pub use rules::Banks;
pub use shape::*;
pub use tally::*;
pub use trace::*;
