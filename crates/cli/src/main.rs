//! The `warpscope` command: it reads arguments and files, and prints what the other crates work
//! out.

mod batch;
mod explain;
mod failure;
mod figures;
mod fix;
mod flags;
mod formats;
mod headers;
mod input;
mod launch;
mod mark;
mod probe;
mod profile;
mod sweep;
mod terminal;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Command;

use crate::failure::Failure;

/// The exit status for wrong arguments, as clap has it.
const USAGE: u8 = 2;

fn main() -> ExitCode {
    let command = Command::new("warpscope")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .arg_required_else_help(true)
        .subcommand_required(true)
        .subcommands([
            explain::command(),
            fix::command(),
            batch::command(),
            figures::command(),
            figures::worksheet_command(),
            sweep::command(),
            probe::command(),
            mark::command(),
        ]);
    let matches = match command.try_get_matches() {
        Ok(matches) => matches,
        // Its messages repeat the user's arguments.
        Err(error) if error.use_stderr() => {
            terminal::tell(error.to_string().trim_end());
            return ExitCode::from(USAGE);
        }
        Err(help) => help.exit(),
    };
    let outcome = match matches.subcommand() {
        Some(("explain", matches)) => explain::run(matches),
        Some(("fix", matches)) => fix::run(matches),
        Some(("figure", matches)) => figures::run(matches),
        Some(("worksheet", matches)) => figures::run_worksheet(matches),
        Some(("probe", matches)) => probe::run(matches),
        Some(("sweep", matches)) => sweep::run(matches),
        Some(("mark", matches)) => mark::run(matches),
        Some(("batch", _)) => batch::run(),
        _ => unreachable!("clap requires one of the subcommands"),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as with `| head`.
        Err(Failure::Io(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            terminal::tell(&format!("error: {failure}"));
            ExitCode::FAILURE
        }
    }
}
