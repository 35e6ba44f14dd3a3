//! What a launch's readings say: the limit, the coalescing and the gain, beside a picture.

use engine::WarpTrace;
use engine::profile::{Diagnosis, Traffic};
use report::profile::{self as say, RemarkText};
use scenario::State;
use store::Verb;
use words::capital;
use yew::prelude::*;

use super::command::CommandLine;
use crate::app::{App, Shared};
use crate::components::widgets::{Menu, Options, with_code};
use crate::components::{HowWeKnow, quality_class};
use crate::picture::{Draw, Figure};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub app: App,
    pub diagnosis: Shared<Diagnosis>,
    /// Whether the scenario on show is the one that was measured, so that nothing need be guessed.
    pub has_source: bool,
}

#[component]
pub fn Answers(Props { app, diagnosis, has_source }: &Props) -> Html {
    let headline = say::headline(diagnosis);
    let remarks = diagnosis.remarks.iter().map(|it| say::remark(it, diagnosis.target));
    let (leading, others): (Vec<_>, Vec<_>) = remarks.partition(|it| it.title == headline);
    let has_readings = !diagnosis.launch.readings.is_empty();
    html! {
        <>
            <h2 class="headline" role="status">{ with_code(&headline) }</h2>
            if let Some(note) = say::gpu_note(diagnosis.target) {
                <p class="muted small">{ note }</p>
            }
            <div class="answers">
                <div class="group">
                    { for leading.iter().map(|text| remark(app, text, false)) }
                    if has_readings {
                        <h3>{ "What limits it" }</h3>
                        <p>{ with_code(&say::limit(diagnosis)) }</p>
                        <h3>{ "Is it coalesced?" }</h3>
                        { coalescing(diagnosis) }
                        <h3>{ "How much there is to gain" }</h3>
                        <p>{ say::gain(diagnosis) }</p>
                    }
                    { for others.iter().map(|text| remark(app, text, true)) }
                    if let Some(command) = say::next_command(diagnosis).filter(|_| !has_source) {
                        <CommandLine {command} />
                    }
                </div>
                <div class="group">
                    if *has_source {
                        { measured_access(app) }
                    } else {
                        <Candidates app={app.clone()} diagnosis={diagnosis.clone()} />
                    }
                </div>
            </div>
        </>
    }
}

fn coalescing(diagnosis: &Diagnosis) -> Html {
    let item = |traffic: &Traffic| {
        let text = say::traffic(traffic, diagnosis.target.gpu);
        html! {
            <li class={quality_class(text.quality)}>
                <b>{ with_code(&text.verdict) }</b>{ " " }
                if let Some(evidence) = text.evidence {
                    <HowWeKnow {evidence} />
                }
                for (sentence, working) in &text.figures {
                    <details>
                        <summary>{ with_code(sentence) }</summary>
                        <p class="muted small">{ with_code(working) }</p>
                    </details>
                }
            </li>
        }
    };
    html! {
        <>
            <ul class="traffic">{ for diagnosis.traffic.iter().map(item) }</ul>
            for excess in &diagnosis.excesses {
                <p>{ say::excess(excess) }</p>
            }
            if diagnosis.traffic.is_empty() && diagnosis.excesses.is_empty() {
                <p>{ "These readings do not say." }</p>
            }
        </>
    }
}

fn remark(app: &App, text: &RemarkText, has_title: bool) -> Html {
    let lesson = text.lesson.and_then(|name| lesson::lessons().find(|it| it.id == name));
    html! {
        <>
            if has_title {
                <h3>{ with_code(&text.title) }</h3>
            }
            <p>
                { with_code(&text.body) }
                if let Some(lesson) = lesson {
                    { " " }
                    <button
                        type="button"
                        class="link"
                        onclick={app.sends(Verb::OpenLesson(lesson.clone(), 0))}
                    >
                        { "See it in a lesson" }
                    </button>
                }
            </p>
        </>
    }
}

fn picture(app: &App, warp: &WarpTrace) -> Html {
    let draw = Draw::new(warp.trace.clone(), |trace, size| {
        figure::address::draw(trace, Default::default(), size)
    });
    html! { <Figure {draw} palette={app.palette} natural=true pointing={app.clone()} /> }
}

fn measured_access(app: &App) -> Html {
    let Some(scene) = &app.scene else { return Html::default() };
    html! {
        <>
            <p><code>{ report::statement(&scene.scenario, &scene.warp.requests) }</code></p>
            { picture(app, &scene.warp) }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct CandidatesProps {
    app: App,
    diagnosis: Shared<Diagnosis>,
}

/// The simplest accesses that would give the readings, one at a time.
#[component]
fn Candidates(CandidatesProps { app, diagnosis }: &CandidatesProps) -> Html {
    // A choice belongs to the diagnosis that it was made in.
    let choice = use_state(|| (diagnosis.clone(), 0, 0));
    let (which_class, which) = if choice.0 == *diagnosis { (choice.1, choice.2) } else { (0, 0) };
    let classes: Vec<&Traffic> =
        diagnosis.traffic.iter().filter(|it| !it.candidates.is_empty()).collect();
    let Some(traffic) = classes.get(which_class) else { return Html::default() };
    let candidate = &traffic.candidates[which];
    let Ok(warp) = WarpTrace::of(&candidate.scenario, Default::default()) else {
        return Html::default();
    };
    let choose = {
        let diagnosis = diagnosis.clone();
        Callback::from(move |(class, candidate)| choice.set((diagnosis.clone(), class, candidate)))
    };
    let numbered = |names: Vec<String>| -> Options<usize> {
        names.iter().map(|name| capital(name).into()).enumerate().collect()
    };
    let subjects = classes.iter().map(|it| say::subject(it.class)).collect();
    let names = traffic.candidates.iter().map(say::candidate_name).collect();
    let explore = Verb::Show(State::from(candidate.scenario.clone()).into());
    html! {
        <section class="group" aria-label="Candidates">
            <div class="bar">
                if classes.len() > 1 {
                    <Menu<usize>
                        label="Kind of access"
                        options={numbered(subjects)}
                        current={which_class}
                        onpick={choose.reform(|class| (class, 0))}
                    />
                }
                <Menu<usize>
                    label="Candidate"
                    options={numbered(names)}
                    current={which}
                    onpick={choose.reform(move |candidate| (which_class, candidate))}
                />
                <button type="button" class="link" onclick={app.sends(explore)}>
                    { "Explore it" }
                </button>
            </div>
            <p class="muted small">{ say::candidates_note(traffic) }</p>
            { picture(app, &warp) }
        </section>
    }
}
