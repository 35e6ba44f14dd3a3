//! The reducer, driven as the page drives it: by verbs, with a history and a storage around it.

use std::sync::Arc;

use lesson::{Answers, Lesson, STARTER};
use scenario::{
    Change, Choice, Edit, GALLERY, Kernel, LessonSource, Mode, PAIRS, PRESETS, Page, Scenario,
    Side, State, ViewChange,
};
use warpscope_store::{Arrival, Comparing, Drafts, MAX_DRAFTS, Record, Store, TextFile, Verb};

const MINE: &str = "__global__ void mine(float *a, int n) { a[threadIdx.x * n] = 1; }";
const OTHER: &str = "__global__ void other(int *b) { b[blockIdx.x] = 2; }
    int main() { int *b; other<<<4, 64>>>(b); }";

const MY_LESSON: &str = "# Mine\n## One\nset: stride=5\n\nSome words of my own.\n";

struct Tab {
    store: Store,
    history: Vec<String>,
}

impl Tab {
    fn open(link: &str) -> Self {
        let store = Store::open(link, Arrival::Followed, Drafts::default());
        Self { store, history: vec![link.into()] }
    }

    fn send(&mut self, verb: impl Into<Verb>) -> &mut Self {
        let before = self.store.state.clone();
        self.store.reduce(verb.into());
        if self.store.state != before {
            if self.store.record == Record::Replace {
                self.history.pop();
            }
            self.history.push(self.store.state.link());
        }
        self
    }

    fn type_in(&mut self, change: Change) -> &mut Self {
        self.send(Verb::Adjust(change.into()))
    }

    fn paste(&mut self, source: &str) -> &mut Self {
        self.type_in(Change::Source(source.into())).send(Verb::EndGesture)
    }

    fn write(&mut self, text: &str) -> &mut Self {
        self.send(Verb::Write { text: text.into(), page: 0 })
    }

    fn drop_files(&mut self, files: &[(&str, &str)]) -> &mut Self {
        let file =
            |&(name, text): &(&str, &str)| TextFile { name: name.into(), text: Ok(text.into()) };
        self.send(Verb::OpenFiles(files.iter().map(file).collect()))
    }

    fn guess(&mut self, choice: usize) -> &mut Self {
        let guess = ViewChange::Guess(Some(choice));
        self.send(Verb::Edit(vec![guess.into(), ViewChange::Hide(false).into()]))
    }

    fn go(&mut self, page: Page) -> &mut Self {
        self.send(Verb::Go(page))
    }

    fn back(&mut self) -> &mut Self {
        if self.history.len() > 1 {
            self.history.pop();
        }
        self.store.reduce(Verb::Open(self.history.last().unwrap().clone(), Arrival::Revisited));
        self
    }

    fn reload(&mut self) -> &mut Self {
        let drafts = Drafts::from_text(&self.store.drafts.to_text());
        self.store = Store::open(self.history.last().unwrap(), Arrival::Revisited, drafts);
        self
    }

    /// Closes the tab, and opens the site again.
    fn reopen(&mut self) -> &mut Self {
        let drafts = Drafts::from_text(&self.store.drafts.to_text());
        self.store = Store::open("", Arrival::Followed, drafts);
        self.history = vec![String::new()];
        self
    }

    fn scenario(&self) -> &Scenario {
        &self.store.state.scenario
    }

    fn source(&self) -> &str {
        &self.scenario().kernel().unwrap().source
    }

    fn recent(&self) -> Vec<&str> {
        self.store.drafts.kernels.iter().map(|draft| &*draft.kernel().unwrap().source).collect()
    }
}

fn arg(name: &str, value: &str) -> Change {
    Change::Arg { name: name.into(), value: Some(value.into()) }
}

fn lesson(id: &str, page: usize) -> Verb {
    Verb::OpenLesson(lesson::named(id).unwrap(), page)
}

fn example(number: usize) -> Verb {
    Verb::OpenKernel(GALLERY[number].on(&Scenario::default()).into())
}

