//! What `warpscope explain` must say, and must not, of kernels that are easy to misjudge.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases");

fn explain(file: &Path, flags: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warpscope"));
    let output = command.arg("explain").arg(file).args(flags).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// Each phrase must be in the text, or if it begins with `!` must not.
#[track_caller]
fn check_text(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        match phrase.strip_prefix('!') {
            Some(banned) => assert!(!text.contains(banned), "“{banned}” is in:\n{text}"),
            None => assert!(text.contains(phrase), "“{phrase}” is not in:\n{text}"),
        }
    }
}

/// `command` is a file of `tests/cases/verdicts`, and its flags.
#[track_caller]
fn check(command: &str, phrases: &[&str]) {
    let words: Vec<&str> = command.split(' ').collect();
    let file = Path::new(CASES).join(format!("verdicts/{}.cu", words[0]));
    check_text(&explain(&file, &words[1..]), phrases);
}

/// The same for a kernel that was timed on an H100.
#[track_caller]
fn check_timed(name: &str, phrases: &[&str]) {
    let cases = std::fs::read_to_string(Path::new(CASES).join("h100-times.jsonl")).unwrap();
    let mut cases = cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let case = cases.find(|case| case["name"] == name).unwrap();
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name.replace('/', "-") + ".json");
    std::fs::write(&file, case["scenario"].to_string()).unwrap();
    check_text(&explain(&file, &[]), phrases);
}

#[test]
fn waste_that_costs_no_time_is_harmless() {
    check_timed("points/float3", &["limited by DRAM", "harmless", "!slower", "!float4", "!Pad"]);
    check_timed("all-4-fields/structs", &["4 global loads", "harmless", "!slower"]);
    check("blur8k", &["reads a halo, but that is harmless", "!threads wide"]);
    check("negligible-poor", &["harmless: the waste is under 0.1% of the traffic"]);
}

#[test]
fn a_strided_store_is_worse_than_a_strided_load() {
    check_timed("transpose/naive", &[" ms, and ", "The store on line 3 writes down a column"]);
    check_timed("transpose/strided-read", &[" µs, and 1.", "The load on line 3 reads down"]);
}

#[test]
fn idle_threads_and_idle_sms_are_named() {
    check_timed("block/block-8", &["× slower", "A block of 8 threads leaves 24"]);
    check_timed("block/block-32", &["× slower", "Blocks of 32 threads"]);
    check("serial", &["One thread does all"]);
    check("negligible-poor", &["With only 1 block"]);
}

#[test]
fn atomics_that_queue_are_not_told_to_sort() {
    check_timed("histogram/global", &["× slower", "queue for the same few words", "!Sort"]);
}

#[test]
fn threads_that_repeat_one_another_are_named() {
    check("forgot-threadidx", &["all 32 threads of a warp do the same work", "`threadIdx.x`"]);
    check("redundant-threads", &["do the same work", "store to one word", "!ceiling"]);
}

#[test]
fn a_broadcast_is_named_and_a_tile_is_the_gain() {
    check("matmul16", &["Why: Broadcast", "`A` 16 times", "A tile in shared memory", "!Pad"]);
}

#[test]
fn misalignment_is_blamed_on_its_cause() {
    check("block-width --gpu 1.3", &["rows of `w` floats (4,004 bytes)", "!threads wide"]);
    check("block100", &["a block of 100 threads", "!Pad"]);
    check("csr-vector --data ptr=i*67", &["consecutive but misaligned", "`ptr`", "!scattered"]);
    check("embedding --data ids=shuffled", &["consecutive but misaligned", "!scattered"]);
}

#[test]
fn a_stride_is_not_taken_for_a_column() {
    check("channels", &["16 floats", "interleaved channels", "!picks the row"]);
}

#[test]
fn wide_and_narrow_elements_get_advice_that_can_be_followed() {
    check("big-struct --gpu 1.3", &["as plain words, one word for each thread", "!Pad"]);
    check("double4", &["as plain words", "!Pad", "!align__"]);
    check("rgb-bytes --gpu 1.0", &["never coalesce", "4-byte words, such as a `uchar4`"]);
    check("vector-load", &["4 global loads", "as one `float4`", "!: global load"]);
}

#[test]
fn padding_is_offered_only_if_it_works() {
    check("bank-generic", &["2 wavefronts per request", "reads 2 columns", "`t[16][32 + 2]`"]);
    check("pad16", &["No padding removes", "!reduction"]);
}

#[test]
fn long_launches_get_an_estimate() {
    check("grid-stride-1g", &["<<<1056, 256>>>", " ms, ", "Approximate"]);
    check("nbody", &[" ms, ", "Approximate"]);
}

#[test]
fn a_launch_that_nobody_gave_is_a_realistic_one() {
    check("shuffled --data idx=shuffled", &["8× the sectors", "with assumed values"]);
    check("unreached --arg n=1024", &["writes down a column"]);
}

#[test]
fn later_launches_are_looked_at() {
    check("sweep", &["others of its 32 launches are wasteful"]);
}

#[test]
fn a_dropped_access_gives_what_it_would_cost() {
    check("dead-benchmark", &["If it were issued: 4 wavefronts per request, the fewest possible"]);
}

#[test]
fn readings_say_how_a_real_profiler_will_differ() {
    check("compiler-split --gpu sm_80", &["8 sectors per request", "stays one 8-byte instruction"]);
    check("per-tpc --gpu 1.1", &["counts one TPC"]);
    check("residual-conflicts --gpu 12.0", &["can read a little above 0"]);
}

#[test]
fn an_error_uses_the_name_that_the_user_wrote() {
    check("anonymous-struct", &["`Pair` has no member called `Left`", "Did you mean `left`?"]);
}

#[test]
fn a_file_opens_on_the_kernel_that_loses_the_most_time() {
    check("two-faults", &["large<<<", "Other kernels, for --kernel: small (loses about"]);
    check("two-faults --grid 64", &["small<<<64, 256>>>"]);
}

#[test]
fn a_small_broadcast_and_one_of_several_lines_are_not_blamed_for_the_whole() {
    check("row-norm", &["and others", "!A tile in shared memory"]);
    check("row-norm --grid 1056 --arg rows=270336", &["!A tile in shared memory"]);
}
