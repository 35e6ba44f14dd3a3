//! A lesson's way to its students and back: checked, handed out, answered and marked.

mod challenges;
mod fuzz;
mod marking;
mod writing;

use std::sync::Arc;

use warpscope_lesson::{Checker, Lesson, written};

fn lesson(text: &str) -> Arc<Lesson> {
    written(&text.into()).unwrap_or_else(|fault| panic!("{fault}"))
}

fn checked(lesson: &Arc<Lesson>) -> Checker {
    let mut checker = Checker::default();
    checker.follow(lesson);
    while !checker.is_done() {
        checker.advance();
    }
    checker
}
