//! The main picture: one warp, the caches or DRAM.

use figure::address::Parts;
use yew::prelude::*;

use super::board::Board;
use super::{Draw, Figure};
use crate::app::App;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub app: App,
    #[prop_or_default]
    pub parts: Parts,
}

#[component]
pub fn Picture(Props { app, parts }: &Props) -> Html {
    let Some(scene) = app.scene.clone() else { return html! { <div class="canvas" /> } };
    let (_, step) = app.steps();
    let draw = if scene.walk.is_some() {
        let traffic = scene.traffic(app.counts.as_deref());
        Draw::new((scene, traffic, step), |(scene, traffic, step), size| {
            let draw = |walk| figure::caches::draw(walk, traffic, *step, size);
            scene.walk.as_ref().map(draw).unwrap_or_default()
        })
    } else if scene.bursts.is_some() {
        Draw::new((scene, step), |(scene, step), size| {
            let draw = |bursts| figure::dram::draw(bursts, *step, size);
            scene.bursts.as_ref().map(draw).unwrap_or_default()
        })
    } else {
        return html! { <Board app={app.clone()} {scene} parts={*parts} /> };
    };
    html! { <Figure {draw} palette={app.palette} natural={app.stacked} pointing={app.clone()} /> }
}
