//! Recognising a kernel that does the same to each element of some arrays.

use ir::{Axis, Coordinate, Span};
use vm::Operator;

use super::Rewriter;
use super::tree::{CountedLoop, LESS};
use crate::syntax::ast::{Binary, Expr, Stmt, StmtKind};

/// The part of a kernel that handles the element `index`.
pub struct Elementwise<'a> {
    pub index: &'a str,
    /// The thread's global index, from which that starts.
    pub first: &'a Expr,
    pub end: Option<&'a Expr>,
    /// What a grid-stride loop adds to it.
    pub stride: Option<&'a Expr>,
    pub statements: &'a [Stmt],
    /// Those statements with their guard, or all that follows the head of the loop.
    pub replaced: Span,
}

impl<'a> Rewriter<'a> {
    pub(super) fn elementwise(&self) -> Option<Elementwise<'a>> {
        let work = match self.body.statements().last()?.counted_loop() {
            Some(repeat) => self.in_grid_stride_loop(&repeat)?,
            None => self.after_index()?,
        };
        let is_line = self.shape.block[1..] == [1, 1] && self.shape.grid[1..] == [1, 1];
        (is_line && work.statements.iter().all(|it| self.is_plain(it, &work))).then_some(work)
    }

    fn is_global_x(&self, expr: &'a Expr) -> bool {
        let expr = self.meaning(expr);
        let axis = self.global_index(expr).map(|index| index.axis);
        expr.is_sum() && expr.terms().len() == 2 && axis == Some(Axis::X)
    }

    fn in_grid_stride_loop(&self, repeat: &CountedLoop<'a>) -> Option<Elementwise<'a>> {
        let head = self.source.get(..repeat.body.span.start as usize)?.trim_end();
        let work = Elementwise {
            index: repeat.counter,
            first: repeat.start,
            end: Some(repeat.end()?),
            stride: Some(repeat.stride()?),
            statements: repeat.body.statements(),
            replaced: Span { start: head.len() as u32, ..repeat.body.span },
        };
        (repeat.condition.binary(LESS).is_some() && self.is_global_x(repeat.start)).then_some(work)
    }

    /// All that follows the declaration of the global index.
    fn after_index(&self) -> Option<Elementwise<'a>> {
        let all = self.body.statements();
        all.iter().enumerate().find_map(|(place, statement)| {
            let variable = statement.declared().pop()?;
            let first = variable.value.as_ref().filter(|value| self.is_global_x(value))?;
            let rest = &all[place + 1..];
            let (end, statements) = guarded(rest, &variable.name);
            let replaced = rest.first()?.span.to(rest.last()?.span);
            Some(Elementwise {
                index: &variable.name,
                first,
                end,
                stride: None,
                statements,
                replaced,
            })
        })
    }

    /// Whether a statement runs straight through, and knows its thread only by the index.
    fn is_plain(&self, statement: &'a Stmt, work: &Elementwise<'a>) -> bool {
        let is_straight = |statement: &Stmt| {
            use StmtKind::{Block, Declaration, If};
            matches!(*statement.kind, StmtKind::Expr(_) | Declaration(_) | Block(_) | If(..))
        };
        let knows_thread = |name: &'a Expr| {
            let is_local =
                self.variable(name).is_some_and(|it| it.span.start > work.replaced.start);
            !is_local && Coordinate::ALL.into_iter().any(|place| self.depends_on(name, place))
        };
        let mut names = statement.expressions();
        names.retain(|expr| expr.name().is_some_and(|name| name != work.index));
        !statement.changed_names().contains(&work.index)
            && statement.descendants().into_iter().all(is_straight)
            && !names.into_iter().any(knows_thread)
    }
}

/// The `n` of `if (i < n) …` or `if (i >= n) return;`, and the statements that it guards.
fn guarded<'a>(statements: &'a [Stmt], index: &str) -> (Option<&'a Expr>, &'a [Stmt]) {
    let Some((condition, body)) = statements.first().and_then(Stmt::guard) else {
        return (None, statements);
    };
    let end = |operator| {
        condition
            .binary(operator)
            .filter(|(left, end)| left.is_name(index) && !end.mentions(index))
            .map(|it| it.1)
    };
    match (end(LESS), end(Binary::Swapped(Operator::LessOrEqual)), body.statements()) {
        (Some(end), _, inner) if statements.len() == 1 => (Some(end), inner),
        (_, Some(end), [only]) if only.is_return() => (Some(end), &statements[1..]),
        _ => (None, statements),
    }
}
