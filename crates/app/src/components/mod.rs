//! The parts that views are made of.

mod access_bar;
mod card_search;
mod chart;
mod controls;
mod counters;
mod editor;
mod evidence;
mod field;
mod fixes;
mod fold;
mod generations;
mod header;
mod link;
mod notices;
mod readout;
mod stage;
mod time;
mod tools;
pub mod widgets;

pub use access_bar::AccessBar;
pub use card_search::CardSearch;
pub use chart::Chart;
pub use controls::Editing;
pub use counters::CounterList;
pub use editor::{Editor, focus_editor};
pub use evidence::{GradeMark, HowWeKnow};
pub use field::{Field, Slider, reader};
pub use fixes::FixCards;
pub use fold::Fold;
pub use generations::Generations;
pub use header::Header;
pub use link::Link;
pub use notices::{Alert, Notices};
pub use readout::{FoldedReadout, Readout, Running, is_unfolded};
pub use stage::{Stage, Status, Verdict, quality_class};
pub use time::Latencies;
