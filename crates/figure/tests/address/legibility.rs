//! Nothing overlaps, nothing is clipped and nothing is tiny.

use model::{Generation, Op, Space, Trace};
use warpscope_figure::address::{Form, Options, common_scale, draw};
use warpscope_figure::{Drawing, Label, Part, Rect, SMALLEST_TYPE, Size, Timeline, rect};

use crate::cases::{Access, BROADCAST, BYTES, COLUMN, FLOAT3, FLOATS, traces};

/// The rooms of Explore on a large and a small screen, of a slide, of an embed with a second
/// panel, and of a phone.
const ROOMS: [Size; 5] = [
    Size { width: 1300.0, height: Some(560.0) },
    Size { width: 880.0, height: Some(400.0) },
    SLIDE,
    Size { width: 520.0, height: Some(260.0) },
    Size { width: 358.0, height: None },
];
const SLIDE: Size = Size { width: 860.0, height: Some(330.0) };

#[track_caller]
pub fn check_labels(drawing: &Drawing, case: &str) {
    let whole = rect(0.0, 0.0, drawing.width, drawing.height);
    let labels: Vec<(&Label, Rect)> = drawing
        .labels
        .iter()
        .filter(|label| label.motion.lasts())
        .map(|label| (label, label.bounds()))
        .collect();
    for (index, (label, bounds)) in labels.iter().enumerate() {
        let text = &label.text;
        assert!(label.font.size >= SMALLEST_TYPE, "{case}: {text} is tiny");
        let corners = [(bounds.x, bounds.y), (bounds.right(), bounds.bottom())];
        assert!(corners.iter().all(|&corner| whole.contains(corner)), "{case}: {text} is clipped");
        for (other, other_bounds) in &labels[..index] {
            assert!(!bounds.overlaps(other_bounds), "{case}: {text} overlaps {}", other.text);
        }
    }
}

fn spots(drawing: &Drawing, part: Part) -> impl Iterator<Item = Rect> {
    drawing.spots.iter().filter(move |spot| spot.part == part).map(|spot| spot.rect)
}

/// The first step of each kind, and a few more.
fn telling_steps(trace: &Trace) -> Vec<usize> {
    let all: Vec<usize> = (0..trace.steps.len()).collect();
    Timeline::of_trace(trace, &all).stops().collect()
}

#[test]
fn every_finished_picture_is_legible_in_every_room() {
    for (case, trace) in traces() {
        for size in ROOMS {
            for form in [Form::Full, Form::Compact] {
                let drawing = draw(&trace, Options { form, ..Options::default() }, size);
                let case = format!("{case} in {size:?}, {form:?}");
                assert_eq!(drawing.width, size.width, "{case}: it was shrunk");
                check_labels(&drawing, &case);
            }
        }
    }
}

#[test]
fn every_kind_of_step_is_legible_and_has_few_elements() {
    for (case, trace) in traces() {
        for step in telling_steps(&trace) {
            let drawing =
                draw(&trace, Options { step, animated: true, ..Options::default() }, SLIDE);
            check_labels(&drawing, &format!("{case} at step {step}"));
            assert!(drawing.shapes.len() <= 120, "{case}: {} shapes", drawing.shapes.len());
        }
    }
}

#[test]
fn every_thread_has_its_word_drawn() {
    for (case, trace) in traces() {
        for size in ROOMS {
            let drawing = draw(&trace, Options::default(), size);
            let words = drawing.spots.iter().filter(|spot| spot.part == Part::Word);
            let active = trace.served.first().map_or(0, |served| served.request.active);
            assert_eq!(
                words.fold(0, |lanes, word| lanes | word.lanes),
                active,
                "{case} in {size:?}"
            );
        }
    }
}

#[test]
fn no_number_of_a_queue_stands_over_an_idle_bank() {
    let column = Access { space: Space::Shared, stride: 32, ..FLOATS };
    let drawing = draw(&column.on(Generation::Volta), Options::default(), SLIDE);
    let row = drawing.place_of(Part::Chunk(0)).unwrap();
    let is_astray = |label: &&Label| {
        label.text.parse::<u32>().is_ok() && label.at.1 > row.y && label.at.0 > row.x + row.w / 32.0
    };
    assert_eq!(drawing.labels.iter().filter(is_astray).count(), 0);
    assert!(drawing.labels.iter().any(|label| label.text == "32 threads queue at bank 0."));
}

