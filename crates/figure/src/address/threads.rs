//! The warp's threads, grouped as the generation groups them, and the wires to their words.

use model::{Event, Generation, Lanes, Op, Request, WARP, each_lane, lane_groups};
use words::hex;

use super::memory::LEAST_DETAILED_HEIGHT;
use super::{Picture, Reveal};
use crate::highlight::route;
use crate::{Drawing, Ink, Layer, Motion, Part, Path, Rect, SMALLEST_TYPE, Style, font};

const WAITING: Style = Layer::Marks.fill(Ink::Paper).outlined(Ink::Wanted, 1.2);
const SERVED: Style = Layer::Marks.fill(Ink::WantedPale).outlined(Ink::Wanted, 1.2);
const DELIVERED: Style = Layer::Top.fill(Ink::Wanted);
const IDLE: Style = Layer::Marks.fill(Ink::Paper).outlined(Ink::Outline, 1.0).dashed("2 3");
const CONCERNED: Style = Layer::Lines.stroke(Ink::Wanted, 2.0);

/// A wire shows clearly up to the memory, and faintly where it crosses the rows above its word.
const QUIET_WIRE: Style = Layer::Wires.stroke(Ink::Wanted, 1.0).faded(0.42);
const QUIET_WIRE_OVER_ROWS: Style = Layer::Wires.stroke(Ink::Wanted, 1.0).faded(0.16);
const LIVE_WIRE: Style = Layer::Wires.stroke(Ink::Wanted, 1.6);
const CROWDED_WIRE: Style = Layer::Wires.stroke(Ink::Wanted, 1.1).faded(0.85);
/// More live wires than this would hide each other, and the rows that they cross.
const MOST_WIRES_OVER_ROWS: u32 = 8;

pub fn draw(drawing: &mut Drawing, picture: &Picture) {
    let request = picture.trace.served.get(picture.moment.request).map(|served| &served.request);
    if picture.options.parts.warp {
        draw_headings(drawing, picture);
    } else {
        draw_heading(drawing, picture, "Threads");
    }
    for lane in 0..WARP {
        let place = picture.layout.thread(lane);
        if picture.options.lanes & 1 << lane == 0 {
            drawing.path(Layer::Ground.fill(Ink::Faint), Path::circle(place.centre(), 3.0));
            continue;
        }
        let name = match request.filter(|request| request.active & 1 << lane != 0) {
            Some(request) => {
                draw_active(drawing, picture, request, lane);
                match picture.options.reveal {
                    Reveal::Nothing => format!("Thread {lane}"),
                    _ => format!("Thread {lane}, at {}", hex(request.addresses[lane])),
                }
            }
            None if !picture.options.parts.warp => continue,
            None => {
                drawing.rect(IDLE, place, place.h);
                draw_number(drawing, picture, lane, Ink::Muted);
                format!("Thread {lane}, idle")
            }
        };
        drawing.spot(Part::Lane(lane), place, 1 << lane, name);
    }
}

fn draw_number(drawing: &mut Drawing, picture: &Picture, lane: usize, ink: Ink) {
    let number = font(picture.layout.number_size, ink).middle().bold();
    drawing.text(number, picture.layout.thread(lane).centre(), &lane.to_string());
}

fn draw_active(drawing: &mut Drawing, picture: &Picture, request: &Request, lane: usize) {
    let Picture { moment, layout, .. } = picture;
    let place = layout.thread(lane);
    let has = |lanes: Lanes| lanes & 1 << lane != 0;
    let word = layout.span(request.addresses[lane], request.instruction.width.into());
    let word = word.filter(|_| picture.options.reveal != Reveal::Nothing);
    if let Some(word) = word {
        draw_wire(drawing, picture, place, word, has(moment.lanes));
    }
    if !has(moment.delivered) {
        drawing.rect(if has(moment.served) { SERVED } else { WAITING }, place, place.h);
        if has(moment.lanes) && moment.lanes != request.active {
            drawing.rect(CONCERNED, place, place.h);
        }
        draw_number(drawing, picture, lane, Ink::Wanted);
        return;
    }

    // The last beat: each word leaves memory and becomes its thread's.
    let returns_data = matches!(request.instruction.op, Op::Load | Op::Atomic);
    let arrival = match word {
        Some(from) if returns_data => Motion::Travel { from, to: place, delay: lane as u8 / 3 },
        _ => Motion::Late,
    };
    let arrival = moment.motion_if(moment.is(Event::Done), arrival);
    if arrival != Motion::Still {
        drawing.with_motion(Motion::Early, |drawing| {
            drawing.rect(SERVED, place, place.h);
            draw_number(drawing, picture, lane, Ink::Wanted);
        });
    }
    drawing.with_motion(arrival, |drawing| {
        drawing.rect(DELIVERED, place, place.h);
        draw_number(drawing, picture, lane, Ink::Paper);
    });
}

