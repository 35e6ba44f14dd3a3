//! Following `#include` on disk. The files become part of the scenario, as dropped files do in the
//! page.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use engine::{BoundKernel, parsed};
use scenario::json::MAX_JSON;
use scenario::settings::HEADER;
use scenario::{Change, Scenario};

use crate::failure::Failure;
use crate::input::read_file;
use crate::terminal;

/// Where projects keep their shared headers, in a source's folder or one of those around it.
const USUAL_FOLDERS: [&str; 6] = ["include", "inc", "common", "Common", "common/inc", "utils"];
/// How far out a search goes: through folders, or through sources that include one another.
const MOST_LEVELS: usize = 4;
/// How many of the sources beside a file are read, to see whether one includes it.
const MOST_NEIGHBOURS: usize = 64;

/// A file that a directive names, and whether it does so in quotes.
#[derive(Debug, PartialEq)]
struct Include<'a> {
    name: &'a str,
    quoted: bool,
}

/// Gives a scenario the source at `path` with its headers.
///
/// Some files of kernels are only parts of another, which declares what they use. If the chosen
/// kernel cannot be compiled alone, but can be in a source beside it that includes it, that source
/// is read in its place.
pub fn load(
    scenario: &mut Scenario,
    path: &Path,
    text: &str,
    folders: &[PathBuf],
    chosen: Option<&str>,
) -> Result<(), Failure> {
    let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    let mut whole = scenario.clone();
    scenario.change(Change::Source(text.to_owned()))?;
    gather(scenario, folder, folders)?;

    let outward =
        std::iter::successors(includer(path, folder), |(inner, _)| includer(inner, folder));
    let Some((outer_path, outer_text)) = outward.take(MOST_LEVELS).last() else { return Ok(()) };
    let Ok(name) = parsed(scenario).kernel(chosen).map(|kernel| kernel.name.clone()) else {
        return Ok(());
    };
    let mut alone = scenario.clone();
    alone.change(Change::KernelName(Some(name.clone())))?;
    if BoundKernel::of(&alone).is_ok() {
        return Ok(());
    }
    whole.change(Change::Source(outer_text))?;
    whole.change(Change::KernelName(Some(name)))?;
    if gather(&mut whole, folder, folders).is_ok() && BoundKernel::of(&whole).is_ok() {
        terminal::warn(&format!(
            "{} does not compile alone, so it is read as part of {}.",
            path.display(),
            outer_path.display()
        ));
        *scenario = whole;
    }
    Ok(())
}

/// The first source in a file's own folder that includes it, with its text.
fn includer(path: &Path, folder: &Path) -> Option<(PathBuf, String)> {
    let name = path.file_name()?.to_str().filter(|_| path.is_file())?;
    let entries = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    let is_source = |other: &PathBuf| {
        other.extension().is_some_and(|it| it == "cu")
            && other.file_name() != path.file_name()
            && other.is_file()
    };
    let sources: BTreeSet<PathBuf> = entries.filter(is_source).collect();
    sources.into_iter().take(MOST_NEIGHBOURS).find_map(|source| {
        let text = read_file(&source).ok()?;
        let includes =
            includes_in(&text).any(|include| include.name.trim_start_matches("./") == name);
        includes.then_some((source, text))
    })
}

/// A header that the project's build must name with `-I`, if the nearest level that has one of its
/// name has just one.
fn in_usual_folder(name: &str, source_folder: &Path) -> Option<PathBuf> {
    for level in source_folder.canonicalize().ok()?.ancestors().take(MOST_LEVELS + 1) {
        // What lies in `/` or `/usr` is the system's.
        level.parent()?.parent()?;
        let places = USUAL_FOLDERS.iter().map(|folder| level.join(folder).join(name));
        let found: BTreeSet<PathBuf> = places
            .filter(|path| path.is_file())
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let is_top_of_project = level.join(".git").exists();
        if !found.is_empty() || is_top_of_project {
            return found.first().filter(|_| found.len() == 1).cloned();
        }
    }
    None
}

/// Adds every header that the kernel's source includes, directly or not, and that can be found.
///
/// As in a compiler, a name in quotes is looked for beside the file that includes it, and then any
/// name in each of `folders`. One in quotes that is in none of them may be in a usual
/// folder near `source_folder`, where the source itself lies.
fn gather(
    scenario: &mut Scenario,
    source_folder: &Path,
    folders: &[PathBuf],
) -> Result<(), Failure> {
    let Some(kernel) = scenario.kernel() else { return Ok(()) };
    let mut waiting = VecDeque::from([(kernel.source.clone(), source_folder.to_owned())]);
    let mut read = BTreeSet::new();
    let mut bytes = 0;
    while let Some((text, folder)) = waiting.pop_front() {
        for Include { name, quoted } in includes_in(&text) {
            if scenario.kernel().is_some_and(|kernel| kernel.headers.get(name).is_some()) {
                continue;
            }
            let beside = quoted.then_some(&folder);
            let mut places = beside.into_iter().chain(folders).map(|folder| folder.join(name));
            let given = places.find(|path| path.is_file());
            let is_guess = given.is_none();
            let may_guess = quoted && !cuda::is_toolkit_header(name);
            let guess = || may_guess.then(|| in_usual_folder(name, source_folder)).flatten();
            let Some(path) = given.or_else(guess) else { continue };
            // A file is kept under the first name that it goes by, so that `#pragma once` holds.
            if !read.insert(path.canonicalize()?) {
                continue;
            }
            if is_guess {
                let path = path.display();
                terminal::warn(&format!(
                    "{name} is taken to be {path}. Name another folder with -I."
                ));
            }
            let header = read_file(&path)?;
            bytes += header.len();
            if bytes > MAX_JSON {
                let limit = MAX_JSON >> 20;
                return Err(Failure::Message(format!(
                    "The included files come to over {limit} MB."
                )));
            }
            // A blank text would take the header away again.
            let kept = if header.trim().is_empty() { "// Empty." } else { &header };
            scenario.change(HEADER.read(name, kept))?;
            waiting.push_back((header, path.parent().unwrap_or(&folder).to_owned()));
        }
    }
    Ok(())
}

fn includes_in(text: &str) -> impl Iterator<Item = Include<'_>> {
    text.split(['\n', '\r']).filter_map(include_in)
}

/// The directive on a line. One in a dead branch or a comment costs only a file that goes unused.
fn include_in(line: &str) -> Option<Include<'_>> {
    let directive = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let operand = directive.strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let (rest, closing) = match operand.split_at_checked(1)? {
        ("\"", rest) => (rest, '"'),
        ("<", rest) => (rest, '>'),
        _ => return None,
    };
    Some(Include { name: rest.split_once(closing)?.0.trim(), quoted: closing == '"' })
}

#[test]
fn directives_are_found_however_they_are_spaced() {
    let found = |name, quoted| Some(Include { name, quoted });
    assert_eq!(include_in("  # include\"../a b.h\" // why"), found("../a b.h", true));
    assert_eq!(include_in("#include <cub/cub.cuh>"), found("cub/cub.cuh", false));
    for line in ["#include NAME", "#include \"open", "// #include \"a.h\"", "#include é"] {
        assert_eq!(include_in(line), None, "{line}");
    }
}
