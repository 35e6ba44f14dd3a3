//! A text area laid over a coloured copy of its text. The caret, selection and undo are the
//! browser's.

mod indent;
mod paint;
mod undo;

use std::cell::Cell;
use std::ops::Range;

use gloo::timers::callback::Timeout;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDocument, HtmlElement, HtmlTextAreaElement};
use yew::prelude::*;

pub use self::paint::Language;
use self::undo::Words;

thread_local! {
    /// The label of a field that is to take the caret as soon as it is drawn.
    static AWAITED: Cell<Option<&'static str>> = const { Cell::new(None) };
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: &'static str,
    pub value: AttrValue,
    pub oninput: Callback<String>,
    pub underline: Option<Range<usize>>,
    pub hint: &'static str,
    /// For a whole file: what stands in the margin beside some lines, which count from 1.
    #[prop_or_default]
    pub margin: Option<Vec<(usize, Html)>>,
    /// The line to mark and bring into view, from 1.
    #[prop_or_default]
    pub line: Option<usize>,
    #[prop_or_default]
    pub language: Language,
    /// Where these overlap, the later one shows.
    #[prop_or_default]
    pub tints: Vec<paint::Tint>,
}

/// What the user last did in the field.
#[derive(Clone, Copy, Default, PartialEq)]
enum Activity {
    /// Nothing yet, or Escape: Tab moves on, so that the field never traps the keyboard.
    #[default]
    Passing,
    Editing,
    Pasted,
}

#[component]
pub fn Editor(props: &Props) -> Html {
    let area = use_node_ref();
    let marked = use_node_ref();
    let activity = use_mut_ref(Activity::default);
    let words = use_memo((), |_| Words::default());
    let looks = (props.value.clone(), props.tints.clone(), props.underline.clone());
    let painted = use_memo(looks, |(text, tints, underline)| {
        paint::lines(text, props.language, tints, underline.as_ref())
    });

    use_effect_with((area.clone(), props.value.clone()), |(area, value)| {
        // Setting the value moves the caret and empties the undo stack, so typed text is left
        // alone.
        let value = value.replace("\r\n", "\n").replace('\r', "\n");
        if let Some(area) = area.cast::<HtmlTextAreaElement>()
            && area.value() != value
        {
            area.set_value(&value);
        }
    });
    use_effect_with(props.label, |&label| {
        if AWAITED.get() == Some(label) {
            focus_editor(label, None);
        }
    });
    use_effect_with(props.line, {
        let marked = marked.clone();
        let activity = activity.clone();
        move |_| {
            // Half-typed code has errors all over it; the view stays with the caret.
            let line =
                marked.cast::<HtmlElement>().filter(|_| *activity.borrow() != Activity::Editing);
            // After a paste the browser scrolls to the caret, so this has to come later.
            let timer = line.map(|line| Timeout::new(0, move || scroll_to(&line)));
            move || drop(timer)
        }
    });

    let oninput = {
        let activity = activity.clone();
        props.oninput.reform(move |event: InputEvent| {
            let area: HtmlTextAreaElement = event.target_unchecked_into();
            let pasted = event.input_type() == "insertFromPaste";
            activity.replace(if pasted { Activity::Pasted } else { Activity::Editing });
            words.follow(&event, &area);
            area.value()
        })
    };
    let is_file = props.margin.is_some();
    let onkeydown = {
        let activity = activity.clone();
        Callback::from(move |event: KeyboardEvent| match event.key().as_str() {
            "Tab" if is_file && *activity.borrow() != Activity::Passing => {
                event.prevent_default();
                indent::apply(&event.target_unchecked_into(), event.shift_key());
            }
            "Tab" | "Shift" => {}
            "Escape" => _ = activity.replace(Activity::Passing),
            _ => _ = activity.replace(Activity::Editing),
        })
    };
    let note = |now: Activity| {
        let activity = activity.clone();
        Callback::from(move |()| _ = activity.replace(now))
    };

    let line = |(number, painted): (usize, &AttrValue)| {
        let beside = props.margin.iter().flatten().find(|(line, _)| *line == number);
        let is_marked = props.line == Some(number);
        let node = if is_marked { marked.clone() } else { NodeRef::default() };
        html! {
            <div ref={node} class={is_marked.then_some("marked")}>
                { Html::from_html_unchecked(painted.clone()) }
                if let Some((_, costs)) = beside {
                    <span class="margin">{ costs.clone() }</span>
                }
            </div>
        }
    };
    html! {
        <div class={classes!("editor", is_file.then_some("file"))}>
            <div class="sheet">
                <textarea
                    ref={area}
                    aria-label={props.label}
                    aria-description={is_file.then_some("Tab indents. Press Escape, then Tab, to \
                        move on.")}
                    aria-invalid={props.underline.is_some().to_string()}
                    placeholder={props.hint}
                    wrap={if props.language == Language::Lesson { "soft" } else { "off" }}
                    spellcheck="false"
                    autocomplete="off"
                    autocapitalize="off"
                    {oninput}
                    {onkeydown}
                    onpointerdown={note(Activity::Editing).reform(drop)}
                    onblur={note(Activity::Passing).reform(drop)}
                />
                <div class="copy">{ for (1..).zip(painted.iter()).map(line) }</div>
            </div>
        </div>
    }
}

/// Scrolls the editor, and not the page around it, until a line shows.
fn scroll_to(line: &HtmlElement) {
    let Ok(Some(editor)) = line.closest(".editor") else { return };
    let top = line.offset_top();
    let shown =
        editor.scroll_top()..editor.scroll_top() + editor.client_height() - line.offset_height();
    if !shown.contains(&top) {
        editor.set_scroll_top(top - editor.client_height() / 2);
    }
}

/// Puts the caret in the field with this label, at a byte of its text or else at the end. A field
/// that is about to appear takes it then.
pub fn focus_editor(label: &'static str, place: Option<(&str, usize)>) {
    let found =
        gloo::utils::document().query_selector(&format!(r#"textarea[aria-label="{label}"]"#));
    let Ok(Some(area)) = found else { return AWAITED.set(Some(label)) };
    AWAITED.set(None);
    let area: HtmlTextAreaElement = area.unchecked_into();
    let caret = match place {
        Some((text, byte)) => {
            let before = text[..text.floor_char_boundary(byte)].replace("\r\n", "\n");
            before.encode_utf16().count() as u32
        }
        None => area.text_length(),
    };
    _ = area.set_selection_range(caret, caret);
    _ = area.focus();
    let marked =
        area.parent_element().and_then(|sheet: Element| sheet.query_selector("mark").ok()?);
    if let Some(marked) = marked {
        crate::browser::scroll_into_view(&marked);
    }
}

/// Edits the focused field as the keyboard would. It is the only way to edit that undo can reverse.
fn command(name: &str, text: &str) -> bool {
    let document: HtmlDocument = gloo::utils::document().unchecked_into();
    document.exec_command_with_show_ui_and_value(name, false, text) == Ok(true)
}
