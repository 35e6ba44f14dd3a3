//! The lessons that ship with the page, and links into them.

use std::sync::OnceLock;

use scenario::{Problem, State, View, names_a_gpu};
use words::quoted;

use crate::Lesson;

/// The name and text of each lesson file, in order of name.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Every lesson, or what is wrong with its file.
pub fn library() -> &'static [Result<Lesson, Problem>] {
    static ALL: OnceLock<Vec<Result<Lesson, Problem>>> = OnceLock::new();
    ALL.get_or_init(|| FILES.iter().map(|(name, text)| Ok(Lesson::parse(name, text)?)).collect())
}

pub fn lessons() -> impl Iterator<Item = &'static Lesson> {
    library().iter().flatten()
}

/// The lesson that a view names. The error says why its page cannot be shown.
pub fn find(view: &View) -> Option<Result<&'static Lesson, Problem>> {
    let id = view.lesson.as_deref().filter(|_| view.page == scenario::Page::Lessons)?;
    Some(match lessons().find(|lesson| lesson.id == id) {
        Some(lesson) if view.part < lesson.pages.len() => Ok(lesson),
        Some(lesson) => {
            Err(format!("{} ends at page {}.", quoted(&lesson.title), lesson.pages.len()).into())
        }
        None => {
            let guess = model::suggest(id, &mut lessons().map(|lesson| lesson.id.as_str()));
            let advice = guess.map(|id| format!(" Did you mean {id}?")).unwrap_or_default();
            Err(format!("There is no lesson called {}.{advice}", quoted(id)).into())
        }
    })
}

/// Reads a link and settles it. A link to a lesson's page starts from that page's scenario.
///
/// The links that the page writes always name a GPU. They hold the whole state, and are taken as
/// they are.
pub fn open(link: &str) -> (State, Vec<Problem>) {
    let (mut state, mut problems) = State::from_link(link);
    if !names_a_gpu(link)
        && let Some(Ok(lesson)) = find(&state.view)
        && let Ok(start) = lesson.pages[state.view.part].start()
    {
        state = start;
        problems = state.apply(link);
    }
    problems.extend(engine::settle(&mut state));
    (state, problems)
}
