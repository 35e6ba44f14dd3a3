//! Guided paths with live figures: an index of lessons, and a page of one.

mod figures;
mod page;
mod prose;
mod task;

use std::sync::Arc;

use lesson::Lesson;
use store::Verb;
use words::counted;
use yew::prelude::*;

use crate::app::{App, Props};
use crate::components::{Alert, Link, Status};

#[component]
pub fn Lessons(Props { app }: &Props) -> Html {
    match lesson::find(app.view()) {
        Some(Ok(lesson)) => html! { <page::LessonPage app={app.clone()} {lesson} /> },
        Some(Err(problem)) => html! { <><Alert {problem} />{ index(app) }</> },
        None => index(app),
    }
}

fn index(app: &App) -> Html {
    let count = counted(lesson::lessons().count() as u64, "short lesson");
    let mut groups: Vec<&str> = Vec::new();
    for lesson in lesson::lessons() {
        if !groups.contains(&lesson.group.as_str()) {
            groups.push(&lesson.group);
        }
    }
    let broken = lesson::library().iter().filter_map(|lesson| lesson.as_ref().err());
    html! {
        <section class="lesson-index" aria-label="Lessons">
            <Status
                sentence={format!("{count}. Make your guess first, then watch what the GPU does.")}
            />
            for problem in broken {
                <Alert problem={problem.clone()} />
            }
            for group in groups {
                <div>
                    <h3>{ group }</h3>
                    <ol>
                        for lesson in lesson::lessons().filter(|lesson| lesson.group == group) {
                            <li>
                                { page_link(app, lesson, 0, "", &lesson.title) }
                                <p>{ &lesson.summary }</p>
                                <span class="muted small">
                                    { counted(lesson.pages.len() as u64, "page") }
                                </span>
                            </li>
                        }
                    </ol>
                </div>
            }
        </section>
    }
}

fn page_link(
    app: &App,
    lesson: &Arc<Lesson>,
    page: usize,
    class: &'static str,
    label: &str,
) -> Html {
    let onfollow = app.sends(Verb::OpenLesson(lesson.clone(), page));
    html! { <Link to={lesson.link(page)} {onfollow} {class}>{ label }</Link> }
}

fn index_link(app: &App, class: &'static str, label: &str) -> Html {
    let onfollow = app.sends(Verb::Go(scenario::Page::Lessons));
    html! { <Link to="view=lessons" {onfollow} {class}>{ label }</Link> }
}
