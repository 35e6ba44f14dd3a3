//! The one stream of requests that either kind of workload makes.

use std::ops::Range;

use cuda::{Effort, Flight, Pace, Run, Stretch};
use model::{Gpu, Instruction, Instructions, Op, Place, Request, Shape, WARP};
use scenario::{Problem, Scenario, Workload};
use words::whole;

use crate::access::BoundAccess;
use crate::warp_requests::class_of;
use crate::{BoundKernel, SourceSite};

/// The most threads of a kernel that is sampled: more than any GPU has bytes.
pub(crate) const MAX_SAMPLED_THREADS: u64 = 1 << 40;
/// Working out one warp's index is worth about this many of a kernel's instructions.
pub(crate) const FUEL_PER_WARP: u64 = 4;
/// The instructions of a kernel that does little but make one access, and the cycles that they take
/// one after another.
const ACCESS_INSTRUCTIONS: f64 = 12.0;
const ACCESS_CYCLES: f64 = 24.0;

/// Who issued a request, and from where in the source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Issue {
    /// The load or store, by its place in the source. An access is site 0.
    pub site: usize,
    pub place: Place,
    /// An element that is not one word takes several requests, numbered from 0.
    pub part: u8,
    /// How many barriers the block has passed.
    pub phase: u32,
    /// How many requests it stands for. That is 1 unless a loop is shortened.
    pub weight: f64,
}

/// A launch's requests in the order that they are issued. It can be paused after any of them.
pub struct Stream {
    producer: Producer,
    shape: Shape,
    /// An access's instruction, or for a kernel one that stands for each site.
    instructions: Vec<Instruction>,
}

enum Producer {
    Access { access: Box<BoundAccess>, cursor: Cursor },
    Kernel { kernel: Box<BoundKernel>, run: Box<Run> },
}

/// The warps of an access that have yet to run.
struct Cursor {
    blocks: Range<u64>,
    warps: Range<u32>,
    next_warp: u32,
    warps_done: u64,
}

impl Cursor {
    fn new(blocks: Range<u64>, warps: Range<u32>) -> Self {
        Self { next_warp: warps.start, blocks, warps, warps_done: 0 }
    }

    #[inline]
    fn next(&mut self) -> Option<Place> {
        if self.blocks.is_empty() {
            return None;
        }
        let place = Place { block: self.blocks.start, warp: self.next_warp };
        self.warps_done += 1;
        self.next_warp += 1;
        if self.next_warp == self.warps.end {
            self.next_warp = self.warps.start;
            self.blocks.start += 1;
        }
        Some(place)
    }
}

/// Refuses a launch that the GPU cannot run, or that has more threads than `most`.
pub(crate) fn check_shape(gpu: Gpu, shape: Shape, most: u64) -> Result<(), Problem> {
    gpu.check(shape)?;
    let most_warps = most / WARP as u64;
    if shape.warps() > most_warps {
        let message = format!(
            "A launch of {} warps is over the limit of {}. A smaller grid gives the same cost per \
             request.",
            whole(shape.warps()),
            whole(most_warps)
        );
        return Err(message.into());
    }
    Ok(())
}

impl Stream {
    pub fn of(scenario: &Scenario) -> Result<Self, Problem> {
        match &scenario.workload {
            Workload::Access(access) => {
                let access = BoundAccess::new(scenario, access)?;
                let shape = access.shape;
                let cursor = Cursor::new(0..shape.blocks(), 0..shape.warps_per_block() as u32);
                Ok(Self {
                    instructions: vec![access.instruction],
                    producer: Producer::Access { access: access.into(), cursor },
                    shape,
                })
            }
            Workload::Kernel(_) => {
                let kernel = BoundKernel::of(scenario)?;
                let run = kernel.start()?;
                Ok(Self::of_kernel(scenario, kernel, run))
            }
        }
    }

    fn of_kernel(scenario: &Scenario, kernel: BoundKernel, run: Run) -> Self {
        // A site's real width is known only from its requests.
        let instruction = |site: &cuda::Site| Instruction {
            cache: scenario.cache,
            ..Instruction::new(site.space, site.op, 4)
        };
        Self {
            instructions: kernel.program.sites.iter().map(instruction).collect(),
            shape: kernel.shape,
            producer: Producer::Kernel { run: run.into(), kernel: kernel.into() },
        }
    }

