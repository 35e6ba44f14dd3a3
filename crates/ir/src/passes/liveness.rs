//! Which nodes matter. It is asked twice: what the compiler keeps, and what the simulation must
//! compute to know every address and branch of that.

use index_vec::{IndexVec, index_vec};
use model::Space;

use super::knowable::unknowable;
use crate::timing::Places;
use crate::{ArraySet, Disposition, Graph, InputId, Op, Value};

pub struct Liveness {
    /// Whether each node's value is used.
    pub used: IndexVec<Value, bool>,
    /// Whether each node happens, for its value or for its effect.
    pub runs: IndexVec<Value, bool>,
    /// Stores and atomics whose effect on memory matters.
    pub writes: IndexVec<Value, bool>,
    /// The arrays that used loads read.
    pub read: ArraySet,
}

#[derive(Clone, Copy, PartialEq)]
enum Question {
    Compiled,
    Simulated,
}

struct Analysis<'a> {
    graph: &'a Graph,
    question: Question,
    live: Liveness,
    /// Nodes at which something happens that the branches around them must decide.
    effects: IndexVec<Value, bool>,
    /// Used values whose operands have not been followed.
    waiting: Vec<Value>,
    /// Branches and loops that are left out, whatever they decide.
    unknowable: IndexVec<Value, bool>,
}

/// What a compiler keeps: whatever leads to global memory, an atomic, a volatile access or a fence.
pub fn compiled(graph: &Graph) -> Liveness {
    let mut analysis = Analysis::new(graph, Question::Compiled);
    for access in &graph.accesses {
        let happens = matches!(access.disposition, Disposition::Issued | Disposition::Merged(_));
        let is_seen = access.volatile
            || access.update.is_some()
            || access.writes() && access.space == Space::Global;
        if happens && is_seen {
            analysis.keep_write(access.node);
        }
    }
    analysis.keep_effects(Op::is_fence);
    analysis.settle()
}

/// What must be computed to issue the accesses that are left, or to give an expression's value.
pub fn simulated(graph: &Graph) -> Liveness {
    simulation(graph).settle()
}

/// The same, and what decides how often the compiled kernel's arithmetic runs, where that is known.
pub fn timed(graph: &Graph, is_given: &dyn Fn(InputId) -> bool) -> Liveness {
    let mut analysis = simulation(graph);
    analysis.unknowable = unknowable(graph, &simulated(graph), is_given);
    let compiled = compiled(graph);
    for (value, node) in graph.nodes.iter_enumerated() {
        let is_work = matches!(node.op, Op::Unary(..) | Op::Binary(..) | Op::Unknown(_));
        analysis.effects[value] |= is_work && compiled.runs[value];
    }
    analysis.settle()
}

fn simulation(graph: &Graph) -> Analysis<'_> {
    let mut analysis = Analysis::new(graph, Question::Simulated);
    analysis.live.read = graph.outputs;
    for access in graph.accesses.iter().filter(|access| access.is_issued()) {
        let indexing = graph.indexing(access.base);
        analysis.need(indexing.base);
        analysis.need(indexing.index);
        if let Some(partner) = access.partner {
            analysis.need(access.base);
            analysis.need(partner);
        }
        analysis.effects[access.issued_at] = true;
    }
    analysis.keep_effects(|op| matches!(op, Op::Output(_) | Op::Barrier));
    for &end in &graph.forced_loops {
        analysis.need(end);
    }
    analysis
}

impl<'a> Analysis<'a> {
    fn new(graph: &'a Graph, question: Question) -> Self {
        let none = index_vec![false; graph.nodes.len()];
        let live = Liveness {
            used: none.clone(),
            runs: none.clone(),
            writes: none.clone(),
            read: ArraySet::EMPTY,
        };
        Self { graph, question, live, effects: none.clone(), waiting: Vec::new(), unknowable: none }
    }

    fn need(&mut self, value: Value) {
        if !self.live.used[value] {
            self.live.used[value] = true;
            self.waiting.push(value);
        }
    }

    fn keep_write(&mut self, node: Value) {
        self.live.writes[node] = true;
        self.live.runs[node] = true;
        for operand in self.graph.operands(node) {
            self.need(operand);
        }
    }

    fn keep_effects(&mut self, has_effect: fn(Op) -> bool) {
        for (value, node) in self.graph.nodes.iter_enumerated() {
            if has_effect(node.op) {
                self.effects[value] = true;
                self.need(value);
            }
        }
    }

    /// Needs the operands of every used value, and what they come from.
    fn follow_operands(&mut self) {
        let graph = self.graph;
        while let Some(value) = self.waiting.pop() {
            self.live.runs[value] = true;
            match graph[value].op {
                Op::StandIn(stand_in, _) if self.question == Question::Simulated => {
                    self.need(stand_in);
                    continue;
                }
                Op::Access(id) => self.live.read |= graph.accesses[id].extent.arrays,
                _ => {}
            }
            for operand in graph.operands(value) {
                self.need(operand);
            }
            for input in graph.inputs_of(value) {
                self.need(input.value);
                self.need(input.from);
            }
        }
    }

    /// Adds the stores that used loads may see, and the branches and loops that decide whether
    /// anything live happens, until nothing more is found.
    fn settle(mut self) -> Liveness {
        let graph = self.graph;
        let Places { labels, loop_ends } = Places::of(graph);
        loop {
            self.follow_operands();
            for access in &graph.accesses {
                if access.writes() && access.extent.arrays.intersects(self.live.read) {
                    self.keep_write(access.node);
                }
            }
            // Going backwards, the nearest live effect or branch ahead.
            let mut next = graph.nodes.next_idx();
            for (value, node) in graph.nodes.iter_enumerated().rev() {
                match node.op {
                    _ if self.unknowable[value] => {}
                    Op::BranchUnless(_, label) if next < labels[label] => self.need(value),
                    Op::LoopStart(id) if next <= loop_ends[id] => {
                        self.need(loop_ends[id]);
                        self.need(value);
                    }
                    _ => {}
                }
                let branches = matches!(node.op, Op::BranchUnless(..) | Op::LoopEnd(_));
                if self.effects[value]
                    || self.live.writes[value]
                    || branches && self.live.used[value]
                {
                    next = value;
                }
            }
            if self.waiting.is_empty() {
                return self.live;
            }
        }
    }
}
