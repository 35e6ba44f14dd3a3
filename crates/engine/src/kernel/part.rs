//! The parts of a launch that can be typed, given by the host code, or assumed.

use scenario::settings::{ARG, BLOCK, DATA, DEFINE, GRID, TEMPLATE};
use scenario::{Change, Problem, Scenario, dimensions};
use words::quoted;

use super::{chosen_info, kernel_of, parsed};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LaunchPart {
    Grid,
    Block,
    /// The whole list of template arguments.
    Template,
    TemplateArgument(String),
    /// A scalar argument, or a variable of the host code.
    Arg(String),
    /// The contents of an array.
    Data(String),
    Define(String),
}

impl LaunchPart {
    /// The user's own name for it, or else its key.
    pub fn name(&self) -> &str {
        match self {
            Self::Grid => GRID.key,
            Self::Block => BLOCK.key,
            Self::Template => TEMPLATE.key,
            Self::TemplateArgument(name)
            | Self::Arg(name)
            | Self::Data(name)
            | Self::Define(name) => name,
        }
    }

    /// The change that typing this text for it makes to a scenario. A blank text takes it away.
    pub fn change(&self, scenario: &Scenario, text: &str) -> Result<Change, Problem> {
        match self {
            Self::Grid => GRID.read(text),
            Self::Block => BLOCK.read(text),
            Self::Template => TEMPLATE.read(text),
            Self::TemplateArgument(name) => with_template_argument(scenario, name, text),
            Self::Arg(name) => Ok(ARG.read(name, text)),
            Self::Data(name) => Ok(DATA.read(name, text)),
            Self::Define(name) => Ok(DEFINE.read(name, text)),
        }
    }

    /// What the user typed for it. This needs no kernel that compiles.
    pub fn typed_in(&self, scenario: &Scenario) -> Option<String> {
        let kernel = scenario.kernel()?;
        match self {
            Self::Grid => Some(dimensions(scenario.grid?, ", ")),
            Self::Block => Some(dimensions(scenario.block?, ", ")),
            Self::Template | Self::TemplateArgument(_) => {
                let source = parsed(scenario);
                let info = source.kernel(kernel.name.as_deref());
                self.in_template(info.map_or(&[], |info| &info.template), &kernel.template)
            }
            Self::Arg(name) => scenario.args.get(name).map(str::to_owned),
            Self::Data(name) => kernel.data.get(name).map(str::to_owned),
            Self::Define(name) => kernel.defines.get(name).map(str::to_owned),
        }
    }

    /// One argument of a template list, or the whole of it.
    pub(super) fn in_template(&self, parameters: &[String], list: &[String]) -> Option<String> {
        let text = match self {
            Self::TemplateArgument(name) => {
                list.get(parameters.iter().position(|it| it == name)?)?.clone()
            }
            _ => list.join(", "),
        };
        Some(text).filter(|text| !text.is_empty())
    }

    pub(crate) fn set(&self, scenario: &mut Scenario, text: &str) -> Result<(), Problem> {
        scenario.change(self.change(scenario, text)?)
    }
}

/// The list with one argument changed. Earlier places that nobody typed are left blank.
fn with_template_argument(scenario: &Scenario, name: &str, text: &str) -> Result<Change, Problem> {
    let info = chosen_info(scenario)?;
    let at = info.template.iter().position(|parameter| parameter == name);
    let at =
        at.ok_or_else(|| format!("{} has no template parameter {}.", info.name, quoted(name)))?;
    let mut template = kernel_of(scenario)?.template.clone();
    template.resize(template.len().max(at + 1), String::new());
    template[at] = text.trim().to_owned();
    while template.last().is_some_and(String::is_empty) {
        template.pop();
    }
    Ok(Change::Template(template))
}