#[test]
fn a_pasted_kernel_survives_every_route() {
    let routes: [fn(&mut Tab) -> &mut Tab; 9] = [
        |tab| tab.back().back().back(),
        |tab| tab.go(Page::Explore).reload(),
        |tab| tab.reopen(),
        |tab| tab.go(Page::Compare).send(Verb::Compare(Comparing::Accesses)),
        |tab| tab.go(Page::Compare).send(Verb::Compare(Comparing::Pair(&PAIRS[1]))),
        |tab| tab.go(Page::Counters).send(Verb::Show(State::from_link("source=demo").0.into())),
        |tab| tab.send(lesson("fix-a-kernel", 1)).paste(OTHER),
        |tab| tab.send(example(3)),
        |tab| tab.send(example(3)).reload().go(Page::Start),
    ];
    for (number, route) in routes.into_iter().enumerate() {
        let mut tab = Tab::open("");
        tab.go(Page::Kernel).paste(MINE).type_in(arg("n", "7"));
        route(&mut tab).go(Page::Kernel);
        assert_eq!(tab.source(), MINE, "route {number}");
        assert_eq!(tab.scenario().args.get("n"), Some("7"), "route {number}");
    }
}

#[test]
fn typing_is_one_draft_and_a_paste_over_it_is_another() {
    let mut tab = Tab::open("view=kernel");
    for length in 1..=MINE.len() {
        tab.type_in(Change::Source(MINE[..length].into()));
    }
    assert_eq!(tab.recent(), [MINE]);
    tab.paste(OTHER).paste("");
    assert_eq!(tab.recent(), [OTHER, MINE]);
}

#[test]
fn an_earlier_version_does_not_overwrite_a_later_one() {
    let later = format!("{MINE} // later");
    let mut tab = Tab::open("view=kernel");
    tab.paste(MINE).paste(&later).back().paste(&format!("{MINE} "));
    assert!(tab.recent().contains(&later.as_str()));
}

#[test]
fn only_so_many_drafts_are_kept() {
    let mut tab = Tab::open("view=kernel");
    for number in 0..=MAX_DRAFTS {
        tab.paste("").paste(&format!("{MINE} // {number}"));
    }
    assert_eq!(tab.recent().len(), MAX_DRAFTS);
    assert!(tab.recent()[MAX_DRAFTS - 1].ends_with("// 1"));
}

#[test]
fn values_typed_for_one_file_stay_with_it() {
    let mut tab = Tab::open("view=kernel");
    tab.paste(MINE).type_in(arg("n", "7")).type_in(Change::Block(Some([128, 1, 1])));
    tab.paste(OTHER);
    assert_eq!(tab.scenario(), &Scenario::default().with(Kernel::new(OTHER)));
    // As the editor's undo would.
    tab.paste(MINE);
    assert_eq!(tab.scenario().block, Some([128, 1, 1]));
}

#[test]
fn values_typed_for_one_kernel_stay_with_it() {
    let mut tab = Tab::open("view=kernel");
    tab.paste(&format!("{MINE}\n{OTHER}")).send(Verb::ChooseKernel("mine".into()));
    tab.type_in(arg("n", "7")).send(Verb::ChooseKernel("other".into()));
    assert!(tab.scenario().args.is_empty());
    tab.send(Verb::ChooseKernel("mine".into()));
    assert_eq!(tab.scenario().args.get("n"), Some("7"));
}

#[test]
fn the_chosen_kernel_can_be_renamed() {
    let both = format!("{OTHER}\n{MINE}");
    let mut tab = Tab::open("view=kernel");
    tab.paste(&both).send(Verb::ChooseKernel("mine".into()));
    for name in ["min", "mine2"] {
        tab.paste(&both.replace("mine", name));
        assert_eq!(tab.scenario().kernel().unwrap().name.as_deref(), Some(name));
    }
}

#[test]
fn an_index_survives_presets_pairs_and_a_closed_tab() {
    let mut tab = Tab::open("stride=1");
    tab.type_in(Change::Index("tid * width".into())).type_in(arg("width", "100"));
    let mine = tab.scenario().clone();
    tab.go(Page::Compare).send(Verb::Compare(Comparing::Pair(&PAIRS[0]))).go(Page::Explore);
    assert_eq!(tab.scenario(), &mine);
    tab.go(Page::Kernel).reopen().go(Page::Explore);
    assert_eq!(tab.scenario(), &mine);
    tab.send(Verb::Replace(Side::First, PRESETS[6].applied_to(&mine).into())).reopen();
    assert_eq!(tab.store.drafts.accesses, [mine.into()]);
}

