//! The words around a predicted time and its bars.

use engine::{BeforeAfter, Measured, PairTimes, SLOW, Timed, is_brief};
use model::{Bar, Limit};
use words::{bytes, counted, decimal, duration, number, roughly_times};

use crate::terms::microseconds;

/// The limits that always have a bar.
pub const MAIN_LIMITS: [Limit; 4] = [Limit::Dram, Limit::L2, Limit::L1, Limit::Issue];
/// Any other bar that is shorter than this share of the longest is left out.
const LEAST_SHOWN: f64 = 0.25;
/// Waste that is less than this share of the longest bar gets no name.
const LEAST_NAMED: f64 = 0.03;
/// A line is blamed alone for at least this share of a bar's waste.
const MOST_OF_IT: f64 = 0.8;
const MILLION: u64 = 1_000_000;

pub const THE_LIMIT: &str = "the limit";

/// A bar's label.
pub fn limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::Dram => "DRAM",
        Limit::L2 => "L2 cache",
        Limit::L1 => "L1 and shared",
        Limit::Atomics => "Atomics",
        Limit::Issue => "Instructions",
        Limit::Launch => "Starting blocks",
        Limit::Latency => "Latency",
    }
}

/// The same after "limited by".
pub fn limit_phrase(limit: Limit) -> &'static str {
    match limit {
        Limit::Dram => "DRAM",
        Limit::L2 => "the L2 cache",
        Limit::L1 => "L1 and shared memory",
        Limit::Atomics => "atomics",
        Limit::Issue => "its instructions",
        Limit::Launch => "starting blocks",
        Limit::Latency => "latency",
    }
}

/// The limits that are worth a bar for any of these launches.
pub fn limits_shown(all: &[Timed]) -> Vec<Limit> {
    let matters = |limit: Limit, Timed { time, .. }: &Timed| {
        time.bar(limit).seconds() >= LEAST_SHOWN * time.bar(time.limit).seconds()
    };
    let is_shown =
        |&limit: &Limit| MAIN_LIMITS.contains(&limit) || all.iter().any(|it| matters(limit, it));
    Limit::ALL.into_iter().filter(is_shown).collect()
}

/// What wastes part of a bar, in several wordings, the longest first.
pub fn blame(timed: &Timed, bar: &Bar) -> Vec<String> {
    if bar.wasted < LEAST_NAMED * timed.time.bar(timed.time.limit).seconds() {
        return Vec::new();
    }
    match bar.culprit.map(|site| timed.lines.get(site)) {
        Some(Some(line)) if wasted_on_line(timed, bar, *line) < MOST_OF_IT * bar.wasted => {
            vec![format!("wasted by line {line} and others"), "wasted".to_owned()]
        }
        Some(Some(line)) => vec![format!("wasted by line {line}"), format!("line {line}")],
        Some(None) => vec!["wasted".to_owned()],
        None if timed.slowdown().is_none() => Vec::new(),
        None => vec!["wasted by the launch's shape".to_owned(), "wasted".to_owned()],
    }
}

fn wasted_on_line(timed: &Timed, bar: &Bar, line: usize) -> f64 {
    let sites = (0..timed.lines.len()).filter(|&site| timed.lines[site] == line);
    sites.filter_map(|site| timed.time.site(site)).map(|site| site.wasted[bar.limit]).sum()
}

/// "L2 cache: 1.1 ms, of which 970 µs is wasted by line 4".
pub fn bar_text(timed: &Timed, bar: &Bar) -> String {
    let waste = blame(timed, bar).into_iter().next();
    let waste = waste.map(|blame| format!(", of which {} is {blame}", duration(bar.wasted)));
    format!("{}: {}{}", limit_name(bar.limit), duration(bar.seconds()), waste.unwrap_or_default())
}

/// The bars in words.
pub fn describe(timed: &Timed) -> String {
    let shown = limits_shown(std::slice::from_ref(timed));
    let bars: Vec<String> = shown.iter().map(|&it| bar_text(timed, timed.time.bar(it))).collect();
    format!(
        "The time that each part of the GPU would take alone. {}. The limit is {}.",
        bars.join(". "),
        limit_phrase(timed.time.limit)
    )
}

/// What the launch was seen to take, and whether the prediction is from a sample. It may be empty.
pub fn provenance(timed: &Timed) -> String {
    let sample = (!timed.exact).then(|| "Approximate, from a sample of the launch.".to_owned());
    let sentences: Vec<String> = sample.into_iter().chain(measured(timed)).collect();
    sentences.join(" ")
}

