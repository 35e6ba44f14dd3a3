//! From a graph to code for the warp: only what decides an address or a branch.

mod allocate;
mod link;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use vm::{Action, Code, Operator, Probe, Register, Scalar};

use crate::graph::Indexing;
use crate::passes::branches::late_reads;
use crate::passes::liveness::{self, Liveness};
use crate::timing::{self, Effort, Probes};
use crate::{
    AccessId, ArrayId, ArraySet, Axis, Coordinate, Graph, InputId, Label, LoopId, Op, PhiInput,
    Value,
};

/// Where a constant register gets its value when a launch starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Number(i64),
    BlockDim(Axis),
    GridDim(Axis),
    Input(InputId),
    /// The pointer that the kernel is given to this array.
    Array(ArrayId),
}

/// What the requests of an access are labelled with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SitePart {
    pub site: u32,
    /// Which instruction of a split type, from 0.
    pub part: u8,
}

#[derive(Clone, Debug)]
pub struct Emitted {
    /// The place of each of its steps is the number of a node.
    pub code: Code,
    /// In the order of their registers.
    pub constants: Vec<Constant>,
    /// The arrays whose contents decide an address or a branch.
    pub deciding: ArraySet,
}

/// An address or a branch depends on this node, whose value is not modelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownValue(pub Value);

/// What a step reads or writes, until registers are given out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Operand {
    Value(Value),
    /// The whole address of an access whose contents matter.
    Address(AccessId),
    Fixed(Register),
    /// A place in the list of constants.
    Constant(u32),
}

struct Instruction {
    action: Action,
    to: Option<Operand>,
    from: Vec<Operand>,
    place: Value,
}

struct Emitter<'a> {
    graph: &'a Graph,
    live: &'a Liveness,
    probes: Probes,
    instructions: Vec<Instruction>,
    code: Code,
    constants: Vec<Constant>,
    constant_numbers: FxHashMap<Constant, u32>,
    /// The inputs of live phis, by the node that their lanes leave.
    phi_inputs: FxHashMap<Value, Vec<PhiInput>>,
}

/// `site_of` labels the requests of each access.
pub fn emit(
    graph: &Graph,
    site_of: &dyn Fn(AccessId) -> SitePart,
) -> Result<Emitted, UnknownValue> {
    run(Emitter::new(graph, &liveness::simulated(graph), Probes::default()), site_of)
}

/// Code for a sampled run, with probes that count its stretches and shorten its loops. Told which
/// inputs have values, it also follows the branches and loops that decide only arithmetic.
pub fn emit_timed(
    graph: &Graph,
    site_of: &dyn Fn(AccessId) -> SitePart,
    is_given: Option<&dyn Fn(InputId) -> bool>,
) -> Result<(Emitted, Effort), UnknownValue> {
    let live = match is_given {
        Some(is_given) => liveness::timed(graph, is_given),
        None => liveness::simulated(graph),
    };
    let (effort, probes) = timing::analyse(graph, &live, site_of);
    let mut emitter = Emitter::new(graph, &live, probes);
    emitter.code.stretches = effort.stretches.len() as u32;
    emitter.code.pacers = emitter.probes.pacers;
    emitter.code.watches = emitter.probes.watches;
    emitter.push(Action::Probe(Probe::Visit(0)), None, &[], Value::ZERO);
    Ok((run(emitter, site_of)?, effort))
}

