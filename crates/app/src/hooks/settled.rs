use gloo::timers::callback::Timeout;
use scenario::Scene;
use yew::prelude::*;

use crate::app::Shared;

/// Longer than the gap between two keystrokes.
const QUIET_MS: u32 = 250;

/// What is shown, or if `waits`, what was shown when it last stood still: for work that should not hold up a gesture.
#[hook]
pub fn use_settled(latest: Option<Shared<Scene>>, waits: bool) -> Option<Shared<Scene>> {
    let (settled, redraw) = (use_mut_ref(|| None), use_force_update());
    if !waits {
        settled.replace(latest.clone());
    }
    let (behind, own) = (*settled.borrow() != latest, settled.clone());
    use_effect_with(latest.filter(|_| behind), move |latest| {
        let catch_up = |latest: Shared<Scene>| {
            Timeout::new(QUIET_MS, move || {
                own.replace(Some(latest));
                redraw.force_update();
            })
        };
        let timer = latest.clone().map(catch_up);
        move || drop(timer)
    });
    settled.borrow().clone()
}
