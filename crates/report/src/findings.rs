//! The words for each load and store of a kernel.

use engine::{BoundKernel, Cost, CostUnit, Excuse, Finding, Findings, Fix, Grain, Harm};
use model::{Count, LINE, Op, SECTOR, Shape, Tally, ratio};
use scenario::{Choice, dimensions};
use words::{amount, counted, decimal, duration, number, percent, plural};

use crate::time::limit_phrase;
use crate::{advice, grain_name, op_name};

/// A share of the traffic below this is not given in figures.
const TINY_PERCENT: f64 = 0.1;
/// A load whose threads ask for each byte this many times is a broadcast.
const BROADCAST: u64 = 8;

/// "transpose<<<16×64, 32×8>>>".
pub fn launch(findings: &Findings) -> String {
    call(&findings.kernel, &findings.template, findings.shape)
}

pub fn launch_of(kernel: &BoundKernel) -> String {
    call(&kernel.info.name, &kernel.template, kernel.shape)
}

fn call(kernel: &str, template: &[String], shape: Shape) -> String {
    let template = match template {
        [] => String::new(),
        arguments => format!("<{}>", arguments.join(", ")),
    };
    let grid = dimensions(shape.grid, "×");
    let block = dimensions(shape.block, "×");
    format!("{kernel}{template}<<<{grid}, {block}>>>")
}

/// "global load", or "4 global loads" for a finding that speaks for several.
pub fn kind(finding: &Finding) -> String {
    let kind = format!("{} {}", finding.site.space.key(), op_name(finding.site.op));
    match finding.parts.len() as u64 {
        0 => kind,
        parts => counted(parts + 1, &kind),
    }
}

/// The cost over the ideal, for a margin: "8×". There is none for an access that no warp makes.
pub fn factor(finding: &Finding) -> Option<String> {
    let times = finding.cost()?.times_ideal();
    // Near the ideal, a second decimal tells a little waste from none.
    let places = if times >= engine::SLOW { 1 } else { 2 };
    Some(format!("{}×", decimal(times, places)))
}

/// "8× the sectors", "broadcast", "ideal", "not issued".
pub fn badge(finding: &Finding) -> String {
    let (Some(counts), Some(factor)) = (&finding.counts, factor(finding)) else {
        return if finding.site.issued { "not reached" } else { "not issued" }.to_owned();
    };
    let cost = counts.cost();
    let is_shared = counts.tally[Count::Asked] >= BROADCAST * counts.tally[Count::Wanted];
    match finding.grain {
        _ if finding.diagnosis == Some(engine::Diagnosis::Contention) => "contended".to_owned(),
        _ if is_shared && finding.site.op == Op::Load && finding.share() == 0.0 => {
            "broadcast".to_owned()
        }
        _ if cost.paid == cost.ideal => "ideal".to_owned(),
        // Transactions have three sizes, so their number is not the cost.
        Grain::Transaction => format!("{factor} the bytes"),
        grain => format!("{factor} the {}", plural(grain_name(grain))),
    }
}

/// What it does to the time, in a word or three: "96% of the loss", "harmless".
pub fn harm_badge(finding: &Finding) -> Option<String> {
    Some(match finding.harm? {
        Harm::Costs { share, .. } => format!("{} of the loss", part(share)),
        Harm::Masked => "hidden at this size".to_owned(),
        Harm::Harmless(_) => "harmless".to_owned(),
    })
}

fn part(share: f64) -> String {
    match 100.0 * share {
        percentage if percentage < 1.0 => "under 1%".to_owned(),
        percentage => format!("{}%", number(percentage)),
    }
}

/// What it does to the time, why, and its cure, each after a label that may be empty. A simulated
/// fix takes the place of the cure.
pub fn remarks(finding: &Finding, fixes: &[Fix]) -> Vec<(&'static str, String)> {
    let is_harmless = finding.harm.is_some_and(Harm::is_harmless);
    let cure = if is_harmless { "If it ever matters: " } else { "Fix: " };
    let has_fix = fixes.iter().any(|fix| fix.sites.contains(&finding.number));
    let remedy = advice::remedy(finding).filter(|_| !has_fix);
    let all = [("", harm(finding)), ("Why: ", advice::why(finding)), (cure, remedy)];
    all.into_iter().filter_map(|(label, remark)| Some((label, remark?))).collect()
}

fn harm(finding: &Finding) -> Option<String> {
    Some(match finding.harm? {
        Harm::Costs { share, seconds } => format!(
            "It costs about {}, which is {} of the time that is lost.",
            duration(seconds),
            part(share)
        ),
        Harm::Masked => {
            "This launch is too small to show the cost, but one that fills the GPU would."
                .to_owned()
        }
        Harm::Harmless(reason) => format!("Harmless: {}.", excuse(reason)),
    })
}

pub(crate) fn excuse(excuse: Excuse) -> String {
    match excuse {
        Excuse::Rare(share) if 100.0 * share < TINY_PERCENT => {
            format!("the waste is under {} of the traffic", percent(TINY_PERCENT))
        }
        Excuse::Rare(share) => format!("the waste is {} of the traffic", percent(100.0 * share)),
        Excuse::Cached => "other loads use the extra bytes, and find them in L1".to_owned(),
        Excuse::Behind(limit) => {
            format!("the extra work fits into the time taken by {}", limit_phrase(limit))
        }
        Excuse::Slight => "the waste adds only a few percent to the time".to_owned(),
    }
}

/// "32 sectors per request, where 4 would do, over 2,048 requests." A sample's count of requests is
/// said to be rough.
pub fn summary(finding: &Finding, exact: bool) -> String {
    match (&finding.counts, &finding.if_issued) {
        (Some(counts), _) => {
            let about = if exact { "" } else { "about " };
            let requests = counted(counts.tally[Count::Requests], "request");
            format!("{}, over {about}{requests}.", per_request(finding.grain, &counts.tally))
        }
        (None, Some(tally)) => format!(
            "The compiler drops it. If it were issued: {}.",
            per_request(finding.grain, tally)
        ),
        (None, None) if !finding.site.issued => "It costs nothing.".to_owned(),
        (None, None) if exact => "No thread reaches it, so it has not been checked.".to_owned(),
        (None, None) => {
            "No thread of the sample reaches it, so it has not been checked.".to_owned()
        }
    }
}

fn per_request(grain: Grain, tally: &Tally) -> String {
    let cost = Cost::of(tally);
    let (noun, size) = match (grain, cost.unit) {
        (_, CostUnit::Wavefronts) => ("wavefront", 1),
        (Grain::Transaction, _) => ("byte", 1),
        (Grain::CacheLine, _) => (grain_name(Grain::CacheLine), LINE),
        _ => ("sector", SECTOR),
    };
    let each = |total: u64| ratio(total, tally[Count::Requests] * size);
    let against = if cost.paid > cost.ideal {
        format!("where {} would do", decimal(each(cost.ideal), 2))
    } else {
        "the fewest possible".to_owned()
    };
    format!("{} per request, {against}", amount(each(cost.paid), noun))
}
