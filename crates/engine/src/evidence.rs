//! What a number rests on: its grade, and where that comes from.

use model::{Count, Counter, Gpu, Grade, Instruction, Op, source};

/// What was graded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// A rule of the hardware. The number is worked out from it: nobody ran this very access.
    Rule,
    /// The number itself, such as a latency or a card's peak bandwidth.
    Figure,
    /// The model's rules for what a compiler issues, which measured kernels bear out.
    Compiler,
    /// The model's rules for what caches hold, which measured launches bear out.
    Caches,
    /// The time model, whose rates come from microbenchmarks on one card.
    Time,
    /// Something that the model had to suppose.
    Assumption,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evidence {
    pub grade: Grade,
    pub basis: Basis,
    pub source: &'static str,
}

impl Evidence {
    /// What a kernel's counts rest on besides the hardware's rule.
    pub const COMPILER: Self =
        Self { grade: Grade::Fitted, basis: Basis::Compiler, source: source::H100 };
    /// What a launch's hits and misses rest on besides the hardware's rule.
    pub const CACHES: Self =
        Self { grade: Grade::Fitted, basis: Basis::Caches, source: source::H100 };
    /// The sizes of warps, sectors, lines and types.
    pub const DEFINITION: Self =
        Self { grade: Grade::Documented, basis: Basis::Figure, source: source::BEST_PRACTICES };
    pub const ASSUMED: Self =
        Self { grade: Grade::Estimated, basis: Basis::Assumption, source: "" };

    /// The rule that says what this instruction moves on this GPU.
    pub fn of_rule(gpu: Gpu, instruction: Instruction) -> Self {
        let grade = gpu.rule_grade(instruction);
        Self { grade, basis: Basis::Rule, source: gpu.rule_source(instruction) }
    }

    /// A counter's formula, wherever it is read on this GPU.
    pub fn of_formula(gpu: Gpu, counter: &Counter) -> Self {
        Self { grade: counter.grade(gpu), basis: Basis::Rule, source: counter.source }
    }

    /// The card's SMs, caches and peak bandwidth.
    pub fn of_card(gpu: Gpu) -> Self {
        Self { grade: gpu.card_grade(), basis: Basis::Figure, source: source::CARDS }
    }

    /// The wait for one load.
    pub fn of_latency(gpu: Gpu) -> Self {
        let latency = gpu.latency();
        Self { grade: latency.grade, basis: Basis::Figure, source: latency.source }
    }

    /// The bytes that L2 reads from DRAM at a time.
    pub fn of_dram_fetch(gpu: Gpu) -> Self {
        let (_, grade) = gpu.dram_fetch();
        Self { grade, basis: Basis::Rule, source: gpu.dram_fetch_source() }
    }

    /// The DRAM traffic of requests that this rule serves. Behind caches, reads are fitted to
    /// measurements, and when writes leave L2 is an estimate.
    pub fn at_dram(self, gpu: Gpu, op: Op) -> Self {
        let fetched = self.and(Self::of_dram_fetch(gpu));
        match op {
            _ if !gpu.generation().has_caches() => fetched,
            Op::Load => fetched.and(Self::CACHES),
            Op::Store | Op::Reduction | Op::Atomic => fetched.and(Self::ASSUMED),
        }
    }

    /// The evidence for a number that rests on both: the weaker of the two.
    pub fn and(self, other: Self) -> Self {
        if other.weakness() > self.weakness() { other } else { self }
    }

    /// Whether the number deserves a mark beside it: no reading and no document bears it out, or
    /// only a rule fitted to the few readings that others have published.
    pub fn is_doubtful(self) -> bool {
        match self.grade {
            Grade::Measured | Grade::Documented | Grade::Reported => false,
            Grade::Fitted => !matches!(self.basis, Basis::Compiler | Basis::Caches | Basis::Time),
            Grade::Estimated => true,
        }
    }

    fn weakness(self) -> (bool, Grade) {
        (self.is_doubtful(), self.grade)
    }
}

/// Whether a counter's value rests on what the caches hold as warps follow one another.
pub(crate) fn reads_caches(counter: &Counter) -> bool {
    counter.formula.terms().map(|term| term.count).any(Count::depends_on_caches)
}
