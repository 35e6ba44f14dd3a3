//! The `warpscope` command: it reads arguments and files, and prints what the other crates work out.

mod batch;
mod explain;
mod failure;
mod figures;
mod formats;
mod input;
mod launch;
mod sweep;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Command;

use crate::failure::Failure;

fn main() -> ExitCode {
    let command = Command::new("warpscope")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .arg_required_else_help(true)
        .subcommand_required(true)
        .subcommands([
            explain::command(),
            batch::command(),
            figures::command(),
            figures::worksheet_command(),
            sweep::command(),
        ]);
    let outcome = match command.get_matches().subcommand() {
        Some(("explain", matches)) => explain::run(matches),
        Some(("figure", matches)) => figures::run(matches),
        Some(("worksheet", matches)) => figures::run_worksheet(matches),
        Some(("sweep", matches)) => sweep::run(matches),
        _ => batch::run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as with `| head`.
        Err(Failure::Io(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::FAILURE
        }
    }
}
