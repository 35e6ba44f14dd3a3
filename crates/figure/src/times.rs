//! The times of several ways to do one job, as bars on one scale.

use crate::legend::{self, Swatch};
use crate::{Drawing, Font, Ink, Layer, Rect, SMALLEST_TYPE, Size, Style, font, rect};

const NAME: Font = font(16.0, Ink::Text).bold();
const CODE: Font = font(14.0, Ink::Muted).mono();
const TIME: Font = font(16.0, Ink::Text).bold();
const FACTOR: Font = font(SMALLEST_TYPE + 1.0, Ink::WasteText).bold();
const UNKNOWN: Style = Layer::Ground.stroke(Ink::Outline, 1.0).dashed("4 4");
const KEY: [legend::Entry; 2] =
    [(Swatch::Solid(Ink::Wanted), "the time of the fastest"), (Swatch::Hatched, "time lost")];

/// Smaller rooms get this layout, shrunk.
const LEAST_WIDTH: f32 = 320.0;
const LEAST_PITCH: f32 = 46.0;
const NATURAL_PITCH: f32 = 76.0;
const MOST_PITCH: f32 = 124.0;
const HEADING_HEIGHT: f32 = 24.0;
/// A bar's share of the room under its heading.
const BAR_SHARE: f32 = 0.68;
/// The room after the longest bar, for its time.
const TIME_WIDTH: f32 = 104.0;
const SPACE: f32 = 10.0;
const RADIUS: f32 = 3.0;
/// A bar that is the only one known has no scale yet, and takes this share of the width.
const LONE_SHARE: f32 = 0.35;
/// A smaller loss is within the model's error, and gets no factor.
const LEAST_FACTOR: f64 = 1.05;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: String,
    pub code: String,
    /// None while it is hidden, or not yet worked out.
    pub seconds: Option<f64>,
}

pub fn draw(rows: &[Row], size: Size) -> Drawing {
    let count = rows.len() as f32;
    let size = size.at_least(LEAST_WIDTH, count * LEAST_PITCH + legend::HEIGHT);
    let height = size.height.unwrap_or(count * NATURAL_PITCH + legend::HEIGHT);
    let mut drawing = Drawing::new(size.width, height, describe(rows));
    let pitch = ((height - legend::HEIGHT) / count).min(MOST_PITCH);
    let used = count * pitch + legend::HEIGHT;
    let mut room = rect(1.0, (height - used) / 2.0, size.width - 2.0, used);

    let known = || rows.iter().filter_map(|row| row.seconds);
    let is_complete = known().count() == rows.len();
    let fastest = known().fold(f64::INFINITY, f64::min);
    let slowest = known().fold(0.0, f64::max);
    let longest = (room.w - TIME_WIDTH) * if is_complete { 1.0 } else { LONE_SHARE };
    let length = |seconds: f64| (longest * (seconds / slowest) as f32).max(RADIUS);
    for row in rows {
        let mut place = room.take_top(pitch);
        draw_heading(&mut drawing, row, place.take_top(HEADING_HEIGHT));
        let bar = Rect { h: place.h * BAR_SHARE, ..place };
        match row.seconds {
            Some(seconds) if is_complete => {
                let whole = Rect { w: length(seconds), ..bar };
                if seconds > fastest {
                    drawing.rect(Style::WASTE, whole, RADIUS);
                }
                drawing.rect(Style::WANTED, Rect { w: length(fastest), ..bar }, RADIUS);
                draw_time(&mut drawing, whole, seconds, seconds / fastest);
            }
            // Blue would say that this is the fastest.
            Some(seconds) => {
                let whole = Rect { w: length(seconds), ..bar };
                drawing.rect(Layer::Marks.fill(Ink::Outline), whole, RADIUS);
                draw_time(&mut drawing, whole, seconds, 1.0);
            }
            None => {
                drawing.rect(UNKNOWN, bar, RADIUS);
                drawing.text(TIME.inked(Ink::Muted).middle(), bar.centre(), "?");
            }
        }
    }
    if is_complete {
        legend::draw(&mut drawing, room, &KEY);
    }
    drawing
}

fn draw_heading(drawing: &mut Drawing, row: &Row, line: Rect) {
    let y = line.centre().1;
    let name = NAME.clipped(line.w, &row.name);
    drawing.text(NAME, (line.x, y), &name);
    let x = line.x + NAME.width(&name) + SPACE;
    let code = CODE.fitting(line.right() - x, std::slice::from_ref(&row.code));
    drawing.text(CODE, (x, y), code.unwrap_or_default());
}

fn draw_time(drawing: &mut Drawing, bar: Rect, seconds: f64, factor: f64) {
    let x = bar.right() + SPACE;
    let y = bar.centre().1;
    let time = words::duration(seconds);
    if factor < LEAST_FACTOR {
        drawing.text(TIME, (x, y), &time);
        return;
    }
    drawing.text(TIME, (x, y - TIME.line_height() / 2.0), &time);
    let factor = format!("{} as long", words::roughly_times(factor));
    drawing.text(FACTOR, (x, y + FACTOR.line_height() / 2.0), &factor);
}

fn describe(rows: &[Row]) -> String {
    let sentence = |row: &Row| {
        format!("{}: {}.", row.name, row.seconds.map_or("unknown".into(), words::duration))
    };
    format!("Predicted times. {}", rows.iter().map(sentence).collect::<Vec<_>>().join(" "))
}
