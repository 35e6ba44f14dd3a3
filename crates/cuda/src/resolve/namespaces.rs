//! The tree of namespaces, each with its members from all the places where it is opened.

use std::rc::Rc;

use index_vec::{IndexVec, define_index_type, index_vec};
use rustc_hash::FxHashMap;

use super::scope::{Link, Scope};
use crate::syntax::ast::{Function, Item, Name, Path, Position, Variable};

define_index_type! {
    pub struct NamespaceId = u32;
}

impl NamespaceId {
    pub const GLOBAL: Self = Self::from_raw_unchecked(0);
}

pub struct Namespace {
    pub name: Name,
    pub parent: Option<NamespaceId>,
    pub scope: Scope,
    pub members: FxHashMap<Name, Vec<Item>>,
    /// The namespaces inside it, and its aliases for others.
    pub children: FxHashMap<Name, NamespaceId>,
    /// The namespaces whose names can be seen in it too.
    usings: Vec<Using>,
}

/// A `using namespace`, which counts from its own place on.
#[derive(Clone, Copy)]
struct Using {
    namespace: NamespaceId,
    from: Position,
}

pub struct Namespaces {
    all: IndexVec<NamespaceId, Namespace>,
    /// Every function outside a struct, in order, with the namespace that it is written in.
    pub functions: Vec<(Rc<Function>, NamespaceId)>,
    /// Every variable of a namespace, likewise.
    pub variables: Vec<(Rc<Variable>, NamespaceId)>,
    /// The functions that define a member of some other scope, as in `Matrix::at`, by their last
    /// name.
    pub out_of_line: FxHashMap<Name, Vec<(Rc<Function>, NamespaceId)>>,
}

impl std::ops::Index<NamespaceId> for Namespaces {
    type Output = Namespace;

    fn index(&self, id: NamespaceId) -> &Namespace {
        &self.all[id]
    }
}

impl Namespace {
    fn new(name: Name, parent: Option<NamespaceId>, scope: Scope) -> Self {
        Self {
            name,
            parent,
            scope,
            members: FxHashMap::default(),
            children: FxHashMap::default(),
            usings: Vec::new(),
        }
    }
}

/// The names that an item declares in the scope around it.
pub fn names_of(item: &Item) -> impl Iterator<Item = &Name> {
    let name = match item {
        Item::Function(function) => Some(function.name()),
        Item::Variable(variable) => Some(&variable.name),
        Item::Record(record) => Some(&record.name),
        Item::Enum(enumeration) => Some(&enumeration.name),
        Item::Alias(alias) => Some(&alias.name),
        Item::Import { name, .. } => Some(name),
        Item::Namespace { .. } | Item::UsingNamespace(_) => None,
    };
    let enumerators = match item {
        Item::Enum(enumeration) if !enumeration.is_scoped => &enumeration.enumerators[..],
        _ => &[],
    };
    name.into_iter().chain(enumerators.iter().map(|enumerator| &enumerator.name))
}

impl Namespaces {
    pub fn new(items: &[Item]) -> Self {
        let mut namespaces = Self {
            all: index_vec![Namespace::new("".into(), None, Scope::global())],
            functions: Vec::new(),
            variables: Vec::new(),
            out_of_line: FxHashMap::default(),
        };
        namespaces.add(NamespaceId::GLOBAL, items);
        namespaces
    }

    fn add(&mut self, id: NamespaceId, items: &[Item]) {
        for item in items {
            match item {
                Item::Namespace { name, transparent, items } => {
                    let child = self.open(id, name);
                    if *transparent {
                        self.add_using(id, Using { namespace: child, from: Position::default() });
                    }
                    self.add(child, items);
                    continue;
                }
                Item::UsingNamespace(path) => {
                    if let Some(namespace) = self.find(id, path) {
                        self.add_using(id, Using { namespace, from: path.position });
                    }
                }
                Item::Import { name, path } => {
                    if let Some(target) = self.find(id, path) {
                        self.all[id].children.insert(name.clone(), target);
                        continue;
                    }
                }
                Item::Function(function) => {
                    self.functions.push((function.clone(), id));
                    if !function.path.qualifiers.is_empty() {
                        let alike = self.out_of_line.entry(function.name().clone()).or_default();
                        alike.push((function.clone(), id));
                        continue;
                    }
                }
                Item::Variable(variable) => self.variables.push((variable.clone(), id)),
                _ => {}
            }
            for name in names_of(item) {
                self.all[id].members.entry(name.clone()).or_default().push(item.clone());
            }
        }
    }

    fn add_using(&mut self, id: NamespaceId, using: Using) {
        if self.all[id].usings.iter().all(|known| known.namespace != using.namespace) {
            self.all[id].usings.push(using);
        }
    }

    fn open(&mut self, parent: NamespaceId, name: &Name) -> NamespaceId {
        // The user's own `namespace cg { … }` takes the place of the built-in alias.
        let known = self.all[parent].children.get(name).copied();
        if let Some(known) = known.filter(|&known| self.all[known].name == *name) {
            return known;
        }
        let scope = self.all[parent].scope.with(Link::Namespace(self.all.next_idx()));
        let child = self.all.push(Namespace::new(name.clone(), Some(parent), scope));
        self.all[parent].children.insert(name.clone(), child);
        child
    }

    /// A namespace and all those that it uses, directly or not, at some place or anywhere.
    pub fn with_usings(&self, id: NamespaceId, before: Option<Position>) -> Vec<NamespaceId> {
        /// More than any real file has, and few enough to search for each name.
        const MOST: usize = 64;
        let mut found = vec![id];
        let mut at = 0;
        while let Some(&next) = found.get(at) {
            for using in self.all[next].usings.iter().take(MOST) {
                let is_seen = before.is_none_or(|before| using.from < before);
                if is_seen && found.len() < MOST && !found.contains(&using.namespace) {
                    found.push(using.namespace);
                }
            }
            at += 1;
        }
        found
    }

    /// Whether a namespace is another, or lies somewhere in it.
    pub fn is_inside(&self, inner: NamespaceId, outer: NamespaceId) -> bool {
        std::iter::successors(Some(inner), |&id| self.all[id].parent).any(|id| id == outer)
    }

    fn child(&self, id: NamespaceId, name: &str) -> Option<NamespaceId> {
        self.with_usings(id, None)
            .into_iter()
            .find_map(|id| self.all[id].children.get(name).copied())
    }

    /// The namespace that a path names, as seen from inside another.
    fn find(&self, from: NamespaceId, path: &Path) -> Option<NamespaceId> {
        let start = if path.global { NamespaceId::GLOBAL } else { from };
        let mut names = path.qualifiers.iter().chain([&path.last]).map(|segment| &segment.name);
        let first = names.next()?;
        let mut outward = std::iter::successors(Some(start), |&id| self.all[id].parent);
        let outermost = outward.find_map(|id| self.child(id, first))?;
        names.try_fold(outermost, |id, name| self.child(id, name))
    }

    /// A member's name with those of the namespaces around it.
    pub fn qualified(&self, id: NamespaceId, name: &str) -> String {
        match self.all[id].parent {
            Some(parent) if self.all[id].name.is_empty() => self.qualified(parent, name),
            Some(parent) => self.qualified(parent, &format!("{}::{name}", self.all[id].name)),
            None => name.to_owned(),
        }
    }
}
