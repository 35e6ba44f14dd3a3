//! What waste does to a launch's time: whether the launch is slow, and which accesses are to blame.

use cuda::Site;
use model::{ByLimit, Count, Gpu, LINE, Limit, Op, Prediction, Space, ratio};

use crate::{LaunchCounts, Quality, SiteCounts};

/// A launch that takes this many times its ideal, or more, is slow.
pub const SLOW: f64 = 1.1;
/// An access that adds less than this share of the ideal time costs none to speak of.
const SLIGHT: f64 = 0.03;
/// Waste that is less than this share of all the traffic is rare.
const RARE: f64 = 0.01;
/// An index from memory that costs this many times the ideal is scattered, not just misaligned.
const SCATTERED: f64 = 2.0;
/// A launch is brief if it takes less than this many times as long as an empty one.
const BRIEF: f64 = 2.0;
/// The limits that grow with the work, rather than with the want of it.
const THROUGHPUTS: [Limit; 5] = [Limit::Dram, Limit::L2, Limit::L1, Limit::Atomics, Limit::Issue];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Harm {
    /// Its share, from 0 to 1, of the time that the launch loses.
    Costs {
        share: f64,
        seconds: f64,
    },
    /// The launch is too brief or too thin to show it. One that filled the GPU would.
    Masked,
    Harmless(Excuse),
}

/// Why waste costs no time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Excuse {
    /// It is only this share of the traffic.
    Rare(f64),
    /// What it fetches in vain is used by other loads, which find it in L1.
    Cached,
    /// It falls on a part of the GPU that is waiting for this one anyway.
    Behind(Limit),
    Slight,
}

impl Harm {
    pub fn is_harmless(self) -> bool {
        matches!(self, Self::Harmless(_))
    }
}

/// Whether starting it is most of a launch's time, so that the time says little of the kernel.
pub fn is_brief(time: &Prediction) -> bool {
    time.seconds < BRIEF * time.start_seconds
}

/// How many times its ideal a launch takes, if it is slow.
pub fn slowdown(time: &Prediction) -> Option<f64> {
    Some(time.seconds / time.ideal_seconds).filter(|&times| times >= SLOW && !is_brief(time))
}

/// The site that loses the most time, if the launch is slow and some site has a part in that.
pub(crate) fn most_blamed(gpu: Gpu, counts: &LaunchCounts) -> Option<&SiteCounts> {
    let time = Prediction::of(gpu, counts.load.as_ref()?);
    slowdown(&time)?;
    let share = |site: &SiteCounts| time.site(site.first.site).map_or(0.0, |it| it.share);
    // Of equals, the first.
    let worst = counts.reached().min_by(|a, b| share(b).total_cmp(&share(a)));
    worst.filter(|site| share(site) >= SLIGHT)
}

/// By site; none for one that is at its ideal and costs nothing.
pub(crate) fn harms(time: &Prediction, counts: &LaunchCounts, sites: &[Site]) -> Vec<Option<Harm>> {
    let lost = if slowdown(time).is_some() { time.seconds - time.ideal_seconds } else { 0.0 };
    let traffic: u64 =
        counts.reached().map(|it| it.tally.moved_bytes() + it.tally[Count::Passes] * LINE).sum();
    let harm = |(number, site): (usize, &Site)| {
        let cost = counts.site(number)?.cost();
        let share = time.site(number)?.share;
        let is_wasteful = cost.quality() == Quality::Wasteful;
        // The fields of a struct are judged together, as each alone is a small part of one fault.
        let is_peer = |&at: &usize| {
            let is_alike = sites[at].array_id == site.array_id && sites[at].op == site.op;
            let wastes = counts.site(at).is_some_and(|it| it.cost().quality() == Quality::Wasteful);
            at == number || is_alike && is_wasteful && wastes
        };
        let peers: Vec<usize> = (0..sites.len()).filter(is_peer).collect();
        let timed = || peers.iter().filter_map(|&at| time.site(at));
        if timed().map(|it| it.share).sum::<f64>() * lost >= SLIGHT * time.ideal_seconds {
            return Some(Harm::Costs { share, seconds: share * lost });
        }
        let mut wasted = ByLimit::default();
        for limit in THROUGHPUTS {
            wasted[limit] = timed().map(|it| it.wasted[limit]).sum();
        }
        let excess =
            peers.iter().filter_map(|&at| counts.site(at)).map(|it| it.cost().excess_bytes());
        let part = ratio(excess.sum(), traffic);
        let is_contended = wasted[Limit::Atomics] >= SLIGHT * time.seconds;
        if !is_wasteful && !is_contended {
            return None;
        }
        // The caches hold all of a small launch's table, and would not hold a large one's.
        let outgrows_caches = site.indexed_by.is_some()
            && site.space == Space::Global
            && cost.times_ideal() >= SCATTERED
            && !fills_gpu(time);
        Some(if part < RARE && !is_contended {
            Harm::Harmless(Excuse::Rare(part))
        } else if outgrows_caches || shows_at_scale(time, &wasted) {
            Harm::Masked
        } else {
            Harm::Harmless(excuse(time, &wasted, site))
        })
    };
    sites.iter().enumerate().map(harm).collect()
}

fn fills_gpu(time: &Prediction) -> bool {
    !is_brief(time) && (slowdown(time).is_none() || time.shape.share < 0.5)
}

/// Whether some waste would slow a launch that is like this one, but fills the GPU.
fn shows_at_scale(time: &Prediction, wasted: &ByLimit) -> bool {
    if fills_gpu(time) {
        return false;
    }
    let needed = |limit: Limit| time.bar(limit).needed;
    let with_waste = |limit: Limit| {
        // Idle SMs have stretched the waste, and by as much as they have stretched the rest.
        let stretch = 1.0 + time.shape.wasted[limit] / needed(limit).max(f64::MIN_POSITIVE);
        needed(limit) + wasted[limit] / stretch
    };
    let longest = |of: &dyn Fn(Limit) -> f64| THROUGHPUTS.map(of).into_iter().fold(0.0, f64::max);
    longest(&with_waste) >= SLOW * longest(&needed)
}

fn excuse(time: &Prediction, wasted: &ByLimit, site: &Site) -> Excuse {
    let beyond_l1 = wasted[Limit::Dram] + wasted[Limit::L2];
    let is_load = site.space == Space::Global && site.op == Op::Load;
    // A small launch's own limit would excuse nothing in a large one.
    let busier = |a: &Limit, b: &Limit| time.bar(*a).needed.total_cmp(&time.bar(*b).needed);
    let at_scale = THROUGHPUTS.into_iter().max_by(busier).filter(|_| !fills_gpu(time));
    let limit = at_scale.unwrap_or(time.limit);
    if is_load && beyond_l1 <= SLIGHT * time.bar(Limit::L2).needed {
        Excuse::Cached
    } else if wasted.greatest() == limit {
        Excuse::Slight
    } else {
        Excuse::Behind(limit)
    }
}
