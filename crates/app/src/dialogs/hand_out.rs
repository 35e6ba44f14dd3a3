//! Hand out: a lesson as a link, one HTML file or its text, with its answers or without.

use std::sync::Arc;

use lesson::Lesson;
use store::Verb;
use wasm_bindgen::closure::Closure;
use yew::prelude::*;

use super::copyable::Copyable;
use super::{file_name, one_of, row};
use crate::app::{App, Props};
use crate::browser::{address, files};
use crate::components::Alert;
use crate::views::homework::use_checks;

#[derive(Clone, Copy, PartialEq)]
enum Copy {
    Students,
    Whole,
}

impl Copy {
    fn description(self) -> &'static str {
        match self {
            Self::Students => {
                "It holds the questions, choices, goals and hints. It leaves out which choice is \
                 right, the solutions, and the text that follows each task. To mark the answers \
                 you need the lesson as you wrote it, so save that text too."
            }
            Self::Whole => {
                "Readers are told the answer after each guess, and can see the solutions."
            }
        }
    }
}

#[component]
pub fn HandOut(Props { app }: &Props) -> Html {
    let lesson = lesson::find(app.view()).and_then(Result::ok);
    let checker = use_checks(lesson.as_ref());
    let chosen = use_state_eq(|| Copy::Students);
    let Some(lesson) = lesson else { return Html::default() };

    let checker = checker.borrow();
    let copy = match *chosen {
        Copy::Whole => Some(Ok(lesson.clone())),
        Copy::Students => checker.students_copy().map(|text| lesson::written(&text.into())),
    };
    let copies =
        vec![(Copy::Students, "For homework".into()), (Copy::Whole, "With the answers".into())];
    let choose = {
        let chosen = chosen.setter();
        Callback::from(move |copy| chosen.set(copy))
    };
    html! {
        <div class="options homework">
            { one_of("Copy", copies, *chosen, choose) }
            <p>{ chosen.description() }</p>
            for fault in checker.faults().into_iter().take(1) {
                <Alert problem={scenario::Problem::from(fault)} />
            }
            { match copy {
                Some(Ok(copy)) => ways(app, &copy, *chosen),
                Some(Err(fault)) => html! { <Alert problem={scenario::Problem::from(fault)} /> },
                None if checker.is_done() => Html::default(),
                None => html! { <p class="muted">{ "Checking every page…" }</p> },
            } }
        </div>
    }
}

fn ways(app: &App, copy: &Arc<Lesson>, kind: Copy) -> Html {
    let title = match kind {
        Copy::Students => format!("{} homework", copy.title),
        Copy::Whole => copy.title.clone(),
    };
    let save_page = {
        let name = file_name(&title, "html");
        let link = copy.link(0);
        app.with(move |app, _| {
            let failed = app.on(|reason: String| Verb::Notify(reason.into()));
            files::save_page(&name, &link, &Closure::once_into_js(move |why| failed.emit(why)));
        })
    };
    let text = copy.text.clone();
    let save_text = move |_| files::save_text(&file_name(&title, "txt"), &text);
    let advice = if address::page().starts_with("file:") {
        "This page was opened from a file, so the link works only on this computer."
    } else {
        "The link holds the whole copy. No server keeps it."
    };
    html! {
        <>
            { row("As a file", html! {
                <>
                    <button type="button" onclick={save_page}>{ "Save as one HTML file" }</button>
                    <button type="button" onclick={save_text}>{ "Save as text" }</button>
                </>
            }) }
            <span class="caption">{ "As a link" }</span>
            <Copyable text={address::with_link(&copy.link(0))} button="Copy the link" {advice} />
        </>
    }
}
