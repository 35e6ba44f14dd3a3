//! What a sampled run needs in order to tell the time: which loops it may shorten, and what the
//! arithmetic costs that the simulation leaves out.

mod cost;
mod counted;
mod flights;
mod stretches;

use index_vec::{IndexVec, index_vec};
use model::{AtomicKind, Instructions, Space};
use rustc_hash::FxHashMap;
use vm::{Operator, Probe, Scalar};

use self::counted::CountedLoop;
use crate::passes::liveness::{self, Liveness};
use crate::{AccessId, Coordinate, Graph, Label, LoopId, Op, SitePart, Slope, Value, slopes};

/// What the compiled kernel does besides making requests.
#[derive(Clone, Debug, Default)]
pub struct Effort {
    /// By the number that [`Probe::Visit`] gives.
    pub stretches: Vec<Stretch>,
    pub flights: Vec<Flight>,
    /// For the sites that are atomics.
    pub atomics: Vec<(usize, AtomicKind)>,
    /// The axes of `blockIdx` that decide a branch.
    pub steering: [bool; 3],
    /// Whether it runs loops that make no request, only to count their arithmetic.
    pub has_extra_loops: bool,
    /// Whether it has such a loop whose length is not known. That counts as one iteration.
    pub has_unknown_loops: bool,
    /// Whether addresses or branches depend on what other blocks write.
    pub blocks_interact: bool,
    /// How many times as long as usual the host takes over a step of the code.
    pub slowness: u64,
}

/// Code that a warp runs from end to end once it has begun.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stretch {
    pub instructions: Instructions,
    /// What a lone warp takes over it, less its waits for global and local memory.
    pub cycles: f64,
}

/// Loads that do not depend on one another, so that they are in flight together.
#[derive(Clone, Debug, Default)]
pub struct Flight {
    /// Each one's site and stretch.
    pub loads: Vec<(usize, usize)>,
    /// The iterations of their loop that the compiler overlaps.
    pub overlap: f64,
    /// The stretch that enters that loop.
    pub entry: usize,
    /// How many outermost loops have begun before it.
    pub sweep: usize,
    /// The sites whose addresses come from earlier loads.
    pub gathers: Vec<usize>,
}

/// The probes that the emitter adds.
#[derive(Debug, Default)]
pub(crate) struct Probes {
    /// The stretch that begins after a branch, a label or a loop's start.
    pub visits: FxHashMap<Value, u32>,
    /// For a loop's start, its end and its comparisons.
    pub pacing: FxHashMap<Value, Probe>,
    /// The phis that move on when iterations are skipped.
    pub counters: FxHashMap<Value, Scalar>,
    pub pacers: u32,
    pub watches: u32,
}

/// A graph, with what both the compiled kernel and its sampled run keep of it.
struct Kernel<'a> {
    graph: &'a Graph,
    compiled: Liveness,
    live: &'a Liveness,
    places: Places,
}

/// Where labels and the ends of loops are.
pub(crate) struct Places {
    pub labels: IndexVec<Label, Value>,
    /// [`Value::ZERO`] for a loop that never goes round.
    pub loop_ends: IndexVec<LoopId, Value>,
}

impl Places {
    pub fn of(graph: &Graph) -> Self {
        let mut places = Self {
            labels: index_vec![Value::ZERO; graph.label_count],
            loop_ends: index_vec![Value::ZERO; graph.loop_count],
        };
        for (value, node) in graph.nodes.iter_enumerated() {
            match node.op {
                Op::Label(label) => places.labels[label] = value,
                Op::LoopEnd(id) => places.loop_ends[id] = value,
                _ => {}
            }
        }
        places
    }
}

