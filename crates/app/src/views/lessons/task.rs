//! What a page asks of the reader: a guess, or a challenge.

use lesson::{Goal, Page, Sheet, Span, Standing};
use scenario::{Problem, State, ViewChange};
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
pub fn challenge(
    app: &App,
    pen: &Pen,
    page: &'static Page,
    sheet: &Sheet,
    goal: Goal,
    standing: &Result<Standing, Problem>,
) -> Html {
    let solve = app.with(|app, _| match page.solved() {
        Ok(solved) => app.send(Verb::Show(State { view: app.view().clone(), ..solved }.into())),
        Err(problem) => app.send(Verb::Notify(problem)),
    });
    let outcome = match standing {
        Err(problem) => html! { <p class="missed">{ problem.to_string() }</p> },
        Ok(Standing { cost, won: true, .. }) => html! {
            <>
                <p class="won">{ "✓ Solved: " }{ pen.number(&cost.text, cost.evidence) }</p>
                { pen.paragraphs(&sheet.after) }
            </>
        },
        Ok(Standing { cost, foul, .. }) => html! {
            <p class="missed">
                { "Not yet. At worst: " }
                { pen.number(&cost.text, cost.evidence) }
                { ". " }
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
                    <p>{ pen.spans(&sheet.hint) }</p>
                    <button type="button" class="link" onclick={solve}>
                        { "Show a solution" }
                    </button>
                </details>
            </div>
            <div aria-live="polite">{ outcome }</div>
        </>
    }
}
