//! Requests in; steps, transactions, cache events, counters and time out.
//!
//! A [`Machine`] serves [`Request`]s by its generation's rule and adds what happened to a
//! [`Tally`]. [`Trace`] records the same work a step at a time, and a [`Counter`] turns tallies
//! into what a profiler prints. A [`Prediction`] turns them into time.

mod cache;
mod capability;
mod cards;
mod class;
mod counters;
mod footprint;
mod fragment;
mod generation;
mod gpu;
mod grade;
mod hierarchy;
mod ideal;
mod latency;
mod limits;
mod machine;
mod occupancy;
mod path;
mod plan;
mod request;
mod rules;
mod shape;
pub mod source;
mod spelling;
mod tally;
mod time;
mod trace;
mod transfer;

pub use capability::Capability;
pub use cards::Card;
pub use class::{Class, Totals};
pub use counters::{
    Absence, Availability, Counter, CounterGroup, Formula, Profiler, Reading, Sum, Term, Tool,
    Topic,
};
pub use fragment::{Fragment, FragmentAccess, FragmentElement, MatrixOffset, Role};
pub use generation::Generation;
pub use gpu::Gpu;
pub use grade::Grade;
pub use hierarchy::Landing;
pub use latency::Latency;
pub use machine::{Machine, Place};
pub use occupancy::{Occupancy, OccupancyLimit};
pub use path::Path;
pub use request::{
    ARRAY_SPAN, CacheMode, Form, Instruction, LINE, Lanes, Op, Request, SECTOR, Space, WARP,
    each_lane, lane_groups, lowest_lane,
};
pub use rules::Banks;
pub use shape::{Shape, place_name};
pub use spelling::{squash, suggest};
pub use tally::{Count, Tally, WeightedTally, ratio};
pub use time::{
    AtomicKind, Bar, ByLimit, Instructions, Limit, Load, Prediction, SiteLoad, SiteTime, Wait,
};
pub use trace::{Cell, Event, Failure, Served, Step, Trace};
pub use transfer::Transfer;