pub fn measured(timed: &Timed) -> Option<String> {
    Some(match timed.measured? {
        Measured::ByUser(seconds) => format!("You measured {}.", microseconds(seconds)),
        Measured::OnH100(seconds) => {
            format!("A real H100 took {} µs.", number(seconds * 1e6))
        }
    })
}

/// "16.8 million accesses", for a launch in which each thread makes one.
fn accesses(timed: &Timed) -> String {
    match timed.threads {
        count if count < MILLION => counted(count, "access"),
        count => format!("{} million accesses", decimal(count as f64 / MILLION as f64, 1)),
    }
}

/// What a single access's waste costs in time.
pub fn of_access(timed: &Timed) -> String {
    let time = &timed.time;
    let takes = format!("about {} for {}", duration(time.seconds), accesses(timed));
    match timed.slowdown() {
        Some(times) => {
            format!("It takes {} as long as with no waste: {takes}.", roughly_times(times))
        }
        None if is_brief(time) => format!("It takes {takes}, most of it to start the launch."),
        None => format!("No time is lost: it takes {takes}."),
    }
}

/// What conflicts cost an access to shared or constant memory, which has no launch of its own.
pub fn of_wavefronts(times_ideal: f64) -> Option<String> {
    (times_ideal >= SLOW).then(|| {
        let times = roughly_times(times_ideal);
        format!("A loop that does little else takes about {times} as long as it could.")
    })
}

/// The times of two accesses, each with its name.
pub fn of_two(names: &[String], times: &PairTimes) -> String {
    let [first, second] = &times.timed;
    let name = |at: usize| match at {
        _ if names[0] != names[1] => format!("`{}`", names[at]),
        0 => "the first".to_owned(),
        _ => "the second".to_owned(),
    };
    let (job, second_job) = match times.same_bytes {
        Some(amount) => (format!("the same {} of data", bytes(amount)), String::new()),
        None if first.threads == second.threads => (accesses(first), String::new()),
        None => (accesses(first), format!(" for {}", accesses(second))),
    };
    format!(
        "For {job}, {} takes about {}, and {} about {}{second_job}.",
        name(0),
        duration(first.time.seconds),
        name(1),
        duration(second.time.seconds)
    )
}

/// A speed-up as "6× faster" or "2× slower", unless it is too near 1 to speak of.
fn faster_or_slower(speedup: f64) -> Option<String> {
    let (times, way) = if speedup >= 1.0 { (speedup, "faster") } else { (1.0 / speedup, "slower") };
    (times >= SLOW).then(|| format!("{} {way}", roughly_times(times)))
}

/// "After is about 6× faster than before."
pub fn speedup(pair: &BeforeAfter) -> String {
    match faster_or_slower(pair.speedup()) {
        Some(change) => format!("After is about {change} than before."),
        None => "Before and after take about the same time.".to_owned(),
    }
}

pub fn speedup_detail(pair: &BeforeAfter) -> String {
    let [before, after] = pair.timed.each_ref().map(|timed| timed.time.limit);
    let mut detail = if before == after {
        format!("Both are limited by {}.", limit_phrase(after))
    } else {
        format!("The limit moves from {} to {}.", limit_phrase(before), limit_phrase(after))
    };
    if pair.assumes {
        detail += " The times rest on assumed values.";
    }
    detail
}

/// A side's heading, in several wordings: "Before: transpose, about 1.2 ms".
pub fn side_heading(pair: &BeforeAfter, side: usize) -> [String; 3] {
    let when = ["Before", "After"][side];
    let timed = &pair.timed[side];
    let short = format!("{when}: about {}", duration(timed.time.seconds));
    let named = format!("{when}: {}, about {}", pair.names[side], duration(timed.time.seconds));
    let full = measured(timed).map_or(named.clone(), |measured| format!("{named}. {measured}"));
    [full, named, short]
}

/// A kernel's time against that of the one that is pinned.
pub fn against_pinned(pinned: &Timed, now: &Timed) -> String {
    let before = duration(pinned.time.seconds);
    match faster_or_slower(pinned.time.seconds / now.time.seconds) {
        Some(change) => format!("{change} than the pinned kernel's {before}."),
        None => format!("About the same as the pinned kernel's {before}."),
    }
}
