//! A scenario's kernel: compiled once, with its launch merged from typed values, the host code and
//! assumptions.

mod compile;
mod part;

use std::rc::Rc;

pub(crate) use compile::compiled_whole;
pub use compile::{chosen_kernel, parsed};
use cuda::{Diagnostic, KernelInfo, Launch, Parameter, Program, Run};
use model::Shape;
pub use part::LaunchPart;
use scenario::{Kernel, Problem, Scenario, Values, dimensions};
use words::counted;

use crate::Assumption;
use crate::assume::{complete, doubts};
use crate::stream::{MAX_SAMPLED_THREADS, check_shape};

/// Where a part of the launch got its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    Typed,
    HostCode,
    Assumed,
    /// It has none, and needs none.
    Nowhere,
}

/// A typed value that takes the place of another in the host code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Override {
    pub part: LaunchPart,
    pub typed: String,
    pub in_code: String,
}

/// Something that decides an address or a branch, and has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Missing {
    Scalar(String),
    Contents(String),
}

/// A compiled kernel with its launch. This is the one place where typed values meet the host
/// code's.
pub struct BoundKernel {
    pub info: KernelInfo,
    pub program: Rc<Program>,
    pub template: Vec<String>,
    pub shape: Shape,
    /// The typed and the assumed arguments, over those of the host code.
    pub args: Values,
    pub data: Values,
    /// Those assumptions that a typed value replaces. [`assumptions`](crate::assumptions) has all.
    pub assumed: Vec<Assumption>,
    /// The scenario as the user gave it.
    typed: Scenario,
    host: Launch,
    host_args: Values,
}

impl BoundKernel {
    /// The kernel as the page and `explain` run it, with a value assumed for whatever has none.
    pub fn of(scenario: &Scenario) -> Result<Self, Problem> {
        let mut kernel = match Self::as_given(scenario) {
            Ok(kernel) if kernel.is_complete() => kernel,
            _ => {
                let completed = complete(scenario)?;
                let kernel = Self::as_given(&completed.scenario)?;
                Self { assumed: completed.assumed, typed: scenario.clone(), ..kernel }
            }
        };
        let doubts = doubts(&kernel);
        kernel.assumed.extend(doubts.into_iter().filter(Assumption::can_be_typed));
        Ok(kernel)
    }

    /// The kernel with nothing assumed. A launch that nobody gave is one block of one warp.
    pub(crate) fn as_given(scenario: &Scenario) -> Result<Self, Problem> {
        let info = chosen_info(scenario)?;
        let program = compiled(scenario, &info)?;
        let launch = info.launch.clone().unwrap_or_default();
        let written = call_of(scenario, &info)?.map(|call| &info.launches[call]);
        // A typed argument is told from the one in the code, though the launch has followed it.
        let was_typed = |(name, _): &(&str, &str)| scenario.args.get(name).is_some();
        let mut host_args = values_of(&launch);
        host_args.extend(written.map(values_of).unwrap_or_default().iter().filter(was_typed));
        let one_warp = Shape::default();
        Ok(Self {
            program,
            template: given_template(scenario, &info),
            shape: Shape {
                grid: scenario.grid.or(launch.grid).unwrap_or(one_warp.grid),
                block: scenario.block.or(launch.block).unwrap_or(one_warp.block),
            },
            args: host_args.iter().chain(scenario.args.iter()).collect(),
            data: kernel_of(scenario)?.data.clone(),
            assumed: Vec::new(),
            typed: scenario.clone(),
            info,
            host: launch,
            host_args,
        })
    }

    pub(crate) fn is_complete(&self) -> bool {
        let is_given = |part| self.provenance(&part) != Provenance::Nowhere;
        is_given(LaunchPart::Grid) && is_given(LaunchPart::Block) && self.missing().is_empty()
    }

    pub fn start(&self) -> Result<Run, Problem> {
        check_shape(self.typed.gpu, self.shape, MAX_SAMPLED_THREADS)?;
        self.start_as(self.shape)
    }

