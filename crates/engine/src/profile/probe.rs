//! What a program must do to make one access on a real GPU.

use model::{Instruction, Space, each_lane};
use scenario::{Access, Element, Pattern, Problem, Scenario, Selection, Workload};
use words::whole;

use crate::{Stream, WarpRequests};

/// Threads in a probe's launch. Each is run here first, to size the array.
pub const MAX_PROBE_THREADS: u64 = 1 << 25;
const FUEL: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// A single access, never a kernel.
    pub scenario: Scenario,
    pub access: Access,
    pub instruction: Instruction,
    /// The array's size.
    pub bytes: u64,
}

impl Probe {
    /// For an access, its whole launch. For a kernel, the one request that is selected.
    pub fn of(scenario: &Scenario, selection: Selection) -> Result<Self, Problem> {
        let scenario = match &scenario.workload {
            Workload::Access(_) => Scenario { time: None, ..scenario.clone() },
            Workload::Kernel(_) => one_request(scenario, selection)?,
        };
        let access = scenario.access().cloned().unwrap_or_default();
        if access.space == Space::Constant {
            return Err(
                "No profiler counts the reads of constant memory, so a probe would show nothing."
                    .into(),
            );
        }
        if scenario.shape().threads() > MAX_PROBE_THREADS {
            let most = whole(MAX_PROBE_THREADS);
            return Err(
                format!("A probe runs at most {most} threads. Give it a smaller grid.").into()
            );
        }
        let mut stream = Stream::of(&scenario)?;
        let instruction = stream.instructions()[0];
        let mut last = 0;
        while !stream.advance(FUEL, |_, request| {
            last = request.active_addresses().fold(last, u64::max);
        })? {}
        Ok(Self { scenario, access, instruction, bytes: last + u64::from(instruction.width) })
    }
}

fn one_request(scenario: &Scenario, selection: Selection) -> Result<Scenario, Problem> {
    let warp = WarpRequests::of(scenario, selection)?;
    let Instruction { space, op, cache, width, form } = warp.instruction;
    if form != model::Form::Plain {
        return Err(
            "A probe makes a plain load or store, and not a matrix load or an asynchronous copy."
                .into(),
        );
    }
    let request = warp.requests.first().filter(|request| request.active != 0);
    let Some(request) = request.filter(|_| matches!(op, model::Op::Load | model::Op::Store)) else {
        return Err(
            "A probe makes a load or a store in which some thread takes part. Choose another."
                .into(),
        );
    };
    let mut addresses = Box::new([0; model::WARP]);
    // Moving them by whole pages keeps every alignment, and the array small.
    const PAGE: u64 = 4096;
    let lowest = request.active_addresses().min().unwrap_or(0);
    for lane in each_lane(request.active) {
        addresses[lane] = request.addresses[lane] - lowest / PAGE * PAGE;
    }
    let access = Access {
        op,
        space,
        element: Element::word(width.into())?,
        pattern: Pattern::Addresses(addresses),
        idle: !request.active,
        ..Access::default()
    };
    Ok(Scenario { cache, ..scenario.running(access) })
}
