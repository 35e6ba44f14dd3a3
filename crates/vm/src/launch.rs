//! The order in which warps run: block by block, and within a block each warp in turn up to its
//! next barrier.

use std::ops::Range;
use std::rc::Rc;

use model::{Request, Shape};

use crate::memory::Memory;
use crate::pacing::{Pace, Sampling};
use crate::request::BLANK_REQUEST;
use crate::thread_indices::ThreadIndices;
use crate::warp::{LaunchContext, Pause, Warp};
use crate::{Action, Code, Fault, Issued, Region};

/// The fuel that one block may use before its busiest loop is called endless.
pub const MAX_BLOCK_WORK: u64 = 1 << 26;

/// A kernel's launch, which can be paused after any step.
#[derive(Debug)]
pub struct Launch {
    code: Rc<Code>,
    indices: ThreadIndices,
    memory: Memory,
    request: Request,
    /// One for each warp of a block if the code has barriers, or else one that they use in turn.
    warps: Vec<Warp>,
    /// The blocks still to run. The first is running.
    blocks: Range<u64>,
    blocks_done: u64,
    /// The warps of each block that run.
    running: Range<u32>,
    /// The only warp whose requests are wanted.
    watched: Option<u32>,
    progress: BlockProgress,
    fault: Option<Fault>,
    sampling: Sampling,
    /// The fuel used so far, or by the block that is sampled.
    work: u64,
}

/// How far the running block has come. It goes in rounds, each of which ends at a barrier.
#[derive(Debug, Default)]
struct BlockProgress {
    /// The warp to run next, counted from the first running warp.
    warp: u32,
    /// How many warps have started.
    started: u32,
    /// Whether a warp has stopped at a barrier in this round.
    at_barrier: bool,
    /// How many rounds have ended.
    phase: u32,
    /// The fuel used so far.
    work: u64,
}

impl Launch {
    pub fn new(code: Rc<Code>, constants: &[i64], regions: Vec<Region>, shape: Shape) -> Self {
        let count = shape.warps_per_block() as u32;
        let has_barriers = code.steps.iter().any(|step| step.action == Action::Barrier);
        Self {
            warps: vec![Warp::new(&code, constants); if has_barriers { count as usize } else { 1 }],
            sampling: Sampling { pace: None, visits: vec![0.0; (count * code.stretches) as usize] },
            work: 0,
            code,
            indices: ThreadIndices::new(shape),
            memory: Memory::new(regions),
            request: BLANK_REQUEST,
            blocks: 0..shape.blocks(),
            blocks_done: 0,
            running: 0..count,
            watched: None,
            progress: BlockProgress::default(),
            fault: None,
        }
    }

    /// What it has changed in a region of global memory whose contents the code keeps.
    pub fn changes(&mut self, region: usize, scalar: crate::Scalar) -> Vec<crate::Change> {
        self.memory.changes(region, scalar)
    }

    pub fn blocks_done(&self) -> u64 {
        self.blocks_done
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    /// For each warp of a sampled block, how often it has run each stretch.
    pub fn visits(&self) -> impl Iterator<Item = &[f64]> {
        self.sampling.visits.chunks(self.code.stretches.max(1) as usize)
    }

    /// Goes on with this block alone, once another has finished. Global memory keeps its contents.
    pub fn sample(&mut self, block: u64, pace: Option<Pace>) {
        debug_assert!(block < self.indices.shape.blocks() && self.progress.started == 0);
        self.blocks = block..block + 1;
        self.work = 0;
        self.sampling.pace = pace;
        self.sampling.visits.fill(0.0);
    }

    /// Starts again with one block. Given a warp, it yields only that warp's requests, and runs the
    /// block's other warps only if they may write something that it reads.
    pub fn restrict(&mut self, block: u64, warp: Option<u32>) {
        let shape = self.indices.shape;
        let count = shape.warps_per_block() as u32;
        let mut actions = self.code.steps.iter().map(|step| step.action);
        let writes = actions.any(|action| matches!(action, Action::Write(_) | Action::Update(..)));
        self.blocks = block..block.saturating_add(1).min(shape.blocks());
        self.blocks_done = 0;
        self.running = match warp {
            Some(warp) if !writes && warp < count => warp..warp + 1,
            _ => 0..count,
        };
        self.watched = warp;
        self.progress = BlockProgress::default();
        self.fault = None;
        self.warps.iter_mut().for_each(Warp::forget_waiting);
        self.memory.forget_launch();
    }

    /// Runs about `fuel` steps, and says whether the launch has finished.
    /// After a fault, every call returns that fault.
    pub fn advance(
        &mut self,
        fuel: u64,
        sink: &mut dyn FnMut(Issued, &Request),
    ) -> Result<bool, Fault> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let outcome = match self.watched {
            None => self.run(fuel, sink),
            Some(warp) => self.run(fuel, &mut |issued, request| {
                if issued.warp == warp {
                    sink(issued, request);
                }
            }),
        };
        self.fault = outcome.err();
        outcome.map(|()| self.blocks.is_empty())
    }

    fn run(&mut self, mut fuel: u64, sink: &mut dyn FnMut(Issued, &Request)) -> Result<(), Fault> {
        let progress = &mut self.progress;
        let mut context = LaunchContext {
            code: &self.code,
            memory: &mut self.memory,
            request: &mut self.request,
            sampling: &mut self.sampling,
            sink,
            fuel: 0,
            phase: 0,
        };
        while !self.blocks.is_empty() && fuel > 0 {
            let slot = (progress.warp as usize).min(self.warps.len() - 1);
            let warp = &mut self.warps[slot];
            if progress.started == progress.warp {
                self.indices.start(warp, self.blocks.start, self.running.start + progress.warp);
                progress.started += 1;
            }

            let allowed = fuel.min(MAX_BLOCK_WORK + 1 - progress.work) as i64;
            context.fuel = allowed;
            context.phase = progress.phase;
            let pause = warp.run(&mut context)?;
            // A warp with nothing to do costs 1, so that a huge launch of them can still be paused.
            let used = (allowed - context.fuel).max(1) as u64;
            fuel = fuel.saturating_sub(used);
            progress.work += used;
            self.work += used;
            if progress.work > MAX_BLOCK_WORK {
                return Err(warp.endless(&self.code));
            }
            match pause {
                Pause::OutOfFuel => continue,
                Pause::Barrier => progress.at_barrier = true,
                Pause::Finished | Pause::Output(_) => {}
            }

            progress.warp += 1;
            if (progress.warp as usize) < self.running.len() {
                continue;
            }
            if progress.at_barrier {
                progress.warp = 0;
                progress.at_barrier = false;
                progress.phase += 1;
            } else {
                *progress = BlockProgress::default();
                context.memory.forget_block();
                self.blocks.start += 1;
                self.blocks_done += 1;
            }
        }
        Ok(())
    }
}
