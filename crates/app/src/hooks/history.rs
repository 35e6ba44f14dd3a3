use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use yew::prelude::*;

use crate::app::App;
use crate::browser::address;
use crate::store::{Record, Verb};

/// Browsers refuse a page that rewrites its address on every frame of a drag.
const PAUSE_MS: u32 = 120;

/// Keeps the address bar and the state the same, in both directions.
#[hook]
pub fn use_history(app: &App) {
    let store = app.store.clone();
    use_effect_with(store.state.clone(), move |state| {
        // An embed shares its history with the deck around it, whose back button must stay the deck's.
        let new_entry = store.record == Record::Push && !state.view.embed;
        let state = state.clone();
        let write = move || address::write(&state.link(), new_entry);
        let pending = match store.record {
            Record::Opened => None,
            Record::Push => {
                write();
                None
            }
            Record::Replace => Some(Timeout::new(PAUSE_MS, write)),
        };
        move || drop(pending)
    });
    let store = app.store.dispatcher();
    use_effect_with((), move |_| {
        let listener = EventListener::new(&gloo::utils::window(), "hashchange", move |_| {
            store.dispatch(Verb::Open(address::link()))
        });
        move || drop(listener)
    });
}
