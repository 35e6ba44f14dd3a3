//! The requests that a launch begins with, which in a small launch are all of them.

use engine::{Evidence, Issue, Stream};
use model::{Count, Gpu, Machine, Place, Request, Tally};
use scenario::{Problem, Scenario};

/// Warp instructions that are run. An attempt is judged again as it is typed.
const FUEL: u64 = 50_000;

pub struct Sample {
    pub requests: Vec<(Issue, Request)>,
    pub warps: u64,
    pub is_whole: bool,
}

impl Sample {
    pub fn of(scenario: &Scenario) -> Result<Self, Problem> {
        let mut stream = Stream::of(scenario)?;
        let mut requests = Vec::new();
        let is_whole = stream.advance(FUEL, |issue, request| {
            if request.active != 0 {
                requests.push((issue, *request));
            }
        })?;
        Ok(Self { requests, warps: stream.shape().warps(), is_whole })
    }

    pub fn requests(&self) -> impl Iterator<Item = &Request> {
        self.requests.iter().map(|(_, request)| request)
    }
}

/// The most of a count that any one request makes.
pub fn worst<'a>(gpu: Gpu, count: Count, requests: impl Iterator<Item = &'a Request>) -> u64 {
    let mut machine = Machine::new(gpu);
    let each = requests.map(|request| {
        let mut tally = Tally::default();
        machine.issue(Place::default(), request, &mut tally);
        tally[count]
    });
    each.max().unwrap_or(0)
}

/// What the counts of some requests rest on.
pub fn evidence<'a>(gpu: Gpu, requests: impl Iterator<Item = &'a Request>) -> Evidence {
    let rules = requests.map(|request| Evidence::of_rule(gpu, request.instruction));
    rules.reduce(Evidence::and).unwrap_or(Evidence::DEFINITION)
}