#[test]
fn the_words_of_the_hard_cases_carry_their_threads_numbers_on_a_slide() {
    let shared = |stride| Access { space: Space::Shared, stride, ..FLOATS };
    for access in [FLOATS, COLUMN, BYTES, FLOAT3, shared(2), shared(33)] {
        let drawing = draw(&access.on(Generation::Volta), Options::default(), SLIDE);
        let memory_top = drawing.place_of(Part::Chunk(0)).unwrap().y - 2.0;
        for lane in 0..32 {
            let numbered = |label: &&Label| {
                label.text == lane.to_string() && label.font.bold && label.at.1 > memory_top
            };
            let count = drawing.labels.iter().filter(numbered).count();
            assert_eq!(count as u64, access.words, "{access:?}: thread {lane}");
        }
    }
    let broadcast = draw(&BROADCAST.on(Generation::Volta), Options::default(), SLIDE);
    assert!(broadcast.labels.iter().any(|label| label.text == "0–31"));
}

#[test]
fn on_a_phone_crowded_words_are_all_numbered_alike() {
    for stride in [2, 3] {
        let trace = Access { stride, ..FLOATS }.on(Generation::Volta);
        let drawing = draw(&trace, Options::default(), Size::wide(358.0));
        for (lane, word) in spots(&drawing, Part::Word).enumerate() {
            let is_at_foot = |label: &Label| {
                let bounds = label.bounds();
                bounds.overlaps(&word) && (bounds.bottom() - word.bottom()).abs() < 1.0
            };
            let mut numbers = drawing.labels.iter().filter(|label| label.text == lane.to_string());
            assert!(numbers.any(is_at_foot), "stride {stride}, thread {lane}");
        }
    }
}

#[test]
fn dragging_the_stride_keeps_the_scale_steady() {
    for size in [ROOMS[0], ROOMS[1], SLIDE] {
        let drawings: Vec<Drawing> = (1..=32)
            .map(|stride| Access { stride, ..FLOATS }.on(Generation::Volta))
            .map(|trace| draw(&trace, Options::default(), size))
            .collect();
        let first_row = |drawing: &Drawing| drawing.place_of(Part::Chunk(0)).unwrap();
        for drawing in &drawings {
            assert_eq!(drawing.place_of(Part::Lane(31)), drawings[0].place_of(Part::Lane(31)));
            assert_eq!(first_row(drawing).y, first_row(&drawings[0]).y);
        }
        assert_eq!(first_row(&drawings[7]), first_row(&drawings[0]), "strides 1 and 8 differ");
        let mut widths: Vec<f32> = drawings.iter().map(|drawing| first_row(drawing).w).collect();
        widths.dedup();
        assert!(widths.len() <= 2, "{size:?}: rows are {widths:?} wide");
    }
}

#[test]
fn pictures_with_a_common_scale_draw_a_word_the_same_size() {
    let sides = [FLOATS.on(Generation::Volta), COLUMN.on(Generation::Fermi)];
    let options = Options { form: Form::Compact, ..Options::default() };
    for size in [Size::new(600.0, 380.0), Size::wide(358.0)] {
        let scale = common_scale(&sides.each_ref(), options, size);
        let [a, b] = sides.each_ref().map(|trace| {
            let word =
                spots(&draw(trace, Options { scale, ..options }, size), Part::Word).next().unwrap();
            (word.w, word.h)
        });
        assert_eq!(a, b);
    }
}

#[test]
fn a_room_of_no_size_still_gives_a_picture() {
    for size in [Size::new(0.0, 0.0), Size::new(3000.0, 1.0), Size::wide(1.0)] {
        check_labels(&draw(&COLUMN.on(Generation::G80), Options::default(), size), "no room");
    }
}

#[test]
fn random_accesses_are_legible_at_any_step_and_size() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..600 {
        let space = random.choice([Space::Global, Space::Shared, Space::Local, Space::Constant]);
        let space = space.unwrap();
        let access = Access {
            space,
            op: if space == Space::Constant || random.bool() { Op::Load } else { Op::Store },
            width: 1 << random.u8(0..5),
            words: random.choice([1, 1, 1, 2, 3, 7]).unwrap(),
            stride: random.u64(0..2 << random.clone().u8(0..8)),
            offset: random.u64(0..70),
            scattered: random.bool(),
            active: if random.bool() { u32::MAX } else { random.u32(..) },
        };
        let generation = random.choice(Generation::ALL).unwrap();
        let trace = access.on(generation);
        let options = Options {
            step: random.usize(0..2 * trace.steps.len()),
            lanes: random.choice([u32::MAX, u32::MAX, 0xffff, 0xffff_0000]).unwrap(),
            animated: random.bool(),
            ..Options::default()
        };
        let height = random.bool().then(|| f32::from(random.u16(100..700)));
        let size = Size { width: random.u16(280..1500).into(), height };
        let case = format!("{access:?} on {generation:?}, {options:?}, {size:?}");
        check_labels(&draw(&trace, options, size), &case);
    }
}
