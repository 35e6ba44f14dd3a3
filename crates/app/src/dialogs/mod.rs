//! The dialogs that the header opens.

mod copyable;
mod export;
mod hand_in;
mod hand_out;
mod keys;
mod share;
mod snippets;

use store::{Dialog, Verb};
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use crate::app::Props;
use crate::components::widgets::{Options, Switch};

/// One `<dialog>` serves them all. The browser traps the focus in it, and gives the focus back.
#[component]
pub fn Dialogs(Props { app }: &Props) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), app.store.dialog.is_some()), |(node, open)| {
        match node.cast::<HtmlDialogElement>() {
            Some(dialog) if *open => _ = dialog.show_modal(),
            Some(dialog) => dialog.close(),
            None => {}
        }
    });
    let content = app.store.dialog.map(|dialog| match dialog {
        Dialog::Share => ("Share", html! { <share::Share app={app.clone()} /> }),
        Dialog::Export => ("Export", html! { <export::Export app={app.clone()} /> }),
        Dialog::HandOut => ("Hand out", html! { <hand_out::HandOut app={app.clone()} /> }),
        Dialog::HandIn => ("Save answers", html! { <hand_in::HandIn app={app.clone()} /> }),
        Dialog::Keys => ("Keys", html! { <keys::Keys /> }),
    });
    let title = content.as_ref().map(|(title, _)| *title);
    html! {
        <dialog ref={node} aria-label={title} oncancel={app.sends(Verb::Dialog(None))}>
            if let Some((title, body)) = content {
                <div class="sheet">
                    <div class="bar">
                        <h2>{ title }</h2>
                        <button type="button" onclick={app.sends(Verb::Dialog(None))}>
                            { "Close" }
                        </button>
                    </div>
                    { body }
                </div>
            }
        </dialog>
    }
}

/// A name for a file that every system allows.
pub fn file_name(title: &str, extension: &str) -> String {
    const MOST_WORDS: usize = 12;
    let words = title.split(|letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).take(MOST_WORDS).collect();
    let stem = if words.is_empty() { "lesson".into() } else { words.join("-") };
    format!("{}.{extension}", stem.to_ascii_lowercase())
}

/// A row of buttons under its name.
fn row(label: &'static str, buttons: Html) -> Html {
    html! {
        <div class="group">
            <span class="caption">{ label }</span>
            <div class="bar" role="group" aria-label={label}>{ buttons }</div>
        </div>
    }
}

/// A row of buttons, of which one is pressed.
fn one_of<T: Clone + PartialEq + 'static>(
    label: &'static str,
    options: Options<T>,
    current: T,
    onpick: Callback<T>,
) -> Html {
    html! {
        <div class="group">
            <span class="caption">{ label }</span>
            <Switch<T> {label} {options} {current} {onpick} />
        </div>
    }
}
