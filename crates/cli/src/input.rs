//! The state that a command's link, file and flags describe.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use encoding_rs_io::DecodeReaderBytesBuilder;
use engine::{drop_unused_values, settle, settle_edit, settle_strictly, worst_kernel};
use scenario::json::{self, MAX_JSON};
use scenario::settings::{self, SCENARIO};
use scenario::{Kernel, Problem, Scenario, State};

use crate::failure::Failure;
use crate::flags::{self, Pair};
use crate::{headers, terminal};

/// Bytes as text, whichever Unicode encoding their byte-order mark names.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(bytes)
}

pub fn read_file(path: &Path) -> Result<String, Failure> {
    let read = || -> io::Result<String> {
        let bytes: Box<dyn Read> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let mut text = Vec::new();
        // Just past the limit is enough for the reader of the text to refuse it.
        decoded(bytes).take(MAX_JSON as u64 + 1).read_to_end(&mut text)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    };
    read().map_err(|error| Failure::Message(format!("{} cannot be read: {error}", path.display())))
}

/// The text of FILE. Standard input can be read only once.
pub fn file_text(matches: &ArgMatches) -> Result<Option<String>, Failure> {
    matches.get_one::<PathBuf>("file").map(|path| read_file(path)).transpose()
}

/// Whether there is a FILE, and it is not a JSON scenario.
fn names_source(matches: &ArgMatches) -> bool {
    let is_json =
        |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    matches.get_one::<PathBuf>("file").is_some_and(|path| !is_json(path))
}

/// A file of source opens on its worst kernel, as in the page. A link, a JSON scenario and the
/// flags of a launch mean the first, unless they name another.
pub fn opened(scenario: &Scenario, matches: &ArgMatches) -> Scenario {
    const CHOOSING: [&str; 8] =
        ["link", "kernel", "call", "template", "grid", "block", "arg", "data"];
    let is_open = names_source(matches) && !CHOOSING.iter().any(|id| matches.contains_id(id));
    match scenario.kernel() {
        Some(kernel) if is_open => {
            scenario.with(Kernel { name: worst_kernel(scenario), ..kernel.clone() })
        }
        _ => scenario.clone(),
    }
}

/// Reads the link, then the file, then the flags. Unlike the page, it stops at the first problem.
pub fn state(matches: &ArgMatches) -> Result<State, Failure> {
    prepared_state(matches, file_text(matches)?.as_deref(), Scenario::clone)
}

/// What the link and the file say, and whether that may have values that it does not use.
pub fn before_flags(matches: &ArgMatches, file: Option<&str>) -> Result<(State, bool), Failure> {
    let mut state = State::default();
    let mut problems = Vec::new();
    if let Some(link) = matches.get_one::<String>("link") {
        (state, problems) = State::from_link(link);
    }
    // The link's chart waits until the flags have said what it is a chart of.
    let chart = std::mem::take(&mut state.view.chart);
    problems.extend(settle_edit(&mut state));
    state.view.chart = chart;
    refuse_any(problems)?;

    let mut has_spare_values = true;
    match matches.get_one::<PathBuf>("file").zip(file) {
        Some((_, text)) if !names_source(matches) => {
            state.scenario = json::read(text)?;
            has_spare_values = false;
        }
        Some((path, text)) => {
            // Only for source that the user named: a link or a scenario opens no other file.
            let folders: Vec<PathBuf> =
                matches.get_many("include").into_iter().flatten().cloned().collect();
            let kernel = matches.try_get_one::<String>("kernel").ok().flatten();
            headers::load(&mut state.scenario, path, text, &folders, kernel.map(String::as_str))?;
        }
        None => {}
    }
    Ok((state, has_spare_values))
}

/// The state, with `prepare` let at the scenario after the file and before the flags.
pub fn prepared_state(
    matches: &ArgMatches,
    file: Option<&str>,
    prepare: impl FnOnce(&Scenario) -> Scenario,
) -> Result<State, Failure> {
    let (mut state, has_spare_values) = before_flags(matches, file)?;
    let chart = std::mem::take(&mut state.view.chart);
    state.scenario = prepare(&state.scenario);
    let keys = SCENARIO.iter().map(|setting| &setting.key).chain(flags::WARP).chain(flags::PICTURE);
    apply(&mut state, flags::given(matches, keys))?;
    // A flag that changes the link's pattern may leave its values behind, which is no slip.
    if has_spare_values {
        drop_unused_values(&mut state.scenario);
    }
    apply(&mut state, flags::given_by_name(matches)?)?;
    check(&mut state)?;

    // The page lets a link keep a chart that it cannot draw, so that is no reason to stop.
    state.view.chart = chart;
    for problem in settle(&mut state) {
        terminal::warn(&problem.to_string());
    }
    apply(&mut state, flags::given(matches, flags::CHART))?;
    check(&mut state)?;
    Ok(state)
}

fn apply(state: &mut State, pairs: Vec<Pair>) -> Result<(), Problem> {
    let mut keys: Vec<&str> = pairs.iter().map(|(key, _)| key.as_str()).collect();
    if state.scenario.kernel().is_some() {
        keys.push(flags::SOURCE);
    }
    settings::check_together(&keys)?;
    let edits = pairs.iter().map(|(key, text)| settings::read(key, text));
    refuse_any(state.edit_all(edits.collect::<Result<_, _>>()?))
}

fn check(state: &mut State) -> Result<(), Failure> {
    // A flag that moves the first scenario to another GPU takes the second along, as far as it can.
    if let Some(versus) = &mut state.versus {
        *versus = versus.on(state.scenario.gpu);
    }
    settle_strictly(state).map_err(|problem| Failure::in_scenario(&problem, &state.scenario))
}

fn refuse_any(problems: Vec<Problem>) -> Result<(), Problem> {
    problems.into_iter().next().map_or(Ok(()), Err)
}
