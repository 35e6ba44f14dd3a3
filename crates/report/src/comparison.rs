//! What sets the sides of a comparison apart.

use engine::{Comparison, CostUnit, Judgement, Lineup, Side, Yardstick};
use model::{Count, Generation, ratio};
use scenario::{Access, Choice, Scenario, Values, dimensions};
use words::{bytes, capital, counted, joined, times};

use crate::caption::values;
use crate::{brief_cost, op_name, statement};

/// A name for each side: its generation, or its code with whatever else sets it apart.
pub fn names(comparison: &Comparison) -> Vec<String> {
    match &comparison.sides[..] {
        [first, second] if matches!(comparison.lineup, Lineup::Pair(_)) => {
            vec![name_beside(first, second), name_beside(second, first)]
        }
        sides => sides.iter().map(|side| generation(side).name().to_owned()).collect(),
    }
}

/// The difference, in one sentence. Names that are code stand between backticks.
pub fn sentence(comparison: &Comparison) -> String {
    match comparison.lineup {
        Lineup::Generations { .. } => across_generations(&comparison.sides),
        Lineup::Pair(judgement) => between_two(comparison, judgement),
    }
}

/// The figures behind the sentence, and whatever qualifies it. It may be empty.
pub fn detail(comparison: &Comparison) -> String {
    match &comparison.lineup {
        Lineup::Generations { left_out } if left_out.is_empty() => String::new(),
        Lineup::Generations { left_out } => {
            let names: Vec<&str> = left_out.iter().map(|generation| generation.name()).collect();
            format!("{} cannot run this launch.", joined(&names))
        }
        Lineup::Pair(None) => String::new(),
        Lineup::Pair(Some(judgement)) => grounds(&comparison.sides, *judgement),
    }
}

/// The GPU and the code that are compared, for an exported figure.
pub fn caption(comparison: &Comparison) -> String {
    let code = |side: &Side| statement(&side.scenario, &side.warp.requests);
    match (&comparison.lineup, &comparison.sides[..]) {
        (Lineup::Pair(_), [first, second]) => {
            format!("{} · {} against {}", first.scenario.gpu.title(), code(first), code(second))
        }
        (_, sides) => sides.last().map(code).unwrap_or_default(),
    }
}

fn generation(side: &Side) -> Generation {
    side.scenario.gpu.generation()
}

fn name_beside(side: &Side, other: &Side) -> String {
    let scenario = &side.scenario;
    let mut name = match (scenario.access(), other.scenario.access(), &side.warp.requests.source) {
        (Some(access), Some(theirs), _) => access_beside(scenario, access, theirs),
        (Some(access), None, _) => access.expression(scenario.shape()),
        (None, _, Some(site)) => site.text.clone(),
        (None, _, None) => "the kernel".to_owned(),
    };
    let theirs = &other.scenario;
    let differs = |(name, value): &(&str, &str)| theirs.args.get(name) != Some(value);
    let differing: Values = scenario.args.iter().filter(differs).collect();
    if !differing.is_empty() {
        name += &format!(", {}", values(&differing));
    }
    if scenario.cache != theirs.cache {
        name += &format!(", cache {}", scenario.cache.key());
    }
    let block = side.warp.requests.shape.block;
    if block != other.warp.requests.shape.block {
        name += &format!(", block {}", dimensions(block, "×"));
    }
    name
}

fn access_beside(scenario: &Scenario, access: &Access, other: &Access) -> String {
    let mut parts = Vec::new();
    if access.space != other.space {
        parts.push(access.space.key().to_owned());
    }
    if access.op != other.op {
        parts.push(op_name(access.op).to_owned());
    }
    if access.element.name != other.element.name {
        parts.push(access.element.name.clone());
    }
    parts.push(access.expression(scenario.shape()));
    if let Some(guard) = access.guard().filter(|_| access.guard() != other.guard()) {
        parts.push(format!("if ({})", guard.trim()));
    }
    if access.idle != other.idle && access.idle != 0 {
        parts.push(format!("less {}", words::listed(access.idle, "thread")));
    }
    parts.join(" ")
}

