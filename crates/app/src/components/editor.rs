//! A text area laid over a coloured copy of its text, in which an error can be underlined.

use std::ops::Range;

use figure::escape;
use yew::prelude::*;

use super::widgets::{truth, wrap};
use crate::app::App;
use crate::store::Verb;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub app: App,
    pub label: &'static str,
    /// The key that the text is the value of.
    pub name: String,
    pub value: String,
    pub underline: Option<Range<usize>>,
    pub hint: &'static str,
    /// For a whole file: what stands in the margin beside some lines, which count from 1.
    #[prop_or_default]
    pub margin: Option<Vec<(usize, Html)>>,
}

#[component]
pub fn Editor(Props { app, label, name, value, underline, hint, margin }: &Props) -> Html {
    let lines = use_memo((value.clone(), underline.clone()), |(text, underline)| paint(text, underline.as_ref()));
    let line = |(at, painted): (usize, &AttrValue)| {
        let beside = margin
            .iter()
            .flatten()
            .find(|beside| beside.0 == at + 1)
            .map(|beside| wrap("span", "margin", vec![beside.1.clone()]));
        wrap("div", "", vec![beside.unwrap_or_default(), Html::from_html_unchecked(painted.clone())])
    };
    let key = name.clone();
    let oninput = app.on(move |event: InputEvent| Verb::Adjust(key.clone(), crate::browser::value(&event)));
    let area = html! {
        <textarea aria-label={*label} value={value.clone()} placeholder={*hint} aria-invalid={truth(underline.is_some())}
            spellcheck="false" autocomplete="off" autocapitalize="off" {oninput} />
    };
    let sheet = wrap("div", "sheet", vec![area, wrap("div", "copy", lines.iter().enumerate().map(line).collect())]);
    wrap("div", if margin.is_some() { "editor file scroll" } else { "editor" }, vec![sheet])
}

/// Each line as HTML. Lines that come out the same as before are left alone in the page.
fn paint(text: &str, underline: Option<&Range<usize>>) -> Vec<AttrValue> {
    let mut classes = vec![""; text.len() + 1];
    kernel::highlight(text).into_iter().for_each(|(range, class)| classes[range].fill(class));
    // An error at a gap or at the end has no width, so it takes the character before.
    let underline = underline.map_or(0..0, |span| {
        let start = span.start.min(text.trim_end().len().saturating_sub(1));
        text.floor_char_boundary(start)..span.end.max(start + 1)
    });
    let (mut lines, mut line, mut open) = (Vec::new(), String::new(), ("", false));
    let mut run = 0;
    for (at, c) in text.char_indices().chain([(text.len(), '\n')]) {
        let look = (classes[at], underline.contains(&at));
        let ends_line = c == '\n' || c == '\r';
        if look != open || ends_line {
            let (piece, tag) = (escape(&text[run..at]), if open.1 { "mark" } else { "span" });
            line += &if open == ("", false) || piece.is_empty() {
                piece
            } else {
                format!(r#"<{tag} class="{}">{piece}</{tag}>"#, open.0)
            };
            (open, run) = (look, at + usize::from(ends_line));
        }
        if ends_line && !text[at..].starts_with("\r\n") {
            lines.push(format!(r#"<span aria-hidden="true">{}</span>"#, std::mem::take(&mut line)).into());
        }
    }
    lines
}
