//! Comparisons judge the same job, or else per wanted byte.

use model::Generation;
use scenario::{PAIRS, State};
use warpscope_engine::{Comparison, Judgement, Lineup, PairTimes, Yardstick};

use crate::state;

fn judge(state: &State) -> Option<Judgement> {
    match Comparison::of(state, Default::default()).unwrap().lineup {
        Lineup::Pair(judgement) => judgement,
        Lineup::Generations { .. } => panic!("there is no second access"),
    }
}

#[track_caller]
fn check(link: &str, yardstick: Yardstick, costlier: Option<usize>, times: f64) {
    let found = judge(&state(link)).unwrap();
    assert_eq!((found.yardstick, found.costlier, found.times), (yardstick, costlier, times));
}

#[test]
fn a_wider_word_is_more_work_and_not_more_cost() {
    check("type=float&vs.type=float4", Yardstick::PerByte, None, 1.0);
    check("space=shared&type=float&vs.type=float4", Yardstick::PerByte, None, 1.0);
    check("type=float&stride=2&vs.type=float4&vs.stride=1", Yardstick::PerByte, Some(0), 2.0);
    check("idle=16-31&vs.idle=", Yardstick::PerByte, None, 1.0);
}

#[test]
fn both_sides_are_timed_on_the_same_amount_of_data() {
    let times = |link| {
        let times = PairTimes::of(&Comparison::of(&state(link), Default::default()).unwrap());
        let PairTimes { timed: [first, second], same_bytes } = times.unwrap();
        (first.threads / second.threads, first.time.seconds / second.time.seconds, same_bytes)
    };
    let (threads, time, bytes) = times("type=float&vs.type=float4");
    assert_eq!((threads, bytes), (4, Some(4 << 24)));
    assert!((0.9..1.1).contains(&time), "{time}");

    let (threads, time, bytes) = times("stride=8&vs.stride=1");
    assert_eq!((threads, bytes), (1, None));
    assert!(time > 4.0, "{time}");
}

#[test]
fn the_same_job_compares_as_it_is() {
    check("stride=1&vs.stride=8", Yardstick::SameJob, Some(1), 8.0);
    check("stride=1&vs.stride=0", Yardstick::SameJob, Some(0), 4.0);
    check("type=float3&vs.type=float4", Yardstick::SameJob, Some(0), 2.25);
}

#[test]
fn padding_a_struct_is_seen_to_cost_dram() {
    assert!(judge(&state("type=float3&vs.type=float4")).unwrap().cheaper_uses_more_dram);
    assert!(!judge(&state("stride=3&vs.stride=1")).unwrap().cheaper_uses_more_dram);
}

#[test]
fn unlike_costs_are_not_judged() {
    assert_eq!(judge(&state("vs.space=shared")), None);
    assert_eq!(judge(&state("vs.idle=0-31")), None);
}

#[test]
fn the_second_of_each_ready_made_pair_is_the_fix() {
    for pair in &PAIRS {
        let [scenario, versus] = pair.on(&Default::default());
        let found = judge(&State { scenario, versus: Some(versus), ..State::default() }).unwrap();
        assert_eq!(
            (found.costlier, found.yardstick),
            (Some(0), Yardstick::SameJob),
            "{}",
            pair.name
        );
    }
}

#[test]
fn generations_that_cannot_run_the_launch_are_named() {
    let comparison = Comparison::of(&state("block=1024"), Default::default()).unwrap();
    let left_out = vec![Generation::G80, Generation::Gt200];
    assert_eq!((comparison.sides.len(), comparison.lineup), (5, Lineup::Generations { left_out }));
}
