//! What blocks that were sampled apart would have found in L2, had their neighbours run too.
//!
//! Scaled up, a sample fetches the same sector once for each block that wants it. But an area of
//! memory holds only so many sectors. What is fetched beyond that number is a repeat, and it comes
//! from L2 if the memory that a block ranges over fits there.

use super::load::{Area, Load};
use crate::{Count, Gpu, Occupancy, SECTOR, Space};

/// The share of L2 that holds distinct data. From `line from a table of 128 MB`.
const USABLE_L2: f64 = 0.72;
/// Blocks that each range over more than this share of an area do not sweep through it in order.
pub(super) const SCATTERED: f64 = 0.125;

/// The share of this many bytes that L2 has lost by the time that they are read or written again
/// in the same order: `sector read twice in blocks of …`. Scattered stores fare the same: `word
/// written at random among …`.
pub(super) fn evicted_from_l2(gpu: Gpu, bytes: f64) -> f64 {
    (bytes / l2_room(gpu) - 1.0).clamp(0.0, 1.0)
}

fn l2_room(gpu: Gpu) -> f64 {
    USABLE_L2 * f64::from(gpu.card.l2_kb) * 1024.0
}

impl Load {
    /// Takes the repeats that L2 would serve out of the DRAM traffic of a scaled-up sample.
    pub fn share_l2(&mut self, gpu: Gpu) {
        if !gpu.generation().has_caches() {
            return;
        }
        let (fetch, _) = gpu.dram_fetch();
        let mut areas = self.areas();
        areas.retain(|area| area.space == Space::Global);
        let sectors_in = |area: &Area| area.units(fetch) * (fetch / SECTOR) as f64;

        let has_repeats = |area: &&Area| {
            let most = self.sum(area, Count::DramRead).max(self.sum(area, Count::DramWritten));
            most > sectors_in(area)
        };
        let block_extent = |area: &Area| {
            let widest = self.sites_of(area).map(|(_, site)| site.block_extent).max();
            let widest = widest.unwrap_or(0) as f64;
            if widest > SCATTERED * area.units(1) { area.units(1) } else { widest }
        };
        let working_set: f64 = areas.iter().filter(has_repeats).map(block_extent).sum();
        let reads_missed = 1.0 - (l2_room(gpu) / working_set).min(1.0);
        let writes_missed = evicted_from_l2(gpu, working_set);
        // Blocks that run together keep step, so a wave of them fetches nothing twice.
        let resident = Occupancy::of(gpu, self.shape, self.shared_bytes).resident_blocks();
        let waves = self.shape.blocks().div_ceil(resident) as f64;

        for area in &areas {
            let distinct = sectors_in(area);
            for (count, missed) in
                [(Count::DramRead, reads_missed), (Count::DramWritten, writes_missed)]
            {
                let sampled = self.sum(area, count);
                if sampled > distinct {
                    let fetched = (distinct + missed * (sampled - distinct)).min(waves * distinct);
                    self.scale(area, count, fetched / sampled);
                }
            }
        }
    }

    pub(super) fn sum(&self, area: &Area, count: Count) -> f64 {
        self.sites_of(area).map(|(_, site)| site.count(count)).sum()
    }

    fn scale(&mut self, area: &Area, count: Count, factor: f64) {
        for &number in &area.sites {
            let Some(site) = &mut self.sites[number] else { continue };
            if count == Count::DramRead {
                site.to_dram *= factor;
            }
            let tally = &mut site.tally;
            tally[count] = (tally[count] as f64 * factor).round() as u64;
            let misses = tally[Count::L2Sectors].saturating_sub(tally[Count::L2HitSectors]);
            if count == Count::DramRead || tally[Count::DramRead] == 0 {
                tally[Count::L2HitSectors] += (misses as f64 * (1.0 - factor)).round() as u64;
            }
        }
    }
}
