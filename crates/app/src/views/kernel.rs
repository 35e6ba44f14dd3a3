pub fn kernel(_: &crate::app::App) -> yew::Html {
    Default::default()
}
