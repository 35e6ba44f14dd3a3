//! An idea with its edits made, in the kernel and in the code that launches it.

use cuda::rewrite::{Relaunch, apply_edits};
use model::Shape;
use scenario::{Kernel, Scenario};

use super::ideas::Idea;
use crate::{BoundKernel, parsed, pinned};

pub struct Attempt {
    pub idea: Idea,
    pub scenario: Scenario,
    /// Its launch, if that has to change.
    pub new_shape: Option<Shape>,
    pub edits_launch: bool,
}

impl Attempt {
    /// `None` if the result does not compile, or is not launched as it should be.
    pub fn of(before: &Scenario, mut idea: Idea) -> Option<Self> {
        let original = BoundKernel::of(before).ok()?;
        let relaunch = idea.rewrite.relaunch;
        let source = parsed(before);
        let rewriter = source.rewriter(&original.info, &original.template, original.shape)?;
        let launch_edits = rewriter.relaunch_edits(relaunch).filter(|_| !idea.kind.is_advice());
        let edits_launch = launch_edits.is_some();
        idea.rewrite.edits.extend(launch_edits.into_iter().flatten());

        let kernel = before.kernel()?;
        let text = apply_edits(&kernel.source, &idea.rewrite.edits)?;
        let mut scenario = before.with(Kernel { source: text, ..kernel.clone() });
        if relaunch != Relaunch::Same && !(edits_launch && original.is_launched_by_code()) {
            let shape = relaunch.apply(original.shape);
            scenario.args = pinned(before).args;
            scenario.grid = Some(shape.grid);
            scenario.block = Some(shape.block);
        }
        // The host code is run again, and so shows whether its edits do what was meant.
        let edited = BoundKernel::of(&scenario).ok()?;
        let is_sound = relaunch.allows(original.shape, edited.shape)
            && edited
                .whole_arguments()
                .iter()
                .all(|(name, value)| original.args.get(name) == Some(value))
            && parsed(&scenario).errors.len() <= source.errors.len();
        let new_shape = (relaunch != Relaunch::Same).then_some(edited.shape);
        is_sound.then_some(Self { idea, scenario, new_shape, edits_launch })
    }
}
