//! The link in the address bar.

use gloo::utils::{document_element, window};
use wasm_bindgen::JsValue;

/// The link that the page was opened with. A saved single file carries its own, which the address overrides.
pub fn link() -> String {
    let typed = window().location().hash().ok().filter(|hash| hash.len() > 1);
    typed.or_else(|| document_element().get_attribute("data-link")).unwrap_or_default()
}

/// The page's own address, with another link after the `#`.
pub fn with_link(link: &str) -> String {
    let address = window().location().href().unwrap_or_default();
    format!("{}#{link}", address.split('#').next().unwrap_or_default())
}

/// Writes the link, as a new entry in the history or over the current one.
pub fn write(link: &str, new_entry: bool) {
    let Ok(history) = window().history() else { return };
    let address = with_link(link);
    let _ = match new_entry {
        true => history.push_state_with_url(&JsValue::NULL, "", Some(&address)),
        false => history.replace_state_with_url(&JsValue::NULL, "", Some(&address)),
    };
}
