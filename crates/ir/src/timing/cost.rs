//! The machine instructions that nvcc makes of each node, roughly.

use index_vec::{IndexVec, index_vec};
use model::{Instructions, Space};
use vm::{Operator, Scalar};

use super::Kernel;
use crate::{Graph, Op, Routine, Value};

// Cycles until a result can be used: the `latency of …` cases of the model's microbenchmarks.
pub(super) const ARITHMETIC_CYCLES: f64 = 4.0;
const DOUBLE_CYCLES: f64 = 8.0;
const SPECIAL_CYCLES: f64 = 17.0;
const SHUFFLE_CYCLES: f64 = 24.0;
const BARRIER_CYCLES: f64 = 28.0;
const SHARED_CYCLES: f64 = 29.0;
/// A short call whose value is not modelled, such as a conversion to `half`.
const UNMODELLED_INSTRUCTIONS: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    pub instructions: Instructions,
    /// From its operands to its result. The wait for global or local memory is not in it.
    pub cycles: f64,
}

impl Cost {
    /// A sequence, each step of which waits for the one before.
    fn of(plain: f64, double: f64, special: f64) -> Self {
        let all = plain + double + special;
        Self {
            instructions: Instructions { all, double, special, ..Instructions::default() },
            cycles: plain * ARITHMETIC_CYCLES + double * DOUBLE_CYCLES + special * SPECIAL_CYCLES,
        }
    }

    fn plain(count: f64) -> Self {
        Self::of(count, 0.0, 0.0)
    }

    /// A routine of the maths library, from the microbenchmarks' `float …` and `double …` cases.
    /// Besides one special function, it has so many steps for a `float`, or so many plain and
    /// double-precision ones for a `double`.
    fn call(scalar: Scalar, single: f64, [plain, double]: [f64; 2]) -> Self {
        match scalar {
            Scalar::F64 => Self::of(plain, double, 1.0),
            _ => Self::of(single, 0.0, 1.0),
        }
    }
}

/// Nodes that the compiled kernel does not keep cost nothing.
pub(super) fn costs(kernel: &Kernel) -> IndexVec<Value, Cost> {
    let graph = kernel.graph;
    let kept = || graph.nodes.indices().filter(|&value| kernel.compiled.runs[value]);
    // A product that only sums use is part of their multiply-adds, each of which takes in one.
    let mut stands_alone: IndexVec<Value, bool> = index_vec![false; graph.nodes.len()];
    for value in kept() {
        let is_sum = matches!(graph[value].op, Op::Binary(Operator::Add | Operator::Sub, ..));
        let is_product =
            |&operand: &Value| matches!(graph[operand].op, Op::Binary(Operator::Mul, ..));
        let fused = graph.operands(value).filter(is_product).max().filter(|_| is_sum);
        let inputs = graph.inputs_of(value).iter().map(|input| input.value);
        for operand in graph.operands(value).chain(inputs) {
            stands_alone[operand] |= Some(operand) != fused;
        }
    }
    let mut costs = index_vec![Cost::default(); graph.nodes.len()];
    for value in kept().filter(|&value| {
        stands_alone[value] || !matches!(graph[value].op, Op::Binary(Operator::Mul, ..))
    }) {
        costs[value] = cost(graph, value);
    }
    costs
}

