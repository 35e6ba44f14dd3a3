//! Type, and how much room it takes. Widths are generous estimates, since the reader's own fonts
//! draw it.

use crate::{Ink, Point, Rect, rect};

/// No figure sets type smaller than this: it drops detail first. A slide or a large screen enlarges
/// the whole drawing, by 4/3 at 720p, which makes it 16 px.
pub const SMALLEST_TYPE: f32 = 12.0;
/// The font size of a page's box at which its figure is drawn pixel for pixel.
pub const PLAIN_FONT_PX: f32 = 14.0;

/// The distance between lines, as a share of the type size.
const LINE_HEIGHT: f32 = 1.36;
/// The height that a line's letters take, as a share of the type size.
const INK_HEIGHT: f32 = 0.9;
const MONO_ADVANCE: f32 = 0.61;
const BOLD_WIDENING: f32 = 1.04;
/// No figure has room for more letters than this on one line.
const LONGEST_LINE: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f32,
    pub ink: Ink,
    pub anchor: Anchor,
    pub bold: bool,
    pub mono: bool,
}

pub const fn font(size: f32, ink: Ink) -> Font {
    Font { size, ink, anchor: Anchor::Start, bold: false, mono: false }
}

/// A letter's width in proportional type, as a share of the type size.
fn advance(letter: char) -> f32 {
    match letter {
        'i' | 'l' | 'j' | '.' | ',' | ':' | ';' | '\'' | ' ' | '·' => 0.29,
        't' | 'f' | 'r' | '(' | ')' | '-' => 0.4,
        'm' | 'w' | 'M' | 'W' | '%' => 0.9,
        'a'..='z' => 0.58,
        _ => 0.64,
    }
}

impl Font {
    pub const fn middle(self) -> Self {
        Self { anchor: Anchor::Middle, ..self }
    }

    pub const fn end(self) -> Self {
        Self { anchor: Anchor::End, ..self }
    }

    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub const fn mono(self) -> Self {
        Self { mono: true, ..self }
    }

    pub const fn inked(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    pub fn line_height(&self) -> f32 {
        self.size * LINE_HEIGHT
    }

    pub fn width(&self, text: &str) -> f32 {
        if self.mono {
            return text.chars().count() as f32 * MONO_ADVANCE * self.size;
        }
        let regular = text.chars().map(advance).sum::<f32>() * self.size;
        if self.bold { regular * BOLD_WIDENING } else { regular }
    }

    /// The room that text takes when its anchor is at `x` and its middle at `y`.
    pub fn bounds(&self, (x, y): Point, text: &str) -> Rect {
        let width = self.width(text);
        let height = self.size * INK_HEIGHT;
        let left = match self.anchor {
            Anchor::Start => x,
            Anchor::Middle => x - width / 2.0,
            Anchor::End => x - width,
        };
        rect(left, y - height / 2.0, width, height)
    }

    /// The first of some wordings that fits.
    pub fn fitting<'a>(&self, room: f32, wordings: &'a [impl AsRef<str>]) -> Option<&'a str> {
        wordings.iter().map(AsRef::as_ref).find(|text| self.width(text) <= room)
    }

    /// Text cut short with an ellipsis in its middle, where long counter names differ least.
    pub fn clipped(&self, room: f32, text: &str) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let letters: Vec<char> = text.chars().take(LONGEST_LINE).collect();
        let keeping = |count: usize| -> String {
            let head = count * 2 / 5;
            let tail = &letters[letters.len() - (count - head)..];
            letters[..head].iter().chain(&['…']).chain(tail).collect()
        };
        (0..letters.len())
            .rev()
            .map(keeping)
            .find(|cut| self.width(cut) <= room)
            .unwrap_or_default()
    }

    /// Text broken into lines at its spaces.
    pub fn wrap(&self, room: f32, text: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.width(" ") + self.width(word) <= room => {
                    line.push(' ');
                    line.push_str(word);
                }
                _ => lines.push(self.clipped(room, word)),
            }
        }
        lines
    }
}
