//! The command, run as a user runs it.

use std::io::Write;
use std::process::{Command, Stdio};

/// Its exit status, and what it printed.
fn run(arguments: &[&str], input: &[u8]) -> (i32, String) {
    let piped = Stdio::piped;
    let mut child = Command::new(env!("CARGO_BIN_EXE_warpscope"))
        .args(arguments)
        .stdin(piped())
        .stdout(piped())
        .stderr(piped())
        .spawn()
        .unwrap();
    // A command that refuses its arguments may exit before it reads.
    _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[track_caller]
fn check(arguments: &[&str], input: &str, status: i32, expected: &[&str]) {
    let (code, printed) = run(arguments, input.as_bytes());
    assert!(
        code == status && expected.iter().all(|text| printed.contains(text)),
        "exit status {code}:\n{printed}"
    );
}

const KERNEL: &str = "__global__ void scale(float *a, int step) {\n  a[(blockIdx.x * 64 + threadIdx.x) * step] *= 2; // twice\n}\nint main() { scale<<<4, 64>>>(0, 8); }\n";

#[test]
fn explains_one_access() {
    check(
        &["explain", "--gpu", "1.3", "--type", "float", "--offset", "1"],
        "",
        0,
        &[
            "The threads asked for 128 bytes. The GPU fetched 224, in 3 transactions.",
            "the segment shrinks from 128 to 64 bytes",
            "gld_128b     1 transaction (ideal 0)\n",
        ],
    );
    check(
        &["explain", "--link", "#gpu=pascal&stride=5", "--stride", "-1", "--all"],
        "",
        0,
        &["a[(31 - tid)]", "+ 2 per launch = 18"],
    );
}

#[test]
fn explains_a_kernel() {
    check(
        &["explain", "-"],
        KERNEL,
        0,
        &["scale<<<4, 64>>>", "but line 2 is uncoalesced", "`step` floats (32 bytes)", "Why: "],
    );
    check(
        &["explain", "-", "--arg", "step=1"],
        KERNEL,
        0,
        &["Every access is at or near its ideal"],
    );
}

#[test]
fn says_what_the_ideals_leave_out() {
    check(
        &["explain", "--gpu", "1.0", "--type", "char"],
        "",
        0,
        &["pack them into words of 4 bytes"],
    );
    let kernel = "__global__ void k(int *a) { atomicAdd(a, 1); a[64 * threadIdx.y + 8] = 0; }";
    check(&["explain", "-", "--grid", "65536"], kernel, 0, &["atomics on one word wait"]);
    check(
        &["explain", "-", "--block", "1"],
        kernel,
        0,
        &["A block of 1 thread leaves 31 of a warp's 32 lanes idle"],
    );
    check(&["explain", "-", "--block", "1,256"], kernel, 0, &["The block is 1 thread wide"]);
}

#[test]
fn answers_first_and_lists_what_it_assumed() {
    let kernel =
        "__global__ void k(int *a, int *at, int n, int m) { a[at[threadIdx.x * n] + m] = 0; }";
    let listed = ["Assumed, since", "--arg n=", "--data at=shuffled", "--block 256", "--grid 1 "];
    check(&["explain", "-", "--arg", "m=1"], kernel, 0, &listed);
}

#[test]
fn explains_as_json() {
    let explain = |source: &str| {
        let (status, printed) = run(&["explain", "-", "--json", "--grid", "2"], source.as_bytes());
        let first_line = printed.lines().next().unwrap();
        (status, serde_json::from_str::<serde_json::Value>(first_line).unwrap())
    };
    let (status, found) = explain("__global__ void k(int *a, int s) { a[threadIdx.x * s] = 0; }");
    assert_eq!((status, &found["kernel"], &found["exact"]), (0, &"k".into(), &true.into()));
    assert_eq!(format!("{} {}", found["grid"], found["block"]), "[2,1,1] [256,1,1]");
    assert_eq!(found["counters"]["l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"], 64);
    let assumed = found["assumed"].as_array().unwrap();
    assert_eq!(assumed.iter().map(|it| &it["name"]).collect::<Vec<_>>(), ["s", "block"]);
    assert!(assumed[0]["value"] == "1" && assumed[0]["why"].is_string());

    let (status, failed) = explain("no kernel");
    assert!(status == 1 && failed["error"].is_string());
}

#[test]
fn refusals_show_the_users_own_text() {
    check(
        &["explain", "--index", "tid + 4 / (tid - 3)"],
        "",
        1,
        &[
            "Thread 3 of block 0 divides by zero.",
            "| tid + 4 / (tid - 3)\n     |       ^^^^^^^^^^^^^",
        ],
    );
    check(&["explain", "--gpu", "1.3", "--cache", "ca"], "", 1, &["has no L1 or L2 cache"]);
    check(
        &["explain", "-", "--arg", "stpe=1"],
        KERNEL,
        1,
        &["scale has no scalar argument called “stpe”."],
    );
    check(&["explain", "no-such.cu"], "", 1, &["no-such.cu cannot be read"]);
    check(&["explain", "--type", "float", "--width", "4"], "", 2, &["cannot be used with"]);
}

#[test]
fn batch_answers_line_for_line() {
    let (status, printed) = run(
        &["batch"],
        b"{\"gpu\": \"1.3\", \"offset\": 1}\n\nnonsense\n{\"gpu\": \"2.0\", \"time\": \"1us\"}",
    );
    let results: Vec<serde_json::Value> =
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((status, results.len()), (0, 3));
    assert_eq!(
        results[0]["transactions"].to_string(),
        r#"[{"address":0,"bytes":128},{"address":64,"bytes":64},{"address":128,"bytes":32}]"#
    );
    assert!(
        results[0]["counters"]["gst_32b"] == 0
            && results[0]["counters"]["glob_mem_read_throughput"].is_null()
    );
    assert!(results[1]["error"].as_str().unwrap().starts_with("This is not valid JSON"));
    assert_eq!(results[2]["counters"]["gld_throughput"], 0.11920928955078124);
}

#[test]
fn files_as_other_editors_save_them_read_the_same() {
    for (arguments, clean) in
        [(&["explain", "-"][..], KERNEL), (&["batch"], "{\"stride\": 2}\n{\"gpu\": \"fermi\"}\n")]
    {
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let utf16 =
            |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        for saved in [
            windows.clone().into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ] {
            assert_eq!(run(arguments, &saved), run(arguments, clean.as_bytes()));
        }
    }
    let latin1: Vec<u8> = KERNEL
        .replace("twice", "doublé")
        .replace("  ", "\u{a0} ")
        .chars()
        .map(|c| c as u8)
        .collect();
    assert_eq!(run(&["explain", "-"], &latin1), run(&["explain", "-"], KERNEL.as_bytes()));
}

#[test]
fn batch_refuses_what_explain_refuses() {
    let source = "__global__ void k(int *a, int *at, int step) { a[at[threadIdx.x] * step] = 0; }";
    let run_with = |args: &str, data: &str| {
        format!(r#"{{"source": "{source}", "args": {{{args}}}, "data": {{{data}}}}}"#)
    };
    for (scenario, refusal) in [
        (run_with(r#""step": 1, "stpe": 2"#, r#""at": "i""#), "no scalar argument called “stpe”"),
        (run_with(r#""step": 1"#, r#""at": "i", "b": "i""#), "no array called “b”"),
        (run_with(r#""step": 1, "step": 2"#, r#""at": "i""#), "“arg.step” is given twice"),
        (run_with("", r#""at": "i""#), "needs a value"),
        (r#"{"stride": 1, "Stride": 2}"#.into(), "“stride” is given twice"),
        (r#"{"index": "tid * n", "args": {"m": 1}}"#.into(), "no name called “m”"),
        (r#"{"index": "tid * n"}"#.into(), "The name n needs a value"),
    ] {
        check(&["batch"], &scenario, 0, &[r#"{"error":"#, refusal]);
    }
    check(
        &["explain", "--index", "tid * n", "--arg", "n=1", "--arg", "n=2"],
        "",
        1,
        &["given twice"],
    );
}

#[test]
fn a_number_reads_the_same_in_every_flag() {
    let sectors = "The GPU fetched 1,024, in 32 sectors.";
    check(&["explain", "--stride", "010"], "", 0, &["a[tid * 10]", sectors]);
    check(&["explain", "--index", "tid * n", "--arg", "n=010"], "", 0, &[sectors]);
    let kernel = "__global__ void k(char *a, int n) { a[threadIdx.x * n] = 0; }";
    check(&["explain", "-", "--arg", "n=010"], kernel, 0, &["10 sectors per request"]);
}

#[test]
fn no_control_character_reaches_the_terminal() {
    // An escape, a one-byte control sequence introducer, a bell and a change of direction.
    let hostile = "x\u{1b}[2J\u{9b}0m\u{7}\u{202e}";
    let named = format!("{hostile}=1");
    let valued = format!("n={hostile}");
    let file = format!("{hostile}.cu");
    let figure = format!("{hostile}/out.svg");
    let flag = format!("--{hostile}");
    let link = format!("{hostile}=1");
    let commented = format!("__global__ void k(int *a) {{ a[/* {hostile} */ threadIdx.x] = 0; }}");
    let broken = format!("__global__ void k(int *a) {{ a[0] = {hostile}; }}");
    let directive = format!("#error {hostile}\n__global__ void k() {{}}");
    let line = serde_json::json!({"gpu": hostile, "source": broken}).to_string();
    let source_line = serde_json::json!({"source": directive}).to_string();
    for (arguments, input) in [
        (&["explain", "--gpu", hostile][..], ""),
        (&["explain", "--index", hostile], ""),
        (&["explain", "--arg", &named], ""),
        (&["explain", "--index", "n", "--arg", &valued], ""),
        (&["explain", "--link", &link], ""),
        (&["explain", &file], ""),
        (&["explain", &flag], ""),
        (&[hostile], ""),
        (&["figure", "-o", &figure], ""),
        (&["figure", "-o", "out.svg", "--show", hostile], ""),
        (&["sweep", "--x", hostile], ""),
        (&["explain", "-"], &commented),
        (&["explain", "-"], &broken),
        (&["explain", "-"], &directive),
        (&["explain", "-", "--kernel", hostile], &commented),
        (&["batch"], &line),
        (&["batch"], &source_line),
    ] {
        let (_, printed) = run(arguments, input.as_bytes());
        let is_active = |c: char| c != '\n' && c.is_control() || c == '\u{202e}';
        assert!(!printed.is_empty() && !printed.contains(is_active), "{arguments:?}: {printed:?}");
    }
}

#[test]
fn an_error_elsewhere_in_the_file_is_printed() {
    let source = format!("__device__ int helper(int x) {{ return x + ; }}\n{KERNEL}");
    check(
        &["explain", "-"],
        &source,
        0,
        &["warning: ", "   1 | __device__ int helper", "scale<<<4, 64>>>"],
    );
}

#[test]
fn grades_are_quiet_until_they_are_asked_for() {
    let (_, plain) = run(&["explain", "--stride", "2"], b"");
    assert!(!plain.to_lowercase().contains("measured"), "{plain}");
    check(&["explain", "--stride", "2", "--grades"], "", 0, &["Measured rule. ", "Source: H100"]);
    check(&["explain", "--gpu", "5.2"], "", 0, &["Coalesced: every byte is used. [fitted]"]);
}

#[test]
fn a_links_leftovers_do_not_stop_a_command() {
    let link = "index=tid * n&arg.n=3&x=n";
    check(
        &["explain", "--link", link, "--stride", "2"],
        "",
        0,
        &["warning: The chart's x", "a[tid * 2]"],
    );
}

#[test]
fn follows_includes_and_takes_macros() {
    let main = "#include \"parts/index.h\"\n#include <gap.h>\n#include <missing.h>
        __global__ void k(char *a) { a[at(threadIdx.x) * GAP * EXTRA] = 0; }";
    let root = project(
        "includes",
        &[
            ("main.cu", main),
            (
                "parts/index.h",
                "#pragma once\n#include \"twice.h\"\n__device__ int at(int t) { return TWICE(t); }",
            ),
            ("parts/twice.h", "#include \"index.h\"\n#define TWICE(x) (2 * (x))"),
            ("elsewhere/gap.h", "#define GAP 3"),
            ("scenario.json", &serde_json::json!({"source": main}).to_string()),
        ],
    );
    let path = |name: &str| format!("{root}/{name}");
    let include = format!("-I{}", path("elsewhere"));
    let flags = ["--grid", "1", "--block", "32", &include, "-DEXTRA=5"];
    let explain = |file: &str, status, expected| {
        check(&[&["explain", file], &flags[..]].concat(), "", status, &[expected]);
    };
    explain(&path("main.cu"), 0, "30 sectors per request");
    // A scenario may have come from anyone, so it opens no file.
    explain(&path("scenario.json"), 1, "`at` is not declared");
}

/// Writes some files into a new folder, and gives its path.
fn project(name: &str, files: &[(&str, &str)]) -> String {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    for (name, text) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder.display().to_string()
}

#[test]
fn finds_a_header_in_a_usual_folder_and_says_so() {
    let main = "#include \"at.h\"\n__global__ void k(float *a) { a[at(threadIdx.x)] = 0; }";
    let times = |factor: u32| format!("__device__ int at(int t) {{ return {factor} * t; }}");
    let root = project(
        "usual",
        &[
            ("one/src/main.cu", main),
            ("one/include/at.h", &times(2)),
            ("two/src/main.cu", main),
            ("two/include/at.h", &times(2)),
            ("two/utils/at.h", &times(4)),
            ("alone/.git/HEAD", ""),
            ("alone/main.cu", main),
            ("common/at.h", &times(8)),
        ],
    );
    let explain = |file: &str, flags: &[&str], status, expected: &[&str]| {
        let path = format!("{root}/{file}");
        check(
            &[&["explain", &path, "--grid", "1", "--block", "32"], flags].concat(),
            "",
            status,
            expected,
        );
    };
    explain("one/src/main.cu", &[], 0, &["at.h is taken to be", "8 sectors per request"]);
    explain("one/src/main.cu", &["-I", &format!("{root}/common")], 0, &["32 sectors per request"]);
    // There is no choosing between two, and no looking outside the project.
    explain("two/src/main.cu", &[], 1, &["`at.h`, which was not found"]);
    explain("alone/main.cu", &[], 1, &["`at.h`, which was not found"]);
}

#[test]
fn reads_a_part_of_a_source_within_the_whole() {
    let whole = "struct Cell { int key, rest[3]; };\n#include \"parts.cu\"
        int main() { k<<<3, 32>>>(0); }";
    let part = "__global__ void k(Cell *a) { a[threadIdx.x].key = 0; }";
    let root = project(
        "parts",
        &[("whole.cu", whole), ("parts.cu", "#include \"part.cuh\""), ("part.cuh", part)],
    );
    let expected = ["read as part of", "k<<<3, 32>>>", "16 sectors per request"];
    check(&["explain", &format!("{root}/part.cuh")], "", 0, &expected);
}

#[test]
fn a_fault_names_the_values_that_were_assumed() {
    let source = "template <int TILE> __global__ void k(float *a) {
        __shared__ float s[TILE]; s[threadIdx.x + 99] = 0; a[0] = s[threadIdx.x];
    }";
    check(
        &["explain", "-"],
        source,
        1,
        &["past its end", "These values were assumed", "TILE = 32"],
    );
}
