//! A lesson's figures of time: its versions side by side, or what limits the first of them.

use engine::Evidence;
use figure::times::Row;
use lesson::{Page, Sheet, Variant, Version};
use yew::prelude::*;

use super::caption::Caption;
use crate::app::App;
use crate::picture::{Draw, Figure};

const WORKING: &str = "Working out the times…";

pub fn timed(app: &App, page: &Page, sheet: &Sheet) -> (Html, Caption) {
    let (draw, caption) = times(app, page, sheet);
    (html! { <Figure {draw} palette={app.palette} natural={app.stacked} /> }, caption)
}

fn times(app: &App, page: &Page, sheet: &Sheet) -> (Draw, Caption) {
    let row = |(at, (variant, version)): (usize, (&Variant, &Version))| {
        // The first time is given, as the measure to guess the others by.
        let time = version.time.as_ref().filter(|_| at == 0 || !app.view().hide);
        Row {
            name: variant.name().into(),
            code: variant.code().into(),
            seconds: time.map(|time| time.seconds),
        }
    };
    let rows: Vec<Row> = page.versions.iter().zip(&sheet.versions).enumerate().map(row).collect();
    let times = sheet.versions.iter().filter_map(|version| version.time.as_ref());
    let caption = match times.map(|time| time.evidence).reduce(Evidence::and) {
        Some(evidence) => Caption::new("These times are the model's predictions.", Some(evidence)),
        None => Caption::new(WORKING, None),
    };
    (Draw::new(rows, |rows, size| figure::times::draw(rows, size)), caption)
}
