//! One access: its controls, its picture, its counters and its chart.

use yew::prelude::*;

use crate::app::App;
use crate::components::widgets::{text, wrap};
use crate::components::{Chart, Editing, controls, generations, readout, stage};

pub fn explore(app: &App) -> Html {
    let matrix = app.shown.as_ref().is_some_and(|shown| shown.focus.matrix.is_some() && shown.flow.is_none());
    let class = match () {
        _ if app.view().enlarge => "explore enlarged",
        _ if matrix => "explore matrix",
        _ => "explore",
    };
    let panels = vec![
        controls(Editing::main(app), text("h2", "", "The access")),
        stage(app),
        readout(app),
        html! { <Chart app={app.clone()} /> },
    ];
    html! { <>{ generations(app) }{ wrap("div", class, panels) }</> }
}
