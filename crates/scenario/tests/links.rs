//! Links and JSON: what they read as, what they refuse, and that stored ones keep their meaning.

use cuda::limits::MAX_NAMES;
use warpscope_scenario::settings::{MAX_OFFSET, MAX_STRIDE, SCENARIO, VIEW};
use warpscope_scenario::*;

/// Reads a link, and expects it to be written back as `written` with these messages.
#[track_caller]
fn check(link: &str, written: &str, messages: &[&str]) {
    let (mut state, mut problems) = State::from_link(link);
    problems.extend(state.mend());
    assert_eq!(problems.iter().map(Problem::to_string).collect::<Vec<_>>(), messages);
    assert_eq!(state.link(), written);
    assert_eq!(State::from_link(written).0.link(), written);
}

#[test]
fn links_of_format_1_open_whole() {
    for link in [
        "gpu=1.3&type=float&stride=1&offset=1&step=4",
        "gpu=GeForce%20GTX%20980&profiler=nvprof-8&cache=ca&width=8&stride=-2&offset=3&idle=0,31&half=1&y=gld_transactions&x=offset&lines=gpu&table=1",
        "gpu=3.5&banks=8&type=double&op=store&space=shared&index=threadIdx.x%2An&guard=tid%3C20&grid=4,2&block=16,16&arg.n=33&blockid=5&warp=2",
        "gpu=9.0&type=float3&stride=1&offset=0&vs.type=float4&vs.stride=1&vs.offset=0&view=compare&theme=dark&embed=1&panels=verdict,chart&controls=stride&autoplay=1&hide=1",
        "gpu=9.0&type=float&stride=16&offset=0&grid=256&block=512&time=1.5%20ms&stage=caches&readout=time",
    ] {
        check(link, link, &[]);
    }
}

#[test]
fn links_as_people_type_and_paste_them() {
    let clean = "gpu=1.3&type=float&stride=2&offset=0&op=store";
    check(" #GPU=1.3&Type=FLOAT&stride= 2&op=Store& \r\n", clean, &[]);
    check("https://example.org/a/index.html#gpu=sm_13&amp;stride=2&amp;op=store", clean, &[]);
    check(
        "index=tid%32+1&guard=tid>3&&tid<9",
        "gpu=9.0&type=float&index=tid%2532+1&guard=tid%3E3%26%26tid%3C9",
        &[],
    );
    check("index=tid*Pitch&ARG.Pitch=7", "gpu=9.0&type=float&index=tid%2APitch&arg.Pitch=7", &[]);
}

#[test]
fn an_impossible_choice_is_named_and_the_rest_kept() {
    check(
        "gpu=1.3&cache=ca&stride=2",
        "gpu=1.3&type=float&stride=2&offset=0",
        &[
            "cache=ca is impossible: GT200 (1.3) has no L1 or L2 cache for global memory; caches arrived with Fermi (2.0).",
        ],
    );
    check(
        "gpu=fermi&strid=2&offset=x&type=flaot",
        "gpu=2.0&type=float&stride=1&offset=0",
        &[
            "There is no setting called “strid”. Did you mean stride?",
            "offset must be a whole number from -4,294,967,296 to 4,294,967,296, not “x”.",
            "There is no type called “flaot”. Did you mean float?",
        ],
    );
    check(
        "stride=5&code=AAA",
        "gpu=9.0&type=float&stride=5&offset=0",
        &[
            "The kernel, lesson or other text in this link is damaged or over 1 MB; the link may have been cut short when it was copied.",
        ],
    );
}

#[test]
fn a_link_holds_two_accesses_that_differ_in_anything() {
    let accesses = [
        "stride=2",
        "index=tid*n&arg.n=3&guard=tid<9",
        "width=8&op=store&idle=3",
        "space=shared&grid=2",
        "cache=cg&type=char",
        "source=a&kernel=k&template=Pair<int,float>,4&data.at=i&arg.n=1",
        "source=b&block=8,8",
    ];
    for first in accesses {
        for second in accesses {
            let state = State {
                versus: Some(State::from_link(second).0.scenario),
                ..State::from_link(first).0
            };
            let (read, problems) = State::from_link(&state.link());
            assert_eq!(
                (read.versus.unwrap().pairs(), problems),
                (state.versus.unwrap().pairs(), vec![])
            );
        }
    }
}

