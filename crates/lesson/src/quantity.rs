//! Placeholders: the name of a quantity, and changes to the page's scenario, in; the model's number
//! out.

use engine::{
    Bursts, Evidence, Hiding, Level, Readings, Timed, Viewpoint, WarpTrace, latencies, measure,
    peak, running,
};
use model::{Count, Counter, Formula, Gpu, LINE, SECTOR, WARP};
use scenario::{Choice, Metric, Problem, Scenario, State, choice};
use words::quoted;

use crate::{Number, Unit, Variant, changed};

/// The numbers that one page may ask for, and the launches that they may need. A lesson can come
/// from anyone, and its page must still open.
const MAX_NUMBERS: usize = 80;
const MAX_LAUNCHES: usize = 12;
/// Warp instructions that all of those may take to estimate: a second or two.
const MAX_FUEL: u64 = 1 << 24;

/// What a placeholder can name, besides a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Quantity {
    WarpSize,
    ActiveThreads,
    ElementSize,
    SectorSize,
    LineSize,
    Requests,
    Transactions,
    Lines,
    Sectors,
    IdealSectors,
    Wavefronts,
    Moved,
    Wanted,
    Ideal,
    Used,
    Dram,
    Ceiling,
    Bandwidth,
    Peak,
    DramFetch,
    Bursts,
    WaitShared,
    WaitL1,
    WaitL2,
    WaitDram,
    Work,
    Busy,
    EnoughWarps,
}

choice!(Quantity {
    WarpSize => ("warp", "Threads in a warp"),
    ActiveThreads => ("threads", "Threads that take part"),
    ElementSize => ("size", "Bytes in an element"),
    SectorSize => ("sector", "Bytes in a sector"),
    LineSize => ("line", "Bytes in a line"),
    Requests => ("requests", "Requests"),
    Transactions => ("transactions", "Transactions"),
    Lines => ("lines", "Lines"),
    Sectors => ("sectors", "Sectors"),
    IdealSectors => ("ideal-sectors", "Ideal sectors"),
    Wavefronts => ("wavefronts", "Wavefronts"),
    Moved => ("moved", "Bytes moved"),
    Wanted => ("wanted", "Bytes wanted"),
    Ideal => ("ideal", "Ideal bytes"),
    Used => ("used", "Share of moved bytes used"),
    Dram => ("dram", "DRAM sectors per request"),
    Ceiling => ("ceiling", "Bandwidth ceiling"),
    Bandwidth => ("bandwidth", "Useful bandwidth"),
    Peak => ("peak", "Peak bandwidth"),
    DramFetch => ("dram-fetch", "Bytes read from DRAM at a time"),
    Bursts => ("bursts", "Bursts of DRAM"),
    WaitShared => ("wait-shared", "Latency of shared memory"),
    WaitL1 => ("wait-l1", "Latency of L1"),
    WaitL2 => ("wait-l2", "Latency of L2"),
    WaitDram => ("wait-dram", "Latency of DRAM"),
    Work => ("work", "Cycles of work between loads"),
    Busy => ("busy", "Share of busy time"),
    EnoughWarps => ("enough-warps", "Warps that hide the wait"),
});

impl Quantity {
    fn named(name: &str) -> Option<Self> {
        match name {
            // The format's first names for these two.
            "passes" => Some(Self::Wavefronts),
            "lanes" => Some(Self::ActiveThreads),
            _ => Self::ALL.iter().copied().find(|quantity| quantity.key() == name),
        }
    }
}

/// Works out the numbers of one page.
pub(crate) struct Calculator<'a> {
    /// The state that the numbers describe.
    pub state: &'a State,
    versions: &'a [Variant],
    /// The launches whose times have been put off, if times are being put off.
    pub postponed: Option<Vec<Scenario>>,
    numbers: usize,
    launches: Vec<Scenario>,
    /// Each launch, once it has been estimated, with the fuel that took.
    spent: Vec<(Scenario, u64)>,
}

impl<'a> Calculator<'a> {
    pub fn new(state: &'a State, versions: &'a [Variant]) -> Self {
        Self {
            state,
            versions,
            postponed: None,
            numbers: 0,
            launches: Vec::new(),
            spent: Vec::new(),
        }
    }

