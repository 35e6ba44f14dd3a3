//! An array: where it lies, and what it holds before the kernel writes to it.

use model::{Lanes, Space, WARP, each_lane, lowest_lane};

use super::pointer_to;
use crate::fault::LaneFault;
use crate::row::Row;
use crate::{Evaluator, Problem, Random, Scalar};

#[derive(Debug)]
pub struct Region {
    pub space: Space,
    /// The address that requests give for its first byte.
    pub start: u64,
    pub size: u64,
    pub element_size: u32,
    /// The elements' type, unless they are structs. Every field of a struct holds the element's
    /// value.
    pub element: Option<Scalar>,
    pub contents: Contents,
}

/// What a region holds until the kernel writes to it.
#[derive(Debug)]
pub enum Contents {
    /// Reading it gives zero, or in shared memory a fault.
    Unknown,
    /// These bytes, then zeros.
    Bytes(Vec<u8>),
    /// Each run of this many elements holds its own indices, in a fixed random order.
    Shuffled(u64),
    /// An expression of this type in the element's index.
    Formula(Box<Evaluator>, Scalar),
    Random(Random),
}

impl Region {
    /// The words that these lanes find before any write, as bits for [`Scalar::decode`].
    /// `number` is this region's own.
    pub(super) fn initial(
        &mut self,
        number: usize,
        scalar: Scalar,
        pointers: &Row,
        lanes: Lanes,
    ) -> Result<Row, LaneFault> {
        let stored = self.element.unwrap_or(scalar);
        let offset = |lane: usize| pointers[lane].wrapping_sub(pointer_to(number));
        let mut bits = [0; WARP];
        // A wide load through a cast covers several elements.
        for piece in (0..scalar.size()).step_by(stored.size() as usize) {
            // First each lane's element, and then that element's value.
            let mut values = self.elements_at(|lane| offset(lane).wrapping_add(piece.into()));
            let given = match &mut self.contents {
                Contents::Unknown if self.space == Space::Shared => {
                    return Err(Problem::Unwritten { region: number }.in_lane(lowest_lane(lanes)));
                }
                Contents::Unknown => break,
                Contents::Bytes(bytes) => {
                    for lane in each_lane(lanes) {
                        bits[lane] = word_at(bytes, offset(lane), scalar);
                    }
                    break;
                }
                Contents::Shuffled(count) => {
                    shuffle(&mut values, *count);
                    Scalar::I64
                }
                Contents::Random(random) => {
                    values = values.map(|element| random.element(element, stored));
                    stored
                }
                Contents::Formula(formula, given) => {
                    values = *formula.elements(&values, lanes).map_err(|fault| {
                        let element = values[fault.lane];
                        Problem::Formula { region: number, element }.in_lane(fault.lane)
                    })?;
                    *given
                }
            };
            if stored == scalar && given.converts_by_wrapping(stored) {
                // Decoding an integer wraps it, which is all that is left to do.
                return Ok(values);
            }
            for lane in each_lane(lanes) {
                let element = stored.encode(given.convert(values[lane], stored));
                // A narrow load through a cast may start inside the element.
                let skipped = offset(lane) & i64::from(stored.size() - 1);
                bits[lane] |= element >> (8 * skipped) << (8 * piece);
            }
        }
        Ok(bits)
    }

    /// The index of the element that holds each lane's byte.
    fn elements_at(&self, byte: impl Fn(usize) -> i64) -> Row {
        let size = self.element_size;
        debug_assert!(size > 0);
        if size.is_power_of_two() {
            std::array::from_fn(|lane| byte(lane) >> size.trailing_zeros())
        } else {
            std::array::from_fn(|lane| byte(lane) / i64::from(size))
        }
    }
}

/// A little-endian word, with zeros for any bytes that are missing.
fn word_at(bytes: &[u8], offset: i64, scalar: Scalar) -> i64 {
    let word = bytes.iter().skip(offset as usize).take(scalar.size() as usize);
    word.rev().fold(0, |bits, &byte| bits << 8 | i64::from(byte))
}

/// Permutes each run of `count` numbers with no table, by cycle walking: a permutation of the next
/// power of two is repeated until it lands in range.
fn shuffle(indices: &mut Row, count: u64) {
    /// Odd, so that multiplying by one is a permutation. They are SplitMix64's.
    const FACTORS: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];
    const LONGEST_RUN: u64 = 1 << (u64::BITS - 1);
    let count = count.clamp(1, LONGEST_RUN);
    let range = count.next_power_of_two();
    let fold_by = range.trailing_zeros() / 2 + 1;
    let round = |place: u64, factor: u64| {
        let place = place.wrapping_mul(factor).wrapping_add(factor >> 32) & (range - 1);
        place ^ place >> fold_by
    };
    for index in indices {
        let number = *index as u64;
        // Most reads are in the first run, and need no division.
        let mut place = if number < count { number } else { number % count };
        let run_start = number - place;
        loop {
            place = FACTORS.into_iter().fold(place, round);
            if place < count {
                break;
            }
        }
        *index = run_start.wrapping_add(place) as i64;
    }
}
