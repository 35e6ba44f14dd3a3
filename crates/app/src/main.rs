//! The page: one store, one reducer, and views that are functions of them.

mod app;
mod browser;
mod components;
mod dialogs;
mod hooks;
mod shell;
mod store;
mod views;

fn main() {
    browser::crash::report_panics();
    if let Some(root) = gloo::utils::document().get_element_by_id("app") {
        yew::set_custom_panic_hook(std::panic::take_hook());
        yew::Renderer::<shell::Shell>::with_root(root).render();
    }
}
