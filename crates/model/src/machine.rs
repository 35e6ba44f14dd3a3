//! A whole chip: it applies the generation's rule to each request and lands the transfers in its
//! caches.

use crate::cache::FIBONACCI;
use crate::hierarchy::Hierarchy;
use crate::plan::{Note, Notes, Plan};
use crate::rules::{self, constant, local, strain};
use crate::{
    Event, Form, Gpu, Instruction, LINE, Lanes, Path, Request, Served, Space, Step, Tally, Trace,
    WARP, each_lane, lowest_lane,
};

/// Plans that are kept, in a table indexed by [`slot_of`].
const KEPT_PLANS: usize = 256;
/// A new plan with more transfers than this is scattered enough to be worth prefetching.
const FEW_TRANSFERS: usize = 4;
/// Local memory starts at this line, above every array, and each resident warp has so many lines.
const LOCAL_ORIGIN: u64 = 1 << 50;
const LOCAL_LINES_PER_WARP: u64 = 1 << 20;
/// Blocks run one at a time, and none has more warps than this.
const WARPS_PER_SM: u64 = 32;

/// Which warp of a launch issues a request. Blocks are dealt to SMs in turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub block: u64,
    pub warp: u32,
}

/// A request and its plan, kept because a launch mostly repeats a few shapes at new addresses.
#[derive(Debug)]
struct KeptPlan {
    request: Request,
    path: Path,
    plan: Plan,
}

#[derive(Debug)]
pub struct Machine {
    gpu: Gpu,
    hierarchy: Hierarchy,
    /// Empty until the first request, since a trace needs none.
    plans: Vec<Option<Box<KeptPlan>>>,
    /// The latest block and its SM, which saves a division for each request.
    block: u64,
    sm: usize,
    is_timing: bool,
}

impl Machine {
    /// A chip with empty caches.
    pub fn new(gpu: Gpu) -> Self {
        let hierarchy = Hierarchy::new(gpu);
        Self { gpu, hierarchy, plans: Vec::new(), block: 0, sm: 0, is_timing: false }
    }

    /// The same, which also counts wavefronts in L1 and turns at atomic units. That is slower.
    pub fn timing(gpu: Gpu) -> Self {
        Self { is_timing: true, ..Self::new(gpu) }
    }

    /// Serves a request and adds what happened to `tally`. One with no active lane is never issued.
    pub fn issue(&mut self, place: Place, request: &Request, tally: &mut Tally) {
        for_each_issued(self.gpu, request, |issued| self.serve(place, issued, tally));
    }

    fn serve(&mut self, place: Place, request: &Request, tally: &mut Tally) {
        let (sm, origin) = self.locate(place, request.instruction);
        if self.plans.is_empty() {
            self.plans.resize_with(KEPT_PLANS, || None);
        }
        let slot = &mut self.plans[slot_of(request)];
        let shift = slot.as_deref().and_then(|kept| shift_between(&kept.request, request));
        let kept = slot.get_or_insert_with(|| {
            Box::new(KeptPlan { request: *request, path: Path::Direct, plan: Plan::default() })
        });
        if shift.is_none() {
            kept.request = *request;
            kept.path = Path::of(self.gpu, request.instruction);
            kept.plan.transfers.clear();
            kept.plan.tally = Tally::default();
            rules::apply(self.gpu, kept.path, request, &mut kept.plan);
            if self.is_timing {
                strain::add(self.gpu, request, &mut kept.plan);
            }
        }
        *tally += &kept.plan.tally;

        let origin = origin.wrapping_add_signed(shift.unwrap_or(0) / LINE as i64);
        let transfers = &kept.plan.transfers;
        let mut port = self.hierarchy.port(sm, kept.path, request.instruction.op);
        if shift.is_none() && transfers.len() > FEW_TRANSFERS {
            port.prefetch(transfers.iter().map(|transfer| transfer.line.wrapping_add(origin)));
        }
        port.land_all(origin, transfers, tally, |_, _| {});
    }

