//! One module for each view.

mod before_after;
mod compare;
mod dictionary;
mod explore;
pub mod homework;
mod kernel;
mod lessons;
mod slide;
mod start;

pub use compare::Compare;
pub use dictionary::{Dictionary, NsightTables};
pub use explore::Explore;
pub use kernel::KernelView;
pub use lessons::{Lessons, click as click_lesson};
use scenario::{Page, State};
pub use slide::{LeavePresent, Slide};
pub use start::Start;

/// The state that the figure on screen describes. The dictionary has an example of its own.
pub fn on_screen(state: &State) -> Option<State> {
    match state.view.page {
        Page::Counters => dictionary::example_state(state),
        Page::Lessons if state.view.mode == scenario::Mode::Mark => None,
        Page::Lessons => {
            Some(lesson::find(&state.view)?.ok()?.pages[state.view.part].subject(state))
        }
        _ => Some(state.clone()),
    }
}
