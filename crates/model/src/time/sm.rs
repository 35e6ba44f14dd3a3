//! How long the SMs take: at L1 and shared memory, at issuing instructions, at starting blocks, and
//! waiting with too few warps to hide it.

use super::load::{AtomicKind, Load, SiteLoad, Wait};
use super::rates::{self, Rates};
use super::{Ledger, Limit};
use crate::{Class, Count, Gpu, LINE, Occupancy, ratio};

/// Blocks with fewer threads than this waste some of the time that it takes to start them.
const AMPLE_BLOCK: f64 = 256.0;

pub(super) fn charge(gpu: Gpu, rates: &Rates, load: &Load, ledger: &mut Ledger) {
    let sms = f64::from(gpu.card.sms);
    let wavefront = rates.sm.wavefront * rates.cycle / sms;
    let mut shared_requests = 0.0;
    for (number, site) in load.reached() {
        let (spent, needed) = wavefronts(site);
        let least = site.count(Count::Requests) * rates.sm.request / rates.sm.wavefront;
        let [spent, needed] = [spent, needed].map(|wavefronts| wavefronts.max(least) * wavefront);
        ledger.charge(Limit::L1, Some(number), spent, needed);
        if matches!(site.class, Class::SharedLoad | Class::SharedStore) {
            shared_requests += site.count(Count::Requests);
        }
    }
    // A shuffle crosses the banks too, and so does an access whose lanes are all idle.
    let instructions = &load.instructions;
    let others = instructions.shuffles + (instructions.shared - shared_requests).max(0.0);
    ledger.charge(Limit::L1, None, others * wavefront, others * wavefront);

    // The `double …` cases take as long as if each such instruction had two issue slots.
    let cycles = ((instructions.all + instructions.double) * rates.sm.instruction)
        .max(instructions.double * rates.sm.double)
        .max(instructions.special * rates.sm.special)
        .max(instructions.barriers * rates::BARRIER_CYCLES);
    let issue = cycles * rates.cycle / sms;
    ledger.charge(Limit::Issue, None, issue, issue);

    // The launch ends when its busiest SM does.
    let blocks = load.shape.blocks() as f64;
    let unevenness = sms * ((blocks / sms).ceil() / blocks).max(load.heaviest_block);
    ledger.slow(Limit::L1, unevenness);
    ledger.slow(Limit::Issue, unevenness);
    ledger.slow(Limit::L2, unevenness / rates::LONE_SM_SHARES);

    let threads = load.shape.threads_per_block() as f64;
    let starts = blocks * rates.block;
    ledger.charge(Limit::Launch, None, starts, starts * threads / AMPLE_BLOCK);
    charge_latency(gpu, rates, load, ledger);
}

/// What a site takes, and what it would if its words were side by side.
fn wavefronts(site: &SiteLoad) -> (f64, f64) {
    let spent = site.tally.wavefronts() as f64;
    if site.class.leaves_the_sm() {
        return (spent, site.count(Count::Requests).max(site.count(Count::Asked) / LINE as f64));
    }
    let needed = spent - site.count(Count::Conflicts);
    let turns = spent.max(site.tally.atomic_turns() as f64);
    match site.atomics {
        _ if !site.is_atomic() => (spent, needed),
        AtomicKind::Merged => (spent, needed),
        AtomicKind::Integer => (turns, needed),
        AtomicKind::Float => {
            (rates::SHARED_FLOAT_WAVEFRONTS * turns, rates::SHARED_FLOAT_WAVEFRONTS * needed)
        }
    }
}

/// Each block holds its place on an SM for as long as it lives, and there are only so many places.
fn charge_latency(gpu: Gpu, rates: &Rates, load: &Load, ledger: &mut Ledger) {
    let shape = load.shape;
    let waiting: f64 = load.waits.iter().map(|wait| wait_cycles(rates, load, wait)).sum();
    let stragglers = if waiting > 0.0 { shape.warps_per_block() - 1 } else { 0 };
    let overhead = rates::TURNAROUND_CYCLES + stragglers as f64 * rates::STRAGGLE_CYCLES;
    let working = load.chain_cycles + waiting;
    let lifetimes = shape.blocks() as f64 * overhead + working;

    let resident = Occupancy::of(gpu, shape, load.shared_bytes).resident_blocks() as f64;
    let longest = overhead + working * load.longest_block;
    let cycles = (lifetimes / resident).max(longest);

    // At best every SM is full of threads, and even then one trip to DRAM cannot be hidden.
    let places = f64::from(gpu.card.sms * gpu.threads_per_sm());
    let when_full = lifetimes * shape.threads_per_block() as f64 / places;
    let needed = when_full.max(overhead + rates.latency.dram);
    ledger.charge(Limit::Latency, None, cycles * rates.cycle, needed * rates.cycle);
}

/// Loads that are in flight together take as long as the slowest, after their turns at L1.
fn wait_cycles(rates: &Rates, load: &Load, wait: &Wait) -> f64 {
    let rates::Latencies { l1, l2, dram } = rates.latency;
    let mut slowest: f64 = 0.0;
    let mut turns = 0.0;
    for &(number, times) in &wait.loads {
        let Some(site) = &load.sites[number] else { continue };
        let together = wait.overlap * wait.loads.iter().filter(|it| it.0 == number).count() as f64;
        let to_dram = (together * site.to_dram).min(1.0);
        let to_l2 = (together * site.to_l2).clamp(to_dram, 1.0);
        let lines = site.tally.per_request(Count::Transfers).max(1.0);
        let dram = dram + (lines - 1.0) * rates::STRAGGLE_CYCLES;
        slowest =
            slowest.max(times / wait.overlap * (l1 + to_l2 * (l2 - l1) + to_dram * (dram - l2)));
        turns += times * ratio(site.tally.wavefronts(), site.tally[Count::Requests]);
    }
    slowest + turns * rates.sm.wavefront
}
