//! From a chunk of neighbouring elements for each thread, to neighbouring threads on neighbouring
//! elements. Element `thread * chunk + j` becomes `j * threads + thread`, so the same are covered.

use ir::{Coordinate, Span};

use super::edit::{TextEdit, operand};
use super::tree::{ADD, CountedLoop, Term, holds};
use super::{Rewrite, Rewriter};
use crate::syntax::ast::{Expr, ExprKind, Stmt, TypeKind};

/// `thread * chunk`
struct Start<'a> {
    span: Span,
    thread: &'a Expr,
    chunk: &'a Expr,
}

impl<'a> Rewriter<'a> {
    pub fn interleave(&self) -> Option<Rewrite> {
        let statements = self.body.descendants();
        let mut loops: Vec<CountedLoop> =
            statements.into_iter().filter_map(Stmt::counted_loop).collect();
        loops.retain(CountedLoop::steps_by_one);
        let starts = self.chunk_starts();
        let stride = self.fresh_name("stride");
        starts.iter().find_map(|first| {
            let mut edits = Vec::new();
            for repeat in &loops {
                edits.extend(self.interleave_loop(repeat, first, &stride));
            }
            let earliest = edits.iter().map(|edit| edit.range.start).min()?;
            let is_like = |start: &&Start| self.reads_the_same(start.chunk.span, first.chunk.span);
            for start in starts.iter().filter(is_like) {
                if !edits.iter().any(|edit| edit.covers(start.span)) {
                    edits.push(TextEdit::replace(start.span, self.text(start.thread.span)));
                }
            }
            let statements = self.body.statements();
            let before = statements.iter().find(|it| it.span.end as usize > earliest)?;
            edits.push(self.declare_stride(before, first.thread, &stride));
            Some(Rewrite::in_place(edits))
        })
    }

    fn chunk_starts(&self) -> Vec<Start<'a>> {
        let start = |term: Term<'a>| {
            let [one, other] = term.factors[..] else { return None };
            let (thread, chunk) =
                match [one, other].map(|it| self.depends_on(it, Coordinate::ThreadIdx)) {
                    [true, false] => (one, other),
                    [false, true] => (other, one),
                    _ => return None,
                };
            Some(Start { span: one.span.to(other.span), thread, chunk })
        };
        let mut starts: Vec<Start> =
            self.expressions.iter().flat_map(|it| it.terms()).filter_map(start).collect();
        // A product is found both as a term of its sum and by itself.
        starts.sort_by_key(|start| start.span);
        starts.dedup_by_key(|start| start.span);
        starts
    }

    fn interleave_loop(
        &self,
        repeat: &CountedLoop<'a>,
        start: &Start<'a>,
        stride: &str,
    ) -> Vec<TextEdit> {
        let counter = repeat.counter;
        let is_chunk = |expr: &Expr| self.reads_the_same(expr.span, start.chunk.span);
        if repeat.start.literal() == Some(0) && repeat.end().is_some_and(is_chunk) {
            // `for (j = 0; j < chunk; j++)`: every other `j` is an offset into the chunk.
            let mut uses = repeat.body.expressions();
            uses.extend(repeat.condition.descendants().into_iter().skip(2));
            uses.retain(|expr| expr.is_name(counter) && !self.indexes_own_array(expr));
            return uses
                .iter()
                .map(|it| TextEdit::replace(it.span, format!("{counter} * {stride}")))
                .collect();
        }
        if !holds(self.meaning(repeat.start).span, start.span) {
            return Vec::new();
        }
        // `for (i = start; i < end; i++)`: every thread now ends where the last one did.
        let all = format!("{stride} * {}", operand(self.text(start.chunk.span)));
        let ends = self.expressions.iter().filter_map(|expr| self.chunk_end(expr, start));
        let mut edits: Vec<TextEdit> = ends.map(|span| TextEdit::replace(span, &all)).collect();
        if !edits.is_empty() {
            edits.push(TextEdit::replace(repeat.step.span, format!("{counter} += {stride}")));
        }
        edits
    }

    /// Where an expression starts with `start + chunk` or `(thread + 1) * chunk`.
    fn chunk_end(&self, expr: &'a Expr, start: &Start<'a>) -> Option<Span> {
        let is_chunk = |expr: &Expr| self.reads_the_same(expr.span, start.chunk.span);
        let is_next = |expr: &Expr| {
            expr.binary(ADD).is_some_and(|(thread, one)| {
                one.literal() == Some(1) && self.reads_the_same(thread.span, start.thread.span)
            })
        };
        let ExprKind::Chain(..) = *expr.kind else { return None };
        match &expr.terms()[..] {
            [first, length, ..] if length.alone().is_some_and(is_chunk) => {
                let begins = first.alone().map_or(first.span, |it| self.meaning(it).span);
                self.reads_the_same(begins, start.span).then(|| first.span.to(length.span))
            }
            [first, ..] => {
                let [one, other] = first.factors[..] else { return None };
                (is_next(one) && is_chunk(other) || is_next(other) && is_chunk(one))
                    .then_some(first.span)
            }
            [] => None,
        }
    }

    /// Whether it is the whole index of an array that each thread has for itself.
    fn indexes_own_array(&self, index: &Expr) -> bool {
        self.expressions.iter().any(|expr| match &*expr.kind {
            ExprKind::Index(array, found) if std::ptr::eq(found, index) => {
                self.variable(array).is_some_and(|it| {
                    it.space.is_none() && matches!(it.ty.unqualified(), TypeKind::Array(..))
                })
            }
            _ => false,
        })
    }

    fn declare_stride(&self, before: &Stmt, thread: &'a Expr, stride: &str) -> TextEdit {
        let ty = self.variable(thread).and_then(|it| self.type_name(&it.ty)).unwrap_or("int");
        let blocks =
            if self.depends_on(thread, Coordinate::BlockIdx) { "gridDim.x * " } else { "" };
        self.insert_before(before, &format!("const {ty} {stride} = {blocks}blockDim.x;"))
    }
}
