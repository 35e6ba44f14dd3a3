//! A launch that is sampled, and that counts the arithmetic as well as the requests.

use std::rc::Rc;

use ir::{Effort, InputId};
use model::{Shape, Space};

use super::{Program, Run, unknown_value};
use crate::diagnostic::{Diagnostic, Error};

impl Program {
    /// Like [`Program::start`]. With `all_loops` it also runs the branches and loops that decide no
    /// request, wherever the arguments that they need are known.
    pub fn start_timed(
        &self,
        shape: Shape,
        args: &[(String, String)],
        data: &[(String, String)],
        all_loops: bool,
    ) -> Result<(Run, Effort), Diagnostic> {
        let graph = self.graph();
        let is_given = |id: InputId| {
            let input = &graph.inputs[id];
            matches!(self.argument(&input.name, input.scalar, args), Ok(Some(_)))
        };
        let given: Option<&dyn Fn(InputId) -> bool> = all_loops.then_some(&is_given);
        let (emitted, effort) = ir::emit_timed(graph, &|access| self.parts[access.index()], given)
            .map_err(|unknown| unknown_value(graph, unknown).into_diagnostic())?;
        let constants = self
            .constant_values(&emitted.constants, shape, args)
            .map_err(Error::into_diagnostic)?;
        let regions = self.regions(shape, args, data).map_err(Error::into_diagnostic)?;
        let launch = vm::Launch::new(Rc::new(emitted.code), &constants, regions, shape);
        Ok((Run::new(launch, self.blame.clone(), shape), effort))
    }

    /// The shared memory that a block takes, as far as the source says.
    pub fn shared_bytes(&self) -> u64 {
        let arrays = self.graph().arrays.iter().filter(|array| array.space == Space::Shared);
        arrays.filter_map(|array| array.size).sum::<u64>() + self.launch.shared_bytes.unwrap_or(0)
    }
}
