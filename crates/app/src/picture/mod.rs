//! Figures in the page: measuring their room, showing them, pointing at them and playing them.

mod board;
mod canvas;
mod figure;
mod playback;
mod player;
mod pointing;
mod stage;
mod steps;
mod svg;

pub use self::canvas::{Canvas, cover, share, use_canvas};
pub use self::figure::{Draw, Figure};
pub use self::playback::{REDUCED_MOTION, prefers_reduced_motion, use_playback};
pub use self::player::{Player, play_buttons};
pub use self::stage::Picture;
pub use self::svg::svg;
