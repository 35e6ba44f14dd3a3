//! A page's challenge: its goal, and how the reader's attempt stands.

use std::sync::Arc;

use lesson::{Judge, Lesson, Sheet, Standing};
use scenario::{Problem, State};
use store::Verb;
use yew::prelude::*;

use super::prose::Pen;
use crate::app::{App, Shared};
use crate::components::GradeMark;
use crate::components::widgets::with_code;
use crate::hooks::use_settled;

/// The goal, and how the reader's attempt stands.
pub fn challenge(app: &App, pen: &Pen, lesson: &Arc<Lesson>, sheet: &Sheet) -> Html {
    let hint = pen.spans(&sheet.hint);
    let after = pen.paragraphs(&sheet.after);
    html! { <Challenge app={app.clone()} lesson={lesson.clone()} {hint} {after} /> }
}

#[derive(Properties, PartialEq)]
struct Props {
    app: App,
    lesson: Arc<Lesson>,
    hint: Html,
    /// The text that waits for a win.
    after: Html,
}

#[component]
fn Challenge(Props { app, lesson, hint, after }: &Props) -> Html {
    let number = app.view().part;
    let page = &lesson.pages[number];
    let judge = Shared(use_memo((lesson.clone(), number), |_| Judge::of(page)));
    // Running a kernel against the original takes too long to do between keystrokes.
    let is_ready = use_settled(app.scenario()) || app.scenario().kernel().is_none();
    let attempt = is_ready.then(|| app.scenario().clone());
    let standing = use_memo((judge, attempt), |(judge, attempt)| {
        let attempt = attempt.as_ref()?;
        Some(judge.as_ref().map_err(Problem::clone).and_then(|judge| judge.judge(attempt)))
    });
    let won = matches!(&*standing, Some(Ok(Standing { won: true, .. })));
    let store = app.store.dispatcher();
    use_effect_with(won.then(|| app.scenario().clone()), move |winner| {
        if winner.is_some() {
            store.dispatch(Verb::Won);
        }
    });

    let lesson = lesson.clone();
    let solve = app.with(move |app, _| match lesson.pages[number].solved() {
        Ok(solved) => app.send(Verb::Show(State { view: app.view().clone(), ..solved }.into())),
        Err(problem) => app.send(Verb::Notify(problem)),
    });
    let demand = page.goal.map(|goal| format!("Bring this to {}.", goal.text()));
    let outcome = match &*standing {
        None => html! { <p class="muted">{ "Checking…" }</p> },
        Some(Err(problem)) => html! { <p class="missed">{ with_code(&problem.to_string()) }</p> },
        Some(Ok(standing)) => html! {
            <>
                <p class={if won { "won" } else { "missed" }}>
                    if won {
                        { "✓ Solved: " }
                    } else {
                        { format!("Not yet. {}: ", standing.goal.heading()) }
                    }
                    <b>{ &standing.cost.text }</b>
                    <GradeMark evidence={standing.cost.evidence} />
                    { with_code(&standing.after_cost()) }
                </p>
                if won {
                    { after.clone() }
                }
            </>
        },
    };
    html! {
        <>
            <div class="task">
                <p class="ask">{ demand }</p>
                if !page.hint.is_empty() || !page.solution.is_empty() {
                    <details>
                        <summary>{ "Hint" }</summary>
                        <p>{ hint.clone() }</p>
                        if !page.solution.is_empty() {
                            <button type="button" class="link" onclick={solve}>
                                { "Show a solution" }
                            </button>
                        }
                    </details>
                }
            </div>
            <div class="outcome" aria-live="polite">{ outcome }</div>
        </>
    }
}
