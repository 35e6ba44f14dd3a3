//! Why a kernel's access is wasteful, and what the hardware's rules say would cure it.

use cuda::Site;
use engine::{BankPattern, Diagnosis, Fields, Finding, Misalignment, Padding, Step};
use model::{Op, WARP};
use words::{agree, counted, whole};

use crate::op_name;

/// The types that have vectors, and the names that those begin with.
const VECTOR_STEMS: [(&str, &str); 8] = [
    ("float", "float"),
    ("double", "double"),
    ("int", "int"),
    ("unsigned int", "uint"),
    ("short", "short"),
    ("unsigned short", "ushort"),
    ("char", "char"),
    ("unsigned char", "uchar"),
];

/// The cause in one sentence that names the access: "The store on line 4 writes down a column…".
pub(crate) fn cause(finding: &Finding) -> Option<String> {
    let site = &finding.site;
    let subject = format!("The {} on line {}", op_name(site.op), site.line);
    Some(format!("{subject} {}.", fault(finding.diagnosis.as_ref()?, site)))
}

/// What an access does wrong, as the rest of a sentence about it.
fn fault(diagnosis: &Diagnosis, site: &Site) -> String {
    let array = &site.array;
    let verb = verb(site);
    match diagnosis {
        Diagnosis::Column(_) | Diagnosis::OneThreadWide => {
            format!("{verb} down a column of `{array}`, so neighbouring threads are a row apart")
        }
        Diagnosis::OwnStretch(_) => {
            format!("gives each thread a stretch of `{array}` of its own, far from the next one's")
        }
        Diagnosis::Strided(step) => {
            format!("{verb} `{array}` in steps of {}", distance(step, site))
        }
        Diagnosis::Fields(fields) => {
            format!("{verb} {} of each {} bytes of `{array}` at a time", fields.width, fields.size)
        }
        Diagnosis::Gather { indices } => format!("is scattered over `{array}` by `{indices}`"),
        Diagnosis::Scattered => format!("is scattered over `{array}`"),
        Diagnosis::Contention => format!("makes threads queue for the same few words of `{array}`"),
        Diagnosis::SmallPieces => format!("{verb} `{array}` in small pieces that lie far apart"),
        Diagnosis::Broadcast { .. } => format!("is a broadcast: threads share words of `{array}`"),
        Diagnosis::NarrowWords => format!("{verb} words too narrow to coalesce on this GPU"),
        Diagnosis::ShortRuns { threads, .. } => {
            format!("{verb} `{array}` in short runs of {}", counted(*threads, "element"))
        }
        Diagnosis::Misaligned(Misalignment::Halo) => format!("{verb} a halo, off the boundaries"),
        Diagnosis::Misaligned(_) => format!("{verb} `{array}` in order, but misaligned"),
        Diagnosis::Banks { .. }
        | Diagnosis::MatrixRows
        | Diagnosis::FragmentRows
        | Diagnosis::CopyConflict => format!("has bank conflicts in `{array}`"),
        Diagnosis::FragmentPieces | Diagnosis::CopyInPieces => {
            format!("moves `{array}` in short pieces")
        }
        Diagnosis::LocalIndex => format!("has each thread at another element of its `{array}`"),
        Diagnosis::ConstantDivergence => format!("reads many addresses of `{array}`, one by one"),
    }
}

fn verb(site: &Site) -> &'static str {
    match site.op {
        Op::Load => "reads",
        Op::Store => "writes",
        Op::Reduction | Op::Atomic => "updates",
    }
}

