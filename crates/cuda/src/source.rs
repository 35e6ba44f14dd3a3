//! A file of CUDA: its kernels, and how its host code launches them.

use std::ops::Range;

use ir::{FileId, Span, Target};
use model::{Capability, Gpu};
use rustc_hash::FxHashMap;

use crate::diagnostic::{Cause, Diagnostic, Error, Origin, Result};
use crate::files::SourceMap;
use crate::host::{FoundLaunch, Host, HostVariable};
use crate::launch::Launch;
use crate::lower;
use crate::number::Number;
use crate::paste::{Guess, Paste, Repair};
use crate::program::{Program, ValueProgram};
use crate::resolve::{Budget, Callee, Chosen, Definitions, Resolver, Scope};
use crate::rewrite::Rewriter;
use crate::spelling::suggestion;
use crate::syntax::ast::{Side, TemplateParameterKind};
use crate::syntax::{Environment, Unit, parse_file, parse_template_argument, read_paste};
use crate::types::Argument;

/// How many kernels a message lists.
const LISTED_KERNELS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct KernelInfo {
    /// With its namespaces if another kernel has the same name, and if that is not enough, with a
    /// number after it, as in `copy(2)`.
    pub name: String,
    pub span: Range<usize>,
    /// The names of its template parameters.
    pub template: Vec<String>,
    pub template_parameters: Vec<TemplateParameter>,
    /// The launch that it is compiled for: at first, the earliest whose grid is known.
    pub launch: Option<Launch>,
    /// Every distinct launch, in the order in which they are made.
    pub launches: Vec<Launch>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TemplateParameter {
    pub name: String,
    pub is_type: bool,
}

/// What a kernel's name stands for.
enum Definition {
    Parsed {
        callee: Callee,
        full_name: String,
    },
    /// Not even its parameters could be parsed.
    Unparsed(Error),
}

pub struct Source {
    sources: SourceMap,
    paste: Option<Paste>,
    gpu: Gpu,
    device: Definitions,
    /// The file as the host's compiler reads it, if that differs.
    host: Option<Definitions>,
    kernels: Vec<KernelInfo>,
    /// One for each of `kernels`.
    definitions: Vec<Definition>,
    /// What is wrong in device code and around launches. A kernel that needs none of it can still
    /// be compiled.
    pub errors: Vec<Diagnostic>,
}

impl Source {
    /// Reads a file that has no headers.
    pub fn parse(text: &str, capability: Capability) -> Self {
        Self::read(text, capability, Environment { files: &Vec::new(), defines: &[] })
    }

    /// Reads a file as nvcc would for a GPU, whose properties its host code may ask for.
    pub fn read(text: &str, gpu: impl Into<Gpu>, environment: Environment) -> Self {
        let gpu = gpu.into();
        let mut sources = SourceMap::new(text);
        let paste = read_paste(text);
        let mut parse = |device| {
            paste
                .as_ref()
                .map_err(Clone::clone)
                .and_then(|it| parse_file(it, &mut sources, device, environment))
        };
        let unit = parse(Some(gpu.capability))
            .unwrap_or_else(|error| Unit { errors: vec![error], ..Unit::default() });
        let host =
            (unit.depends_on_device && unit.has_launches).then(|| parse(None).ok()).flatten();
        let mut source = Self {
            errors: unit.errors.iter().map(|error| sources.diagnostic(error.clone())).collect(),
            sources,
            paste: paste.ok(),
            gpu,
            device: Definitions::new(unit),
            host: host.map(Definitions::new),
            kernels: Vec::new(),
            definitions: Vec::new(),
        };
        source.list_kernels();
        let found = source.run_host(&[]);
        for at in 0..source.kernels.len() {
            let launches = source.launches_of(at, &found);
            let kernel = &mut source.kernels[at];
            kernel.launch =
                launches.iter().find(|it| it.grid.is_some()).or(launches.first()).cloned();
            kernel.launches = launches;
        }
        source
    }

    fn list_kernels(&mut self) {
        let resolver = Resolver::new(&self.device, Budget::default(), lower::evaluate);
        let is_kernel = |callee: &Callee| {
            let function = &callee.function;
            function.side == Side::Kernel
                && !function.is_only_declared()
                && !function.is_specialisation()
        };
        let mut found: Vec<(Span, String, Definition)> = Vec::new();
        for callee in resolver.free_functions().filter(is_kernel) {
            let full_name = resolver.qualified_name(&callee);
            found.push((
                callee.function.path.span,
                callee.function.name().to_string(),
                Definition::Parsed { callee, full_name },
            ));
        }
        for unparsed in &self.device.unit.unparsed {
            if let Some(name) = &unparsed.kernel {
                found.push((
                    name.span,
                    name.text.to_string(),
                    Definition::Unparsed(unparsed.error.clone()),
                ));
            }
        }
        // The file's own kernels come before those of its headers.
        found.sort_by_key(|(span, ..)| *span);

        let mut uses = FxHashMap::<String, usize>::default();
        for (_, name, _) in &found {
            *uses.entry(name.clone()).or_default() += 1;
        }
        let mut taken = FxHashMap::<String, usize>::default();
        for (span, mut name, definition) in found {
            let mut template_parameters = Vec::new();
            if let Definition::Parsed { callee, full_name } = &definition {
                if uses[&name] > 1 {
                    name.clone_from(full_name);
                }
                template_parameters.extend(callee.function.template_parameters().iter().map(
                    |it| TemplateParameter {
                        name: it.name.to_string(),
                        is_type: matches!(it.kind, TemplateParameterKind::Type),
                    },
                ));
            }
            let count = *taken.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            self.kernels.push(KernelInfo {
                name: if count > 1 { format!("{name}({count})") } else { name },
                span: self.sources.range_in_source(span),
                template: template_parameters.iter().map(|it| it.name.clone()).collect(),
                template_parameters,
                launch: None,
                launches: Vec::new(),
            });
            self.definitions.push(definition);
        }
    }

    fn run_host(&self, overrides: &[(HostVariable, Number)]) -> Vec<FoundLaunch> {
        Host { definitions: self.host.as_ref().unwrap_or(&self.device), gpu: self.gpu, overrides }
            .launches()
    }

    fn launches_of(&self, kernel: usize, found: &[FoundLaunch]) -> Vec<Launch> {
        let Definition::Parsed { callee, full_name } = &self.definitions[kernel] else {
            return Vec::new();
        };
        let is_defined_at = |span: Span| {
            self.definitions.iter().any(|it| match it {
                Definition::Parsed { callee, .. } => callee.function.path.span == span,
                Definition::Unparsed(_) => false,
            })
        };
        // The host may have seen only a prototype, or another arm of an `#if`.
        let is_its = |launch: &&FoundLaunch| {
            launch.name == *full_name
                && (launch.definition == callee.function.path.span
                    || !is_defined_at(launch.definition))
        };
        let placed = |found: &FoundLaunch| {
            let in_source = Span::new(FileId::MAIN, self.sources.range_in_source(found.site));
            Launch { line: self.sources.line(in_source), ..found.launch.clone() }
        };
        found.iter().filter(is_its).map(placed).collect()
    }

    pub fn kernels(&self) -> &[KernelInfo] {
        &self.kernels
    }

    /// How the text differed from plain CUDA.
    pub fn repairs(&self) -> &[Repair] {
        self.paste.as_ref().map_or(&[], Paste::repairs)
    }

    /// What bare statements use without declaring, and what it was taken to be.
    pub fn guesses(&self) -> &[Guess] {
        self.paste.as_ref().map_or(&[], Paste::guesses)
    }

    /// The names that decided an `#if` by being undefined, though a missing header may define them.
    pub fn doubtful_macros(&self) -> Vec<String> {
        self.device.unit.doubtful_macros.iter().map(ToString::to_string).collect()
    }

    /// The kernel of this name; with no name, the first that is launched, or else the first.
    pub fn kernel(&self, name: Option<&str>) -> std::result::Result<&KernelInfo, Diagnostic> {
        let all = || self.kernels.iter();
        let found = match name {
            Some(name) => all().find(|kernel| kernel.name == name).or_else(|| {
                all().find(|kernel| kernel.name.rsplit("::").next() == name.rsplit("::").next())
            }),
            None => all().find(|kernel| kernel.launch.is_some()).or(all().next()),
        };
        found.ok_or_else(|| {
            let error = match (self.errors.first(), name) {
                (_, Some(name)) if !self.kernels.is_empty() => {
                    let names = || all().map(|kernel| kernel.name.as_str());
                    let listed: Vec<&str> = names().take(LISTED_KERNELS).collect();
                    let hint = suggestion(name, names())
                        .unwrap_or(format!("this file has {}", listed.join(", ")));
                    Error::new(
                        Cause::Missing,
                        Span::default(),
                        format!("there is no kernel called `{name}`"),
                    )
                    .with_hint(hint)
                }
                (Some(error), _) => return error.clone(),
                (None, _) => Error::new(Cause::Missing, Span::default(), "there is no kernel here")
                    .with_hint("paste a function that is marked `__global__`"),
            };
            error.about(Origin::Launch).into_diagnostic()
        })
    }

    fn number_of(&self, kernel: &KernelInfo) -> Option<usize> {
        self.kernels.iter().position(|known| known.name == kernel.name)
    }

    /// One of a kernel's launches, had the host variables behind these arguments held their values.
    /// So a grid that is computed from `n` follows a new `n`.
    pub fn launch(
        &self,
        kernel: &KernelInfo,
        number: usize,
        args: &[(String, String)],
    ) -> Option<Launch> {
        let launch = kernel.launches.get(number)?;
        let mut overrides = Vec::new();
        for (name, variable) in &launch.origins {
            let typed = args
                .iter()
                .find(|(given, _)| given == name)
                .and_then(|(_, text)| Number::parse(text));
            let changed = typed.filter(|typed| !launch.values.contains(&(name.clone(), *typed)));
            // A variable that feeds two arguments, as the side of a square does, is left alone if
            // they are given different values.
            let is_shared = |(other, same): &(String, HostVariable)| {
                same == variable
                    && args
                        .iter()
                        .any(|(given, text)| given == other && Number::parse(text) != typed)
            };
            if !launch.origins.iter().any(is_shared) {
                overrides.extend(changed.map(|number| (variable.clone(), number)));
            }
        }
        if overrides.is_empty() {
            return Some(launch.clone());
        }
        let again = self.launches_of(self.number_of(kernel)?, &self.run_host(&overrides));
        let same_place = again.iter().skip(number).chain(&again).find(|it| it.line == launch.line);
        Some(same_place.unwrap_or(launch).clone())
    }

    /// `template` has the text of each template argument. Those that it leaves out or blank are
    /// the launch's, or else the defaults.
    pub fn compile(
        &self,
        kernel: &KernelInfo,
        template: &[String],
        target: Target,
    ) -> std::result::Result<Program, Diagnostic> {
        self.compile_with(kernel, template, target, ir::NVCC_PASSES)
    }

    /// The kernel with every access issued, even those that have no effect.
    pub fn compile_whole(
        &self,
        kernel: &KernelInfo,
        template: &[String],
        target: Target,
    ) -> std::result::Result<Program, Diagnostic> {
        self.compile_with(kernel, template, target, &[ir::Pass::ChooseCache, ir::Pass::Merge])
    }

    fn compile_with(
        &self,
        kernel: &KernelInfo,
        template: &[String],
        target: Target,
        passes: &[ir::Pass],
    ) -> std::result::Result<Program, Diagnostic> {
        let launch = kernel.launch.clone().unwrap_or_default();
        self.lower(kernel, template, &launch, false)
            .and_then(|graph| Program::new(graph, &self.sources, launch, target, passes))
            .map_err(|error| self.sources.diagnostic(error))
    }

    /// The same, as code that also computes what the kernel writes.
    pub fn compile_with_values(
        &self,
        kernel: &KernelInfo,
        template: &[String],
        target: Target,
    ) -> std::result::Result<ValueProgram, Diagnostic> {
        let launch = kernel.launch.clone().unwrap_or_default();
        self.lower(kernel, template, &launch, true)
            .and_then(|graph| ValueProgram::new(graph, &self.sources, launch, target))
            .map_err(|error| self.sources.diagnostic(error))
    }

    /// `None` if the kernel's body is not in the user's own text, as CUDA.
    pub fn rewriter<'a>(
        &'a self,
        kernel: &KernelInfo,
        template: &'a [String],
        shape: model::Shape,
    ) -> Option<Rewriter<'a>> {
        let Definition::Parsed { callee, .. } = &self.definitions[self.number_of(kernel)?] else {
            return None;
        };
        // New lines of CUDA would not fit in among these.
        let foreign = [Repair::Margins, Repair::HostString, Repair::OpenCl, Repair::Statements];
        if self.repairs().iter().any(|repair| foreign.contains(repair)) {
            return None;
        }
        let text = self.sources.text(FileId::MAIN);
        let items = &self.device.unit.items;
        Rewriter::new(text, items, &callee.function, template, shape)
    }

    fn lower(
        &self,
        kernel: &KernelInfo,
        template: &[String],
        launch: &Launch,
        keeps_values: bool,
    ) -> Result<ir::Graph> {
        let callee = match self.number_of(kernel).map(|at| &self.definitions[at]) {
            Some(Definition::Parsed { callee, .. }) => callee,
            Some(Definition::Unparsed(error)) => return Err(error.clone()),
            None => {
                return Err(Error::invalid(Span::default(), "there is no such kernel")
                    .about(Origin::Launch));
            }
        };
        let mut broken = self.device.unit.broken_launches.iter();
        if let Some((_, error)) = broken.find(|(name, _)| name == callee.function.name()) {
            return Err(error.clone());
        }
        let resolver = Resolver::new(&self.device, Budget::default(), lower::evaluate);
        let chosen = self.instantiate(&resolver, callee, template, launch)?;
        lower::kernel(&resolver, &chosen, self.gpu, keeps_values)
    }

    fn instantiate(
        &self,
        resolver: &Resolver,
        callee: &Callee,
        template: &[String],
        launch: &Launch,
    ) -> Result<Chosen> {
        let function = &callee.function;
        let parameters = function.template_parameters();
        if template.len() > parameters.len() && !parameters.is_empty() {
            let message =
                format!("`{}` has only {} template parameters", function.name(), parameters.len());
            return Err(Error::invalid(Span::default(), message).about(Origin::Launch));
        }
        let mut known = Vec::new();
        for (at, parameter) in parameters.iter().enumerate() {
            let origin = Origin::Argument(parameter.name.to_string());
            let launched = launch.template.get(at).map(String::as_str);
            let text = template
                .get(at)
                .map(|text| text.trim())
                .filter(|text| !text.is_empty())
                .or(launched);
            known.push(match text {
                // A struct of the host's own reading of the file is not the device's.
                Some(_) if text == launched && self.host.is_none() => {
                    launch.template_arguments.get(at).cloned()
                }
                Some(text) => Some(
                    self.typed_argument(resolver, &callee.scope, text)
                        .map_err(|error| error.about(origin))?,
                ),
                None if parameter.default.is_some()
                    || matches!(parameter.kind, TemplateParameterKind::Unsupported(_)) =>
                {
                    None
                }
                None => {
                    let kind = if matches!(parameter.kind, TemplateParameterKind::Type) {
                        "a type"
                    } else {
                        "a number"
                    };
                    let message =
                        format!("the template parameter `{}` needs {kind}", parameter.name);
                    return Err(Error::new(Cause::Missing, Span::default(), message)
                        .with_hint(
                            "give the kernel's template arguments, or paste the line that \
                         launches it",
                        )
                        .about(origin));
                }
            });
        }
        resolver.instantiate_kernel(callee, known)
    }

    fn typed_argument(&self, resolver: &Resolver, scope: &Scope, text: &str) -> Result<Argument> {
        if let Some(number) = Number::parse(text) {
            return Ok(Argument::Value(number.into()));
        }
        resolver.template_argument(scope, &parse_template_argument(text, &self.device.unit.names)?)
    }
}
