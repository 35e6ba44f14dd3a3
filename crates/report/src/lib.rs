//! The engine's data in; every sentence out. The page, the exports and the command line all speak
//! through here, and no logic reads what it says.
//!
//! Text between backticks is code.

mod advice;
mod arithmetic;
pub mod assumed;
mod assumptions;
mod caches;
mod caption;
pub mod chart;
pub mod comparison;
mod counter_notes;
pub mod data;
pub mod dictionary;
mod dram;
pub mod exhibit;
pub mod findings;
pub mod fixes;
mod grades;
mod headline;
pub mod json;
mod narration;
pub mod notes;
pub mod profile;
mod race;
mod sameness;
mod scene;
mod terms;
pub mod time;
mod timing;
mod verdict;
mod worksheet;

pub use arithmetic::{arithmetic, counter_value};
pub use assumptions::assumptions;
pub use caches::walk_verdict;
pub use caption::{caption, code, site_name, statement, values, warp_name};
pub use counter_notes::counter_notes;
pub use grades::{grade_mark, grade_name, grade_note};
pub use headline::{Headline, headline};
pub use narration::{Narration, beat_title, narrate};
pub use race::{RaceOutcome, race_headline, race_idea, race_outcome};
pub use sameness::sameness;
pub use scene::{QUESTION, scene_narration, scene_verdict};
pub use terms::{brief_cost, grain_cost, grain_name, op_name, trace_cost};
pub use timing::{FigureText, figure_text, hiding_assumptions, hiding_sentence};
pub use verdict::{Verdict, verdict};
pub use worksheet::{Given, Question, Worksheet, worksheet};
