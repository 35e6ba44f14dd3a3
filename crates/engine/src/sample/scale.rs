//! From the blocks of a sample to the whole launch.

use cuda::{Effort, Flight};
use model::{Count, Instructions, Load, Shape, SiteLoad, Wait, WeightedTally};

use super::block::{Block, BlockSite};

/// Only for weighing one block's life against another's.
const TYPICAL_WAIT_CYCLES: f64 = 300.0;

/// Of a loop that is unrolled by four.
const USUAL_REMAINDER: f64 = 1.5;

/// Each block comes with the number of blocks that it stands for.
pub(super) fn load(
    shape: Shape,
    shared_bytes: u64,
    effort: &Effort,
    blocks: &[(&Block, f64)],
) -> Load {
    let mut instructions = Instructions::default();
    let mut visits = vec![0.0; effort.stretches.len()];
    let mut heaviest: f64 = 0.0;
    for &(block, weight) in blocks {
        instructions.add(&block.instructions, weight);
        heaviest = heaviest.max(block.instructions.all);
        for (sum, most) in visits.iter_mut().zip(&block.most_visits) {
            *sum += weight * most;
        }
    }
    let wait = |flight: &Flight| Wait {
        loads: flight.loads.iter().map(|&(site, stretch)| (site, visits[stretch])).collect(),
        overlap: overlap(flight, &visits),
    };
    let life = |visits: &[f64]| {
        let waits = |flight: &Flight| iterations(flight, visits) / overlap(flight, visits);
        let waits: f64 = effort.flights.iter().map(waits).sum();
        chain_cycles(effort, visits) + TYPICAL_WAIT_CYCLES * waits
    };
    let longest = blocks.iter().map(|(block, _)| life(&block.most_visits)).fold(0.0, f64::max);
    let site_count = blocks.first().map_or(0, |(block, _)| block.sites.len());
    Load {
        shape,
        shared_bytes,
        sites: (0..site_count).map(|number| site(number, effort, blocks)).collect(),
        instructions,
        chain_cycles: chain_cycles(effort, &visits),
        waits: effort.flights.iter().map(wait).collect(),
        heaviest_block: heaviest / instructions.all.max(1.0),
        longest_block: longest / life(&visits).max(1.0),
    }
}

fn iterations(flight: &Flight, visits: &[f64]) -> f64 {
    flight.loads.iter().map(|&(_, stretch)| visits[stretch]).fold(0.0, f64::max)
}

/// A short loop overlaps less than it was unrolled to, since its last iterations run singly.
fn overlap(flight: &Flight, visits: &[f64]) -> f64 {
    let iterations = iterations(flight, visits);
    let waits = iterations / flight.overlap + USUAL_REMAINDER * visits[flight.entry];
    if waits < iterations { iterations / waits } else { 1.0 }
}

fn chain_cycles(effort: &Effort, visits: &[f64]) -> f64 {
    effort.stretches.iter().zip(visits).map(|(stretch, times)| stretch.cycles * times).sum()
}

fn site(number: usize, effort: &Effort, blocks: &[(&Block, f64)]) -> Option<SiteLoad> {
    let reached = || {
        blocks.iter().filter_map(|&(block, weight)| Some((block.sites[number].as_ref()?, weight)))
    };
    let (first, _) = reached().next()?;
    let mut tally = WeightedTally::default();
    let mut extent = first.extent.clone();
    for (site, weight) in reached() {
        tally.add_weighted(&site.tally, weight);
        extent = extent.start.min(site.extent.start)..extent.end.max(site.extent.end);
    }
    let total =
        |of: fn(&BlockSite) -> f64| reached().map(|(site, weight)| weight * of(site)).sum::<f64>();
    let slowest_requests = total(|site| site.most_trips().requests.into()).max(1.0);
    let atomics = effort.atomics.iter().find(|&&(site, _)| site == number);
    let flight = effort.flights.iter().find(|it| it.loads.iter().any(|load| load.0 == number));
    Some(SiteLoad {
        class: first.class,
        tally: tally.rounded(),
        extent,
        block_extent: (total(|site| (site.extent.end - site.extent.start) as f64) / total(|_| 1.0))
            as u64,
        to_l2: total(|site| site.most_trips().to_l2.into()) / slowest_requests,
        to_dram: total(|site| site.most_trips().to_dram.into()) / slowest_requests,
        follow_on: total(|site| site.follow_on) / tally.get(Count::Requests).max(1.0),
        sweep: flight.map(|it| it.sweep),
        is_gather: flight.is_some_and(|it| it.gathers.contains(&number)),
        atomics: atomics.map(|&(_, kind)| kind).unwrap_or_default(),
    })
}
