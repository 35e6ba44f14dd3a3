//! Changes to a text.

use std::ops::Range;

use ir::Span;

/// Text that takes the place of some bytes of the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub range: Range<usize>,
    pub text: String,
}

impl TextEdit {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub(super) fn replace(span: Span, text: impl Into<String>) -> Self {
        Self::new(span.range(), text)
    }

    pub(super) fn insert(at: u32, text: impl Into<String>) -> Self {
        Self::new(at as usize..at as usize, text)
    }

    pub(super) fn covers(&self, span: Span) -> bool {
        self.range.start <= span.start as usize && span.end as usize <= self.range.end
    }
}

/// The source after the edits, unless two of them overlap. New lines end as the source's do.
pub fn apply_edits(source: &str, edits: &[TextEdit]) -> Option<String> {
    let newline = if source.contains("\r\n") { "\r\n" } else { "\n" };
    let native = |edit: &TextEdit| TextEdit {
        range: edit.range.clone(),
        text: edit.text.replace("\r\n", "\n").replace('\n', newline),
    };
    edited(source, 0..source.len(), &edits.iter().map(native).collect::<Vec<_>>())
}

/// A part of the source after those of the edits that lie in it, unless two of them overlap.
pub fn edited(source: &str, part: Range<usize>, edits: &[TextEdit]) -> Option<String> {
    let is_inside = |edit: &&TextEdit| part.start <= edit.range.start && edit.range.end <= part.end;
    let mut edits: Vec<&TextEdit> = edits.iter().filter(is_inside).collect();
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    // A macro that uses its argument twice leads to the same edit twice.
    edits.dedup();
    let mut result = String::new();
    let mut copied = part.start;
    for edit in edits {
        result += source.get(copied..edit.range.start)?;
        result += &edit.text;
        copied = edit.range.end;
    }
    Some(result + source.get(copied..part.end)?)
}

/// The space that the line with this byte starts with.
pub(super) fn indent_at(source: &str, at: u32) -> &str {
    let before = source.get(..at as usize).unwrap_or_default();
    let line = &source[before.rfind('\n').map_or(0, |end| end + 1)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Takes out a statement, with its line if it has that to itself.
pub(super) fn removal(source: &str, span: Span) -> TextEdit {
    let before = source.get(..span.start as usize).unwrap_or_default();
    let after = source.get(span.end as usize..).unwrap_or_default();
    let start = before.trim_end_matches([' ', '\t']);
    let rest = after.split_inclusive('\n').next().unwrap_or_default();
    let is_alone =
        start.ends_with('\n') && (rest.trim().is_empty() || rest.trim().starts_with("//"));
    let end = span.end as usize + if is_alone { rest.len() } else { 0 };
    TextEdit { range: start.len()..end, text: String::new() }
}

/// Lines of code moved from one indentation to another. The first is taken to have none.
pub(super) fn reindented(code: &str, from: &str, to: &str) -> String {
    let line = |line: &str| match line.trim_end() {
        "" => String::new(),
        line => format!("{to}{}", line.strip_prefix(from).unwrap_or(line)),
    };
    code.trim().lines().map(line).collect::<Vec<_>>().join("\n")
}

/// An expression in a form that any operator can take.
pub(super) fn operand(text: &str) -> String {
    let mut depth = 0;
    let is_simple = text.chars().all(|letter| {
        depth += i32::from("([".contains(letter)) - i32::from(")]".contains(letter));
        depth > 0 || letter.is_alphanumeric() || "_.)]".contains(letter)
    });
    if is_simple { text.to_owned() } else { format!("({text})") }
}
