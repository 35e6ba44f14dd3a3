//! Every lesson, and how far the reader has come in each.

use std::sync::Arc;

use lesson::Lesson;
use store::Verb;
use words::counted;
use yew::prelude::*;

use super::{deck, page_link};
use crate::app::App;
use crate::components::Alert;
use crate::views::homework::OwnLessons;

pub fn index(app: &App) -> Html {
    let broken = lesson::library().iter().filter_map(|lesson| lesson.as_ref().err());
    let lessons: Vec<&Arc<Lesson>> = lesson::lessons().collect();
    let mut groups: Vec<&str> = Vec::new();
    for lesson in &lessons {
        if !groups.contains(&lesson.group.as_str()) {
            groups.push(&lesson.group);
        }
    }
    html! {
        <section class="lesson-index" aria-label="Lessons">
            { welcome(app) }
            for problem in broken {
                <Alert problem={problem.clone()} />
            }
            <div class="groups">
                for group in groups {
                    <div>
                        <h3>{ group }</h3>
                        <ol>
                            for lesson in lessons.iter().filter(|lesson| lesson.group == group) {
                                { card(app, lesson) }
                            }
                        </ol>
                    </div>
                }
            </div>
            <OwnLessons app={app.clone()} />
        </section>
    }
}

/// What the course is, and the way into it or back to it.
fn welcome(app: &App) -> Html {
    let course = lesson::running_order();
    let progress: Vec<_> =
        course.iter().map(|slot| (slot.lesson, app.store.drafts.progress(slot.lesson))).collect();
    let done: usize = progress.iter().map(|(_, progress)| progress.count()).sum();
    let pages: usize = course.iter().map(|slot| slot.lesson.pages.len()).sum();
    let next = progress.iter().find(|(_, progress)| !progress.is_complete());
    let (standing, action) = match next {
        _ if done == 0 => ("Guess first, then watch what the GPU does.".into(), "Start".into()),
        Some((lesson, _)) => (
            format!("You have done {done} of its {pages} pages."),
            format!("Continue: {}", lesson.title),
        ),
        None => (format!("You have done all {pages} pages."), String::new()),
    };
    html! {
        <div class="welcome">
            <div role="status">
                <h2>{ "How a GPU reads memory" }</h2>
                <p>{ "A course from your first thread to reading a profile. " }{ standing }</p>
            </div>
            <div class="bar">
                if let Some((lesson, progress)) = next {
                    { page_link(app, lesson, progress.next_page(), "turn onward", &action) }
                }
                <button type="button" onclick={app.with(|app, _| app.present(true))}>
                    { format!("Present it in {}", deck::length()) }
                </button>
                { deck::save_course(app) }
            </div>
        </div>
    }
}

fn card(app: &App, lesson: &Arc<Lesson>) -> Html {
    let progress = app.store.drafts.progress(lesson);
    let pages = counted(lesson.pages.len() as u64, "page");
    let standing = match progress.count() {
        0 => pages,
        _ if progress.is_complete() => "✓ Done".to_owned(),
        done => format!("{done} of {pages} done"),
    };
    html! {
        <li>
            { page_link(app, lesson, progress.next_page(), "", &lesson.title) }
            <p>{ &lesson.summary }</p>
            <div class="standing muted small">
                <span class="pips" aria-hidden="true">
                    for &done in &progress.done {
                        <i class={done.then_some("done")} />
                    }
                </span>
                <span class="grow">{ standing }</span>
                if progress.count() > 0 {
                    <button
                        type="button"
                        class="link"
                        aria-label={format!("Start again: {}", lesson.title)}
                        onclick={app.sends(Verb::Forget(lesson.clone()))}
                    >
                        { "Start again" }
                    </button>
                }
            </div>
        </li>
    }
}
