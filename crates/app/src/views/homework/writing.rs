//! The lesson editor: the text, its mistakes, and beside it the page that the caret is on.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use lesson::{Checker, Fault, Lesson, title_of};
use scenario::{LessonSource, Mode};
use store::{Dialog, Verb};
use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;
use words::counted;
use yew::prelude::*;

use super::lessons_at_hand;
use crate::app::{App, Props};
use crate::browser::{self, files};
use crate::components::widgets::{Menu, Table, with_code};
use crate::components::{Editor, Language, Picker, focus_editor};
use crate::dialogs::file_name;
use crate::hooks::{use_gradually, use_settled};
use crate::views::lessons::LessonPage;

const LABEL: &str = "Lesson text";
/// The most mistakes listed at once.
const LISTED: usize = 3;

const FORMAT: [(&str, &str); 11] = [
    ("# Title, ## Page", "The lesson's title, and the start of each page"),
    ("set: gpu=9.0&stride=2", "The page's scenario, as in any link to this site"),
    ("figure: code, picture", "Also data, layouts, caches, dram, counters, chart or time"),
    ("controls: stride, offset", "Also index, args, type, op, cache or gpu"),
    ("{sectors stride=4}", "A number from the model. Also wavefronts, moved, wanted or used"),
    ("[sector], *stress*", "A term that explains itself, and stressed words"),
    ("ask:, answer:, guesses:", "A question about a number"),
    ("ask:, right:, wrong:", "A question in words. A why: under a wrong choice gives its reason"),
    ("```kernel", "Opens the page's kernel. Three more backticks close it"),
    ("goal: 4 sectors", "A challenge. Also 1 wavefront, 1 request, 40 µs or 3x faster"),
    ("hint:, solution:, ```solution", "Its hint, and the settings or the kernel that win it"),
];

/// Checks a lesson's pages between redraws, once it has stood still for a moment.
#[hook]
pub fn use_checks(lesson: Option<&Arc<Lesson>>) -> Rc<RefCell<Checker>> {
    let checker = use_mut_ref(Checker::default);
    if let Some(lesson) = lesson {
        checker.borrow_mut().follow(lesson);
    }
    let is_settled = use_settled(&lesson.cloned());
    let has_work = is_settled && lesson.is_some() && !checker.borrow().is_done();
    let working = checker.clone();
    use_gradually(has_work, move || {
        let mut checker = working.borrow_mut();
        checker.advance();
        !checker.is_done()
    });
    checker
}

#[component]
pub fn Writing(Props { app }: &Props) -> Html {
    let text = app.view().lesson_text().cloned().unwrap_or_default();
    let reading = lesson::written(&text);
    let checker = use_checks(reading.as_ref().ok());
    let checker = checker.borrow();
    // A question is incomplete for as long as it takes to type it. The page waits, dimmed.
    let shown = use_mut_ref(|| None::<Arc<Lesson>>);
    let faults = match &reading {
        Ok(lesson) => {
            shown.replace(Some(lesson.clone()));
            checker.faults()
        }
        Err(fault) => vec![fault.clone()],
    };
    let shown = shown.borrow().clone().filter(|lesson| app.view().part < lesson.pages.len());

    let status = match &reading {
        Ok(lesson) if faults.is_empty() && checker.is_done() => {
            let tasks = counted(lesson.task_pages().len() as u64, "task");
            format!("No mistakes in {}, with {tasks}.", counted(lesson.pages.len() as u64, "page"))
        }
        _ if faults.is_empty() => "Checking every page…".into(),
        _ => format!("{} to mend.", counted(faults.len() as u64, "mistake")),
    };
    let heading = shown.as_ref().map(|lesson| lesson.pages[app.view().part].line);
    html! {
        <div class="writing">
            <section class="manuscript" aria-label="Lesson editor">
                { toolbar(app, &text, reading.is_ok()) }
                { editor(app, &text, &faults, heading) }
                <div class="faults" aria-live="polite">
                    <p class="muted small">{ status }</p>
                    { for faults.iter().take(LISTED).map(|fault| fault_button(&text, fault)) }
                </div>
                <details>
                    <summary>{ "The format" }</summary>
                    <Table
                        label="The format"
                        headings={vec!["You write".into(), "It gives".into()]}
                        rows={FORMAT.map(|(code, meaning)| {
                            vec![html! { <code>{ code }</code> }, html! { meaning }]
                        }).to_vec()}
                    />
                </details>
            </section>
            <div class="rendered" inert={reading.is_err()}>
                if let Some(lesson) = shown {
                    <LessonPage app={app.clone()} {lesson} />
                }
            </div>
        </div>
    }
}

