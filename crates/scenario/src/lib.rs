//! What the user asked for. This crate runs nothing.
//!
//! A [`State`] is a link: a [`Scenario`], perhaps a second one to compare, and a [`View`]. It
//! changes by typed [`Edit`]s. Links, JSON, flags and form fields turn text into edits through the
//! one table in [`settings`].

mod access;
mod chart;
mod choice;
mod code;
mod edit;
mod element;
mod gallery;
pub mod json;
mod link;
mod presets;
mod problem;
mod scenario;
pub mod settings;
mod state;
mod text;
mod values;
mod view;

pub use access::{Access, MAX_THREADS, Pattern, last_tid};
pub use chart::{Axis, Chart, Lines, Metric};
pub use choice::Choice;
pub use edit::{Change, Edit, Side, ViewChange};
pub use element::{Element, WORD_TYPES};
pub use gallery::{Example, GALLERY};
pub use link::{MAX_LINK, MAX_SETTINGS, link_text, names_a_gpu};
pub use presets::{PAIRS, PRESETS, Pair, Preset};
pub use problem::Problem;
pub use scenario::{Kernel, Scenario, Time, Workload};
pub use state::State;
pub use text::{dimensions, integer, read_time};
pub use values::Values;
pub use view::{
    Control, Figures, Half, LessonSource, Mode, Page, Panel, Readout, Selection, Stage, Theme, View,
};
