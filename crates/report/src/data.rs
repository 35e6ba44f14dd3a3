//! The words of the data view.

use std::ops::Range;

use engine::data::{
    Array, ArrayView, DataView, Direction, Field, Form, Layout, Matrix, Spread, WarpAccess,
};
use engine::{Cost, Outcome, Position, Quality};
use model::{Banks, Count, Lanes, Op, SECTOR, Space, place_name};
use words::{agree, capital, counted, decimal, joined, listed, plural, whole};

use crate::terms::trace_cost;

pub const NO_ACCESS: &str = "No thread of this block touches memory.";
pub const CODE_FACE: [&str; 2] = ["As the code sees it: rows and columns", "As the code sees it"];
pub const BANK_FACE: [&str; 2] =
    ["As the banks hold it: a column is a bank", "As the banks hold it"];
pub const BANK: &str = "bank";
pub const BANKS: &str = "banks";
pub const QUEUE: &str = "queue";
pub const QUEUES: [&str; 2] = ["The banks, and the queue at each", "The banks"];
pub const UNROLL: &str = "Unroll rows";
pub const SAME_CELLS: &str = "The same threads take the same cells. Only the layout differs.";
pub const KEY_WARP: &str = "this warp";
pub const KEY_WASTE: &str = "moved, not wanted";
pub const KEY_DONE: &str = "just done";
pub const KEY_BLOCK: &str = "rest of the block";
pub const KEY_WAITS: &str = "has to wait";
pub const KEY_BANKS: &str = "a colour for each bank";
pub const KEY_READ: &str = "has been read";
pub const KEY_PADDING: &str = "padding";
pub const KEY_SECTOR: &str = "A box is one 32-byte sector.";

/// Values that are read this many times are said to be reused.
const REUSED: f64 = 1.95;

/// The words above an array. Each list holds one thought in several wordings, the longest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    /// As code: `tile[32][33]`.
    pub name: String,
    /// Its shape, or how often its values are reused.
    pub notes: Vec<String>,
    /// "the warp reads down column 5"
    pub actions: Vec<String>,
    /// "32 sectors"
    pub costs: Vec<String>,
    pub expensive: bool,
}

pub fn layout_name(layout: Layout) -> &'static str {
    match layout {
        Layout::Plain => "Plain",
        Layout::Padded => "Padded",
        Layout::Swizzled => "Swizzled",
        Layout::ArrayOfStructs => "Array of structs",
        Layout::StructOfArrays => "Struct of arrays",
    }
}

/// With `hidden`, nothing in it tells the cost.
pub fn heading(view: &DataView, panel: &ArrayView, hidden: bool) -> Heading {
    let mut notes = shape_notes(&panel.array);
    if let Some(times) = reuse(panel).filter(|_| !hidden) {
        let reused = [format!("each value is read {times} times"), format!("read {times}×")];
        notes.splice(0..0, reused);
    }
    let mut heading = Heading {
        name: name(view, &panel.array),
        notes,
        actions: Vec::new(),
        costs: Vec::new(),
        expensive: false,
    };
    if let Some(access) = &panel.access {
        let [exact, brief] = objects(&panel.array, access);
        let verb = verb(access.op());
        heading.actions = vec![
            format!("the warp {verb} {exact}"),
            format!("{verb} {exact}"),
            format!("{verb} {brief}"),
            verb.to_owned(),
        ];
        if !hidden {
            heading.costs = costs(access);
            heading.expensive = Cost::of(&access.trace.tally()).quality() == Quality::Wasteful;
        }
    }
    heading
}

/// How many times the block reads each value, if that is more than once.
fn reuse(panel: &ArrayView) -> Option<String> {
    let times = panel.reuse.filter(|&times| times >= REUSED)?;
    Some(decimal(times, if times < 10.0 { 1 } else { 0 }))
}

/// An array's name, with its dimensions or its swizzle if it is a tile.
fn name(view: &DataView, array: &Array) -> String {
    let name = &array.name;
    let Form::Matrix(matrix) = array.form else { return name.clone() };
    match array.dimensions[..] {
        _ if array.space != Space::Shared => name.clone(),
        _ if matrix.swizzled => format!("{name}[r][c ^ r]"),
        [_, _, ..] => {
            array.dimensions.iter().fold(name.clone(), |so_far, size| format!("{so_far}[{size}]"))
        }
        _ if view.is_kernel => name.clone(),
        _ => format!("{name}[][{}]", matrix.pitch),
    }
}

