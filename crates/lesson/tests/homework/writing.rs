//! Mistakes in a lesson, its limits, and the students' copy.

use warpscope_lesson::{MAX_LESSON_BYTES, MAX_PAGES, STARTER, Sheet, lessons, open, written};

use crate::{checked, lesson};

/// Checks that a slip in the starter is reported, at the line that holds `place`.
#[track_caller]
fn check(from: &str, to: &str, place: &str, message: &str) {
    let text = STARTER.replacen(from, to, 1);
    let faults = checked(&lesson(&text)).faults();
    let [fault] = &faults[..] else { panic!("{faults:?}") };
    let line = text.lines().nth(fault.line - 1).unwrap();
    assert!(line.contains(place) && fault.to_string().contains(message), "{fault}\n{line}");
}

#[test]
fn a_mistake_is_found_at_its_line() {
    assert_eq!(checked(&lesson(STARTER)).faults(), []);
    check("{moved}", "{mooved}", "mooved", "no number called");
    check("[warp]", "[wasp]", "wasp", "wasp");
    check("stride=2", "strid=2", "strid=2", "Did you mean stride?");
    check("gpu=9.0", "gpu=banana", "banana", "banana");
    check("* each + k", "* eech + k", "eech", "eech");
    check("i += blockDim.x", "i += blockDum.x", "blockDum", "blockDum");
    check("4 sectors\n", "32 sectors\n", "## A challenge", "before anything is changed");
    check("i += blockDim.x", "i += 128", "## A challenge", "The solution does not win");
}

#[test]
fn a_lesson_has_limits() {
    let refusal = |text: String| written(&text.into()).unwrap_err().to_string();
    let pages = |count| format!("# L\n{}", "## P\n".repeat(count));
    assert_eq!(lesson(&pages(MAX_PAGES)).pages.len(), MAX_PAGES);
    assert!(refusal(pages(MAX_PAGES + 1)).contains("at most 100 pages"));
    let padded = |length: usize| pages(1) + &"x".repeat(length - pages(1).len());
    lesson(&padded(MAX_LESSON_BYTES));
    assert!(refusal(padded(MAX_LESSON_BYTES + 1)).contains("at most 128"));
    assert!(refusal(pages(1) + &"\n".repeat(5000)).contains("5,000 lines"));
    assert!(refusal(pages(1) + &"figure: chart\n".repeat(17)).contains("at most 16"));
}

#[test]
fn a_page_has_a_limit_on_its_work() {
    let numbers: String = (1..12).map(|n| format!("{{sectors arg.n={n}}} ")).collect();
    let text = format!(
        "# L\n## P\nset: grid=100000&block=1024&arg.n=1\n```kernel
        __global__ void k(float *a, int n) {{
          for (unsigned j = threadIdx.x + blockIdx.x * 1024; j % 9973 != n; j = j * 1664525 + 1)
            a[j >> 12] += 1;
        }}\n```\n{numbers}"
    );
    let refusal = Sheet::draft(&lesson(&text).pages[0]).unwrap_err();
    assert!(refusal.message.contains("take too long"), "{refusal}");
}

#[test]
fn a_lesson_opens_from_its_link() {
    let (state, problems) = open(&format!("https://example.org/#{}", lesson(STARTER).link(1)));
    assert_eq!((state.view.lesson_text(), problems), (Some(&STARTER.into()), vec![]));
    assert_eq!(state.scenario, lesson(STARTER).pages[1].start().unwrap().scenario);
}

#[test]
fn the_students_copy_asks_the_same_and_tells_nothing() {
    let copy = checked(&lesson(STARTER)).students_copy().unwrap();
    let choices = "choice: 4 sectors\nchoice: 8 sectors\nchoice: 16 sectors\nchoice: 32 sectors\n";
    assert!(copy.contains(choices) && copy.contains("hint:"), "{copy}");
    for secret in ["answer:", "guesses:", "why:", "solution", "i += blockDim.x", "waits for"] {
        assert!(!copy.contains(secret), "{secret} is in\n{copy}");
    }
    assert_eq!(checked(&lesson(&copy)).students_copy().unwrap().trim(), copy.trim());
    assert_eq!(checked(&lesson(&STARTER.replace("{moved}", "{"))).students_copy(), None);
}

#[test]
fn every_built_in_lesson_can_be_handed_out() {
    for built_in in lessons() {
        let checker = checked(&lesson(&built_in.text));
        assert_eq!(checker.faults(), [], "{}", built_in.file);
        let copy = lesson(&checker.students_copy().unwrap());
        assert_eq!(copy.pages.len(), built_in.pages.len());
        for (page, whole) in copy.pages.iter().zip(&built_in.pages) {
            assert_eq!(page.withholds_answer(), whole.has_task(), "{}", page.title);
            assert!(page.after.is_empty() && page.answer_lines.is_empty(), "{}", page.title);
            let asked = |page: &warpscope_lesson::Page| {
                (page.question.clone(), page.link.clone(), page.kernel.clone(), page.goal)
            };
            assert_eq!((asked(page), &page.before), (asked(whole), &whole.before));
        }
    }
}
