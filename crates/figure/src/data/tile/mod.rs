//! An array in shared memory: its cells in the colours of their banks, and the queue at each bank.
//!
//! It has two faces. The code sees rows and columns. The banks see lines of words, one word of each
//! line in each bank, so there a column of the picture is a bank.

mod cells;
mod places;
mod queue;

use engine::data::{ArrayView, Form, Matrix};
use model::Banks;
use report::data as captions;

pub use self::cells::{PADDING, READ};
use super::axis::Axis;
use super::grid::{Grid, NUMBERS_HEIGHT};
use super::{Item, NOTE, Places, Role, eased};
use crate::{Drawing, Font, Ink, Rect, SMALLEST_TYPE, font};

const FAN_SHARE: f32 = 0.06;
const FAN_HEIGHT: f32 = 34.0;
const BANKS_HEIGHT: f32 = 15.0;
/// The share of the height under the banks, which is the same for any queue, so that the tile
/// stays put when its layout changes.
const QUEUE_SHARE: f32 = 0.25;
const LEAST_QUEUE: f32 = 38.0;
/// From this width over height on, both faces stand side by side.
const BOTH_FACES: f32 = 1.4;
const LEAST_WIDE: f32 = 360.0;
const WIDEST_FACE: f32 = 1.4;
const FACE_GAP: f32 = 14.0;
const FACE_TITLE: f32 = 17.0;
const EXPLANATION: Font = font(14.0, Ink::Text);
/// No words are added that would leave a tile less height than this.
const LEAST_EXPLAINED: f32 = 230.0;
/// The margin in which the banks and their queues are named.
const NAMES_WIDTH: f32 = 42.0;

fn matrix_of(panel: &ArrayView) -> Option<Matrix> {
    match panel.array.form {
        Form::Matrix(matrix) => Some(matrix),
        Form::Strip | Form::Structs(_) => None,
    }
}

/// How a tile uses its room.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Plan {
    /// One face, over the banks.
    Upright,
    BothFaces,
    /// One face, beside the words and the banks, in a room too low to stack them.
    Low,
}

impl Plan {
    fn of(item: &Item, body: Rect) -> Self {
        if !can_lie_low(item, body.w) || body.w < BOTH_FACES * body.h {
            Self::Upright
        } else if body.h < LEAST_EXPLAINED {
            Self::Low
        } else {
            Self::BothFaces
        }
    }
}

/// Whether the banks can stand beside the tile, where there is no height for them under it.
pub fn can_lie_low(item: &Item, width: f32) -> bool {
    let is_tile = matrix_of(item.panel).is_some();
    width >= LEAST_WIDE && is_tile && item.role != Role::Compared && !item.pose.hidden
}

pub fn can_unroll(item: &Item, body: Rect) -> bool {
    matrix_of(item.panel).is_some() && Plan::of(item, body) != Plan::BothFaces && !item.pose.hidden
}

/// The room above a tile with one face for saying why it behaves as it does. Among a kernel's other
/// arrays there is none. It is the same for every layout, so that the tile stays put.
fn explanation_height(item: &Item, width: f32) -> f32 {
    /// The widths of the reason alone, and of the rule and the reason together.
    const REASON: f32 = 660.0;
    const BOTH: f32 = 1500.0;
    let length = match item.role {
        _ if item.pose.hidden || matrix_of(item.panel).is_none() => return 0.0,
        Role::Compared => REASON,
        Role::Plain if item.view.panels.len() == 1 => BOTH,
        Role::Plain | Role::Selected => return 0.0,
    };
    (length / width).ceil() * EXPLANATION.line_height() + 4.0
}

/// The height that suits a width.
pub fn natural_height(item: &Item, width: f32) -> f32 {
    let cells = match matrix_of(item.panel) {
        Some(_) => width.min(420.0),
        None => 12.0 * Tile::new(item).lines.length().clamp(2.0, 24.0),
    };
    (NUMBERS_HEIGHT + cells + FAN_HEIGHT + BANKS_HEIGHT + LEAST_QUEUE)
        .max(cells / (1.0 - QUEUE_SHARE))
        + explanation_height(item, width)
}

pub fn draw(drawing: &mut Drawing, item: &Item, mut body: Rect) -> Places {
    let tile = Tile::new(item);
    let mut places = Places::default();
    let plan = Plan::of(item, body);
    if plan == Plan::Low {
        let width = (1.15 * body.h * tile.aspect().max(1.0)).min((body.w - FACE_GAP) / 2.0);
        let unrolled = eased(item.pose.unrolled);
        tile.face(drawing, &mut places, Rect { w: width, ..body }, unrolled, Drawn::CellsAlone);
        let mut right = Rect { x: body.x + width + FACE_GAP, w: body.w - width - FACE_GAP, ..body };
        right.w = right.w.min(2.4 * body.h);
        let mut queue = right.take_bottom((0.4 * body.h).max(LEAST_QUEUE + 14.0));
        let title = right.take_bottom(FACE_TITLE);
        let name = NOTE.fitting(title.w, &captions::QUEUES).unwrap_or_default();
        drawing.text(NOTE, (title.x, title.centre().1), name);
        tile.explain(drawing, right.inset(0.0, 2.0));
        tile.banks(drawing, queue.take_top(11.0), &[], 0.0);
        queue.take_top(3.0);
        tile.queue(drawing, queue, queue);
    } else if plan == Plan::BothFaces {
        let width = ((body.w - FACE_GAP) / 2.0).min(WIDEST_FACE * body.h * tile.aspect().max(1.0));
        let mut left = Rect { w: width, ..body };
        let mut right = left.shifted(width + FACE_GAP, 0.0);
        for (frame, titles) in [(&mut left, captions::CODE_FACE), (&mut right, captions::BANK_FACE)]
        {
            let line = frame.take_top(FACE_TITLE);
            let font = NOTE.inked(Ink::Text).bold();
            let title = font.fitting(line.w, &titles).unwrap_or_default();
            drawing.text(font, (line.x, line.centre().1), title);
        }
        let bottom = tile.face(drawing, &mut places, left, 0.0, Drawn::CodeFace) + 6.0;
        tile.explain(drawing, Rect { y: bottom, h: left.bottom() - bottom, ..left });
        tile.face(drawing, &mut places, right, 1.0, Drawn::BankFace);
    } else if tile.matrix.is_some() {
        let words = explanation_height(item, body.w);
        if body.h - words >= LEAST_EXPLAINED {
            tile.explain(drawing, body.take_top(words));
        }
        // The banks' face is the answer to a question about conflicts.
        let unrolled = if item.pose.hidden { 0.0 } else { eased(item.pose.unrolled) };
        tile.face(drawing, &mut places, body, unrolled, Drawn::Everything);
    } else {
        tile.face(drawing, &mut places, body, 1.0, Drawn::BankFace);
    }
    places
}

