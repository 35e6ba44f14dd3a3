//! What blocks that run together push out of the caches. A sample runs one block at a time, so it
//! finds data there that would be gone.

use super::load::{Load, SiteLoad};
use super::reuse::{SCATTERED, evicted_from_l2};
use crate::{Count, Gpu, Occupancy, SECTOR};

impl Load {
    pub(super) fn crowded(&self, gpu: Gpu) -> Self {
        let mut crowded = self.clone();
        if !gpu.generation().has_caches() {
            return crowded;
        }
        let occupancy = Occupancy::of(gpu, self.shape, self.shared_bytes);
        let blocks = self.shape.blocks() as f64;
        let per_block = |sectors: f64| sectors * SECTOR as f64 / blocks;
        let warps = blocks * self.shape.warps_per_block() as f64;
        let l1 = f64::from(gpu.card.l1_kb.max(1)) * 1024.0;
        let l1_share = l1 / occupancy.blocks_per_sm as f64;
        let footprint = per_block(self.reached().map(|(_, it)| it.count(Count::DramRead)).sum());
        let lost_by_l1 = (footprint / l1_share).min(1.0);
        let lost_by_l2 = evicted_from_l2(gpu, footprint * occupancy.resident_blocks() as f64);

        for area in self.areas() {
            let total = |sweep: usize, count: Count| -> f64 {
                let sites = self.sites_of(&area).filter(|(_, site)| site.sweep == Some(sweep));
                sites.map(|(_, site)| site.count(count)).sum()
            };
            let first = self.sites_of(&area).filter_map(|(_, site)| site.sweep).min();
            for &number in &area.sites {
                let Some(site) = &mut crowded.sites[number] else { continue };
                let (Some(first), Some(sweep)) = (first, site.sweep) else { continue };
                let sectors = site.count(Count::Sectors);
                let extent = site.block_extent as f64;
                if sweep > first {
                    // A later loop reads again what the first one fetched.
                    let fetched = total(first, Count::DramRead);
                    let again = (fetched / total(sweep, Count::Sectors).max(1.0)).min(1.0);
                    site.miss(again * lost_by_l1, again * lost_by_l2);
                }
                if site.is_gather && extent < SCATTERED * area.units(1) {
                    // Each block picks at random from a window, and keeps only its share of L1.
                    let window = extent.min(per_block(site.count(Count::L2Sectors)));
                    let hits = 1.0 - site.count(Count::L2Sectors) / sectors.max(1.0);
                    site.miss(1.0 - hits * (l1_share / window).min(1.0), 0.0);
                }
                let wanted = site.count(Count::Wanted);
                if !site.is_gather && extent.min(wanted / warps) > l1 {
                    // What is longer than L1 cannot be left there by an earlier block.
                    site.to_l2 = site.to_l2.max((wanted / SECTOR as f64 / sectors).min(1.0));
                }
            }
        }
        crowded
    }
}

impl SiteLoad {
    /// Has at least these shares of its sectors miss L1, and L2 as well.
    fn miss(&mut self, in_l1: f64, in_l2: f64) {
        for (count, of, share) in [
            (Count::L2Sectors, Count::Sectors, in_l1),
            (Count::L2Requests, Count::Transfers, in_l1),
            (Count::DramRead, Count::Sectors, in_l2),
        ] {
            self.tally[count] = self.tally[count].max((share * self.count(of)) as u64);
        }
        self.to_l2 = self.to_l2.max(in_l1);
        self.to_dram = self.to_dram.max(in_l2);
    }
}
