//! How a rewritten kernel's launch follows from the original's.

use model::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relaunch {
    Same,
    /// Blocks of another shape. Along each axis, one does the work of `span` of the old threads.
    Regroup {
        swapped: bool,
        block: [u32; 3],
        span: [u32; 3],
    },
    /// This many blocks along x, for a kernel that shares its work among however many there are.
    Blocks(u32),
}

impl Relaunch {
    pub fn apply(self, shape: Shape) -> Shape {
        match self {
            Self::Same => shape,
            Self::Regroup { block, span, .. } => {
                let blocks = |axis: usize| {
                    let count = self.threads_along(shape, axis).div_ceil(span[axis].into());
                    u32::try_from(count).unwrap_or(u32::MAX)
                };
                Shape { grid: std::array::from_fn(blocks), block }
            }
            Self::Blocks(count) => Shape { grid: [count, shape.grid[1], shape.grid[2]], ..shape },
        }
    }

    /// Whether rewritten host code launches what it should. Working from the size itself, it may
    /// leave out threads of the old last blocks, which had nothing to do.
    pub fn allows(self, old: Shape, new: Shape) -> bool {
        let expected = self.apply(old);
        let Self::Regroup { span, .. } = self else { return new == expected };
        let covers = |axis: usize| {
            let covered = u64::from(new.grid[axis]) * u64::from(span[axis]);
            new.grid[axis] <= expected.grid[axis]
                && covered + u64::from(old.block[self.other_axis(axis)])
                    > self.threads_along(old, axis)
        };
        new.block == expected.block && (0..3).all(covers)
    }

    /// Whether the new blocks cover the old threads with none left over.
    pub fn is_even(self, shape: Shape) -> bool {
        (0..3).all(|axis| shape.grid[axis].is_multiple_of(self.period(shape.block, axis)))
    }

    /// The fewest old blocks along an old axis that make whole new ones.
    pub fn period(self, old_block: [u32; 3], axis: usize) -> u32 {
        let Self::Regroup { span, .. } = self else { return 1 };
        let span = span[self.other_axis(axis)];
        (1..span).find(|count| (count * old_block[axis]).is_multiple_of(span)).unwrap_or(span)
    }

    /// The old axis that a new one comes from, and the other way round.
    pub(super) fn other_axis(self, axis: usize) -> usize {
        match (self, axis) {
            (Self::Regroup { swapped: true, .. }, 0 | 1) => 1 - axis,
            _ => axis,
        }
    }

    fn threads_along(self, shape: Shape, axis: usize) -> u64 {
        let old = self.other_axis(axis);
        u64::from(shape.grid[old]) * u64::from(shape.block[old])
    }
}
