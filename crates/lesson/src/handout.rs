//! The students' copy of a lesson: its text with no answers, reasons or solutions.

use std::collections::{BTreeMap, BTreeSet};

use crate::parse::lines;
use crate::{Lesson, Prose, Span};

impl Lesson {
    /// Takes each page's choices, as [`marked_up`] writes them.
    pub(crate) fn students_copy(&self, page_choices: &[&[String]]) -> String {
        let mut withheld = BTreeSet::<usize>::new();
        let mut choices = BTreeMap::new();
        for (page, &offered) in self.pages.iter().zip(page_choices) {
            withheld.extend(&page.answer_lines);
            // A question that withholds its answer has its choices written out already.
            if let Some(line) = page.ask_line.filter(|_| !page.withholds_answer()) {
                choices.insert(line, offered);
            }
        }

        let mut copy = String::new();
        let mut in_gap = false;
        for (line, number) in lines(&self.text).zip(1..) {
            if withheld.contains(&number) || (in_gap && line.is_empty()) {
                // One blank line stands for all that is cut, so that its length tells nothing.
                if !in_gap && !copy.ends_with("\n\n") {
                    copy.push('\n');
                }
                in_gap = true;
                continue;
            }
            in_gap = false;
            copy += &format!("{line}\n");
            for choice in choices.get(&number).copied().into_iter().flatten() {
                copy += &format!("choice: {choice}\n");
            }
        }
        copy
    }
}

/// Prose as a lesson's file has it, but with its numbers in place of their placeholders.
pub(crate) fn marked_up(prose: &Prose) -> String {
    let span = |span: &Span| match span {
        Span::Code(code) => format!("`{code}`"),
        Span::Stress(words) => format!("*{words}*"),
        Span::Term(term, _) => format!("[{term}]"),
        _ => span.text().to_owned(),
    };
    prose.iter().map(span).collect()
}
