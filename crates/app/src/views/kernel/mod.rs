//! A pasted kernel: its source, the cost of each load and store, and any one of them in full.

mod accesses;
mod files;
mod kernels;
mod launch;
mod source;
mod summary;

use engine::{BoundKernel, Finding, Findings};
use scenario::{Control, Figures};
use yew::prelude::*;

pub use self::launch::argument_fields;
pub use self::source::SourceEditor;
use self::source::SourceProblem;
use crate::app::{App, Props, Shared};
use crate::components::widgets::Scroll;
use crate::components::{
    CardSearch, Chart, Editing, FixCards, Fold, FoldedReadout, Running, Stage,
};
use crate::data::{self, DataView};
use crate::hooks::{use_fixes, use_settled};

#[component]
pub fn KernelView(Props { app }: &Props) -> Html {
    let view = app.view();
    let findings = use_findings(app);
    let fixes = use_fixes(app);
    let known_fixes = fixes.as_deref().map_or(&[][..], Vec::as_slice);
    let best_fix = known_fixes.first().map(|fix| fix.speedup);
    let chart_open = use_state_eq(|| view.chart != scenario::Chart::default() || view.table);
    let toggle_chart = {
        let open = chart_open.setter();
        Callback::from(move |now| open.set(now))
    };
    html! {
        <div class="kernel">
            <section class="source" aria-label="Source">
                <source::Toolbar app={app.clone()} />
                <SourceEditor app={app.clone()} findings={findings.clone()} />
                <files::Headers app={app.clone()} />
                // Above the fields, so that only the editor changes size when it goes.
                <Running app={app.clone()} />
                <Scroll label="Launch and arguments">
                    <div class="fields">
                        <launch::Fields app={app.clone()} />
                        <div class="machine">
                            { Editing::main(app).control(Control::Gpu) }
                            <CardSearch app={app.clone()} />
                        </div>
                        { Editing::main(app).control(Control::Cache) }
                        { Editing::main(app).control(Control::Profiler) }
                    </div>
                </Scroll>
            </section>
            <div class="results">
                <kernels::Kernels app={app.clone()} />
                <summary::Summary app={app.clone()} findings={findings.clone()} {best_fix}>
                    if view.figures != Figures::Addresses && data::has_something_to_say(app) {
                        <DataView app={app.clone()} />
                    }
                    <FixCards app={app.clone()} fixes={fixes.clone()} />
                    if let Some(found) = findings.as_ref().filter(|_| !view.hide) {
                        { accesses::list(app, found, known_fixes) }
                    }
                </summary::Summary>
                if app.scene.is_some() {
                    <Stage app={app.clone()} />
                    <FoldedReadout app={app.clone()} />
                    <Fold title="Chart" open={*chart_open} ontoggle={toggle_chart}>
                        <Chart app={app.clone()} />
                    </Fold>
                }
            </div>
        </div>
    }
}

#[hook]
pub fn use_findings(app: &App) -> Option<Shared<Findings>> {
    let scenario = app.scenario();
    // Trying other kernels and other values takes some frames, so it waits for typing to pause.
    let is_settled = use_settled(scenario);
    let is_quick = || {
        engine::parsed(scenario).kernels().len() == 1
            && BoundKernel::of(scenario).is_ok_and(|kernel| kernel.assumed.is_empty())
    };
    // The counts are new whenever the scenario's work is.
    let counts = app.counts.clone().filter(|_| is_settled || is_quick());
    let findings =
        use_memo(counts, |counts| Findings::of(scenario, counts.as_deref()?).ok().map(Shared::new));
    (*findings).clone()
}

fn is_selected(app: &App, finding: &Finding) -> bool {
    selected_site(app) == Some(finding.number)
}

fn selected_site(app: &App) -> Option<usize> {
    Some(app.scene.as_ref()?.warp.requests.position.site)
}

/// "Line 7", or "tile.cuh, line 7".
fn place(site: &cuda::Site) -> String {
    match &site.file {
        Some(header) => format!("{header}, line {}", site.line),
        None => format!("Line {}", site.line),
    }
}
