//! Structs in the order of memory, each field under its name: struct by struct, or field by field.

use std::ops::Range;

use engine::data::{Field, Form, Structs};
use model::{SECTOR, WARP};
use report::data as captions;

use super::ribbon::{CELL_EDGE, GROUND, Ribbon};
use super::{Item, NOTE, Places, between, label_if_clear, staggered};
use crate::{Drawing, Font, Ink, Layer, Path, Rect, SMALLEST_TYPE, Style, font, rect};

const FIELD: Font = font(SMALLEST_TYPE, Ink::Muted).middle();
const LARGE_FIELD: Font = Font { size: 16.0, ..FIELD };
const BRACKET: Style = Layer::Lines.stroke(Ink::Outline, 1.0);
/// A field must be this wide to hold one letter, or a short name.
const LEAST_FOR_LETTER: f32 = 11.5;
const LEAST_FOR_NAME: f32 = 14.5;
const AMPLE_FIELD: f32 = 24.0;
const BRACKET_HEIGHT: f32 = 18.0;
const LEAST_LINE: f32 = 33.0;
const USUAL_LINE: f32 = 42.0;
pub const TALLEST_LINE: f32 = 76.0;
const LINE_BYTES: [u64; 4] = [256, 128, 64, 32];

/// Where the structs that are shown lie.
struct Sheet<'a> {
    structs: &'a Structs,
    indices: Range<u64>,
    ribbons: Vec<Ribbon>,
    /// How many of the warp's structs there is no room for.
    left_out: u64,
}

/// The longest line in which a field can hold its name.
fn longest_line(structs: &Structs, width: f32) -> u64 {
    let are_letters = structs.fields.iter().all(|field| field.name.len() == 1);
    let least = if are_letters { LEAST_FOR_LETTER } else { LEAST_FOR_NAME };
    let fits = |&bytes: &u64| field_width(structs, width, bytes) >= least;
    // A line holds no more fields than a warp has threads.
    let is_short = |&bytes: &u64| field_width(structs, WARP as f32, bytes) >= 1.0;
    LINE_BYTES.into_iter().filter(is_short).find(fits).unwrap_or(SECTOR)
}

fn field_width(structs: &Structs, width: f32, line_bytes: u64) -> f32 {
    let narrowest = structs.fields.iter().map(|field| field.size).min().unwrap_or(structs.size);
    width * narrowest as f32 / line_bytes as f32
}

/// Lines are halved for the sake of wider fields if there is height to spare. The layout plays no
/// part, so that both layouts share one scale.
fn line_bytes(item: &Item, structs: &Structs, body: Rect) -> u64 {
    let longest = longest_line(structs, body.w);
    if let Some(shared) = item.shared_line(body.w) {
        return longest.min(shared);
    }
    let lines = (WARP as u64 * structs.size).div_ceil(longest / 2);
    let is_cramped = field_width(structs, body.w, longest) < AMPLE_FIELD;
    if is_cramped && lines as f32 * USUAL_LINE <= body.h { longest / 2 } else { longest }
}

/// The lines that a whole warp's structs take.
fn warp_lines(item: &Item, width: f32) -> u64 {
    let Form::Structs(structs) = &item.panel.array.form else { return 0 };
    (WARP as u64 * structs.size).div_ceil(longest_line(structs, width))
}

pub fn least_height(item: &Item, width: f32) -> f32 {
    warp_lines(item, width).clamp(2, 4) as f32 * LEAST_LINE + 1.0
}

/// The height in which a whole warp's structs can be read with ease, within reason.
pub fn natural_height(item: &Item, width: f32) -> f32 {
    warp_lines(item, width).clamp(2, 12) as f32 * USUAL_LINE
}

/// The bytes of one field of some structs, in a struct of arrays.
fn field_run(structs: &Structs, indices: &Range<u64>, field: usize) -> Range<u64> {
    structs.bytes_of(indices.start, field).start..structs.bytes_of(indices.end - 1, field).end
}

/// The lines of whole sectors that hold some structs.
fn lines_of(structs: &Structs, indices: &Range<u64>, per_line: u64) -> Vec<Range<u64>> {
    let lines = |run: Range<u64>| {
        let end = run.end.next_multiple_of(SECTOR);
        let starts = (run.start - run.start % SECTOR..end).step_by(per_line as usize);
        starts.map(move |start| start..(start + per_line).min(end))
    };
    if structs.spacing.is_none() {
        return lines(indices.start * structs.size..indices.end * structs.size).collect();
    }
    (0..structs.fields.len()).flat_map(|field| lines(field_run(structs, indices, field))).collect()
}

