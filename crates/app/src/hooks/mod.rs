//! The page's ties to time and to the browser, one hook a file.

mod clicker;
mod deferred;
mod drafts;
mod files;
mod fixes;
mod gradually;
mod history;
mod inputs;
mod launch;
mod media;
mod messages;
mod opened;
mod results;
mod settled;
mod shortcuts;

pub use drafts::use_drafts;
pub use files::{use_drops, use_text_files};
pub use fixes::use_fixes;
pub use gradually::use_gradually;
pub use history::use_history;
pub use inputs::use_inputs;
pub use media::use_media;
pub use opened::use_opened;
pub use results::use_results;
pub use settled::use_settled;
