//! A scenario as JSON.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use words::quoted;

use crate::settings::{self, BLOCK, GRID, NAMED};
use crate::{Edit, Problem, Scenario, State};

/// Bytes in one scenario.
pub const MAX_JSON: usize = 4 << 20;

/// Reads a scenario. Unlike a link, it is refused whole if any part cannot be read.
/// The scenario is as the text says; `engine::settle` checks it.
pub fn read(text: &str) -> Result<Scenario, Problem> {
    if text.len() > MAX_JSON {
        return Err(format!("The scenario is over the limit of {} MB.", MAX_JSON >> 20).into());
    }
    let pairs = pairs(text.trim_start_matches('\u{feff}').trim())?;
    settings::check_together(&pairs.iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>())?;
    let edits = pairs.iter().map(|(key, text)| settings::read_change(key, text).map(Edit::from));
    let mut state = State::default();
    match state.edit_all(edits.collect::<Result<_, _>>()?).into_iter().next() {
        Some(problem) => Err(problem),
        None => Ok(state.scenario),
    }
}

/// A scenario as [`read`] takes it.
pub fn write(scenario: &Scenario) -> Value {
    let mut object = serde_json::json!({});
    for (key, text) in scenario.pairs() {
        let named = key.split_once('.').and_then(|(prefix, name)| {
            Some((NAMED.iter().find(|setting| setting.key == prefix)?.json_key, name))
        });
        match named {
            Some((group, name)) => object[group][name] = text.into(),
            None => object[key] = text.into(),
        }
    }
    for (key, sizes) in [(GRID.key, scenario.grid), (BLOCK.key, scenario.block)] {
        if let Some(sizes) = sizes {
            object[key] = sizes.as_slice().into();
        }
    }
    object
}

/// The keys and values as a link would have them.
fn pairs(text: &str) -> Result<Vec<(String, String)>, Problem> {
    let Some(object) = entries(parse(text)?)? else {
        let example = r#"{"gpu": "1.3", "type": "float", "offset": 1}"#;
        return Err(format!("A scenario is a JSON object, such as {example}.").into());
    };
    let mut pairs = Vec::new();
    for (key, value) in object {
        let key = key.trim().to_ascii_lowercase();
        let named = NAMED.iter().find(|setting| setting.json_key == key);
        match (named, entries(value)?) {
            (Some(setting), Some(names)) => {
                for (name, value) in names {
                    pairs.push((format!("{}.{}", setting.key, name.trim()), typed(value)?));
                }
            }
            (Some(_), None) => {
                return Err(format!(r#"{key} is an object of names, such as {{"n": 128}}."#).into());
            }
            (None, Some(_)) => return Err(format!("{} cannot be an object.", quoted(&key)).into()),
            (None, None) => pairs.push((key, typed(value)?)),
        }
    }
    Ok(pairs)
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Problem> {
    serde_json::from_str(text).map_err(|error| Problem {
        hint: usual_slip(text, &error).map(String::from),
        ..format!("This is not valid JSON: {error}.").into()
    })
}

/// The likely cause of a syntax error, where it is one that people often make.
fn usual_slip(text: &str, error: &serde_json::Error) -> Option<&'static str> {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let (before, rest) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
    let earlier: String =
        text.lines().take(error.line().saturating_sub(1)).chain([before]).collect();
    Some(match rest.chars().next() {
        _ if text.is_empty() => "It is empty.",
        Some('`') => "Leave out the ``` lines around it.",
        Some('/' | '#') => "JSON has no comments.",
        Some('\'' | '“' | '”') => "Keys and texts stand in straight double quotes.",
        Some('}' | ']') if earlier.trim_end().ends_with(',') => {
            "No comma may follow the last item."
        }
        _ => return None,
    })
}

/// The entries of a value that is an object, less those that are null.
fn entries(value: &RawValue) -> Result<Option<Vec<(String, &RawValue)>>, Problem> {
    if !value.get().starts_with('{') {
        return Ok(None);
    }
    let Entries(mut entries) = parse(value.get())?;
    entries.retain(|(_, value)| value.get() != "null");
    Ok(Some(entries))
}

/// A value as it would be typed.
fn typed(value: &RawValue) -> Result<String, Problem> {
    fn plain(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
            other => other.to_string(),
        }
    }
    Ok(plain(&parse(value.get())?))
}

/// An object's entries as written. A map would drop one of two equal keys without a word.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
