//! Gathering the functions that a call may mean, and finding the body of the one that it does.

use std::rc::Rc;

use ir::Span;

use super::deduce::Deduction;
use super::{Actual, Resolver, Scope};
use crate::diagnostic::Result;
use crate::syntax::ast::{Function, FunctionKind, Item, Name, Variable};
use crate::types::{Argument, Kind, Qualifiers, RecordId, Type};

/// A function, and the namespace or struct that it is declared in.
#[derive(Clone)]
pub struct Callee {
    pub function: Rc<Function>,
    pub scope: Scope,
}

/// The function that a call means.
#[derive(Clone)]
pub struct Chosen {
    /// The declaration that the call saw, which has the default arguments.
    pub declaration: Rc<Function>,
    /// The one with the body, if there is any. It may be an explicit specialisation.
    pub definition: Rc<Function>,
    /// The namespace or struct that it is in.
    pub outer: Scope,
    /// The same, with the definition's template parameters bound.
    pub scope: Scope,
    pub template_arguments: Vec<Argument>,
    /// Only host code may have a parameter whose type is not known.
    pub parameters: Vec<Option<Type>>,
    /// No argument needs converting.
    pub is_exact: bool,
}

impl Chosen {
    /// The struct whose object it needs.
    pub fn owner(&self) -> Option<&RecordId> {
        self.outer.record().filter(|_| !self.declaration.is_static && !self.declaration.is_friend)
    }
}

