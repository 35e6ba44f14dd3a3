//! How each generation turns a request into transfers. Every rule is written once, here, and none
//! looks at a cache.
//!
//! A rule may depend on where addresses lie within [`period`] bytes and on their distances, and on
//! nothing else. The same holds for a copy's partner addresses.

pub(crate) mod constant;
pub(crate) mod copy;
mod fermi;
pub(crate) mod g80;
mod gt200;
pub(crate) mod local;
mod maxwell;
mod shared;
pub(crate) mod strain;
mod volta;

pub use shared::Banks;

use crate::footprint::Footprint;
use crate::plan::Plan;
use crate::{
    Count, Event, Form, Generation, Gpu, LINE, Lanes, Op, Path, Request, Space, WARP, lane_groups,
};

const HALF_WARP: usize = 16;
const OCTET: usize = 8;

/// Moving every address of a request by a multiple of this moves its plan unchanged.
pub(crate) fn period(space: Space) -> u64 {
    if space == Space::Shared { shared::WIDEST_ROW } else { LINE }
}

pub(crate) fn apply(gpu: Gpu, path: Path, request: &Request, plan: &mut Plan) {
    let instruction = request.instruction;
    debug_assert!(request.active != 0 && instruction.width.is_power_of_two());
    let warp = Footprint::of(request, request.active);
    plan.tally[Count::Requests] += 1;
    plan.tally[Count::Asked] += asked_bytes(request, request.active);
    plan.tally[Count::Wanted] += warp.wanted;
    plan.note(request.active, Event::Issue);
    if instruction.space == Space::Local {
        plan.note(request.active, Event::Interleave);
    }
    let is_load = instruction.op == Op::Load;
    let is_copy = instruction.form == Form::Copy;
    match (instruction.space, gpu.generation()) {
        (Space::Shared, Generation::Volta) if is_copy => copy::store(gpu, request, plan),
        (Space::Global, Generation::Volta) if is_copy && copy::bypasses_l1(request) => {
            copy::load(request, plan);
        }
        (Space::Shared, _) => shared::serve(gpu, request, plan),
        (Space::Constant, _) => constant::serve(gpu, request, plan),
        (_, Generation::G80) => g80::serve(request, plan),
        (_, Generation::Gt200) => gt200::serve(request, &warp, plan),
        (_, Generation::Fermi | Generation::Kepler) => {
            fermi::serve(request, &warp, is_load && path == Path::L1Lines, plan);
        }
        (_, Generation::Maxwell | Generation::Pascal) if is_load => {
            maxwell::load(request, &warp, plan);
        }
        (_, Generation::Maxwell | Generation::Pascal) => maxwell::store(request, &warp, plan),
        (_, Generation::Volta) => volta::serve(&warp, plan),
    }
}

/// The bytes that some lanes ask for, whether or not they share words.
fn asked_bytes(request: &Request, lanes: Lanes) -> u64 {
    u64::from(lanes.count_ones()) * u64::from(request.instruction.width)
}

/// The active lanes of each run of `size` lanes that has any, with the run's number.
fn busy_groups(request: &Request, size: usize) -> impl Iterator<Item = (usize, Lanes)> {
    let active = request.active;
    lane_groups(size).map(move |group| group & active).enumerate().filter(|&(_, lanes)| lanes != 0)
}

/// How many lanes' words fill 128 bytes: the whole warp up to 4 B, half of it for 8 B, an octet
/// for 16 B.
fn lanes_per_line(request: &Request) -> usize {
    (LINE as usize / usize::from(request.instruction.width)).min(WARP)
}

/// Those of some lanes that pass a test.
fn lanes_where(lanes: Lanes, test: impl Fn(usize) -> bool) -> Lanes {
    crate::each_lane(lanes).filter(|&lane| test(lane)).fold(0, |set, lane| set | 1 << lane)
}
