//! How long a launch takes. Each part of the GPU would need some time for its share of the work
//! alone, and the launch takes a little longer than the slowest.

mod crowding;
mod load;
mod memory;
mod rates;
mod reuse;
mod sm;

pub use load::{AtomicKind, Instructions, Load, SiteLoad, Wait};
use rates::Rates;

use crate::{Gpu, Occupancy};

/// What can hold a launch up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Dram,
    L2,
    /// Wavefronts of L1, shared and constant memory.
    L1,
    /// Those in global memory. Shared ones are wavefronts.
    Atomics,
    /// Instructions.
    Issue,
    /// Starting blocks.
    Launch,
    /// Waiting, with too few warps to fill the time.
    Latency,
}

const LIMITS: usize = Limit::ALL.len();

impl Limit {
    pub const ALL: [Self; 7] =
        [Self::Dram, Self::L2, Self::L1, Self::Atomics, Self::Issue, Self::Launch, Self::Latency];

    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Dram => "dram",
            Self::L2 => "l2",
            Self::L1 => "l1",
            Self::Atomics => "atomics",
            Self::Issue => "issue",
            Self::Launch => "launch",
            Self::Latency => "latency",
        }
    }
}

/// Seconds for each limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ByLimit([f64; LIMITS]);

impl std::ops::Index<Limit> for ByLimit {
    type Output = f64;
    fn index(&self, limit: Limit) -> &f64 {
        &self.0[limit as usize]
    }
}

impl std::ops::IndexMut<Limit> for ByLimit {
    fn index_mut(&mut self, limit: Limit) -> &mut f64 {
        &mut self.0[limit as usize]
    }
}

impl ByLimit {
    /// The limit with the most, or the first of those that tie.
    pub fn greatest(&self) -> Limit {
        let longer = |best: Limit, next: Limit| if self[next] > self[best] { next } else { best };
        Limit::ALL.into_iter().fold(Limit::Dram, longer)
    }

    fn plus(mut self, other: &Self, times: f64) -> Self {
        for limit in Limit::ALL {
            self[limit] = (self[limit] + times * other[limit]).max(0.0);
        }
        self
    }

    /// The time of a launch that keeps each part busy for this long.
    fn launch_seconds(&self) -> f64 {
        // These are stages of one pipeline, whose rates were measured with the others at work.
        let memory = self[Limit::Dram].max(self[Limit::L2]).max(self[Limit::Atomics]);
        // Separate parts overlap well but not perfectly: two that tie take 19% longer than one.
        let parts = [memory, self[Limit::L1], self[Limit::Issue]];
        let busy = parts.into_iter().map(|seconds| seconds.powi(4)).sum::<f64>().sqrt().sqrt();
        // Queues lengthen each wait as the parts fill up, as in `wave of … copying blocks`.
        let running = (busy.powi(2) + self[Limit::Latency].powi(2)).sqrt();
        rates::START + running.max(self[Limit::Launch])
    }
}

/// How long one part of the GPU would take alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bar {
    pub limit: Limit,
    /// Seconds that it would take if nothing were wasted.
    pub needed: f64,
    pub wasted: f64,
    /// The site that wastes the most of it. None if the launch's shape wastes more than any site.
    pub culprit: Option<usize>,
}

