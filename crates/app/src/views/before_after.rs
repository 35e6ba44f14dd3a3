//! Two kernels side by side: their times on one scale, and their sources.

use engine::BeforeAfter;
use scenario::{Control, Page, Scenario, Side, ViewChange};
use store::Verb;
use yew::prelude::*;

use crate::app::{App, Props, Shared};
use crate::components::{Alert, CardSearch, Editing, Status};
use crate::picture::{Draw, Figure};

#[component]
pub fn BeforeAfterView(Props { app }: &Props) -> Html {
    let scenarios = engine::before_and_after(app.state()).map(|pair| pair.map(Scenario::clone));
    let compared = use_memo(scenarios.clone(), |pair| {
        Some(BeforeAfter::of(pair.as_ref()?.each_ref()).map(Shared::new))
    });
    let (Some([before, after]), Some(compared)) = (&scenarios, &*compared) else {
        return Html::default();
    };
    let verdict = match compared {
        Err(problem) => html! { <Alert problem={problem.clone()} /> },
        Ok(_) if app.view().hide => html! {
            <div class="heading">
                <Status sentence="Which of these two kernels is faster?" />
                <button type="button" class="primary" onclick={app.sends(ViewChange::Hide(false))}>
                    { "Reveal the answer" }
                </button>
            </div>
        },
        Ok(pair) => times(app, pair),
    };
    html! {
        <section class="comparison" aria-label="Comparison">
            { verdict }
            <div class="versions">
                { version(app, Side::First, before, after) }
                { version(app, Side::Second, after, before) }
            </div>
        </section>
    }
}

fn times(app: &App, pair: &Shared<BeforeAfter>) -> Html {
    let draw = Draw::new(pair.clone(), |pair, size| figure::limits::draw_pair(pair, size));
    html! {
        <>
            <div class="heading">
                <Status
                    sentence={report::time::speedup(pair)}
                    detail={report::time::speedup_detail(pair)}
                    evidence={pair.evidence()}
                />
                if app.view().allows(Control::Gpu) {
                    <div class="machine">
                        { Editing::main(app).control(Control::Gpu) }
                        <CardSearch app={app.clone()} />
                    </div>
                }
            </div>
            <Figure {draw} palette={app.palette} natural=true />
        </>
    }
}

/// One side's source, with the lines marked that the other lacks.
fn version(app: &App, side: Side, scenario: &Scenario, other: &Scenario) -> Html {
    let (name, tag) = match side {
        Side::First => ("Before", "del"),
        Side::Second => ("After", "ins"),
    };
    let others: Vec<&str> = lines(other).map(str::trim).collect();
    let line = |text: &str| {
        let is_shared = text.trim().is_empty() || others.contains(&text.trim());
        html! { <@{if is_shared { "span" } else { tag }}>{ text }</@> }
    };
    let edit = app.with(move |app, _| {
        app.send(ViewChange::Editing(side));
        app.send(Verb::Go(Page::Kernel));
    });
    let launch = engine::BoundKernel::of(scenario).ok().map(|it| report::findings::launch_of(&it));
    html! {
        <section aria-label={name}>
            <div class="bar">
                <b>{ name }</b>
                <code class="muted">{ launch }</code>
                if !app.view().is_slide() {
                    <button type="button" onclick={edit}>{ "Edit this kernel" }</button>
                }
            </div>
            <pre tabindex="0" role="group" aria-label={format!("{name}: source")}>
                { for lines(scenario).map(line) }
            </pre>
        </section>
    }
}

fn lines(scenario: &Scenario) -> impl Iterator<Item = &str> {
    scenario.kernel().into_iter().flat_map(|kernel| kernel.source.lines())
}
