//! A kernel's verdict and its findings.

use engine::Findings;
use expect_test::{Expect, expect};
use scenario::Change;
use warpscope_report::{findings, notes};

use crate::{shown, state};

#[track_caller]
fn check(source: &str, link: &str, expected: Expect) {
    let mut state = state("gpu=9.0");
    state.scenario.change(Change::Source(source.into())).unwrap();
    assert_eq!(state.apply(link), []);
    let found = Findings::of(&state.scenario, &shown(&state).1).unwrap();
    let headline = warpscope_report::headline(&found, None);
    let mut lines = vec![
        findings::launch(&found),
        format!("{} {} ({:?})", headline.sentence, headline.detail, headline.quality),
    ];
    lines.extend(found.notes.iter().map(notes::note));
    lines.extend(found.others.iter().map(notes::other_kernel));
    for finding in found.worst_first() {
        let badge = findings::badge(finding);
        let summary = findings::summary(finding, found.timed.exact);
        lines.push(format!("{}: {badge}. {summary}", findings::kind(finding)));
    }
    expected.assert_eq(&(without_times(&lines.join("\n")) + "\n"));
}

/// The text with `T` for each time, which is the time model's to get right.
fn without_times(text: &str) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    let is_time = |at: usize| words.get(at + 1).is_some_and(|unit| unit.starts_with("µs"));
    let masked = (0..words.len()).map(|at| if is_time(at) { "T" } else { words[at] });
    masked.collect::<Vec<_>>().join(" ")
}

/// Why each access of a kernel's body is wasteful, and what cures it.
#[track_caller]
fn check_reasons(body: &str, link: &str, expected: Expect) {
    let mut state = state("gpu=9.0&grid=4&block=64");
    let source = format!(
        "#include <mma.h>
        #include <cuda_pipeline.h>
        using namespace nvcuda;
        __constant__ int table[64];
        struct Pair {{ float left, right; }};
        __global__ void k(float *a, Pair *pairs, int *at, int n) {{
            int x = threadIdx.x, y = threadIdx.y, i = blockIdx.x * blockDim.x + x;
            {body}
        }}"
    );
    state.scenario.change(Change::Source(source)).unwrap();
    assert_eq!(state.apply(link), []);
    let found = Findings::of(&state.scenario, &shown(&state).1).unwrap();
    let mut text = String::new();
    for finding in found.all.iter().filter(|finding| finding.harm.is_some()) {
        text += &format!("{}\n", finding.site.text);
        for (_, remark) in findings::remarks(finding, &[]).iter().skip(1) {
            text += &format!("  {remark}\n");
        }
    }
    expected.assert_eq(&text);
}

const FILE: &str = "
__global__ void init(float *a) { a[blockIdx.x * 64 + threadIdx.x] = 0; }
__global__ void spread(float *a, float *b, int step) {
    int i = blockIdx.x * 64 + threadIdx.x;
    a[i * step] = b[i];
}
__global__ void other(float *a, int n) { a[n] = 1; }
int main() { float *a; init<<<4, 64>>>(a); spread<<<4, 64>>>(a, a, 8); }";