fn cost(graph: &Graph, value: Value) -> Cost {
    let node = &graph[value];
    let one = Cost::plain(1.0);
    match node.op {
        Op::Coordinate(..) | Op::Array(_) | Op::Ballot(_) | Op::BranchUnless(..) => one,
        Op::Unknown(Routine::Short) => Cost::plain(UNMODELLED_INSTRUCTIONS),
        Op::Unknown(Routine::Series(scalar)) => Cost::call(scalar, 22.0, [25.0, 21.0]),
        Op::Unknown(Routine::LongSeries(scalar)) => Cost::call(scalar, 49.0, [100.0, 62.0]),
        // The root before it has paid for both.
        _ if is_reciprocal_root(graph, value) => Cost::default(),
        Op::Shuffle { .. } => Cost {
            instructions: Instructions { shuffles: 1.0, ..one.instructions },
            cycles: SHUFFLE_CYCLES,
        },
        Op::Barrier => Cost {
            instructions: Instructions { barriers: 1.0, ..one.instructions },
            cycles: BARRIER_CYCLES,
        },
        Op::Access(id) => {
            let access = &graph.accesses[id];
            let is_plain = access.update.is_none() && access.partner.is_none();
            let shared = f64::from(access.space == Space::Shared && is_plain);
            let is_on_chip = matches!(access.space, Space::Shared | Space::Constant);
            let cycles =
                if is_on_chip && access.op != model::Op::Store { SHARED_CYCLES } else { 0.0 };
            let instructions = Instructions { shared, ..one.instructions };
            Cost {
                instructions: if access.is_issued() {
                    instructions
                } else {
                    Instructions::default()
                },
                cycles,
            }
        }
        Op::Unary(Operator::Encode | Operator::Decode, _) => Cost::default(),
        Op::Unary(Operator::Convert(from), _) => conversion(from, node.scalar),
        Op::Unary(operator, _) | Op::Binary(operator, ..) if node.scalar.is_float() => {
            real(operator, node.scalar)
        }
        Op::Binary(Operator::Div | Operator::Rem, _, by) => {
            division(graph.constant(by), node.scalar)
        }
        Op::Unary(..) | Op::Binary(..) => one,
        _ => Cost::default(),
    }
}

fn conversion(from: Scalar, to: Scalar) -> Cost {
    if !from.is_float() && !to.is_float() {
        Cost::default()
    } else if from.size().max(to.size()) == 8 || !to.is_float() {
        Cost::of(0.0, 0.0, 1.0)
    } else {
        Cost::plain(1.0)
    }
}

fn real(operator: Operator, scalar: Scalar) -> Cost {
    match operator {
        Operator::Div | Operator::Sqrt => Cost::call(scalar, 10.0, [10.0, 8.0]),
        Operator::Exp => Cost::call(scalar, 7.0, [12.0, 15.0]),
        Operator::Log | Operator::Log2 => Cost::call(scalar, 26.0, [54.0, 30.0]),
        Operator::Sin | Operator::Cos | Operator::Rem => Cost::call(scalar, 29.0, [27.0, 16.0]),
        Operator::Pow => Cost::call(scalar, 78.0, [108.0, 85.0]),
        Operator::Floor | Operator::Ceil | Operator::Round | Operator::RoundEven => {
            Cost::of(0.0, 0.0, 1.0)
        }
        _ if scalar == Scalar::F64 => Cost::of(0.0, 1.0, 0.0),
        _ => Cost::plain(1.0),
    }
}

/// `rsqrt` reaches the graph as a division by a root.
fn is_reciprocal_root(graph: &Graph, value: Value) -> bool {
    matches!(graph[value].op, Op::Binary(Operator::Div, one, root)
        if graph.constant(one).is_some() && matches!(graph[root].op, Op::Unary(Operator::Sqrt, _)))
}

/// A division of floats calls a routine for awkward operands, and no load moves up past that call:
/// `iteration with a load after a division`.
pub(super) fn hides_a_branch(graph: &Graph, value: Value) -> bool {
    let node = &graph[value];
    let divides = matches!(node.op, Op::Binary(Operator::Div, ..)) && node.scalar.is_float();
    divides && !is_reciprocal_root(graph, value)
}

/// There is no instruction for it: it is shifts, a product, or a refined reciprocal.
fn division(divisor: Option<i64>, scalar: Scalar) -> Cost {
    match divisor {
        Some(divisor) if divisor.count_ones() == 1 => {
            Cost::plain(if scalar.is_signed() { 2.0 } else { 1.0 })
        }
        Some(_) => Cost::plain(f64::from(scalar.size().max(4))),
        None => Cost::of(16.0, 0.0, 3.0),
    }
}
