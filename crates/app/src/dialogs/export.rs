//! Export: figures as files or on paper, and the whole page as one file.

use engine::data::DataView;
use engine::profile::Probe;
use engine::{Bursts, Exhibit, Subject, Timed};
use figure::Palette;
use figure::sheet::sheets;
use scenario::{Choice, Problem, State};
use wasm_bindgen::JsValue;
use wasm_bindgen::closure::Closure;
use words::counted;
use yew::prelude::*;

use super::snippets::SINGLE_FILE;
use super::{one_of, row};
use crate::app::{App, Props, Shared};
use crate::browser::files;
use crate::components::Alert;
use crate::components::widgets::Options;
use crate::views::on_screen;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Svg,
    Png,
    Print,
}

#[component]
pub fn Export(Props { app }: &Props) -> Html {
    let failure = use_state_eq(|| None::<String>);
    let onfail = sets(&failure);
    let state = use_memo(app.state().clone(), |state| on_screen(state).map(Shared::new));
    // The dictionary's example does not depend on the page's own scenario.
    let problem = app.problem.clone().filter(|_| state.as_deref() == Some(app.state()));
    let save_page = {
        let onfail = onfail.clone();
        app.with(move |app, _| {
            files::save_page(SINGLE_FILE, &app.state().link(), &reporter(&onfail))
        })
    };
    let rest = html! {
        <>
            { row("The whole page", html! {
                <button type="button" onclick={save_page}>{ "Save as one HTML file" }</button>
            }) }
            <p class="caption">
                { "It opens at this picture, and works from disk with no network." }
            </p>
            if let Some(reason) = &*failure {
                <Alert problem={Problem::from(format!("The file could not be made: {reason}"))} />
            }
        </>
    };
    match (&*state, problem) {
        (Some(state), None) => html! {
            <Figures app={app.clone()} state={state.clone()} {onfail}>{ rest }</Figures>
        },
        (_, problem) => html! {
            <div class="options">
                <p>{ "There is no figure on screen to export." }</p>
                if let Some(problem) = problem {
                    <Alert {problem} />
                }
                { rest }
            </div>
        },
    }
}

#[derive(Properties, PartialEq)]
struct FiguresProps {
    app: App,
    /// What the figure on screen describes.
    state: Shared<State>,
    onfail: Callback<Option<String>>,
    /// The choices that follow those of the figures.
    children: Html,
}

#[component]
fn Figures(FiguresProps { app, state, onfail, children }: &FiguresProps) -> Html {
    let subject = use_state_eq(|| lesson::subject_on_show(state));
    let palette = use_state_eq(Palette::default);
    let counts = use_memo((state.clone(), app.counts.clone()), |(state, counts)| {
        if **state == *app.state() {
            counts.clone()
        } else {
            state
                .scenario
                .is_launch()
                .then(|| engine::estimate(&state.scenario).ok().map(Shared::new))?
        }
    });
    let counts = Option::clone(&counts);
    let subjects = use_memo((state.clone(), counts.clone()), |(state, counts)| {
        subjects(state, Exhibit::of(Subject::Picture, state, counts.as_deref()).ok())
    });
    let exhibit = use_memo((*subject, state.clone(), counts), |(subject, state, counts)| {
        Exhibit::of(*subject, state, counts.as_deref()).map(Shared::new)
    });
    // There can be hundreds of steps, so only the first is drawn until they are saved.
    let proof = use_memo((Result::clone(&exhibit).ok(), *palette), |(exhibit, palette)| {
        let mut sheets = sheets(exhibit.as_ref()?);
        let count = sheets.len() as u64;
        Some((AttrValue::from(figure::svg(&sheets.next()?, *palette)), count))
    });

    let button = |exhibit: &Shared<Exhibit>, format: Format, label: &'static str| {
        let exhibit = exhibit.clone();
        let onfail = onfail.clone();
        let subject = *subject;
        let palette = *palette;
        let onclick = move |_| save(&exhibit, subject, palette, format, &onfail);
        html! { <button type="button" {onclick}>{ label }</button> }
    };
    let colours = vec![(Palette::Light, "Light".into()), (Palette::Dark, "Dark".into())];
    html! {
        <div class="halves">
            <div class="options">
                { one_of("What to export", Vec::clone(&subjects), *subject, sets(&subject)) }
                { one_of("Colours", colours, *palette, sets(&palette)) }
                if let Ok(exhibit) = &*exhibit {
                    { row("Save as", html! {
                        <>
                            { button(exhibit, Format::Svg, "SVG") }
                            { button(exhibit, Format::Png, "PNG") }
                            { button(exhibit, Format::Print, "Print or PDF") }
                        </>
                    }) }
                }
                if let Some((_, count @ 2..)) = *proof {
                    <p class="caption">
                        { counted(count, "picture") }
                        { ", numbered in a ZIP file or printed one to a page." }
                    </p>
                }
                if let Ok(exhibit) = &*exhibit {
                    { probe_row(exhibit.clone(), onfail.clone()) }
                }
                { children.clone() }
            </div>
            if let Some((svg, _)) = &*proof {
                <div class="proof">{ Html::from_html_unchecked(svg.clone()) }</div>
            } else if let Err(problem) = &*exhibit {
                <Alert problem={problem.clone()} />
            }
        </div>
    }
}

