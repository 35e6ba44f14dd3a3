//! Any figure, drawn to fit its box.

use std::any::Any;
use std::rc::Rc;

use figure::{Drawing, Palette, Part, Size, Spot};
use store::{Pointed, Verb};
use yew::prelude::*;

use super::pointing::{Arrow, overlay, tip};
use super::{svg, use_canvas};
use crate::app::{App, Shared};

trait Recipe: Any {
    fn draw(&self, size: Size) -> Drawing;
    fn same(&self, other: &dyn Any) -> bool;
}

impl<T: PartialEq + 'static> Recipe for (T, fn(&T, Size) -> Drawing) {
    fn draw(&self, size: Size) -> Drawing {
        let (inputs, draw) = self;
        draw(inputs, size)
    }

    fn same(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|(inputs, _)| *inputs == self.0)
    }
}

/// How to draw a figure from some inputs. It is drawn again only when they change.
#[derive(Clone)]
pub struct Draw(Rc<dyn Recipe>);

impl Draw {
    pub fn new<T: PartialEq + 'static>(inputs: T, draw: fn(&T, Size) -> Drawing) -> Self {
        Self(Rc::new((inputs, draw)))
    }
}

impl PartialEq for Draw {
    fn eq(&self, other: &Self) -> bool {
        self.0.same(&*other.0)
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub draw: Draw,
    pub palette: Palette,
    /// Whether the figure chooses its own height.
    pub natural: bool,
    /// Given this, the figure names what the pointer or the arrow keys are on, and lights up with
    /// the other figures.
    #[prop_or_default]
    pub pointing: Option<App>,
    /// Told the number of the [`Part::Side`] that is clicked.
    #[prop_or_default]
    pub onside: Option<Callback<usize>>,
}

#[component]
pub fn Figure(Props { draw, palette, natural, pointing, onside }: &Props) -> Html {
    let canvas = use_canvas(*natural);
    let pointed = use_state_eq(|| None::<Pointer>);
    let drawn = use_memo((draw.clone(), canvas.size), |(draw, size)| {
        size.map(|size| Shared::new(draw.0.draw(size)))
    });
    let drawing = drawn.as_ref().as_ref();
    let label = drawing.map_or_else(|| "A figure".into(), |drawing| drawing.description.clone());

    let live = pointing.as_ref().zip(drawing);
    let point_at = live.map(|(app, drawing)| {
        let drawing = drawing.clone();
        let pointed = pointed.setter();
        app.with(move |app, at: Option<Pointer>| {
            pointed.set(at);
            let lanes = at.map_or(0, |at| drawing.spots[at.spot].lanes);
            app.send(Verb::Point(Pointed::lanes(lanes)));
        })
    });
    let onpointer = point_at.as_ref().zip(drawing.cloned()).map(|(point_at, drawing)| {
        let canvas = canvas.clone();
        point_at.reform(move |event: PointerEvent| {
            let spot = drawing.spot_at(canvas.locate(&drawing, &event))?;
            Some(Pointer { spot, by_key: false })
        })
    });
    let onkeydown = point_at.clone().zip(drawing.cloned()).map(|(point_at, drawing)| {
        let from = pointed.map(|at| at.spot);
        Callback::from(move |event: KeyboardEvent| {
            if let Some(spot) = Arrow::of(&event).and_then(|arrow| walk(&drawing, from, arrow)) {
                event.prevent_default();
                point_at.emit(Some(Pointer { spot, by_key: true }));
            }
        })
    });
    let spot = drawing.zip(*pointed).and_then(|(drawing, at)| drawing.spots.get(at.spot));
    let spoken = spot.filter(|_| pointed.is_some_and(|at| at.by_key)).map(|spot| &spot.name);
    let walkable = live.is_some_and(|(_, drawing)| drawing.spots.iter().any(is_named));
    let onclick = onside.clone().zip(drawing.cloned()).map(|(onside, drawing)| {
        let canvas = canvas.clone();
        Callback::from(move |event: MouseEvent| {
            let point = canvas.locate(&drawing, &event);
            for spot in drawing.spots.iter().filter(|spot| spot.rect.contains(point)) {
                if let Part::Side(side) = spot.part {
                    onside.emit(side);
                }
            }
        })
    });
    html! {
        <>
            <div
                ref={&canvas.node}
                class={canvas.class()}
                style={canvas.style(drawing.map(|drawing| &**drawing))}
                role="img"
                aria-label={label}
                tabindex={walkable.then_some("0")}
                {onclick}
                {onkeydown}
                onpointerdown={onpointer.clone()}
                onpointermove={onpointer}
                onpointerleave={point_at.as_ref().map(|point_at| point_at.reform(|_| None))}
                onblur={point_at.as_ref().map(|point_at| point_at.reform(|_| None))}
            >
                if let Some(drawing) = drawing {
                    { svg(drawing, *palette) }
                }
                if let Some((app, drawing)) = live {
                    { overlay(figure::highlight(drawing, app.store.pointed.lanes), *palette) }
                    { tip(drawing, spot) }
                }
            </div>
            if walkable {
                <span class="unseen" aria-live="polite">{ spoken }</span>
            }
        </>
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Pointer {
    spot: usize,
    /// A screen reader is told only what the keyboard comes to.
    by_key: bool,
}

fn is_named(spot: &Spot) -> bool {
    !spot.name.is_empty()
}

/// The named spot that an arrow key leads to. The walk starts again at either end.
fn walk(drawing: &Drawing, from: Option<usize>, arrow: Arrow) -> Option<usize> {
    let mut named: Vec<usize> =
        (0..drawing.spots.len()).filter(|&at| is_named(&drawing.spots[at])).collect();
    if !arrow.forward {
        named.reverse();
    }
    let next = named.iter().position(|&at| Some(at) == from).map_or(0, |place| place + 1);
    named.get(next).or(named.first()).copied()
}
