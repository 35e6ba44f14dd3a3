//! Goals that the model checks, and the rules that keep an attempt honest.

use std::collections::{BTreeMap, BTreeSet};

use engine::{Evidence, Issue, Stream};
use model::{Count, Machine, Op, Place, Request, Space, Tally, each_lane};
use scenario::{Control, Problem, Scenario, integer};
use words::counted;

use crate::{Number, Page, Unit};

/// Warp instructions that an attempt may run. It is judged again at every keystroke.
const FUEL: u64 = 50_000;
/// Warps and requests in a challenge's launch.
const MAX_WARPS: u64 = 64;
const MAX_REQUESTS: usize = 1024;

/// The most that any one request may cost, or the most requests that a warp may make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub most: u64,
    pub measure: Measure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Sectors,
    Wavefronts,
    Requests,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// What the attempt costs, in the goal's unit.
    pub cost: Number,
    pub foul: Option<Foul>,
    pub won: bool,
}

/// A way to be cheap by doing another job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foul {
    OtherSetting,
    IdleThreads,
    SharedWords,
    LessData,
    OtherElements,
    OtherRow,
}

impl Foul {
    /// The rule that it breaks.
    pub fn rule(self) -> &'static str {
        match self {
            Self::OtherSetting => "Keep the GPU, the memory and the launch as they were.",
            Self::IdleThreads => "Idle threads do no work: every thread must take part.",
            Self::SharedWords => "Threads now share words: each must have its own.",
            Self::LessData => "The threads now cover less data than they did.",
            Self::OtherElements => "The threads must still cover the same elements.",
            Self::OtherRow => "Each thread must stay in the row that it started in.",
        }
    }
}

impl Measure {
    fn read(noun: &str) -> Option<Self> {
        // A pass is the format's first name for a wavefront.
        let names = [
            ("sector", Self::Sectors),
            ("wavefront", Self::Wavefronts),
            ("pass", Self::Wavefronts),
            ("request", Self::Requests),
        ];
        names.into_iter().find(|(name, _)| noun.starts_with(name)).map(|(_, measure)| measure)
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Sectors => "sector",
            Self::Wavefronts => "wavefront",
            Self::Requests => "request",
        }
    }
}

impl Goal {
    /// Reads "4 sectors", "1 wavefront" or "1 request".
    pub fn read(text: &str) -> Result<Self, Problem> {
        let (most, noun) = text.split_once(' ').unwrap_or_default();
        let measure = Measure::read(noun.trim())
            .ok_or("Write a goal as a number and sectors, wavefronts or requests.")?;
        Ok(Self { most: integer("A goal", most, 1, MAX_REQUESTS as i64)? as u64, measure })
    }

    /// The goal in a form that no rewording changes.
    pub(crate) fn key(&self) -> String {
        format!("{} {}", self.most, self.measure.noun())
    }

    /// "4 sectors per request".
    pub fn text(&self) -> String {
        let each = if self.measure == Measure::Requests { "warp" } else { "request" };
        format!("{} per {each}", counted(self.most, self.measure.noun()))
    }

    /// How an attempt at a page's challenge stands. It must do the job that the page started with.
    pub fn judge(&self, page: &Page, attempt: &Scenario) -> Result<Standing, Problem> {
        let start = page.start()?.scenario;
        let now = Work::of(attempt)?;
        let foul = foul(page, &Work::of(&start)?, &now);
        let cost = now.cost(self.measure);
        Ok(Standing { won: foul.is_none() && cost.value <= self.most as f64, cost, foul })
    }
}

fn foul(page: &Page, before: &Work, now: &Work) -> Option<Foul> {
    // A new index or kernel can only share out the work anew. A slider or a type may change the
    // data's layout.
    let rewrites = page.controls.contains(&Control::Index) || page.kernel.is_some();
    let old_words = before.words();
    let new_words = now.words();
    let leaves_row = |length| now.rows(length) != before.rows(length);
    if !same_setting(before.scenario, now.scenario) {
        Some(Foul::OtherSetting)
    } else if now.fewest_threads() < before.fewest_threads() {
        Some(Foul::IdleThreads)
    } else if now.fewest_words() < before.fewest_words() {
        Some(Foul::SharedWords)
    } else if new_words.values().sum::<u64>() < old_words.values().sum() {
        Some(Foul::LessData)
    } else if rewrites && !new_words.keys().eq(old_words.keys()) {
        Some(Foul::OtherElements)
    } else if page.kept_row.is_some_and(leaves_row) {
        Some(Foul::OtherRow)
    } else {
        None
    }
}

