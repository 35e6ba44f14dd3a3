//! One access on every generation: a row for each, with where it fetches and how much that comes
//! to.

use engine::{Comparison, CostUnit, Side};
use report::exhibit;

use super::strip::Strip;
use super::{ACROSS, bill, counters, ink_of};
use crate::legend::{self, Swatch};
use crate::{Drawing, Font, Ink, Layer, Part, Rect, SMALLEST_TYPE, font};

/// The lowest room in which every row still has two lines of text.
pub const LEAST_HEIGHT: f32 = 260.0;
const NAME: Font = font(SMALLEST_TYPE + 2.0, Ink::Text).bold();
const COST: Font = font(SMALLEST_TYPE + 2.0, Ink::Text).bold();
const NOTE: Font = font(SMALLEST_TYPE, Ink::Muted);
const TEXT_LINE: f32 = 16.0;
const HEADINGS_HEIGHT: f32 = 22.0;

const NATURAL_ROW: f32 = 54.0;
const MOST_ROW: f32 = 84.0;
/// Above and below what a row holds.
const ROW_PADDING: f32 = 4.0;
const BILL_HEIGHT: f32 = 18.0;
const COLUMN_SPACE: f32 = 22.0;
const TEXT_SPACE: f32 = 8.0;
/// The strip's share of the width that it divides with the bill.
const STRIP_SHARE: f32 = 0.52;
/// The counters get a column of this width, if the figure is as wide as the second.
const COUNTERS_WIDTH: f32 = 420.0;
const WITH_COUNTERS: f32 = 1120.0;
const USUAL_COUNTERS: usize = 2;

/// In a narrow figure each row stacks its name, its strip and its bill.
const STACKED_NAME: f32 = 24.0;
const STACKED_STRIP: f32 = 36.0;
const STACKED_BILL: f32 = 36.0;

pub fn natural_height(comparison: &Comparison, width: f32) -> f32 {
    let row = if width >= ACROSS {
        NATURAL_ROW
    } else {
        let strip = if Strip::of(comparison).is_some() { STACKED_STRIP } else { 0.0 };
        STACKED_NAME + strip + STACKED_BILL + 2.0 * ROW_PADDING
    };
    HEADINGS_HEIGHT + row * comparison.sides.len() as f32
}

pub fn draw(drawing: &mut Drawing, comparison: &Comparison, mut frame: Rect) {
    let headings = frame.take_top(HEADINGS_HEIGHT);
    let is_wide = frame.w >= ACROSS;
    let mut height = frame.h / comparison.sides.len().max(1) as f32;
    let least_for_counters = counters::MOST as f32 * counters::LEAST_LINE_HEIGHT + ROW_PADDING;
    let table = Table::new(comparison, frame.w >= WITH_COUNTERS && height >= least_for_counters);
    if is_wide {
        height = height.min(MOST_ROW);
        table.draw_headings(drawing, table.columns(headings));
    } else {
        table.draw_key(drawing, headings);
    }
    for (number, side) in comparison.sides.iter().enumerate() {
        let row = frame.take_top(height);
        drawing.line(Layer::Ground.stroke(Ink::Faint, 1.0), (row.x, row.y), (row.right(), row.y));
        let name = format!("{}: {}", table.names[number], report::verdict(&side.warp).sentence);
        drawing.spot(Part::Side(number), row, 0, name);
        let inside = row.inset(0.0, ROW_PADDING);
        let cells = if is_wide { table.columns(inside) } else { table.stacked(inside) };
        table.draw_row(drawing, number, cells);
    }
}

/// The places of a row's parts.
struct Cells {
    name: Rect,
    strip: Rect,
    bill: Rect,
    counters: Option<Rect>,
}

struct Table<'a> {
    comparison: &'a Comparison,
    names: Vec<String>,
    strip: Option<Strip>,
    has_counters: bool,
    scale: bill::Scale,
    /// The widths of the widest name and the widest cost, with the notes under them.
    name_width: f32,
    cost_width: f32,
}

impl<'a> Table<'a> {
    fn new(comparison: &'a Comparison, has_counters: bool) -> Self {
        let names = report::comparison::names(comparison);
        let mut name_width: f32 = 0.0;
        let mut cost_width: f32 = 0.0;
        for (side, name) in comparison.sides.iter().zip(&names) {
            name_width =
                name_width.max(NAME.width(name)).max(NOTE.width(&exhibit::side_note(side)));
            let [cost, note] = exhibit::side_cost(side);
            cost_width = cost_width.max(COST.width(&cost)).max(NOTE.width(&note));
        }
        let costs = comparison.sides.iter().map(|side| side.warp.cost());
        let needed = costs.filter(|cost| cost.unit == CostUnit::Wavefronts).map(|cost| cost.useful);
        Self {
            scale: bill::Scale { greatest: comparison.greatest_cost(), least_needed: needed.min() },
            comparison,
            names,
            strip: Strip::of(comparison),
            has_counters,
            name_width,
            cost_width,
        }
    }

