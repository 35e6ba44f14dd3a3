//! Choosing among the functions of one name.

use ir::Span;

use super::conversion::Rank;
use super::deduce::{Deduction, type_demands};
use super::{Actual, Callee, Chosen, Resolver};
use crate::diagnostic::{Cause, Error, Result};
use crate::syntax::ast::{Function, Side, TypeKind};
use crate::types::{Argument, Qualifiers, Type};

/// A call, as far as it decides which function is meant.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    /// `Kernel` for a launch.
    pub side: Side,
    pub template_arguments: &'a [Argument],
    /// The type of the object, for a method.
    pub object: Option<&'a Type>,
    pub arguments: &'a [Actual],
    pub span: Span,
}

/// Why no function was chosen.
#[derive(Debug)]
pub enum NoMatch {
    /// None takes these arguments.
    Arguments,
    /// Only host functions have this name.
    HostOnly,
    /// One might have done, but this is wrong with its declaration or its template arguments.
    Declaration(Error),
}

struct Candidate {
    chosen: Chosen,
    /// For the object, and then for each argument.
    ranks: Vec<Rank>,
}

impl Candidate {
    fn function(&self) -> &Function {
        &self.chosen.declaration
    }

    fn is_better_than(&self, other: &Self) -> bool {
        let pairs = || self.ranks.iter().zip(&other.ranks);
        if pairs().any(|(mine, theirs)| mine > theirs) {
            return false;
        }
        pairs().any(|(mine, theirs)| mine < theirs) || self.tie_break() > other.tie_break()
    }

    /// Among equal fits, a plain function wins, then the more specialised template, then the
    /// user's.
    fn tie_break(&self) -> (bool, isize, bool) {
        let function = self.function();
        let template = function.template_parameters();
        let demands =
            function.parameters.iter().map(|parameter| match parameter.ty.unqualified() {
                TypeKind::Reference { to, .. } => type_demands(template, to.unqualified()),
                other => type_demands(template, other),
            });
        let specificity = if template.is_empty() {
            0
        } else {
            demands.sum::<isize>() * 64 - template.len() as isize
        };
        (template.is_empty(), specificity, !function.path.span.is_built_in())
    }

    /// Whether two are declarations of one function.
    fn is_same_function(&self, other: &Self) -> bool {
        let one_is_prototype =
            self.function().is_only_declared() || other.function().is_only_declared();
        self.function().path.position == other.function().path.position
            || one_is_prototype && self.chosen.parameters == other.chosen.parameters
    }
}

