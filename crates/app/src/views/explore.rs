//! One access: its code and dials, its picture, and beside them its data and its chart.

use scenario::Figures;
use yew::prelude::*;

use crate::app::Props;
use crate::components::{
    AccessBar, Chart, FoldedReadout, Generations, Stage, TimeCost, Verdict, is_unfolded,
};
use crate::data::{self, DataView};

#[component]
pub fn Explore(Props { app }: &Props) -> Html {
    let view = app.view();
    let figures = if data::has_something_to_say(app) { view.figures } else { Figures::Addresses };
    let data = html! { <DataView app={app.clone()} /> };
    let data_beside = figures == Figures::Both && !view.enlarge;
    // The column beside the picture has room for two panels.
    let shows_chart = app.stacked || !(data_beside && is_unfolded(view));
    let enlarged = view.enlarge && app.problem.is_none();
    let shows_time = !enlarged && (app.stacked || !is_unfolded(view));
    let class =
        classes!("explore", enlarged.then_some("enlarged"), data_beside.then_some("with-data"));
    let generations = html! { <Generations app={app.clone()} /> };
    html! {
        <>
            // On a phone the picture comes first, and must not be pushed off the screen.
            if !app.stacked {
                { generations.clone() }
            }
            <AccessBar app={app.clone()} problem={app.problem.clone()} />
            <div {class}>
                if enlarged {
                    <Verdict app={app.clone()} />
                } else {
                    <Stage
                        app={app.clone()}
                        instead={(figures == Figures::Data).then(|| data.clone())}
                    />
                }
                <div class="aside">
                    if app.opened && shows_time {
                        <TimeCost app={app.clone()} />
                    }
                    if data_beside && app.opened {
                        { data }
                    }
                    if app.stacked {
                        { generations }
                    }
                    if app.opened {
                        if shows_chart {
                            <Chart app={app.clone()} />
                        }
                        <FoldedReadout app={app.clone()} />
                    }
                </div>
            </div>
        </>
    }
}
