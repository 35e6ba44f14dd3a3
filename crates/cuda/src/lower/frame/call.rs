//! Calls: what is called, and with which arguments.

use ir::Value;
use model::Space;

use super::Frame;
use crate::diagnostic::{Error, Result};
use crate::lower::intrinsics::{self, Intrinsic};
use crate::lower::operand::{Operand, Place, Typed};
use crate::resolve::{Actual, Callee, Caller, Chosen, Entity, NoMatch};
use crate::syntax::ast::{Expr, ExprKind, FunctionKind, Item, Lambda, Path, Segment, Side};
use crate::types::{Argument, Callable, Kind, Qualifiers, Type, Unique};

/// An argument. A list in braces is lowered only once its parameter's type is known.
#[derive(Clone)]
pub enum Passed<'e> {
    Operand(Operand),
    List(&'e Expr),
}

fn passed(operands: &[Operand]) -> Vec<Passed<'static>> {
    operands.iter().cloned().map(Passed::Operand).collect()
}

impl Frame<'_, '_> {
    pub(super) fn arguments<'e>(&mut self, arguments: &'e [Expr]) -> Result<Vec<Passed<'e>>> {
        let lower = |argument: &'e Expr| match *argument.kind {
            ExprKind::List(_) => Ok(Passed::List(argument)),
            _ => self.expression(argument).map(Passed::Operand),
        };
        arguments.iter().map(lower).collect()
    }

    pub(super) fn call(&mut self, callee: &Expr, arguments: &[Expr]) -> Result<Operand> {
        let function = match &*callee.kind {
            ExprKind::Path(path) => match self.context.resolver.find(&self.scope, path)? {
                Some(Entity::Type(ty)) => return self.make(&ty, arguments),
                Some(Entity::Functions(callees)) => {
                    return self.call_named(path, callees, arguments);
                }
                None => return self.call_named(path, Vec::new(), arguments),
                Some(entity) => self.entity(entity, path)?,
            },
            ExprKind::Member(object, member) => {
                let object = self.expression(object)?;
                match object.as_object().map(|place| self.methods(place, member)).transpose()? {
                    Some(methods) if !methods.is_empty() => {
                        return self.call_on(&object, member, &methods, arguments);
                    }
                    _ => self.member_of(&object, member)?,
                }
            }
            _ => self.expression(callee)?,
        };
        let arguments = self.arguments(arguments)?;
        self.call_value(&function, arguments)
    }

    fn methods(&self, object: &Place, member: &Segment) -> Result<Vec<Callee>> {
        let Some(record) = object.ty.record() else { return Ok(Vec::new()) };
        Ok(
            match self.context.resolver.find_member(
                &self.scope,
                record,
                member,
                self.context.span(),
            )? {
                Some(Entity::Functions(methods)) => methods,
                _ => Vec::new(),
            },
        )
    }

    fn call_on(
        &mut self,
        object: &Operand,
        member: &Segment,
        methods: &[Callee],
        arguments: &[Expr],
    ) -> Result<Operand> {
        let template =
            self.context.resolver.template_arguments(&self.scope, member.arguments.as_deref())?;
        let arguments = self.arguments(arguments)?;
        match self.choose(methods, &template, object.as_object(), &arguments)? {
            Ok(chosen) => self.invoke(&chosen, object.as_object(), arguments),
            Err(why) => Err(self.no_match(&format!("`{}`", member.name), why, &arguments)),
        }
    }

    /// Calls a struct's method, if it has one of that name that fits.
    pub(super) fn call_method(
        &mut self,
        object: &Place,
        name: &str,
        arguments: Vec<Passed>,
    ) -> Result<Option<Operand>> {
        let methods = self.methods(object, &Segment { name: name.into(), arguments: None })?;
        match self.choose(&methods, &[], Some(object), &arguments)? {
            Ok(chosen) => self.invoke(&chosen, Some(object), arguments).map(Some),
            Err(NoMatch::Arguments) => Ok(None),
            Err(why) => Err(self.no_match(&format!("`{name}`"), why, &arguments)),
        }
    }

    fn call_value(&mut self, function: &Operand, arguments: Vec<Passed>) -> Result<Operand> {
        match &function.ty().kind {
            Kind::Callable(callable) => match self.choose(
                &callable.overloads,
                &callable.template_arguments,
                None,
                &arguments,
            )? {
                Ok(chosen) => self.invoke(&chosen, None, arguments),
                Err(why) => Err(self.no_match("this function", why, &arguments)),
            },
            Kind::Function => Err(self.context.function_pointer()),
            Kind::Pointer(to) if to.kind == Kind::Function => Err(self.context.function_pointer()),
            _ => {
                let called = function
                    .as_object()
                    .map(|object| self.call_method(object, "operator()", arguments));
                let error = || format!("a `{}` cannot be called with these values", function.ty());
                called.transpose()?.flatten().ok_or_else(|| self.context.invalid(error()))
            }
        }
    }

    fn call_named(
        &mut self,
        path: &Path,
        mut callees: Vec<Callee>,
        arguments: &[Expr],
    ) -> Result<Operand> {
        let resolver = self.context.resolver;
        let name = &path.last.name;
        let is_bare = path.qualifiers.is_empty();
        let intrinsic = Intrinsic::named(name).filter(|_| is_bare || path.is_in_library());
        let is_declared = !callees.is_empty() || intrinsic.is_some();
        if !is_declared && !is_bare {
            return Err(resolver.undeclared(&self.scope, path, "the function", &[]));
        }
        let arguments = self.arguments(arguments)?;
        let is_method = callees.iter().any(|callee| callee.scope.record().is_some());
        if is_bare && !is_method {
            callees.extend(resolver.found_by_arguments(name, &self.actuals(&arguments)));
        }
        if callees.is_empty() && intrinsic.is_none() {
            return Err(resolver.undeclared(
                &self.scope,
                path,
                "the function",
                intrinsics::OFTEN_MISSPELT,
            ));
        }
        let template = resolver.template_arguments(&self.scope, path.last.arguments.as_deref())?;
        let this = if is_method && self.scope.this().is_some() { Some(self.this()?) } else { None };
        let choice = self.choose(&callees, &template, this.as_ref(), &arguments);

        // CUDA's own function has an overload for every type, so only an exact fit beats it.
        let chosen = choice.as_ref().ok().and_then(|choice| choice.as_ref().ok());
        let is_exact = chosen.is_some_and(|it| it.is_exact && !it.definition.is_only_declared());
        if let Some(intrinsic) = intrinsic.filter(|_| !is_exact && !is_method)
            && let Some(result) = self.call_intrinsic(intrinsic, name, &template, &arguments)?
        {
            return Ok(result);
        }
        match choice? {
            Ok(chosen) => self.invoke(&chosen, this.as_ref(), arguments),
            Err(why) => Err(self.no_match(&format!("`{name}`"), why, &arguments)),
        }
    }

    fn call_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        name: &str,
        template: &[Argument],
        arguments: &[Passed],
    ) -> Result<Option<Operand>> {
        let mut operands = Vec::new();
        for argument in arguments {
            let Passed::Operand(operand) = argument else { return Ok(None) };
            let converted = operand.as_object().map(|object| self.user_conversion(object, None));
            operands.push(converted.transpose()?.flatten().unwrap_or_else(|| operand.clone()));
        }
        intrinsic.lower(self.context, intrinsics::Call { name, template, arguments: &operands })
    }

    /// An operator on a struct, as a method or as a free function. `None` if neither fits, and the
    /// operands may still convert to numbers.
    pub(super) fn try_overloaded(
        &mut self,
        symbol: &str,
        operands: &[Operand],
    ) -> Result<Option<Operand>> {
        if operands.iter().all(|operand| operand.as_object().is_none()) {
            return Ok(None);
        }
        let name = format!("operator{symbol}");
        if let Some(object) = operands[0].as_object()
            && let Some(result) = self.call_method(object, &name, passed(&operands[1..]))?
        {
            return Ok(Some(result));
        }
        let resolver = self.context.resolver;
        let arguments = passed(operands);
        let mut callees =
            resolver.found_by_arguments(&name.as_str().into(), &self.actuals(&arguments));
        callees.extend(resolver.operators_in_scope(&self.scope, &name));
        if let Ok(chosen) = self.choose(&callees, &[], None, &arguments)? {
            return self.invoke(&chosen, None, arguments).map(Some);
        }
        for record in operands.iter().filter_map(|operand| operand.ty().record()) {
            if resolver.special_members(record, FunctionKind::Conversion)?.is_empty() {
                return Err(self.undefined_operator(symbol, operands));
            }
        }
        Ok(None)
    }

    pub(super) fn overloaded(&mut self, symbol: &str, operands: Vec<Operand>) -> Result<Operand> {
        self.try_overloaded(symbol, &operands)?
            .ok_or_else(|| self.undefined_operator(symbol, &operands))
    }

    fn undefined_operator(&self, symbol: &str, operands: &[Operand]) -> Error {
        let types: Vec<String> =
            operands.iter().map(|operand| format!("a `{}`", operand.ty())).collect();
        self.context
            .invalid(format!("`{symbol}` is not defined for {}", types.join(" and ")))
            .with_hint("work field by field, or paste the operator's definition")
    }

    /// What a struct's `operator T()` makes of it, if it has one. That for `wanted` is preferred.
    pub(super) fn user_conversion(
        &mut self,
        object: &Place,
        wanted: Option<&Type>,
    ) -> Result<Option<Operand>> {
        let resolver = self.context.resolver;
        let Some(record) = object.ty.record() else { return Ok(None) };
        let fit = |callee: &Callee| {
            let result = resolver.resolve(&callee.scope, &callee.function.result).ok();
            let is_wanted =
                result.zip(wanted).is_some_and(|(result, wanted)| result.decayed().is_like(wanted));
            (is_wanted, callee.function.is_const == object.ty.has(Qualifiers::CONST))
        };
        let conversions = resolver.special_members(record, FunctionKind::Conversion)?;
        let Some(best) = conversions.into_iter().rev().max_by_key(fit) else { return Ok(None) };
        match self.choose(&[best], &[], Some(object), &[])? {
            Ok(chosen) => self.invoke(&chosen, Some(object), Vec::new()).map(Some),
            Err(why) => Err(self.no_match(&format!("the conversion of `{}`", object.ty), why, &[])),
        }
    }

    fn actuals(&self, arguments: &[Passed]) -> Vec<Actual> {
        let actual = |argument: &Passed| match argument {
            Passed::List(_) => Actual { ty: None, is_lvalue: false, is_zero: false },
            Passed::Operand(Operand::Place(place)) => Actual {
                ty: Some(place.ty.clone()),
                is_lvalue: !place.is_temporary,
                is_zero: false,
            },
            Passed::Operand(Operand::Value(typed)) => Actual {
                ty: Some(typed.ty.clone()),
                is_lvalue: false,
                is_zero: typed.value == Value::ZERO,
            },
        };
        arguments.iter().map(actual).collect()
    }

    pub(super) fn choose(
        &self,
        callees: &[Callee],
        template_arguments: &[Argument],
        object: Option<&Place>,
        arguments: &[Passed],
    ) -> Result<std::result::Result<Chosen, NoMatch>> {
        let caller = Caller {
            side: Side::Device,
            template_arguments,
            object: object.map(|object| &object.ty),
            arguments: &self.actuals(arguments),
            span: self.context.span(),
        };
        self.context.resolver.choose(callees, caller)
    }

    /// `what` names the function, with any quotation marks.
    pub(super) fn no_match(&self, what: &str, why: NoMatch, arguments: &[Passed]) -> Error {
        match why {
            NoMatch::Declaration(error) => error,
            NoMatch::HostOnly => self
                .context
                .invalid(format!("{what} is a host function"))
                .with_hint("mark it `__device__`"),
            NoMatch::Arguments => {
                let name =
                    |actual: Actual| actual.ty.map_or("{…}".to_owned(), |ty| ty.to_string());
                let types: Vec<String> = self.actuals(arguments).into_iter().map(name).collect();
                self.context
                    .invalid(format!("{what} does not take these values: ({})", types.join(", ")))
            }
        }
    }

    /// A lambda is its function, and the scope that it was made in with copies of what it captures.
    pub(super) fn lambda(&mut self, lambda: &Lambda) -> Result<Operand> {
        let outer = self.scope.clone();
        for name in &lambda.copied {
            let Some(local) = outer.local(name).filter(|local| local.constant.is_none()) else {
                continue;
            };
            let Ok(original) = self.context.place_of(local) else { continue };
            // A `__shared__` variable is not captured, but seen.
            let graph = self.context.builder.graph();
            let mut arrays = graph[original.address].arrays.iter().map(|id| &graph.arrays[id]);
            if arrays.any(|array| array.name == **name && array.space != Space::Local) {
                continue;
            }
            let copy = self.bound_to(name, original.ty.clone(), original.into())?;
            self.name_place(name, copy);
        }
        for variable in &lambda.declared {
            self.declare(&Item::Variable(variable.clone()))?;
        }
        let callee = Callee {
            function: lambda.function.clone(),
            scope: std::mem::replace(&mut self.scope, outer),
        };
        let callable =
            Callable { overloads: vec![callee], template_arguments: Vec::new(), captures: true };
        Ok(Typed::new(Value::ZERO, Kind::Callable(Unique::new(callable))).into())
    }
}
