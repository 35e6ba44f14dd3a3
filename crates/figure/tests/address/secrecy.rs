//! A question's picture does not give its answer away.

use model::{Generation, Space};
use warpscope_figure::address::{Options, Parts, Reveal, draw};
use warpscope_figure::{Drawing, Ink, Palette, Part, Size, svg};

use crate::cases::{Access, FLOATS, traces};
use crate::legibility::check_labels;

fn question(access: Access, reveal: Reveal) -> Drawing {
    let options = Options { reveal, ..Options::default() };
    draw(&access.on(Generation::Gt200), options, Size::wide(800.0))
}

#[test]
fn worksheets_for_different_answers_are_the_same_file() {
    for space in [Space::Global, Space::Shared] {
        let sheet = |stride| {
            svg(&question(Access { space, stride, ..FLOATS }, Reveal::Nothing), Palette::Light)
        };
        assert_eq!(sheet(1), sheet(4));
        assert_eq!(sheet(1), sheet(0));
        assert_eq!(sheet(64), sheet(128));
    }
}

#[test]
fn a_worksheet_has_a_row_for_every_word_and_all_the_banks() {
    let column = question(Access { stride: 32, ..FLOATS }, Reveal::Nothing);
    assert!((0..33).all(|row| column.place_of(Part::Chunk(row * 128)).is_some()));
    let banks = question(Access { space: Space::Shared, stride: 16, ..FLOATS }, Reveal::Nothing);
    assert_eq!(banks.spots.iter().filter(|spot| spot.name.starts_with("Bank ")).count(), 16);
}

#[test]
fn a_hidden_answer_shows_no_fetch_and_names_no_address() {
    for (case, trace) in traces() {
        for reveal in [Reveal::Nothing, Reveal::Words] {
            let drawing = draw(&trace, Options { reveal, ..Options::default() }, Size::wide(800.0));
            check_labels(&drawing, &case);
            assert!(!drawing.description.contains("0x"), "{case}: {}", drawing.description);
            let tells = |ink| matches!(ink, Some(Ink::Hatch | Ink::Waste | Ink::Wanted));
            assert!(!drawing.shapes.iter().any(|shape| tells(shape.style.fill)), "{case}");
            assert!(drawing.place_of(Part::CacheLine).is_none(), "{case}");
        }
    }
}

#[test]
fn a_part_is_neither_drawn_nor_spoken_of_until_it_is_named() {
    let trace = Access { stride: 2, ..FLOATS }.on(Generation::Volta);
    let words = |parts: Parts| {
        let drawing = draw(&trace, Options { parts, ..Options::default() }, Size::wide(900.0));
        check_labels(&drawing, "parts");
        drawing.labels.iter().map(|label| label.text.clone()).collect::<Vec<_>>().join(" ")
    };
    let all = Parts::default();
    for (word, without) in [
        ("warp", Parts { warp: false, ..all }),
        ("sector", Parts { sectors: false, ..all }),
        ("wasted", Parts { key: false, ..all }),
        ("0x", Parts { addresses: false, ..all }),
        ("L1", Parts { lines: false, ..all }),
    ] {
        assert!(words(all).contains(word) && !words(without).contains(word), "{word}");
    }
}