fn run(
    mut emitter: Emitter,
    site_of: &dyn Fn(AccessId) -> SitePart,
) -> Result<Emitted, UnknownValue> {
    let Emitter { graph, live, .. } = emitter;
    let mut issued_at: FxHashMap<Value, Vec<AccessId>> = FxHashMap::default();
    // For a branch that waits for hoisted accesses, the last of them.
    let mut waits_for: FxHashMap<Value, Value> = FxHashMap::default();
    for (id, access) in graph.accesses.iter_enumerated() {
        if access.is_issued() {
            issued_at.entry(access.issued_at).or_default().push(id);
        }
        if let Some(branch) = access.before_branch {
            waits_for.insert(branch, access.node);
        }
    }

    let mut read_at: FxHashMap<Value, Vec<AccessId>> = FxHashMap::default();
    let mut is_late: IndexVec<AccessId, bool> = index_vec![false; graph.accesses.len()];
    for (id, place) in late_reads(graph, live) {
        read_at.entry(place).or_default().push(id);
        is_late[id] = true;
    }

    let mut waiting_branch = None;
    let mut is_target: IndexVec<Label, bool> = index_vec![false; graph.label_count];
    for (value, node) in graph.nodes.iter_enumerated() {
        for &id in read_at.get(&value).into_iter().flatten() {
            emitter.contents(id);
        }
        for &id in issued_at.get(&value).into_iter().flatten() {
            emitter.issue(id, site_of(id));
        }
        if let Some(branch) = waiting_branch.take_if(|branch| waits_for[branch] == value) {
            emitter.branch(branch);
        }
        match node.op {
            Op::Access(id) if is_late[id] => {}
            Op::Access(id) => emitter.contents(id),
            Op::Label(label) if is_target[label] => {
                emitter.push(Action::Land { label: label.raw(), idle: 0 }, None, &[], value);
                emitter.visit_after(value);
            }
            _ if !live.used[value] => {}
            Op::BranchUnless(_, label) => {
                is_target[label] = true;
                if waits_for.contains_key(&value) {
                    waiting_branch = Some(value);
                } else {
                    emitter.branch(value);
                }
            }
            _ => emitter.node(value)?,
        }
    }

    let Emitter { instructions, mut code, constants, .. } = emitter;
    allocate::assign_registers(&instructions, &mut code);
    link::link_idle_lanes(&mut code);
    Ok(Emitted { code, constants, deciding: live.read })
}

impl<'a> Emitter<'a> {
    fn new(graph: &'a Graph, live: &'a Liveness, probes: Probes) -> Self {
        let mut phi_inputs: FxHashMap<Value, Vec<PhiInput>> = FxHashMap::default();
        for input in graph.phi_inputs.iter().filter(|input| live.used[input.phi]) {
            phi_inputs.entry(input.from).or_default().push(*input);
        }
        // A loop that is dropped stays empty, so it takes no blame for an endless one.
        let loops = vec![1..1; graph.loop_count];
        Self {
            graph,
            live,
            probes,
            instructions: Vec::new(),
            code: Code { labels: graph.label_count as u32, loops, ..Code::default() },
            constants: Vec::new(),
            constant_numbers: FxHashMap::default(),
            phi_inputs,
        }
    }

    fn constant(&mut self, constant: Constant) -> Operand {
        Operand::Constant(*self.constant_numbers.entry(constant).or_insert_with(|| {
            self.constants.push(constant);
            self.constants.len() as u32 - 1
        }))
    }

    fn operand(&mut self, value: Value) -> Operand {
        match self.graph[value].op {
            Op::Constant(number) => self.constant(Constant::Number(number)),
            Op::Array(array) => self.constant(Constant::Array(array)),
            Op::Input(input) => self.constant(Constant::Input(input)),
            Op::Element => Operand::Fixed(vm::ELEMENT),
            Op::Coordinate(coordinate, axis) => match coordinate {
                Coordinate::ThreadIdx => Operand::Fixed(vm::THREAD_IDX + axis.index() as Register),
                Coordinate::BlockIdx => Operand::Fixed(vm::BLOCK_IDX + axis.index() as Register),
                Coordinate::BlockDim => self.constant(Constant::BlockDim(axis)),
                Coordinate::GridDim => self.constant(Constant::GridDim(axis)),
            },
            _ => Operand::Value(value),
        }
    }

    fn push(&mut self, action: Action, to: Option<Operand>, from: &[Operand], place: Value) {
        let mut from = from.to_vec();
        // The warp's fast paths look at a second operand whether or not the operator has one.
        from.resize(3, self.constant(Constant::Number(0)));
        self.instructions.push(Instruction { action, to, from, place });
    }

    fn node(&mut self, value: Value) -> Result<(), UnknownValue> {
        let node = self.graph[value];
        let result = Some(Operand::Value(value));
        let (action, to) = match node.op {
            Op::Unary(operator, _) | Op::Binary(operator, ..) => {
                (Action::Compute(operator, node.scalar), result)
            }
            Op::Copy(from) | Op::StandIn(from, _) => {
                self.copy(value, from, value);
                return Ok(());
            }
            Op::Shuffle { .. } => (Action::Shuffle, result),
            Op::Ballot(_) => (Action::Ballot, result),
            Op::Barrier => (Action::Barrier, None),
            Op::Output(_) => (Action::Output, None),
            Op::LoopStart(id) => {
                let body = self.loop_edge(value, Action::Enter(id.raw()));
                *self.steps_of(id) = body..body;
                self.visit_after(value);
                return Ok(());
            }
            Op::LoopEnd(id) => {
                let end = self.loop_edge(value, Action::Repeat(id.raw()));
                self.steps_of(id).end = end;
                return Ok(());
            }
            Op::Unknown(_) | Op::UnknownFrom(..) | Op::Variable(_) => {
                return Err(UnknownValue(value));
            }
            _ => return Ok(()),
        };
        let from: Vec<Operand> =
            self.graph.operands(value).map(|operand| self.operand(operand)).collect();
        self.push(action, to, &from, value);
        self.pace(value, &from);
        Ok(())
    }

