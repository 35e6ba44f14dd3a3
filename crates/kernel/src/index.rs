//! An index expression and its guard.

use std::rc::Rc;

use model::{Lanes, Shape, each_lane};
use vm::{Action, BLOCK_IDX, Code, Evaluator, FIRST_FREE, Operator, Register, Scalar, Step, THREAD_IDX};

use crate::diagnostic::{Diagnostic, Origin, Result, Span};
use crate::syntax::ast::{Binary, Expr, ExprKind, Unary};
use crate::syntax::{parse_expression, position};

const FIRST_CONSTANT: Register = 512;
/// `blockDim` and `gridDim` come first among the constants.
const GIVEN: Register = 6;

#[derive(Clone, Copy)]
enum Constant {
    Number(i64),
    Name(usize),
}

#[derive(Default)]
pub struct Index {
    code: Rc<Code>,
    steps: Vec<Step>,
    constants: Vec<Constant>,
    names: Vec<String>,
    places: Vec<(Origin, Span)>,
    origin: Origin,
    result: Option<Scalar>,
}

type Value = (Register, Scalar);

impl Index {
    pub fn compile(index: &str, guard: Option<&str>) -> std::result::Result<Self, Diagnostic> {
        let mut own = Self::default();
        if let Some(guard) = guard {
            let (condition, _) = own.whole(guard, Origin::Guard)?;
            own.step(Action::Branch { label: 0, copies: 0, idle: u32::MAX }, [condition; 3], Span::default());
        }
        let (value, scalar) = own.whole(index, Origin::Index)?;
        own.step(Action::Output, [value; 3], Span::of(0..index.len()));
        own.result = Some(scalar);
        own.code =
            Rc::new(Code { steps: own.steps.clone(), labels: 1, first_constant: FIRST_CONSTANT, ..Code::default() });
        Ok(own)
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn bind(&self, shape: Shape, values: &[i64]) -> std::result::Result<BoundIndex, Diagnostic> {
        let own = self.constants.iter().map(|constant| match *constant {
            Constant::Number(value) => value,
            Constant::Name(at) => values[at],
        });
        let constants: Vec<i64> = shape.block.into_iter().chain(shape.grid).map(i64::from).chain(own).collect();
        let evaluator = Evaluator::new(self.code.clone(), &constants, shape);
        Ok(BoundIndex { evaluator, shape, places: self.places.clone(), wraps: self.result == Some(Scalar::U32) })
    }

    fn whole(&mut self, text: &str, origin: Origin) -> std::result::Result<Value, Diagnostic> {
        self.origin = origin.clone();
        parse_expression(text).and_then(|tree| self.value(&tree)).map_err(|error| *error.about(origin))
    }

    fn step(&mut self, action: Action, from: [Register; 3], span: Span) -> Register {
        let to = FIRST_FREE + self.steps.len() as u32;
        self.places.push((self.origin.clone(), span));
        self.steps.push(Step { action, to, from, place: self.steps.len() as u32 });
        to
    }

    fn constant(&mut self, constant: Constant, scalar: Scalar) -> Value {
        self.constants.push(constant);
        (FIRST_CONSTANT + GIVEN + self.constants.len() as u32 - 1, scalar)
    }

    fn convert(&mut self, (register, from): Value, to: Scalar, span: Span) -> Register {
        if from == to { register } else { self.step(Action::Compute(Operator::Convert(from), to), [register; 3], span) }
    }

    fn apply(&mut self, operator: Operator, a: Value, b: Value, span: Span) -> Value {
        let scalar =
            if matches!(operator, Operator::Shl | Operator::Shr) { a.1 } else { a.1.max(b.1) }.max(Scalar::I32);
        let (a, b) = (self.convert(a, scalar, span), self.convert(b, scalar, span));
        (
            self.step(Action::Compute(operator, scalar), [a, b, b], span),
            if operator.compares() { Scalar::I32 } else { scalar },
        )
    }

    fn value(&mut self, expr: &Expr) -> Result<Value> {
        let (span, zero) = (expr.span, self.constant(Constant::Number(0), Scalar::I32));
        if self.steps.len() > 300 {
            return Err(span.error("the expression is too long"));
        }
        Ok(match &*expr.kind {
            &ExprKind::Number(scalar, value) if !scalar.is_float() => self.constant(Constant::Number(value), scalar),
            ExprKind::Name(name, _) if &**name == "tid" => {
                let start = self.apply(Operator::Mul, (BLOCK_IDX, Scalar::U32), (FIRST_CONSTANT, Scalar::U32), span);
                let tid = self.apply(Operator::Add, start, (THREAD_IDX, Scalar::U32), span);
                (self.convert(tid, Scalar::I32, span), Scalar::I32)
            }
            ExprKind::Name(name, _) => {
                let at = self.names.iter().position(|known| **known == **name).unwrap_or(self.names.len());
                self.names.extend((at == self.names.len()).then(|| name.to_string()));
                self.constant(Constant::Name(at), Scalar::I32)
            }
            ExprKind::Member(whole, axis) => {
                let which = if let ExprKind::Name(name, _) = &*whole.kind {
                    position("threadIdx blockIdx blockDim gridDim", name)
                } else {
                    None
                };
                let (which, axis) =
                    which.zip(position("x y z", axis)).ok_or_else(|| span.error("this has no such member"))?;
                ([THREAD_IDX, BLOCK_IDX, FIRST_CONSTANT, FIRST_CONSTANT + 3][which] + axis as u32, Scalar::U32)
            }
            ExprKind::Unary(unary @ (Unary::Minus | Unary::Not), operand) => {
                let operand = self.value(operand)?;
                self.apply(if *unary == Unary::Not { Operator::Equal } else { Operator::Sub }, zero, operand, span)
            }
            ExprKind::Chain(first, rest) => {
                let mut left = self.value(first)?;
                for (binary, right) in rest {
                    let right = self.value(right)?;
                    left = match *binary {
                        Binary::Plain(operator) => self.apply(operator, left, right, span),
                        Binary::Flipped(operator) => self.apply(operator, right, left, span),
                        Binary::Then => right,
                        logic => {
                            let [a, b] = [left, right].map(|side| self.apply(Operator::NotEqual, side, zero, span));
                            self.apply(if logic == Binary::Both { Operator::And } else { Operator::Or }, a, b, span)
                        }
                    };
                }
                left
            }
            ExprKind::Choice(condition, yes, no) => {
                let (condition, yes, no) = (self.value(condition)?, self.value(yes)?, self.value(no)?);
                let scalar = yes.1.max(no.1);
                let from = [condition.0, self.convert(yes, scalar, span), self.convert(no, scalar, span)];
                (self.step(Action::Select, from, span), scalar)
            }
            _ => return Err(span.error("an index is whole-number arithmetic")),
        })
    }
}

pub struct BoundIndex {
    evaluator: Evaluator,
    shape: Shape,
    places: Vec<(Origin, Span)>,
    wraps: bool,
}

impl BoundIndex {
    pub fn warp(&mut self, block: u64, warp: u32, elements: &mut [u64; 32]) -> std::result::Result<Lanes, Diagnostic> {
        let blame = |place: usize, message: &str, lane: usize| {
            let (origin, span) = self.places[place].clone();
            *span.naming(message, &self.shape.thread_name(block, warp, lane)).about(origin)
        };
        let (lanes, values) = self
            .evaluator
            .warp(block, warp)
            .map_err(|fault| blame(fault.place as usize, "{} divides by zero", fault.lane))?;
        if let Some(lane) =
            each_lane(lanes).find(|&lane| values[lane] < 0 || self.wraps && values[lane] > i32::MAX.into())
        {
            return Err(blame(self.places.len() - 1, "the index of {} is below 0", lane));
        }
        *elements = values.map(|value| value as u64);
        Ok(lanes)
    }
}