fn shape_notes(array: &Array) -> Vec<String> {
    let place = match array.space {
        Space::Global => "",
        Space::Shared => "shared",
        Space::Local => "each thread's own",
        Space::Constant => "constant",
    };
    let shape = match &array.form {
        Form::Strip => array.element_name.clone(),
        Form::Matrix(Matrix { columns, pitch, .. }) if pitch > columns => {
            format!("rows of {} and {} spare", elements(*columns, array), pitch - columns)
        }
        Form::Matrix(matrix) => format!("rows of {}", elements(matrix.columns, array)),
        Form::Structs(structs) => {
            let names: Vec<&str> = structs.fields.iter().map(|field| field.name.as_str()).collect();
            let star = if structs.spacing.is_some() { "*" } else { "" };
            let name = structs.name.as_deref().filter(|_| structs.spacing.is_none());
            let fields = format!("{{ {star}{} }}", names.join(&format!(", {star}")));
            let brief = layout_name(structs.layout()).to_lowercase();
            return vec![format!("{} {fields}", name.unwrap_or("struct")), fields, brief];
        }
    };
    let brief = match array.form {
        Form::Matrix(matrix) if place.is_empty() => format!("{} wide", whole(matrix.columns)),
        _ => place.to_owned(),
    };
    let full = if place.is_empty() { shape } else { format!("{place}, {shape}") };
    [full, brief].into_iter().filter(|note| !note.is_empty()).collect()
}

/// "32 floats", or "32 elements" where the type's name has no plural.
fn elements(count: u64, array: &Array) -> String {
    let is_word =
        matches!(array.element_name.as_str(), "float" | "double" | "int" | "char" | "short");
    counted(count, if is_word { &array.element_name } else { "element" })
}

fn verb(op: Op) -> &'static str {
    match op {
        Op::Load => "reads",
        Op::Store => "writes",
        Op::Reduction | Op::Atomic => "updates",
    }
}

/// What the warp takes: exactly, and in brief.
fn objects(array: &Array, access: &WarpAccess) -> [String; 2] {
    if let Form::Structs(structs) = &array.form {
        let first = &access.words[0].bytes;
        let index = structs.index_of(first.start);
        let is_taken = |field: &usize| {
            let bytes = structs.bytes_of(index, *field);
            bytes.start < first.end && first.start < bytes.end
        };
        let taken: Vec<&str> = (0..structs.fields.len())
            .filter(is_taken)
            .map(|field| structs.fields[field].name.as_str())
            .collect();
        let which = if access.direction == Direction::OneElement { "one" } else { "each" };
        let requests = access.trace.tally()[Count::Requests];
        return match taken[..] {
            [] => [format!("{which} struct"), "structs".to_owned()],
            _ if taken.len() == structs.fields.len() => {
                [format!("{which} struct whole"), "structs".to_owned()]
            }
            _ if requests > 1 => {
                let first = joined(&taken);
                [format!("{first}, and then the rest"), format!("{first} first")]
            }
            _ => [format!("{which} {}", joined(&taken)), joined(&taken)],
        };
    }
    let same = |text: &str| [text.to_owned(), text.to_owned()];
    match access.direction {
        Direction::OneElement => ["one element".to_owned(), "one".to_owned()],
        Direction::Row(row) => [format!("along row {}", whole(row)), "a row".to_owned()],
        Direction::Column(column) => {
            [format!("down column {}", whole(column)), "a column".to_owned()]
        }
        Direction::Diagonal => same("a diagonal"),
        Direction::Patch { rows, columns } if rows <= columns => same(&counted(rows, "row")),
        Direction::Patch { columns, .. } => same(&counted(columns, "column")),
        Direction::Run => ["neighbouring elements".to_owned(), "neighbours".to_owned()],
        Direction::Stride(stride) => {
            [format!("at a stride of {}", whole(stride)), format!("1 in {}", whole(stride))]
        }
        Direction::Scattered => ["scattered elements".to_owned(), "here and there".to_owned()],
    }
}

fn costs(access: &WarpAccess) -> Vec<String> {
    let trace = &access.trace;
    let paid = trace_cost(trace);
    match (Outcome::of(trace), trace.tally()[Count::Requests]) {
        (Outcome::BankConflict { ways }, _) => {
            vec![format!("{ways}-way bank conflict"), format!("{ways}-way conflict")]
        }
        (Outcome::NoConflict, _) => vec!["no bank conflict".to_owned(), "no conflict".to_owned()],
        (Outcome::Broadcast { .. }, _) if trace.is_banked() => vec!["a broadcast".to_owned()],
        (_, 1) => vec![paid],
        (_, requests) => vec![format!("{paid} in {}", counted(requests, "request")), paid],
    }
}

