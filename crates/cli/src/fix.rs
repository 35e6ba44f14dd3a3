//! `warpscope fix`: a kernel's best fix, as a patch.

use std::io::{self, IsTerminal, Write};
use std::path::{Component, Path, PathBuf};

use clap::{Arg, ArgMatches, Command, value_parser};
use engine::Fix;
use report::fixes::{self, Hunk};
use scenario::Scenario;

use crate::failure::Failure;
use crate::{flags, input, terminal};

/// The unchanged lines on each side of a change.
const CONTEXT: usize = 3;
/// What a patch calls source that did not come from a file of its own.
const UNNAMED: &str = "kernel.cu";

pub fn command() -> Command {
    let command = Command::new("fix").about("Print a patch that makes a CUDA kernel faster");
    flags::with_scenario(command)
        .arg(
            Arg::new("number")
                .long("number")
                .value_name("N")
                .value_parser(value_parser!(u8).range(1..))
                .help("Print the patch of this fix in the list, and not of the best"),
        )
        .after_help(
            "The list of fixes goes to standard error, and the patch to standard output.

Examples:
  warpscope fix transpose.cu --gpu h100
  warpscope fix transpose.cu --gpu h100 | git apply
  warpscope fix matmul.cu --kernel naive --number 2 | patch -p1 --binary",
        )
}

pub fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let text = input::file_text(matches)?;
    let scenario =
        input::prepared_state(matches, text.as_deref(), |it| input::opened(it, matches))?.scenario;
    let Some(kernel) = scenario.kernel() else {
        return Err(Failure::Message("Give the file that holds a kernel.".into()));
    };
    engine::estimate(&scenario).map_err(|problem| Failure::in_scenario(&problem, &scenario))?;
    let found = engine::fixes(&scenario);
    terminal::tell(&listing(&scenario, &found));

    let chosen = match matches.get_one::<u8>("number") {
        None => found.iter().find(|fix| fix.change.is_some()),
        Some(&number) => Some(
            found
                .get(usize::from(number) - 1)
                .ok_or_else(|| Failure::Message(format!("There is no fix {number}.")))?,
        ),
    };
    let Some(change) = chosen.and_then(|fix| fix.change.as_ref()) else { return Ok(()) };
    let file = matches.get_one::<PathBuf>("file");
    let file = file.filter(|path| path.is_file() && text.as_ref() == Some(&kernel.source));
    // Lines must match byte for byte, with any byte-order mark or Latin-1 that reading removed.
    let bytes = file.map_or_else(|| Ok(kernel.source.clone().into_bytes()), std::fs::read)?;
    if bytes.contains(&0) {
        return Err(Failure::Message(
            "A patch cannot change a UTF-16 file. Save it as UTF-8.".into(),
        ));
    }
    let name = file.map_or(UNNAMED.into(), |path| patch_name(path));
    let patch = patch(&name, &bytes, &fixes::hunks(&kernel.source, &change.edits));
    if io::stdout().is_terminal() {
        let shown = String::from_utf8_lossy(&patch).replace('\r', "").replace('\t', "    ");
        return Ok(terminal::print(shown.trim_end())?);
    }
    Ok(io::stdout().lock().write_all(&patch)?)
}

fn listing(scenario: &Scenario, found: &[Fix]) -> String {
    let kernel = engine::chosen_kernel(scenario).unwrap_or_default();
    let subject = format!("`{kernel}` on {}", scenario.gpu.title());
    if found.is_empty() {
        return format!("No fix that Warpscope knows makes {subject} clearly faster.");
    }
    let mut lines = vec![format!("Fixes for {subject}:")];
    for (number, fix) in (1..).zip(found) {
        lines.push(format!("{number}. {}", fixes::heading(fix)));
        let notes =
            [fixes::why(fix), fixes::evidence(fix)].into_iter().chain(fixes::conditions(fix));
        lines.extend(notes.map(|note| format!("   {note}")));
    }
    lines.join("\n")
}

/// The path as a patch gives it: from the current folder if it lies there, with plain slashes.
fn patch_name(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let parts = path.strip_prefix(here).unwrap_or(path).components();
    let parts = parts.filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// A unified diff. It is empty if nothing changes.
fn patch(name: &str, source: &[u8], hunks: &[Hunk]) -> Vec<u8> {
    let lines: Vec<&[u8]> = source.split_inclusive(|&byte| byte == b'\n').collect();
    let mut patch = Vec::new();
    if !hunks.is_empty() {
        // A tab tells `patch` where a name with spaces ends.
        let end = if name.contains(' ') { "\t" } else { "" };
        patch.extend(format!("--- a/{name}{end}\n+++ b/{name}{end}\n").bytes());
    }
    // What the hunks so far have added to the line numbers.
    let mut shift = 0;
    for near in hunks.chunk_by(|one, next| next.removed.start <= one.removed.end + 2 * CONTEXT) {
        let start = near[0].removed.start.saturating_sub(CONTEXT);
        let end = (near[near.len() - 1].removed.end + CONTEXT).min(lines.len());
        let growth: isize =
            near.iter().map(|it| it.added.len() as isize - it.removed.len() as isize).sum();
        let [new_start, new_count] =
            [(start + 1) as isize + shift, (end - start) as isize + growth];
        patch.extend(
            format!("@@ -{},{} +{new_start},{new_count} @@\n", start + 1, end - start).bytes(),
        );
        shift += growth;

        let mut copied = start;
        for hunk in near {
            push_lines(&mut patch, b' ', &lines[copied..hunk.removed.start]);
            push_lines(&mut patch, b'-', &lines[hunk.removed.clone()]);
            push_lines(&mut patch, b'+', &hunk.added);
            copied = hunk.removed.end;
        }
        push_lines(&mut patch, b' ', &lines[copied..end]);
    }
    patch
}

fn push_lines(patch: &mut Vec<u8>, mark: u8, lines: &[impl AsRef<[u8]>]) {
    for line in lines {
        patch.push(mark);
        patch.extend(line.as_ref());
        if !patch.ends_with(b"\n") {
            patch.extend(b"\n\\ No newline at end of file\n");
        }
    }
}
