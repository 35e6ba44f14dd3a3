//! What a launch counted, in all and at each load and store.

use std::cmp::Reverse;
use std::rc::Rc;

use model::{Class, Count, Counter, Gpu, Load, Reading, Request, Tally, Totals};

use scenario::Scenario;

use crate::{Cost, Position};

/// What one load or store of the source counted. An access is a single site.
#[derive(Clone, Debug, PartialEq)]
pub struct SiteCounts {
    pub class: Class,
    pub tally: Tally,
    /// Its first request that had a thread at work.
    pub first: Position,
    /// The first of its requests that cost the most beyond their ideal.
    pub costliest: Position,
    pub costliest_request: Request,
}

impl SiteCounts {
    pub fn cost(&self) -> Cost {
        Cost::of(&self.tally)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct LaunchCounts {
    pub totals: Totals,
    /// By site; none for a site that no warp has reached.
    pub sites: Vec<Option<SiteCounts>>,
    /// What the hardware moves for the first global or local request, as address and bytes.
    pub first_transactions: Vec<(u64, u64)>,
    /// Whether the whole launch has run. Until then the counts are scaled up from the part that
    /// has.
    pub exact: bool,
    /// That part, from 0 to 1.
    pub done: f64,
    /// Whether they will not be refined, which a sample of a very long launch never is.
    pub is_final: bool,
    /// What the time is worked out from. It always comes from a sample, so an
    /// [`Estimate`](crate::Estimate) has it and a [`Job`](crate::Job) does not.
    pub load: Option<Rc<Load>>,
    /// Whether that leaves out a loop of arithmetic, whose length is not known.
    pub has_unknown_loops: bool,
}

impl LaunchCounts {
    pub fn site(&self, site: usize) -> Option<&SiteCounts> {
        self.sites.get(site)?.as_ref()
    }

    /// The sites that some warp has reached.
    pub fn reached(&self) -> impl Iterator<Item = &SiteCounts> {
        self.sites.iter().flatten()
    }

    /// The site with the greatest excess, or the first of those that tie.
    pub fn worst_site(&self) -> Option<&SiteCounts> {
        self.reached().min_by_key(|site| Reverse(site.cost().excess_bytes()))
    }

    /// What a counter reads for the launch of this scenario. A throughput needs its time.
    pub fn read(&self, scenario: &Scenario, counter: &Counter) -> Option<Reading> {
        counter.read_on(scenario.gpu, &self.totals, scenario.seconds())
    }

    /// What a counter would read had every request been packed. Only counts of sectors and
    /// wavefronts can say.
    pub fn ideal(&self, gpu: Gpu, counter: &Counter) -> Option<Reading> {
        const KNOWN: [Count; 5] =
            [Count::Sectors, Count::Wanted, Count::Asked, Count::Passes, Count::Conflicts];
        if !counter.formula.terms().all(|term| KNOWN.contains(&term.count)) {
            return None;
        }
        let mut ideal = Totals::default();
        for site in self.reached() {
            let mut tally = site.tally;
            tally[Count::Sectors] = tally[Count::IdealSectors];
            tally[Count::Passes] = tally[Count::Passes].saturating_sub(tally[Count::Conflicts]);
            tally[Count::Conflicts] = 0;
            ideal[site.class] += &tally;
        }
        counter.read_on(gpu, &ideal, None)
    }
}
