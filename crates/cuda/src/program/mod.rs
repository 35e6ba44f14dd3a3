//! A compiled kernel.

mod arguments;
mod layout;
mod run;
mod timed;
mod values;

use std::rc::Rc;

use ir::{
    ArrayKind, ArraySet, Constant, Emitted, Graph, Listing, Pass, SitePart, Target, UnknownValue,
};
use model::{Shape, Space};
use vm::{Code, Scalar};

pub use self::arguments::constant_registers;
pub use self::layout::{ArrayInfo, FieldInfo};
use self::run::Blame;
pub use self::run::Run;
pub use self::values::{Flaw, Inputs, Match, Outputs, Race, ValueProgram, ValueRun};
use crate::diagnostic::{Cause, Diagnostic, Error, Result};
use crate::files::SourceMap;
use crate::host::Contents;
use crate::launch::Launch;
use crate::site::{Site, Sites};

/// A scalar argument. The fields of a struct are arguments of their own, such as `m.width`.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub whole: bool,
    pub is_bool: bool,
    /// Whether any address or branch depends on it. If none does, it needs no value.
    pub decides: bool,
    /// If not, it is a name such as `ROW` that a missing header must have defined.
    pub declared: bool,
}

/// Which of `threadIdx.x`, `.y` and `.z`, and of `blockIdx`'s, decide an address or a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axes {
    pub thread: [bool; 3],
    pub block: [bool; 3],
}

pub struct Program {
    blame: Rc<Blame>,
    code: Rc<Code>,
    constants: Vec<Constant>,
    launch: Launch,
    arrays: Vec<ArrayInfo>,
    /// The bytes that each array may span.
    sizes: Vec<u64>,
    /// The arrays whose contents decide an address or a branch.
    read: ArraySet,
    /// What each access's requests are labelled with.
    parts: Vec<SitePart>,
    pub parameters: Vec<Parameter>,
    /// The names of those whose contents are not known from the source.
    pub deciding: Vec<String>,
    pub sites: Vec<Site>,
}

impl Program {
    pub(crate) fn new(
        mut graph: Graph,
        sources: &SourceMap,
        mut launch: Launch,
        target: Target,
        passes: &[Pass],
    ) -> Result<Self> {
        // A sketch of a launch often has 0 in place of each array. So a pointer is null only if the
        // kernel asks whether it is.
        let tested = graph.tested_for_null();
        launch.nulls.retain(|name| tested.iter().any(|id| graph.arrays[id].name == *name));
        // A formula gives numbers of the host's type, which says nothing of them as another.
        launch.contents.retain(|(name, contents)| match contents {
            Contents::Bytes { .. } => true,
            Contents::Formula(formula) => graph
                .arrays
                .iter()
                .any(|array| array.name == *name && array.element.scalar == Some(formula.element)),
        });
        let (arrays, sizes) = layout::place_arrays(&graph, target.capability.into())?;
        ir::run_passes(&mut graph, passes, target);
        let sites = Sites::of(&graph, sources);
        let Emitted { code, constants, deciding: read } =
            ir::emit(&graph, &|access| sites.part_of(access))
                .map_err(|unknown| unknown_value(&graph, unknown))?;

        let parameter = |(id, input): (_, &ir::Input)| Parameter {
            name: input.name.clone(),
            whole: !input.scalar.is_float(),
            is_bool: input.scalar == Scalar::Bool,
            decides: constants.contains(&Constant::Input(id)),
            declared: input.is_parameter,
        };
        let is_unknown = |array: &&ir::Array| {
            matches!(array.space, Space::Global | Space::Constant)
                && array.initial.is_none()
                && launch.contents.iter().all(|(name, _)| *name != array.name)
                && !(array.kind != ArrayKind::Declared && launch.nulls.contains(&array.name))
        };
        let deciding = read.iter().map(|id| &graph.arrays[id]).filter(is_unknown);
        Ok(Self {
            parameters: graph.inputs.iter_enumerated().map(parameter).collect(),
            deciding: deciding.map(|array| array.name.clone()).collect(),
            parts: graph.accesses.indices().map(|access| sites.part_of(access)).collect(),
            sites: sites.into_list(),
            blame: Rc::new(Blame::new(graph, sources.clone())),
            code: Rc::new(code),
            constants,
            launch,
            arrays,
            sizes,
            read,
        })
    }

    fn graph(&self) -> &Graph {
        &self.blame.graph
    }

    /// Every array that the kernel is given or declares, used or not. A site's `array_id` is its
    /// place here.
    pub fn arrays(&self) -> &[ArrayInfo] {
        &self.arrays
    }

    pub fn has_array(&self, name: &str) -> bool {
        self.arrays.iter().any(|array| array.name == name)
    }

    pub fn axes(&self) -> Axes {
        let is_read = |register: vm::Register| {
            self.code.steps.iter().any(|step| step.from.contains(&register))
        };
        let read =
            |first: vm::Register| std::array::from_fn(|axis| is_read(first + axis as vm::Register));
        Axes { thread: read(vm::THREAD_IDX), block: read(vm::BLOCK_IDX) }
    }

    /// The graph after its passes, as text.
    pub fn graph_listing(&self) -> String {
        self.graph().to_string()
    }

    /// The code that each warp runs, as text.
    pub fn code_listing(&self) -> String {
        Listing { graph: self.graph(), code: &self.code, constants: &self.constants }.to_string()
    }

    /// `args` are numbers as typed, which replace the launch's. `data` is, for each deciding array,
    /// `identity`, `shuffled` or an expression in `i`.
    pub fn start(
        &self,
        shape: Shape,
        args: &[(String, String)],
        data: &[(String, String)],
    ) -> std::result::Result<Run, Diagnostic> {
        let constants =
            self.constant_values(&self.constants, shape, args).map_err(Error::into_diagnostic)?;
        let regions = self.regions(shape, args, data).map_err(Error::into_diagnostic)?;
        Ok(Run::new(
            vm::Launch::new(self.code.clone(), &constants, regions, shape),
            self.blame.clone(),
            shape,
        ))
    }
}

pub(crate) fn unknown_value(graph: &Graph, UnknownValue(node): UnknownValue) -> Error {
    let message = "an address or a branch depends on this, whose value is not modelled";
    Error::new(Cause::Unsupported, graph[node].span, message)
        .with_hint("use a parameter or an array of known contents in its place")
}
