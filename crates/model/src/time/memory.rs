//! How long the sites keep DRAM, L2 and the atomic units busy, and how much of that is waste.
//!
//! Waste is judged for an area of memory and then shared among its sites. So the first field of a
//! struct takes no blame for fetching sectors that the other fields go on to use.

use super::load::{Area, AtomicKind, Load, SiteLoad};
use super::rates::{self, Rates};
use super::{Ledger, Limit};
use crate::counters::still_in_l2;
use crate::{Count, Gpu, LINE, SECTOR, ratio};

const SECTORS_PER_LINE: f64 = (LINE / SECTOR) as f64;
/// DRAM sees an area as a stream if it moves about as many sectors as the area has, and as near
/// visits down to this share of them.
const STREAM: std::ops::Range<f64> = 0.75..1.5;
const NEAR: f64 = 0.2;
/// Stores that cover less than this share of the bytes in their sectors leave gaps in them.
const COVERED: f64 = 0.9;

pub(super) fn charge(gpu: Gpu, rates: &Rates, load: &Load, ledger: &mut Ledger) {
    let totals = load.totals();
    let written = totals.off_chip()[Count::DramWritten];
    let written_back = 1.0 - ratio(still_in_l2(gpu, &totals), written);
    for area in load.areas() {
        let memory = Memory { gpu, rates, load, area: &area };
        memory.dram(Count::DramRead, 1.0, ledger);
        memory.dram(Count::DramWritten, written_back, ledger);
        memory.l2(|site| !site.is_atomic() && !site.is_store(), Rates::l2_reads, ledger);
        memory.l2(SiteLoad::is_store, Rates::l2_writes, ledger);
        memory.atomics(ledger);
    }
}

/// What some requests move through L2.
#[derive(Clone, Copy, Debug)]
struct Traffic {
    sectors: f64,
    lines: f64,
    /// The share of the sectors that are only partly wanted.
    partial: f64,
}

impl Traffic {
    /// A sector that is partly wanted is taken to be half empty or more, as at a misaligned edge.
    fn partial_share(wanted: f64, sectors: f64) -> f64 {
        (2.0 * (1.0 - wanted / (sectors * SECTOR as f64))).clamp(0.0, 1.0)
    }

    fn of(site: &SiteLoad) -> Self {
        let can_merge = site.tally.per_request(Count::Transfers) < rates::UNMERGED_LINES;
        let sent = if can_merge { 1.0 - rates::MERGED_STORES * site.follow_on } else { 1.0 };
        Self {
            sectors: sent * site.count(Count::L2Sectors),
            lines: sent * site.count(Count::L2Requests),
            partial: Self::partial_share(site.count(Count::Wanted), site.count(Count::Sectors)),
        }
    }

    /// Had each request been packed, and none found anything in L1.
    fn ideal(site: &SiteLoad) -> Self {
        let sectors = site.count(Count::IdealSectors);
        Self {
            sectors,
            lines: site.count(Count::Requests).max(sectors / SECTORS_PER_LINE),
            partial: Self::partial_share(site.count(Count::Wanted), sectors),
        }
    }
}

impl Rates {
    fn l2_reads(&self, traffic: Traffic) -> f64 {
        (traffic.sectors * self.l2_read_sector).max(traffic.lines * self.l2_line)
    }

    /// A line with a partly written sector carries a mask of its bytes, which takes a turn too.
    fn l2_writes(&self, traffic: Traffic) -> f64 {
        traffic.sectors * self.l2_write_sector + traffic.partial * traffic.lines * self.l2_line
    }
}

struct Memory<'a> {
    gpu: Gpu,
    rates: &'a Rates,
    load: &'a Load,
    area: &'a Area,
}

