//! The race: two warps want the same amount of data, and fetch it a sector at a time at one pace.

use model::{Count, Trace};

use crate::address::{self, Form, Options};
use crate::{Drawing, Size};

/// The time that one fetch takes, in milliseconds.
pub const TICK_MILLIS: u32 = 170;
/// Ticks for which the start and the finish stay on show.
const TICKS_AT_START: usize = 5;
const TICKS_AT_FINISH: usize = 22;
/// Enough for a side that fills one row.
const SHORT_HEIGHT: f32 = 190.0;

/// Two accesses of a GPU that fetches by the sector. The first is the one in order.
#[derive(Clone, Copy, Debug)]
pub struct Race<'a> {
    pub sides: [&'a Trace; 2],
}

impl Race<'_> {
    /// How many sectors a side needs.
    pub fn sectors(&self, side: usize) -> usize {
        self.sides[side].tally()[Count::Sectors] as usize
    }

    /// The fetches after which both sides have finished.
    pub fn length(&self) -> usize {
        self.sectors(0).max(self.sectors(1))
    }

    /// The fetches made when the page opens: the first side has finished, and the two part ways.
    pub fn opening(&self) -> usize {
        self.sectors(0)
    }

    /// How many fetches each side has had time for at a tick. The race starts again for ever.
    pub fn fetches_at(&self, tick: usize) -> usize {
        let round = TICKS_AT_START + self.length() + TICKS_AT_FINISH;
        (tick % round).saturating_sub(TICKS_AT_START).min(self.length())
    }

    /// The first tick at which a number of fetches have been made.
    pub fn tick_of(&self, fetches: usize) -> usize {
        TICKS_AT_START + fetches.min(self.length())
    }

    /// One side after some fetches. Both sides have the same scale in the same room.
    pub fn draw(&self, side: usize, fetches: usize, animated: bool, size: Size) -> Drawing {
        let options = Options { form: Form::Compact, animated, ..Options::default() };
        let scale = address::common_scale(&self.sides, options, size);
        // Stacked on a phone, the first side gives up its empty rows so that both are in sight.
        let size = Size { height: size.height.or((side == 0).then_some(SHORT_HEIGHT)), ..size };
        address::draw_racing(self.sides[side], Options { scale, ..options }, fetches, size)
    }
}