#[test]
fn limits_from_both_sides() {
    let refused = |link: &str| !State::from_link(link).1.is_empty();
    assert!(!refused(&format!("stride={MAX_STRIDE}&offset={MAX_OFFSET}")));
    assert!(
        refused(&format!("stride={}", MAX_STRIDE + 1))
            && refused(&format!("offset={}", MAX_OFFSET + 1))
    );
    let long = |length: usize| format!("q={}", "x".repeat(length - 2));
    assert!(!refused(&long(MAX_LINK)) && refused(&long(MAX_LINK + 1)));
    let many = |count: usize| vec!["step=1"; count].join("&");
    assert!(!refused(&many(MAX_SETTINGS)) && refused(&many(MAX_SETTINGS + 1)));
    let names = |count: usize| (0..count).map(|n| format!("arg.n{n}=1&")).collect::<String>();
    assert!(!refused(&names(MAX_NAMES)) && refused(&names(MAX_NAMES + 1)));
    let padded = |length: usize| json::read(&format!("{{{}}}", " ".repeat(length - 2))).is_ok();
    assert!(padded(json::MAX_JSON) && !padded(json::MAX_JSON + 1));
}

#[track_caller]
fn check_json(text: &str, expected: &str) {
    let read = json::read(text).and_then(|mut scenario| match scenario.mend().into_iter().next() {
        Some(problem) => Err(problem),
        None => Ok(State::from(scenario).link()),
    });
    let found = read.unwrap_or_else(|problem| problem.to_string());
    assert!(found.starts_with(expected), "{found}");
}

