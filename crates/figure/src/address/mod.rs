//! The address picture: a warp's threads over the memory they reach, at one step of its trace.
//!
//! `contents` finds what there is to draw, `layout` gives it places, and `moment` says how far
//! the trace has come. The other modules each draw one part.

mod banks;
mod beside;
mod caption;
mod contents;
mod drag;
mod grouping;
mod layout;
mod lens;
mod memory;
mod moment;
pub(crate) mod numbers;
pub(crate) mod row;
mod tally;
mod threads;

use model::{Lanes, Trace};

use self::contents::Contents;
use self::layout::Layout;
use self::moment::Moment;
use crate::{Drawing, Rect, Size, rect};

pub use self::caption::describe;
pub(crate) use self::contents::{Bar, fetches};
pub use self::drag::{Target, draw_drag, row_step, target};
pub use self::layout::Scale;

/// How much of the answer a picture gives away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reveal {
    /// Threads and blank memory, for a worksheet.
    Nothing,
    /// The wanted words too, for predicting the cost.
    Words,
    #[default]
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Full,
    /// For pictures that stand side by side: no addresses, no cache lines and no spare row.
    Compact,
}

/// What is drawn besides the threads and their words. A lesson adds each part as it names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts {
    /// The heading over the threads, and the threads that are idle.
    pub warp: bool,
    /// The boxes, what is fetched of them, and the tally. Without them memory is a run of words.
    pub sectors: bool,
    /// The key to the colours.
    pub key: bool,
    pub addresses: bool,
    /// The cache lines beside the rows, and the outlines that group words by them.
    pub lines: bool,
}

impl Default for Parts {
    fn default() -> Self {
        Self { warp: true, sectors: true, key: true, addresses: true, lines: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// An index into the trace's steps. Anything past the end is the finished picture.
    pub step: usize,
    /// The threads on show.
    pub lanes: Lanes,
    pub reveal: Reveal,
    pub form: Form,
    pub parts: Parts,
    /// Limits that make several pictures share one scale. See [`common_scale`].
    pub scale: Scale,
    /// Whether the step's own motion is played.
    pub animated: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            step: usize::MAX,
            lanes: Lanes::MAX,
            reveal: Reveal::All,
            form: Form::Full,
            parts: Parts::default(),
            scale: Scale::default(),
            animated: false,
        }
    }
}

/// Smaller rooms get this layout, shrunk.
const LEAST_WIDTH: f32 = 320.0;
const LEAST_HEIGHT: f32 = 190.0;

/// The picture in a drawing of its own.
pub fn draw(trace: &Trace, options: Options, size: Size) -> Drawing {
    let (mut drawing, frame) = blank(trace, options, size);
    draw_in(&mut drawing, trace, options, frame);
    drawing
}

/// Draws the picture into part of a larger drawing.
pub fn draw_in(drawing: &mut Drawing, trace: &Trace, options: Options, frame: Rect) {
    let contents = Contents::new(trace, options);
    let moment = Moment::at_step(trace, &contents, options);
    Picture::new(trace, options, &contents, moment, frame).draw(drawing);
}

/// The picture with the hardware's own steps left out: only `fetched` fetches have been made, and
/// each thread got its word as it came.
pub(crate) fn draw_racing(trace: &Trace, options: Options, fetched: usize, size: Size) -> Drawing {
    let (mut drawing, frame) = blank(trace, options, size);
    let contents = Contents::new(trace, options);
    let moment = Moment::after_fetches(&contents, fetched, options.animated);
    Picture::new(trace, options, &contents, moment, frame).draw(&mut drawing);
    drawing
}

/// The height at which the picture is comfortable at this width. It is the same at every step.
pub fn natural_height(trace: &Trace, options: Options, width: f32) -> f32 {
    layout::natural_height(trace, options, &Contents::new(trace, options), width)
}

/// The scale at which all of these traces fit a room of this size, for [`Options::scale`].
pub fn common_scale(traces: &[&Trace], options: Options, size: Size) -> Scale {
    let mut scale = options.scale;
    // The first round settles the columns, and the second the rows' height in those columns.
    for _ in 0..2 {
        scale = scale.at_any_height();
        for trace in traces {
            let options = Options { scale, ..options };
            let frame = frame_for(trace, options, size);
            scale = Layout::new(trace, options, &Contents::new(trace, options), frame).scale();
        }
    }
    scale
}

fn frame_for(trace: &Trace, options: Options, size: Size) -> Rect {
    let size = size.at_least(LEAST_WIDTH, LEAST_HEIGHT);
    let height = size.height.unwrap_or_else(|| natural_height(trace, options, size.width));
    rect(0.0, 0.0, size.width, height)
}

fn blank(trace: &Trace, options: Options, size: Size) -> (Drawing, Rect) {
    let frame = frame_for(trace, options, size);
    (Drawing::new(frame.w, frame.h, describe(trace, options)), frame)
}

/// Everything that the parts of the picture draw from.
struct Picture<'a> {
    trace: &'a Trace,
    options: Options,
    contents: &'a Contents,
    moment: Moment,
    layout: Layout,
}

impl<'a> Picture<'a> {
    fn new(
        trace: &'a Trace,
        options: Options,
        contents: &'a Contents,
        moment: Moment,
        frame: Rect,
    ) -> Self {
        let layout = Layout::new(trace, options, contents, frame);
        Self { trace, options, contents, moment, layout }
    }

    fn draw(&self, drawing: &mut Drawing) {
        threads::draw(drawing, self);
        banks::draw(drawing, self);
        memory::draw(drawing, self);
        beside::draw(drawing, self);
        if self.options.parts.lines {
            grouping::draw(drawing, self);
        }
        if self.options.parts.sectors {
            caption::draw(drawing, self);
            tally::draw(drawing, self);
        }
    }
}
