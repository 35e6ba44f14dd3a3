//! Choosing what the compiler needs: template arguments, and macros and types from missing headers.

use cuda::{Cause, Diagnostic, KernelInfo, Origin};
use scenario::Problem;

use super::{Completed, Reason, Role};
use crate::LaunchPart;
use crate::kernel::{chosen_info, compiled};

/// Values for every whole-number constant at once, should those that their names suggest not do.
const FALLBACKS: [u32; 4] = [16, 8, 4, 1];
/// A size that is fixed when the kernel is compiled is often an array's.
const FIXED_SIZE: u32 = 256;

/// Each is found by a compile that fails, so there must be an end to them.
const MAX_CONSTANTS: usize = 16;

/// The choices with which the kernel compiles, the most realistic first.
pub(super) fn choices(start: &Completed) -> Result<Vec<Completed>, Problem> {
    let mut compiling: Vec<Completed> = Vec::new();
    let mut first_refusal = None;
    for fallback in [None].into_iter().chain(FALLBACKS.map(Some)) {
        match choose(start, fallback) {
            // Every fallback would give the same again.
            Ok(choice) if choice.assumed.is_empty() => return Ok(vec![choice]),
            Ok(choice) if compiling.contains(&choice) => {}
            Ok(choice) => compiling.push(choice),
            Err(problem) => _ = first_refusal.get_or_insert(problem),
        }
    }
    match first_refusal {
        Some(problem) if compiling.is_empty() => Err(problem),
        _ => Ok(compiling),
    }
}

fn choose(start: &Completed, fallback: Option<u32>) -> Result<Completed, Problem> {
    let mut choice = start.clone();
    let value = |role: Role| match (role, fallback) {
        (Role::Type | Role::Flag, _) | (_, None) => role.usual(FIXED_SIZE),
        (_, Some(number)) => number.to_string(),
    };
    // A wrong guess at what a name is leads to errors that would only puzzle the user.
    let mut before_guessing = None;
    for _ in 0..MAX_CONSTANTS {
        let info = chosen_info(&choice.scenario)?;
        let Err(error) = compiled(&choice.scenario, &info) else { return Ok(choice) };
        let is_new =
            |(part, _): &(LaunchPart, Role)| choice.assumed.iter().all(|it| it.part != *part);
        let Some((part, role)) = lacking(&error, &info).filter(is_new) else {
            // No value of a macro would declare a function, so that is what stands in the way.
            let is_another_gap =
                matches!(&error.cause, Cause::Undeclared(name) if !name.contains("::"));
            return Err(before_guessing.filter(|_| !is_another_gap).unwrap_or(error).into());
        };
        if matches!(part, LaunchPart::Define(_)) {
            before_guessing.get_or_insert(error);
        }
        choice.assume(part, value(role), Reason::NoValue(role))?;
    }
    Err(format!("This kernel needs more than {MAX_CONSTANTS} constants that have no value.").into())
}

/// The constant whose lack of a value is the cause of an error, if that is its cause.
fn lacking(error: &Diagnostic, info: &KernelInfo) -> Option<(LaunchPart, Role)> {
    match (&error.cause, &error.origin) {
        (Cause::Missing, Origin::Argument(name)) => {
            let parameter = info.template_parameters.iter().find(|it| it.name == *name)?;
            let role = if parameter.is_type { Role::Type } else { Role::of_number(name) };
            Some((LaunchPart::TemplateArgument(name.clone()), role))
        }
        (Cause::Undeclared(name), _) => {
            Some((LaunchPart::Define(name.clone()), Role::of_undeclared(name)?))
        }
        _ => None,
    }
}
