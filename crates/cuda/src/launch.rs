//! What host code gives a kernel.

use crate::host::{Contents, HostVariable};
use crate::number::Number;
use crate::types::Argument;

/// The most distinct launches that are kept for one kernel.
pub const MAX_LAUNCHES: usize = 64;

/// The parts of a launch that are known. Whatever is left out is not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Launch {
    /// Where it is in the source, from 1.
    pub line: usize,
    pub grid: Option<[u32; 3]>,
    pub block: Option<[u32; 3]>,
    /// Bytes of dynamic shared memory.
    pub shared_bytes: Option<u64>,
    /// The first of its template arguments, as they could be typed.
    pub template: Vec<String>,
    /// The scalar arguments. A struct's fields are arguments of their own, such as `m.width`.
    pub values: Vec<(String, Number)>,

    /// How many bytes into its allocation a pointer is passed, as in `a + 1`.
    pub offsets: Vec<(String, i64)>,
    /// What is only likely: `grid`, `block` and the arguments that hold unless an undeclared
    /// function changes a variable that it is given, and the variables in a pointer's unknown
    /// offset, which is taken to be 0.
    pub doubtful: Vec<String>,
    pub(crate) template_arguments: Vec<Argument>,
    pub(crate) nulls: Vec<String>,
    pub(crate) contents: Vec<(String, Contents)>,
    /// The host variable that each argument is a copy of.
    pub(crate) origins: Vec<(String, HostVariable)>,
}

impl Launch {
    /// Whether a long loop has filled one of its arrays, perhaps from the host's variables.
    pub fn has_formulas(&self) -> bool {
        self.contents.iter().any(|(_, contents)| matches!(contents, Contents::Formula(_)))
    }

    /// The same launch, with its arrays as another has them.
    pub fn with_contents_of(self, other: Self) -> Self {
        Self { contents: other.contents, ..self }
    }

    /// Whether all that is known of another launch is known to be the same in this one.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        other.grid.is_none_or(|grid| self.grid == Some(grid))
            && other.block.is_none_or(|block| self.block == Some(block))
            && self.template.starts_with(&other.template)
            && other.values.iter().all(|value| self.values.contains(value))
            && other.offsets.iter().all(|offset| self.offsets.contains(offset))
    }
}
