//! The list of keyboard shortcuts.

use yew::prelude::*;

use crate::components::widgets::{text, wrap};

/// Each place, then its keys and what they do, a line each.
const KEYS: [(&str, &str); 4] = [
    (
        "Outside a field",
        "← →|Step back or forward
k|Play or pause
h|Hide or reveal the answer
[ ]|Shorten or lengthen the stride
, .|Lower or raise the offset
1–7|Choose a generation, oldest first
p|Present
?|Show this list",
    ),
    (
        "In Present and embeds",
        "PgDn → ↓ Space|Reveal, step forward, then go to the next slide
PgUp ← ↑|Step back, then go to the previous slide
Esc|Leave Present",
    ),
    (
        "In the picture",
        "Tab|Go to the lanes, then to memory
Arrows|Move among lanes, or among words, transactions and cache lines
Shift+arrows|Point the lane at another word
Enter|Idle the lane, or wake it",
    ),
    (
        "In the chart",
        "← →|Read along a line
↑ ↓|Change line
Enter|Go to that access",
    ),
];

pub fn keys() -> Html {
    let place = |(place, lines): (&str, &str)| {
        let mut terms = Vec::new();
        for (keys, action) in lines.lines().filter_map(|line| line.split_once('|')) {
            terms.push(wrap("dt", "", keys.split(' ').map(|key| text("kbd", "", key)).collect()));
            terms.push(text("dd", "", action));
        }
        wrap("div", "group", vec![text("h3", "", place), wrap("dl", "", terms)])
    };
    wrap("div", "keys", KEYS.map(place).into())
}
