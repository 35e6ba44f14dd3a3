//! Where everything goes.
//!
//! The threads, the memory's frame and the tally depend on the room alone, so they stay put while
//! an access is edited. Inside the frame the rows keep their size for as long as they fit, then
//! get lower, and only then flow into more columns.

use model::{Generation, LINE, SECTOR, Space, Trace, WARP};

use super::contents::{Contents, Row};
use super::row::RowShape;
use super::{Form, Options, Reveal, beside, lens, numbers};
use crate::{Rect, rect};

/// Room around the picture for outlines.
const MARGIN: f32 = 3.0;
const TEXT_LINE: f32 = 18.0;
const BANKS_HEIGHT: f32 = 20.0;

/// A thread narrower than this cannot hold its number, so the threads zigzag in two lines.
const LEAST_THREAD_WIDTH: f32 = 16.5;
const LEAST_THREAD_HEIGHT: f32 = 21.0;
const MOST_THREAD_HEIGHT: f32 = 32.0;
/// How far the odd threads of a zigzag hang below the even ones, as a share of their height.
const ZIGZAG_DROP: f32 = 0.96;

/// The band that the wires cross takes a share of the height that a picture has beyond the least.
const HEIGHT_WITHOUT_WIRES: f32 = 150.0;
const WIRES_SHARE: f32 = 0.155;
const LEAST_WIRES: f32 = 18.0;
const MOST_WIRES: f32 = 72.0;
/// The tally's strip takes a share of the whole height.
const STRIP_SHARE: f32 = 0.06;
const LEAST_STRIP: f32 = 16.0;
const MOST_STRIP: f32 = 30.0;
/// In a picture lower than this the tally's heading stands beside its strip, if it is wide enough.
const LOW_PICTURE: f32 = 380.0;
const WIDE_PICTURE: f32 = 700.0;
const TALLY_HEADING_WIDTH: f32 = 190.0;
/// A picture lower than this has no caption.
const VERY_LOW_PICTURE: f32 = 240.0;

/// Rows keep one height up to this many: those of a stride of eight floats.
const STEADY_ROWS: f32 = 8.0;
/// Bounds on the distance from row to row, before rows have to get lower.
const LEAST_STEADY_PITCH: f32 = 19.0;
const MOST_STEADY_PITCH: f32 = 38.0;
/// The lowest row that holds a thread's number.
const LEAST_NUMBERED_PITCH: f32 = 12.25;
/// The lowest row whose words can have their numbers beside them, in turns.
const LEAST_STAGGERED_PITCH: f32 = 7.5;
/// Gaps get their labels only while the rows can stay this high.
const LEAST_PITCH_WITH_LABELS: f32 = 17.0;
const LEAST_PITCH: f32 = 1.5;
const PITCH_STEP: f32 = 0.25;

const SPACING_SHARE: f32 = 0.165;
const MOST_SPACING: f32 = 6.0;
const LABELLED_GAP: f32 = 16.0;
const THIN_GAP_SHARE: f32 = 0.25;
const LEAST_BAR_PITCH: f32 = 4.0;
const MOST_BAR_SHARE: f32 = 0.55;

const COLUMN_GAP: f32 = 16.0;
const LEAST_COLUMN_WIDTH: f32 = 145.0;
const MOST_COLUMNS: usize = 4;

/// The heights that a picture takes when it may choose, tried in turn.
const NATURAL_HEIGHT: f32 = 420.0;
const NATURAL_COMPACT_HEIGHT: f32 = 340.0;
const NATURAL_HEIGHT_STEP: f32 = 40.0;
const NATURAL_HEIGHT_TRIES: u8 = 14;

/// Limits that make several pictures share one scale. The default limits nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    least_columns: usize,
    /// The distance from row to row, which is kept if the rows fit.
    pitch: Option<f32>,
    least_slots: u64,
}

impl Default for Scale {
    fn default() -> Self {
        Self { least_columns: 1, pitch: None, least_slots: 0 }
    }
}

impl Scale {
    pub(super) fn at_any_height(self) -> Self {
        Self { pitch: None, ..self }
    }
}

/// The sizes of the things in the memory's frame.
#[derive(Clone, Copy, Debug)]
pub struct Metrics {
    pub columns: usize,
    /// From one row to the next.
    pub pitch: f32,
    /// From one level of bars to the next; zero if there is no room to hang bars under the rows.
    pub bar_pitch: f32,
    pub labelled_gaps: bool,
}

impl Metrics {
    /// The space between two rows.
    pub fn spacing(&self) -> f32 {
        (self.pitch * SPACING_SHARE).min(MOST_SPACING)
    }