pub(crate) fn analyse(
    graph: &Graph,
    live: &Liveness,
    site_of: &dyn Fn(AccessId) -> SitePart,
) -> (Effort, Probes) {
    let kernel =
        Kernel { graph, compiled: liveness::compiled(graph), live, places: Places::of(graph) };
    let loops = counted::loops(&kernel);
    let mut probes = Probes::default();
    for counted in loops.iter().filter(|counted| counted.can_be_shortened) {
        probes.pace(counted);
    }
    let (stretches, stretch_of) = stretches::of(&kernel, &loops, &mut probes.visits);

    let simulated = liveness::simulated(graph);
    let loop_ends = || {
        kernel
            .places
            .loop_ends
            .iter()
            .filter(|&&end| kernel.compiled.used[end] && end != Value::ZERO)
    };
    let writes_global =
        |access: &crate::Access| live.writes[access.node] && access.space == Space::Global;
    let effort = Effort {
        stretches,
        flights: flights::of(&kernel, &loops, &stretch_of, site_of),
        atomics: atomics(graph, site_of),
        steering: kernel.steering(),
        has_extra_loops: loop_ends().any(|&end| live.used[end] && !simulated.used[end]),
        has_unknown_loops: loop_ends().any(|&end| !live.used[end]),
        blocks_interact: graph.accesses.iter().any(writes_global),
        slowness: kernel.slowness(),
    };
    (effort, probes)
}

impl Probes {
    fn pace(&mut self, counted: &CountedLoop) {
        let pacer = self.pacers;
        self.pacers += 1;
        self.pacing.insert(counted.start, Probe::Begin { pacer });
        self.pacing.insert(counted.end, Probe::Skip { pacer });
        for &comparison in &counted.comparisons {
            self.pacing.insert(comparison, Probe::Watch { pacer, watch: self.watches });
            self.watches += 1;
        }
        self.counters.extend(counted.counters.iter().map(|counter| (counter.phi, counter.scalar)));
    }
}

impl Kernel<'_> {
    /// The nodes that some simulated nodes depend on, themselves included.
    fn sources(&self, is_root: impl Fn(Value) -> bool) -> IndexVec<Value, bool> {
        let graph = self.graph;
        let mut found = index_vec![false; graph.nodes.len()];
        let mut waiting: Vec<Value> = graph
            .nodes
            .indices()
            .filter(|&value| self.live.runs[value] && is_root(value))
            .collect();
        while let Some(value) = waiting.pop() {
            if !std::mem::replace(&mut found[value], true) {
                waiting.extend(graph.operands(value).filter(|&operand| self.live.used[operand]));
                waiting.extend(graph.inputs_of(value).iter().flat_map(|it| [it.value, it.from]));
            }
        }
        found
    }

    /// Floats are worked out a lane at a time, where integers mostly take one step for the warp.
    fn slowness(&self) -> u64 {
        const FLOAT_STEP: usize = 16;
        let steps = || {
            self.graph
                .nodes
                .iter()
                .zip(&self.live.used)
                .filter(|(node, used)| **used && !node.op.is_given())
        };
        let floats = steps().filter(|(node, _)| node.scalar.is_float()).count();
        1 + (FLOAT_STEP * floats / steps().count().max(1)) as u64
    }

    fn steering(&self) -> [bool; 3] {
        let graph = self.graph;
        let sources = self.sources(|value| {
            matches!(graph[value].op, Op::BranchUnless(..)) || self.live.writes[value]
        });
        let mut steering = [false; 3];
        for (value, node) in graph.nodes.iter_enumerated() {
            if let Op::Coordinate(Coordinate::BlockIdx, axis) = node.op {
                steering[axis.index()] |= sources[value];
            }
        }
        steering
    }
}

fn atomics(graph: &Graph, site_of: &dyn Fn(AccessId) -> SitePart) -> Vec<(usize, AtomicKind)> {
    let slopes = slopes(graph);
    let kind = |access: &crate::Access| {
        let counts = access.update == Some(Operator::Add)
            && access.operand.and_then(|operand| graph.constant(operand)) == Some(1);
        if graph[access.node].scalar.is_float() {
            AtomicKind::Float
        } else if slopes[access.base] == Slope::Flat || counts && access.space == Space::Shared {
            // nvcc sums over the warp first, and shared memory can count lanes in one step.
            AtomicKind::Merged
        } else {
            AtomicKind::Integer
        }
    };
    let updates = graph.accesses.iter_enumerated().filter(|(_, access)| access.update.is_some());
    updates.map(|(id, access)| (site_of(id).site as usize, kind(access))).collect()
}
