use gloo::events::{EventListener, EventListenerOptions};
use model::Generation;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::app::App;
use crate::store::Verb;

/// The keys that work anywhere on the page outside a field.
#[hook]
pub fn use_shortcuts(app: &App) {
    let latest = use_mut_ref(|| app.clone());
    *latest.borrow_mut() = app.clone();
    use_effect_with((), move |_| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&gloo::utils::document(), "keydown", options, move |event| {
            let app = latest.borrow().clone();
            if event.dyn_ref().is_some_and(|event| press(&app, event)) {
                event.prevent_default();
            }
        });
        move || drop(listener)
    });
}

/// Acts on a key, and says whether it meant anything.
fn press(app: &App, event: &KeyboardEvent) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let within = |selector: &str| target.as_ref().is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))));
    if event.default_prevented()
        || event.ctrl_key()
        || event.meta_key()
        || event.alt_key()
        || within("input, select, textarea, dialog")
    {
        return false;
    }
    let scenario = app.scenario();
    let nudge = |key: &str, value: i64| app.send(Verb::Adjust(key.into(), value.to_string()));
    match event.key().as_str() {
        "ArrowRight" | "ArrowLeft" if !within(".scroll") => drop(app.step(event.key() == "ArrowRight")),
        "k" => app.toggle_play(),
        "]" | "[" if scenario.is_strided() => {
            nudge("stride", scenario.stride + if event.key() == "]" { 1 } else { -1 })
        }
        "." | "," if scenario.is_strided() => {
            nudge("offset", (scenario.offset + if event.key() == "." { 1 } else { -1 }).max(0))
        }
        key => match key.parse::<usize>().ok().and_then(|number| Generation::ALL.get(number.checked_sub(1)?)) {
            Some(&generation) => {
                app.send(Verb::Replace { versus: false, scenario: scenario.on(generation.into()).into() })
            }
            None => return false,
        },
    }
    true
}