impl<'a> Sheet<'a> {
    fn of(item: &Item<'a>, body: Rect) -> Option<Self> {
        const ALL: u64 = WARP as u64;
        let Form::Structs(structs) = &item.panel.array.form else { return None };
        let per_line = line_bytes(item, structs, body);
        let most_lines = ((body.h / LEAST_LINE) as usize).max(1);
        let taken = || item.panel.latest.iter().map(|word| structs.index_of(word.start));
        let lowest = taken().min()?;
        // A warp that takes a few structs is shown among their neighbours.
        let page = lowest - lowest % ALL;
        let first = if taken().max()? < page + ALL { page } else { lowest };

        // Fewer structs are shown if a whole warp's do not fit.
        let fewer = [16, 8, 4, 2, 1].map(|count| lowest..lowest + count);
        let indices = std::iter::once(first..first + ALL)
            .chain(fewer.clone())
            .find(|indices| lines_of(structs, indices, per_line).len() <= most_lines)
            .unwrap_or(fewer[0].clone());
        let mut lines = lines_of(structs, &indices, per_line);
        if lines.len() > most_lines {
            // Too many fields: keep the lines from the warp's own on.
            let wanted = item.panel.latest.iter().map(|word| word.start).min()?;
            let at = lines.iter().position(|line| line.contains(&wanted)).unwrap_or(0);
            lines = lines.split_off(at.min(lines.len() - most_lines));
            lines.truncate(most_lines);
        }

        let left_out = taken().filter(|index| !indices.contains(index)).count() as u64;
        let height = if left_out > 0 { body.h - NOTE.line_height() } else { body.h };
        let pitch = (height / lines.len() as f32).min(TALLEST_LINE);
        let ribbon = |(number, bytes): (usize, Range<u64>)| Ribbon {
            rect: rect(
                body.x,
                body.y + number as f32 * pitch + BRACKET_HEIGHT,
                body.w * (bytes.end - bytes.start) as f32 / per_line as f32,
                (pitch - BRACKET_HEIGHT - 2.0).clamp(6.0, 0.58 * TALLEST_LINE),
            ),
            bytes,
        };
        let ribbons = lines.into_iter().enumerate().map(ribbon).collect();
        Some(Self { structs, indices, ribbons, left_out })
    }

    /// The part of some bytes that each ribbon holds.
    fn rects(&self, bytes: Range<u64>, sectors: bool) -> impl Iterator<Item = Rect> {
        let rect = move |ribbon: &Ribbon| Some(ribbon.rect_of(&ribbon.clip(&bytes)?, sectors));
        self.ribbons.iter().filter_map(rect)
    }

    fn cell(&self, index: u64, field: usize, sectors: bool) -> Option<Rect> {
        self.rects(self.structs.bytes_of(index, field), sectors).next()
    }

    fn cells(&self) -> impl Iterator<Item = (u64, usize)> {
        let fields = self.structs.fields.len();
        self.indices.clone().flat_map(move |index| (0..fields).map(move |field| (index, field)))
    }
}

pub fn draw(drawing: &mut Drawing, item: &Item, body: Rect) -> Places {
    let mut places = Places::default();
    let Some(sheet) = Sheet::of(item, body) else { return places };
    let sectors = sheet.ribbons[0].shows_sectors(item);
    let per_byte = body.w / line_bytes(item, sheet.structs, body) as f32;
    let names = short_names(&sheet.structs.fields, per_byte);
    let has_room = |(field, name): (&Field, &String)| {
        LARGE_FIELD.width(name) + LARGE_FIELD.size <= field.size as f32 * per_byte
    };
    let is_roomy = sheet.ribbons[0].rect.h >= 1.8 * LARGE_FIELD.size
        && sheet.structs.fields.iter().zip(&names).all(has_room);
    let plain = if is_roomy { LARGE_FIELD } else { FIELD };
    let wanted = item.panel.access.as_ref().map(|access| access.wanted()).unwrap_or_default();
    let moved =
        item.panel.access.as_ref().filter(|_| !item.pose.hidden).map(|access| &access.moved);

    let is_tinted = |bytes: Range<u64>| {
        item.panel.done.meets(bytes.clone()) || moved.is_some_and(|moved| moved.meets(bytes))
    };

    let earlier = item.earlier().and_then(|(earlier, progress)| {
        let before = Sheet::of(&earlier, body)?;
        (before.structs.fields.len() == sheet.structs.fields.len()).then_some((before, progress))
    });
    if earlier.is_none() {
        for ribbon in &sheet.ribbons {
            ribbon.draw(drawing, item, &mut places, false);
        }
        bracket(drawing, item, &sheet);
        if let Some(last) = sheet.ribbons.last().filter(|_| sheet.left_out > 0) {
            let at = (body.right(), last.rect.bottom() + 2.0 + NOTE.line_height() / 2.0);
            drawing.text(NOTE.end(), at, &captions::more_structs(sheet.left_out));
        }
    }
    for (index, field) in sheet.cells() {
        let bytes = sheet.structs.bytes_of(index, field);
        let Some(mut at) = sheet.cell(index, field, sectors) else { continue };
        let is_wanted = wanted.meets(bytes.clone());
        if let Some((before, progress)) = &earlier {
            let number = (index - sheet.indices.start) as usize;
            let from = before.cell(index, field, sectors).unwrap_or(at);
            at = between(from, at, staggered(*progress, number, WARP));
            drawing.rect(if is_wanted { Style::WANTED } else { GROUND }, at.inset(0.5, 0.0), 2.0);
        } else if !sectors || !bytes.start.is_multiple_of(SECTOR) {
            drawing.line(CELL_EDGE.on(Layer::Top), (at.x, at.y), (at.x, at.bottom()));
        }
        let next = sheet.structs.fields.get(field + 1).map_or(sheet.structs.size, |it| it.offset);
        let Field { offset, size, .. } = sheet.structs.fields[field];
        if earlier.is_none() && sheet.structs.spacing.is_none() && offset + size < next {
            // Padding follows.
            drawing.line(CELL_EDGE.on(Layer::Top), (at.right(), at.y), (at.right(), at.bottom()));
        }
        let font = if is_wanted {
            plain.inked(Ink::Paper).bold()
        } else if earlier.is_none() && is_tinted(bytes) {
            plain.inked(Ink::Text)
        } else {
            plain
        };
        if at.h >= plain.size && at.w + 2.0 >= plain.width(&names[field]) {
            drawing.text(font, at.centre(), &names[field]);
        }
    }
    places
}

