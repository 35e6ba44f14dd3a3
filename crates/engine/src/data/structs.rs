//! Arrays of structs and structs of arrays: which one the code has, and the code for the other.

use model::WARP;
use scenario::{Element, Scenario};

use super::array::pack;
use super::code::Code;
use super::pitch::Multiplier;
use super::source_text::{factors, operand, sum_term, terms};
use super::struct_edit::resorted;
use super::{Alternative, Layout, Structs, Switch};

/// More values than this for each thread are a row, rather than a struct.
const MOST_FIELDS: u64 = 16;
/// Names for a multiplier that counts the fields of a struct.
const FIELD_COUNTS: [&str; 5] = ["fields", "channels", "components", "members", "attributes"];
const VECTOR_FIELDS: [&str; 4] = ["x", "y", "z", "w"];

/// What the index of a struct of arrays ends in. A comment then says what the struct was, since
/// nothing else in the scenario does.
const FIELD_TERM: &str = " + field * count /* ";

/// An array's structs, and the scenario in which they have their other layout.
pub struct Found {
    pub structs: Structs,
    other: Option<Scenario>,
}

impl Found {
    pub fn switch(&self, array: &str, code: &Code) -> Option<Switch> {
        let current = self.structs.layout();
        let other = self.other.clone()?;
        let alternative = |layout| {
            let scenario = if layout == current { code.scenario.clone() } else { other.clone() };
            Alternative { layout, scenario }
        };
        let alternatives =
            [Layout::ArrayOfStructs, Layout::StructOfArrays].map(alternative).to_vec();
        Some(Switch { array: array.to_owned(), current, alternatives })
    }
}

/// The struct of a scenario that is one access. Its threads take fewer than `count` structs.
pub fn in_access(element: &Element, count: u64, code: &Code) -> Option<Found> {
    let index = code.index_of(0);
    let size = u64::from(element.size);
    if let Some((item, comment)) = index.split_once(FIELD_TERM) {
        return sorted_by_field(item, comment.strip_suffix(" */")?, size, code);
    }
    let sorted = |item: &str, what: &str, field: u64, scalar: &Element| {
        let index = format!("{}{FIELD_TERM}{what} */", sum_term(item));
        let count = count.next_multiple_of(WARP as u64);
        code.with_index(index, Some(scalar), &[("field", field), ("count", count)])
    };
    if let Some((structs, scalar)) = of_type(element) {
        let other = (!index.is_empty()).then(|| sorted(index, &element.name, 0, &scalar));
        return Some(Found { structs, other });
    }
    let (item, fields, field) = interleaved(index, code).filter(|_| !code.is_strided())?;
    let other = sorted(item, &format!("{fields} fields"), field, element);
    Some(Found { structs: unnamed(fields, size), other: Some(other) })
}

/// The fields of a flat array that a kernel indexes as `pixel * 3 + 1` and `pixel * 3 + 2`. One
/// such index alone may be no more than a stride.
pub fn in_flat_array<'a>(
    indices: impl Iterator<Item = &'a str>,
    element_size: u64,
    code: &Code,
) -> Option<Found> {
    let mut found = indices.filter_map(|index| interleaved(index, code));
    let (_, fields, field) = found.next()?;
    let has_other = found.any(|other| other.1 == fields && other.2 != field);
    has_other.then(|| Found { structs: unnamed(fields, element_size), other: None })
}

/// Reads back the index that [`in_access`] writes for a struct of arrays.
fn sorted_by_field(item: &str, what: &str, size: u64, code: &Code) -> Option<Found> {
    let field = code.value("field")?;
    let (structs, other) = match what.strip_suffix(" fields") {
        Some(fields) => {
            let fields = fields.parse().ok().filter(|fields| (2..=MOST_FIELDS).contains(fields))?;
            let index = format!("{} * fields + {field}", operand(item));
            (unnamed(fields, size), code.with_index(index, None, &[("fields", fields)]))
        }
        None => {
            let element = Element::named(what).ok()?;
            let other = code.with_index(item.to_owned(), Some(&element), &[]);
            (of_type(&element)?.0, other)
        }
    };
    let spacing = code.value("count").filter(|&count| count > 0)? * size;
    let is_field = structs.fields.get(field as usize).is_some_and(|field| field.size == size);
    let structs = Structs { spacing: Some(spacing), ..structs };
    is_field.then_some(Found { structs, other: Some(other) })
}

/// The item, the number of fields and the field in an index such as `tid * fields + 1`.
fn interleaved<'a>(index: &'a str, code: &Code) -> Option<(&'a str, u64, u64)> {
    let (product, field) = match terms(index)[..] {
        [product] => (product, None),
        [field, product] | [product, field] if factors(product).len() == 2 => {
            (product, Some(field))
        }
        _ => return None,
    };
    let factors = factors(product);
    let multiplier = Multiplier::of(&factors, code).filter(|_| factors.len() == 2)?;
    let says_so = FIELD_COUNTS.contains(&factors[1 - multiplier.row]);
    // `tid * 2` is only a stride, and `tid * 8 + i` is a row for each thread.
    let is_fixed = !multiplier.named && field.is_some_and(|field| !code.is_name(field));
    let field = field.map_or(Some(0), |field| code.value(field))?;
    let fits = (2..=MOST_FIELDS).contains(&multiplier.value) && field < multiplier.value;
    (fits && (says_so || is_fixed)).then(|| (factors[multiplier.row], multiplier.value, field))
}

fn unnamed(count: u64, field_size: u64) -> Structs {
    let (fields, size) = pack((0..count).map(|number| (format!("f{number}"), field_size)));
    Structs { name: None, fields, size, spacing: None }
}

/// The fields of a vector type or of the ready-made structs, and the type of one field.
pub fn of_type(element: &Element) -> Option<(Structs, Element)> {
    let scalar = match element.name.as_str() {
        "struct" | "aligned-struct" => "float",
        name => vector_scalar(name)?,
    };
    let scalar = Element::named(scalar).ok()?;
    let names = VECTOR_FIELDS.get(..usize::from(element.size / scalar.size))?;
    let (fields, size) = pack(names.iter().map(|&name| (name.to_owned(), scalar.size.into())));
    let name = vector_scalar(&element.name).map(|_| element.name.clone());
    Some((Structs { name, fields, size, spacing: None }, scalar))
}

/// `double` for `double4` and `double4_32a`.
pub fn vector_scalar(name: &str) -> Option<&str> {
    let name = name.strip_suffix("_16a").or(name.strip_suffix("_32a")).unwrap_or(name);
    name.strip_suffix(['2', '3', '4'])
}

/// A kernel's array of structs, or its struct of arrays.
pub fn in_kernel(structs: Structs, name: &str, code: &Code) -> Found {
    let text = code.kernel.as_ref().zip(code.source());
    let rewritten = text.and_then(|(kernel, source)| resorted(kernel, source, name, &structs));
    Found { structs, other: rewritten.map(|source| code.with_source(source)) }
}
