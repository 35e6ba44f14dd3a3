//! The state as the text after a link's `#`.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use model::{CacheMode, Op, Space};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use words::number;

use crate::settings::{self, GPU, HEADER, NAMED, PATTERN_KEYS, VERSUS};
use crate::{Choice, Edit, Problem, Scenario, State, View};

/// Characters in a link, and bytes of any one packed text once unpacked.
pub const MAX_LINK: usize = 1 << 20;
/// Bytes of all its packed texts together, once unpacked.
const MAX_UNPACKED: usize = 4 * MAX_LINK;
/// Settings in a link.
pub const MAX_SETTINGS: usize = 2048;

const SOURCE: &str = "source";
const OUTPUT: &str = "output";
/// A link carries long texts packed, each under another key.
const PACKED: [PackedKey; 5] = [
    PackedKey { plain: SOURCE, packed: "code" },
    PackedKey { plain: HEADER.key, packed: "file" },
    PackedKey { plain: OUTPUT, packed: "pasted" },
    PackedKey { plain: "text", packed: "written" },
    PackedKey { plain: "answers", packed: "handed" },
];
const COMPRESSION_LEVEL: u8 = 6;

/// Everything that could end a link in a chat, a Markdown file or an HTML attribute is escaped.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'.').remove(b',').remove(b'-').remove(b'_').remove(b'+').remove(b'/');

type Pairs = Vec<(String, String)>;

struct PackedKey {
    plain: &'static str,
    packed: &'static str,
}

impl State {
    /// Reads a link, or the part after its `#`. Whatever cannot be read is left out and reported.
    /// The state is as the link says; `engine::settle` checks it.
    pub fn from_link(link: &str) -> (Self, Vec<Problem>) {
        let pairs = read_pairs(link).unwrap_or_default();
        let mut state = if pairs.is_empty() {
            Self::front_door()
        } else if pairs.iter().all(|(key, _)| is_view_key(key)) {
            Self::opening()
        } else {
            Self::default()
        };
        let problems = state.apply(link);
        (state, problems)
    }

    /// Changes the keys that a link names, and keeps the rest.
    pub fn apply(&mut self, link: &str) -> Vec<Problem> {
        let (edits, mut problems) = Edit::from_link(link);
        problems.extend(self.edit_all(edits));
        problems
    }

    /// The text after the `#`.
    pub fn link(&self) -> String {
        let mut pairs = self.scenario.pairs();
        if let Some(versus) = &self.versus {
            let differences = difference(&self.scenario, versus).into_iter();
            pairs.extend(differences.map(|(key, text)| (format!("{VERSUS}{key}"), text)));
        }
        pairs.extend(self.view.pairs());
        // Packed texts go last, so that the rest stays readable.
        pairs.sort_by_key(|(key, _)| packed_key(key).is_some());
        let link = write_pairs(&pairs);
        if link.len() <= MAX_LINK && self.view.output.len() <= MAX_LINK {
            return link;
        }
        // A link that cannot be opened is worth less than one without the profiler's output.
        pairs.retain(|(key, _)| key != OUTPUT);
        write_pairs(&pairs)
    }
}

impl Edit {
    /// The edits that a link names, and what is wrong with the rest of it.
    pub fn from_link(link: &str) -> (Vec<Self>, Vec<Problem>) {
        let pairs = match read_pairs(link) {
            Ok(pairs) => pairs,
            Err(problem) => return (Vec::new(), vec![problem]),
        };
        let mut edits = Vec::new();
        let mut problems = Vec::new();
        let mut room = MAX_UNPACKED;
        for (key, text) in pairs {
            let edit = match unpacked_key(&key) {
                Some(key) => unpack(&text, &mut room).and_then(|text| settings::read(&key, &text)),
                None => settings::read(&key, &text),
            };
            match edit {
                Ok(edit) => edits.push(edit),
                Err(problem) => problems.push(problem),
            }
        }
        (edits, problems)
    }
}

/// The link to a view, with whatever scenario that view opens on.
pub fn link_text(view: &View) -> String {
    write_pairs(&view.pairs())
}

/// Whether a link names its GPU, as all that hold a whole scenario do.
pub fn names_a_gpu(link: &str) -> bool {
    read_pairs(link).is_ok_and(|pairs| pairs.iter().any(|(key, _)| key == GPU.key))
}

fn is_view_key(key: &str) -> bool {
    settings::is_view_key(unpacked_key(key).as_deref().unwrap_or(key))
}

fn plain_key(key: &str) -> &str {
    key.strip_prefix(VERSUS).unwrap_or(key)
}

/// A key with its setting's name replaced, if that is `from`: `vs.source`, or `header.util.h`.
fn renamed(key: &str, from: &str, to: &str) -> Option<String> {
    let setting = plain_key(key).split('.').next()?;
    (setting == from).then(|| key.replacen(from, to, 1))
}

