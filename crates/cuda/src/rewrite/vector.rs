//! Several elements a thread, moved as one wide word, for a kernel that treats each element alike.

use super::edit::{TextEdit, edited, indent_at, operand, reindented};
use super::elementwise::Elementwise;
use super::{Relaunch, Rewrite, Rewriter};
use crate::ArrayInfo;
use crate::syntax::ast::{Expr, ExprKind, Stmt, StmtKind};

pub(super) const WIDEST_WORD: u64 = 16;
/// A narrower word is not worth the code.
const NARROWEST_WORD: u64 = 4;

/// An array that is only ever used at the index.
struct Packed<'a> {
    name: &'a str,
    ty: &'a str,
    size: u64,
    /// The array that holds one thread's elements.
    local: String,
    is_loaded: bool,
    is_stored: bool,
    uses: Vec<&'a Expr>,
}

impl<'a> Rewriter<'a> {
    /// It also gives the number of elements that each thread then takes.
    pub fn vectorise(&self, arrays: &'a [ArrayInfo]) -> Option<(Rewrite, u64)> {
        let work = self.elementwise().filter(|_| !self.cooperates())?;
        let mut packed: Vec<Packed> =
            arrays.iter().filter_map(|it| self.packed(it, &work)).collect();
        let count = WIDEST_WORD / packed.iter().map(|array| array.size).max()?;
        packed.retain(|array| array.size * count >= NARROWEST_WORD);
        for array in &mut packed {
            array.local = self.fresh_name(&format!("{}_{count}", array.name));
        }
        let scaled = |expr: &Expr| {
            TextEdit::replace(expr.span, format!("{count} * {}", operand(self.text(expr.span))))
        };
        let mut edits = vec![
            scaled(work.first),
            TextEdit::replace(work.replaced, self.vector_code(&work, &packed, count)?),
        ];
        edits.extend(work.stride.map(scaled));
        let block = self.shape.block;
        let regroup =
            Relaunch::Regroup { swapped: false, block, span: [block[0] * count as u32, 1, 1] };
        Some((
            Rewrite {
                edits,
                relaunch: if work.stride.is_some() { Relaunch::Same } else { regroup },
            },
            count,
        ))
    }

