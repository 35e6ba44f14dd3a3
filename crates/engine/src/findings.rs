//! What a kernel's launch takes, and what each of its loads and stores has to do with that.

use std::cmp::Reverse;

use cuda::Site;
use model::{Count, Limit, Op, Shape, Space, Tally};
use scenario::{Problem, Scenario, Selection};

use crate::diagnosis::{Observed, Suspect};
use crate::harm::harms;
use crate::kernel::call_of;
use crate::{
    Assumption, BoundKernel, Cost, Dependence, Diagnosis, Evidence, Grain, Harm, LaunchCounts,
    LaunchNote, Misalignment, Quality, SiteCounts, Surveyed, SurveyedLaunch, Timed, Warning,
    assumptions, dependences, dropped, estimate, is_brief, notes, survey, survey_launches,
};

/// Atomics contend once they update each of their bytes this many times.
const CONTENDED: u64 = 16;
/// Too few blocks are named once they account for this share of the loss.
const FEW_BLOCKS: f64 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Its place among the kernel's sites.
    pub number: usize,
    pub site: Site,
    /// None if no warp has come to it.
    pub counts: Option<SiteCounts>,
    /// What its first requests would count, if the compiler drops it for having no effect.
    pub if_issued: Option<Tally>,
    /// The unit in which this GPU serves it.
    pub grain: Grain,
    pub evidence: Evidence,
    /// Both are none if it is at or near its ideal.
    pub harm: Option<Harm>,
    pub diagnosis: Option<Diagnosis>,
    /// The later sites that are parts of the same fault, as the fields of one struct are. Its harm
    /// includes theirs.
    pub parts: Vec<usize>,
}

impl Finding {
    pub fn cost(&self) -> Option<Cost> {
        self.counts.as_ref().map(SiteCounts::cost)
    }

    /// Waste that is harmless is neither good nor wasteful.
    pub fn quality(&self) -> Quality {
        match self.harm {
            Some(Harm::Costs { .. } | Harm::Masked) => Quality::Wasteful,
            None if self.counts.is_some() => Quality::Good,
            Some(Harm::Harmless(_)) | None => Quality::Neutral,
        }
    }

    /// Its share of the time that the launch loses.
    pub fn share(&self) -> f64 {
        match self.harm {
            Some(Harm::Costs { share, .. }) => share,
            _ => 0.0,
        }
    }

    /// What shows it in the picture: the warp and the iteration that pay the most for it.
    pub fn selection(&self) -> Selection {
        match &self.counts {
            Some(counts) => counts.costliest.selection(),
            None => Selection { site: Some(self.number), ..Selection::default() },
        }
    }

    fn take_in(&mut self, part: &Self) {
        self.parts.push(part.number);
        if let Some(Harm::Costs { share, seconds }) = &mut self.harm
            && let Some(Harm::Costs { share: its_share, seconds: its_seconds }) = part.harm
        {
            *share += its_share;
            *seconds += its_seconds;
        }
    }

    fn is_part_of(&self, first: &Self) -> bool {
        let has_parts = matches!(
            self.diagnosis,
            Some(
                Diagnosis::Fields(_)
                    | Diagnosis::NarrowWords
                    | Diagnosis::Misaligned(Misalignment::Halo)
            )
        );
        has_parts
            && self.diagnosis == first.diagnosis
            && self.site.array_id == first.site.array_id
            && self.site.op == first.site.op
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    pub kernel: String,
    pub template: Vec<String>,
    pub shape: Shape,
    pub timed: Timed,
    /// The gravest first.
    pub warnings: Vec<Warning>,
    pub notes: Vec<LaunchNote>,
    /// What the input does not say, and those of its choices that decide the verdict.
    pub assumed: Vec<Assumption>,
    pub dependences: Vec<Dependence>,
    /// In the order of the source.
    pub all: Vec<Finding>,
    /// The file's other kernels, and some of this kernel's other launches, the worst first.
    pub others: Vec<Surveyed>,
    pub other_launches: Vec<SurveyedLaunch>,
    /// How many times the host code launches it.
    pub launches: usize,
}

impl Findings {
    pub fn of(scenario: &Scenario, counts: &LaunchCounts) -> Result<Self, Problem> {
        let kernel = BoundKernel::of(scenario)?;
        let timed = Timed::of(scenario, counts)?;
        let mut others = survey(scenario);
        others.retain(|other| other.name != kernel.info.name);
        let call = call_of(scenario, &kernel.info)?;
        let mut other_launches = survey_launches(scenario);
        other_launches.retain(|other| Some(other.call) != call);
        let all = each_finding(scenario, &kernel, counts, &timed);
        let mut warnings = notes::warnings(scenario, &kernel, counts);
        warnings.retain(|warning| matters(warning, &timed, &all));
        Ok(Self {
            all,
            notes: notes::notes(scenario, &kernel),
            dependences: dependences(scenario),
            assumed: assumptions(scenario),
            launches: kernel.info.launches.len(),
            shape: kernel.shape,
            template: kernel.template,
            kernel: kernel.info.name,
            timed,
            warnings,
            others,
            other_launches,
        })
    }

