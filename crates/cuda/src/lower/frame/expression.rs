//! Expressions, apart from calls and those that branch.

use ir::{Axis, Value};
use model::Space;
use vm::{Operator, Scalar};

use super::Frame;
use super::call::Passed;
use super::initialise::Copying;
use crate::built_in::Primitive;
use crate::diagnostic::{Error, Result};
use crate::lower::context::Mode;
use crate::lower::operand::{Operand, Place, Typed};
use crate::lower::ptx;
use crate::resolve::{Entity, Evaluated};
use crate::syntax::ast::{Binary, Expr, ExprKind, List, Segment, TypeKind, TypeOrValue, Unary};
use crate::types::{Constant, Kind, Qualifiers, Type};

impl Frame<'_, '_> {
    pub(super) fn expression(&mut self, expr: &Expr) -> Result<Operand> {
        self.at(expr.span, |frame| {
            let mut operand = frame.expression_kind(&expr.kind)?;
            // Inside the prelude, a place keeps the span of the argument that it came from.
            if let Operand::Place(place) = &mut operand
                && !expr.span.is_built_in()
            {
                place.span = frame.context.span();
            }
            Ok(operand)
        })
    }

    fn expression_kind(&mut self, kind: &ExprKind) -> Result<Operand> {
        match kind {
            ExprKind::Path(path) => self.named(path),
            ExprKind::Unary(unary, operand) => self.unary(*unary, operand),
            ExprKind::Increment { operator, target, postfix } => {
                self.increment(*operator, target, *postfix)
            }
            ExprKind::Chain(first, rest) => self.chain(first, rest),
            ExprKind::Assign { operator, target, value } => {
                self.assignment(*operator, target, value)
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise)
            }
            ExprKind::Index(array, index) => self.element(array, index),
            ExprKind::Member(object, member) => self.member(object, member),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments),
            ExprKind::Cast(ty, operand) => self.cast(ty, operand),
            ExprKind::Lambda(lambda) => self.lambda(lambda),
            other => self.simple_expression(other),
        }
    }

    /// Kept apart from the expressions that nest, so that their stack frames stay small.
    #[inline(never)]
    fn simple_expression(&mut self, kind: &ExprKind) -> Result<Operand> {
        let typed = match kind {
            ExprKind::Literal(constant) => self.context.constant(*constant),
            ExprKind::Null => Typed::new(Value::ZERO, Kind::Null),
            ExprKind::Text => Typed::new(Value::ZERO, Type::from(Primitive::Char).pointer()),
            ExprKind::This => {
                let this = self.this()?;
                Typed::new(this.address, this.ty.pointer())
            }
            ExprKind::SizeOf(measured) => {
                let ty = self.measured(measured)?;
                self.context.constant(Constant::size(self.context.size_of(&ty)?))
            }
            ExprKind::AlignOf(measured) => {
                let ty = self.measured(measured)?;
                self.context.constant(Constant::size(
                    self.context.resolver.align_of(&ty, self.context.span())?,
                ))
            }
            ExprKind::Asm(code) => {
                let operands = code.outputs.iter().chain(&code.inputs);
                let operands: Vec<Operand> =
                    operands.map(|it| self.expression(&it.value)).collect::<Result<_>>()?;
                return ptx::lower(self.context, code, &operands).map(|()| Operand::void());
            }
            ExprKind::Unsupported(error) => return Err(error.clone()),
            ExprKind::New(..) => {
                return Err(self
                    .context
                    .unsupported("allocation is", "pass the array as a parameter"));
            }
            // The kernel that it starts is not run, but what it is given is computed.
            ExprKind::Launch(launch) => {
                let mut numbers = Vec::new();
                for argument in launch.configuration.iter().chain(&launch.arguments) {
                    let operand = self.expression(argument)?;
                    numbers.extend(self.context.numbers_of(&operand)?);
                }
                self.context.builder.keep_alive(&numbers);
                self.context.builder.uncounted(Space::Global, &[]);
                return Ok(Operand::void());
            }
            _ => {
                return Err(self
                    .context
                    .invalid("a list in braces needs its type here")
                    .with_hint("write the type before it, as in `float2{x, y}`"));
            }
        };
        Ok(typed.into())
    }

    fn measured(&mut self, measured: &TypeOrValue) -> Result<Type> {
        match measured {
            TypeOrValue::Value(expr) => self.type_of(expr),
            other => self.context.resolver.type_of(&self.scope, other),
        }
    }

    /// An expression's type. Nothing that it does is kept.
    pub fn type_of(&mut self, expr: &Expr) -> Result<Type> {
        let start = self.context.builder.checkpoint();
        let operand = self.expression(expr);
        self.context.builder.roll_back(&start);
        Ok(operand?.ty().clone())
    }

    pub fn evaluate(&mut self, expr: &Expr, wanted: Option<&Type>) -> Result<Evaluated> {
        let operand = match wanted {
            Some(ty) => self.temporary(ty, expr)?,
            None => self.expression(expr)?,
        };
        let ty = operand.ty().clone();
        // A failure to read it only means that it is no constant.
        let number = ty.primitive().and_then(|_| self.read(operand).ok());
        Ok(Evaluated { ty, bits: number.and_then(|number| self.context.known(number.value)) })
    }

    /// An operand's one number, by way of its conversion if it is a struct.
    pub(super) fn read(&mut self, operand: Operand) -> Result<Typed> {
        self.read_for(operand, None)
    }

    fn read_for(&mut self, operand: Operand, wanted: Option<&Type>) -> Result<Typed> {
        let converted = operand.as_object().map(|object| self.user_conversion(object, wanted));
        let operand = converted.transpose()?.flatten().unwrap_or(operand);
        self.context.read(&operand)
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Typed> {
        let operand = self.expression(expr)?;
        self.read(operand)
    }

    /// An operand as it is passed by value: a struct stays in its place, and all else is read now.
    pub(super) fn decayed(&mut self, operand: Operand) -> Result<Operand> {
        if operand.as_object().is_some() {
            Ok(operand)
        } else {
            self.context.read(&operand).map(Operand::Value)
        }
    }

    /// An implicit conversion.
    pub(super) fn converted(&mut self, operand: Operand, to: &Type) -> Result<Value> {
        let from = self.read_for(operand, Some(to))?;
        let points_to_const = |ty: &Type| ty.pointee().map(|to| to.has(Qualifiers::CONST));
        if points_to_const(&from.ty) == Some(true) && points_to_const(to) == Some(false) {
            return Err(self.drops_const());
        }
        self.context.convert(&from, to)
    }

    /// A value that is zero where the expression is false.
    pub fn condition(&mut self, expr: &Expr) -> Result<Value> {
        let operand = self.expression(expr)?;
        self.converted(operand, &Primitive::Bool.into())
    }

    fn place(&mut self, expr: &Expr) -> Result<Place> {
        match self.expression(expr)? {
            Operand::Place(place) => Ok(place),
            Operand::Value(_) => Err(Error::invalid(
                expr.span,
                "this is a value, not something that can be changed or pointed to",
            )),
        }
    }

    fn unary(&mut self, unary: Unary, operand: &Expr) -> Result<Operand> {
        let operand = self.expression(operand)?;
        if unary == Unary::Address {
            return match operand {
                Operand::Place(place) => Ok(Typed::new(place.address, place.ty.pointer()).into()),
                function if matches!(function.ty().kind, Kind::Callable(_)) => Ok(function),
                Operand::Value(_) => Err(self
                    .context
                    .invalid("this is a value, not something that can be pointed to")),
            };
        }
        if let Some(result) = self.try_overloaded(unary.symbol(), std::slice::from_ref(&operand))? {
            return Ok(result);
        }
        let value = self.read(operand)?;
        let result = match unary {
            Unary::Dereference if matches!(value.ty.kind, Kind::Callable(_)) => value,
            Unary::Dereference | Unary::Address => {
                return self.context.dereference(&value).map(Operand::Place);
            }
            Unary::Plus => self.context.binary(Operator::Add, &value, &Typed::zero())?,
            Unary::Minus => self.context.binary(Operator::Sub, &Typed::zero(), &value)?,
            Unary::Not => self.context.binary(Operator::Equal, &value, &Typed::zero())?,
            Unary::Complement => {
                let ones = self.context.constant(Constant::int(-1));
                self.context.binary(Operator::Xor, &value, &ones)?
            }
        };
        Ok(result.into())
    }

    fn increment(&mut self, operator: Operator, target: &Expr, postfix: bool) -> Result<Operand> {
        let place = self.place(target)?;
        if place.ty.record().is_some() {
            let symbol = Binary::Plain(operator).symbol().repeat(2);
            let mut operands = vec![place.into()];
            if postfix {
                operands.push(Typed::zero().into());
            }
            return self.overloaded(&symbol, operands);
        }
        let before = self.read(place.clone().into())?;
        let one = self.context.constant(Constant::int(1));
        let after = self.context.binary(operator, &before, &one)?;
        let after = self.assign(&place, after.into())?;
        Ok(if postfix { before.into() } else { after })
    }

    fn chain(&mut self, first: &Expr, rest: &[(Binary, Expr)]) -> Result<Operand> {
        let mut left = self.expression(first)?;
        for (binary, next) in rest {
            left = match *binary {
                Binary::Comma => self.expression(next)?,
                Binary::LogicalAnd | Binary::LogicalOr => self.logical(*binary, left, next)?,
                Binary::Plain(_) | Binary::Swapped(_) => {
                    let left = self.decayed(left)?;
                    let right = self.expression(next)?;
                    self.at(first.span.to(next.span), |frame| frame.binary(*binary, left, right))?
                }
            };
        }
        Ok(left)
    }

    fn binary(&mut self, binary: Binary, left: Operand, right: Operand) -> Result<Operand> {
        let operands = [left, right];
        if let Some(result) = self.try_overloaded(binary.symbol(), &operands)? {
            return Ok(result);
        }
        let [left, right] = operands;
        let left = self.read(left)?;
        let right = self.read(right)?;
        match binary {
            Binary::Swapped(operator) => {
                self.context.binary(operator, &right, &left).map(Operand::Value)
            }
            Binary::Plain(operator) => {
                self.context.binary(operator, &left, &right).map(Operand::Value)
            }
            _ => unreachable!("`chain` lowers the operators that branch"),
        }
    }

    fn assignment(
        &mut self,
        operator: Option<Operator>,
        target: &Expr,
        value: &Expr,
    ) -> Result<Operand> {
        // Since C++17 the right side is evaluated first.
        let right = if let ExprKind::List(_) = *value.kind {
            let ty = self.type_of(target)?;
            self.temporary(&ty, value)?
        } else {
            self.expression(value).and_then(|operand| self.decayed(operand))?
        };
        let place = self.place(target)?;
        let Some(operator) = operator else { return self.assign(&place, right) };
        if place.ty.record().is_some() {
            return self.overloaded(
                &format!("{}=", Binary::Plain(operator).symbol()),
                vec![place.into(), right],
            );
        }
        let result = self.binary(Binary::Plain(operator), place.clone().into(), right)?;
        self.assign(&place, result)
    }

    /// Assigns, and gives the value assigned without loading it again.
    pub(super) fn assign(&mut self, place: &Place, operand: Operand) -> Result<Operand> {
        if place.ty.record().is_none() {
            self.context.check_writable(place)?;
            if let Kind::Array(..) = place.ty.kind {
                return Err(self.context.invalid("an array cannot be assigned to as a whole"));
            }
            let value = self.converted(operand, &place.ty)?;
            self.context.store(place, &[value])?;
            return Ok(Typed { value, ty: place.ty.unqualified() }.into());
        }
        let from = match operand {
            Operand::Place(from) if from.ty.is_like(&place.ty) => from,
            other => {
                if let Some(result) =
                    self.call_method(place, "operator=", vec![Passed::Operand(other.clone())])?
                {
                    return Ok(result);
                }
                let converted = self.context.temporary(place.ty.unqualified())?;
                self.initialise_with(&converted, other)?;
                converted
            }
        };
        self.context.check_writable(place)?;
        self.copy(place, &from, Copying::Assignment)?;
        Ok(place.clone().into())
    }

    pub(super) fn temporary(&mut self, ty: &Type, value: &Expr) -> Result<Operand> {
        let place = self.context.temporary(ty.unqualified())?;
        self.initialise(&place, value)?;
        self.decayed(place.into())
    }

    fn cast(&mut self, written: &TypeKind, operand: &Expr) -> Result<Operand> {
        let ty = self.context.resolver.resolve(&self.scope, written)?;
        match &*operand.kind {
            ExprKind::List(List { items, .. }) => self.make(&ty, items),
            _ => self.make(&ty, std::slice::from_ref(operand)),
        }
    }

    /// `T(a, b)`, which with one value is the same as a cast.
    pub(super) fn make(&mut self, ty: &Type, arguments: &[Expr]) -> Result<Operand> {
        let mut arguments = self.arguments(arguments)?;
        let is_object = matches!(ty.kind, Kind::Record(_) | Kind::Array(..));
        if !is_object
            && let [Passed::Operand(_)] = arguments[..]
            && let Some(Passed::Operand(operand)) = arguments.pop()
        {
            return self.cast_one(ty, operand);
        }
        if ty.is_void() {
            return Ok(Operand::void());
        }
        let place = self.context.temporary(ty.unqualified())?;
        self.initialise_from(&place, arguments)?;
        self.decayed(place.into())
    }

    fn cast_one(&mut self, ty: &Type, operand: Operand) -> Result<Operand> {
        match (ty.referent(), operand) {
            _ if ty.is_void() => Ok(Operand::void()),
            (Some(to), Operand::Place(place)) => {
                let address = self.context.convert(
                    &Typed::new(place.address, place.ty.pointer()),
                    &to.clone().pointer(),
                )?;
                self.context.place_at(address, to.clone()).map(Operand::Place)
            }
            (Some(_), value) => {
                self.bound_to(&"temporary".into(), ty.clone(), value).map(Operand::Place)
            }
            (None, operand) => {
                let from = self.read_for(operand, Some(ty))?;
                Ok(Typed { value: self.context.convert(&from, ty)?, ty: ty.unqualified() }.into())
            }
        }
    }

    fn element(&mut self, array: &Expr, index: &Expr) -> Result<Operand> {
        let whole = self.expression(array)?;
        let index = self.expression(index).and_then(|index| self.decayed(index))?;
        if let Some(object) = whole.as_object()
            && let Some(result) =
                self.call_method(object, "operator[]", vec![Passed::Operand(index.clone())])?
        {
            return Ok(result);
        }
        let index = self.read(index)?;
        let start = self.read(whole.clone())?;
        if start.ty.pointee().or(index.ty.pointee()).is_none() && self.context.mode == Mode::Kernel
        {
            // An undeclared name in capitals was taken for a number, which it has turned out not to be.
            let resolver = self.context.resolver;
            if let ExprKind::Path(path) = &*array.kind
                && resolver.find(&self.scope, path)?.is_none()
            {
                return Err(resolver.undeclared(&self.scope, path, "the array", &[]));
            }
            return Err(self
                .context
                .invalid(format!("a `{}` is not an array or a pointer", start.ty)));
        }
        let pointer = self.context.binary(Operator::Add, &start, &index)?;
        let mut place = self.context.dereference(&pointer)?;
        // Inside a struct or an array, what is known of the address comes from there too.
        if let Operand::Place(outer @ Place { ty: Type { kind: Kind::Array(..), .. }, .. }) = &whole
        {
            let graph = self.context.builder.graph();
            let (rest, fixed) = graph.split(index.value, index.ty.scalar().unwrap_or(Scalar::I32));
            let size = self.context.size_of(&place.ty)?;
            let steps =
                outer.alignment.after_steps_of(u64::from(graph[rest].multiple).wrapping_mul(size));
            place.alignment = steps.after(fixed.wrapping_mul(size as i64));
            place.cache = outer.cache;
        }
        Ok(place.into())
    }

    fn member(&mut self, object: &Expr, member: &Segment) -> Result<Operand> {
        if let ExprKind::Path(path) = &*object.kind
            && let Some(axis) = Axis::ALL.into_iter().find(|axis| axis.name() == &*member.name)
            && let Some(coordinate) = self.coordinate_named(path)?
        {
            return Ok(Typed::new(
                self.context.builder.coordinate(coordinate, axis),
                Primitive::UnsignedInt,
            )
            .into());
        }
        if let ExprKind::Path(path) = &*object.kind
            && matches!(self.context.mode, Mode::Index | Mode::Formula)
        {
            let message =
                "only `threadIdx`, `blockIdx`, `blockDim` and `gridDim` have members: x, y and z";
            let hint = self.context.resolver.spelling(&self.scope, path, &[]);
            return Err(self
                .context
                .invalid(message)
                .with_hint(hint.unwrap_or("letter case matters in C".into())));
        }
        let object = self.expression(object)?;
        self.member_of(&object, member)
    }

    pub(super) fn member_of(&mut self, object: &Operand, member: &Segment) -> Result<Operand> {
        let resolver = self.context.resolver;
        let span = self.context.span();
        if let Some(place) = object.as_object()
            && let Some(record) = place.ty.record()
        {
            if let Some(field) = resolver.field(record, &member.name, span)? {
                return self.context.field_of(place, &field).map(Operand::Place);
            }
            match resolver.find_member(&self.scope, record, member, span)? {
                Some(Entity::Static(variable)) => return self.static_variable(&variable),
                Some(Entity::Constant(bits, ty)) => {
                    return Ok(Typed { value: self.context.builder.constant(bits), ty }.into());
                }
                _ => {}
            }
        }
        Err(resolver.no_member(object.ty(), &member.name, span))
    }
}