#[test]
fn retyping_a_name_keeps_its_value() {
    let mut tab = Tab::open("index=tid*width&arg.width=100");
    tab.type_in(Change::Index("tid*widt".into())).type_in(Change::Index("tid*width".into()));
    assert_eq!(tab.scenario().args.as_pairs(), [("width".into(), "100".into())]);
}

#[test]
fn two_accesses_start_from_the_one_on_show_and_outlast_other_views() {
    let mut tab = Tab::open("view=compare&type=float3");
    let first = tab.scenario().clone();
    tab.send(Verb::Compare(Comparing::Accesses));
    tab.send(Edit::Scenario(Side::Second, Change::Stride(5)));
    tab.go(Page::Counters).reload().go(Page::Compare);
    tab.send(Verb::Compare(Comparing::Generations)).send(Verb::Compare(Comparing::Accesses));
    assert_eq!(tab.scenario(), &first);
    assert_eq!(tab.store.state.versus.as_ref().unwrap().stride(), Some(5));
}

fn starter() -> Arc<Lesson> {
    lesson::written(&STARTER.into()).unwrap()
}

#[test]
fn lessons_keep_the_page_the_guess_and_the_attempt() {
    let mut tab = Tab::open("stride=7");
    tab.send(Verb::OpenLesson(starter(), 0)).guess(1);
    let reading = tab.store.state.clone();
    tab.reload().go(Page::Explore);
    assert_eq!(tab.scenario().stride(), Some(7));
    assert_eq!(tab.go(Page::Lessons).store.state, reading);
    assert_eq!(tab.go(Page::Lessons).store.state.view.lesson, None);

    tab.send(Verb::OpenLesson(starter(), 1)).paste(MINE).reopen();
    assert_eq!(tab.send(Verb::OpenLesson(starter(), 1)).source(), MINE);
    // As when the link that was handed out is followed again.
    tab.send(Verb::Open(starter().link(0), Arrival::Followed));
    assert_eq!(tab.store.state, reading);
}

#[test]
fn progress_follows_its_page_through_an_edit_and_can_be_forgotten() {
    let mut tab = Tab::open(&starter().link(0));
    tab.guess(0).send(Verb::OpenLesson(starter(), 1)).send(Verb::Won).reopen();
    assert_eq!(tab.store.drafts.progress(&starter()).done, [true, false], "it had no attempt");
    tab.send(Verb::OpenLesson(starter(), 1)).paste(MINE).send(Verb::Won).reopen();

    let longer = STARTER.replace("## A question", "## New\n\n## A question");
    let longer = lesson::written(&longer.into()).unwrap();
    assert_eq!(tab.store.drafts.progress(&longer).done, [false, true, true]);

    tab.send(Verb::Forget(starter()));
    assert_eq!(tab.store.drafts.progress(&starter()).count(), 0);
    assert_eq!(tab.recent(), [MINE]);
}

#[test]
fn a_slide_neither_keeps_a_guess_nor_shows_one() {
    let mut tab = Tab::open(&format!("{}&present=1", starter().link(0)));
    assert_eq!(tab.guess(0).store.drafts.progress(&starter()).count(), 0);
    tab.send(Verb::Open(starter().link(0), Arrival::Followed)).guess(1);
    tab.send(ViewChange::Present(true)).send(Verb::OpenLesson(starter(), 0));
    assert!(tab.store.state.view.hide);
}

#[test]
fn attempts_that_an_earlier_release_kept_become_recent_kernels() {
    let old = r#"{"attempts": [{"lesson": "code", "page": 1, "scenario": [["source", "mine"]]}]}"#;
    assert_eq!(Drafts::from_text(old).kernels[0].kernel().unwrap().source, "mine");
}

#[test]
fn a_typed_lesson_is_one_draft_and_one_entry_and_outlasts_any_other() {
    let mut tab = Tab::open("view=lessons&mode=write");
    assert_eq!(tab.store.state.view.lesson_text(), Some(&STARTER.into()));
    for length in 0..=MY_LESSON.len() {
        tab.write(&MY_LESSON[..length]);
    }
    assert_eq!((tab.history.len(), tab.scenario().stride()), (2, Some(5)));

    let built_in = lesson::lessons().next().unwrap();
    tab.send(Verb::OpenDesk(Mode::Write, Some(built_in.source())));
    assert_eq!(tab.store.state.view.lesson_text(), Some(&built_in.text));
    for number in 0..=MAX_DRAFTS {
        tab.go(Page::Explore).drop_files(&[("other.txt", &format!("# Other {number}\n## Page"))]);
    }
    assert_eq!(tab.reopen().store.drafts.written, [MY_LESSON.into()]);
}

