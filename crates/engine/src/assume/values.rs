//! Choosing scalars and contents, and with them a launch.

use scenario::Problem;

use super::launch::{is_linear, with_launches};
use super::trial::{Best, Fitness};
use super::{Completed, Contents, Reason, Role};
use crate::{BoundKernel, LaunchPart, Missing};

/// Sizes to try in turn, until a launch is quick to count. A lone array may be long; where
/// there are several sizes, they are likely the edges of a matrix.
const LENGTHS: &[u32] = &[1 << 20, 1 << 16, 1024, 256, 64, 16];
const EDGES: &[u32] = &[1024, 256, 64, 16];
/// How many contents each array has to choose from.
const CONTENTS: usize = 3;

/// Tries values for a kernel that compiles, until one choice is good enough.
pub(super) fn search(start: &Completed, best: &mut Best) -> Result<(), Problem> {
    let kernel = BoundKernel::as_given(&start.scenario)?;
    let missing = kernel.missing();
    let is_size =
        |gap: &&Missing| matches!(gap, Missing::Scalar(name) if role(&kernel, name) == Role::Size);
    let sizes_missing = missing.iter().filter(is_size).count();
    let lacks_contents = missing.iter().any(|gap| matches!(gap, Missing::Contents(_)));

    let axes = kernel.program.axes();
    let sizes = match sizes_missing {
        0 => &EDGES[..1],
        1 if is_linear(axes) => LENGTHS,
        _ => EDGES,
    };
    for (at, &size) in sizes.iter().enumerate() {
        let can_shrink = at + 1 < sizes.len();
        for contents in 0..if lacks_contents { CONTENTS } else { 1 } {
            let values = fill(start, &kernel, size, contents)?;
            // With these values the host code may take another path, on which more is unknown.
            let values = fill(&values, &BoundKernel::as_given(&values.scenario)?, size, contents)?;
            let fitness = with_launches(&values, axes, can_shrink, best)?;
            if best.is_settled() {
                return Ok(());
            }
            // Tamer contents would mend a fault, but would not make the work less.
            if fitness == Fitness::Slow {
                break;
            }
        }
    }
    Ok(())
}

fn role(kernel: &BoundKernel, scalar: &str) -> Role {
    let parameter = kernel.program.parameters.iter().find(|it| it.name == scalar);
    parameter.map_or(Role::Unknown, Role::of_parameter)
}

fn fill(
    start: &Completed,
    kernel: &BoundKernel,
    size: u32,
    contents: usize,
) -> Result<Completed, Problem> {
    let mut choice = start.clone();
    for gap in kernel.missing() {
        match gap {
            Missing::Scalar(name) => {
                let role = role(kernel, &name);
                choice.assume(LaunchPart::Arg(name), role.usual(size), Reason::NoValue(role))?;
            }
            Missing::Contents(name) => {
                let kind = Contents::of(&name);
                let formula = kind.candidates()[contents].to_owned();
                choice.assume(LaunchPart::Data(name), formula, Reason::NoContents(kind))?;
            }
        }
    }
    Ok(choice)
}
