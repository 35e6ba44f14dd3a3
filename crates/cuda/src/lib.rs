//! Index expressions and CUDA source in; requests out.
//!
//! `syntax` parses, `resolve` says what names and types mean, and `lower` builds a graph with the
//! `ir` crate, which settles what a compiler would issue and writes code for the `vm` crate. `host`
//! interprets the host code to find each kernel's launches. `docs/compiler.md` explains each stage.

mod built_in;
mod diagnostic;
mod files;
mod highlight;
mod host;
mod index;
mod launch;
pub mod limits;
mod lower;
mod number;
pub mod paste;
mod program;
mod ptx;
mod resolve;
pub mod rewrite;
mod site;
mod source;
mod spelling;
mod syntax;
mod template_text;
mod types;

pub use built_in::{TypeLayout, built_in_type, built_in_type_names};
pub use diagnostic::{Cause, Diagnostic, Origin, line_of};
pub use files::{Files, Header};
pub use highlight::{Highlight, highlight};
pub use index::{BoundIndex, Index};
pub use ir::{Effort, Flight, Slope, Stretch, Target};
pub use launch::{Launch, MAX_LAUNCHES};
pub use number::Number;
pub use program::{
    ArrayInfo, Axes, FieldInfo, Flaw, Inputs, Match, Outputs, Parameter, Program, Race, Run,
    ValueProgram, ValueRun,
};
pub use site::{Assumption, Earlier, Site};
pub use source::{KernelInfo, Source, TemplateParameter};
pub use syntax::{Environment, is_toolkit_header};
pub use template_text::split_template_arguments;
pub use vm::{Issued, Pace, Random};