fn between_two(comparison: &Comparison, judgement: Option<Judgement>) -> String {
    let names = names(comparison);
    let cost = |at: usize| brief_cost(comparison.sides[at].warp.cost());
    // Two lists of addresses have the same code.
    let name = |at: usize| match at {
        _ if names[0] != names[1] => format!("`{}`", names[at]),
        0 => "the first".to_owned(),
        _ => "the second".to_owned(),
    };
    let sentence = match judgement {
        None => format!("{} costs {}, and {} costs {}.", name(0), cost(0), name(1), cost(1)),
        Some(Judgement { costlier, yardstick, times: ratio, .. }) => {
            let per_byte = if yardstick == Yardstick::PerByte { " per wanted byte" } else { "" };
            match costlier {
                None => format!("{} and {} cost the same{per_byte}.", name(0), name(1)),
                Some(at) => {
                    let cheaper = name(1 - at);
                    format!("{} costs {} as much{per_byte} as {cheaper}.", name(at), times(ratio))
                }
            }
        }
    };
    capital(&sentence)
}

fn grounds(sides: &[Side], judgement: Judgement) -> String {
    // In the sentence's order: the more expensive side first.
    let lead = judgement.costlier.unwrap_or(0);
    let [first, second] = [&sides[lead], &sides[1 - lead]];
    let cost = |side: &Side| match side.warp.cost() {
        cost if cost.unit == CostUnit::Bytes => counted(cost.paid, "byte"),
        cost => counted(cost.paid, "wavefront"),
    };
    let asked = |side: &Side| side.warp.trace.tally()[Count::Asked];
    let mut text = match judgement.yardstick {
        Yardstick::SameJob => {
            let job = if asked(first) == asked(second) {
                format!("Both serve the threads {}", counted(asked(first), "byte"))
            } else {
                "Both serve each thread one element".to_owned()
            };
            match judgement.costlier {
                Some(_) => format!("{job}, at a cost of {} against {}.", cost(first), cost(second)),
                None => format!("{job}, at a cost of {}.", cost(first)),
            }
        }
        Yardstick::PerByte => {
            let deal =
                |side: &Side| format!("{} for {} wanted", cost(side), counted(asked(side), "byte"));
            format!("They do different amounts of work: {}, against {}.", deal(first), deal(second))
        }
    };
    if judgement.cheaper_uses_more_dram {
        let dram = |side: &Side| bytes(side.warp.trace.tally().dram_bytes());
        text += &format!(
            " At DRAM it is the other way round: {} against {}.",
            dram(first),
            dram(second)
        );
    }
    text
}

fn across_generations(sides: &[Side]) -> String {
    let paid = |side: &Side| side.warp.cost().paid;
    let worst = sides.iter().max_by_key(|side| paid(side));
    let best = sides.iter().min_by_key(|side| paid(side));
    let (Some(worst), Some(best)) = (worst, best) else { return String::new() };
    let cost = |side: &Side| brief_cost(side.warp.cost());
    if paid(worst) == 0 {
        return "No thread of this warp takes part, so no generation pays anything.".to_owned();
    }
    if paid(worst) == paid(best) {
        return format!("Every generation pays the same for this access: {}.", cost(worst));
    }
    let group = |like: &Side| {
        let places: Vec<usize> =
            (0..sides.len()).filter(|&at| paid(&sides[at]) == paid(like)).collect();
        format!("{} on {}", cost(like), group_name(sides, &places))
    };
    let apart = match paid(best) {
        0 => String::new(),
        least => format!(": {} as much", times(ratio(paid(worst), least))),
    };
    format!("This access costs {}, and {}{apart}.", group(best), group(worst))
}

/// The generations at these places: "G80 and GT200", "Kepler onward", "everything up to Fermi".
fn group_name(sides: &[Side], places: &[usize]) -> String {
    let names: Vec<&str> = places.iter().map(|&at| generation(&sides[at]).name()).collect();
    let first = places[0];
    let last = places[places.len() - 1];
    let is_run = places.len() > 2 && last - first + 1 == places.len();
    if is_run && last + 1 == sides.len() {
        format!("{} onward", names[0])
    } else if is_run && first == 0 {
        format!("everything up to {}", names[names.len() - 1])
    } else if let Some(others) = all_but(sides, places) {
        format!("all but {others}")
    } else {
        joined(&names)
    }
}

/// The generations that are not at these places, if they are far fewer.
fn all_but(sides: &[Side], places: &[usize]) -> Option<String> {
    let others = (0..sides.len()).filter(|at| !places.contains(at));
    let names: Vec<&str> = others.map(|at| generation(&sides[at]).name()).collect();
    (2 * names.len() < places.len()).then(|| joined(&names))
}
