//! What the counts say about time: bounds on bandwidth, throughputs and latencies.

use model::{Count, Gpu, Grade, Machine, Op, Tally, ratio, source};
use scenario::Scenario;

use crate::stream::FUEL_PER_WARP;
use crate::{Basis, Evidence, LaunchCounts, Scene, Stream};

/// The DRAM rate in GB/s that an H100 sustained over the measured sweep.
const H100_SUSTAINED: f64 = 3170.0;
const BYTES_PER_GB: f64 = 1e9;

/// A stride repeats itself after this many warps.
const STRIDE_PERIOD: u32 = 4;
/// Warps that stand for a long run of any other pattern.
const WARPS_SAMPLED: u64 = 32;

/// A number that follows from the counts, with all that went into it.
#[derive(Clone, Debug, PartialEq)]
pub struct DerivedFigure {
    pub quantity: Quantity,
    /// In GB/s, or for a latency in cycles: the longest, if there is a range.
    pub value: f64,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Quantity {
    /// Wanted bytes per second, if DRAM runs at this rate and nothing else holds the kernel up.
    Ceiling {
        rate: DramRate,
        gpu: Gpu,
        wanted_bytes: u64,
        dram_bytes: u64,
    },
    Throughput {
        tap: Tap,
        bytes: u64,
        seconds: f64,
    },
    /// The wait for one load, on the nearest card that anyone has timed.
    Latency {
        level: Level,
        least_cycles: u32,
        card: &'static str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DramRate {
    Peak,
    SustainedByH100,
}

/// Where a throughput is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tap {
    Threads,
    L1,
    /// 1.x has transactions and no cache.
    Transactions,
    Dram,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Shared,
    L1,
    L2,
    Dram,
}

impl DramRate {
    pub fn gb_per_s(self, gpu: Gpu) -> f64 {
        match self {
            Self::Peak => peak(gpu),
            Self::SustainedByH100 => H100_SUSTAINED,
        }
    }

    pub(crate) fn evidence(self, gpu: Gpu) -> Evidence {
        match self {
            Self::Peak => Evidence::of_card(gpu),
            Self::SustainedByH100 => {
                Evidence { grade: Grade::Measured, basis: Basis::Rule, source: source::H100 }
            }
        }
    }
}

/// The card's peak DRAM bandwidth in GB/s.
pub fn peak(gpu: Gpu) -> f64 {
    f64::from(gpu.card.peak_mb_per_s) / 1000.0
}

pub(crate) fn useful_rate(dram_rate: f64, tally: &Tally) -> Option<f64> {
    (tally.dram_bytes() > 0).then(|| dram_rate * ratio(tally[Count::Wanted], tally.dram_bytes()))
}

/// What the warps of a long run of an access count, once its start is behind them.
///
/// One period of a stride is counted after another has warmed the caches. Any other pattern counts
/// the start of its launch.
pub(crate) fn steady(scenario: &Scenario) -> Option<Tally> {
    let access = scenario.access()?;
    let repeats = access.pattern.stride().is_some() && access.guard().is_none();
    let mut stream = if repeats {
        let threads = 2 * STRIDE_PERIOD * model::WARP as u32;
        Stream::of(&Scenario { grid: None, block: Some([threads, 1, 1]), ..scenario.clone() })
    } else {
        Stream::of(scenario)
    }
    .ok()?;
    let mut machine = Machine::new(scenario.gpu);
    let mut warming = Tally::default();
    let mut counted = Tally::default();
    let outcome = stream.advance(WARPS_SAMPLED * FUEL_PER_WARP, |issue, request| {
        let is_warming = repeats && issue.place.warp < STRIDE_PERIOD;
        machine.issue(issue.place, request, if is_warming { &mut warming } else { &mut counted });
    });
    outcome.ok().map(|_| counted)
}

/// The bounds that DRAM sets on an access's bandwidth, for its launch or for a long run of its one
/// warp. Given a launch and its time, also its three throughputs.
pub fn speeds(scene: &Scene, counts: Option<&LaunchCounts>) -> Vec<DerivedFigure> {
    let scenario = &scene.scenario;
    let gpu = scenario.gpu;
    let counts = counts.filter(|_| scenario.is_launch());
    let traffic = match counts {
        Some(counts) => counts.totals.off_chip(),
        None => steady(scenario).unwrap_or_default(),
    };
    let sites = counts.into_iter().flat_map(LaunchCounts::reached);
    let rules = sites
        .filter(|site| site.class.leaves_the_sm())
        .map(|site| Evidence::of_rule(gpu, site.costliest_request.instruction));
    let rule = scene.warp.requests.weaken(rules.reduce(Evidence::and).unwrap_or(scene.warp.rule()));
    let op = if traffic[Count::DramWritten] > 0 { Op::Store } else { Op::Load };
    let at_dram = rule.at_dram(gpu, op);

    let mut rates = vec![DramRate::Peak];
    if gpu.is_measured_card() {
        rates.push(DramRate::SustainedByH100);
    }
    let ceiling = |rate: DramRate| {
        Some(DerivedFigure {
            value: useful_rate(rate.gb_per_s(gpu), &traffic)?,
            evidence: at_dram.and(rate.evidence(gpu)),
            quantity: Quantity::Ceiling {
                rate,
                gpu,
                wanted_bytes: traffic[Count::Wanted],
                dram_bytes: traffic.dram_bytes(),
            },
        })
    };
    // A kernel has other limits, and so has an access that the caches mostly serve. Their `Time`
    // tells of those.
    let mut figures = Vec::new();
    if scenario.access().is_some() && traffic[Count::Wanted] <= traffic.dram_bytes() {
        figures.extend(rates.into_iter().filter_map(ceiling));
    }

    if let Some(seconds) = counts.and(scenario.seconds()) {
        let throughput = |tap: Tap, bytes: u64, evidence: Evidence| DerivedFigure {
            quantity: Quantity::Throughput { tap, bytes, seconds },
            value: bytes as f64 / seconds / BYTES_PER_GB,
            evidence,
        };
        let asked = scene.warp.requests.weaken(Evidence::DEFINITION);
        let first_stop = if gpu.generation().has_caches() { Tap::L1 } else { Tap::Transactions };
        figures.extend([
            throughput(Tap::Threads, traffic[Count::Asked], asked),
            throughput(first_stop, traffic.moved_bytes(), rule),
            throughput(Tap::Dram, traffic.dram_bytes(), at_dram),
        ]);
    }
    figures
}

/// The wait for one load at each level that anyone has timed.
pub fn latencies(gpu: Gpu) -> Vec<DerivedFigure> {
    let latency = gpu.latency();
    let exactly = |cycles: Option<u32>| cycles.map(|cycles| (cycles, cycles));
    let levels = [
        (Level::Shared, exactly(latency.shared)),
        (Level::L1, exactly(latency.l1)),
        (Level::L2, exactly(latency.l2)),
        (Level::Dram, latency.dram),
    ];
    let figure = |(level, cycles): (Level, Option<(u32, u32)>)| {
        let (least_cycles, most) = cycles?;
        Some(DerivedFigure {
            quantity: Quantity::Latency { level, least_cycles, card: latency.card },
            value: most.into(),
            evidence: Evidence::of_latency(gpu),
        })
    };
    levels.into_iter().filter_map(figure).collect()
}
