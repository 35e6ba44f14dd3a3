//! A kernel's verdict: its time, what limits it, and what could be gained.

use engine::{
    Dependence, Diagnosis, Finding, Findings, Harm, Misalignment, Quality, SLOW, Warning, is_brief,
};
use model::{Limit, OccupancyLimit, Space};
use words::{agree, capital, counted, duration, joined, roughly_times};

use crate::assumed::{having, part_name};
use crate::time::limit_phrase;
use crate::{advice, findings, notes};

/// Other kernels that a sentence names before it gives only their number.
const MOST_NAMED: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Headline {
    /// "About 1.2 ms, and 6× slower than it could be."
    pub sentence: String,
    /// The words of it that tell the loss, if it has any: "6× slower".
    pub emphasis: Option<String>,
    /// The cause: "The store on line 4 writes down a column…". It may be empty.
    pub detail: String,
    /// Never good while another kernel of the file, or another plausible value, is wasteful.
    pub quality: Quality,
    /// Whether the detail is the first of the warnings.
    pub tells_warning: bool,
}

impl Headline {
    fn new(sentence: String, detail: String, quality: Quality) -> Self {
        Self { sentence, emphasis: None, detail, quality, tells_warning: false }
    }
}

/// `best_fix` is the greatest speed-up among the kernel's fixes, once they are known.
pub fn headline(found: &Findings, best_fix: Option<f64>) -> Headline {
    let time = &found.timed.time;
    let gains = [found.timed.slowdown(), best_fix.filter(|&it| it >= SLOW && !is_brief(time))];
    let gain = gains.into_iter().flatten().reduce(f64::max);
    let worst = found.worst_first().into_iter().find(|it| it.quality() == Quality::Wasteful);
    // Work that need not be done at all comes before the cost of doing it.
    let warning = found.warnings.first().filter(|warning| {
        let is_of_shape = matches!(warning, Warning::ShortBlock { .. } | Warning::FewBlocks { .. });
        !is_of_shape || worst.is_none_or(|worst| worst.share() < time.shape.share)
    });
    if gain.is_some() || worst.is_some() || warning.is_some() {
        return bad_news(found, gain, worst, warning);
    }
    let risk = found.dependences.iter().find(|it| it.outcome.quality == Quality::Wasteful);
    match risk {
        Some(dependence) => {
            let sentence = format!(
                "About {} {}, but {} {}.",
                duration(time.seconds),
                as_assumed(dependence),
                outcome(dependence),
                otherwise(dependence)
            );
            Headline::new(sentence, harmless(found), Quality::Neutral)
        }
        None => good_news(found),
    }
}

fn about(found: &Findings) -> String {
    let condition = if found.assumed.is_empty() { "" } else { " with assumed values" };
    format!("About {}{condition}", duration(found.timed.time.seconds))
}

fn bad_news(
    found: &Findings,
    gain: Option<f64>,
    worst: Option<&Finding>,
    warning: Option<&Warning>,
) -> Headline {
    let about = about(found);
    let emphasis = gain.map(|times| format!("{} slower", roughly_times(times)));
    let sentence = match (&emphasis, warning, worst) {
        (_, Some(warning @ Warning::Redundant { .. }), _) | (None, Some(warning), _) => {
            format!("{about}, but {}.", notes::clause(warning))
        }
        (Some(slower), ..) => format!("{about}, and {slower} than it could be."),
        (None, None, worst) => {
            let fault = worst.map(|it| format!("line {} {}", it.site.line, fault(it, 1)));
            let launch = if found.assumed.is_empty() { "so small a" } else { "a small, assumed" };
            let seconds = duration(found.timed.time.seconds);
            format!("About {seconds} for {launch} launch, but {}.", fault.unwrap_or_default())
        }
    };
    let mut detail = match (warning, worst.and_then(advice::cause)) {
        (Some(warning), _) => notes::warning(warning),
        (None, Some(cause)) => cause,
        (None, None) => shape_fault(found),
    };
    if worst.is_none()
        && let Some(excused) = excused(found)
    {
        detail += &format!(" {excused}");
    }
    if let Some(relief) = found.dependences.iter().find(|it| it.outcome.quality == Quality::Good) {
        detail += &format!(" That is so {}, but not {}.", as_assumed(relief), otherwise(relief));
    }
    Headline {
        emphasis: emphasis.filter(|words| sentence.contains(words)),
        tells_warning: warning.is_some(),
        ..Headline::new(sentence, detail, Quality::Wasteful)
    }
}

/// Why a launch is slow although no access is to blame.
fn shape_fault(found: &Findings) -> String {
    let time = &found.timed.time;
    if found.timed.slowdown().is_none() {
        return "No access is wasteful, but the model has found a faster way to write it.".into();
    }
    let occupancy = time.occupancy;
    let held = format!(
        "an SM holds {} of the {} that it could",
        occupancy.warps_per_sm,
        counted(occupancy.most_warps_per_sm, "warp")
    );
    let threads = counted(found.shape.threads_per_block(), "thread");
    match occupancy.limit {
        _ if time.limit == Limit::Launch => {
            format!("Blocks of {threads} finish sooner than the GPU can start new ones.")
        }
        OccupancyLimit::Grid => format!("There are too few blocks: {held}."),
        OccupancyLimit::Blocks => format!("With blocks of only {threads}, {held}."),
        OccupancyLimit::SharedMemory => {
            format!("Each block takes so much shared memory that {held}.")
        }
        OccupancyLimit::Threads => {
            "The work is not shared evenly among the SMs, so some wait for the rest.".to_owned()
        }
    }
}

