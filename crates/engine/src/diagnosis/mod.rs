//! Why an access costs more than its ideal, judged by the addresses that it was seen to use.

mod banks;
mod global;
mod observed;

use cuda::{ArrayInfo, Site, Slope};
use model::{CacheMode, Form, Gpu, Request, Shape, Space, WARP, each_lane};
use scenario::Values;

pub use self::banks::{BankPattern, Padding};
pub use self::global::{Fields, Misalignment};
pub(crate) use self::observed::Observed;
use crate::Position;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Diagnosis {
    /// Threads use different elements of their own arrays.
    LocalIndex,
    /// Threads read different addresses of constant memory.
    ConstantDivergence,
    /// Atomics wait for one another, because they go to the same few words.
    Contention,
    /// Each request is at its ideal, but takes only a small piece of what the caches or DRAM move.
    SmallPieces,
    /// The index is loaded from this array, and neighbours get places far apart.
    Gather {
        indices: String,
    },
    /// Whole groups of threads want one word each.
    Broadcast {
        words: u64,
    },
    /// Words of 1 or 2 bytes, which never coalesce on G80.
    NarrowWords,
    /// It takes one part of each struct, vector or pixel.
    Fields(Fields),
    /// The block is one thread wide, so a warp runs along `threadIdx.y`.
    OneThreadWide,
    /// `threadIdx.x` picks the row, so a warp goes down a column.
    Column(Step),
    /// Each thread's loop works along a stretch of its own.
    OwnStretch(Step),
    /// Threads take one element in every few, and nothing nearby takes the rest.
    Strided(Step),
    /// A warp covers several runs of this many threads, too short to fill what the GPU moves.
    ShortRuns {
        threads: u64,
        is_block_width: bool,
    },
    /// The threads are in order, but do not start on a boundary.
    Misaligned(Misalignment),
    Scattered,
    /// A bank conflict, and the padding that was seen to remove all those of its array.
    Banks {
        pattern: BankPattern,
        padding: Option<Padding>,
    },
    /// The rows of an `ldmatrix` or `stmatrix` share banks.
    MatrixRows,
    /// The rows of a WMMA fragment in shared memory share banks.
    FragmentRows,
    /// Each instruction of a WMMA fragment in global memory takes a short piece of several rows.
    FragmentPieces,
    /// A `cp.async.cg` does not move whole lines as they are.
    CopyInPieces,
    /// Threads of a `cp.async.ca` share a bank at either of its ends.
    CopyConflict,
}

/// A distance in an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub bytes: u64,
    /// The named values whose product it is in elements, as `width` is in `a[x * width]`.
    pub symbols: Vec<String>,
    /// Whether a constant multiplies those too.
    pub is_multiple: bool,
    /// The variable that is multiplied.
    pub carrier: Option<String>,
}

/// A wasteful access, with all that is known around it.
pub(crate) struct Suspect<'a> {
    pub gpu: Gpu,
    pub shape: Shape,
    pub sites: &'a [Site],
    pub array: &'a ArrayInfo,
    pub arguments: &'a Values,
    /// Its costliest request, and who made it.
    pub request: &'a Request,
    pub position: Position,
    /// What the block that made it does.
    pub observed: &'a Observed,
}

impl Suspect<'_> {
    pub fn diagnose(&self) -> Diagnosis {
        if let Some(diagnosis) = self.tensor_diagnosis() {
            return diagnosis;
        }
        match self.site().space {
            Space::Local => Diagnosis::LocalIndex,
            Space::Constant => Diagnosis::ConstantDivergence,
            Space::Shared => banks::diagnose(self),
            Space::Global => global::diagnose(self),
        }
    }

    /// These need 16-byte alignment or have fixed shapes, so the usual fixes would break them.
    fn tensor_diagnosis(&self) -> Option<Diagnosis> {
        let site = self.site();
        let instruction = self.request.instruction;
        Some(match (instruction.form, site.space) {
            (_, Space::Shared) if site.moves_fragment => Diagnosis::FragmentRows,
            _ if site.moves_fragment => Diagnosis::FragmentPieces,
            (Form::Matrix, _) => Diagnosis::MatrixRows,
            (Form::Copy, _) if instruction.cache == CacheMode::Global => Diagnosis::CopyInPieces,
            (Form::Copy, Space::Shared) => Diagnosis::CopyConflict,
            _ => return None,
        })
    }

    fn site(&self) -> &Site {
        &self.sites[self.position.site]
    }

    fn width(&self) -> u64 {
        self.request.instruction.width.into()
    }

    /// An address as bytes from the start of the array.
    fn offset(&self, address: u64) -> u64 {
        address.wrapping_sub(self.array.start)
    }

    /// The bytes between neighbouring threads of a row of the block, if three in four agree.
    fn usual_step(&self) -> Option<u64> {
        let Request { active, addresses, .. } = self.request;
        let row = u64::from(self.shape.block[0]);
        let first_thread = u64::from(self.position.place.warp) * WARP as u64;
        let ends_row =
            |lane: usize| row > 1 && (first_thread + lane as u64 + 1).is_multiple_of(row);
        let pairs = each_lane(active & active >> 1).filter(|&lane| !ends_row(lane));
        let mut steps: Vec<u64> =
            pairs.map(|lane| addresses[lane + 1].abs_diff(addresses[lane])).collect();
        steps.sort_unstable();
        let middle = *steps.get(steps.len() / 2)?;
        let agreeing = steps.iter().filter(|&&step| step == middle).count();
        (4 * agreeing >= 3 * steps.len()).then_some(middle)
    }

    /// The step from one thread to the next, with the names that the index gives it.
    fn step(&self, bytes: u64) -> Step {
        let site = self.site();
        match &site.slope {
            // In a block one thread wide, neighbours do not differ in `threadIdx.x`.
            Slope::Steady { factor, symbols, carrier } if self.shape.block[0] > 1 => Step {
                bytes,
                symbols: symbols.clone(),
                is_multiple: *factor != site.element_size as i64,
                carrier: carrier.clone(),
            },
            _ => Step { bytes, symbols: Vec::new(), is_multiple: false, carrier: None },
        }
    }
}

/// How many different values there are.
pub(crate) fn distinct(values: impl Iterator<Item = u64>) -> u64 {
    let mut values: Vec<u64> = values.collect();
    values.sort_unstable();
    values.dedup();
    values.len() as u64
}
