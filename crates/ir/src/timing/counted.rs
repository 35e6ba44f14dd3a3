//! Counted loops: those whose end is decided by counters that move by a fixed step.

use vm::{Operator, Scalar};

use super::Kernel;
use super::cost::hides_a_branch;
use crate::graph::between;
use crate::{Op, Value};

/// How a value changes from one iteration to the next, until a watched comparison changes its
/// answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Motion {
    Still,
    /// By a fixed step.
    Even,
    Uneven,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Counter {
    pub phi: Value,
    pub scalar: Scalar,
    pub has_constant_step: bool,
}

#[derive(Debug)]
pub(super) struct CountedLoop {
    pub start: Value,
    pub end: Value,
    pub counters: Vec<Counter>,
    /// Those of values that move evenly, made in every iteration.
    pub comparisons: Vec<Value>,
    pub can_be_shortened: bool,
    /// For each node from the start on.
    motions: Vec<Motion>,
}

/// The counted loops that are simulated, outer ones before those inside them.
pub(super) fn loops(kernel: &Kernel) -> Vec<CountedLoop> {
    let graph = kernel.graph;
    let decides_requests = kernel.sources(|value| kernel.decides_requests(value));
    let mut loops = Vec::new();
    for (start, node) in graph.nodes.iter_enumerated() {
        let Op::LoopStart(id) = node.op else { continue };
        let end = kernel.places.loop_ends[id];
        if !kernel.live.used[start] || end < start {
            continue;
        }
        let mut found = CountedLoop {
            start,
            end,
            counters: Vec::new(),
            comparisons: Vec::new(),
            can_be_shortened: false,
            motions: Vec::new(),
        };
        // The first pass finds what stands still, which a counter's step must.
        found.follow(kernel);
        let phis = || between(start + 1, end).take_while(|&phi| !graph.inputs_of(phi).is_empty());
        let live_phis = || phis().filter(|&phi| kernel.live.used[phi]);
        found.counters = live_phis().filter_map(|phi| found.counter(kernel, phi)).collect();
        if !found.follow(kernel) || found.comparisons.is_empty() {
            continue;
        }
        // Other variables miss the skipped iterations, and so does memory.
        let is_harmless = |phi| found.motion(phi) == Motion::Even || !decides_requests[phi];
        let has_barrier = between(start, end).any(|value| graph[value].op == Op::Barrier);
        let last_write = if has_barrier { graph.nodes.next_idx() } else { end };
        found.can_be_shortened = live_phis().all(is_harmless)
            && !between(start, last_write).any(|value| kernel.live.writes[value]);
        loops.push(found);
    }
    loops
}

impl Kernel<'_> {
    /// Whether a node is a branch over an access or out of a loop.
    fn decides_requests(&self, value: Value) -> bool {
        let Op::BranchUnless(_, label) = self.graph[value].op else { return false };
        between(value, self.places.labels[label])
            .any(|skipped| matches!(self.graph[skipped].op, Op::Access(_) | Op::LoopEnd(_)))
    }
}

impl CountedLoop {
    pub fn holds(&self, value: Value) -> bool {
        (self.start..=self.end).contains(&value)
    }

    pub fn motion(&self, value: Value) -> Motion {
        match value.index().checked_sub(self.start.index()) {
            None => Motion::Still,
            Some(at) => self.motions.get(at).copied().unwrap_or(Motion::Uneven),
        }
    }

    /// Works out each node's motion, and says whether the ways out of the loop all stand still.
    fn follow(&mut self, kernel: &Kernel) -> bool {
        let graph = kernel.graph;
        self.motions.clear();
        self.comparisons.clear();
        // Up to here, the lanes that run a node may differ from one iteration to the next.
        let mut unsure_until = self.start;
        for value in between(self.start, self.end) {
            let is_sure = value >= unsure_until;
            let mut motion = self.motion_of(kernel, value, is_sure);
            match graph[value].op {
                _ if !kernel.live.used[value] => {}
                Op::Binary(operator, ..) if operator.compares() && motion == Motion::Even => {
                    self.comparisons.push(value);
                    motion = Motion::Still;
                }
                Op::BranchUnless(_, label) if motion != Motion::Still => {
                    unsure_until = unsure_until.max(kernel.places.labels[label]);
                }
                Op::LoopStart(inner) if value != self.start => {
                    unsure_until = unsure_until.max(kernel.places.loop_ends[inner]);
                    motion = Motion::Uneven;
                }
                _ => {}
            }
            self.motions.push(motion);
        }
        unsure_until < self.end
    }

