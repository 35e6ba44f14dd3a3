//! The least that a Yew page can do: the floor against which `./run bench` times the first picture.

use yew::prelude::*;

#[component]
fn Empty() -> Html {
    html! { <main>{ "Empty" }</main> }
}

fn main() {
    yew::Renderer::<Empty>::new().render();
}
