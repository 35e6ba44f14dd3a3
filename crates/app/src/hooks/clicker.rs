//! What a presenter's clicker does in an embed and in Present.

use scenario::{Page, Panel};

use crate::app::{App, Context};
use crate::browser::frame;
use crate::store::Verb;

/// Key codes, which is how reveal.js names keys: Page Down, right, down and space; Page Up, left and up.
const FORWARD: [u32; 4] = [34, 39, 40, 32];
const BACK: [u32; 3] = [33, 37, 38];
pub const PAGE_UP: u32 = BACK[0];
pub const PAGE_DOWN: u32 = FORWARD[0];
pub const SPACE: u32 = FORWARD[3];

impl Context {
    /// Enters or leaves Present.
    pub fn present(&self, on: bool) {
        self.send(Verb::Set("present".into(), u8::from(on).to_string()));
        frame::fill_screen(on);
    }
}

/// Reveals the answer or moves a step; with nothing left to do, passes the key to the deck.
/// Returns whether the key is a clicker's.
pub fn click(app: &App, code: u32) -> bool {
    let (view, forward) = (app.view(), FORWARD.contains(&code));
    if !forward && !BACK.contains(&code) {
        return false;
    }
    let moves = [Panel::Picture, Panel::Steps, Panel::Counters].into_iter().any(|panel| view.shows(panel));
    let animated = moves && !view.hide && !matches!(view.page, Page::Compare | Page::Counters);
    if view.hide && forward {
        app.send(Verb::Set("hide".into(), "0".into()));
    } else if !(animated && app.step(forward)) {
        if view.embed {
            frame::pass_key(code);
        } else if animated && forward {
            // Present opens on the finished picture, and has no deck to go on to.
            app.show_step(0);
        }
    }
    true
}
