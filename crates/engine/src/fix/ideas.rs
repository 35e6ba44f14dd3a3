//! Which rewritings are worth trying, judged by what the launch wastes.

use cuda::Site;
use cuda::rewrite::{PLANE_BLOCK, Rewrite, Rewriter};
use model::{Count, Limit, Op, Space, WARP};
use scenario::Scenario;

use super::{FixKind, tiles};
use crate::{BoundKernel, LaunchCounts, SiteCounts, Time, parsed};

/// A block that keeps any SM busy, for a launch along one axis.
const LINE_BLOCK: [u32; 3] = [256, 1, 1];
/// Blocks outside these sizes may leave part of an SM empty.
const USUAL_THREADS: std::ops::RangeInclusive<u64> = 128..=512;
/// The most bins that are kept in shared memory, and the blocks on each SM that keep a copy.
const MOST_BINS: u64 = 8192;
const COPIES_PER_SM: u64 = 16;
/// Warp instructions that go on finding out how many bins there are.
const BIN_FUEL: u64 = 20_000;

pub struct Idea {
    pub kind: FixKind,
    pub rewrite: Rewrite,
    pub sites: Vec<usize>,
}

/// A site that some warp has reached.
#[derive(Clone, Copy)]
pub struct Used<'a> {
    pub number: usize,
    pub site: &'a Site,
    pub counts: &'a SiteCounts,
}

struct Gathering<'a> {
    kernel: &'a BoundKernel,
    rewriter: &'a Rewriter<'a>,
    time: &'a Time,
    sms: u64,
    used: Vec<Used<'a>>,
    /// The global accesses whose neighbouring threads are apart, the most wasteful first.
    strided: Vec<Used<'a>>,
    ideas: Vec<Idea>,
}

pub fn ideas(
    scenario: &Scenario,
    kernel: &BoundKernel,
    counts: &LaunchCounts,
    time: &Time,
) -> Vec<Idea> {
    let source = parsed(scenario);
    let Some(rewriter) = source.rewriter(&kernel.info, &kernel.template, kernel.shape) else {
        return Vec::new();
    };
    let sites = kernel.program.sites.iter().enumerate();
    let used: Vec<Used> = sites
        .filter_map(|(number, site)| Some(Used { number, site, counts: counts.site(number)? }))
        .collect();
    let mut strided: Vec<Used> = used.iter().copied().filter(Used::is_strided).collect();
    strided.sort_by_key(|used| std::cmp::Reverse(used.counts.cost().excess_bytes()));
    let mut gathering = Gathering {
        kernel,
        rewriter: &rewriter,
        time,
        sms: scenario.gpu.card.sms.into(),
        used,
        strided,
        ideas: Vec::new(),
    };
    gathering.for_strides();
    gathering.for_blocks();
    gathering.for_atomics();
    let mut ideas = gathering.ideas;
    ideas.extend(tiles::ideas(scenario.gpu, &rewriter, kernel.program.arrays(), &gathering.used));
    ideas
}

impl Used<'_> {
    fn is_strided(&self) -> bool {
        let request = &self.counts.costliest_request;
        let addresses: Vec<u64> = request.active_addresses().take(2).collect();
        let width = u64::from(request.instruction.width);
        let is_apart = matches!(addresses[..], [one, next] if one.abs_diff(next) > width);
        self.site.space == Space::Global && is_apart && self.counts.cost().excess_bytes() > 0
    }
}