/// What the queues at the banks come to, in one sentence or two.
pub fn queue(panel: &ArrayView, access: &WarpAccess, banks: usize) -> Vec<String> {
    let busy = access.queue.iter().fold(0_u32, |busy, turn| busy | 1 << turn.bank);
    let count = u64::from(busy.count_ones());
    let threads = counted(access.lanes().count_ones().into(), "thread");
    let idle = banks as u64 - count;
    let idle = (idle > 0).then(|| {
        format!("The other {} {} idle.", counted(idle, "bank"), agree(idle, "stands", "stand"))
    });
    let mut groups: Vec<usize> = access.queue.iter().map(|turn| turn.group).collect();
    groups.dedup();
    let split =
        (groups.len() > 1).then(|| format!("The warp is served in {} parts.", groups.len()));
    let is_one_each = access.queue.len() as u64 == count
        && access.queue.iter().all(|turn| turn.lanes.count_ones() == 1)
        && u64::from(access.lanes().count_ones()) == count;
    let (first, second) = match Outcome::of(&access.trace) {
        Outcome::BankConflict { .. } => {
            let turns = || access.queue.iter().filter(|turn| turn.contended);
            let banks = turns().fold(0_u32, |banks, turn| banks | 1 << turn.bank);
            let lanes = turns().fold(0, |lanes, turn| lanes | turn.lanes);
            let threads = counted(lanes.count_ones().into(), "thread");
            let second = split.or(idle.filter(|_| banks == busy));
            (format!("{threads} queue at {}.", listed(banks, "bank")), second)
        }
        _ if let Some(times) = reuse(panel) => (format!("Each value is read {times} times."), None),
        Outcome::Broadcast { .. } => (format!("One word goes to all {threads}."), None),
        _ if is_one_each && count > 1 => (format!("One thread at each of {count} banks."), None),
        _ => ("No thread waits for a bank.".to_owned(), split),
    };
    [Some(first), second].into_iter().flatten().collect()
}

pub fn row(row: u64) -> String {
    format!("row {}", whole(row))
}

/// How the banks work.
pub fn bank_rule(banks: Banks) -> String {
    let words_at_once = banks.row / (banks.count as u64 * banks.word);
    let served = if words_at_once > 1 { "at most two words" } else { "one word" };
    format!(
        "The {}-byte words of shared memory go to banks 0 to {} in turn, and a bank serves {served} \
         at a time.",
        banks.word,
        banks.count - 1
    )
}

/// Why a tile's column lies in the banks that it does.
pub fn layout_reason(array: &Array, matrix: Matrix, banks: Banks) -> String {
    let Spread { shift, banks_in_column } = Spread::of(array, matrix, banks);
    let column = match banks_in_column {
        1 => "a whole column is in one bank".to_owned(),
        count if count == banks.count as u64 => "a column meets every bank".to_owned(),
        count => format!("a column meets {count} of the {} banks", banks.count),
    };
    let start = match shift {
        Some(0) => "in the same bank".to_owned(),
        Some(shift) => format!("{} further on", counted(shift, "bank")),
        None => "a little further on".to_owned(),
    };
    match matrix.layout() {
        Layout::Swizzled => format!("XOR (^) shuffles each row in its own way, so {column}."),
        Layout::Padded => format!("With the padding each row starts {start}, so {column}."),
        _ => {
            format!("Each row of {} starts {start}, so {column}.", elements(matrix.columns, array))
        }
    }
}

/// The name of one struct, and a shorter one.
pub fn one_struct(array: &Array, index: u64) -> Vec<String> {
    if array.is_flat() {
        vec![format!("struct {index}"), index.to_string()]
    } else {
        vec![format!("{}[{index}]", array.name), format!("[{index}]")]
    }
}

/// Stands for the structs of a warp that there is no room for.
pub fn more_structs(count: u64) -> String {
    format!("… and {} more", whole(count))
}

/// The name of one field's array: `p.x[0…31]`.
pub fn field_array(view: &DataView, array: &str, field: &Field, indices: &Range<u64>) -> String {
    let owner = if view.is_kernel { format!("{array}.") } else { String::new() };
    format!("{owner}{}[{}…{}]", field.name, indices.start, indices.end - 1)
}

fn threads(lanes: Lanes) -> String {
    capital(&listed(lanes, "thread"))
}

