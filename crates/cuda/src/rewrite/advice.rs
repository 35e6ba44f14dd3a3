//! Kernels that make the requests which a larger change would, so that advice can be timed.
//!
//! They are never shown, and need not compute the right values.

use std::ops::Range;

use ir::{Axis, Coordinate};
use model::WARP;
use vm::Operator;

use super::edit::TextEdit;
use super::tree::{CountedLoop, holds};
use super::{Relaunch, Rewrite, Rewriter};
use crate::syntax::ast::{Expr, ExprKind, Stmt};

/// The elements between one field's array and the next.
const FIELD_DISTANCE: u64 = 1 << 28;

impl<'a> Rewriter<'a> {
    /// Each field of these arrays of structs in an array of its own.
    pub fn with_separate_arrays(&self, arrays: &[String]) -> Option<Rewrite> {
        let mut fields: Vec<&str> = Vec::new();
        let mut edits = Vec::new();
        let is_split = |name: &str| arrays.iter().any(|array| array == name);
        for &expr in &self.expressions {
            let ExprKind::Member(object, field) = &*expr.kind else { continue };
            let Some((array, index)) = self.meaning(object).element().filter(|it| is_split(it.0))
            else {
                continue;
            };
            let field = &*field.name;
            if !fields.contains(&field) {
                fields.push(field);
            }
            let start = fields.iter().position(|it| *it == field)? as u64 * FIELD_DISTANCE;
            let index = self.text(index.span);
            let element = format!("((decltype(&{array}->{field})){array} + {start}ll)[{index}]");
            edits.push(TextEdit::replace(expr.span, element));
        }
        self.drop_unused(&mut edits);
        // A struct that is still moved whole would keep the old layout.
        let mut uses = self.expressions.iter().filter(|it| it.name().is_some_and(is_split));
        uses.all(|used| edits.iter().any(|edit| edit.covers(used.span)))
            .then(|| Rewrite::in_place(edits))
    }

    /// Atomic sums into a copy of the array in shared memory, which each block adds to the real one
    /// at its end. One block does the work of `merged` old ones, so that there are fewer copies.
    pub fn with_shared_bins(&self, array: &str, bins: u64, merged: u32) -> Option<Rewrite> {
        let ty = self.element_type(array)?;
        let copy = self.fresh_name("bins");
        let calls = self
            .expressions
            .iter()
            .filter_map(|it| it.call())
            .filter(|(name, _)| *name == "atomicAdd");
        let pointers =
            calls.filter_map(|(_, arguments)| arguments.first()).flat_map(Expr::descendants);
        let mut edits: Vec<TextEdit> = pointers
            .filter(|it| it.is_name(array))
            .map(|it| TextEdit::replace(it.span, &copy))
            .collect();
        if edits.is_empty() || self.cooperates() {
            return None;
        }
        let part = self.fresh_name("part");
        for expr in &self.expressions {
            edits.extend(
                match expr.coordinate() {
                    Some((Coordinate::BlockIdx, Axis::X)) => {
                        Some(format!("(blockIdx.x * {merged} + {part})"))
                    }
                    Some((Coordinate::GridDim, Axis::X)) => Some(format!("(gridDim.x * {merged})")),
                    _ => None,
                }
                .map(|text| TextEdit::replace(expr.span, text)),
            );
        }
        let returns = self.body.descendants().into_iter().filter(|it| it.is_return());
        edits.extend(returns.map(|it| TextEdit::replace(it.span, "continue;")));
        let each_bin = format!(
            "for (int {part} = threadIdx.y * blockDim.x + threadIdx.x; \
             {part} < {bins}; {part} += blockDim.x * blockDim.y)"
        );
        let start = format!(
            "{{ __shared__ {ty} {copy}[{bins}]; {each_bin} {copy}[{part}] = 0; __syncthreads(); \
             for (int {part} = 0; {part} < {merged}; {part}++)"
        );
        let end =
            format!("__syncthreads(); {each_bin} atomicAdd(&{array}[{part}], {copy}[{part}]); }}");
        edits.extend([
            TextEdit::insert(self.body.span.start, start),
            TextEdit::insert(self.body.span.end, end),
        ]);
        let block = self.shape.block;
        let span = [block[0] * merged, block[1], block[2]];
        Some(Rewrite { edits, relaunch: Relaunch::Regroup { swapped: false, block, span } })
    }

