//! A kernel's parameters, which become the graph's arrays and inputs.

use ir::{ArrayKind, Span};
use model::Space;

use super::{Frame, Target};
use crate::diagnostic::{Cause, Result};
use crate::limits::MAX_NAMES;
use crate::lower::operand::Place;
use crate::syntax::ast::{Body, Function, Variable};
use crate::types::{Kind, Qualifiers, Type};

impl Frame<'_, '_> {
    pub fn kernel(&mut self, kernel: &Function) -> Result<()> {
        let body = match &kernel.body {
            Body::Defined(body) => body,
            Body::Invalid(error) => return Err(error.clone()),
            _ => {
                return Err(self.context.invalid(format!(
                    "`{}` is declared, but its body is not here",
                    kernel.name()
                )));
            }
        };
        if !self.context.resolver.resolve(&self.scope, &kernel.result)?.is_void() {
            return Err(self
                .context
                .invalid("a kernel's result must be `void`")
                .with_hint("store results through a pointer"));
        }
        self.until(Target::Return, |frame, _| {
            for parameter in &kernel.parameters {
                match frame.at(parameter.span, |frame| frame.parameter(parameter)) {
                    Ok(place) => frame.name_place(&parameter.name, place),
                    // It stops the kernel only if it is used.
                    Err(error) if *error.cause() == Cause::Unsupported => {
                        frame.scope = frame
                            .scope
                            .with_local(&parameter.name, frame.context.add_local(Err(error)));
                    }
                    Err(error) => return Err(error),
                }
            }
            frame.statement(body)
        })
    }

    fn parameter(&mut self, parameter: &Variable) -> Result<Place> {
        let ty = self.context.resolver.parameter_type(&self.scope, parameter, None)?;
        // It can only refer to something in managed memory.
        if let Some(to) = ty.referent() {
            let pointer = self.context.variable(&parameter.name, to.clone().pointer())?;
            self.fill_parameter(&parameter.name, parameter.span, &pointer, false)?;
            let address = self.context.read(&pointer.into())?;
            return self.context.dereference(&address);
        }
        // Parameters lie in constant memory. One with too many numbers to name stays there, as an
        // array.
        let leaves = self.context.resolver.leaves(&ty, parameter.span)?;
        if leaves.is_none_or(|leaves| leaves.len() > MAX_NAMES) {
            let array = self.context.describe_array(
                &parameter.name,
                parameter.span,
                Space::Constant,
                &ty,
            )?;
            return self.context.declare_array(array, ty);
        }
        let place = self.context.variable(&parameter.name, ty)?;
        let is_restrict = place.ty.qualifiers.contains(Qualifiers::RESTRICT);
        self.fill_parameter(&parameter.name, parameter.span, &place, is_restrict)?;
        Ok(place)
    }

    /// Gives each pointer in a parameter an array of its own, and each number an input. nvcc heeds
    /// `__restrict__` on the parameter itself, but not on a field.
    fn fill_parameter(
        &mut self,
        name: &str,
        span: Span,
        place: &Place,
        restrict: bool,
    ) -> Result<()> {
        let value = match (&place.ty.kind, place.ty.primitive()) {
            (Kind::Pointer(to) | Kind::Reference { to, .. }, _) => {
                let mut array = self.context.describe_array(
                    name,
                    span,
                    Space::Global,
                    &Type::clone(to).array(None),
                )?;
                array.kind = ArrayKind::Parameter { restrict };
                self.context.declare_array(array, Kind::Void.into())?.address
            }
            (_, Some(number)) => self
                .context
                .builder
                .input(name, number.scalar(), true)
                .map_err(|error| self.context.refusal(error))?,
            (Kind::Callable(_), _) => {
                return Err(self.context.unsupported(
                    "passing a lambda or a function to a kernel is",
                    "write it as a struct with `operator()`",
                ));
            }
            _ => {
                for part in self.context.parts(&place.ty, u64::MAX)? {
                    let member = self.context.inside(place, part.offset, part.ty.clone());
                    self.at(span, |frame| {
                        frame.fill_parameter(&part.name_in(name), span, &member, false)
                    })?;
                }
                return Ok(());
            }
        };
        self.context.store(place, &[value])
    }
}