    fn visit_after(&mut self, value: Value) {
        if let Some(&stretch) = self.probes.visits.get(&value) {
            self.push(Action::Probe(Probe::Visit(stretch)), None, &[], value);
        }
    }

    fn pace(&mut self, value: Value, from: &[Operand]) {
        if let Some(&probe) = self.probes.pacing.get(&value) {
            self.push(Action::Probe(probe), None, from, value);
        }
    }

    fn steps_of(&mut self, id: LoopId) -> &mut std::ops::Range<u32> {
        &mut self.code.loops[id.index()]
    }

    /// Gives the loop's phis their values and takes the step. Returns the number of the next step.
    fn loop_edge(&mut self, value: Value, action: Action) -> u32 {
        self.pace(value, &[]);
        for input in self.phi_inputs.remove(&value).unwrap_or_default() {
            match (action, self.probes.counters.get(&input.phi)) {
                (Action::Repeat(_), Some(&scalar)) => {
                    let phi = Operand::Value(input.phi);
                    let from = [self.operand(input.value), phi];
                    self.push(Action::Probe(Probe::Advance(scalar)), Some(phi), &from, value);
                }
                _ => self.copy(input.phi, input.value, value),
            }
        }
        self.push(action, None, &[], value);
        self.instructions.len() as u32
    }

    fn copy(&mut self, to: Value, from: Value, place: Value) {
        let from = self.operand(from);
        self.push(Action::Copy, Some(Operand::Value(to)), &[from], place);
    }

    fn branch(&mut self, branch: Value) {
        let Op::BranchUnless(condition, label) = self.graph[branch].op else { return };
        let inputs = self.phi_inputs.remove(&branch).unwrap_or_default();
        let action = Action::Branch { label: label.raw(), copies: inputs.len() as u32, idle: 0 };
        let condition = self.operand(condition);
        self.push(action, None, &[condition], branch);
        for input in inputs {
            self.copy(input.phi, input.value, branch);
        }
        self.visit_after(branch);
    }

    fn issue(&mut self, id: AccessId, SitePart { site, part }: SitePart) {
        let access = &self.graph.accesses[id];
        let action = Action::Issue(self.code.accesses.len() as u32);
        self.code.accesses.push(vm::Access {
            instruction: model::Instruction {
                cache: access.cache,
                form: access.form,
                ..model::Instruction::new(access.space, access.op, access.word.width as u8)
            },
            site,
            part,
            offset: access.word.offset,
            regions: access.extent.arrays.bits(),
            once: access.once_in.map(LoopId::raw),
        });
        // A copy's other pointer takes the place of an index, with a scale of 0.
        let indexing = match access.partner {
            Some(partner) => Indexing { base: access.base, index: partner, scale: 0 },
            None => self.graph.indexing(access.base),
        };
        let from = [
            self.operand(indexing.base),
            self.operand(indexing.index),
            self.constant(Constant::Number(indexing.scale)),
        ];
        self.push(action, None, &from, access.node);
    }

    /// Reads or writes real contents, where they matter.
    fn contents(&mut self, id: AccessId) {
        let access = &self.graph.accesses[id];
        let value = access.node;
        let scalar = self.graph[value].scalar;
        let action = match access.update {
            _ if !self.live.used[value] && !self.live.writes[value] => return,
            Some(operator) => Action::Update(operator, scalar),
            None if access.writes() => Action::Write(scalar),
            None => Action::Read(scalar),
        };
        let mut from: Vec<Operand> =
            self.graph.operands(value).map(|operand| self.operand(operand)).collect();
        if access.extent.offset != 0 {
            let offset = self.constant(Constant::Number(access.extent.offset));
            let add = Action::Compute(Operator::Add, Scalar::I64);
            self.push(add, Some(Operand::Address(id)), &[from[0], offset], value);
            from[0] = Operand::Address(id);
        }
        self.push(action, Some(Operand::Value(value)), &from, value);
    }
}