impl Gathering<'_> {
    fn offer(&mut self, kind: FixKind, rewrite: Option<Rewrite>, sites: &[usize]) {
        self.ideas.extend(rewrite.map(|rewrite| Idea { kind, rewrite, sites: sites.to_vec() }));
    }

    fn for_strides(&mut self) {
        let rewriter = self.rewriter;
        let arrays = self.kernel.program.arrays();
        let Some(&worst) = self.strided.first() else {
            if let Some((rewrite, count)) = rewriter.vectorise(arrays) {
                self.offer(FixKind::Vectorise(count), Some(rewrite), &[]);
            }
            return;
        };
        let sites: Vec<usize> = self.strided.iter().map(|used| used.number).collect();
        let span = &worst.site.span;
        self.offer(FixKind::SwapAxes, rewriter.swap_axes(), &sites);
        self.offer(FixKind::Interleave, rewriter.interleave(), &sites);
        self.offer(FixKind::WarpPerRow, rewriter.with_warp_per_row(span.clone()), &sites);
        // With nothing that runs along a row, exchanging x and y does all that a tile would.
        if self.used.iter().any(|used| used.site.space == Space::Global && !used.is_strided()) {
            self.offer(FixKind::Stage, rewriter.stage_through_tile(span.clone()), &[worst.number]);
        }
        if let Some((rewrite, joined)) = rewriter.join_neighbours(arrays) {
            self.offer(FixKind::JoinNeighbours(joined), Some(rewrite), &sites);
        }
        let is_used_apart = |name: &str| self.strided.iter().any(|used| used.site.array == name);
        let structs =
            arrays.iter().filter(|array| array.fields.len() > 1 && is_used_apart(&array.name));
        let names: Vec<String> = structs.map(|array| array.name.clone()).collect();
        if !names.is_empty() {
            let rewrite = rewriter.with_separate_arrays(&names);
            self.offer(FixKind::SeparateArrays(names), rewrite, &sites);
        }
    }

    fn for_blocks(&mut self) {
        let shape = self.kernel.shape;
        let threads = shape.threads_per_block();
        let is_line = shape.block[1] == 1 && shape.grid[1] == 1;
        let block = if is_line { LINE_BLOCK } else { PLANE_BLOCK };
        let is_usual =
            USUAL_THREADS.contains(&threads) && shape.block[0].is_multiple_of(WARP as u32);
        // Where threads are strided, that is the thing to fix, unless blocks are too small as well.
        let is_to_blame = self.strided.is_empty() || threads < *USUAL_THREADS.start();
        if !is_usual && is_to_blame && shape.block[2] == 1 {
            self.offer(FixKind::BlockShape(block), self.rewriter.reshape_block(block), &[]);
        }
        let occupancy = &self.time.occupancy;
        let filling = self.sms * occupancy.most_warps_per_sm / shape.warps_per_block();
        // Blocks that use shared memory and come in a multiple of the SMs were fitted to the card.
        let is_fitted = shape.blocks().is_multiple_of(self.sms)
            && self.used.iter().any(|used| used.site.space == Space::Shared);
        if is_line && !is_fitted && 2 * shape.blocks() <= filling {
            let blocks = filling as u32;
            self.offer(FixKind::MoreBlocks(blocks), self.rewriter.add_blocks(blocks), &[]);
        }
    }

    fn for_atomics(&mut self) {
        let is_atomic =
            |used: &&Used| used.site.space == Space::Global && used.site.op == Op::Reduction;
        let atomics = self.used.iter().filter(is_atomic);
        let Some(&busiest) = atomics.max_by_key(|used| used.counts.tally[Count::Requests]) else {
            return;
        };
        let Some(bins) = self.bins_of(busiest).filter(|_| self.time.limit == Limit::Atomics) else {
            return;
        };
        let shape = self.kernel.shape;
        let enough = COPIES_PER_SM * self.sms;
        let merged = 1 << (u64::from(shape.grid[0]) / enough).max(1).ilog2();
        let array = busiest.site.array.clone();
        let rewrite = self.rewriter.with_shared_bins(&array, bins, merged);
        let blocks = rewrite.as_ref().map_or(0, |rewrite| rewrite.relaunch.apply(shape).blocks());
        self.offer(FixKind::SharedBins { array, bins, blocks }, rewrite, &[busiest.number]);
    }

    /// How many elements an atomic reaches, as far as the first and the last block show.
    fn bins_of(&self, atomic: Used) -> Option<u64> {
        let array = self.kernel.program.arrays().get(atomic.site.array_id)?;
        let mut run = self.kernel.start().ok()?;
        let mut last = array.start;
        for block in [0, self.kernel.shape.blocks() - 1] {
            run.restrict(block, None);
            let outcome = run.advance(BIN_FUEL, &mut |issued, request| {
                if issued.site as usize == atomic.number {
                    last = request.active_addresses().fold(last, u64::max);
                }
            });
            outcome.ok()?;
        }
        let bins = ((last - array.start) / array.element_size.max(1) + 1).next_power_of_two();
        (bins <= MOST_BINS).then_some(bins)
    }
}