    pub fn gap_above(&self, row: &Row) -> f32 {
        if row.folded == 0 {
            0.0
        } else if self.labelled_gaps {
            LABELLED_GAP
        } else {
            self.pitch * THIN_GAP_SHARE
        }
    }

    /// Whether a row's bars hang under it.
    pub fn hangs_bars(&self, row: &Row) -> bool {
        self.bar_pitch > 0.0 && row.levels() > 0
    }

    /// The room that a row takes, without the gap above it.
    fn height_of(&self, row: &Row) -> f32 {
        let bars = row.levels() as f32 * self.bar_pitch;
        let after_bars = if self.hangs_bars(row) { self.spacing() } else { 0.0 };
        self.pitch + bars + after_bars
    }

    /// Whether the rows fit columns of this height.
    fn fits(&self, rows: &[Row], height: f32) -> bool {
        let mut flow = Flow::new(self, height);
        rows.iter().all(|row| flow.place(self.gap_above(row), self.height_of(row)).is_some())
    }
}

/// Fills columns from the top, one after another.
struct Flow {
    columns: usize,
    height: f32,
    column: usize,
    y: f32,
}

impl Flow {
    fn new(metrics: &Metrics, height: f32) -> Self {
        // The last row needs no space under it.
        Self { columns: metrics.columns, height: height + metrics.spacing(), column: 0, y: 0.0 }
    }

    /// The column and the top of something this high, if there is room for it. At the top of a
    /// column it needs no gap above it, which keeps the columns' rows level.
    fn place(&mut self, gap: f32, height: f32) -> Option<(usize, f32)> {
        const ROUNDING: f32 = 0.01;
        self.y += gap;
        if self.y + height > self.height + ROUNDING {
            self.column += 1;
            self.y = 0.0;
        }
        let top = self.y;
        self.y += height;
        (self.column < self.columns && height <= self.height).then_some((self.column, top))
    }
}

#[derive(Clone, Debug)]
pub struct Placed {
    pub row: Row,
    /// The row's boxes, from the first to the last.
    pub rect: Rect,
}

/// The room at the sides of a column's rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gutters {
    pub left: f32,
    pub right: f32,
}

pub struct Layout {
    shape: RowShape,
    /// The line above the threads.
    pub heading: Rect,
    pub threads: Rect,
    zigzag: bool,
    /// The size of the threads' numbers.
    pub number_size: f32,
    /// Where the wires end: the banks and the rows.
    pub memory: Rect,
    pub banks: Option<Rect>,
    pub gutters: Gutters,
    pub metrics: Metrics,
    /// In the order of their addresses.
    pub rows: Vec<Placed>,
    /// Where narrow words are drawn again, enlarged.
    pub lens: Option<Rect>,
    pub caption: Option<Rect>,
    pub tally_heading: Rect,
    pub tally: Rect,
    /// How many sectors or wavefronts fill the tally's width.
    pub slots: u64,
}

impl Layout {
    pub fn new(trace: &Trace, options: Options, contents: &Contents, frame: Rect) -> Self {
        let mut room = frame.inset(MARGIN, MARGIN);
        let gutters_at = |column: f32| beside::gutters(trace, options, contents, frame.w, column);
        let outer = gutters_at(room.w);
        let within = |strip: Rect| Rect {
            x: strip.x + outer.left,
            w: strip.w - outer.left - outer.right,
            ..strip
        };

        let heading = within(room.take_top(TEXT_LINE));
        let thread_width = RowShape::SECTORS.span(heading, 0, LINE / WARP as u64).w;
        let zigzag = thread_width < LEAST_THREAD_WIDTH;
        let thread_height = (thread_width - 1.0).clamp(LEAST_THREAD_HEIGHT, MOST_THREAD_HEIGHT);
        let lines = if zigzag { 1.0 + ZIGZAG_DROP } else { 1.0 };
        let strip = room.take_top(thread_height * lines);
        // A zigzag needs all the width it can get, and its end threads stick out of their slots.
        let threads = if zigzag { strip.inset(thread_height / 4.0, 0.0) } else { within(strip) };
        let heading = Rect { y: heading.y, h: heading.h, ..if zigzag { strip } else { threads } };
        room.take_top(
            ((frame.h - HEIGHT_WITHOUT_WIRES) * WIRES_SHARE).clamp(LEAST_WIRES, MOST_WIRES),
        );

        let low = frame.h < LOW_PICTURE && frame.w >= WIDE_PICTURE;
        let (tally_heading, tally) = match options.reveal {
            Reveal::All if options.parts.sectors => place_tally(&mut room, frame.h, low),
            _ => Default::default(),
        };
        let caption = (frame.h >= VERY_LOW_PICTURE).then(|| room.take_bottom(TEXT_LINE + 2.0));
        room.take_bottom(MARGIN);

        let memory = room;
        let shared = trace.instruction.space == Space::Shared;
        let banks = shared.then(|| within(room.take_top(BANKS_HEIGHT)));
        // Columns of rows would break up the columns of banks.
        let most_columns = if shared { 1 } else { most_columns(room.w) };
        let metrics = fit(&contents.rows, options, room.h, most_columns);
        let column_width = (room.w + COLUMN_GAP) / metrics.columns as f32 - COLUMN_GAP;

        let mut layout = Self {
            shape: contents.shape,
            heading,
            threads,
            zigzag,
            number_size: numbers::size_for(thread_width),
            memory,
            banks,
            gutters: gutters_at(column_width),
            metrics,
            rows: Vec::new(),
            lens: None,
            caption,
            tally_heading,
            tally,
            slots: steady_slots(trace).max(contents.cost()).max(options.scale.least_slots),
        };
        layout.place_rows(contents, Rect { w: column_width, ..room });
        layout
    }

