//! One vector in the place of `a[4 * i]`, `a[4 * i + 1]` and the rest.

use super::edit::{TextEdit, indent_at};
use super::vector::WIDEST_WORD;
use super::{Rewrite, Rewriter};
use crate::ArrayInfo;
use crate::syntax::ast::{Expr, ExprKind, Stmt, StmtKind};

const FIELDS: [&str; 4] = ["x", "y", "z", "w"];
/// Each type that has vectors, and what their names start with.
const VECTORS: [(&str, &str); 8] = [
    ("float", "float"),
    ("double", "double"),
    ("int", "int"),
    ("unsigned int", "uint"),
    ("short", "short"),
    ("unsigned short", "ushort"),
    ("unsigned char", "uchar"),
    ("uint8_t", "uchar"),
];

impl<'a> Rewriter<'a> {
    /// It also gives the arrays that must now be aligned.
    pub fn join_neighbours(&self, arrays: &[ArrayInfo]) -> Option<(Rewrite, Vec<String>)> {
        let mut edits = Vec::new();
        let mut joined = Vec::new();
        for array in arrays {
            let mut counts = [4, 2]
                .into_iter()
                .filter(|&count| count as u64 * array.element_size <= WIDEST_WORD);
            if let Some(found) = counts.find_map(|count| self.join(&array.name, count)) {
                edits.extend(found);
                joined.push(array.name.clone());
            }
        }
        (!joined.is_empty()).then(|| (Rewrite::in_place(edits), joined))
    }

    fn join(&self, array: &str, count: usize) -> Option<Vec<TextEdit>> {
        let ty = self.element_type(array)?;
        let (_, family) = VECTORS.iter().find(|(scalar, _)| *scalar == ty)?;
        let uses: Vec<(&Expr, usize)> = self.neighbours(array, count)?;
        let (first, _) = uses.iter().find(|(_, field)| *field == 0)?;
        let is_plain =
            |it: &&Stmt| matches!(*it.kind, StmtKind::Expr(_) | StmtKind::Declaration(_));
        // All must be in statements of one block, so that a thread that makes one makes them all.
        let statements = self.body.descendants().into_iter().find_map(|block| {
            let StmtKind::Block(statements) = &*block.kind else { return None };
            let home = |(used, _): &(&Expr, usize)| {
                statements.iter().filter(is_plain).find(|it| it.always_evaluates(used))
            };
            uses.iter().map(home).collect::<Option<Vec<&Stmt>>>()
        })?;
        let is_used = |expr: &Expr| uses.iter().any(|(used, _)| std::ptr::eq(*used, expr));
        let changes: Vec<&Expr> = self
            .expressions
            .iter()
            .copied()
            .filter(|it| it.changed().is_some_and(is_used))
            .collect();
        if !changes.iter().all(|it| !matches!(*it.kind, ExprKind::Unary(..))) {
            return None;
        }

        let vector = format!("{family}{count}");
        let local = self.fresh_name(&format!("{array}_{count}"));
        let address = format!("&{}", self.text(first.span));
        let declaration =
            if changes.iter().filter(|it| it.assigned().is_some()).count() == uses.len() {
                format!("{vector} {local};")
            } else {
                format!("{vector} {local} = *(const {vector}*){address};")
            };
        let mut edits = vec![self.insert_before(statements.first()?, &declaration)];
        edits.extend(uses.iter().map(|(used, field)| {
            TextEdit::replace(used.span, format!("{local}.{}", FIELDS[*field]))
        }));
        if !changes.is_empty() {
            let last = statements.last()?.span;
            let indent = indent_at(self.source, last.start);
            edits.push(TextEdit::insert(
                last.end,
                format!("\n{indent}*({vector}*){address} = {local};"),
            ));
        }
        Some(edits)
    }

    /// Each use of an array with its place in the vector, if they fill one and there are no others.
    fn neighbours(&self, array: &str, count: usize) -> Option<Vec<(&'a Expr, usize)>> {
        let mut uses = Vec::new();
        let mut start = None;
        for &expr in &self.expressions {
            let Some((_, index)) =
                expr.element().filter(|(name, index)| *name == array && index.is_sum())
            else {
                continue;
            };
            let mut terms = index.terms();
            let field = terms.last()?.alone().and_then(Expr::literal);
            terms.truncate(terms.len() - usize::from(field.is_some()));
            let [base] = &terms[..] else { return None };
            let product = base.alone().map(|name| self.meaning(name).terms());
            let is_multiple =
                |factor: &&'a Expr| self.value(factor).is_some_and(|it| it % count as i64 == 0);
            let is_aligned = product
                .as_ref()
                .unwrap_or(&terms)
                .iter()
                .all(|term| term.factors.iter().any(is_multiple));
            if !is_aligned || !self.reads_the_same(*start.get_or_insert(base.span), base.span) {
                return None;
            }
            uses.push((
                expr,
                usize::try_from(field.unwrap_or(0)).ok().filter(|&field| field < count)?,
            ));
        }
        let mentions = self.expressions.iter().filter(|it| it.is_name(array)).count();
        let is_full = (0..count).all(|field| uses.iter().any(|(_, it)| *it == field));
        (is_full && mentions == uses.len()).then_some(uses)
    }
}
