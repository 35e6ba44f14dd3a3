//! Which figure a link has on screen.

use engine::data::DataView;
use engine::{Hiding, Subject, Viewpoint, WarpRequests};
use scenario::State;

use crate::{Figure, find};

/// Like [`Subject::of`], except that a lesson's page chooses its own main figure.
pub fn subject_on_show(state: &State) -> Subject {
    let Some(Ok(lesson)) = find(&state.view) else { return Subject::of(state) };
    let page = &lesson.pages[state.view.part];
    let data = || {
        let warp = WarpRequests::of(&state.scenario, Viewpoint::of(state, None).selection).ok()?;
        DataView::of(&state.scenario, &warp).ok()
    };
    // A comparison or another layout would give the answer away, so until then the one access
    // stands in for it.
    let is_revealed = !state.view.hide;
    if page.is_timed() && is_revealed {
        Subject::Time
    } else if page.shows(Figure::Comparison) && is_revealed {
        Subject::Comparison
    } else if page.shows(Figure::Latency) && Hiding::of(&state.scenario).is_some() {
        Subject::Latency
    } else if page.shows(Figure::Layouts) {
        let has_layouts = is_revealed && data().is_some_and(|data| data.switch.is_some());
        if has_layouts { Subject::Layouts } else { Subject::Data }
    } else if page.shows(Figure::Data)
        && !page.shows(Figure::Picture)
        && data().is_some_and(|data| data.has_something_to_say())
    {
        Subject::Data
    } else {
        Subject::Picture
    }
}
