//! Marking: a lesson, a pile of submissions, and their marks as a table and as CSV.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use lesson::{FROM_A_LINK, Lesson, Mark, Marker, Outcome, Submission, Work, spreadsheet};
use scenario::{LessonSource, Mode, Problem, View};
use store::{TextFile, Verb};
use web_sys::HtmlTextAreaElement;
use words::{counted, quoted};
use yew::prelude::*;

use super::lessons_at_hand;
use crate::app::{App, Props};
use crate::browser::files;
use crate::components::widgets::{LabelledMenu, Scroll, Table, with_code};
use crate::components::{Alert, Picker};
use crate::dialogs::file_name;
use crate::hooks::use_gradually;

/// The marks so far. One task of one submission is marked at a time.
struct Job {
    lesson: Arc<Lesson>,
    pages: Vec<usize>,
    marker: Result<Marker, Problem>,
    marked: Vec<(Rc<Submission>, Vec<Mark>)>,
}

impl Job {
    fn new(lesson: Arc<Lesson>) -> Self {
        let marker = Marker::new(lesson.clone());
        Self { pages: lesson.task_pages(), lesson, marker, marked: Vec::new() }
    }

    /// Takes up a pile. A pile grows at its end, and what has been marked is not marked again.
    fn follow(&mut self, pile: &[Rc<Submission>]) {
        let pairs = self.marked.iter().zip(pile);
        let same =
            pairs.take_while(|((known, _), submission)| Rc::ptr_eq(known, submission)).count();
        self.marked.truncate(same);
        self.marked.extend(pile[same..].iter().map(|submission| (submission.clone(), Vec::new())));
    }

    fn finished(&self) -> usize {
        self.marked.partition_point(|(_, marks)| marks.len() == self.pages.len())
    }

    fn has_work(&self) -> bool {
        self.marker.is_ok() && self.finished() < self.marked.len()
    }

    fn advance(&mut self) {
        let next = self.finished();
        if let (Ok(marker), Some((submission, marks))) =
            (&mut self.marker, self.marked.get_mut(next))
        {
            match marker.mark(submission, self.pages[marks.len()]) {
                Ok(mark) => marks.push(mark),
                Err(fault) => self.marker = Err(fault.into()),
            }
        }
    }
}

#[component]
pub fn Marking(Props { app }: &Props) -> Html {
    let source = app.view().lesson.clone();
    let lesson = lesson::find(&View { part: 0, ..app.view().clone() });
    let job = use_memo(source.clone(), |_| {
        lesson.clone().and_then(Result::ok).map(|lesson| RefCell::new(Job::new(lesson)))
    });
    let pile = &app.store.pile;
    let has_work = job.as_ref().as_ref().is_some_and(|job| {
        job.borrow_mut().follow(pile);
        job.borrow().has_work()
    });
    let working = job.clone();
    use_gradually(has_work, move || {
        working.as_ref().as_ref().is_some_and(|job| {
            job.borrow_mut().advance();
            job.borrow().has_work()
        })
    });

    let mut lessons = lessons_at_hand(app, "Choose…");
    if let Some(Ok(lesson)) = &lesson
        && lessons.iter().all(|(known, _)| *known != source)
    {
        lessons.insert(1, (source.clone(), lesson.title.clone().into()));
    }
    let oninput = app.on(|event: InputEvent| {
        let area: HtmlTextAreaElement = event.target_unchecked_into();
        let file = TextFile { name: FROM_A_LINK.into(), text: Ok(area.value()) };
        area.set_value("");
        let is_paste = event.input_type() != "insertText";
        Verb::OpenFiles(if is_paste { vec![file] } else { Vec::new() })
    });
    html! {
        <section class="marking" aria-label="Marking">
            <h2>{ "Mark answers" }</h2>
            <p class="muted">
                { "Every answer is worked out again from your lesson. Nothing is sent anywhere." }
            </p>
            <div class="bar">
                <LabelledMenu<Option<LessonSource>>
                    label="Lesson"
                    options={lessons}
                    current={source}
                    onpick={app.on(|lesson| Verb::OpenDesk(Mode::Mark, lesson))}
                />
                <Picker label="Open a lesson…" onread={app.on(Verb::OpenFiles)} />
            </div>
            <div class="tray">
                <p>{ with_code("Drop saved answers or `.cu` files anywhere on this page.") }</p>
                <Picker label="Choose files…" multiple=true onread={app.on(Verb::OpenFiles)} />
                <textarea rows="1" aria-label="Links" placeholder="Or paste links" {oninput} />
            </div>
            { match (&lesson, &*job) {
                (Some(Err(problem)), _) => html! { <Alert problem={problem.clone()} /> },
                (_, Some(job)) => results(app, &job.borrow()),
                _ => html! { <p role="status">{ waiting(pile) }</p> },
            } }
        </section>
    }
}

