//! A kernel's tree and text, with what the rules need to know of its names.

use ir::{Axis, Coordinate, FileId, Span};
use model::Shape;
use vm::Scalar;

use super::edit::{TextEdit, indent_at, removal};
use super::tree::Term;
use crate::number::Number;
use crate::syntax::ast::{
    Binary, Body, Expr, ExprKind, Function, Item, Stmt, TemplateParameterKind, TypeKind, Variable,
};

/// How many definitions are followed from one name. It also ends a circle of them.
const MOST_DEFINITIONS: usize = 8;
/// Rules look at each expression for each other, so a larger kernel is left alone.
const MOST_EXPRESSIONS: usize = 4_000;

pub struct Rewriter<'a> {
    pub(super) source: &'a str,
    /// All that the file declares.
    pub(super) items: &'a [Item],
    pub(super) function: &'a Function,
    pub(super) body: &'a Stmt,
    pub(super) expressions: Vec<&'a Expr>,
    pub(super) variables: Vec<&'a Variable>,
    pub(super) shape: Shape,
    template: &'a [String],
    changed: Vec<&'a str>,
}

/// `blockIdx.x * width + threadIdx.x`, in any order and by any names.
pub(super) struct GlobalIndex<'a> {
    pub axis: Axis,
    /// `blockDim.x`, or a constant that equals it.
    pub width: &'a Expr,
}

impl<'a> Rewriter<'a> {
    pub(crate) fn new(
        source: &'a str,
        items: &'a [Item],
        function: &'a Function,
        template: &'a [String],
        shape: Shape,
    ) -> Option<Self> {
        let Body::Defined(body) = &function.body else { return None };
        let expressions = body.expressions();
        let variables = body.variables();
        let is_here = |span: Span| span.file == FileId::MAIN;
        // Code that an `#if` leaves out is not in the tree, and would miss its edits.
        let can_edit = is_here(body.span)
            && !source.get(body.span.range())?.contains("#if")
            && expressions.len() <= MOST_EXPRESSIONS
            && expressions.iter().all(|expr| is_here(expr.span));
        can_edit.then_some(Self {
            source,
            items,
            function,
            body,
            expressions,
            variables,
            shape,
            template,
            changed: body.changed_names(),
        })
    }

