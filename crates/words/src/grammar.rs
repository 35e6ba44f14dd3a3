//! Plurals, agreement and lists.

use model::{Lanes, each_lane};

use crate::{decimal, whole};

/// A set with more runs than this is given by its size alone.
const MOST_RUNS_LISTED: usize = 4;

/// "sectors", "accesses", "launches".
pub fn plural(noun: &str) -> String {
    if noun.ends_with('s') || noun.ends_with("ch") {
        format!("{noun}es")
    } else {
        format!("{noun}s")
    }
}

/// "1 sector", "5 sectors", "2 accesses".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {}", whole(count), agree(count, noun, &plural(noun)))
}

/// An amount that may not be whole, to two decimals: "1 sector", "4.06 sectors".
pub fn amount(value: f64, noun: &str) -> String {
    match decimal(value, 2).as_str() {
        "1" => format!("1 {noun}"),
        written => format!("{written} {}", plural(noun)),
    }
}

/// A unit that is given in the plural, as it reads after a written value. Signs such as `%` and
/// `GB/s` have no singular.
pub fn unit(plural: &'static str, value: &str) -> &'static str {
    if value != "1" || plural.contains('/') {
        plural
    } else if plural.ends_with("sses") {
        &plural[..plural.len() - "es".len()]
    } else {
        plural.strip_suffix('s').unwrap_or(plural)
    }
}

/// The form of a word that agrees with a count: "moves" or "move".
pub fn agree<'a>(count: u64, one: &'a str, many: &'a str) -> &'a str {
    if count == 1 { one } else { many }
}

/// "a", "a and b", "a, b and c".
pub fn joined(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.as_slice() {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

/// The members of a set as runs, each as "3" or "4–7".
pub fn runs(set: Lanes) -> Vec<String> {
    let starts = each_lane(set & !(set << 1));
    let ends = each_lane(set & !(set >> 1));
    let write = |(first, last): (usize, usize)| {
        if first == last { first.to_string() } else { format!("{first}–{last}") }
    };
    starts.zip(ends).map(write).collect()
}

/// "thread 3", "threads 0–15", "threads 1, 5 and 9", or "12 threads" when a list would be long.
pub fn listed(set: Lanes, noun: &str) -> String {
    let count = u64::from(set.count_ones());
    let runs = runs(set);
    match runs.len() {
        0 => format!("no {noun}"),
        1..=MOST_RUNS_LISTED => format!("{} {}", agree(count, noun, &plural(noun)), joined(&runs)),
        _ => counted(count, noun),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nouns_agree_with_their_numbers() {
        assert_eq!([counted(1, "sector"), counted(2, "access")], ["1 sector", "2 accesses"]);
        assert_eq!([amount(1.001, "sector"), amount(0.5, "sector")], ["1 sector", "0.5 sectors"]);
        let singular = ["sectors", "misses", "GB/s", "%"].map(|it| unit(it, "1"));
        assert_eq!(singular, ["sector", "miss", "GB/s", "%"]);
    }

    #[test]
    fn sets_are_listed_until_they_grow_long() {
        let lists = [0, 8, 0xffff, 0b10_0010_0110, 0x5555].map(|set| listed(set, "thread"));
        let expected =
            ["no thread", "thread 3", "threads 0–15", "threads 1–2, 5 and 9", "8 threads"];
        assert_eq!(lists, expected);
    }
}
