//! The threads' numbers on their words. Type never shrinks: a number that does not fit its word
//! stands beside it, words that touch share one label, and crowded words carry tags.

use model::{Lanes, lowest_lane};
use words::runs;

use crate::{Drawing, Font, Ink, Layer, Motion, Rect, SMALLEST_TYPE, Style, font};

/// Space between a word and a number beside it, and around that number on its patch.
const CLEARANCE: f32 = 1.5;
/// How far a number may reach over its word's edge: the estimate of its width is generous.
const SLACK: f32 = 0.6;
/// How far the numbers of the first and the last row may reach out of the rows' area.
const OVERHANG: f32 = 5.0;
/// Numbers beside low rows take turns in this many places.
const PLACES_BESIDE: u8 = 3;
/// A word at least this high can carry its number on a tag at its foot, and still be seen.
const LEAST_HEIGHT_FOR_TAG: f32 = 18.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Asked,
    Fetched,
    /// Fetched, after waiting in a conflict.
    Waited,
}

impl Tone {
    pub fn style(self) -> Style {
        match self {
            Self::Asked => Layer::Marks.fill(Ink::Paper).outlined(Ink::Wanted, 1.1),
            Self::Fetched => Style::WANTED,
            Self::Waited => Layer::Marks.fill(Ink::Hatch).outlined(Ink::Waste, 1.3),
        }
    }

    fn ground(self) -> Ink {
        match self {
            Self::Asked => Ink::Paper,
            Self::Fetched => Ink::Wanted,
            Self::Waited => Ink::WastePale,
        }
    }
}

/// A drawn word.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub place: Rect,
    /// The row that it lies in. A number beside it stays between the row's ends.
    pub row: Rect,
    /// The box that it lies in. A number beside it stays in there if it can.
    pub home: Rect,
    pub lanes: Lanes,
    pub tone: Tone,
    pub motion: Motion,
    /// Whether it stands for several words that touch.
    pub joined: bool,
}

impl Mark {
    pub fn new(place: Rect, row: Rect, lanes: Lanes, tone: Tone) -> Self {
        Self { place, row, home: row, lanes, tone, motion: Motion::Still, joined: false }
    }
}

/// A label that has found its place.
struct Number {
    mark: Mark,
    text: String,
    font: Font,
    bounds: Rect,
    /// What lies under it, if not its word alone.
    patch: Option<(Style, Rect)>,
}

/// The size of type for a number in a shape whose shorter side is this long.
pub fn size_for(side: f32) -> f32 {
    const SHARE: f32 = 0.55;
    const LARGEST: f32 = 16.0;
    (side * SHARE).floor().clamp(SMALLEST_TYPE, LARGEST)
}

/// Numbers the marks of each row. The rows lie in an area that the numbers hardly leave.
pub fn draw(drawing: &mut Drawing, rows: &[Vec<Mark>], area: Rect) {
    let mut placer = Placer { rows, area: area.inset(0.0, -OVERHANG), numbers: Vec::new() };
    let mut crowded = false;
    for marks in rows {
        crowded |= !placer.place_row(marks);
    }
    let can_tag = |mark: &Mark| mark.place.h >= LEAST_HEIGHT_FOR_TAG;
    if crowded && rows.iter().flatten().all(can_tag) {
        // No number stands beside its word: those that do not fit inside all go on tags, alike.
        placer.numbers.clear();
        for run in rows.iter().flat_map(|marks| joined(marks)) {
            if !wordings(run.lanes).iter().any(|text| placer.inside(&run, text)) {
                placer.place_tag(&run);
            }
        }
    }
    for Number { mark, text, font, bounds, patch } in placer.numbers {
        let motion = if mark.motion == Motion::Still { Motion::Still } else { Motion::Late };
        drawing.with_motion(motion, |drawing| {
            if let Some((style, place)) = patch {
                drawing.rect(style.on(Layer::Lines), place, 2.5);
            }
            drawing.text(font, bounds.centre(), &text);
        });
    }
}

/// Marks that touch, look alike and are too narrow for a number each, made one.
fn joined(marks: &[Mark]) -> Vec<Mark> {
    let mut runs: Vec<Mark> = Vec::new();
    let two_digits = font(SMALLEST_TYPE, Ink::Text).bold().width("00");
    for mark in marks {
        let continues =
            |run: &Mark| run.tone == mark.tone && mark.place.x - run.place.right() < SLACK;
        match runs.last_mut() {
            Some(run) if mark.place.w < two_digits && continues(run) => {
                run.place = run.place.union(&mark.place);
                run.lanes |= mark.lanes;
                run.joined = true;
            }
            _ => runs.push(*mark),
        }
    }
    runs
}

/// What a set of threads can be called, from the longest wording to the shortest.
fn wordings(lanes: Lanes) -> Vec<String> {
    const MOST_RUNS_LISTED: usize = 4;
    let runs = runs(lanes);
    let mut wordings = Vec::new();
    if runs.len() <= MOST_RUNS_LISTED {
        wordings.push(runs.join(", "));
    }
    if lanes.count_ones() > 1 {
        wordings.push(format!("{}…", lowest_lane(lanes)));
    }
    wordings
}

struct Placer<'a> {
    rows: &'a [Vec<Mark>],
    area: Rect,
    numbers: Vec<Number>,
}

