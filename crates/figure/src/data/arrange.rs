//! Shares the room among the arrays. No panel moves while the block is scrubbed.

use engine::data::Form;

use super::grid::NUMBERS_HEIGHT;
use super::window::{Scale, USUAL_NUMBERS_WIDTH, Window};
use super::{Item, Kind, heading, strip, structs, tile};
use crate::{Rect, rect};

const COLUMN_GAP: f32 = 16.0;
const ROW_GAP: f32 = 8.0;
/// The least width of a matrix or a tile that stands beside another.
const LEAST_WIDTH: f32 = 112.0;
/// The least height of their cells and what goes with them.
const LEAST_MATRIX: f32 = 120.0;
const LEAST_TILE: f32 = 150.0;
/// Grids take a second row if it would be this many times as high as they are wide in one.
const SECOND_ROW: f32 = 1.25;
/// On a phone, grids stand two abreast.
const NARROW: f32 = 480.0;

pub struct Slot {
    pub heading: Rect,
    pub body: Rect,
}

pub struct Arrangement {
    /// One for each item.
    pub slots: Vec<Slot>,
    pub scale: Scale,
}

/// Items that stand side by side: some matrices and tiles, or one band as wide as the figure.
struct Row {
    items: Vec<usize>,
    widths: Vec<f32>,
    heading: f32,
    least_body: f32,
    natural_body: f32,
}

/// Matrices and tiles are about square. Strips and structs are bands.
fn is_grid(item: &Item) -> bool {
    matches!(item.panel.array.form, Form::Matrix(_))
}

/// With a `height` to spare, many grids take two rows: the matrices, over the tiles.
fn rows(items: &[Item], width: f32, height: f32) -> Vec<Row> {
    let mut grids: Vec<usize> = (0..items.len()).filter(|&at| is_grid(&items[at])).collect();
    let fitting = ((width + COLUMN_GAP) / (LEAST_WIDTH + COLUMN_GAP)) as usize;
    let mut most = if width < NARROW { 2 } else { fitting.max(1) };
    let is_tall = height / 2.0 > SECOND_ROW * width / grids.len().max(1) as f32;
    if grids.len() > 3 && grids.len() == items.len() && width >= NARROW && is_tall {
        most = most.min(grids.len().div_ceil(2));
        grids.sort_by_key(|&at| items[at].kind() == Kind::Tile);
    }
    let per_row = grids.len().div_ceil(grids.len().div_ceil(most).max(1)).max(1);

    let mut groups: Vec<Vec<usize>> = grids.chunks(per_row).map(<[usize]>::to_vec).collect();
    groups.extend((0..items.len()).filter(|&at| !is_grid(&items[at])).map(|at| vec![at]));
    groups.sort_by_key(|group| group[0]);
    groups.into_iter().map(|group| Row::of(items, group, width, per_row)).collect()
}

impl Row {
    fn of(items: &[Item], group: Vec<usize>, width: f32, per_row: usize) -> Self {
        let abreast = if is_grid(&items[group[0]]) { per_row } else { 1 };
        let each = (width - COLUMN_GAP * (abreast - 1) as f32) / abreast as f32;
        let widths = vec![each; group.len()];
        let bodies = || group.iter().map(|&at| body_heights(&items[at], each));
        let least_body = bodies().map(|(least, _)| least).fold(0.0, f32::max);
        let natural_body = bodies().map(|(_, natural)| natural).fold(0.0, f32::max);
        let heading = heading::height(&items[group[0]], each);
        Self {
            items: group,
            widths,
            heading,
            least_body,
            natural_body: natural_body.max(least_body),
        }
    }
}

/// How many rows of a matrix the block spans.
fn block_rows(item: &Item) -> f32 {
    let array = &item.panel.array;
    let (Form::Matrix(matrix), Some(bytes)) = (&array.form, item.panel.touched.extent()) else {
        return 1.0;
    };
    (bytes.end - bytes.start).div_ceil(matrix.pitch * array.element_size) as f32
}

