//! Turning data around in shared memory, so that both its load and its store run along rows.
//!
//! The body is written out twice for a square of threads, once with x and y exchanged. The first
//! copy stops at the value that has to be turned, and the second takes it from the tile.

use std::ops::Range;

use ir::{Axis, Coordinate, Span};
use model::WARP;

use super::blocks::PLANE_BLOCK;
use super::edit::{TextEdit, edited, operand, reindented, removal};
use super::tree::{ADD, CountedLoop, LESS, holds};
use super::{Relaunch, Rewrite, Rewriter};
use crate::syntax::ast::{Expr, ExprKind, Stmt, StmtKind, Variable};

const SIDE: u32 = WARP as u32;

struct Staging<'a> {
    rewriter: &'a Rewriter<'a>,
    tile: String,
    /// The variable that takes a block down the tile.
    counter: String,
    /// The loop in which the kernel does that already, if it has one.
    rows: Option<CountedLoop<'a>>,
}

impl<'a> Rewriter<'a> {
    /// `access` is the load or store that runs down a column.
    pub fn stage_through_tile(&'a self, access: Range<usize>) -> Option<Rewrite> {
        let is_access = |expr: &&Expr| expr.span.range() == access && expr.element().is_some();
        let element = self.expressions.iter().copied().find(is_access)?;
        let stored = self.expressions.iter().find_map(|expr| match &*expr.kind {
            ExprKind::Assign { target, value, .. } if std::ptr::eq(target, element) => Some(value),
            _ => None,
        });
        let value = stored.unwrap_or(element);
        let ty = self.element_type(element.element()?.0)?;
        let staging = self.staging()?;
        let fill = staging.fill(value, stored.is_none())?;
        let drain = staging.drain(value, stored.is_some())?;

        let (indent, _) = self.indents();
        let tile = &staging.tile;
        let text = format!(
            "__shared__ {ty} {tile}[{SIDE}][{SIDE} + 1];  \
             // The extra column avoids bank conflicts.\n\
             {fill}\n{indent}__syncthreads();\n{drain}"
        );
        let square =
            Relaunch::Regroup { swapped: false, block: PLANE_BLOCK, span: [SIDE, SIDE, 1] };
        Some(Rewrite {
            edits: vec![TextEdit { range: self.code_range()?, text }],
            relaunch: if staging.rows.is_some() { Relaunch::Same } else { square },
        })
    }

    fn staging(&'a self) -> Option<Staging<'a>> {
        let [width, height, depth] = self.shape.block;
        let mut loops = self.body.descendants();
        loops.retain(|statement| matches!(*statement.kind, StmtKind::Loop(_)));
        let goes_down_tile = |rows: &CountedLoop<'a>| {
            let is_height = |stride: &'a Expr| {
                self.value(stride) == Some(height.into())
                    || stride.coordinate() == Some((Coordinate::BlockDim, Axis::Y))
            };
            let end = rows.condition.binary(LESS).and_then(|(_, end)| self.value(end));
            rows.start.literal() == Some(0)
                && rows.stride().is_some_and(is_height)
                && end == Some(SIDE.into())
                && width == SIDE
        };
        let rows = match loops[..] {
            [] if self.takes_any_block() => None,
            [only] if !self.cooperates() => Some(only.counted_loop().filter(goes_down_tile)?),
            _ => return None,
        };
        let counter = rows.as_ref().map_or_else(|| self.fresh_name("j"), |it| it.counter.into());
        (depth == 1 && height > 1).then(|| Staging {
            rewriter: self,
            tile: self.fresh_name("tile"),
            counter,
            rows,
        })
    }

    /// The bytes of the body's statements, with any comment on the last line.
    fn code_range(&self) -> Option<Range<usize>> {
        let inside = self.text(self.body.span).strip_prefix('{')?.strip_suffix('}')?;
        let start = self.body.statements().first()?.span.start as usize;
        Some(start..self.body.span.start as usize + 1 + inside.trim_end().len())
    }
}