fn good_news(found: &Findings) -> Headline {
    let time = &found.timed.time;
    let about = about(found);
    let is_idle = found.reached().next().is_none();
    let mut sentence = if is_idle {
        format!("{about}, and it makes no load or store")
    } else if is_brief(time) {
        format!("{about}, most of it to start the launch")
    } else {
        format!("{about}, limited by {}", limit_phrase(time.limit))
    };
    let elsewhere = waste_elsewhere(found);
    let is_unreached = |finding: &Finding| finding.site.issued && finding.counts.is_none();
    let is_clear = !is_idle && elsewhere.is_none() && !found.all.iter().any(is_unreached);
    if let Some(elsewhere) = elsewhere {
        sentence += &format!(", but {elsewhere}");
    }
    let quality = if is_clear { Quality::Good } else { Quality::Neutral };
    Headline::new(sentence + ".", harmless(found), quality)
}

/// What stands between a good kernel and an all-clear for its file.
fn waste_elsewhere(found: &Findings) -> Option<String> {
    let kernels = found.others.iter().filter(|other| other.glance.quality == Quality::Wasteful);
    let names: Vec<String> = kernels.map(|other| format!("`{}`", other.name)).collect();
    if !names.is_empty() {
        let count = names.len() as u64;
        let which =
            if names.len() > MOST_NAMED { counted(count, "other kernel") } else { joined(&names) };
        return Some(format!("{which} in this file {} wasteful", agree(count, "is", "are")));
    }
    let mut launches =
        found.other_launches.iter().filter(|launch| launch.glance.quality == Quality::Wasteful);
    let worst = launches.next()?;
    Some(match launches.next() {
        Some(_) => format!("others of its {} are wasteful", notes::launches(found)),
        None => format!("its launch {} on line {} is wasteful", worst.call + 1, worst.line),
    })
}

/// The accesses that are wasteful but cost no time, with the reason for the worst of them.
fn excused(found: &Findings) -> Option<String> {
    let (finding, excuse) = found.worst_first().into_iter().find_map(|it| match it.harm {
        Some(Harm::Harmless(excuse)) => Some((it, excuse)),
        _ => None,
    })?;
    let is_alike =
        |other: &&Finding| other.harm.is_some() && other.site.space == finding.site.space;
    let count = found.all.iter().filter(is_alike).count() as u64;
    let clause = match finding.diagnosis {
        Some(Diagnosis::Misaligned(Misalignment::Halo)) => {
            format!("Line {} reads a halo", finding.site.line)
        }
        _ => format!("{} {}", counted(count, "access"), fault(finding, count)),
    };
    Some(format!("{clause}, but that is harmless: {}.", findings::excuse(excuse)))
}

/// What there is to say of a kernel's accesses when none costs time.
fn harmless(found: &Findings) -> String {
    let mut sentences = Vec::new();
    if let Some(excused) = excused(found) {
        sentences.push(excused);
    } else if found.reached().next().is_some() {
        let subject = if found.others.is_empty() {
            "every access".to_owned()
        } else {
            format!("every access of `{}`", found.kernel)
        };
        sentences.push(capital(&format!("{subject} is at or near its ideal.")));
    }
    let unreached = found.all.iter().filter(|it| it.site.issued && it.counts.is_none()).count();
    if unreached > 0 {
        sentences.push(format!("No thread reaches {}.", counted(unreached as u64, "access")));
    }
    let dropped = found.all.iter().filter(|finding| finding.if_issued.is_some()).count() as u64;
    if dropped > 0 {
        let have = agree(dropped, "has", "have");
        sentences.push(format!(
            "The compiler drops {} that {have} no effect.",
            counted(dropped, "access")
        ));
    }
    sentences.join(" ")
}

/// What is wrong with so many accesses like this one: "is uncoalesced", "have bank conflicts".
fn fault(finding: &Finding, count: u64) -> &'static str {
    match (finding.site.space, &finding.diagnosis) {
        (_, Some(Diagnosis::Contention)) => agree(count, "is contended", "are contended"),
        (Space::Shared, _) => agree(count, "has bank conflicts", "have bank conflicts"),
        (Space::Constant, _) => agree(count, "is divergent", "are divergent"),
        (Space::Global | Space::Local, _) => agree(count, "is uncoalesced", "are uncoalesced"),
    }
}

/// "if `s` is 1".
fn as_assumed(dependence: &Dependence) -> String {
    let assumption = &dependence.assumption;
    format!("if {} {}", part_name(&assumption.part), having(&assumption.part, &assumption.value))
}

/// "if it is 32".
fn otherwise(dependence: &Dependence) -> String {
    format!("if it {}", having(&dependence.assumption.part, &dependence.other_value))
}

/// What goes wrong at the other value.
fn outcome(dependence: &Dependence) -> String {
    match (dependence.outcome.loss, dependence.outcome.worst) {
        (Some((_, times)), _) => format!("{} slower than it could be", roughly_times(times)),
        (None, worst) => {
            let times = worst.map_or(1.0, |cost| cost.times_ideal());
            format!("an access costs {} its ideal", roughly_times(times))
        }
    }
}
