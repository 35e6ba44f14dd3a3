//! Walking the syntax tree, and reading sums and products off it.

use ir::{Axis, Coordinate, Span};
use vm::Operator;

use crate::syntax::ast::{Binary, Expr, ExprKind, Item, Stmt, StmtKind, Unary, Variable};

pub const ADD: Binary = Binary::Plain(Operator::Add);
pub const SUBTRACT: Binary = Binary::Plain(Operator::Sub);
pub const MULTIPLY: Binary = Binary::Plain(Operator::Mul);
pub const DIVIDE: Binary = Binary::Plain(Operator::Div);
pub const REMAINDER: Binary = Binary::Plain(Operator::Rem);
pub const LESS: Binary = Binary::Plain(Operator::Less);

/// One term of a sum.
pub struct Term<'a> {
    pub span: Span,
    pub is_negative: bool,
    /// None, if it divides too.
    pub factors: Vec<&'a Expr>,
}

impl<'a> Term<'a> {
    fn of(expr: &'a Expr, is_negative: bool) -> Self {
        Self { span: expr.span, is_negative, factors: expr.factors() }
    }

    /// The one thing that it adds.
    pub fn alone(&self) -> Option<&'a Expr> {
        match self.factors[..] {
            [only] if !self.is_negative => Some(only),
            _ => None,
        }
    }
}

