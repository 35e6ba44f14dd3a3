//! From the blocks of a sample to the whole launch.

use model::{Instructions, Load, Shape, SiteLoad, Wait, WeightedTally};

use super::block::Block;
use cuda::Effort;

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
    let wait = |flight: &cuda::Flight| Wait {
        loads: flight.loads.iter().map(|&(site, stretch)| (site, visits[stretch])).collect(),
        overlap: flight.overlap,
    };
    let site_count = blocks.first().map_or(0, |(block, _)| block.sites.len());
    Load {
        shape,
        shared_bytes,
        sites: (0..site_count).map(|number| site(number, effort, blocks)).collect(),
        instructions,
        chain_cycles: effort
            .stretches
            .iter()
            .zip(&visits)
            .map(|(it, times)| it.cycles * times)
            .sum(),
        waits: effort.flights.iter().map(wait).collect(),
        heaviest_block: heaviest / instructions.all.max(1.0),
    }
}

fn site(number: usize, effort: &Effort, blocks: &[(&Block, f64)]) -> Option<SiteLoad> {
    let reached = || {
        blocks.iter().filter_map(|&(block, weight)| Some((block.sites[number].as_ref()?, weight)))
    };
    let (first, _) = reached().next()?;
    let mut tally = WeightedTally::default();
    let mut extent = first.extent.clone();
    let mut lengths = 0.0;
    let mut weights = 0.0;
    for (site, weight) in reached() {
        tally.add_weighted(&site.tally, weight);
        extent = extent.start.min(site.extent.start)..extent.end.max(site.extent.end);
        lengths += weight * (site.extent.end - site.extent.start) as f64;
        weights += weight;
    }
    let atomics = effort.atomics.iter().find(|&&(site, _)| site == number);
    Some(SiteLoad {
        class: first.class,
        tally: tally.rounded(),
        extent,
        block_extent: (lengths / weights) as u64,
        atomics: atomics.map(|&(_, kind)| kind).unwrap_or_default(),
    })
}