fn packed_key(key: &str) -> Option<String> {
    PACKED.iter().find_map(|names| renamed(key, names.plain, names.packed))
}

fn unpacked_key(key: &str) -> Option<String> {
    PACKED.iter().find_map(|names| renamed(key, names.packed, names.plain))
}

fn write_pairs(pairs: &Pairs) -> String {
    let escape = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
    let write = |(key, text): &(String, String)| match packed_key(key) {
        Some(key) => format!("{}={}", escape(&key), pack(text)),
        None => format!("{}={}", escape(key), escape(text)),
    };
    pairs.iter().map(write).collect::<Vec<_>>().join("&")
}

/// The keys that turn one scenario into the other. Never empty, so that a link can hold two equal
/// ones.
fn difference(from: &Scenario, to: &Scenario) -> Pairs {
    let chooses_workload =
        |key: &str| key == SOURCE || PATTERN_KEYS.iter().any(|group| group.contains(&key));
    let old = from.pairs();
    let new = to.pairs();
    let mut pairs: Pairs = new
        .iter()
        .filter(|pair| chooses_workload(&pair.0) || !old.contains(pair))
        .cloned()
        .collect();
    for (key, _) in old {
        if chooses_workload(&key) || new.iter().any(|(kept, _)| *kept == key) {
            continue;
        }
        let default = match key.as_str() {
            // One takes the other's place.
            "type" | "width" => continue,
            // These went with the access.
            "op" | "space" | "guard" | "idle" if to.access().is_none() => continue,
            "op" => Op::default().key(),
            "space" => Space::default().key(),
            "cache" => CacheMode::default().key(),
            _ => "",
        };
        pairs.push((key, default.into()));
    }
    pairs
}

fn read_pairs(link: &str) -> Result<Pairs, Problem> {
    if link.len() > MAX_LINK || link.matches('&').count() >= MAX_SETTINGS {
        let limits = format!("{} MB and {} settings", MAX_LINK >> 20, number(MAX_SETTINGS as f64));
        return Err(format!("The link is too long: the limits are {limits}.").into());
    }
    let link = link.trim();
    let link = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    // `&amp;` is what copying from HTML leaves, and a typed guard's `&&` is no separator.
    let link = link.replace("&amp;", "&").replace("&&", "%26%26");
    let settings = link.split('&').filter(|setting| !setting.trim().is_empty());
    let pairs = settings.map(|setting| setting.split_once('=').unwrap_or((setting, "")));
    Ok(pairs.map(|(key, text)| (fold_case(decode(key).trim()), decode(text))).collect())
}

/// A key in lower case, but for the user's own name in it.
fn fold_case(key: &str) -> String {
    let lower = key.to_ascii_lowercase();
    let packed = PACKED.iter().map(|names| names.packed);
    let name_start = NAMED.iter().map(|setting| setting.key).chain(packed).find_map(|setting| {
        let prefix = format!("{setting}.");
        let name = plain_key(&lower).strip_prefix(&prefix)?;
        Some(key.len() - name.len())
    });
    match name_start {
        Some(at) => format!("{}{}", &lower[..at], &key[at..]),
        None => lower,
    }
}

/// Undoes percent-escapes, but leaves a typed remainder such as `tid%32` alone.
fn decode(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    let mut in_character = false;
    for piece in pieces {
        let byte = piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        let is_remainder = match byte {
            // Nothing escapes letters, digits or these control codes, so this is C's `%`.
            Some(b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | 0x10..=0x1f) => true,
            // In UTF-8 such a byte can only continue a character.
            Some(0x80..=0x99) => !in_character,
            _ => false,
        };
        in_character = !is_remainder && piece.len() == 2 && byte.is_some_and(|b| !b.is_ascii());
        escaped += if is_remainder { "%25" } else { "%" };
        escaped += piece;
    }
    percent_decode_str(&escaped).decode_utf8_lossy().into_owned()
}

fn pack(source: &str) -> String {
    URL_SAFE_NO_PAD.encode(compress_to_vec(source.as_bytes(), COMPRESSION_LEVEL))
}

/// Unpacks one text, out of the room that the link has left.
fn unpack(text: &str, room: &mut usize) -> Result<String, Problem> {
    let packed = URL_SAFE_NO_PAD.decode(text.trim()).ok();
    let limit = MAX_LINK.min(*room);
    let bytes = packed.and_then(|bytes| decompress_to_vec_with_limit(&bytes, limit).ok());
    // A text that fails may have used all of its limit before it did.
    *room -= bytes.as_ref().map_or(limit, Vec::len);
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).ok_or_else(|| {
        format!(
            "The kernel, lesson or other text in this link is damaged or over {} MB; \
             the link may have been cut short when it was copied.",
            MAX_LINK >> 20
        )
        .into()
    })
}
