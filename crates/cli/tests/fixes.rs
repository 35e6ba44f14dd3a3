//! Fixes, as `fix` and `explain --json` give them.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use expect_test::expect_file;
use serde_json::Value;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases");

fn run(program: &str, folder: &Path, arguments: &[&str]) -> Output {
    let mut command = Command::new(program);
    // Git would otherwise take paths from the root of the repository that the folder lies in.
    command.env("GIT_CEILING_DIRECTORIES", env!("CARGO_TARGET_TMPDIR"));
    let output = command.current_dir(folder).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output
}

fn warpscope(folder: &Path, arguments: &[&str]) -> Output {
    run(env!("CARGO_BIN_EXE_warpscope"), folder, arguments)
}

fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

fn explain(folder: &Path, scenario: &Value) -> Value {
    std::fs::write(folder.join("case.json"), scenario.to_string()).unwrap();
    serde_json::from_slice(&warpscope(folder, &["explain", "case.json", "--json"]).stdout).unwrap()
}

fn seconds(result: &Value) -> f64 {
    result["time"]["seconds"].as_f64().unwrap()
}

/// These are the patches that docs/fixes.md has measured. Measure again after changing them.
#[test]
fn each_case_gets_the_patch_that_was_measured() {
    let folder = Path::new(CASES).join("fixes");
    let names = folder.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.filter(|name| name.ends_with(".cu")).collect();
    names.sort();
    let patch = |name: &String| {
        let patch = warpscope(&folder, &["fix", name, "--gpu", "h100"]).stdout;
        assert!(!patch.is_empty(), "{name} has no fix");
        String::from_utf8(patch).unwrap()
    };
    expect_file![folder.join("best.patch")].assert_eq(&names.iter().map(patch).collect::<String>());
}

#[test]
fn slow_kernels_are_fixed_and_those_at_the_limit_are_left_alone() {
    let folder = scratch("measured");
    let text = std::fs::read_to_string(format!("{CASES}/h100-times.jsonl")).unwrap();
    let mut judged = 0;
    for line in text.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let Some(is_fixable) = case["fixable"].as_bool() else { continue };
        let before = explain(&folder, &case["scenario"]);
        let fixes = before["fixes"].as_array().unwrap();
        assert_eq!(!fixes.is_empty(), is_fixable, "{}", case["name"]);
        if let Some(best) = fixes.first() {
            let speedup = seconds(&before) / seconds(&explain(&folder, &best["scenario"]));
            let promised = best["speedup"].as_f64().unwrap();
            assert!(speedup >= 1.25 && (speedup / promised - 1.0).abs() < 0.01, "{}", case["name"]);
        }
        judged += 1;
    }
    assert_eq!(judged, 13);
}

#[test]
fn git_applies_a_patch_to_a_file_as_windows_saves_it() {
    let folder = scratch("patched");
    let source = b"\xef\xbb\xbf__global__ void k(const float* a, float* b, int n) {\r\n\
        \tint x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;\r\n\
        \tb[x * n + y] = a[y * n + x];\r\n\
        }\r\n\
        // Gr\xf6\xdfe\r\n\
        void go(float* a, float* b) { k<<<dim3(128, 512), dim3(32, 8)>>>(a, b, 4096); }";
    std::fs::write(folder.join("my kernel.cu"), source).unwrap();
    let fix = ["fix", "./my kernel.cu", "--gpu", "h100"];
    std::fs::write(folder.join("fix.patch"), warpscope(&folder, &fix).stdout).unwrap();
    run("git", &folder, &["-c", "core.autocrlf=false", "apply", "fix.patch"]);

    let patched = std::fs::read(folder.join("my kernel.cu")).unwrap();
    let text = String::from_utf8_lossy(&patched);
    assert!(
        text.contains("\r\n\t__syncthreads();\r\n") && text.contains("<<<dim3(128, 128), dim3")
    );
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    let again = warpscope(&folder, &fix);
    assert!(again.stdout.is_empty() && again.stderr.starts_with(b"No fix"));
}
