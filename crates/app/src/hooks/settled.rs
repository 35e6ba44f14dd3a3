use gloo::timers::callback::Timeout;
use yew::prelude::*;

use crate::app::{Shared, Shown};

/// Longer than the gap between two keystrokes.
const QUIET_MS: u32 = 250;

/// What is shown, or if `waits`, what was shown when it last stood still: for work that should not hold up typing.
#[hook]
pub fn use_settled(latest: Option<Shared<Shown>>, waits: bool) -> Option<Shared<Shown>> {
    let settled = use_state_eq(|| None);
    let setter = settled.setter();
    use_effect_with(latest.clone().filter(|_| waits), move |latest| {
        let latest = latest.clone();
        let timer = latest.is_some().then(|| Timeout::new(QUIET_MS, move || setter.set(latest)));
        move || drop(timer)
    });
    if waits { Option::clone(&settled) } else { latest }
}