    pub(super) fn text(&self, span: Span) -> &'a str {
        self.source.get(span.range()).filter(|_| span.file == FileId::MAIN).unwrap_or_default()
    }

    /// Whether two pieces of code differ only in spaces and brackets.
    pub(super) fn reads_the_same(&self, one: Span, other: Span) -> bool {
        let letters =
            |span| self.text(span).chars().filter(|it| !it.is_whitespace() && !"()".contains(*it));
        letters(one).eq(letters(other))
    }

    /// The indentation of the body's statements, and one more level of it.
    pub(super) fn indents(&self) -> (&'a str, &'a str) {
        let first = self.body.statements().first().map_or(self.body.span, |it| it.span);
        let inner = indent_at(self.source, first.start);
        let step = inner.strip_prefix(indent_at(self.source, self.body.span.end));
        (inner, step.filter(|step| !step.is_empty()).unwrap_or("    "))
    }

    /// Puts a line of code before a statement of a block.
    pub(super) fn insert_before(&self, statement: &Stmt, code: &str) -> TextEdit {
        let start = statement.span.start;
        let before = self.source.get(..=start as usize).unwrap_or_default();
        let line = before.rsplit('\n').next().unwrap_or_default();
        // A `#pragma unroll` is part of its loop, must have its line to itself, and is seldom
        // indented as the code is.
        if line.trim_start().starts_with('#') {
            let (indent, _) = self.indents();
            return TextEdit::insert(
                (before.len() - line.len()) as u32,
                format!("{indent}{code}\n"),
            );
        }
        TextEdit::insert(start, format!("{code}\n{}", indent_at(self.source, start)))
    }

    /// `wanted`, or that with a number after it if the kernel has a use for the name.
    pub(super) fn fresh_name(&self, wanted: &str) -> String {
        let is_taken = |name: &str| {
            let parameters = self.function.parameters.iter().map(|it| &**it);
            parameters.chain(self.variables.iter().copied()).any(|it| &*it.name == name)
                || self
                    .expressions
                    .iter()
                    .any(|expr| expr.is_name(name) || self.text(expr.span) == name)
        };
        let mut name = wanted.to_owned();
        let mut number = 1;
        while is_taken(&name) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }

    /// The declaration that a name means where it is used: the last before it.
    pub(super) fn variable(&self, used: &Expr) -> Option<&'a Variable> {
        let name = used.name()?;
        let globals = self.items.iter().filter_map(Item::variable);
        let parameters = self.function.parameters.iter().map(|it| &**it);
        let locals = self.variables.iter().copied().filter(|it| it.span.start < used.span.start);
        globals.chain(parameters).chain(locals).rfind(|it| &*it.name == name)
    }

    /// What an expression stands for, through casts and variables that never change.
    pub(super) fn meaning(&self, mut expr: &'a Expr) -> &'a Expr {
        for _ in 0..MOST_DEFINITIONS {
            let variable = self.variable(expr).filter(|it| !self.changed.contains(&&*it.name));
            expr = match (&*expr.kind, variable.and_then(|it| it.value.as_ref())) {
                (ExprKind::Cast(_, inner), _) | (_, Some(inner)) => inner,
                (ExprKind::List(list), _) if list.items.len() == 1 => &list.items[0],
                _ => break,
            };
        }
        expr
    }

    /// Whether an expression, or the first value of a variable in it, uses this coordinate.
    pub(super) fn depends_on(&self, expr: &'a Expr, coordinate: Coordinate) -> bool {
        let mut waiting = vec![expr];
        let mut seen: Vec<&Variable> = Vec::new();
        while let Some(expr) = waiting.pop() {
            for part in expr.descendants() {
                if part.is_name(coordinate.name()) {
                    return true;
                }
                if let Some(variable) = self.variable(part)
                    && !seen.iter().any(|known| std::ptr::eq(*known, variable))
                {
                    seen.push(variable);
                    waiting.extend(&variable.value);
                }
            }
        }
        false
    }

    /// The value of an integer constant.
    pub(super) fn value(&self, expr: &'a Expr) -> Option<i64> {
        self.value_within(expr, MOST_DEFINITIONS / 2)
    }

    fn value_within(&self, expr: &'a Expr, depth: usize) -> Option<i64> {
        let expr = self.meaning(expr);
        match &*expr.kind {
            ExprKind::Chain(first, rest) => {
                let value = |expr| self.value_within(expr, depth.checked_sub(1)?);
                rest.iter().try_fold(value(first)?, |so_far, (binary, next)| match binary {
                    Binary::Plain(operator) => {
                        Some(operator.apply(Scalar::I64, so_far, value(next)?))
                    }
                    _ => None,
                })
            }
            ExprKind::Path(_) => {
                let place = self
                    .function
                    .template_parameters()
                    .iter()
                    .position(|it| expr.is_name(&it.name))?;
                Number::parse(self.template.get(place)?)?.whole()
            }
            _ => expr.literal(),
        }
    }

    /// The global index that is among the terms of an expression.
    pub(super) fn global_index(&self, expr: &'a Expr) -> Option<GlobalIndex<'a>> {
        let terms = expr.terms();
        let coordinate = |expr: &'a Expr| self.meaning(expr).coordinate();
        terms.iter().filter_map(Term::alone).find_map(|thread| {
            let (Coordinate::ThreadIdx, axis) = coordinate(thread)? else { return None };
            let is_width = |width| {
                coordinate(width) == Some((Coordinate::BlockDim, axis))
                    || self.value(width) == Some(self.shape.block[axis.index()].into())
            };
            let width = terms.iter().find_map(|term| {
                let [one, other] = term.factors[..] else { return None };
                let orders = [(one, other), (other, one)].into_iter();
                let is_block = |block| coordinate(block) == Some((Coordinate::BlockIdx, axis));
                orders
                    .filter(|&(block, width)| is_block(block) && is_width(width))
                    .map(|it| it.1)
                    .next()
            })?;
            Some(GlobalIndex { axis, width })
        })
    }

    pub(super) fn global_indices(&self) -> Vec<GlobalIndex<'a>> {
        self.expressions.iter().filter_map(|expr| self.global_index(expr)).collect()
    }

    /// Whether its threads work together, so that it matters which share a block or a warp.
    pub(super) fn cooperates(&self) -> bool {
        const TEAMWORK: [&str; 5] = ["sync", "shfl", "ballot", "activemask", "this_thread_block"];
        let mut calls = self.expressions.iter().filter_map(|expr| expr.call());
        self.variables.iter().any(|variable| variable.space.is_some())
            || calls.any(|(name, _)| TEAMWORK.iter().any(|word| name.contains(word)))
            || self
                .expressions
                .iter()
                .any(|expr| matches!(*expr.kind, ExprKind::Asm(_) | ExprKind::Lambda(_)))
    }

    /// Whether blocks of another size may be launched: each thread finds its place in the whole
    /// grid, and no `__launch_bounds__` forbids it.
    pub(super) fn takes_any_block(&self) -> bool {
        let before = self.source.get(..self.body.span.start as usize).unwrap_or_default();
        let head = before.rsplit([';', '}']).next().unwrap_or_default();
        let indices = self.global_indices();
        let is_global = |axis: Axis| {
            self.shape.block[axis.index()] == 1 && self.shape.grid[axis.index()] == 1
                || indices.iter().any(|index| index.axis == axis)
        };
        is_global(Axis::X)
            && is_global(Axis::Y)
            && !self.cooperates()
            && !head.contains("__launch_bounds__")
    }

    /// The type that a pointer parameter points to, as it is written.
    pub(super) fn element_type(&self, array: &str) -> Option<&'a str> {
        let parameter = self.function.parameters.iter().find(|it| &*it.name == array)?;
        let (TypeKind::Pointer(to) | TypeKind::Array(to, _)) = parameter.ty.unqualified() else {
            return None;
        };
        self.type_name(to)
    }

    pub(super) fn type_name(&self, ty: &TypeKind) -> Option<&'a str> {
        match ty.unqualified() {
            TypeKind::Primitive(primitive) => Some(primitive.name()),
            TypeKind::Named(path) => Some(self.text(path.span)),
            _ => None,
        }
    }

    pub(super) fn is_template_type(&self, name: &str) -> bool {
        let mut parameters = self.function.template_parameters().iter();
        parameters.any(|it| &*it.name == name && matches!(it.kind, TemplateParameterKind::Type))
    }

    /// Adds the removal of each declaration that these edits leave with no use.
    pub(super) fn drop_unused(&self, edits: &mut Vec<TextEdit>) {
        let blocks = self.body.descendants().into_iter().filter(|it| it.statements().len() > 1);
        let mut statements: Vec<&Stmt> = blocks.flat_map(Stmt::statements).collect();
        statements.sort_by_key(|statement| std::cmp::Reverse(statement.span));
        for statement in statements {
            let is_unused = |variable: &&Variable| {
                let mut uses =
                    self.expressions.iter().filter(|it| it.is_name(&variable.name)).peekable();
                let is_new = edits.iter().any(|edit| has_word(&edit.text, &variable.name));
                uses.peek().is_some()
                    && !is_new
                    && uses.all(|it| edits.iter().any(|edit| edit.covers(it.span)))
            };
            let declared = statement.declared();
            let is_gone = edits.iter().any(|edit| edit.covers(statement.span));
            if !declared.is_empty() && !is_gone && declared.iter().all(is_unused) {
                let removal = removal(self.source, statement.span);
                let inside = statement.span.start as usize + 1..statement.span.end as usize;
                edits.retain(|edit| !inside.contains(&edit.range.start));
                edits.push(removal);
            }
        }
    }
}

pub(super) fn has_word(text: &str, word: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|it| it == word)
}
