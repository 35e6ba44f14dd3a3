//! What a presenter's clicker does in an embed and in Present.

use scenario::{Page, Panel, View, ViewChange};

use crate::app::{App, Context};
use crate::browser::frame;
use crate::views;

// Key codes, which is how reveal.js names keys.
pub const SPACE: u32 = 32;
pub const PAGE_UP: u32 = 33;
pub const PAGE_DOWN: u32 = 34;
const LEFT: u32 = 37;
const UP: u32 = 38;
const RIGHT: u32 = 39;
const DOWN: u32 = 40;

impl Context {
    /// Enters or leaves Present.
    pub fn present(&self, on: bool) {
        self.send(ViewChange::Present(on));
        frame::fill_screen(on);
    }
}

/// Reveals the answer or moves on; with nothing left to do, passes the key to the deck.
/// Returns whether the key was used.
pub fn click(app: &App, code: u32) -> bool {
    let forward = match code {
        PAGE_DOWN | RIGHT | DOWN | SPACE => true,
        PAGE_UP | LEFT | UP => false,
        _ => return false,
    };
    let view = app.view();
    if view.page == Page::Lessons {
        if views::click_lesson(app, forward) {
            return true;
        }
    } else if view.hide && forward {
        app.send(ViewChange::Hide(false));
        return true;
    }
    let animated = is_animated(view);
    if animated && app.advance(forward) {
        return true;
    }
    if view.embed {
        frame::pass_key(code);
        return true;
    }
    // Present opens on the finished picture, and has no deck to go on to.
    let restarts = animated && forward;
    if restarts {
        app.show_step(0);
    }
    restarts
}

fn is_animated(view: &View) -> bool {
    let moves = [Panel::Picture, Panel::Steps, Panel::Counters].map(|panel| view.shows(panel));
    moves.contains(&true) && !view.hide && matches!(view.page, Page::Explore | Page::Kernel)
}
