//! Classic kernels, before and after their fixes.

use crate::{Kernel, Scenario};

#[derive(Debug, PartialEq)]
pub struct Example {
    pub title: &'static str,
    pub source: &'static str,
    /// What its launch took on an H100.
    pub h100_microseconds: Option<f64>,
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
    ($title:literal, $file:literal, $index:expr) => {
        Example {
            title: $title,
            source: include_str!(concat!("../gallery/", $file, ".cu")),
            h100_microseconds: None,
            index: $index,
        }
    };
}

pub const GALLERY: &[Example] = &[
    example!("Transpose: naive", "transpose-naive", None),
    example!("Transpose: through a tile", "transpose-tiled", None),
    example!("Transpose: with the tile padded", "transpose-padded", None),
    example!("Copy: a chunk for each thread", "copy-chunked", None),
    example!("Copy: a grid-stride loop", "copy-grid-stride", None),
    example!("Matrix multiply: rows on x", "matmul-rows", None),
    example!("Matrix multiply: columns on x", "matmul-columns", None),
    example!("Matrix multiply: through tiles", "matmul-tiled", None),
    example!("Reduction: interleaved", "reduce-interleaved", None),
    example!("Reduction: sequential", "reduce-sequential", None),
    example!("Stencil: ragged rows", "stencil-ragged", None),
    example!("Stencil: pitched rows", "stencil-pitched", None),
    example!("Particles: array of structs", "particles-structs", None),
    example!("Particles: struct of arrays", "particles-arrays", None),
    example!("Gather: shuffled indices", "gather", Some("shuffled")),
    example!("Gather: sorted indices", "gather", Some("identity")),
    example!("Histogram: global bins", "histogram-global", Some("shuffled")),
    example!("Histogram: shared bins", "histogram-shared", Some("shuffled")),
];
