//! What the accesses that a compiler drops would cost, since people test patterns with them.

use cuda::{Assumption, Site};
use model::{Instruction, Machine, Place, Tally};
use scenario::Scenario;

use crate::BoundKernel;
use crate::kernel::compiled_whole;
use crate::recent::Recent;

/// Warp instructions of the first block that are run.
const FUEL: u64 = 20_000;

/// A site's instruction and what it would count, if it is dropped for having no effect.
type Dropped = Option<(Instruction, Tally)>;

thread_local! {
    static RECENT: Recent<Scenario, Vec<Dropped>> = const { Recent::new(2) };
}

/// By site, from the start of the first block.
pub(crate) fn if_issued(scenario: &Scenario, kernel: &BoundKernel) -> Vec<Dropped> {
    if !kernel.program.sites.iter().any(has_no_effect) {
        return Vec::new();
    }
    RECENT.with(|recent| recent.get(scenario.work(), || run(scenario, kernel).unwrap_or_default()))
}

fn has_no_effect(site: &Site) -> bool {
    let is_dead = |assumption: &Assumption| {
        matches!(
            assumption,
            Assumption::UnusedLoad | Assumption::UnreadStore | Assumption::Overwritten
        )
    };
    !site.issued && site.assumptions.iter().any(is_dead)
}

fn run(scenario: &Scenario, kernel: &BoundKernel) -> Option<Vec<Dropped>> {
    let program = compiled_whole(scenario, kernel)?;
    let sites = &kernel.program.sites;
    debug_assert_eq!(program.sites.len(), sites.len(), "passes only mark accesses");
    let mut run =
        program.start(kernel.shape, kernel.args.as_pairs(), kernel.data.as_pairs()).ok()?;
    run.restrict(0, None);
    let mut machine = Machine::new(scenario.gpu);
    let mut tallies = vec![None; sites.len()];
    // Code that never runs may well be out of bounds. What came before the fault tells as much.
    _ = run.advance(FUEL, &mut |issued, request| {
        let number = issued.site as usize;
        if request.active != 0 && has_no_effect(&sites[number]) {
            let (_, tally) = tallies[number].get_or_insert((request.instruction, Tally::default()));
            machine.issue(Place::default(), request, tally);
        }
    });
    Some(tallies)
}
