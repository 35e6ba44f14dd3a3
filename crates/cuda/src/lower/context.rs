//! What all the functions that are inlined into one kernel share.

use std::ops::Range;

use ir::{BuildError, Builder, Span, Spills, Value};
use model::Gpu;
use rustc_hash::FxHashMap;

use super::operand::{Place, Typed};
use crate::diagnostic::{Error, Result};
use crate::limits::{MAX_ARRAYS, MAX_INDIRECTION, MAX_NAMES, MAX_OPERATIONS};
use crate::resolve::{Local, LocalId, OwnerId, Resolver};
use crate::syntax::ast::Position;
use crate::types::{Argument, Constant, Type};

/// What is being lowered, which decides what an undeclared name means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Kernel,
    /// An expression that is worked out on the side, for its type or its constant value.
    Evaluation,
    /// An index or a guard, in which any unknown name is an input.
    Index,
    /// An array's contents, likewise. It belongs to no thread, and `i` is the element's number.
    Formula,
}

/// A function, with its template arguments and then the types of its parameters.
pub type Signature = (Position, Vec<Argument>);

pub struct Context<'a> {
    pub resolver: &'a Resolver<'a>,
    pub builder: Builder,
    pub mode: Mode,
    /// The GPU that a kernel is for. An expression is for none.
    pub gpu: Option<Gpu>,
    /// Whether data is moved even by the instructions that otherwise only make requests.
    pub keeps_values: bool,
    owner: OwnerId,
    /// Where each variable is, or why it cannot be used.
    locals: Vec<Result<Place>>,
    /// How many calls are being inlined.
    pub calls: usize,
    /// What `auto` has turned out to be in the results of functions.
    pub deduced_results: FxHashMap<Signature, Type>,
    /// The kernel's own body. What it writes is simulated, unlike what other code writes.
    pub kernel_extent: Range<Position>,
}

impl<'a> Context<'a> {
    pub fn new(resolver: &'a Resolver<'a>, mode: Mode, spills: Spills) -> Self {
        Self {
            resolver,
            builder: Builder::new(spills),
            mode,
            gpu: None,
            keeps_values: false,
            owner: resolver.budget.new_owner(),
            locals: Vec::new(),
            calls: 0,
            deduced_results: FxHashMap::default(),
            kernel_extent: Position(0)..Position(0),
        }
    }

    /// The user's code that is being lowered, or the call that led into the prelude.
    pub fn span(&self) -> Span {
        self.builder.span
    }

    pub fn invalid(&self, message: impl Into<String>) -> Error {
        Error::invalid(self.span(), message)
    }

    pub fn unsupported(&self, what: &str, hint: &str) -> Error {
        Error::unsupported(self.span(), what, hint)
    }

    /// Charges the builder's work to the budget, and checks the size of the graph.
    pub fn check_size(&mut self) -> Result<()> {
        self.resolver.budget.spend(self.builder.take_work());
        if self.builder.graph().nodes.len() <= MAX_OPERATIONS {
            return Ok(());
        }
        let message = format!(
            "the kernel is too large: the limit is {MAX_OPERATIONS} operations once inlined \
             and unrolled"
        );
        Err(Error::limit(self.span(), message)
            .with_hint("put `#pragma unroll 1` before the longest loops"))
    }

    pub fn refusal(&self, error: BuildError) -> Error {
        let limit = |message: String| Error::limit(self.span(), message);
        match error {
            BuildError::TooManyArrays => {
                limit(format!("a kernel may use at most {MAX_ARRAYS} arrays"))
            }
            BuildError::TooManyInputs => {
                limit(format!("there may be at most {MAX_NAMES} scalar arguments or free names"))
            }
            BuildError::TooIndirect => limit(format!(
                "this follows more than {MAX_INDIRECTION} pointers through memory, as in a \
                 linked list"
            ))
            .with_hint("keep the nodes in one array, with indices in place of pointers"),
            BuildError::UnknownPointer => self.unsupported(
                "a pointer that is null, never set or made from a number is",
                "pass the array as a parameter of the kernel, and keep an offset in place \
                 of the pointer",
            ),
            BuildError::MixedSpaces => self.unsupported(
                "a pointer that may be in either of two memory spaces is",
                "put the access in each arm of the branch",
            ),
            BuildError::StoreToConstant => {
                self.invalid("a kernel cannot store to `__constant__` memory")
            }
        }
    }

    pub fn constant(&mut self, constant: Constant) -> Typed {
        Typed::new(self.builder.constant(constant.bits), constant.ty)
    }

    pub fn known(&self, value: Value) -> Option<i64> {
        self.builder.graph().constant(value)
    }

    /// Makes a place into something that a scope can name.
    pub fn add_local(&mut self, place: Result<Place>) -> Local {
        let ty = place.as_ref().ok().map(|place| place.ty.clone());
        self.locals.push(place);
        Local {
            id: LocalId { owner: self.owner, index: self.locals.len() - 1 },
            ty,
            constant: None,
        }
    }

    /// Where a variable is. One of some other owner's is seen only in an expression that is worked
    /// out on the side, and stands there for its type and, if it is a constant, its value.
    pub fn place_of(&mut self, local: &Local) -> Result<Place> {
        if local.id.owner == self.owner {
            return self.locals[local.id.index].clone();
        }
        let ty = local.ty.clone().ok_or_else(|| self.invalid("the type of this is not known"))?;
        let place = Place { is_temporary: false, ..self.temporary(ty)? };
        if let Some(leaves) = self.resolver.leaves(&place.ty, self.span())? {
            let values: Vec<Value> = match &local.constant {
                Some(numbers) => {
                    numbers.iter().map(|&number| self.builder.constant(number)).collect()
                }
                None => vec![self.builder.unknown(&[]); leaves.len()],
            };
            self.store(&place, &values)?;
        }
        Ok(place)
    }
}
