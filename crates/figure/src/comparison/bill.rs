//! A cost as a bar: the wanted part first, so that it lines up from side to side, and then the
//! waste.

use engine::{Cost, CostUnit};

use crate::{Drawing, Ink, Layer, Rect, Style, fetched};

const RADIUS: f32 = 2.5;
/// Wavefronts are boxes while each has this much room, and never more than the second.
const LEAST_BOX_PITCH: f32 = 5.0;
const MOST_BOX_PITCH: f32 = 34.0;
const BOX_SPACE: f32 = 2.5;
const LEAST_WANTED_WIDTH: f32 = 1.5;

/// Wavefronts that are no conflict, though another generation does without them. Were they blue,
/// the slower GPU would seem to deliver more.
const SURPLUS: Style = Layer::Wires.fill(Ink::Paper).outlined(Ink::Outline, 1.0);

/// What the bars of one figure share.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The cost that fills a track.
    pub greatest: u64,
    /// The fewest wavefronts that any side needs, where all sides do the same.
    pub least_needed: Option<u64>,
}

/// Draws a cost in a track. Returns the x of its end.
pub fn draw(drawing: &mut Drawing, cost: Cost, scale: Scale, track: Rect) -> f32 {
    let pitch = track.w / scale.greatest as f32;
    let needed = scale.least_needed.map_or(cost.useful, |least| least.min(cost.useful));
    if cost.unit == CostUnit::Wavefronts && pitch >= LEAST_BOX_PITCH {
        let pitch = pitch.min(MOST_BOX_PITCH);
        for wavefront in 0..cost.paid {
            let x = track.x + wavefront as f32 * pitch;
            let place = Rect { x, w: pitch - BOX_SPACE, ..track };
            if wavefront < needed {
                drawing.rect(Style::WANTED, place.inset(-0.5, -0.5), RADIUS);
            } else if wavefront < cost.useful {
                drawing.rect(SURPLUS, place, RADIUS);
            } else {
                fetched::draw_waste(drawing, place);
            }
        }
        return track.x + cost.paid as f32 * pitch;
    }
    let bar = Rect { w: cost.paid as f32 * pitch, ..track };
    if cost.paid > cost.useful {
        fetched::draw_waste(drawing, bar);
    }
    if cost.paid > 0 {
        if needed < cost.useful {
            drawing.rect(SURPLUS, Rect { w: cost.useful as f32 * pitch, ..bar }, RADIUS);
        }
        let width = (needed.min(cost.paid) as f32 * pitch).max(LEAST_WANTED_WIDTH);
        drawing.rect(Style::WANTED, Rect { w: width, ..bar }.inset(-0.5, -0.5), RADIUS);
    }
    bar.right()
}
