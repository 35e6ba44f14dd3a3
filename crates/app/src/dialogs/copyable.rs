//! A text, with a button that copies it.

use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub text: AttrValue,
    /// What to do with it.
    pub advice: &'static str,
    #[prop_or("Copy")]
    pub button: &'static str,
    /// Warnings about it.
    #[prop_or_default]
    pub children: Html,
}

/// What came of the last press of the button, and the text that it was about.
#[derive(PartialEq)]
struct Copied {
    text: AttrValue,
    worked: bool,
}

#[component]
pub fn Copyable(Props { text, advice, button, children }: &Props) -> Html {
    let copied = use_state_eq(|| None::<Copied>);
    let area = use_node_ref();
    let advice = match copied.as_ref().filter(|copied| copied.text == *text) {
        Some(Copied { worked: true, .. }) => "Copied.",
        Some(_) => "The browser would not copy. The text is selected: press Ctrl+C.",
        None => advice,
    };
    let onclick = {
        let area = area.clone();
        let text = text.clone();
        move |_| {
            copied.set(Some(Copied { text: text.clone(), worked: crate::browser::copy(&area) }));
        }
    };
    html! {
        <>
            <textarea ref={area} readonly=true rows="4" aria-label="Text to copy" value={text} />
            { children.clone() }
            <div class="outcome">
                <button type="button" class="primary" {onclick}>{ *button }</button>
                <span class="caption" aria-live="polite">{ advice }</span>
            </div>
        </>
    }
}
