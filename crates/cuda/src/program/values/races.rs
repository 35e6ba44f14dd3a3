//! Finding two threads that use one word with nothing to order them.
//!
//! The simulation runs warps in one fixed order, in which a race may well give the right answer.
//! So races are found from the requests, whatever the values.

use ir::Graph;
use model::{Op, Request, Space, WARP, each_lane};
use rustc_hash::FxHashMap;
use vm::Issued;

use crate::Site;

/// The words that are remembered together.
const PAGE_WORDS: u64 = 64;
/// In place of a thread's number, where more than one has used a word between two barriers.
const SEVERAL: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Race {
    pub array: String,
    pub line: usize,
    /// Both threads only write, which is harmless if they write the same.
    pub only_writes: bool,
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    block: u32,
    phase: u32,
    /// A thread of the block, or a warp where its threads keep in step.
    actor: u32,
}

/// The visits to a word that a later one could still race with.
#[derive(Clone, Copy, Debug, Default)]
struct History {
    read: Option<Visit>,
    write: Option<Visit>,
    atomic: Option<Visit>,
}

#[derive(Debug)]
pub struct RaceDetector {
    /// For each array that is written, the size of its smallest access.
    word_sizes: Vec<Option<u64>>,
    /// The kernel orders the threads of a warp, by `__syncwarp` or `volatile`. Where is not known.
    warps_keep_step: bool,
    /// By array and page.
    pages: FxHashMap<(usize, u64), Vec<History>>,
    worst: Option<Race>,
}

impl RaceDetector {
    pub fn new(graph: &Graph) -> Self {
        let word_size = |array| {
            let accesses = || graph.accesses.iter().filter(|it| it.extent.arrays.contains(array));
            let is_at_risk = accesses().any(|it| it.writes() && it.space != Space::Local);
            accesses().map(|it| u64::from(it.extent.size)).min().filter(|_| is_at_risk)
        };
        let has_fence = graph.nodes.iter().any(|node| node.op == ir::Op::Fence(None));
        Self {
            word_sizes: graph.arrays.indices().map(word_size).collect(),
            warps_keep_step: has_fence
                || !graph.fragments.is_empty()
                || graph.accesses.iter().any(|access| access.volatile),
            pages: FxHashMap::default(),
            worst: None,
        }
    }

    pub fn worst(&self) -> Option<Race> {
        self.worst.clone()
    }

    pub fn watch(&mut self, issued: Issued, request: &Request, site: &Site) {
        let Some(size) = self.word_sizes[site.array_id] else { return };
        let instruction = request.instruction;
        let is_shared = instruction.space == Space::Shared;
        for lane in each_lane(request.active) {
            let within_warp = if self.warps_keep_step { 0 } else { lane as u32 };
            let actor = issued.warp * WARP as u32 + within_warp;
            let visit = Visit { block: issued.block as u32, phase: issued.phase, actor };
            // An aligned access lies within one page.
            let word = request.addresses[lane] / size;
            let page = self.pages.entry((site.array_id, word / PAGE_WORDS));
            let page = page.or_insert_with(|| vec![History::default(); PAGE_WORDS as usize]);
            let words = page[(word % PAGE_WORDS) as usize..].iter_mut();
            for history in words.take((u64::from(instruction.width) / size) as usize) {
                if let Some(only_writes) = history.record(instruction.op, visit, is_shared)
                    && self.worst.as_ref().is_none_or(|worst| worst.only_writes && !only_writes)
                {
                    let array = site.array.clone();
                    self.worst = Some(Race { array, line: site.line, only_writes });
                }
            }
        }
    }
}

impl History {
    /// If the visit races with an earlier one, it says whether both only write.
    fn record(&mut self, op: Op, visit: Visit, is_shared: bool) -> Option<bool> {
        let clashes = |earlier: Option<Visit>| earlier.is_some_and(|it| it.races(visit, is_shared));
        let [read, write, atomic] = [self.read, self.write, self.atomic].map(clashes);
        let (slot, race) = match op {
            Op::Load => (&mut self.read, (write || atomic).then_some(false)),
            Op::Store if read || atomic => (&mut self.write, Some(false)),
            Op::Store => (&mut self.write, write.then_some(true)),
            _ => (&mut self.atomic, (read || write).then_some(false)),
        };
        *slot = Some(match *slot {
            // Blocks run in order, so an earlier block's visit races with all that follow.
            Some(earlier) if earlier.block != visit.block && !is_shared => earlier,
            Some(earlier) if earlier.races(visit, is_shared) => Visit { actor: SEVERAL, ..visit },
            _ => visit,
        });
        race
    }
}

impl Visit {
    fn races(self, later: Self, is_shared: bool) -> bool {
        if self.block == later.block {
            self.phase == later.phase && self.actor != later.actor
        } else {
            !is_shared
        }
    }
}
