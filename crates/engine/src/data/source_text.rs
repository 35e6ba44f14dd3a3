//! Reading and rewriting small pieces of C as text, so that the user's own spelling survives.

use std::ops::Range;

/// Operators that bind less tightly than `+`.
const LOOSER_THAN_SUM: &[u8] = b"^&|?<>=,";

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The bytes of an expression that are outside all its brackets, with their places.
fn top_level(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut depth = 0;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => {
                depth -= 1;
                return false;
            }
            _ => {}
        }
        depth == 0
    })
}

fn has_any(text: &str, operators: &[u8]) -> bool {
    top_level(text).any(|(_, byte)| operators.contains(&byte))
}

/// An expression cut at each `operator` that is outside all brackets.
pub fn split(text: &str, operator: u8) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, _) in top_level(text).filter(|&(_, byte)| byte == operator) {
        pieces.push(text[start..at].trim());
        start = at + 1;
    }
    pieces.push(text[start..].trim());
    pieces
}

/// The terms of a sum. Any other expression is one term.
pub fn terms(text: &str) -> Vec<&str> {
    let text = bare(text);
    if has_any(text, LOOSER_THAN_SUM) { vec![text] } else { split(text, b'+') }
}

/// The factors of a product. Any other expression is one factor.
pub fn factors(text: &str) -> Vec<&str> {
    let text = bare(text);
    if has_any(text, LOOSER_THAN_SUM) || has_any(text, b"+-/%") {
        vec![text]
    } else {
        split(text, b'*')
    }
}

/// An expression without the parentheses around the whole of it.
pub fn bare(text: &str) -> &str {
    let mut text = text.trim();
    while text.starts_with('(') && closer(text, 0) == Some(text.len() - 1) {
        text = text[1..text.len() - 1].trim();
    }
    text
}

/// An expression in a form that any operator can take.
pub fn operand(text: &str) -> String {
    let text = bare(text);
    let simple = text.bytes().all(|byte| is_name_byte(byte) || byte == b'.');
    if simple { text.to_owned() } else { format!("({text})") }
}

/// An expression in a form that something can be added to.
pub fn sum_term(text: &str) -> String {
    if has_any(text, LOOSER_THAN_SUM) { operand(text) } else { text.trim().to_owned() }
}

/// Whether two expressions differ only in spaces and outer parentheses.
pub fn same(one: &str, other: &str) -> bool {
    let solid = |text| bare(text).chars().filter(|letter| !letter.is_whitespace());
    solid(one).eq(solid(other))
}

/// Whether an expression may be written twice: it neither assigns nor calls.
pub fn is_pure(text: &str) -> bool {
    let calls = text
        .match_indices('(')
        .any(|(at, _)| text[..at].trim_end().bytes().next_back().is_some_and(is_name_byte));
    !calls && !text.contains("++") && !text.contains("--") && !text.contains('=')
}

/// The bracket that closes the one at `open`.
pub fn closer(text: &str, open: usize) -> Option<usize> {
    closer_from(text, open + 1).filter(|_| text[open..].starts_with(['(', '[', '{']))
}

/// The bracket that closes the innermost one that is open at `start`.
pub fn closer_from(text: &str, start: usize) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, byte) in text.bytes().enumerate().skip(start) {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 0 => return Some(at),
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The first place from `at` on that is not a space.
pub fn skip_spaces(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start().len()
}

/// What stands inside each `[…]` that follows a place.
pub fn subscripts(text: &str, mut at: usize) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    loop {
        let open = skip_spaces(text, at);
        match closer(text, open).filter(|_| text[open..].starts_with('[')) {
            Some(close) => {
                found.push(open + 1..close);
                at = close + 1;
            }
            None => return found,
        }
    }
}

/// The name that starts at a place, or nothing.
pub fn name_at(text: &str, at: usize) -> &str {
    let length = text[at..].bytes().take_while(|&byte| is_name_byte(byte)).count();
    &text[at..at + length]
}

/// Each place where a name is used as a name of its own, and not as a field.
pub fn uses(text: &str, name: &str, within: Range<usize>) -> Vec<Range<usize>> {
    let starts = text[within.clone()].match_indices(name).map(|(at, _)| within.start + at);
    let is_whole = |&at: &usize| {
        let before = &text[..at];
        let continues = before.bytes().next_back().is_some_and(is_name_byte);
        let is_field = before.ends_with('.') || before.ends_with("->");
        !name.is_empty() && !continues && !is_field && name_at(text, at) == name
    };
    starts.filter(is_whole).map(|at| at..at + name.len()).collect()
}

/// Source with its comments and strings turned into spaces, so that every place stays the same.
pub fn without_comments(source: &str) -> String {
    let mut kept = String::with_capacity(source.len());
    let mut rest = source;
    while let Some(start) = rest.find(['/', '"']) {
        kept += &rest[..start];
        rest = &rest[start..];
        let length = if rest.starts_with("//") {
            rest.find(['\n', '\r'])
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map(|end| end + "/**/".len())
        } else if let Some(string) = rest.strip_prefix('"') {
            string.find(['"', '\n']).map(|end| end + "\"\"".len())
        } else {
            kept.push('/');
            rest = &rest[1..];
            continue;
        };
        let length = length.unwrap_or(rest.len());
        kept += &" ".repeat(length);
        rest = &rest[length..];
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_and_products_are_cut_only_where_they_bind() {
        assert_eq!(terms("((y + j) * n + x[i + 1])"), ["(y + j) * n", "x[i + 1]"]);
        assert_eq!(terms("y * n + x ^ y"), ["y * n + x ^ y"]);
        assert_eq!(factors("(y + j) * n"), ["(y + j)", "n"]);
        assert_eq!(factors("y * n / 4"), ["y * n / 4"]);
        assert_eq!(bare("(a) + (b)"), "(a) + (b)");
    }

    #[test]
    fn a_name_is_not_found_in_comments_fields_or_longer_names() {
        let source = "t[0]; /* t é */ s.t; tt; \"t\" // t\nt / 2";
        let code = without_comments(source);
        assert_eq!(code.len(), source.len());
        assert_eq!(uses(&code, "t", 0..code.len()), [0..1, 35..36]);
    }
}
