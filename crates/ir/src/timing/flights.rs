//! Which loads from global and local memory a warp waits for together.
//!
//! A value's depth is the number of trips to memory, one after another, that come before it. Loads
//! of one depth are one flight.

use index_vec::{IndexVec, index_vec};
use model::Space;

use super::cost::hides_a_branch;
use super::counted::{CountedLoop, Motion};
use super::{Flight, Kernel};
use crate::graph::between;
use crate::{Access, AccessId, Op, SitePart, Value};

/// More loads than this would not leave registers for the rest.
const MOST_IN_FLIGHT: usize = 32;
/// How many stores back a load looks for one that it must follow.
const STORES_SEARCHED: usize = 64;

pub(super) fn of(
    kernel: &Kernel,
    loops: &[CountedLoop],
    stretch_of: &IndexVec<Value, usize>,
    site_of: &dyn Fn(AccessId) -> SitePart,
) -> Vec<Flight> {
    let graph = kernel.graph;
    let mut flights: Vec<Flight> = Vec::new();
    let mut depths: IndexVec<Value, usize> = index_vec![0; graph.nodes.len()];
    let mut stores: Vec<&Access> = Vec::new();
    // No later load starts before this depth.
    let mut floor = 0;
    let mut sweep = 0;
    let mut sweep_end = Value::ZERO;
    for (value, node) in graph.nodes.iter_enumerated() {
        let inputs = graph.inputs_of(value).iter().map(|input| input.value);
        let operands = graph.operands(value).chain(inputs);
        let mut depth = operands.map(|operand| depths[operand]).max().unwrap_or(0);
        if let Op::LoopStart(id) = node.op
            && value > sweep_end
        {
            sweep += 1;
            sweep_end = kernel.places.loop_ends[id];
        }
        match node.op {
            _ if !kernel.compiled.runs[value] => {}
            Op::Barrier | Op::Fence(_) | Op::LoopStart(_) | Op::LoopEnd(_) => floor = flights.len(),
            Op::BranchUnless(..) => floor = floor.max(depth),
            _ if hides_a_branch(graph, value) => floor = floor.max(depth),
            Op::Access(id) if matches!(graph.accesses[id].space, Space::Global | Space::Local) => {
                let access = &graph.accesses[id];
                let recent = stores.iter().rev().take(STORES_SEARCHED);
                let before = recent.filter(|store| graph.may_alias(&store.extent, &access.extent));
                depth = before.map(|store| depths[store.node]).fold(depth.max(floor), usize::max);
                if access.writes() {
                    stores.push(access);
                }
                let is_awaited = matches!(access.op, model::Op::Load | model::Op::Atomic);
                if is_awaited && access.is_issued() && access.once_in.is_none() {
                    while flights.get(depth).is_some_and(|it| it.loads.len() >= MOST_IN_FLIGHT) {
                        depth += 1;
                    }
                    if depth == flights.len() {
                        let around = loops.iter().rfind(|counted| counted.holds(value));
                        let overlap = around.map_or(1.0, |it| overlap(kernel, it, access));
                        let entry = around.map_or(0, |it| stretch_of[it.start]);
                        flights.push(Flight { overlap, entry, sweep, ..Flight::default() });
                    }
                    let site = site_of(id).site as usize;
                    flights[depth].loads.push((site, stretch_of[value]));
                    if depths[access.base] > 0 {
                        flights[depth].gathers.push(site);
                    }
                    depth += 1;
                }
            }
            _ => {}
        }
        depths[value] = depth;
    }
    flights
}

/// The iterations whose load can be issued before the first one's answer is back.
fn overlap(kernel: &Kernel, counted: &CountedLoop, load: &Access) -> f64 {
    let graph = kernel.graph;
    let holds_it_back = |value: Value| match graph[value].op {
        Op::Access(id) => {
            let store = &graph.accesses[id];
            store.is_issued() && store.writes() && graph.may_alias(&store.extent, &load.extent)
        }
        // An address that is handed from one iteration to the next, as in a linked list.
        Op::Phi { .. } => {
            let is_carried = graph.inputs_of(value).iter().any(|input| input.from == counted.end);
            is_carried && kernel.live.used[value] && counted.motion(value) == Motion::Uneven
        }
        _ => false,
    };
    if between(counted.start, counted.end).any(holds_it_back) {
        1.0
    } else {
        counted.unrolling(kernel)
    }
}
