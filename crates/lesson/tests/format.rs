//! The file format: text in, and either the filled page or the message out.

use model::Grade;
use warpscope_lesson::{FILES, Foul, Goal, Lesson, Page, Part, Prose, Sheet, Span, changed};

/// The first page of a lesson as plain text, with a star on the right choice; or what is wrong with
/// it.
fn check(page: &str, expected: &str) {
    let plain = |prose: &Prose| prose.iter().map(Span::text).collect::<String>();
    let shown = Lesson::parse("a.txt", &format!("# Title\nset: gpu=9.0\n## Page\n{page}"))
        .map_err(scenario::Problem::from)
        .and_then(|lesson| {
            let sheet = Sheet::of(&lesson.pages[0])?;
            let choice = |(at, choice)| {
                format!("{}{}", if Some(at) == sheet.right { "*" } else { "" }, plain(choice))
            };
            let choices = sheet.choices.iter().enumerate().map(choice);
            Ok(sheet.before.iter().map(plain).chain(choices).collect::<Vec<_>>().join(" | "))
        });
    let shown = shown.unwrap_or_else(|problem| problem.to_string());
    assert!(shown.starts_with(expected), "{shown}");
}

#[test]
fn placeholders_take_their_numbers_from_the_model() {
    check("set: stride=2\n{sectors}, {used}, {moved over ideal}.", "8 sectors, 50%, 2×.");
    check(
        "{transactions gpu=1.3&offset=1} and\n{passes space=shared}",
        "3 transactions and 1 wavefront",
    );
    check("set: gpu=1.3\n{gld_64b per gld_request}, {wait-dram}", "2, 400–600 cycles");
    check("`a[{x}] * 2` is <b>code</b>\n\n[Sectors]", "a[{x}] * 2 is <b>code</b> | Sectors");
}

#[test]
fn a_number_carries_the_grade_of_its_weakest_part() {
    let grade = |placeholder: &str| {
        let page = first_page(&format!("ask: ?\nanswer: {placeholder}\nguesses: 1"));
        Sheet::of(&page).unwrap().answer.unwrap().evidence.grade
    };
    assert_eq!(grade("sectors"), Grade::Measured);
    assert_eq!(grade("sectors gpu=7.0"), Grade::Documented);
    assert_eq!(grade("gld_transactions gpu=6.1&profiler=nvprof-8 per sectors"), Grade::Fitted);
}

#[test]
fn the_model_decides_which_guess_is_right() {
    let question = "ask: How many?\nanswer: {sectors}\nguesses: 4, 8";
    check(question, "*4 sectors | 8 sectors");
    check(&format!("set: stride=2\n{question}"), "4 sectors | *8 sectors");
    check(&format!("set: offset=1\n{question}"), "4 sectors | *5 sectors | 8 sectors");
    check("ask: Well?\nwrong: No\nright: Yes", "No | *Yes");
}

#[test]
fn mistakes_are_named_with_their_place() {
    check(
        "figur: chart",
        "a.txt, line 4: There is no setting called “figur”. There are: group, set, figure,",
    );
    check("\nfigure: pie", "a.txt, line 5: There is no figure called “pie”.");
    check("button: Fermi", "a.txt, line 4: Write a button as");
    check("goal: 4 apples", "a.txt, line 4: Write a goal as");
    check("solution: stride=1", "a.txt, line 3: A solution needs a goal.");
    check("ask: Well?\nwrong: No", "a.txt, line 3: A question needs");
    check("ask: Well?\nanswer: {sectors}\nguesses: 8, 4", "a.txt, line 3: A question needs");
    check("figure: code", "a.txt, line 3: The code figure needs");
    check("```\nint x;", "a.txt, line 4: This block of code has no closing");
    check("{sectors", "“{sectors” has no closing }.");
    check("{gld_128b}", "The model has no number called “gld_128b” on Hopper (9.0).");
    check("{sectors per passes}", "“sectors per passes” divides by 0.");
    check("*all {sectors}*", "Stressed words take no other marks");
    check("[wombat]", "“wombat” is not in glossary.txt.");
    check("set: strid=2", "There is no setting called “strid”. Did you mean stride?");
    check("counters: gld_nothing", "There is no counter called “gld_nothing”.");
    assert!(Lesson::parse("a.txt", "").unwrap_err().to_string().contains("needs a “# Title”"));
}