impl Staging<'_> {
    /// The body as far as a value, which it puts in the tile.
    fn fill(&self, value: &Expr, is_turned: bool) -> Option<String> {
        let source = self.rewriter.source;
        let (statement, later) = path_to(self.rewriter.body, value)?;
        let mut edits = self.place_threads(is_turned)?;
        let computed = edited(source, value.span.range(), &edits)?;
        let store = format!("{} = {computed};", self.cell(is_turned));
        overwrite(&mut edits, statement.span, TextEdit::replace(statement.span, store));
        for statement in later {
            overwrite(&mut edits, statement.span, removal(source, statement.span));
        }
        self.each_row(edits)
    }

    /// The whole body, with the value taken from the tile.
    fn drain(&self, value: &Expr, is_turned: bool) -> Option<String> {
        let mut edits = self.place_threads(is_turned)?;
        overwrite(&mut edits, value.span, TextEdit::replace(value.span, self.cell(is_turned)));
        self.each_row(edits)
    }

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

    /// Makes the body that of one thread in a square block.
    fn place_threads(&self, is_turned: bool) -> Option<Vec<TextEdit>> {
        let rewriter = self.rewriter;
        let mut edits = match &self.rows {
            Some(rows) => self.without_loop(rows)?,
            None => self.square_block()?,
        };
        let place = self.place(is_turned);
        let is_added = |thread: &Expr| {
            let is_thread = |expr: Option<&Expr>| expr.is_some_and(|it| std::ptr::eq(it, thread));
            let mut sums =
                rewriter.expressions.iter().map(|it| it.terms()).filter(|it| it.len() > 1);
            sums.any(|terms| terms.iter().any(|term| is_thread(term.alone())))
                || rewriter.variables.iter().any(|it: &&Variable| is_thread(it.value.as_ref()))
        };
        for expr in &rewriter.expressions {
            if let Some((Coordinate::ThreadIdx, axis @ (Axis::X | Axis::Y))) = expr.coordinate() {
                let text = &place[axis.index()];
                edits.push(TextEdit::replace(
                    expr.span,
                    if is_added(expr) { text.clone() } else { operand(text) },
                ));
            }
        }
        // Every thread must reach the barrier.
        let returns = rewriter.body.descendants().into_iter().filter(|it| it.is_return());
        edits.extend(returns.map(|it| TextEdit::replace(it.span, "continue;")));
        Some(edits)
    }

    /// Puts the tile's side in the place of the block's. `None` if the grid's size is used.
    fn square_block(&self) -> Option<Vec<TextEdit>> {
        let rewriter = self.rewriter;
        let mut sides: Vec<Span> = Vec::new();
        for expr in &rewriter.expressions {
            match expr.coordinate() {
                Some((Coordinate::GridDim, Axis::X | Axis::Y)) => return None,
                Some((Coordinate::BlockDim, Axis::X | Axis::Y)) => sides.push(expr.span),
                _ => {}
            }
        }
        let indices = rewriter.global_indices().into_iter().filter(|index| index.axis != Axis::Z);
        sides.extend(
            indices.filter(|it| rewriter.value(it.width).is_some()).map(|it| it.width.span),
        );
        Some(sides.into_iter().map(|span| TextEdit::replace(span, SIDE.to_string())).collect())
    }

    /// Takes out the kernel's own loop and each term with its counter, which is now part of y.
    fn without_loop(&self, rows: &CountedLoop) -> Option<Vec<TextEdit>> {
        let statements = rows.body.statements();
        let head = Span { end: statements.first()?.span.start, ..rows.span };
        let tail = Span { start: statements.last()?.span.end, ..rows.span };
        let mut edits = vec![TextEdit::replace(head, ""), TextEdit::replace(tail, "")];
        for expr in rows.body.expressions() {
            let sum = expr.binary(ADD).filter(|(_, added)| added.is_name(rows.counter));
            if let Some(name) = sum.and_then(|(first, _)| first.name()) {
                edits.push(TextEdit::replace(expr.span, name));
                continue;
            }
            for pair in expr.terms().windows(2) {
                if pair[1].factors.iter().any(|factor| factor.is_name(rows.counter)) {
                    edits.push(TextEdit::replace(
                        Span { start: pair[0].span.end, ..pair[1].span },
                        "",
                    ));
                }
            }
        }
        let mut uses = rows.body.expressions().into_iter().filter(|it| it.is_name(rows.counter));
        uses.all(|used| edits.iter().any(|edit| edit.covers(used.span))).then_some(edits)
    }

    /// The body with these edits, in a loop that takes the block down the tile.
    fn each_row(&self, mut edits: Vec<TextEdit>) -> Option<String> {
        let rewriter = self.rewriter;
        rewriter.drop_unused(&mut edits);
        let (indent, step) = rewriter.indents();
        // What stands before the first statement stays where it is.
        let start =
            rewriter.source[..rewriter.code_range()?.start].trim_end_matches([' ', '\t']).len();
        let code = edited(rewriter.source, start..rewriter.body.span.end as usize - 1, &edits)?;
        let code = reindented(&code, indent, &format!("{indent}{step}"));
        let j = &self.counter;
        let height = match self.rows.as_ref().and_then(CountedLoop::stride) {
            Some(stride) => rewriter.text(stride.span).to_owned(),
            None => PLANE_BLOCK[1].to_string(),
        };
        Some(format!(
            "{indent}for (int {j} = 0; {j} < {SIDE}; {j} += {height}) {{\n{code}\n{indent}}}"
        ))
    }
}

/// Adds an edit in the place of all those inside a span.
fn overwrite(edits: &mut Vec<TextEdit>, span: Span, edit: TextEdit) {
    edits.retain(|edit| !span.range().contains(&edit.range.start));
    edits.push(edit);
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
            (StmtKind::Expr(_) | StmtKind::Declaration(_), _) => {
                return statement.always_evaluates(value).then_some((statement, later));
            }
            (StmtKind::Block(inner), _) => inner,
            (StmtKind::Loop(rows), _) => rows.body.statements(),
            (_, Some((_, guarded))) => guarded.statements(),
            _ => return None,
        };
    }
}
