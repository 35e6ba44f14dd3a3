//! Builds a [`Graph`], doing on the way what a compiler does early: folding constants, numbering
//! values, keeping variables in registers and reusing what has been loaded.
//!
//! The builder works by trial where one pass cannot know the answer. A front end can go back to a
//! [`Checkpoint`], and a kernel in which a variable turns out to need memory is built again.

mod arithmetic;
mod flow;
mod loops;
mod memory;
mod numbering;
mod pointers;
mod variables;

use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use vm::Scalar;

pub use self::flow::Checkpoint;
use self::flow::{Edge, State};
use self::loops::LoopFacts;
pub use self::loops::{LoopKey, RolledLoop};
pub use self::memory::{Alignment, Location, Opaque};
use self::numbering::Numbering;
use self::variables::Variable;
pub use self::variables::{Declaration, Leaf, Spills, VariableScope};
use crate::ids::VariableId;
use crate::limits::{MAX_ARRAYS, MAX_NAMES};
use crate::{
    Array, ArrayId, ArraySet, Axis, Coordinate, Graph, Input, Node, Op, Routine, Span, Uncounted,
    Value,
};

/// Why something cannot be built. The front end words it, and knows where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildError {
    TooManyArrays,
    TooManyInputs,
    TooIndirect,
    /// The pointer was made from a number, or its variable no longer exists.
    UnknownPointer,
    /// The pointer may be in either of two memory spaces.
    MixedSpaces,
    StoreToConstant,
}

#[derive(Debug)]
pub struct Builder {
    graph: Graph,
    /// Given to every node that is made.
    pub span: Span,
    state: State,
    variables: IndexVec<VariableId, Variable>,
    spills: Spills,
    /// Branches whose labels have not been reached yet.
    edges: Vec<Edge>,
    numbering: Numbering,
    /// The first node of each loop that is open.
    open_loops: Vec<Value>,
    /// What earlier tries have shown of each loop, by the number of variable slots in scope.
    loop_facts: FxHashMap<(LoopKey, usize), LoopFacts>,
    /// Steps that have grown with the size of the kernel, for the front end's limit.
    work: usize,
}

impl Builder {
    /// `spills` are the variables that an earlier try found to need memory.
    pub fn new(spills: Spills) -> Self {
        let mut builder = Self {
            graph: Graph::default(),
            span: Span::default(),
            state: State::default(),
            variables: IndexVec::new(),
            spills,
            edges: Vec::new(),
            numbering: Numbering::default(),
            open_loops: Vec::new(),
            loop_facts: FxHashMap::default(),
            work: 0,
        };
        let zero = builder.constant(0);
        debug_assert_eq!(zero, Value::ZERO);
        builder
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The graph; or, if more variables need memory than were known to, those to build it again
    /// with. In that case an error met while building means nothing.
    pub fn finish(self) -> Result<Graph, Spills> {
        match self.spills.for_next_try() {
            Some(spills) => Err(spills),
            None => Ok(self.graph),
        }
    }

    /// The work done since this was last asked.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// Adds a node that is like no other.
    fn push(&mut self, op: Op, scalar: Scalar) -> Value {
        self.graph.nodes.push(Node {
            op,
            scalar,
            span: self.span,
            number: self.numbering.fresh(),
            arrays: ArraySet::EMPTY,
            multiple: 1,
            loop_depth: self.open_loops.len(),
        })
    }

    /// A number as a register holds it, whatever its type.
    pub fn constant(&mut self, number: i64) -> Value {
        self.pure(Op::Constant(number), Scalar::I64)
    }

    pub fn coordinate(&mut self, coordinate: Coordinate, axis: Axis) -> Value {
        self.pure(Op::Coordinate(coordinate, axis), Scalar::U32)
    }

    pub fn element_number(&mut self) -> Value {
        self.pure(Op::Element, Scalar::I64)
    }

    /// The number of this name that the launch will give.
    pub fn input(
        &mut self,
        name: &str,
        scalar: Scalar,
        is_parameter: bool,
    ) -> Result<Value, BuildError> {
        let inputs = &mut self.graph.inputs;
        let id = match inputs.position(|input| input.name == name) {
            Some(id) => id,
            None if inputs.len() == MAX_NAMES => return Err(BuildError::TooManyInputs),
            None => inputs.push(Input { name: name.to_owned(), scalar, is_parameter }),
        };
        Ok(self.pure(Op::Input(id), scalar))
    }

    /// Adds an array, unless the same declaration has been built before.
    pub fn declare_array(&mut self, array: Array) -> Result<ArrayId, BuildError> {
        let is_same = |known: &Array| {
            let same_declaration = known.span == array.span
                && known.name == array.name
                && known.size == array.size
                && known.kind == array.kind;
            // Every dynamic shared array is the same memory.
            same_declaration || known.is_dynamic_shared() && array.is_dynamic_shared()
        };
        match self.graph.arrays.position(is_same) {
            Some(id) => Ok(id),
            None if self.graph.arrays.len() == MAX_ARRAYS => Err(BuildError::TooManyArrays),
            None => Ok(self.graph.arrays.push(array)),
        }
    }

    pub fn array_start(&mut self, array: ArrayId) -> Value {
        self.pure(Op::Array(array), Scalar::I64)
    }

    /// A value that comes from these in some way that is not modelled.
    pub fn unknown(&mut self, from: &[Value]) -> Value {
        self.result_of(Routine::Short, from)
    }

    /// The same, where it is known how much work that takes.
    pub fn result_of(&mut self, routine: Routine, from: &[Value]) -> Value {
        let mut value = self.push(Op::Unknown(routine), Scalar::I64);
        for &next in from {
            value = self.push(Op::UnknownFrom(value, next), Scalar::I64);
        }
        value
    }

    /// The same, from a call whose use of memory the user should know is not counted.
    pub fn uncounted(&mut self, space: model::Space, from: &[Value]) -> Value {
        let node = self.unknown(from);
        if self.is_reachable() {
            self.graph.uncounted.push(Uncounted { node, space });
        }
        node
    }

    /// Notes that the accesses of the call being built move a WMMA fragment.
    pub fn note_fragment(&mut self) {
        self.graph.fragments.insert(self.span);
    }

    pub fn shuffle(&mut self, value: Value, lane: Value) -> Value {
        self.push(Op::Shuffle { value, lane }, Scalar::I64)
    }

    pub fn ballot(&mut self, condition: Value) -> Value {
        self.push(Op::Ballot(condition), Scalar::U32)
    }

    pub fn output(&mut self, value: Value) {
        self.push(Op::Output(value), Scalar::I64);
    }

    /// Remembers the first variable to hold a value, for explanations.
    pub fn name_value(&mut self, value: Value, name: &Rc<str>) {
        self.graph.names.entry(self.graph.nodes[value].number).or_insert_with(|| name.clone());
    }
}
