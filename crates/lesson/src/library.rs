//! The lessons that ship with the page, and links into them.

use std::sync::{Arc, OnceLock};

use scenario::{LessonSource, Problem, State, View, names_a_gpu};
use words::quoted;

use crate::{Lesson, changed, written};

/// The name and text of each lesson file, in order of name.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// A page's old lesson and number, and its new ones.
type Move = ((&'static str, usize), (&'static str, usize));

/// Pages that have gone to another lesson. Links to them still open.
const MOVED: &[Move] = &[(("transpose", 7), ("matmul", 3))];

/// Every lesson, or what is wrong with its file.
pub fn library() -> &'static [Result<Arc<Lesson>, Problem>] {
    static ALL: OnceLock<Vec<Result<Arc<Lesson>, Problem>>> = OnceLock::new();
    ALL.get_or_init(|| {
        FILES.iter().map(|(name, text)| Ok(Arc::new(Lesson::parse(name, text)?))).collect()
    })
}

pub fn lessons() -> impl Iterator<Item = &'static Arc<Lesson>> {
    library().iter().flatten()
}

/// The built-in lesson of this name.
pub fn named(id: &str) -> Result<Arc<Lesson>, Problem> {
    lessons().find(|lesson| lesson.id == id).cloned().ok_or_else(|| {
        let guess = model::suggest(id, &mut lessons().map(|lesson| lesson.id.as_str()));
        let advice = guess.map(|id| format!(" Did you mean {id}?")).unwrap_or_default();
        format!("There is no lesson called {}.{advice}", quoted(id)).into()
    })
}

/// The lesson that a view names or holds. The error says why its page cannot be shown.
pub fn find(view: &View) -> Option<Result<Arc<Lesson>, Problem>> {
    let lesson = match view.lesson.as_ref().filter(|_| view.page == scenario::Page::Lessons)? {
        LessonSource::BuiltIn(id) => named(id),
        LessonSource::Written(text) => written(text).map_err(Problem::from),
    };
    Some(lesson.and_then(|lesson| {
        let pages = lesson.pages.len();
        if view.part >= pages {
            return Err(format!("{} ends at page {pages}.", quoted(&lesson.title)).into());
        }
        Ok(lesson)
    }))
}

/// Reads a link and settles it. A link to a lesson's page starts from that page's scenario.
///
/// The links that the page writes always name a GPU. They hold the whole state, and are taken as
/// they are.
pub fn open(link: &str) -> (State, Vec<Problem>) {
    let (mut state, mut problems) = State::from_link(link);
    let view = &state.view;
    let is_asked_for = |&&((id, page), _): &&Move| {
        view.lesson == Some(LessonSource::BuiltIn(id.into())) && view.part + 1 == page
    };
    let moved = MOVED.iter().find(is_asked_for);
    let forward = |state: &mut State| {
        if let Some(&(_, (id, page))) = moved {
            state.view.lesson = Some(LessonSource::BuiltIn(id.into()));
            state.view.part = page - 1;
        }
    };
    forward(&mut state);
    if !names_a_gpu(link)
        && let Some(Ok(lesson)) = find(&state.view)
        && let Ok(start) = lesson.pages[state.view.part].start()
    {
        let then = &lesson.pages[state.view.part].then;
        state = start.clone();
        problems = state.apply(link);
        // A link that reveals the answer shows what a guess would.
        if !state.view.hide
            && !then.is_empty()
            && let Ok(revealed) = changed(start, then)
        {
            state = revealed;
            problems = state.apply(link);
        }
        forward(&mut state);
    }
    problems.extend(engine::settle(&mut state));
    (state, problems)
}