    /// A stream to [`sample`](Self::sample), with what its warps do besides making requests.
    pub(crate) fn timed(scenario: &Scenario, all_loops: bool) -> Result<(Self, Effort), Problem> {
        if let Workload::Access(access) = &scenario.workload {
            let instructions = Instructions { all: ACCESS_INSTRUCTIONS, ..Instructions::default() };
            let stream = Self::of(scenario)?;
            let leaves_the_sm = class_of(scenario.gpu, stream.instructions[0]).leaves_the_sm();
            let is_awaited = leaves_the_sm && matches!(access.op, Op::Load | Op::Atomic);
            let flight = Flight { loads: vec![(0, 0)], overlap: 1.0, ..Flight::default() };
            let effort = Effort {
                stretches: vec![Stretch { instructions, cycles: ACCESS_CYCLES }],
                flights: if is_awaited { vec![flight] } else { Vec::new() },
                ..Effort::default()
            };
            return Ok((stream, effort));
        }
        let kernel = BoundKernel::of(scenario)?;
        check_shape(scenario.gpu, kernel.shape, MAX_SAMPLED_THREADS)?;
        let (run, effort) = kernel.program.start_timed(
            kernel.shape,
            kernel.args.as_pairs(),
            kernel.data.as_pairs(),
            all_loops,
        )?;
        Ok((Self::of_kernel(scenario, kernel, run), effort))
    }

    /// Goes on with one block, whose long loops are shortened to this pace.
    pub(crate) fn sample(&mut self, block: u64, pace: Option<Pace>) {
        match &mut self.producer {
            Producer::Access { .. } => self.restrict(block, None),
            Producer::Kernel { run, .. } => run.launch().sample(block, pace),
        }
    }

    /// The fuel that the sampled block has used.
    pub(crate) fn block_work(&mut self) -> u64 {
        match &mut self.producer {
            Producer::Access { cursor, .. } => cursor.warps_done * FUEL_PER_WARP,
            Producer::Kernel { run, .. } => run.launch().work(),
        }
    }

    /// Tells how often each warp of the sampled block has run each stretch of its code.
    pub(crate) fn each_warps_visits(&mut self, mut each: impl FnMut(&[f64])) {
        match &mut self.producer {
            Producer::Access { cursor, .. } => cursor.warps.clone().for_each(|_| each(&[1.0])),
            Producer::Kernel { run, .. } => run.launch().visits().for_each(each),
        }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// An instruction for each site, to describe it by when it makes no request.
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    /// The kernel that makes the requests, if one does.
    pub fn kernel(&self) -> Option<&BoundKernel> {
        match &self.producer {
            Producer::Access { .. } => None,
            Producer::Kernel { kernel, .. } => Some(kernel),
        }
    }

    /// A chosen site if there is such a one, or else the first that is issued.
    pub(crate) fn site_or_first(&self, chosen: Option<usize>) -> usize {
        let first_issued = || self.kernel()?.program.sites.iter().position(|site| site.issued);
        chosen.filter(|&site| site < self.instructions.len()).or_else(first_issued).unwrap_or(0)
    }

    pub(crate) fn source_site(&self, site: usize) -> Option<SourceSite> {
        let kernel = self.kernel()?;
        Some(SourceSite::new(&kernel.info.name, kernel.program.sites.get(site)?))
    }

    /// Starts again with one block, and given a warp, with only that warp's requests.
    pub fn restrict(&mut self, block: u64, warp: Option<u32>) {
        match &mut self.producer {
            Producer::Access { cursor, .. } => {
                let every_warp = 0..self.shape.warps_per_block() as u32;
                *cursor = Cursor::new(block..block + 1, warp.map_or(every_warp, |at| at..at + 1));
            }
            Producer::Kernel { run, .. } => run.restrict(block, warp),
        }
    }

    /// Does about `fuel` warp instructions of work, and says whether the launch has finished.
    ///
    /// An access also yields the request of a warp whose threads are all idle.
    #[inline]
    pub fn advance(
        &mut self,
        fuel: u64,
        mut sink: impl FnMut(Issue, &Request),
    ) -> Result<bool, Problem> {
        match &mut self.producer {
            Producer::Access { access, cursor } => {
                for _ in 0..fuel.div_ceil(FUEL_PER_WARP) {
                    let Some(place) = cursor.next() else { break };
                    access.requests(place, |part, request| {
                        sink(Issue { site: 0, place, part, phase: 0, weight: 1.0 }, request);
                    })?;
                }
                Ok(cursor.blocks.is_empty())
            }
            Producer::Kernel { run, .. } => Ok(run.advance(fuel, &mut |issued, request| {
                let place = Place { block: issued.block, warp: issued.warp };
                sink(
                    Issue {
                        site: issued.site as usize,
                        place,
                        part: issued.part,
                        phase: issued.phase,
                        weight: issued.weight,
                    },
                    request,
                );
            })?),
        }
    }

    /// How many warps of an unfinished launch have run. A kernel's running block counts as half
    /// done.
    pub fn warps_done(&self) -> u64 {
        match &self.producer {
            Producer::Access { cursor, .. } => cursor.warps_done,
            Producer::Kernel { run, .. } => {
                let per_block = self.shape.warps_per_block();
                (run.blocks_done() * per_block + per_block / 2).max(1)
            }
        }
    }
}
