//! What cannot be simulated: values that rest on contents or arguments that nobody gave, and the
//! branches and loops that they decide.

use index_vec::{IndexVec, index_vec};

use super::liveness::Liveness;
use crate::graph::between;
use crate::timing::Places;
use crate::{Graph, InputId, Op, Value};

/// Whatever the simulation already uses is known.
pub(super) fn unknowable(
    graph: &Graph,
    simulated: &Liveness,
    is_given: &dyn Fn(InputId) -> bool,
) -> IndexVec<Value, bool> {
    let places = Places::of(graph);
    let mut unknown: IndexVec<Value, bool> = index_vec![false; graph.nodes.len()];
    // A loop's phis come before the values that they take, so this goes round until it settles.
    let mut has_news = true;
    while std::mem::take(&mut has_news) {
        let mut unsure_until = Value::ZERO;
        for (value, node) in graph.nodes.iter_enumerated() {
            let mut inputs = graph.inputs_of(value).iter().flat_map(|it| [it.value, it.from]);
            let is_unknown = match node.op {
                _ if simulated.used[value] => false,
                Op::Unknown(_) | Op::UnknownFrom(..) | Op::Variable(_) | Op::Access(_) => true,
                Op::Input(input) => !is_given(input),
                Op::StandIn(stand_in, _) => unknown[stand_in],
                // A `break`, or the jump over an `else`, under a condition that is not known.
                Op::BranchUnless(Value::ZERO, _) => value < unsure_until,
                Op::LoopStart(id) => {
                    let end = places.loop_ends[id];
                    let leaves = |&exit: &Value| matches!(graph[exit].op, Op::BranchUnless(_, to) if places.labels[to] > end);
                    let last_exit = between(value, end).rfind(leaves);
                    let is_unknown = last_exit.is_none_or(|exit| unknown[exit]);
                    unknown[end] |= is_unknown && end > value;
                    is_unknown
                }
                _ => graph.operands(value).chain(&mut inputs).any(|operand| unknown[operand]),
            };
            has_news |= is_unknown && !unknown[value];
            unknown[value] |= is_unknown;
            if let (true, Op::BranchUnless(_, label)) = (is_unknown, node.op) {
                unsure_until = unsure_until.max(places.labels[label]);
            }
        }
    }
    unknown
}