    /// Places the contents' rows, and fills the room that is left with untouched ones.
    fn place_rows(&mut self, contents: &Contents, first_column: Rect) {
        let metrics = self.metrics;
        let gutters = self.gutters;
        let width = first_column.w - gutters.left - gutters.right;
        let lens_height = lens::HEIGHT_IN_ROWS * metrics.pitch;
        let needed: f32 = contents.rows.iter().map(|row| metrics.height_of(row)).sum();
        let has_lens = metrics.columns == 1
            && self.banks.is_none()
            && metrics.pitch >= LEAST_STEADY_PITCH
            && needed + lens_height <= first_column.h
            && lens::helps(contents, width);

        let next = contents.rows.last().map_or(0, |row| row.start + self.shape.bytes);
        let fillers = (next..).step_by(self.shape.bytes as usize).map(Row::untouched);
        let mut flow = Flow::new(&metrics, first_column.h);
        for row in contents.rows.iter().cloned().chain(fillers) {
            let Some((column, top)) = flow.place(metrics.gap_above(&row), metrics.height_of(&row))
            else {
                break;
            };
            let x = first_column.x + column as f32 * (first_column.w + COLUMN_GAP) + gutters.left;
            let y = first_column.y + top;
            let placed = rect(x, y, width, metrics.pitch - metrics.spacing());
            if has_lens && !row.words.is_empty() {
                flow.place(0.0, lens_height);
                self.lens = Some(rect(x, placed.bottom(), width, lens_height));
            }
            self.rows.push(Placed { row, rect: placed });
        }
    }

    pub fn scale(&self) -> Scale {
        Scale {
            least_columns: self.metrics.columns,
            pitch: Some(self.metrics.pitch),
            least_slots: self.slots,
        }
    }

    /// Each thread stands over the word that it has in a perfect access.
    pub fn thread(&self, lane: usize) -> Rect {
        let boxes = self.shape.bytes / self.shape.box_bytes;
        let shape = RowShape { bytes: WARP as u64, box_bytes: WARP as u64 / boxes };
        let slot = shape.span(self.threads, lane as u64, 1);
        if !self.zigzag {
            return Rect::around(slot.centre(), (slot.w - 1.0).min(slot.h), slot.h);
        }
        let height = slot.h / (1.0 + ZIGZAG_DROP);
        let drop = if lane % 2 == 1 { height * ZIGZAG_DROP } else { 0.0 };
        let width = (2.0 * slot.w - 2.0).min(height);
        rect(slot.centre().0 - width / 2.0, slot.y + drop, width, height)
    }

    pub fn is_zigzag(&self) -> bool {
        self.zigzag
    }

    /// Where some bytes lie, if their row is drawn.
    pub fn span(&self, address: u64, bytes: u64) -> Option<Rect> {
        let start = self.shape.start_of(address);
        let index = self.rows.binary_search_by_key(&start, |placed| placed.row.start).ok()?;
        Some(self.shape.span(self.rows[index].rect, address - start, bytes))
    }

    /// Whether the tally's heading stands beside its strip, and not above it.
    pub fn has_low_tally(&self) -> bool {
        self.tally.y == self.tally_heading.y
    }
}

