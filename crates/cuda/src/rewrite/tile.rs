//! Moving the rows of a shared array into other banks.

use model::Space;

use super::Rewriter;
use super::edit::{TextEdit, operand};
use crate::syntax::ast::{Expr, ExprKind, TypeKind};

/// A shared array that is used as rows.
pub struct Tile<'a> {
    rewriter: &'a Rewriter<'a>,
    name: &'a str,
    /// The length of a row, where the array is declared.
    width: &'a Expr,
    /// It is declared `[rows * width]`, so that each index multiplies by the width itself.
    is_flat: bool,
    /// The elements in a row.
    pub pitch: u64,
}

/// Column `c` of row `r` is kept at `c ^ (r / rows % count * elements)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle {
    pub rows: u64,
    pub count: u64,
    pub elements: u64,
}

impl Swizzle {
    pub fn column(self, row: u64, column: u64) -> u64 {
        column ^ (row / self.rows % self.count * self.elements)
    }
}

impl<'a> Rewriter<'a> {
    pub fn tile(&'a self, name: &'a str) -> Option<Tile<'a>> {
        let variable = self
            .variables
            .iter()
            .find(|it| &*it.name == name && it.space == Some(Space::Shared))?;
        let mut lengths = Vec::new();
        let mut ty = variable.ty.unqualified();
        while let TypeKind::Array(element, length) = ty {
            lengths.push(length.as_ref()?);
            ty = element.unqualified();
        }
        let tile = |width: &'a Expr, is_flat: bool| {
            let pitch = u64::try_from(self.value(width)?).ok().filter(|&pitch| pitch > 1)?;
            Some(Tile { rewriter: self, name, width, is_flat, pitch })
        };
        match lengths[..] {
            [length] => {
                let [term] = &length.terms()[..] else { return None };
                let widths = term.factors.iter().rev().filter(|_| term.factors.len() > 1);
                widths.filter_map(|width| tile(width, true)).find(|it| !it.multipliers().is_empty())
            }
            [.., width] => tile(width, false),
            [] => None,
        }
    }
}

impl<'a> Tile<'a> {
    /// The edits that make each row longer by this many elements.
    pub fn padded(&self, padding: u64) -> Vec<TextEdit> {
        let longer = |width: &Expr| {
            let text = self.rewriter.text(width.span);
            format!("{} + {padding}", if width.is_sum() { text.to_owned() } else { operand(text) })
        };
        let as_factor =
            |width: &Expr| TextEdit::replace(width.span, format!("({})", longer(width)));
        let as_argument = |width: &Expr| TextEdit::replace(width.span, longer(width));
        let mut edits: Vec<TextEdit> =
            self.fragment_pitches().into_iter().map(as_argument).collect();
        if self.is_flat {
            edits.extend(self.multipliers().into_iter().chain([self.width]).map(as_factor));
        } else {
            edits.push(as_argument(self.width));
        }
        edits
    }

    /// `None` unless every use of the array names a row and a column.
    pub fn swizzled(&self, swizzle: Swizzle, rows: u64) -> Option<Vec<TextEdit>> {
        let rewriter = self.rewriter;
        if self.is_flat || !self.fragment_pitches().is_empty() {
            return None;
        }
        let mut edits = Vec::new();
        let mut inner_uses: Vec<&Expr> = Vec::new();
        for expr in rewriter.expressions.iter().filter(|it| self.is_indexed_by(it)) {
            let ExprKind::Index(outer, column) = &*expr.kind else { continue };
            let is_whole = !inner_uses.iter().any(|inner| std::ptr::eq(*inner, *expr));
            inner_uses.push(outer);
            if !is_whole {
                continue;
            }
            let ExprKind::Index(_, row) = &*outer.kind else { return None };
            if row.descendants().iter().any(|it| it.changed().is_some() || it.call().is_some()) {
                return None;
            }
            let mut twist = operand(rewriter.text(row.span));
            if swizzle.rows > 1 {
                twist += &format!(" / {}", swizzle.rows);
            }
            if rows > swizzle.rows * swizzle.count {
                twist += &format!(" % {}", swizzle.count);
            }
            if swizzle.elements > 1 {
                twist += &format!(" * {}", swizzle.elements);
            }
            let column_text = operand(rewriter.text(column.span));
            edits.push(TextEdit::replace(
                column.span,
                format!("{column_text} ^ {}", operand(&twist)),
            ));
        }
        let uses = rewriter.expressions.iter().filter(|it| it.is_name(self.name));
        (uses.count() == edits.len()).then_some(edits)
    }

    /// Whether an expression is the array with one or more indices.
    fn is_indexed_by(&self, expr: &Expr) -> bool {
        match &*expr.kind {
            ExprKind::Index(array, _) => array.is_name(self.name) || self.is_indexed_by(array),
            _ => false,
        }
    }

    /// The factors that turn a row into an index of a flat array.
    fn multipliers(&self) -> Vec<&'a Expr> {
        let rewriter = self.rewriter;
        let elements = rewriter.expressions.iter().filter_map(|expr| expr.element());
        let indices = elements
            .filter(|(array, _)| *array == self.name)
            .map(|(_, index)| rewriter.meaning(index));
        let is_width = |factor: &&Expr| rewriter.reads_the_same(factor.span, self.width.span);
        let products = indices.flat_map(Expr::terms).filter(|term| term.factors.len() > 1);
        products.filter_map(|term| term.factors.into_iter().rfind(is_width)).collect()
    }

    /// The arguments that tell WMMA how far apart the array's rows are.
    fn fragment_pitches(&self) -> Vec<&'a Expr> {
        let pitch = |expr: &&'a Expr| match expr.call()? {
            ("load_matrix_sync", [_, pointer, pitch, ..])
            | ("store_matrix_sync", [pointer, _, pitch, ..]) => {
                self.rewriter.meaning(pointer).mentions(self.name).then_some(pitch)
            }
            _ => None,
        };
        self.rewriter.expressions.iter().filter_map(pitch).collect()
    }
}
