//! Finding one warp's requests for one load or store in a launch.

use std::ops::{ControlFlow, Range};

use model::{
    ARRAY_SPAN, Class, Gpu, Instruction, Machine, Op, Path, Place, Request, Shape, Space, Tally,
};
use scenario::{Problem, Scenario, Selection};

use crate::{BoundKernel, Evidence, Stream};

/// Warp instructions that a search may spend before it gives up.
const SEARCH_FUEL: u64 = 400_000;
/// Warp instructions between its looks at what it has found.
const SEARCH_STEP: u64 = 100;

/// One time that one warp comes to one load or store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub site: usize,
    pub place: Place,
    /// Which time the warp comes there, from 0.
    pub iteration: u64,
}

impl Position {
    /// The selection that shows it, with no choice left open.
    pub fn selection(self) -> Selection {
        Selection {
            site: Some(self.site),
            block: Some(self.place.block),
            warp: Some(self.place.warp),
            iteration: Some(self.iteration),
        }
    }
}

/// A kernel's load or store, as a caption names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceSite {
    pub kernel: String,
    pub line: usize,
    pub text: String,
    pub span: Range<usize>,
    pub op: Op,
}

impl SourceSite {
    pub(crate) fn new(kernel: &str, site: &cuda::Site) -> Self {
        Self {
            kernel: kernel.to_owned(),
            line: site.line,
            text: site.text.clone(),
            span: site.span.clone(),
            op: site.op,
        }
    }
}

/// The requests of one warp for one access.
#[derive(Clone, Debug, PartialEq)]
pub struct WarpRequests {
    pub instruction: Instruction,
    /// One for each word of the element. Addresses count from the start of the array.
    pub requests: Vec<Request>,
    pub shape: Shape,
    /// The selection, with its open choices made and brought inside the launch.
    pub position: Position,
    /// Where a kernel makes it.
    pub source: Option<SourceSite>,
    /// Whether the warp comes to this access again.
    pub more_iterations: bool,
    /// Whether the search gave up before the warp came this far.
    pub out_of_reach: bool,
}

impl WarpRequests {
    /// Where the selection leaves the warp open, it takes the first that has a thread at work.
    pub fn of(scenario: &Scenario, selection: Selection) -> Result<Self, Problem> {
        let mut stream = Stream::of(scenario)?;
        let shape = stream.shape();
        let last_warp = shape.warps_per_block() as u32 - 1;
        let position = Position {
            site: stream.site_or_first(selection.site),
            place: Place {
                block: selection.block.unwrap_or(0).min(shape.blocks() - 1),
                warp: selection.warp.unwrap_or(0).min(last_warp),
            },
            iteration: selection.iteration.unwrap_or(0),
        };
        let found = Self::at(&mut stream, position)?;
        if !found.is_idle() || found.out_of_reach || selection.warp.is_some() {
            return Ok(found);
        }
        let blocks = match selection.block {
            Some(_) => position.place.block..position.place.block + 1,
            None => 0..shape.blocks(),
        };
        match first_arrivals(&mut stream, position.site, blocks, 1)?.first() {
            Some(arrival) => Self::at(&mut stream, Position { place: arrival.place, ..position }),
            None => Ok(found),
        }
    }

