//! The PTX instructions that addresses and guards are made with.
//!
//! Each function gives `None` for a form that it does not model exactly, which is then opaque.

use ir::Value;
use model::WARP;
use vm::{Operator, Scalar};

use super::Lowerer;
use crate::diagnostic::Result;
use crate::ptx::{Instruction, Operand};

/// Modifiers that change a result in ways that are not modelled.
const INEXACT: [&str; 10] =
    ["sat", "cc", "approx", "full", "ftz", "rz", "rm", "rp", "relu", "shiftamt"];

impl Lowerer<'_, '_> {
    /// Whether the instruction is one of those that are modelled.
    pub(super) fn arithmetic(
        &mut self,
        instruction: &Instruction,
        result: &Operand,
        sources: &[Operand],
    ) -> Result<bool> {
        let is_inexact = INEXACT.iter().any(|modifier| instruction.has(modifier));
        let Some(scalar) = instruction.types().last().filter(|_| !is_inexact) else {
            return Ok(false);
        };
        let computed = match (instruction.opcode.as_str(), result, sources) {
            ("mov", Operand::Vector(pieces), [whole]) => {
                return self.unpack(pieces, whole, scalar).map(|()| true);
            }
            ("mov", _, [Operand::Vector(pieces)]) => Some((self.pack(pieces, scalar)?, scalar)),
            ("shfl", Operand::Vector(results), _) if results.len() == 2 => {
                let Some([value, in_range]) = self.shuffle(instruction, sources)? else {
                    return Ok(false);
                };
                self.write(&results[1], in_range, Scalar::Bool)?;
                return self.write(&results[0], value, scalar).map(|()| true);
            }
            (_, Operand::Vector(_), _) => None,
            _ if sources.iter().any(|source| matches!(source, Operand::Vector(_))) => None,
            ("shfl", ..) => self.shuffle(instruction, sources)?.map(|[value, _]| (value, scalar)),
            ("cvt", _, [source]) => self.convert(instruction, source)?,
            ("setp", _, [a, b]) => self.compare(instruction, scalar, a, b)?,
            ("mul" | "mad" | "fma", _, [a, b, addend @ ..]) => {
                self.multiply(instruction, scalar, [a, b], addend.first())?
            }
            ("vote", _, [condition, ..]) if instruction.has("ballot") => {
                let condition = self.read(condition, Scalar::Bool)?;
                Some((self.context.builder.ballot(condition), Scalar::U32))
            }
            (opcode, ..) => self.of_one_type(opcode, scalar, sources)?,
        };
        match computed {
            Some((value, scalar)) => self.write(result, value, scalar).map(|()| true),
            None => Ok(false),
        }
    }

