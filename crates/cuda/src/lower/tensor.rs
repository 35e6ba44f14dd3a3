//! The accesses that feed tensor cores: `ldmatrix`, `cp.async` and WMMA's fragments.
//!
//! What they move is not modelled. Addresses and branches do not depend on it in real kernels, and
//! one that does is refused like any other use of an unknown value.

use ir::{Alignment, Axis, Coordinate, Leaf, Location, Opaque, Value};
use model::{
    CacheMode, Form, Fragment, FragmentAccess, Instruction, MatrixOffset, Op, Space, WARP,
};
use vm::{Operator, Scalar};

use super::context::Context;
use crate::diagnostic::Result;

/// One of `ldmatrix`'s matrices has so many rows, of so many bytes.
const MATRIX_ROWS: u32 = 8;
const MATRIX_ROW_BYTES: u8 = 16;

impl Context<'_> {
    /// A thread's place in its warp.
    pub fn lane(&mut self) -> Value {
        let builder = &mut self.builder;
        let mut thread = Value::ZERO;
        for axis in [Axis::Z, Axis::Y, Axis::X] {
            let size = builder.coordinate(Coordinate::BlockDim, axis);
            let index = builder.coordinate(Coordinate::ThreadIdx, axis);
            let before = builder.binary(Operator::Mul, Scalar::U32, thread, size);
            thread = builder.binary(Operator::Add, Scalar::U32, before, index);
        }
        builder.binary_with(Operator::And, Scalar::U32, thread, WARP as i64 - 1)
    }

    /// `ldmatrix` or `stmatrix`. It gives what was loaded.
    pub fn move_matrices(
        &mut self,
        op: Op,
        row: Value,
        count: u32,
        stored: &[Value],
    ) -> Result<Value> {
        if self.space_of(row)? != Space::Shared {
            return Err(self.invalid("`ldmatrix` and `stmatrix` work only on shared memory"));
        }
        let instruction = Instruction {
            form: Form::Matrix,
            ..Instruction::new(Space::Shared, op, MATRIX_ROW_BYTES)
        };
        let lane = self.lane();
        let rows = i64::from(count * MATRIX_ROWS);
        let names_a_row = if rows == WARP as i64 {
            self.builder.constant(1)
        } else {
            self.builder.binary_with(Operator::Less, Scalar::U32, lane, rows)
        };
        if self.keeps_values {
            // Each lane keeps a digest of its own row, so a row that differs shows in the results.
            let stored = self.builder.unknown(stored);
            let after = self.builder.new_label();
            self.builder.branch_unless(names_a_row, after);
            let words = self.move_word(instruction, row, &[stored]);
            self.builder.place_label(after);
            return Ok(self.builder.unknown(&words?));
        }
        self.opaque(names_a_row, row, Opaque { instruction, partner: None }, stored)
    }

    /// `cp.async`. Lanes for which `reads` is zero load nothing, and store zeros.
    pub fn copy_async(
        &mut self,
        [to, from]: [Value; 2],
        size: Value,
        cache: CacheMode,
        reads: Value,
    ) -> Result<()> {
        let width = match (self.known(size), cache) {
            (Some(size @ (4 | 8 | 16)), CacheMode::All) | (Some(size @ 16), _) => size as u8,
            _ => {
                return Err(self.invalid(
                    "an asynchronous copy needs a constant size of 4, 8 or 16 bytes, and with \
                     `.cg` of 16",
                ));
            }
        };
        if [self.space_of(from)?, self.space_of(to)?] != [Space::Global, Space::Shared] {
            return Err(self.invalid("an asynchronous copy goes from global to shared memory"));
        }
        if self.keeps_values {
            return self.copy_words([to, from], width, reads);
        }
        let half = |space, op, partner| Opaque {
            instruction: Instruction {
                cache,
                form: Form::Copy,
                ..Instruction::new(space, op, width)
            },
            partner: Some(partner),
        };
        let data = self.opaque(reads, from, half(Space::Global, Op::Load, to), &[])?;
        let always = self.builder.constant(1);
        self.opaque(always, to, half(Space::Shared, Op::Store, from), &[data]).map(drop)
    }

    /// What an asynchronous copy has done once it is waited for.
    fn copy_words(&mut self, [to, from]: [Value; 2], width: u8, reads: Value) -> Result<()> {
        let store = Instruction::new(Space::Shared, Op::Store, width);
        self.move_word(store, to, &[Value::ZERO])?;
        let after = self.builder.new_label();
        self.builder.branch_unless(reads, after);
        let words = self.move_word(Instruction::new(Space::Global, Op::Load, width), from, &[])?;
        self.move_word(store, to, &words)?;
        self.builder.place_label(after);
        Ok(())
    }

    /// `load_matrix_sync` or `store_matrix_sync`, where lines are `pitch` elements apart.
    /// It gives what was loaded.
    pub fn move_fragment(
        &mut self,
        op: Op,
        fragment: Fragment,
        [start, pitch]: [Value; 2],
        stored: &[Value],
    ) -> Result<Value> {
        let space = self.space_of(start)?;
        let Some(gpu) = self.gpu else { return Ok(self.builder.unknown(stored)) };
        let Some(accesses) = fragment.accesses(gpu, space, op) else {
            return Err(self.unsupported(
                "a fragment of this shape and type is",
                "use 16×16×16, 32×8×16 or 8×32×16; 16×16×8 for tf32; or 8×8×4 for double",
            ));
        };
        self.builder.note_fragment();
        let size = fragment.element.size();
        let pitch = self.builder.binary_with(Operator::Mul, Scalar::I64, pitch, size.into());
        let stored = self.builder.unknown(stored);
        let mut loaded = Vec::new();
        for access in accesses {
            let pointer = self.lane_pointer(&access, start, pitch);
            if access.instruction.form == Form::Matrix {
                loaded.push(self.move_matrices(op, pointer, access.lanes / MATRIX_ROWS, &[])?);
            } else {
                loaded.extend(self.move_word(access.instruction, pointer, &[stored])?);
            }
        }
        Ok(self.builder.unknown(&loaded))
    }

    /// An ordinary load or store of a word whose type does not matter. It gives what was loaded.
    /// What is stored is repeated until it fills the word.
    fn move_word(
        &mut self,
        instruction: Instruction,
        pointer: Value,
        stored: &[Value],
    ) -> Result<Vec<Value>> {
        let scalar = match instruction.width {
            1 => Scalar::U8,
            _ => Scalar::U32,
        };
        let offsets = (0..u64::from(instruction.width)).step_by(scalar.size() as usize);
        let leaves: Vec<Leaf> =
            offsets.map(|offset| Leaf { offset, scalar, is_padding: false }).collect();
        let location = self.location(instruction, pointer);
        let moved = match instruction.op {
            Op::Load => self.builder.load(location, &leaves),
            _ => self
                .builder
                .store(location, &leaves, &stored.repeat(leaves.len() / stored.len()))
                .map(|()| Vec::new()),
        };
        moved.map_err(|error| self.refusal(error))
    }

    fn location(&self, instruction: Instruction, address: Value) -> Location {
        Location {
            address,
            alignment: Alignment::to(instruction.width.into()),
            cache: instruction.cache,
            volatile: false,
            span: self.span(),
        }
    }

    fn lane_pointer(&mut self, access: &FragmentAccess, start: Value, pitch: Value) -> Value {
        let lane = self.lane();
        let builder = &mut self.builder;
        let low = builder.binary_with(Operator::And, Scalar::U32, lane, (access.split - 1).into());
        let high =
            builder.binary_with(Operator::Shr, Scalar::U32, lane, access.split.ilog2().into());
        let one = builder.constant(1);
        let mut distance = Value::ZERO;
        for (count, MatrixOffset { lines, bytes }) in
            [(low, access.low), (high, access.high), (one, access.first)]
        {
            let down = builder.binary_with(Operator::Mul, Scalar::I64, pitch, lines.into());
            let step = builder.binary_with(Operator::Add, Scalar::I64, down, bytes.into());
            let steps = builder.binary(Operator::Mul, Scalar::I64, count, step);
            distance = builder.binary(Operator::Add, Scalar::I64, distance, steps);
        }
        builder.advance(start, distance, Scalar::I64, 1)
    }

    /// Issues an instruction in the lanes that take part. It gives what was loaded.
    fn opaque(
        &mut self,
        takes_part: Value,
        address: Value,
        opaque: Opaque,
        stored: &[Value],
    ) -> Result<Value> {
        if let Some(why) = self.gpu.and_then(|gpu| gpu.lacks(opaque.instruction)) {
            return Err(self
                .invalid(format!("this GPU cannot run this: {why}"))
                .with_hint("choose a newer GPU"));
        }
        let location = self.location(opaque.instruction, address);
        let after = self.builder.new_label();
        self.builder.branch_unless(takes_part, after);
        let built = self.builder.opaque_access(location, opaque, stored);
        self.builder.place_label(after);
        built.map_err(|error| self.refusal(error))
    }
}
