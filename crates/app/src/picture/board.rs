//! The address picture, whose threads can be pointed at, idled and dragged.

use std::cell::Cell;
use std::rc::Rc;

use engine::Scene;
use figure::address::{self, Options, Parts, Reveal, Target};
use figure::{Drawing, Part, Point, Spot};
use model::lowest_lane;
use scenario::{Change, Control, Side};
use store::{Pointed, Verb};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::pointing::{Arrow, overlay, tip};
use super::{Canvas, cover, svg, use_canvas};
use crate::app::{App, Shared};

/// A step that plays for less than this is drawn without its motion.
const SHORTEST_MOTION_MILLIS: f32 = 130.0;
/// A step that is reached by hand moves for at least this long.
const STEPPED_MOTION_MILLIS: f32 = 700.0;
const PRIMARY_BUTTON: i16 = 0;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub app: App,
    pub scene: Shared<Scene>,
    pub parts: Parts,
}

/// What the pointer and the keyboard are doing in the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Hand {
    /// The spot that is pointed at or focused.
    spot: Option<usize>,
    /// The thread that the Tab key lands on.
    lane: usize,
    /// Which of the words, transactions and cache lines the keyboard is on.
    cursor: usize,
    grip: Option<Grip>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Grip {
    /// A thread or its word is pressed, and the pointer has not left it.
    Pressed {
        lane: usize,
    },
    Dragging {
        lane: usize,
        to: Point,
    },
}

#[derive(Clone)]
struct Handlers {
    app: App,
    scene: Shared<Scene>,
    canvas: Canvas,
    drawing: Shared<Drawing>,
    /// Read afresh by every handler, since pointer events can come faster than redraws.
    hand: Rc<Cell<Hand>>,
    redraw: UseForceUpdateHandle,
}

#[component]
pub fn Board(Props { app, scene, parts }: &Props) -> Html {
    let view = app.view();
    let canvas = use_canvas(app.stacked);
    let hand = use_memo((), |()| Cell::default());
    let redraw = use_force_update();
    let options = Options {
        step: scene.warp.step(view.half, view.step),
        lanes: view.half.lanes(),
        reveal: if view.hide { Reveal::Words } else { Reveal::All },
        parts: *parts,
        ..Options::default()
    };
    let before = use_mut_ref(|| None::<(Shared<Scene>, usize)>);
    let drawn = use_memo((scene.clone(), options, canvas.size), |(scene, options, size)| {
        let size = (*size)?;
        let before = before.replace(Some((scene.clone(), options.step)));
        // Editing the access, resizing and stepping back all show the picture at rest.
        let moved_on = before.map_or(app.store.playing, |(same, step)| {
            same == *scene && options.step != step && (options.step > step || options.step == 0)
        });
        let millis = moved_on.then(|| motion_millis(app)).flatten();
        let options = Options { animated: millis.is_some(), ..*options };
        Some((Shared::new(address::draw(&scene.warp.trace, options, size)), millis))
    });
    let (drawing, millis) = (*drawn).clone().unwrap_or((Shared::new(Drawing::default()), None));

    let handlers = Handlers {
        app: app.clone(),
        scene: scene.clone(),
        canvas: canvas.clone(),
        drawing: drawing.clone(),
        hand,
        redraw,
    };
    let hand = handlers.hand.get();
    html! {
        <div
            ref={&canvas.node}
            class={classes!(canvas.class(), handlers.cursor_class())}
            style={canvas.style(drawn.is_some().then_some(&drawing))}
            role="group"
            aria-label="Threads and memory"
            onpointerdown={handlers.on(Handlers::press)}
            onpointermove={handlers.on(Handlers::hover)}
            onpointerup={handlers.on(Handlers::release)}
            onpointerleave={handlers.on(Handlers::leave)}
            onpointercancel={handlers.on(Handlers::leave)}
            onfocusin={handlers.on(Handlers::focus)}
            onfocusout={handlers.on(Handlers::blur)}
            onkeydown={handlers.on(Handlers::key)}
            onclick={handlers.on(Handlers::click)}
        >
            <div
                role="img"
                aria-label={format!("Picture. {}", drawing.description)}
                style={millis.map(|millis| format!("--beat:{millis:.0}ms"))}
            >
                if drawn.is_some() {
                    { svg(&drawing, app.palette) }
                }
            </div>
            { overlay(handlers.over(), app.palette) }
            if app.opened {
                { handlers.buttons() }
            }
            if hand.grip.is_none() {
                { tip(&drawing, handlers.spot()) }
            }
        </div>
    }
}

