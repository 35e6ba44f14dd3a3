//! The page's one [`Store`], the [`Verb`]s that change it, and the user's [`Drafts`].
//!
//! Nothing here knows the browser, so every route through the page can be tested without one.

mod drafts;
mod files;
mod lessons;
mod pasted;
mod progress;
mod reducer;
mod routes;
mod source_edit;
mod stored;
mod verb;

pub use drafts::{Drafts, MAX_DRAFTS};
pub use files::TextFile;
pub use reducer::{Record, Store};
pub use verb::{Arrival, Comparing, Dialog, Pointed, Topic, Verb};
