//! From a path to the thing that it names.

use std::rc::Rc;

use ir::Span;

use super::namespaces::{NamespaceId, names_of};
use super::scope::Link;
use super::{Callee, Local, Resolver, Scope};
use crate::built_in::BuiltIn;
use crate::diagnostic::{Error, Result};
use crate::syntax::ast::{
    FunctionKind, Item, Name, Path, Position, Record, Segment, TypeKind, Variable,
};
use crate::types::{Argument, Kind, RecordId, Type};

/// What a path names.
#[derive(Clone)]
pub enum Entity {
    Namespace(NamespaceId),
    Type(Type),
    /// An enumerator, or a template's parameter.
    Constant(i64, Type),
    Local(Local),
    Static(StaticVariable),
    /// A field of this struct, which needs an object.
    Field(RecordId, Name),
    Functions(Vec<Callee>),
}

/// A variable of a namespace, or a static member.
#[derive(Clone)]
pub struct StaticVariable {
    pub declaration: Rc<Variable>,
    pub scope: Scope,
}

/// A declaration, and the scope that it is in.
#[derive(Clone)]
pub(super) struct Definition {
    pub item: Item,
    pub scope: Scope,
}

/// One name that is being looked for.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub segment: &'a Segment,
    pub span: Span,
    /// Where its template arguments are written.
    pub scope: &'a Scope,
    /// Only a type or a namespace will do, so variables and functions hide nothing.
    pub wants_type: bool,
    /// As in C++, only what is declared before here is seen. A paste may be out of order, so a
    /// search that finds nothing is made again without this.
    pub before: Option<Position>,
}

impl Query<'_> {
    fn name(&self) -> &Name {
        &self.segment.name
    }

    fn accepts(&self, item: &Item) -> bool {
        let is_type = match item {
            Item::Function(function)
                if function.is_friend || function.kind != FunctionKind::Ordinary =>
            {
                return false;
            }
            Item::Function(_) | Item::Variable(_) => false,
            Item::Enum(enumeration) => enumeration.name == *self.name(),
            _ => true,
        };
        is_type || !self.wants_type
    }

    fn sees(&self, item: &Item) -> bool {
        let position = match item {
            Item::Function(function) => function.path.position,
            Item::Variable(variable) => variable.position,
            Item::Record(record) => record.position,
            Item::Enum(enumeration) => enumeration.position,
            Item::Import { path, .. } => path.position,
            _ => return true,
        };
        self.before.is_none_or(|before| position < before)
    }
}

fn is_built_in(item: &Item) -> bool {
    match item {
        Item::Function(function) => function.path.span.is_built_in(),
        Item::Variable(variable) => variable.span.is_built_in(),
        Item::Record(record) => record.span.is_built_in(),
        Item::Enum(enumeration) => enumeration.span.is_built_in(),
        Item::Alias(alias) => alias.span.is_built_in(),
        Item::Import { path, .. } | Item::UsingNamespace(path) => path.span.is_built_in(),
        Item::Namespace { .. } => false,
    }
}

/// Whether a struct has a field of this name, if only in an anonymous struct or union.
fn has_field(record: &Record, name: &str) -> bool {
    record.items.iter().any(|item| match item {
        Item::Variable(field) if !field.is_static => match &*field.ty {
            TypeKind::Record(inner) if field.name.is_empty() => has_field(inner, name),
            _ => *field.name == *name,
        },
        _ => false,
    })
}

