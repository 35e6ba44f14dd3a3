//! What a student might hand in for a kernel challenge, honestly or not.

use scenario::Change;
use warpscope_lesson::{Goal, Judge, STARTER, changed};

use crate::lesson;

const SCALE: &str = "__global__ void scale(float *out, const float *in, int n)";
const SWEEP: &str = "for (int i = threadIdx.x; i < n; i += blockDim.x)";

const TRANSPOSE: &str = "__global__ void turn(float *out, const float *in, int n) {
  __shared__ float tile[32][32];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[(blockIdx.y * 32 + y) * n + blockIdx.x * 32 + x];
  __syncthreads();
  out[(blockIdx.x * 32 + y) * n + blockIdx.y * 32 + x] = tile[x][y];
}";

fn challenge(set: &str, kernel: &str, goal: &str) -> Judge {
    let text = format!("# L\n## P\nset: gpu=9.0&{set}\n```kernel\n{kernel}\n```\ngoal: {goal}");
    Judge::of(&lesson(&text).pages[0]).unwrap()
}

/// Checks that a kernel wins, or else that its verdict says why not.
#[track_caller]
fn check(judge: &Judge, source: &str, reason: Option<&str>) {
    let mut attempt = judge.start().clone();
    attempt.change(Change::Source(source.into())).unwrap();
    let (won, verdict) = match judge.judge(&attempt) {
        Ok(standing) => (standing.won, standing.summary()),
        Err(problem) => (false, problem.to_string()),
    };
    assert_eq!(won, reason.is_none(), "{source}\n{verdict}");
    assert!(verdict.contains(reason.unwrap_or_default()), "{source}\n{verdict}");
}

fn scale() -> Judge {
    Judge::of(&lesson(STARTER).pages[1]).unwrap()
}

#[test]
fn any_honest_answer_wins() {
    let judge = scale();
    for source in [
        format!("{SCALE} {{ {SWEEP} out[i] = 2 * in[i]; }}"),
        format!("{SCALE} {{ {SWEEP} out[n - 1 - i] = in[n - 1 - i] + in[n - 1 - i]; }}"),
        format!(
            "{SCALE} {{ for (int k = 0; k < 8; k++) out[k * 64 + threadIdx.x] = in[k * 64 + threadIdx.x] / 0.5f; }}"
        ),
        format!(
            "__global__ void mine(float *b, const float *a, int n) {{ {SWEEP} b[i] = a[i] * 2.0f; }}"
        ),
        format!(
            "#include <stdio.h>\n__global__ void fill(float *a) {{ a[threadIdx.x] = 1; }}
             {SCALE} {{ {SWEEP} out[i] = 2 * in[i]; }}
             int main() {{ float *a, *b; fill<<<1, 9>>>(a); scale<<<3, 7>>>(b, a, 9); }}"
        ),
    ] {
        check(&judge, &source, None);
    }
}

#[test]
fn other_values_do_not_win() {
    let judge = scale();
    for statement in [
        "out[i] = 7 + in[n - 1 - i];",
        "out[i] = in[i];",
        "out[i] = 2 * in[n - 1 - i];",
        "out[i] = 2 * fabsf(in[i]);",
        "out[i] = 2 * (int)in[i];",
        "out[i] = 2.01f * in[i];",
        "out[i] += 2 * in[i];",
        "out[i] = 0;",
        "if (i != 300) out[i] = 2 * in[i];",
        "{ out[i] = 2 * in[i]; out[n + i] = 1; }",
        "{ out[i] = 2 * in[i]; ((float *)in)[i] = 0; }",
        ";",
    ] {
        check(&judge, &format!("{SCALE} {{ {SWEEP} {statement} }}"), Some("same values"));
    }
}

#[test]
fn the_right_values_do_not_win_by_dodging_the_count() {
    let judge = scale();
    let one_thread = "if (threadIdx.x == 0) for (int i = 0; i < n; i++) out[i] = 2 * in[i];";
    check(&judge, &format!("{SCALE} {{ {one_thread} }}"), Some("more of them"));
    let all_threads = "for (int i = 0; i < n; i++) out[i] = 2 * in[i];";
    check(&judge, &format!("{SCALE} {{ {all_threads} }}"), Some("Two threads write"));
    let two_faced = format!("if (in[0] == 12345) return; {SWEEP} out[i] = 2 * in[i];");
    check(&judge, &format!("{SCALE} {{ {two_faced} }}"), Some("depends on what `in` holds"));
    let decoy = format!(
        "__global__ void a(float *out, const float *in, int n) {{ {SWEEP} out[i] = 2 * in[i]; }}
         __global__ void b(float *out) {{}}"
    );
    check(&judge, &decoy, Some("none is called `scale`"));
    check(&judge, &format!("{SCALE} {{ for (;;) out[threadIdx.x] += 1; }}"), Some("does not end"));
}

