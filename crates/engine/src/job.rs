//! Counting a whole launch, a slice at a time.

use model::{Gpu, Machine, Request, Totals, Trace, WARP, ratio};
use scenario::{MAX_THREADS, Problem, Scenario};

use crate::stream::check_shape;
use crate::warp_requests::class_of;
use crate::{Cost, Issue, LaunchCounts, Position, SiteCounts, Stream};

/// Work between the steps of [`Job::run`].
const RUN_FUEL: u64 = 1 << 20;
/// The picture replays a warp up to the iteration that it shows, so a later iteration than this is
/// chosen only if no earlier one wastes anything.
const LAST_HANDY_ITERATION: u64 = 1024;

pub struct Job {
    stream: Stream,
    meter: Meter,
    finished: bool,
}

impl Job {
    pub fn new(scenario: &Scenario) -> Result<Self, Problem> {
        let stream = Stream::of(scenario)?;
        check_shape(scenario.gpu, stream.shape(), MAX_THREADS)?;
        let meter = Meter {
            gpu: scenario.gpu,
            machine: Machine::new(scenario.gpu),
            sites: vec![None; stream.instructions().len()],
            first_off_chip: None,
        };
        Ok(Self { stream, meter, finished: false })
    }

    /// Runs a scenario to its end.
    pub fn run(scenario: &Scenario) -> Result<LaunchCounts, Problem> {
        let mut job = Self::new(scenario)?;
        while !job.advance(RUN_FUEL)? {}
        Ok(job.counts())
    }

    /// Does about `fuel` warp instructions of work, and says whether the launch has finished.
    pub fn advance(&mut self, fuel: u64) -> Result<bool, Problem> {
        let meter = &mut self.meter;
        self.finished = self.stream.advance(fuel, |issue, request| meter.take(issue, request))?;
        Ok(self.finished)
    }

    fn warps_done(&self) -> u64 {
        if self.finished { self.stream.shape().warps() } else { self.stream.warps_done() }
    }

    /// The part of the launch that has run, from 0 to 1.
    pub fn done(&self) -> f64 {
        ratio(self.warps_done(), self.stream.shape().warps())
    }

    /// The counts so far, scaled up to the whole launch.
    pub fn counts(&self) -> LaunchCounts {
        let counts = |site: &Option<Box<SiteMeter>>| Some(site.as_ref()?.counts.clone());
        let mut sites: Vec<Option<SiteCounts>> = self.meter.sites.iter().map(counts).collect();
        let mut totals = Totals::default();
        for site in sites.iter_mut().flatten() {
            if !self.finished {
                site.tally = site.tally.scaled(self.stream.shape().warps(), self.warps_done());
            }
            totals[site.class] += &site.tally;
        }
        LaunchCounts {
            totals,
            sites,
            first_transactions: transactions(self.meter.gpu, self.meter.first_off_chip),
            exact: self.finished,
            done: self.done(),
            is_final: self.finished,
            load: None,
            has_unknown_loops: false,
        }
    }
}

/// What the hardware moves for a request, as address and bytes.
pub(crate) fn transactions(gpu: Gpu, request: Option<Request>) -> Vec<(u64, u64)> {
    let of = |request: Request| Trace::new(gpu, request.instruction, &[request]).transactions();
    request.map(of).unwrap_or_default()
}

/// Serves requests, and counts them by site.
struct Meter {
    gpu: Gpu,
    machine: Machine,
    sites: Vec<Option<Box<SiteMeter>>>,
    first_off_chip: Option<Request>,
}

#[derive(Clone)]
pub(crate) struct SiteMeter {
    pub counts: SiteCounts,
    /// The excess of all its requests, and of the costliest.
    excess: u64,
    greatest_excess: u64,
    /// By a warp's number in its block. Blocks run one after another, so they can share these.
    arrivals: [Arrivals; WARP],
}

/// How often a warp of this block has come to a site.
#[derive(Clone, Copy, Default)]
struct Arrivals {
    block: u64,
    count: u64,
}

impl Meter {
    #[inline]
    fn take(&mut self, issue: Issue, request: &Request) {
        if request.active == 0 {
            return;
        }
        let site = self.sites[issue.site].get_or_insert_with(|| {
            SiteMeter::new(self.gpu, issue, request, &mut self.first_off_chip)
        });
        self.machine.issue(issue.place, request, &mut site.counts.tally);
        let total = Cost::of(&site.counts.tally).excess_bytes();
        let before = std::mem::replace(&mut site.excess, total);
        site.note(issue, request, total.saturating_sub(before));
    }
}

impl SiteMeter {
    /// For a site's first request, which may also be the launch's first to leave the SM.
    #[cold]
    pub fn new(
        gpu: Gpu,
        issue: Issue,
        request: &Request,
        first_off_chip: &mut Option<Request>,
    ) -> Box<Self> {
        let first = Position { site: issue.site, place: issue.place, iteration: 0 };
        let counts = SiteCounts {
            class: class_of(gpu, request.instruction),
            tally: Default::default(),
            first,
            costliest: first,
            costliest_request: *request,
        };
        if counts.class.leaves_the_sm() {
            first_off_chip.get_or_insert(*request);
        }
        let arrivals = [Arrivals::default(); WARP];
        Box::new(Self { counts, excess: 0, greatest_excess: 0, arrivals })
    }

    /// Keeps track of the costliest request, given how far this one is beyond its ideal.
    #[inline]
    pub fn note(&mut self, issue: Issue, request: &Request, excess: u64) {
        let arrivals = &mut self.arrivals[issue.place.warp as usize];
        if arrivals.block != issue.place.block {
            *arrivals = Arrivals { block: issue.place.block, count: 0 };
        }
        arrivals.count += u64::from(issue.part == 0);

        if excess > self.greatest_excess {
            let iteration = arrivals.count.saturating_sub(1);
            if iteration <= LAST_HANDY_ITERATION || self.greatest_excess == 0 {
                self.greatest_excess = excess;
                self.counts.costliest =
                    Position { site: issue.site, place: issue.place, iteration };
                self.counts.costliest_request = *request;
            }
        }
    }
}
