//! What each fix does, what it gains, and how far it has been tried.

mod diff;

use engine::{Change, Fix, FixKind, Sameness};
use model::Shape;
use scenario::dimensions;
use serde_json::{Value, json};
use words::{agree, counted, joined, roughly_times, whole};

pub use self::diff::{Hunk, hunks};

fn names(arrays: &[String]) -> String {
    joined(&arrays.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>())
}

/// What to do, in a few words.
pub fn title(fix: &Fix) -> String {
    match &fix.kind {
        FixKind::SwapAxes => "Let neighbouring threads go along a row".into(),
        FixKind::Pad(arrays) => {
            let each = |(name, padding): &(String, u64)| {
                format!("`{name}` by {}", counted(*padding, "element"))
            };
            format!("Pad each row of {}", joined(&arrays.iter().map(each).collect::<Vec<_>>()))
        }
        FixKind::Swizzle(arrays) => format!("Swizzle the columns of {}", names(arrays)),
        FixKind::Interleave => "Interleave the threads' elements".into(),
        FixKind::Stage => "Turn the tile in shared memory".into(),
        FixKind::Vectorise(count) => format!("Move {count} elements at once in each thread"),
        FixKind::JoinNeighbours(arrays) => {
            format!("Move the neighbouring elements of {} as one vector", names(arrays))
        }
        FixKind::BlockShape(block) => {
            format!("Use blocks of {} threads", dimensions(*block, " × "))
        }
        FixKind::MoreBlocks(count) => format!("Launch {}", counted((*count).into(), "block")),
        FixKind::SeparateArrays(arrays) => {
            format!("Keep each field of {} in an array of its own", names(arrays))
        }
        FixKind::SharedBins { array, bins: 1, .. } => {
            format!("Sum in shared memory, and add to `{array}` once a block")
        }
        FixKind::SharedBins { array, .. } => format!("Add to a copy of `{array}` in shared memory"),
        FixKind::WarpPerRow => "Give each row a warp".into(),
    }
}

/// The title with the gain.
pub fn heading(fix: &Fix) -> String {
    format!("{}: about {} faster", title(fix), roughly_times(fix.speedup))
}

/// Why it is faster.
pub fn why(fix: &Fix) -> String {
    let text = match &fix.kind {
        FixKind::SwapAxes => {
            "A warp runs along `threadIdx.x`. With the two indices exchanged, its threads use \
             neighbouring elements."
        }
        FixKind::Pad(_) => {
            "Each row then starts in another bank, so the elements of a column no longer share \
             one."
        }
        FixKind::Swizzle(_) => {
            "Each row then keeps its columns in another order, so a column spreads over the \
             banks. It takes no more memory, and rows stay aligned."
        }
        FixKind::Interleave => {
            "In each iteration, the threads of a warp then take neighbouring elements, and not \
             one from each thread's chunk."
        }
        FixKind::Stage => {
            "Each block reads its square by rows and writes it by rows. Only shared memory is \
             used by columns."
        }
        FixKind::Vectorise(_) => {
            "Each request then carries more bytes, so fewer threads keep the memory busy. Arrays \
             that are not aligned to 16 bytes take a slower path."
        }
        FixKind::JoinNeighbours(_) => {
            "One request then uses whole sectors, where several each used a part of them."
        }
        FixKind::BlockShape(_) => {
            "Blocks of this shape fill their warps, and let each SM run as many warps as it can \
             hold."
        }
        FixKind::MoreBlocks(_) => {
            "The loop shares its work among however many blocks there are, and this many fill \
             the GPU."
        }
        FixKind::SeparateArrays(_) => {
            "Neighbouring threads then use neighbouring words, and the fields that the kernel \
             does not use are never fetched."
        }
        FixKind::SharedBins { array, bins, blocks } => {
            return format!(
                "Launch about {}, each with a loop over its share of the data. Each keeps {} of \
             `{array}` in shared memory, and adds {} to global memory once, at its end.",
                counted(*blocks, "block"),
                counted(*bins, "element"),
                agree(*bins, "it", "them"),
            );
        }
        FixKind::WarpPerRow => {
            "Let the 32 threads of a warp take turns along one row, and combine their results \
             with `__shfl_down_sync`. That takes 32 times as many threads."
        }
    };
    text.to_owned()
}

/// How far it has been tried.
pub fn evidence(fix: &Fix) -> String {
    let Some(Change { sameness: Sameness::Same { launches, rounded, .. }, .. }) = &fix.change
    else {
        return "The model has timed a kernel that works this way. The change is yours to make."
            .into();
    };
    format!(
        "Tried in the model. It wrote the same values as your kernel{} in {} with random \
         contents: a test, not a proof.",
        if *rounded { ", apart from rounding," } else { "" },
        counted(*launches as u64, "small launch"),
    )
}

/// What the user must still see to.
pub fn conditions(fix: &Fix) -> Vec<String> {
    let Some(change) = &fix.change else { return Vec::new() };
    let mut conditions = Vec::new();
    if let Some(shape) = change.shape.filter(|_| !change.edits_launch) {
        conditions.push(launch(shape));
        if fix.kind == FixKind::SwapAxes {
            conditions.push("The grid's x and y change places too.".into());
        }
    }
    if change.needs_whole_blocks {
        conditions.push(
            "Keep to sizes that fill the new blocks exactly, as this one does, or \
         guard the last threads with an `if`."
                .into(),
        );
    }
    if let FixKind::JoinNeighbours(arrays) = &fix.kind {
        conditions.push(format!(
            "{} must start on a multiple of the vector's size, as memory from `cudaMalloc` does.",
            names(arrays)
        ));
    }
    conditions
}

fn launch(shape: Shape) -> String {
    let size = |sizes: [u32; 3]| match sizes {
        [only, 1, 1] => whole(only.into()),
        _ => dimensions(sizes, " × "),
    };
    format!("Launch it with {} blocks of {} threads.", size(shape.grid), size(shape.block))
}

/// The value of `fixes` in `explain --json`.
pub fn json(fixes: &[Fix]) -> Value {
    let entry = |fix: &Fix| {
        let mut entry = json!({
            "title": title(fix),
            "speedup": fix.speedup,
            "seconds": fix.seconds,
            "why": why(fix),
            "evidence": evidence(fix),
            "conditions": conditions(fix),
        });
        if let Some(change) = &fix.change {
            entry["scenario"] = scenario::json::write(&change.scenario);
        }
        entry
    };
    fixes.iter().map(entry).collect()
}