    fn motion_of(&self, kernel: &Kernel, value: Value, is_sure: bool) -> Motion {
        use Operator::{Add, Convert, Mul, Sub};
        let graph = kernel.graph;
        let node = &graph[value];
        let is_still = |operand: Value| self.motion(operand) == Motion::Still;
        let still_if = |holds: bool| if holds { Motion::Still } else { Motion::Uneven };
        let is_even = !node.scalar.is_float()
            && graph.operands(value).all(|operand| self.motion(operand) != Motion::Uneven);
        match node.op {
            Op::Phi { .. } if self.counters.iter().any(|it| it.phi == value) => Motion::Even,
            Op::Phi { .. } => still_if(
                graph.inputs_of(value).iter().all(|it| is_still(it.value) && is_still(it.from)),
            ),
            Op::BranchUnless(condition, _) => still_if(is_sure && is_still(condition)),
            Op::Copy(from) | Op::StandIn(from, _) => self.motion(from),
            Op::Access(id) if graph.accesses[id].writes() => Motion::Uneven,
            _ if graph.operands(value).all(is_still) => Motion::Still,
            Op::Binary(Add | Sub, ..) if is_even => Motion::Even,
            Op::Binary(Mul, a, b) if is_even && (is_still(a) || is_still(b)) => Motion::Even,
            Op::Binary(operator, ..) if is_even && is_sure && operator.compares() => Motion::Even,
            Op::Unary(Convert(from), _) if is_even && !from.is_float() => Motion::Even,
            _ => Motion::Uneven,
        }
    }

    /// A phi as a counter, if each iteration adds the same to it.
    fn counter(&self, kernel: &Kernel, phi: Value) -> Option<Counter> {
        let graph = kernel.graph;
        let next = graph.inputs_of(phi).iter().find(|input| input.from == self.end)?.value;
        let mut counter = Counter { phi, scalar: graph[next].scalar, has_constant_step: true };
        let mut value = next;
        while value != phi {
            let is_still = |operand| self.motion(operand) == Motion::Still;
            let (rest, step) = match graph[value].op {
                _ if graph[value].scalar.is_float() || !self.holds(value) => return None,
                Op::Unary(Operator::Convert(_), rest) => (rest, Value::ZERO),
                Op::Binary(Operator::Add | Operator::Sub, rest, step) if is_still(step) => {
                    (rest, step)
                }
                Op::Binary(Operator::Add, step, rest) if is_still(step) => (rest, step),
                _ => return None,
            };
            counter.has_constant_step &= graph.constant(step).is_some();
            value = rest;
        }
        Some(counter)
    }

    /// How many iterations nvcc puts side by side. The rule follows the `iteration …` cases of
    /// the model's microbenchmarks.
    pub fn unrolling(&self, kernel: &Kernel) -> f64 {
        const USUAL: f64 = 4.0;
        const OF_A_TINY_BODY: f64 = 16.0;
        /// In nodes, before instructions are fused.
        const TINY_BODY: usize = 16;
        const LONG_BODY: usize = 100;

        let graph = kernel.graph;
        let body =
            || between(self.start + 1, self.end).filter(|&value| kernel.compiled.runs[value]);
        let stays_rolled = |value: Value| match graph[value].op {
            Op::LoopStart(_) | Op::Barrier => true,
            _ => hides_a_branch(graph, value),
        };
        let changes = |&value: &Value| {
            graph[value].loop_depth >= graph[self.start + 1].loop_depth
                && graph.inputs_of(value).is_empty()
        };
        let length = body().filter(changes).count();
        // Where a sum may wrap, the compiler cannot work out the number of iterations.
        let is_counter = |value: Value| self.counters.iter().any(|counter| counter.phi == value);
        let steps_as_int = |value: Value| {
            let is_sum = matches!(graph[value].op, Op::Binary(Operator::Add | Operator::Sub, ..));
            is_sum && graph[value].scalar == Scalar::I32 && graph.operands(value).any(is_counter)
        };
        let has_constant_step = self.counters.iter().any(|counter| counter.has_constant_step);
        if length > LONG_BODY || body().any(stays_rolled) {
            1.0
        } else if has_constant_step && length <= TINY_BODY {
            OF_A_TINY_BODY
        } else if has_constant_step || body().any(steps_as_int) {
            USUAL
        } else {
            1.0
        }
    }
}
