//! The address bar and the state, kept the same in both directions.

use gloo::events::EventListener;
use store::{Record, Verb};
use yew::prelude::*;

use super::deferred::use_deferred;
use crate::app::App;
use crate::browser::address;

/// Browsers refuse a page that rewrites its address on every frame of a drag.
const PAUSE_MS: u32 = 120;

#[hook]
pub fn use_history(app: &App) {
    let pending = use_deferred();
    // Not an effect: two changes in one frame are two entries.
    use_memo(app.state().clone(), |state| match app.store.record {
        Record::Opened => pending.cancel(),
        // An embed shares its history with the deck around it, whose Back must stay the deck's.
        Record::Push if state.view.embed => {
            pending.cancel();
            address::replace(&state.link());
        }
        Record::Push => {
            // The entry that is being left must hold the end of its gesture.
            pending.flush();
            address::push(&state.link());
        }
        Record::Replace => {
            let state = state.clone();
            pending.schedule(PAUSE_MS, move || address::replace(&state.link()));
        }
    });
    // After the push, so that Back finds the view that was left where it was.
    use_memo(app.view().page, |_| {
        if app.store.record == Record::Push {
            gloo::utils::window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    });
    let store = app.store.dispatcher();
    use_memo((), move |()| {
        EventListener::new(&gloo::utils::window(), "hashchange", move |_| {
            pending.cancel();
            store.dispatch(Verb::Open(address::link(), address::arrival()));
        })
    });
}