/// Takes the tally's heading and strip off the bottom of the room.
fn place_tally(room: &mut Rect, picture_height: f32, low: bool) -> (Rect, Rect) {
    let strip = room.take_bottom((picture_height * STRIP_SHARE).clamp(LEAST_STRIP, MOST_STRIP));
    if low {
        room.take_bottom(MARGIN);
        let heading = Rect { w: TALLY_HEADING_WIDTH, ..strip };
        (heading, Rect { x: heading.right(), w: strip.w - heading.w, ..strip })
    } else {
        (room.take_bottom(TEXT_LINE + MARGIN), strip)
    }
}

/// The most that one request of floats can cost, so that the tally keeps its scale.
fn steady_slots(trace: &Trace) -> u64 {
    let sectors_per_thread = match trace.gpu.generation() {
        _ if !trace.moves_whole_transfers() => 1,
        Generation::G80 => 1,
        // A segment stays 128 bytes long only while two threads share it.
        Generation::Gt200 => LINE / SECTOR / 2,
        _ => LINE / SECTOR,
    };
    WARP as u64 * sectors_per_thread
}

fn most_columns(width: f32) -> usize {
    (((width + COLUMN_GAP) / (LEAST_COLUMN_WIDTH + COLUMN_GAP)) as usize).clamp(1, MOST_COLUMNS)
}

/// The roomiest metrics at which the rows fit this height.
fn fit(rows: &[Row], options: Options, height: f32, most_columns: usize) -> Metrics {
    let spare = if options.form == Form::Full { 1.0 } else { 0.0 };
    let steady = (height / (STEADY_ROWS + spare)).clamp(LEAST_STEADY_PITCH, MOST_STEADY_PITCH);
    let steady = options.scale.pitch.unwrap_or(steady);
    let highest = |columns: usize, bar_pitch: f32, labelled_gaps: bool, least: f32| {
        let least = least.min(steady);
        let pitches = (0u16..).map(|step| steady - f32::from(step) * PITCH_STEP);
        let pitches = pitches.take_while(|&pitch| pitch > least).chain([least]);
        let mut tries = pitches.map(|pitch| Metrics { columns, pitch, bar_pitch, labelled_gaps });
        tries.find(|metrics| metrics.fits(rows, height))
    };
    let numbered = |bar_pitch: f32| {
        (options.scale.least_columns.min(most_columns)..=most_columns).find_map(|columns| {
            highest(columns, bar_pitch, true, LEAST_PITCH_WITH_LABELS)
                .or_else(|| highest(columns, bar_pitch, false, LEAST_NUMBERED_PITCH))
        })
    };
    let lowest =
        Metrics { columns: most_columns, pitch: LEAST_PITCH, bar_pitch: 0.0, labelled_gaps: false };
    let mut metrics = numbered(LEAST_BAR_PITCH)
        .or_else(|| numbered(0.0))
        .or_else(|| highest(most_columns, 0.0, false, LEAST_PITCH))
        .unwrap_or(lowest);

    // The bars take the room that the rows leave.
    while metrics.bar_pitch > 0.0 && metrics.bar_pitch < metrics.pitch * MOST_BAR_SHARE {
        let thicker = Metrics { bar_pitch: metrics.bar_pitch + PITCH_STEP, ..metrics };
        if !thicker.fits(rows, height) {
            break;
        }
        metrics = thicker;
    }
    metrics
}

pub fn natural_height(trace: &Trace, options: Options, contents: &Contents, width: f32) -> f32 {
    let least = match options.form {
        Form::Full => NATURAL_HEIGHT,
        Form::Compact => NATURAL_COMPACT_HEIGHT,
    };
    let least_pitch = match (options.reveal, trace.instruction.space) {
        // A worksheet's rows are written in.
        (Reveal::Nothing, _) => LEAST_STEADY_PITCH,
        (_, Space::Shared) => LEAST_STAGGERED_PITCH,
        _ => LEAST_NUMBERED_PITCH,
    };
    let options = Options { scale: Scale::default(), ..options };
    let comfortable = |height: &f32| {
        let metrics = Layout::new(trace, options, contents, rect(0.0, 0.0, width, *height)).metrics;
        let hides_bars =
            metrics.bar_pitch == 0.0 && contents.rows.iter().any(|row| row.levels() > 0);
        // An element of many requests has too many bars for any height.
        metrics.pitch >= least_pitch && !(hides_bars && contents.fetches.len() <= 4 * WARP)
    };
    let height = |step: u8| least + f32::from(step) * NATURAL_HEIGHT_STEP;
    if contents.only_request.is_some() {
        return least;
    }
    (0..NATURAL_HEIGHT_TRIES).map(height).find(comfortable).unwrap_or(height(NATURAL_HEIGHT_TRIES))
}
