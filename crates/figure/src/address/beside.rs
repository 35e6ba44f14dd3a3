//! What stands beside the rows: on the left their addresses, and on the right their cache lines,
//! or before Fermi the sizes of their transactions.

use model::{Event, LINE, Lanes, Op, Path as Route, SECTOR, Space, Trace};
use report::op_name;
use words::{capital, counted, hex};

use super::contents::{Contents, RowBar};
use super::layout::{Gutters, Placed};
use super::memory::{bar_place, box_radius};
use super::{Form, Options, Picture};
use crate::{
    Drawing, Font, Ink, Layer, Motion, Part, Path, Rect, SMALLEST_TYPE, Style, font, rect,
};

const NOTE: Font = font(SMALLEST_TYPE, Ink::Muted);
const ADDRESS: Font = NOTE.mono().end();
const HEADING: Font = font(SMALLEST_TYPE, Ink::Text).bold();
/// Between a row and what stands beside it.
const DISTANCE: f32 = 7.0;

/// The narrowest columns that have room for each kind of thing.
const COLUMN_WITH_OUTCOMES: f32 = 800.0;
const COLUMN_WITH_ADDRESSES: f32 = 330.0;
const COLUMN_WITH_LINES: f32 = 250.0;
/// On a phone the words need the room more than the addresses do.
const PICTURE_WITH_ADDRESSES: f32 = 420.0;

const LEAST_ADDRESS_GUTTER: f32 = 56.0;
const TAG_WIDTH: f32 = 24.0;
const OUTCOME_WIDTH: f32 = 48.0;
const WIDE_SLOTS: f32 = 48.0;
const NARROW_SLOTS: f32 = 34.0;
const MOST_LINE_HEIGHT: f32 = 20.0;

const LINE_BOX: Style = Layer::Ground.fill(Ink::Paper).outlined(Ink::Outline, 1.0);

/// The room beside a column of rows, in a picture of some width.
pub fn gutters(
    trace: &Trace,
    options: Options,
    contents: &Contents,
    picture: f32,
    column: f32,
) -> Gutters {
    if options.form == Form::Compact {
        return Gutters::default();
    }
    // Fillers follow the last row, and may need one more digit.
    let last = contents.rows.last().map_or(0, |row| row.start + 32 * contents.shape.bytes);
    let left = if picture >= PICTURE_WITH_ADDRESSES && column >= COLUMN_WITH_ADDRESSES {
        (ADDRESS.width(&row_name(trace, last)) + DISTANCE).max(LEAST_ADDRESS_GUTTER)
    } else {
        0.0
    };
    let right = if trace.is_banked() || !options.parts.lines || column < COLUMN_WITH_LINES {
        0.0
    } else if column < COLUMN_WITH_OUTCOMES {
        DISTANCE + NARROW_SLOTS
    } else {
        2.0 * DISTANCE + TAG_WIDTH + WIDE_SLOTS + OUTCOME_WIDTH
    };
    Gutters { left, right }
}

/// A row of local memory holds one word of every thread's array.
fn row_name(trace: &Trace, start: u64) -> String {
    match trace.instruction.space {
        Space::Local => format!("word {}", start / LINE),
        _ => hex(start),
    }
}

pub fn draw(drawing: &mut Drawing, picture: &Picture) {
    let gutters = picture.layout.gutters;
    if gutters.left > 0.0 {
        draw_addresses(drawing, picture);
        draw_requests(drawing, picture);
    }
    if gutters.right == 0.0 || picture.moment.event.is_none() {
        return;
    }
    let cache = picture.trace.path.first_cache();
    for placed in &picture.layout.rows {
        let row = placed.rect;
        let room = Rect { x: row.right() + DISTANCE, w: gutters.right - DISTANCE, ..row };
        let made = placed.row.bars.iter().filter(|bar| bar.fetch < picture.moment.fetched);
        let made: Vec<&RowBar> = made.collect();
        match cache {
            Some(cache) => draw_line(drawing, picture, placed, &made, cache, room),
            None => draw_sizes(drawing, &made, room),
        }
    }
    let wordings = match (picture.trace.path, cache) {
        (Route::ReadOnly, _) => ["Read-only cache".to_owned(), "Cache".to_owned()],
        (_, Some(cache)) => [format!("{cache} cache lines"), format!("{cache} line")],
        (_, None) => ["Transactions".to_owned(), "Bytes".to_owned()],
    };
    let memory = picture.layout.memory;
    let wide = gutters.right > DISTANCE + NARROW_SLOTS;
    let x = memory.right() - gutters.right + if wide { 2.0 * DISTANCE } else { DISTANCE / 3.0 };
    let heading =
        HEADING.fitting(memory.right() + DISTANCE / 2.5 - x, &wordings).unwrap_or_default();
    drawing.text(HEADING, (x, memory.y - SMALLEST_TYPE * 0.8), heading);
}

