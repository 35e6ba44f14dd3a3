//! `warpscope batch`: a scenario a line in, a result a line out.

use std::io::{self, BufRead, BufReader, Read, Write};

use clap::Command;
use engine::{Job, settle_strictly, unassuming};
use scenario::State;
use scenario::json::MAX_JSON;
use words::printable;

use crate::failure::Failure;
use crate::input::decoded;

pub fn command() -> Command {
    Command::new("batch")
        .about("Read one JSON scenario a line on standard input, and write one result a line")
        .after_help(
            r#"Example: echo '{"gpu": "1.3", "type": "float", "offset": 1}' | warpscope batch

A scenario that cannot be run gives {"error": "..."} on its line. Empty lines are passed over."#,
        )
}

pub fn run() -> Result<(), Failure> {
    let mut input = BufReader::new(decoded(io::stdin().lock()));
    let mut output = io::stdout().lock();
    let mut line = Vec::new();
    // Just past the limit is enough for the reader of the text to refuse it.
    while input.by_ref().take(MAX_JSON as u64 + 1).read_until(b'\n', &mut line)? > 0 {
        if line.len() > MAX_JSON && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let text = String::from_utf8_lossy(&line);
        for scenario in text.split('\r').filter(|text| !text.trim().is_empty()) {
            let result =
                answer(scenario).unwrap_or_else(|why| report::json::error(&printable(&why)));
            writeln!(output, "{result}")?;
        }
        line.clear();
    }
    Ok(())
}

fn answer(text: &str) -> Result<String, String> {
    let mut state = State::from(scenario::json::read(text).map_err(|problem| problem.to_string())?);
    let counts = settle_strictly(&mut state)
        .and_then(|()| unassuming(&state.scenario))
        .and_then(|scenario| Job::run(&scenario));
    match counts {
        Ok(counts) => Ok(report::json::result(&state.scenario, &counts)),
        Err(problem) => Err(problem.located_in(&state.scenario)),
    }
}
