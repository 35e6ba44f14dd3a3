//! Running a kernel for the values that it writes, so that two kernels can be compared.

mod outputs;
mod races;

use std::rc::Rc;

use ir::{Array, ArrayId, ArrayKind, Graph, Op, Span, Target, Value};
use model::{Shape, Space};
use vm::{Action, Contents, Operator, Problem, Random, Region, Scalar};

use self::outputs::Output;
pub use self::outputs::{Flaw, Match, Outputs};
pub use self::races::Race;
use self::races::RaceDetector;
use super::{Parameter, Program};
use crate::diagnostic::{Error, Result};
use crate::files::SourceMap;
use crate::launch::Launch;

/// A kernel compiled to compute its results.
pub struct ValueProgram {
    program: Program,
}

/// What both kernels of a comparison are given. It is all in the terms of the original.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// As it is compiled for counting, which shows the arrays that steer it.
    pub original: &'a Program,
    pub shape: Shape,
    pub args: &'a [(String, String)],
    pub data: &'a [(String, String)],
    pub random: Random,
    /// Integers that steer the kernel always keep their given contents, since they may have to be
    /// valid indices. This keeps floats that do so too.
    pub keeps_floats: bool,
}

pub struct ValueRun {
    program: Rc<ValueProgram>,
    launch: vm::Launch,
    shape: Shape,
    races: RaceDetector,
    /// One for each of the kernel's arrays.
    outputs: Vec<Output>,
}

impl ValueProgram {
    pub(crate) fn new(
        mut graph: Graph,
        sources: &SourceMap,
        launch: Launch,
        target: Target,
    ) -> Result<Self> {
        graph.keep_values(&|span: Span| {
            let call = sources.text(span.file).get(span.range()).unwrap_or_default();
            Random::seed_of(call.split('(').next().unwrap_or_default().trim())
        });
        Program::new(graph, sources, launch, target, ir::NVCC_PASSES)
            .map(|program| Self { program })
    }

    /// `args` are this kernel's own. The original's come first, and one that neither has is random.
    pub fn start(
        self: &Rc<Self>,
        shape: Shape,
        args: &[(String, String)],
        inputs: Inputs,
    ) -> std::result::Result<ValueRun, Flaw> {
        let refused = |error: Error| Flaw::Fault(error.into_diagnostic());
        let program = &self.program;
        let args = self.arguments(args, inputs);
        let constants =
            program.constant_values(&program.constants, shape, &args).map_err(refused)?;
        let (regions, outputs) = self.arrays(inputs).map_err(refused)?;
        Ok(ValueRun {
            program: self.clone(),
            launch: vm::Launch::new(program.code.clone(), &constants, regions, shape),
            shape,
            races: RaceDetector::new(program.graph()),
            outputs,
        })
    }

    fn arguments(&self, args: &[(String, String)], inputs: Inputs) -> Vec<(String, String)> {
        let [originals, names] = [inputs.original, &self.program]
            .map(|it| it.parameters.iter().map(|it| it.name.as_str()).collect::<Vec<_>>());
        let argument = |parameter: &Parameter| {
            let name = counterpart(&parameter.name, &names, &originals);
            let shared = inputs.args.iter().find(|(given, _)| given == name);
            let given = shared.or(args.iter().find(|(given, _)| *given == parameter.name));
            let value = given.map_or_else(
                || random_argument(parameter, inputs.random.seed ^ Random::seed_of(name)),
                |(_, value)| value.clone(),
            );
            (parameter.name.clone(), value)
        };
        self.program.parameters.iter().map(argument).collect()
    }

    fn arrays(&self, inputs: Inputs) -> Result<(Vec<Region>, Vec<Output>)> {
        let original = inputs.original.graph();
        let graph = self.program.graph();
        let [originals, names] = [original, graph].map(passed_arrays);
        let mut given = inputs.original.regions(inputs.shape, inputs.args, inputs.data)?;
        let mut regions = Vec::new();
        let mut outputs = Vec::new();
        for (id, array) in graph.arrays.iter_enumerated() {
            let is_input = matches!(array.space, Space::Global | Space::Constant);
            let name = counterpart(&array.name, &names, &originals);
            let twin = original.arrays.position(|it| it.name == name && it.space == array.space);
            let twin = twin.filter(|_| is_input);
            let scalar =
                twin.map_or_else(|| number_type(graph, id), |it| number_type(original, it));
            let element = twin.map_or(&array.element, |twin| &original.arrays[twin].element);
            let is_kept = |twin: &ArrayId| {
                inputs.original.read.contains(*twin) && (inputs.keeps_floats || !scalar.is_float())
            };
            let start = self.program.arrays[id.index()].start;
            let plain = |contents| Region {
                space: array.space,
                start,
                size: self.program.sizes[id.index()],
                element_size: scalar.size(),
                element: Some(scalar),
                contents,
            };
            regions.push(match (&array.initial, twin.filter(is_kept)) {
                (Some(bytes), _) => plain(Contents::Bytes(bytes.clone())),
                (None, Some(twin)) => {
                    let taken =
                        std::mem::replace(&mut given[twin.index()], plain(Contents::Unknown));
                    Region { start, ..taken }
                }
                (None, None) if is_input => {
                    let seed = Random::seed_of(name).wrapping_mul(inputs.random.seed);
                    // Small integers would be next to nothing in a struct's float fields.
                    let is_mixed = element.scalar.is_none() && scalar == Scalar::U32;
                    let element = Some(if is_mixed { Scalar::F32 } else { scalar });
                    Region { element, ..plain(Contents::Random(Random { seed, ..inputs.random })) }
                }
                (None, None) => plain(Contents::Unknown),
            });
            outputs.push(Output::new(name, scalar, element.size));
        }
        Ok((regions, outputs))
    }
}

