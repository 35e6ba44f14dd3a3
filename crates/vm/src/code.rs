//! Compiled code, and what running it yields.
//!
//! A warp goes through the steps in order. Lanes that take a branch wait at its label, which is
//! always ahead, until the others arrive. Only the end of a loop goes back.
//!
//! Steps write every lane of their result, active or not. So code must be in SSA form, and a value
//! that lanes carry past a label must be one of their branch's copies.

use std::ops::Range;

use model::Instruction;

use crate::{Operator, Probe, Scalar};

pub type Register = u32;

/// The first of three registers that hold `threadIdx`.
pub const THREAD_IDX: Register = 0;
/// The first of three registers that hold `blockIdx`.
pub const BLOCK_IDX: Register = 3;
/// Holds `i` while a formula gives an array's contents.
pub const ELEMENT: Register = 6;
/// The first of three registers in which ramps are materialised, lane by lane.
pub(crate) const SCRATCH: Register = 7;
/// The first register that steps may write.
pub const FIRST_FREE: Register = 10;

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub steps: Vec<Step>,
    pub accesses: Vec<Access>,
    /// The steps of each loop, from just after its [`Action::Enter`].
    pub loops: Vec<Range<u32>>,
    /// How many labels there are.
    pub labels: u32,
    /// The registers from this one on hold the launch's constants.
    pub first_constant: Register,
    /// How many of each its probes name.
    pub stretches: u32,
    pub pacers: u32,
    pub watches: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub action: Action,
    /// Never one of `from`, except in a [`Probe::Advance`].
    pub to: Register,
    pub from: [Register; 3],
    /// What a [`Fault`](crate::Fault) in this step reports as its place.
    pub place: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// The operands must be values of the type, except for a shift's distance.
    Compute(Operator, Scalar),
    Copy,
    /// Lanes whose `from[0]` is zero do the next `copies` steps, then wait at the label.
    /// If that leaves no lane, the warp goes on at step `idle`.
    Branch {
        label: u32,
        copies: u32,
        idle: u32,
    },
    /// Lanes waiting at the label join in. If there is still no lane, the warp goes on at
    /// step `idle`.
    Land {
        label: u32,
        idle: u32,
    },
    /// Starts counting this loop's iterations from 0.
    Enter(u32),
    /// Goes back to this loop's first step.
    Repeat(u32),
    /// Yields this access's request for the pointers `from[0] + from[1] * from[2]`, where
    /// `from[2]` is a constant. It moves no data. For a half of a `cp.async`, `from[2]` is zero and
    /// `from[1]` holds the pointers of the other half.
    Issue(u32),
    /// Loads from `from[0]`. It yields no request.
    Read(Scalar),
    /// Stores `from[1]` at `from[0]`.
    Write(Scalar),
    /// An atomic update by `from[1]`. [`Operator::Equal`] makes it a compare-and-swap, with
    /// `from[2]` the new value.
    Update(Operator, Scalar),
    /// `from[0]` of the lane that `from[1]` names.
    Shuffle,
    /// The set of active lanes whose `from[0]` is not zero.
    Ballot,
    Barrier,
    /// Stops, with `from[0]` as the value of an expression.
    Output,
    Probe(Probe),
}

/// A memory instruction.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub instruction: Instruction,
    /// With `part`, copied to each request's [`Issued`].
    pub site: u32,
    pub part: u8,
    /// Added to every pointer.
    pub offset: i64,
    /// The regions that it may touch, one bit each.
    pub regions: u64,
    /// It is issued only on the first iteration of this loop.
    pub once: Option<u32>,
}

/// Where a request came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Issued {
    pub site: u32,
    /// Which instruction of a split type, from 0.
    pub part: u8,
    pub block: u64,
    pub warp: u32,
    /// How many barriers the block has passed.
    pub phase: u32,
    /// How many requests it stands for. That is 1 unless a loop is shortened.
    pub weight: f64,
}