    /// Starts it with another launch, which may be larger than one that could be counted.
    pub(crate) fn start_as(&self, shape: Shape) -> Result<Run, Problem> {
        self.typed.gpu.check(Shape { grid: [1; 3], ..shape })?;
        Ok(self.program.start(shape, self.args.as_pairs(), self.data.as_pairs())?)
    }

    pub fn provenance(&self, part: &LaunchPart) -> Provenance {
        if self.typed(part).is_some() {
            Provenance::Typed
        } else if self.assumed.iter().any(|assumption| assumption.part == *part) {
            Provenance::Assumed
        } else if self.in_code(part).is_some() {
            Provenance::HostCode
        } else {
            Provenance::Nowhere
        }
    }

    /// Whether its grid and its block both come from the host code.
    pub fn is_launched_by_code(&self) -> bool {
        let is_in_code = |part| self.provenance(part) == Provenance::HostCode;
        is_in_code(&LaunchPart::Grid) && is_in_code(&LaunchPart::Block)
    }

    /// What the user typed for a part.
    pub fn typed(&self, part: &LaunchPart) -> Option<String> {
        part.typed_in(&self.typed)
    }

    /// What the host code gives for a part, as it would be typed.
    pub fn in_code(&self, part: &LaunchPart) -> Option<String> {
        match part {
            LaunchPart::Grid => Some(dimensions(self.host.grid?, ", ")),
            LaunchPart::Block => Some(dimensions(self.host.block?, ", ")),
            LaunchPart::Template | LaunchPart::TemplateArgument(_) => {
                part.in_template(&self.info.template, &self.host.template)
            }
            LaunchPart::Arg(name) => self.host_args.get(name).map(str::to_owned),
            LaunchPart::Data(_) | LaunchPart::Define(_) => None,
        }
    }

    /// The typed values that differ from the host code's.
    pub fn overrides(&self) -> Vec<Override> {
        let args = self.typed.args.names().map(|name| LaunchPart::Arg(name.to_owned()));
        let parts = [LaunchPart::Grid, LaunchPart::Block, LaunchPart::Template];
        let differing = |part: LaunchPart| {
            let typed = self.typed(&part)?;
            let in_code = self.in_code(&part)?;
            (typed != in_code).then_some(Override { part, typed, in_code })
        };
        parts.into_iter().chain(args).filter_map(differing).collect()
    }

    /// What has no value, not even an assumed one.
    pub fn missing(&self) -> Vec<Missing> {
        let scalars = self.deciding().filter(|scalar| self.args.get(&scalar.name).is_none());
        let arrays = self.program.deciding.iter().filter(|name| self.data.get(name).is_none());
        let scalars = scalars.map(|scalar| Missing::Scalar(scalar.name.clone()));
        scalars.chain(arrays.cloned().map(Missing::Contents)).collect()
    }

    /// The whole-number arguments that decide something and have a value.
    pub fn whole_arguments(&self) -> Values {
        let whole = self.deciding().filter(|scalar| scalar.whole);
        whole.filter_map(|scalar| Some((&scalar.name, self.args.get(&scalar.name)?))).collect()
    }

    fn deciding(&self) -> impl Iterator<Item = &Parameter> {
        self.program.parameters.iter().filter(|parameter| parameter.decides)
    }

    /// Its scenario with the launch and every assumption written out, as if they had been typed.
    fn pinned(&self) -> Result<Scenario, Problem> {
        let mut scenario = self.typed.clone();
        for assumption in &self.assumed {
            assumption.part.set(&mut scenario, &assumption.value)?;
        }
        // With its launch typed the host code is not run again, so what it worked out goes in too.
        let deciding = self.deciding().filter_map(|it| Some((&it.name, self.args.get(&it.name)?)));
        scenario.args.extend(deciding);
        scenario.grid = Some(self.shape.grid);
        scenario.block = Some(self.shape.block);
        Ok(scenario)
    }
}

