//! The data view: arrays as matrices, tiles, structs and strips, with one warp's access on them.
//!
//! Its animations are drawings too: a [`Pose`] says how far each has come.

mod arrange;
mod axis;
mod grid;
mod heading;
mod key;
mod matrix;
mod pace;
mod ribbon;
mod strip;
mod structs;
mod tile;
mod window;

use std::borrow::Cow;

use engine::data::{ArrayView, DataView, Form};
use model::{LINE, Lanes, Op, Space, WARP, each_lane};
use report::data as captions;

use self::arrange::Arrangement;
pub use self::pace::{Beat, Pace};
use crate::{Drawing, Font, Ink, Layer, Part, Rect, SMALLEST_TYPE, Size, Style, font, rect};

/// Row numbers, indices and notes.
const NOTE: Font = font(SMALLEST_TYPE, Ink::Muted);
/// The least room in which the view is laid out. In less it is shrunk.
const LEAST_ROOM: (f32, f32) = (330.0, 200.0);
/// Leaves room for outlines at the edge.
const MARGIN: f32 = 2.0;

/// How the view is drawn, at one instant.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pose<'a> {
    /// Nothing that tells the cost is drawn.
    pub hidden: bool,
    /// From 0 for rows and columns to 1 for the same cells as memory holds them.
    pub unrolled: f32,
    /// The view before the layout was switched, and how far the cells have slid from it.
    pub sliding: Option<(&'a DataView, f32)>,
    /// How far each thread has carried its value from the array it loads to the one it stores.
    pub carried: Option<f32>,
}

/// One array to draw, and the view that it belongs to.
#[derive(Clone, Copy)]
struct Item<'a> {
    view: &'a DataView,
    panel: &'a ArrayView,
    pose: Pose<'a>,
    /// What its spot is numbered.
    number: usize,
    role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Plain,
    /// The one of several arrays whose access the other figures describe.
    Selected,
    /// One of several views that are compared by their costs.
    Compared,
}

/// Where each thread's word was drawn.
type Places = [Option<Rect>; WARP];

/// The view in a drawing of its own. Each array has a [`Part::Side`] spot, by its panel's number.
pub fn draw(view: &DataView, pose: Pose, size: Size) -> Drawing {
    let view = &shown(view, pose);
    drawing_of(&items(view, pose), captions::description(view, pose.hidden), size)
}

/// The view inside a frame of another drawing. [`height`] gives a good height for the frame.
pub fn draw_in(drawing: &mut Drawing, frame: Rect, view: &DataView, pose: Pose) {
    paint(drawing, frame, &items(&shown(view, pose), pose));
}

/// The height that the view takes at a width, if nothing limits it.
pub fn height(view: &DataView, width: f32) -> f32 {
    natural_height(&items(view, Pose::default()), width)
}

/// The selected array of each view, side by side and at one scale: the layouts of a tile, or the
/// sides of a comparison. Each has a [`Part::Side`] spot, by its view's number.
pub fn side_by_side(views: &[DataView], pose: Pose, size: Size) -> Drawing {
    let descriptions: Vec<String> =
        views.iter().map(|view| captions::description(view, pose.hidden)).collect();
    drawing_of(&selected_items(views, pose), descriptions.join(" "), size)
}

/// [`side_by_side`] inside a frame of another drawing.
pub fn side_by_side_in(drawing: &mut Drawing, frame: Rect, views: &[DataView], pose: Pose) {
    paint(drawing, frame, &selected_items(views, pose));
}

/// Whether unrolling changes anything in this room. A tile with room to spare shows both faces.
pub fn can_unroll(view: &DataView, size: Size) -> bool {
    let items = items(view, Pose::default());
    let frame = frame_for(&items, size);
    let arrangement = Arrangement::of(&items, body_of(&items, frame));
    items.iter().zip(&arrangement.slots).any(|(item, slot)| match item.kind() {
        Kind::Matrix => true,
        Kind::Tile => tile::can_unroll(item, slot.body),
        Kind::Strip | Kind::Structs => false,
    })
}

/// Whether this moment takes values from one array to another, which [`Pose::carried`] then shows.
pub fn carries(view: &DataView) -> bool {
    carriage(&items(view, Pose::default())).is_some()
}

fn shown<'a>(view: &'a DataView, pose: Pose) -> Cow<'a, DataView> {
    if pose.hidden { Cow::Owned(view.undivided()) } else { Cow::Borrowed(view) }
}

fn items<'a>(view: &'a DataView, pose: Pose<'a>) -> Vec<Item<'a>> {
    let item = |(number, panel)| {
        let is_selected = view.panels.len() > 1 && number == view.selected;
        Item {
            view,
            panel,
            pose,
            number,
            role: if is_selected { Role::Selected } else { Role::Plain },
        }
    };
    view.panels.iter().enumerate().map(item).collect()
}

fn selected_items<'a>(views: &'a [DataView], pose: Pose<'a>) -> Vec<Item<'a>> {
    let item = |(number, view): (usize, &'a DataView)| {
        Some(Item {
            view,
            panel: view.panels.get(view.selected)?,
            pose,
            number,
            role: Role::Compared,
        })
    };
    views.iter().enumerate().filter_map(item).collect()
}

fn natural_height(items: &[Item], width: f32) -> f32 {
    arrange::natural_height(items, width) + key::height(items, width)
}

fn frame_for(items: &[Item], size: Size) -> Rect {
    /// A room that is too small is laid out larger by this factor, again and again until all fits.
    const ENLARGEMENT: f32 = 1.03;
    let mut size = size.at_least(LEAST_ROOM.0, LEAST_ROOM.1);
    let needed =
        |size: Size| arrange::least_height(items, size.width - 2.0 * MARGIN) + 2.0 * MARGIN;
    while size.height.is_some_and(|height| height < needed(size)) {
        size = size.scaled(ENLARGEMENT);
    }
    let width = size.width - 2.0 * MARGIN;
    let height = size.height.map_or_else(|| natural_height(items, width), |h| h - 2.0 * MARGIN);
    rect(MARGIN, MARGIN, width, height)
}

