//! Choosing the blocks of a sample.
//!
//! The grid is cut into boxes, and one block of each stands for it. The next box to be cut is
//! the one whose block differs most from its neighbours', so the cuts gather along the edge of a
//! guard or of a triangle.

use model::Shape;

/// How much a block does of each kind of work whose total should come out right.
pub(super) type Size = [f64; 4];

/// The error of a total that one random block stands for, as a share of the spread in its box.
const ERROR_PER_SPREAD: f64 = 0.3;
/// Even a box whose neighbours agree with it is taken to be this far out, so that it is halved in
/// the end.
const LEAST_DOUBT: f64 = 0.02;
/// Steps that take a point round a cube evenly and never repeat, so that blocks do not line up.
const JITTER: [f64; 3] =
    [0.819_172_513_396_164_5, 0.671_043_606_703_789_3, 0.549_700_477_901_970_3];

#[derive(Clone, Copy, Debug)]
struct Stratum {
    low: [u32; 3],
    /// One past the last.
    high: [u32; 3],
    block: [u32; 3],
    size: Size,
    /// The most that a neighbour's size has differed from it.
    spread: Size,
}

impl Stratum {
    fn length(&self, axis: usize) -> u32 {
        self.high[axis] - self.low[axis]
    }

    fn blocks(&self) -> f64 {
        (0..3).map(|axis| f64::from(self.length(axis))).product()
    }

    fn touches(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.low[axis] <= other.high[axis] && other.low[axis] <= self.high[axis])
    }

    /// How far it could put the totals out, as a share of them.
    fn doubt(&self, totals: &Size, least: f64) -> f64 {
        let share = |kind: usize| (self.spread[kind] + least * self.size[kind]) / totals[kind];
        let kinds = (0..totals.len()).filter(|&kind| totals[kind] > 0.0);
        (self.blocks() - 1.0) * kinds.map(share).fold(0.0, f64::max)
    }
}

/// A box that waits for its block to be run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    new: Stratum,
    /// The box that it is cut from, and what is left of that.
    rest: Option<(usize, Stratum)>,
}

#[derive(Debug)]
pub(super) struct Strata {
    grid: [u32; 3],
    /// The axes along which blocks can take different paths through the code.
    steering: [bool; 3],
    boxes: Vec<Stratum>,
}

impl Strata {
    pub fn new(shape: Shape, steering: [bool; 3]) -> Self {
        Self { grid: shape.grid, steering, boxes: Vec::new() }
    }

    /// How many blocks each one that has run stands for, in the order that they ran.
    pub fn weights(&self) -> impl Iterator<Item = f64> {
        self.boxes.iter().map(Stratum::blocks)
    }

    pub fn totals(&self) -> Size {
        std::array::from_fn(|kind| self.boxes.iter().map(|it| it.blocks() * it.size[kind]).sum())
    }

    /// The likely error of the totals, as a share of them.
    pub fn error(&self) -> f64 {
        let totals = self.totals();
        let squares: f64 = self.boxes.iter().map(|it| it.doubt(&totals, 0.0).powi(2)).sum();
        ERROR_PER_SPREAD * squares.sqrt()
    }

    /// The next cut, or none if every block has run.
    pub fn next_cut(&self) -> Option<Cut> {
        let none = Size::default();
        if self.boxes.is_empty() {
            let new =
                Stratum { low: [0; 3], high: self.grid, block: [0; 3], size: none, spread: none };
            return Some(Cut { new, rest: None });
        }
        let totals = self.totals();
        let blocks: f64 = self.weights().sum();
        // The second term reaches boxes whose blocks have done nothing so far.
        let urgency = |it: &Stratum| {
            it.doubt(&totals, LEAST_DOUBT) + LEAST_DOUBT * (it.blocks() - 1.0) / blocks
        };
        let urgencies = self.boxes.iter().map(urgency).enumerate();
        let (parent, _) =
            urgencies.filter(|&(_, it)| it > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))?;

        let mut rest = Stratum { spread: none, ..self.boxes[parent] };
        let mut new = rest;
        let (axis, middle) = self.where_to_cut(&rest);
        if rest.block[axis] < middle {
            rest.high[axis] = middle;
            new.low[axis] = middle;
        } else {
            rest.low[axis] = middle;
            new.high[axis] = middle;
        }
        let count = self.boxes.len();
        new.block = std::array::from_fn(|axis| {
            // The grid's last block runs second. With the first, it bounds the memory in use.
            let place = if count == 1 { 1.0 } else { (count as f64 * JITTER[axis]).fract() };
            (new.low[axis] + (place * f64::from(new.length(axis))) as u32).min(new.high[axis] - 1)
        });
        Some(Cut { new, rest: Some((parent, rest)) })
    }

    /// An axis, and the place along it at which the upper part begins.
    fn where_to_cut(&self, stratum: &Stratum) -> (usize, u32) {
        let axes = (0..3).filter(|&axis| stratum.length(axis) > 1);
        // Guards mostly act at the grid's edges, where a block at random would miss them.
        let steering = axes.clone().filter(|&axis| self.steering[axis]);
        if let Some(axis) = steering.clone().find(|&axis| stratum.high[axis] == self.grid[axis]) {
            return (axis, self.grid[axis] - 1);
        }
        if let Some(axis) = steering.clone().find(|&axis| stratum.low[axis] == 0) {
            return (axis, 1);
        }
        let uncut =
            |&axis: &usize| (u64::from(stratum.length(axis)) << 32) / u64::from(self.grid[axis]);
        let axis = steering.max_by_key(uncut).or(axes.max_by_key(uncut));
        let axis = axis.expect("it has several blocks");
        (axis, stratum.low[axis] + stratum.length(axis) / 2)
    }

    /// The number of the block that a cut waits for.
    pub fn block_of(&self, cut: &Cut) -> u64 {
        let [x, y, z] = cut.new.block.map(u64::from);
        x + u64::from(self.grid[0]) * (y + u64::from(self.grid[1]) * z)
    }

    pub fn record(&mut self, Cut { new, rest }: Cut, size: Size) {
        self.boxes.push(Stratum { size, ..new });
        if let Some((parent, rest)) = rest {
            self.boxes[parent] = rest;
            self.compare_with_neighbours(parent);
            self.compare_with_neighbours(self.boxes.len() - 1);
        }
    }

    fn compare_with_neighbours(&mut self, number: usize) {
        let mut stratum = self.boxes[number];
        for other in &mut self.boxes {
            if other.touches(&stratum) {
                for kind in 0..other.size.len() {
                    let gap = (other.size[kind] - stratum.size[kind]).abs();
                    other.spread[kind] = other.spread[kind].max(gap);
                    stratum.spread[kind] = stratum.spread[kind].max(gap);
                }
            }
        }
        self.boxes[number] = stratum;
    }
}

#[test]
fn the_boxes_always_cover_the_grid_and_no_block_runs_twice() {
    let shape = Shape { grid: [7, 5, 3], block: [32, 1, 1] };
    let mut strata = Strata::new(shape, [false, true, false]);
    let mut taken = Vec::new();
    while let Some(cut) = strata.next_cut() {
        taken.push(strata.block_of(&cut));
        strata.record(cut, [(taken[taken.len() - 1] % 4) as f64, 0.0, 0.0, 1.0]);
        assert_eq!(strata.weights().sum::<f64>(), 105.0);
    }
    assert_eq!(taken[..2], [0, 104]);
    taken.sort_unstable();
    assert!(taken.into_iter().eq(0..105));
}
