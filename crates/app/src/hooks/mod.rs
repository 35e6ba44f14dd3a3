//! The page's ties to time and to the browser, one hook a file.

mod canvas;
mod clicker;
mod history;
mod inputs;
mod launch;
mod media;
mod messages;
mod opened;
mod playback;
mod settled;
mod shortcuts;
mod shown;

pub use canvas::*;
pub use history::*;
pub use inputs::*;
pub use launch::*;
pub use media::*;
pub use opened::*;
pub use playback::*;
pub use settled::*;
pub use shown::*;
