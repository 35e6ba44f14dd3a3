//! Requests in; steps, transactions, cache events and counters out.

mod request;
mod shape;

pub use request::*;
pub use shape::*;