    /// Serves the requests of one access like [`Machine::issue`], and records every step.
    pub fn trace(&mut self, place: Place, instruction: Instruction, requests: &[Request]) -> Trace {
        let gpu = self.gpu;
        let path = Path::of(gpu, instruction);
        let mut issued = Vec::new();
        for request in requests {
            for_each_issued(gpu, request, |request| issued.push(*request));
        }
        let (sm, origin) = self.locate(place, instruction);
        let mut port = self.hierarchy.port(sm, path, instruction.op);
        let mut trace = Trace { gpu, instruction, path, served: Vec::new(), steps: Vec::new() };
        // Earlier requests, and every landing so far.
        let mut counted = Tally::default();
        for (number, request) in issued.into_iter().enumerate() {
            let mut plan = Plan { notes: Some(Notes::default()), ..Plan::default() };
            rules::apply(gpu, path, &request, &mut plan);
            let notes = plan.notes.unwrap_or_default();
            let mut transfers = Vec::new();
            for Note { event, lanes, mut tally } in notes.steps {
                if let Event::Send { first, count } = event {
                    let sent = &plan.transfers[first..first + count];
                    port.land_all(origin, sent, &mut counted, |transfer, landing| {
                        transfers.push((transfer, landing));
                    });
                }
                tally += &counted;
                trace.steps.push(Step { request: number, event, lanes, tally });
            }
            counted += &plan.tally;
            trace.served.push(Served { request, transfers, cells: notes.cells });
        }
        let request = trace.served.len().saturating_sub(1);
        trace.steps.push(Step { request, event: Event::Done, lanes: 0, tally: counted });
        trace
    }

    /// The SM that runs a warp, and the line at which the instruction's addresses start.
    #[inline]
    fn locate(&mut self, place: Place, instruction: Instruction) -> (usize, u64) {
        if place.block != self.block {
            self.block = place.block;
            self.sm = (place.block % u64::from(self.gpu.card.sms)) as usize;
        }
        if instruction.space != Space::Local {
            return (self.sm, 0);
        }
        let resident_warp = self.sm as u64 * WARPS_PER_SM + u64::from(place.warp);
        (self.sm, LOCAL_ORIGIN + resident_warp * LOCAL_LINES_PER_WARP)
    }
}

/// Passes on the requests that the hardware sees for one instruction of a program.
#[inline(always)]
fn for_each_issued(gpu: Gpu, request: &Request, mut issue: impl FnMut(&Request)) {
    if request.active == 0 {
        return;
    }
    match request.instruction.space {
        Space::Local => local::interleave(request).for_each(|word| issue(&word)),
        Space::Constant if constant::is_too_wide(gpu, request.instruction) => {
            constant::split(request).for_each(|piece| issue(&piece));
        }
        Space::Global | Space::Shared | Space::Constant => issue(request),
    }
}

/// Where a request's plan is kept: a hash of what stays the same when the request moves whole.
/// Two shapes in one slot only cost time, since [`shift_between`] compares every lane.
#[inline]
fn slot_of(request: &Request) -> usize {
    let Request { instruction, active, addresses, .. } = request;
    let first = addresses[lowest_lane(*active)];
    let last = addresses[(Lanes::BITS - 1 - active.leading_zeros()) as usize % WARP];
    let phase = first & (rules::period(instruction.space) - 1);
    let kind =
        u64::from(instruction.width) << 4 | (instruction.op as u64) << 2 | instruction.space as u64;
    // Each field starts above the usual values of the one before.
    let key = phase ^ kind << 8 ^ last.wrapping_sub(first) << 18 ^ u64::from(*active) << 32;
    (key.wrapping_mul(FIBONACCI) >> (u64::BITS - KEPT_PLANS.ilog2())) as usize
}

/// The distance by which `new` is `old` moved whole, if that leaves its plan the same.
#[inline]
fn shift_between(old: &Request, new: &Request) -> Option<i64> {
    let distance = |lane: usize| new.addresses[lane].wrapping_sub(old.addresses[lane]);
    let shift = distance(lowest_lane(new.active));
    let same = old.instruction == new.instruction
        && old.active == new.active
        && shift & (rules::period(new.instruction.space) - 1) == 0
        && match new.active {
            // Without an early exit, the full warp's test becomes vector code.
            Lanes::MAX => (0..WARP).fold(0, |odd, lane| odd | distance(lane) ^ shift) == 0,
            active => each_lane(active).all(|lane| distance(lane) == shift),
        };
    // On 1.0 an idle first octet can put a 16-byte half-warp's block below address 0, which no
    // shift preserves.
    let movable = shift == 0 || new.active == Lanes::MAX || new.instruction.width != 16;
    let same_partner = || new.instruction.form != Form::Copy || partner_moves_whole(old, new);
    (same && movable && same_partner()).then_some(shift as i64)
}

#[inline(never)]
fn partner_moves_whole(old: &Request, new: &Request) -> bool {
    let distance = |lane: usize| new.partner[lane].wrapping_sub(old.partner[lane]);
    let shift = distance(lowest_lane(new.active));
    u64::from(shift) % LINE == 0 && each_lane(new.active).all(|lane| distance(lane) == shift)
}
