//! What the hardware did, counted once in its own terms. Profiler counters are formulas over
//! these.

use std::ops::{AddAssign, Index, IndexMut};

use crate::SECTOR;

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
    /// The fewest sectors in which this GPU could move the wanted bytes, were they packed.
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
    /// Passes (wavefronts) through the banks or the constant cache, and those beyond the fewest
    /// possible.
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
    /// Sectors that must go to DRAM sooner or later. Some may still be in L2 when a launch ends.
    DramWritten,
}

impl Count {
    pub const ALL: [Self; 28] = [
        Self::Requests,
        Self::Asked,
        Self::Wanted,
        Self::Sectors,
        Self::IdealSectors,
        Self::Transfers,
        Self::Segments32,
        Self::Segments64,
        Self::Segments128,
        Self::Coherent,
        Self::CoherentSectors,
        Self::Incoherent,
        Self::Replays,
        Self::QuadSectors,
        Self::Octets,
        Self::OctetBytes,
        Self::Passes,
        Self::Conflicts,
        Self::L1HitLines,
        Self::L1MissLines,
        Self::Uncached,
        Self::L1HitSectors,
        Self::L1MissSectors,
        Self::L2Requests,
        Self::L2Sectors,
        Self::L2HitSectors,
        Self::DramRead,
        Self::DramWritten,
    ];

    /// Whether it rests on what the caches hold, and not on the request alone.
    pub fn depends_on_caches(self) -> bool {
        matches!(
            self,
            Self::L1HitLines
                | Self::L1MissLines
                | Self::L1HitSectors
                | Self::L1MissSectors
                | Self::L2Requests
                | Self::L2Sectors
                | Self::L2HitSectors
                | Self::DramRead
                | Self::DramWritten
        )
    }
}

/// After a slot for each [`Count`], a tally has two for [`Tally::unseen_at_l1`] and two for
/// time.
const UNSEEN_SECTORS: usize = Count::ALL.len();
const UNSEEN_TRANSFERS: usize = UNSEEN_SECTORS + 1;
const WAVEFRONTS: usize = UNSEEN_TRANSFERS + 1;
const ATOMIC_TURNS: usize = WAVEFRONTS + 1;
const SLOTS: usize = ATOMIC_TURNS + 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally([u64; SLOTS]);

/// A sum of tallies, each of which stands for some number of others like it.
#[derive(Clone, Copy, Debug, Default)]
pub struct WeightedTally([f64; SLOTS]);

impl WeightedTally {
    pub fn add(&mut self, tally: &Tally, weight: f64) {
        self.add_weighted(&Self(tally.0.map(|count| count as f64)), weight);
    }

    pub fn add_weighted(&mut self, other: &Self, weight: f64) {
        for (sum, count) in self.0.iter_mut().zip(&other.0) {
            *sum += weight * count;
        }
    }

    pub fn get(&self, count: Count) -> f64 {
        self.0[count as usize]
    }

    pub fn rounded(&self) -> Tally {
        Tally(self.0.map(|sum| sum.round() as u64))
    }
}

impl Tally {
    /// How much of a count L1's own counters miss: a copy that bypasses L1 can read more from L2
    /// than its tag look-ups show.
    pub(crate) fn unseen_at_l1(&self, count: Count) -> u64 {
        match count {
            // Only wasted sectors go unseen, so a tally that was set to its ideal has none.
            Count::Sectors | Count::L1MissSectors => {
                let wasted = self[Count::Sectors].saturating_sub(self[Count::IdealSectors]);
                self.0[UNSEEN_SECTORS].min(wasted)
            }
            Count::Transfers => self.0[UNSEEN_TRANSFERS],
            _ => 0,
        }
    }

    pub(crate) fn add_unseen_at_l1(&mut self, sectors: u64, transfers: u64) {
        self.0[UNSEEN_SECTORS] += sectors;
        self.0[UNSEEN_TRANSFERS] += transfers;
    }

    pub(crate) fn add_strain(&mut self, wavefronts: u64, atomic_turns: u64) {
        self.0[WAVEFRONTS] += wavefronts;
        self.0[ATOMIC_TURNS] += atomic_turns;
    }

    /// Cycles of L1's banks and tags, in any space. Only a timing machine counts them.
    pub fn wavefronts(&self) -> u64 {
        self.0[WAVEFRONTS]
    }

    /// Updates that must follow one another. Only a timing machine counts them.
    pub fn atomic_turns(&self) -> u64 {
        self.0[ATOMIC_TURNS]
    }

    pub fn moved_bytes(&self) -> u64 {
        self[Count::Sectors] * SECTOR
    }

    pub fn ideal_bytes(&self) -> u64 {
        self[Count::IdealSectors] * SECTOR
    }

    /// All that DRAM carries for these requests, including writes that L2 passes on only later.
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
        Self(self.0.map(|count| (count as f64 * ratio(whole, part)).round() as u64))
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
        for (sum, count) in self.0.iter_mut().zip(&other.0) {
            *sum += count;
        }
    }
}
