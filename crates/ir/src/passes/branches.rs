//! Accesses that move into a branch or out of one.

use index_vec::{IndexVec, index_vec};

use model::Space;

use super::liveness::{self, Liveness};
use crate::graph::between;
use crate::{Access, AccessId, Disposition, Graph, Label, Op, Value};

/// How many nodes a load may move past.
const REACH: usize = 400;
/// How far on the last use of a load may be, if it is to sink.
const FARTHEST_USE: usize = 4 * REACH;

/// A label's node, and the branches that lead to it.
#[derive(Clone, Copy)]
struct Junction {
    node: Value,
    first_branch: Value,
    branches: usize,
}

fn junctions(graph: &Graph) -> IndexVec<Label, Junction> {
    let unused = Junction { node: Value::ZERO, first_branch: graph.nodes.next_idx(), branches: 0 };
    let mut junctions = index_vec![unused; graph.label_count];
    for (value, node) in graph.nodes.iter_enumerated() {
        match node.op {
            Op::Label(label) => junctions[label].node = value,
            Op::BranchUnless(_, label) => {
                let junction: &mut Junction = &mut junctions[label];
                junction.first_branch = junction.first_branch.min(value);
                junction.branches += 1;
            }
            _ => {}
        }
    }
    junctions
}

fn is_movable(access: &Access) -> bool {
    access.is_issued() && access.update.is_none() && !access.volatile && access.once_in.is_none()
}

fn is_conditional(graph: &Graph, branch: Value) -> bool {
    matches!(graph[branch].op, Op::BranchUnless(test, _) if graph.constant(test).is_none())
}

/// The loads that come first after a node, with only harmless arithmetic between, and a store that
/// then ends the arm.
fn leading_accesses(graph: &Graph, after: Value) -> Vec<AccessId> {
    let mut found = Vec::new();
    let mut store = None;
    for value in between(after + 1, graph.nodes.next_idx()).take(REACH) {
        match graph[value].op {
            Op::Access(id) if store.is_none() => {
                if graph.accesses[id].writes() {
                    store = Some(id);
                } else if graph.accesses[id].is_issued() {
                    found.push(id);
                }
            }
            Op::Unknown(_) | Op::UnknownFrom(..) | Op::Phi { .. } => {}
            Op::BranchUnless(Value::ZERO, _) => {
                found.extend(store);
                break;
            }
            _ if graph.is_harmless(value) => {}
            _ => break,
        }
    }
    found
}

/// Whether the arms that end in two stores meet where no third path does. Only then does nvcc make
/// one store of them, so it does not in an `else if`, or at the very end of `if (i < n) { … }`.
fn meet_alone(
    graph: &Graph,
    junctions: &IndexVec<Label, Junction>,
    live: &Liveness,
    stores: [&Access; 2],
) -> bool {
    // Where the lanes go from a node, if they do nothing on the way.
    let next_junction = |from: Value| {
        let mut later = between(from + 1, graph.nodes.next_idx()).take(REACH);
        let is_step = |&value: &Value| match graph[value].op {
            Op::BranchUnless(..) => true,
            Op::Phi { .. } => false,
            op => live.runs[value] && !op.is_given(),
        };
        match graph[later.find(is_step)?].op {
            Op::BranchUnless(Value::ZERO, label) => Some(label),
            _ => None,
        }
    };
    let [Some(first), Some(second)] = stores.map(|store| next_junction(store.node)) else {
        return false;
    };
    let mut onward =
        std::iter::successors(Some(first), |&label| next_junction(junctions[label].node)).skip(1);
    first == second
        && junctions[first].branches == 2
        && onward.all(|label| junctions[label].branches == 1)
}

/// The same loads at the start of both sides of a branch are made once, and so is a store that is
/// all there is besides.
pub fn hoist(graph: &mut Graph) {
    let junctions = junctions(graph);
    let mut live = None;
    for junction in &junctions {
        if junction.branches != 1 || !is_conditional(graph, junction.first_branch) {
            continue;
        }
        let taken = leading_accesses(graph, junction.first_branch);
        let other = leading_accesses(graph, junction.node);
        for (first, second) in taken.into_iter().zip(other) {
            let a = &graph.accesses[first];
            let b = &graph.accesses[second];
            let same = a.op == b.op && a.word == b.word && a.extent.is_same(&b.extent);
            if !(same && is_movable(a) && is_movable(b)) {
                break;
            }
            if a.writes() {
                let live = live.get_or_insert_with(|| liveness::compiled(graph));
                if !meet_alone(graph, &junctions, live, [a, b]) {
                    break;
                }
            }
            graph.accesses[second].disposition = Disposition::Merged(first);
            graph.accesses[first].before_branch = Some(junction.first_branch);
        }
    }
}