    /// Works out `sectors`, `sectors stride=2`, `time of Tiled`, or a ratio: `moved over ideal`,
    /// `gld_32b per gld_request`.
    pub fn evaluate(&mut self, placeholder: &str) -> Result<Number, Problem> {
        self.numbers += 1;
        if self.numbers > MAX_NUMBERS {
            return Err(format!("A page has at most {MAX_NUMBERS} numbers.").into());
        }
        let placeholder = placeholder.trim();
        // A version's name may hold either word of a ratio, as in "4 warps per SM".
        if let Some(version) = self.version_timed_by(placeholder) {
            return self.time(&changed(self.state.clone(), &version.link)?);
        }
        for (word, unit) in [(" over ", Unit::Times), (" per ", Unit::None)] {
            if let Some((top, bottom)) = placeholder.split_once(word) {
                let top = self.evaluate(top)?;
                let bottom = self.evaluate(bottom)?;
                if bottom.value == 0.0 {
                    return Err(format!("{} divides by 0.", quoted(placeholder)).into());
                }
                // Predicted times are good to two digits at best.
                let is_rough = top.unit == Unit::Seconds && unit == Unit::Times;
                let unit = if is_rough { Unit::RoughlyTimes } else { unit };
                let evidence = top.evidence.and(bottom.evidence);
                return Ok(Number::new(top.value / bottom.value, unit, evidence));
            }
        }
        if let Some(name) = placeholder.strip_prefix("time of ") {
            return Err(format!("This page has no version called {}.", quoted(name)).into());
        }
        let (name, link) = placeholder.split_once(' ').unwrap_or((placeholder, ""));
        let state = changed(self.state.clone(), link)?;
        if name == "time" {
            return self.time(&state);
        }
        self.look_up(name, &state)?.ok_or_else(|| {
            let gpu = state.scenario.gpu.title();
            format!("The model has no number called {} on {gpu}.", quoted(name)).into()
        })
    }

    fn version_timed_by(&self, placeholder: &str) -> Option<&'a Variant> {
        let name = placeholder.strip_prefix("time of ")?.trim();
        self.versions.iter().find(|version| version.name() == name)
    }

    fn time(&mut self, state: &State) -> Result<Number, Problem> {
        Ok(match self.predict(&state.scenario)? {
            Some(timed) => Number::new(timed.time.seconds, Unit::Seconds, timed.evidence),
            None => Number::new(Number::PENDING, Unit::Seconds, Evidence::DEFINITION),
        })
    }

    /// A launch's time, unless it is put off.
    pub fn predict(&mut self, scenario: &Scenario) -> Result<Option<Timed>, Problem> {
        self.admit(scenario)?;
        if self.postponed.is_none() {
            self.pay_for(scenario)?;
        }
        let Some(postponed) = &mut self.postponed else {
            return Ok(Some(Timed::estimate(scenario)?));
        };
        if !postponed.contains(scenario) {
            postponed.push(scenario.clone());
        }
        Ok(None)
    }

    fn admit(&mut self, launch: &Scenario) -> Result<(), Problem> {
        if launch.is_launch() && !self.launches.contains(launch) {
            self.launches.push(launch.clone());
        }
        if self.launches.len() > MAX_LAUNCHES {
            return Err(
                format!("A page's numbers come from at most {MAX_LAUNCHES} launches.").into()
            );
        }
        Ok(())
    }

    fn pay_for(&mut self, launch: &Scenario) -> Result<(), Problem> {
        let is_overdrawn = self.spent.iter().map(|(_, fuel)| fuel).sum::<u64>() >= MAX_FUEL;
        if self.spent.iter().all(|(paid, _)| paid != launch) {
            if is_overdrawn {
                return Err("This page's launches take too long to simulate. Use fewer.".into());
            }
            self.spent.push((launch.clone(), engine::estimate_fuel(launch)?));
        }
        Ok(())
    }

    fn look_up(&mut self, name: &str, state: &State) -> Result<Option<Number>, Problem> {
        let scenario = running(state);
        let counter = Counter::find(name, scenario.gpu, scenario.profiler);
        // A kernel's picture is of its worst access, which only the launch can tell.
        let counts = if counter.is_some() || scenario.kernel().is_some() {
            self.admit(&scenario)?;
            self.pay_for(&scenario)?;
            Some(engine::estimate(&scenario)?)
        } else {
            None
        };
        let warp = WarpTrace::of(&scenario, Viewpoint::of(state, counts.as_ref()).selection)?;
        Ok(match (Quantity::named(name), counter) {
            (Some(quantity), _) => value_of(quantity, &scenario, &warp),
            (None, Some(counter)) => {
                reading(counter, &Readings::new(&scenario, &warp, counts.as_ref()))
            }
            (None, None) => None,
        })
    }
}

