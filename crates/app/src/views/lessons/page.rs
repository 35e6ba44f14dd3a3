//! One page of a lesson: its idea over its figure, its question beside it, and the way onward.

use std::sync::Arc;

use gloo::events::EventListener;
use gloo::utils::{document, document_element};
use lesson::{Figure, Lesson, Page, Prose, Sheet, Slot, Span};
use scenario::{Mode, Problem, Scenario, State, View, Workload};
use store::Verb;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::figures::Figures;
use super::prose::Pen;
use super::question::question;
use super::sheet::use_sheet;
use super::{deck, index_link, page_link, task};
use crate::app::App;
use crate::components::widgets::{Scroll, truth};
use crate::components::{Alert, Link};
use crate::views::homework::HandIn;

/// The characters that fill about two lines of a slide. A longer text stands beside the figure.
const LONGEST_LEAD: usize = 280;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub app: App,
    pub lesson: Arc<Lesson>,
}

#[component]
pub fn LessonPage(Props { app, lesson }: &Props) -> Html {
    let view = app.view();
    let number = view.part;
    let page = &lesson.pages[number];
    let sheet = use_sheet(lesson, number);
    let heading = use_node_ref();
    // An embed leaves the focus to its deck, and the editor keeps it.
    let takes_focus = !view.embed && view.mode == Mode::Read;
    use_effect_with((lesson.clone(), number, heading.clone()), move |(.., heading)| {
        // A new page is read from its top, by eye and by ear.
        if takes_focus && let Some(heading) = heading.cast::<HtmlElement>() {
            _ = heading.focus();
        }
    });
    use_memo((), |()| {
        ["keydown", "focusin", "pointerover"]
            .map(|kind| EventListener::new(&document(), kind, hush))
    });

    let title = page.claim.as_ref().filter(|_| !view.hide).unwrap_or(&page.title);
    let pen = Pen::default();
    let text = match &sheet {
        Ok(sheet) => Text::of(app, &pen, lesson, sheet),
        Err(problem) => {
            let problem = Problem::from(lesson.fault(page.line, problem.clone()));
            Text { lead: html! { <Alert {problem} /> }, ..Text::default() }
        }
    };
    let class = classes!(
        "lesson",
        (!app.stacked).then_some("fitted"),
        text.side.is_none().then_some("wide"),
    );
    html! {
        <div class="lesson-frame">
            // A key of its own closes the hint and stops the figure when the page turns.
            <section key={format!("{} {number}", lesson.id)} {class} aria-label="Lesson">
                <div class="head">
                    { crumbs(app, lesson, page) }
                    <h2 ref={heading} tabindex="-1">{ title }</h2>
                    { text.lead }
                </div>
                <Figures app={app.clone()} lesson={lesson.clone()} sheet={sheet.ok()}>
                    { text.code }
                </Figures>
                if let Some(side) = text.side {
                    <div class="words"><Scroll label="The lesson's text">{ side }</Scroll></div>
                }
                { turns(app, lesson) }
            </section>
        </div>
    }
}

/// A page's text, by where it stands.
#[derive(Default)]
struct Text {
    /// Under the title.
    lead: Html,
    /// Above the figure.
    code: Html,
    /// Beside the figure, which otherwise has the whole width.
    side: Option<Html>,
}

impl Text {
    fn of(app: &App, pen: &Pen, lesson: &Arc<Lesson>, sheet: &Sheet) -> Self {
        let page = &lesson.pages[app.view().part];
        let (code, words): (Vec<Prose>, Vec<Prose>) =
            sheet.before.iter().cloned().partition(|prose| matches!(prose[..], [Span::Code(_)]));
        let length: usize = words.iter().flatten().map(|span| span.text().chars().count()).sum();
        let is_long = length > LONGEST_LEAD;
        let mut text = Self::default();
        if !is_long {
            text.lead = pen.paragraphs(&words);
            text.code = pen.paragraphs(&code);
        }
        text.side = (is_long || page.has_task()).then(|| {
            html! {
                <>
                    if is_long {
                        { pen.paragraphs(&sheet.before) }
                    }
                    if page.goal.is_some() {
                        { task::challenge(app, pen, lesson, sheet) }
                    } else if !sheet.choices.is_empty() {
                        { question(app, pen, page, sheet) }
                    }
                    { ways_back(app, page, sheet) }
                </>
            }
        });
        text
    }
}

/// Where this page is, and what else can be done with it.
fn crumbs(app: &App, lesson: &Arc<Lesson>, page: &Page) -> Html {
    let view = app.view();
    let progress = format!("Page {} of {}", view.part + 1, lesson.pages.len());
    let slot = Slot::of(lesson).filter(|_| view.present);
    html! {
        <div class="crumbs muted small">
            if slot.is_some() {
                { index_link(app, "", "Running order") }
            } else if !view.is_slide() {
                { index_link(app, "", "Lessons") }
            }
            <span class="name">{ &lesson.title }</span>
            <progress
                aria-label={progress.clone()}
                max={lesson.pages.len().to_string()}
                value={(view.part + 1).to_string()}
            />
            <span class="grow">{ progress }</span>
            if let Some(slot) = slot {
                <span>{ format!("Planned for {}", deck::clock(slot.minute_of(view.part))) }</span>
            }
            if !view.is_slide() {
                // The other views would tell the answer, or offer the fix.
                if !page.withholds_answer() {
                    { way_out(app, page) }
                }
                { deck::save_lesson(app, lesson) }
                <HandIn app={app.clone()} lesson={lesson.clone()} />
            }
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
fn ways_back(app: &App, page: &Page, sheet: &Sheet) -> Html {
    let described = if app.view().hide { &sheet.start } else { &sheet.revealed };
    // A slide has no room for this.
    let has_changed = described.scenario != *app.scenario() && !app.view().is_slide();
    let remark = page.goal.is_none().then_some("The text describes the figure as it began. ");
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
            if has_changed {
                { remark }
                <button type="button" class="link" onclick={shows(described.clone())}>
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

/// To the view where everything can be changed.
fn way_out(app: &App, page: &Page) -> Html {
    let mut state = page.subject(app.state());
    let (target, label) = match state.scenario.workload {
        _ if page.shows(Figure::Comparison) => (scenario::Page::Compare, "Open in Compare"),
        Workload::Kernel(_) => (scenario::Page::Kernel, "Open in Kernel"),
        Workload::Access(_) => (scenario::Page::Explore, "Open in Explore"),
    };
    state.view = View {
        page: target,
        lesson: None,
        mode: Mode::Read,
        part: 0,
        guess: None,
        hide: false,
        ..state.view
    };
    html! {
        <Link to={state.link()} onfollow={app.sends(Verb::Show(state.into()))}>{ label }</Link>
    }
}

fn turns(app: &App, lesson: &Arc<Lesson>) -> Html {
    let view = app.view();
    let number = view.part;
    let class = if view.hide && view.guess.is_none() { "turn" } else { "turn onward" };
    let next_lesson = lesson::lessons().skip_while(|other| other.id != lesson.id).nth(1);
    html! {
        <div class="turns" role="group" aria-label="Pages">
            if number > 0 {
                { page_link(app, lesson, number - 1, "turn", "Back") }
            }
            if number + 1 < lesson.pages.len() {
                { page_link(app, lesson, number + 1, class, "Next") }
            } else if let Some(next) = next_lesson.filter(|_| !view.embed) {
                { page_link(app, next, 0, class, "Next lesson") }
            } else if !view.is_slide() && view.mode == Mode::Read {
                { index_link(app, class, "All lessons") }
            }
        </div>
    }
}
