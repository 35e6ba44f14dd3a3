//! A kernel with its calls inlined and its variables in registers.
//!
//! It is one list of nodes that a warp goes through in order, with no basic blocks. Branches go
//! forward to a [`Op::Label`], and only [`Op::LoopEnd`] goes back.

use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use vm::{Operator, Scalar};

use crate::ids::{PhiInputId, VariableId};
use crate::{
    Access, AccessId, Array, ArrayId, ArraySet, InputId, Label, LoopId, Span, Value, ValueNumber,
};

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: IndexVec<Value, Node>,
    pub phi_inputs: IndexVec<PhiInputId, PhiInput>,
    pub accesses: IndexVec<AccessId, Access>,
    pub arrays: IndexVec<ArrayId, Array>,
    pub inputs: IndexVec<InputId, Input>,
    /// The first variable to hold each value.
    pub names: FxHashMap<ValueNumber, Rc<str>>,
    /// The ends of loops that run although nothing comes of them, so that an endless one is
    /// noticed.
    pub forced_loops: Vec<Value>,
    pub uncounted: Vec<Uncounted>,
    /// The calls that move WMMA fragments, whose threads' addresses are not the user's choice.
    pub fragments: FxHashSet<Span>,
    /// The arrays whose final contents are wanted, so that what is stored in them is computed.
    pub outputs: ArraySet,
    pub label_count: usize,
    pub loop_count: usize,
}

/// A number that is fixed for the launch: a scalar parameter, or an expression's free name.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub scalar: Scalar,
    pub is_parameter: bool,
}

/// A call that uses memory in a way that is not modelled, such as a texture fetch.
#[derive(Clone, Debug)]
pub struct Uncounted {
    pub node: Value,
    pub space: model::Space,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub op: Op,
    /// The type in which it works. A comparison's result is 0 or 1 whatever this is.
    pub scalar: Scalar,
    pub span: Span,
    pub number: ValueNumber,
    /// For a pointer, the arrays that it may point into.
    pub arrays: ArraySet,
    /// A number that is known to divide it; 0 for the start of an array.
    pub multiple: u32,
    /// How many loops deep the innermost thing that it depends on is.
    pub loop_depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    pub fn index(self) -> usize {
        match self {
            Self::X => 0,
            Self::Y => 1,
            Self::Z => 2,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Y => "y",
            Self::Z => "z",
        }
    }
}

/// Where a thread is in its launch, and how large that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coordinate {
    ThreadIdx,
    BlockIdx,
    BlockDim,
    GridDim,
}

impl Coordinate {
    pub const ALL: [Self; 4] = [Self::ThreadIdx, Self::BlockIdx, Self::BlockDim, Self::GridDim];

    pub fn name(self) -> &'static str {
        match self {
            Self::ThreadIdx => "threadIdx",
            Self::BlockIdx => "blockIdx",
            Self::BlockDim => "blockDim",
            Self::GridDim => "gridDim",
        }
    }
}

/// How much work a value that is not modelled takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Routine {
    Short,
    /// Most of the maths library, such as `tanh`, in this type.
    Series(Scalar),
    /// `erfc` and its like.
    LongSeries(Scalar),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Constant(i64),
    Coordinate(Coordinate, Axis),
    /// The number of the element that a formula is asked for.
    Element,
    Input(InputId),
    /// A pointer to the start of an array.
    Array(ArrayId),
    /// A pointer to a variable that lives in registers. No instruction may depend on one.
    Variable(VariableId),
    Unary(Operator, Value),
    Binary(Operator, Value, Value),
    Copy(Value),
    /// The first value, which stands in for the second: the compiled kernel needs that one, and
    /// the simulation does not.
    StandIn(Value, Value),
    /// A value that depends on the way in.
    Phi {
        first: PhiInputId,
        count: usize,
    },
    /// A value that is not modelled. It may feed data, but no address or branch.
    Unknown(Routine),
    /// The same, made from these two.
    UnknownFrom(Value, Value),
    Shuffle {
        value: Value,
        lane: Value,
    },
    Ballot(Value),
    Access(AccessId),
    /// No access moves across it, and its operand stays alive, as with `printf`.
    Fence(Option<Value>),
    Barrier,
    /// The result of a graph that is one expression.
    Output(Value),
    /// Lanes whose condition is zero go to the label.
    BranchUnless(Value, Label),
    Label(Label),
    LoopStart(LoopId),
    LoopEnd(LoopId),
    /// What is left of a jump to the very next node.
    Nop,
}

impl Op {
    /// Whether its value is there from the start, wherever its node stands.
    pub fn is_given(self) -> bool {
        matches!(
            self,
            Self::Constant(_)
                | Self::Coordinate(..)
                | Self::Element
                | Self::Input(_)
                | Self::Array(_)
                | Self::Variable(_)
                | Self::Nop
        )
    }