fn draw_addresses(drawing: &mut Drawing, picture: &Picture) {
    let layout = &picture.layout;
    let heading_at = match layout.banks {
        Some(banks) => (layout.memory.x, banks.y + SMALLEST_TYPE * 0.7),
        None => (layout.memory.x, layout.memory.y - SMALLEST_TYPE * 0.8),
    };
    drawing.text(HEADING, heading_at, if layout.banks.is_some() { "Banks" } else { "Memory" });
    if !picture.options.parts.addresses {
        return;
    }

    // Low rows share the room for one address among several.
    let every = ((SMALLEST_TYPE / layout.metrics.pitch).ceil() as usize).next_power_of_two();
    for placed in layout.rows.iter().step_by(every) {
        let at = (placed.rect.x - DISTANCE, placed.rect.centre().1);
        if picture.contents.anonymous {
            let y = placed.rect.bottom();
            let start = (placed.rect.x - layout.gutters.left, y);
            drawing.line(Layer::Ground.stroke(Ink::Outline, 1.0), start, (at.0, y));
        } else {
            drawing.text(ADDRESS, at, &row_name(picture.trace, placed.row.start));
        }
    }
}

/// Names each level of bars by its request, where an element takes several and each has one level.
fn draw_requests(drawing: &mut Drawing, picture: &Picture) {
    let Picture { layout, contents, trace, .. } = picture;
    if trace.served.len() == 1 || layout.metrics.bar_pitch < SMALLEST_TYPE {
        return;
    }
    for placed in layout.rows.iter().filter(|placed| placed.row.levels() == trace.served.len()) {
        let bars = &placed.row.bars;
        if bars.iter().any(|bar| bar.level != contents.fetches[bar.fetch].request) {
            continue;
        }
        for level in bars.chunk_by(|a, b| a.level == b.level) {
            let y = bar_place(picture, placed, &level[0]).centre().1;
            let name = [format!("{} {}", op_name(trace.instruction.op), level[0].level + 1)];
            let name = NOTE.fitting(layout.gutters.left - DISTANCE, &name).unwrap_or_default();
            drawing.text(NOTE.end(), (placed.rect.x - DISTANCE, y), name);
        }
    }
}

/// "128 B", "64 + 32 B" or "8 × 32 B".
fn draw_sizes(drawing: &mut Drawing, made: &[&RowBar], room: Rect) {
    let sizes: Vec<String> = made.iter().map(|made| made.bar.bytes.to_string()).collect();
    let Some(first) = sizes.first() else { return };
    let sum = if sizes.len() > 1 && sizes.iter().all(|size| size == first) {
        format!("{} × {first}", sizes.len())
    } else {
        sizes.join(" + ")
    };
    let total: u64 = made.iter().map(|made| made.bar.bytes).sum();
    let wide = room.w > NARROW_SLOTS;
    let x = if wide { room.x + DISTANCE } else { room.x };
    // A narrow column has its unit in its heading.
    let wordings = [format!("{sum} B"), format!("{total} B"), total.to_string()];
    let text = NOTE.fitting(room.right() - x, &wordings[if wide { 0 } else { 2 }..]);
    if room.h >= NOTE.bounds((0.0, 0.0), "").h - 1.0 {
        drawing.text(NOTE, (x, room.centre().1), text.unwrap_or_default());
    }
}

