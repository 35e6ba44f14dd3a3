use scenario::{Flow, Focus, Problem, Selection, Stage, State};
use yew::prelude::*;

use super::Launch;
use crate::app::{Shared, Shown};

/// The selected warp of the scenario, or the last good one and what is wrong now.
#[hook]
pub fn use_shown(state: &State, launch: &Launch) -> (Option<Shared<Shown>>, Option<Problem>) {
    crate::browser::crash::remember(state);
    let worst = || launch.report.as_ref().and_then(|report| report.worst_site());
    let selection = Selection { site: state.view.selection.site.or_else(worst), ..state.view.selection };
    // The traffic through the caches is an answer too.
    let stage = if state.view.hide { Stage::Warp } else { state.view.stage };
    let latest = use_memo((state.scenario.clone(), selection, stage), |(scenario, selection, stage)| {
        let focus = Focus::of(scenario, *selection)?;
        let flow = (*stage == Stage::Caches && !focus.trace.is_banked())
            .then(|| Flow::of(scenario, &focus.sample))
            .transpose()?;
        Ok::<_, Problem>(Shared::new(Shown { scenario: scenario.clone(), focus, flow }))
    });
    let good = use_mut_ref(|| None::<Shared<Shown>>);
    let mut good = good.borrow_mut();
    match &*latest {
        Ok(shown) => *good = Some(shown.clone()),
        // An access is no stand-in for a kernel, nor the other way round.
        Err(_) => *good = good.take().filter(|old| old.scenario.source.is_some() == state.scenario.source.is_some()),
    }
    (good.clone(), latest.as_ref().as_ref().err().cloned())
}