fn waiting(pile: &[Rc<Submission>]) -> String {
    let title = pile.iter().find_map(|submission| match &submission.work {
        Ok(Work::Answers(answers)) => Some(&answers.lesson),
        _ => None,
    });
    let count = counted(pile.len() as u64, "submission");
    match title {
        _ if pile.is_empty() => "Choose the lesson, with its answers.".into(),
        Some(title) => format!("To mark {count}, choose or open the lesson {}.", quoted(title)),
        None => format!("To mark {count}, choose or open the lesson."),
    }
}

fn results(app: &App, job: &Job) -> Html {
    if let Err(problem) = &job.marker {
        return html! { <Alert problem={problem.clone()} /> };
    }
    let count = counted(job.marked.len() as u64, "submission");
    if job.marked.is_empty() {
        let tasks = counted(job.pages.len() as u64, "task");
        return html! { <p role="status">{ format!("This lesson has {tasks} to mark.") }</p> };
    }
    let clear = html! {
        <button type="button" onclick={app.sends(Verb::ClearPile)}>{ "Clear" }</button>
    };
    if job.has_work() {
        return html! {
            <div class="bar">
                <p role="status">{ format!("Marking {count}…") }</p>
                <progress
                    aria-label="Marked"
                    max={job.marked.len().to_string()}
                    value={job.finished().to_string()}
                />
                { clear }
            </div>
        };
    }

    let rows = job.marked.iter().map(|(submission, marks)| (&**submission, marks.as_slice()));
    let csv = spreadsheet(rows);
    let name = file_name(&format!("{} marks", job.lesson.title), "csv");
    let save = move |_| files::save_text(&name, &csv);
    let total = |outcome| {
        job.marked.iter().flat_map(|(_, marks)| marks).filter(|it| it.outcome == outcome).count()
    };
    let summary = format!(
        "{count} marked: {} right, {} wrong and {} missing.",
        total(Outcome::Right),
        total(Outcome::Wrong),
        total(Outcome::Missing)
    );
    let mut headings: Vec<AttrValue> = vec!["Submission".into(), "Right".into()];
    headings.extend(job.pages.iter().map(|page| format!("Page {}", page + 1).into()));
    headings.push("Notes".into());
    let rows: Vec<_> =
        job.marked.iter().map(|(submission, marks)| row(submission, marks)).collect();
    html! {
        <>
            <div class="bar">
                <p role="status" class="grow">{ summary }</p>
                <button type="button" class="primary" onclick={save}>{ "Save as CSV" }</button>
                { clear }
            </div>
            <Scroll label="Table of marks"><Table label="Marks" {headings} {rows} /></Scroll>
        </>
    }
}

fn row(submission: &Submission, marks: &[Mark]) -> Vec<Html> {
    let right = marks.iter().filter(|mark| mark.outcome == Outcome::Right).count();
    let mut cells =
        vec![html! { submission.label() }, html! { format!("{right} of {}", marks.len()) }];
    cells.extend(marks.iter().map(|Mark { outcome, detail, .. }| {
        html! { <span class={outcome.key()} title={detail.clone()}>{ outcome.key() }</span> }
    }));
    let note = |text: &str| html! { <p>{ with_code(text) }</p> };
    // What is wrong with a whole file is said once.
    cells.push(if marks.iter().all(|mark| mark.outcome == Outcome::Missing) {
        note(&marks.iter().find(|mark| mark.is_notable).unwrap_or(&marks[0]).detail)
    } else {
        let notable = marks.iter().filter(|mark| mark.is_notable);
        notable.map(|mark| note(&format!("Page {}: {}", mark.page + 1, mark.detail))).collect()
    });
    cells
}
