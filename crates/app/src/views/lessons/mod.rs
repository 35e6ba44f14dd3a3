//! Guided paths with live figures.

pub fn lessons(app: &crate::app::App) -> yew::Html {
    super::explore(app)
}
