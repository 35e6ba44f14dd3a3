//! Generated and mutated links, scenarios, expressions and kernels, taken through everything that
//! the page does with one.
//!
//! `WARPSCOPE_FUZZ=100000` runs more than the quick slice, and `WARPSCOPE_SEED` starts elsewhere.

use engine::{Comparison, Content, Exhibit, Findings, Job, Scene, Subject, Viewpoint};
use fastrand::Rng;
use model::Counter;
use scenario::{Chart, Choice, GALLERY, Page, State, json, settings};
use warpscope_figure::{Palette, Size, caches, chart, comparison, sheet, svg};

/// Each key with values that are usual, at a limit, or wrong.
const VALUES: [(&str, &str); 28] = [
    ("gpu", "1.0|1.1|1.3|2.0|3.0|3.5|5.0|5.3|6.0|6.1|7.0|8.6|9.0|10.0|gtx 480|b200|voodoo"),
    ("profiler", "nvprof-8|nvprof-10"),
    ("op", "load|store"),
    ("space", "global|shared|local|constant"),
    ("cache", "default|ca|cg|nc"),
    ("banks", "4|8"),
    ("type", "char|half|float|double|float3|float4|uchar3|double3|double4|double4_32a|struct"),
    ("width", "1|2|4|8|16|32|3"),
    ("stride", "0|1|2|3|7|32|33|-1|-40|1000|16777216|-16777216"),
    ("offset", "0|1|5|31|-1|65535|4294967296|-4294967296"),
    ("idle", "0|0-15|1-31|0-31|3,9,27"),
    ("grid", "1|3|2,2|2,3,2|65535|2147483647|65535,65535,65535"),
    ("block", "1|7|32|33|16,16|1,32|5,7,3|1024|1025|2147483647,2147483647"),
    ("arg.n", "0|1|33|-5|2147483647|-2147483648|1.5"),
    ("data.index", "identity|shuffled|i*7%64|1/0|-1"),
    ("time", "1ms|1e-9s|1e6 s|0s"),
    ("view", "explore|compare|kernel|counters"),
    ("stage", "warp|caches|dram"),
    ("step", "0|1|2|5|9|40|1048576"),
    ("half", "0|1"),
    ("blockid", "1|5|1099511627776"),
    ("warp", "1|31"),
    ("site", "1|2|3|99"),
    ("turn", "1|7|1048576"),
    ("y", "moved|transactions|efficiency|dram|ceiling|bandwidth|gld_transactions|gld_32b"),
    ("x", "stride|offset|width|n"),
    ("lines", "type|gpu|counter|heat"),
    ("q", "gld|h100|<b>|l1tex sectors"),
];

fn pick<'a>(rng: &mut Rng, choices: &'a str) -> &'a str {
    choices.split('|').nth(rng.usize(..choices.split('|').count())).unwrap()
}

fn expression(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 || rng.u8(..4) == 0 {
        return pick(rng, "tid|tid|threadIdx.x|threadIdx.y|blockIdx.x|blockIdx.y|blockDim.x|n|0|1|3|32|100|2147483647|4294967295u|1ll").into();
    }
    let operator =
        ["+", "+", "*", "*", "-", "/", "%", "^", "&", "|", "<<", ">>", "<", "==", "||", "? tid :"]
            [rng.usize(..16)];
    format!("({} {operator} {})", expression(rng, depth - 1), expression(rng, depth - 1))
}

fn mutate(rng: &mut Rng, text: &str) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=letters.len());
        let end = (at + rng.usize(..12)).min(letters.len());
        match rng.u8(..4) {
            0 => drop(letters.drain(at..end)),
            1 => drop(letters.splice(at..at, letters[at..end].to_vec())),
            _ => drop(
                letters.splice(
                    at..at,
                    pick(
                        rng,
                        "9|0|-|%|&|=|#|(|)|*|[|]|\"|\\|\r\n|é|\u{a0}|\u{feff}|\0|</svg><script>|999999999999999999999",
                    )
                    .chars(),
                ),
            ),
        }
    }
    letters.into_iter().collect()
}

fn any_settings(rng: &mut Rng) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for _ in 0..rng.usize(1..9) {
        let (key, values) = VALUES[rng.usize(..VALUES.len())];
        let prefix = if rng.u8(..12) == 0 { "vs." } else { "" };
        pairs.push((format!("{prefix}{key}"), pick(rng, values).into()));
    }
    match rng.u8(..8) {
        0 | 1 => pairs.push(("index".into(), expression(rng, 3))),
        2 => pairs
            .extend([("index".into(), expression(rng, 2)), ("guard".into(), expression(rng, 2))]),
        3 => pairs.push((
            "addresses".into(),
            (0..32)
                .map(|_| format!("{},", rng.u64(..1 << 40) >> rng.u32(..40) << 5 & ((1 << 40) - 1)))
                .collect(),
        )),
        4 => {
            let source = GALLERY[rng.usize(..GALLERY.len())].source;
            pairs.push((
                "source".into(),
                if rng.bool() { mutate(rng, source) } else { source.into() },
            ));
        }
        _ => {}
    }
    pairs
}

