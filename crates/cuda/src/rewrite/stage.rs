//! Turning data around in shared memory, so that both its load and its store run along rows.
//!
//! The body is written out twice for a square of threads, once with x and y exchanged. The first
//! copy stops at the value that has to be turned, and the second takes it from the tile.

use std::ops::Range;

use ir::{Axis, Coordinate};
use model::WARP;

use super::blocks::PLANE_BLOCK;
use super::edit::{TextEdit, edited, operand, reindented, removal};
use super::tree::holds;
use super::{Relaunch, Rewrite, Rewriter};
use crate::syntax::ast::{Expr, ExprKind, Stmt, StmtKind, Variable};

const SIDE: u32 = WARP as u32;

/// The names that the new code uses.
struct Names {
    tile: String,
    counter: String,
}

impl<'a> Rewriter<'a> {
    /// `access` is the load or store that runs down a column.
    pub fn stage_through_tile(&self, access: Range<usize>) -> Option<Rewrite> {
        let axes = self.global_indices();
        let has_axis = |axis| axes.iter().any(|index| index.axis == axis);
        let is_straight =
            self.body.descendants().iter().all(|it| !matches!(*it.kind, StmtKind::Loop(_)));
        if !(has_axis(Axis::X) && has_axis(Axis::Y) && is_straight && self.takes_any_block())
            || self.shape.block[2] > 1
        {
            return None;
        }
        let element = *self
            .expressions
            .iter()
            .find(|it| it.span.range() == access && it.element().is_some())?;
        let stored = self.expressions.iter().find_map(|expr| match &*expr.kind {
            ExprKind::Assign { target, value, .. } if std::ptr::eq(target, element) => Some(value),
            _ => None,
        });
        let value = stored.unwrap_or(element);
        let ty = self.element_type(element.element()?.0)?;
        let names = Names { tile: self.fresh_name("tile"), counter: self.fresh_name("j") };

        let (statement, later) = path_to(self.body, value)?;
        let mut fill = self.place_threads(&names, stored.is_none())?;
        let computed = edited(self.source, value.span.range(), &fill)?;
        for span in later.iter().map(|it| it.span).chain([statement.span]) {
            fill.retain(|edit| !span.range().contains(&edit.range.start));
        }
        fill.extend(later.iter().map(|it| removal(self.source, it.span)));
        let cell = names.cell(stored.is_none());
        fill.push(TextEdit::replace(statement.span, format!("{cell} = {computed};")));

        let mut drain = self.place_threads(&names, stored.is_some())?;
        drain.retain(|edit| !value.span.range().contains(&edit.range.start));
        drain.push(TextEdit::replace(value.span, names.cell(stored.is_some())));

        let (indent, _) = self.indents();
        let Names { tile, .. } = &names;
        let code = format!(
            "__shared__ {ty} {tile}[{SIDE}][{SIDE} + 1];  // The extra column avoids bank conflicts.\n\
             {}\n{indent}__syncthreads();\n{}",
            self.each_row(&names, fill)?,
            self.each_row(&names, drain)?,
        );
        Some(Rewrite {
            edits: vec![TextEdit { range: self.code_range()?, text: code }],
            relaunch: Relaunch::Regroup {
                swapped: false,
                block: PLANE_BLOCK,
                span: [SIDE, SIDE, 1],
            },
        })
    }

    /// The bytes of the body's statements, with any comment on the last line.
    fn code_range(&self) -> Option<Range<usize>> {
        let inside = self.text(self.body.span).strip_prefix('{')?.strip_suffix('}')?;
        let start = self.body.statements().first()?.span.start as usize;
        Some(start..self.body.span.start as usize + 1 + inside.trim_end().len())
    }

    /// Makes the body that of one thread in a square block.
    fn place_threads(&self, names: &Names, is_turned: bool) -> Option<Vec<TextEdit>> {
        let indices = self.global_indices();
        let place = names.place(is_turned);
        let mut edits = Vec::new();
        for expr in &self.expressions {
            let text = match expr.coordinate() {
                None | Some((Coordinate::BlockIdx, _) | (_, Axis::Z)) => continue,
                Some((Coordinate::GridDim, _)) => return None,
                Some((Coordinate::BlockDim, _)) => SIDE.to_string(),
                Some((Coordinate::ThreadIdx, axis)) => {
                    let text = &place[axis.index()];
                    let is_term = indices.iter().any(|index| std::ptr::eq(index.thread, *expr));
                    let is_whole = |it: &&Variable| {
                        it.value.as_ref().is_some_and(|it| std::ptr::eq(it, *expr))
                    };
                    if is_term || self.variables.iter().any(is_whole) {
                        text.clone()
                    } else {
                        operand(text)
                    }
                }
            };
            edits.push(TextEdit::replace(expr.span, text));
        }
        for index in indices.iter().filter(|index| index.axis != Axis::Z) {
            if self.value(index.width).is_some() {
                edits.push(TextEdit::replace(index.width.span, SIDE.to_string()));
            }
        }
        // Every thread must reach the barrier.
        let returns = self.body.descendants().into_iter().filter(|it| it.is_return());
        edits.extend(returns.map(|it| TextEdit::replace(it.span, "continue;")));
        Some(edits)
    }

    /// The body with these edits, in a loop that takes the block down the tile.
    fn each_row(&self, names: &Names, mut edits: Vec<TextEdit>) -> Option<String> {
        self.drop_unused(&mut edits);
        let (indent, step) = self.indents();
        let body = self.body.span.range();
        let first = self.code_range()?.start;
        // What stands before the first statement stays where it is.
        let from = self.source[..first].trim_end_matches([' ', '\t']).len();
        let code = edited(self.source, from..body.end - 1, &edits)?;
        let code = reindented(&code, indent, &format!("{indent}{step}"));
        let j = &names.counter;
        let rows = PLANE_BLOCK[1];
        Some(format!(
            "{indent}for (int {j} = 0; {j} < {SIDE}; {j} += {rows}) {{\n{code}\n{indent}}}"
        ))
    }
}

impl Names {
    /// A thread's x and y in the tile.
    fn place(&self, is_turned: bool) -> [String; 2] {
        let along = "threadIdx.x".to_owned();
        let down = format!("threadIdx.y + {}", self.counter);
        if is_turned { [down, along] } else { [along, down] }
    }

    fn cell(&self, is_turned: bool) -> String {
        let [x, y] = self.place(is_turned);
        format!("{}[{y}][{x}]", self.tile)
    }
}

/// The statement that computes a value and those that come after it, if all that comes before it
/// may be done twice.
fn path_to<'a>(body: &'a Stmt, value: &Expr) -> Option<(&'a Stmt, Vec<&'a Stmt>)> {
    let mut later = Vec::new();
    let mut statements = body.statements();
    loop {
        let place = statements.iter().position(|it| holds(it.span, value.span))?;
        let mut changed =
            statements[..place].iter().flat_map(Stmt::expressions).filter_map(Expr::changed);
        if changed.any(|target| target.name().is_none()) {
            return None;
        }
        later.extend(&statements[place + 1..]);
        let statement = &statements[place];
        statements = match (&*statement.kind, statement.guard()) {
            (StmtKind::Expr(_) | StmtKind::Declaration(_), _) => return Some((statement, later)),
            (StmtKind::Block(inner), _) => inner,
            (_, Some((_, guarded))) => guarded.statements(),
            _ => return None,
        };
    }
}
