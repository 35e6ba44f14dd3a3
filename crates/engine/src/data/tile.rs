//! A shared tile's three layouts: which one the code has, and the code for the others.

use std::collections::BTreeSet;
use std::ops::Range;

use cuda::rewrite::{TextEdit, edited};
use model::{Count, Gpu, Request, Trace};

use super::code::{Code, KernelText};
use super::pitch::Multiplier;
use super::recording::SiteVisit;
use super::source_text::{
    bare, closer_from, factors, is_pure, operand, same, split, subscripts, sum_term, terms, uses,
};
use super::{Alternative, Array, Layout, Matrix, Switch};

/// The paddings that are tried, in words of the widest access.
const PADDINGS: [u64; 4] = [1, 2, 4, 8];
/// Tiles are as wide as a multiple of this, so a little more than one is padding.
const WIDTH_UNIT: u64 = 8;
/// The visits of each site by which a padding is judged.
const JUDGED_VISITS: usize = 4;

/// A tile as the code uses it.
pub struct Tile<'a> {
    pub array: &'a Array,
    pub pitch: u64,
    pub visits: &'a [&'a SiteVisit],
    pub gpu: Gpu,
}

/// Where the code picks a row and a column.
struct Subscript {
    row: String,
    /// The column, without any swizzle.
    column: String,
    swizzled: bool,
}

impl Subscript {
    fn new(row: &str, column: &str, width: u64) -> Self {
        let row = bare(row);
        let is_twist = |text: &str| same(text, row) || same(text, &wrapped_row(row, width));
        let plain = match split(bare(column), b'^')[..] {
            [column, twist] | [twist, column] if is_twist(twist) => Some(bare(column)),
            _ => None,
        };
        Self {
            row: row.to_owned(),
            column: plain.unwrap_or(column).to_owned(),
            swizzled: plain.is_some(),
        }
    }

    fn twisted(&self, width: u64, rows: u64) -> String {
        let twist = if rows > width { wrapped_row(&self.row, width) } else { self.row.clone() };
        format!("{} ^ {}", operand(&self.column), operand(&twist))
    }
}

fn wrapped_row(row: &str, width: u64) -> String {
    format!("{} % {width}", operand(row))
}

