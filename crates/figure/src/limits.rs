//! A launch's time: a bar for each part of the GPU, as long as that part would take alone, with its
//! waste marked. The longest is the limit.

use std::slice;

use engine::{BeforeAfter, Timed};
use model::{Bar, Limit};
use report::time::{self, THE_LIMIT};
use words::duration;

use crate::{
    Drawing, Font, Ink, Layer, Part, Rect, SMALLEST_TYPE, Size, Style, fetched, font, rect,
};

const NAME: Font = font(SMALLEST_TYPE + 2.0, Ink::Muted);
const VALUE: Font = font(SMALLEST_TYPE + 1.0, Ink::Muted);
const BLAME: Font = font(SMALLEST_TYPE, Ink::Text).bold().middle();
const HEADING: Font = font(SMALLEST_TYPE + 4.0, Ink::Text).bold();

const LEAST_WIDTH: f32 = 320.0;
/// From this width on, two launches stand side by side.
const ACROSS: f32 = 860.0;
const ROW: f32 = 23.0;
/// A room of fixed height makes its rows no lower or higher than these.
const LEAST_ROW: f32 = 19.0;
const MOST_ROW: f32 = 44.0;
const HEADING_HEIGHT: f32 = 30.0;
const BETWEEN_BARS: f32 = 5.0;
const BETWEEN_SIDES: f32 = 28.0;
const TEXT_SPACE: f32 = 8.0;
const RADIUS: f32 = 2.5;
/// Or a part that has a little to do would seem to have nothing.
const LEAST_BAR: f32 = 2.0;
/// In a figure narrower than this, bold type alone marks the limit.
const WITH_LIMIT_LABEL: f32 = 420.0;

/// What the bars of one figure share.
struct Scale {
    limits: Vec<Limit>,
    /// The seconds of the longest bar.
    longest: f64,
}

impl Scale {
    fn of(all: &[Timed]) -> Self {
        let longest = all.iter().map(|timed| timed.time.bar(timed.time.limit).seconds());
        Self { limits: time::limits_shown(all), longest: longest.fold(f64::MIN_POSITIVE, f64::max) }
    }

    fn height(&self, row: f32) -> f32 {
        self.limits.len() as f32 * row
    }
}

pub fn draw(timed: &Timed, size: Size) -> Drawing {
    let size = size.at_least(LEAST_WIDTH, Scale::of(slice::from_ref(timed)).height(LEAST_ROW));
    let height = size.height.unwrap_or_else(|| natural_height(timed));
    let mut drawing = Drawing::new(size.width, height, time::describe(timed));
    draw_in(&mut drawing, timed, rect(0.0, 0.0, size.width, height));
    drawing
}

pub fn natural_height(timed: &Timed) -> f32 {
    Scale::of(slice::from_ref(timed)).height(ROW)
}

/// Draws the bars into part of a larger drawing.
pub fn draw_in(drawing: &mut Drawing, timed: &Timed, frame: Rect) {
    draw_bars(drawing, timed, &Scale::of(slice::from_ref(timed)), frame);
}

/// Two launches on one scale.
pub fn draw_pair(pair: &BeforeAfter, size: Size) -> Drawing {
    let least = pair_height(pair, size.width.max(LEAST_WIDTH));
    let size = size.at_least(LEAST_WIDTH, least);
    let height = size.height.unwrap_or_else(|| pair_height(pair, size.width));
    let [before, after] = pair.timed.each_ref().map(time::describe);
    let mut drawing = Drawing::new(size.width, height, format!("Before. {before} After. {after}"));
    draw_pair_in(&mut drawing, pair, rect(0.0, 0.0, size.width, height));
    drawing
}

pub fn pair_height(pair: &BeforeAfter, width: f32) -> f32 {
    let side = HEADING_HEIGHT + Scale::of(&pair.timed).height(ROW);
    if width >= ACROSS { side } else { 2.0 * side + BETWEEN_SIDES / 2.0 }
}