/// The cause in full. There is none for an access at or near its ideal.
pub(crate) fn why(finding: &Finding) -> Option<String> {
    let site = &finding.site;
    let array = &site.array;
    Some(match finding.diagnosis.as_ref()? {
        Diagnosis::LocalIndex => format!(
            "Threads use different elements of their own `{array}`, and local memory keeps each \
             element's words in a line of its own."
        ),
        Diagnosis::ConstantDivergence => {
            "Threads read different addresses, and the constant cache serves one at a time.".into()
        }
        Diagnosis::Contention => format!(
            "Many threads update the same few words of `{array}`, and atomics on one word wait \
             for one another."
        ),
        Diagnosis::SmallPieces => {
            "Each request is as cheap as it can be, but the requests are small and far apart, so \
             the caches and DRAM do more work for each byte."
                .into()
        }
        Diagnosis::Gather { indices } => format!(
            "Each thread's index comes from `{indices}`, so neighbouring threads go to scattered \
             places."
        ),
        Diagnosis::Broadcast { words } => format!(
            "Broadcast: the threads of a warp share {}, and the GPU cannot fetch so little.",
            counted(*words, "word")
        ),
        Diagnosis::NarrowWords => {
            "On this GPU, words of 1 or 2 bytes never coalesce, in whatever order they are.".into()
        }
        Diagnosis::Fields(fields) => why_fields(*fields, site),
        Diagnosis::OneThreadWide => {
            "The block is 1 thread wide, so neighbouring threads differ in `threadIdx.y`, not in \
             `threadIdx.x`."
                .into()
        }
        Diagnosis::Column(step) => format!(
            "Threads step by {} because `threadIdx.x` picks the row{}.",
            distance(step, site),
            through(step)
        ),
        Diagnosis::OwnStretch(step) => format!(
            "Each thread's loop works along a stretch of its own, so at any moment neighbouring \
             threads are {} apart.",
            distance(step, site)
        ),
        Diagnosis::Strided(step) => format!(
            "Threads step by {} because `threadIdx.x` is multiplied in the index{}. Each takes one \
             element and skips the rest, as with one of several interleaved channels.",
            distance(step, site),
            through(step)
        ),
        Diagnosis::ShortRuns { threads, is_block_width: true } => format!(
            "The block is {threads} threads wide, so a warp covers several short rows, which do \
             not fill whole sectors or lines."
        ),
        Diagnosis::ShortRuns { threads, .. } => format!(
            "Only {threads} threads at a time are in order, too few to fill whole sectors or lines."
        ),
        Diagnosis::Misaligned(cause) => why_misaligned(cause, site),
        Diagnosis::Scattered => {
            "The threads' words are spread out, with unused bytes between them.".into()
        }
        Diagnosis::Banks { pattern, .. } => why_conflict(pattern, site),
        Diagnosis::MatrixRows => {
            "Each matrix is eight rows of 16 bytes, served together, and some of its rows lie in \
             the same banks."
                .into()
        }
        Diagnosis::FragmentRows => {
            "Several rows of the fragment are served together, and the tile's width puts them in \
             the same banks."
                .into()
        }
        Diagnosis::FragmentPieces => {
            "WMMA moves a fragment in several instructions, and each takes only a short piece of \
             several rows."
                .into()
        }
        Diagnosis::CopyInPieces => {
            "A copy that bypasses L1 is written as it arrives, so each piece of a 128-byte line \
             that is read or placed apart from the rest takes a wavefront."
                .into()
        }
        Diagnosis::CopyConflict => {
            "A copy reads L1's banks as it writes shared memory's, and several threads meet in one \
             bank of either."
                .into()
        }
    })
}

fn why_fields(fields: Fields, site: &Site) -> String {
    let Fields { size, width, taken, is_element } = fields;
    let group = if is_element {
        format!("Each `{}` in `{}` has {size} bytes", site.element_name, site.array)
    } else {
        format!("Each thread has {size} bytes of `{}`", site.array)
    };
    if fields.is_all_used() {
        format!(
            "{group}, and takes {} of {width} bytes. Each skips the other parts, but together they \
             use every byte.",
            counted(size / width, "instruction")
        )
    } else {
        format!("{group}. The kernel {} only {taken} of them, and the rest come along.", verb(site))
    }
}

fn why_misaligned(cause: &Misalignment, site: &Site) -> String {
    let cause = match cause {
        Misalignment::Halo => {
            return "This is a halo: each thread reads its neighbour's element, so the warp's words \
                    are consecutive but spill into one more sector or line."
                .into();
        }
        Misalignment::BlockSize { threads } => {
            format!("a block of {threads} threads ends off a boundary, and the next starts there")
        }
        Misalignment::LoadedStart { indices } => format!("where they start comes from `{indices}`"),
        Misalignment::Rows(row) => {
            format!("rows of {} do not start on a boundary", distance(row, site))
        }
        Misalignment::Offset { bytes } => {
            format!("they start {} past a boundary", counted(*bytes, "byte"))
        }
    };
    format!("The threads' words are consecutive but misaligned: {cause}.")
}

fn why_conflict(pattern: &BankPattern, site: &Site) -> String {
    let covers = |count: u64, noun: &str| {
        format!("One warp {} {} of `{}`", verb(site), counted(count, noun), site.array)
    };
    match pattern {
        BankPattern::Columns(count) => format!(
            "{}, and with rows of this length {} words meet in the same banks.",
            covers(*count, "column"),
            agree(*count, "its", "their")
        ),
        BankPattern::Rows(count) => {
            format!(
                "{}, and with rows of this length they overlap in some banks.",
                covers(*count, "row")
            )
        }
        BankPattern::Stride(step) => format!(
            "Threads step by {}{}, so they keep landing in the same banks.",
            distance(step, site),
            through(step)
        ),
        BankPattern::Gather(indices) => {
            format!("Each thread's index comes from `{indices}`, and some fall in the same bank.")
        }
        BankPattern::Uneven => "Several threads want different words of one bank.".into(),
    }
}

