//! Pointer arithmetic, and pointers that are read from memory.

use model::{ARRAY_SPAN, Space};
use vm::{Operator, Scalar};

use super::{BuildError, Builder};
use crate::limits::MAX_INDIRECTION;
use crate::{Array, ArrayId, ArrayKind, ArraySet, Element, Graph, Op, Value};

/// An unsigned 32-bit index this close to 2³² is taken to have gone below zero.
const WRAP_WINDOW: i64 = 1 << 28;
/// How far past its array an index that has wrapped is sent, so that using it is a fault.
const WRAPPED_DISTANCE: i64 = 4 * ARRAY_SPAN as i64;
/// The bytes from one row of a pointer table to the next. As with separate allocations, each starts
/// on a 256-byte boundary, and they do not all fall into the same cache sets.
const ROW_PITCH: i64 = (1 << 26) + 37 * 256;

impl Graph {
    /// Whether a fault at this offset from an array's start comes from an unsigned index that has
    /// gone below zero.
    pub fn is_wrapped_offset(offset: i64) -> bool {
        (WRAPPED_DISTANCE..WRAPPED_DISTANCE + ARRAY_SPAN as i64).contains(&offset)
    }

    /// The index that [`Builder::advance`] was given, if it has made this value from it.
    pub(crate) fn index_before_widening(&self, value: Value) -> Option<Value> {
        match self.with_constant(value, Operator::Add, Scalar::U32) {
            Some((index, WRAP_WINDOW)) => Some(index),
            _ => None,
        }
    }
}

impl Builder {
    pub fn offset(&mut self, pointer: Value, bytes: i64) -> Value {
        self.binary_with(Operator::Add, Scalar::I64, pointer, bytes)
    }

    /// A pointer moved by `index` times `size`. A signed index is taken not to overflow.
    pub fn advance(&mut self, pointer: Value, index: Value, scalar: Scalar, size: i64) -> Value {
        let (index, addend) = match scalar {
            Scalar::U32 => self.widen_unsigned(pointer, index, size),
            _ => self.split_index(index, Scalar::I32),
        };
        let distance = self.binary_with(Operator::Mul, Scalar::I64, index, size);
        let moved = self.binary(Operator::Add, Scalar::I64, pointer, distance);
        self.offset(moved, addend.wrapping_mul(size))
    }

    /// A 32-bit index as a value plus a constant that can be added in 64 bits. A large constant
    /// stays in the value, since the sum may be meant to wrap, as in `u - (1u << 31)`.
    fn split_index(&self, index: Value, scalar: Scalar) -> (Value, i64) {
        if let Some(number) = self.graph.constant(index) {
            return (Value::ZERO, number);
        }
        let (rest, addend) = self.graph.split(index, scalar);
        let addend = Scalar::I32.wrap(addend);
        if addend.abs() <= WRAP_WINDOW { (rest, addend) } else { (index, 0) }
    }

    /// An unsigned 32-bit index as a 64-bit value plus a constant.
    fn widen_unsigned(&mut self, pointer: Value, index: Value, size: i64) -> (Value, i64) {
        // Every other space has 32-bit addresses, which wrap along with the index.
        if self.space_of(self.graph[pointer].arrays) != Ok(Space::Global) {
            let signed = self.convert(index, Scalar::U32, Scalar::I32);
            return self.split_index(signed, Scalar::I32);
        }
        if let Some(number) = self.graph.constant(index) {
            return (Value::ZERO, number);
        }
        let (rest, addend) = self.split_index(index, Scalar::U32);
        let subtracts = addend < 0 || matches!(self.graph[rest].op, Op::Binary(Operator::Sub, ..));
        if subtracts && !matches!(self.graph[pointer].op, Op::Array(_)) {
            // As a negative index this could land inside the array, and hide the user's bug.
            let lifted = self.binary_with(Operator::Add, Scalar::I64, index, WRAP_WINDOW);
            let wrapped = self.binary_with(Operator::Shr, Scalar::I64, lifted, 32);
            let elements = WRAPPED_DISTANCE / size.abs().max(1);
            let beyond = self.binary_with(Operator::Mul, Scalar::I64, wrapped, elements);
            return (self.binary(Operator::Add, Scalar::I64, index, beyond), 0);
        }
        if matches!(self.graph[rest].op, Op::Coordinate(..)) {
            return (rest, addend);
        }
        // Lifting it by the window, and lowering it again in 64 bits, makes a value that has just
        // wrapped a small negative one and leaves the rest as they are.
        let window = self.constant(WRAP_WINDOW);
        (self.pure(Op::Binary(Operator::Add, rest, window), Scalar::U32), addend - WRAP_WINDOW)
    }