#[test]
fn a_file_reads_the_same_from_any_editor() {
    for (name, text) in FILES {
        let mut in_code = false;
        let untidy = |line: &str| {
            in_code ^= line.trim_start().starts_with("```");
            if in_code {
                format!("{line} \t\r\n")
            } else {
                format!("  {}  \r\n", line.replace(' ', "  "))
            }
        };
        let untidy: String = text.trim_start_matches('\u{feff}').lines().map(untidy).collect();
        assert_eq!(
            Lesson::parse(name, &format!("\u{feff}{untidy}")).unwrap().pages,
            Lesson::parse(name, text).unwrap().pages,
            "{name}"
        );
    }
}

#[test]
fn a_lesson_is_named_by_its_file() {
    let id = |file| Lesson::parse(file, "# Title\n## Page").unwrap().id;
    assert_eq!([id("05-My-Lesson.txt"), id("my-lesson.txt")], ["my-lesson"; 2]);
}

#[test]
fn wavefronts_and_threads_are_also_read_by_their_first_names() {
    let page = "set: space=shared&stride=2\n{wavefronts}, {passes}; {threads}, {lanes}";
    check(page, "2 wavefronts, 2 wavefronts; 32 threads, 32 threads");
    assert_eq!(Goal::read("2 passes"), Goal::read("2 wavefronts"));
    assert_eq!(Goal::read("1 pass").unwrap().text(), "1 wavefront per request");
}

#[test]
fn a_challenge_can_keep_each_thread_in_its_row() {
    let text = "# Title\n## Page
        set: space=shared&block=32,32&index=threadIdx.x * 32 + threadIdx.y
        controls: index
        goal: 1 wavefront
        keep: rows of 32
        solution: index=threadIdx.x * 32 + (threadIdx.x ^ threadIdx.y)";
    let page = &Lesson::parse("a.txt", text).unwrap().pages[0];
    let judge = |state: scenario::State| page.goal.unwrap().judge(page, &state.scenario).unwrap();
    assert!(judge(page.solved().unwrap()).won);
    let turned = changed(page.start().unwrap(), "index=threadIdx.y * 32 + threadIdx.x").unwrap();
    let turned = judge(turned);
    assert_eq!((turned.cost.value, turned.won, turned.foul), (1.0, false, Some(Foul::OtherRow)));
    check(
        "keep: rows of 32",
        "a.txt, line 3: Only a challenge about a single access can keep rows.",
    );
    check("Rows are what you\nkeep: nothing else.", "Rows are what you keep: nothing else.");
}

fn first_page(page: &str) -> Page {
    let mut lesson = Lesson::parse("a.txt", &format!("# Title\n## Page\n{page}")).unwrap();
    lesson.pages.remove(0)
}

#[test]
fn a_rough_question_is_won_by_the_guess_that_is_out_by_the_smallest_factor() {
    let question = "ask: How many?\nanswer: {sectors}\nabout: 2, 32";
    check(question, "*about 2 sectors | about 32 sectors");
    check(&format!("set: stride=3\n{question}"), "about 2 sectors | *about 32 sectors");
}

#[test]
fn each_reason_stays_with_its_guess() {
    let reasons = |page: &str| {
        let sheet = Sheet::of(&first_page(page)).unwrap();
        let plain = |prose: &Prose| prose.iter().map(Span::text).collect::<String>();
        sheet.reasons.iter().map(plain).collect::<Vec<_>>()
    };
    let question = "ask: ?\nanswer: {sectors}\nguesses: 1, 32";
    assert_eq!(
        reasons(&format!("{question}\nwhy: 32 | They share.\nwhy: 1 | One is {{sector}}.")),
        ["One is 32 bytes.", "", "They share."]
    );
    assert_eq!(reasons("ask: ?\nright: A\nwrong: B\nwhy: Not `a | b`."), ["", "Not a | b."]);
    check(&format!("{question}\nwhy: 2 | No."), "a.txt, line 7: 2 is not among the guesses");
}

