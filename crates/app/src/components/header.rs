//! The name and the views.

use scenario::{Choice, Page};
use yew::prelude::*;

use super::widgets::{text, wrap};
use crate::app::App;
use crate::store::Verb;

pub fn header(app: &App) -> Html {
    let tab = |&(page, key, label): &(Page, &'static str, &'static str)| {
        let onclick = app.on(move |event: MouseEvent| {
            event.prevent_default();
            Verb::Go(page)
        });
        html! { <a href={format!("#view={key}")} aria-current={(page == app.view().page).then_some("page")} {onclick}>{ label }</a> }
    };
    let views = html! { <nav aria-label="Views">{ for Page::ALL.iter().map(tab) }</nav> };
    wrap("header", "", vec![text("h1", "", "Warpscope"), views])
}
