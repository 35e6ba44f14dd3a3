//! The rows of memory: their boxes, what is fetched of them, and the wanted words.

use model::{Count, Event, Op, SECTOR, Space, lowest_lane};
use words::{bytes, capital, hex, listed};

use super::contents::{Bar, RowBar, Word};
use super::layout::Placed;
use super::numbers::{self, Mark, Tone};
use super::{Picture, lens};
use crate::{Drawing, Ink, Layer, Motion, Part, Rect, SMALLEST_TYPE, Style, font};

pub const BOX_RADIUS: f32 = 3.5;
/// Lower boxes come by the hundred, and their corners and grey outlines would take the browser a
/// third of a frame.
pub const LEAST_DETAILED_HEIGHT: f32 = 14.5;
/// The outline that makes one transaction of several boxes.
const TRANSACTION: Style = Layer::Lines.stroke(Ink::Muted, 1.1);
const PENDING_BAR: Style = Layer::Ground.stroke(Ink::Faint, 1.0);
const FOLD: Style = Layer::Wires.stroke(Ink::Outline, 1.0).dashed("3 7");

pub fn draw(drawing: &mut Drawing, picture: &Picture) {
    let Picture { layout, moment, .. } = picture;
    let band = Rect { y: layout.threads.bottom(), ..layout.memory };
    drawing.spot(Part::Wires, Rect { h: layout.memory.y - band.y, ..band }, 0, String::new());

    let has_queues = picture.trace.instruction.space == Space::Shared
        && picture.trace.tally()[Count::Conflicts] > 0;
    let mut marks = Vec::new();
    for placed in &layout.rows {
        drawing.spot(Part::Chunk(placed.row.start), placed.rect, 0, String::new());
        draw_fold(drawing, picture, placed);
        if picture.options.parts.sectors {
            draw_fetches(drawing, picture, placed);
        } else {
            draw_places(drawing, picture, placed);
        }
        let issued = placed.row.words.iter().filter(|word| word.request < moment.issued);
        let mark = |word: &Word| {
            let place = span(picture, placed, word.address, word.bytes);
            drawing.spot(Part::Word, place, word.lanes, word_name(word));
            let shape = picture.contents.shape;
            let home = span(
                picture,
                placed,
                word.address / shape.box_bytes * shape.box_bytes,
                shape.box_bytes,
            );
            // A number beside a queue would make an idle bank look busy.
            let room = if has_queues { place } else { placed.rect };
            Mark { home, ..draw_word(drawing, picture, word, place, room) }
        };
        marks.push(issued.map(mark).collect());
    }
    marks.extend(lens::draw(drawing, picture));
    let mut rows = layout.memory;
    rows.take_top(layout.banks.map_or(0.0, |banks| banks.h));
    numbers::draw(drawing, &marks, rows);
}

fn span(picture: &Picture, placed: &Placed, address: u64, bytes: u64) -> Rect {
    picture.contents.shape.span(placed.rect, address - placed.row.start, bytes)
}

fn draw_fold(drawing: &mut Drawing, picture: &Picture, placed: &Placed) {
    let metrics = picture.layout.metrics;
    if placed.row.folded == 0 {
        return;
    }
    let row = placed.rect;
    let y = row.y - (metrics.gap_above(&placed.row) + metrics.spacing()) / 2.0;
    drawing.line(FOLD, (row.x, y), (row.right(), y));
    if metrics.labelled_gaps {
        let label = font(SMALLEST_TYPE, Ink::Muted).middle();
        let text = format!("{} untouched", bytes(placed.row.folded));
        drawing.patch(label, (row.centre().0, y), &text);
    }
}

fn draw_fetches(drawing: &mut Drawing, picture: &Picture, placed: &Placed) {
    if picture.trace.instruction.space != Space::Shared {
        draw_boxes(drawing, picture, placed);
    }
    for bar in &placed.row.bars {
        if bar.fetch < picture.moment.fetched {
            draw_bar(drawing, picture, placed, bar);
        } else if picture.layout.metrics.hangs_bars(&placed.row) {
            drawing.rect(PENDING_BAR, bar_place(picture, placed, bar), BOX_RADIUS);
        }
    }
}

/// The row as a programmer thinks of it: a place for each word, and nothing larger.
fn draw_places(drawing: &mut Drawing, picture: &Picture, placed: &Placed) {
    let shape = picture.contents.shape;
    let width = picture.trace.instruction.width;
    for offset in (0..shape.bytes).step_by(width.into()) {
        draw_untouched(drawing, shape.span(placed.rect, offset, width.into()).inset(1.0, 0.0));
    }
}

/// The row's boxes: grey, or hatched where they have been fetched and hold waste.
fn draw_boxes(drawing: &mut Drawing, picture: &Picture, placed: &Placed) {
    let shape = picture.contents.shape;
    let in_row = !picture.layout.metrics.hangs_bars(&placed.row);
    for offset in shape.boxes() {
        let place = shape.span(placed.rect, offset, shape.box_bytes);
        let address = placed.row.start + offset;
        let made =
            placed.row.bars.iter().filter(|bar| in_row && bar.fetch < picture.moment.fetched);
        let wasteful = made.filter(|bar| bar.bar.range().contains(&address)).find(|bar| {
            // A sector has a bit for each of its 32 bytes.
            (bar.bar.wanted >> (address - bar.bar.address)) as u32 != u32::MAX
        });
        match wasteful {
            Some(bar) => draw_waste(drawing, picture, bar.fetch, place),
            None => draw_untouched(drawing, place),
        }
    }
}

