//! Saying why a name was not found.

use ir::Span;

use super::namespaces::names_of;
use super::scope::Link;
use super::{Entity, Resolver, Scope};
use crate::built_in::{Vector, built_in_type_names};
use crate::diagnostic::{Cause, Error};
use crate::spelling::suggestion;
use crate::syntax::Unparsed;
use crate::syntax::ast::{Item, Name, Path};
use crate::syntax::keyword::OFTEN_MISSPELT;
use crate::types::Type;

/// Namespaces of libraries, of which the prelude models only a part.
const LIBRARIES: &[&str] = &[
    "at",
    "c10",
    "cg",
    "cooperative_groups",
    "cub",
    "cuda",
    "cute",
    "cutlass",
    "nvcuda",
    "std",
    "thrust",
    "torch",
    "wmma",
];

/// CUDA's own variables.
const PROVIDED: &[&str] = &["threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"];

impl Path {
    /// Whether it starts with the namespace of a library.
    pub fn is_in_library(&self) -> bool {
        self.qualifiers.first().is_some_and(|first| LIBRARIES.contains(&&*first.name))
    }

    /// As it is written, without template arguments.
    fn plain_text(&self) -> String {
        let names: Vec<&str> =
            self.qualifiers.iter().chain([&self.last]).map(|it| &*it.name).collect();
        names.join("::")
    }
}

impl Resolver<'_> {
    /// `what` goes before the name, as in "the type". `also` are names that no scope holds.
    pub fn undeclared(&self, scope: &Scope, path: &Path, what: &str, also: &[&str]) -> Error {
        let text = path.plain_text();
        // A name is often undeclared only because its declaration could not be read.
        if let Some(declaration) = self.unparsed(path) {
            return declaration.error.clone();
        }
        // A template of the prelude may lack a member on purpose, as `enable_if<false>` does.
        if path.is_in_library() && path.qualifiers.iter().all(|it| it.arguments.is_none()) {
            let hint = "write its value, or the loads and stores that it makes, in plain CUDA";
            return Error::unsupported(path.span, &format!("the library's `{text}` is"), hint);
        }
        let message = format!("{what} `{text}` is not declared").trim_start().to_owned();
        let hint = self.spelling(scope, path, also).unwrap_or_else(|| self.where_to_look());
        Error::new(Cause::Undeclared(text), path.span, message).with_hint(hint)
    }

    fn where_to_look(&self) -> String {
        let unit = &self.definitions.unit;
        if unit.uses_cutlass {
            return "CuTe and CUTLASS are not supported; write the loads and stores in plain CUDA"
                .into();
        }
        match &unit.missing_headers[..] {
            [] => "paste its definition above the kernel, or add the header that has it".into(),
            [header] => format!("add `{header}`, which was not found, or paste its definition"),
            [header, ..] => format!("add `{header}` and the other headers that were not found"),
        }
    }

    /// The declaration that could not be parsed, and may have been this name's.
    pub fn unparsed(&self, path: &Path) -> Option<&Unparsed> {
        let names = || path.qualifiers.iter().chain([&path.last]).map(|segment| &segment.name);
        self.budget.spend(self.definitions.unit.unparsed.len());
        self.definitions
            .unit
            .unparsed
            .iter()
            .find(|it| !path.is_in_library() && names().any(|name| it.names.contains(name)))
    }

    pub fn no_member(&self, ty: &Type, name: &str, span: Span) -> Error {
        let record = ty.record().or(ty.pointee().and_then(Type::record));
        if record.is_some_and(|record| record.is_built_in()) && ty.pointee().is_none() {
            return Error::unsupported(
                span,
                &format!("the library's `{ty}::{name}` is"),
                "write what it does in plain CUDA",
            );
        }
        let error = Error::invalid(span, format!("`{ty}` has no member called `{name}`"));
        let Some(record) = record else { return error };
        if ty.pointee().is_some() {
            return error.with_hint("it is a pointer, so write `->` in place of `.`");
        }
        let names = self.names_in(&Link::Record(record.clone()));
        match suggestion(name, names.iter().map(|name| &**name).chain(Vector::FIELDS)) {
            Some(hint) => error.with_hint(hint),
            None => error,
        }
    }

    /// The name in scope that a path's last name may be a slip for.
    pub fn spelling(&self, scope: &Scope, path: &Path, also: &[&str]) -> Option<String> {
        // Nobody reads the hints of the many failures that the host interpreter passes over.
        if !self.budget.is_for_kernel() {
            return None;
        }
        let mut qualifiers = path.qualifiers.clone();
        let names = match qualifiers.pop() {
            None => scope.chain().flat_map(|around| self.names_in(around.link())).collect(),
            Some(last) => {
                match self.find_path(scope, &Path { qualifiers, last, ..path.clone() }, true) {
                    Ok(Some(Entity::Namespace(id))) => self.names_in(&Link::Namespace(id)),
                    Ok(Some(Entity::Type(ty))) => {
                        self.names_in(&Link::Record(ty.record()?.clone()))
                    }
                    _ => return None,
                }
            }
        };
        self.budget.spend(names.len());
        let types = built_in_type_names();
        let fixed = PROVIDED.iter().chain(OFTEN_MISSPELT).chain(also).copied();
        let known =
            names.iter().map(|name| &**name).chain(fixed).chain(types.iter().map(String::as_str));
        suggestion(
            &path.last.name,
            known.chain(self.definitions.unit.macros.iter().map(|name| &**name)),
        )
    }

    pub(super) fn names_in(&self, link: &Link) -> Vec<Name> {
        let declared = |items: &[Item]| items.iter().flat_map(names_of).cloned().collect();
        match link {
            Link::Namespace(id) => {
                self.definitions.namespaces[*id].members.keys().cloned().collect()
            }
            Link::Record(record) => record
                .instance()
                .map_or_else(Vec::new, |instance| declared(&instance.declaration.items)),
            Link::TemplateParameter(name, _) | Link::Local(name, _) => vec![name.clone()],
            Link::Item(item) => declared(std::slice::from_ref(item)),
            Link::This(_) => Vec::new(),
        }
    }
}
