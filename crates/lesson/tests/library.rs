//! Every page of every lesson that ships.

use std::iter::successors;

use engine::{Comparison, Hiding, Job, Scene, Sweep, Viewpoint, running};
use model::{Limit, Prediction};
use scenario::{Change, Problem, State};
use warpscope_lesson::{
    Figure, Foul, Lesson, Page, Prose, Sheet, Slide, Span, changed, find, glossary, lessons,
    library, open, running_order,
};

fn pages() -> impl Iterator<Item = (String, &'static Lesson, usize, &'static Page)> {
    let of = |lesson: &'static Lesson| {
        let place = move |(at, page): (usize, &'static Page)| {
            (format!("{}, line {}", lesson.file, page.line), lesson, at, page)
        };
        lesson.pages.iter().enumerate().map(place)
    };
    lessons().flat_map(move |lesson| of(lesson))
}

fn plain(prose: &Prose) -> String {
    prose.iter().map(Span::text).collect()
}

fn page(id: &str, title: &str) -> &'static Page {
    let found = pages().find(|(_, lesson, _, page)| lesson.id == id && page.title.contains(title));
    found.unwrap_or_else(|| panic!("{id} has no page called {title}")).3
}

#[test]
fn every_file_reads_and_has_a_name_of_its_own() {
    assert!(!library().is_empty());
    for lesson in library() {
        let lesson = lesson.as_ref().unwrap_or_else(|problem| panic!("{problem}"));
        assert_eq!(lessons().filter(|other| other.id == lesson.id).count(), 1, "{}", lesson.file);
        assert!(!lesson.summary.is_empty(), "{} needs a summary", lesson.file);
        let asks = |page: &Page| !page.question.is_empty() || page.goal.is_some();
        assert!(lesson.pages.iter().any(asks), "{} never asks the reader anything", lesson.file);
    }
}

/// With `--nocapture` this prints every lesson with its numbers in place, for proofreading.
#[test]
fn every_page_fills_in_its_numbers_and_terms() {
    let mut faults = Vec::new();
    for (place, _, _, page) in pages() {
        let Ok(sheet) =
            Sheet::of(page).map_err(|problem| faults.push(format!("{place}: {problem}")))
        else {
            continue;
        };
        let answer = sheet.right.map(|right| &sheet.choices[right]);
        let all = sheet.before.iter().chain([&sheet.question]).chain(answer).chain(&sheet.after);
        println!("## {place}: {}\n{}\n", page.title, all.map(plain).collect::<Vec<_>>().join("\n"));
        assert_eq!(sheet.choices.len() > 1, !page.question.is_empty(), "{place}");
        // A rough question's right guess is the one that its author gave no reason against.
        for (at, reason) in sheet.reasons.iter().enumerate() {
            if plain(reason).is_empty() != (Some(at) == sheet.right) {
                faults.push(format!("{place}: each wrong choice, and no other, needs a reason"));
            }
        }
        assert_eq!(sheet.start.view.hide, !page.question.is_empty(), "{place}");
        assert!(
            page.question.is_empty() || !sheet.after.is_empty(),
            "{place} never explains its answer"
        );
    }
    assert_eq!(faults, [""; 0]);
}

/// The words around a number were written for that number, so a change must be seen. Times are
/// left out: they move with the model, and the rough questions hold them in place.
#[test]
fn no_number_changes_unnoticed() {
    let mut listing = String::new();
    for (_, lesson, at, page) in pages() {
        let sheet = Sheet::draft(page).unwrap();
        let spans = sheet.before.iter().chain([&sheet.question]).chain(&sheet.after).flatten();
        let numbers = spans.filter(|span| matches!(span, Span::Number(_))).map(Span::text);
        let answer = sheet.answer.as_ref().map(|answer| format!("[{}]", answer.text));
        let all: Vec<String> = answer.into_iter().chain(numbers.map(str::to_owned)).collect();
        listing += format!("{} {}: {}", lesson.id, at + 1, all.join("; ")).trim_end();
        listing.push('\n');
    }
    expect_test::expect_file!["numbers.txt"].assert_eq(&listing);
}

#[test]
fn every_page_opens_from_its_link_and_its_figures_run() {
    for (place, lesson, at, page) in pages() {
        let (start, problems) = open(&lesson.link(at));
        assert_eq!(
            (&start.scenario, problems),
            (&page.start().unwrap().scenario, vec![]),
            "{place}"
        );
        assert_eq!(open(&start.link()), (start.clone(), vec![]), "{place} changes when reloaded");
        let tried = page.buttons.iter().map(|button| changed(start.clone(), &button.link).unwrap());
        for state in tried.chain([start.clone()]) {
            assert_eq!(run_figures(page, &state), Ok(()), "{place}");
        }
    }
}

fn run_figures(page: &Page, state: &State) -> Result<(), Problem> {
    let scenario = running(state);
    let viewpoint = Viewpoint::of(state, Some(&Job::run(&scenario)?));
    Scene::of(&scenario, viewpoint)?;
    if page.shows(Figure::Chart) {
        Sweep::of(&state.scenario, viewpoint.selection, &state.view.chart)?;
    }
    if page.shows(Figure::Comparison) {
        Comparison::of(state, viewpoint.selection)?;
    }
    if page.shows(Figure::Latency) {
        Hiding::of(&scenario).ok_or("Nobody has timed this GPU's DRAM.")?;
    }
    Ok(())
}

