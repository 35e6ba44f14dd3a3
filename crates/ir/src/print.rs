//! Graphs and warp code as text, for people who work on the compiler and for snapshot tests.

use std::fmt::{Display, Formatter, Result};

use vm::{Action, Code, Register, Scalar, Step};

use crate::passes::liveness;
use crate::{Access, ArrayKind, Constant, Disposition, Graph, Op, Value};

fn lower_case(word: impl std::fmt::Debug) -> String {
    format!("{word:?}").to_lowercase()
}

/// Every array, access and branch, and the arithmetic that a compiler would keep. Constants and the
/// other given values are written where they are used.
impl Display for Graph {
    fn fmt(&self, out: &mut Formatter) -> Result {
        for array in &self.arrays {
            write!(out, "{} {}: {}", lower_case(array.space), array.name, array.element.name)?;
            for length in &array.dimensions {
                write!(out, "[{length}]")?;
            }
            match array.kind {
                ArrayKind::Parameter { restrict: true } => writeln!(out, " restrict")?,
                _ => writeln!(out)?,
            }
        }
        let mut shown = liveness::compiled(self).runs;
        for value in self.nodes.indices().rev() {
            let op = self[value].op;
            shown[value] |= op.is_control() || matches!(op, Op::Access(_) | Op::Output(_));
            if shown[value] {
                let inputs = self.inputs_of(value).iter().map(|input| input.value);
                for operand in self.operands(value).chain(inputs) {
                    shown[operand] = true;
                }
            }
        }
        for value in self.nodes.indices() {
            if shown[value] && !self[value].op.is_given() {
                self.print_node(out, value)?;
            }
        }
        Ok(())
    }
}

impl Graph {
    /// A value as an operand of a node that works in this type.
    fn operand_text(&self, value: Value, scalar: Scalar) -> String {
        match self[value].op {
            Op::Constant(bits) if scalar.is_float() => format!("{:?}", scalar.to_float(bits)),
            Op::Constant(number) => number.to_string(),
            Op::Coordinate(coordinate, axis) => format!("{}.{}", coordinate.name(), axis.name()),
            Op::Element => "element".to_owned(),
            Op::Input(input) => format!("${}", self.inputs[input].name),
            Op::Array(array) => format!("@{}", self.arrays[array].name),
            Op::Variable(variable) => variable.to_string(),
            _ => value.to_string(),
        }
    }

    fn print_node(&self, out: &mut Formatter, value: Value) -> Result {
        let node = &self[value];
        let text = |operand: Value| self.operand_text(operand, node.scalar);
        let name = match node.op {
            Op::Access(id) => return self.print_access(out, &self.accesses[id]),
            Op::Label(label) => return writeln!(out, "{label}:"),
            Op::LoopStart(id) => return writeln!(out, "{id}:  ; {value}"),
            Op::LoopEnd(id) => return writeln!(out, "  repeat {id}  ; {value}"),
            Op::BranchUnless(Value::ZERO, label) => {
                return writeln!(out, "  jump {label}  ; {value}");
            }
            Op::BranchUnless(test, label) => {
                return writeln!(out, "  jump {label} unless {}  ; {value}", text(test));
            }
            Op::Barrier => return writeln!(out, "  barrier"),
            Op::Fence(None) => return writeln!(out, "  fence"),
            Op::Fence(Some(kept)) => return writeln!(out, "  keep {}", text(kept)),
            Op::Output(result) => return writeln!(out, "  output {}", text(result)),
            Op::Phi { .. } => {
                let inputs = self.inputs_of(value).iter();
                let inputs: Vec<String> = inputs
                    .map(|input| format!("{} from {}", text(input.value), input.from))
                    .collect();
                return writeln!(out, "  {value} = phi {}", inputs.join(", "));
            }
            Op::Unary(operator, _) | Op::Binary(operator, ..) => {
                format!("{}.{}", lower_case(operator), lower_case(node.scalar))
            }
            Op::Copy(_) => "copy".to_owned(),
            Op::StandIn(..) => "stand-in".to_owned(),
            Op::Shuffle { .. } => "shuffle".to_owned(),
            Op::Ballot(_) => "ballot".to_owned(),
            _ => "unknown".to_owned(),
        };
        let operands: Vec<String> = self.operands(value).map(text).collect();
        writeln!(out, "  {}", format!("{value} = {name} {}", operands.join(", ")).trim_end())
    }