/// The least height of an item's body, and the height that suits it.
fn body_heights(item: &Item, width: f32) -> (f32, f32) {
    match item.kind() {
        Kind::Matrix => {
            let rows = block_rows(item);
            let least = (NUMBERS_HEIGHT + 6.0 * rows).clamp(LEAST_MATRIX / 2.0, LEAST_MATRIX);
            (
                least,
                NUMBERS_HEIGHT + (width - USUAL_NUMBERS_WIDTH).min(14.0 * rows.max(8.0)).min(400.0),
            )
        }
        Kind::Tile if is_grid(item) && !tile::can_lie_low(item, width) => {
            (LEAST_TILE, tile::natural_height(item, width))
        }
        Kind::Tile => (LEAST_MATRIX, tile::natural_height(item, width)),
        Kind::Structs => (structs::least_height(item, width), structs::natural_height(item, width)),
        Kind::Strip => {
            let elements = item.panel.touched.extent().map_or(0, |bytes| bytes.end - bytes.start)
                / item.panel.array.element_size;
            let lines = elements.div_ceil(128).clamp(1, 3) as f32;
            (strip::LINE_HEIGHT, lines * (strip::LINE_HEIGHT + 6.0))
        }
    }
}

fn total(rows: &[Row], body: impl Fn(&Row) -> f32) -> f32 {
    let heights: f32 = rows.iter().map(|row| row.heading + body(row) + ROW_GAP).sum();
    (heights - ROW_GAP).max(0.0)
}

pub fn natural_height(items: &[Item], width: f32) -> f32 {
    total(&rows(items, width, 0.0), |row| row.natural_body).max(40.0)
}

/// The least height in which everything can be read, key and all.
pub fn least_height(items: &[Item], width: f32) -> f32 {
    total(&rows(items, width, 0.0), |row| row.least_body) + super::key::height(items, width)
}

impl Arrangement {
    pub fn of(items: &[Item], frame: Rect) -> Self {
        let mut rows = rows(items, frame.w, frame.h);
        if total(&rows, |row| row.least_body) > frame.h {
            rows = self::rows(items, frame.w, 0.0);
        }
        // Each row gets its least, and what is left in proportion to what more it could use.
        let mut spare = frame.h - total(&rows, |row| row.least_body);
        let appetite = |row: &Row| row.natural_body - row.least_body + 1.0;
        let mut appetites: f32 = rows.iter().map(appetite).sum();
        let mut heights = vec![0.0; rows.len()];
        // Strips go first, and hand on what does not make a whole line.
        let is_strip = |at: &usize| items[rows[*at].items[0]].kind() == Kind::Strip;
        let (strips, others): (Vec<usize>, Vec<usize>) = (0..rows.len()).partition(is_strip);
        for &at in strips.iter().chain(&others) {
            let mut more = spare * appetite(&rows[at]) / appetites;
            if is_strip(&at) && !others.is_empty() {
                more -= more % strip::LINE_HEIGHT;
            }
            heights[at] = rows[at].least_body + more;
            spare -= more;
            appetites -= appetite(&rows[at]);
        }

        let mut slots: Vec<Option<Slot>> = items.iter().map(|_| None).collect();
        let mut y = frame.y;
        for (row, height) in rows.iter().zip(heights) {
            let mut x = frame.x;
            for (&at, &width) in row.items.iter().zip(&row.widths) {
                let heading = rect(x, y, width, row.heading);
                slots[at] = Some(Slot { heading, body: rect(x, heading.bottom(), width, height) });
                x += width + COLUMN_GAP;
            }
            y += row.heading + height + ROW_GAP;
        }
        let slots: Vec<Slot> = slots.into_iter().flatten().collect();

        let mut scale = Scale { cell: f32::MAX, rows: 0.0 };
        for (item, slot) in items.iter().zip(&slots).filter(|(item, _)| item.kind() == Kind::Matrix)
        {
            if let Form::Matrix(matrix) = item.panel.array.form {
                let window = Window::of(item, matrix, slot.body);
                scale.cell = scale.cell.min(window.largest_cell(slot.body));
                scale.rows = scale.rows.max(window.rows.length());
            }
        }
        Self { slots, scale }
    }
}