#[test]
fn no_cost_is_typed_into_the_text() {
    let units = ["sector", "transaction", "request", "line", "wavefront", "cycle", "byte", "GB/s"];
    for (place, _, _, page) in pages() {
        let sheet = Sheet::draft(page).unwrap();
        let texts = sheet.before.iter().chain(&sheet.after).chain(&sheet.reasons);
        for span in texts.chain([&sheet.question]).flatten() {
            let Span::Words(text) = span else { continue };
            let words: Vec<&str> = text.split(' ').collect();
            let is_cost = |pair: &[&str]| {
                pair[0].ends_with(|c: char| c.is_ascii_digit())
                    && units.iter().any(|unit| pair[1].starts_with(unit))
            };
            assert!(
                !words.windows(2).any(is_cost) && !text.contains('%'),
                "{place}: use a placeholder in {text:?}"
            );
        }
    }
}

#[test]
fn every_term_of_the_glossary_is_used() {
    let sheets: Vec<Sheet> = pages().map(|(.., page)| Sheet::draft(page).unwrap()).collect();
    let spans =
        || sheets.iter().flat_map(|sheet| sheet.before.iter().chain(&sheet.after).flatten());
    for (term, meaning) in glossary() {
        assert!(
            spans().any(|span| matches!(span, Span::Term(_, given) if *given == meaning)),
            "{term}"
        );
    }
}

#[test]
fn every_challenge_is_won_by_its_solution_and_not_by_its_start() {
    let challenges: Vec<_> =
        pages().filter_map(|(place, _, _, page)| Some((place, page, page.goal?))).collect();
    assert!(challenges.len() >= 5);
    for (place, page, goal) in challenges {
        let start = goal.judge(page, &page.start().unwrap().scenario).unwrap();
        assert_eq!((start.won, start.foul), (false, None), "{place}");
        let solved = goal.judge(page, &page.solved().unwrap().scenario).unwrap();
        assert!(solved.won, "{place}: {solved:?}");
    }
}

#[test]
fn no_challenge_is_won_by_idling_lanes_or_broadcasting() {
    let cheats =
        ["idle=1-31", "idle=0-31", "guard=tid < 4", "stride=0", "index=0", "index=threadIdx.x / 8"];
    for (place, _, _, page) in pages().filter(|(.., page)| page.kernel.is_none()) {
        let Some(goal) = page.goal else { continue };
        for (state, cheat) in [page.start(), page.solved()]
            .iter()
            .flat_map(|state| cheats.map(|cheat| (state, cheat)))
        {
            let attempt = changed(state.clone().unwrap(), cheat).unwrap().scenario;
            assert!(!goal.judge(page, &attempt).unwrap().won, "{place} is won by {cheat}");
        }
    }
}

#[test]
fn a_cheap_attempt_at_another_job_is_told_why_it_does_not_count() {
    for (title, cheat, reason) in [
        ("Line it up", "stride=1&offset=0&idle=3", Foul::IdleThreads),
        ("Line it up", "stride=0", Foul::SharedWords),
        ("Line it up", "stride=1&offset=0&type=char", Foul::LessData),
        ("Line it up", "space=shared", Foul::OtherSetting),
        ("Turn the tile", "index=threadIdx.x", Foul::LessData),
        ("Turn the tile", "index=threadIdx.y * 64 + threadIdx.x", Foul::OtherElements),
        ("Pick a pitch", "arg.pitch=0", Foul::LessData),
        ("Pick a pitch", "arg.pitch=24", Foul::LessData),
        ("One trip", "type=float", Foul::LessData),
    ] {
        let page = page("challenges", title);
        let attempt = changed(page.start().unwrap(), cheat).unwrap().scenario;
        let standing = page.goal.unwrap().judge(page, &attempt).unwrap();
        assert!(!standing.won && standing.foul == Some(reason), "{title}, {cheat}: {standing:?}");
    }
}

#[test]
fn a_kernel_must_keep_doing_its_job() {
    let page = page("fix-a-kernel", "Your turn");
    assert!(page.goal.unwrap().judge(page, &page.solved().unwrap().scenario).unwrap().won);
    for (from, to) in [
        ("out[i] = 2 * in[i];", ""),
        ("2 * in[i]", "2 * in[0]"),
        ("2 * in[i]", "2"),
        ("k < each", "k < 1"),
        ("out[i] =", "if (threadIdx.x < 8) out[i] ="),
        ("k++", "k += 0"),
        ("int i", "int ?"),
    ] {
        let mut attempt = page.solved().unwrap().scenario;
        attempt.change(Change::Source(page.solution.replace(from, to))).unwrap();
        assert!(
            !page.goal.unwrap().judge(page, &attempt).is_ok_and(|standing| standing.won),
            "{to}"
        );
    }
}

