//! Handing the user a file. The work that has to wait for the browser is in `www/scripts/files.js`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = warpscope)]
extern "C" {
    /// Downloads a text file.
    #[wasm_bindgen(js_name = saveText)]
    pub fn save_text(name: &str, text: &str);

    /// Downloads SVG documents as they are or as PNG: one file, or a ZIP of numbered ones.
    #[wasm_bindgen(js_name = saveSheets)]
    pub fn save_sheets(stem: &str, sheets: &js_sys::Array, png: bool, failed: &JsValue);

    /// Prints SVG documents, one a page.
    #[wasm_bindgen(js_name = printSheets)]
    pub fn print_sheets(sheets: &js_sys::Array);

    /// Downloads the whole product as one file that opens at a link.
    #[wasm_bindgen(js_name = savePage)]
    pub fn save_page(name: &str, link: &str, failed: &JsValue);
}
