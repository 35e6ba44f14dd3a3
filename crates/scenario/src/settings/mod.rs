//! The one table of settings. Links, JSON, flags and form fields all read text through it.

mod scenario;
mod view;

use words::quoted;

pub use self::scenario::{
    ARG, BLOCK, DATA, DEFINE, GPU, GRID, HEADER, MAX_OFFSET, MAX_STRIDE, NAMED, NamedSetting,
    OFFSET, SCENARIO, STRIDE, TEMPLATE, TIME,
};
pub use self::view::{BLOCK_ID, ITERATION, MAX_EXAMPLE_STRIDE, VIEW, WARP};
use crate::edit::only_for_an_access;
use crate::{Change, Edit, MAX_SETTINGS, Problem, Scenario, Side, State, View, ViewChange};

/// What goes before a key that sets the second scenario of a comparison.
pub(crate) const VERSUS: &str = "vs.";

/// One key: how its text becomes a change `C`, and how its text is found in a `T`.
#[derive(Debug)]
pub struct Setting<T, C> {
    pub key: &'static str,
    /// What `--help` calls the value.
    pub value: &'static str,
    pub help: &'static str,
    /// Takes the key, for its messages, and the text.
    read: fn(&str, &str) -> Result<C, Problem>,
    /// Gives nothing where a link leaves the key out.
    write: fn(&T) -> Option<String>,
}

pub type ScenarioSetting = Setting<Scenario, Change>;
pub type ViewSetting = Setting<View, ViewChange>;

impl<T, C> Setting<T, C> {
    pub fn read(&self, text: &str) -> Result<C, Problem> {
        (self.read)(self.key, text)
    }

    pub fn write(&self, source: &T) -> Option<String> {
        (self.write)(source)
    }
}

/// The edit that a key and its text stand for. `arg.NAME` and `data.NAME` set one name.
pub fn read(key: &str, text: &str) -> Result<Edit, Problem> {
    if let Some(key) = key.strip_prefix(VERSUS) {
        return Ok(Edit::Scenario(Side::Second, read_change(key, text)?));
    }
    match VIEW.iter().find(|setting| setting.key == key) {
        Some(setting) => setting.read(text).map(Edit::from),
        None => read_change(key, text).map(Edit::from),
    }
}

/// Like [`read`], for a scenario's keys alone.
pub fn read_change(key: &str, text: &str) -> Result<Change, Problem> {
    if let Some(setting) = SCENARIO.iter().find(|setting| setting.key == key) {
        return setting.read(text);
    }
    if let Some((prefix, name)) = key.split_once('.')
        && let Some(setting) = NAMED.iter().find(|setting| setting.key == prefix)
    {
        return Ok(setting.read(name, text));
    }
    let keys = SCENARIO.iter().map(|setting| setting.key);
    let mut keys = keys.chain(VIEW.iter().map(|setting| setting.key)).filter(|known| *known != key);
    let advice = model::suggest(key, &mut keys).map(|known| format!(" Did you mean {known}?"));
    Err(format!("There is no setting called {}.{}", quoted(key), advice.unwrap_or_default()).into())
}

pub fn is_view_key(key: &str) -> bool {
    VIEW.iter().any(|setting| setting.key == key)
}

/// Groups of keys that say the same thing in different ways.
const TYPE_KEYS: [&[&str]; 2] = [&["type"], &["width"]];
pub(crate) const PATTERN_KEYS: [&[&str]; 3] = [&["stride", "offset"], &["addresses"], &["index"]];

/// Refuses keys that repeat or contradict one another. In a link the last one wins instead.
pub fn check_together(keys: &[&str]) -> Result<(), Problem> {
    let mut seen = std::collections::BTreeSet::new();
    if let Some(key) = keys.iter().find(|key| !seen.insert(**key)) {
        return Err(format!("{} is given twice.", quoted(key)).into());
    }
    let used = |group: &&[&str]| keys.iter().find(|key| group.contains(key));
    for groups in [&TYPE_KEYS[..], &PATTERN_KEYS] {
        let mut given = groups.iter().filter_map(used);
        if let (Some(one), Some(other)) = (given.next(), given.next()) {
            return Err(format!("Give {one} or {other}, not both.").into());
        }
    }
    match PATTERN_KEYS.iter().find_map(used) {
        Some(key) if keys.contains(&"source") => Err(only_for_an_access(key)),
        _ => Ok(()),
    }
}

impl Scenario {
    /// Reads what [`Scenario::pairs`] wrote. Whatever cannot be read is left out and reported.
    pub fn from_pairs<'a>(
        pairs: impl IntoIterator<Item = (&'a String, &'a String)>,
    ) -> (Self, Vec<Problem>) {
        let mut edits = Vec::new();
        let mut problems = Vec::new();
        for (key, text) in pairs.into_iter().take(MAX_SETTINGS) {
            match read_change(key, text) {
                Ok(change) => edits.push(change.into()),
                Err(problem) => problems.push(problem),
            }
        }
        let mut state = State::default();
        problems.extend(state.edit_all(edits));
        (state.scenario, problems)
    }

    /// The keys and values that read back as this scenario, less those that have no effect.
    pub fn pairs(&self) -> Vec<(String, String)> {
        let written = |setting: &ScenarioSetting| Some((setting.key.into(), setting.write(self)?));
        // Names come after the launch and before the time, as in every stored link.
        let before = SCENARIO.iter().take_while(|setting| setting.key != TIME.key);
        let after = SCENARIO.iter().skip_while(|setting| setting.key != TIME.key);
        let named = NAMED.iter().flat_map(|setting| setting.pairs(self));
        before.filter_map(written).chain(named).chain(after.filter_map(written)).collect()
    }
}

impl View {
    /// The keys and values that differ from their defaults.
    pub fn pairs(&self) -> Vec<(String, String)> {
        VIEW.iter().filter_map(|setting| Some((setting.key.into(), setting.write(self)?))).collect()
    }
}

/// A choice's key, unless it is the default.
fn unusual<T: crate::Choice + Default>(choice: T) -> Option<String> {
    (choice != T::default()).then(|| choice.key().to_owned())
}
