//! What profilers print: named formulas over the model's tallies.

mod availability;
mod formula;
mod groups;
mod listing;
mod nsight;
mod nvprof;
mod table;
mod tool;
mod visual_profiler;
mod write_back;

use std::sync::LazyLock;
pub(crate) use write_back::still_in_l2;

pub use availability::{Absence, Availability};
pub use formula::{Formula, Reading, Sum, Term};
pub use groups::CounterGroup;
pub use tool::{Profiler, Tool};

use crate::{Capability, Class, Count, Gpu, Grade, Instruction, Totals};
use listing::{Listed, Listing};

/// The question that a counter answers. Counters on one topic stand in for one another across
/// generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Requests,
    Transactions,
    PerRequest,
    Efficiency,
    Lines,
    L1Hits,
    L1Misses,
    L2,
    Dram,
    Conflicts,
    RequestedThroughput,
    Throughput,
    DramThroughput,
}

impl Topic {
    fn is_dram(self) -> bool {
        matches!(self, Self::Dram | Self::DramThroughput)
    }
}

/// One meaning of one name. A name whose meaning changed has an entry for each era.
#[derive(Clone, Debug, PartialEq)]
pub struct Counter {
    pub name: String,
    pub tool: Tool,
    /// The first and last capabilities on which it has this meaning. Some between them may lack
    /// it, so ask [`Counter::exists`] about any one.
    pub first: Capability,
    pub last: Capability,
    /// The one nvprof release that gives it this meaning, where that matters.
    pub profiler: Option<Profiler>,
    pub topic: Topic,
    /// The kind of request it is about.
    pub class: Class,
    /// Plain words for it, such as "load sectors".
    pub label: String,
    /// A plural noun, "%", "GB/s" or "per request".
    pub unit: &'static str,
    /// What it counts, in a sentence or two.
    pub meaning: String,
    pub formula: Formula,
    pub source: &'static str,
    /// Greyed out by the last tool for these cards, though older ones print it.
    pub greyed: bool,
    grade: Grade,
    listing: Listing,
}

impl Counter {
    /// Every counter of every generation, each GPU's in the order that a panel should list them.
    pub fn all() -> &'static [Counter] {
        static ALL: LazyLock<Vec<Counter>> = LazyLock::new(|| {
            let mut table = table::Table::new();
            visual_profiler::define(&mut table);
            nsight::define(&mut table);
            nvprof::define(&mut table);
            table.counters
        });
        &ALL
    }

    /// The first entry under each distinct name.
    pub fn names() -> impl Iterator<Item = &'static Counter> {
        Self::all().iter().filter(|counter| counter.is_first_era())
    }

    /// Whether it is the first entry under its name.
    pub fn is_first_era(&self) -> bool {
        self.eras().next().is_some_and(|first| std::ptr::eq(first, self))
    }

    /// Every meaning that this counter's name has had.
    pub fn eras(&self) -> impl Iterator<Item = &'static Counter> {
        Self::all().iter().filter(|other| other.name == self.name)
    }

    /// The counters that the model predicts for this GPU's profilers.
    pub fn on(gpu: Gpu, profiler: Profiler) -> impl Iterator<Item = &'static Counter> {
        Self::all().iter().filter(move |counter| counter.exists(gpu, profiler))
    }

    pub fn find(name: &str, gpu: Gpu, profiler: Profiler) -> Option<&'static Counter> {
        Self::on(gpu, profiler).find(|counter| counter.name == name)
    }

    /// Whether this meaning of the name holds on a GPU. Where none does,
    /// [`Counter::availability`] says whether the GPU lacks the counter or the model does.
    pub fn exists(&self, gpu: Gpu, profiler: Profiler) -> bool {
        self.holds_on(gpu.capability) && self.profiler.is_none_or(|only| only == profiler)
    }

    fn holds_on(&self, capability: Capability) -> bool {
        (self.first..=self.last).contains(&capability) && !self.listing.rules_out(capability)
    }

    /// Whether requests of this class move it.
    pub fn watches(&self, class: Class) -> bool {
        self.formula.terms().any(|term| term.classes.contains(&class))
    }

    fn sums(&self, count: Count) -> bool {
        self.formula.terms().any(|term| term.count == count)
    }

    /// Its value for a launch on a GPU. A throughput has none without the kernel's time.
    pub fn read_on(&self, gpu: Gpu, totals: &Totals, seconds: Option<f64>) -> Option<Reading> {
        let left_out = self.still_in_l2(gpu, totals) + self.unseen_at_l1(totals);
        self.formula.read(totals, left_out, seconds, self.tool.gigabyte())
    }

    /// The sectors or look-ups that its formula counts and its value leaves out, because a
    /// `cp.async.cg` read them from L2 without L1's tag stage seeing them.
    pub fn unseen_at_l1(&self, totals: &Totals) -> u64 {
        let term = self.formula.terms().find(|term| term.classes == [Class::GlobalLoad]);
        term.map_or(0, |term| totals[Class::GlobalLoad].unseen_at_l1(term.count))
    }

    /// The sectors that its formula counts and its value leaves out, because they are still in L2
    /// when the kernel ends. It is 0 for all but Nsight Compute's DRAM writes.
    pub fn still_in_l2(&self, gpu: Gpu, totals: &Totals) -> u64 {
        // nvprof does not empty L2 first, so what stays behind is made up for by what the kernel
        // before it left.
        if self.tool == Tool::NsightCompute && self.sums(Count::DramWritten) {
            write_back::still_in_l2(gpu, totals)
        } else {
            0
        }
    }

    /// The grade of its formula on this GPU.
    pub fn grade(&self, gpu: Gpu) -> Grade {
        let is_unlisted =
            self.tool == Tool::NsightCompute && self.listing.on(gpu.capability) == Listed::NoList;
        let grade = match self.grade {
            _ if is_unlisted => Grade::Estimated,
            Grade::Measured if !gpu.is_measured() => Grade::Documented,
            // What stays in L2 was fitted to one card.
            Grade::Fitted if self.topic.is_dram() && !gpu.is_measured_card() => Grade::Estimated,
            grade => grade,
        };
        if self.topic.is_dram() { grade.max(gpu.dram_fetch().1) } else { grade }
    }

    /// The grade of its value for one access, which also rests on the rule that served the access.
    pub fn grade_for(
        &self,
        gpu: Gpu,
        instruction: Instruction,
        rule: Grade,
        starts_on_sector: bool,
    ) -> Grade {
        // The quad rule was fitted to aligned 4-byte words; published readings of bytes and of
        // shifted words do not fit it.
        if self.sums(Count::QuadSectors) && (instruction.width != 4 || !starts_on_sector) {
            return Grade::Estimated;
        }
        match self.topic {
            Topic::Requests | Topic::RequestedThroughput => self.grade(gpu),
            _ => self.grade(gpu).max(rule),
        }
    }
}
