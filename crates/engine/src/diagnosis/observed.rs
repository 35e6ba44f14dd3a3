//! The first requests that each warp of one block makes at each load and store.

use std::rc::Rc;

use model::Request;
use scenario::Scenario;

use crate::Stream;
use crate::recent::Recent;

/// Warp instructions that the warps of the block share.
const FUEL: u64 = 32_000;
/// Requests that are kept for each warp and site.
const MOST_KEPT: usize = 16;

thread_local! {
    static RECENT: Recent<(Scenario, u64), Rc<Observed>> = const { Recent::new(6) };
}

#[derive(Debug, Default)]
pub(crate) struct Observed {
    /// By warp, and then by site.
    requests: Vec<Vec<Vec<Request>>>,
}

impl Observed {
    pub fn of(scenario: &Scenario, block: u64) -> Rc<Self> {
        let observe = || Rc::new(Self::run(scenario, block).unwrap_or_default());
        RECENT.with(|recent| recent.get((scenario.work(), block), observe))
    }

    fn run(scenario: &Scenario, block: u64) -> Option<Self> {
        let mut stream = Stream::of(scenario).ok()?;
        let warps = stream.shape().warps_per_block();
        let sites = stream.instructions().len();
        // One warp at a time, or the first one's loop would take all the fuel.
        let follow = |warp: u64| {
            let mut by_site = vec![Vec::new(); sites];
            stream.restrict(block, Some(warp as u32));
            // What came before a fault tells as much.
            _ = stream.advance(FUEL / warps, |issue, request| {
                let kept = &mut by_site[issue.site];
                if request.active != 0 && kept.len() < MOST_KEPT {
                    kept.push(*request);
                }
            });
            by_site
        };
        Some(Self { requests: (0..warps).map(follow).collect() })
    }

    pub fn of_warp(&self, warp: u32, site: usize) -> &[Request] {
        self.requests.get(warp as usize).map_or(&[], |by_site| &by_site[site])
    }

    /// Every warp's requests at a site.
    pub fn of_site(&self, site: usize) -> impl Iterator<Item = &Request> {
        self.requests.iter().flat_map(move |by_site| &by_site[site])
    }
}
