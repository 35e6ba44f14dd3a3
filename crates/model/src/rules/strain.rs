//! What a request costs in time beyond what profilers count: its turns at L1's banks and at the
//! atomic units. Only a machine that is [timing](crate::Machine::timing) works these out.

use super::shared;
use crate::plan::Plan;
use crate::{
    Banks, Count, Form, Generation, Gpu, Instruction, Op, Request, SECTOR, Space, each_lane,
};

/// L1 looks up this many lines' tags in a cycle.
const TAGS_PER_WAVEFRONT: u64 = 4;

/// Adds the strain to the plan that the request's rule has made.
pub(crate) fn add(gpu: Gpu, request: &Request, plan: &mut Plan) {
    let Instruction { space, op, form, .. } = request.instruction;
    let transfers = plan.tally[Count::Transfers];
    let wavefronts = match (space, gpu.generation()) {
        (Space::Shared | Space::Constant, _) => plan.tally[Count::Passes],
        (_, Generation::Volta) if form == Form::Plain => {
            bank_wavefronts(gpu, request).max(transfers.div_ceil(TAGS_PER_WAVEFRONT))
        }
        _ => transfers,
    };
    let atomic_turns = match (op, space) {
        (Op::Load | Op::Store, _) => 0,
        (_, Space::Shared) => bank_turns(gpu, request),
        _ => sector_turns(request),
    };
    plan.tally.add_strain(wavefronts, atomic_turns);
}

/// From Volta on, L1 is the same memory as shared, and global words conflict in its banks too.
fn bank_wavefronts(gpu: Gpu, request: &Request) -> u64 {
    let Instruction { op, width, .. } = request.instruction;
    let piece = width.min(gpu.widest_word(Space::Shared));
    let as_shared = Request { instruction: Instruction::new(Space::Shared, op, piece), ..*request };
    let mut plan = Plan::default();
    shared::serve(gpu, &as_shared, &mut plan);
    plan.tally[Count::Passes] * u64::from(width / piece)
}

/// A bank updates one lane's word at a time, even if several lanes name the same word.
fn bank_turns(gpu: Gpu, request: &Request) -> u64 {
    let banks = Banks::of(gpu);
    let mut lanes = [0; crate::WARP];
    for lane in each_lane(request.active) {
        lanes[banks.bank(request.addresses[lane])] += 1;
    }
    lanes.into_iter().max().unwrap_or(0)
}

/// L2 updates a sector's words together, so each sector takes a turn for every lane that names its
/// most popular word.
fn sector_turns(request: &Request) -> u64 {
    let mut words: Vec<u64> = request.active_addresses().collect();
    words.sort_unstable();
    let turns = |sector: &[u64]| sector.chunk_by(u64::eq).map(<[u64]>::len).max().unwrap_or(0);
    words.chunk_by(|a, b| a / SECTOR == b / SECTOR).map(turns).sum::<usize>() as u64
}