fn body_of(items: &[Item], frame: Rect) -> Rect {
    Rect { h: frame.h - key::height(items, frame.w), ..frame }
}

fn drawing_of(items: &[Item], description: String, size: Size) -> Drawing {
    let frame = frame_for(items, size);
    let mut drawing = Drawing::new(frame.right() + MARGIN, frame.bottom() + MARGIN, description);
    paint(&mut drawing, frame, items);
    drawing
}

fn paint(drawing: &mut Drawing, frame: Rect, items: &[Item]) {
    if items.is_empty() {
        drawing.paragraph(heading::ACTION, (frame.x, frame.y), frame.w, captions::NO_ACCESS);
        return;
    }
    let arrangement = Arrangement::of(items, body_of(items, frame));
    let mut places = Vec::new();
    for (item, slot) in items.iter().zip(&arrangement.slots) {
        heading::draw(drawing, item, slot.heading);
        places.push(match item.kind() {
            Kind::Matrix => matrix::draw(drawing, item, slot.body, arrangement.scale),
            Kind::Tile => tile::draw(drawing, item, slot.body),
            Kind::Structs => structs::draw(drawing, item, slot.body),
            Kind::Strip => strip::draw(drawing, item, slot.body),
        });
        drawing.spot(Part::Side(item.number), slot.heading.union(&slot.body), 0, String::new());
    }
    key::draw(drawing, items, frame);
    if let (Some(progress), Some((from, to))) = (items[0].pose.carried, carriage(items)) {
        carry(drawing, &places[from], &places[to], progress);
    }
}

/// The one array that a kernel loads from and the one that it then stores to.
fn carriage(items: &[Item]) -> Option<(usize, usize)> {
    let only = |loads: bool| {
        let does = |item: &Item| {
            item.panel.access.as_ref().is_some_and(|access| (access.op() == Op::Load) == loads)
        };
        let mut found = (0..items.len()).filter(|&at| does(&items[at]));
        found.next().filter(|_| found.next().is_none())
    };
    Some((only(true)?, only(false)?))
}

/// Each thread's value on its way. A row that becomes a column is seen to turn.
fn carry(drawing: &mut Drawing, from: &Places, to: &Places, progress: f32) {
    const CARRIED: Style = Layer::Top.fill(Ink::Wanted);
    for (from, to) in from.iter().zip(to) {
        if let (Some(from), Some(to)) = (from, to) {
            drawing.rect(CARRIED, between(*from, *to, eased(progress)).at_least((4.0, 4.0)), 1.0);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Matrix,
    /// Any array in shared memory.
    Tile,
    Structs,
    Strip,
}

impl<'a> Item<'a> {
    fn kind(&self) -> Kind {
        match self.panel.array.form {
            _ if self.panel.array.space == Space::Shared => Kind::Tile,
            Form::Matrix(_) => Kind::Matrix,
            Form::Structs(_) => Kind::Structs,
            Form::Strip => Kind::Strip,
        }
    }

    /// The bytes in a line of a strip or of structs, if it must share its scale with another view.
    fn shared_line(&self, width: f32) -> Option<u64> {
        /// From this width on, a float of a whole cache line has room for a short name.
        const WIDE: f32 = 464.0;
        (self.role == Role::Compared).then_some(if width >= WIDE { LINE } else { LINE / 2 })
    }

    /// The same array before its layout was switched, and how far its cells have slid.
    fn earlier(&self) -> Option<(Item<'a>, f32)> {
        let (view, progress) = self.pose.sliding?;
        let panel = view.panels.iter().find(|panel| panel.array.name == self.panel.array.name)?;
        let differs = panel.array.form != self.panel.array.form;
        (differs && progress < 1.0).then_some((Item { view, panel, ..*self }, progress))
    }

    /// Draws a spot for a thread's word, and notes its place.
    fn word_spot(
        &self,
        drawing: &mut Drawing,
        places: &mut Places,
        at: Rect,
        offset: u64,
        lanes: Lanes,
    ) {
        let name = captions::word(self.view, &self.panel.array, offset, lanes, self.pose.hidden);
        drawing.spot(Part::Cell, at, lanes, name);
        for lane in each_lane(lanes) {
            places[lane].get_or_insert(at);
        }
    }
}

fn mix(from: f32, to: f32, progress: f32) -> f32 {
    from + (to - from) * progress
}

fn between(from: Rect, to: Rect, progress: f32) -> Rect {
    let mix = |from, to| mix(from, to, progress);
    rect(mix(from.x, to.x), mix(from.y, to.y), mix(from.w, to.w), mix(from.h, to.h))
}

/// Starts and ends gently.
fn eased(progress: f32) -> f32 {
    let t = progress.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The progress of one of several things that set off one after another.
fn staggered(progress: f32, number: usize, count: usize) -> f32 {
    /// The share of the time between the first one's start and the last one's.
    const SPREAD: f32 = 0.45;
    let start = SPREAD * number as f32 / count.max(1) as f32;
    eased((progress - start) / (1.0 - SPREAD))
}

/// Draws a label unless it would touch one of those drawn since `first`.
fn label_if_clear(drawing: &mut Drawing, first: usize, font: Font, at: (f32, f32), text: &str) {
    let bounds = font.bounds(at, text).inset(-5.0, -1.0);
    if drawing.labels[first..].iter().all(|label| !label.bounds().overlaps(&bounds)) {
        drawing.text(font, at, text);
    }
}
