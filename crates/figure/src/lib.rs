//! The engine's data in; drawings and charts out, as data that becomes SVG.
//!
//! Every figure is a [`Drawing`] laid out for a [`Size`]. The page shows its [`elements`], and
//! [`svg`] writes the same elements to a file.

pub mod address;
pub mod caches;
pub mod chart;
pub mod comparison;
pub mod data;
pub mod dram;
mod drawing;
mod fetched;
mod geometry;
mod highlight;
pub mod latency;
mod legend;
pub mod limits;
mod palette;
pub mod race;
pub mod sheet;
mod svg;
mod text;
mod timeline;
pub mod times;

pub use drawing::{Drawing, Label, Layer, Motion, Part, Shape, Spot, Style};
pub use geometry::{Path, Point, Rect, Size, rect};
pub use highlight::highlight;
pub use palette::{Ink, Palette};
pub use svg::{Element, elements, escape, hatch, svg, view_box};
pub use text::{Anchor, Font, PLAIN_FONT_PX, SMALLEST_TYPE, font};
pub use timeline::Timeline;
