pub fn built_in(_: &str) -> Option<()> {
    None
}
