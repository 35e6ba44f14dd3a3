//! The padding or the swizzle that works, found by moving the addresses that were seen.

use cuda::ArrayInfo;
use cuda::rewrite::{Rewrite, Rewriter, Swizzle, Tile};
use model::{Count, Form, Gpu, LINE, Request, Space, Trace, WARP};

use super::FixKind;
use super::ideas::{Idea, Used};

/// The bytes of a bank's word, and of the row of a matrix that WMMA moves at once.
const BANK_WORD: u64 = 4;
const FRAGMENT_ROW: u64 = 16;

/// A shared array with the accesses to it.
struct Conflicted<'a> {
    gpu: Gpu,
    array: &'a ArrayInfo,
    tile: Tile<'a>,
    used: Vec<Used<'a>>,
}

pub fn ideas<'a>(
    gpu: Gpu,
    rewriter: &'a Rewriter<'a>,
    arrays: &'a [ArrayInfo],
    used: &[Used<'a>],
) -> Vec<Idea> {
    let mut pad = Idea {
        kind: FixKind::Pad(Vec::new()),
        rewrite: Rewrite::in_place(Vec::new()),
        sites: Vec::new(),
    };
    let mut swizzle = Idea {
        kind: FixKind::Swizzle(Vec::new()),
        rewrite: Rewrite::in_place(Vec::new()),
        sites: Vec::new(),
    };
    let mut padded = Vec::new();
    let mut swizzled = Vec::new();
    for (id, array) in arrays.iter().enumerate().filter(|(_, array)| array.space == Space::Shared) {
        let used: Vec<Used> =
            used.iter().copied().filter(|used| used.site.array_id == id).collect();
        let wasteful = used.iter().filter(|used| used.counts.tally[Count::Conflicts] > 0);
        let sites: Vec<usize> = wasteful.map(|used| used.number).collect();
        let Some(tile) = rewriter.tile(&array.name).filter(|_| !sites.is_empty()) else { continue };
        let conflicted = Conflicted { gpu, array, tile, used };
        if let Some(padding) = conflicted.best_padding() {
            pad.rewrite.edits.extend(conflicted.tile.padded(padding));
            pad.sites.extend(&sites);
            padded.push((array.name.clone(), padding));
        }
        let rows = array.dimensions.iter().rev().nth(1).copied().unwrap_or(0);
        if let Some(edits) =
            conflicted.best_swizzle().and_then(|it| conflicted.tile.swizzled(it, rows))
        {
            swizzle.rewrite.edits.extend(edits);
            swizzle.sites.extend(&sites);
            swizzled.push(array.name.clone());
        }
    }
    pad.kind = FixKind::Pad(padded);
    swizzle.kind = FixKind::Swizzle(swizzled);
    [pad, swizzle].into_iter().filter(|idea| !idea.sites.is_empty()).collect()
}

impl Conflicted<'_> {
    /// The elements of the widest word, which must stay together and aligned.
    fn word(&self) -> u64 {
        let width = |used: &Used| match used.counts.costliest_request.instruction {
            _ if used.site.text.contains("_matrix_sync") => FRAGMENT_ROW,
            instruction => instruction.width.into(),
        };
        self.used.iter().map(width).fold(BANK_WORD, u64::max).div_ceil(self.array.element_size)
    }

    /// The wavefronts of the launch, if each row and column were at this element.
    fn wavefronts(&self, element_at: &dyn Fn(u64, u64) -> u64) -> u64 {
        let ArrayInfo { start, element_size: size, .. } = *self.array;
        let moved = |address: u64| {
            // An idle lane's address may be anything.
            let offset = address.wrapping_sub(start) % (1 << u32::BITS);
            let element = offset / size;
            start
                + element_at(element / self.tile.pitch, element % self.tile.pitch) * size
                + offset % size
        };
        let cost = |used: &Used| {
            let seen = used.counts.costliest_request;
            // A copy's cost also depends on its other end, which the model's run will take in.
            let instruction = match seen.instruction.form {
                Form::Copy => model::Instruction::new(
                    Space::Shared,
                    seen.instruction.op,
                    seen.instruction.width,
                ),
                _ => seen.instruction,
            };
            let request = Request { instruction, addresses: seen.addresses.map(moved), ..seen };
            let passes = Trace::new(self.gpu, instruction, &[request]).tally()[Count::Passes];
            passes.saturating_mul(used.counts.tally[Count::Requests])
        };
        self.used.iter().map(cost).fold(0, u64::saturating_add)
    }

    /// The first of the layouts with the fewest wavefronts, if that is fewer than now.
    fn best<T: Copy>(
        &self,
        layouts: impl Iterator<Item = T>,
        element_at: impl Fn(T, u64, u64) -> u64,
    ) -> Option<T> {
        let now = self.wavefronts(&|row, column| row * self.tile.pitch + column);
        let costs = layouts.map(|layout| {
            (self.wavefronts(&|row, column| element_at(layout, row, column)), layout)
        });
        costs
            .filter(|&(cost, _)| cost < now)
            .min_by_key(|&(cost, _)| cost)
            .map(|(_, layout)| layout)
    }

    fn best_padding(&self) -> Option<u64> {
        let paddings = (1..WARP as u64).map(|words| words * self.word());
        let paddings = paddings.take_while(|padding| padding * self.array.element_size < LINE);
        self.best(paddings, |padding, row, column| row * (self.tile.pitch + padding) + column)
    }

    fn best_swizzle(&self) -> Option<Swizzle> {
        let pitch = self.tile.pitch;
        let line = (LINE / self.array.element_size).max(1);
        // The columns that change places must all lie in the row.
        let reach = line.min(1 << pitch.trailing_zeros());
        let sizes =
            (0..).map(|power| self.word() << power).take_while(|&elements| elements < reach);
        let swizzles = sizes.map(|elements| Swizzle {
            rows: (line / pitch).max(1),
            count: reach / elements,
            elements,
        });
        self.best(swizzles, |swizzle, row, column| row * pitch + swizzle.column(row, column))
    }
}
