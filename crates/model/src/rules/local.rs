//! Local memory: the lanes' arrays are interleaved a 32-bit word at a time, then served like global memory.

use crate::{Instruction, LINE, Request};

/// The requests that the hardware sees: word `w` of lane `l` lies at `w × 128 + l × 4`.
pub fn interleave(request: &Request) -> impl Iterator<Item = Request> {
    let width = request.instruction.width;
    let instruction = Instruction { width: width.min(4), ..request.instruction };
    (0..u64::from(width.div_ceil(4))).map(move |piece| {
        let address = |lane: usize| {
            let offset = request.addresses[lane];
            (offset / 4 + piece).wrapping_mul(LINE).wrapping_add(lane as u64 * 4 + offset % 4)
        };
        Request { instruction, active: request.active, addresses: std::array::from_fn(address) }
    })
}