#[test]
fn a_typed_link_changes_the_page_that_it_names() {
    let (state, problems) = open("#view=lessons&lesson=WARPS&page=3&offset=1&hide=0");
    assert_eq!(
        (state.scenario.stride(), state.scenario.offset(), state.view.hide, problems),
        (Some(2), Some(1), false, vec![])
    );
}

#[test]
fn a_link_that_reveals_an_answer_shows_what_a_guess_would() {
    let width = |rest: &str| {
        let (state, _) = open(&format!("view=lessons&lesson=transpose&page=4{rest}"));
        state.scenario.args.get("width").map(|width| width.to_string())
    };
    assert_eq!(
        ["", "&hide=0", "&hide=0&arg.width=48"].map(|rest| width(rest).unwrap()),
        ["32", "33", "48"]
    );
}

#[test]
fn a_link_to_nowhere_says_so() {
    let missing = |link: &str| find(&open(link).0.view).unwrap().unwrap_err().to_string();
    assert_eq!(
        missing("view=lessons&lesson=warpz"),
        "There is no lesson called “warpz”. Did you mean warps?"
    );
    assert_eq!(missing("view=lessons&lesson=warps&page=99"), "“Warps and sectors” ends at page 6.");
}

/// What each page was about when its link was first published.
const PUBLISHED: &[(&str, &[&str])] = &[
    ("warps", &["together", "pieces", "every other", "How bad", "in order"]),
    ("matrices", &["Along a row", "Down a column", "time", "burst"]),
    ("transpose", &["transpose", "chip", "A column", "padding", "together", "Shift", "reuse"]),
    ("greyed-out", &["four counters", "your card", "broken"]),
    ("throughput", &["recipe", "counters went", "L2 miss", "three throughputs"]),
    ("always-zero", &["Too good", "Count them", "ratio", "traps"]),
    ("float4", &["float4", "float3", "years", "shorten", "Hiding", "local"]),
    ("pascal", &["Two counters", "Stride 3", "1 and 3", "newer", "line", "texture"]),
    ("numbers", &["Requests", "big count", "shifted", "L1", "New cards"]),
    ("code", &["in order", "struct", "Bank", "Pitch", "one word"]),
    ("fix-a-kernel", &["worst", "Let x", "layout", "Your turn"]),
    ("challenges", &["Line it up", "tile", "pitch", "One trip", "banks"]),
];

#[test]
fn every_published_link_opens_on_the_same_idea() {
    for (id, ideas) in PUBLISHED {
        for (idea, number) in ideas.iter().zip(1..) {
            // The page's own links name a GPU, and are read in another way.
            for rest in ["", "&gpu=9.0"] {
                let link = format!("view=lessons&lesson={id}&page={number}{rest}");
                let (state, problems) = open(&link);
                let title = &find(&state.view).unwrap().unwrap().pages[state.view.part].title;
                assert!(title.contains(idea) && problems.is_empty(), "{link} opens {title}");
            }
        }
    }
}

/// The model cannot decide a question in words, so here it checks those that are about time.
#[test]
fn what_the_course_says_in_words_about_time_holds() {
    let times = |id, title| -> Vec<Prediction> {
        let sheet = Sheet::of(page(id, title)).unwrap();
        sheet.times.into_iter().map(|timed| timed.time).collect()
    };
    let steps = |id, title| -> Vec<f64> {
        times(id, title).windows(2).map(|pair| pair[1].seconds / pair[0].seconds).collect()
    };
    assert!(steps("patterns", "cost in time")[0] < 1.1);
    assert!(steps("structs", "pad a float3")[0] > 1.1);
    assert!(steps("transpose", "All together").iter().all(|&step| step < 0.8));
    let [coalescing, tiles, registers] = steps("matmul", "naive to tiled")[..] else { panic!() };
    assert!(coalescing < registers && registers < tiles && tiles < 1.0);
    assert_eq!(times("matmul", "the limit")[0].limit, Limit::L1);
    assert_eq!(times("profile", "busiest")[0].limit, Limit::L2);
    assert_eq!(times("latency", "Occupancy")[2].limit, Limit::Latency);
    assert_eq!(times("latency", "size of a block")[2].limit, Limit::Launch);
}

#[test]
fn the_course_is_a_lecture_of_80_minutes_that_a_clicker_goes_through() {
    let order = running_order();
    let opening = order.iter().take_while(|slot| slot.lesson.group == order[0].lesson.group);
    assert_eq!((opening.last().unwrap().end(), order.last().unwrap().end()), (10, 80));

    let slides: Vec<Slide> = successors(Some(Slide::RunningOrder), |at| at.turn(true)).collect();
    let pages: usize = order.iter().map(|slot| slot.lesson.pages.len()).sum();
    assert_eq!(slides.len(), 1 + pages);
    assert!(slides.windows(2).all(|pair| pair[1].turn(false).as_ref() == Some(&pair[0])));
    let aside = lessons().find(|lesson| lesson.minutes.is_none()).unwrap();
    assert_eq!(Slide::Page(aside.clone(), 0).turn(false), None);
}
