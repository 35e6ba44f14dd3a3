//! The kernel's source, with a cost beside each load and store, and the menus above it.

use std::ops::Range;

use cuda::Origin;
use engine::{Finding, Findings, Quality};
use report::findings;
use scenario::{Change, Example, GALLERY, Kernel, Problem, Scenario, ViewChange};
use store::Verb;
use yew::prelude::*;

use super::files::FilePicker;
use crate::app::{App, Props, Shared};
use crate::components::widgets::{Menu, Options, truth};
use crate::components::{Alert, Editor, focus_editor, quality_class};

const LABEL: &str = "CUDA source";
/// Costs shown beside one line; the summary has the rest.
const IN_MARGIN: usize = 3;
/// Letters of an array's name beside its cost.
const NAME_IN_MARGIN: usize = 4;
/// Characters that a draft's title takes from its text.
const TITLE_LENGTH: usize = 40;

#[derive(Properties, PartialEq)]
pub struct EditorProps {
    pub app: App,
    pub findings: Option<Shared<Findings>>,
}

#[component]
pub fn SourceEditor(EditorProps { app, findings }: &EditorProps) -> Html {
    let source = source_of(app.scenario());
    let all = findings.as_ref().filter(|_| !app.view().hide).map_or(&[][..], |found| &found.all);
    let is_exact = findings.as_ref().is_some_and(|found| found.timed.exact);
    // What is in a header stands beside its `#include`.
    let line_of = |finding: &Finding| match finding.site.file {
        Some(_) => cuda::line_of(source, finding.site.span.start),
        None => finding.site.line,
    };
    let lines = all.chunk_by(|a, b| line_of(a) == line_of(b));
    let margin: Vec<_> =
        lines.map(|line| (line_of(&line[0]), costs(app, line, is_exact))).collect();
    let underline = source_problem(app).as_ref().and_then(span_in_source);
    let line = match &underline {
        Some(span) if app.problem.is_some() => Some(cuda::line_of(source, span.start)),
        _ => all.iter().find(|it| super::is_selected(app, it)).map(line_of),
    };
    html! {
        <Editor
            label={LABEL}
            value={source.to_owned()}
            oninput={app.on(|text| Verb::Adjust(Change::Source(text).into()))}
            hint="Paste a kernel, or a whole .cu file"
            margin={Some(margin)}
            tints={tints(all)}
            {underline}
            {line}
        />
    }
}

/// A background for each access in the source, with waste over whatever it holds or is part of.
fn tints(all: &[Finding]) -> Vec<(Range<usize>, &'static str)> {
    let with = |quality: Quality, class: &'static str| {
        let chosen = all.iter().filter(move |it| it.quality() == quality && it.site.file.is_none());
        chosen.map(move |finding| (finding.site.span.clone(), class))
    };
    with(Quality::Good, "wanted").chain(with(Quality::Wasteful, "wasted")).collect()
}

fn source_of(scenario: &Scenario) -> &str {
    scenario.kernel().map_or("", |kernel| &kernel.source)
}

fn costs(app: &App, line: &[Finding], is_exact: bool) -> Html {
    let is_wasteful = |finding: &Finding| finding.quality() == Quality::Wasteful;
    let only_wasteful = line.len() > IN_MARGIN && line.iter().any(is_wasteful);
    let shown = line.iter().filter(|finding| !only_wasteful || is_wasteful(finding));
    let cost = |finding: &Finding| {
        let site = &finding.site;
        let kind = findings::kind(finding);
        let name =
            format!("{}, {kind} {}: {}", super::place(site), site.text, findings::badge(finding));
        html! {
            <button
                type="button"
                class={quality_class(finding.quality())}
                title={format!("{}: {}", site.text, findings::summary(finding, is_exact))}
                aria-label={name}
                aria-pressed={truth(super::is_selected(app, finding))}
                onclick={app.sends(ViewChange::Selection(finding.selection()))}
            >
                <span class="array">
                    { site.array.chars().take(NAME_IN_MARGIN).collect::<String>() }{ " " }
                </span>
                { findings::factor(finding).unwrap_or_else(|| "–".into()) }
            </button>
        }
    };
    html! { <span>{ for shown.take(IN_MARGIN).map(cost) }</span> }
}