fn any_state(rng: &mut Rng) -> State {
    let pairs = any_settings(rng);
    let mut state = State::default();
    state.edit_all(pairs.iter().filter_map(|(key, text)| settings::read(key, text).ok()).collect());
    match rng.u8(..6) {
        0 => state = State::from_link(&mutate(rng, &state.link())).0,
        1 => {
            let fields: Vec<String> = state
                .scenario
                .pairs()
                .iter()
                .map(|(key, text)| format!("{key:?}: {text:?}"))
                .collect();
            state.scenario =
                json::read(&mutate(rng, &format!("{{{}}}", fields.join(", ")))).unwrap_or_default();
        }
        _ => {}
    }
    engine::settle(&mut state);
    state
}

/// Does what the page does with a state, and says whether it came to a picture.
fn exercise(rng: &mut Rng, state: &State) -> bool {
    let link = state.link();
    let (mut again, mut problems) = State::from_link(&link);
    problems.extend(engine::settle_edit(&mut again));
    assert_eq!((again.link(), problems), (link, vec![]), "a written link must open whole");
    report::dictionary::search(&state.view.query, state.scenario.profiler);

    let scenario = engine::running(state);
    let counts = Job::new(&scenario).and_then(|mut job| job.advance(2000).map(|_| job.counts()));
    let Ok(counts) = counts else { return false };
    let viewpoint = Viewpoint::of(state, Some(&counts));
    let Ok(scene) = Scene::of(&scenario, viewpoint) else { return false };
    let readings = scene.readings(&state.view, Some(&counts));
    for counter in Counter::on(scenario.gpu, scenario.profiler) {
        assert!(readings.value(counter).is_none_or(|reading| reading.value().is_finite()));
        report::arithmetic(counter, &readings);
    }
    assert!(engine::speeds(&scene, Some(&counts)).iter().all(|figure| figure.value.is_finite()));
    if scenario.kernel().is_some() {
        // Its time comes from all over the launch, where a thread may fault that has not yet run.
        let Ok(found) = Findings::of(&scenario, &counts) else { return false };
        assert!(found.timed.time.seconds.is_finite());
        report::headline(&found, None);
        for finding in &found.all {
            report::findings::remarks(finding, &[]);
        }
    }
    if let Ok(comparison) = Comparison::of(state, viewpoint.selection) {
        report::comparison::sentence(&comparison);
    }

    let subject = if state.view.page == Page::Compare {
        Subject::Comparison
    } else if state.view.chart != Chart::default() {
        Subject::Chart
    } else {
        Subject::ALL[rng.usize(..Subject::ALL.len())]
    };
    // The steps are the picture many times over.
    let subject = if subject == Subject::Steps { Subject::Picture } else { subject };
    let Ok(exhibit) = Exhibit::of(subject, state, Some(&counts)) else { return true };
    // The page draws in rooms of any size, and at first in one of none.
    let rooms = [Size::new(970.0, 305.0), Size::wide(355.0), Size::new(1.0, 0.0)];
    let size = rooms[rng.usize(..rooms.len())];
    let in_page = match (&exhibit.content, &exhibit.scene.walk) {
        (Content::Chart(sweep), _) => Some(chart::draw(sweep, size)),
        (Content::Comparison { comparison, data }, _) => {
            Some(comparison::draw_with_data(comparison, data, size))
        }
        (_, Some(walk)) => Some(caches::draw(walk, &scene.traffic(Some(&counts)), 1, size)),
        _ => None,
    };
    for drawing in sheet::sheets(&exhibit).chain(in_page) {
        let written = svg(&drawing, Palette::Light);
        assert!(!written.contains("<script") && written.matches("</svg>").count() == 1);
        assert!(written.len() < 1 << 20);
    }
    true
}

#[test]
fn nothing_panics_or_hangs() {
    let number = |name: &str, otherwise: u64| {
        std::env::var(name).map_or(otherwise, |text| text.parse().unwrap())
    };
    let first = number("WARPSCOPE_SEED", 0);
    let count = number("WARPSCOPE_FUZZ", 600);
    let mut drawn = 0;
    let mut failed = Vec::new();
    for seed in first..first + count {
        let outcome = std::panic::catch_unwind(|| {
            let rng = &mut Rng::with_seed(seed);
            let state = any_state(rng);
            exercise(rng, &state)
        });
        match outcome {
            Ok(came_to_a_picture) => drawn += u64::from(came_to_a_picture),
            Err(_) => failed
                .push(format!("seed {seed}: {:.300}", any_state(&mut Rng::with_seed(seed)).link())),
        }
        assert!(failed.len() < 10, "{}", failed.join("\n"));
    }
    assert!(failed.is_empty(), "{}", failed.join("\n"));
    assert!(drawn * 3 > count, "only {drawn} of {count} inputs reached a picture");
}
