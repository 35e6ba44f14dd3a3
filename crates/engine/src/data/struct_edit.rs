//! Rewrites a kernel's array of structs, `Particle *p`, as a struct of arrays, and back.

use std::ops::Range;

use cuda::rewrite::{TextEdit, edited};

use super::code::KernelText;
use super::source_text::{closer, name_at, skip_spaces, subscripts, uses};
use super::structs::vector_scalar;
use super::{Layout, Structs};

/// Ends the name of a struct that the switch adds to a kernel.
const ARRAYS_SUFFIX: &str = "Arrays";
const ITEM_SUFFIX: &str = "Item";
const ADDED_NOTE: &str = "// The host code must allocate and fill this layout too.\n";

/// Where a kernel declares and uses one parameter.
struct Parameter<'a> {
    name: &'a str,
    type_name: Range<usize>,
    body: Range<usize>,
    /// Where the kernel's own declaration starts, template and all.
    kernel_start: usize,
}

impl<'a> Parameter<'a> {
    fn find(kernel: &KernelText, name: &'a str) -> Option<Self> {
        let text = &kernel.code;
        let (list, body) = kernel.definition()?;
        let place = uses(text, name, list.clone()).pop()?;
        let type_name = type_before(text, place.start)?;
        let before = text[..list.start].rfind([';', '}', '{']).map_or(0, |at| at + 1);
        let lines = text[before..list.start].split_inclusive('\n');
        let preamble =
            lines.take_while(|line| line.trim().is_empty() || line.trim().starts_with('#'));
        let kernel_start = before + preamble.map(str::len).sum::<usize>();
        Some(Self { name, type_name, body, kernel_start })
    }
}

/// The type's name in a declaration of the name at `at`, past any `*` and qualifiers.
fn type_before(text: &str, mut at: usize) -> Option<Range<usize>> {
    loop {
        let end = text[..at].trim_end_matches(|c: char| c.is_whitespace() || c == '*').len();
        let start =
            text[..end].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len();
        match &text[start..end] {
            "" => return None,
            "const" | "__restrict__" | "__restrict" => at = start,
            _ => return Some(start..end),
        }
    }
}

/// The source with a parameter in its other layout, if the kernel uses it field by field.
pub fn resorted(
    kernel: &KernelText,
    source: &str,
    name: &str,
    structs: &Structs,
) -> Option<String> {
    let parameter = Parameter::find(kernel, name)?;
    let text = &kernel.code;
    let to_arrays = structs.layout() == Layout::ArrayOfStructs;
    let mut edits = Vec::new();
    for place in uses(text, parameter.name, parameter.body.clone()) {
        edits.push(swap_field_and_index(text, place.end, to_arrays)?);
    }

    let old_type = &text[parameter.type_name.clone()];
    let added_suffix = if to_arrays { ITEM_SUFFIX } else { ARRAYS_SUFFIX };
    let new_suffix = if to_arrays { ARRAYS_SUFFIX } else { ITEM_SUFFIX };
    let added = format!("{ADDED_NOTE}struct {old_type} {{");
    let new_type = match (old_type.strip_suffix(added_suffix), source.find(&added)) {
        // Going back removes the struct that going forth added, unless another array has it too.
        (Some(original), Some(start)) => {
            let close = closer(text, start + added.len() - 1)?;
            let users = uses(text, old_type, 0..text.len()).into_iter();
            let others = users.filter(|place| declared_after(text, place.end).1 != parameter.name);
            if others.count() == 1 {
                edits.push(TextEdit::new(
                    start..skip_spaces(source, close + "};".len()),
                    String::new(),
                ));
            }
            original.to_owned()
        }
        _ => {
            let new_type = format!("{old_type}{new_suffix}");
            if uses(text, &new_type, 0..text.len()).is_empty() {
                let members = members(text, old_type, structs, to_arrays)?;
                let definition = format!("{ADDED_NOTE}struct {new_type} {{ {members} }};\n\n");
                edits.push(TextEdit::new(
                    parameter.kernel_start..parameter.kernel_start,
                    definition,
                ));
            }
            new_type
        }
    };

    // The host function that passes the parameter on under the same name changes with it.
    for place in uses(text, old_type, parameter.kernel_start..text.len()) {
        let (start, name) = declared_after(text, place.end);
        let is_parameter = text[start + name.len()..].trim_start().starts_with([',', ')']);
        if name == parameter.name && is_parameter {
            let star = if to_arrays { "" } else { "*" };
            edits.push(TextEdit::new(place.start..start, format!("{new_type} {star}")));
        }
    }
    edited(source, 0..source.len(), &edits)
}