/// A cache line: its tag, and a slot for each sector, filled on a miss and ticked on a hit.
fn draw_line(
    drawing: &mut Drawing,
    picture: &Picture,
    placed: &Placed,
    made: &[&RowBar],
    cache: &str,
    room: Rect,
) {
    let moment = &picture.moment;
    let tag = placed.row.start / LINE;
    let wide = room.w > NARROW_SLOTS;
    let height = room.h.min(MOST_LINE_HEIGHT);
    let y = room.centre().1 - height / 2.0;
    let whole = if wide {
        rect(room.x + DISTANCE, y, TAG_WIDTH + WIDE_SLOTS, height)
    } else {
        rect(room.x, y, NARROW_SLOTS, height)
    };
    let radius = box_radius(whole);
    let looked_up = matches!(moment.event, Some(Event::Tag(line)) if line.line == tag);
    if made.is_empty() && !looked_up {
        drawing.rect(Layer::Ground.stroke(Ink::Faint, 1.0), whole, radius);
        return;
    }
    drawing.rect(LINE_BOX, whole, radius);
    if looked_up {
        drawing.rect(Layer::Lines.stroke(Ink::Text, 2.2), whole, radius);
    }

    let tag_width = if wide { TAG_WIDTH } else { 0.0 };
    let padding = (height / 8.0).min(2.5);
    let slots =
        Rect { x: whole.x + tag_width, w: whole.w - tag_width, ..whole }.inset(1.5, padding);
    for offset in picture.contents.shape.boxes() {
        let slot = slots.slice(offset as f32, SECTOR as f32, LINE as f32).inset(0.8, 0.0);
        drawing.rect(Layer::Hatch.fill(Ink::Untouched), slot, 1.5);
        let address = placed.row.start + offset;
        let Some(last) = made.iter().rfind(|made| made.bar.range().contains(&address)) else {
            continue;
        };
        let fresh = moment.fresh.contains(&last.fetch);
        drawing.with_motion(moment.motion_if(fresh && !last.bar.hit, Motion::Fade), |drawing| {
            drawing.rect(Layer::Marks.fill(Ink::Muted), slot, 1.5);
        });
        if last.bar.hit {
            let tick = Path::tick(slot.centre(), slot.w.min(slot.h) * 0.7);
            drawing.path(Layer::Lines.stroke(Ink::Paper, 1.4), tick);
        }
    }

    let outcomes = outcomes(picture, made);
    if wide && height >= NOTE.bounds((0.0, 0.0), "").h - 1.0 {
        let y = whole.centre().1;
        let tag = [tag.to_string()];
        let tag = NOTE.fitting(TAG_WIDTH, &tag).unwrap_or_default();
        drawing.text(NOTE.middle(), (whole.x + TAG_WIDTH / 2.0 + 1.0, y), tag);
        let outcome = NOTE.fitting(OUTCOME_WIDTH - 4.0, &outcomes).unwrap_or_default();
        drawing.text(NOTE, (whole.right() + 5.0, y), outcome);
    }
    let fetches = &picture.contents.fetches;
    let lanes = made.iter().fold(0, |lanes: Lanes, made| lanes | fetches[made.fetch].lanes);
    let name = format!(
        "{} line {tag}: {}",
        capital(cache),
        outcomes.first().map_or("empty", String::as_str)
    );
    drawing.spot(Part::CacheLine, whole, lanes, name);
}

/// What has happened to a line, from the longest wording to the shortest.
fn outcomes(picture: &Picture, made: &[&RowBar]) -> Vec<String> {
    let hits = made.iter().filter(|made| made.bar.hit).count() as u64;
    let misses = made.len() as u64 - hits;
    if made.is_empty() {
        Vec::new()
    } else if picture.trace.instruction.op != Op::Load {
        vec!["written".into()]
    } else if hits == 0 {
        vec!["miss".into()]
    } else {
        let hits = counted(hits, "hit");
        vec![format!("{}, {hits}", counted(misses, "miss")), hits]
    }
}
