//! Two kernels in, and whether they write the same values.

use engine::same_values;
use expect_test::{Expect, expect};
use scenario::{Change, Scenario, State};

const FLAT: &str = "grid=4096&block=256&arg.n=1048576";
const SQUARE: &str = "grid=128,128&block=32,32&arg.n=4096";

fn scenario(link: &str, body: &str) -> Scenario {
    let source = format!(
        "__global__ void k(const float* in, float* out, int n) {{
        int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
        {body} }}"
    );
    let mut state = State::default();
    state.scenario.change(Change::Source(source)).unwrap();
    assert_eq!(state.apply(&format!("gpu=h100&{link}")), []);
    state.scenario
}

#[track_caller]
fn check(link: &str, original: &str, candidates: &[&str], expected: Expect) {
    let say = |candidate: &&str| {
        let sameness = same_values(&scenario(link, original), &scenario(link, candidate));
        format!("{}\n", warpscope_report::sameness(&sameness))
    };
    expected.assert_eq(&candidates.iter().map(say).collect::<String>());
}

#[test]
fn values_guards_and_extra_writes_are_told_apart() {
    let candidates = [
        "if (i < n) out[i] = in[i] + in[i];",
        "if (i < n) out[i] = 7 + in[n - 1 - i];",
        "if (i < n) out[i] = 2 * fabsf(in[i]);",
        "if (i < n - 1) out[i] = 2 * in[i];",
        "out[i] = 2 * in[i];",
        "float v = __ldg(&in[i]); __syncthreads(); if (i < n) out[i] = 2 * v;",
        "while (in[i] != 9) n++; out[i] = n;",
        "if (i < n) out[i] = n > 1000 ? 1 : 2 * in[i];",
        "out[i] = ;",
    ];
    check(
        FLAT,
        "if (i < n) out[i] = 2 * in[i];",
        &candidates,
        expect![[r#"
            It wrote the same values as the original in 2 small launches with random contents. That is a test, not a proof.
            With `n` = 512, it writes 7.015625 to `out[0]`, where the original writes -0.3125.
            With `n` = 512, it writes 0.3125 to `out[0]`, where the original writes -0.3125.
            With `n` = 512, it does not change `out[511]`, where the original writes 0.03125.
            With `n` = 387, it changes `out[387]`, which the original leaves alone.
            With `n` = 387, it reads element 511 of `in`, beyond all that the original uses.
            Warpscope cannot tell whether it writes the same values: even a small launch takes too long to simulate.
            It writes 1 to `out[0]`, where the original writes -3.15625.
            Warpscope cannot tell whether it writes the same values: Expected a value, found `;`.
        "#]],
    );
}

#[test]
fn a_missing_barrier_fails_even_where_the_values_come_out_right() {
    let tile = |between: &str, read: &str| {
        format!("__shared__ float s[512]; s[t] = in[i]; {between} out[i] = s[{read}];")
    };
    let candidates = [
        tile("__syncthreads();", "t & 31"),
        // The first warp runs first, so every later one happens to find its word.
        tile("", "t & 31"),
        tile("__syncthreads();", "256 + t"),
    ];
    let candidates = candidates.each_ref().map(String::as_str);
    check(
        FLAT,
        "out[i] = in[i - t + t % 32];",
        &candidates,
        expect![[r#"
            It wrote the same values as the original in 2 small launches with random contents. That is a test, not a proof.
            On line 3, one thread uses an element of `s` that another writes, with no barrier between them.
            It reads an element of `s` on line 3 that no thread has written yet.
        "#]],
    );
}

#[test]
fn a_sum_may_be_reordered_but_not_cut_short() {
    let by_warps = |first: u32| {
        format!(
            "float v = i < n ? in[i] / 3 : 0;
            for (int d = {first}; d; d /= 2) v += __shfl_down_sync(~0, v, d);
            if (t % 32 == 0) atomicAdd(out, v);"
        )
    };
    let candidates = [&by_warps(16), &by_warps(8), "if (i < n) *out += in[i] / 3;"];
    check(
        FLAT,
        "if (i < n) atomicAdd(out, in[i] / 3);",
        &candidates,
        expect![[r#"
        It wrote the same values as the original, apart from rounding, in 2 small launches with random contents. That is a test, not a proof.
        With `n` = 512, it writes -0.411458 to `out[0]`, where the original writes 14.79687.
        With `n` = 512, on line 3, one thread uses an element of `out` that another writes, with no barrier between them.
    "#]],
    );
}

#[test]
fn a_transpose_is_tried_at_a_ragged_size_only_if_the_original_allows_one() {
    let plain = |guard: &str| {
        format!("int y = blockIdx.y * 32 + threadIdx.y; {guard} out[i * n + y] = in[y * n + i];")
    };
    let tiled = "__shared__ float s[32][33]; int r = threadIdx.y;
        s[r][t] = in[(blockIdx.y * 32 + r) * n + i];
        __syncthreads();
        out[(blockIdx.x * 32 + r) * n + blockIdx.y * 32 + t] = s[t][r];";
    check(
        SQUARE,
        &plain(""),
        &[tiled],
        expect![[r#"
        It wrote the same values as the original in 2 small launches with random contents. That is a test, not a proof.
    "#]],
    );
    check(
        SQUARE,
        &plain("if (i < n && y < n)"),
        &[tiled],
        expect![[r#"
        With `n` = 51, two threads write the same element of `out` on line 6.
    "#]],
    );
}

#[test]
fn what_cannot_be_told_never_passes() {
    let candidates = [
        "float x = in[i]; out[i] = tanhf(x);",
        "out[i] = sinhf(in[i]);",
        "out[i] = tanhf(in[i ^ 1]);",
    ];
    check(
        FLAT,
        "out[i] = tanhf(in[i]);",
        &candidates,
        expect![[r#"
        It wrote the same values as the original in 2 small launches with random contents. That is a test, not a proof.
        Warpscope cannot tell whether it writes the same values: they come from a function whose values it does not compute.
        Warpscope cannot tell whether it writes the same values: they come from a function whose values it does not compute.
    "#]],
    );
    check(
        FLAT,
        "out[i] = out[i + 1];",
        &["out[i] = out[i + 1];"],
        expect![[r#"
        Warpscope cannot tell whether it writes the same values: the original goes wrong, since on line 3, one thread uses an element of `out` that another writes, with no barrier between them.
    "#]],
    );
    check(
        FLAT,
        "out[i] = out[i];",
        &[""],
        expect![[r#"
        Warpscope cannot tell whether it writes the same values: the original changes nothing in global memory.
    "#]],
    );
}

#[test]
fn each_kernel_keeps_its_own_launch() {
    let original = scenario(FLAT, "if (i < n) out[i] = in[i];");
    let is_same = |link: &str, body: &str| same_values(&original, &scenario(link, body)).is_same();
    let strided = "for (; i < n; i += gridDim.x * blockDim.x) out[i] = in[i];";
    assert!(is_same("grid=132&block=128&arg.n=1048576", strided));
    assert!(is_same("grid=8192&block=128&arg.n=1048576", "if (i < n) out[i] = in[i];"));
    assert!(!is_same("grid=132&block=128&arg.n=1048576", "if (i < n) out[i] = in[i];"));
    assert!(!is_same("grid=2048&block=256&arg.n=1048576", "if (i < n) out[i] = in[i];"));

    let few = "grid=132&block=128&arg.n=1048576";
    let once = scenario(few, "if (i < n) out[i] = in[i];");
    assert!(!same_values(&scenario(few, strided), &once).is_same());
}

#[test]
fn a_grid_written_into_the_code_is_run_whole_or_the_smaller_launch_is_named() {
    let original = "for (int k = 0; k < 2; k++) out[2 * i + k] = in[2 * i + k];";
    let fixed_to = |threads: u64| {
        format!("for (int k = 0; k < 2; k++) out[k * {threads} + i] = in[k * {threads} + i];")
    };
    check(
        "grid=512&block=256&arg.n=1",
        original,
        &[&fixed_to(131_072)],
        expect![[r#"
        It wrote the same values as the original in 2 small launches with random contents. That is a test, not a proof.
    "#]],
    );
    check(
        "grid=4096&block=256&arg.n=1",
        original,
        &[&fixed_to(1_048_576)],
        expect![[r#"
        With only 2 blocks, it does not change `out[512]`, where the original writes 0.5625.
    "#]],
    );
}
