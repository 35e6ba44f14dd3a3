//! What is said of a launch as a whole, and of the other kernels and launches of its file.

use cuda::paste::Repair;
use engine::{Findings, Glance, LaunchNote, Override, Quality, Surveyed, SurveyedLaunch, Warning};
use model::WARP;
use words::{agree, counted, decimal, duration, joined, roughly_times, whole};

use crate::assumed::part_name;

/// A warning as a clause of the headline.
pub(crate) fn clause(warning: &Warning) -> String {
    match warning {
        Warning::Redundant { is_whole_warp: true, .. } => {
            format!("all {WARP} threads of a warp do the same work")
        }
        Warning::Redundant { copies, .. } => {
            format!("the same work is done {} times", whole(*copies))
        }
        Warning::ShortBlock { .. } | Warning::IdleThreads { .. } => {
            "most of each warp is idle".to_owned()
        }
        Warning::FewBlocks { .. } => "it has too few blocks".to_owned(),
        Warning::Reuse { .. } => "it reads the same data many times".to_owned(),
    }
}

pub fn warning(warning: &Warning) -> String {
    match warning {
        Warning::Redundant { unused, copies, .. } => {
            let names: Vec<String> = unused.iter().map(|name| format!("`{name}`")).collect();
            format!(
                "{} {} no address and no branch, so {} threads repeat the same work and store to \
                 one word.",
                joined(&names),
                agree(unused.len() as u64, "decides", "decide"),
                whole(*copies)
            )
        }
        Warning::ShortBlock { threads } => format!(
            "A block of {} leaves {} of a warp's {WARP} lanes idle.",
            counted(*threads, "thread"),
            WARP as u64 - threads
        ),
        Warning::IdleThreads { busy } if *busy == 1.0 => {
            "One thread does all the loads and stores of its warp or block, and the rest are idle."
                .to_owned()
        }
        Warning::IdleThreads { busy } => format!(
            "On average only {} of a warp's {WARP} threads take part in a load or store.",
            decimal(*busy, 1)
        ),
        Warning::FewBlocks { blocks, sms } => format!(
            "With only {}, {} of the GPU's {sms} SMs {} nothing to do.",
            counted(*blocks, "block"),
            sms - blocks,
            agree(sms - blocks, "has", "have")
        ),
        Warning::Reuse { arrays } => {
            let each = |(name, times): &(String, f64)| {
                format!("each word of `{name}` {} times", decimal(*times, 0))
            };
            let reads = joined(&arrays.iter().map(each).collect::<Vec<_>>());
            format!("A block reads {reads}. A tile in shared memory would fetch each once.")
        }
    }
}

pub fn note(note: &LaunchNote) -> String {
    match note {
        LaunchNote::Overridden(Override { part, typed, in_code }) => {
            format!("Your {typed} for {} overrides the host code's {in_code}.", part_name(part))
        }
        LaunchNote::Repaired(repairs) => {
            let done: Vec<&str> = repairs.iter().map(|&it| repair(it)).collect();
            format!("To read this text, Warpscope {}.", joined(&done))
        }
    }
}

fn repair(repair: Repair) -> &'static str {
    match repair {
        Repair::Characters => "put plain characters in place of typeset or escaped ones",
        Repair::Margins => "left out the numbers or marks in its margin",
        Repair::HostString => "took the code out of its string",
        Repair::Prose => "left out the prose",
        Repair::Underscores => "put back the underscores of words such as `__global__`",
        Repair::OpenCl => "translated it from OpenCL",
        Repair::Hip => "translated it from HIP",
        Repair::Statements => "put a kernel around the statements",
    }
}

/// Another kernel of the file, with what a quick look at it found: "copy (loses about 250 µs)".
pub fn other_kernel(kernel: &Surveyed) -> String {
    format!("{}{}", kernel.name, in_brackets(kernel.glance))
}

/// "32 launches".
pub fn launches(found: &Findings) -> String {
    let or_more = if found.launches == cuda::MAX_LAUNCHES { " or more" } else { "" };
    format!("{}{or_more}", counted(found.launches as u64, "launch"))
}

/// "2 on line 31 (an access at 8× its ideal)".
pub fn other_launch(launch: &SurveyedLaunch) -> String {
    format!("{} on line {}{}", launch.call + 1, launch.line, in_brackets(launch.glance))
}

fn in_brackets(glance: Glance) -> String {
    match (glance.loss, glance.worst) {
        (Some((seconds, _)), _) => format!(" (loses about {})", duration(seconds)),
        (None, Some(worst)) => {
            format!(" (an access at {} its ideal)", roughly_times(worst.times_ideal()))
        }
        (None, None) if glance.quality == Quality::Neutral => " (not checked)".to_owned(),
        (None, None) => String::new(),
    }
}

/// The same in a word or two, for a button: "loses 250 µs", or for a brief launch "8×".
pub fn glance_badge(glance: Glance) -> Option<String> {
    match glance.loss {
        Some((seconds, _)) => Some(format!("loses {}", duration(seconds))),
        None => glance.worst.map(|worst| roughly_times(worst.times_ideal())),
    }
}