/// Marks off each struct, or each field's array.
fn bracket(drawing: &mut Drawing, item: &Item, sheet: &Sheet) {
    let Sheet { structs, indices, .. } = sheet;
    let array = &item.panel.array;
    let groups: Vec<(Range<u64>, Vec<String>)> = match structs.spacing {
        Some(_) => (0..structs.fields.len())
            .map(|field| {
                let bytes = field_run(structs, indices, field);
                let name =
                    captions::field_array(item.view, &array.name, &structs.fields[field], indices);
                (bytes, vec![name])
            })
            .collect(),
        None => indices
            .clone()
            .map(|index| {
                (
                    index * structs.size..(index + 1) * structs.size,
                    captions::one_struct(array, index),
                )
            })
            .collect(),
    };
    let font = NOTE.mono().middle();
    let first = drawing.labels.len();
    for (bytes, wordings) in groups {
        let parts: Vec<Rect> = sheet.rects(bytes, false).collect();
        for part in &parts {
            let left = part.x + 2.5;
            let right = part.right() - 2.5;
            let y = part.y - 4.5;
            let ends = [(left, y + 3.0), (left, y), (right, y), (right, y + 3.0)];
            drawing.path(BRACKET, Path::through(&ends));
        }
        let Some(widest) = parts.iter().rev().max_by(|a, b| a.w.total_cmp(&b.w)) else { continue };
        if let Some(text) = font.fitting(widest.w, &wordings) {
            label_if_clear(drawing, first, font, (widest.centre().0, widest.y - 12.0), text);
        }
    }
}

/// The longest form of the fields' names in which all fit their cells and no two are alike.
fn short_names(fields: &[Field], per_byte: f32) -> Vec<String> {
    let initials = |name: &str| -> String {
        let parts = name.split(['.', '_', '[', ']']).filter(|part| !part.is_empty());
        let initial = |part: &str| match part.parse::<u32>() {
            Ok(_) => part.to_owned(),
            Err(_) => part.chars().take(1).collect(),
        };
        parts.map(initial).collect()
    };
    let start = |length: usize| move |name: &str| name.chars().take(length).collect::<String>();
    let forms: [&dyn Fn(&str) -> String; 5] =
        [&str::to_owned, &start(3), &initials, &start(2), &start(1)];
    let name_all = |form: &dyn Fn(&str) -> String| {
        let fits = |field: &Field, name: &str| FIELD.width(name) <= field.size as f32 * per_byte;
        let name = |field: &Field| {
            let names = [field.name.clone(), form(&field.name)];
            names.into_iter().find(|name| fits(field, name))
        };
        let names: Vec<String> = fields.iter().map(name).collect::<Option<_>>()?;
        let distinct = names.iter().enumerate().all(|(at, name)| !names[..at].contains(name));
        distinct.then_some(names)
    };
    let numbers = || (0..fields.len()).map(|number| number.to_string()).collect();
    forms.into_iter().find_map(name_all).unwrap_or_else(numbers)
}