fn toolbar(app: &App, text: &Arc<str>, is_readable: bool) -> Html {
    let source = LessonSource::Written(text.clone());
    let opens = |mode| app.sends(Verb::OpenDesk(mode, Some(source.clone())));
    let mut starts = lessons_at_hand(app, "Start from…");
    starts.insert(1, (Some(LessonSource::Written(lesson::STARTER.into())), "A new lesson".into()));
    let text = text.clone();
    let save = move |_| files::save_text(&file_name(title_of(&text), "txt"), &text);
    html! {
        <div class="bar">
            <Menu<Option<LessonSource>>
                label="Start from"
                options={starts}
                current={Option::<LessonSource>::None}
                onpick={app.on(|lesson| Verb::OpenDesk(Mode::Write, lesson))}
            />
            <Picker label="Open…" onread={app.on(Verb::OpenFiles)} />
            <button type="button" class="grow" onclick={save}>{ "Save" }</button>
            <button type="button" disabled={!is_readable} onclick={opens(Mode::Read)}>
                { "Read" }
            </button>
            <button type="button" disabled={!is_readable} onclick={opens(Mode::Mark)}>
                { "Mark" }
            </button>
            <button
                type="button"
                class="primary"
                disabled={!is_readable}
                onclick={app.sends(Verb::Dialog(Some(Dialog::HandOut)))}
            >
                { "Hand out" }
            </button>
        </div>
    }
}

fn editor(app: &App, text: &Arc<str>, faults: &[Fault], heading: Option<usize>) -> Html {
    let value = AttrValue::from(text.to_string());
    // Typing and moving the caret are the same to the store: a text, and the page to show of it.
    let follow = app.with(|app, event: Event| {
        let area = event.target().and_then(|it| it.dyn_into::<HtmlTextAreaElement>().ok());
        let Some(area) = area else { return };
        let typed = browser::value(&event);
        let caret = area.selection_start().ok().flatten().unwrap_or(0) as usize;
        let line =
            1 + typed.encode_utf16().take(caret).filter(|&unit| unit == u16::from(b'\n')).count();
        // A text area has no carriage returns, and a click alone is no edit.
        let kept = app.view().lesson_text().filter(|_| event.type_() != "input");
        let text = kept.cloned().unwrap_or_else(|| typed.into());
        let page = lesson::written(&text).map_or(app.view().part, |lesson| lesson.page_at(line));
        app.send(Verb::Write { text, page });
    });
    let first = faults.first().map(|fault| fault.line);
    let sign = |fault: &Fault| (fault.line, html! { <b aria-hidden="true">{ "!" }</b> });
    html! {
        <div
            class="text"
            oninput={follow.reform(|event: InputEvent| event.into())}
            onclick={follow.reform(|event: MouseEvent| event.into())}
            onkeyup={follow.reform(|event: KeyboardEvent| event.into())}
            onfocusout={app.sends(Verb::EndGesture)}
        >
            if lesson::check_size(text).is_ok() {
                <Editor
                    label={LABEL}
                    language={Language::Lesson}
                    {value}
                    oninput={Callback::noop()}
                    underline={first.map(|line| bytes_of_line(text, line))}
                    hint="# The lesson's title"
                    margin={faults.iter().map(sign).collect::<Vec<_>>()}
                    line={heading.or(first)}
                />
            } else {
                // Colouring any amount of text could hang the page.
                <textarea aria-label={LABEL} {value} />
            }
        </div>
    }
}

/// A mistake, as a button that puts the caret on its line.
fn fault_button(text: &Arc<str>, fault: &Fault) -> Html {
    let text = text.clone();
    let start = bytes_of_line(&text, fault.line).start;
    let onclick = move |_| focus_editor(LABEL, Some((&text, start)));
    html! {
        <button type="button" class="link error" {onclick}>
            { with_code(&format!("Line {}: {}", fault.line, fault.problem)) }
        </button>
    }
}

/// Lines count from 1.
fn bytes_of_line(text: &str, line: usize) -> Range<usize> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
    start..start + lines.next().map_or(0, |line| line.trim_end().len())
}
