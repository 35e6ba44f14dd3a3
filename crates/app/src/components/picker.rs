//! A button that asks for files.

use store::TextFile;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::hooks::use_text_files;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: &'static str,
    #[prop_or_default]
    pub multiple: bool,
    pub onread: Callback<Vec<TextFile>>,
}

#[component]
pub fn Picker(Props { label, multiple, onread }: &Props) -> Html {
    let read = use_text_files(onread.clone());
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        read.emit(input.files());
        // Or choosing the same file again, once it has been edited, would be no change.
        input.set_value("");
    };
    html! {
        <label class="file-picker">
            { *label }
            <input type="file" class="unseen" multiple={*multiple} {onchange} />
        </label>
    }
}
