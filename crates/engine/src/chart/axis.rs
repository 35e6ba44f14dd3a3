//! What a chart can vary, and over which values.

use std::ops::RangeInclusive;

use scenario::{Axis, Change, Element, Metric, Scenario, Values, WORD_TYPES, Workload, integer};

use crate::BoundKernel;

/// Strides and offsets up to a warp's worth show every pattern that sectors and lines make.
const SHORT_RUN: i64 = 32;
/// DRAM's pattern, and a name's, take twice as long to show.
const LONG_RUN: i64 = 64;
/// Values shown around one that lies far out.
const NEIGHBOURS: i64 = 16;

/// The names that a scenario can vary, with their values.
fn variables(scenario: &Scenario) -> Values {
    match scenario.workload {
        Workload::Access(_) => scenario.args.clone(),
        Workload::Kernel(_) => {
            BoundKernel::of(scenario).map(|kernel| kernel.whole_arguments()).unwrap_or_default()
        }
    }
}

/// The axes that a scenario lies on, the most natural first. No other is offered, since its chart
/// would be of some other access than the one on show.
pub fn axes(scenario: &Scenario) -> Vec<Axis> {
    let variables = variables(scenario);
    // A name of the user's own hides the axis that is called the same.
    let built_in =
        |axis: &Axis| variables.get(axis.key()).is_none() && position_on(axis, scenario).is_some();
    let mut axes: Vec<Axis> = [Axis::Stride, Axis::Offset].into_iter().filter(built_in).collect();
    axes.extend(variables.names().map(|name| Axis::Name(name.to_owned())));
    if built_in(&Axis::Width) {
        axes.push(Axis::Width);
    }
    axes
}

/// The chosen axis if the scenario lies on it, or else its most natural one.
pub(super) fn fit(chosen: &Axis, scenario: &Scenario) -> Option<Axis> {
    let axes = axes(scenario);
    axes.iter().find(|axis| axis.key() == chosen.key()).or(axes.first()).cloned()
}

/// Where a scenario lies on an axis, if it does.
pub fn position_on(axis: &Axis, scenario: &Scenario) -> Option<i64> {
    match axis {
        Axis::Natural | Axis::Stride => scenario.stride(),
        Axis::Offset => scenario.offset(),
        Axis::Width => {
            let access = scenario.access()?;
            let width = access.element.width(scenario.gpu, access.space);
            (width == access.element.size).then_some(width.into())
        }
        Axis::Name(name) => integer(name, variables(scenario).get(name)?, i64::MIN, i64::MAX).ok(),
    }
}

/// The scenario at another place on an axis that it lies on.
pub(super) fn moved(axis: &Axis, scenario: &Scenario, x: i64) -> Scenario {
    let change = match axis {
        Axis::Natural | Axis::Stride => Change::Stride(x),
        Axis::Offset => Change::Offset(x),
        Axis::Name(name) => Change::Arg { name: name.clone(), value: Some(x.to_string()) },
        Axis::Width => {
            let word = Element::word(x).unwrap_or_default();
            return scenario.of_type(Element { by_width: false, ..word });
        }
    };
    let mut moved = scenario.clone();
    // Only a name past the limit on names is refused, and that leaves the scenario where it is.
    _ = moved.change(change);
    moved
}

/// The values to plot. They cover the scenario's own, and stay put while it moves among them.
pub(super) fn values(axis: &Axis, scenario: &Scenario, metric: Metric) -> Vec<i64> {
    let here = position_on(axis, scenario).unwrap_or(1);
    let concerns_dram =
        matches!(metric, Metric::Dram | Metric::Ceiling | Metric::Bandwidth | Metric::Time);
    let usual = match axis {
        Axis::Width => return widths(scenario),
        // A kernel's arguments are mostly sizes, which span powers of two.
        Axis::Name(_) if here > LONG_RUN && scenario.kernel().is_some() => {
            let powers = (0..i64::BITS - 1).map(|power| 1 << power).take_while(|&it| it < here);
            return powers.chain(here..=here.saturating_add(NEIGHBOURS)).collect();
        }
        Axis::Name(_) => 0..=LONG_RUN,
        Axis::Natural | Axis::Stride if here < 0 => -SHORT_RUN..=SHORT_RUN,
        Axis::Natural | Axis::Stride if here > SHORT_RUN || concerns_dram => 0..=LONG_RUN,
        Axis::Natural | Axis::Stride | Axis::Offset => 0..=SHORT_RUN,
    };
    if usual.contains(&here) { usual.collect() } else { run_around(here).collect() }
}

/// Costs repeat with the address and not with its size, so far out an aligned run tells as much.
fn run_around(here: i64) -> RangeInclusive<i64> {
    let start = here.saturating_sub(NEIGHBOURS).div_euclid(SHORT_RUN) * SHORT_RUN;
    start..=start.saturating_add(LONG_RUN)
}

fn widths(scenario: &Scenario) -> Vec<i64> {
    let space = scenario.access().map(|access| access.space).unwrap_or_default();
    let widest = i64::from(scenario.gpu.widest_word(space));
    (0..WORD_TYPES.len()).map(|power| 1 << power).filter(|&width| width <= widest).collect()
}
