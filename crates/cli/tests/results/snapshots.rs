//! What `warpscope batch` gives for every gallery kernel and every measured kernel.
//!
//! After a change that is meant to alter a count, run with `UPDATE_EXPECT=1` and read the diff.

use std::fmt::Write;

use expect_test::expect_file;
use serde_json::{Value, json};

use crate::{batch, cases};

/// One GPU for each way of serving a warp: segments, whole lines, quads and sectors.
const GPUS: [&str; 4] = ["1.3", "2.0", "6.1", "9.0"];
/// The gallery's own launches are long enough to time, and so too long to count in a test.
const FEW_BLOCKS: [u32; 2] = [8, 2];

/// Each result under its name: the transactions, and every counter that is not 0.
fn describe(named: &[(String, Value)]) -> String {
    let results = batch(named.iter().map(|(_, scenario)| scenario));
    let mut text = String::new();
    for ((name, _), result) in named.iter().zip(results) {
        writeln!(text, "# {name}").unwrap();
        if let Some(error) = result["error"].as_str() {
            writeln!(text, "error: {error}").unwrap();
            continue;
        }
        let transactions: Vec<String> = result["transactions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|moved| format!("{:x}+{}", moved["address"].as_u64().unwrap(), moved["bytes"]))
            .collect();
        writeln!(text, "transactions {}", transactions.join(" ")).unwrap();
        for (counter, value) in result["counters"].as_object().unwrap() {
            if value.as_f64() != Some(0.0) {
                writeln!(text, "{counter} {value}").unwrap();
            }
        }
    }
    text
}

#[test]
fn the_gallery() {
    let mut named = Vec::new();
    for example in scenario::GALLERY {
        let opened = example.on(&Default::default());
        let kernel = opened.kernel().unwrap();
        for gpu in GPUS {
            let mut scenario = json!({"gpu": gpu, "source": example.source, "grid": FEW_BLOCKS});
            if let Some(contents) = kernel.data.get("index") {
                scenario["data"] = json!({"index": contents});
            }
            named.push((format!("{} on {gpu}", example.title), scenario));
        }
    }
    expect_file!["snapshots/gallery.txt"].assert_eq(&describe(&named));
}

#[test]
fn the_measured_kernels() {
    let mut named = Vec::new();
    for case in ["h100-kernels.jsonl", "h100-more-kernels.jsonl"].into_iter().flat_map(cases) {
        for gpu in ["2.0", "9.0"] {
            let mut scenario = case["scenario"].clone();
            scenario["gpu"] = gpu.into();
            named.push((format!("{} on {gpu}", case["name"].as_str().unwrap()), scenario));
        }
    }
    expect_file!["snapshots/measured-kernels.txt"].assert_eq(&describe(&named));
}