    pub fn is_fence(self) -> bool {
        matches!(self, Self::Barrier | Self::Fence(_))
    }

    /// Whether the set of active lanes may change here.
    pub fn is_control(self) -> bool {
        matches!(
            self,
            Self::BranchUnless(..) | Self::Label(_) | Self::LoopStart(_) | Self::LoopEnd(_)
        )
    }
}

/// Lanes that leave the node `from` give `value` to `phi`.
#[derive(Clone, Copy, Debug)]
pub struct PhiInput {
    pub phi: Value,
    pub from: Value,
    pub value: Value,
}

/// A pointer as `base + index * scale`, which the warp can issue in one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Indexing {
    pub base: Value,
    pub index: Value,
    pub scale: i64,
}

impl std::ops::Index<Value> for Graph {
    type Output = Node;

    fn index(&self, value: Value) -> &Node {
        &self.nodes[value]
    }
}

impl Graph {
    pub fn constant(&self, value: Value) -> Option<i64> {
        match self[value].op {
            Op::Constant(number) => Some(number),
            _ => None,
        }
    }

    /// The values that a node reads, apart from a phi's.
    pub fn operands(&self, value: Value) -> impl Iterator<Item = Value> + use<> {
        let operands = match self[value].op {
            Op::Unary(_, a) | Op::Copy(a) | Op::Ballot(a) | Op::Output(a) => [Some(a), None, None],
            Op::BranchUnless(condition, _) => [Some(condition), None, None],
            Op::Fence(kept) => [kept, None, None],
            Op::Binary(_, a, b) | Op::StandIn(a, b) | Op::UnknownFrom(a, b) => {
                [Some(a), Some(b), None]
            }
            Op::Shuffle { value, lane } => [Some(value), Some(lane), None],
            Op::Access(id) => {
                let access = &self.accesses[id];
                [Some(access.base), access.operand, access.swap.or(access.partner)]
            }
            _ => [None; 3],
        };
        operands.into_iter().flatten()
    }

    /// The inputs of a phi. Any other node has none.
    pub fn inputs_of(&self, value: Value) -> &[PhiInput] {
        match self[value].op {
            Op::Phi { first, count } => &self.phi_inputs.raw[first.index()..][..count],
            _ => &[],
        }
    }

    /// The operands of a value that applies this operator in this type to something and a constant.
    pub fn with_constant(
        &self,
        value: Value,
        operator: Operator,
        scalar: Scalar,
    ) -> Option<(Value, i64)> {
        match self[value].op {
            Op::Binary(found, a, b) if found == operator && self[value].scalar == scalar => {
                Some((a, self.constant(b)?))
            }
            _ => None,
        }
    }

    /// A value as something plus a constant.
    pub fn split(&self, value: Value, scalar: Scalar) -> (Value, i64) {
        match self.constant(value) {
            Some(number) => (Value::ZERO, number),
            None => self.with_constant(value, Operator::Add, scalar).unwrap_or((value, 0)),
        }
    }

    pub(crate) fn indexing(&self, pointer: Value) -> Indexing {
        let Node { op: Op::Binary(Operator::Add, a, b), scalar: Scalar::I64, .. } = self[pointer]
        else {
            return Indexing { base: pointer, index: Value::ZERO, scale: 0 };
        };
        let (base, distance) = if self[a].arrays.is_empty() { (b, a) } else { (a, b) };
        let (index, scale) =
            self.with_constant(distance, Operator::Mul, Scalar::I64).unwrap_or((distance, 1));
        Indexing { base, index, scale }
    }

    /// The first of the arrays that an access may touch, which gives it its name.
    pub fn array_of(&self, access: &Access) -> ArrayId {
        access.extent.arrays.first().expect("the builder makes no access without an array")
    }

    /// The arrays whose pointers are compared with null.
    pub fn tested_for_null(&self) -> ArraySet {
        let mut tested = ArraySet::EMPTY;
        for node in &self.nodes {
            if let Op::Binary(Operator::Equal | Operator::NotEqual, pointer, Value::ZERO) = node.op
            {
                tested |= self[pointer].arrays;
            }
        }
        tested
    }

    /// Whether a node is arithmetic that no lane can fault on.
    pub(crate) fn is_harmless(&self, value: Value) -> bool {
        let node = &self[value];
        match node.op {
            Op::Binary(operator, _, by) if operator.divides(node.scalar) => {
                self.constant(by).is_some_and(|by| by != 0)
            }
            Op::Unary(..) | Op::Binary(..) => true,
            other => other.is_given(),
        }
    }
}

/// The nodes from `start` up to, but not including, `end`.
pub(crate) fn between(start: Value, end: Value) -> impl DoubleEndedIterator<Item = Value> {
    (start.index()..end.index()).map(Value::new)
}

pub(crate) fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
