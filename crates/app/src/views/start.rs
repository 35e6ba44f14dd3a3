//! The front door: two warps race for the same amount of data.

use engine::Comparison;
use figure::race::{Race, TICK_MILLIS};
use gloo::timers::callback::Interval;
use model::{Generation, Gpu, Trace};
use scenario::{Change, Page, Scenario, State};
use store::Verb;
use yew::prelude::*;

use crate::app::{App, Props, Shared};
use crate::components::Link;
use crate::hooks::use_media;
use crate::picture::{Draw, Figure, REDUCED_MOTION};

/// Beyond 8 every thread has a sector of its own, which is worth seeing too.
const LARGEST_STRIDE: i64 = 16;
/// Where `start.css` puts one side of the race under the other.
const ONE_COLUMN: &str = "(max-width: 859px)";
/// The lesson that the course begins with.
const FIRST_LESSON: &str = "view=lessons&lesson=threads";

#[component]
pub fn Start(Props { app }: &Props) -> Html {
    let traces = use_memo(app.scenario().clone(), |scenario| {
        let race = Comparison::race(&scenario.clone().into()).ok()?;
        Some(Shared::new([0, 1].map(|side| race.sides[side].warp.trace.clone())))
    });
    let Some(traces) = traces.as_ref().clone() else { return Html::default() };
    let [before, term, after] = report::race_idea();
    html! {
        <div class="start">
            <div>
                <div role="status"><h2>{ report::race_headline(&traces[0], &traces[1]) }</h2></div>
                <p class="idea">{ before }<b>{ term }</b>{ after }</p>
            </div>
            <Track app={app.clone()} {traces} />
            { ways(app) }
            { generations(app) }
        </div>
    }
}

fn trace_of(scenario: &Scenario) -> Option<Trace> {
    Some(engine::WarpTrace::of(scenario, Default::default()).ok()?.trace)
}

#[derive(Properties, PartialEq)]
struct TrackProps {
    app: App,
    traces: Shared<[Trace; 2]>,
}

/// Both sides of the race, and the clock that they share.
#[component]
fn Track(TrackProps { app, traces }: &TrackProps) -> Html {
    let race = Race { sides: traces.each_ref() };
    let natural = use_media(ONE_COLUMN);
    let still = use_media(REDUCED_MOTION);
    let chosen = use_state_eq(|| None::<bool>);
    let running = chosen.unwrap_or(!still);

    let redraw = use_force_update();
    let clock = use_mut_ref(|| None::<usize>);
    use_memo((traces.clone(), still), |_| {
        // The race goes on from the poster's frame. A new stride shows its outcome at once, and so
        // does a page that must not move.
        let opening = clock.borrow().is_none() && !still;
        let fetches = if opening { race.opening() + 1 } else { race.length() };
        clock.replace(Some(race.tick_of(fetches)));
    });
    use_effect_with((running, app.store.dialog.is_some()), {
        let clock = clock.clone();
        move |&(running, covered)| {
            let advance = move || {
                clock.replace_with(|tick| tick.map(|tick| tick + 1));
                redraw.force_update();
            };
            let timer = (running && !covered).then(|| Interval::new(TICK_MILLIS, advance));
            move || drop(timer)
        }
    });
    let fetches = race.fetches_at(clock.borrow().unwrap_or(0));

    let stride = app.scenario().stride().unwrap_or(1);
    let side = |side: usize, code: Html, controls: Html| {
        let trace = race.sides[side];
        let made = fetches.min(race.sectors(side));
        // Only a side that is still running has a sector in flight.
        let animated = running && made < race.sectors(side);
        let inputs = (traces.clone(), side, made, animated);
        let draw = Draw::new(inputs, |&(ref traces, side, made, animated), size| {
            Race { sides: traces.each_ref() }.draw(side, made, animated, size)
        });
        let outcome = report::race_outcome(trace, made as u64);
        html! {
            <section class={outcome.wasteful.then_some("wasteful")}>
                <div class="top">
                    <h3><code>{ code }</code>{ " " }<span>{ outcome.title }</span></h3>
                    { controls }
                </div>
                <Figure {draw} palette={app.palette} {natural} />
                <p class="outcome"><b>{ outcome.progress }</b>{ " " }{ outcome.waste }</p>
            </section>
        }
    };
    let controls = html! {
        <>
            <label>
                { "Stride" }
                <input
                    type="range"
                    aria-label="Stride"
                    min="1"
                    max={LARGEST_STRIDE.max(stride).to_string()}
                    value={stride.to_string()}
                    oninput={app.on(|event: InputEvent| {
                        let stride = crate::browser::value(&event).parse().unwrap_or(1);
                        Verb::Adjust(Change::Stride(stride).into())
                    })}
                />
            </label>
            <button type="button" onclick={move |_| chosen.set(Some(!running))}>
                { if running { "Pause" } else { "Play" } }
            </button>
        </>
    };
    let key = html! {
        <p class="muted small"><code>{ "tid" }</code>{ " numbers each thread, and the float it reads." }</p>
    };
    html! {
        <div class="race">
            { side(0, html! { "x = a[tid]" }, key) }
            { side(1, html! { <>{ "x = a[tid * " }<b>{ stride }</b>{ "]" }</> }, controls) }
        </div>
    }
}

fn ways(app: &App) -> Html {
    // Reading a lesson takes too long to do before the first picture.
    let learn = app.on(|()| Verb::Show(lesson::open(FIRST_LESSON).0.into()));
    let ways = [
        (FIRST_LESSON, learn, "Learn it in ten minutes", "Warps, sectors and what waste costs."),
        (
            "view=kernel",
            app.sends(Verb::Go(Page::Kernel)),
            "Paste a kernel",
            "See what is slow, why, and the fix.",
        ),
        (
            "view=counters",
            app.sends(Verb::Go(Page::Counters)),
            "Paste profiler output",
            "Find out what each counter means.",
        ),
    ];
    html! {
        <ul class="ways" aria-label="Ways on">
            for (to, onfollow, title, note) in ways {
                <li>
                    <Link {to} {onfollow}>
                        <b>{ title }<span aria-hidden="true">{ " →" }</span></b>{ " " }{ note }
                    </Link>
                </li>
            }
        </ul>
    }
}

fn generations(app: &App) -> Html {
    let card = |generation: Generation| {
        // The race is painted first, over cards that hold their room.
        if !app.opened {
            return html! { <li><a><b>{ generation.name() }</b>{ "\u{a0}" }</a></li> };
        }
        let scenario = app.scenario().on(Gpu::from(generation));
        let cost = trace_of(&scenario).map(|trace| report::trace_cost(&trace));
        let state = State::from(scenario);
        html! {
            <li>
                <Link to={state.link()} onfollow={app.sends(Verb::Show(state.clone().into()))}>
                    <b>{ generation.name() }</b>{ " " }{ cost }
                </Link>
            </li>
        }
    };
    html! {
        <section class="ages">
            <h3>{ "Every NVIDIA generation groups this access in its own way." }</h3>
            <p>{ " Their fetches differ in size. Pick one to explore it." }</p>
            <ul>{ for Generation::ALL.map(card) }</ul>
        </section>
    }
}
