//! Prints the poster: the front door's first frame as plain HTML, which the page shows while its
//! wasm arrives. It takes the styles of the live front door, so little moves when that opens.

mod still;

use engine::{Comparison, Side};
use figure::race::Race;
use figure::{Drawing, Palette, Size};
use report::RaceOutcome;
use scenario::{Problem, State};

/// The room for a side in a laptop's window and on a phone. `poster.css` shows one of the two.
const ROOMS: [Size; 2] =
    [Size { width: 640.0, height: Some(350.0) }, Size { width: 366.0, height: None }];

fn main() -> Result<(), Problem> {
    print!("{}", poster(&Comparison::race(&State::front_door())?));
    Ok(())
}

fn poster(Comparison { sides, .. }: &Comparison) -> String {
    let race = Race { sides: [&sides[0].warp.trace, &sides[1].warp.trace] };
    let fetches = race.opening();
    let drawings = [0, 1].map(|side| ROOMS.map(|size| race.draw(side, fetches, false, size)));
    let [first, second] = [0, 1].map(|side| section(&sides[side], fetches, &drawings[side]));
    let [light, dark] = [Palette::Light, Palette::Dark].map(Palette::css_variables);
    let repaints = still::dark_rules(drawings.as_flattened());
    let hatch = figure::hatch(Palette::Light);
    let headline = report::race_headline(race.sides[0], race.sides[1]);
    let [before, term, after] = report::race_idea();
    // The header's empty controls hold the room of the live ones.
    format!(
        r#"<div class="shell poster" inert aria-hidden="true">
<style>:root{{{light}}}@media(prefers-color-scheme:dark){{:root{{{dark}}}{repaints}}}</style>
<svg class="unseen">{hatch}</svg>
<header><h1>Warpscope</h1><nav><a>&nbsp;</a></nav><div class="actions"><button></button></div></header>
<section><div class="start">
<div><h2>{headline}</h2><p class="idea">{before}<b>{term}</b>{after}</p></div>
<div class="race">{first}{second}</div>
</div></section></div>"#
    )
}

fn section(
    Side { scenario, warp }: &Side,
    fetches: usize,
    [wide, narrow]: &[Drawing; 2],
) -> String {
    let code = scenario.access().map(|access| access.statement(scenario)).unwrap_or_default();
    let code = figure::escape(code.trim_end_matches(';'));
    let RaceOutcome { title, progress, waste, wasteful } =
        report::race_outcome(&warp.trace, fetches as u64);
    let class = if wasteful { "wasteful" } else { "" };
    let (_, height) = figure::view_box(narrow);
    let [wide, narrow] = [wide, narrow].map(still::svg);
    format!(
        r#"<section class="{class}">
<div class="top"><h3><code>{code}</code> <span>{title}</span></h3></div>
<div class="canvas">{wide}</div><div class="canvas natural" style="height:{height}px">{narrow}</div>
<p class="outcome"><b>{progress}</b> {waste}</p></section>"#
    )
}
