//! Runs compiled kernels a warp at a time and yields their memory requests. It knows nothing of C.

mod code;
mod evaluator;
mod fault;
mod launch;
mod memory;
mod operator;
mod pacing;
mod ramp;
mod random;
mod registers;
mod request;
mod row;
mod scalar;
#[cfg(test)]
mod tests;
mod thread_indices;
mod warp;

pub use code::{
    Access, Action, BLOCK_IDX, Code, ELEMENT, FIRST_FREE, Issued, Register, Step, THREAD_IDX,
};
pub use evaluator::Evaluator;
pub use fault::{Fault, Problem};
pub use launch::{Launch, MAX_BLOCK_WORK};
pub use memory::{Change, Contents, MAX_WRITTEN_BYTES, Region, pointer_to};
pub use operator::Operator;
pub use pacing::{Pace, Probe};
pub use random::Random;
pub use scalar::Scalar;