    /// The sites that some warp has come to.
    pub fn reached(&self) -> impl Iterator<Item = &Finding> {
        self.all.iter().filter(|finding| finding.counts.is_some())
    }

    /// The first part of the fault that a site belongs to, which speaks for all of it.
    pub fn leader_of(&self, site: usize) -> Option<&Finding> {
        self.all.iter().find(|finding| finding.parts.contains(&site)).or(self.all.get(site))
    }

    /// One finding for each fault and each other site, by the time that it loses.
    pub fn worst_first(&self) -> Vec<&Finding> {
        let is_part = |number: usize| self.all.iter().any(|it| it.parts.contains(&number));
        let mut ranked: Vec<&Finding> = self.all.iter().filter(|it| !is_part(it.number)).collect();
        ranked.sort_by_key(|it| {
            Reverse((it.quality() == Quality::Wasteful, it.cost().map(Cost::excess_bytes)))
        });
        ranked.sort_by(|a, b| b.share().total_cmp(&a.share()));
        ranked
    }
}

/// Whether a warning is about something that takes time here. Repeated work is a mistake anyway.
fn matters(warning: &Warning, timed: &Timed, all: &[Finding]) -> bool {
    let time = &timed.time;
    match warning {
        Warning::Redundant { .. } | Warning::ShortBlock { .. } => true,
        Warning::IdleThreads { .. } => !is_brief(time) && time.limit != Limit::Dram,
        Warning::Reuse { .. } => {
            // An uncoalesced access is to be put right first, unless a tile is its cure too.
            let comes_first = |it: &Finding| {
                it.share() > 0.5 && !matches!(it.diagnosis, Some(Diagnosis::Broadcast { .. }))
            };
            let would_help = matches!(time.limit, Limit::L1 | Limit::L2 | Limit::Latency);
            would_help && !is_brief(time) && !all.iter().any(comes_first)
        }
        Warning::FewBlocks { .. } => timed.slowdown().is_some() && time.shape.share > FEW_BLOCKS,
    }
}

fn each_finding(
    scenario: &Scenario,
    kernel: &BoundKernel,
    counts: &LaunchCounts,
    timed: &Timed,
) -> Vec<Finding> {
    let gpu = scenario.gpu;
    let sites = &kernel.program.sites;
    let if_issued = dropped::if_issued(scenario, kernel);
    let mut all: Vec<Finding> = Vec::new();
    for (number, harm) in harms(&timed.time, counts, sites).into_iter().enumerate() {
        let counted = counts.site(number);
        let dropped = if_issued.get(number).copied().flatten();
        let instruction = counted.map(|it| it.costliest_request.instruction);
        let instruction = instruction.or(dropped.map(|(instruction, _)| instruction));
        let rule = instruction.map(|it| Evidence::of_rule(gpu, it));
        let finding = Finding {
            number,
            site: sites[number].clone(),
            counts: counted.cloned(),
            if_issued: dropped.map(|(_, tally)| tally),
            grain: instruction.map_or(Grain::Sector, |it| Grain::of(gpu, it)),
            evidence: rule.map_or(Evidence::COMPILER, |rule| rule.and(Evidence::COMPILER)),
            diagnosis: harm.and_then(|_| diagnose(scenario, kernel, counts, number)),
            harm,
            parts: Vec::new(),
        };
        if let Some(first) = all.iter_mut().find(|first| finding.is_part_of(first)) {
            first.take_in(&finding);
        }
        all.push(finding);
    }
    all
}

fn diagnose(
    scenario: &Scenario,
    kernel: &BoundKernel,
    counts: &LaunchCounts,
    number: usize,
) -> Option<Diagnosis> {
    let counted = counts.site(number)?;
    let sites = &kernel.program.sites;
    let site = &sites[number];
    let is_atomic = matches!(site.op, Op::Atomic | Op::Reduction);
    let load = counts.load.clone().or_else(|| estimate(scenario).ok()?.load)?;
    let extent = &load.sites.get(number)?.as_ref()?.extent;
    let is_reused = counted.tally[Count::Asked] >= CONTENDED * (extent.end - extent.start);
    let is_wasteful = counted.cost().quality() == Quality::Wasteful;
    if is_atomic && is_reused && !(is_wasteful && site.space == Space::Shared) {
        return Some(Diagnosis::Contention);
    }
    if !is_wasteful {
        return Some(Diagnosis::SmallPieces);
    }
    let suspect = Suspect {
        gpu: scenario.gpu,
        shape: kernel.shape,
        sites,
        array: kernel.program.arrays().get(site.array_id)?,
        arguments: &kernel.whole_arguments(),
        request: &counted.costliest_request,
        position: counted.costliest,
        observed: &Observed::of(scenario, counted.costliest.place.block),
    };
    Some(suspect.diagnose())
}
