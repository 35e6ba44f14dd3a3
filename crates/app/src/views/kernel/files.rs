//! The files that a kernel comes from: a source, and the headers that it includes.

use scenario::Change;
use store::Verb;
use yew::prelude::*;

use crate::app::Props;
use crate::components::Picker;
use crate::components::widgets::SignButton;

#[component]
pub fn FilePicker(Props { app }: &Props) -> Html {
    html! { <Picker label="Open files…" multiple=true onread={app.on(Verb::OpenFiles)} /> }
}

/// The headers that came with the source.
#[component]
pub fn Headers(Props { app }: &Props) -> Html {
    let Some(kernel) = app.scenario().kernel().filter(|kernel| !kernel.headers.is_empty()) else {
        return Html::default();
    };
    html! {
        <ul class="headers" aria-label="Headers">
            for name in kernel.headers.names() {
                <li>
                    <code>{ name }</code>
                    <SignButton
                        sign="×"
                        name={format!("Remove {name}")}
                        onclick={app.sends(Change::Header { name: name.into(), text: None })}
                    />
                </li>
            }
        </ul>
    }
}
