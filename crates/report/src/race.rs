//! The words of the front door, where an access races against the same data read in order.

use engine::{Cost, Grain, Quality};
use model::{Count, SECTOR, Trace, WARP, ratio};
use words::{counted, percent, times};

use crate::terms::{grain_name, trace_cost};

/// How one side of the race stands.
#[derive(Clone, Debug, PartialEq)]
pub struct RaceOutcome {
    /// "coalesced" or "uncoalesced".
    pub title: &'static str,
    /// "19 of 32 sectors so far."
    pub progress: String,
    /// "28 of every 32 bytes are thrown away."
    pub waste: String,
    pub wasteful: bool,
}

/// "Same amount of data, eight times the traffic."
pub fn race_headline(in_order: &Trace, other: &Trace) -> String {
    const MULTIPLES: [&str; 8] = [
        "the same",
        "twice the",
        "three times the",
        "four times the",
        "five times the",
        "six times the",
        "seven times the",
        "eight times the",
    ];
    let least = in_order.tally().moved_bytes();
    let moved = other.tally().moved_bytes();
    let in_words = (1..).zip(MULTIPLES).find(|(multiple, _)| multiple * least == moved);
    match in_words {
        Some((_, words)) => format!("Same amount of data, {words} traffic."),
        None => format!("Same amount of data, {} the traffic.", times(ratio(moved, least))),
    }
}

/// What coalescing is: the words before the term, the term, and the words after it.
pub fn race_idea() -> [String; 3] {
    let before = format!(
        "A GPU runs your code in {WARP} threads at once, and fetches memory in whole \
         {SECTOR}-byte sectors. "
    );
    let after = " is when neighbouring threads read neighbouring addresses, \
                 so that one fetch serves many of them.";
    [before, "Memory coalescing".into(), after.into()]
}

/// How a side stands after some of its fetches.
pub fn race_outcome(trace: &Trace, fetched: u64) -> RaceOutcome {
    let tally = trace.tally();
    let grain = Grain::of(trace.gpu, trace.instruction);
    let progress = if fetched < grain.count(&tally) {
        format!("{fetched} of {} so far.", counted(grain.count(&tally), grain_name(grain)))
    } else {
        format!("Done after {}.", trace_cost(trace))
    };
    let wasted = tally.moved_bytes() - tally[Count::Wanted];
    let waste = if wasted == 0 {
        "Every byte is used.".to_owned()
    } else if wasted.is_multiple_of(tally[Count::Sectors]) {
        format!("{} of every {SECTOR} bytes are thrown away.", wasted / tally[Count::Sectors])
    } else {
        format!("{} of the bytes are thrown away.", percent(100.0 - tally.efficiency()))
    };
    let wasteful = Cost::of(&tally).quality() == Quality::Wasteful;
    RaceOutcome {
        title: if wasteful { "uncoalesced" } else { "coalesced" },
        progress,
        waste,
        wasteful,
    }
}

#[cfg(test)]
mod tests {
    use engine::WarpTrace;
    use scenario::State;

    use super::*;

    fn strided(stride: u64) -> Trace {
        let (state, _) = State::from_link(&format!("stride={stride}"));
        WarpTrace::of(&state.scenario, Default::default()).unwrap().trace
    }

    #[test]
    fn the_headline_stops_growing_once_each_thread_has_a_sector() {
        let headline = |stride| race_headline(&strided(1), &strided(stride));
        assert_eq!(headline(1), "Same amount of data, the same traffic.");
        assert_eq!(headline(2), "Same amount of data, twice the traffic.");
        assert_eq!(headline(8), "Same amount of data, eight times the traffic.");
        assert_eq!(headline(16), headline(8));
    }

    #[test]
    fn a_side_tells_its_progress_and_its_waste() {
        let said = |stride, fetched| {
            let outcome = race_outcome(&strided(stride), fetched);
            format!("{} {}", outcome.progress, outcome.waste)
        };
        assert_eq!(said(1, 4), "Done after 4 sectors. Every byte is used.");
        assert_eq!(said(8, 19), "19 of 32 sectors so far. 28 of every 32 bytes are thrown away.");
        assert_eq!(said(3, 12), "Done after 12 sectors. 66.7% of the bytes are thrown away.");
    }
}
