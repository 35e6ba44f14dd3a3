//! Readings from an H100, to draw over the model's lines.

use model::{CacheMode, Op, Space};
use scenario::{Metric, Pattern, Scenario};

/// Width, stride, offset, useful GB/s, and sectors per request at L1, L2 and DRAM.
const TABLE: &str = include_str!("../../data/h100-bandwidth.csv");

/// Columns, counted from the one after the offset.
const USEFUL_RATE: usize = 0;
const L1_SECTORS: usize = 1;
const DRAM_SECTORS: usize = 3;

/// What the H100 showed for this very access, if it was measured.
pub(super) fn reading(scenario: &Scenario, metric: Metric) -> Option<f64> {
    let column = match metric {
        Metric::Ceiling | Metric::Bandwidth => USEFUL_RATE,
        Metric::Transactions => L1_SECTORS,
        Metric::Dram => DRAM_SECTORS,
        Metric::Moved | Metric::Efficiency | Metric::Time | Metric::Counter(_) => return None,
    };
    let access = scenario.access()?;
    let Pattern::Strided { stride, offset } = access.pattern else { return None };
    let is_plain_load = access.op == Op::Load
        && access.space == Space::Global
        && scenario.cache == CacheMode::Default
        && access.element.size == access.element.align;
    let is_whole_warp = access.idle == 0 && access.guard().is_none();
    if !(scenario.gpu.is_measured_card() && is_plain_load && is_whole_warp) {
        return None;
    }
    let key = format!("{},{stride},{offset},", access.element.size);
    TABLE.lines().find_map(|row| row.strip_prefix(&key))?.split(',').nth(column)?.parse().ok()
}