impl Resolver<'_> {
    /// The function that fits a call best. The outer error is for a call that is wrong whatever
    /// else its name may mean.
    pub fn choose(
        &self,
        callees: &[Callee],
        caller: Caller,
    ) -> Result<std::result::Result<Chosen, NoMatch>> {
        let mut viable: Vec<Candidate> = Vec::new();
        let mut failure = NoMatch::Arguments;
        for callee in callees.iter().filter(|callee| !callee.function.is_specialisation()) {
            self.budget.spend(4);
            let side = callee.function.side;
            if (side == Side::Kernel) != (caller.side == Side::Kernel) {
                continue;
            }
            match self.candidate(callee, caller) {
                Ok(Some(_)) if side == Side::Host && caller.side == Side::Device => {
                    failure = NoMatch::HostOnly
                }
                Ok(candidate) => viable.extend(candidate),
                Err(error) if *error.cause() == Cause::Limit => return Err(error),
                Err(error) if side != Side::Host || caller.side == Side::Host => {
                    failure = NoMatch::Declaration(error)
                }
                Err(_) => {}
            }
        }
        self.budget.spend(viable.len() * viable.len() / 8);
        let beats_all = |candidate: &Candidate| {
            viable
                .iter()
                .all(|other| candidate.is_same_function(other) || candidate.is_better_than(other))
        };
        // The prelude has fewer overloads than the toolkit, so a tie among them is not the user's.
        let all_built_in =
            viable.iter().all(|candidate| candidate.function().path.span.is_built_in());
        let best = viable.iter().position(beats_all).or(all_built_in.then_some(0));
        match best {
            _ if viable.is_empty() => Ok(Err(failure)),
            Some(best) => Ok(Ok(self.define(viable.swap_remove(best).chosen, caller.span))),
            None => {
                let name = viable[0].function().name();
                Err(Error::invalid(
                    caller.span,
                    format!("more than one `{name}` fits these values equally well"),
                )
                .with_hint(
                    "cast the values to the types of the one that is meant, or remove a definition",
                ))
            }
        }
    }

    fn candidate(&self, callee: &Callee, caller: Caller) -> Result<Option<Candidate>> {
        let function = &callee.function;
        let parameters = &function.parameters;
        let left_out = parameters.get(caller.arguments.len()..);
        let counts_fit =
            left_out.map_or(function.variadic, |rest| rest.iter().all(|it| it.value.is_some()));
        if !counts_fit || function.template.is_none() && !caller.template_arguments.is_empty() {
            return Ok(None);
        }
        let template = function.template_parameters();
        let mut deduction = Deduction::new(self, template, caller.template_arguments);
        for (parameter, argument) in parameters.iter().zip(caller.arguments) {
            if let Some(ty) = &argument.ty {
                deduction.match_parameter(&parameter.ty, ty);
            }
        }
        let Some(known) = deduction.finish() else { return Ok(None) };
        let bound = self.bind(template, known, &callee.scope, caller.span)?;

        let mut ranks = vec![Rank::EXACT];
        if let Some(object) =
            caller.object.filter(|_| !function.is_static && callee.scope.record().is_some())
        {
            ranks[0] = match (object.has(Qualifiers::CONST), function.is_const) {
                (false, true) => Rank::QUALIFIED,
                // C++ refuses this, but a model in the prelude may have left out its `const`.
                (true, false) => Rank::ELLIPSIS,
                _ => Rank::EXACT,
            };
        }
        let mut types = Vec::new();
        for (at, parameter) in parameters.iter().enumerate() {
            let argument = caller.arguments.get(at);
            let ty = self.parameter_type(
                &bound.scope,
                parameter,
                argument.and_then(|it| it.ty.as_ref()),
            );
            // The host interpreter follows a call even into parameters of types that it lacks.
            // But a member that is missing, such as `T::type`, rules a template out.
            let is_lacking = |error: &Error| {
                template.is_empty()
                    || matches!(error.cause(), Cause::Undeclared(name) if !name.contains("::"))
            };
            let ty = match ty {
                Err(error) if caller.side != Side::Device && is_lacking(&error) => None,
                ty => Some(ty?),
            };
            if let Some(argument) = argument {
                let rank = match &ty {
                    Some(ty) => self.rank(argument, ty, caller.span)?,
                    None => Some(Rank::ELLIPSIS),
                };
                // A launch is followed even if nvcc would want a cast in it.
                match rank.or((caller.side == Side::Kernel).then_some(Rank::ELLIPSIS)) {
                    Some(rank) => ranks.push(rank),
                    None => return Ok(None),
                }
            }
            types.push(ty);
        }
        ranks.resize(1 + caller.arguments.len(), Rank::ELLIPSIS);
        // A result that cannot be formed, such as `enable_if<false>::type`, rules a template out.
        if !template.is_empty() && matches!(function.result.unqualified(), TypeKind::Named(_)) {
            self.resolve(&bound.scope, &function.result)?;
        }
        let chosen = Chosen {
            declaration: function.clone(),
            definition: function.clone(),
            outer: callee.scope.clone(),
            scope: bound.scope,
            template_arguments: bound.arguments,
            parameters: types,
            is_exact: ranks.iter().all(|rank| *rank <= Rank::QUALIFIED),
        };
        Ok(Some(Candidate { chosen, ranks }))
    }
}