/// How much of the tile one frame holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Drawn {
    /// Either face, filling the frame.
    CellsAlone,
    /// The code's face, as high as the banks' face beside it.
    CodeFace,
    BankFace,
    /// Either face or one turning into the other, over the banks.
    Everything,
}

struct Tile<'a> {
    item: &'a Item<'a>,
    banks: Banks,
    matrix: Option<Matrix>,
    /// The lines of the banks that are shown.
    lines: Axis,
    /// The layout that the cells are sliding from, and how far they have come.
    earlier: Option<(Matrix, f32)>,
}

/// Where both faces lie in one frame, and how far the one has become the other.
struct Face {
    grid: Option<Grid>,
    /// The banks' face. The banks themselves stand under its columns.
    lines: Rect,
    unrolled: f32,
}

impl Tile<'_> {
    /// Says how the banks work and what this layout makes of a column, or as much as fits.
    fn explain(&self, drawing: &mut Drawing, room: Rect) {
        let Some(matrix) = self.matrix else { return };
        let rule = (captions::bank_rule(self.banks), Ink::Muted);
        let reason =
            (captions::layout_reason(&self.item.panel.array, matrix, self.banks), Ink::Text);
        let sentences = [rule, reason];
        let first = usize::from(self.item.role == Role::Compared);
        let small = Font { size: SMALLEST_TYPE, ..EXPLANATION };
        let mut forms = [&sentences[first..], &sentences[1..]]
            .into_iter()
            .flat_map(|sentences| [(sentences, EXPLANATION), (sentences, small)]);
        let fits = |(sentences, font): &(&[(String, Ink)], Font)| {
            let lines: usize =
                sentences.iter().map(|(text, _)| font.wrap(room.w, text).len()).sum();
            lines as f32 * font.line_height() <= room.h + 1.0
        };
        let Some((sentences, font)) = forms.find(fits) else { return };
        let mut y = room.y;
        for (text, ink) in sentences {
            y = drawing.paragraph(font.inked(*ink), (room.x, y), room.w, text);
        }
    }

    /// Returns the y below its cells.
    fn face(
        &self,
        drawing: &mut Drawing,
        places: &mut Places,
        mut body: Rect,
        unrolled: f32,
        part: Drawn,
    ) -> f32 {
        let whole_body = body;
        let has_banks =
            matches!(part, Drawn::BankFace | Drawn::Everything) && !self.item.pose.hidden;
        // Under the banks' own face, every wire runs straight down.
        let fan = if part == Drawn::Everything {
            (FAN_SHARE * body.h).clamp(12.0, FAN_HEIGHT)
        } else {
            5.0
        };
        let banks_height = (body.h / 26.0).clamp(8.0, BANKS_HEIGHT);
        // Both faces leave this room, and so are equally high.
        if !self.item.pose.hidden && part != Drawn::CellsAlone {
            body.take_bottom((QUEUE_SHARE * body.h - 12.0).max(LEAST_QUEUE) + fan + banks_height);
        }
        let face = self.place(body, unrolled, part);
        self.ground(drawing, &face);
        self.usage(drawing, &face);
        let lit = self.warp(drawing, places, &face);
        match &face.grid {
            Some(grid) if unrolled == 0.0 => grid.number(drawing, self.item, body),
            _ if unrolled == 1.0 => self.number_lines(drawing, &face, whole_body),
            _ => {}
        }
        if has_banks {
            let banks = Rect { y: face.lines.bottom() + fan, h: banks_height, ..face.lines };
            self.banks(drawing, banks, &lit, face.lines.bottom());
            let below = banks.bottom() + 3.0;
            let queue = Rect { y: below, h: whole_body.bottom() - below, ..banks };
            self.queue(
                drawing,
                queue,
                Rect { x: banks.x, w: whole_body.right() - banks.x, ..queue },
            );
            if banks.x - whole_body.x >= NAMES_WIDTH {
                let at = (banks.x - 5.0, banks.y + NOTE.size / 2.0);
                drawing.text(NOTE.end(), at, captions::BANKS);
                drawing.text(
                    NOTE.end(),
                    (at.0, at.1 + banks.h.max(NOTE.size) + 2.0),
                    captions::QUEUE,
                );
            }
        }
        face.lines.bottom()
    }
}