/// A cure that follows from the hardware's rules, or from serving the same requests again. Any
/// other advice must first be simulated, as a fix.
pub(crate) fn remedy(finding: &Finding) -> Option<String> {
    let site = &finding.site;
    let text = match finding.diagnosis.as_ref()? {
        Diagnosis::Fields(fields) if fields.is_all_used() => return whole_group(*fields, site),
        Diagnosis::Banks { padding: Some(padding), .. } => return Some(pad(padding, site)),
        Diagnosis::Misaligned(Misalignment::BlockSize { .. }) => {
            return Some(format!("Give the block a multiple of {WARP} threads."));
        }
        Diagnosis::Banks { pattern: BankPattern::Columns(_) | BankPattern::Rows(_), .. } => {
            "No padding removes the conflicts of every access to this array."
        }
        Diagnosis::Banks { pattern: BankPattern::Stride(_), .. } => {
            "Let neighbouring threads use neighbouring words."
        }
        Diagnosis::NarrowWords => {
            "Move 4-byte words, such as a `uchar4` or an `int`. If a thread needs other bytes than \
             it moved, pass them through shared memory."
        }
        Diagnosis::Misaligned(Misalignment::Rows(_)) => {
            "Pad the rows to a multiple of 128 bytes, as `cudaMallocPitch` does."
        }
        Diagnosis::LocalIndex => {
            "Index it with constants, so that it stays in registers, or move it to shared memory."
        }
        Diagnosis::ConstantDivergence => {
            "Keep `__constant__` for values that every thread reads together; put this table in \
             shared or global memory."
        }
        Diagnosis::MatrixRows => {
            "Make each row of the tile an odd multiple of 16 bytes, as in `half tile[64][64 + 8]`, \
             or XOR the number of each 16-byte piece with its row."
        }
        Diagnosis::FragmentRows => {
            "Try padding each row by 16 bytes, as in `half tile[64][64 + 8]`, or by 32, and pass \
             the new width as `ldm`. It must stay a multiple of 16 bytes."
        }
        Diagnosis::FragmentPieces => {
            "Move the tile between global and shared memory in 16-byte words, and keep fragments \
             to shared memory."
        }
        Diagnosis::CopyInPieces => {
            "Let each eight threads copy one whole line into one aligned 128-byte row. To avoid \
             conflicts later, swizzle the row with XOR; padding splits the copy."
        }
        Diagnosis::CopyConflict => {
            "Let neighbouring threads copy neighbouring words, to neighbouring places."
        }
        Diagnosis::Banks { .. }
        | Diagnosis::Broadcast { .. }
        | Diagnosis::Column(_)
        | Diagnosis::Contention
        | Diagnosis::Fields(_)
        | Diagnosis::Gather { .. }
        | Diagnosis::Misaligned(_)
        | Diagnosis::OneThreadWide
        | Diagnosis::OwnStretch(_)
        | Diagnosis::Scattered
        | Diagnosis::ShortRuns { .. }
        | Diagnosis::SmallPieces
        | Diagnosis::Strided(_) => return None,
    };
    Some(text.to_owned())
}

/// How to move a group of which every byte is used. Padding it would only add to the traffic.
fn whole_group(fields: Fields, site: &Site) -> Option<String> {
    let action = if site.op == Op::Load { "Read" } else { "Write" };
    let size = fields.size;
    let stem = VECTOR_STEMS.iter().find(|(name, _)| *name == site.element_name);
    Some(match stem {
        _ if !fields.fits_a_vector() => format!(
            "Copy `{}` as plain words, one word for each thread, through shared memory if a thread \
             needs a whole group.",
            site.array
        ),
        _ if fields.is_element && cuda::built_in_type(&site.element_name).is_some() => return None,
        _ if fields.is_element => format!(
            "Declare `{}` with `__align__({size})`, so that one instruction can move it.",
            site.element_name
        ),
        Some((_, stem)) if size <= 4 * site.element_size => {
            format!("{action} them as one `{stem}{}`.", size / site.element_size)
        }
        _ => format!("{action} them as one word of {size} bytes."),
    })
}

fn pad(Padding { outer, columns, extra }: &Padding, site: &Site) -> String {
    let outer: String = outer.iter().map(|length| format!("[{length}]")).collect();
    let example = if outer.is_empty() {
        format!("to {}", whole(columns + extra))
    } else {
        format!("as in `{}{outer}[{columns} + {extra}]`", site.array)
    };
    format!(
        "Pad each row of {columns} by {}, {example}. No access to it then has a conflict.",
        counted(*extra, "element")
    )
}

/// "`width` floats (4,096 bytes)", in the user's own names where there are any.
fn distance(step: &Step, site: &Site) -> String {
    let Step { bytes, symbols, .. } = step;
    let element = &site.element_name;
    let in_bytes = counted(*bytes, "byte");
    if !symbols.is_empty() {
        let multiple = if step.is_multiple { "a multiple of " } else { "" };
        format!("{multiple}`{}` {element}s ({in_bytes})", symbols.join(" * "))
    } else if bytes.is_multiple_of(site.element_size) && *bytes > site.element_size {
        format!("{} {element}s ({in_bytes})", whole(bytes / site.element_size))
    } else {
        in_bytes
    }
}

fn through(step: &Step) -> String {
    step.carrier.as_ref().map(|carrier| format!(", through `{carrier}`")).unwrap_or_default()
}
