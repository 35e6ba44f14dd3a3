//! What is wrong with a launch as a whole, which no single access shows.

use cuda::paste::Repair;
use model::{Count, Op, Request, Space, WARP, ratio};
use scenario::Scenario;

use crate::diagnosis::{Observed, distinct};
use crate::{BoundKernel, Cost, LaunchCounts, Override, parsed};

/// A launch whose requests have this many threads at work, or fewer, leaves most of them idle.
const FEW_THREADS: f64 = WARP as f64 / 4.0;
/// A tile pays once this many warps of a block read the same words, in a loop at least this long.
const LEAST_SHARING: f64 = 4.0;
/// A tile is no cure for a load that is less than this share of the traffic.
const LEAST_TRAFFIC: f64 = 0.1;
const LEAST_ITERATIONS: u64 = 16;

/// The names of the coordinates, by axis.
const THREAD_IDX: [&str; 3] = ["threadIdx.x", "threadIdx.y", "threadIdx.z"];
const BLOCK_IDX: [&str; 3] = ["blockIdx.x", "blockIdx.y", "blockIdx.z"];

/// A way in which a launch leaves the GPU idle, or has it do the same thing many times.
#[derive(Clone, Debug, PartialEq)]
pub enum Warning {
    /// These coordinates decide no address and no branch, so each store is made this many times.
    Redundant {
        unused: Vec<&'static str>,
        copies: u64,
        is_whole_warp: bool,
    },
    /// A block has fewer threads than a warp.
    ShortBlock {
        threads: u64,
    },
    /// The threads that take part in a request, on average.
    IdleThreads {
        busy: f64,
    },
    FewBlocks {
        blocks: u64,
        sms: u64,
    },
    /// A block reads each word of these arrays so many times from global memory.
    Reuse {
        arrays: Vec<(String, f64)>,
    },
}

/// Something about the input that the counts rest on, and the reader may not expect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LaunchNote {
    Overridden(Override),
    /// The text was not plain CUDA.
    Repaired(Vec<Repair>),
}

pub(crate) fn notes(scenario: &Scenario, kernel: &BoundKernel) -> Vec<LaunchNote> {
    let mut notes: Vec<LaunchNote> =
        kernel.overrides().into_iter().map(LaunchNote::Overridden).collect();
    let repairs = parsed(scenario).repairs().to_vec();
    if !repairs.is_empty() {
        notes.push(LaunchNote::Repaired(repairs));
    }
    notes
}

/// All that apply, the gravest first. Whether they cost time is for the caller to judge.
pub(crate) fn warnings(
    scenario: &Scenario,
    kernel: &BoundKernel,
    counts: &LaunchCounts,
) -> Vec<Warning> {
    let redundant = redundant(kernel, counts);
    // Threads that repeat one another read the same words too, but a tile is not their cure.
    let reuse = if redundant.is_none() { reuse(scenario, kernel, counts) } else { None };
    let blocks = kernel.shape.blocks();
    let sms = u64::from(scenario.gpu.card.sms);
    let few_blocks = (blocks < sms).then_some(Warning::FewBlocks { blocks, sms });
    [redundant, idle(kernel, counts), few_blocks, reuse].into_iter().flatten().collect()
}

fn redundant(kernel: &BoundKernel, counts: &LaunchCounts) -> Option<Warning> {
    let instructions = || counts.reached().map(|site| site.costliest_request.instruction);
    let stores = instructions().any(|it| it.space == Space::Global && it.op == Op::Store);
    // An atomic gives each thread an effect of its own.
    let has_atomics = instructions().any(|it| matches!(it.op, Op::Atomic | Op::Reduction));
    if !stores || has_atomics {
        return None;
    }
    let axes = kernel.program.axes();
    let shape = kernel.shape;
    let mut unused = Vec::new();
    let mut copies: u64 = 1;
    for (names, is_used, sizes) in
        [(THREAD_IDX, axes.thread, shape.block), (BLOCK_IDX, axes.block, shape.grid)]
    {
        for axis in (0..3).filter(|&axis| !is_used[axis] && sizes[axis] > 1) {
            unused.push(names[axis]);
            copies = copies.saturating_mul(sizes[axis].into());
        }
    }
    let is_whole_warp = !axes.thread[0] && shape.block[0] >= WARP as u32;
    (copies > 1).then_some(Warning::Redundant { unused, copies, is_whole_warp })
}

fn idle(kernel: &BoundKernel, counts: &LaunchCounts) -> Option<Warning> {
    let threads = kernel.shape.threads_per_block();
    if threads < WARP as u64 {
        return Some(Warning::ShortBlock { threads });
    }
    let mut requests = 0;
    let mut at_work = 0;
    for site in counts.reached() {
        requests += site.tally[Count::Requests];
        at_work += site.tally[Count::Asked] / u64::from(site.costliest_request.instruction.width);
    }
    let busy = ratio(at_work, requests);
    (requests > 0 && busy <= FEW_THREADS).then_some(Warning::IdleThreads { busy })
}

fn reuse(scenario: &Scenario, kernel: &BoundKernel, counts: &LaunchCounts) -> Option<Warning> {
    let least_requests = LEAST_ITERATIONS.saturating_mul(kernel.shape.warps());
    let mut arrays: Vec<(String, f64)> = Vec::new();
    let mut is_shared = false;
    let all_paid = Cost::of(&counts.totals.off_chip()).paid;
    for counted in counts.reached().filter(|it| it.tally[Count::Requests] >= least_requests) {
        let number = counted.first.site;
        let site = &kernel.program.sites[number];
        let is_listed = arrays.iter().any(|(name, _)| *name == site.array);
        if site.space != Space::Global || site.op != Op::Load || is_listed {
            continue;
        }
        let observed = Observed::of(scenario, counted.first.place.block);
        let requests = || observed.of_site(number);
        let words = distinct(requests().flat_map(Request::active_addresses));
        let reads = requests().flat_map(Request::active_addresses).count() as u64;
        let by_warps: u64 = requests().map(|request| distinct(request.active_addresses())).sum();
        // Threads of one warp that read a word together make one request of it already.
        let traffic = ratio(counted.cost().paid, all_paid);
        is_shared |= ratio(by_warps, words) >= LEAST_SHARING && traffic >= LEAST_TRAFFIC;
        if ratio(reads, words) >= LEAST_SHARING {
            arrays.push((site.array.clone(), ratio(reads, words)));
        }
    }
    is_shared.then_some(Warning::Reuse { arrays })
}
