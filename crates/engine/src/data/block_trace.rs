//! What one block does to its arrays.

use std::ops::Range;
use std::rc::Rc;

use model::{Gpu, Op, Place, Request, Shape, Space};
use scenario::{Problem, Scenario};

use super::recognise::recognise;
use super::recording::{Recording, SiteUse, SiteVisit, offsets, words_of};
use super::structs::of_type;
use super::{Array, ArrayView, ByteSet, DataView, Stop, Switch, Usage, WarpAccess, timeline};
use crate::recent::Recent;
use crate::{Position, WarpRequests};

/// More arrays than this cannot be read side by side.
const MOST_PANELS: usize = 6;
/// The largest shared array whose elements are followed one by one.
const MOST_FOLLOWED: u64 = 1 << 14;

#[derive(Debug)]
pub struct BlockTrace {
    gpu: Gpu,
    shape: Shape,
    block: u64,
    is_kernel: bool,
    complete: bool,
    visits: Vec<SiteVisit>,
    stops: Vec<Stop>,
    /// The stop of each visit.
    stop_of: Vec<usize>,
    /// In the order of their first use.
    arrays: Vec<TracedArray>,
    /// The names of arrays that the block was not seen to use.
    unseen: Vec<String>,
}

#[derive(Debug)]
struct TracedArray {
    array: Array,
    /// Its place among the recording's arrays.
    number: usize,
    sites: Vec<SiteUse>,
    touched: Rc<ByteSet>,
    /// In the order of their bytes.
    first_touches: Vec<Touch>,
    reuse: Option<f64>,
    switch: Option<Rc<Switch>>,
}

/// The first stop after a barrier that touches some bytes.
#[derive(Debug)]
struct Touch {
    bytes: Range<u64>,
    barriers: u32,
    stop: usize,
}

impl BlockTrace {
    /// Runs one block, for a bounded time whatever its loops. The last few are remembered, so
    /// scrubbing runs nothing again.
    pub fn of(scenario: &Scenario, block: u64) -> Result<Rc<Self>, Problem> {
        type Traced = Result<Rc<BlockTrace>, Problem>;
        thread_local! {
            // A tile's three layouts, and both sides of a comparison.
            static RECENT: Recent<(Scenario, u64), Traced> = const { Recent::new(5) };
        }
        let make = || Self::new(scenario, block).map(Rc::new);
        RECENT.with(|recent| recent.get((scenario.clone(), block), make))
    }

    fn new(scenario: &Scenario, block: u64) -> Result<Self, Problem> {
        let Recording { shape, block, arrays, sites, visits, complete, code } =
            Recording::of(scenario, block)?;
        let stops = timeline::stops(&visits);
        let mut stop_of = vec![0; visits.len()];
        for (number, stop) in stops.iter().enumerate() {
            for &visit in &stop.visits {
                stop_of[visit] = number;
            }
        }

        let mut used: Vec<usize> = Vec::new();
        for visit in stops.iter().flat_map(|stop| &stop.visits).map(|&at| &visits[at]) {
            if !used.contains(&visit.array) {
                used.push(visit.array);
            }
        }
        let is_unseen = |number: &usize| {
            !used.contains(number) && sites.iter().any(|site| site.issued && site.array == *number)
        };
        let unseen =
            (0..arrays.len()).filter(is_unseen).map(|at| arrays[at].array.name.clone()).collect();

        let trace_array = |&number: &usize| {
            let places = || (0..visits.len()).filter(|&at| visits[at].array == number);
            let its_visits: Vec<&SiteVisit> = places().map(|at| &visits[at]).collect();
            let (array, switch) = recognise(&arrays[number], &its_visits, shape, &code);
            let first_touches = first_touches(places().map(|at| (&visits[at], stop_of[at])));
            let touched: ByteSet = first_touches.iter().map(|touch| touch.bytes.clone()).collect();
            let its_sites = sites.iter().filter(|site| site.array == number);
            TracedArray {
                reuse: reuse(&array, &its_visits, &touched)
                    .filter(|_| complete && code.kernel.is_some()),
                array,
                number,
                sites: its_sites.copied().collect(),
                touched: Rc::new(touched),
                first_touches,
                switch: switch.map(Rc::new),
            }
        };
        let arrays = used.iter().map(trace_array).collect();
        let is_kernel = code.kernel.is_some();
        let gpu = scenario.gpu;
        Ok(Self { gpu, shape, block, is_kernel, complete, visits, stops, stop_of, arrays, unseen })
    }

