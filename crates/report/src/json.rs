//! A launch's result as JSON, on one line.

use std::collections::BTreeMap;

use engine::{Assumption, Findings, LaunchCounts, Scene, Time};
use model::{Counter, Reading};
use scenario::Scenario;
use serde::Serialize;
use serde_json::Value;

type Counters = BTreeMap<&'static str, Value>;

#[derive(Serialize)]
struct Success {
    transactions: Vec<Transaction>,
    counters: Counters,
}

#[derive(Serialize)]
struct Transaction {
    address: u64,
    bytes: u64,
}

#[derive(Serialize)]
struct Explanation {
    /// Null for a single access.
    kernel: Option<String>,
    grid: [u32; 3],
    block: [u32; 3],
    exact: bool,
    verdict: String,
    detail: String,
    assumed: Vec<Assumed>,
    counters: Counters,
    time: Option<Predicted>,
    fixes: Value,
}

#[derive(Serialize)]
struct Predicted {
    seconds: f64,
    limit: &'static str,
    /// With no waste.
    ideal_seconds: f64,
    grade: &'static str,
    /// The seconds that each limit would take alone.
    bars: BTreeMap<&'static str, f64>,
}

#[derive(Serialize)]
struct Assumed {
    name: String,
    value: String,
    why: String,
}

/// Every counter that the GPU has.
fn counters(scenario: &Scenario, counts: &LaunchCounts) -> Counters {
    let entry = |counter: &'static Counter| {
        let value = match counts.read(scenario, counter)? {
            Reading::Whole(count) => count.into(),
            Reading::Real(value) => value.into(),
        };
        Some((counter.name.as_str(), value))
    };
    Counter::on(scenario.gpu, scenario.profiler).filter_map(entry).collect()
}

fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("its keys are strings")
}

/// What `batch` prints: the first request's transactions, and the counters.
pub fn result(scenario: &Scenario, counts: &LaunchCounts) -> String {
    let transaction = |&(address, bytes): &(u64, u64)| Transaction { address, bytes };
    write(&Success {
        transactions: counts.first_transactions.iter().map(transaction).collect(),
        counters: counters(scenario, counts),
    })
}

/// What `explain --json` prints. `findings` are a kernel's.
pub fn explanation(scene: &Scene, counts: &LaunchCounts, findings: Option<&Findings>) -> String {
    let assumed = |assumption: &Assumption| Assumed {
        name: assumption.part.name().to_owned(),
        value: crate::assumed::value(assumption).to_owned(),
        why: crate::assumed::why(assumption),
    };
    let fixes = engine::fixes(&scene.scenario);
    let best_fix = fixes.first().map(|fix| fix.speedup);
    let headline = findings.map(|findings| crate::headline(findings, best_fix));
    let shape = scene.warp.requests.shape;
    write(&Explanation {
        kernel: findings.map(|findings| findings.kernel.clone()),
        grid: shape.grid,
        block: shape.block,
        exact: counts.exact,
        detail: headline
            .as_ref()
            .map_or_else(|| crate::verdict(&scene.warp).detail, |it| it.detail.clone()),
        verdict: match headline {
            Some(headline) => headline.sentence,
            None => crate::verdict(&scene.warp).sentence,
        },
        assumed: findings.iter().flat_map(|findings| &findings.assumed).map(assumed).collect(),
        counters: counters(&scene.scenario, counts),
        fixes: crate::fixes::json(&fixes),
        time: Time::of(&scene.scenario, counts).ok().map(|time| Predicted {
            seconds: time.seconds,
            limit: time.limit.key(),
            ideal_seconds: time.ideal_seconds,
            grade: time.evidence.grade.name(),
            bars: time.bars.iter().map(|bar| (bar.limit.key(), bar.seconds())).collect(),
        }),
    })
}

pub fn error(message: &str) -> String {
    serde_json::json!({ "error": message }).to_string()
}
