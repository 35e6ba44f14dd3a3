//! A page's challenge: its goal, and how the reader's attempt stands.

use std::sync::Arc;

use lesson::{Lesson, Sheet, Standing};
use scenario::State;
use store::Verb;
use yew::prelude::*;

use super::prose::Pen;
use crate::app::App;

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
    let standing = use_memo((lesson.clone(), number, app.scenario().clone()), |(.., attempt)| {
        page.goal.map(|goal| goal.judge(page, attempt))
    });
    let won = matches!(&*standing, Some(Ok(Standing { won: true, .. })));
    let store = app.store.dispatcher();
    use_effect_with((won, app.scenario().clone()), move |&(won, _)| {
        if won {
            store.dispatch(Verb::Won);
        }
    });
    let (Some(goal), Some(standing)) = (page.goal, &*standing) else { return Html::default() };

    let lesson = lesson.clone();
    let solve = app.with(move |app, _| match lesson.pages[number].solved() {
        Ok(solved) => app.send(Verb::Show(State { view: app.view().clone(), ..solved }.into())),
        Err(problem) => app.send(Verb::Notify(problem)),
    });
    let outcome = match standing {
        Err(problem) => html! { <p class="missed">{ problem.to_string() }</p> },
        Ok(Standing { cost, won: true, .. }) => html! {
            <><p class="won">{ "✓ Solved: " }<b>{ &cost.text }</b></p>{ after.clone() }</>
        },
        Ok(Standing { cost, foul, .. }) => html! {
            <p class="missed">
                { "Not yet. At worst: " }<b>{ &cost.text }</b>{ ". " }
                { foul.map(|foul| foul.rule()) }
            </p>
        },
    };
    html! {
        <>
            <div class="task">
                <p class="ask">{ format!("Bring this to {}.", goal.text()) }</p>
                <details>
                    <summary>{ "Hint" }</summary>
                    <p>{ hint.clone() }</p>
                    <button type="button" class="link" onclick={solve}>
                        { "Show a solution" }
                    </button>
                </details>
            </div>
            <div class="outcome" aria-live="polite">{ outcome }</div>
        </>
    }
}
