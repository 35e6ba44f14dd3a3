//! Save answers: all that a student has chosen and typed in a lesson, as one file or link.

use std::sync::Arc;

use lesson::{Answers, Lesson, MAX_NAME, Submission, Work};
use scenario::Problem;
use store::{TextFile, Verb};
use words::{counted, joined};
use yew::prelude::*;

use super::copyable::Copyable;
use super::{file_name, row};
use crate::app::{App, Props};
use crate::browser::{self, address, files};
use crate::components::{Alert, Picker};

#[component]
pub fn HandIn(Props { app }: &Props) -> Html {
    let lesson = lesson::find(app.view()).and_then(Result::ok);
    let drafts = &app.store.drafts;
    let record = lesson.as_ref().map(|lesson| drafts.record(lesson).clone()).unwrap_or_default();
    // The name is left until afterwards, so that typing it does not run the model again.
    let unsigned = use_memo((lesson.clone(), record), |(lesson, record)| {
        lesson.as_ref().map(|lesson| Answers::of(lesson, record, ""))
    });
    let refusal = use_state(|| None::<Problem>);
    let (lesson, mut answers) = match (lesson, &*unsigned) {
        (Some(lesson), Some(Ok(answers))) => (lesson, answers.clone()),
        (_, Some(Err(fault))) => return html! { <Alert problem={Problem::from(fault.clone())} /> },
        _ => return Html::default(),
    };
    answers.name = drafts.student.trim().to_owned();

    let is_signed = !answers.name.is_empty();
    let save = {
        let name = file_name(&format!("{} {}", answers.name, lesson.title), "json");
        let text = answers.to_text();
        move |_| files::save_text(&name, &text)
    };
    let adopt = {
        let lesson = lesson.clone();
        let refusal = refusal.setter();
        app.with(move |app, files| refusal.set(adopt(app, &lesson, files).err()))
    };
    html! {
        <div class="options homework">
            <p role="status">{ tally(&lesson, &answers) }</p>
            <label class="group">
                <span class="caption">{ "Your name" }</span>
                <input
                    autocomplete="name"
                    maxlength={MAX_NAME.to_string()}
                    value={drafts.student.clone()}
                    oninput={app.on(|event: InputEvent| Verb::Sign(browser::value(&event)))}
                />
            </label>
            { row("As a file", html! {
                <button type="button" disabled={!is_signed} onclick={save}>
                    { "Save as a file" }
                </button>
            }) }
            if is_signed {
                <span class="caption">{ "As a link" }</span>
                <Copyable
                    text={address::with_link(&answers.link())}
                    button="Copy the link"
                    advice="Hand in the file or the link. This page sends nothing anywhere."
                />
            } else {
                <p class="muted">{ "Give your name first, so that the marks can find you." }</p>
            }
            { row("Begun on another computer", html! {
                <Picker label="Go on from saved answers…" onread={adopt} />
            }) }
            if let Some(problem) = &*refusal {
                <Alert problem={problem.clone()} />
            }
        </div>
    }
}

fn tally(lesson: &Lesson, answers: &Answers) -> String {
    let tasks = lesson.task_pages();
    let is_open = |page: &usize| answers.answers.iter().all(|answer| answer.page != *page);
    let pages = tasks.iter().map(|page| page + 1);
    let open: Vec<String> = pages.filter(is_open).map(|page| page.to_string()).collect();
    let count = counted(tasks.len() as u64, "task");
    let answered = format!("You have answered {} of {count}.", answers.answers.len());
    match open.len() {
        0 => answered,
        1 => format!("{answered} Page {} has no answer.", open[0]),
        _ => format!("{answered} Pages {} have no answer.", joined(&open)),
    }
}

fn adopt(app: &App, lesson: &Arc<Lesson>, files: Vec<TextFile>) -> Result<(), Problem> {
    for TextFile { name, text } in files {
        for submission in Submission::read(&name, &text?) {
            let Work::Answers(answers) = submission.work? else {
                return Err("This file holds a kernel, and no saved answers.".into());
            };
            app.send(Verb::Adopt(lesson.clone(), answers.record(lesson)?));
            app.send(Verb::Sign(answers.name));
        }
    }
    Ok(())
}