#[test]
fn json_is_forgiving_in_form_and_strict_in_meaning() {
    check_json(
        "\u{feff} {\"GPU\": 1.3, \"Type\": \" Float4\", \"stride\": \"2\", \"offset\": 1.0}\r\n",
        "gpu=1.3&type=float4&stride=2&offset=1",
    );
    check_json(
        r#"{"gpu": "1.3", "op": "store", "cache": "ca"}"#,
        "gpu=1.3&cache=ca&type=float&stride=1&offset=0&op=store",
    );
    check_json(
        r#"{"gpu": "3.0", "cache": "ca"}"#,
        "cache=ca is impossible: Kepler (3.0) cannot keep ordinary global loads in L1.",
    );
    check_json(r#"{"width": 32}"#, "32-byte words exist only in global memory from 10.0 on");
    check_json(r#"{"type": "float", "width": 4}"#, "Give type or width, not both.");
    check_json(r#"{"stride": 2, "index": "tid"}"#, "Give stride or index, not both.");
    check_json(
        r#"{"addresses": [0, 4]}"#,
        "addresses needs 32 byte addresses, with null for an idle lane; there are 2.",
    );
    check_json(
        &format!(r#"{{"addresses": [0, 6{}]}}"#, ", null".repeat(30)),
        "Lane 1's address 6 is misaligned",
    );
    check_json(r#"{"grid": [1, 0]}"#, "Each size of grid must be a whole number from 1");
    check_json(r#"{"time": 5}"#, "A time is a number above 0, with a decimal point and a unit");
    check_json(r#"{"stride": 2, "Stride": 3}"#, "“stride” is given twice.");
    check_json(r#"{"args": {"n": 1, "n": 2}}"#, "“arg.n” is given twice.");
    check_json(r#"{"source": "", "op": "store"}"#, "op describes a single access");
    check_json(r#"{"data": {"a": "i"}}"#, "data belongs to a kernel");
    check_json("[1]", "A scenario is a JSON object");
    check_json("{", "This is not valid JSON");
}

#[test]
fn a_typed_remainder_is_not_taken_for_part_of_a_character() {
    for (typed, index) in
        [("tid%96", "tid%96"), ("tid%80%3", "tid%80%3"), ("tid%E2%88%921", "tid−1")]
    {
        let mut state = State::default();
        state.apply(&format!("index={typed}"));
        assert_eq!(state.scenario.access().unwrap().pattern.index(), Some(index));
    }
}

#[test]
fn only_an_empty_link_opens_the_front_door() {
    for link in ["", "#", " \n", "https://example.org/#"] {
        assert_eq!(State::from_link(link).0.view.page, Page::Start);
    }
    check("theme=dark", "gpu=9.0&type=float&stride=3&offset=0&theme=dark", &[]);
}

#[test]
fn the_order_of_keys_makes_no_difference() {
    let addresses = format!("addresses=0,4{}", ",null".repeat(30));
    for keys in [["kernel=k", "data.a=i", "source=x"], ["idle=0", "type=int", &addresses]] {
        let forwards = State::from_link(&keys.join("&"));
        let backwards = State::from_link(&[keys[2], keys[1], keys[0]].join("&"));
        assert_eq!(forwards, backwards);
        assert_eq!(forwards.1, []);
    }
}

#[test]
fn a_new_pattern_keeps_nothing_hidden_of_the_old_one() {
    let mut state = State::from_link("stride=0&offset=5").0;
    state.apply("index=tid^1");
    state.apply("offset=2");
    assert_eq!(state.link(), "gpu=9.0&type=float&stride=1&offset=2");
}

#[test]
fn a_slide_can_have_no_panels() {
    let link = "gpu=9.0&type=float&stride=1&offset=0&embed=1&panels=none";
    check(link, link, &[]);
    assert!(!State::from_link(link).0.view.shows(Panel::Picture));
}

#[test]
fn every_key_is_in_the_manual() {
    let manual = ["scenarios", "classroom", "lessons", "homework"]
        .map(|page| format!("{}/../../docs/{page}.md", env!("CARGO_MANIFEST_DIR")))
        .map(|path| std::fs::read_to_string(path).unwrap())
        .concat();
    let keys = SCENARIO.iter().map(|setting| setting.key).chain(VIEW.iter().map(|view| view.key));
    let is_told = |key: &str| ["`", "="].iter().any(|end| manual.contains(&format!("{key}{end}")));
    assert_eq!(keys.filter(|key| !is_told(key)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_type_that_links_have_named_is_known() {
    let bases = "char uchar short ushort int uint float long ulong longlong ulonglong double";
    let vectors =
        bases.split(' ').flat_map(|base| ["", "1", "2", "3", "4"].map(|n| [base, n].concat()));
    let others = "half,half2,nv_bfloat16,nv_bfloat162,bool,signed char,unsigned char,unsigned short,\
        unsigned,unsigned int,unsigned long,unsigned long long,size_t,int8_t,uint8_t,int16_t,\
        uint16_t,int32_t,uint32_t,int64_t,uint64_t,double4_16a,double4_32a,longlong4_32a,struct,\
        aligned-struct,ulonglong4_32a,ptrdiff_t";
    for name in vectors.chain(others.split(',').map(String::from)) {
        assert_eq!(Element::named(&name.to_uppercase()).map(|element| element.name), Ok(name));
    }
}

#[test]
fn a_template_argument_keeps_its_own_commas() {
    let state = State::from_link("source=&template=Pair<int,Pair<a,b>>, 1<<4 ,f(1,2)").0;
    let expected = ["Pair<int,Pair<a,b>>", "1<<4", "f(1,2)"];
    assert_eq!(state.scenario.kernel().unwrap().template, expected);
}

#[test]
fn headers_macros_and_profiler_output_travel_in_a_link() {
    let mut state = State::default();
    let typed = "source=int x;&header.Util.h=%0A%23define N 4%0A&define.TILE=16&call=2\
                 &launch=3&output=gld_32b 10%0Agld_64b 2&view=counters";
    assert_eq!(state.apply(typed), []);
    assert_eq!(state.scenario.kernel().unwrap().headers.get("Util.h"), Some("\n#define N 4\n"));
    assert_eq!(state.view.launch, 2);
    let link = state.link();
    assert!(link.starts_with("gpu=9.0&call=2&define.TILE=16&view=counters&launch=3&file.Util.h="));
    assert_eq!(State::from_link(&link), (state, vec![]));
}

#[test]
fn output_that_is_too_long_for_a_link_is_left_out_of_it() {
    let mut state = State::default();
    state.view.output = "x".repeat(MAX_LINK);
    assert_eq!(State::from_link(&state.link()).0, state);
    state.view.output.push('x');
    assert_eq!(State::from_link(&state.link()), (State::default(), vec![]));
}

#[test]
fn the_usual_slips_in_json_are_named() {
    for (text, cause) in [
        ("", "It is empty."),
        ("```json\n{}\n```", "Leave out the ``` lines"),
        ("// Fermi\n{}", "no comments"),
        ("{\"stride\": 2,\r\n}", "No comma may follow"),
        ("{\"grid\": [2, 2,]}", "No comma may follow"),
        ("{'stride': 2}", "straight double quotes"),
        ("{“stride”: 2}", "straight double quotes"),
    ] {
        let refusal = json::read(text).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}
