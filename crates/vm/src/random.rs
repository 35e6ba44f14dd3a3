//! Numbers that look random, and are the same in every run.

use crate::Scalar;

/// A float is a whole number of these parts of 1, below 2. Every type holds it exactly, and sums
/// of many are exact in any order.
const FLOAT_PARTS: u64 = 64;
/// Integers are below this, so that products of a few do not overflow.
const INTEGER_LIMIT: u64 = 1 << 10;

/// Seeded contents for an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Random {
    pub seed: i64,
    /// Negative numbers tell `abs`, `min` and `max` apart, but make nonsense of a root or a log.
    pub signed: bool,
}

impl Random {
    pub fn seed_of(name: &str) -> i64 {
        name.bytes().fold(0, |seed, byte| mix(seed, byte.into()))
    }

    /// An element's value as a register holds it. It is never zero, unless its type is narrow.
    pub fn element(self, index: i64, scalar: Scalar) -> i64 {
        let bits = scramble(self.seed.wrapping_add(index) as u64);
        let sign = if self.signed && bits >> (u64::BITS - 1) == 1 { -1 } else { 1 };
        match scalar {
            Scalar::Bool => (bits & 1) as i64,
            _ if scalar.is_float() => {
                let parts = (bits % (2 * FLOAT_PARTS - 1) + 1) as i64;
                ((sign * parts) as f64 / FLOAT_PARTS as f64).to_bits() as i64
            }
            _ if scalar.is_signed() => scalar.wrap(sign * (bits % INTEGER_LIMIT + 1) as i64),
            _ => scalar.wrap((bits % INTEGER_LIMIT + 1) as i64),
        }
    }
}

/// A hash that serves as any type: as a float it is between 1 and 2, and its low bits are random.
pub(crate) fn mix(a: i64, b: i64) -> i64 {
    const EXPONENT_AND_SIGN_BITS: u32 = 12;
    let bits = scramble(scramble(a as u64).wrapping_add(b as u64));
    (1_f64.to_bits() | bits >> EXPONENT_AND_SIGN_BITS) as i64
}

/// SplitMix64.
fn scramble(state: u64) -> u64 {
    let bits = state.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
