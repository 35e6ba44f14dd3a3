//! The coloured copy of an editor's text.

use std::ops::Range;

use figure::escape;
use yew::AttrValue;

#[derive(Clone, Copy, Default, PartialEq)]
struct Look {
    class: &'static str,
    tint: &'static str,
    underlined: bool,
}

/// Some bytes of the text, and the class that gives them a background.
pub type Tint = (Range<usize>, &'static str);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Language {
    #[default]
    Cuda,
    Lesson,
}

fn colour_cuda(text: &str, classes: &mut [&'static str]) {
    for (range, class) in cuda::highlight(text) {
        classes[range].fill(class.css_class());
    }
}

fn colour_lesson(text: &str, classes: &mut [&'static str]) {
    let mut start = 0;
    let mut in_code = false;
    for line in text.split_inclusive('\n') {
        let classes = &mut classes[start..start + line.len()];
        start += line.len();
        let key = line.split_once(':').map(|(key, _)| key);
        if line.trim_start().starts_with("```") {
            in_code = !in_code;
            classes.fill("comment");
        } else if in_code {
            colour_cuda(line, classes);
        } else if line.trim_start().starts_with('#') {
            classes.fill("heading");
        } else if let Some(key) = key.filter(|key| key.bytes().all(|c| c.is_ascii_lowercase())) {
            classes[..=key.len()].fill("keyword");
        }
    }
}

/// Each line as HTML. Lines that come out the same as before are left alone in the page.
pub fn lines(
    text: &str,
    language: Language,
    tints: &[Tint],
    underline: Option<&Range<usize>>,
) -> Vec<AttrValue> {
    let mut classes = vec![""; text.len() + 1];
    match language {
        Language::Cuda => colour_cuda(text, &mut classes),
        Language::Lesson => colour_lesson(text, &mut classes),
    }
    let mut grounds = vec![""; text.len() + 1];
    for (range, class) in tints {
        grounds.get_mut(range.clone()).unwrap_or_default().fill(class);
    }
    // An error at a gap or at the end has no width, so it takes the character before.
    let underline = underline.map_or(0..0, |span| {
        let start = span.start.min(text.trim_end().len().saturating_sub(1));
        text.floor_char_boundary(start)..span.end.max(start + 1)
    });

    let mut lines = Vec::new();
    let mut line = String::new();
    let mut open = Look::default();
    let mut run_start = 0;
    for (at, c) in text.char_indices().chain([(text.len(), '\n')]) {
        let look =
            Look { class: classes[at], tint: grounds[at], underlined: underline.contains(&at) };
        let is_break = c == '\n' || c == '\r';
        if look != open || is_break {
            line += &piece(&text[run_start..at], open);
            open = look;
            run_start = if is_break { at + 1 } else { at };
        }
        if is_break && !text[at..].starts_with("\r\n") {
            lines.push(format!(r#"<span aria-hidden="true">{line}</span>"#).into());
            line.clear();
        }
    }
    lines
}

fn piece(text: &str, look: Look) -> String {
    let text = escape(text);
    if look == Look::default() || text.is_empty() {
        return text;
    }
    let tag = if look.underlined { "mark" } else { "span" };
    format!(r#"<{tag} class="{} {}">{text}</{tag}>"#, look.class, look.tint)
}
