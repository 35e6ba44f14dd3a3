//! Parsing and compiling, each done once for as long as the text stays the same.

use std::rc::Rc;

use cuda::{Diagnostic, Environment, Header, KernelInfo, Launch, Program, Source, Target};
use model::Gpu;
use scenario::{Scenario, Values};

use super::{BoundKernel, pinned};
use crate::recent::Recent;

/// One for each generation, and a few for the macros that are tried.
const SOURCES_KEPT: usize = 12;
/// Enough for a kernel on every generation, and for the other kernels of its file.
const PROGRAMS_KEPT: usize = 32;

/// Enough for each size that is tried for a kernel.
const LAUNCHES_KEPT: usize = 12;

/// All that a parsed source depends on.
#[derive(PartialEq)]
struct Input {
    text: String,
    headers: Values,
    defines: Values,
    /// Host code may ask for the card's properties.
    gpu: Gpu,
}

/// All that a compiled program depends on.
#[derive(PartialEq)]
struct Recipe {
    input: Input,
    kernel: KernelInfo,
    template: Vec<String>,
    target: Target,
}

/// All that a run of the host code with typed arguments depends on.
#[derive(PartialEq)]
struct Rerun {
    input: Input,
    kernel: String,
    call: usize,
    args: Values,
}

type Compiled = Result<Rc<Program>, Diagnostic>;

thread_local! {
    static PARSED: Recent<Input, Rc<Source>> = const { Recent::new(SOURCES_KEPT) };
    static RERUN: Recent<Rerun, Option<Launch>> = const { Recent::new(LAUNCHES_KEPT) };
    static COMPILED: Recent<Recipe, Compiled> = const { Recent::new(PROGRAMS_KEPT) };
}

impl Input {
    fn of(scenario: &Scenario) -> Self {
        let kernel = scenario.kernel().cloned().unwrap_or_default();
        Self {
            text: kernel.source,
            headers: kernel.headers,
            defines: kernel.defines,
            gpu: scenario.gpu,
        }
    }

    fn parse(&self) -> Source {
        let header = |(path, text): (&str, &str)| Header { path: path.into(), text: text.into() };
        let files: Vec<Header> = self.headers.iter().map(header).collect();
        let environment = Environment { files: &files, defines: self.defines.as_pairs() };
        Source::read(&self.text, self.gpu, environment)
    }
}

/// The scenario's source as its GPU's compiler reads it, errors and all. An access has an empty
/// one.
pub fn parsed(scenario: &Scenario) -> Rc<Source> {
    PARSED.with(|recent| recent.get(Input::of(scenario), || Rc::new(Input::of(scenario).parse())))
}

/// The name of the kernel that the scenario would run.
pub fn chosen_kernel(scenario: &Scenario) -> Option<String> {
    let chosen = scenario.kernel()?.name.as_deref();
    Some(parsed(scenario).kernel(chosen).ok()?.name.clone())
}

/// One of a kernel's launches, had the host code held the scenario's arguments.
pub(super) fn relaunch(scenario: &Scenario, kernel: &KernelInfo, call: usize) -> Option<Launch> {
    let args = scenario.args.clone();
    let key = Rerun { input: Input::of(scenario), kernel: kernel.name.clone(), call, args };
    let run = || parsed(scenario).launch(kernel, call, scenario.args.as_pairs());
    RERUN.with(|recent| recent.get(key, run))
}

pub(super) fn compile(scenario: &Scenario, kernel: &KernelInfo, template: &[String]) -> Compiled {
    let target = target_of(scenario);
    let recipe = Recipe {
        input: Input::of(scenario),
        kernel: kernel.clone(),
        template: template.to_vec(),
        target,
    };
    let compile = || parsed(scenario).compile(kernel, template, target).map(Rc::new);
    COMPILED.with(|recent| recent.get(recipe, compile))
}

/// The kernel with no access dropped.
pub(crate) fn compiled_whole(scenario: &Scenario, kernel: &BoundKernel) -> Option<Program> {
    // An assumed macro or type may be what lets it compile.
    let source = parsed(&pinned(scenario));
    source.compile_whole(&kernel.info, &kernel.template, target_of(scenario)).ok()
}

fn target_of(scenario: &Scenario) -> Target {
    Target { capability: scenario.gpu.capability, cache: scenario.cache }
}
