//! The contents of the arrays that decide an address or a branch: what the kernel has written, laid
//! over what they held at first.

mod pages;
mod pointer;
mod region;

use model::{Lanes, Space, WARP, each_lane, lowest_lane};

pub use self::pages::MAX_WRITTEN_BYTES;
use self::pages::{Pages, WordAddress};
use self::pointer::all_point_into;
pub use self::pointer::pointer_to;
pub(crate) use self::pointer::{MAX_REGIONS, locate};
pub use self::region::{Contents, Region};
use crate::fault::LaneFault;
use crate::row::Row;
use crate::{Problem, Scalar};

/// A number in global memory that a launch has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// In bytes from the start of its region.
    pub offset: u64,
    pub before: i64,
    pub after: i64,
}

#[derive(Debug, Default)]
pub(crate) struct Memory {
    regions: Vec<Region>,
    /// Global memory, which lasts for the launch.
    launch_pages: Pages,
    /// Shared and local memory, which last for the block.
    block_pages: Pages,
    /// The regions that may have been written, one bit each.
    written_regions: u64,
}

impl Memory {
    pub fn new(regions: Vec<Region>) -> Self {
        debug_assert!(regions.len() <= MAX_REGIONS);
        Self { regions, ..Self::default() }
    }

    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    pub fn forget_block(&mut self) {
        self.block_pages.clear();
    }

    pub fn forget_launch(&mut self) {
        self.block_pages.clear();
        self.launch_pages.clear();
        self.written_regions = 0;
    }

    /// What these lanes of this warp of the block find through their pointers.
    pub fn read(
        &mut self,
        scalar: Scalar,
        pointers: &Row,
        lanes: Lanes,
        warp: u32,
    ) -> Result<Row, LaneFault> {
        let (region, _) = locate(pointers[lowest_lane(lanes)]);
        // Nearly always the warp reads one array, which the kernel never writes.
        let pristine = region < self.regions.len() && !self.was_written(region);
        let mut words = if pristine && all_point_into(region, pointers) {
            self.regions[region].initial(region, scalar, pointers, lanes)?
        } else {
            self.read_each_region(scalar, pointers, lanes, warp)?
        };
        if scalar.is_float() {
            words.iter_mut().for_each(|word| *word = scalar.decode(*word));
        } else {
            // The same as decoding, in a form that is vectorised.
            let wrapper = scalar.wrapper();
            words.iter_mut().for_each(|word| *word = wrapper.wrap(*word));
        }
        Ok(words)
    }

    pub fn write(
        &mut self,
        scalar: Scalar,
        pointer: i64,
        value: i64,
        thread: usize,
    ) -> Result<(), Problem> {
        if let Some((pages, word)) = self.word(pointer, scalar, thread) {
            pages.write(word, scalar.encode(value))?;
            let (region, _) = locate(pointer);
            self.written_regions |= 1 << region;
        }
        Ok(())
    }

    /// What has changed in a region of global memory, read as numbers of one type.
    pub fn changes(&mut self, region: usize, scalar: Scalar) -> Vec<Change> {
        let mut pages = self.launch_pages.spans();
        pages.retain(|page| locate(page.start).0 == region);
        let words: Vec<i64> =
            pages.into_iter().flat_map(|page| page.step_by(scalar.size() as usize)).collect();
        let mut changes = Vec::new();
        for words in words.chunks(WARP) {
            let pointers = std::array::from_fn(|lane| words[lane % words.len()]);
            let before = self.regions[region].initial(region, scalar, &pointers, Lanes::MAX);
            let after = self.read(scalar, &pointers, Lanes::MAX, 0);
            // Only a formula can fail, where it divides by zero.
            let [before, after] = [before, after].map(Result::unwrap_or_default);
            let change = |lane: usize| Change {
                offset: locate(pointers[lane]).1 as u64,
                before: scalar.decode(before[lane]),
                after: after[lane],
            };
            changes.extend((0..words.len()).map(change).filter(|it| it.before != it.after));
        }
        changes
    }

    fn was_written(&self, region: usize) -> bool {
        self.written_regions >> region & 1 == 1
    }

    /// Where a thread's word is kept. A bad pointer has no place; it is its request that faults.
    fn word(
        &mut self,
        pointer: i64,
        scalar: Scalar,
        thread: usize,
    ) -> Option<(&mut Pages, WordAddress)> {
        let (region, offset) = locate(pointer);
        if offset & i64::from(scalar.size() - 1) != 0 {
            return None;
        }
        let (pages, owner) = match self.regions.get(region)?.space {
            Space::Global | Space::Constant => (&mut self.launch_pages, 0),
            Space::Shared => (&mut self.block_pages, 0),
            Space::Local => (&mut self.block_pages, thread),
        };
        Some((pages, WordAddress::new(pointer, scalar.size(), owner)))
    }

    /// The bits of each lane's word, for any pointers.
    fn read_each_region(
        &mut self,
        scalar: Scalar,
        pointers: &Row,
        lanes: Lanes,
        warp: u32,
    ) -> Result<Row, LaneFault> {
        let mut bits = [0; WARP];
        let mut written_masks = [0; WARP];
        let mut remaining = lanes;
        while remaining != 0 {
            let first_lane = lowest_lane(remaining);
            let (region, _) = locate(pointers[first_lane]);
            if region >= self.regions.len() {
                return Err(Problem::Stray.in_lane(first_lane));
            }
            // The lanes in this region with a byte that the kernel has not written.
            let mut incomplete: Lanes = 0;
            for lane in each_lane(remaining).filter(|&lane| locate(pointers[lane]).0 == region) {
                remaining &= !(1 << lane);
                let thread = warp as usize * WARP + lane;
                if self.was_written(region)
                    && let Some((pages, word)) = self.word(pointers[lane], scalar, thread)
                {
                    let written = pages.read(word);
                    bits[lane] = written.bits;
                    written_masks[lane] = written.mask;
                }
                if written_masks[lane].count_ones() < 8 * scalar.size() {
                    incomplete |= 1 << lane;
                }
            }
            if incomplete != 0 {
                let initial = self.regions[region].initial(region, scalar, pointers, incomplete)?;
                for lane in each_lane(incomplete) {
                    bits[lane] |= initial[lane] & !written_masks[lane];
                }
            }
        }
        Ok(bits)
    }
}