#[test]
fn a_later_setting_inside_a_paragraph_is_still_prose() {
    check("Here is\nwhy: it is\nabout: time.", "Here is why: it is about: time.");
}

#[test]
fn a_page_knows_the_lines_that_tell_its_answer() {
    let page = first_page("button: B | stride=2\nText.\nask: ?\nright: A\nwrong: B\n\nBecause.");
    assert_eq!((page.ask_line, page.answer_lines), (Some(5), vec![3, 6, 7, 9]));
    let page = first_page("button: B | stride=2\ngoal: 4 sectors\nhint: H\n```solution\nx\n```");
    assert_eq!(page.answer_lines, [6, 7, 8]);
}

#[test]
fn a_students_copy_asks_and_does_not_tell() {
    let page = first_page("ask: ?\nchoice: A\nchoice: B");
    assert!(page.withholds_answer() && first_page("goal: 4 sectors").withholds_answer());
    assert_eq!(Sheet::of(&page).unwrap().right, None);
    check("ask: ?\nchoice: A\nright: B", "a.txt, line 3: A question needs");
}

#[test]
fn a_part_of_the_picture_stays_once_it_has_been_named() {
    let text = "# Title\nparts: threads\n## One\n## Two\nparts: sectors\n## Three";
    let pages = Lesson::parse("a.txt", text).unwrap().pages;
    let named: Vec<bool> = pages.iter().map(|page| page.has_named(Part::Sectors)).collect();
    assert_eq!(named, [false, true, true]);
    assert!(first_page("").has_named(Part::Lines));
}

const TIMED: &str = "set: grid=65536&block=256
    figure: times
    version: One per float: a[tid] | stride=1
    version: Wide | stride=16";

#[test]
fn a_version_is_timed_by_the_model() {
    let text = "{time of One per float} {time stride=1} {time of Wide over time of One per float}";
    let sheet = Sheet::of(&first_page(&format!("{TIMED}\n\n{text}"))).unwrap();
    let numbers = sheet.before[0].iter().filter_map(|span| match span {
        Span::Number(number) => Some(number.value),
        _ => None,
    });
    let [narrow, wide] = [0, 1].map(|at| sheet.times[at].time.seconds);
    assert!(wide > 4.0 * narrow);
    assert_eq!(numbers.collect::<Vec<_>>(), [narrow, narrow, wide / narrow]);
    check(&format!("{TIMED}\n\n{{time of Tall}}"), "This page has no version called “Tall”.");
    check("figure: times", "a.txt, line 3: The times figure needs a version");
}

#[test]
fn a_draft_asks_its_question_and_leaves_the_times_for_later() {
    let question = "ask: ?\nanswer: {time of Wide over time of One per float}\nabout: 1, 10";
    let page = first_page(&format!("{TIMED}\n{question}\n\n{{time of Wide}}"));
    let draft = Sheet::draft(&page).unwrap();
    assert_eq!((draft.choices.len(), draft.right, draft.pending.len()), (2, None, 2));
    assert_eq!(draft.after[0][1].text(), "…");
    assert_eq!(Sheet::of(&page).unwrap().right, Some(1));
}

#[test]
fn a_page_cannot_ask_for_endless_work() {
    let too_many = "A page has at most 80 numbers.";
    check(&"{sectors} ".repeat(81), too_many);
    check(&format!("{{{}sectors}}", "sectors over ".repeat(5000)), too_many);
    let launches: String = (1..20).map(|grid| format!("{{time block=64&grid={grid}}}")).collect();
    check(&launches, "A page's numbers come from at most 12 launches.");
}

#[test]
fn lessons_of_format_1_still_read() {
    for text in
        [include_str!("format-1/13-transpose.txt"), include_str!("format-1/41-fix-a-kernel.txt")]
    {
        for page in Lesson::parse("a.txt", text).unwrap().pages {
            assert_eq!(Sheet::of(&page).err(), None, "{}", page.title);
        }
    }
}