/// "Thread 3: row 3, column 5 of tile, in bank 8"
pub fn word(view: &DataView, array: &Array, offset: u64, lanes: Lanes, hidden: bool) -> String {
    let name = &array.name;
    let element = offset / array.element_size;
    let place = match &array.form {
        Form::Strip => format!("{name}[{element}]"),
        Form::Matrix(matrix) => {
            let (row, column) = matrix.cell(element);
            format!("row {}, column {} of {name}", whole(row), whole(column))
        }
        Form::Structs(structs) => {
            let index = structs.index_of(offset);
            let holds = |field: &usize| structs.bytes_of(index, *field).contains(&offset);
            let field = (0..structs.fields.len()).find(holds).map(|at| &structs.fields[at].name);
            match (field, structs.spacing) {
                (Some(field), Some(_)) if view.is_kernel => format!("{name}.{field}[{index}]"),
                (Some(field), _) if array.is_flat() => {
                    format!("{name}[{element}], which is {field} of struct {index}")
                }
                (Some(field), _) => format!("{name}[{index}].{field}"),
                (None, _) => format!("{name}[{index}]"),
            }
        }
    };
    if array.space == Space::Shared && !hidden {
        let bank = Banks::of(view.gpu).bank(array.start + offset);
        format!("{}: {place}, in bank {bank}", threads(lanes))
    } else {
        format!("{}: {place}", threads(lanes))
    }
}

/// A sector that is moved with only so many of its bytes wanted.
pub fn sector(wanted: u64) -> String {
    format!("A sector: {wanted} of its {SECTOR} bytes {} wanted", agree(wanted, "is", "are"))
}

pub fn bank_queue(bank: usize, lanes: Lanes, wavefronts: usize) -> String {
    let wavefronts = counted(wavefronts as u64, "wavefront");
    format!("Bank {bank} serves {} in {wavefronts}", listed(lanes, "thread"))
}

/// What the view leaves out, if anything.
pub fn limits(view: &DataView) -> Option<String> {
    let arrays = match view.left_out.len() {
        0 => None,
        1..=3 => Some(format!("Not shown: {}.", joined(&view.left_out))),
        many => Some(format!("{many} more {} are not shown.", plural("array"))),
    };
    let loops = (!view.complete && view.is_kernel)
        .then(|| "Only the first iterations are shown.".to_owned());
    [loops, arrays].into_iter().flatten().reduce(|loops, arrays| format!("{loops} {arrays}"))
}

/// Where the scrubber stands: "Block (1, 0), warp 3, iteration 2, after 1 barrier".
pub fn position(view: &DataView) -> String {
    let Position { place, iteration, .. } = view.position;
    let mut parts = Vec::new();
    if place.block > 0 {
        let block = view.shape.block_idx(place.block);
        parts.push(format!("block {}", place_name(block, view.shape.grid)));
    }
    parts.push(format!("warp {}", place.warp));
    if iteration > 0 {
        parts.push(format!("iteration {}", whole(iteration)));
    }
    if let Some((_, stop)) = view.stop.as_ref().filter(|(_, stop)| stop.barriers > 0) {
        parts.push(format!("after barrier {}", stop.barriers));
    }
    capital(&parts.join(", "))
}

/// "The warp needs 32 wavefronts plain, 1 wavefront padded and 1 wavefront swizzled."
pub fn layouts_verdict(layouts: &[DataView]) -> String {
    let cost = |view: &DataView| {
        let access = view.panels.get(view.selected)?.access.as_ref()?;
        let layout = match view.switch.as_ref()?.current {
            Layout::Plain => "plain",
            Layout::Padded => "padded",
            Layout::Swizzled => "swizzled",
            Layout::ArrayOfStructs => "in an array of structs",
            Layout::StructOfArrays => "in a struct of arrays",
        };
        Some(format!("{} {layout}", trace_cost(&access.trace)))
    };
    let costs: Vec<String> = layouts.iter().filter_map(cost).collect();
    if costs.is_empty() {
        return "This warp does not use the array here.".to_owned();
    }
    format!("The warp needs {}.", joined(&costs))
}

/// The whole view in words, for those who cannot see it.
pub fn description(view: &DataView, hidden: bool) -> String {
    let undivided = hidden.then(|| view.undivided());
    let view = undivided.as_ref().unwrap_or(view);
    let sentence = |panel: &ArrayView| {
        let Heading { name, notes, actions, costs, .. } = heading(view, panel, hidden);
        let about = notes.first().map_or(name.clone(), |note| format!("{name} ({note})"));
        match (actions.first(), costs.first()) {
            (Some(action), Some(cost)) => format!("In {about}, {action}: {cost}."),
            (Some(action), None) => format!("In {about}, {action}."),
            (None, _) => format!("The warp does not use {about} at this step."),
        }
    };
    if view.panels.is_empty() {
        return NO_ACCESS.to_owned();
    }
    let sentences: Vec<String> = view.panels.iter().map(sentence).chain(limits(view)).collect();
    sentences.join(" ")
}