    /// The one space that some arrays are in.
    pub fn space_of(&self, arrays: ArraySet) -> Result<Space, BuildError> {
        let mut spaces = arrays.iter().map(|array| self.graph.arrays[array].space);
        let first = spaces.next().ok_or(BuildError::UnknownPointer)?;
        if spaces.all(|space| space == first) { Ok(first) } else { Err(BuildError::MixedSpaces) }
    }

    /// Whether a value was read from memory as a pointer, and is not yet known to point anywhere.
    pub fn is_loaded_pointer(&self, value: Value) -> bool {
        matches!(self.graph[value].op, Op::Access(_)) && self.graph[value].arrays.is_empty()
    }

    /// What a pointer that the host put in memory is taken to be: the start of a row of its own.
    ///
    /// `describe` names the rows after their table and the pointer's offset in its element.
    pub fn pointer_from_table(
        &mut self,
        loaded: Value,
        element: Element,
        describe: impl FnOnce(&Array, u64) -> String,
    ) -> Result<Value, BuildError> {
        let Op::Access(id) = self.graph[loaded].op else { return Ok(loaded) };
        let access = self.graph.accesses[id];
        let table = self.graph.array_of(&access);
        // A loop that steps from a table into its own rows is walking a list.
        let is_row_of_table = |array: ArrayId| match self.graph.arrays[array].kind {
            ArrayKind::Pointees { table, .. } => access.extent.arrays.contains(table),
            _ => false,
        };
        if access.extent.arrays.iter().any(is_row_of_table) {
            return Err(BuildError::TooIndirect);
        }
        if access.extent.arrays.len() > 1
            || !matches!(access.space, Space::Global | Space::Constant)
        {
            return Ok(loaded);
        }
        if self.indirection(table) == MAX_INDIRECTION {
            return Err(BuildError::TooIndirect);
        }
        let stride = self.graph.arrays[table].element.size.max(1) as i64;
        let offset = access.extent.offset.rem_euclid(stride) as u64;
        let rows = self.declare_array(Array {
            name: describe(&self.graph.arrays[table], offset),
            span: self.graph.arrays[table].span,
            space: Space::Global,
            kind: ArrayKind::Pointees { table, offset },
            size: None,
            dimensions: Vec::new(),
            element,
            initial: None,
            stored_pointers: ArraySet::EMPTY,
        })?;

        let address = self.offset(access.base, access.extent.offset);
        let table_start = self.array_start(table);
        let distance = self.binary(Operator::Sub, Scalar::I64, address, table_start);
        // Counting pointers, not elements, also tells apart those of an array inside the element.
        let row = self.binary_with(Operator::Shr, Scalar::I64, distance, 3);
        let spread = self.binary_with(Operator::Mul, Scalar::I64, row, ROW_PITCH);
        let lower_half = ARRAY_SPAN as i64 / 2 - 1;
        let row_start = self.binary_with(Operator::And, Scalar::I64, spread, lower_half);
        let start = self.array_start(rows);
        let pointer = self.binary(Operator::Add, Scalar::I64, start, row_start);
        Ok(self.pure(Op::StandIn(pointer, loaded), Scalar::I64))
    }

    /// How many pointers are followed to reach an array.
    fn indirection(&self, array: ArrayId) -> usize {
        match self.graph.arrays[array].kind {
            ArrayKind::Pointees { table, .. } => 1 + self.indirection(table),
            _ => 0,
        }
    }
}
