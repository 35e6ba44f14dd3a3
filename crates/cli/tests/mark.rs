//! `warpscope mark`, on files as a lecturer has them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use lesson::{Answers, Record, STARTER};

fn folder(name: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    for (name, bytes) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn mark(folder: &Path, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warpscope"));
    command.current_dir(folder).arg("mark").args(arguments).output().unwrap()
}

/// Each row's submission, page and result.
fn results(output: &Output) -> Vec<String> {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let start = |row: &str| row.split(',').take(3).collect::<Vec<_>>().join(" ");
    String::from_utf8_lossy(&output.stdout).lines().map(start).collect()
}

#[test]
fn one_bad_submission_does_not_stop_the_rest() {
    let lesson = lesson::written(&STARTER.into()).unwrap();
    let solution = &lesson.pages[1].solution;
    let utf16 = format!("\u{feff}{solution}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let wrong = solution.replace("2 * in[i]", "7 + in[n - 1 - i]");
    let mut record = Record::default();
    record.entry_mut(&lesson, 0).guess = Some(1);
    let link =
        format!("https://example.org/#{}", Answers::of(&lesson, &record, "=Cy").unwrap().link());
    let folder = folder(
        "marks",
        &[
            ("week5.txt", STARTER.as_bytes()),
            ("photo.png", b"\x89PNG\0\xff"),
            ("ada/work.cu", &utf16),
            ("bo/work.cu", wrong.as_bytes()),
        ],
    );
    let submissions = ["photo.png", "ada/work.cu", "gone.cu", "bo/work.cu", &link];
    let output = mark(&folder, &[&["week5.txt"], &submissions[..]].concat());
    let expected = [
        "submission page result",
        "photo.png 1 missing",
        "photo.png 2 missing",
        "ada/work.cu 1 missing",
        "ada/work.cu 2 right",
        "gone.cu 1 missing",
        "gone.cu 2 missing",
        "bo/work.cu 1 missing",
        "bo/work.cu 2 wrong",
        "'=Cy (link) 1 right",
        "'=Cy (link) 2 missing",
    ];
    assert_eq!(results(&output), expected);
    let by_link = mark(&folder, &[&[lesson.link(1).as_str()], &submissions[..]].concat());
    assert_eq!(by_link.stdout, output.stdout);
}

#[test]
fn a_built_in_lesson_goes_by_its_name() {
    let lesson = lesson::lessons().next().unwrap();
    let answers = Answers::of(lesson, &Record::default(), "Ada").unwrap().to_text();
    let folder = folder("built-in", &[("a.json", answers.as_bytes())]);
    let rows = results(&mark(&folder, &[&lesson.id, "a.json"]));
    assert_eq!(rows.len(), 1 + lesson.task_pages().len());
}

#[test]
fn a_mistake_in_the_lesson_gives_its_line_and_no_marks() {
    let broken = STARTER.replace("guesses:", "gesses:");
    let folder = folder("broken", &[("week5.txt", broken.as_bytes()), ("a.cu", b"")]);
    let output = mark(&folder, &["week5.txt", "a.cu"]);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("week5.txt, line 14"));
}
