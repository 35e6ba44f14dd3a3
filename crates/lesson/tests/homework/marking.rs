//! Saved answers, links and kernels, marked.

use std::sync::Arc;

use scenario::Change;
use warpscope_lesson::{
    Answers, Lesson, MAX_SUBMISSION_BYTES, Marker, Record, STARTER, Submission, spreadsheet,
};

use crate::{checked, lesson};

pub fn solution() -> String {
    lesson(STARTER).pages[1].solution.clone()
}

/// What a student saves from the students' copy of the starter.
pub fn answers(name: &str, guess: usize, source: &str) -> Answers {
    let copy = lesson(&checked(&lesson(STARTER)).students_copy().unwrap());
    let mut attempt = copy.pages[1].start().unwrap().scenario;
    attempt.change(Change::Source(source.into())).unwrap();
    let mut record = Record::default();
    record.entry_mut(&copy, 0).guess = Some(guess);
    record.entry_mut(&copy, 1).attempt = Some(attempt.into());
    // The record's own word counts for nothing.
    record.entry_mut(&copy, 1).done = true;
    Answers::of(&copy, &record, name).unwrap()
}

/// The rows of the CSV, as a CSV library reads them back.
pub fn rows(lesson: &Arc<Lesson>, name: &str, text: &str) -> Vec<Vec<String>> {
    let mut marker = Marker::new(lesson.clone()).unwrap();
    let submissions = Submission::read(name, text);
    let mut mark_all = |submission| -> Vec<_> {
        lesson.task_pages().into_iter().map(|page| marker.mark(submission, page).unwrap()).collect()
    };
    let marks: Vec<_> = submissions.iter().map(&mut mark_all).collect();
    let text = spreadsheet(submissions.iter().zip(marks.iter().map(Vec::as_slice)));
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    assert_eq!(reader.headers().unwrap(), vec!["submission", "page", "result", "detail"]);
    reader.records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

/// Checks each row's result, and a part of its detail.
#[track_caller]
fn check(lesson_text: &str, name: &str, text: &str, expected: &[(&str, &str)]) {
    let rows = rows(&lesson(lesson_text), name, text);
    assert_eq!(rows.len(), expected.len(), "{rows:?}");
    for (row, (result, detail)) in rows.iter().zip(expected) {
        assert!(row[2] == *result && row[3].contains(detail), "{row:?}");
    }
}

const BOTH_RIGHT: [(&str, &str); 2] = [("right", "8 sectors"), ("right", "4 sectors per request")];

#[test]
fn answers_are_worked_out_again() {
    check(STARTER, "a.json", &answers("Ada", 1, &solution()).to_text(), &BOTH_RIGHT);
    let wrong = answers("Bo", 0, &solution().replace("2 * in[i]", "7 + in[n-1-i]")).to_text();
    check(STARTER, "b.json", &wrong, &[("wrong", "answer is “8 sectors”"), ("wrong", "`out[0]`")]);
    let none = Answers::of(&lesson(STARTER), &Record::default(), "Cy").unwrap().to_text();
    check(STARTER, "c.json", &none, &[("missing", "No answer."); 2]);
}

#[test]
fn version_1_of_the_format_stays_readable() {
    let text = include_str!("answers-1.json");
    check(include_str!("lesson-1.txt"), "a.json", text, &BOTH_RIGHT);
    let later = text.replace("-answers\": 1", "-answers\": 2");
    check(STARTER, "a.json", &later, &[("missing", "version 2"); 2]);
}

#[test]
fn answers_are_read_however_they_were_sent() {
    let link = format!("https://example.org/#{}", answers("Ada", 1, &solution()).link());
    let lines: Vec<_> = link.as_bytes().chunks(72).map(String::from_utf8_lossy).collect();
    for text in [
        format!("Here is my work: {link}.\nThanks"),
        format!("# Ada\n```json\n{}```\nThanks", answers("Ada", 1, &solution()).to_text()),
        format!("[InternetShortcut]\r\nURL={link}\r\n"),
        format!("<a href=\"{0}\">{0}</a>", link.replace('&', "&amp;")),
        lines.join("\r\n") + "\r\n\r\nAda",
    ] {
        check(STARTER, "mail.txt", &text, &BOTH_RIGHT);
    }
    let with_a_cut_one = format!("{}\n{link}", &link[..link.len() - 40]);
    let cut = ("missing", "cut short");
    check(STARTER, "links.txt", &with_a_cut_one, &[cut, cut, BOTH_RIGHT[0], BOTH_RIGHT[1]]);
}

#[test]
fn answers_to_another_version_are_never_marked_in_silence() {
    let text = answers("Ada", 1, &solution()).to_text();
    let edited = |from: &str, to: &str, expected: [(&str, &str); 2]| {
        assert!(STARTER.contains(from));
        check(&STARTER.replace(from, to), "a.json", &text, &expected);
    };
    let gone = ("missing", "this version of the lesson does not have");
    let [question, challenge] = BOTH_RIGHT;
    edited("set: stride=2", "set: stride=4", [gone, challenge]);
    edited("How many sectors", "How many lines", [gone, challenge]);
    edited("4 sectors\n", "5 sectors\n", [question, gone]);
    edited("every other float", "a float", [("right", "other text"), challenge]);
    edited("# My lesson", "# Another", [("right", "saved from “My lesson”"); 2]);
    edited("## A question", "## New\n\n## A question", BOTH_RIGHT);
    edited("guesses: 4,", "guesses: 1, 2, 4,", BOTH_RIGHT);
    edited("\n", "\r\n", BOTH_RIGHT);
    edited("\n", "\r", BOTH_RIGHT);
}

#[test]
fn a_kernel_can_be_handed_in_alone() {
    let no_guess = ("missing", "Only a kernel");
    check(STARTER, "a.cu", &solution(), &[no_guess, BOTH_RIGHT[1]]);
    check(STARTER, "a.cu", &solution().replace("[i];", "[j];"), &[no_guess, ("wrong", "Line 3")]);
    let twice = format!("{STARTER}\n## Again\nfigure: code\ngoal: 4 sectors");
    check(&twice, "a.cu", &solution(), &[("missing", "exactly one"); 3]);
}

#[test]
fn a_bad_file_says_what_is_wrong_with_it() {
    let whole = answers("Ada", 1, &solution()).to_text();
    for (text, reason) in [
        ("", "empty"),
        (&whole[..100], "damaged"),
        ("PK\u{3}\u{4}", "ZIP"),
        ("Dear professor", "no saved answers"),
        (STARTER, "This is a lesson"),
        (&"x".repeat(MAX_SUBMISSION_BYTES + 1), "limit"),
    ] {
        check(STARTER, "a.txt", text, &[("missing", reason); 2]);
    }
}

#[test]
fn names_stay_text() {
    for (name, cell) in [
        ("=1+1", "'=1+1 (a)"),
        ("\t@SUM(A1)", "'@SUM(A1) (a)"),
        ("x;-2", "x;'-2 (a)"),
        ("Ng, \"Zoë\"\r\n+1\u{1b}", "Ng, \"Zoë\"  +1  (a)"),
    ] {
        assert_eq!(rows(&lesson(STARTER), "a", &answers(name, 1, "").to_text())[0][0], cell);
    }
    assert_eq!(rows(&lesson(STARTER), "+a.cu", "int x;")[0][0], "'+a.cu");
}

#[test]
fn the_students_copy_cannot_mark() {
    let copy = lesson(&checked(&lesson(STARTER)).students_copy().unwrap());
    assert!(Marker::new(copy).err().unwrap().message.contains("students' copy"));
}

#[test]
fn saved_answers_can_be_taken_up_again() {
    let saved = answers("Ada", 2, &solution());
    let record = saved.record(&lesson(STARTER)).unwrap();
    assert_eq!(Answers::of(&lesson(STARTER), &record, "Ada").unwrap(), saved);
    assert!(saved.record(&lesson("# Other\n## Page")).is_err());
}
