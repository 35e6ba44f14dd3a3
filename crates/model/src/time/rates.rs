//! How fast each part of a card works.
//!
//! The constants are an H100's, and each names the cases of `bench/h100-rates.csv` that it is read
//! from. Another card scales them by its own SMs, clock and bandwidth.

use crate::{Capability, Gpu, SECTOR};

const NANOSECOND: f64 = 1e-9;
/// The H100's SMs times their clock in GHz: the SM cycles in one of its nanoseconds.
const H100_CYCLES_PER_NS: f64 = 132.0 * 1.98;
const H100_GHZ: f64 = 1.98;

/// `empty launch`, in seconds.
pub const START: f64 = 2.1e-6;
/// `empty block`: nanoseconds between one block's start and the next's. One unit starts them
/// all.
const BLOCK_NS: f64 = 0.6;
/// `wave of one empty block`: cycles until an SM has replaced a block that has ended.
pub const TURNAROUND_CYCLES: f64 = 290.0;
/// `wave of one copying block`: what each line adds to the wait for the last of several.
pub const STRAGGLE_CYCLES: f64 = 17.0;

/// The share of its peak that DRAM sustains: between `DRAM read whole line` and `DRAM copy`.
const DRAM_EFFICIENCY: f64 = 0.93;
/// A visit to a line takes as long as this many sectors of a stream, however little it moves:
/// `DRAM read word of each line`, and `DRAM read random word`.
pub const NEAR_VISIT_SECTORS: f64 = 2.2;
pub const FAR_VISIT_SECTORS: f64 = 3.1;

/// Nanoseconds on the whole GPU: `L2 read whole line` over 4, and `L2 read word of each line`.
const L2_READ_SECTOR_NS: f64 = 0.0057;
const L2_LINE_NS: f64 = 0.0074;
/// `L2 write whole line` over 4. `L2 write word of …` costs this and [`L2_LINE_NS`] together.
const L2_WRITE_SECTOR_NS: f64 = 0.0085;
/// L1 merges about this share of the stores that follow straight on from one to the same lines,
/// unless each has this many lines or more. `L2 write of … fields` merges from a fifth to four
/// fifths, and more are merged where loads have put the warps out of step.
pub const MERGED_STORES: f64 = 2.0 / 3.0;
pub const UNMERGED_LINES: f64 = 8.0;
/// `L2 add whole line` over 4.
const L2_ATOMIC_SECTOR_NS: f64 = 0.0106;
/// `one SM read word of each line`: a lone SM gets this many times its even share of L2's rate.
pub const LONE_SM_SHARES: f64 = 2.0;
/// On cards with few SMs, L2 is taken to keep this far ahead of DRAM.
const LEAST_L2_OVER_DRAM: f64 = 1.5;

/// `random int add among 1 words`, and `random float add`: nanoseconds for each turn.
const ATOMIC_TURN_NS: f64 = 0.73;
const FLOAT_TURN_NS: f64 = 1.76;
/// `ordered int add among …`: each run of this many bytes brings one more atomic unit into play.
pub const ATOMIC_UNIT_BYTES: u64 = 512;
/// `shared float add` over `shared int add`: it is a loop around a compare-and-swap.
pub const SHARED_FLOAT_WAVEFRONTS: f64 = 3.0;
/// `rate of BARRIER`: an SM's cycles for each warp that passes one.
pub const BARRIER_CYCLES: f64 = 2.0;

/// Seconds for one of each thing, on the whole GPU unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Rates {
    pub cycle: f64,
    pub block: f64,
    pub dram_sector: f64,
    pub l2_read_sector: f64,
    pub l2_write_sector: f64,
    pub l2_atomic_sector: f64,
    pub l2_line: f64,
    /// On one atomic unit.
    pub atomic_turn: f64,
    /// On one sector.
    pub float_turn: f64,
    pub sm: SmCycles,
    pub latency: Latencies,
}

/// An SM's cycles for one of each. On 9.0 they are the `rate of …` and `L1 request` cases, and
/// elsewhere they follow from the units that the design has.
#[derive(Clone, Copy, Debug)]
pub struct SmCycles {
    pub wavefront: f64,
    /// The least for a request, however few wavefronts it has.
    pub request: f64,
    pub instruction: f64,
    pub double: f64,
    pub special: f64,
}