    fn packed(&self, array: &'a ArrayInfo, work: &Elementwise<'a>) -> Option<Packed<'a>> {
        let name = array.name.as_str();
        // Another instance of a template would have elements of another size.
        let ty = self.element_type(name).filter(|ty| !self.is_template_type(ty))?;
        let is_element = |expr: &Expr| {
            expr.element().is_some_and(|(array, index)| array == name && index.is_name(work.index))
        };
        let expressions: Vec<&Expr> = work.statements.iter().flat_map(Stmt::expressions).collect();
        let uses: Vec<&Expr> = expressions.iter().copied().filter(|it| is_element(it)).collect();
        let mentions = self.expressions.iter().filter(|it| it.is_name(name)).count();
        let changes: Vec<&Expr> =
            expressions.iter().copied().filter(|it| it.changed().is_some_and(is_element)).collect();
        let is_set = |statement: &Stmt| {
            let StmtKind::Expr(expr) = &*statement.kind else { return false };
            expr.assigned().is_some_and(|(target, _)| is_element(target))
        };
        let is_only_set = uses.len() == 1 && work.statements.iter().any(is_set);
        let size = array.element_size;
        // An array that is used only at times may be shorter, or null.
        let is_packable =
            uses.iter().any(|used| work.statements.iter().any(|it| it.always_evaluates(used)))
                && uses.len() == mentions
                && array.fields.is_empty()
                && size < WIDEST_WORD
                && changes.iter().all(|it| !matches!(*it.kind, ExprKind::Unary(..)));
        let is_stored = !changes.is_empty();
        is_packable.then(|| Packed {
            name,
            ty,
            size,
            local: String::new(),
            is_loaded: !is_only_set,
            is_stored,
            uses,
        })
    }

    fn vector_code(&self, work: &Elementwise<'a>, packed: &[Packed], count: u64) -> Option<String> {
        let (_, step) = self.indents();
        let index = work.index;
        let k = self.fresh_name("k");
        let mut lines = Vec::new();
        let pointers: Vec<String> =
            packed.iter().map(|it| format!("(size_t){}", it.name)).collect();
        let aligned = format!("{} % {WIDEST_WORD} == 0", operand(&pointers.join(" | ")));
        let end = work.end.map(|end| self.text(end.span));
        let fits = end.map(|end| format!("{index} + {count} <= {end} && ")).unwrap_or_default();
        lines.push(format!("if ({fits}{aligned}) {{"));
        for Packed { ty, local, .. } in packed {
            lines.push(format!("{step}alignas({WIDEST_WORD}) {ty} {local}[{count}];"));
        }
        for array @ Packed { name, local, .. } in packed.iter().filter(|it| it.is_loaded) {
            let word = array.word(count);
            lines.push(format!("{step}*({word}*){local} = *(const {word}*)&{name}[{index}];"));
        }
        let each = self.each_element(work, packed, &k)?;
        lines.push(format!("{step}#pragma unroll"));
        lines.push(format!("{step}for (int {k} = 0; {k} < {count}; {k}++){each}"));
        for array @ Packed { name, local, .. } in packed.iter().filter(|it| it.is_stored) {
            let word = array.word(count);
            lines.push(format!("{step}*({word}*)&{name}[{index}] = *({word}*){local};"));
        }
        let (case, within) = match end {
            Some(end) => ("The last few elements, or arrays", format!(" && {index} + {k} < {end}")),
            None => ("Arrays", String::new()),
        };
        let each = self.each_element(work, &[], &k)?;
        lines.push(format!("}} else {{  // {case} that are not aligned."));
        lines.push(format!("{step}for (int {k} = 0; {k} < {count}{within}; {k}++){each}"));
        lines.push("}".to_owned());

        let code = lines.join("\n");
        if work.stride.is_none() {
            let indent = indent_at(self.source, work.replaced.start);
            return Some(reindented(&code, "", indent).trim_start().to_owned());
        }
        let indent = indent_at(self.source, work.first.span.start);
        Some(format!(" {{\n{}\n{indent}}}", reindented(&code, "", &format!("{indent}{step}"))))
    }

    /// The work on a thread's `k`th element, as the body of a loop that is indented one level.
    fn each_element(&self, work: &Elementwise<'a>, packed: &[Packed], k: &str) -> Option<String> {
        let mut edits = Vec::new();
        for array in packed {
            edits.extend(
                array
                    .uses
                    .iter()
                    .map(|it| TextEdit::replace(it.span, format!("{}[{k}]", array.local))),
            );
        }
        let expressions: Vec<&Expr> = work.statements.iter().flat_map(Stmt::expressions).collect();
        for used in expressions.iter().filter(|it| it.is_name(work.index)) {
            let is_index = expressions
                .iter()
                .filter_map(|it| it.element())
                .any(|(_, it)| std::ptr::eq(it, *used));
            let sum = format!("{} + {k}", work.index);
            if !edits.iter().any(|edit| edit.covers(used.span)) {
                edits
                    .push(TextEdit::replace(used.span, if is_index { sum } else { operand(&sum) }));
            }
        }
        let span = work.statements.first()?.span.to(work.statements.last()?.span);
        let code = edited(self.source, span.range(), &edits)?;
        if work.statements.len() == 1 && !code.contains('\n') {
            return Some(format!(" {code}"));
        }
        let (_, step) = self.indents();
        let code = reindented(&code, indent_at(self.source, span.start), &step.repeat(2));
        Some(format!(" {{\n{code}\n{step}}}"))
    }
}

impl Packed<'_> {
    /// The type that moves this many elements at once.
    fn word(&self, count: u64) -> &'static str {
        match (self.ty, self.size * count) {
            ("float", WIDEST_WORD) => "float4",
            ("double", _) => "double2",
            (_, WIDEST_WORD) => "int4",
            (_, NARROWEST_WORD) => "int",
            _ => "int2",
        }
    }
}
