//! Compiled code, and what running it yields.
//!
//! A warp goes through the steps in order. Lanes that take a branch wait at its label, which is always ahead,
//! until the others arrive. Only the end of a loop goes back.

use std::ops::Range;

use model::Instruction;

use crate::{Operator, Scalar};

pub type Register = u32;

/// The first of three registers that hold `threadIdx`.
pub const THREAD_IDX: Register = 0;
/// The first of three registers that hold `blockIdx`.
pub const BLOCK_IDX: Register = 3;
/// Holds `i` while a formula gives an array's contents.
pub const ELEMENT: Register = 6;
/// The first of three registers in which operands are spelt out lane by lane.
pub(crate) const SCRATCH: Register = 7;
/// The first register that steps may write.
pub const FIRST_FREE: Register = 10;

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub steps: Vec<Step>,
    pub accesses: Vec<Access>,
    /// The steps of each loop.
    pub loops: Vec<Range<u32>>,
    pub labels: u32,
    /// The registers from this one on hold the launch's constants.
    pub first_constant: Register,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub action: Action,
    /// Never one of `from`.
    pub to: Register,
    pub from: [Register; 3],
    /// What a [`Fault`] in this step reports as its place.
    pub place: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Compute(Operator, Scalar),
    Copy,
    /// Lanes whose `from[0]` is zero do the next `copies` steps, then wait at the label.
    /// If that leaves no lane, the warp goes on at step `idle`.
    Branch {
        label: u32,
        copies: u32,
        idle: u32,
    },
    /// Lanes waiting at the label join in. If there is still no lane, the warp goes on at step `idle`.
    Land {
        label: u32,
        idle: u32,
    },
    Enter(u32),
    Repeat(u32),
    /// Yields this access's request for the pointers `from[0] + from[1] * from[2]`. It moves no data.
    Issue(u32),
    Read(Scalar),
    /// Stores `from[1]` at `from[0]`.
    Write(Scalar),
    /// An atomic update by `from[1]`. [`Operator::Equal`] makes it a compare-and-swap, with `from[2]` the new value.
    Update(Operator, Scalar),
    /// `from[0]` of the lane that `from[1]` names.
    Shuffle,
    /// The set of active lanes whose `from[0]` is not zero.
    Ballot,
    Barrier,
    /// Stops, with `from[0]` as the value of an expression.
    Output,
}

/// A memory instruction.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub instruction: Instruction,
    pub site: u32,
    pub part: u8,
    /// Added to every pointer.
    pub offset: i64,
    /// The regions that it may touch, one bit each.
    pub regions: u64,
    /// It is issued only on the first turn of this loop.
    pub once: Option<u32>,
}

/// Where a request came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Issued {
    pub site: u32,
    /// Which instruction of a split type, from 0.
    pub part: u8,
    pub block: u64,
    pub warp: u32,
}

/// Why a thread could not go on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    pub problem: Problem,
    pub place: u32,
    pub block: u64,
    pub warp: u32,
    pub lane: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Problem {
    DivisionByZero,
    /// The formula for this region's contents divided by zero for this element.
    Formula {
        region: usize,
        element: i64,
    },
    Outside {
        region: usize,
        offset: i64,
    },
    Misaligned {
        region: usize,
        offset: i64,
        width: u8,
    },
    /// A pointer into none of the access's regions.
    Stray,
    /// Shared memory was read before any thread wrote it.
    Unwritten {
        region: usize,
    },
    TooMuchWritten,
    Endless,
}
