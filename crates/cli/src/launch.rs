//! Running a whole launch, with word of how long a large one will take.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use engine::{Job, LaunchCounts, estimate, running};
use scenario::{Scenario, Stage, State};
use words::{counted, percent};

use crate::failure::Failure;
use crate::terminal;

/// How long a launch runs in silence.
const QUIET: Duration = Duration::from_secs(2);
/// The longest that a terminal waits for the next line. A log gets one each time the wait doubles.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);
/// Work between looks at the clock.
const FUEL: u64 = 1 << 18;

pub fn run(scenario: &Scenario) -> Result<LaunchCounts, Failure> {
    let failed = |problem| Failure::in_scenario(&problem, scenario);
    let mut job = Job::new(scenario).map_err(failed)?;
    let start = Instant::now();
    let mut next_line = QUIET;
    while !job.advance(FUEL).map_err(failed)? {
        let spent = start.elapsed();
        if spent > next_line {
            terminal::tell(&progress(job.done(), spent));
            let silence =
                if io::stderr().is_terminal() { spent.min(LONGEST_SILENCE) } else { spent };
            next_line = spent + silence;
        }
    }
    Ok(job.counts())
}

/// The whole launch, where a figure needs it: for the caches, or to find a kernel's worst access.
pub fn if_needed(state: &State) -> Result<Option<LaunchCounts>, Failure> {
    let seeks_worst = state.scenario.kernel().is_some() && state.view.selection.site.is_none();
    let scenario = running(state);
    if state.view.stage == Stage::Caches {
        run(&scenario).map(Some)
    } else if seeks_worst {
        estimate(&scenario).map(Some).map_err(|it| Failure::in_scenario(&it, &scenario))
    } else {
        Ok(None)
    }
}

fn progress(done: f64, spent: Duration) -> String {
    let seconds = (spent.as_secs_f64() * (1.0 - done) / done).ceil() as u64;
    let left =
        if seconds < 120 { counted(seconds, "second") } else { counted(seconds / 60, "minute") };
    let done = percent(100.0 * done);
    format!("{done} of the launch is counted; about {left} to go. A smaller --grid is quicker.")
}

#[test]
fn progress_tells_the_time_left() {
    let early = progress(0.25, QUIET);
    assert!(early.starts_with("25% of the launch is counted; about 6 seconds to go."));
    assert!(progress(0.001, QUIET).contains("33 minutes"));
}
