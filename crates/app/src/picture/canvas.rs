//! The box that holds a figure. The figure is laid out for it, and enlarged with its font size.

use figure::{Drawing, PLAIN_FONT_PX, Point, Rect, Size};
use gloo::timers::callback::Timeout;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Canvas {
    pub node: NodeRef,
    /// The room for the figure; none until the box has been measured.
    pub size: Option<Size>,
    natural: bool,
}

/// Measures a box, now and whenever it changes. A `natural` box takes its height from its figure.
#[hook]
pub fn use_canvas(natural: bool) -> Canvas {
    let node = use_node_ref();
    let size = use_state_eq(|| None);
    use_effect_with(natural, {
        let node = node.clone();
        let size = size.setter();
        move |&natural| {
            let element: Option<Element> = node.cast();
            let measure = move || size.set(node.cast().and_then(|element| room(&element, natural)));
            measure();
            // A figure that set its own height inside the observer would be reported as a loop.
            let later =
                Closure::<dyn Fn()>::new(move || _ = Timeout::new(0, measure.clone()).forget());
            let observer = ResizeObserver::new(later.as_ref().unchecked_ref()).ok();
            if let (Some(observer), Some(element)) = (&observer, &element) {
                observer.observe(element);
            }
            move || {
                if let Some(observer) = observer {
                    observer.disconnect();
                }
                drop(later);
            }
        }
    });
    Canvas { node, size: *size, natural }
}

fn room(element: &Element, natural: bool) -> Option<Size> {
    let style = gloo::utils::window().get_computed_style(element).ok()??;
    let font = js_sys::parse_float(&style.get_property_value("font-size").ok()?) as f32;
    let width = element.client_width() as f32;
    let height = (!natural).then(|| element.client_height() as f32);
    (width > 0.0).then(|| Size { width, height }.scaled(PLAIN_FONT_PX / font))
}

impl Canvas {
    pub fn class(&self) -> &'static str {
        if self.natural { "canvas natural" } else { "canvas" }
    }

    /// The style that gives a natural box its figure's shape.
    pub fn style(&self, drawing: Option<&Drawing>) -> Option<String> {
        let (width, height) = figure::view_box(drawing.filter(|_| self.natural)?);
        Some(format!("aspect-ratio:{width}/{height}"))
    }

    /// Where in the drawing the pointer is.
    pub fn locate(&self, drawing: &Drawing, event: &MouseEvent) -> Point {
        let Some(element) = self.node.cast::<Element>() else { return (0.0, 0.0) };
        let bounds = element.get_bounding_client_rect();
        let scale = f64::from(drawing.width) / bounds.width();
        let x = (f64::from(event.client_x()) - bounds.left()) * scale;
        let y = (f64::from(event.client_y()) - bounds.top()) * scale;
        (x as f32, y as f32)
    }
}

/// A CSS length: a share of the drawing's width or height.
pub fn share(part: f32, whole: f32) -> String {
    format!("{:.2}%", 100.0 * part / whole)
}

/// The style that lays an element over a rectangle of the drawing.
pub fn cover(drawing: &Drawing, rect: Rect) -> String {
    let left = share(rect.x, drawing.width);
    let top = share(rect.y, drawing.height);
    let width = share(rect.w, drawing.width);
    let height = share(rect.h, drawing.height);
    format!("left:{left};top:{top};width:{width};height:{height}")
}
