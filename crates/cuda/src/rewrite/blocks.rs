//! Giving the same work to other threads: x for y, or blocks of another shape or number.

use ir::{Axis, Coordinate};
use model::WARP;

use super::edit::{TextEdit, operand};
use super::kernel::GlobalIndex;
use super::tree::{DIVIDE, LESS, REMAINDER};
use super::{Relaunch, Rewrite, Rewriter};
use crate::syntax::ast::{Binary, Expr, ExprKind};

/// Half a warp along a row still reads whole sectors.
const NARROWEST_BLOCK: u32 = WARP as u32 / 2;
/// A warp to each row, and a size that fills any SM.
pub const PLANE_BLOCK: [u32; 3] = [WARP as u32, 8, 1];

impl<'a> Rewriter<'a> {
    /// Gives x the part that y has, and y that of x.
    pub fn swap_axes(&self) -> Option<Rewrite> {
        let old = self.shape.block;
        if old[1] == 1 {
            return self.swap_quotient_and_remainder();
        }
        let turned = [old[1], old[0], old[2]];
        let block = if turned[0] >= NARROWEST_BLOCK || !self.takes_any_block() || old[2] > 1 {
            turned
        } else if old[0] >= NARROWEST_BLOCK {
            old
        } else {
            PLANE_BLOCK
        };
        let other = |axis: Axis| match axis {
            Axis::X => Axis::Y,
            Axis::Y => Axis::X,
            Axis::Z => Axis::Z,
        };
        let renamed = |expr: &&Expr| {
            let (coordinate, axis) = expr.coordinate().filter(|it| it.1 != Axis::Z)?;
            Some(TextEdit::replace(
                expr.span,
                format!("{}.{}", coordinate.name(), other(axis).name()),
            ))
        };
        let mut edits: Vec<TextEdit> = self.expressions.iter().filter_map(renamed).collect();
        if block != turned {
            edits.extend(self.free_widths(other));
        }
        Some(Rewrite { edits, relaunch: Relaunch::Regroup { swapped: true, block, span: block } })
    }

    /// The same for a flat index that is split into `i / width` and `i % width`.
    fn swap_quotient_and_remainder(&self) -> Option<Rewrite> {
        let with = |operator| {
            let found =
                self.expressions.iter().filter_map(move |it| Some((*it, it.binary(operator)?)));
            found.filter(|(_, (index, _))| self.depends_on(index, Coordinate::ThreadIdx))
        };
        let (quotient, (index, width)) = with(DIVIDE).next()?;
        let (remainder, _) = with(REMAINDER).find(|(_, (other_index, other_width))| {
            self.reads_the_same(index.span, other_index.span)
                && self.reads_the_same(width.span, other_width.span)
        })?;
        let is_square_block = self.value(width).and_then(|it| it.checked_mul(it))
            == Some(self.shape.block[0].into())
            && !self.depends_on(index, Coordinate::BlockIdx);
        // Sizes that happen to be equal would pass the test, so the other side must be known.
        let sizes = self.function.parameters.iter().filter(|it| self.type_name(&it.ty).is_some());
        let is_only_size = sizes.map(|it| &*it.name).eq(width.name());
        let height = if is_square_block || is_only_size { width } else { self.bound_of(quotient)? };
        let [index, height] = [index, height].map(|it| operand(self.text(it.span)));
        let edit = |expr: &Expr, operator: Binary| {
            let text = format!("{index} {} {height}", operator.symbol());
            let is_bracketed = operand(self.text(expr.span)) == self.text(expr.span);
            TextEdit::replace(expr.span, if is_bracketed { format!("({text})") } else { text })
        };
        Some(Rewrite::in_place(vec![edit(quotient, REMAINDER), edit(remainder, DIVIDE)]))
    }

    /// The `end` of a test `value < end`.
    fn bound_of(&self, value: &Expr) -> Option<&'a Expr> {
        self.expressions.iter().find_map(|expr| {
            let ExprKind::Chain(first, rest) = &*expr.kind else { return None };
            let (operator, end) = rest.first()?;
            (*operator == LESS && std::ptr::eq(self.meaning(first), value)).then_some(end)
        })
    }

    /// The same threads in blocks of another shape.
    pub fn reshape_block(&self, block: [u32; 3]) -> Option<Rewrite> {
        let relaunch = Relaunch::Regroup { swapped: false, block, span: block };
        self.takes_any_block().then(|| Rewrite { edits: self.free_widths(|axis| axis), relaunch })
    }

    /// More blocks, for a kernel that strides by the size of its grid.
    pub fn add_blocks(&self, count: u32) -> Option<Rewrite> {
        let strides = self
            .expressions
            .iter()
            .any(|it| it.coordinate() == Some((Coordinate::GridDim, Axis::X)));
        strides.then(|| Rewrite { edits: Vec::new(), relaunch: Relaunch::Blocks(count) })
    }

    /// Puts `blockDim` in the place of each constant that stands for it in a global index.
    fn free_widths(&self, renamed: fn(Axis) -> Axis) -> Vec<TextEdit> {
        let mut indices = self.global_indices();
        indices.retain(|index| self.value(index.width).is_some());
        let edit = |index: &GlobalIndex| {
            TextEdit::replace(index.width.span, format!("blockDim.{}", renamed(index.axis).name()))
        };
        indices.iter().map(edit).collect()
    }
}