impl Resolver<'_> {
    /// Every function that is written outside a struct, in order.
    pub fn free_functions(&self) -> impl Iterator<Item = Callee> {
        let namespaces = &self.definitions.namespaces;
        let callee = |(function, id): &(Rc<Function>, _)| Callee {
            function: function.clone(),
            scope: namespaces[*id].scope.clone(),
        };
        namespaces
            .functions
            .iter()
            .filter(|(function, _)| !function.path.span.is_built_in())
            .map(callee)
    }

    /// A function's name with those of its namespaces.
    pub fn qualified_name(&self, callee: &Callee) -> String {
        self.definitions.namespaces.qualified(callee.scope.namespace(), callee.function.name())
    }

    /// A struct's constructors or destructor, or its conversions with those of its bases.
    pub fn special_members(&self, record: &RecordId, kind: FunctionKind) -> Result<Vec<Callee>> {
        let mut found = self.functions_of(record, |function| function.kind == kind);
        if let Some(instance) = record.instance().filter(|_| kind == FunctionKind::Conversion) {
            let _level = self.budget.descend(instance.declaration.span)?;
            for base in self.bases(record)?.iter() {
                found.extend(self.special_members(base, kind)?);
            }
        }
        Ok(found)
    }

    fn functions_of(&self, record: &RecordId, wanted: impl Fn(&Function) -> bool) -> Vec<Callee> {
        let items = record.instance().map_or(&[][..], |instance| &instance.declaration.items);
        self.budget.spend(items.len() / 8);
        let callee = |item: &Item| match item {
            Item::Function(function) if wanted(function) => {
                Some(Callee { function: function.clone(), scope: Scope::of_record(record) })
            }
            _ => None,
        };
        items.iter().filter_map(callee).collect()
    }

    /// The functions of a name that are declared beside the structs among some arguments.
    pub fn found_by_arguments(&self, name: &Name, arguments: &[Actual]) -> Vec<Callee> {
        let mut found = Vec::new();
        for ty in arguments.iter().filter_map(|argument| argument.ty.as_ref()) {
            let Some(record) = ty.pointee().unwrap_or(ty).record() else { continue };
            found.extend(
                self.functions_of(record, |function| function.is_friend && function.name() == name),
            );
            found.extend(self.namespace_functions(&Scope::of_record(record), name));
        }
        found
    }

    /// The free operators of a name in the namespaces around a scope, and in those that they use.
    pub fn operators_in_scope(&self, scope: &Scope, name: &str) -> Vec<Callee> {
        let namespaces = &self.definitions.namespaces;
        let around = std::iter::successors(Some(scope.namespace()), |&id| namespaces[id].parent);
        let seen = around.flat_map(|id| namespaces.with_usings(id, None));
        seen.flat_map(|id| self.namespace_functions(&namespaces[id].scope, name)).collect()
    }

    fn namespace_functions(&self, scope: &Scope, name: &str) -> Vec<Callee> {
        let namespace = &self.definitions.namespaces[scope.namespace()];
        let callee = |item: &Item| match item {
            Item::Function(function) => {
                Some(Callee { function: function.clone(), scope: namespace.scope.clone() })
            }
            _ => None,
        };
        namespace.members.get(name).into_iter().flatten().filter_map(callee).collect()
    }

    /// A parameter written as an array is a pointer. `actual` is what an `auto` one is given.
    pub fn parameter_type(
        &self,
        scope: &Scope,
        parameter: &Variable,
        actual: Option<&Type>,
    ) -> Result<Type> {
        let ty = self
            .resolve_for(scope, &parameter.ty, actual)
            .map_err(|error| error.or_at(parameter.span))?;
        Ok(match ty.kind {
            Kind::Array(..) => ty.decayed(),
            Kind::Function => ty.pointer(),
            _ => ty,
        })
    }

    /// A kernel with what is known of its template arguments, and the defaults for the rest.
    pub fn instantiate_kernel(
        &self,
        Callee { function, scope }: &Callee,
        known: Vec<Option<Argument>>,
    ) -> Result<Chosen> {
        let span = function.path.span;
        let bound = self.bind(function.template_parameters(), known, scope, span)?;
        let parameters =
            function.parameters.iter().map(|it| self.parameter_type(&bound.scope, it, None).ok());
        let chosen = Chosen {
            declaration: function.clone(),
            definition: function.clone(),
            outer: scope.clone(),
            parameters: parameters.collect(),
            scope: bound.scope,
            template_arguments: bound.arguments,
            is_exact: true,
        };
        Ok(self.define(chosen, span))
    }

    /// Finds the explicit specialisation of a chosen function, or else the body of a prototype.
    pub(super) fn define(&self, mut chosen: Chosen, span: Span) -> Chosen {
        let declaration = chosen.declaration.clone();
        let mut others = self.out_of_line(&chosen);
        match chosen.outer.record() {
            Some(record) if !declaration.is_friend => {
                others
                    .extend(self.functions_of(record, |other| other.name() == declaration.name()));
            }
            _ => others.extend(self.namespace_functions(&chosen.outer, declaration.name())),
        }
        self.budget.spend(others.len());
        // Specialisations come first, since they replace the primary template's body.
        others.sort_by_key(|other| !other.function.is_specialisation());
        for other in others.iter().filter(|other| !other.function.is_only_declared()) {
            let replaces = other.function.is_specialisation() || declaration.is_only_declared();
            if replaces && let Some(scope) = self.as_definition(&chosen, other, span) {
                chosen.definition = other.function.clone();
                chosen.scope = scope;
                break;
            }
        }
        chosen
    }

    /// The functions such as `Matrix::at` that are defined for the scope of a chosen one.
    fn out_of_line(&self, chosen: &Chosen) -> Vec<Callee> {
        let namespaces = &self.definitions.namespaces;
        let owner = chosen.outer.record().and_then(|record| record.instance());
        let name =
            owner.map_or(&namespaces[chosen.outer.namespace()].name, |it| &it.declaration.name);
        let mut found = Vec::new();
        for (function, _) in
            namespaces.out_of_line.get(chosen.declaration.name()).into_iter().flatten()
        {
            let Some(qualifier) = function.path.qualifiers.last().filter(|it| it.name == *name)
            else {
                continue;
            };
            let mut scope = chosen.outer.clone();
            if let (Some(patterns), Some(instance)) = (&qualifier.arguments, owner) {
                // It may call the struct's parameters by other names, or be for one instance alone.
                let parameters = function.owner_template.as_deref().unwrap_or_default();
                let fitted = self.match_patterns(parameters, patterns, &instance.arguments, &scope);
                let Ok(Some(bound)) = fitted else { continue };
                scope = bound;
            }
            found.push(Callee { function: function.clone(), scope });
        }
        found
    }

    /// The scope of `other`'s body, if it defines the chosen function.
    fn as_definition(&self, chosen: &Chosen, other: &Callee, span: Span) -> Option<Scope> {
        let function = &other.function;
        let declaration = &chosen.declaration;
        if function.parameters.len() != chosen.parameters.len()
            || function.is_const != declaration.is_const
        {
            return None;
        }
        let mut scope = other.scope.clone();
        if function.is_specialisation() {
            let written =
                self.template_arguments(&scope, function.path.last.arguments.as_deref()).ok()?;
            // What it leaves out follows from its parameters, or else from the defaults.
            let template = declaration.template.as_ref()?;
            let mut deduction = Deduction::new(self, template, &written);
            for (pattern, parameter) in declaration.parameters.iter().zip(&function.parameters) {
                let ty = self.parameter_type(&scope, parameter, None).ok()?;
                deduction.match_parameter(&pattern.ty, ty.referent().unwrap_or(&ty));
            }
            let bound = self.bind(template, deduction.finish()?, &chosen.outer, span).ok()?;
            (bound.arguments == chosen.template_arguments).then_some(())?;
        } else {
            (function.template_parameters().len() == chosen.template_arguments.len())
                .then_some(())?;
            let known = chosen.template_arguments.iter().cloned().map(Some).collect();
            scope = self.bind(function.template_parameters(), known, &scope, span).ok()?.scope;
        }
        let is_same = |(parameter, wanted): (&Rc<Variable>, &Option<Type>)| {
            let ty = self.parameter_type(&scope, parameter, None).ok();
            // A parameter's own `const` or `__restrict__` is no part of the function's type.
            let bare = |ty: &Type| Type { qualifiers: Qualifiers::empty(), ..ty.clone() };
            ty.as_ref().map(bare) == wanted.as_ref().map(bare)
        };
        function.parameters.iter().zip(&chosen.parameters).all(is_same).then_some(scope)
    }
}
