//! Long work that is done in small steps, between which the page stays alive.

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use crate::browser::now;

/// Work between two redraws.
const SLICE_MS: f64 = 50.0;

/// While there is work, takes steps and then redraws. A step says whether there are more.
#[hook]
pub fn use_gradually(has_work: bool, step: impl Fn() -> bool + 'static) {
    let redraw = use_force_update();
    use_effect(move || {
        let slice = move || {
            let end = now() + SLICE_MS;
            while step() && now() < end {}
            redraw.force_update();
        };
        let timer = has_work.then(|| Timeout::new(0, slice));
        move || drop(timer)
    });
}
