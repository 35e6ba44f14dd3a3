//! What a launch has written, and how that differs from what another has.

use vm::{Change, Scalar};

use super::Race;
use crate::diagnostic::Diagnostic;

/// A vector load may reach the end of an aligned word of this many bytes, and does no harm.
const WIDEST_WORD: u64 = 16;

/// Why a kernel does not do what the original does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The first element that differs. `None` is an element that is left as it was.
    Value {
        array: String,
        element: u64,
        expected: Option<String>,
        found: Option<String>,
    },
    /// The original writes an array that this kernel does not have.
    NoSuchArray(String),
    Race(Race),
    /// It reads shared memory that no thread has written yet.
    Unwritten {
        array: String,
        line: Option<usize>,
    },
    /// It reads beyond all that the original touches, where the array may have ended.
    Overrun {
        array: String,
        element: u64,
    },
    /// It does not compile, or a thread cannot go on.
    Fault(Diagnostic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Match {
    Exact,
    /// Some floats differ, by no more than a sum in another order would.
    Rounded,
}

/// One global array after a launch.
#[derive(Clone, Debug)]
pub(super) struct Output {
    name: String,
    pub scalar: Scalar,
    element_size: u64,
    /// The end of the furthest access, in bytes.
    extent: u64,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug)]
pub struct Outputs {
    pub(super) arrays: Vec<Output>,
    pub race: Option<Race>,
    pub(super) has_atomics: bool,
    /// Hashes stand in for some values, so two ways to compute one of those would not agree.
    pub has_stand_ins: bool,
}

/// The difference that rounding may make, as a part of a value or of the array's typical value.
fn tolerance(scalar: Scalar) -> f64 {
    match scalar {
        Scalar::F64 => 1e-12,
        Scalar::F32 => 1e-5,
        Scalar::F16 => 2e-3,
        Scalar::BF16 => 1.6e-2,
        _ => 0.0,
    }
}

/// The new value at an offset, if it has one.
fn after(changes: &[Change], offset: u64) -> Option<i64> {
    let place = changes.binary_search_by_key(&offset, |change| change.offset);
    place.ok().map(|place| changes[place].after)
}

impl Outputs {
    /// Whether the launch changed anything. If not, it can vouch for nothing.
    pub fn is_empty(&self) -> bool {
        self.arrays.iter().all(|array| array.changes.is_empty())
    }

    /// Compares another kernel's outputs with these, the original's.
    pub fn compare(&self, other: &Self) -> Result<Match, Flaw> {
        let is_known = |race: &&Race| race.only_writes && self.race.is_some();
        if let Some(race) = other.race.as_ref().filter(|race| !is_known(race)) {
            return Err(Flaw::Race(race.clone()));
        }
        let is_lost =
            |array: &&Output| !array.changes.is_empty() && other.array(&array.name).is_none();
        if let Some(lost) = self.arrays.iter().find(is_lost) {
            return Err(Flaw::NoSuchArray(lost.name.clone()));
        }
        let mut outcome = Match::Exact;
        for array in &other.arrays {
            let expected = self.array(&array.name).map_or(&[][..], |it| &it.changes);
            if array.compare_with(expected)? == Match::Rounded {
                outcome = Match::Rounded;
            }
        }
        // No array's length is known, but none need be longer than the longest that is used.
        let longest = self.arrays.iter().map(Output::length).max().unwrap_or(0);
        let overruns = |array: &&Output| {
            array.extent > (longest * array.element_size).next_multiple_of(WIDEST_WORD)
        };
        match other.arrays.iter().find(overruns) {
            Some(array) => {
                Err(Flaw::Overrun { array: array.name.clone(), element: array.length() - 1 })
            }
            None => Ok(outcome),
        }
    }

    /// The same for a part of each launch, where only what both have written can be compared.
    pub fn compare_overlap(&self, other: &Self) -> Result<Match, Flaw> {
        // A part of a sum is no result.
        if self.has_atomics || other.has_atomics {
            return Ok(Match::Exact);
        }
        for array in &other.arrays {
            if let Some(expected) = self.array(&array.name) {
                array.within(expected).compare_with(&expected.within(array).changes)?;
            }
        }
        Ok(Match::Exact)
    }

    fn array(&self, name: &str) -> Option<&Output> {
        self.arrays.iter().find(|array| array.name == name)
    }
}

impl Output {
    pub fn new(name: &str, scalar: Scalar, element_size: u64) -> Self {
        let element_size = element_size.max(1);
        Self { name: name.to_owned(), scalar, element_size, extent: 0, changes: Vec::new() }
    }

    pub fn reach(&mut self, end: u64) {
        self.extent = self.extent.max(end);
    }

    /// Its changes to the elements that another has changed too.
    fn within(&self, other: &Self) -> Self {
        let mut common = self.clone();
        common.changes.retain(|change| after(&other.changes, change.offset).is_some());
        common
    }

    fn length(&self) -> u64 {
        self.extent.div_ceil(self.element_size)
    }

    fn compare_with(&self, expected: &[Change]) -> Result<Match, Flaw> {
        if self.changes == expected {
            return Ok(Match::Exact);
        }
        let number = |value: i64| self.scalar.to_float(value);
        // A sum that nearly cancels is as uncertain as its terms. The median ignores outliers.
        let mut sizes: Vec<f64> = expected.iter().map(|it| number(it.after).abs()).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let typical =
            sizes.get(sizes.len() / 2).copied().filter(|it| it.is_finite()).unwrap_or(0.0);
        let is_close = |wanted: f64, got: f64| {
            let allowed = tolerance(self.scalar) * wanted.abs().max(typical);
            wanted == got
                || wanted.is_nan() && got.is_nan()
                || wanted.is_finite() && (wanted - got).abs() <= allowed
        };
        let differs = |change: &&Change| {
            let [wanted, got] = [expected, &self.changes]
                .map(|changes| after(changes, change.offset).unwrap_or(change.before));
            wanted != got && !(self.scalar.is_float() && is_close(number(wanted), number(got)))
        };
        let firsts = [expected, &self.changes].map(|changes| changes.iter().find(differs));
        let Some(offset) = firsts.into_iter().flatten().map(|change| change.offset).min() else {
            return Ok(Match::Rounded);
        };
        let shown = |changes| after(changes, offset).map(|value| self.text_of(value));
        Err(Flaw::Value {
            array: self.name.clone(),
            element: offset / self.element_size,
            expected: shown(expected),
            found: shown(&self.changes),
        })
    }

    fn text_of(&self, value: i64) -> String {
        const PLACES: u32 = 6;
        const LARGEST_DECIMAL: f64 = 1e12;
        let number = self.scalar.to_float(value);
        match self.scalar {
            _ if self.scalar.is_float() && number.abs() < LARGEST_DECIMAL => {
                words::decimal(number, PLACES)
            }
            _ if self.scalar.is_float() => number.to_string(),
            Scalar::U64 => (value as u64).to_string(),
            _ => value.to_string(),
        }
    }
}
