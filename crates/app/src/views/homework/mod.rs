//! A lecturer's own lessons: opening, writing and marking them.

mod marking;
mod writing;

use std::sync::Arc;

use lesson::{Lesson, title_of};
pub use marking::Marking;
use scenario::{LessonSource, Mode};
use store::{Dialog, Verb};
use words::counted;
pub use writing::{Writing, use_checks};
use yew::prelude::*;

use crate::app::{App, Props};
use crate::components::Picker;
use crate::components::widgets::Options;

/// The index's section for lessons that are not built in.
#[component]
pub fn OwnLessons(Props { app }: &Props) -> Html {
    let kept = kept_lessons(app);
    let item = |&(text, mode, ref note): &(&Arc<str>, Mode, String)| {
        let open = Verb::OpenDesk(mode, Some(LessonSource::Written(text.clone())));
        html! {
            <li>
                <button type="button" class="link" onclick={app.sends(open)}>
                    { title_of(text) }
                </button>
                <span class="muted small">{ note }</span>
            </li>
        }
    };
    html! {
        <section class="own-lessons" aria-label="Your own lessons">
            <h3>{ "Your own lessons, and homework" }</h3>
            <p>
                { "A lesson is a text file. Write one here or drop one on this page, hand it out \
                   as a link or a file, and mark what comes back." }
            </p>
            <div class="bar">
                <button type="button" onclick={app.sends(Verb::OpenDesk(Mode::Write, None))}>
                    { "Write a lesson" }
                </button>
                <Picker label="Open a lesson…" onread={app.on(Verb::OpenFiles)} />
                <button type="button" onclick={app.sends(Verb::OpenDesk(Mode::Mark, None))}>
                    { "Mark answers" }
                </button>
            </div>
            if !kept.is_empty() {
                <ul aria-label="Lessons kept in this browser">{ for kept.iter().map(item) }</ul>
            }
        </section>
    }
}

/// The text of each lesson that the browser keeps, how it opens, and what tells it from the others.
fn kept_lessons(app: &App) -> Vec<(&Arc<str>, Mode, String)> {
    let drafts = &app.store.drafts;
    let written = drafts.written.iter().map(|text| (text, Mode::Write, "your draft"));
    let received = drafts.received.iter().map(|text| (text, Mode::Read, "opened here"));
    let mut kept = Vec::new();
    for (text, mode, origin) in written.chain(received) {
        let lines = counted(text.lines().count() as u64, "line");
        kept.push((text, mode, format!("{origin}, {lines}")));
    }
    kept
}

#[derive(Properties, PartialEq)]
pub struct HandInProps {
    pub app: App,
    pub lesson: Arc<Lesson>,
}

/// The ways out of a lesson that is being read: with one's answers, or to its editor.
#[component]
pub fn HandIn(HandInProps { app, lesson }: &HandInProps) -> Html {
    if app.view().mode != Mode::Read || app.view().is_slide() {
        return Html::default();
    }
    let is_homework = lesson.pages.iter().any(|page| page.withholds_answer());
    let is_draft = app.store.drafts.written.contains(&lesson.text);
    let edit = app.sends(Verb::OpenDesk(Mode::Write, Some(lesson.source())));
    html! {
        <>
            if !lesson.task_pages().is_empty() {
                <button
                    type="button"
                    class={if is_homework { "primary" } else { "link" }}
                    onclick={app.sends(Verb::Dialog(Some(Dialog::HandIn)))}
                >
                    { "Save answers" }
                </button>
            }
            if is_draft || !is_homework {
                <button type="button" class="link" onclick={edit}>
                    { if is_draft { "Edit" } else { "Edit a copy" } }
                </button>
            }
        </>
    }
}

/// A menu's prompt, and then every lesson at hand: the user's own first.
fn lessons_at_hand(app: &App, prompt: &'static str) -> Options<Option<LessonSource>> {
    let mut options: Options<_> = vec![(None, prompt.into())];
    for (text, _, note) in kept_lessons(app) {
        let label = format!("{} ({note})", title_of(text));
        options.push((Some(LessonSource::Written(text.clone())), label.into()));
    }
    for lesson in lesson::lessons() {
        options.push((Some(lesson.source()), lesson.title.as_str().into()));
    }
    options
}