    /// Whether its views add to the picture of the addresses.
    pub fn has_something_to_say(scenario: &Scenario, block: u64) -> bool {
        // Most pages open on a plain stride, whose first picture should not wait for a block.
        let is_scalar = scenario.access().is_some_and(|it| of_type(&it.element).is_none());
        if is_scalar && scenario.stride().is_some() {
            return false;
        }
        Self::of(scenario, block).is_ok_and(|trace| {
            trace.arrays.iter().any(|traced| traced.array.is_worth_showing(trace.is_kernel))
        })
    }

    /// An access of a stop. It keeps to the site, or else to the array, that was selected before.
    pub fn position_at(&self, stop: usize, site_before: usize) -> Option<Position> {
        let array = self.array_of(site_before).map(|(traced, _)| traced.number);
        let visits = self.stops.get(stop)?.visits.iter().map(|&at| &self.visits[at]);
        let likeness = |visit: &&SiteVisit| (visit.site == site_before, Some(visit.array) == array);
        Some(self.position_of(visits.max_by_key(likeness)?))
    }

    fn position_of(&self, visit: &SiteVisit) -> Position {
        let place = Place { block: self.block, warp: visit.warp };
        Position { site: visit.site, place, iteration: visit.iteration }
    }

    /// The array of a site, and what is added to that site's offsets.
    fn array_of(&self, site: usize) -> Option<(&TracedArray, u64)> {
        self.arrays.iter().find_map(|traced| {
            Some((traced, traced.sites.iter().find(|used| used.number == site)?.shift))
        })
    }

    /// The moment at which the picture of the addresses shows these requests.
    pub fn view(&self, warp: &WarpRequests) -> DataView {
        let position = warp.position;
        let visit = self.visits.iter().position(|visit| self.position_of(visit) == position);
        let stop = visit.map(|visit| self.stop_of[visit]);
        let chosen = self.array_of(position.site);
        let is_chosen =
            |traced: &TracedArray| chosen.is_some_and(|it| it.0.number == traced.number);

        let mut shown: Vec<&TracedArray> = self.arrays.iter().collect();
        let mut left_out = self.unseen.clone();
        while shown.len() > MOST_PANELS {
            let last = shown.iter().rposition(|traced| !is_chosen(traced)).unwrap_or(0);
            left_out.insert(0, shown.remove(last).array.name.clone());
        }
        let panel = |traced: &&TracedArray| {
            let access = match chosen {
                // They may lie beyond the end of the block's trace.
                Some((_, shift)) if is_chosen(traced) => {
                    let offsets = |request| offsets(request, &traced.array, shift);
                    let requests: Vec<Request> = warp.requests.iter().map(offsets).collect();
                    self.access(traced, position, &requests)
                }
                _ => stop.and_then(|stop| self.access_at(traced, stop)),
            };
            self.panel(traced, stop, access)
        };
        let switch = chosen.and_then(|(traced, _)| traced.switch.clone());
        DataView {
            gpu: self.gpu,
            shape: self.shape,
            position,
            panels: shown.iter().map(panel).collect(),
            selected: shown.iter().position(|traced| is_chosen(traced)).unwrap_or(0),
            left_out,
            stops: self.stops.len(),
            stop: stop.map(|stop| (stop, self.stops[stop].clone())),
            complete: self.complete,
            is_kernel: self.is_kernel,
            switch: switch.or_else(|| shown.iter().find_map(|traced| traced.switch.clone())),
        }
    }

    fn access(&self, on: &TracedArray, at: Position, requests: &[Request]) -> Option<WarpAccess> {
        let takes_part = requests.first().is_some_and(|request| request.active != 0);
        takes_part.then(|| WarpAccess::new(self.gpu, &on.array, at, requests))
    }

    /// The most expensive of a stop's accesses to an array, and of equals the first.
    fn access_at(&self, traced: &TracedArray, stop: usize) -> Option<WarpAccess> {
        let visits = self.stops[stop].visits.iter().map(|&at| &self.visits[at]);
        visits
            .filter(|visit| visit.array == traced.number)
            .filter_map(|visit| self.access(traced, self.position_of(visit), &visit.requests))
            .rev()
            .max_by_key(|access| {
                let tally = access.trace.tally();
                tally.moved_bytes() + tally[model::Count::Passes]
            })
    }

