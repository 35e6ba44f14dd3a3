//! A one-dimensional array: a strip of elements, wrapped if it is long.

use std::ops::Range;

use words::whole;

use super::ribbon::{DONE, GROUND, Ribbon};
use super::{Item, NOTE, Places, label_if_clear, structs};
use crate::{Drawing, Ink, Layer, Rect, Style, rect};

/// A line of the strip with the indices above it.
pub const LINE_HEIGHT: f32 = 34.0;
const TALLEST_LINE: f32 = 52.0;
/// The most of its line's height that the elements take.
const RIBBON_SHARE: f32 = 0.56;
/// Beside another view, a line is at most this high for its width.
const SHARED_LINE_SHARE: f32 = 0.135;
const INDEX_HEIGHT: f32 = 15.0;
const MOST_LINES: u64 = 8;
/// The block is shown whole as long as its elements are this wide.
const LEAST_CELL: f32 = 2.6;
const LEAST_PER_LINE: u64 = 32;
/// The bar that shows where the window lies among all that the block touches.
const OVERVIEW_HEIGHT: f32 = 11.0;
const LENS: Style = Layer::Top.stroke(Ink::Text, 1.2);
const TICK: Style = Layer::Ground.stroke(Ink::UntouchedEdge, 1.0);

pub fn draw(drawing: &mut Drawing, item: &Item, mut body: Rect) -> Places {
    let size = item.panel.array.element_size;
    let elements = |bytes: Range<u64>| bytes.start / size..bytes.end.div_ceil(size);
    let block = elements(item.panel.touched.extent().unwrap_or(0..size));
    let start = item.panel.latest.iter().map(|word| word.start).min();
    let end = item.panel.latest.iter().map(|word| word.end).max();
    let needed = start.zip(end).map_or(block.clone(), |(start, end)| elements(start..end));

    let shared = item.shared_line(body.w).map(|bytes| (bytes / size).max(1));
    let window = Window::of(&block, &needed, shared.unwrap_or(LEAST_PER_LINE), body);
    if window.start > block.start || window.end() < block.end {
        let shown = window.start.max(block.start)..window.end().min(block.end);
        if body.h >= LINE_HEIGHT + OVERVIEW_HEIGHT && !shown.is_empty() {
            overview(drawing, item, body.take_top(OVERVIEW_HEIGHT), &block, &shown);
        }
    }
    let (lines, tallest, length) = if shared.is_some() {
        // Beside structs, the lines are as high as theirs, and the untouched rest fills the room.
        let tallest = structs::TALLEST_LINE.min(body.w * SHARED_LINE_SHARE);
        (window.lines.max((body.h / tallest) as u64), tallest, u64::MAX)
    } else {
        (window.lines, TALLEST_LINE, item.panel.array.known_length.max(needed.end))
    };
    let line_height = (body.h / lines as f32).min(tallest);
    let mut places = Places::default();
    for line in 0..lines {
        let first = window.start + line * window.per_line;
        let count = window.per_line.min(length.saturating_sub(first));
        if count == 0 {
            break;
        }
        let top = body.y + line as f32 * line_height + INDEX_HEIGHT;
        let width = body.w * count as f32 / window.per_line as f32;
        let ribbon = Ribbon {
            rect: rect(
                body.x,
                top,
                width,
                (line_height - INDEX_HEIGHT - 3.0).min(RIBBON_SHARE * tallest),
            ),
            bytes: first * size..(first + count) * size,
        };
        ribbon.draw(drawing, item, &mut places, true);
        ribbon.rule(drawing, size, ribbon.rect.bottom());
        number(drawing, &ribbon, size, window.per_line, body);
    }
    places
}

struct Window {
    start: u64,
    per_line: u64,
    lines: u64,
}

impl Window {
    /// As much of the block as can be told apart, and at any rate all that is needed.
    fn of(block: &Range<u64>, needed: &Range<u64>, least_per_line: u64, body: Rect) -> Self {
        let most_lines = ((body.h / LINE_HEIGHT) as u64).clamp(1, MOST_LINES);
        let densest = 1 << ((body.w / LEAST_CELL) as u64).max(LEAST_PER_LINE).ilog2();
        let covering = |range: &Range<u64>| {
            let mut per_line = least_per_line;
            loop {
                // Starting on a round index keeps the numbers easy, but may cost a doubling.
                let round = (per_line / 8).max(LEAST_PER_LINE / 4);
                let start = range.start - range.start % round;
                let lines = (range.end - start).div_ceil(per_line).max(1);
                if lines <= most_lines {
                    return Self { start, per_line, lines };
                }
                per_line *= 2;
            }
        };
        let all = covering(&(block.start.min(needed.start)..block.end.max(needed.end)));
        let least = covering(needed);
        if all.per_line <= densest.max(least.per_line) {
            return all;
        }
        let per_line = least.per_line.max(densest / 2);
        let lines = least.lines.max(1 << most_lines.ilog2());
        let page = per_line * lines;
        let start = needed.start - needed.start % page;
        let start = if needed.end <= start + page { start } else { least.start };
        Self { start, per_line, lines }
    }

    fn end(&self) -> u64 {
        self.start + self.per_line * self.lines
    }
}

fn number(drawing: &mut Drawing, ribbon: &Ribbon, size: u64, per_line: u64, body: Rect) {
    let first_label = drawing.labels.len();
    let marks = if body.w < 420.0 { 2 } else { 4 };
    for offset in ribbon.bytes.clone().step_by((per_line.div_ceil(marks) * size) as usize) {
        let x = ribbon.x_of(offset) + 0.5;
        let index = whole(offset / size);
        if x + 4.0 + NOTE.width(&index) <= body.right() {
            drawing.line(TICK, (x, ribbon.rect.y - 11.0), (x, ribbon.rect.y));
            label_if_clear(drawing, first_label, NOTE, (x + 4.0, ribbon.rect.y - 7.0), &index);
        }
    }
}

fn overview(
    drawing: &mut Drawing,
    item: &Item,
    frame: Rect,
    block: &Range<u64>,
    shown: &Range<u64>,
) {
    let size = item.panel.array.element_size;
    let bar = Ribbon {
        rect: rect(frame.x + 2.0, frame.y + 2.0, frame.w - 4.0, 4.0),
        bytes: block.start * size..block.end * size,
    };
    drawing.rect(GROUND, bar.rect, 0.0);
    let mut reached = f32::MIN;
    for run in item.panel.touched.runs() {
        let at = bar.rect_of(run, false).at_least((2.0, 0.0));
        if at.right() >= reached + 1.0 {
            reached = at.right();
            drawing.rect(DONE, at, 0.0);
        }
    }
    let lens = bar.rect_of(&(shown.start * size..shown.end * size), false);
    drawing.rect(LENS, lens.at_least((4.0, 8.0)), 1.0);
}
