//! The kernel cut at each simulated branch and label, with what each piece costs.

use index_vec::{IndexVec, index_vec};
use model::Instructions;
use rustc_hash::FxHashMap;

use super::cost::{self, ARITHMETIC_CYCLES};
use super::counted::{CountedLoop, Motion};
use super::{Kernel, Stretch};
use crate::{Label, Op, Value};

/// Setting up the stack and the memory descriptor, and leaving.
const INSTRUCTIONS_OF_ANY_KERNEL: f64 = 3.0;
/// Working out an unrolled loop's length, and testing for each size of remainder.
const INSTRUCTIONS_TO_UNROLL: f64 = 8.0;
/// nvcc does not branch over this many instructions or fewer: it issues them with idle lanes.
const MOST_PREDICATED: f64 = 7.0;

/// The stretches, and each node's. `visits` gets the node that each but the first follows.
pub(super) fn of(
    kernel: &Kernel,
    loops: &[CountedLoop],
    visits: &mut FxHashMap<Value, u32>,
) -> (Vec<Stretch>, IndexVec<Value, usize>) {
    let graph = kernel.graph;
    let costs = cost::costs(kernel);
    let unrolled: Vec<(&CountedLoop, f64)> =
        loops.iter().map(|it| (it, it.unrolling(kernel))).filter(|&(_, by)| by > 1.0).collect();

    let mut stretches = vec![Stretch::default()];
    stretches[0].instructions.all = INSTRUCTIONS_OF_ANY_KERNEL;
    let mut stretch_of: IndexVec<Value, usize> = index_vec![0; graph.nodes.len()];
    // The cycle of its stretch at which each value is ready.
    let mut ready: IndexVec<Value, f64> = index_vec![0.0; graph.nodes.len()];
    let mut after_barrier = 0.0;
    let mut is_target: IndexVec<Label, bool> = index_vec![false; graph.label_count];
    // The label of the branch that began this stretch, if one did.
    let mut skipped_to = None;
    let mut depth = 0;
    for (value, node) in graph.nodes.iter_enumerated() {
        let number = if node.op.is_given() { 0 } else { stretches.len() - 1 };
        stretch_of[value] = number;
        let around = unrolled.iter().find(|(counted, _)| counted.holds(value));
        let unrolling = around.map_or(1.0, |&(_, by)| by);
        let is_arithmetic = matches!(node.op, Op::Unary(..) | Op::Binary(..));
        let times = match around {
            // It is moved out of the loop.
            _ if is_arithmetic && node.loop_depth < depth => 0.0,
            // The counters, and the test of them, are shared by the iterations side by side.
            Some((counted, by)) if counted.motion(value) != Motion::Uneven => 1.0 / by,
            _ => 1.0,
        };
        let stretch = &mut stretches[number];
        stretch.instructions.add(&costs[value].instructions, times);

        let operands = graph.operands(value).filter(|&operand| stretch_of[operand] == number);
        let start = match node.op {
            Op::Barrier => stretch.cycles,
            _ => operands.map(|operand| ready[operand]).fold(after_barrier, f64::max),
        };
        // Iterations side by side wait together, but a sum still takes a step in each.
        let cycles = costs[value].cycles * times.ceil();
        let is_sum = node.scalar.is_float() && times == 1.0;
        let least = if is_sum { cycles.min(ARITHMETIC_CYCLES) } else { 0.0 };
        if !node.op.is_given() {
            ready[value] = start + least.max(cycles / unrolling);
            stretch.cycles = stretch.cycles.max(ready[value]);
        }

        let is_live = kernel.live.used[value];
        let mut label_ahead = None;
        let is_boundary = match node.op {
            Op::Barrier => {
                after_barrier = ready[value];
                false
            }
            Op::BranchUnless(_, label) if is_live => {
                is_target[label] = true;
                label_ahead = Some(label);
                true
            }
            Op::Label(label) => {
                if skipped_to == Some(label) {
                    predicate(&mut stretches);
                }
                is_target[label]
            }
            Op::LoopStart(id) if kernel.places.loop_ends[id] > value => {
                depth += 1;
                if unrolling > 1.0 {
                    stretches[number].instructions.all += INSTRUCTIONS_TO_UNROLL;
                }
                is_live
            }
            Op::LoopEnd(_) => {
                depth -= 1;
                skipped_to = None;
                false
            }
            _ => false,
        };
        if is_boundary {
            visits.insert(value, stretches.len() as u32);
            stretches.push(Stretch::default());
            skipped_to = label_ahead;
            after_barrier = 0.0;
        }
    }
    for stretch in &mut stretches {
        // A warp issues at most one instruction a cycle.
        stretch.cycles = stretch.cycles.max(stretch.instructions.all);
    }
    (stretches, stretch_of)
}

/// Has every warp that comes to the branch before the last stretch issue it, if it is short.
fn predicate(stretches: &mut [Stretch]) {
    if let [.., before, body] = stretches
        && body.instructions.all <= MOST_PREDICATED
    {
        before.instructions.add(&body.instructions, 1.0);
        before.instructions.all = (before.instructions.all - 1.0).max(0.0);
        body.instructions = Instructions::default();
    }
}
