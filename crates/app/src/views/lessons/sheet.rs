//! A page's text with its numbers. Times take a moment, so they follow the rest.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use lesson::{Lesson, Sheet};
use scenario::Problem;
use yew::prelude::*;

use crate::app::Shared;

/// The pause before each launch is timed: enough to paint the page, and to take the next press of
/// someone who is only passing through.
const PAUSE_MILLIS: u32 = 40;

#[hook]
pub fn use_sheet(lesson: &Arc<Lesson>, number: usize) -> Result<Shared<Sheet>, Problem> {
    let here = (lesson.clone(), number);
    let draft = use_memo(here.clone(), |(lesson, number)| {
        Sheet::draft(&lesson.pages[*number]).map(Shared::new)
    });
    let draft = (*draft).clone();
    // How many of a draft's launches have been timed.
    let progress = use_state(|| None::<(Shared<Sheet>, usize)>);
    let timed = match (&*progress, &draft) {
        (Some((of, timed)), Ok(draft)) if of == draft => *timed,
        _ => 0,
    };
    use_effect_with((draft.clone().ok(), timed), move |(draft, timed)| {
        let timed = *timed;
        let timer = draft.clone().filter(|draft| timed < draft.pending.len()).map(|draft| {
            Timeout::new(PAUSE_MILLIS, move || {
                // The engine keeps the estimate. The finished sheet reports any problem with it.
                _ = engine::estimate(&draft.pending[timed]);
                progress.set(Some((draft, timed + 1)));
            })
        });
        move || drop(timer)
    });
    let is_ready = draft.as_ref().is_ok_and(|draft| timed > 0 && timed == draft.pending.len());
    let finished = use_memo(is_ready.then_some(here), |here| {
        here.as_ref().map(|(lesson, number)| Sheet::of(&lesson.pages[*number]).map(Shared::new))
    });
    (*finished).clone().unwrap_or(draft)
}