#[test]
fn dropped_files_find_their_place() {
    let answers = Answers::of(&starter(), &Default::default(), "Ada").unwrap().to_text();
    let after = |files: &[(&str, &str)]| {
        let mut tab = Tab::open("view=lessons");
        let Store { state: State { view, .. }, pile, .. } = &tab.drop_files(files).store;
        (view.page, view.mode, view.lesson.is_some(), pile.len())
    };
    assert_eq!(after(&[("a.txt", STARTER)]), (Page::Lessons, Mode::Read, true, 0));
    assert_eq!(after(&[("a.txt", "# Broken")]), (Page::Lessons, Mode::Write, true, 0));
    assert_eq!(after(&[("a.cu", MINE)]), (Page::Kernel, Mode::Read, false, 0));
    assert_eq!(after(&[("a.json", &answers)]), (Page::Lessons, Mode::Mark, false, 1));
    let all = [("a.json", &*answers), ("a.txt", STARTER), ("b.cu", MINE), ("c.png", "\u{0}")];
    assert_eq!(after(&all), (Page::Lessons, Mode::Mark, true, 3));
}

#[test]
fn a_lesson_among_the_submissions_does_not_replace_the_key() {
    let mut tab = Tab::open(&format!("{}&mode=mark", starter().link(0)));
    let forged = STARTER.replace("4 sectors", "32 sectors");
    let files = [("forged.txt", &*forged), ("a.cu", MINE)];
    let store = &tab.drop_files(&files).drop_files(&files).store;
    assert_eq!(store.state.view.lesson, Some(LessonSource::Written(STARTER.into())));
    assert_eq!(store.pile.len(), 2);
}

#[test]
fn each_gesture_is_one_entry_in_the_history_and_steps_are_none() {
    let mut tab = Tab::open("stride=1");
    for drag in [[2, 3, 4], [5, 6, 7]] {
        for stride in drag {
            tab.type_in(Change::Stride(stride));
        }
        tab.send(Verb::EndGesture);
    }
    tab.send(Verb::Step(Some(0))).send(Verb::Step(Some(1))).send(Verb::Step(None));
    tab.send(Change::Stride(7));
    assert_eq!(tab.history.len(), 3);
    assert_eq!(tab.back().scenario().stride(), Some(4));
}

#[test]
fn a_time_does_not_resume_a_cancelled_launch() {
    let mut tab = Tab::open("grid=100000&block=256");
    tab.send(Verb::Cancel(true)).send(Verb::Apply("time=2ms".into()));
    assert!(tab.store.cancelled);
    assert!(!tab.send(Change::Stride(2)).store.cancelled);
}

#[test]
fn storage_that_holds_something_else_holds_no_drafts() {
    for text in ["", "null", "[1]", "{\"kernels\": 3}"] {
        assert_eq!(Drafts::from_text(text), Drafts::default());
    }
    let unknown_key = r#"{"kernels": [[["later", "1"], ["source", "mine"]]], "more": 1}"#;
    assert_eq!(Drafts::from_text(unknown_key).kernels[0].kernel().unwrap().source, "mine");
}

