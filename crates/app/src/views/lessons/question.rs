//! A page's question: its choices, and after a guess the answer and its reasons.

use lesson::{Page, Sheet, plain};
use scenario::{Side, ViewChange};
use store::Verb;
use yew::prelude::*;

use super::prose::Pen;
use crate::app::App;
use crate::components::widgets::Toggle;
use crate::picture::prefers_reduced_motion;

/// Shows the answer, and plays the picture that leads to it. `guess` counts from 0.
pub fn reveal(app: &App, page: &Page, guess: Option<usize>) {
    let plays = page.is_stepped() && !prefers_reduced_motion();
    // One change, so that Back returns to the open question.
    let mut link = String::from("hide=0");
    if !page.then.is_empty() {
        link += &format!("&{}", page.then);
    }
    if let Some(guess) = guess {
        link += &format!("&guess={}", guess + 1);
    }
    if plays {
        link += "&step=1";
    }
    app.send(Verb::Apply(link));
    app.send(Verb::Play(plays));
}

pub fn question(app: &App, pen: &Pen, page: &Page, sheet: &Sheet) -> Html {
    let view = app.view();
    let withholds = page.withholds_answer();
    let is_open = view.hide || withholds;
    let guess = view.guess.filter(|&at| at < sheet.choices.len() && (withholds || !view.hide));
    let choice = |at: usize| {
        let onclick = app.with(move |app, _| choose(app, at));
        html! { <Toggle label={plain(&sheet.choices[at])} pressed={guess == Some(at)} {onclick} /> }
    };
    let start = sheet.start.scenario.clone();
    let ask_again = app.with(move |app, _| {
        app.send(Verb::Play(false));
        app.send(Verb::Replace(Side::First, start.clone().into()));
        app.send(Verb::Apply("guess=&hide=1&step=&unroll=0".into()));
    });
    html! {
        <>
            <div class="task">
                <p class="ask">{ pen.spans(&sheet.question) }</p>
                <div
                    class={classes!("bar", (!is_open).then_some("settled"))}
                    role="group"
                    aria-label="Your prediction"
                >
                    { for (0..sheet.choices.len()).map(choice) }
                </div>
            </div>
            <div class="outcome" aria-live="polite">
                if !is_open {
                    { outcome(pen, sheet, guess) }
                    if guess.is_some() && guess != sheet.right && !view.is_slide() {
                        <button type="button" class="link small" onclick={ask_again}>
                            { "Guess again" }
                        </button>
                    }
                } else if guess.is_some() {
                    <p class="muted">{ "Your answer is kept. You can still change it." }</p>
                }
            </div>
        </>
    }
}

fn choose(app: &App, choice: usize) {
    let view = app.view();
    let Some(Ok(lesson)) = lesson::find(view) else { return };
    let page = &lesson.pages[view.part];
    if page.withholds_answer() || (!view.hide && view.is_slide()) {
        // A lecturer can go through the reason for each mistake that the hall made.
        app.send(ViewChange::Guess(Some(choice)));
    } else if view.hide {
        reveal(app, page, Some(choice));
    }
}

fn outcome(pen: &Pen, sheet: &Sheet, guess: Option<usize>) -> Html {
    // The model may still be working out a time.
    let Some(right) = sheet.right else { return Html::default() };
    let answer = match &sheet.answer {
        Some(answer) => pen.number(&answer.text, answer.evidence),
        None => html! { <b>{ plain(&sheet.choices[right]) }</b> },
    };
    html! {
        <>
            { match guess {
                Some(at) if at == right => html! { <p class="won">{ "✓ Yes: " }{ answer }</p> },
                Some(at) => html! {
                    <>
                        <p class="missed">{ "Not quite. " }{ pen.spans(&sheet.reasons[at]) }</p>
                        <p>{ "The answer: " }{ answer }</p>
                    </>
                },
                None => html! { <p>{ "The answer: " }{ answer }</p> },
            } }
            { pen.paragraphs(&sheet.after) }
        </>
    }
}
