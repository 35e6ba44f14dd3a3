//! One access on every generation, or two accesses on one GPU.

use model::{Count, Generation, Space, Tally, ratio};
use scenario::{Change, Element, Problem, Scenario, Selection, State};

use crate::{Evidence, WarpRequests, WarpTrace, pinned};

#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    pub scenario: Scenario,
    pub warp: WarpTrace,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub sides: Vec<Side>,
    pub lineup: Lineup,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Lineup {
    /// A side for each generation, oldest first, but for those that cannot run the launch.
    Generations { left_out: Vec<Generation> },
    /// Two sides. There is no judgement if their costs have different units, or one costs nothing.
    Pair(Option<Judgement>),
}

/// What two costs are set against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Yardstick {
    /// The threads of both get as much data, so the costs compare as they are.
    SameJob,
    /// Each cost is divided by the bytes that its threads ask for.
    PerByte,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judgement {
    pub yardstick: Yardstick,
    /// The place of the more expensive side, unless they are level.
    pub costlier: Option<usize>,
    /// How many times as much it costs: 1 or more.
    pub times: f64,
    /// Whether the cheaper side, for all that, takes more from DRAM, as a padded struct does.
    pub cheaper_uses_more_dram: bool,
}

/// A scenario on a generation's usual GPU, or as it is on its own generation.
pub(crate) fn on_generation(scenario: &Scenario, generation: Generation) -> Scenario {
    if generation == scenario.gpu.generation() {
        scenario.clone()
    } else {
        scenario.on(generation.into())
    }
}

impl Comparison {
    pub fn of(state: &State, selection: Selection) -> Result<Self, Problem> {
        let chosen = WarpRequests::of(&state.scenario, selection)?;
        let side = |scenario: Scenario, requests: WarpRequests| Side {
            warp: WarpTrace::on(scenario.gpu, requests),
            scenario,
        };
        if let Some(versus) = &state.versus {
            let other = WarpRequests::of(versus, selection)?;
            let sides = vec![side(state.scenario.clone(), chosen), side(versus.clone(), other)];
            let lineup = Lineup::Pair(judge([&sides[0], &sides[1]]));
            return Ok(Self { sides, lineup });
        }
        let mut sides = Vec::new();
        let mut left_out = Vec::new();
        let held = pinned(&state.scenario);
        for generation in Generation::ALL {
            let scenario = on_generation(&held, generation);
            match chosen.counterpart(&scenario) {
                Ok(requests) => sides.push(side(scenario, requests)),
                Err(_) => left_out.push(generation),
            }
        }
        Ok(Self { sides, lineup: Lineup::Generations { left_out } })
    }

    /// The access in order, and the access as it is.
    pub fn race(state: &State) -> Result<Self, Problem> {
        let scenario = &state.scenario;
        let is_global = scenario.access().is_some_and(|access| access.space == Space::Global);
        if !is_global || scenario.stride().is_none() {
            return Err("Only an access to global memory with a stride can be raced.".into());
        }
        let mut in_order = scenario.clone();
        in_order.change(Change::Stride(1))?;
        let pair = State { versus: Some(scenario.clone()), ..in_order.into() };
        Self::of(&pair, state.view.selection)
    }

    /// The greatest cost among the sides, and at least 1: the scale that they share.
    pub fn greatest_cost(&self) -> u64 {
        self.sides.iter().map(|side| side.warp.cost().paid).max().unwrap_or(0).max(1)
    }

    /// The weakest among the sides.
    pub fn evidence(&self) -> Evidence {
        let each = self.sides.iter().map(|side| side.warp.evidence());
        each.reduce(Evidence::and).unwrap_or(Evidence::ASSUMED)
    }
}

/// What one warp's access counts on each of [`Generation::ALL`] that can run it.
pub fn costs_by_generation(scenario: &Scenario, warp: &WarpRequests) -> [Option<Tally>; 7] {
    let held = pinned(scenario);
    Generation::ALL.map(|generation| {
        let scenario = on_generation(&held, generation);
        Some(warp.counterpart(&scenario).ok()?.tally(scenario.gpu))
    })
}

fn judge(sides: [&Side; 2]) -> Option<Judgement> {
    let costs = sides.map(|side| side.warp.cost());
    if costs[0].unit != costs[1].unit || costs.iter().any(|cost| cost.paid == 0) {
        return None;
    }
    let tallies = sides.map(|side| side.warp.trace.tally());
    let asked = tallies.map(|tally| tally[Count::Asked]);
    let is_same_job = asked[0] == asked[1] || only_pads(sides, asked);
    let yardstick = if is_same_job { Yardstick::SameJob } else { Yardstick::PerByte };
    // Cross-multiplied, so that level sides come out exactly level.
    let weigh = |amounts: [u64; 2]| match yardstick {
        Yardstick::SameJob => amounts,
        Yardstick::PerByte => [amounts[0] * asked[1], amounts[1] * asked[0]],
    };
    let paid = weigh(costs.map(|cost| cost.paid));
    let dram = weigh(tallies.map(|tally| tally.dram_bytes()));
    let (costlier, cheaper) = if paid[0] > paid[1] { (0, 1) } else { (1, 0) };
    let is_level = paid[0] == paid[1];
    Some(Judgement {
        yardstick,
        costlier: (!is_level).then_some(costlier),
        times: ratio(paid[costlier], paid[cheaper]),
        cheaper_uses_more_dram: !is_level && dram[cheaper] > dram[costlier],
    })
}

/// Whether the same threads each take a vector of three, and on the other side one padded to four.
fn only_pads(sides: [&Side; 2], asked: [u64; 2]) -> bool {
    let [Some(first), Some(second)] = sides.map(|side| side.scenario.access()) else {
        return false;
    };
    let pads = |plain: &Element, padded: &Element| {
        let field = u64::from(plain.align);
        u64::from(plain.size) == 3 * field && u64::from(padded.size) == 4 * field
    };
    let same_threads =
        asked[0] * u64::from(second.element.size) == asked[1] * u64::from(first.element.size);
    same_threads && (pads(&first.element, &second.element) || pads(&second.element, &first.element))
}
