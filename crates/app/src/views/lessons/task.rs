//! What a page asks of the reader: a guess, or a challenge.

use std::sync::Arc;

use lesson::{Lesson, Sheet, Span, Standing};
use scenario::{State, ViewChange};
use store::Verb;
use yew::prelude::*;

use super::prose::Pen;
use crate::app::App;
use crate::components::widgets::Toggle;

/// The choices, and after one has been made the answer and its reasons.
pub fn question(app: &App, pen: &Pen, sheet: &Sheet) -> Html {
    let hidden = app.view().hide;
    let guess = app.view().guess.filter(|_| !hidden);
    let text = |at: usize| sheet.choices[at].iter().map(Span::text).collect::<String>();
    let choice = |at: usize| {
        let answer = vec![ViewChange::Guess(Some(at)).into(), ViewChange::Hide(false).into()];
        let onclick = if hidden { app.sends(Verb::Edit(answer)) } else { Callback::noop() };
        html! { <Toggle label={text(at)} pressed={guess == Some(at)} {onclick} /> }
    };
    let (class, lead) = match guess {
        Some(at) if Some(at) == sheet.right => ("won", "✓ Yes: "),
        Some(_) => ("missed", "Not quite. The answer: "),
        None => ("", "The answer: "),
    };
    let answer = match &sheet.answer {
        Some(answer) => pen.number(&answer.text, answer.evidence),
        None => html! { <b>{ sheet.right.map(text) }</b> },
    };
    html! {
        <>
            <div class="task">
                <p class="ask">{ pen.spans(&sheet.question) }</p>
                <div
                    class={classes!("bar", (!hidden).then_some("settled"))}
                    role="group"
                    aria-label="Your prediction"
                >
                    { for (0..sheet.choices.len()).map(choice) }
                </div>
            </div>
            <div aria-live="polite">
                if !hidden {
                    <p {class}>{ lead }{ answer }</p>
                    { pen.paragraphs(&sheet.after) }
                }
            </div>
        </>
    }
}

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