fn same_setting(start: &Scenario, attempt: &Scenario) -> bool {
    let memory = |scenario: &Scenario| scenario.access().map(|access| (access.op, access.space));
    start.gpu == attempt.gpu
        && start.cache == attempt.cache
        && start.shape() == attempt.shape()
        && memory(start) == memory(attempt)
}

/// A word that a launch reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Word {
    address: u64,
    is_written: bool,
}

/// Every request of a launch.
struct Work<'a> {
    scenario: &'a Scenario,
    requests: Vec<(Issue, Request)>,
    warps: u64,
}

impl<'a> Work<'a> {
    fn of(scenario: &'a Scenario) -> Result<Self, Problem> {
        const TOO_MUCH: &str = "This is more work than a challenge can check.";
        let mut stream = Stream::of(scenario)?;
        let warps = stream.shape().warps();
        if warps > MAX_WARPS {
            return Err(TOO_MUCH.into());
        }
        let mut requests = Vec::new();
        let finished = stream.advance(FUEL, |issue, request| {
            if request.active != 0 {
                requests.push((issue, *request));
            }
        })?;
        if !finished || requests.len() > MAX_REQUESTS {
            return Err(TOO_MUCH.into());
        }
        Ok(Self { scenario, requests, warps })
    }

    fn cost(&self, measure: Measure) -> Number {
        let gpu = self.scenario.gpu;
        let requests = || self.requests.iter().map(|(_, request)| request);
        let mut machine = Machine::new(gpu);
        let mut worst = |count: Count| {
            let each = requests().map(|request| {
                let mut tally = Tally::default();
                machine.issue(Place::default(), request, &mut tally);
                tally[count]
            });
            each.max().unwrap_or(0)
        };
        let value = match measure {
            Measure::Sectors => worst(Count::Sectors),
            Measure::Wavefronts => worst(Count::Passes),
            Measure::Requests => (self.requests.len() as u64).div_ceil(self.warps),
        };
        let rules = requests().map(|request| Evidence::of_rule(gpu, request.instruction));
        let compiler = self.scenario.kernel().map(|_| Evidence::COMPILER);
        let evidence = rules.chain(compiler).reduce(Evidence::and).unwrap_or(Evidence::DEFINITION);
        Number::new(value as f64, Unit::Of(measure.noun()), evidence)
    }

    /// The requests that make up its job. A kernel may use shared memory as it likes: its job is
    /// what it does to its arrays.
    fn job(&self) -> impl Iterator<Item = &Request> {
        let requests = self.requests.iter().map(|(_, request)| request);
        requests
            .filter(|it| self.scenario.access().is_some() || it.instruction.space == Space::Global)
    }

    /// The distinct words of its job, each with its bytes.
    fn words(&self) -> BTreeMap<Word, u64> {
        let mut words = BTreeMap::new();
        for request in self.job() {
            for word in words_of(request) {
                words.entry(word).or_insert(request.instruction.width.into());
            }
        }
        words
    }

    fn fewest_threads(&self) -> Option<u32> {
        self.job().map(|request| request.active.count_ones()).min()
    }

    fn fewest_words(&self) -> Option<usize> {
        self.job().map(|request| words_of(request).len()).min()
    }

    /// The row of each thread's element, in the order of the launch.
    fn rows(&self, length: u64) -> Vec<u64> {
        let size = self.scenario.access().map_or(1, |access| u64::from(access.element.size));
        let mut rows = Vec::new();
        for (_, request) in self.requests.iter().filter(|(issue, _)| issue.part == 0) {
            rows.extend(each_lane(request.active).map(|at| request.addresses[at] / size / length));
        }
        rows
    }
}

fn words_of(request: &Request) -> BTreeSet<Word> {
    let is_written = request.instruction.op != Op::Load;
    let word = |lane: usize| Word { address: request.addresses[lane], is_written };
    each_lane(request.active).map(word).collect()
}
