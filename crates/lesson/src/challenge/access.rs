//! A challenge about a single access: the threads must still cover the data that they did.

use std::collections::{BTreeMap, BTreeSet};

use model::{Count, Request};
use scenario::{Control, Problem, Scenario};

use super::sample::{Sample, evidence, worst};
use super::{Foul, Goal, Measure};
use crate::{Number, Page, Unit};

pub struct AccessRules {
    measure: Measure,
    start: Scenario,
    before: Coverage,
    /// A new index can only share out the work anew. A slider or a type may change the layout.
    keeps_elements: bool,
    kept_row: Option<u64>,
}

/// What the threads of a launch touch.
struct Coverage {
    /// The bytes of each distinct word, by its address.
    words: BTreeMap<u64, u64>,
    /// The fewest threads, and the fewest distinct words, in any request.
    fewest_threads: Option<u32>,
    fewest_words: Option<usize>,
    /// Each thread's element, in the order of the launch.
    elements: Vec<u64>,
}

impl AccessRules {
    pub fn of(page: &Page, start: &Scenario) -> Result<Self, Problem> {
        let Some(Goal::Count { measure, .. }) = page.goal else {
            return Err("Only a challenge with a kernel can have a goal in time.".into());
        };
        Ok(Self {
            measure,
            start: start.clone(),
            before: Coverage::of(start, &whole_launch(start)?),
            keeps_elements: page.controls.contains(&Control::Index),
            kept_row: page.kept_row,
        })
    }

    pub fn judge(&self, attempt: &Scenario) -> Result<(Number, Option<Foul>), Problem> {
        let measure = self.measure;
        let launch = whole_launch(attempt)?;
        let gpu = attempt.gpu;
        let value = match measure {
            Measure::Sectors => worst(gpu, Count::Sectors, launch.requests()),
            Measure::Wavefronts => worst(gpu, Count::Passes, launch.requests()),
            Measure::Requests => (launch.requests.len() as u64).div_ceil(launch.warps),
        };
        let unit = Unit::Of(measure.noun());
        let cost = Number::new(value as f64, unit, evidence(gpu, launch.requests()));
        Ok((cost, self.foul(attempt, &Coverage::of(attempt, &launch))))
    }

    fn foul(&self, attempt: &Scenario, now: &Coverage) -> Option<Foul> {
        let before = &self.before;
        let leaves_row = |length: u64| {
            let row = |element: &u64| element / length;
            !now.elements.iter().map(row).eq(before.elements.iter().map(row))
        };
        if !same_setting(&self.start, attempt) {
            Some(Foul::OtherSetting)
        } else if now.fewest_threads < before.fewest_threads {
            Some(Foul::IdleThreads)
        } else if now.fewest_words < before.fewest_words {
            Some(Foul::SharedWords)
        } else if now.words.values().sum::<u64>() < before.words.values().sum() {
            Some(Foul::LessData)
        } else if self.keeps_elements && !now.words.keys().eq(before.words.keys()) {
            Some(Foul::OtherElements)
        } else if self.kept_row.is_some_and(leaves_row) {
            Some(Foul::OtherRow)
        } else {
            None
        }
    }
}

fn whole_launch(scenario: &Scenario) -> Result<Sample, Problem> {
    const MAX_WARPS: u64 = 1024;
    let sample = Sample::of(scenario)?;
    if !sample.is_whole || sample.warps > MAX_WARPS {
        return Err(format!("A challenge about one access has at most {MAX_WARPS} warps.").into());
    }
    Ok(sample)
}

fn same_setting(start: &Scenario, attempt: &Scenario) -> bool {
    let memory = |scenario: &Scenario| scenario.access().map(|access| (access.op, access.space));
    start.gpu == attempt.gpu
        && start.cache == attempt.cache
        && start.shape() == attempt.shape()
        && memory(start) == memory(attempt)
}

impl Coverage {
    fn of(scenario: &Scenario, launch: &Sample) -> Self {
        let size = scenario.access().map_or(1, |access| u64::from(access.element.size));
        let mut words = BTreeMap::new();
        let mut elements = Vec::new();
        for (issue, request) in &launch.requests {
            for address in request.active_addresses() {
                words.entry(address).or_insert(request.instruction.width.into());
                if issue.part == 0 {
                    elements.push(address / size);
                }
            }
        }
        let distinct_words =
            |request: &Request| request.active_addresses().collect::<BTreeSet<_>>().len();
        Self {
            words,
            fewest_threads: launch.requests().map(|request| request.active.count_ones()).min(),
            fewest_words: launch.requests().map(distinct_words).min(),
            elements,
        }
    }
}
