//! Charts, comparisons, the caches and latency figures, and the sheets that they are exported on.

mod caches;
mod charts;
mod common;
mod comparisons;
mod latency;
mod limits;
mod sheets;