impl Bar {
    pub fn seconds(&self) -> f64 {
        self.needed + self.wasted
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SiteTime {
    pub wasted: ByLimit,
    /// Its part, from 0 to 1, of all the time that the launch loses.
    pub share: f64,
    /// The launch's time if this site alone were at its ideal.
    pub seconds_if_ideal: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub seconds: f64,
    /// The part of that which even an empty launch takes.
    pub start_seconds: f64,
    /// The time with no waste: every site at its ideal, and blocks that fill the GPU.
    pub ideal_seconds: f64,
    /// The longest bar.
    pub limit: Limit,
    /// In the order of [`Limit::ALL`].
    pub bars: [Bar; LIMITS],
    /// By site; none for a site that no warp reaches.
    pub sites: Vec<Option<SiteTime>>,
    /// What is lost to blocks that are too small or too few. Its share and the sites' add up to 1,
    /// unless nothing is lost.
    pub shape: SiteTime,
    pub occupancy: Occupancy,
}

/// What each part of the GPU must do, and who wastes the rest of its time.
#[derive(Debug)]
struct Ledger {
    needed: ByLimit,
    wasted_by_site: Vec<ByLimit>,
    wasted_by_shape: ByLimit,
}

impl Ledger {
    /// Adds time that is spent, of which at most `needed` is no waste.
    fn charge(&mut self, limit: Limit, site: Option<usize>, spent: f64, needed: f64) {
        debug_assert!(spent >= 0.0 && needed >= 0.0, "{limit:?}: {spent} and {needed}");
        let needed = needed.min(spent);
        self.needed[limit] += needed;
        let wasted = site.map_or(&mut self.wasted_by_shape, |site| &mut self.wasted_by_site[site]);
        wasted[limit] += spent - needed;
    }

    /// Makes all that has been charged to a limit take longer, because some SMs stand idle.
    fn slow(&mut self, limit: Limit, factor: f64) {
        let factor = factor.max(1.0);
        self.wasted_by_shape[limit] += (factor - 1.0) * self.needed[limit];
        for wasted in &mut self.wasted_by_site {
            wasted[limit] *= factor;
        }
    }

    fn wasters(&self) -> impl Iterator<Item = &ByLimit> {
        self.wasted_by_site.iter().chain([&self.wasted_by_shape])
    }

    fn bar(&self, limit: Limit) -> Bar {
        let mut culprit = None;
        let mut most = self.wasted_by_shape[limit];
        for (site, wasted) in self.wasted_by_site.iter().enumerate() {
            if wasted[limit] > most {
                most = wasted[limit];
                culprit = Some(site);
            }
        }
        let wasted = self.wasters().map(|wasted| wasted[limit]).sum();
        Bar { limit, needed: self.needed[limit], wasted, culprit }
    }
}

impl Prediction {
    pub fn of(gpu: Gpu, load: &Load) -> Self {
        let rates = Rates::of(gpu);
        let load = &load.crowded(gpu);
        let mut ledger = Ledger {
            needed: ByLimit::default(),
            wasted_by_site: vec![ByLimit::default(); load.sites.len()],
            wasted_by_shape: ByLimit::default(),
        };
        memory::charge(gpu, &rates, load, &mut ledger);
        sm::charge(gpu, &rates, load, &mut ledger);

        let spent = ledger.wasters().fold(ledger.needed, |sum, wasted| sum.plus(wasted, 1.0));
        let seconds = spent.launch_seconds();
        let ideal_seconds = ledger.needed.launch_seconds();
        // One waste can hide another, so each is weighed both first and last to go.
        let loss = |wasted: &ByLimit| {
            let with_it_alone = ledger.needed.plus(wasted, 1.0).launch_seconds();
            let without_it = spent.plus(wasted, -1.0).launch_seconds();
            (with_it_alone - ideal_seconds + seconds - without_it).max(0.0)
        };
        let losses: f64 = ledger.wasters().map(loss).sum();
        let time_of = |wasted: &ByLimit| SiteTime {
            wasted: *wasted,
            share: if losses > 0.0 { loss(wasted) / losses } else { 0.0 },
            seconds_if_ideal: spent.plus(wasted, -1.0).launch_seconds(),
        };
        let sites = load.sites.iter().zip(&ledger.wasted_by_site);
        Self {
            seconds,
            start_seconds: rates::START,
            ideal_seconds,
            limit: spent.greatest(),
            bars: Limit::ALL.map(|limit| ledger.bar(limit)),
            sites: sites.map(|(site, wasted)| site.as_ref().map(|_| time_of(wasted))).collect(),
            shape: time_of(&ledger.wasted_by_shape),
            occupancy: Occupancy::of(gpu, load.shape, load.shared_bytes),
        }
    }

    pub fn bar(&self, limit: Limit) -> &Bar {
        &self.bars[limit as usize]
    }

    pub fn site(&self, site: usize) -> Option<&SiteTime> {
        self.sites.get(site)?.as_ref()
    }

    /// The launch's time if all these sites were at their ideal.
    pub fn seconds_if_ideal(&self, sites: &[usize]) -> f64 {
        let spent = ByLimit(self.bars.map(|bar| bar.seconds()));
        let fixed = sites.iter().filter_map(|&site| self.site(site));
        fixed.fold(spent, |rest, site| rest.plus(&site.wasted, -1.0)).launch_seconds()
    }
}
