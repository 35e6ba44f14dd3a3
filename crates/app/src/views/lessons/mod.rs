//! Guided paths with live figures: an index of lessons, a page of one, and both as slides.

mod caption;
mod deck;
mod figures;
mod index;
mod page;
mod prose;
mod question;
mod sheet;
mod task;
mod timed;

use std::sync::Arc;

use lesson::Lesson;
use store::Verb;
use yew::prelude::*;

pub use self::deck::click;
pub use self::page::LessonPage;
use crate::app::{App, Props};
use crate::components::{Alert, Link};

#[component]
pub fn Lessons(Props { app }: &Props) -> Html {
    match lesson::find(app.view()) {
        Some(Ok(lesson)) => html! { <page::LessonPage app={app.clone()} {lesson} /> },
        Some(Err(problem)) => html! { <><Alert {problem} />{ index::index(app) }</> },
        None if app.view().present => deck::running_order(app),
        None => index::index(app),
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
