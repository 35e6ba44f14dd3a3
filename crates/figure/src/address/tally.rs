//! The tally: a box for each fetch, true to size, filled with blue as far as it is wanted.

use engine::Grain;
use model::{Op, SECTOR};
use report::grain_name;
use words::{counted, listed};

use super::contents::{Fetch, FetchKind};
use super::memory::{bar_name, bar_place};
use super::{Picture, Reveal};
use crate::legend::gauge;
use crate::{Drawing, Font, Ink, Layer, Motion, Part, Rect, SMALLEST_TYPE, Style, font};

pub const HEADING: Font = font(SMALLEST_TYPE + 1.0, Ink::Text).bold();
const PENDING: Style = Layer::Ground.stroke(Ink::UntouchedEdge, 1.0);
/// Boxes narrower than this are added up into one bar.
const LEAST_BOX_WIDTH: f32 = 3.0;
/// A fetch is seen in memory for some ticks before it flies, and then they leave in a queue.
const FIRST_DELAY: u8 = 10;
const LONGEST_QUEUE: usize = 12;
const RADIUS: f32 = 2.5;

impl Picture<'_> {
    /// What the picture's fetches are.
    pub fn grain(&self) -> Grain {
        Grain::of(self.trace.gpu, self.trace.instruction)
    }
}

/// A fetch's size in slots of the tally, and the share of it that is not waste.
fn measure(fetch: &Fetch) -> (u64, f32) {
    match fetch.kind {
        FetchKind::Bytes(bar) => (bar.bytes / SECTOR, bar.wanted_bytes() as f32 / bar.bytes as f32),
        FetchKind::Wavefront { conflict, .. } => (1, if conflict { 0.0 } else { 1.0 }),
    }
}

pub fn draw(drawing: &mut Drawing, picture: &Picture) {
    let Picture { layout, moment, contents, .. } = picture;
    if picture.options.reveal != Reveal::All {
        return;
    }
    let heading = layout.tally_heading;
    drawing.text(HEADING, (heading.x, heading.centre().1), &self::heading(picture));

    let slot = layout.tally.w / layout.slots as f32;
    let fewest_slots = contents.fetches.iter().map(|fetch| measure(fetch).0).min().unwrap_or(1);
    if slot * (fewest_slots as f32) < LEAST_BOX_WIDTH {
        draw_sum(drawing, picture, slot);
        return;
    }
    let mut x = layout.tally.x;
    for (index, fetch) in contents.fetches.iter().enumerate() {
        let (slots, wanted) = measure(fetch);
        let width = slots as f32 * slot;
        let place = Rect { x, w: width - (width / 4.0).min(3.0), ..layout.tally };
        x += width;
        if index >= moment.fresh.start {
            drawing.rect(PENDING, place, RADIUS);
        }
        if index >= moment.fetched {
            continue;
        }
        let fresh = moment.animated && moment.fresh.contains(&index);
        let motion = if fresh { arrival(picture, index, place) } else { Motion::Still };
        drawing.with_motion(motion, |drawing| gauge(drawing, place, wanted));
        let name = match fetch.kind {
            FetchKind::Bytes(bar) => bar_name(picture, &bar),
            FetchKind::Wavefront { .. } => {
                format!("Wavefront {} serves {}", index + 1, listed(fetch.lanes, "thread"))
            }
        };
        // A wavefront has no other place where the keyboard could reach it.
        let part = if fetch.bar().is_some() { Part::Cell } else { Part::Transfer };
        drawing.spot(part, place, fetch.lanes, name);
    }
}

/// All the fetches so far as one bar.
fn draw_sum(drawing: &mut Drawing, picture: &Picture, slot: f32) {
    let made = picture.contents.fetches[..picture.moment.fetched].iter().map(measure);
    let slots: f32 = made.clone().map(|(slots, _)| slots as f32).sum();
    let wanted: f32 = made.map(|(slots, wanted)| slots as f32 * wanted).sum();
    if slots > 0.0 {
        gauge(drawing, Rect { w: slots * slot, ..picture.layout.tally }, wanted / slots);
    }
}

/// How a fetch that has just been made comes into the tally.
fn arrival(picture: &Picture, fetch: usize, to: Rect) -> Motion {
    match source(picture, fetch) {
        // A race makes several fetches a second, and their flights would only flicker.
        _ if picture.moment.event.is_none() => Motion::Fade,
        Some(source) if picture.trace.instruction.op == Op::Load => {
            let from = Rect::around(source.centre(), to.w, to.h);
            let place_in_queue = (fetch - picture.moment.fresh.start).min(LONGEST_QUEUE);
            Motion::Travel { from, to, delay: FIRST_DELAY + place_in_queue as u8 }
        }
        // A store's words are still on their way down.
        _ => Motion::Late,
    }
}

/// Where in memory a fetch comes from.
fn source(picture: &Picture, fetch: usize) -> Option<Rect> {
    picture.layout.rows.iter().find_map(|placed| {
        if let Some(bar) = placed.row.bars.iter().find(|bar| bar.fetch == fetch) {
            return Some(bar_place(picture, placed, bar));
        }
        let word = placed.row.words.iter().find(|word| word.fetch == Some(fetch))?;
        picture.layout.span(word.address, word.bytes)
    })
}

/// "32 sectors fetched", or "19 of 32 sectors" on the way.
pub fn heading(picture: &Picture) -> String {
    let grain = picture.grain();
    let total = picture.contents.fetches.len();
    let all = counted(total as u64, grain_name(grain));
    if picture.moment.fetched < total {
        return format!("{} of {all}", picture.moment.fetched);
    }
    match (grain, picture.trace.instruction.op) {
        (Grain::Transaction | Grain::Wavefront, _) => all,
        (_, Op::Load) => format!("{all} fetched"),
        (_, Op::Store) => format!("{all} written"),
        (_, Op::Atomic | Op::Reduction) => format!("{all} updated"),
    }
}
