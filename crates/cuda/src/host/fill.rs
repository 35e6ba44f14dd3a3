//! Arrays that a long loop fills, as in `for (i = 0; i < n; i++) a[i] = i * 32 % n`. The loop is
//! not run: what it stores is kept as a formula in the element's number.

use std::rc::Rc;

use vm::{Operator, Scalar};

use super::Interpreter;
use super::memory::ObjectId;
use super::value::{Address, Offset};
use crate::built_in::Primitive;
use crate::syntax::ast::{Binary, Expr, ExprKind, Loop, Name, Stmt, StmtKind, Unary};
use crate::types::Constant;

/// No formula that a person writes is as long, and the limit bounds how deep one is nested.
const LONGEST_TEXT: usize = 400;

/// What every element of an array holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    /// As a user would type it for the array's contents.
    pub text: Rc<str>,
    pub element: Scalar,
}

/// A loop's variable, which goes from 0 up to `count` in ones.
struct Counter {
    name: Name,
    ty: Primitive,
    count: u64,
}

impl Interpreter<'_> {
    /// The arrays that a loop of more than `least` iterations is about to fill from end to end.
    /// `None` unless storing to `array[counter]` is all that it does.
    pub(super) fn fills(
        &mut self,
        repetition: &Loop,
        least: u64,
    ) -> Option<Vec<(ObjectId, Formula)>> {
        let statements = match &*repetition.body.kind {
            StmtKind::Block(statements) => &statements[..],
            _ => std::slice::from_ref(&repetition.body),
        };
        let counter = self.counter(repetition).filter(|counter| counter.count > least)?;
        let mut fills: Vec<(ObjectId, Formula)> = Vec::new();
        for statement in statements {
            let (array, value) = element_assignment(statement, &counter.name)?;
            let array = self.value(array);
            let element = array.ty.as_ref()?.pointee()?.primitive()?;
            let Address { object: Some(object), offset: Offset::Bytes(0), .. } = array.address()
            else {
                return None;
            };
            let bytes = counter.count.checked_mul(element.scalar().size().into())?;
            if self.memory.size_of(object) != Some(bytes) || !self.changes_nothing(value) {
                return None;
            }
            fills.retain(|(earlier, _)| *earlier != object);
            if let Some(text) = self.formula_text(value, &counter) {
                let text = format!("({}){text}", element.name()).into();
                fills.push((object, Formula { text, element: element.scalar() }));
            }
        }
        Some(fills)
    }

    fn counter(&mut self, repetition: &Loop) -> Option<Counter> {
        let ExprKind::Chain(left, rest) = &*repetition.condition.as_ref()?.kind else {
            return None;
        };
        let [(Binary::Plain(Operator::Less), bound)] = &rest[..] else { return None };
        let ExprKind::Increment { operator: Operator::Add, target, .. } =
            &*repetition.step.as_ref()?.kind
        else {
            return None;
        };
        let name = name_in(left).filter(|&name| name_in(target) == Some(name))?;
        let first =
            self.value(left).number().filter(|it| it.bits == 0 && it.ty.scalar().size() >= 4)?;
        // The bound must be the same in every iteration.
        let is_fixed = is_built_of(bound, &mut |part| match &*part.kind {
            ExprKind::Path(_) => name_in(part) != Some(name),
            ExprKind::SizeOf(_) => true,
            _ => false,
        });
        if !is_fixed {
            return None;
        }
        let count =
            self.value(bound).number().filter(|it| !it.ty.is_float() && !first.ty.is_float())?;
        Some(Counter { name: name.clone(), ty: first.ty, count: count.bits.try_into().ok()? })
    }

    /// Whether working an expression out leaves every variable as it was.
    fn changes_nothing(&mut self, expr: &Expr) -> bool {
        is_built_of(expr, &mut |part| match &*part.kind {
            ExprKind::Path(_) | ExprKind::SizeOf(_) => true,
            ExprKind::Call(callee, arguments) => {
                arguments.is_empty() && name_in(callee).is_some_and(|name| &**name == "rand")
            }
            // An array, and not a struct with an `operator[]`.
            ExprKind::Index(array, index) => {
                name_in(array).is_some()
                    && name_in(index).is_some()
                    && self.expression(array).as_object().is_none()
            }
            _ => false,
        })
    }

    /// An expression in brackets, with `i` for the counter and numbers for all other variables.
    fn formula_text(&mut self, expr: &Expr, counter: &Counter) -> Option<String> {
        let text = match &*expr.kind {
            ExprKind::Path(_) if name_in(expr) == Some(&counter.name) => {
                format!("({})i", counter.ty.name())
            }
            ExprKind::Path(_) | ExprKind::Literal(_) | ExprKind::SizeOf(_) => {
                literal(self.value(expr).number()?)?
            }
            ExprKind::Unary(unary, operand) => {
                format!("{}{}", unary.symbol(), self.formula_text(operand, counter)?)
            }
            ExprKind::Cast(written, operand) => {
                let ty = self.resolver.resolve(&self.scope, written).ok()?.primitive()?;
                format!("({}){}", ty.name(), self.formula_text(operand, counter)?)
            }
            ExprKind::List(list) if list.items.len() == 1 => {
                self.formula_text(&list.items[0], counter)?
            }
            ExprKind::Chain(first, rest) => {
                let mut text = self.formula_text(first, counter)?;
                for (binary, next) in rest {
                    if text.len() > LONGEST_TEXT {
                        return None;
                    }
                    text = format!(
                        "({text} {} {})",
                        binary.symbol(),
                        self.formula_text(next, counter)?
                    );
                }
                text
            }
            ExprKind::Conditional { condition, then, otherwise } => format!(
                "{} ? {} : {}",
                self.formula_text(condition, counter)?,
                self.formula_text(then, counter)?,
                self.formula_text(otherwise, counter)?
            ),
            _ => return None,
        };
        (text.len() <= LONGEST_TEXT).then(|| format!("({text})"))
    }
}

