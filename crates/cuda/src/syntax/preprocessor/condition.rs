//! The value of an `#if` condition.

use vm::{Operator, Scalar};

use super::Preprocessor;
use crate::diagnostic::{Error, Result};
use crate::syntax::ast::{Binary, Expr, ExprKind, Position, Unary};
use crate::syntax::lexer::{Token, TokenKind, is_macro_style};
use crate::syntax::parser::{KnownNames, Parser};

/// Whether a header comes with the compiler, so that the prelude stands in for it.
pub fn is_toolkit_header(name: &str) -> bool {
    const PREFIXES: [&str; 12] = [
        "cuda",
        "cublas",
        "cufft",
        "curand",
        "cooperative_groups",
        "cub/",
        "thrust/",
        "device_",
        "vector_",
        "std",
        "mma.h",
        "math.h",
    ];
    // C++'s own headers have no extension.
    !name.contains('.') || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

impl Preprocessor<'_> {
    /// Whether the condition of `#if`, `#ifdef` or one of their kin holds.
    pub(super) fn holds(&mut self, directive: &Token, line: &[Token]) -> Result<bool> {
        let Some(first) = line.first() else {
            return Err(Error::invalid(directive.span, "this directive needs a condition"));
        };
        match &*directive.text {
            "ifdef" | "elifdef" => return Ok(self.is_defined(first)),
            "ifndef" | "elifndef" => return Ok(!self.is_defined(first)),
            _ => {}
        }
        let answered = self.answer_queries(line);
        let expanded = self.expand(&answered, 0)?;
        // A macro's body may ask too.
        let expanded = self.answer_queries(&expanded);
        let numbers = self.zero_names(&expanded);
        let tree =
            Parser::new(&numbers, KnownNames::default(), Position(0)).whole(Parser::assignment);
        Ok(value(&tree.map_err(|error| error.or_at(directive.span))?)? != 0)
    }

    fn is_defined(&mut self, name: &Token) -> bool {
        self.output.depends_on_device |= name.is("__CUDA_ARCH__");
        let defined = self.output.macros.contains_key(&name.text) || name.is("__has_include");
        let doubtful = &mut self.output.doubtful_macros;
        if !defined
            && !self.output.missing_headers.is_empty()
            && is_macro_style(&name.text)
            && !doubtful.contains(&name.text)
        {
            doubtful.push(name.text.clone());
        }
        defined
    }

    /// Puts 0 or 1 in place of each `defined` and `__has_include`.
    fn answer_queries(&mut self, mut line: &[Token]) -> Vec<Token> {
        let mut tokens = Vec::new();
        while let [first, rest @ ..] = line {
            let (answer, after) = match rest {
                [open, name, _, after @ ..] if first.is("defined") && open.is("(") => {
                    (self.is_defined(name), after)
                }
                [name, after @ ..] if first.is("defined") => (self.is_defined(name), after),
                [open, inside @ ..] if first.is("__has_include") && open.is("(") => {
                    let found = Self::header_name(inside).is_some_and(|(name, quoted)| {
                        is_toolkit_header(&name)
                            || self.find_header(&name, quoted, first.span).is_some()
                    });
                    (found, after_brackets(rest))
                }
                _ => {
                    tokens.push(first.clone());
                    line = rest;
                    continue;
                }
            };
            tokens.push(Token::new(TokenKind::Number, if answer { "1" } else { "0" }, first.span));
            line = after;
        }
        tokens
    }

    /// Names that are not macros count as 0, with their arguments, as in `__has_feature(x)`.
    fn zero_names(&mut self, mut line: &[Token]) -> Vec<Token> {
        let mut tokens = Vec::new();
        while let [first, rest @ ..] = line {
            line = rest;
            if !first.is_word() || first.is("true") {
                tokens.push(first.clone());
                continue;
            }
            self.is_defined(first);
            tokens.push(Token::new(TokenKind::Number, "0", first.span));
            if rest.first().is_some_and(|next| next.is("(")) {
                line = after_brackets(rest);
            }
        }
        tokens
    }
}

/// What follows the bracketed group that some tokens start with.
fn after_brackets(tokens: &[Token]) -> &[Token] {
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += token.nesting();
        depth == 0
    });
    close.map_or(&[], |close| &tokens[close + 1..])
}

fn value(expr: &Expr) -> Result<i64> {
    Ok(match &*expr.kind {
        ExprKind::Literal(constant) if !constant.ty.is_float() => constant.bits,
        ExprKind::Unary(Unary::Plus, operand) => value(operand)?,
        ExprKind::Unary(Unary::Minus, operand) => value(operand)?.wrapping_neg(),
        ExprKind::Unary(Unary::Not, operand) => (value(operand)? == 0).into(),
        ExprKind::Unary(Unary::Complement, operand) => !value(operand)?,
        ExprKind::Conditional { condition, then, otherwise } => {
            value(if value(condition)? != 0 { then } else { otherwise })?
        }
        ExprKind::Chain(first, rest) => {
            let mut left = value(first)?;
            for (binary, operand) in rest {
                let right = value(operand)?;
                left = match *binary {
                    Binary::Plain(operator) => operator.apply(Scalar::I64, left, right),
                    Binary::Swapped(operator) => operator.apply(Scalar::I64, right, left),
                    Binary::LogicalAnd => (left != 0 && right != 0).into(),
                    Binary::LogicalOr => (left != 0 || right != 0).into(),
                    Binary::Comma => Operator::Replace.apply(Scalar::I64, left, right),
                };
            }
            left
        }
        _ => {
            let message = "a condition of the preprocessor can only use whole numbers";
            return Err(Error::invalid(expr.span, message));
        }
    })
}