/// The subjects that are worth offering, given the stage's own picture.
fn subjects(state: &State, picture: Option<Exhibit>) -> Options<Subject> {
    let on_show = lesson::subject_on_show(state);
    let scene = picture.as_ref().map(|picture| &picture.scene);
    let data = scene.and_then(|scene| DataView::of(&scene.scenario, &scene.warp.requests).ok());
    let suits = |subject: Subject| match subject {
        Subject::Race | Subject::Latency => false,
        Subject::Time => Timed::has_time(&state.scenario),
        Subject::Dram => scene.is_some_and(|scene| Bursts::of(&scene.warp).is_some()),
        Subject::Data => data.as_ref().is_some_and(DataView::has_something_to_say),
        Subject::Layouts => data.as_ref().is_some_and(|data| data.switch.is_some()),
        _ => true,
    };
    let offered = Subject::ALL.iter().filter(|&&subject| subject == on_show || suits(subject));
    offered.map(|&subject| (subject, subject.label().into())).collect()
}

/// A CUDA program that makes the access, for a profiler to check the numbers on a real GPU.
fn probe_row(exhibit: Shared<Exhibit>, onfail: Callback<Option<String>>) -> Html {
    let onclick = move |_| {
        let scene = &exhibit.scene;
        let probe = Probe::of(&scene.scenario, scene.warp.requests.position.selection());
        if let Ok(probe) = &probe {
            files::save_text("probe.cu", &report::profile::probe_program(probe));
        }
        onfail.emit(probe.err().map(|problem| problem.to_string()));
    };
    row(
        "To run on a GPU",
        html! { <button type="button" {onclick}>{ "CUDA probe (.cu)" }</button> },
    )
}

fn save(
    exhibit: &Exhibit,
    subject: Subject,
    palette: Palette,
    format: Format,
    onfail: &Callback<Option<String>>,
) {
    let stem = format!("warpscope-{}", subject.key());
    let files: js_sys::Array =
        sheets(exhibit).map(|sheet| JsValue::from(figure::svg(&sheet, palette))).collect();
    match format {
        Format::Svg => files::save_sheets(&stem, &files, false, &reporter(onfail)),
        Format::Png => files::save_sheets(&stem, &files, true, &reporter(onfail)),
        Format::Print => files::print_sheets(&files),
    }
}

fn sets<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let setter = state.setter();
    Callback::from(move |value| setter.set(value))
}

/// Forgets the last failure, and gives a function for the browser's side to call with the next.
fn reporter(onfail: &Callback<Option<String>>) -> JsValue {
    onfail.emit(None);
    let onfail = onfail.clone();
    Closure::<dyn Fn(String)>::new(move |reason| onfail.emit(Some(reason))).into_js_value()
}