fn name_in(expr: &Expr) -> Option<&Name> {
    match &*expr.kind {
        ExprKind::Path(path) => path.as_name(),
        _ => None,
    }
}

/// The array and the value of `array[counter] = value;`.
fn element_assignment<'a>(statement: &'a Stmt, counter: &Name) -> Option<(&'a Expr, &'a Expr)> {
    let StmtKind::Expr(expr) = &*statement.kind else { return None };
    let ExprKind::Assign { operator: None, target, value } = &*expr.kind else { return None };
    let ExprKind::Index(array, index) = &*target.kind else { return None };
    (name_in(array).is_some() && name_in(index) == Some(counter)).then_some((array, value))
}

/// Whether an expression is only arithmetic on literals and on parts that `allows` accepts.
fn is_built_of(expr: &Expr, allows: &mut dyn FnMut(&Expr) -> bool) -> bool {
    match &*expr.kind {
        ExprKind::Literal(_) => true,
        ExprKind::Unary(Unary::Dereference | Unary::Address, _) => false,
        ExprKind::Unary(_, operand) | ExprKind::Cast(_, operand) => is_built_of(operand, allows),
        ExprKind::List(list) => list.items.iter().all(|item| is_built_of(item, allows)),
        ExprKind::Chain(first, rest) => {
            is_built_of(first, allows) && rest.iter().all(|(_, next)| is_built_of(next, allows))
        }
        ExprKind::Conditional { condition, then, otherwise } => {
            [condition, then, otherwise].into_iter().all(|part| is_built_of(part, allows))
        }
        _ => allows(expr),
    }
}

/// A number as C would write it, in its own type. There is none for an infinity.
fn literal(constant: Constant) -> Option<String> {
    let name = constant.ty.name();
    if !constant.ty.is_float() {
        return Some(format!("({name}){:#x}ull", constant.bits));
    }
    let real = constant.ty.scalar().to_float(constant.bits);
    real.is_finite().then(|| format!("({name}){real:e}"))
}
