//! The search for a kernel's fixes, a slice at a time, once its verdict is on show.

use std::cell::RefCell;

use engine::{Fix, FixSearch};
use gloo::timers::callback::Timeout;
use yew::prelude::*;

use crate::app::{App, Shared};
use crate::browser::now;

/// Longer than the gap between two keystrokes.
const QUIET_MS: u32 = 300;
/// No step is started later than this in a slice.
const SLICE_MS: f64 = 4.0;

/// `None` while the search goes on.
type Found = Option<Shared<Vec<Fix>>>;

struct Searcher {
    search: Option<FixSearch>,
    found: Found,
    /// Dropping it stops the search.
    timer: Option<Timeout>,
}

fn schedule(searcher: Shared<RefCell<Searcher>>, delay_ms: u32, redraw: UseForceUpdateHandle) {
    let owner = searcher.clone();
    let slice = move || {
        let Some(mut search) = searcher.borrow_mut().search.take() else { return };
        let end = now() + SLICE_MS;
        while now() < end {
            if search.advance() {
                searcher.borrow_mut().found = Some(Shared::new(search.into_fixes()));
                return redraw.force_update();
            }
        }
        searcher.borrow_mut().search = Some(search);
        schedule(searcher, 0, redraw);
    };
    owner.borrow_mut().timer = Some(Timeout::new(delay_ms, slice));
}

#[hook]
pub fn use_fixes(app: &App) -> Found {
    let searcher = Shared(use_memo(app.scenario().work(), |work| {
        RefCell::new(Searcher { search: Some(FixSearch::new(work)), found: None, timer: None })
    }));
    let redraw = use_force_update();
    let is_wanted = app.counts.is_some() && !app.view().hide;
    use_effect_with((searcher.clone(), is_wanted), move |(searcher, is_wanted)| {
        if *is_wanted {
            schedule(searcher.clone(), QUIET_MS, redraw);
        }
        let searcher = searcher.clone();
        move || searcher.borrow_mut().timer = None
    });
    searcher.borrow().found.clone()
}
