//! Classic kernels, before and after their fixes.

use crate::{Kernel, Scenario};

#[derive(Debug, PartialEq)]
pub struct Example {
    pub title: &'static str,
    pub source: &'static str,
    /// What its launch took on an H100 SXM: the median of three, by Nsight Compute, with the
    /// caches flushed and the clocks unlocked. A change to the source needs a new measurement.
    pub h100_microseconds: f64,
    /// The contents of the array called `index`, where they matter.
    index: Option<&'static str>,
}

impl Example {
    /// This example on a scenario's GPU.
    pub fn on(&self, scenario: &Scenario) -> Scenario {
        let data = self.index.map(|contents| ("index", contents)).into_iter().collect();
        scenario.running(Kernel { data, ..Kernel::new(self.source) })
    }

    /// The example whose source this kernel still has.
    pub fn of(kernel: &Kernel) -> Option<&'static Self> {
        let same_source = || GALLERY.iter().filter(|example| example.source == kernel.source);
        let same_data = same_source().find(|example| example.index == kernel.data.get("index"));
        same_data.or_else(|| same_source().next())
    }
}

macro_rules! example {
    ($title:literal, $file:literal, $microseconds:literal, $index:expr) => {
        Example {
            title: $title,
            source: include_str!(concat!("../gallery/", $file, ".cu")),
            h100_microseconds: $microseconds,
            index: $index,
        }
    };
}

pub const GALLERY: &[Example] = &[
    example!("Transpose: naive", "transpose-naive", 296.4, None),
    example!("Transpose: through a tile", "transpose-tiled", 88.2, None),
    example!("Transpose: with the tile padded", "transpose-padded", 43.6, None),
    example!("Copy: a chunk for each thread", "copy-chunked", 225.7, None),
    example!("Copy: a grid-stride loop", "copy-grid-stride", 51.7, None),
    example!("Matrix multiply: rows on x", "matmul-rows", 553.9, None),
    example!("Matrix multiply: columns on x", "matmul-columns", 54.0, None),
    example!("Matrix multiply: through tiles", "matmul-tiled", 42.0, None),
    example!("Reduction: interleaved", "reduce-interleaved", 47.9, None),
    example!("Reduction: sequential", "reduce-sequential", 38.0, None),
    example!("Stencil: ragged rows", "stencil-ragged", 62.9, None),
    example!("Stencil: pitched rows", "stencil-pitched", 62.8, None),
    example!("Particles: array of structs", "particles-structs", 63.9, None),
    example!("Particles: struct of arrays", "particles-arrays", 15.7, None),
    example!("Gather: shuffled indices", "gather", 389.2, Some("shuffled")),
    example!("Gather: sorted indices", "gather", 90.3, Some("identity")),
    example!("Histogram: global bins", "histogram-global", 1085.2, Some("shuffled")),
    example!("Histogram: shared bins", "histogram-shared", 18.2, Some("shuffled")),
];
