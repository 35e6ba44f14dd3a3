//! Lessons as slides: the course's running order, the clicker, and saving a deck.
//!
//! A deck is the single file, opening in Present. So its figures are as live as the site's.

use lesson::{Lesson, Slide, Slot};
use scenario::{Page, ViewChange};
use store::Verb;
use wasm_bindgen::closure::Closure;
use words::counted;
use yew::prelude::*;

use super::{page_link, question};
use crate::app::App;
use crate::browser::files;

const COURSE_LINK: &str = "view=lessons";

/// "80 minutes".
pub fn length() -> String {
    counted(lesson::running_order().last().map_or(0, Slot::end).into(), "minute")
}

/// The first slide of the course.
pub fn running_order(app: &App) -> Html {
    let slots = lesson::running_order();
    html! {
        <section class="running-order" aria-label="Running order">
            <div role="status">
                <h2>{ "How a GPU reads memory" }</h2>
                <p>{ format!("From one thread to a profile, in {}.", length()) }</p>
            </div>
            <div class="groups">
                for group in slots.chunk_by(|a, b| a.lesson.group == b.lesson.group) {
                    <div>
                        <h3>{ &group[0].lesson.group }</h3>
                        <ol>
                            for slot in group {
                                <li>
                                    <span class="muted">{ clock(slot.start) }</span>
                                    { page_link(app, slot.lesson, 0, "grow", &slot.lesson.title) }
                                    <span class="muted">{ format!("{} min", slot.minutes) }</span>
                                </li>
                            }
                        </ol>
                    </div>
                }
            </div>
            <p class="muted">
                { "Go on with a clicker, the arrows or the space bar. At a question, take guesses \
                   first: the next press plays the answer. Every figure is live." }
            </p>
        </section>
    }
}

/// Hours and minutes since the lecture began.
pub fn clock(minute: u32) -> String {
    format!("{}:{:02}", minute / 60, minute % 60)
}

/// A clicker's press on a lesson's slide: it reveals, finishes the animation, or turns the page.
/// Returns whether there was anything left to do.
pub fn click(app: &App, forward: bool) -> bool {
    let view = app.view();
    let slide = match lesson::find(view) {
        Some(Ok(lesson)) => Slide::Page(lesson, view.part),
        None if view.present => Slide::RunningOrder,
        _ => return false,
    };
    if let (Slide::Page(lesson, page), true) = (&slide, forward) {
        let page = &lesson.pages[*page];
        if view.hide && !page.withholds_answer() {
            question::reveal(app, page, None);
            return true;
        }
        if app.store.playing {
            app.send(Verb::Step(None));
            return true;
        }
    }
    match (slide.turn(forward), &slide) {
        // An embed holds one lesson. What comes after it is its host's affair.
        (Some(Slide::Page(next, _)), Slide::Page(lesson, _)) if view.embed && next != *lesson => {
            return false;
        }
        (Some(Slide::Page(lesson, page)), _) => {
            // Going back shows a slide as it was left.
            let shown = &lesson.pages[page];
            let is_answered = !forward && !shown.question.is_empty() && !shown.withholds_answer();
            app.send(Verb::OpenLesson(lesson.clone(), page));
            if is_answered {
                app.send(ViewChange::Hide(false));
                app.send(Verb::Apply(shown.then.clone()));
            }
        }
        (Some(Slide::RunningOrder), _) if !view.embed => app.send(Verb::Go(Page::Lessons)),
        _ => return false,
    }
    true
}

pub fn save_course(app: &App) -> Html {
    save_button(app, None, "course.html", COURSE_LINK.to_owned())
}

pub fn save_lesson(app: &App, lesson: &Lesson) -> Html {
    save_button(app, Some("link"), "deck.html", lesson.link(0))
}

fn save_button(app: &App, class: Option<&'static str>, file: &'static str, link: String) -> Html {
    let onclick = app.with(move |app, _| {
        let fail = app.on(|reason: String| {
            Verb::Notify(format!("The deck could not be saved. {reason}").into())
        });
        let failed = Closure::once_into_js(move |reason: String| fail.emit(reason));
        files::save_page(file, &format!("present=1&{link}"), &failed);
    });
    html! { <button type="button" {class} {onclick}>{ "Save as a deck" }</button> }
}
