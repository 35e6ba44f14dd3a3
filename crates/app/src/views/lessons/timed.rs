//! A lesson's figures of time: its versions side by side, or what limits one launch.

use engine::{Evidence, Timed};
use figure::times::Row;
use lesson::{Figure as Kind, Page, Sheet, Variant};
use report::time::{MAIN_LIMITS, limit_name, limit_phrase};
use words::duration;
use yew::prelude::*;

use super::caption::Caption;
use super::figures::drawn;
use crate::app::App;
use crate::picture::Draw;

const WORKING: &str = "Working out the time…";

pub fn timed(app: &App, page: &Page, sheet: &Sheet) -> (Html, Caption) {
    if page.shows(Kind::Times) { times(app, page, sheet) } else { limits(app, page, sheet) }
}

fn times(app: &App, page: &Page, sheet: &Sheet) -> (Html, Caption) {
    let row = |(at, version): (usize, &Variant)| {
        // The first time is given, as the measure to guess the others by.
        let timed = sheet.times.get(at).filter(|_| at == 0 || !app.view().hide);
        Row {
            name: version.name().into(),
            code: version.code().into(),
            seconds: timed.map(|timed| timed.time.seconds),
        }
    };
    let rows: Vec<Row> = page.versions.iter().enumerate().map(row).collect();
    let evidence = sheet.times.iter().map(|timed| timed.evidence).reduce(Evidence::and);
    let sentence = if evidence.is_some() { "The model predicts these times." } else { WORKING };
    let draw = Draw::new(rows, |rows, size| figure::times::draw(rows, size));
    (drawn(app, draw), Caption::new(sentence, evidence))
}

fn limits(app: &App, page: &Page, sheet: &Sheet) -> (Html, Caption) {
    let timed = if page.versions.is_empty() {
        app.counts.as_ref().and_then(|counts| Timed::of(app.scenario(), counts).ok())
    } else {
        sheet.times.first().cloned()
    };
    let Some(timed) = timed.filter(|_| !app.view().hide) else {
        // Empty bars show which parts there are to choose from.
        let empty =
            |limit| Row { name: limit_name(limit).into(), code: String::new(), seconds: None };
        let rows = MAIN_LIMITS.map(empty);
        let draw = Draw::new(rows, |rows, size| figure::times::draw(rows, size));
        return (drawn(app, draw), Caption::new(WORKING, None));
    };
    let sentence = format!(
        "The model predicts {}, limited by {}.",
        duration(timed.time.seconds),
        limit_phrase(timed.time.limit)
    );
    let caption = Caption::new(sentence, Some(timed.evidence));
    (drawn(app, Draw::new(timed, figure::limits::draw)), caption)
}