pub fn draw_pair_in(drawing: &mut Drawing, pair: &BeforeAfter, frame: Rect) {
    let scale = Scale::of(&pair.timed);
    let first = if frame.w >= ACROSS {
        Rect { w: (frame.w - BETWEEN_SIDES) / 2.0, ..frame }
    } else {
        Rect { h: (frame.h - BETWEEN_SIDES / 2.0) / 2.0, ..frame }
    };
    let second = Rect { x: frame.right() - first.w, y: frame.bottom() - first.h, ..first };
    for (side, mut place) in [first, second].into_iter().enumerate() {
        let heading = place.take_top(HEADING_HEIGHT);
        let wordings = time::side_heading(pair, side);
        let text = HEADING.fitting(heading.w, &wordings).unwrap_or_default();
        drawing.text(HEADING, (heading.x, heading.centre().1), text);
        draw_bars(drawing, &pair.timed[side], &scale, place);
    }
}

fn draw_bars(drawing: &mut Drawing, timed: &Timed, scale: &Scale, mut frame: Rect) {
    let widths = scale.limits.iter().map(|&limit| NAME.bold().width(time::limit_name(limit)));
    let names = widths.fold(0.0, f32::max) + TEXT_SPACE;
    let suffix = if frame.w >= WITH_LIMIT_LABEL { format!(", {THE_LIMIT}") } else { String::new() };
    // The same for both sides of a pair, whichever has the longest bar.
    let values = VALUE.bold().width(&format!("0.00 ms{suffix}")) + TEXT_SPACE + TEXT_SPACE;
    let per_second = f64::from(frame.w - names - values) / scale.longest;
    let height = (frame.h / scale.limits.len() as f32).min(MOST_ROW);

    for &limit in &scale.limits {
        let row = frame.take_top(height);
        let middle = row.centre().1;
        let bar = timed.time.bar(limit);
        let track = Rect { x: row.x + names, ..row }.inset(0.0, BETWEEN_BARS / 2.0);
        let end = draw_bar(drawing, timed, bar, track, per_second) + TEXT_SPACE;
        let name = time::limit_name(limit);
        let seconds = duration(bar.seconds());
        if limit == timed.time.limit {
            let ink = if timed.slowdown().is_some() { Ink::WasteText } else { Ink::Text };
            drawing.text(NAME.bold().inked(Ink::Text), (row.x, middle), name);
            drawing.text(VALUE.bold().inked(ink), (end, middle), &format!("{seconds}{suffix}"));
        } else {
            drawing.text(NAME, (row.x, middle), name);
            drawing.text(VALUE, (end, middle), &seconds);
        }
        drawing.spot(Part::Cell, row, 0, time::bar_text(timed, bar));
    }
}

/// Returns the x of the bar's end.
fn draw_bar(drawing: &mut Drawing, timed: &Timed, bar: &Bar, track: Rect, per_second: f64) -> f32 {
    let length = |seconds: f64| (seconds * per_second) as f32;
    let needed = Rect { w: length(bar.needed).max(LEAST_BAR), ..track };
    let wasted = Rect { x: needed.right(), w: length(bar.seconds()) - needed.w, ..track };
    if wasted.w >= LEAST_BAR {
        fetched::draw_waste(drawing, wasted.inset(0.0, 0.5));
        if let Some(text) = BLAME.fitting(wasted.w - 2.0 * TEXT_SPACE, &time::blame(timed, bar)) {
            let patch = BLAME.bounds(wasted.centre(), text).inset(-TEXT_SPACE / 2.0, -1.5);
            drawing.rect(Layer::Top.fill(Ink::WastePale), patch, RADIUS);
            drawing.text(BLAME, wasted.centre(), text);
        }
    }
    if bar.needed > 0.0 {
        drawing.rect(Style::WANTED, needed, RADIUS);
    }
    wasted.right().max(needed.right())
}
