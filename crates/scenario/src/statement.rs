//! An access as one line of code, for captions.

use crate::words::op_name;
use crate::{Kernel, Pairs, Scenario};

impl Scenario {
    /// The access with the values of its names; for a kernel, the load or store at `site`.
    pub fn statement(&self, site: Option<usize>) -> String {
        if self.source.is_none() {
            return with_values(self.code().join(" "), &self.args);
        }
        let Ok(kernel) = Kernel::of(self) else { return String::new() };
        let Some(site) = kernel.program.sites.get(site.unwrap_or(0)) else { return String::new() };
        format!("{}, line {}: {} {}", kernel.info.name, site.line, op_name(site.op), site.text)
    }
}

fn with_values(mut text: String, names: &Pairs) -> String {
    for (at, (name, value)) in names.iter().enumerate() {
        text.extend([if at == 0 { " with " } else { ", " }, name, " = ", value]);
    }
    text
}
