//! The bars of a launch's time.

use engine::{BeforeAfter, Exhibit, Subject, Timed};
use scenario::{GALLERY, Page, Scenario, State, View};
use warpscope_figure::{Drawing, Size, limits, sheet::sheets};

use crate::common::{PHONE, check, exhibit, words};

const ROOMS: [Size; 4] = [
    PHONE,
    Size { width: 700.0, height: None },
    Size { width: 600.0, height: Some(300.0) },
    Size { width: 1200.0, height: Some(120.0) },
];

fn example(title: &str) -> Scenario {
    GALLERY.iter().find(|example| example.title == title).unwrap().on(&Scenario::default())
}

/// Where the label that ends a bar begins.
fn end_of(drawing: &Drawing, nth_limit: usize) -> f32 {
    let mut ends = drawing.labels.iter().filter(|label| label.text.ends_with("the limit"));
    ends.nth(nth_limit).unwrap().at.0
}

#[test]
fn every_example_is_legible_in_every_room() {
    for example in GALLERY {
        let timed = Timed::quick(&example.on(&Scenario::default())).unwrap();
        for size in ROOMS {
            check(&limits::draw(&timed, size), example.title);
        }
    }
}

#[test]
fn the_waste_is_named_by_its_line() {
    let text = |title| words(&limits::draw(&Timed::quick(&example(title)).unwrap(), ROOMS[1]));
    assert!(text("Transpose: naive").contains("wasted by line 7"));
    assert!(!text("Transpose: with the tile padded").contains("wasted"));
}

#[test]
fn two_kernels_share_one_scale() {
    let pair = [&example("Transpose: naive"), &example("Transpose: with the tile padded")];
    let pair = BeforeAfter::of(pair).unwrap();
    for size in ROOMS {
        check(&limits::draw_pair(&pair, size), "before and after");
    }
    let stacked = limits::draw_pair(&pair, ROOMS[1]);
    assert!(end_of(&stacked, 0) > 2.0 * end_of(&stacked, 1));
}

#[test]
fn exported_sheets_lead_with_the_time() {
    let sheet = |exhibit: &Exhibit| sheets(exhibit).next().unwrap();
    let state = State {
        scenario: example("Transpose: naive"),
        versus: Some(example("Transpose: with the tile padded")),
        view: View { page: Page::Compare, ..View::default() },
    };
    let verdict = sheet(&Exhibit::of(Subject::Time, &state, None).unwrap());
    let pair = sheet(&Exhibit::of(Subject::Comparison, &state, None).unwrap());
    let access = sheet(&exhibit(Subject::Time, "stride=8"));
    for (drawing, expected) in
        [(verdict, "× slower than it could be"), (pair, "× faster than"), (access, "× as long")]
    {
        check(&drawing, expected);
        assert!(words(&drawing).contains(expected), "{}", words(&drawing));
    }
}