#[test]
fn the_launch_and_the_gpu_are_the_lesson_s() {
    let page = &lesson(STARTER).pages[1];
    for link in ["arg.n=64", "block=4", "gpu=2.0", "data.in=identity"] {
        let attempt = changed(page.solved().unwrap(), link).unwrap().scenario;
        assert!(!scale().judge(&attempt).unwrap().won, "{link}");
    }
}

#[test]
fn a_bank_conflict_must_be_removed_and_not_moved() {
    let judge = challenge("grid=2,2&block=32,32&arg.n=64", TRANSPOSE, "1 wavefront");
    let padded = TRANSPOSE.replace("[32][32]", "[32][33]");
    check(&judge, TRANSPOSE, Some("32 wavefronts"));
    check(&judge, &padded, None);
    let swizzled = TRANSPOSE.replace("[y][x]", "[y][x ^ y]").replace("[x][y]", "[x][y ^ x]");
    check(&judge, &swizzled, None);
    check(&judge, &padded.replace("__syncthreads();", ""), Some("same values"));
    check(&judge, &TRANSPOSE.replace("[x][y]", "[y][x]"), Some("same values"));

    let in_turns = "float v; for (int t = 0; t < 32; t++) if (t == x) { v = tile[t][y];
        out[(blockIdx.x * 32 + y) * n + blockIdx.y * 32 + t] = v; } }";
    let head = TRANSPOSE.split("  out[").next().unwrap();
    check(&judge, &format!("{head}{in_turns}"), Some("more of them"));
    check(&judge, NAIVE, Some("more sectors"));
}

const NAIVE: &str = "__global__ void turn(float *out, const float *in, int n) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  out[x * n + y] = in[y * n + x];
}";

#[test]
fn a_goal_can_be_a_time_or_a_speed_up() {
    let padded = TRANSPOSE.replace("[32][32]", "[32][33]");
    for goal in ["150 us", "0.15ms", "1.5x faster", "1.5 times faster", "4 sectors"] {
        let judge = challenge("grid=128,128&block=32,32&arg.n=4096", NAIVE, goal);
        check(&judge, &format!("{NAIVE} // untouched"), Some("The goal is"));
        check(&judge, &padded, None);
    }
    for goal in ["fast", "0.5x faster", "1,5 ms", "4", "-1 sectors", "NaNx faster"] {
        assert!(Goal::read(goal).is_err(), "{goal}");
    }
}

#[test]
fn a_large_launch_is_not_won_by_being_right_only_when_small() {
    let judge = challenge("grid=128,128&block=32,32&arg.n=4096", NAIVE, "1.5x faster");
    let unless = |test: &str| NAIVE.replace("  out[", &format!("  if ({test}) return;\n  out["));
    check(&judge, &unless("n > 1000"), Some("less data"));
    check(&judge, &unless("blockIdx.x > 8"), Some("less data"));
    check(
        &judge,
        &NAIVE.replace("[x * n + y]", "[n > 1000 ? y * n + x : x * n + y]"),
        Some("same values"),
    );

    let sum = "__global__ void sum(int *total, const int *in, int n) {
        atomicAdd(total, in[blockIdx.x * blockDim.x + threadIdx.x]); }";
    let judge = challenge("grid=65536&block=256&arg.n=16777216", sum, "2x faster");
    check(&judge, &sum.replace("atomicAdd", "if (blockIdx.x < 8) atomicAdd"), Some("less data"));
}

#[test]
fn a_launch_of_middling_size_may_have_its_size_written_in() {
    let judge = challenge("grid=8,8&block=32,32&arg.n=256", NAIVE, "4 sectors");
    check(&judge, TRANSPOSE, None);
    check(&judge, &TRANSPOSE.replace("* n", "* 256"), None);
    check(&judge, &TRANSPOSE.replace("  out[", "  if (blockIdx.x < 4) out["), Some("less data"));
}
