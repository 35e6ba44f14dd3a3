//! One page of a lesson: its text beside its figures, and the way to the next.

use std::sync::Arc;

use gloo::events::EventListener;
use gloo::utils::{document, document_element};
use lesson::{Figure, Lesson, Page, Sheet};
use scenario::{Problem, Scenario, State, View, Workload};
use store::Verb;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::figures::Figures;
use super::prose::Pen;
use super::{index_link, page_link, task};
use crate::app::App;
use crate::components::widgets::{Scroll, truth};
use crate::components::{Alert, Link};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub app: App,
    pub lesson: Arc<Lesson>,
}

#[component]
pub fn LessonPage(Props { app, lesson }: &Props) -> Html {
    let number = app.view().part;
    let page = &lesson.pages[number];
    let here = lesson.link(number);
    let sheet = use_memo(here.clone(), |_| Sheet::of(page));
    let heading = use_node_ref();
    use_effect_with((here.clone(), heading.clone(), app.view().embed), |(_, heading, embed)| {
        // A new page is read from its top, by eye and by ear. An embed leaves the focus to its
        // deck.
        if !embed && let Some(heading) = heading.cast::<HtmlElement>() {
            _ = heading.focus();
        }
    });
    use_memo((), |()| {
        ["keydown", "focusin", "pointerover"]
            .map(|kind| EventListener::new(&document(), kind, hush))
    });

    let pen = Pen::default();
    let text = match &*sheet {
        Err(problem) => {
            html! { <Alert problem={Problem::from(lesson.fault(page.line, problem.clone()))} /> }
        }
        Ok(sheet) => html! {
            // A key of its own closes the hint when the page turns.
            <div key={here}>
                { pen.paragraphs(&sheet.before) }
                if page.goal.is_some() {
                    { task::challenge(app, &pen, lesson, sheet) }
                } else if !sheet.choices.is_empty() {
                    { task::question(app, &pen, sheet) }
                }
                { ways_back(app, sheet) }
            </div>
        },
    };
    let progress = format!("Page {} of {}", number + 1, lesson.pages.len());
    html! {
        <div class="lesson">
            <section class="words" aria-label="Lesson">
                <div class="crumbs muted small">
                    { index_link(app, "", "Lessons") }
                    <span class="grow">{ &lesson.title }</span>
                    <progress
                        aria-label={progress.clone()}
                        max={lesson.pages.len().to_string()}
                        value={(number + 1).to_string()}
                    />
                    <span>{ progress }</span>
                </div>
                <Scroll label="The lesson's text">
                    <h2 ref={heading} tabindex="-1">{ &page.title }</h2>
                    { text }
                </Scroll>
            </section>
            <Figures app={app.clone()} lesson={lesson.clone()} />
            { turns(app, lesson, page) }
        </div>
    }
}

/// Escape puts a term's meaning away, until the pointer or the focus comes to something else.
fn hush(event: &Event) {
    let hushed = match event.dyn_ref::<KeyboardEvent>() {
        Some(key) if key.key() != "Escape" => return,
        key => key.is_some(),
    };
    _ = document_element().set_attribute("data-hushed", truth(hushed));
}

/// Back to the figure that the text describes, and back to what the reader typed.
fn ways_back(app: &App, sheet: &Sheet) -> Html {
    let shows = |state: State| {
        let view = View { step: None, ..app.view().clone() };
        app.sends(Verb::Show(State { view, ..state }.into()))
    };
    let attempt = app.store.drafts.attempt(app.view()).filter(|attempt| {
        ![app.scenario(), &sheet.start.scenario].iter().any(|it| it.workload == attempt.workload)
    });
    let resume =
        |attempt: &Scenario| shows(State { scenario: attempt.clone(), ..sheet.start.clone() });
    html! {
        <p class="muted small">
            if sheet.start.scenario != *app.scenario() {
                { "You have changed the figure; the text describes it as it began. " }
                <button type="button" class="link" onclick={shows(sheet.start.clone())}>
                    { "Put it back" }
                </button>
            }
            if let Some(attempt) = attempt {
                { " " }
                <button type="button" class="link" onclick={resume(attempt)}>
                    { "Return to what you typed" }
                </button>
            }
        </p>
    }
}

/// Back, onward, and out to the view where everything can be changed.
fn turns(app: &App, lesson: &Arc<Lesson>, page: &Page) -> Html {
    let number = app.view().part;
    let (target, label) = match app.scenario().workload {
        _ if page.shows(Figure::Comparison) => (scenario::Page::Compare, "Open in Compare"),
        Workload::Kernel(_) => (scenario::Page::Kernel, "Open in Kernel"),
        Workload::Access(_) => (scenario::Page::Explore, "Open in Explore"),
    };
    let view = View {
        page: target,
        lesson: None,
        part: 0,
        guess: None,
        hide: false,
        ..app.view().clone()
    };
    let opened = State { view, ..app.state().clone() };

    let class = if app.view().hide { "turn" } else { "turn onward" };
    let next_lesson = lesson::lessons().skip_while(|other| other.id != lesson.id).nth(1);
    html! {
        <div class="turns" role="group" aria-label="Pages">
            if number > 0 {
                { page_link(app, lesson, number - 1, "turn", "Previous") }
            }
            <Link class="out" to={opened.link()} onfollow={app.sends(Verb::Show(opened.into()))}>
                { label }
            </Link>
            if number + 1 < lesson.pages.len() {
                { page_link(app, lesson, number + 1, class, "Next") }
            } else if let Some(next) = next_lesson {
                { page_link(app, next, 0, class, "Next lesson") }
            } else {
                { index_link(app, class, "All lessons") }
            }
        </div>
    }
}
