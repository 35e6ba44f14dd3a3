//! Shortening long loops: a few windows of iterations run, and stand for all the rest.
//!
//! The compiler marks the comparisons in a loop whose two sides move by a fixed step. Two
//! iterations show how long it will be until one of them changes its answer for some lane. Up to
//! there the loop cannot end, so it can jump ahead by moving its counters on.

use model::{Lanes, WARP, each_lane};

use crate::registers::Registers;
use crate::row::Row;
use crate::{Code, Scalar, Step};

/// A step that only sampled code has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Probe {
    /// Notes that the warp runs this stretch of the code.
    Visit(u32),
    /// Comes before a loop that may be shortened.
    Begin { pacer: u32 },
    /// Follows a comparison of `from[0]` with `from[1]` in that loop.
    Watch { pacer: u32, watch: u32 },
    /// Ends an iteration of it, and settles how many to skip.
    Skip { pacer: u32 },
    /// Gives a counter, `from[1]`, its next value, `from[0]`, moved on by the skipped iterations.
    Advance(Scalar),
}

/// How much of a long loop is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    /// A power of two.
    pub windows: u64,
    /// Iterations in each.
    pub length: u64,
}

/// Windows that are evenly spaced, and centred in the iterations that they stand for. So a cost
/// that rises evenly, as in a triangular loop, comes out exactly.
#[derive(Clone, Copy, Debug)]
struct Windows {
    /// The first iteration of the one that is running, or of the next.
    start: u64,
    left: u64,
    spacing: u64,
    length: u64,
    /// How many iterations each of theirs stands for.
    weight: f64,
    /// The first iteration that they do not stand for.
    end: u64,
}

impl Windows {
    /// None if there are too few iterations to be worth it.
    fn over(first: u64, count: u64, Pace { windows, length }: Pace) -> Option<Self> {
        let lengths = count / windows / length;
        if lengths < 3 {
            return None;
        }
        // An odd number of lengths apart, they meet each remainder of `windows * length` once.
        let spacing = ((lengths - 1) | 1) * length;
        let reach = (windows - 1) * spacing + length;
        Some(Self {
            start: first + (count - reach) / 2,
            left: windows,
            spacing,
            length,
            weight: count as f64 / (windows * length) as f64,
            end: first + count,
        })
    }
}

/// Where a warp is in one loop.
#[derive(Clone, Copy, Debug, Default)]
struct Pacer {
    iteration: u64,
    /// Differs for every iteration that the warp ever runs, and counts up within a loop.
    stamp: u64,
    /// The warp's weight outside the loop.
    weight: f64,
    /// The second of the two iterations in which comparisons are next watched.
    watch_at: u64,
    /// How many iterations after that one are known to give the same answers.
    horizon: u64,
    windows: Option<Windows>,
}

/// The difference between a comparison's sides, when it was last watched.
#[derive(Clone, Copy, Debug, Default)]
struct Watch {
    stamp: u64,
    gaps: Row,
}

#[derive(Clone, Debug)]
pub(crate) struct Pacing {
    /// How many iterations of its loops the warp's present one stands for.
    pub weight: f64,
    pacers: Vec<Pacer>,
    watches: Vec<Watch>,
    skipped: u64,
}

/// What the warps of a block share while it is sampled.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sampling {
    /// Loops run in full without one.
    pub pace: Option<Pace>,
    /// How often each warp has run each stretch, a warp after another.
    pub visits: Vec<f64>,
}

impl Pacing {
    pub fn new(code: &Code) -> Self {
        Self {
            weight: 1.0,
            pacers: vec![Pacer::default(); code.pacers as usize],
            watches: vec![Watch::default(); code.watches as usize],
            skipped: 0,
        }
    }

    pub fn begin(&mut self, pacer: u32) {
        let pacer = &mut self.pacers[pacer as usize];
        let stamp = pacer.stamp + 2;
        let weight = self.weight;
        *pacer = Pacer { stamp, weight, watch_at: 1, horizon: u64::MAX, ..Pacer::default() };
    }

    pub fn watch(
        &mut self,
        [pacer, watch]: [u32; 2],
        step: &Step,
        registers: &mut Registers,
        active: Lanes,
    ) {
        let pacer = &mut self.pacers[pacer as usize];
        if pacer.iteration + 1 < pacer.watch_at {
            return;
        }
        let mut gaps = *registers.row(step.from[0]);
        for (gap, right) in gaps.iter_mut().zip(registers.row(step.from[1])) {
            *gap = gap.wrapping_sub(*right);
        }
        let watch = &mut self.watches[watch as usize];
        if pacer.iteration == pacer.watch_at {
            let horizons = each_lane(active).map(|lane| horizon(watch.gaps[lane], gaps[lane]));
            let follows_on = watch.stamp + 1 == pacer.stamp;
            pacer.horizon = if follows_on { horizons.fold(pacer.horizon, u64::min) } else { 0 };
        }
        *watch = Watch { stamp: pacer.stamp, gaps };
    }

    pub fn skip(&mut self, pacer: u32, pace: Option<Pace>) {
        let pacer = &mut self.pacers[pacer as usize];
        let next = pacer.iteration + 1;
        if pacer.iteration == pacer.watch_at {
            // A loop with no end in sight runs on, and is found to be endless.
            let horizon = pacer.horizon.min(FAR);
            let pace = pace.filter(|_| horizon < FAR);
            pacer.windows = pace.and_then(|pace| Windows::over(next, horizon, pace));
            pacer.watch_at = next + horizon + 1;
            pacer.horizon = u64::MAX;
        }
        pacer.iteration = next;
        pacer.stamp += 1;
        if let Some(windows) = &mut pacer.windows {
            if next == windows.start + windows.length {
                windows.left -= 1;
                windows.start += windows.spacing;
            }
            if windows.left == 0 {
                pacer.iteration = windows.end;
                pacer.windows = None;
                self.weight = pacer.weight;
            } else if next < windows.start {
                // The iteration before a window warms the caches, and counts for nothing.
                pacer.iteration = windows.start - 1;
                self.weight = 0.0;
            } else {
                self.weight = pacer.weight * windows.weight;
            }
        }
        self.skipped = pacer.iteration - next;
    }

    pub fn advance(&self, scalar: Scalar, step: &Step, registers: &mut Registers) {
        let [next, present, _] = step.from;
        if self.skipped == 0 {
            return registers.copy(step.to, next);
        }
        let present = *registers.row(present);
        let next = registers.row(next);
        let moved: Row = std::array::from_fn::<_, WARP, _>(|lane| {
            let stride = next[lane].wrapping_sub(present[lane]);
            scalar.wrap(next[lane].wrapping_add(stride.wrapping_mul(self.skipped as i64)))
        });
        registers.set_lanes(step.to, scalar, &moved);
    }
}

/// More iterations than any loop that ends is taken to have.
const FAR: u64 = 1 << 40;

/// How many more iterations a gap keeps its sign, if it goes on as from `before` to `now`.
fn horizon(before: i64, now: i64) -> u64 {
    let change = now.wrapping_sub(before);
    if before.signum() != now.signum() {
        0
    } else if change == 0 || change.signum() == now.signum() {
        u64::MAX
    } else {
        (now.unsigned_abs() - 1) / change.unsigned_abs()
    }
}