impl Memory<'_> {
    fn sites(
        &self,
        chosen: impl Fn(&SiteLoad) -> bool + Clone,
    ) -> impl Iterator<Item = (usize, &SiteLoad)> + Clone {
        self.load.sites_of(self.area).filter(move |(_, site)| chosen(site))
    }

    fn total(
        &self,
        chosen: impl Fn(&SiteLoad) -> bool + Clone,
        of: impl Fn(&SiteLoad) -> f64,
    ) -> f64 {
        self.sites(chosen).map(|(_, site)| of(site)).sum()
    }

    /// Reads or writes, of which the share `done` happens before the launch ends.
    fn dram(&self, direction: Count, done: f64, ledger: &mut Ledger) {
        let is_read = direction == Count::DramRead;
        let takes_part = |site: &SiteLoad| site.is_atomic() || site.is_store() != is_read;
        let sectors = self.load.sum(self.area, direction);
        if sectors == 0.0 {
            return;
        }
        let mut cost = self.total(takes_part, |site| {
            site.count(direction) * self.dram_slowness(site, is_read, sectors)
        });
        let has_gaps = self.total(takes_part, |site| site.count(Count::Wanted))
            < COVERED * sectors * SECTOR as f64;
        if !is_read && has_gaps && self.gpu.generation().has_caches() {
            // A sector with gaps is read before it is written back, unless it was read anyway.
            cost *= 2.0 - (self.load.sum(self.area, Count::DramRead) / sectors).min(1.0);
        }
        let needed = sectors.min(self.total(takes_part, |site| site.count(Count::IdealSectors)));
        let each = self.rates.dram_sector * done;
        self.blame(Limit::Dram, takes_part, cost * each, needed * each, ledger);
    }

    /// How many times as long as in a stream a site's sectors take, of these that its area moves.
    fn dram_slowness(&self, site: &SiteLoad, is_read: bool, sectors: f64) -> f64 {
        let coverage = sectors / self.area.units(SECTOR);
        if STREAM.contains(&coverage) || !self.gpu.generation().has_caches() {
            return 1.0;
        }
        let (fetch, _) = self.gpu.dram_fetch();
        let least = if is_read { (fetch / SECTOR) as f64 } else { 1.0 };
        let sectors_per_visit =
            least.max(site.count(Count::Sectors) / site.count(Count::Transfers));
        let is_near = (NEAR..STREAM.start).contains(&coverage);
        let visit = if is_near { rates::NEAR_VISIT_SECTORS } else { rates::FAR_VISIT_SECTORS };
        (visit / sectors_per_visit).max(1.0)
    }

    fn l2(
        &self,
        takes_part: fn(&SiteLoad) -> bool,
        seconds: fn(&Rates, Traffic) -> f64,
        ledger: &mut Ledger,
    ) {
        let spent = self.total(takes_part, |site| seconds(self.rates, Traffic::of(site)));
        let needed = self.total(takes_part, |site| seconds(self.rates, Traffic::ideal(site)));
        self.blame(Limit::L2, takes_part, spent, needed, ledger);
    }

    /// Atomics queue at the few units that serve their area, and floats at each sector too.
    fn atomics(&self, ledger: &mut Ledger) {
        let rates = self.rates;
        let units =
            (self.area.units(SECTOR) * SECTOR as f64 / rates::ATOMIC_UNIT_BYTES as f64).ceil();
        for (number, site) in self.sites(SiteLoad::is_atomic) {
            let turns = match site.atomics {
                AtomicKind::Merged => site.count(Count::Sectors),
                AtomicKind::Integer | AtomicKind::Float => site.tally.atomic_turns() as f64,
            };
            let mut each = rates.l2_atomic_sector.max(rates.atomic_turn / units);
            if site.atomics == AtomicKind::Float {
                each = each.max(rates.float_turn / self.area.units(SECTOR));
            }
            let needed = site.count(Count::IdealSectors) * rates.l2_atomic_sector;
            ledger.charge(Limit::Atomics, Some(number), turns * each, needed);
        }
    }

    /// Shares the waste by how far each site is from its ideal, or else by how much each moves.
    fn blame(
        &self,
        limit: Limit,
        takes_part: impl Fn(&SiteLoad) -> bool + Copy,
        spent: f64,
        needed: f64,
        ledger: &mut Ledger,
    ) {
        let excess = |site: &SiteLoad| {
            (site.count(Count::Sectors) - site.count(Count::IdealSectors)).max(0.0)
        };
        let has_excess = self.total(takes_part, excess) > 0.0;
        let weight =
            |site: &SiteLoad| if has_excess { excess(site) } else { site.count(Count::Sectors) };
        let all = self.total(takes_part, weight);
        for (number, site) in self.sites(takes_part).filter(|_| all > 0.0) {
            let share = weight(site) / all;
            ledger.charge(limit, Some(number), share * spent, share * needed);
        }
    }
}
