//! What each operator computes for one lane. The compiler folds constants with the same function.

use crate::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Min,
    Max,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    Pow,
    /// The second operand: an atomic exchange.
    Replace,
    /// `atomicInc`.
    CountUp,
    /// `atomicDec`.
    CountDown,
    /// A hash of both operands, which stands in for a function that is not modelled.
    Mix,
    // The rest ignore their second operand.
    /// From this type to the operation's.
    Convert(Scalar),
    Encode,
    Decode,
    CountOnes,
    LeadingZeros,
    ReverseBits,
    Sqrt,
    Floor,
    Ceil,
    Round,
    RoundEven,
    Exp,
    Log,
    Log2,
    Sin,
    Cos,
}

impl Operator {
    /// Whether a second operand of zero is an error.
    pub fn divides(self, scalar: Scalar) -> bool {
        matches!(self, Self::Div | Self::Rem) && !scalar.is_float()
    }

    pub fn compares(self) -> bool {
        matches!(self, Self::Less | Self::LessOrEqual | Self::Equal | Self::NotEqual)
    }

    /// The result for operands of type `scalar`.
    /// Dividing an integer by zero gives 0, so callers check first.
    #[inline(never)] // It is the slow path of every caller, and would crowd their fast ones.
    pub fn apply(self, scalar: Scalar, a: i64, b: i64) -> i64 {
        match self {
            Self::Convert(from) => from.convert(a, scalar),
            Self::Encode => scalar.encode(a),
            Self::Decode => scalar.decode(a),
            Self::Replace => b,
            Self::Mix => crate::random::mix(a, b),
            _ if scalar.is_float() => {
                self.on_floats(scalar, scalar.to_float(a), scalar.to_float(b))
            }
            _ => scalar.wrap(self.on_integers(scalar, a, b)),
        }
    }

    fn on_integers(self, scalar: Scalar, a: i64, b: i64) -> i64 {
        // Narrower unsigned types are never negative in a register, so signed arithmetic serves.
        let unsigned = scalar == Scalar::U64;
        let order = if unsigned { (a as u64).cmp(&(b as u64)) } else { a.cmp(&b) };
        let width = 8 * scalar.size();
        let at_top = a << (i64::BITS - width);
        // A GPU shifts everything out, where a CPU takes the distance modulo the width.
        let distance = u32::try_from(b).unwrap_or(u32::MAX);
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div | Self::Rem if b == 0 => 0,
            Self::Div if unsigned => (a as u64 / b as u64) as i64,
            Self::Rem if unsigned => (a as u64 % b as u64) as i64,
            Self::Div => a.wrapping_div(b),
            Self::Rem => a.wrapping_rem(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a.unbounded_shl(distance),
            Self::Shr if unsigned => (a as u64).unbounded_shr(distance) as i64,
            Self::Shr => a.unbounded_shr(distance),
            Self::Min if order.is_lt() => a,
            Self::Max if order.is_gt() => a,
            Self::Min | Self::Max => b,
            Self::Less => order.is_lt().into(),
            Self::LessOrEqual => order.is_le().into(),
            Self::Equal => order.is_eq().into(),
            Self::NotEqual => order.is_ne().into(),
            Self::CountUp if order.is_lt() => a.wrapping_add(1),
            Self::CountUp => 0,
            Self::CountDown if a == 0 || order.is_gt() => b,
            Self::CountDown => a.wrapping_sub(1),
            Self::CountOnes => at_top.count_ones().into(),
            Self::LeadingZeros => at_top.leading_zeros().min(width).into(),
            Self::ReverseBits => at_top.reverse_bits(),
            // The rest are for floats. Of those, the roundings do leave an integer as it is.
            _ => a,
        }
    }

    /// A double is so much wider than a float that rounding a sum, product, quotient or root to
    /// both in turn gives the same as rounding once.
    fn on_floats(self, scalar: Scalar, a: f64, b: f64) -> i64 {
        scalar.from_float(match self {
            Self::Less => return (a < b).into(),
            Self::LessOrEqual => return (a <= b).into(),
            Self::Equal => return (a == b).into(),
            Self::NotEqual => return (a != b).into(),
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Rem => a % b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Pow => a.powf(b),
            Self::Sqrt => a.sqrt(),
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Round => a.round(),
            Self::RoundEven => a.round_ties_even(),
            Self::Exp => a.exp(),
            Self::Log => a.ln(),
            Self::Log2 => a.log2(),
            Self::Sin => a.sin(),
            Self::Cos => a.cos(),
            _ => a,
        })
    }
}
