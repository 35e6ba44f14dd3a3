//! The key to a figure's colours.

use crate::{Drawing, Font, Ink, Layer, Path, Point, Rect, SMALLEST_TYPE, Style, font, rect};

/// The height of one line of the key.
pub const HEIGHT: f32 = 18.0;
const FONT: Font = font(SMALLEST_TYPE, Ink::Muted);
const SWATCH_SIDE: f32 = 12.0;
const AFTER_SWATCH: f32 = 5.0;
const BETWEEN_ENTRIES: f32 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Swatch {
    /// No swatch: the text is a note.
    Note,
    Solid(Ink),
    /// Waste.
    Hatched,
    /// An outline alone.
    Empty,
    /// A solid swatch with a tick.
    Hit(Ink),
}

pub type Entry<'a> = (Swatch, &'a str);

pub fn swatch(drawing: &mut Drawing, swatch: Swatch, at: Rect) {
    let side = at.w.min(at.h);
    let radius = (side / 6.0).min(3.0);
    match swatch {
        Swatch::Note => {}
        Swatch::Solid(ink) => drawing.rect(Layer::Marks.fill(ink), at, radius),
        Swatch::Hatched => drawing.rect(Style::WASTE, at, radius),
        Swatch::Empty => drawing.rect(Layer::Marks.stroke(Ink::Outline, 1.0), at, radius),
        Swatch::Hit(ink) => {
            drawing.rect(Layer::Marks.fill(ink), at, radius);
            let tick = Layer::Top.stroke(Ink::Paper, (side / 8.0).max(1.2));
            drawing.path(tick, Path::tick(at.centre(), side * 0.6));
        }
    }
}

/// A box of a tally: hatched, and filled with blue as far as a share of it is wanted.
pub fn gauge(drawing: &mut Drawing, place: Rect, wanted: f32) {
    const RADIUS: f32 = 2.5;
    // Or one byte of 128 could not be seen.
    const LEAST_WANTED_HEIGHT: f32 = 1.5;
    if wanted < 1.0 {
        drawing.rect(Style::WASTE.on(Layer::Marks), place, RADIUS);
    }
    if wanted > 0.0 {
        let height = (place.h * wanted).max(LEAST_WANTED_HEIGHT);
        let blue = Rect { y: place.bottom() - height, h: height, ..place };
        drawing.rect(Style::WANTED.on(Layer::Lines), blue.inset(-0.5, -0.5), RADIUS);
    }
}

fn indent(swatch: Swatch) -> f32 {
    if swatch == Swatch::Note { 0.0 } else { SWATCH_SIDE + AFTER_SWATCH }
}

/// The width of some entries on one line.
pub fn width(entries: &[Entry]) -> f32 {
    let widths = entries.iter().map(|&(swatch, text)| indent(swatch) + FONT.width(text));
    widths.sum::<f32>() + entries.len().saturating_sub(1) as f32 * BETWEEN_ENTRIES
}

/// Draws some entries on one line, from its left end and its middle.
pub fn draw_line(drawing: &mut Drawing, (mut x, y): Point, entries: &[Entry]) {
    for &(kind, text) in entries {
        swatch(drawing, kind, rect(x, y - SWATCH_SIDE / 2.0, SWATCH_SIDE, SWATCH_SIDE));
        drawing.text(FONT, (x + indent(kind), y), text);
        x += width(&[(kind, text)]) + BETWEEN_ENTRIES;
    }
}

/// The entries in lines that wrap at `room`.
fn lines<'a, 'b>(room: f32, mut entries: &'a [Entry<'b>]) -> Vec<&'a [Entry<'b>]> {
    let mut lines = Vec::new();
    while !entries.is_empty() {
        let count = (1..=entries.len()).rfind(|&count| width(&entries[..count]) <= room);
        let (line, rest) = entries.split_at(count.unwrap_or(1));
        lines.push(line);
        entries = rest;
    }
    lines
}

pub fn height(room: f32, entries: &[Entry]) -> f32 {
    lines(room, entries).len() as f32 * HEIGHT
}

/// Draws the key along the bottom of `frame`.
pub fn draw(drawing: &mut Drawing, frame: Rect, entries: &[Entry]) {
    let mut y = frame.bottom() - height(frame.w, entries) + HEIGHT / 2.0 + 2.0;
    for line in lines(frame.w, entries) {
        // Half a pixel keeps the first swatch's outline inside the frame.
        draw_line(drawing, (frame.x + 0.5, y), line);
        y += HEIGHT;
    }
}
