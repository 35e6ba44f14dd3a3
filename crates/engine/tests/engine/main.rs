//! A link in, and the data that comes out.

mod assuming;
mod charts;
mod comparisons;
mod counters;
mod fixes;
mod kernels;
mod launches;
mod measured;
mod sampling;
mod selection;
mod settling;
mod times;

use scenario::{Change, State};
use warpscope_engine::{Job, LaunchCounts, Scene, Viewpoint, running, settle};

/// A link as the page opens it. Nothing in it may be refused.
#[track_caller]
fn state(link: &str) -> State {
    with_source(None, link)
}

/// A link over a kernel.
#[track_caller]
fn kernel(source: &str, link: &str) -> State {
    with_source(Some(source), link)
}

#[track_caller]
fn with_source(source: Option<&str>, link: &str) -> State {
    let (mut state, mut problems) = unsettled(source, link);
    problems.extend(settle(&mut state));
    assert_eq!(problems, [], "{link}");
    state
}

fn unsettled(source: Option<&str>, link: &str) -> (State, Vec<scenario::Problem>) {
    let mut state = State::default();
    if let Some(source) = source {
        state.scenario.change(Change::Source(source.into())).unwrap();
    }
    let problems = state.apply(link);
    (state, problems)
}

/// What the page shows once the launch has been counted.
#[track_caller]
fn shown(state: &State) -> (Scene, LaunchCounts) {
    let scenario = running(state);
    let counts = Job::run(&scenario).unwrap();
    (Scene::of(&scenario, Viewpoint::of(state, Some(&counts))).unwrap(), counts)
}