impl ValueRun {
    /// Runs about `fuel` warp instructions. Once the launch has finished, it gives what it wrote.
    pub fn advance(&mut self, fuel: u64) -> std::result::Result<Option<Outputs>, Flaw> {
        let program = &self.program.program;
        let outcome = self.launch.advance(fuel, &mut |issued, request| {
            let site = &program.sites[issued.site as usize];
            if site.space == Space::Global {
                // Each global array has a span of addresses to itself.
                let last = request.active_addresses().max();
                let start = program.arrays[site.array_id].start;
                let offset = last.map(|last| last.wrapping_sub(start));
                if let Some(offset) = offset.filter(|&offset| offset < model::ARRAY_SPAN) {
                    self.outputs[site.array_id]
                        .reach(offset + u64::from(request.instruction.width));
                }
            }
            self.races.watch(issued, request, site);
        });
        match outcome {
            Ok(false) => Ok(None),
            Ok(true) => Ok(Some(self.finish())),
            Err(vm::Fault { problem: Problem::Unwritten { region }, place, .. }) => {
                let graph = program.graph();
                let node = graph[Value::from_raw(place)];
                let span =
                    if let Op::Access(id) = node.op { graph.accesses[id].span } else { node.span };
                let site = program.sites.iter().find(|site| site.span == span.range());
                let array = graph.arrays[region].name.clone();
                Err(Flaw::Unwritten { array, line: site.map(|site| site.line) })
            }
            Err(fault) => Err(Flaw::Fault(program.blame.diagnostic(fault, self.shape))),
        }
    }

    /// Runs only this block of the launch.
    pub fn restrict(&mut self, block: u64) {
        self.launch.restrict(block, None);
    }

    pub fn blocks_done(&self) -> u64 {
        self.launch.blocks_done()
    }

    fn finish(&mut self) -> Outputs {
        let program = &self.program.program;
        let mut arrays = std::mem::take(&mut self.outputs);
        for id in program.graph().outputs.iter() {
            let array = &mut arrays[id.index()];
            array.changes = self.launch.changes(id.index(), array.scalar);
        }
        let mut spaces = program.arrays.iter().map(|array| array.space);
        arrays.retain(|_| spaces.next() == Some(Space::Global));
        let is_hash = |step: &vm::Step| matches!(step.action, Action::Compute(Operator::Mix, _));
        Outputs {
            arrays,
            race: self.races.worst(),
            has_atomics: program.graph().accesses.iter().any(|access| access.update.is_some()),
            has_stand_ins: program.code.steps.iter().any(is_hash),
        }
    }
}

fn passed_arrays(graph: &Graph) -> Vec<&str> {
    let is_passed = |array: &&Array| matches!(array.kind, ArrayKind::Parameter { .. });
    graph.arrays.iter().filter(is_passed).map(|array| array.name.as_str()).collect()
}

/// What the original calls one of these parameters. Renamed ones are matched by their places.
fn counterpart<'a>(name: &'a str, names: &[&str], originals: &[&'a str]) -> &'a str {
    let is_renamed =
        names.len() == originals.len() && names.iter().any(|it| !originals.contains(it));
    let place = names.iter().position(|it| *it == name).filter(|_| is_renamed);
    place.map_or(name, |place| originals[place])
}

/// The type of the numbers in an array. A struct of several types is taken as plain bits.
fn number_type(graph: &Graph, array: ArrayId) -> Scalar {
    let mut types = graph
        .accesses
        .iter()
        .filter(|access| access.extent.arrays.contains(array))
        .map(|access| graph[access.node].scalar);
    let common = types.next().filter(|first| types.all(|other| other == *first));
    let element = &graph.arrays[array].element;
    let any_bits = if element.size.is_multiple_of(4) { Scalar::U32 } else { Scalar::U8 };
    element.scalar.or(common).unwrap_or(any_bits)
}

fn random_argument(parameter: &Parameter, seed: i64) -> String {
    /// Small enough for any type, and for a shift.
    const WHOLE_VALUES: i64 = 7;
    let random = Random { seed, signed: false };
    if parameter.is_bool {
        random.element(0, Scalar::Bool).to_string()
    } else if parameter.whole {
        (2 + random.element(0, Scalar::I32) % WHOLE_VALUES).to_string()
    } else {
        Scalar::F32.to_float(random.element(0, Scalar::F32)).to_string()
    }
}
