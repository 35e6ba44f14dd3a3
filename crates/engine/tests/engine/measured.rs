//! Predicted times against an H100's.

use std::collections::BTreeMap;

use scenario::json;
use serde_json::Value;
use warpscope_engine::{Time, estimate};

/// A case's predicted time over its measured one.
struct Outcome {
    name: String,
    /// Kernels of one family do the same job.
    family: String,
    ratio: f64,
}

fn outcomes(file: &str) -> Vec<Outcome> {
    let path = format!("{}/../../tests/cases/{file}", env!("CARGO_MANIFEST_DIR"));
    let outcome = |line: &str| {
        let case: Value = serde_json::from_str(line).unwrap();
        let scenario = json::read(&case["scenario"].to_string()).unwrap();
        let time = Time::of(&scenario, &estimate(&scenario).unwrap()).unwrap();
        Outcome {
            name: case["name"].as_str().unwrap().to_owned(),
            family: case["family"].as_str().unwrap().to_owned(),
            ratio: time.seconds * 1e6 / case["microseconds"].as_f64().unwrap(),
        }
    };
    std::fs::read_to_string(path).unwrap().lines().map(outcome).collect()
}

/// Each kernel's predicted speed-up over the first of its family, against the measured one.
fn speed_ups(outcomes: &[Outcome]) -> Vec<(&str, f64)> {
    let mut firsts = BTreeMap::new();
    let mut ratios = Vec::new();
    for Outcome { name, family, ratio } in outcomes {
        match firsts.get(family) {
            Some(first) => ratios.push((name.as_str(), first / ratio)),
            None => _ = firsts.insert(family, *ratio),
        }
    }
    ratios
}

#[track_caller]
fn assert_within(ratios: &[(&str, f64)], factor: f64, share: f64) {
    let misses: Vec<_> =
        ratios.iter().filter(|(_, ratio)| ratio.max(1.0 / ratio) > factor).collect();
    let hits = ratios.len() - misses.len();
    println!("{hits} of {} within {factor}×; not {misses:.2?}", ratios.len());
    assert!(hits > 0 && hits as f64 >= share * ratios.len() as f64);
}

#[track_caller]
fn check_times(file: &str, close_share: f64) -> Vec<Outcome> {
    let outcomes = outcomes(file);
    let times: Vec<_> = outcomes.iter().map(|it| (it.name.as_str(), it.ratio)).collect();
    assert_within(&times, 1.5, 0.9);
    assert_within(&times, 1.25, close_share);
    outcomes
}

#[track_caller]
fn check(file: &str, close_share: f64) {
    assert_within(&speed_ups(&check_times(file, close_share)), 1.5, 0.9);
}

#[test]
fn families_of_kernels() {
    check("h100-times.jsonl", 0.75);
}

#[test]
fn other_shapes_and_sizes() {
    check("h100-more-times.jsonl", 0.7);
}

/// These have too few pairs that do one job to score speed-ups.
#[test]
fn kernels_from_many_fields() {
    check_times("h100-unseen-times.jsonl", 0.75);
    check_times("h100-held-out-times.jsonl", 0.75);
}
