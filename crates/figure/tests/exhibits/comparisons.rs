use engine::{Comparison, data_of_sides};
use scenario::{Figures, PAIRS, Scenario, State, View};
use warpscope_figure::{Drawing, Part, Size, comparison};

use crate::common::{HARD_CASES, ODD_CASES, PHONE, check, state, words};

/// Compare at 1280×720, and a slide, in the drawing's own pixels.
const LAPTOP: Size = Size { width: 1148.0, height: Some(400.0) };
const SLIDE: Size = Size { width: 860.0, height: Some(330.0) };
/// Beside a lesson's text, and the smallest embed.
const SMALL_ROOMS: [Size; 2] =
    [Size { width: 600.0, height: Some(280.0) }, Size { width: 464.0, height: Some(170.0) }];

fn draw(state: &State, size: Size) -> Drawing {
    let compared = Comparison::of(state, state.view.selection).unwrap();
    comparison::draw_with_data(&compared, &data_of_sides(&compared, &state.view), size)
}

fn check_rooms(state: &State) {
    for size in [LAPTOP, SLIDE, PHONE] {
        let drawing = draw(state, size);
        assert_eq!(drawing.width, size.width, "{}: it was shrunk", state.link());
        assert!(size.height.is_none_or(|height| height == drawing.height));
        check(&drawing, &state.link());
    }
    for size in SMALL_ROOMS {
        check(&draw(state, size), &state.link());
    }
}

#[test]
fn seven_generations_fit_every_room() {
    for link in HARD_CASES.into_iter().chain(ODD_CASES) {
        check_rooms(&state(link));
    }
}

#[test]
fn pairs_fit_every_room_with_their_data_and_without() {
    for gpu in ["1.0", "2.0", "9.0"] {
        let scenario: Scenario = state(&format!("gpu={gpu}")).scenario;
        for [first, second] in PAIRS.iter().map(|pair| pair.on(&scenario)) {
            for figures in [Figures::Both, Figures::Addresses] {
                let view = View { figures, ..View::default() };
                check_rooms(&State { scenario: first.clone(), versus: Some(second.clone()), view });
            }
        }
        for case in HARD_CASES {
            check_rooms(&state(&format!("gpu={gpu}&{case}&vs.type=float&vs.stride=1")));
        }
    }
}

#[test]
fn each_generation_says_its_cost_and_draws_what_it_moves() {
    let drawing = draw(&state("offset=1"), LAPTOP);
    let text = words(&drawing);
    for cost in
        ["1,024 bytes in 32 transactions", "224 bytes in 3 transactions", "in 2 cache lines"]
    {
        assert!(text.contains(cost), "{text}");
    }
    // GT200 counts its three transactions in three counters.
    assert!(["gld_32b", "gld_64b", "gld_128b"].iter().all(|name| text.contains(name)), "{text}");
    let bars_in = |side: usize| {
        let row = drawing.place_of(Part::Side(side)).unwrap();
        let bars = drawing.spots.iter().filter(|spot| spot.part == Part::Transfer);
        bars.filter(|spot| row.contains(spot.rect.centre())).count()
    };
    assert_eq!([0, 1, 2, 3, 4, 5, 6].map(bars_in), [32, 3, 2, 5, 5, 5, 5]);
}

#[test]
fn two_accesses_are_named_by_their_code_and_share_a_scale() {
    let drawing = draw(&state("stride=32&vs.stride=1"), LAPTOP);
    let names: Vec<&str> = drawing.labels.iter().map(|label| label.text.as_str()).collect();
    assert!(names.contains(&"a[tid * 32]") && names.contains(&"a[tid]"), "{names:?}");
    let mut words = drawing.spots.iter().filter(|spot| spot.part == Part::Word);
    let first = words.next().unwrap().rect;
    let last = words.next_back().unwrap().rect;
    assert!(first.x < LAPTOP.width / 2.0 && last.x > LAPTOP.width / 2.0);
    assert!((first.w - last.w).abs() < 0.01 && (first.h - last.h).abs() < 0.01);
}

#[test]
fn a_plain_array_and_structs_share_a_scale() {
    for size in [LAPTOP, Size::new(1300.0, 560.0), PHONE] {
        let drawing = draw(&state("type=float&vs.type=float4"), size);
        let width = |side: usize| {
            let mut sides = drawing.spots.iter().filter(|spot| spot.part == Part::Side(0));
            let room = sides.nth(side).unwrap().rect;
            let mut cells = drawing.spots.iter().filter(|spot| spot.part == Part::Cell);
            cells.find(|spot| room.contains(spot.rect.centre())).unwrap().rect.w
        };
        // The gap between two sectors takes more from a narrow cell.
        let floats = width(1) / width(0);
        assert!((3.9..4.5).contains(&floats), "{size:?}: a float4 is as wide as {floats} floats");
    }
}

#[test]
fn the_data_stands_in_for_the_addresses_only_where_both_do_not_fit() {
    let shown = |link: &str, size: Size| {
        let drawing = draw(&state(&format!("type=float3&vs.type=float4{link}")), size);
        (words(&drawing).contains("float3 { x, y, z }"), drawing.place_of(Part::Lane(0)).is_some())
    };
    assert_eq!(shown("", LAPTOP), (true, false));
    assert_eq!(shown("", PHONE), (true, true));
    assert_eq!(shown("", Size::new(1148.0, 900.0)), (true, true));
    assert_eq!(shown("&figure=addresses", LAPTOP), (false, true));
    assert_eq!(shown("&embed=1", SLIDE), (false, true));
    assert_eq!(shown("&embed=1&panels=picture,data", SLIDE), (true, false));
}

#[test]
fn an_odd_generation_out_is_named_and_half_warps_are_not_drawn_as_wanted() {
    let words_of = |link| {
        let exhibit = crate::common::exhibit(engine::Subject::Comparison, link);
        crate::common::words(&warpscope_figure::sheet::sheets(&exhibit).next().unwrap())
    };
    assert!(words_of("stride=32").contains("all but Fermi"));
    assert!(words_of("space=shared&stride=1").contains("added by narrower hardware"));
}
