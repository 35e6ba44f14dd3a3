//! Damaged lessons and submissions never panic. `WARPSCOPE_FUZZ` sets the number of cases.

use fastrand::Rng;
use warpscope_lesson::{Marker, STARTER, open, written};

use crate::marking::{answers, rows, solution};
use crate::{checked, lesson};

const PIECES: [&str; 32] = [
    "\n",
    "\r",
    "\n## ",
    "\n# ",
    "```",
    "```kernel\n",
    "```solution\n",
    "{",
    "}",
    "[",
    "*",
    "`",
    "|",
    "&",
    "\"",
    "é",
    "\u{feff}",
    "\u{0}",
    "-",
    "0",
    "99999999999",
    " over ",
    "\nask: ",
    "\nchoice: ",
    "\ngoal: 1 ns\n",
    "\ngoal: 2x faster\n",
    "\nright: a\n",
    "\nwrong: b\n",
    "\nset: grid=99999\n",
    "\nset: mode=write&text=#\n",
    "while (1)",
    "handed=",
];

fn cases() -> u64 {
    std::env::var("WARPSCOPE_FUZZ").map_or(150, |count| count.parse().unwrap())
}

fn damaged(text: &str, rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.usize(1..4) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..40));
        match rng.usize(..4) {
            0 => text.replace_range(start..end, ""),
            1 => text.insert_str(start, &text.clone()[start..end]),
            _ => text.insert_str(start, rng.choice(PIECES).unwrap()),
        }
    }
    text
}

#[test]
fn a_damaged_lesson_is_refused_at_a_line_or_can_be_handed_out() {
    let mut handed_out = 0;
    for seed in 0..cases() {
        let text = damaged(STARTER, &mut Rng::with_seed(seed));
        let is_in_text = |line| (1..=text.split('\n').count()).contains(&line);
        let whole = match written(&text.as_str().into()) {
            Ok(whole) => whole,
            Err(fault) => {
                assert!(is_in_text(fault.line), "seed {seed}: {fault}");
                continue;
            }
        };
        assert_eq!(open(&whole.link(0)).0.view.lesson_text(), Some(&whole.text), "seed {seed}");
        let checker = checked(&whole);
        assert!(checker.faults().iter().all(|fault| is_in_text(fault.line)), "seed {seed}");
        let Some(copy) = checker.students_copy() else { continue };
        let copy = written(&copy.into()).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        assert_eq!(copy.task_pages(), whole.task_pages(), "seed {seed}");
        if Marker::new(whole.clone()).is_ok() {
            assert_eq!(rows(&whole, "a.cu", &solution()).len(), whole.task_pages().len());
        }
        handed_out += 1;
    }
    assert!(handed_out > cases() / 10);
}

#[test]
fn a_damaged_submission_still_gets_its_rows() {
    let saved = answers("Ada", 1, &solution());
    let samples = [saved.to_text(), saved.link(), solution()];
    for seed in 0..cases() {
        let mut rng = Rng::with_seed(seed);
        let text = damaged(rng.choice(&samples).unwrap(), &mut rng);
        let rows = rows(&lesson(STARTER), "a", &text);
        assert!(!rows.is_empty() && rows.len().is_multiple_of(2), "seed {seed}");
        assert!(rows.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
    }
}
