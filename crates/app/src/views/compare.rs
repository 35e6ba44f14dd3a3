//! One access on every generation, or two accesses on one GPU.

use engine::{Comparison, Lineup, PairTimes, Viewpoint, WarpTrace};
use scenario::{Figures, PAIRS, Page, Pair, Problem, Side, State, View, ViewChange};
use store::{Comparing, Verb};
use yew::prelude::*;

use super::before_after::BeforeAfterView;
use crate::app::{App, Props, Shared};
use crate::components::widgets::{Menu, Options, Switch, with_code};
use crate::components::{AccessBar, Alert, CardSearch, Editing, HowWeKnow, Status, TimeCost};
use crate::picture::{Draw, Figure};

pub type Compared = Result<Shared<Comparison>, Problem>;

/// The comparison that the state asks for, if it is `wanted`.
#[hook]
pub fn use_comparison(app: &App, wanted: bool) -> Option<Compared> {
    let selection = Viewpoint::of(app.state(), app.counts.as_deref()).selection;
    let subject = wanted.then(|| State { view: View::default(), ..app.state().clone() });
    let compared = use_memo((subject, selection), |(subject, selection)| {
        Some(Comparison::of(subject.as_ref()?, *selection).map(Shared::new))
    });
    // A launch can fail in a warp that the comparison does not look at.
    let problem = app.problem.clone().filter(|_| wanted);
    problem.map(Err).or_else(|| (*compared).clone())
}

pub fn verdict(comparison: &Comparison) -> Html {
    html! {
        <Status
            sentence={report::comparison::sentence(comparison)}
            detail={report::comparison::detail(comparison)}
            evidence={comparison.evidence()}
        />
    }
}

pub fn figure(app: &App, comparison: &Shared<Comparison>) -> Html {
    // Only these parts of the view decide whether the sides show their data.
    let View { figures, embed, panels, .. } = app.view().clone();
    let view = View { figures, embed, panels, ..View::default() };
    let draw = Draw::new((comparison.clone(), view), |(comparison, view), size| {
        let data = engine::data_of_sides(comparison, view);
        figure::comparison::draw_with_data(comparison, &data, size)
    });
    html! { <Figure {draw} palette={app.palette} natural={app.stacked} pointing={app.clone()} /> }
}

/// What is asked while the answer is hidden.
pub fn question(state: &State) -> &'static str {
    match state.versus {
        Some(_) => "Which of these two accesses costs more?",
        None => "On which generation does this access cost the most?",
    }
}

#[component]
pub fn Compare(Props { app }: &Props) -> Html {
    html! {
        if engine::before_and_after(app.state()).is_some() {
            <BeforeAfterView app={app.clone()} />
        } else {
            <Accesses app={app.clone()} />
        }
    }
}

#[derive(Properties, PartialEq)]
struct TimesProps {
    comparison: Shared<Comparison>,
}

/// What each of two accesses takes.
#[component]
fn Times(TimesProps { comparison }: &TimesProps) -> Html {
    let Some(times) = PairTimes::of(comparison) else { return Html::default() };
    let evidence = times.timed[0].evidence.and(times.timed[1].evidence);
    let sentence = report::time::of_two(&report::comparison::names(comparison), &times);
    html! { <p class="time-cost"><span>{ with_code(&sentence) }</span><HowWeKnow {evidence} /></p> }
}

#[component]
fn Accesses(Props { app }: &Props) -> Html {
    let state = app.state();
    let side = state.view.editing;
    let compared = use_comparison(app, true);
    let has_data = use_memo(compared.clone(), |compared| match compared {
        Some(Ok(comparison)) => !engine::data_of_sides(comparison, &View::default()).is_empty(),
        _ => false,
    });
    let problem = match side {
        Side::First => app.problem.clone(),
        Side::Second => WarpTrace::of(state.side(side), state.view.selection).err(),
    };
    let body = match compared {
        Some(Ok(_)) if state.view.hide => html! {
            <>
                <Status sentence={question(state)} />
                <div class="nothing">
                    <button
                        type="button"
                        class="primary"
                        onclick={app.sends(ViewChange::Hide(false))}
                    >
                        { "Reveal the answer" }
                    </button>
                </div>
            </>
        },
        Some(Ok(comparison)) => html! {
            <>
                <div class="heading">
                    { verdict(&comparison) }
                    // A phone has the height for both.
                    if *has_data && !app.stacked {
                        { data_or_addresses(app) }
                    }
                </div>
                if matches!(comparison.lineup, Lineup::Pair(_)) {
                    <Times comparison={comparison.clone()} />
                } else {
                    <TimeCost app={app.clone()} names_gpu=true />
                }
                { figure(app, &comparison) }
            </>
        },
        Some(Err(problem)) => html! { <Alert {problem} /> },
        None => Html::default(),
    };
    html! {
        <>
            { modes(app) }
            if state.side(side).access().is_some() {
                <AccessBar app={app.clone()} {side} {problem} />
            } else {
                <p class="bar">
                    if let Some(scene) = &app.scene {
                        <code>{ report::statement(&scene.scenario, &scene.warp.requests) }</code>
                    }
                    <button type="button" class="link" onclick={app.sends(Verb::Go(Page::Kernel))}>
                        { "Back to the kernel" }
                    </button>
                </p>
            }
            <section class="comparison" aria-label="Comparison">{ body }</section>
        </>
    }
}

fn data_or_addresses(app: &App) -> Html {
    let shows_addresses = app.view().figures == Figures::Addresses;
    html! {
        <Switch<Figures>
            label="Views of the access"
            options={vec![(Figures::Both, "Data".into()), (Figures::Addresses, "Addresses".into())]}
            current={if shows_addresses { Figures::Addresses } else { Figures::Both }}
            onpick={app.on(ViewChange::Figures)}
        />
    }
}

fn modes(app: &App) -> Html {
    let state = app.state();
    let ways: Options<Comparing> = vec![
        (Comparing::Generations, "Every generation".into()),
        (Comparing::Accesses, "Two accesses".into()),
    ];
    let way = if state.versus.is_some() { Comparing::Accesses } else { Comparing::Generations };
    let mut pairs: Options<Option<&'static Pair>> = vec![(None, "Ready-made pairs…".into())];
    pairs.extend(PAIRS.iter().map(|pair| (Some(pair), pair.name.into())));
    let open_pair = app.with(|app, pair: Option<&'static Pair>| {
        if let Some(pair) = pair {
            app.send(Verb::Compare(Comparing::Pair(pair)));
        }
    });
    html! {
        <div class="sides">
            <Switch<Comparing>
                label="What to compare"
                options={ways}
                current={way}
                onpick={app.on(Verb::Compare)}
            />
            <Menu<Option<&'static Pair>>
                label="Ready-made pairs"
                options={pairs}
                current={PAIRS.iter().find(|pair| pair.is_shown_by(state))}
                onpick={open_pair}
            />
            if state.versus.is_some() {
                <Switch<Side>
                    label="Access to edit"
                    options={vec![
                        (Side::First, "Edit the first".into()),
                        (Side::Second, "Edit the second".into()),
                    ]}
                    current={state.view.editing}
                    onpick={app.on(ViewChange::Editing)}
                />
                <div class="machine">
                    { Editing::main(app).control(scenario::Control::Gpu) }
                    <CardSearch app={app.clone()} />
                </div>
            }
        </div>
    }
}