fn reading(counter: &Counter, readings: &Readings) -> Option<Number> {
    let unit = match counter.formula {
        Formula::Percent(..) => Unit::Percent,
        Formula::Rate(_) => Unit::GbPerSecond,
        Formula::Total(_) | Formula::Ratio(..) => Unit::None,
    };
    let mut number =
        Number::new(readings.value(counter)?.value(), unit, readings.evidence(counter));
    if readings.is_estimate() {
        number.text.insert_str(0, "≈ ");
    }
    Some(number)
}

fn value_of(quantity: Quantity, scenario: &Scenario, warp: &WarpTrace) -> Option<Number> {
    let gpu = scenario.gpu;
    let tally = warp.trace.tally();
    let fact = |count: u64, unit| Number::new(count as f64, unit, Evidence::DEFINITION);
    let cost = |count: u64, unit| Number::new(count as f64, unit, warp.evidence());
    let long_run = |metric: Metric, unit| {
        let (value, evidence) = measure(metric, scenario, &warp.requests)?;
        Some(Number::new(value, unit, evidence))
    };
    let assumed = |value: f64, unit| Number::new(value, unit, Hiding::EVIDENCE);
    Some(match quantity {
        Quantity::WarpSize => fact(WARP as u64, Unit::Of("thread")),
        Quantity::ActiveThreads => {
            let active = warp.requests.requests.first().map_or(0, |request| request.active);
            fact(active.count_ones().into(), Unit::Of("thread"))
        }
        Quantity::ElementSize => {
            let words = warp.requests.requests.iter();
            fact(words.map(|request| u64::from(request.instruction.width)).sum(), Unit::Bytes)
        }
        Quantity::SectorSize => fact(SECTOR, Unit::Bytes),
        Quantity::LineSize => fact(LINE, Unit::Bytes),
        Quantity::Requests => cost(tally[Count::Requests], Unit::Of("request")),
        Quantity::Transactions => cost(tally[Count::Transfers], Unit::Of("transaction")),
        Quantity::Lines if !gpu.generation().has_caches() => return None,
        Quantity::Lines => cost(tally[Count::Transfers], Unit::Of("line")),
        Quantity::Sectors => cost(tally[Count::Sectors], Unit::Of("sector")),
        Quantity::IdealSectors => cost(tally[Count::IdealSectors], Unit::Of("sector")),
        Quantity::Wavefronts => cost(tally[Count::Passes], Unit::Of("wavefront")),
        Quantity::Moved => cost(tally.moved_bytes(), Unit::Bytes),
        Quantity::Wanted => cost(tally[Count::Wanted], Unit::Bytes),
        Quantity::Ideal => cost(tally.ideal_bytes(), Unit::Bytes),
        Quantity::Used => Number::new(tally.efficiency(), Unit::Percent, warp.evidence()),
        Quantity::Dram => long_run(Metric::Dram, Unit::Of("sector"))?,
        Quantity::Ceiling => long_run(Metric::Ceiling, Unit::GbPerSecond)?,
        Quantity::Bandwidth => long_run(Metric::Bandwidth, Unit::GbPerSecond)?,
        Quantity::Peak => Number::new(peak(gpu), Unit::GbPerSecond, Evidence::of_card(gpu)),
        Quantity::DramFetch => {
            Number::new(gpu.dram_fetch().0 as f64, Unit::Bytes, Evidence::of_dram_fetch(gpu))
        }
        Quantity::Bursts => {
            let bursts = Bursts::of(warp)?;
            Number::new(bursts.all.len() as f64, Unit::Of("burst"), bursts.evidence)
        }
        Quantity::WaitShared => wait(gpu, Level::Shared)?,
        Quantity::WaitL1 => wait(gpu, Level::L1)?,
        Quantity::WaitL2 => wait(gpu, Level::L2)?,
        Quantity::WaitDram => wait(gpu, Level::Dram)?,
        Quantity::Work => assumed(Hiding::WORK.into(), Unit::Of("cycle")),
        Quantity::Busy => assumed(Hiding::of(scenario)?.busy(), Unit::Percent),
        Quantity::EnoughWarps => assumed(Hiding::of(scenario)?.enough().into(), Unit::Of("warp")),
    })
}

/// A level's latency. Its text gives the range, where there is one.
fn wait(gpu: Gpu, wanted: Level) -> Option<Number> {
    let figure = latencies(gpu).into_iter().find(
        |figure| matches!(figure.quantity, engine::Quantity::Latency { level, .. } if level == wanted),
    )?;
    let text = report::figure_text(&figure).value;
    Some(Number { text, ..Number::new(figure.value, Unit::Of("cycle"), figure.evidence) })
}