    fn panel(
        &self,
        traced: &TracedArray,
        stop: Option<usize>,
        access: Option<WarpAccess>,
    ) -> ArrayView {
        let reached = stop.filter(|_| self.is_kernel);
        let visits_of = |stops: &'_ [Stop]| -> Vec<&SiteVisit> {
            let places = stops.iter().flat_map(|stop| &stop.visits);
            places
                .map(|&at| &self.visits[at])
                .filter(|visit| visit.array == traced.number)
                .collect()
        };
        let so_far = visits_of(reached.map_or(&[], |stop| &self.stops[..=stop]));
        let (position, latest) = match &access {
            Some(access) => {
                (access.position, access.words.iter().map(|word| word.bytes.clone()).collect())
            }
            None => {
                let visit = so_far.last().copied().unwrap_or_else(|| visits_of(&self.stops)[0]);
                (self.position_of(visit), words_of(&visit.requests[0]).collect())
            }
        };
        let barriers = so_far.last().map(|visit| visit.barriers);
        let is_done =
            |touch: &&Touch| Some(touch.barriers) == barriers && Some(touch.stop) <= reached;
        ArrayView {
            array: traced.array.clone(),
            touched: traced.touched.clone(),
            done: traced
                .first_touches
                .iter()
                .filter(is_done)
                .map(|touch| touch.bytes.clone())
                .collect(),
            latest,
            position,
            access,
            usage: if reached.is_some() { usage(traced, &so_far) } else { Vec::new() },
            reuse: traced.reuse,
        }
    }
}

/// What some visits have done to each element of a shared array.
fn usage(traced: &TracedArray, visits: &[&SiteVisit]) -> Vec<Usage> {
    let size = traced.array.element_size;
    let elements = traced.array.known_length;
    if traced.array.space != Space::Shared || elements > MOST_FOLLOWED {
        return Vec::new();
    }
    let mut usage = vec![Usage::default(); elements as usize];
    for visit in visits {
        let reads = visit.requests[0].instruction.op == Op::Load;
        for word in visit.words() {
            // An element that takes several words counts once, with its first.
            let elements = word.start.div_ceil(size) as usize..word.end.div_ceil(size) as usize;
            for element in &mut usage[elements] {
                if reads {
                    element.reads += 1;
                } else {
                    *element = Usage { written: true, reads: 0 };
                }
            }
        }
    }
    usage
}

fn first_touches<'a>(visits: impl Iterator<Item = (&'a SiteVisit, usize)>) -> Vec<Touch> {
    let mut touches: Vec<Touch> = Vec::new();
    for (visit, stop) in visits {
        for word in visit.words() {
            match touches.last_mut() {
                Some(Touch { bytes, stop: at, .. })
                    if *at == stop && (bytes.start..=bytes.end).contains(&word.start) =>
                {
                    bytes.end = bytes.end.max(word.end);
                }
                _ => touches.push(Touch { bytes: word, barriers: visit.barriers, stop }),
            }
        }
    }
    touches.sort_unstable_by_key(|touch| (touch.bytes.start, touch.bytes.end, touch.stop));
    touches.dedup_by(|later, first| later.bytes == first.bytes && later.barriers == first.barriers);
    touches
}

/// The bytes that threads read, over the bytes that there are to read: those stored, in shared
/// memory, and the distinct ones elsewhere.
fn reuse(array: &Array, visits: &[&SiteVisit], touched: &ByteSet) -> Option<f64> {
    let (loads, stores): (Vec<&SiteVisit>, Vec<&SiteVisit>) =
        visits.iter().partition(|visit| visit.requests[0].instruction.op == Op::Load);
    let bytes = |visits: &[&SiteVisit]| -> u64 {
        let threads = |visit: &SiteVisit| u64::from(visit.requests[0].active.count_ones());
        visits.iter().map(|visit| threads(visit) * visit.bytes_per_thread()).sum()
    };
    let values = match array.space {
        Space::Shared => bytes(&stores),
        Space::Local => 0,
        _ if stores.is_empty() => touched.len(),
        _ => loads.iter().flat_map(|visit| visit.words()).collect::<ByteSet>().len(),
    };
    (values > 0 && !loads.is_empty()).then(|| bytes(&loads) as f64 / values as f64)
}