fn random_action(tab: &mut Tab, rng: &mut fastrand::Rng) {
    const LINKS: [&str; 14] = [
        "stage=caches",
        "stage=warp",
        "x=offset",
        "lines=counter",
        "y=dram",
        "space=shared",
        "space=local",
        "op=store",
        "cache=nc",
        "stride=-3",
        "block=32,8",
        "type=float3",
        "hide=1",
        "editing=second",
    ];
    let lessons: Vec<_> = lesson::lessons().collect();
    match rng.usize(..20) {
        16 => {
            let source = rng.choice(&lessons).map(|lesson| lesson.source()).filter(|_| rng.bool());
            tab.send(Verb::OpenDesk(*rng.choice(Mode::ALL).unwrap(), source))
        }
        17 => {
            let text = &STARTER[..STARTER.floor_char_boundary(rng.usize(..STARTER.len() * 2))];
            tab.send(Verb::OpenDesk(Mode::Write, None)).write(text)
        }
        18 => tab.drop_files(&[(
            "a.txt",
            rng.choice([STARTER, "## no title", "a letter", ""]).unwrap(),
        )]),
        19 => tab.send(Verb::Forget(Arc::clone(rng.choice(&lessons).unwrap()))),
        0 => tab.back(),
        1 => tab.reload(),
        2 => tab.reopen(),
        3 | 4 => tab.go(*rng.choice(Page::ALL).unwrap()),
        5 => tab.send(example(rng.usize(..GALLERY.len()))),
        6 => {
            let lesson = *rng.choice(&lessons).unwrap();
            tab.send(Verb::OpenLesson(lesson.clone(), rng.usize(..lesson.pages.len())))
        }
        7 => {
            let ways = [Comparing::Generations, Comparing::Accesses, Comparing::Pair(&PAIRS[2])];
            tab.go(Page::Compare).send(Verb::Compare(rng.choice(ways).unwrap()))
        }
        8 => tab.send(Verb::ChooseGpu(rng.choice(model::Generation::ALL).unwrap().into())),
        9 => {
            let preset = rng.choice(&PRESETS).unwrap().applied_to(tab.go(Page::Explore).scenario());
            tab.send(Verb::Replace(Side::First, preset.into()))
        }
        10 => tab.go(Page::Kernel).paste(OTHER),
        11 => tab.go(Page::Kernel).send(Verb::PinKernel(rng.bool())),
        12 => {
            let after = GALLERY[rng.usize(..GALLERY.len())].on(tab.go(Page::Kernel).scenario());
            tab.send(Verb::CompareWith(after.into()))
        }
        _ => tab.send(Verb::Apply(rng.choice(LINKS).unwrap().into())),
    };
}

#[test]
fn whatever_is_done_the_typed_text_stays_and_the_link_tells_all() {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut tab = Tab::open("");
        tab.go(Page::Explore).type_in(Change::Index("tid * 11 + mine".into()));
        tab.send(Verb::OpenDesk(Mode::Write, None)).write(MY_LESSON);
        tab.go(Page::Kernel).paste(MINE);
        for action in 0..60 {
            random_action(&mut tab, &mut rng);
            let Store { state, drafts, .. } = &tab.store;
            let place = format!("seed {seed}, action {action}: {}", state.link());
            assert!(tab.recent().contains(&MINE), "{place}");
            assert!(drafts.to_text().contains("tid * 11 + mine"), "{place}");
            assert!(drafts.written.contains(&MY_LESSON.into()), "{place}");
            let fresh = Store::open(&state.link(), Arrival::Followed, Drafts::default());
            assert_eq!((&fresh.state, fresh.notices), (state, Vec::new()), "{place}");
        }
    }
}

#[test]
fn headers_stay_when_another_kernel_is_chosen_or_pasted() {
    let mut tab = Tab::open("view=kernel");
    tab.paste(&format!("{MINE}\n{OTHER}"));
    tab.send(Change::Header { name: "sizes.h".into(), text: Some("#define N 4".into()) });
    tab.send(Verb::ChooseKernel("mine".into())).paste("").paste(OTHER).reopen().go(Page::Kernel);
    assert_eq!(tab.scenario().kernel().unwrap().headers.get("sizes.h"), Some("#define N 4"));
}

#[test]
fn a_pinned_kernel_comes_first_in_compare_and_stays_pinned_afterwards() {
    let sources = |tab: &Tab| {
        let pair = tab.store.state.kernel_pair().unwrap();
        pair.map(|scenario| scenario.kernel().unwrap().source.clone())
    };
    let mut tab = Tab::open("view=kernel");
    tab.paste(MINE).type_in(arg("n", "7")).send(Verb::PinKernel(true)).paste(OTHER);
    assert_eq!(sources(tab.go(Page::Compare).reload()), [MINE, OTHER]);
    assert_eq!(tab.scenario().args.get("n"), Some("7"));
    assert_eq!(sources(tab.go(Page::Kernel).reload()), [OTHER, MINE]);
    assert!(tab.scenario().args.is_empty());

    // Looking at a fix does not apply it.
    let after = GALLERY[0].on(tab.scenario());
    tab.send(Verb::CompareWith(after.into())).go(Page::Kernel);
    assert_eq!((tab.source(), &tab.store.state.versus), (OTHER, &None));
}
