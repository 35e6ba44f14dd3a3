//! All that a launch asks of the GPU: the time model's input.

use std::ops::Range;

use crate::{Class, Count, LINE, Shape, Space, Tally, Totals};

#[derive(Clone, Debug, PartialEq)]
pub struct Load {
    pub shape: Shape,
    /// Of each block.
    pub shared_bytes: u64,
    /// By site; none for a site that no warp reaches.
    pub sites: Vec<Option<SiteLoad>>,
    /// Of all warps.
    pub instructions: Instructions,
    /// The cycles that a block's slowest warp spends on instructions that wait for one another,
    /// summed over the blocks. Waits for global and local memory are not among them.
    pub chain_cycles: f64,
    pub waits: Vec<Wait>,
    /// The part of all the work that the busiest block does.
    pub heaviest_block: f64,
    /// The same for the block that lives longest, as a part of all the blocks' lives.
    pub longest_block: f64,
}

/// One load, store or atomic of the source.
#[derive(Clone, Debug, PartialEq)]
pub struct SiteLoad {
    pub class: Class,
    /// From a [timing](crate::Machine::timing) machine.
    pub tally: Tally,
    /// From the lowest address that the launch touches here to the highest.
    pub extent: Range<u64>,
    /// The length of the same for a typical block.
    pub block_extent: u64,
    pub atomics: AtomicKind,
    /// The shares of a warp's requests that miss L1, and L2 as well. They are of the warp that
    /// misses most in each block, since the others wait for the same lines.
    pub to_l2: f64,
    pub to_dram: f64,
    /// The share of its stores that follow straight on from one to the same lines.
    pub follow_on: f64,
    /// For a load, how many outermost loops have begun before it.
    pub sweep: Option<usize>,
    /// Whether it is a load whose addresses come from other loads.
    pub is_gather: bool,
}

/// How lanes fare that update the same word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AtomicKind {
    /// They take turns.
    #[default]
    Integer,
    /// They take longer turns.
    Float,
    /// The compiler or the hardware makes one update of them.
    Merged,
}

/// Warp instructions, in all and for the units that are slower than the issue slots.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Instructions {
    pub all: f64,
    pub double: f64,
    /// Reciprocals, roots, exponentials and the like.
    pub special: f64,
    pub barriers: f64,
    pub shuffles: f64,
    /// Shared loads and stores, those that are issued with every lane idle included.
    pub shared: f64,
}

impl Instructions {
    pub fn add(&mut self, other: &Self, times: f64) {
        self.all += times * other.all;
        self.double += times * other.double;
        self.special += times * other.special;
        self.barriers += times * other.barriers;
        self.shuffles += times * other.shuffles;
        self.shared += times * other.shared;
    }
}

/// Loads that are in flight together, so that a warp waits once for them all.
#[derive(Clone, Debug, PartialEq)]
pub struct Wait {
    /// Each one's site, and how often a block's slowest warp issues it, summed over the blocks.
    pub loads: Vec<(usize, f64)>,
    /// The iterations of their loop that the compiler overlaps.
    pub overlap: f64,
}

impl SiteLoad {
    pub(super) fn count(&self, count: Count) -> f64 {
        self.tally[count] as f64
    }

    pub(super) fn is_atomic(&self) -> bool {
        matches!(self.class, Class::Atomic | Class::Reduction | Class::SharedAtomic)
    }

    pub(super) fn is_store(&self) -> bool {
        matches!(self.class, Class::GlobalStore | Class::LocalStore)
    }
}

/// Sites that touch the same memory, so that what one fetches may serve another.
#[derive(Debug)]
pub(super) struct Area {
    pub sites: Vec<usize>,
    pub extent: Range<u64>,
    pub space: Space,
}

impl Load {
    pub(super) fn reached(&self) -> impl Iterator<Item = (usize, &SiteLoad)> {
        self.sites.iter().enumerate().filter_map(|(number, site)| Some((number, site.as_ref()?)))
    }

    pub(super) fn sites_of<'a>(
        &'a self,
        area: &'a Area,
    ) -> impl Iterator<Item = (usize, &'a SiteLoad)> + Clone {
        area.sites.iter().filter_map(|&number| Some((number, self.sites[number].as_ref()?)))
    }

    pub fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        for (_, site) in self.reached() {
            totals[site.class] += &site.tally;
        }
        totals
    }

    /// The global and local sites, gathered by where they point.
    pub(super) fn areas(&self) -> Vec<Area> {
        let mut areas: Vec<Area> = Vec::new();
        for (number, site) in self.reached().filter(|(_, site)| site.class.leaves_the_sm()) {
            let space = site.class.space();
            let mut area = Area { sites: vec![number], extent: site.extent.clone(), space };
            let meets = |other: &mut Area| {
                other.space == space
                    && other.extent.start < site.extent.end.next_multiple_of(LINE)
                    && site.extent.start < other.extent.end.next_multiple_of(LINE)
            };
            for other in areas.extract_if(.., meets) {
                area.sites.extend(other.sites);
                area.extent.start = area.extent.start.min(other.extent.start);
                area.extent.end = area.extent.end.max(other.extent.end);
            }
            areas.push(area);
        }
        areas
    }
}

impl Area {
    /// The aligned runs of this many bytes that it spans.
    pub fn units(&self, bytes: u64) -> f64 {
        (self.extent.end.div_ceil(bytes) - self.extent.start / bytes).max(1) as f64
    }
}