/// The name that is declared after a type that ends at `at`, and where it starts.
fn declared_after(text: &str, mut at: usize) -> (usize, &str) {
    loop {
        let rest = text[at..].trim_start_matches(|c: char| c.is_whitespace() || c == '*');
        let start = text.len() - rest.len();
        match name_at(text, start) {
            word @ ("const" | "__restrict__" | "__restrict") => at = start + word.len(),
            name => return (start, name),
        }
    }
}

/// Turns the `[i].x` at a place into `.x[i]`, or the other way round.
fn swap_field_and_index(text: &str, at: usize, to_arrays: bool) -> Option<TextEdit> {
    let field_at = |at: usize| {
        let name = text[at..].starts_with('.').then(|| name_at(text, at + 1))?;
        Some((name, at + 1 + name.len()))
    };
    let index_at = |at: usize| match &subscripts(text, at)[..] {
        [index] => Some((&text[index.clone()], index.end + 1)),
        _ => None,
    };
    if to_arrays {
        let (index, end) = index_at(at)?;
        let (field, end) = field_at(end)?;
        Some(TextEdit::new(at..end, format!(".{field}[{index}]")))
    } else {
        let (field, end) = field_at(at)?;
        let (index, end) = index_at(end)?;
        Some(TextEdit::new(at..end, format!("[{index}].{field}")))
    }
}

/// The members of a struct, each made a pointer or made a value.
fn members(text: &str, type_name: &str, structs: &Structs, to_arrays: bool) -> Option<String> {
    let declared = match struct_body(text, type_name) {
        Some(body) => text[body].to_owned(),
        None => {
            let names: Vec<&str> = structs.fields.iter().map(|field| field.name.as_str()).collect();
            let scalar = match vector_scalar(type_name)? {
                "uchar" => "unsigned char",
                "ushort" => "unsigned short",
                "uint" => "unsigned",
                scalar @ ("char" | "short" | "int" | "float" | "double") => scalar,
                _ => return None,
            };
            format!("{scalar} {};", names.join(", "))
        }
    };
    let mut edits = Vec::new();
    for field in &structs.fields {
        let [place] = &uses(&declared, &field.name, 0..declared.len())[..] else { return None };
        if to_arrays {
            edits.push(TextEdit::new(place.start..place.start, "*".to_owned()));
        } else {
            let star = declared[..place.start].rfind('*')?;
            let space = if declared[..star].ends_with(' ') { "" } else { " " };
            edits.push(TextEdit::new(star..place.start, space.to_owned()));
        }
    }
    // Anything more than a list of plain fields needs a person's care.
    let declarators = declared.matches([',', ';']).count();
    if declared.contains(['(', '[', ':', '=', '{', '#']) || declarators != structs.fields.len() {
        return None;
    }
    let members = edited(&declared, 0..declared.len(), &edits)?;
    Some(members.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// What stands between the braces of `struct Name { … }` or `typedef struct { … } Name`.
fn struct_body(text: &str, name: &str) -> Option<Range<usize>> {
    let place = uses(text, name, 0..text.len()).into_iter().next()?;
    let after = skip_spaces(text, place.end);
    if text[after..].starts_with('{') {
        return Some(after + 1..closer(text, after)?);
    }
    let before = text[..place.start].trim_end().strip_suffix('}')?;
    Some(before.rfind('{')? + 1..before.len())
}
