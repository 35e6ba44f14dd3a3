//! Small launches that stand for a large one: its sizes shrink, and its grid with them.

use std::collections::{BTreeMap, BTreeSet};

use cuda::rewrite::Relaunch;
use model::{Shape, WARP};
use scenario::Values;

use crate::BoundKernel;

/// A smaller argument is a stride, a radius or the like, and is left as it is.
const SMALLEST_SIZE: u64 = WARP as u64;
/// A launch of more threads is not even started.
const MOST_THREADS: u64 = 1 << 18;
/// The most elements that a thread is taken to handle along one axis.
const MOST_PER_THREAD: u64 = 64;
/// A size this many times another, and no part of the grid, is likely the same row in bytes.
const ROW_MULTIPLES: [u64; 4] = [2, 3, 4, 8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    AsGiven,
    /// Two blocks along each axis.
    Whole,
    /// One, where two would take too long.
    Least,
    /// The last blocks are only partly used.
    Ragged,
    /// The original's blocks are whole, but make no whole number of the candidate's.
    Uneven,
    /// Only the first block of the launch as given. It can show a flaw, but vouches for nothing.
    FirstBlock,
    /// A launch that has passed, with other contents.
    Again,
}

impl Size {
    pub fn makes_needless(self, other: Self) -> bool {
        match self {
            Self::AsGiven => [Self::Whole, Self::Least, Self::FirstBlock].contains(&other),
            Self::Whole => other == Self::Least,
            _ => false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub size: Size,
    /// The sizes that have shrunk.
    pub args: Values,
    pub original: Shape,
    pub candidate: Shape,
    /// The candidate has threads left over here, and none in the launch that was given.
    pub may_need_even_launch: bool,
}

/// An axis of a grid that has a block for every `per_block` of a size, or of the product of two.
#[derive(Clone, Copy, Debug)]
struct Tie {
    factors: [u64; 2],
    per_block: u64,
}

struct Planner {
    sizes: Vec<(String, u64)>,
    /// The original's and the candidate's.
    shapes: [Shape; 2],
    ties: [[Option<Tie>; 3]; 2],
    relaunch: Option<Relaunch>,
}

pub fn plan(original: &BoundKernel, candidate: Shape, relaunch: Option<Relaunch>) -> Vec<Trial> {
    let arguments = original.whole_arguments();
    let size = |(name, value): (&str, &str)| {
        let value = u64::try_from(cuda::Number::parse(value)?.whole()?).ok()?;
        (value >= SMALLEST_SIZE).then(|| (name.to_owned(), value))
    };
    let sizes: Vec<(String, u64)> = arguments.iter().filter_map(size).collect();
    // Where the candidate's launch follows from the original's, its own ties are not needed.
    let shapes = [original.shape, if relaunch.is_some() { original.shape } else { candidate }];
    let ties = shapes.map(|shape| std::array::from_fn(|axis| Tie::find(shape, axis, &sizes)));
    let planner = Planner { sizes, shapes, ties, relaunch };

    let mut trials = vec![Trial {
        size: Size::AsGiven,
        args: Values::default(),
        original: original.shape,
        candidate,
        may_need_even_launch: false,
    }];
    trials.push(planner.trial(Size::Whole));
    // One block cannot show whether `blockIdx` is still used rightly, unless that has not changed.
    if relaunch.is_some() {
        trials.push(planner.trial(Size::Least));
    }
    for size in [Size::Ragged, Size::Uneven] {
        let trial = planner.trial(size);
        let is_new = trials.iter().all(|it| it.args != trial.args || it.original != trial.original);
        let is_uneven = relaunch.is_some_and(|relaunch| !relaunch.is_even(trial.original));
        if is_new && (size == Size::Ragged || is_uneven) {
            trials.push(trial);
        }
    }
    let first_block = Trial { size: Size::FirstBlock, ..trials[0].clone() };
    trials.retain(|trial| trial.original.threads() <= MOST_THREADS);
    // A kernel that is not a rewriting of the original may treat large sizes differently.
    trials.extend(relaunch.is_none().then_some(first_block));
    trials
}

impl Tie {
    fn find(shape: Shape, axis: usize, sizes: &[(String, u64)]) -> Option<Self> {
        let blocks = u64::from(shape.grid[axis]);
        let threads = u64::from(shape.block[axis]);
        if blocks == 1 {
            return None;
        }
        let values = || sizes.iter().map(|&(_, value)| value);
        let singles = values().map(|value| [value, 1]);
        let pairs = values().flat_map(|one| values().map(move |other| [one, other]));
        let products: Vec<[u64; 2]> = singles.chain(pairs).collect();
        // The likeliest first: an element a thread, several, a row a block, a tile or a warp's row.
        let several = (2..=MOST_PER_THREAD).map(|count| count * threads);
        let tiles = (1..=u8::BITS).map(|power| 1 << power);
        let shares = [threads].into_iter().chain(several).chain([1]).chain(tiles);
        let mut ties = shares
            .flat_map(|per_block| products.iter().map(move |&factors| Self { factors, per_block }));
        ties.find(|tie| tie.blocks(|size| size) == blocks)
    }

    fn blocks(self, resized: impl Fn(u64) -> u64) -> u64 {
        let [one, other] = self.factors.map(resized);
        one.saturating_mul(other).div_ceil(self.per_block)
    }
}

impl Planner {
    fn trial(&self, size: Size) -> Trial {
        let shrunk = self.shrink(size);
        let resized = |value: u64| shrunk.get(&value).copied().unwrap_or(value);
        let [original, candidate] = [0, 1].map(|side| {
            let blocks = |axis: usize| match self.ties[side][axis] {
                Some(tie) => tie.blocks(resized) as u32,
                None => self.untied_blocks(side, axis, size),
            };
            Shape { grid: std::array::from_fn(blocks), ..self.shapes[side] }
        });
        let changed = self.sizes.iter().filter(|&&(_, value)| resized(value) != value);
        Trial {
            size,
            args: changed.map(|(name, value)| (name, resized(*value).to_string())).collect(),
            original,
            candidate: match self.relaunch {
                Some(Relaunch::Blocks(_)) => Relaunch::Blocks(original.grid[0] + 1).apply(original),
                Some(relaunch) => relaunch.apply(original),
                None => candidate,
            },
            may_need_even_launch: size == Size::Uneven
                && self
                    .relaunch
                    .is_some_and(|it| it.is_even(self.shapes[0]) && !it.is_even(original)),
        }
    }

    fn period(&self, axis: usize) -> u32 {
        self.relaunch.map_or(1, |relaunch| relaunch.period(self.shapes[0].block, axis))
    }

    /// The new value of each size. Equal sizes stay equal, and the others keep their order.
    fn shrink(&self, size: Size) -> BTreeMap<u64, u64> {
        let mut shrunk = BTreeMap::<u64, u64>::new();
        let values: BTreeSet<u64> = self.sizes.iter().map(|&(_, value)| value).collect();
        for value in values {
            // What one block covers of it, and what a whole number of both kernels' blocks do.
            let mut step = 0;
            let mut unit = SMALLEST_SIZE;
            for (axis, tie) in self.ties.iter().flat_map(|ties| ties.iter().enumerate()) {
                if let Some(tie) = tie.filter(|tie| tie.factors == [value, 1]) {
                    step = step.max(tie.per_block);
                    unit = unit.next_multiple_of(tie.per_block * u64::from(self.period(axis)));
                }
            }
            if step == 0 && size != Size::Least {
                // A loop may go through it in strides of a block or of the grid, and must repeat.
                let blocks = if value >= self.shapes[0].threads() { 2 } else { 1 };
                unit = unit.max(blocks * u64::from(self.shapes[0].block[0]));
            }
            let mut small = match size {
                Size::Least => unit,
                Size::Ragged => unit + unit / 2 + 3,
                Size::Uneven => unit + step,
                _ => 2 * unit,
            };
            while small > value {
                small = small.saturating_sub(unit);
            }
            let previous = shrunk.values().copied().max().unwrap_or(0);
            while small <= previous {
                small += unit;
            }
            let is_multiple = |factor: u64| step == 0 && ROW_MULTIPLES.contains(&factor);
            let derived = shrunk.iter().find_map(|(&part, &new_part)| {
                let factor = value.is_multiple_of(part).then(|| value / part)?;
                let new_factor = shrunk.get(&factor).copied();
                Some(new_part * new_factor.or(is_multiple(factor).then_some(factor))?)
            });
            shrunk.insert(value, derived.unwrap_or(small).min(value));
        }
        shrunk
    }

    /// The blocks along an axis that no argument accounts for.
    fn untied_blocks(&self, side: usize, axis: usize, size: Size) -> u32 {
        let [original, candidate] = self.shapes.map(|shape| shape.grid[axis]);
        let given = self.shapes[side].grid[axis];
        // Both grids are cut by the same factor, so that they still do the same part of the work.
        let is_square = axis < 2 && self.shapes[0].grid[0] == self.shapes[0].grid[1];
        // A kernel may take the side of its matrix from either axis.
        let period = if is_square { self.period(0).max(self.period(1)) } else { self.period(axis) };
        let is_tied = self.ties.iter().any(|ties| ties[axis].is_some());
        let unit = if is_tied { 1 } else { given / gcd(original, candidate) * period };
        given.min(match size {
            Size::Least => unit,
            Size::Uneven if period > 1 => unit + 1,
            _ => 2 * unit,
        })
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
