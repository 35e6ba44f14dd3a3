//! `warpscope mark`: a lesson and its submissions in, CSV out.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Arg, ArgMatches, Command, value_parser};
use lesson::{FROM_A_LINK, Fault, Lesson, Marker, Submission, spreadsheet};
use scenario::{Problem, State};

use crate::failure::Failure;
use crate::input::read_file;
use crate::terminal;

pub fn command() -> Command {
    let path = |name| Arg::new(name).required(true).value_parser(value_parser!(PathBuf));
    Command::new("mark")
        .about("Work out every student's answers to a lesson again, and print the marks as CSV")
        .arg(
            path("lesson")
                .value_name("LESSON")
                .help("The lesson with its answers: a file, a link, or a built-in lesson's name"),
        )
        .arg(path("submissions").value_name("SUBMISSION").num_args(1..).help(
            "Saved answers, a link to them, a file of such links, or a .cu file if the lesson has \
             one kernel challenge",
        ))
        .after_help(
            "Example: warpscope mark week5.txt handed-in/* > marks.csv

A submission that cannot be read is marked as missing, with the reason, and the rest go on.",
        )
}

pub fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let lesson_path = matches.get_one::<PathBuf>("lesson").expect("clap requires it");
    let in_file = |fault| Problem::from(Fault { file: lesson_path.display().to_string(), ..fault });
    let lesson = match link_in(lesson_path) {
        Some(link) => lesson_of_link(link)?,
        None => match lesson::named(&lesson_path.to_string_lossy()) {
            Ok(built_in) if !lesson_path.is_file() => built_in,
            _ => lesson::written(&read_file(lesson_path)?.into()).map_err(in_file)?,
        },
    };
    let pages = lesson.task_pages();
    let mut marker = Marker::new(lesson)?;

    let paths: Vec<&PathBuf> = matches.get_many("submissions").into_iter().flatten().collect();
    let mut marked = Vec::new();
    for submission in paths.iter().flat_map(|path| read(path, &paths)) {
        if let Err(problem) = &submission.work {
            terminal::warn(&format!("{}: {problem}", submission.origin));
        }
        let marks = pages.iter().map(|&page| marker.mark(&submission, page));
        let marks = marks.collect::<Result<Vec<_>, _>>().map_err(in_file)?;
        marked.push((submission, marks));
    }
    let rows = marked.iter().map(|(submission, marks)| (submission, marks.as_slice()));
    Ok(io::stdout().lock().write_all(spreadsheet(rows).as_bytes())?)
}

/// The argument, if it is a link and no file.
fn link_in(argument: &Path) -> Option<&str> {
    argument.to_str().filter(|text| text.contains("view=lessons") && !argument.exists())
}

fn lesson_of_link(link: &str) -> Result<Arc<Lesson>, Problem> {
    let (mut state, problems) = State::from_link(link);
    state.view.part = 0;
    lesson::find(&state.view).unwrap_or_else(|| {
        Err(problems.into_iter().next().unwrap_or_else(|| "The link holds no lesson.".into()))
    })
}

fn read(path: &Path, all: &[&PathBuf]) -> Vec<Submission> {
    if let Some(link) = link_in(path) {
        return Submission::read(FROM_A_LINK, link);
    }
    // The page knows a file by its name alone. Only a folder for each student needs more.
    let is_ambiguous =
        all.iter().any(|other| *other != path && other.file_name() == path.file_name());
    let name = path.file_name().filter(|_| !is_ambiguous).unwrap_or(path.as_os_str());
    let origin = name.to_string_lossy().into_owned();
    match read_file(path) {
        Ok(text) => Submission::read(&origin, &text),
        Err(failure) => vec![Submission { origin, work: Err(failure.to_string().into()) }],
    }
}
