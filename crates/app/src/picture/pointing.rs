//! What a figure shows while something is pointed at.

use figure::{Drawing, Palette, Spot};
use yew::prelude::*;

use super::{share, svg};
use crate::app::Shared;

/// Between a spot and its tip, in the drawing's pixels.
const TIP_DISTANCE: f32 = 6.0;
/// A spot below this share of the drawing's height has its tip above it.
const LOW_SPOT: f32 = 0.7;

/// An arrow key.
#[derive(Clone, Copy)]
pub struct Arrow {
    pub forward: bool,
    pub by_row: bool,
}

impl Arrow {
    pub fn of(event: &KeyboardEvent) -> Option<Self> {
        match event.key().as_str() {
            "ArrowLeft" => Some(Self { forward: false, by_row: false }),
            "ArrowRight" => Some(Self { forward: true, by_row: false }),
            "ArrowUp" => Some(Self { forward: false, by_row: true }),
            "ArrowDown" => Some(Self { forward: true, by_row: true }),
            _ => None,
        }
    }
}

/// Rings and wires over a figure. They have a layer of their own, so the figure is not repainted.
pub fn overlay(over: Drawing, palette: Palette) -> Html {
    html! {
        <div class="over">
            if !over.shapes.is_empty() {
                { svg(&Shared::new(over), palette) }
            }
        </div>
    }
}

/// A spot's name, beside it and towards the middle of the drawing.
pub fn tip(drawing: &Drawing, spot: Option<&Spot>) -> Html {
    let Some(spot) = spot.filter(|spot| !spot.name.is_empty()) else { return Html::default() };
    let Drawing { width, height, .. } = *drawing;
    let across = if spot.rect.x < width / 2.0 {
        format!("left:{}", share(spot.rect.x, width))
    } else {
        format!("right:{}", share(width - spot.rect.right(), width))
    };
    let down = if spot.rect.bottom() < height * LOW_SPOT {
        format!("top:{}", share(spot.rect.bottom() + TIP_DISTANCE, height))
    } else {
        format!("bottom:{}", share(height - spot.rect.y + TIP_DISTANCE, height))
    };
    html! {
        <div class="tip" aria-hidden="true" style={format!("{across};{down}")}>{ &spot.name }</div>
    }
}