    fn print_access(&self, out: &mut Formatter, access: &Access) -> Result {
        let scalar = self[access.node].scalar;
        let base = self.operand_text(access.base, Scalar::I64);
        let op = lower_case(access.op);
        write!(out, "  {} = {op}.{} [{base}", access.node, lower_case(scalar))?;
        if access.extent.offset != 0 {
            write!(out, " {:+}", access.extent.offset)?;
        }
        write!(out, "]")?;
        for operand in self.operands(access.node).skip(1) {
            write!(out, ", {}", self.operand_text(operand, scalar))?;
        }

        let mut notes = Vec::new();
        match access.disposition {
            Disposition::Issued => {}
            Disposition::Reused(from) => notes.push(format!("reuses {}", self.accesses[from].node)),
            Disposition::Merged(into) => notes.push(format!("in {}", self.accesses[into].node)),
            other => notes.push(lower_case(other)),
        }
        if access.word.width != access.extent.size {
            notes.push(format!("{} bytes wide", access.word.width));
        }
        if access.form != model::Form::Plain {
            notes.push(lower_case(access.form));
        }
        if access.cache != model::CacheMode::Default {
            notes.push(lower_case(access.cache));
        }
        if access.issued_at != access.node {
            notes.push(format!("sunk to {}", access.issued_at));
        }
        notes.extend(access.before_branch.map(|branch| format!("hoisted over {branch}")));
        notes.extend(access.once_in.map(|id| format!("once in {id}")));
        if notes.is_empty() { writeln!(out) } else { writeln!(out, "  ; {}", notes.join(", ")) }
    }
}

/// Warp code with the names of the graph that it came from, to be printed.
#[derive(Clone, Copy, Debug)]
pub struct Listing<'a> {
    pub graph: &'a Graph,
    pub code: &'a Code,
    pub constants: &'a [Constant],
}

impl Display for Listing<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        for (at, step) in self.code.steps.iter().enumerate() {
            writeln!(out, "{at:<3}  {}", self.step_text(step))?;
        }
        Ok(())
    }
}

impl Listing<'_> {
    fn register_text(&self, register: Register) -> String {
        let Some(number) = register.checked_sub(self.code.first_constant) else {
            let axis =
                |first: Register| crate::Axis::ALL.get(register.checked_sub(first)? as usize);
            return if let Some(axis) = axis(vm::THREAD_IDX) {
                format!("threadIdx.{}", axis.name())
            } else if let Some(axis) = axis(vm::BLOCK_IDX) {
                format!("blockIdx.{}", axis.name())
            } else {
                format!("r{register}")
            };
        };
        match self.constants[number as usize] {
            Constant::Number(number) => number.to_string(),
            Constant::BlockDim(axis) => format!("blockDim.{}", axis.name()),
            Constant::GridDim(axis) => format!("gridDim.{}", axis.name()),
            Constant::Input(input) => format!("${}", self.graph.inputs[input].name),
            Constant::Array(array) => format!("@{}", self.graph.arrays[array].name),
        }
    }

    fn step_text(&self, step: &Step) -> String {
        let to = self.register_text(step.to);
        let [a, b, c] = step.from.map(|register| self.register_text(register));
        match step.action {
            Action::Compute(operator, scalar) => {
                format!("{to} = {}.{} {a}, {b}", lower_case(operator), lower_case(scalar))
            }
            Action::Copy => format!("{to} = {a}"),
            Action::Branch { label, copies, idle } => {
                format!("jump L{label} unless {a}  ; {copies} copies, idle to {idle}")
            }
            Action::Land { label, idle } => format!("L{label}:  ; idle to {idle}"),
            Action::Enter(id) => format!("loop{id}:"),
            Action::Repeat(id) => format!("repeat loop{id}"),
            Action::Issue(number) => {
                let vm::Access { instruction, offset, site, .. } =
                    self.code.accesses[number as usize];
                format!(
                    "issue {} {} of {} bytes [{a} + {b} * {c} {offset:+}]  ; site {site}",
                    lower_case(instruction.space),
                    lower_case(instruction.op),
                    instruction.width,
                )
            }
            Action::Read(scalar) => format!("{to} = read.{} [{a}]", lower_case(scalar)),
            Action::Write(scalar) => format!("write.{} [{a}], {b}", lower_case(scalar)),
            Action::Update(operator, scalar) => {
                format!(
                    "{to} = update.{}.{} [{a}], {b}, {c}",
                    lower_case(operator),
                    lower_case(scalar)
                )
            }
            Action::Shuffle => format!("{to} = shuffle {a}, {b}"),
            Action::Ballot => format!("{to} = ballot {a}"),
            Action::Probe(probe) => format!("probe {probe:?}"),
            Action::Barrier => "barrier".to_owned(),
            Action::Output => format!("output {a}"),
        }
    }
}