/// What stops the kernel. An error in other code does not, but is not passed over either.
fn source_problem(app: &App) -> Option<Problem> {
    let elsewhere = || engine::parsed(app.scenario()).errors.first().cloned().map(Problem::from);
    app.problem.clone().or_else(elsewhere)
}

/// An error in a built-in declaration has an empty span at 0, which marks nothing.
fn span_in_source(problem: &Problem) -> Option<Range<usize>> {
    problem.span_in(&Origin::Source).filter(|span| span.end > 0)
}

/// What is wrong with the source, and a way to the place.
#[component]
pub fn SourceProblem(Props { app }: &Props) -> Html {
    let Some(problem) = source_problem(app) else { return Html::default() };
    let Some(span) = span_in_source(&problem) else { return html! { <Alert {problem} /> } };
    let line = cuda::line_of(source_of(app.scenario()), span.start);
    let onclick = app.with(move |app, _| {
        focus_editor(LABEL, Some((source_of(app.scenario()), span.start)));
    });
    html! {
        <Alert problem={Problem::from(format!("Line {line}: {problem}"))}>
            <button type="button" {onclick}>{ format!("Go to line {line}") }</button>
        </Alert>
    }
}

/// An entry of the gallery's menu.
#[derive(Clone, PartialEq)]
enum GalleryPick {
    Mine,
    Example(&'static Example),
}

#[component]
pub fn Toolbar(Props { app }: &Props) -> Html {
    let scenario = app.scenario();
    let example = scenario.kernel().and_then(Example::of);
    let mut gallery: Options<GalleryPick> = vec![(GalleryPick::Mine, "Your own kernel".into())];
    gallery.extend(GALLERY.iter().map(|it| (GalleryPick::Example(it), it.title.into())));
    let blank = |app: &App| app.scenario().running(Kernel::default());
    let open = app.with(move |app, pick| {
        let kernel = match (pick, app.store.drafts.kernels.first()) {
            (GalleryPick::Example(example), _) => example.on(app.scenario()),
            (GalleryPick::Mine, Some(draft)) => Scenario::clone(draft),
            (GalleryPick::Mine, None) => blank(app),
        };
        app.send(Verb::OpenKernel(kernel.into()));
    });
    let start_anew = app.with(move |app, _| {
        app.send(Verb::OpenKernel(blank(app).into()));
        focus_editor(LABEL, None);
    });
    html! {
        <div class="bar">
            <Menu<GalleryPick>
                label="Gallery"
                options={gallery}
                current={example.map_or(GalleryPick::Mine, GalleryPick::Example)}
                onpick={open}
            />
            { recent(app) }
            <button type="button" onclick={start_anew}>{ "Paste your own" }</button>
            <FilePicker app={app.clone()} />
        </div>
    }
}

fn recent(app: &App) -> Html {
    let drafts = &app.store.drafts.kernels;
    let mut options: Options<Option<usize>> = vec![(None, "Recent…".into())];
    let titles = drafts.iter().map(|draft| title(source_of(draft)).into());
    options.extend((0..).map(Some).zip(titles));
    let onpick = app.with(|app, pick: Option<usize>| {
        if let Some(draft) = pick.and_then(|at| app.store.drafts.kernels.get(at)) {
            app.send(Verb::OpenKernel(Scenario::clone(draft).into()));
        }
    });
    html! {
        if !drafts.is_empty() {
            <Menu<Option<usize>>
                label="Recent kernels"
                {options}
                current={None::<usize>}
                {onpick}
            />
        }
    }
}

/// "transpose, 14 lines". A draft may not parse, so its name is taken from the text as it stands.
fn title(source: &str) -> String {
    let declared = source.split_once("__global__").and_then(|(_, rest)| {
        rest.split_once("void")?.1.split_once('(')?.0.split_whitespace().next_back()
    });
    let name = declared.unwrap_or_else(|| source.trim().lines().next().unwrap_or_default());
    let name: String = name.chars().take(TITLE_LENGTH).collect();
    format!("{name}, {}", words::counted(source.trim().lines().count() as u64, "line"))
}