fn draw_wire(drawing: &mut Drawing, picture: &Picture, thread: Rect, word: Rect, live: bool) {
    let Picture { moment, layout, .. } = picture;
    let entry = Rect { y: layout.memory.y, ..word };
    let band = (layout.threads.bottom(), layout.memory.y);
    if live && moment.lanes.count_ones() <= MOST_WIRES_OVER_ROWS {
        drawing.path(LIVE_WIRE, route(thread, band, word));
        return;
    }
    let asking = moment.is(Event::Issue);
    drawing.with_motion(moment.motion_if(asking, Motion::Draw), |drawing| {
        drawing.path(if live { CROWDED_WIRE } else { QUIET_WIRE }, route(thread, band, entry));
    });
    // Over low rows the wires would be more than the eye can follow.
    if word.h < LEAST_DETAILED_HEIGHT {
        return;
    }
    drawing.with_motion(moment.motion_if(asking, Motion::Late), |drawing| {
        drawing.line(QUIET_WIRE_OVER_ROWS, (word.centre().0, entry.y), (word.centre().0, word.y));
    });
}

/// How many threads the hardware takes at a time.
fn group_size(picture: &Picture) -> usize {
    let trace = picture.trace;
    let groups = trace.steps.iter().find_map(|step| match step.event {
        Event::Part { of, .. } | Event::Group { of, .. } => Some(of),
        _ => None,
    });
    match (groups, trace.gpu.generation()) {
        _ if picture.moment.event.is_none() => WARP,
        (Some(groups), _) => WARP / groups,
        (None, Generation::G80 | Generation::Gt200) => WARP / 2,
        (None, Generation::Maxwell | Generation::Pascal) => WARP / 4,
        (None, _) => WARP,
    }
}

fn draw_heading(drawing: &mut Drawing, picture: &Picture, heading: &str) {
    let line = picture.layout.heading;
    let at = (line.x, line.y + SMALLEST_TYPE / 2.0);
    drawing.text(font(SMALLEST_TYPE, Ink::Text).bold(), at, heading);
}

fn draw_headings(drawing: &mut Drawing, picture: &Picture) {
    let Picture { moment, layout, trace, .. } = picture;
    let size = group_size(picture);
    let y = layout.heading.y + SMALLEST_TYPE / 2.0;
    if size == WARP {
        let mut heading = format!("One warp of {WARP} threads");
        if trace.served.len() > 1 && moment.event.is_some_and(|event| event != Event::Done) {
            heading += &format!(", request {} of {}", moment.request + 1, trace.served.len());
        }
        draw_heading(drawing, picture, &heading);
        return;
    }
    for (number, lanes) in lane_groups(size).enumerate() {
        let places = each_lane(lanes).map(|lane| layout.thread(lane));
        let Some(group) = places.reduce(|all, place| all.union(&place)) else { continue };
        let group = group.inset(if layout.is_zigzag() { 6.0 } else { 1.0 }, 0.0);
        let current = moment.lanes != 0 && moment.lanes & !lanes == 0;
        let ink = if current { Ink::Text } else { Ink::Muted };
        let heading = font(SMALLEST_TYPE, ink).bold();
        let wordings = group_wordings(picture, size, number, lanes);
        let text = heading.fitting(group.w, &wordings).unwrap_or_default();
        drawing.text(heading, (group.x, y), text);
        let start = group.x + heading.width(text) + 5.0;
        if start < group.right() {
            let bracket = [(start, y), (group.right(), y), (group.right(), y + 6.0)];
            let ink = if current { Ink::Text } else { Ink::UntouchedEdge };
            drawing.path(Layer::Ground.stroke(ink, 1.2), Path::through(&bracket));
        }
    }
}

/// A group's heading, from the longest wording to the shortest, with what the steps so far have
/// found out about it.
fn group_wordings(picture: &Picture, size: usize, number: usize, lanes: Lanes) -> Vec<String> {
    let in_parts =
        picture.trace.is_banked() || picture.trace.gpu.generation() <= Generation::Kepler;
    let name = match size {
        _ if picture.trace.instruction.form == model::Form::Matrix => {
            format!("Matrix {}", number + 1)
        }
        16 => format!("Half-warp {number}"),
        8 if !in_parts => format!("Octet {number}"),
        _ => format!("Group {}", number + 1),
    };
    let so_far = picture.trace.steps[..=picture.moment.step].iter();
    let mut steps =
        so_far.filter(|step| step.request == picture.moment.request && step.lanes & lanes != 0);
    let findings = steps.find_map(|step| match step.event {
        Event::Test(Ok(_)) => Some(["passes the test".to_owned(), "passes".to_owned()]),
        Event::Test(Err(_)) => Some(["fails the test".to_owned(), "fails".to_owned()]),
        Event::Quads([first, second]) => {
            Some([format!("{first} + {second} sectors"), format!("{first} + {second}")])
        }
        _ => None,
    });
    let mut wordings: Vec<String> =
        findings.iter().flatten().map(|finding| format!("{name}: {finding}")).collect();
    wordings.push(name);
    wordings
}
