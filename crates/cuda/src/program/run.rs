//! A launch of a compiled kernel, and what is said when one of its threads cannot go on.

use std::rc::Rc;

use ir::{Graph, Op, Value};
use model::{Request, Shape};
use vm::{Fault, Issued, Problem};

use crate::diagnostic::{Cause, Diagnostic, Error};
use crate::files::SourceMap;
use crate::limits::{MAX_BLOCK_WORK, MAX_WRITTEN_BYTES};

/// What it takes to trace a fault back to the source.
pub struct Blame {
    pub graph: Graph,
    sources: SourceMap,
}

pub struct Run {
    launch: vm::Launch,
    blame: Rc<Blame>,
    shape: Shape,
}

impl Run {
    pub(super) fn new(launch: vm::Launch, blame: Rc<Blame>, shape: Shape) -> Self {
        Self { launch, blame, shape }
    }

    /// Runs about `fuel` warp instructions, and says whether the launch has finished.
    pub fn advance(
        &mut self,
        fuel: u64,
        sink: &mut dyn FnMut(Issued, &Request),
    ) -> Result<bool, Diagnostic> {
        let outcome = self.launch.advance(fuel, sink);
        outcome.map_err(|fault| self.blame.diagnostic(fault, self.shape))
    }

    /// The launch underneath, for sampling its blocks.
    pub fn launch(&mut self) -> &mut vm::Launch {
        &mut self.launch
    }

    pub fn blocks_done(&self) -> u64 {
        self.launch.blocks_done()
    }

    /// Starts again with one block, and given a warp, with only that warp's requests.
    pub fn restrict(&mut self, block: u64, warp: Option<u32>) {
        self.launch.restrict(block, warp);
    }
}

impl Blame {
    pub fn new(graph: Graph, sources: SourceMap) -> Self {
        Self { graph, sources }
    }

    pub fn diagnostic(&self, fault: Fault, shape: Shape) -> Diagnostic {
        self.sources.diagnostic(self.explain(fault, shape))
    }

    fn explain(&self, Fault { problem, place, block, warp, lane }: Fault, shape: Shape) -> Error {
        let node = &self.graph[Value::from_raw(place)];
        let span = match node.op {
            Op::Access(id) => self.graph.accesses[id].span,
            _ => node.span,
        };
        let fault = |what: String| {
            Error::new(
                Cause::Fault,
                span,
                format!("{} {what}", shape.thread_name(block, warp, lane)),
            )
        };
        let name = |region: usize| &self.graph.arrays[region].name;
        match problem {
            Problem::DivisionByZero => fault("divides by zero".into()),
            Problem::Formula { region, element } => fault(format!(
                "reads `{}` at element {element}, where its formula divides by zero",
                name(region)
            )),
            Problem::Outside { region, offset } if Graph::is_wrapped_offset(offset) => fault(
                format!("uses `{}` with an unsigned index that has gone below zero", name(region)),
            )
            .with_hint("it wraps to about 4 billion; cast it to `int`"),
            Problem::Outside { region, offset } => {
                let element =
                    offset.div_euclid(self.graph.arrays[region].element.size.max(1) as i64);
                let what = format!("uses `{}` at element {element}", name(region));
                if offset < 0 {
                    fault(format!("{what}, before its start"))
                } else {
                    fault(format!("{what}, past its end"))
                        .with_hint("check the block's size and the arguments")
                }
            }
            Problem::Misaligned { region, offset, width } => fault(format!(
                "uses `{}` at byte {offset}, which is misaligned for a word of {width} bytes",
                name(region)
            ))
            .with_hint("on a GPU this is an error, not a slow access"),
            Problem::Stray => fault("uses a pointer that is null or far outside its array".into()),
            Problem::Unwritten { region } => fault(format!(
                "decides an address or a branch by a word of `{}` that no thread has written",
                name(region)
            ))
            .with_hint("check the block's size, and that a `__syncthreads()` comes first"),
            Problem::TooMuchWritten => {
                let megabytes = MAX_WRITTEN_BYTES >> 20;
                Error::limit(
                    span,
                    format!(
                        "the kernel writes more than {megabytes} MB to arrays whose contents matter"
                    ),
                )
                .with_hint("use a smaller launch")
            }
            Problem::Endless => {
                let millions = MAX_BLOCK_WORK / 1_000_000;
                Error::limit(
                    span,
                    format!(
                        "this loop does not end, or takes one block more than {millions} million \
                 steps"
                    ),
                )
                .with_hint(
                    "check its condition and the size of the grid, or make the arguments \
                     smaller",
                )
            }
        }
    }
}