pub fn box_radius(place: Rect) -> f32 {
    if place.h >= LEAST_DETAILED_HEIGHT { BOX_RADIUS } else { 0.0 }
}

fn draw_untouched(drawing: &mut Drawing, place: Rect) {
    if place.h >= LEAST_DETAILED_HEIGHT {
        drawing.rect(Style::UNTOUCHED, place, BOX_RADIUS);
    } else {
        drawing.rect(Layer::Ground.fill(Ink::Faint).faded(0.75), place.inset(0.0, -0.25), 0.0);
    }
}

/// A box of waste. In the last beat it drops away, and then comes back as the record.
pub fn draw_waste(drawing: &mut Drawing, picture: &Picture, fetch: usize, place: Rect) {
    let moment = &picture.moment;
    let motion = if moment.is(Event::Done) {
        moment.motion_if(true, Motion::Late)
    } else {
        moment.motion_if(moment.fresh.contains(&fetch), Motion::Fade)
    };
    if motion != Motion::Still {
        draw_untouched(drawing, place);
    }
    let radius = box_radius(place);
    if motion == Motion::Late {
        drawing.with_motion(Motion::Fall, |drawing| drawing.rect(Style::WASTE, place, radius));
    }
    drawing.with_motion(motion, |drawing| drawing.rect(Style::WASTE, place, radius));
}

/// Where a fetch is drawn: on its row's boxes, or under them.
pub fn bar_place(picture: &Picture, placed: &Placed, bar: &RowBar) -> Rect {
    let metrics = picture.layout.metrics;
    let boxes = span(picture, placed, bar.bar.address, bar.bar.bytes);
    if !metrics.hangs_bars(&placed.row) {
        return boxes;
    }
    let spacing = (metrics.bar_pitch * 0.25).clamp(1.5, 3.0);
    let y = boxes.bottom() + spacing + bar.level as f32 * metrics.bar_pitch + 1.0;
    Rect { y, h: metrics.bar_pitch - spacing, ..boxes }
}

fn draw_bar(drawing: &mut Drawing, picture: &Picture, placed: &Placed, row_bar: &RowBar) {
    let RowBar { fetch, bar, .. } = *row_bar;
    let metrics = picture.layout.metrics;
    let place = bar_place(picture, placed, row_bar);
    let arrival = picture.moment.motion_if(picture.moment.fresh.contains(&fetch), Motion::Fade);
    if metrics.hangs_bars(&placed.row) {
        if bar.wanted_bytes() < bar.bytes {
            draw_waste(drawing, picture, fetch, place);
        }
        drawing.with_motion(arrival, |drawing| {
            for run in bar.wanted_runs() {
                let Rect { x, w, .. } = span(picture, placed, run.start, run.end - run.start);
                drawing.rect(Style::WANTED, Rect { x, w, ..place }.inset(0.0, -0.5), 1.5);
            }
        });
    } else if picture.trace.moves_whole_transfers() && bar.bytes > SECTOR {
        // It keeps clear of the outline of the row below.
        let reach = (metrics.spacing() / 2.0 - 1.0).clamp(0.0, 1.8);
        let outline = place.inset(-reach, -reach);
        drawing.with_motion(arrival, |drawing| {
            drawing.rect(TRANSACTION, outline, box_radius(place) + reach);
        });
    }
    let lanes = picture.contents.fetches[fetch].lanes;
    drawing.spot(Part::Transfer, place, lanes, bar_name(picture, &bar));
}

/// Draws a word, and returns what its number needs to know.
pub fn draw_word(
    drawing: &mut Drawing,
    picture: &Picture,
    word: &Word,
    place: Rect,
    row: Rect,
) -> Mark {
    let moment = &picture.moment;
    let tone = match (moment.has_fetched(word), word.waits) {
        (false, _) => Tone::Asked,
        (true, false) => Tone::Fetched,
        (true, true) => Tone::Waited,
    };
    let fresh = word.fetch.is_some_and(|fetch| moment.fresh.contains(&fetch));
    let writes = picture.trace.instruction.op != Op::Load;
    let motion = if tone == Tone::Asked {
        moment.motion_if(moment.is(Event::Issue) && word.request == moment.request, Motion::Late)
    } else {
        let from = picture.layout.thread(lowest_lane(word.lanes));
        moment.motion_if(fresh && writes, Motion::Travel { from, to: place, delay: 0 })
    };
    let outlined = place.inset((place.w / 8.0).min(1.0), 0.0);
    let radius = box_radius(place).min(place.w / 5.0);
    if tone != Tone::Asked && motion != Motion::Still {
        drawing.with_motion(Motion::Early, |drawing| {
            drawing.rect(Tone::Asked.style(), outlined, radius)
        });
    }
    // A solid word reaches over its box's outline, and leaves a hairline to its neighbours.
    let drawn = if tone == Tone::Fetched { place.inset(0.35, -0.5) } else { outlined };
    drawing.with_motion(motion, |drawing| drawing.rect(tone.style(), drawn, radius));
    Mark { motion, ..Mark::new(place, row, word.lanes, tone) }
}

pub fn word_name(word: &Word) -> String {
    let threads = capital(&listed(word.lanes, "thread"));
    format!("{threads}: {} at {}", bytes(word.bytes), hex(word.address))
}

pub fn bar_name(picture: &Picture, bar: &Bar) -> String {
    let unit = report::grain_name(picture.grain());
    let address = hex(bar.address);
    format!("{} at {address}: {} of {} wanted", capital(unit), bar.wanted_bytes(), bytes(bar.bytes))
}