/// The scenario with its kernel's launch and assumptions held still, so that one thing at a time
/// can be varied.
pub fn pinned(scenario: &Scenario) -> Scenario {
    BoundKernel::of(scenario)
        .and_then(|kernel| kernel.pinned())
        .unwrap_or_else(|_| scenario.clone())
}

/// The scenario for a caller that must guess nothing: a missing value is an error, and a launch
/// that nobody gave is one block of one warp.
pub fn unassuming(scenario: &Scenario) -> Result<Scenario, Problem> {
    if scenario.kernel().is_none() {
        return Ok(scenario.clone());
    }
    let kernel = BoundKernel::as_given(scenario)?;
    if let Some(guess) = parsed(scenario).guesses().first() {
        let message = format!("`{}` is not declared. Put the statements in a kernel.", guess.name);
        return Err(message.into());
    }
    // This says which value is missing, if one is.
    kernel.start()?;
    let mut given = scenario.clone();
    if kernel.host.grid.is_none() {
        given.grid = Some(kernel.shape.grid);
    }
    if kernel.host.block.is_none() {
        given.block = Some(kernel.shape.block);
    }
    Ok(given)
}

fn kernel_of(scenario: &Scenario) -> Result<&Kernel, Problem> {
    scenario.kernel().ok_or_else(|| "This is a single access, not a kernel.".into())
}

/// The chosen kernel, with the chosen launch as the typed arguments make it.
pub(crate) fn chosen_info(scenario: &Scenario) -> Result<KernelInfo, Problem> {
    let mut info = parsed(scenario).kernel(kernel_of(scenario)?.name.as_deref())?.clone();
    if let Some(call) = call_of(scenario, &info)? {
        let written = info.launches[call].clone();
        // Where the whole launch is typed, the host code has only its arrays to work out again.
        let is_launch_typed = scenario.grid.is_some() && scenario.block.is_some();
        info.launch = if scenario.args.is_empty() || is_launch_typed && !written.has_formulas() {
            Some(written)
        } else if is_launch_typed {
            compile::relaunch(scenario, &info, call).map(|again| written.with_contents_of(again))
        } else {
            compile::relaunch(scenario, &info, call)
        };
    }
    Ok(info)
}

/// The place of the chosen launch, or else of the first whose grid is known.
pub(crate) fn call_of(scenario: &Scenario, info: &KernelInfo) -> Result<Option<usize>, Problem> {
    let count = info.launches.len();
    match kernel_of(scenario)?.call {
        Some(call) if call < count => Ok(Some(call)),
        Some(call) => {
            let launches = counted(count as u64, "launch");
            Err(format!(
                "There is no call {}: the host code has {launches} of {}.",
                call + 1,
                info.name
            )
            .into())
        }
        None if count == 0 => Ok(None),
        None => Ok(Some(info.launches.iter().position(|it| it.grid.is_some()).unwrap_or(0))),
    }
}

fn values_of(launch: &Launch) -> Values {
    launch.values.iter().map(|(name, value)| (name, value.to_string())).collect()
}

/// The typed template arguments, and the host code's where those are blank or left out.
fn given_template(scenario: &Scenario, info: &KernelInfo) -> Vec<String> {
    let mut template = info.launch.as_ref().map(|it| it.template.clone()).unwrap_or_default();
    let typed = scenario.kernel().map_or(&[][..], |kernel| &kernel.template);
    template.resize(template.len().max(typed.len()), String::new());
    for (argument, typed) in template.iter_mut().zip(typed).filter(|(_, it)| !it.is_empty()) {
        argument.clone_from(typed);
    }
    template
}

pub(crate) fn compiled(scenario: &Scenario, info: &KernelInfo) -> Result<Rc<Program>, Diagnostic> {
    compile::compile(scenario, info, &given_template(scenario, info))
}
