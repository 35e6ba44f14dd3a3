//! Marks as CSV, in which whatever a student typed stays text.

use csv_core::{WriteResult, Writer};
use words::printable;

use crate::{Mark, Submission};

const HEADINGS: [&str; 4] = ["submission", "page", "result", "detail"];
/// A spreadsheet runs a cell that starts with one of these as a formula.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// A row for each mark.
pub fn spreadsheet<'a>(marked: impl IntoIterator<Item = (&'a Submission, &'a [Mark])>) -> String {
    let mut text = row(HEADINGS);
    for (submission, marks) in marked {
        let label = as_text(&submission.label());
        for Mark { page, outcome, detail, .. } in marks {
            text += &row([&label, &(page + 1).to_string(), outcome.key(), &as_text(detail)]);
        }
    }
    text
}

/// A cell that no spreadsheet runs. Where the comma is the decimal sign, a semicolon starts a cell.
fn as_text(cell: &str) -> String {
    let guard = |piece: &str| {
        let is_formula = piece.trim_start_matches([' ', '"']).starts_with(FORMULA_STARTS);
        if is_formula { format!("'{piece}") } else { piece.to_owned() }
    };
    printable(cell).trim().split(';').map(guard).collect::<Vec<_>>().join(";")
}

fn row(cells: [&str; HEADINGS.len()]) -> String {
    // At worst every byte is a quote, and is doubled; and a cell has two quotes and a separator.
    let mut bytes = vec![0; cells.iter().map(|cell| 2 * cell.len() + 3).sum()];
    let mut writer = Writer::new();
    let mut length = 0;
    for (at, cell) in cells.iter().enumerate() {
        length += writer.field(cell.as_bytes(), &mut bytes[length..]).2;
        let rest = &mut bytes[length..];
        let is_last = at + 1 == cells.len();
        let (result, written) =
            if is_last { writer.terminator(rest) } else { writer.delimiter(rest) };
        debug_assert_eq!(result, WriteResult::InputEmpty);
        length += written;
    }
    String::from_utf8_lossy(&bytes[..length]).into_owned()
}
