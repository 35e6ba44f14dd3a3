//! Expressions.

use std::rc::Rc;

use ir::Span;
use vm::Operator;

use super::Parser;
use super::names::NameKind;
use super::path::Context;
use crate::diagnostic::{Error, Result};
use crate::syntax::ast::{
    BINARY_OPERATORS, Binary, Expr, ExprKind, LaunchExpr, List, Segment, TypeExpr, TypeKind,
    TypeOrValue, Unary,
};
use crate::syntax::keyword::Keyword;
use crate::syntax::lexer::TokenKind;
use crate::syntax::literal;
use crate::types::Constant;

/// The precedence of `||`, the loosest operator that binds tighter than `?:` and `=`.
const LOGICAL_OR: u8 = 1;

impl Parser<'_> {
    pub(super) fn node(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { span: self.since(start), kind: Box::new(kind) }
    }

    fn chained(&self, first: Expr, rest: Vec<(Binary, Expr)>) -> Expr {
        if rest.is_empty() { first } else { self.node(first.span, ExprKind::Chain(first, rest)) }
    }

    pub(super) fn expression(&mut self) -> Result<Expr> {
        let first = self.assignment()?;
        let mut rest = Vec::new();
        while self.eat(",") {
            rest.push((Binary::Comma, self.assignment()?));
        }
        Ok(self.chained(first, rest))
    }

    /// An expression and the bracket that closes it.
    pub(super) fn enclosed(&mut self, close: &str) -> Result<Expr> {
        let inner = self.with_angles(false, Self::expression)?;
        self.expect(close)?;
        Ok(inner)
    }

    /// The same, where the expression may be missing.
    pub(super) fn optional(&mut self, close: &str) -> Result<Option<Expr>> {
        if self.eat(close) { Ok(None) } else { self.enclosed(close).map(Some) }
    }

    pub fn assignment(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            let left = parser.chain(LOGICAL_OR)?;
            let start = left.span;
            let kind = if parser.eat("?") {
                let then = parser.enclosed(":")?;
                ExprKind::Conditional { condition: left, then, otherwise: parser.assignment()? }
            } else if let Some(operator) = parser.assignment_operator() {
                parser.bump();
                ExprKind::Assign { operator, target: left, value: parser.assignment()? }
            } else {
                return Ok(left);
            };
            Ok(parser.node(start, kind))
        })
    }

    /// At `=` or `+=` and its kin, the operator that is applied first, if any.
    fn assignment_operator(&self) -> Option<Option<Operator>> {
        let applied = self.text().strip_suffix('=')?;
        if applied.is_empty() {
            return Some(None);
        }
        BINARY_OPERATORS.iter().find_map(|&(symbol, _, binary)| match binary {
            Binary::Plain(operator) if symbol == applied && !operator.compares() => {
                Some(Some(operator))
            }
            _ => None,
        })
    }

    fn chain(&mut self, loosest: u8) -> Result<Expr> {
        let first = self.unary()?;
        let mut rest = Vec::new();
        while let Some(&(_, precedence, binary)) =
            BINARY_OPERATORS.iter().find(|(symbol, ..)| self.at(symbol))
        {
            if precedence < loosest || self.cursor.in_angles && self.at_closing_angle() {
                break;
            }
            self.bump();
            rest.push((binary, self.nested(|parser| parser.chain(precedence + 1))?));
        }
        Ok(self.chained(first, rest))
    }

    fn increment(&mut self) -> Option<Operator> {
        let operator = match self.text() {
            "++" => Operator::Add,
            "--" => Operator::Sub,
            _ => return None,
        };
        self.bump();
        Some(operator)
    }

    fn unary(&mut self) -> Result<Expr> {
        let start = self.span();
        let kind = if let Some(unary) = Unary::ALL.into_iter().find(|unary| self.at(unary.symbol()))
        {
            self.bump();
            ExprKind::Unary(unary, self.nested(Self::unary)?)
        } else if let Some(operator) = self.increment() {
            ExprKind::Increment { operator, target: self.nested(Self::unary)?, postfix: false }
        } else if self.eat_keyword(Keyword::SizeOf) {
            ExprKind::SizeOf(self.measured()?)
        } else if self.eat_keyword(Keyword::AlignOf) {
            ExprKind::AlignOf(self.measured()?)
        } else if let Some(ty) = self.attempt(Self::cast_type) {
            ExprKind::Cast(ty, self.nested(Self::unary)?)
        } else {
            let primary = self.primary()?;
            return self.postfix(primary);
        };
        Ok(self.node(start, kind))
    }

    /// The operand of `sizeof`.
    fn measured(&mut self) -> Result<TypeOrValue> {
        self.eat("...");
        let bracketed = self.attempt(|parser| {
            parser.expect("(").ok()?;
            let inner =
                parser.nested(|parser| parser.with_angles(false, Self::type_or_value)).ok()?;
            (parser.eat(")") && !parser.at("[")).then_some(inner)
        });
        match bracketed {
            Some(inner) => Ok(inner),
            None => self.nested(Self::unary).map(TypeOrValue::Value),
        }
    }

    /// The `(T)` of a cast, as opposed to an expression in brackets such as `(float(x) * y)`.
    fn cast_type(&mut self) -> Option<TypeExpr> {
        if !self.eat("(") || !self.at_type() {
            return None;
        }
        let ty = self.with_angles(false, Self::type_name).ok()?;
        self.expect(")").ok()?;
        let is_cast = match &*ty {
            // Of `(x) - 1` with an unknown `x`, the likelier reading is a subtraction.
            TypeKind::Named(path) if self.kind_of_path(path) != Some(NameKind::Type) => {
                matches!(self.peek(0).kind, TokenKind::Name | TokenKind::Number) || self.at("(")
            }
            TypeKind::Array(..) => self.at("{"),
            _ => !matches!(self.text(), ")" | ";" | "," | "]"),
        };
        is_cast.then_some(ty)
    }

    fn postfix(&mut self, mut left: Expr) -> Result<Expr> {
        let start = left.span;
        let depth = self.cursor.depth;
        loop {
            let kind = if let Some(operator) = self.increment() {
                ExprKind::Increment { operator, target: left, postfix: true }
            } else if self.eat("[") {
                ExprKind::Index(left, self.enclosed("]")?)
            } else if self.eat("(") {
                ExprKind::Call(left, self.list(")")?)
            } else if self.eat(".") {
                ExprKind::Member(left, self.member_name()?)
            } else if self.eat("->") {
                let kind = Box::new(ExprKind::Unary(Unary::Dereference, left));
                ExprKind::Member(Expr { span: start, kind }, self.member_name()?)
            } else if self.eat_launch_bracket("<<<") {
                self.launch(left)?
            } else if self.at("<<")
                && matches!(&*left.kind, ExprKind::Path(path) if self.is_kernel(path))
            {
                return Err(Error::invalid(
                    self.span(),
                    "a launch is written between `<<<` and `>>>`",
                ));
            } else {
                self.cursor.depth = depth;
                return Ok(left);
            };
            self.descend()?;
            left = self.node(start, kind);
        }
    }

    fn member_name(&mut self) -> Result<Segment> {
        if self.eat_keyword(Keyword::Operator) {
            return Ok(Segment { name: self.operator_name(), arguments: None });
        }
        self.segment(Context::Expression, true)
    }

    /// Takes `<<<` or `>>>`, which Visual Studio's formatter breaks into `<< <` and `>> >`.
    fn eat_launch_bracket(&mut self, bracket: &str) -> bool {
        let mut joined = self.text().to_owned();
        let mut count = 1;
        while count < bracket.len() && joined.len() < bracket.len() && bracket.starts_with(&joined)
        {
            joined += &self.peek(count).text;
            count += 1;
        }
        if joined == bracket {
            self.go_to(self.cursor.at + count);
        }
        joined == bracket
    }

    fn launch(&mut self, kernel: Expr) -> Result<ExprKind> {
        // A shift is rare in a launch's configuration, and then stands before an operand.
        let is_close =
            |parser: &mut Self| parser.look_ahead(|parser| parser.eat_launch_bracket(">>>"));
        let start = self.cursor.at;
        while !self.at_end() && !self.at(";") && !is_close(self) {
            self.skip();
        }
        if !is_close(self) {
            let near =
                self.tokens[start..self.cursor.at].iter().rfind(|it| it.is(">>") || it.is(">"));
            let span = near.map_or(self.tokens[start - 1].span, |token| token.span);
            return Err(Error::invalid(span, "a launch's `<<<` must be closed by `>>>`"));
        }
        let close = self.cursor.at;
        self.go_to(start);
        let configuration = self.up_to(close, |parser| parser.list(""))?;
        self.eat_launch_bracket(">>>");
        self.expect("(")?;
        let arguments = self.list(")")?;
        if configuration.len() < 2 {
            let span = self.tokens[start - 1].span.to(self.tokens[close].span);
            return Err(Error::invalid(
                span,
                "a launch needs a grid and a block between `<<<` and `>>>`",
            ));
        }
        if let ExprKind::Path(path) = &*kernel.kind {
            self.launched.push(path.last.name.clone());
        }
        self.unit.has_launches = true;
        Ok(ExprKind::Launch(Rc::new(LaunchExpr { kernel, configuration, arguments })))
    }

    /// Expressions with commas between them, and the bracket that closes them.
    pub(super) fn list(&mut self, close: &str) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.at(close) {
            let item = self.with_angles(false, Self::assignment)?;
            items.push(if self.eat("...") {
                self.refuse(item.span, "parameter packs are", "write each argument out")
            } else {
                item
            });
            if !self.eat(",") {
                break;
            }
        }
        self.expect(close)?;
        Ok(items)
    }

    /// `(a, b)` or `{a, b}`.
    pub(super) fn bracketed_list(&mut self) -> Result<Expr> {
        let start = self.span();
        let in_braces = self.eat("{");
        let items = if in_braces {
            self.list("}")?
        } else {
            self.expect("(")?;
            self.list(")")?
        };
        Ok(self.node(start, ExprKind::List(List { items, in_braces })))
    }

    fn refuse(&self, span: Span, what: &str, hint: &str) -> Expr {
        Expr { span, kind: Box::new(ExprKind::Unsupported(Error::unsupported(span, what, hint))) }
    }

    fn primary(&mut self) -> Result<Expr> {
        let start = self.span();
        let kind = match self.peek(0).kind {
            TokenKind::Number => self.literal(literal::number)?,
            TokenKind::Character => self.literal(literal::character)?,
            TokenKind::Text => {
                // A name among strings is a missing header's macro, such as `PRIu64`.
                while self.peek(0).kind == TokenKind::Text
                    || self.at_name() && !self.peek(0).starts_line
                {
                    self.bump();
                }
                ExprKind::Text
            }
            TokenKind::Keyword(keyword) => return self.keyword_expression(keyword),
            _ if self.at("(") && self.peek(1).is("{") => {
                self.skip();
                return Ok(self.refuse(
                    start,
                    "statement expressions are",
                    "write it as a function",
                ));
            }
            _ if self.at("(") => {
                self.bump();
                *self.enclosed(")")?.kind
            }
            _ if self.at("{") => return self.bracketed_list(),
            _ if self.at("[") => self.lambda()?,
            _ if self.at(".") && self.peek(2).is("=") => {
                self.go_to(self.cursor.at + 3);
                self.assignment()?;
                return Ok(self.refuse(
                    start,
                    "designated initialisers are",
                    "give the fields in order",
                ));
            }
            _ if self.at_blank() => {
                let message = format!("`{}` is a blank that is still to be filled in", self.text());
                return Err(Error::invalid(start, message).with_hint("write the missing code here"));
            }
            _ if self.at_path() => {
                let path = self.path(Context::Expression)?;
                self.unit.has_launches |= path.launches_by_call();
                // A kernel that is named at all is most likely launched, if only through a pointer.
                if self.is_kernel(&path) {
                    self.launched.push(path.last.name.clone());
                }
                if self.at("{") && self.kind_of_path(&path) != Some(NameKind::Value) {
                    ExprKind::Cast(Rc::new(TypeKind::Named(path)), self.bracketed_list()?)
                } else {
                    ExprKind::Path(path)
                }
            }
            _ => return Err(self.expected("a value")),
        };
        Ok(self.node(start, kind))
    }

    /// Whether this is a gap in an exercise. Guessing a number for it would give a verdict on code
    /// that nobody has written. In host code it only leaves a value unknown.
    fn at_blank(&self) -> bool {
        matches!(self.text(), "FIXME" | "TODO")
            && !self.in_host
            && self.kind_of(self.text()).is_none()
    }

    fn literal(&mut self, read: fn(&str) -> Option<Constant>) -> Result<ExprKind> {
        let Some(constant) = read(self.text()) else {
            let message = format!("`{}` is not a number that C can hold", self.text());
            return Err(Error::invalid(self.span(), message));
        };
        self.bump();
        Ok(ExprKind::Literal(constant))
    }

    fn keyword_expression(&mut self, keyword: Keyword) -> Result<Expr> {
        let start = self.span();
        if matches!(keyword, Keyword::Fundamental(_) | Keyword::Typename | Keyword::Decltype) {
            let ty = self.specifiers()?.ty;
            let kind = ExprKind::Cast(ty, self.bracketed_list()?);
            return Ok(self.node(start, kind));
        }
        let unexpected = self.expected("a value");
        self.bump();
        let kind = match keyword {
            Keyword::True => ExprKind::Literal(Constant::from(true)),
            Keyword::False => ExprKind::Literal(Constant::from(false)),
            Keyword::Nullptr => ExprKind::Null,
            Keyword::This => ExprKind::This,
            Keyword::Cast => {
                self.expect("<")?;
                let ty = self.type_name()?;
                self.close_angle()?;
                self.expect("(")?;
                ExprKind::Cast(ty, self.enclosed(")")?)
            }
            Keyword::New => {
                let ty = self.specifiers()?.ty;
                let ty = self.pointers(ty)?;
                ExprKind::New(self.dimensions(ty)?, self.initialiser()?)
            }
            Keyword::Delete => {
                if self.at("[") {
                    self.skip();
                }
                self.nested(Self::unary)?;
                return Ok(self.refuse(start, "allocation is", "pass the array as a parameter"));
            }
            Keyword::Asm => ExprKind::Asm(Rc::new(self.asm()?)),
            _ => return Err(unexpected),
        };
        Ok(self.node(start, kind))
    }
}
