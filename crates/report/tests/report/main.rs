//! A link in, and the words and numbers that come out.
//!
//! After a change of wording, run with `UPDATE_EXPECT=1` and read the diff.

mod accesses;
mod dictionary;
mod figures;
mod kernels;
mod known_answers;
mod profile;
mod sameness;

use engine::{Job, LaunchCounts, Scene, Viewpoint, running, settle};
use expect_test::Expect;
use scenario::State;

/// A link as the page opens it. Nothing in it may be refused.
#[track_caller]
fn state(link: &str) -> State {
    let (mut state, mut problems) = State::from_link(link);
    problems.extend(settle(&mut state));
    assert_eq!(problems, [], "{link}");
    state
}

/// What the page shows once the launch has been counted.
#[track_caller]
fn shown(state: &State) -> (Scene, LaunchCounts) {
    let scenario = running(state);
    let counts = Job::run(&scenario).unwrap();
    (Scene::of(&scenario, Viewpoint::of(state, Some(&counts))).unwrap(), counts)
}

/// Each link, with what is said of it on the lines below.
#[track_caller]
fn check(links: &[&str], say: impl Fn(&State) -> Vec<String>, expected: Expect) {
    let mut text = String::new();
    for link in links {
        text += &format!("{link}\n");
        for line in say(&state(link)).iter().filter(|line| !line.is_empty()) {
            text += &format!("  {line}\n");
        }
    }
    expected.assert_eq(&text);
}