    fn at(stream: &mut Stream, position: Position) -> Result<Self, Problem> {
        let Position { site, place, iteration } = position;
        let mut requests = Vec::new();
        let mut seen = 0;
        let blocks = place.block..place.block + 1;
        let end = search(stream, site, blocks, Some(place.warp), |arrival| {
            seen += 1;
            if seen == iteration + 1 {
                requests = arrival.requests;
            }
            if seen > iteration + 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let described = stream.instructions().get(site).copied().unwrap_or(NO_INSTRUCTION);
        Ok(Self {
            instruction: requests.first().map_or(described, |request| request.instruction),
            shape: stream.shape(),
            position,
            source: stream.source_site(site),
            more_iterations: end == SearchEnd::Satisfied,
            out_of_reach: end == SearchEnd::OutOfFuel && requests.is_empty(),
            requests,
        })
    }

    /// The same warp at the same access of `other`: this scenario on another GPU, or with other
    /// values. Code that tests `__CUDA_ARCH__` may number its sites differently there.
    pub(crate) fn counterpart(&self, other: &Scenario) -> Result<Self, Problem> {
        let mut position = self.position;
        if let Some(source) = &self.source {
            let kernel = BoundKernel::of(other)?;
            let sites = &kernel.program.sites;
            let is_alike =
                |site: &cuda::Site| site.op == source.op && site.space == self.instruction.space;
            let is_same = |site: &cuda::Site| is_alike(site) && site.span == source.span;
            // An `#else` branch has its own text, and usually in the same order.
            position.site = match sites.get(position.site) {
                Some(site) if is_same(site) => position.site,
                in_its_place => sites
                    .iter()
                    .position(is_same)
                    .or(in_its_place.filter(|site| is_alike(site)).map(|_| position.site))
                    .ok_or("The code for that GPU has no such access.")?,
            };
        }
        Self::of(other, position.selection())
    }

    /// Whether no thread takes part.
    pub fn is_idle(&self) -> bool {
        self.requests.iter().all(|request| request.active == 0)
    }

    pub fn class(&self, gpu: Gpu) -> Class {
        class_of(gpu, self.instruction)
    }

    /// What its requests count on a GPU whose caches start empty.
    pub fn tally(&self, gpu: Gpu) -> Tally {
        let mut machine = Machine::new(gpu);
        let mut tally = Tally::default();
        for request in &self.requests {
            machine.issue(Place::default(), request, &mut tally);
        }
        tally
    }

    /// A rule's evidence, less what is lost if a compiler had a say in these requests.
    pub(crate) fn weaken(&self, evidence: Evidence) -> Evidence {
        if self.source.is_some() { evidence.and(Evidence::COMPILER) } else { evidence }
    }
}

/// What describes a kernel that has no load or store at all.
const NO_INSTRUCTION: Instruction = Instruction::new(Space::Global, Op::Load, 4);

pub(crate) fn class_of(gpu: Gpu, instruction: Instruction) -> Class {
    Class::of(instruction, Path::of(gpu, instruction))
}

/// A warp at a site, with the requests that it makes there.
pub(crate) struct Arrival {
    pub place: Place,
    pub requests: Vec<Request>,
}

/// The first `count` times that a warp with a thread at work comes to a site.
pub(crate) fn first_arrivals(
    stream: &mut Stream,
    site: usize,
    blocks: Range<u64>,
    count: usize,
) -> Result<Vec<Arrival>, Problem> {
    let mut arrivals = Vec::new();
    search(stream, site, blocks, None, |arrival| {
        if arrival.requests.iter().any(|request| request.active != 0) {
            arrivals.push(arrival);
        }
        if arrivals.len() == count { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(arrivals)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SearchEnd {
    Satisfied,
    Exhausted,
    OutOfFuel,
}

/// Hands each arrival at a site to `each`, until that has had enough.
fn search(
    stream: &mut Stream,
    site: usize,
    blocks: Range<u64>,
    warp: Option<u32>,
    mut each: impl FnMut(Arrival) -> ControlFlow<()>,
) -> Result<SearchEnd, Problem> {
    let mut steps_left = SEARCH_FUEL / SEARCH_STEP;
    let mut pending: Vec<Arrival> = Vec::new();
    for block in blocks {
        stream.restrict(block, warp);
        let mut finished = false;
        while !finished {
            steps_left -= 1;
            finished = stream.advance(SEARCH_STEP, |issue, request| {
                if issue.site != site {
                    return;
                }
                let request = from_array_start(request);
                match pending.last_mut() {
                    Some(arrival) if issue.part > 0 => arrival.requests.push(request),
                    _ => pending.push(Arrival { place: issue.place, requests: vec![request] }),
                }
            })?;
            // The last arrival may have more parts to come.
            let is_last_whole = finished || steps_left == 0;
            let whole = if is_last_whole { pending.len() } else { pending.len().saturating_sub(1) };
            if pending.drain(..whole).try_for_each(&mut each).is_break() {
                return Ok(SearchEnd::Satisfied);
            }
            if steps_left == 0 {
                return Ok(SearchEnd::OutOfFuel);
            }
        }
    }
    Ok(SearchEnd::Exhausted)
}

/// A kernel's arrays lie far apart; the picture counts from the start of this one.
fn from_array_start(request: &Request) -> Request {
    let lowest = request.active_addresses().min().unwrap_or(0);
    let start = lowest - lowest % ARRAY_SPAN;
    Request { addresses: request.addresses.map(|address| address.wrapping_sub(start)), ..*request }
}