#[test]
fn a_good_kernel_gives_no_all_clear_for_its_file() {
    check(
        FILE,
        "",
        expect![[r#"
            init<<<4, 64>>>
            About T µs, most of it to start the launch, but `spread` in this file is wasteful. Every access of `init` is at or near its ideal. (Neutral)
            spread (an access at 8× its ideal)
            other
            global store: ideal. 4 sectors per request, the fewest possible, over 8 requests.
        "#]],
    );
}

#[test]
fn a_typed_value_says_what_it_overrides() {
    check(
        FILE,
        "kernel=spread&arg.step=2&grid=8&block=64",
        expect![[r#"
            spread<<<8, 64>>>
            About T µs for so small a launch, but line 5 is uncoalesced. The store on line 5 writes `a` in steps of `step` floats (8 bytes). (Wasteful)
            Your 8 for the grid overrides the host code's 4.
            Your 2 for `step` overrides the host code's 8.
            init
            other
            global store: 2× the sectors. 8 sectors per request, where 4 would do, over 16 requests.
            global load: ideal. 4 sectors per request, the fewest possible, over 16 requests.
        "#]],
    );
}

#[test]
fn findings_are_in_the_generations_own_unit() {
    check(
        FILE,
        "kernel=spread&gpu=2.0",
        expect![[r#"
            spread<<<4, 64>>>
            About T µs for so small a launch, but line 5 is uncoalesced. The store on line 5 writes `a` in steps of `step` floats (32 bytes). (Wasteful)
            init
            other
            global store: 8× the sectors. 32 sectors per request, where 4 would do, over 8 requests.
            global load: ideal. 1 cache line per request, the fewest possible, over 8 requests.
        "#]],
    );
    check(
        FILE,
        "kernel=spread&gpu=1.0",
        expect![[r#"
            spread<<<4, 64>>>
            About T µs for so small a launch, but line 5 is uncoalesced. The store on line 5 writes `a` in steps of `step` floats (32 bytes). (Wasteful)
            other (an access at 8× its ideal)
            init
            global store: 8× the bytes. 1,024 bytes per request, where 128 would do, over 8 requests.
            global load: ideal. 128 bytes per request, the fewest possible, over 8 requests.
        "#]],
    );
}

#[test]
fn bank_conflicts_are_not_called_uncoalesced() {
    let source = "__global__ void k(float *a) {
        __shared__ float tile[32][32];
        tile[threadIdx.x][0] = a[threadIdx.x];
        __syncthreads();
        if (threadIdx.x > 99) a[0] = 0;
        a[threadIdx.x] = tile[0][threadIdx.x];
    }";
    check(
        source,
        "grid=1&block=32",
        expect![[r#"
            k<<<1, 32>>>
            About T µs for so small a launch, but line 3 has bank conflicts. The store on line 3 has bank conflicts in `tile`. (Wasteful)
            shared store: 32× the wavefronts. 32 wavefronts per request, where 1 would do, over 1 request.
            global load: ideal. 4 sectors per request, the fewest possible, over 1 request.
            global store: ideal. 4 sectors per request, the fewest possible, over 1 request.
            shared load: ideal. 1 wavefront per request, the fewest possible, over 1 request.
            global store: not reached. No thread reaches it, so it has not been checked.
        "#]],
    );
}

#[test]
fn a_kernel_that_does_nothing_is_not_praised() {
    check(
        "__global__ void k() {}",
        "grid=1&block=32",
        expect![[r#"
            k<<<1, 32>>>
            About T µs, and it makes no load or store.  (Neutral)
        "#]],
    );
}

#[test]
fn a_verdict_that_rests_on_an_assumption_is_no_all_clear() {
    check(
        "__global__ void k(float *a, int s) { a[threadIdx.x * s] = 1; }",
        "",
        expect![[r#"
            k<<<1, 256>>>
            About T µs if `s` is 1, but an access costs 8× its ideal if it is 32. Every access is at or near its ideal. (Neutral)
            global store: ideal. 4 sectors per request, the fewest possible, over 8 requests.
        "#]],
    );
    let gather = "__global__ void k(float *a, int *at) { a[at[threadIdx.x]] = 1; }";
    check(
        gather,
        "",
        expect![[r#"
            k<<<1, 256>>>
            About T µs for a small, assumed launch, but line 1 is uncoalesced. The store on line 1 is scattered over `a` by `at`. That is so if `at` is shuffled, but not if it is in order. (Wasteful)
            global store: 5.3× the sectors. 21.38 sectors per request, where 4 would do, over 8 requests.
            global load: ideal. 4 sectors per request, the fewest possible, over 8 requests.
        "#]],
    );
}

#[test]
fn steps_are_told_apart_by_what_fills_their_gaps() {
    check_reasons(
        "a[x * n + y] = 0;",
        "block=32,2&arg.n=100",
        expect![[r#"
        a[x * n + y]
          Threads step by `n` floats (400 bytes) because `threadIdx.x` picks the row, through `x`.
    "#]],
    );
    check_reasons(
        "for (int k = 0; k < n; k++) a[i * n + k] = 0;",
        "arg.n=64",
        expect![[r#"
        a[i * n + k]
          Each thread's loop works along a stretch of its own, so at any moment neighbouring threads are `n` floats (256 bytes) apart.
    "#]],
    );
    check_reasons(
        "a[2 * i] = 0;",
        "",
        expect![[r#"
        a[2 * i]
          Threads step by 2 floats (8 bytes) because `threadIdx.x` is multiplied in the index, through `i`. Each takes one element and skips the rest, as with one of several interleaved channels.
    "#]],
    );
    check_reasons(
        "a[100 * y + x] = 0;",
        "block=1,32",
        expect![[r#"
        a[100 * y + x]
          The block is 1 thread wide, so neighbouring threads differ in `threadIdx.y`, not in `threadIdx.x`.
    "#]],
    );
    check_reasons(
        "a[x * x] = 0;",
        "",
        expect![[r#"
        a[x * x]
          The threads' words are spread out, with unused bytes between them.
    "#]],
    );
    check_reasons(
        "a[at[i]] = 0;",
        "data.at=shuffled",
        expect![[r#"
        a[at[i]]
          Each thread's index comes from `at`, so neighbouring threads go to scattered places.
    "#]],
    );
}

#[test]
fn misalignment_is_traced_to_its_cause() {
    check_reasons(
        "a[i + 1] = 0;",
        "",
        expect![[r#"
        a[i + 1]
          The threads' words are consecutive but misaligned: they start 4 bytes past a boundary.
    "#]],
    );
    check_reasons(
        "a[y * n + x] = 0;",
        "block=32,2&arg.n=99",
        expect![[r#"
        a[y * n + x]
          The threads' words are consecutive but misaligned: rows of `n` floats (396 bytes) do not start on a boundary.
          Pad the rows to a multiple of 128 bytes, as `cudaMallocPitch` does.
    "#]],
    );
    check_reasons(
        "a[y * 128 + x] = 0;",
        "block=4,8",
        expect![[r#"
        a[y * 128 + x]
          The block is 4 threads wide, so a warp covers several short rows, which do not fill whole sectors or lines.
    "#]],
    );
    check_reasons(
        "a[i / 4 * 128 + i % 4] = 0;",
        "",
        expect![[r#"
        a[i / 4 * 128 + i % 4]
          Only 4 threads at a time are in order, too few to fill whole sectors or lines.
    "#]],
    );
}

#[test]
fn a_struct_is_never_told_to_grow() {
    check_reasons(
        "a[i] = pairs[i].left;",
        "",
        expect![[r#"
        pairs[i].left
          Each `Pair` in `pairs` has 8 bytes. The kernel reads only 4 of them, and the rest come along.
    "#]],
    );
    check_reasons(
        "a[i] = pairs[i].left + pairs[i].right;",
        "",
        expect![[r#"
        pairs[i].left
          Each `Pair` in `pairs` has 8 bytes, and takes 2 instructions of 4 bytes. Each skips the other parts, but together they use every byte.
          Declare `Pair` with `__align__(8)`, so that one instruction can move it.
        pairs[i].right
          Each `Pair` in `pairs` has 8 bytes, and takes 2 instructions of 4 bytes. Each skips the other parts, but together they use every byte.
          Declare `Pair` with `__align__(8)`, so that one instruction can move it.
    "#]],
    );
    check_reasons(
        "((float3 *)a)[i] = make_float3(1, 2, 3);",
        "",
        expect![[r#"
        ((float3 *)a)[i]
          Each thread has 12 bytes of `a`, and takes 3 instructions of 4 bytes. Each skips the other parts, but together they use every byte.
          Copy `a` as plain words, one word for each thread, through shared memory if a thread needs a whole group.
    "#]],
    );
}

#[test]
fn padding_is_what_clears_every_access_and_keeps_vectors_aligned() {
    check_reasons(
        "__shared__ float t[64][32]; t[x / 32][x % 32] = 1; __syncthreads();
         float4 v = *(float4 *)&t[x][4]; a[i] = v.x + v.y + v.z + v.w;",
        "",
        expect![[r#"
            *(float4 *)&t[x][4]
              One warp reads 1 column of `t`, and with rows of this length its words meet in the same banks.
              Pad each row of 32 by 4 elements, as in `t[64][32 + 4]`. No access to it then has a conflict.
        "#]],
    );
    check_reasons(
        "__shared__ half t[64][64]; t[x][0] = a[i]; __syncthreads(); a[i] = t[0][x];",
        "",
        expect![[r#"
            t[x][0]
              One warp writes 1 column of `t`, and with rows of this length its words meet in the same banks.
              Pad each row of 64 by 2 elements, as in `t[64][64 + 2]`. No access to it then has a conflict.
        "#]],
    );
    check_reasons(
        "__shared__ float t[4096]; t[x * 32] = a[i]; __syncthreads(); a[i] = t[x];",
        "",
        expect![[r#"
            t[x * 32]
              Threads step by 32 floats (128 bytes), through `x`, so they keep landing in the same banks.
              Pad each row of 32 by 1 element, to 33. No access to it then has a conflict.
        "#]],
    );
    check_reasons(
        "__shared__ float t[128]; t[2 * x] = a[i]; __syncthreads(); a[i] = t[x];",
        "",
        expect![[r#"
            t[2 * x]
              Threads step by 2 floats (8 bytes), through `x`, so they keep landing in the same banks.
              Let neighbouring threads use neighbouring words.
        "#]],
    );
}

#[test]
fn other_spaces_have_reasons_of_their_own() {
    check_reasons(
        "int mine[4] = {}; mine[n] = 1; a[i] = table[x] + mine[x & 3];",
        "arg.n=1",
        expect![[r#"
            table[x]
              Threads read different addresses, and the constant cache serves one at a time.
              Keep `__constant__` for values that every thread reads together; put this table in shared or global memory.
            mine[x & 3]
              Threads use different elements of their own `mine`, and local memory keeps each element's words in a line of its own.
              Index it with constants, so that it stays in registers, or move it to shared memory.
        "#]],
    );
}

#[test]
fn tensor_accesses_have_reasons_of_their_own() {
    check_reasons(
        "__shared__ half s[1024];
         wmma::fragment<wmma::accumulator, 16, 16, 16, half> c;
         __pipeline_memcpy_async(s + 16 * x, a + 4 * x, 16);
         wmma::load_matrix_sync(c, s, 64, wmma::mem_row_major);
         wmma::store_matrix_sync((half *)a, c, 64, wmma::mem_row_major);",
        "block=32",
        expect![[r#"
            __pipeline_memcpy_async(s + 16 * x, a + 4 * x, 16)
              A copy that bypasses L1 is written as it arrives, so each piece of a 128-byte line that is read or placed apart from the rest takes a wavefront.
              Let each eight threads copy one whole line into one aligned 128-byte row. To avoid conflicts later, swizzle the row with XOR; padding splits the copy.
            __pipeline_memcpy_async(s + 16 * x, a + 4 * x, 16)
              A copy that bypasses L1 is written as it arrives, so each piece of a 128-byte line that is read or placed apart from the rest takes a wavefront.
              Let each eight threads copy one whole line into one aligned 128-byte row. To avoid conflicts later, swizzle the row with XOR; padding splits the copy.
            wmma::load_matrix_sync(c, s, 64, wmma::mem_row_major)
              Several rows of the fragment are served together, and the tile's width puts them in the same banks.
              Try padding each row by 16 bytes, as in `half tile[64][64 + 8]`, or by 32, and pass the new width as `ldm`. It must stay a multiple of 16 bytes.
            wmma::store_matrix_sync((half *)a, c, 64, wmma::mem_row_major)
              WMMA moves a fragment in several instructions, and each takes only a short piece of several rows.
              Move the tile between global and shared memory in 16-byte words, and keep fragments to shared memory.
        "#]],
    );
}

#[test]
fn a_repaired_paste_says_what_was_done_to_it() {
    let pasted = "Why is this slow?\n```\nglobal void k(float *a) { a[threadIdx.x] = 1; }\n```";
    check(
        pasted,
        "grid=1&block=32",
        expect![[r#"
        k<<<1, 32>>>
        About T µs, most of it to start the launch. Every access is at or near its ideal. (Good)
        To read this text, Warpscope left out the prose and put back the underscores of words such as `__global__`.
        global store: ideal. 4 sectors per request, the fewest possible, over 1 request.
    "#]],
    );
}