    fn of_one_type(
        &mut self,
        opcode: &str,
        scalar: Scalar,
        sources: &[Operand],
    ) -> Result<Option<(Value, Scalar)>> {
        let mut values = Vec::new();
        for (at, source) in sources.iter().enumerate() {
            let held = match (opcode, at) {
                ("shl" | "shr" | "bfe", 1..) => Scalar::U32,
                ("selp", 2) => Scalar::Bool,
                _ => scalar,
            };
            values.push(self.read(source, held)?);
        }
        let builder = &mut self.context.builder;
        let is_predicate = scalar == Scalar::Bool;
        let working = if is_predicate { Scalar::U32 } else { scalar };
        let value = match (opcode, &values[..]) {
            ("mov", &[a]) => a,
            ("not", &[a]) if is_predicate => builder.binary_with(Operator::Xor, working, a, 1),
            ("not", &[a]) => builder.binary_with(Operator::Xor, scalar, a, -1),
            ("neg", &[a]) => builder.binary(Operator::Sub, scalar, Value::ZERO, a),
            ("abs", &[a]) => {
                let negated = builder.binary(Operator::Sub, scalar, Value::ZERO, a);
                builder.binary(Operator::Max, scalar, a, negated)
            }
            ("popc", &[a]) => builder.unary(Operator::CountOnes, scalar, a),
            ("clz", &[a]) => builder.unary(Operator::LeadingZeros, scalar, a),
            ("bfind", &[a]) if scalar == Scalar::U32 => {
                let zeros = builder.unary(Operator::LeadingZeros, scalar, a);
                let top = builder.constant(31);
                builder.binary(Operator::Sub, scalar, top, zeros)
            }
            ("brev", &[a]) => builder.unary(Operator::ReverseBits, scalar, a),
            ("selp", &[a, b, condition]) => self.select(condition, a, b),
            ("bfe", &[a, start, length]) if !scalar.is_signed() => {
                let moved = builder.binary(Operator::Shr, scalar, a, start);
                let one = builder.constant(1);
                let limit = builder.binary(Operator::Shl, scalar, one, length);
                let mask = builder.binary_with(Operator::Sub, scalar, limit, 1);
                builder.binary(Operator::And, scalar, moved, mask)
            }
            (_, &[a, b]) => match operator_named(opcode) {
                Some(operator) => builder.binary(operator, working, a, b),
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        Ok(Some((value, scalar)))
    }

    /// By masks, which serve for the bits of any type, and keep track of where a pointer points.
    fn select(&mut self, condition: Value, chosen: Value, otherwise: Value) -> Value {
        let builder = &mut self.context.builder;
        let if_true = builder.binary(Operator::Sub, Scalar::I64, Value::ZERO, condition);
        let if_false = builder.binary_with(Operator::Sub, Scalar::I64, condition, 1);
        let chosen = builder.binary(Operator::And, Scalar::I64, chosen, if_true);
        let otherwise = builder.binary(Operator::And, Scalar::I64, otherwise, if_false);
        builder.binary(Operator::Or, Scalar::I64, chosen, otherwise)
    }

    fn multiply(
        &mut self,
        instruction: &Instruction,
        scalar: Scalar,
        factors: [&Operand; 2],
        addend: Option<&Operand>,
    ) -> Result<Option<(Value, Scalar)>> {
        let a = self.read(factors[0], scalar)?;
        let b = self.read(factors[1], scalar)?;
        let needs_double = instruction.has("wide") || instruction.has("hi");
        let working = match scalar {
            // A fused multiply-add rounds once, where a product and a sum round twice.
            _ if scalar.is_float() && addend.is_some() => return Ok(None),
            _ if !needs_double => scalar,
            Scalar::I16 => Scalar::I32,
            Scalar::U16 => Scalar::U32,
            Scalar::I32 => Scalar::I64,
            Scalar::U32 => Scalar::U64,
            _ => return Ok(None),
        };
        let builder = &mut self.context.builder;
        let mut value = builder.binary(Operator::Mul, working, a, b);
        let mut result = working;
        if instruction.has("hi") {
            let upper =
                builder.binary_with(Operator::Shr, working, value, (8 * scalar.size()).into());
            value = builder.convert(upper, working, scalar);
            result = scalar;
        }
        if let Some(addend) = addend {
            let addend = self.read(addend, result)?;
            value = self.context.builder.binary(Operator::Add, result, value, addend);
        }
        Ok(Some((value, result)))
    }

    fn compare(
        &mut self,
        instruction: &Instruction,
        scalar: Scalar,
        a: &Operand,
        b: &Operand,
    ) -> Result<Option<(Value, Scalar)>> {
        let a = self.read(a, scalar)?;
        let b = self.read(b, scalar)?;
        let (operator, [left, right]) = match instruction.modifiers[0].as_str() {
            "eq" => (Operator::Equal, [a, b]),
            "ne" => (Operator::NotEqual, [a, b]),
            "lt" | "lo" => (Operator::Less, [a, b]),
            "le" | "ls" => (Operator::LessOrEqual, [a, b]),
            "gt" | "hi" => (Operator::Less, [b, a]),
            "ge" | "hs" => (Operator::LessOrEqual, [b, a]),
            _ => return Ok(None),
        };
        Ok(Some((self.context.builder.binary(operator, scalar, left, right), Scalar::Bool)))
    }

    fn convert(
        &mut self,
        instruction: &Instruction,
        source: &Operand,
    ) -> Result<Option<(Value, Scalar)>> {
        let [to, from] = instruction.types().collect::<Vec<_>>()[..] else {
            return Ok(None);
        };
        let mut value = self.read(source, from)?;
        let builder = &mut self.context.builder;
        let roundings =
            [("rni", Operator::RoundEven), ("rmi", Operator::Floor), ("rpi", Operator::Ceil)];
        if let Some(&(_, rounding)) = roundings.iter().find(|(name, _)| instruction.has(name)) {
            value = builder.unary(rounding, from, value);
        } else if instruction.has("rzi") && to.is_float() {
            return Ok(None);
        }
        Ok(Some((builder.convert(value, from, to), to)))
    }

    /// `mov.b64 d, {low, high}`
    fn pack(&mut self, pieces: &[Operand], whole: Scalar) -> Result<Value> {
        let piece = self.piece_of(whole, pieces.len())?;
        let mut packed = Value::ZERO;
        for (at, operand) in pieces.iter().enumerate() {
            let bits = self.read(operand, piece)?;
            let builder = &mut self.context.builder;
            let distance = at as i64 * i64::from(8 * piece.size());
            let moved = builder.binary_with(Operator::Shl, whole, bits, distance);
            packed = builder.binary(Operator::Or, whole, packed, moved);
        }
        Ok(packed)
    }

    /// `mov.b64 {low, high}, a`
    fn unpack(&mut self, pieces: &[Operand], source: &Operand, whole: Scalar) -> Result<()> {
        let piece = self.piece_of(whole, pieces.len())?;
        let packed = self.read(source, whole)?;
        for (at, operand) in pieces.iter().enumerate() {
            let builder = &mut self.context.builder;
            let distance = at as i64 * i64::from(8 * piece.size());
            let moved = builder.binary_with(Operator::Shr, whole, packed, distance);
            let bits = builder.convert(moved, whole, piece);
            self.write(operand, bits, piece)?;
        }
        Ok(())
    }

    fn piece_of(&self, whole: Scalar, count: usize) -> Result<Scalar> {
        match (whole, count) {
            (Scalar::U16, 2) | (Scalar::U32, 4) => Ok(Scalar::U8),
            (Scalar::U32, 2) | (Scalar::U64, 4) => Ok(Scalar::U16),
            (Scalar::U64, 2) => Ok(Scalar::U32),
            _ => Err(self.context.invalid("this `mov` does not split its bits into equal parts")),
        }
    }

    /// The value, and whether its lane was in range. The third operand holds the bound on lanes in
    /// its low byte, and in its second the bits of a lane that pick its segment.
    fn shuffle(
        &mut self,
        instruction: &Instruction,
        sources: &[Operand],
    ) -> Result<Option<[Value; 2]>> {
        use Operator::{Add, And, LessOrEqual, Or, Shr, Sub, Xor};
        let [value, distance, packed, ..] = sources else { return Ok(None) };
        let value = self.read(value, Scalar::U32)?;
        let distance = self.read(distance, Scalar::I32)?;
        let packed = self.read(packed, Scalar::I32)?;
        let lane = self.context.lane();
        let builder = &mut self.context.builder;
        let lane_bits = builder.constant(WARP as i64 - 1);
        let byte = builder.constant(8);
        let mut op = |operator, a, b| builder.binary(operator, Scalar::I32, a, b);

        let distance = op(And, distance, lane_bits);
        let upper_byte = op(Shr, packed, byte);
        let segment_bits = op(And, upper_byte, lane_bits);
        let inner_bits = op(Xor, segment_bits, lane_bits);
        let segment = op(And, lane, segment_bits);
        let clamp = op(And, packed, inner_bits);
        let bound = op(Or, segment, clamp);
        let source = if instruction.has("up") {
            op(Sub, lane, distance)
        } else if instruction.has("down") {
            op(Add, lane, distance)
        } else if instruction.has("bfly") {
            op(Xor, lane, distance)
        } else {
            let inner = op(And, distance, inner_bits);
            op(Or, segment, inner)
        };
        let [low, high] = if instruction.has("up") { [bound, source] } else { [source, bound] };
        let in_range = op(LessOrEqual, low, high);
        let source = self.select(in_range, source, lane);
        Ok(Some([self.context.builder.shuffle(value, source), in_range]))
    }
}

/// The instructions of two operands that are one operator, as are the atomics of the same names.
pub fn operator_named(opcode: &str) -> Option<Operator> {
    Some(match opcode {
        "add" => Operator::Add,
        "sub" => Operator::Sub,
        "div" => Operator::Div,
        "rem" => Operator::Rem,
        "min" => Operator::Min,
        "max" => Operator::Max,
        "and" => Operator::And,
        "or" => Operator::Or,
        "xor" => Operator::Xor,
        "shl" => Operator::Shl,
        "shr" => Operator::Shr,
        _ => return None,
    })
}