pub fn holds(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl Expr {
    /// It and all that is in it, outermost first.
    pub fn descendants(&self) -> Vec<&Expr> {
        let mut found = Vec::new();
        let mut waiting = vec![self];
        while let Some(expr) = waiting.pop() {
            found.push(expr);
            waiting.extend(expr.children().into_iter().rev());
        }
        found
    }

    fn children(&self) -> Vec<&Expr> {
        match &*self.kind {
            ExprKind::Unary(_, inner)
            | ExprKind::Increment { target: inner, .. }
            | ExprKind::Member(inner, _)
            | ExprKind::Cast(_, inner) => vec![inner],
            ExprKind::Chain(first, rest) => {
                [first].into_iter().chain(rest.iter().map(|(_, next)| next)).collect()
            }
            ExprKind::Assign { target, value, .. } | ExprKind::Index(target, value) => {
                vec![target, value]
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                vec![condition, then, otherwise]
            }
            ExprKind::Call(callee, arguments) => [callee].into_iter().chain(arguments).collect(),
            ExprKind::List(list) => list.items.iter().collect(),
            ExprKind::Launch(launch) => {
                launch.configuration.iter().chain(&launch.arguments).collect()
            }
            ExprKind::Asm(asm) => {
                asm.outputs.iter().chain(&asm.inputs).map(|it| &it.value).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn name(&self) -> Option<&str> {
        match &*self.kind {
            ExprKind::Path(path) => path.as_name().map(|name| &**name),
            _ => None,
        }
    }

    pub fn is_name(&self, name: &str) -> bool {
        self.name() == Some(name)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.descendants().iter().any(|expr| expr.is_name(name))
    }

    pub fn literal(&self) -> Option<i64> {
        match &*self.kind {
            ExprKind::Literal(constant) if !constant.ty.is_float() => Some(constant.bits),
            _ => None,
        }
    }

    /// Such as `threadIdx.x`.
    pub fn coordinate(&self) -> Option<(Coordinate, Axis)> {
        let ExprKind::Member(object, member) = &*self.kind else { return None };
        let coordinate = Coordinate::ALL.into_iter().find(|it| object.is_name(it.name()))?;
        Some((coordinate, Axis::ALL.into_iter().find(|axis| axis.name() == &*member.name)?))
    }

    /// The last name of the function that it calls, and the arguments.
    pub fn call(&self) -> Option<(&str, &[Expr])> {
        let ExprKind::Call(callee, arguments) = &*self.kind else { return None };
        match &*callee.kind {
            ExprKind::Path(path) => Some((&path.last.name, arguments)),
            ExprKind::Member(_, method) => Some((&method.name, arguments)),
            _ => None,
        }
    }

    /// The array and the index of `array[index]`.
    pub fn element(&self) -> Option<(&str, &Expr)> {
        let ExprKind::Index(array, index) = &*self.kind else { return None };
        Some((array.name()?, index))
    }

    /// The operands, if it is just this one operator.
    pub fn binary(&self, operator: Binary) -> Option<(&Expr, &Expr)> {
        let ExprKind::Chain(first, rest) = &*self.kind else { return None };
        match &rest[..] {
            [(found, second)] if *found == operator => Some((first, second)),
            _ => None,
        }
    }

    /// The two sides of a plain `=`.
    pub fn assigned(&self) -> Option<(&Expr, &Expr)> {
        match &*self.kind {
            ExprKind::Assign { operator: None, target, value } => Some((target, value)),
            _ => None,
        }
    }

    /// What it assigns to, steps, or takes the address of.
    pub fn changed(&self) -> Option<&Expr> {
        match &*self.kind {
            ExprKind::Assign { target, .. }
            | ExprKind::Increment { target, .. }
            | ExprKind::Unary(Unary::Address, target) => Some(target),
            _ => None,
        }
    }

    /// The terms of a sum; any other expression is one term. A chain is flat, so of `a + b < n`
    /// these are the terms of `a + b`.
    pub fn terms(&self) -> Vec<Term<'_>> {
        let ExprKind::Chain(first, rest) = &*self.kind else { return vec![Term::of(self, false)] };
        let mut terms = vec![Term::of(first, false)];
        for (operator, next) in rest {
            let last = terms.len() - 1;
            match *operator {
                ADD | SUBTRACT => terms.push(Term::of(next, *operator == SUBTRACT)),
                MULTIPLY if !terms[last].factors.is_empty() => {
                    terms[last].factors.extend(next.factors())
                }
                MULTIPLY | DIVIDE | REMAINDER => terms[last].factors.clear(),
                _ => break,
            }
            if let Some(current) = terms.last_mut() {
                current.span = current.span.to(next.span);
            }
        }
        terms
    }

    /// Whether [`Self::terms`] gives all of it.
    pub fn is_sum(&self) -> bool {
        let ExprKind::Chain(_, rest) = &*self.kind else { return true };
        rest.iter()
            .all(|(operator, _)| [ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER].contains(operator))
    }

    fn factors(&self) -> Vec<&Expr> {
        match &*self.kind {
            ExprKind::Chain(_, rest) if rest.iter().all(|(operator, _)| *operator == MULTIPLY) => {
                self.children().into_iter().flat_map(Self::factors).collect()
            }
            _ => vec![self],
        }
    }
}

impl Stmt {
    /// It and all the statements in it, in order.
    pub fn descendants(&self) -> Vec<&Stmt> {
        let mut found = Vec::new();
        let mut waiting = vec![self];
        while let Some(statement) = waiting.pop() {
            found.push(statement);
            waiting.extend(statement.children().into_iter().rev());
        }
        found
    }

    fn children(&self) -> Vec<&Stmt> {
        match &*self.kind {
            StmtKind::Block(statements) | StmtKind::Switch(_, statements) => {
                statements.iter().collect()
            }
            StmtKind::If(arms, otherwise) => {
                arms.iter().map(|(_, arm)| arm).chain(otherwise).collect()
            }
            StmtKind::Loop(repeat) => repeat.start.iter().chain([&repeat.body]).collect(),
            StmtKind::RangeFor { body, .. } => vec![body],
            _ => Vec::new(),
        }
    }

    /// The statements of a block; any other is the only one.
    pub fn statements(&self) -> &[Stmt] {
        match &*self.kind {
            StmtKind::Block(statements) => statements,
            _ => std::slice::from_ref(self),
        }
    }

    /// The variables that it declares itself.
    pub fn declared(&self) -> Vec<&Variable> {
        let StmtKind::Declaration(items) = &*self.kind else { return Vec::new() };
        items.iter().filter_map(Item::variable).collect()
    }

    pub fn variables(&self) -> Vec<&Variable> {
        self.descendants().into_iter().flat_map(Self::declared).collect()
    }

    /// Every expression in it, at any depth.
    pub fn expressions(&self) -> Vec<&Expr> {
        self.descendants().into_iter().flat_map(Self::roots).flat_map(Expr::descendants).collect()
    }

    fn roots(&self) -> Vec<&Expr> {
        match &*self.kind {
            StmtKind::Expr(expr)
            | StmtKind::Switch(expr, _)
            | StmtKind::RangeFor { range: expr, .. }
            | StmtKind::Return(Some(expr)) => vec![expr],
            StmtKind::Declaration(_) => {
                self.declared().into_iter().flat_map(|it| &it.value).collect()
            }
            StmtKind::If(arms, _) => arms.iter().map(|(condition, _)| condition).collect(),
            StmtKind::Loop(repeat) => repeat.condition.iter().chain(&repeat.step).collect(),
            _ => Vec::new(),
        }
    }

    /// The condition and the body of an `if` that has no `else`.
    pub fn guard(&self) -> Option<(&Expr, &Stmt)> {
        match &*self.kind {
            StmtKind::If(arms, None) if arms.len() == 1 => Some((&arms[0].0, &arms[0].1)),
            _ => None,
        }
    }

    pub fn is_return(&self) -> bool {
        matches!(*self.kind, StmtKind::Return(_))
    }

    /// The variables that it assigns to, whole or by a field, or lets something else assign to.
    pub fn changed_names(&self) -> Vec<&str> {
        let targets = self.expressions().into_iter().filter_map(Expr::changed);
        let names = targets.filter_map(|target| match &*target.kind {
            ExprKind::Member(object, _) => object.name(),
            _ => target.name(),
        });
        names.collect()
    }

    /// Whether every thread that runs it evaluates an expression, which may then be moved earlier.
    pub fn always_evaluates(&self, wanted: &Expr) -> bool {
        let mut waiting = self.roots();
        if let StmtKind::If(..) = *self.kind {
            waiting.truncate(1);
        }
        while let Some(expr) = waiting.pop() {
            if std::ptr::eq(expr, wanted) {
                return true;
            }
            let is_lazy =
                |operator: &Binary| matches!(operator, Binary::LogicalAnd | Binary::LogicalOr);
            let certain = match &*expr.kind {
                ExprKind::Conditional { .. } => 1,
                ExprKind::Chain(_, rest) => {
                    1 + rest.iter().take_while(|it| !is_lazy(&it.0)).count()
                }
                _ => usize::MAX,
            };
            waiting.extend(expr.children().into_iter().take(certain));
        }
        false
    }

    /// The parts of `for (counter = start; condition; step) body`.
    pub fn counted_loop(&self) -> Option<CountedLoop<'_>> {
        let StmtKind::Loop(repeat) = &*self.kind else { return None };
        let first = repeat.start.as_ref()?;
        let (counter, start) = match (&*first.kind, &first.declared()[..]) {
            (_, &[variable]) => (&*variable.name, variable.value.as_ref()?),
            (StmtKind::Expr(expr), _) => {
                expr.assigned().and_then(|(target, value)| Some((target.name()?, value)))?
            }
            _ => return None,
        };
        let step =
            repeat.step.as_ref().filter(|it| it.changed().is_some_and(|it| it.is_name(counter)))?;
        let condition = repeat.condition.as_ref()?;
        Some(CountedLoop { span: self.span, counter, start, condition, step, body: &repeat.body })
    }
}

impl Item {
    pub fn variable(&self) -> Option<&Variable> {
        match self {
            Self::Variable(variable) => Some(variable),
            _ => None,
        }
    }
}

pub struct CountedLoop<'a> {
    pub span: Span,
    pub counter: &'a str,
    pub start: &'a Expr,
    pub condition: &'a Expr,
    pub step: &'a Expr,
    pub body: &'a Stmt,
}

impl<'a> CountedLoop<'a> {
    /// What `+=` adds to the counter.
    pub fn stride(&self) -> Option<&'a Expr> {
        match &*self.step.kind {
            ExprKind::Assign { operator: Some(Operator::Add), value, .. } => Some(value),
            _ => None,
        }
    }

    pub fn steps_by_one(&self) -> bool {
        matches!(*self.step.kind, ExprKind::Increment { operator: Operator::Add, .. })
            || self.stride().and_then(Expr::literal) == Some(1)
    }

    /// The `end` of a condition that starts with `counter < end`.
    pub fn end(&self) -> Option<&'a Expr> {
        let ExprKind::Chain(first, rest) = &*self.condition.kind else { return None };
        let (operator, end) = rest.first()?;
        (first.is_name(self.counter) && *operator == LESS).then_some(end)
    }
}