/// How long the motion of the step on show takes, if it has time for one.
fn motion_millis(app: &App) -> Option<f32> {
    let millis = app.timeline().millis(app.steps().1);
    if app.store.playing {
        (millis >= SHORTEST_MOTION_MILLIS).then_some(millis)
    } else {
        Some(millis.max(STEPPED_MOTION_MILLIS))
    }
}

/// Whether a spot is among those that the memory's one button walks over.
fn is_in_memory(spot: &Spot) -> bool {
    matches!(spot.part, Part::Word | Part::Transfer | Part::CacheLine)
}

impl Handlers {
    fn on<E: 'static>(&self, handle: fn(&Self, E)) -> Callback<E> {
        let handlers = self.clone();
        Callback::from(move |event| handle(&handlers, event))
    }

    fn spot(&self) -> Option<&Spot> {
        self.drawing.spots.get(self.hand.get().spot?)
    }

    /// The size of the array's elements, if the user may move the threads among them.
    fn element_size(&self) -> Option<u64> {
        let access = self.app.scenario().access()?;
        self.app.view().allows(Control::Lanes).then_some(access.element.size.into())
    }

    /// The thread that a press on a spot would take hold of.
    fn graspable(&self, spot: &Spot) -> Option<usize> {
        let is_handle = matches!(spot.part, Part::Lane(_) | Part::Word);
        (is_handle && self.element_size().is_some()).then(|| lowest_lane(spot.lanes))
    }

    fn cursor_class(&self) -> Option<&'static str> {
        match self.hand.get().grip {
            Some(_) => Some("grabbing"),
            None => self.spot().and_then(|spot| self.graspable(spot)).map(|_| "grab"),
        }
    }

    fn target(&self, lane: usize, point: Point) -> Option<Target> {
        address::target(&self.drawing, &self.scene.warp.trace, lane, self.element_size()?, point)
    }

    fn over(&self) -> Drawing {
        let mut over = figure::highlight(&self.drawing, self.app.store.pointed.lanes);
        if let Some(Grip::Dragging { lane, to }) = self.hand.get().grip
            && let Some(thread) = self.drawing.place_of(Part::Lane(lane))
        {
            address::draw_drag(&mut over, thread, to, self.target(lane, to));
        }
        over
    }

    fn memory_spots(&self) -> Vec<usize> {
        (0..self.drawing.spots.len()).filter(|&at| is_in_memory(&self.drawing.spots[at])).collect()
    }

    /// A button over each thread, and one that walks over everything else.
    fn buttons(&self) -> Html {
        let hand = self.hand.get();
        let spots = &self.drawing.spots;
        let button = |class: &'static str, at: usize, reachable: bool, name: String| {
            html! {
                <button
                    type="button"
                    {class}
                    style={cover(&self.drawing, spots[at].rect)}
                    tabindex={if reachable { "0" } else { "-1" }}
                    aria-label={name}
                    data-spot={at.to_string()}
                />
            }
        };
        let threads: Vec<usize> =
            (0..spots.len()).filter(|&at| matches!(spots[at].part, Part::Lane(_))).collect();
        let home = threads.iter().find(|&&at| spots[at].part == Part::Lane(hand.lane));
        let home = home.or(threads.first()).copied();
        let memory = self.memory_spots();
        let cursor_name = |at: usize| format!("Memory. {}. Arrow keys move.", spots[at].name);
        html! {
            <>
                <div>
                    for at in threads {
                        { button("lane", at, Some(at) == home, spots[at].name.clone()) }
                    }
                </div>
                if let Some(&at) = memory.get(hand.cursor).or(memory.last()) {
                    { button("cursor", at, true, cursor_name(at)) }
                }
            </>
        }
    }

    fn hold(&self, hand: Hand) {
        if self.hand.replace(hand) != hand {
            self.redraw.force_update();
        }
    }

    fn point_at(&self, hand: Hand) {
        self.hold(hand);
        self.app.send(Verb::Point(Pointed::lanes(self.spot().map_or(0, |spot| spot.lanes))));
    }

    /// The spot whose button an event came from.
    fn source(&self, event: &Event) -> Option<(usize, &Spot)> {
        let button = event.target()?.dyn_into::<Element>().ok()?;
        let at: usize = button.get_attribute("data-spot")?.parse().ok()?;
        Some((at, self.drawing.spots.get(at)?))
    }

    fn toggle(&self, lane: usize) {
        if let Some(access) = self.app.scenario().access()
            && self.element_size().is_some()
        {
            self.app.send(Change::Idle(access.idle ^ (1 << lane)));
        }
    }

    fn move_thread(&self, lane: usize, address: u64) {
        let place = self.scene.warp.requests.position.place;
        if let Some(scenario) = engine::with_lane_at(self.app.scenario(), place, lane, address) {
            self.app.send(Verb::Replace(Side::First, scenario.into()));
        }
    }

    fn press(&self, event: PointerEvent) {
        let spot = self.drawing.spot_at(self.canvas.locate(&self.drawing, &event));
        let lane = spot.and_then(|at| self.graspable(&self.drawing.spots[at]));
        let grip =
            lane.filter(|_| event.button() == PRIMARY_BUTTON).map(|lane| Grip::Pressed { lane });
        if grip.is_some()
            && let Some(element) = self.canvas.node.cast::<Element>()
        {
            // It fails only if the pointer has already gone.
            _ = element.set_pointer_capture(event.pointer_id());
        }
        self.point_at(Hand { spot, grip, ..self.hand.get() });
    }

    fn hover(&self, event: PointerEvent) {
        let hand = self.hand.get();
        let to = self.canvas.locate(&self.drawing, &event);
        let spot = self.drawing.spot_at(to);
        match hand.grip {
            None => self.point_at(Hand { spot, ..hand }),
            Some(Grip::Pressed { .. }) if spot == hand.spot => {}
            Some(Grip::Pressed { lane } | Grip::Dragging { lane, .. }) => {
                self.hold(Hand { grip: Some(Grip::Dragging { lane, to }), ..hand });
            }
        }
    }

    fn release(&self, _: PointerEvent) {
        let hand = self.hand.get();
        match hand.grip {
            None => {}
            Some(Grip::Pressed { lane }) => {
                if self.spot().is_some_and(|spot| spot.part == Part::Lane(lane)) {
                    self.toggle(lane);
                }
                self.hold(Hand { grip: None, ..hand });
            }
            Some(Grip::Dragging { lane, to }) => {
                if let Some(target) = self.target(lane, to) {
                    self.move_thread(lane, target.address);
                }
                // The spot's number belongs to the picture before the drop.
                self.point_at(Hand { spot: None, grip: None, ..hand });
            }
        }
    }

    fn leave(&self, _: PointerEvent) {
        self.point_at(Hand { spot: None, grip: None, ..self.hand.get() });
    }

    /// The keyboard and screen readers click without a pointer.
    fn click(&self, event: MouseEvent) {
        if event.detail() == 0
            && let Some((_, &Spot { part: Part::Lane(lane), .. })) = self.source(&event)
        {
            self.toggle(lane);
        }
    }

    fn focus(&self, event: FocusEvent) {
        if let Some((at, spot)) = self.source(&event) {
            let hand = self.hand.get();
            let lane = if let Part::Lane(lane) = spot.part { lane } else { hand.lane };
            self.point_at(Hand { spot: Some(at), lane, ..hand });
        }
    }

    fn blur(&self, _: FocusEvent) {
        let hand = self.hand.get();
        if hand.grip.is_none() {
            self.point_at(Hand { spot: None, ..hand });
        }
    }

    fn key(&self, event: KeyboardEvent) {
        let Some((_, spot)) = self.source(&event) else { return };
        let Some(Arrow { forward, by_row }) = Arrow::of(&event) else { return };
        event.prevent_default();
        match spot.part {
            Part::Lane(lane) if event.shift_key() => {
                if let Some(address) = self.nudged(lane, forward, by_row) {
                    self.move_thread(lane, address);
                }
            }
            Part::Lane(_) => {
                let button: Element = event.target_unchecked_into();
                let next = if forward {
                    button.next_element_sibling()
                } else {
                    button.previous_element_sibling()
                };
                if let Some(next) = next {
                    _ = next.unchecked_into::<HtmlElement>().focus();
                }
            }
            _ => {
                let memory = self.memory_spots();
                let hand = self.hand.get();
                let shift = if forward { 1 } else { memory.len() - 1 };
                let cursor = (hand.cursor.min(memory.len() - 1) + shift) % memory.len();
                self.point_at(Hand { spot: Some(memory[cursor]), cursor, ..hand });
            }
        }
    }

    /// A thread's address, moved by an element or by a row.
    fn nudged(&self, lane: usize, forward: bool, by_row: bool) -> Option<u64> {
        let size = self.element_size()?;
        let elements = if by_row { address::row_step(&self.scene.warp.trace) / size } else { 1 };
        let distance = elements.max(1) * size;
        let address =
            engine::lane_addresses(self.app.scenario(), self.scene.warp.requests.position.place)?
                [lane];
        if forward { address.checked_add(distance) } else { address.checked_sub(distance) }
    }
}
