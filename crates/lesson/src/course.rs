//! The course as one lecture: its running order, and where a clicker goes from each slide.

use std::sync::Arc;

use crate::{Lesson, lessons};

/// A lesson's place in the lecture.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub lesson: &'static Arc<Lesson>,
    /// The minute at which it starts, from 0.
    pub start: u32,
    pub minutes: u32,
}

/// The built-in lessons that say how long they take.
pub fn running_order() -> Vec<Slot> {
    let mut slots: Vec<Slot> = Vec::new();
    for lesson in lessons() {
        if let Some(minutes) = lesson.minutes {
            slots.push(Slot { lesson, start: slots.last().map_or(0, Slot::end), minutes });
        }
    }
    slots
}

impl Slot {
    pub fn of(lesson: &Lesson) -> Option<Self> {
        running_order().into_iter().find(|slot| **slot.lesson == *lesson)
    }

    pub fn end(&self) -> u32 {
        self.start + self.minutes
    }

    /// The minute at which a lecturer who is on time reaches a page.
    pub fn minute_of(&self, page: usize) -> u32 {
        self.start + self.minutes * page as u32 / self.lesson.pages.len() as u32
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Slide {
    RunningOrder,
    /// A lesson's page, from 0.
    Page(Arc<Lesson>, usize),
}

impl Slide {
    /// The slide after this one or before it. The lessons of the course follow one another, and
    /// any other lesson is a deck by itself.
    pub fn turn(&self, forward: bool) -> Option<Self> {
        let pages = |lesson: &Arc<Lesson>| -> Vec<Self> {
            (0..lesson.pages.len()).map(|page| Self::Page(lesson.clone(), page)).collect()
        };
        let deck = match self {
            Self::Page(lesson, _) if Slot::of(lesson).is_none() => pages(lesson),
            _ => {
                let course = running_order().into_iter().flat_map(|slot| pages(slot.lesson));
                [Self::RunningOrder].into_iter().chain(course).collect()
            }
        };
        let at = deck.iter().position(|slide| slide == self)?;
        deck.get(if forward { at + 1 } else { at.checked_sub(1)? }).cloned()
    }
}