    /// A warp in the place of each thread, whose lanes share the loops along its row.
    pub fn with_warp_per_row(&self, access: Range<usize>) -> Option<Rewrite> {
        let block = self.shape.block;
        let lanes = WARP as u32;
        let loops: Vec<CountedLoop> =
            self.body.descendants().into_iter().filter_map(Stmt::counted_loop).collect();
        let element = self.expressions.iter().find(|it| it.span.range() == access)?;
        let along = loops.iter().rfind(|it| holds(it.span, element.span))?;
        if self.cooperates() || block[1..] != [1, 1] || !block[0].is_multiple_of(lanes) {
            return None;
        }
        let mut edits = Vec::new();
        for expr in &self.expressions {
            if let Some((Coordinate::ThreadIdx | Coordinate::BlockDim, Axis::X)) = expr.coordinate()
            {
                edits.push(TextEdit::replace(
                    expr.span,
                    format!("({} / {lanes})", self.text(expr.span)),
                ));
            }
        }
        let end = along.end()?.span;
        for repeat in
            loops.iter().filter(|it| it.end().is_some_and(|it| self.reads_the_same(it.span, end)))
        {
            let combine = |sum: &&str| {
                format!(
                    "for (int d = {lanes} / 2; d; d /= 2) {sum} += __shfl_xor_sync(~0, {sum}, d);"
                )
            };
            let combined: String = self.sums_of(repeat)?.iter().map(combine).collect();
            edits.extend([
                TextEdit::insert(repeat.start.span.end, format!(" + threadIdx.x % {lanes}")),
                TextEdit::replace(repeat.step.span, format!("{} += {lanes}", repeat.counter)),
                TextEdit::insert(repeat.span.end, combined),
            ]);
        }
        let span = [block[0] / lanes, 1, 1];
        Some(Rewrite { edits, relaunch: Relaunch::Regroup { swapped: false, block, span } })
    }

    /// The variables that a loop sums into or takes the extreme of. `None` if one iteration needs
    /// another in any other way, so that lanes cannot share them.
    fn sums_of(&self, repeat: &CountedLoop<'a>) -> Option<Vec<&'a str>> {
        let expressions = repeat.body.expressions();
        let mut sums = Vec::new();
        for &expr in &expressions {
            let Some(target) = expr.changed() else { continue };
            if let Some((array, _)) = target.element() {
                let mut uses =
                    expressions.iter().filter(|it| it.element().is_some_and(|it| it.0 == array));
                uses.all(|used| self.reads_the_same(used.span, target.span)).then_some(())?;
                continue;
            }
            let name = target.name()?;
            if holds(repeat.body.span, self.variable(target)?.span) {
                continue;
            }
            let combines = match &*expr.kind {
                ExprKind::Assign { operator: Some(Operator::Add), value, .. } => {
                    !value.mentions(name)
                }
                ExprKind::Assign { operator: None, value, .. } => {
                    let extreme = value.call().filter(|(function, _)| {
                        function.contains("max") || function.contains("min")
                    });
                    extreme.is_some()
                        || value
                            .terms()
                            .iter()
                            .any(|term| term.alone().is_some_and(|it| it.is_name(name)))
                }
                _ => false,
            };
            let mut uses = expressions.iter().filter(|it| it.is_name(name));
            (combines && uses.all(|used| holds(expr.span, used.span))).then_some(())?;
            sums.push(name);
        }
        repeat.steps_by_one().then_some(sums)
    }
}