/// The first and last node that use a value.
#[derive(Clone, Copy)]
struct Uses {
    first: Value,
    last: Value,
}

fn add(uses: &mut Option<Uses>, user: Value) {
    let known = uses.get_or_insert(Uses { first: user, last: user });
    known.first = known.first.min(user);
    known.last = known.last.max(user);
}

fn uses(graph: &Graph, live: &Liveness) -> IndexVec<Value, Option<Uses>> {
    let mut uses: IndexVec<Value, Option<Uses>> = index_vec![None; graph.nodes.len()];
    for input in graph.phi_inputs.iter().filter(|input| live.used[input.phi]) {
        add(&mut uses[input.value], input.from);
    }
    for user in graph.nodes.indices().filter(|&user| live.runs[user]) {
        for operand in graph.operands(user) {
            add(&mut uses[operand], user);
        }
    }
    // An instruction serves all the accesses that were merged into it.
    for access in &graph.accesses {
        if let Disposition::Merged(into) = access.disposition
            && let Some(merged) = uses[access.node]
        {
            add(&mut uses[graph.accesses[into].node], merged.first);
            add(&mut uses[graph.accesses[into].node], merged.last);
        }
    }
    uses
}

/// A load whose value is used only inside a later branch is made there.
pub fn sink(graph: &mut Graph) {
    let junctions = junctions(graph);
    let uses = uses(graph, &liveness::compiled(graph));
    for id in graph.accesses.indices() {
        let load = &graph.accesses[id];
        if is_movable(load)
            && !load.writes()
            && load.before_branch.is_none()
            && let Some(uses) = uses[load.node]
            && uses.last <= load.node + FARTHEST_USE
        {
            graph.accesses[id].issued_at = latest_place(graph, &junctions, load, uses);
        }
    }
}

/// Where the simulation reads each word of shared memory that it needs: as late as it can.
///
/// A thread may load a word that no thread has written, and then leave it unused. Reading it only
/// in the branch that uses it keeps that from being a fault.
pub fn late_reads(graph: &Graph, live: &Liveness) -> Vec<(AccessId, Value)> {
    let is_read = |load: &Access| {
        load.space == Space::Shared && !load.writes() && !load.volatile && live.used[load.node]
    };
    if !graph.accesses.iter().any(is_read) {
        return Vec::new();
    }
    let junctions = junctions(graph);
    let mut uses = uses(graph, live);
    for access in graph.accesses.iter().filter(|access| access.is_issued()) {
        for pointer in [access.base].into_iter().chain(access.partner) {
            let indexing = graph.indexing(pointer);
            for value in [pointer, indexing.base, indexing.index] {
                add(&mut uses[value], access.issued_at);
            }
        }
    }
    let late = |(id, load): (AccessId, &Access)| {
        let uses = uses[load.node]
            .filter(|uses| is_read(load) && uses.last <= load.node + FARTHEST_USE)?;
        Some((id, latest_place(graph, &junctions, load, uses)))
            .filter(|(_, place)| *place != load.node)
    };
    graph.accesses.iter_enumerated().filter_map(late).collect()
}

/// The start of the innermost arm that holds every use of a load, or else where the load is.
fn latest_place(
    graph: &Graph,
    junctions: &IndexVec<Label, Junction>,
    load: &Access,
    uses: Uses,
) -> Value {
    // Whether lanes can get to a use without passing a node.
    let is_bypassed = |at: Value| {
        between(at + 1, uses.last + 1).any(|later| {
            matches!(graph[later].op, Op::Label(label) if junctions[label].first_branch <= at)
        })
    };
    let mut place = load.node;
    for at in between(load.node + 1, uses.first).take(REACH) {
        let starts_arm = match graph[at].op {
            Op::Barrier | Op::Fence(_) | Op::LoopStart(_) | Op::LoopEnd(_) => break,
            Op::Access(other) => {
                let other = &graph.accesses[other];
                if other.writes() && graph.may_alias(&other.extent, &load.extent) {
                    break;
                }
                false
            }
            // Lanes that never came to the load join here.
            Op::Label(label) if junctions[label].first_branch < load.node => break,
            Op::Label(label) => junctions[label].branches == 1,
            _ => is_conditional(graph, at),
        };
        if starts_arm && !is_bypassed(at) {
            place = at + 1;
        }
    }
    place
}
