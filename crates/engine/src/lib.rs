//! A scenario in; traces, launches, sweeps and findings out, as data. `report` puts them in words.
//!
//! [`settle`] checks a state. Either kind of workload then becomes one [`Stream`] of requests,
//! which everything else reads: a [`Job`] counts the whole launch, a [`Scene`] traces one warp, a
//! [`Sweep`] varies it for a chart, and a [`Comparison`] sets it beside others.

mod access;
mod assume;
mod cache_walk;
mod chart;
mod comparison;
mod cost;
pub mod data;
mod demonstration;
mod diagnosis;
mod dram;
mod dropped;
mod estimate;
mod evidence;
mod exhibit;
mod findings;
mod fix;
mod harm;
mod hiding;
mod implied_launch;
mod job;
mod kernel;
mod lanes;
mod launch_counts;
mod notes;
mod outcome;
pub mod profile;
mod readings;
mod recent;
mod sameness;
mod sample;
mod scene;
mod settle;
mod stream;
mod survey;
mod time;
mod timed;
mod timing;
mod warp_requests;
mod warp_trace;

pub use access::index_names;
pub use assume::{Assumption, Contents, Dependence, Reason, Role, assumptions, dependences};
pub use cache_walk::{CacheWalk, Visit};
pub use chart::{Series, Sweep, axes, measure, position_on};
pub use comparison::{Comparison, Judgement, Lineup, Side, Yardstick, costs_by_generation};
pub use cost::{Cost, CostUnit, Grain, Quality, transactions_are_sectors};
pub use demonstration::demonstration;
pub use diagnosis::{BankPattern, Diagnosis, Fields, Misalignment, Padding, Step};
pub use dram::{Burst, BurstWord, Bursts, DramStep};
pub use estimate::{Budget, Estimate, estimate, estimate_fuel, estimate_within};
pub use evidence::{Basis, Evidence};
pub use exhibit::{Content, Exhibit, Subject, before_and_after, data_of_sides};
pub use findings::{Finding, Findings};
pub use fix::{Change, Fix, FixKind, FixSearch, fixes};
pub use harm::{Excuse, Harm, SLOW, is_brief};
pub use hiding::Hiding;
pub use implied_launch::{running, whole_launch};
pub use job::Job;
pub use kernel::{
    BoundKernel, LaunchPart, Missing, Override, Provenance, chosen_kernel, parsed, pinned,
    unassuming,
};
pub use lanes::{array_address, lane_addresses, with_lane_at};
pub use launch_counts::{LaunchCounts, SiteCounts};
pub use notes::{LaunchNote, Warning};
pub use outcome::{Beat, Outcome, wanted_bytes};
pub use readings::Readings;
pub use sameness::{Doubt, Flaw, Mismatch, Sameness, same_values, same_values_as_launched};
pub use scene::{Progress, Scene, Viewpoint};
pub use settle::{drop_unused_values, settle, settle_edit, settle_strictly};
pub use stream::{Issue, Stream};
pub use survey::{
    Glance, Surveyed, SurveyedLaunch, chosen_launch, survey, survey_launches, worst_kernel,
};
pub use time::Time;
pub use timed::{BeforeAfter, Measured, PairTimes, Timed};
pub use timing::{DerivedFigure, DramRate, Level, Quantity, Tap, latencies, peak, speeds};
pub use warp_requests::{Position, SourceSite, WarpRequests};
pub use warp_trace::WarpTrace;