impl Placer<'_> {
    /// Whether every word found room for its number, alone or with those that it touches.
    fn place_row(&mut self, marks: &[Mark]) -> bool {
        let before = self.numbers.len();
        if marks.iter().all(|mark| self.place(mark)) {
            return true;
        }
        self.numbers.truncate(before);
        let mut all = true;
        for run in joined(marks) {
            all &= self.place(&run);
        }
        all
    }

    /// Whether a number found room in its word or beside it.
    fn place(&mut self, mark: &Mark) -> bool {
        wordings(mark.lanes).iter().any(|text| self.inside(mark, text) || self.beside(mark, text))
    }

    fn font(mark: &Mark, ink: Ink) -> Font {
        let size =
            if mark.joined { SMALLEST_TYPE } else { size_for(mark.place.w.min(mark.place.h)) };
        font(size, ink).middle().bold()
    }

    fn inside(&mut self, mark: &Mark, text: &str) -> bool {
        let ink = match mark.tone {
            Tone::Asked => Ink::Wanted,
            Tone::Fetched => Ink::Paper,
            Tone::Waited => Ink::Text,
        };
        let font = Self::font(mark, ink);
        let bounds = font.bounds(mark.place.centre(), text);
        // One digit goes where two would, so that all the numbers of a picture stand alike.
        let width = bounds.w.max(font.width("00"));
        if width > mark.place.w || self.covers_a_number(bounds) {
            return false;
        }
        let patch = if bounds.h > mark.place.h + SLACK {
            // The word swells to hold its number, if the rows above and below leave it room.
            let swollen = mark.place.at_least((0.0, font.size + SLACK)).inset(SLACK, 0.0);
            if self.covers_another_word(mark, swollen) || self.covers_a_number(swollen) {
                return false;
            }
            Some((mark.tone.style(), swollen))
        } else {
            // The lines between joined words would cut through their label.
            let plain = Rect::around(bounds.centre(), bounds.w + 2.0 * SLACK, mark.place.h);
            let plain = plain.inset(0.0, if mark.tone == Tone::Fetched { -0.5 } else { SLACK });
            mark.joined.then(|| (Layer::Lines.fill(mark.tone.ground()), plain))
        };
        self.numbers.push(Number { mark: *mark, text: text.into(), font, bounds, patch });
        true
    }

    fn beside(&mut self, mark: &Mark, text: &str) -> bool {
        let font = Self::font(mark, Self::ink_on_paper(mark));
        let word = mark.place;
        let centred = font.bounds(word.centre(), text);
        let turn = font.width("00").max(centred.w) + 2.0 * CLEARANCE;
        let right = Rect { x: word.right() + CLEARANCE, ..centred };
        let left = Rect { x: word.x - CLEARANCE - centred.w, ..centred };
        let mut places = vec![right];
        if centred.h > word.h + SLACK {
            // The row is lower than the type. The number leans away from a diagonal of words, or
            // stands further out than those of the rows above.
            let lean = (centred.h - word.h) / 2.0;
            places.extend([left, right.shifted(0.0, -lean), left.shifted(0.0, lean)]);
            if self.covers_another_word(mark, word.inset(SLACK, -word.h)) {
                for further in (1..PLACES_BESIDE).map(|place| f32::from(place) * turn) {
                    places.extend([right.shifted(further, 0.0), left.shifted(-further, 0.0)]);
                }
            }
        } else if right.right() > mark.home.right() {
            places = if left.x >= mark.home.x { vec![left, right] } else { vec![right, left] };
        }
        let found = places.into_iter().find(|&place| {
            self.is_free(mark, place) && !self.covers_another_word(mark, place.inset(-SLACK, SLACK))
        });
        if let Some(bounds) = found {
            self.push_on_paper(mark, text, font, bounds);
        }
        found.is_some()
    }

    /// The last resort: a tag over the foot of the word and its neighbours.
    fn place_tag(&mut self, mark: &Mark) {
        let font = font(SMALLEST_TYPE, Self::ink_on_paper(mark)).middle().bold();
        let Some(text) = wordings(mark.lanes).pop() else { return };
        let size = font.bounds(mark.place.centre(), &text);
        let room = mark.row.inset(-CLEARANCE, 0.0);
        let x = size.x.min(room.right() - size.w).max(room.x);
        let bounds = Rect { x, y: mark.place.bottom() - size.h, ..size };
        if bounds.w <= mark.row.w && !self.covers_a_number(bounds) {
            self.push_on_paper(mark, &text, font, bounds);
        }
    }

    fn ink_on_paper(mark: &Mark) -> Ink {
        if mark.tone == Tone::Waited { Ink::WasteText } else { Ink::Wanted }
    }

    fn push_on_paper(&mut self, mark: &Mark, text: &str, font: Font, bounds: Rect) {
        let patch = Some((Layer::Lines.fill(Ink::Paper), bounds.inset(-CLEARANCE / 2.0, 0.0)));
        self.numbers.push(Number { mark: *mark, text: text.into(), font, bounds, patch });
    }

    /// Whether a place lies in the area, between its row's ends, and clear of the numbers so far.
    fn is_free(&self, mark: &Mark, place: Rect) -> bool {
        place.x >= mark.row.x
            && place.right() <= mark.row.right()
            && place.y >= self.area.y
            && place.bottom() <= self.area.bottom()
            && !self.covers_a_number(place.inset(-CLEARANCE, 0.0))
    }

    fn covers_a_number(&self, place: Rect) -> bool {
        // Numbers are placed row by row, so only the latest can be near.
        const NEAR: usize = 256;
        self.numbers.iter().rev().take(NEAR).any(|number| number.bounds.overlaps(&place))
    }

    fn covers_another_word(&self, mark: &Mark, place: Rect) -> bool {
        let near = |marks: &&Vec<Mark>| marks.first().is_some_and(|mark| mark.row.overlaps(&place));
        let mut words = self.rows.iter().filter(near).flatten();
        words.any(|word| word.place.overlaps(&place) && !mark.place.contains(word.place.centre()))
    }
}
