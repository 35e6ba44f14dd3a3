//! Making a graph compute what it writes, and not only where.

use model::Space;
use vm::Operator;

use crate::{Graph, Op, Span};

impl Graph {
    /// Asks for the final contents of every global array that is written.
    ///
    /// A value that is not modelled becomes a hash of what it is made from, starting from
    /// `seed_of` its place. So the same function of the same numbers still gives the same value.
    pub fn keep_values(&mut self, seed_of: &dyn Fn(Span) -> i64) {
        for access in &self.accesses {
            if access.writes() && access.space == Space::Global {
                self.outputs |= access.extent.arrays;
            }
        }
        for node in &mut self.nodes {
            match node.op {
                Op::Unknown(_) => node.op = Op::Constant(seed_of(node.span)),
                Op::UnknownFrom(a, b) => node.op = Op::Binary(Operator::Mix, a, b),
                _ => {}
            }
        }
    }
}
