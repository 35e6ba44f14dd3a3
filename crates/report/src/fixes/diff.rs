//! Edits as whole lines taken out and put in.

use std::ops::Range;

use cuda::rewrite::{TextEdit, apply_edits};

/// Lines keep their endings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    /// The lines of the source that go, from 0.
    pub removed: Range<usize>,
    pub added: Vec<String>,
}

pub fn hunks(source: &str, edits: &[TextEdit]) -> Vec<Hunk> {
    let mut edits = edits.to_vec();
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let line_start = |at: usize| source[..at].rfind('\n').map_or(0, |end| end + 1);
    let line_end = |at: usize| source[at..].find('\n').map_or(source.len(), |end| at + end + 1);

    // Edits on one line, or on lines that follow each other, are one change.
    let mut groups: Vec<(Range<usize>, Vec<TextEdit>)> = Vec::new();
    for edit in edits {
        let lines = line_start(edit.range.start)..line_end(edit.range.end);
        match groups.last_mut() {
            Some((bytes, group)) if lines.start <= bytes.end => {
                bytes.end = bytes.end.max(lines.end);
                group.push(edit);
            }
            _ => groups.push((lines, vec![edit])),
        }
    }
    groups.into_iter().filter_map(|(bytes, edits)| hunk(source, bytes, edits)).collect()
}

fn hunk(source: &str, bytes: Range<usize>, mut edits: Vec<TextEdit>) -> Option<Hunk> {
    for edit in &mut edits {
        edit.range = edit.range.start - bytes.start..edit.range.end - bytes.start;
    }
    let before = &source[bytes.clone()];
    let after = apply_edits(before, &edits)?;
    let [old, new] = [before, &after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = ends.take_while(|(old, new)| old == new).count();
    let first = source[..bytes.start].matches('\n').count();
    (before != after).then(|| Hunk {
        removed: first + head..first + old.len() - tail,
        added: new[head..new.len() - tail].iter().map(|&line| line.to_owned()).collect(),
    })
}