/// In cycles.
#[derive(Clone, Copy, Debug)]
pub struct Latencies {
    pub l1: f64,
    pub l2: f64,
    pub dram: f64,
}

impl Rates {
    pub fn of(gpu: Gpu) -> Self {
        let card = gpu.card;
        let ghz = f64::from(card.clock_mhz) / 1000.0;
        let bytes_per_second = f64::from(card.peak_mb_per_s) * 1e6;
        let dram_sector = SECTOR as f64 / (DRAM_EFFICIENCY * bytes_per_second);
        // What a nanosecond of the whole H100 comes to here, and one of a single unit.
        let chip = NANOSECOND * H100_CYCLES_PER_NS / (f64::from(card.sms) * ghz);
        let unit = NANOSECOND * H100_GHZ / ghz;
        let l2 = chip.min(dram_sector / LEAST_L2_OVER_DRAM / L2_READ_SECTOR_NS);
        let atomic = unit * atomic_slowness(gpu.capability);
        Self {
            cycle: NANOSECOND / ghz,
            block: BLOCK_NS * unit,
            dram_sector,
            l2_read_sector: L2_READ_SECTOR_NS * l2,
            l2_write_sector: L2_WRITE_SECTOR_NS * l2,
            l2_atomic_sector: L2_ATOMIC_SECTOR_NS * l2,
            l2_line: L2_LINE_NS * l2,
            atomic_turn: ATOMIC_TURN_NS * atomic,
            float_turn: FLOAT_TURN_NS * atomic,
            sm: SmCycles::of(gpu.capability),
            latency: Latencies::of(gpu),
        }
    }
}

/// Fermi updates a word every ninth cycle where Kepler does in each, and 1.x goes to DRAM and back.
fn atomic_slowness(capability: Capability) -> f64 {
    match capability {
        Capability(1, _) => 300.0,
        Capability(2, _) => 9.0,
        _ => 1.0,
    }
}

impl SmCycles {
    fn of(capability: Capability) -> Self {
        // Lanes that an SM serves in a cycle: at the banks, and in each kind of arithmetic.
        let [banks, single, double, special] = match capability {
            Capability(1, _) => [16, 8, 1, 2],
            Capability(2, 0) => [16, 32, 16, 4],
            Capability(2, _) => [16, 48, 4, 8],
            Capability(3, 0 | 2) => [32, 128, 8, 32],
            Capability(3, _) => [32, 128, 64, 32],
            Capability(6, 0) => [16, 64, 32, 16],
            Capability(5 | 6, _) => [32, 128, 4, 32],
            // These have 64 lanes for floats and 64 for integers, which few kernels keep all busy.
            Capability(7 | 8, 0) => [32, 96, 32, 16],
            Capability(7, _) => [16, 96, 2, 16],
            Capability(9, _) | Capability(10, 0) => [32, 128, 64, 16],
            _ => [32, 128, 2, 16],
        };
        let has_half_the_load_units =
            matches!(capability, Capability(8, 6..) | Capability(11.., _));
        let cycles = |lanes: u8| crate::WARP as f64 / f64::from(lanes);
        Self {
            wavefront: cycles(banks),
            request: cycles(if has_half_the_load_units { 16 } else { banks }),
            instruction: cycles(single),
            double: cycles(double),
            special: cycles(special),
        }
    }
}

impl Latencies {
    /// A level that nobody has timed stands to its neighbour as the H100's does.
    fn of(gpu: Gpu) -> Self {
        const DRAM_OVER_L2: f64 = 676.0 / 277.0;
        const L1_CYCLES: u32 = 32;
        let timed = gpu.latency();
        let l2 = timed.l2.map(f64::from);
        let dram = match timed.dram {
            Some((least, most)) => f64::from(least + most) / 2.0,
            None => l2.unwrap_or_default() * DRAM_OVER_L2,
        };
        Self {
            l1: timed.l1.unwrap_or(L1_CYCLES).into(),
            l2: l2.unwrap_or(dram / DRAM_OVER_L2),
            dram,
        }
    }
}
