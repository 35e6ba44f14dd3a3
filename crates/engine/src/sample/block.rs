//! What one block of a sample does.

use std::ops::Range;

use cuda::Effort;
use model::{
    Class, Count, Gpu, Instructions, LINE, Lanes, Machine, Place, Request, Tally, WARP,
    WeightedTally, lowest_lane,
};

use super::strata::Size;
use crate::job::SiteMeter;
use crate::{Cost, Issue};

/// Serving a line takes the host about as long as this many of a kernel's instructions.
const FUEL_PER_LINE: u64 = 2;
const USUAL_FUEL_PER_REQUEST: u64 = 12;

#[derive(Clone, Debug)]
pub(super) struct BlockSite {
    pub class: Class,
    pub tally: WeightedTally,
    /// From the lowest address that it touches to the highest.
    pub extent: Range<u64>,
    /// Stores that follow straight on from one to the same line.
    pub follow_on: f64,
    warps: [Trips; WARP],
}

/// A warp's requests at a site, and those of them that go further than L1 and than L2.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trips {
    pub requests: f32,
    pub to_l2: f32,
    pub to_dram: f32,
}

impl BlockSite {
    /// The most of each that any warp has.
    pub fn most_trips(&self) -> Trips {
        let most = |of: fn(&Trips) -> f32| self.warps.iter().map(of).fold(0.0, f32::max);
        Trips {
            requests: most(|it| it.requests),
            to_l2: most(|it| it.to_l2),
            to_dram: most(|it| it.to_dram),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Block {
    pub sites: Vec<Option<Box<BlockSite>>>,
    pub instructions: Instructions,
    /// For each stretch of the code, the most that any warp runs it.
    pub most_visits: Vec<f64>,
    /// The fuel that it would take with no loop shortened.
    pub full_fuel: f64,
}

impl Block {
    pub fn size(&self) -> Size {
        let mut size = [0.0, 0.0, 0.0, self.instructions.all];
        for site in self.sites.iter().flatten() {
            let kind = match site.class {
                Class::GlobalLoad | Class::ReadOnlyLoad => 0,
                Class::GlobalStore | Class::Reduction | Class::Atomic => 1,
                _ => 2,
            };
            let counts = [Count::Requests, Count::Sectors, Count::Passes];
            size[kind] += counts.into_iter().map(|count| site.tally.get(count)).sum::<f64>();
        }
        size
    }

    /// Takes in how often one warp ran each stretch.
    pub fn add_warp(&mut self, effort: &Effort, visits: &[f64]) {
        self.most_visits.resize(visits.len(), 0.0);
        for ((stretch, &times), most) in
            effort.stretches.iter().zip(visits).zip(&mut self.most_visits)
        {
            self.instructions.add(&stretch.instructions, times);
            *most = most.max(times);
        }
    }
}

/// Serves the sample's requests, and counts those of the block that is running.
pub(super) struct Meter {
    gpu: Gpu,
    machine: Machine,
    /// Each site's first and costliest requests, over the whole sample.
    pub highlights: Vec<Option<Box<SiteMeter>>>,
    pub first_off_chip: Option<Request>,
    /// Whether any request has stood for others.
    pub has_skipped: bool,
    running: Vec<Option<Box<BlockSite>>>,
    /// The block's warps that have skipped iterations, after which theirs cannot be numbered.
    skipping: Lanes,
    /// The warp and first line of the last request, if that was a store.
    last_store: Option<(Place, u64)>,
    requests: u64,
    /// The requests of all the blocks that have finished.
    pub served: u64,
    /// What serving the block's requests has cost.
    pub fuel: u64,
}

impl Meter {
    pub fn new(gpu: Gpu, sites: usize) -> Self {
        Self {
            gpu,
            machine: Machine::timing(gpu),
            highlights: vec![None; sites],
            first_off_chip: None,
            has_skipped: false,
            running: vec![None; sites],
            skipping: 0,
            last_store: None,
            requests: 0,
            served: 0,
            fuel: 0,
        }
    }

    pub fn take(&mut self, issue: Issue, request: &Request) {
        if request.active == 0 {
            return;
        }
        // One SM runs them all, so that its L1 is as warm as any would be in the whole launch.
        let mut tally = Tally::default();
        self.machine.issue(Place { block: 0, ..issue.place }, request, &mut tally);
        self.requests += 1;
        self.fuel += FUEL_PER_LINE * (tally[Count::Transfers] + tally[Count::Passes]);
        if issue.weight != 1.0 {
            self.skipping |= 1 << issue.place.warp;
            self.has_skipped = true;
        }

        let highlights = self.highlights[issue.site].get_or_insert_with(|| {
            SiteMeter::new(self.gpu, issue, request, &mut self.first_off_chip)
        });
        if self.skipping >> issue.place.warp & 1 == 0 {
            highlights.note(issue, request, Cost::of(&tally).excess_bytes());
        }

        // The outer lanes nearly always hold the extremes, and where they do not, others' do.
        let first = request.addresses[lowest_lane(request.active)];
        let last = request.addresses[request.active.ilog2() as usize];
        let low = first.min(last);
        let high = first.max(last) + u64::from(request.instruction.width);
        let site = self.running[issue.site].get_or_insert_with(|| {
            let class = highlights.counts.class;
            let warps = [Trips::default(); WARP];
            Box::new(BlockSite {
                class,
                tally: WeightedTally::default(),
                extent: low..high,
                follow_on: 0.0,
                warps,
            })
        });
        site.extent = site.extent.start.min(low)..site.extent.end.max(high);
        site.tally.add(&tally, issue.weight);

        let weight_if = |count: Count| if tally[count] > 0 { issue.weight as f32 } else { 0.0 };
        let trips = &mut site.warps[issue.place.warp as usize];
        trips.requests += weight_if(Count::Requests);
        trips.to_l2 += weight_if(Count::L2Sectors);
        trips.to_dram += weight_if(Count::DramRead);

        let store = (site.class == Class::GlobalStore).then_some((issue.place, first / LINE));
        if store.is_some() && store == self.last_store {
            site.follow_on += issue.weight;
        }
        self.last_store = store;
    }

    /// Ends the block, whose requests have taken this much fuel to work out, if that is known.
    pub fn finish_block(&mut self, fuel: Option<u64>) -> Block {
        let fresh = vec![None; self.running.len()];
        let sites = std::mem::replace(&mut self.running, fresh);
        let stood_for: f64 = sites.iter().flatten().map(|it| it.tally.get(Count::Requests)).sum();
        let shortening = (stood_for / self.requests.max(1) as f64).max(1.0);
        let fuel = fuel.unwrap_or(USUAL_FUEL_PER_REQUEST * self.requests);
        self.skipping = 0;
        self.served += std::mem::take(&mut self.requests);
        self.fuel = 0;
        Block { sites, full_fuel: fuel as f64 * shortening, ..Block::default() }
    }
}
