//! What the hardware did, counted once in its own terms. Profiler counters are formulas over these.

use std::ops::{AddAssign, Index, IndexMut};

use crate::{Instruction, Op, Path, SECTOR, Space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// Warp instructions.
    Requests,
    /// Bytes asked for, every lane counted.
    Asked,
    /// Distinct bytes of each request.
    Wanted,
    /// Sectors moved between the warp and memory or its first cache.
    Sectors,
    /// The fewest sectors in which this GPU could have moved the wanted bytes, had they been packed.
    IdealSectors,
    /// Segments on 1.x, and lines touched from Fermi on.
    Transfers,
    Segments32,
    Segments64,
    Segments128,
    /// Transactions of coalesced half-warps, and the sectors in them.
    Coherent,
    CoherentSectors,
    /// Transactions of half-warps that failed the 1.0 test.
    Incoherent,
    /// Transfers after each request's first.
    Replays,
    /// Distinct sectors of each quad, summed.
    QuadSectors,
    /// Octets with an active lane, and the same times the word's bytes.
    Octets,
    OctetBytes,
    /// Passes through the banks or the constant cache, and those beyond the fewest possible.
    Passes,
    Conflicts,
    L1HitLines,
    L1MissLines,
    /// Transfers that skip L1.
    Uncached,
    L1HitSectors,
    L1MissSectors,
    L2Requests,
    L2Sectors,
    L2HitSectors,
    DramRead,
    DramWritten,
}

impl Count {
    /// Whether it rests on what the caches hold, and not on the request alone.
    pub fn depends_on_caches(self) -> bool {
        self as usize >= Self::L1HitLines as usize && self != Self::Uncached
    }
}

const COUNTS: usize = Count::DramWritten as usize + 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally([u64; COUNTS]);

impl Tally {
    pub fn moved_bytes(&self) -> u64 {
        self[Count::Sectors] * SECTOR
    }

    pub fn ideal_bytes(&self) -> u64 {
        self[Count::IdealSectors] * SECTOR
    }

    pub fn dram_bytes(&self) -> u64 {
        (self[Count::DramRead] + self[Count::DramWritten]) * SECTOR
    }

    /// The share of moved bytes that some lane wanted, in percent.
    pub fn efficiency(&self) -> f64 {
        100.0 * ratio(self[Count::Wanted], self.moved_bytes())
    }

    pub fn per_request(&self, count: Count) -> f64 {
        ratio(self[count], self[Count::Requests])
    }

    /// This tally times `whole / part`: what the whole would count if it went on like the part.
    pub fn scaled(&self, whole: u64, part: u64) -> Self {
        Self(self.0.map(|count| (count as f64 * ratio(whole, part) + 0.5) as u64))
    }
}

/// A ratio over nothing is 0.
pub fn ratio(top: u64, bottom: u64) -> f64 {
    if bottom == 0 { 0.0 } else { top as f64 / bottom as f64 }
}

impl Index<Count> for Tally {
    type Output = u64;
    fn index(&self, count: Count) -> &u64 {
        &self.0[count as usize]
    }
}

impl IndexMut<Count> for Tally {
    fn index_mut(&mut self, count: Count) -> &mut u64 {
        &mut self.0[count as usize]
    }
}

impl AddAssign<&Tally> for Tally {
    fn add_assign(&mut self, other: &Tally) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, count)| *sum += count);
    }
}

/// The kinds of request that profilers count apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    GlobalLoad,
    GlobalStore,
    /// A load through Kepler's separate read-only cache.
    ReadOnlyLoad,
    Reduction,
    Atomic,
    LocalLoad,
    LocalStore,
    SharedLoad,
    SharedStore,
    SharedAtomic,
    ConstantLoad,
}

const CLASSES: usize = Class::ConstantLoad as usize + 1;

impl Class {
    pub fn of(instruction: Instruction, path: Path) -> Self {
        match (instruction.space, instruction.op) {
            (Space::Global, Op::Load) if path == Path::ReadOnly => Self::ReadOnlyLoad,
            (Space::Global, Op::Load) => Self::GlobalLoad,
            (Space::Global, Op::Store) => Self::GlobalStore,
            (Space::Global, Op::Reduction) => Self::Reduction,
            (Space::Global, Op::Atomic) => Self::Atomic,
            (Space::Local, Op::Load) => Self::LocalLoad,
            (Space::Local, _) => Self::LocalStore,
            (Space::Shared, Op::Load) => Self::SharedLoad,
            (Space::Shared, Op::Store) => Self::SharedStore,
            (Space::Shared, _) => Self::SharedAtomic,
            (Space::Constant, _) => Self::ConstantLoad,
        }
    }

    /// Whether its requests can reach L2 and DRAM.
    pub fn leaves_the_sm(self) -> bool {
        (self as usize) < Self::SharedLoad as usize
    }
}

/// A tally for each class of request.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Totals([Tally; CLASSES]);

impl Totals {
    pub fn of(class: Class, tally: &Tally) -> Self {
        let mut totals = Self::default();
        totals[class] += tally;
        totals
    }

    /// All global and local traffic together.
    pub fn off_chip(&self) -> Tally {
        let mut sum = Tally::default();
        self.0[..Class::SharedLoad as usize].iter().for_each(|tally| sum += tally);
        sum
    }
}

impl Index<Class> for Totals {
    type Output = Tally;
    fn index(&self, class: Class) -> &Tally {
        &self.0[class as usize]
    }
}

impl IndexMut<Class> for Totals {
    fn index_mut(&mut self, class: Class) -> &mut Tally {
        &mut self.0[class as usize]
    }
}