    fn columns(&self, mut row: Rect) -> Cells {
        let counters = self.has_counters.then(|| {
            row.w -= COUNTERS_WIDTH + COLUMN_SPACE;
            Rect { x: row.right() + COLUMN_SPACE, w: COUNTERS_WIDTH, ..row }
        });
        let mut take = |width: f32| {
            let cell = Rect { w: width, ..row };
            if width > 0.0 {
                row.x += width + COLUMN_SPACE;
                row.w -= width + COLUMN_SPACE;
            }
            (cell, row)
        };
        let (name, rest) = take(self.name_width);
        let (strip, bill) = take(if self.strip.is_some() { rest.w * STRIP_SHARE } else { 0.0 });
        Cells { name, strip, bill, counters }
    }

    fn stacked(&self, mut row: Rect) -> Cells {
        let name = row.take_top(STACKED_NAME);
        let bill = row.take_bottom(STACKED_BILL);
        Cells { name, strip: row.inset(0.0, 1.0), bill, counters: None }
    }

    fn draw_headings(&self, drawing: &mut Drawing, cells: Cells) {
        let mut heading = |cell: Rect, wordings: &[String]| {
            let text = NOTE.fitting(cell.w, wordings).unwrap_or_default();
            drawing.text(NOTE, (cell.x, cell.centre().1), text);
        };
        if let Some(strip) = &self.strip {
            heading(cells.strip, &exhibit::strip_heading(strip.chunks()));
        }
        if let Some(cell) = cells.counters {
            heading(cell, &[exhibit::COUNTERS_HEADING.to_owned()]);
        }
        self.draw_key(drawing, cells.bill);
    }

    fn draw_key(&self, drawing: &mut Drawing, cell: Rect) {
        let least_needed = self.scale.least_needed;
        let [heading, wanted, waste] =
            if least_needed.is_some() { exhibit::WAVEFRONTS_KEY } else { exhibit::BYTES_KEY };
        let mut entries = vec![
            (Swatch::Note, heading),
            (Swatch::Solid(Ink::Wanted), wanted),
            (Swatch::Hatched, waste),
        ];
        let needs_more = |side: &Side| least_needed.is_some_and(|it| side.warp.cost().useful > it);
        if self.comparison.sides.iter().any(needs_more) {
            entries.push((Swatch::Empty, exhibit::SURPLUS_KEY));
        }
        let wordings = [&entries[..], &entries[1..], &entries[1..3]];
        let fitting = wordings.into_iter().find(|entries| legend::width(entries) <= cell.w);
        legend::draw_line(drawing, (cell.x, cell.centre().1), fitting.unwrap_or(&entries[1..3]));
    }

    fn draw_row(&self, drawing: &mut Drawing, number: usize, cells: Cells) {
        let side = &self.comparison.sides[number];
        self.draw_name(drawing, side, &self.names[number], cells.name);
        if let Some(strip) = &self.strip {
            strip.draw(drawing, &side.warp.trace, cells.strip);
        }

        let cost = side.warp.cost();
        let middle = cells.bill.centre().1;
        let width = cells.bill.w - self.cost_width - TEXT_SPACE;
        let track = Rect { y: middle - BILL_HEIGHT / 2.0, w: width, h: BILL_HEIGHT, ..cells.bill };
        let end = bill::draw(drawing, cost, self.scale, track);
        let [amount, note] = exhibit::side_cost(side);
        let at = (end + TEXT_SPACE, middle);
        two_lines(drawing, COST.inked(ink_of(cost.quality())), at, &amount, &note);

        if let Some(cell) = cells.counters {
            let lines = counters::of(side, USUAL_COUNTERS);
            let height = (lines.len() as f32 * counters::LINE_HEIGHT).min(cell.h + ROW_PADDING);
            counters::draw(drawing, &lines, Rect::around(cell.centre(), cell.w, height));
        }
    }

    fn draw_name(&self, drawing: &mut Drawing, side: &Side, name: &str, cell: Rect) {
        let note = exhibit::side_note(side);
        let middle = cell.centre().1;
        if cell.w > self.name_width {
            drawing.text(NAME, (cell.x, middle), name);
            drawing.text(NOTE.end(), (cell.right(), middle), &note);
        } else {
            two_lines(drawing, NAME, (cell.x, middle), name, &note);
        }
    }
}

/// Some text with a note under it, around one middle.
fn two_lines(drawing: &mut Drawing, font: Font, (x, y): (f32, f32), text: &str, note: &str) {
    let rise = if note.is_empty() { 0.0 } else { TEXT_LINE / 2.0 };
    drawing.text(font, (x, y - rise), text);
    drawing.text(NOTE, (x, y + rise), note);
}
