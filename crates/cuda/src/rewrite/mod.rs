//! Rewriting a kernel in its author's own text.

mod relaunch;

pub use self::relaunch::Relaunch;

/// Text that takes the place of some bytes of the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub range: std::ops::Range<usize>,
    pub text: String,
}