impl Resolver<'_> {
    /// The user's variables outside functions and structs, in order.
    pub fn global_variables(&self) -> impl Iterator<Item = StaticVariable> {
        let namespaces = &self.definitions.namespaces;
        let users = namespaces
            .variables
            .iter()
            .filter(|(it, _)| !it.span.is_built_in() && it.template.is_none());
        users.map(|(variable, id)| StaticVariable {
            declaration: variable.clone(),
            scope: namespaces[*id].scope.clone(),
        })
    }

    /// What a path names, unless nothing declares it.
    pub fn find(&self, scope: &Scope, path: &Path) -> Result<Option<Entity>> {
        self.find_path(scope, path, false)
    }

    pub(super) fn find_path(
        &self,
        scope: &Scope,
        path: &Path,
        wants_type: bool,
    ) -> Result<Option<Entity>> {
        let _level = self.budget.descend(path.span)?;
        let mut found = path.global.then_some(Entity::Namespace(NamespaceId::GLOBAL));
        for (at, segment) in path.qualifiers.iter().chain([&path.last]).enumerate() {
            let wants_type = wants_type || at < path.qualifiers.len();
            let query =
                Query { segment, span: path.span, scope, wants_type, before: Some(path.position) };
            let search = |query: Query| match &found {
                Some(outer) => self.find_inside(outer, query),
                None => self.find_outward(scope, query),
            };
            let next = match search(query)? {
                Some(entity) => Some(entity),
                None => match self.built_in_type(found.as_ref(), &segment.name) {
                    Some(ty) => Some(Entity::Type(ty)),
                    None => search(Query { before: None, ..query })?,
                },
            };
            if next.is_none() {
                return Ok(None);
            }
            found = next;
        }
        Ok(found)
    }

    /// `size_t`, `std::size_t`, `float4` and their kin.
    fn built_in_type(&self, outer: Option<&Entity>, name: &str) -> Option<Type> {
        if !matches!(outer, None | Some(Entity::Namespace(_))) {
            return None;
        }
        Some(match BuiltIn::named(name)? {
            BuiltIn::Primitive(primitive) => primitive.into(),
            BuiltIn::Vector(vector) => self.vector_type(vector),
        })
    }

    /// A member of an object's struct, as in `a.name`.
    pub fn find_member(
        &self,
        scope: &Scope,
        record: &RecordId,
        segment: &Segment,
        span: Span,
    ) -> Result<Option<Entity>> {
        self.find_in_record(record, Query { segment, span, scope, wants_type: false, before: None })
    }

    fn find_inside(&self, outer: &Entity, query: Query) -> Result<Option<Entity>> {
        match outer {
            // A namespace's own members hide those that it uses.
            Entity::Namespace(id) => match self.find_in_namespaces(&[*id], query)? {
                None => {
                    let used = self.definitions.namespaces.with_usings(*id, query.before);
                    self.find_in_namespaces(&used, query)
                }
                found => Ok(found),
            },
            Entity::Type(Type { kind: Kind::Record(record), .. }) => {
                self.find_in_record(record, Query { before: None, ..query })
            }
            Entity::Type(Type { kind: Kind::Enum(enumeration), .. }) => {
                self.enumerator(&enumeration.declaration, &enumeration.scope, query.name())
            }
            _ => Ok(None),
        }
    }

    fn find_outward(&self, scope: &Scope, query: Query) -> Result<Option<Entity>> {
        let namespaces = &self.definitions.namespaces;
        // What `using namespace` brings in is seen as if it were in the innermost namespace that
        // holds both the directive and the namespace that it names.
        let mut used = Vec::new();
        for (distance, around) in scope.chain().enumerate() {
            self.budget.spend(usize::from(distance % 16 == 15));
            let found = match around.link() {
                Link::Namespace(id) => {
                    used.extend(namespaces.with_usings(*id, query.before));
                    let mut here: Vec<NamespaceId> =
                        used.extract_if(.., |it| namespaces.is_inside(*it, *id)).collect();
                    here.sort_unstable();
                    here.dedup();
                    self.find_in_namespaces(&here, query)?
                }
                Link::Item(Item::UsingNamespace(path)) => {
                    if let Some(Entity::Namespace(id)) =
                        self.find_path(around.parent(), path, true)?
                    {
                        used.extend(namespaces.with_usings(id, query.before));
                    }
                    None
                }
                Link::Record(record) => self.find_in_record(record, query)?,
                Link::TemplateParameter(name, argument) if name == query.name() => match argument {
                    Argument::Type(ty) => Some(Entity::Type(ty.clone())),
                    Argument::Function(callable) => {
                        Some(Entity::Functions(callable.overloads.clone()))
                    }
                    Argument::Value(constant) => {
                        Some(Entity::Constant(constant.bits, constant.ty.into()))
                    }
                },
                Link::Local(name, local) if name == query.name() && !query.wants_type => {
                    Some(Entity::Local(local.clone()))
                }
                Link::Item(item) => self.find_in_local_item(item, around, query)?,
                _ => None,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn find_in_local_item(
        &self,
        item: &Item,
        scope: &Scope,
        query: Query,
    ) -> Result<Option<Entity>> {
        if !names_of(item).any(|name| name == query.name()) || !query.accepts(item) {
            return Ok(None);
        }
        // Neither an alias nor a `using` can see itself.
        let scope =
            if matches!(item, Item::Record(_) | Item::Enum(_)) { scope } else { scope.parent() };
        self.interpret(vec![Definition { item: item.clone(), scope: scope.clone() }], query)
    }

    /// Looks in some namespaces as if they were one.
    fn find_in_namespaces(&self, ids: &[NamespaceId], query: Query) -> Result<Option<Entity>> {
        let namespaces = &self.definitions.namespaces;
        let mut found = Vec::new();
        for &id in ids {
            let namespace = &namespaces[id];
            let members = namespace.members.get(query.name()).map_or(&[][..], Vec::as_slice);
            self.budget.spend(1 + members.len());
            // A template's specialisations count wherever they are.
            let sees_record =
                members.iter().any(|item| matches!(item, Item::Record(_)) && query.sees(item));
            let is_seen = |item: &&Item| {
                query.accepts(item)
                    && (query.sees(item) || sees_record && matches!(item, Item::Record(_)))
            };
            for item in members.iter().filter(is_seen) {
                found.push(Definition { item: item.clone(), scope: namespace.scope.clone() });
            }
        }
        // What the user declares takes the place of a built-in, though a function only overloads
        // it.
        let is_function = |definition: &Definition| matches!(definition.item, Item::Function(_));
        if let Some(users) = found.iter().find(|definition| !is_built_in(&definition.item)) {
            let overloads = is_function(users);
            found.retain(|other| !is_built_in(&other.item) || overloads && is_function(other));
        }
        if found.is_empty() {
            let child = ids.iter().find_map(|&id| namespaces[id].children.get(query.name()));
            return Ok(child.filter(|_| query.wants_type).map(|&id| Entity::Namespace(id)));
        }
        self.interpret(found, query)
    }

    fn find_in_record(&self, record: &RecordId, query: Query) -> Result<Option<Entity>> {
        let _level = self.budget.descend(query.span)?;
        let name = query.name();
        let Some(instance) = record.instance() else { return Ok(None) };
        let declaration = &instance.declaration;
        self.budget.spend(declaration.items.len() / 4);
        if !query.wants_type && has_field(declaration, name) {
            return Ok(Some(Entity::Field(record.clone(), name.clone())));
        }
        let is_wanted =
            |item: &&Item| names_of(item).any(|found| found == name) && query.accepts(item);
        let members: Vec<&Item> = declaration.items.iter().filter(is_wanted).collect();
        if !members.is_empty() {
            let scope = Scope::of_record(record);
            let definition = |item: &Item| Definition { item: item.clone(), scope: scope.clone() };
            return self.interpret(members.into_iter().map(definition).collect(), query);
        }
        // Inside a template, its bare name means this instance.
        if declaration.name == *name && query.segment.arguments.is_none() {
            return Ok(Some(Entity::Type(Kind::Record(record.clone()).into())));
        }
        for (written, base) in declaration.bases.iter().zip(self.bases(record)?.iter()) {
            // C++ does not look for a bare name in a base that depends on a template's parameters.
            let parameters = declaration.template.as_deref().unwrap_or_default();
            let depends = !parameters.is_empty()
                && (written.last.arguments.is_some()
                    || parameters.iter().any(|it| it.name == written.last.name));
            if depends && query.before.is_some() {
                continue;
            }
            if let Some(found) = self.find_in_record(base, Query { before: None, ..query })? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The one thing that some declarations of a name come to.
    fn interpret(&self, definitions: Vec<Definition>, query: Query) -> Result<Option<Entity>> {
        let mut functions = Vec::new();
        let mut records = Vec::new();
        let mut others = Vec::new();
        let mut imported = None;
        for Definition { item, scope } in definitions {
            match item {
                Item::Function(function) => functions.push(Callee { function, scope }),
                Item::Record(record) => records.push((record, scope)),
                Item::Import { path, .. } => match self.import(&path, &scope, query)? {
                    Some(Entity::Functions(callees)) => functions.extend(callees),
                    other => imported = imported.or(other),
                },
                item => others.push(Definition { item, scope }),
            }
        }
        if !functions.is_empty() {
            return Ok(Some(Entity::Functions(functions)));
        }
        // `typedef struct S S;` and `extern int n;` only repeat another declaration.
        others.retain(|other| records.is_empty() || !matches!(other.item, Item::Alias(_)));
        let has_value = |other: &Definition| match &other.item {
            Item::Variable(variable) => variable.value.is_some(),
            Item::Enum(enumeration) => enumeration.name != *query.name(),
            _ => false,
        };
        if others.iter().filter(|other| has_value(other)).count() > 1 {
            return Err(defined_twice(query));
        }
        match others.iter().find(|other| has_value(other)).or(others.last()) {
            Some(definition) => self.interpret_one(definition, query),
            None if records.is_empty() => Ok(imported),
            None => self.record_named(&records, query).map(|ty| Some(Entity::Type(ty))),
        }
    }

    /// What `using a::b;` brings in, with the template arguments of the place that uses it.
    fn import(&self, path: &Path, scope: &Scope, query: Query) -> Result<Option<Entity>> {
        let mut qualifiers = path.qualifiers.clone();
        let Some(last) = qualifiers.pop() else {
            return if path.global && query.before.is_none() {
                Ok(None)
            } else {
                self.find_path(scope, path, query.wants_type)
            };
        };
        let outer = self.find_path(scope, &Path { qualifiers, last, ..path.clone() }, true)?;
        let segment =
            Segment { name: path.last.name.clone(), arguments: query.segment.arguments.clone() };
        let _level = self.budget.descend(query.span)?;
        match outer {
            Some(outer) => {
                self.find_inside(&outer, Query { segment: &segment, before: None, ..query })
            }
            None => Ok(None),
        }
    }

    fn interpret_one(
        &self,
        Definition { item, scope }: &Definition,
        query: Query,
    ) -> Result<Option<Entity>> {
        Ok(match item {
            Item::Variable(variable) => {
                let scope = self.instantiate(variable.template.as_ref(), scope, query)?;
                Some(Entity::Static(StaticVariable { declaration: variable.clone(), scope }))
            }
            Item::Alias(alias) => {
                let scope = self.instantiate(alias.template.as_ref(), scope, query)?;
                Some(Entity::Type(
                    self.resolve(&scope, &alias.ty).map_err(|error| error.or_at(query.span))?,
                ))
            }
            Item::Enum(enumeration) if enumeration.name == *query.name() => {
                Some(Entity::Type(self.enum_type(enumeration, scope)?))
            }
            Item::Enum(enumeration) => self.enumerator(enumeration, scope, query.name())?,
            _ => None,
        })
    }
}

pub(super) fn defined_twice(query: Query) -> Error {
    Error::invalid(query.span, format!("`{}` is defined more than once", query.name()))
        .with_hint("remove one definition, or say which namespace is meant")
}
