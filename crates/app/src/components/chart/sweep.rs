//! When a chart's numbers are worked out. They are those of the scenario on screen, or there are
//! none.

use std::cell::RefCell;

use engine::{Sweep, Viewpoint};
use gloo::timers::callback::Timeout;
use scenario::{Chart, Page, Problem};
use store::Verb;
use yew::prelude::*;

use crate::app::{App, Shared};
use crate::browser::now;
use crate::hooks::use_settled;

/// A chart that is swept and drawn in this time keeps up with a drag.
const LIVE_MS: f64 = 4.0;
/// One that takes no longer than this still follows a lone click at once.
const PROMPT_MS: f64 = 40.0;
/// Changes that come closer together than this are a drag, or typing.
const GESTURE_MS: f64 = 300.0;
/// A long launch has found its worst access by this time.
const PIN_AFTER_MS: u32 = 1000;

pub enum Swept {
    Ready(Shared<Sweep>),
    Failed(Problem),
    /// For a drag or typing to pause. The last sweep may fill the menus, but its numbers are stale.
    Waiting(Option<Shared<Sweep>>),
}

/// What has been learnt of the chart's cost, and of the user's pace.
#[derive(Default)]
pub struct Pace {
    /// The time that the plot last took to draw.
    pub drawing_ms: f64,
    /// The times of the last two sweeps. One alone may have been held up by something else.
    times: [Option<f64>; 2],
    last_change: Option<(f64, Chart)>,
    last_sweep: Option<Shared<Sweep>>,
}

impl Pace {
    /// Notes a change, and says whether its sweep can be made at once.
    fn admits(&mut self, chart: &Chart) -> bool {
        let time = now();
        let Some((before, chosen)) = self.last_change.replace((time, chart.clone())) else {
            return true;
        };
        let sweeping_ms = self.times.into_iter().flatten().reduce(f64::min).unwrap_or_default();
        let cost = sweeping_ms + self.drawing_ms;
        let is_alone = time - before > GESTURE_MS;
        chosen != *chart || cost <= LIVE_MS || (is_alone && cost <= PROMPT_MS)
    }
}

#[hook]
pub fn use_sweep(app: &App, pace: &RefCell<Pace>) -> Swept {
    let scenario = app.scenario();
    let chart = &app.view().chart;
    let selection = Viewpoint::of(app.state(), app.counts.as_deref()).selection;
    // The key stays the same while the scenario moves along the axis, which only moves the mark.
    let key = Shared(use_memo((Sweep::key(scenario, chart), selection, chart.clone()), |_| ()));
    let is_admitted = use_memo(key.clone(), |_| pace.borrow_mut().admits(chart));
    let is_due = use_settled(&key) || *is_admitted;
    let swept = use_memo((key, is_due), |_| {
        is_due.then(|| {
            let start = now();
            let sweep = Sweep::of(scenario, selection, chart).map(Shared::new);
            let mut pace = pace.borrow_mut();
            pace.times = [pace.times[1], Some(now() - start)];
            pace.last_sweep = sweep.as_ref().ok().cloned();
            sweep
        })
    });
    match &*swept {
        Some(Ok(sweep)) => Swept::Ready(sweep.clone()),
        Some(Err(problem)) => Swept::Failed(problem.clone()),
        None => Swept::Waiting(pace.borrow().last_sweep.clone()),
    }
}

/// The verb that makes the kernel's access on show the chosen one, if none is chosen yet.
pub fn pin(app: &App) -> Option<Verb> {
    let warp = &app.scene.as_ref()?.warp.requests;
    let follows_the_worst = warp.source.is_some() && app.view().selection.site.is_none();
    follows_the_worst.then(|| Verb::Pin(warp.position.selection()))
}

/// Keeps a kernel's chart on one access, though another may become the worst as an argument
/// changes.
#[hook]
pub fn use_pinned_access(app: &App) {
    // A lesson's page says for itself which access it shows.
    let verb = pin(app).filter(|_| app.view().page == Page::Kernel);
    let position = app.scene.as_ref().map(|scene| scene.warp.requests.position);
    let is_counted = app.counts.as_ref().is_some_and(|counts| counts.is_final);
    let store = app.store.dispatcher();
    use_effect_with((verb.is_some(), position, is_counted), move |_| {
        let delay = if is_counted { 0 } else { PIN_AFTER_MS };
        let timer = verb.map(|verb| Timeout::new(delay, move || store.dispatch(verb)));
        move || drop(timer)
    });
}