impl Tile<'_> {
    /// The tile's shape, and its other layouts if its code can be rewritten.
    pub fn read(&self, code: &Code) -> (Matrix, Option<Switch>) {
        let matrix = Matrix { pitch: self.pitch, columns: self.columns(), swizzled: false };
        let found = match &code.kernel {
            Some(kernel) => self.in_kernel(matrix, code, kernel),
            None => self.in_index(matrix, code),
        };
        match found {
            Some((matrix, alternatives)) if alternatives.len() > 1 => {
                let array = self.array.name.clone();
                (matrix, Some(Switch { array, current: matrix.layout(), alternatives }))
            }
            Some((matrix, _)) => (matrix, None),
            None => (matrix, None),
        }
    }

    fn elements(&self) -> impl Iterator<Item = u64> {
        let size = self.array.element_size;
        let words = self.visits.iter().flat_map(|visit| visit.words());
        words.map(move |word| (word.end - 1) / size)
    }

    /// The pitch, less what looks like padding and is never used.
    fn columns(&self) -> u64 {
        let used = self.elements().map(|element| element % self.pitch + 1).max().unwrap_or(0);
        // A square tile's last columns are a halo, whether or not this block comes to them.
        if self.array.dimensions == [self.pitch; 2] {
            return self.pitch;
        }
        let power = 1 << self.pitch.ilog2();
        let round = self.pitch / WIDTH_UNIT * WIDTH_UNIT;
        let is_padding = |width: &u64| *width >= used && (self.pitch - width) * 4 <= *width;
        [power, round].into_iter().find(is_padding).unwrap_or(self.pitch)
    }

    fn rows(&self) -> u64 {
        match self.array.length() {
            Some(length) => length / self.pitch,
            None => self.elements().max().unwrap_or(0) / self.pitch + 1,
        }
    }

    /// The least padding with the fewest wavefronts that keeps every word aligned.
    fn best_padding(&self, matrix: Matrix) -> u64 {
        let size = self.array.element_size;
        let widest = self.visits.iter().map(|visit| visit.requests[0].instruction.width).max();
        let unit = u64::from(widest.unwrap_or(1)).div_ceil(size);
        let judged: Vec<&Request> = self
            .visits
            .iter()
            .filter(|visit| visit.warp == self.visits[0].warp)
            .filter(|visit| visit.iteration < JUDGED_VISITS as u64)
            .map(|visit| &visit.requests[0])
            .collect();
        let wavefronts = |&padding: &u64| -> u64 {
            let padded = Matrix { pitch: matrix.columns + padding, swizzled: false, ..matrix };
            let moved = |offset: u64| {
                let (row, column) = matrix.cell(offset / size);
                self.array.start + padded.element(row, column) * size + offset % size
            };
            let cost = |request: &&Request| {
                let request = Request { addresses: request.addresses.map(moved), ..**request };
                Trace::new(self.gpu, request.instruction, &[request]).tally()[Count::Passes]
            };
            judged.iter().map(cost).sum()
        };
        PADDINGS.map(|words| words * unit).into_iter().min_by_key(wavefronts).unwrap_or(unit)
    }

    /// The layouts that the tile can have, the present one among them.
    fn layouts(&self, matrix: Matrix, can_swizzle: bool) -> Vec<Matrix> {
        let plain = Matrix::plain(matrix.columns);
        let padded = match matrix.layout() {
            Layout::Padded => matrix,
            _ => Matrix { pitch: matrix.columns + self.best_padding(matrix), ..plain },
        };
        let mut layouts = vec![plain, padded];
        if can_swizzle && matrix.columns.is_power_of_two() {
            layouts.push(Matrix { swizzled: true, ..plain });
        }
        layouts
    }

    /// Whether a swizzle in the text keeps every element in its own row.
    fn is_swizzle(&self, matrix: Matrix, subscript: &Subscript, column: &str) -> bool {
        let wraps = column.contains('%') || self.rows() <= matrix.pitch;
        subscript.swizzled && wraps && matrix.pitch.is_power_of_two()
    }

    /// An index of the form `row * pitch + column`.
    fn in_index(&self, mut matrix: Matrix, code: &Code) -> Option<(Matrix, Vec<Alternative>)> {
        let terms = terms(code.index_of(0));
        let (place, row, multiplier) = terms.iter().enumerate().find_map(|(place, term)| {
            let factors = factors(term);
            let found = Multiplier::of(&factors, code).filter(|found| found.value == self.pitch)?;
            (factors.len() == 2).then(|| (place, factors[found.row], factors[1 - found.row]))
        })?;
        let others: Vec<&str> =
            (0..terms.len()).filter(|&at| at != place).map(|at| terms[at]).collect();
        let column = if others.is_empty() { "0".to_owned() } else { others.join(" + ") };
        let subscript = Subscript::new(row, &column, self.pitch);
        matrix.swizzled = self.is_swizzle(matrix, &subscript, &column);
        if subscript.swizzled && !matrix.swizzled {
            return None;
        }

        let alternative = |layout: Matrix| {
            let named = code.is_name(multiplier);
            let pitch = if named { multiplier.to_owned() } else { layout.pitch.to_string() };
            let column = if layout.swizzled {
                format!("({})", subscript.twisted(layout.columns, self.rows()))
            } else if terms.len() == 2 {
                operand(&subscript.column)
            } else {
                subscript.column.clone()
            };
            let mut index = format!("{} * {pitch}", operand(&subscript.row));
            if column != "0" || !named {
                index += &format!(" + {column}");
            }
            let scenario = if layout == matrix {
                code.scenario.clone()
            } else {
                code.with_index(index, None, named.then_some((multiplier, layout.pitch)).as_slice())
            };
            Alternative { layout: layout.layout(), scenario }
        };
        Some((matrix, self.layouts(matrix, true).into_iter().map(alternative).collect()))
    }

    /// A declaration `name[rows][columns]`, and the uses in its scope.
    fn in_kernel(
        &self,
        mut matrix: Matrix,
        code: &Code,
        kernel: &KernelText,
    ) -> Option<(Matrix, Vec<Alternative>)> {
        let name = &self.array.name;
        let text = kernel.code.as_str();
        let sites: BTreeSet<usize> =
            self.visits.iter().map(|it| kernel.site_start(it.site)).collect();
        let first_use = *sites.first()?;
        let declaration = kernel.shared_declaration(name, first_use)?;
        let dimensions = subscripts(text, declaration.end);
        let [_, width] = &dimensions[..] else { return None };
        let scope = declaration.end..closer_from(text, declaration.end).unwrap_or(text.len());

        let mut columns: Vec<(Range<usize>, Subscript)> = Vec::new();
        let places = uses(text, name, scope);
        // A use inside a macro would be missed.
        let mut can_swizzle = sites.iter().all(|&site| places.iter().any(|it| it.start == site));
        for place in places {
            // Code that takes a pointer into the tile may rely on its layout.
            let [row, column] = &subscripts(text, place.end)[..] else { return None };
            let before = text[..place.start].trim_end_matches([' ', '(']);
            // So may code that runs on from the end of row 0.
            if (before.ends_with('&') && !before.ends_with("&&")) || same(&text[row.clone()], "0") {
                return None;
            }
            can_swizzle &= is_pure(&text[row.clone()]);
            let subscript = Subscript::new(&text[row.clone()], &text[column.clone()], self.pitch);
            columns.push((column.clone(), subscript));
        }
        let is_swizzle = |(place, subscript): &(Range<usize>, _)| {
            self.is_swizzle(matrix, subscript, &text[place.clone()])
        };
        let swizzled = !columns.is_empty() && columns.iter().all(is_swizzle);
        matrix.swizzled = swizzled;
        if !swizzled && columns.iter().any(|(_, subscript)| subscript.swizzled) {
            return None;
        }

        let plain_width = match terms(&text[width.clone()])[..] {
            _ if matrix.pitch == matrix.columns => text[width.clone()].to_owned(),
            [first, last]
                if code.value(last).is_some_and(|pad| pad + matrix.columns == matrix.pitch) =>
            {
                first.to_owned()
            }
            _ => matrix.columns.to_string(),
        };
        let alternative = |layout: Matrix| {
            let mut edits = Vec::new();
            if layout.pitch != matrix.pitch {
                let padded =
                    format!("{} + {}", sum_term(&plain_width), layout.pitch - layout.columns);
                let is_padded = layout.layout() == Layout::Padded;
                let text = if is_padded { padded } else { plain_width.clone() };
                edits.push(TextEdit::new(width.clone(), text));
            }
            for (place, subscript) in columns.iter().filter(|_| layout.swizzled != matrix.swizzled)
            {
                let column = if layout.swizzled {
                    subscript.twisted(layout.columns, self.rows())
                } else {
                    subscript.column.clone()
                };
                edits.push(TextEdit::new(place.clone(), column));
            }
            let source = code.source()?;
            let source = edited(source, 0..source.len(), &edits)?;
            Some(Alternative { layout: layout.layout(), scenario: code.with_source(source) })
        };
        Some((
            matrix,
            self.layouts(matrix, can_swizzle).into_iter().filter_map(alternative).collect(),
        ))
    }
}
