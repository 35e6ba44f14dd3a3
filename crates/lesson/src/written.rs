//! Lessons that are not built in. Their text may come from anyone, and so has limits.

use std::cell::RefCell;
use std::sync::Arc;

use scenario::{LessonSource, View, link_text};
use words::{capacity, counted};

use crate::parse::lines;
use crate::{Fault, Lesson, Page};

pub const MAX_LESSON_BYTES: usize = 128 << 10;
pub const MAX_PAGES: usize = 100;
const MAX_LINES: usize = 5000;
/// Items in any one list of a page.
const MAX_ITEMS: usize = 16;

/// What a new lesson starts as.
pub const STARTER: &str = include_str!("starter.txt");

/// What messages call a lesson that has no file.
const NAME: &str = "The lesson";

type Reading = Result<Arc<Lesson>, Fault>;

thread_local! {
    /// Every redraw asks for the lesson on show.
    static LATEST: RefCell<Option<(Arc<str>, Reading)>> = const { RefCell::new(None) };
}

/// Reads a lesson from a link, a file or the editor.
pub fn written(text: &Arc<str>) -> Reading {
    LATEST.with_borrow_mut(|latest| {
        latest.take_if(|(known, _)| known != text);
        latest.get_or_insert_with(|| (text.clone(), read(text))).1.clone()
    })
}

/// Refuses a text that is too long to be read, or to be coloured in the editor.
pub fn check_size(text: &str) -> Result<(), Fault> {
    let allowed = &text[..text.floor_char_boundary(MAX_LESSON_BYTES)];
    let line = lines(allowed).take(MAX_LINES + 1).count();
    if allowed.len() == text.len() && line <= MAX_LINES {
        return Ok(());
    }
    let bytes = capacity(MAX_LESSON_BYTES as u64);
    let lines = counted(MAX_LINES as u64, "line");
    let problem = format!("A lesson has at most {bytes} of text, in {lines}.");
    Err(Fault { file: NAME.into(), line, problem: Box::new(problem.into()) })
}

/// The title of a lesson that may not be fit to read.
pub fn title_of(text: &str) -> &str {
    let title = lines(text).find_map(|line| line.trim_start().strip_prefix("# "));
    title.map_or("A lesson with no title", str::trim)
}

fn read(text: &Arc<str>) -> Reading {
    check_size(text)?;
    let lesson = Lesson::parse(NAME, text)?;
    if let Some(page) = lesson.pages.get(MAX_PAGES) {
        return Err(lesson.fault(page.line, format!("A lesson has at most {MAX_PAGES} pages.")));
    }
    if let Some(page) = lesson.pages.iter().find(|page| is_crowded(page)) {
        let lists = "figures, controls, counters and choices";
        return Err(
            lesson.fault(page.line, format!("A page has at most {MAX_ITEMS} each of {lists}."))
        );
    }
    let view = View {
        page: scenario::Page::Lessons,
        lesson: Some(LessonSource::Written(text.clone())),
        ..View::default()
    };
    Ok(Arc::new(Lesson {
        // No built-in lesson's id has a space. A corrected copy keeps its title, and so its record.
        id: format!("written {}", lesson.title),
        written_link: Some(link_text(&view)),
        ..lesson
    }))
}

fn is_crowded(page: &Page) -> bool {
    let Page { figures, controls, counters, choices, guesses, .. } = page;
    // The answer joins the guesses in the students' copy.
    let lengths = [figures.len(), controls.len(), counters.len(), choices.len(), guesses.len() + 1];
    lengths.iter().any(|&length| length > MAX_ITEMS)
}
