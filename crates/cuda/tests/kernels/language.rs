//! What C and CUDA mean, seen through the addresses that a kernel makes.

use expect_test::expect;

use crate::View::{Requests, Sites, Stores};
use crate::{check, file, kernel};

#[test]
fn lanes_part_and_meet_again() {
    check(
        Stores,
        kernel("", "int x = 5; if (t & 1) x = t; else if (t) x = 9; out[x] = 0;"),
        expect![[r#"[5, 1, 9, 3]"#]],
    );
    check(
        Stores,
        kernel("", "for (int k = 0; k < t; k++) out[10 * t + k] = 0;"),
        expect![[r#"[10, 20, 30] [21, 31] [32]"#]],
    );
    check(
        Stores,
        kernel("", "int k = 0; while (true) { if (k * k >= t) break; k++; } out[k] = 0;"),
        expect![[r#"[0, 1, 2, 2]"#]],
    );
    check(
        Stores,
        kernel(
            "",
            "int s = 0; for (int k = 0; k <= t; k++) { if (k == 1) continue; s += k; } out[s] = 0;",
        ),
        expect![[r#"[0, 0, 2, 5]"#]],
    );
    check(
        Stores,
        kernel(
            "",
            "int x = 1, y = 2; for (int k = 0; k < t; k++) { int z = x; x = y; y = z; } \
             out[x] = 0;",
        ),
        expect![[r#"[1, 2, 1, 2]"#]],
    );
    check(
        Stores,
        kernel(
            "",
            "int x = 0; switch (t) { case 0: x = 4; case 1: x++; break; default: x = 7; \
             case 3: x *= 2; } out[x] = 0;",
        ),
        expect![[r#"[5, 1, 14, 0]"#]],
    );
    check(
        Stores,
        kernel("", "int x = 1; if (t > 1) goto done; x = 2; done: out[x] = 0;"),
        expect![[r#"[2, 2, 1, 1]"#]],
    );
    check(
        Stores,
        kernel("", "if (t == 2) return; out[t ? 12 / t : 0] = 0;"),
        expect![[r#"[0, 12, 4]"#]],
    );
    check(Stores, kernel("", "if (t >= 1 and not (t == 2)) out[t] = 0;"), expect![[r#"[1, 3]"#]]);
    check(Stores, kernel("", "if (int r = t % 2) out[t + r] = 0;"), expect![[r#"[2, 4]"#]]);
    check(
        Stores,
        kernel("", "int steps[] = {2, 3}, s = 0; for (int x : steps) s += x * t; out[s] = 0;"),
        expect![[r#"[0, 5, 10, 15]"#]],
    );
    check(Stores, kernel("", "(t & 1 ? out[t] : out[t + 8]) = 0;"), expect![[r#"[8, 1, 10, 3]"#]]);
}

#[test]
fn types_have_their_layouts() {
    check(
        Stores,
        kernel(
            "struct S { char c; double d; short s; };",
            "out[sizeof(S) + sizeof(float3) * t] = 0;",
        ),
        expect![[r#"[24, 36, 48, 60]"#]],
    );
    check(
        Stores,
        kernel(
            "union U { int i; unsigned char b[4]; };",
            "U u; u.i = 0x0100 * t + 7; out[u.b[1] + u.b[0]] = 0;",
        ),
        expect![[r#"[7, 8, 9, 10]"#]],
    );
    check(
        Stores,
        kernel("enum { A = 3, B }; typedef int Row[B];", "((Row*)out)[t][A] = 0;"),
        expect![[r#"[3, 7, 11, 15]"#]],
    );
    check(Stores, kernel("", "*(int*)((char*)out + t * 64) = 0;"), expect![[r#"[0, 16, 32, 48]"#]]);
    check(
        Stores,
        kernel("__constant__ int table[] = {4, 3, 9, 1};", "out[table[t % 4]] = 0;"),
        expect![[r#"[4, 3, 9, 1]"#]],
    );
    check(
        Stores,
        kernel("struct S { int a; union { int b; float c; }; };", "((S*)out)[t].c = 0;"),
        expect![[r#"[1, 3, 5, 7]"#]],
    );
    check(
        Stores,
        kernel(
            "struct S { int x[2]; int y; };",
            "S s[] = {{{1, 2}, 3}, {4, 5, 6}}; out[s[1].x[1] * t + s[0].y] = 0;",
        ),
        expect![[r#"[3, 8, 13, 18]"#]],
    );
    check(
        Stores,
        kernel("typedef struct { float r, i, w; } cuComplex;", "((cuComplex*)out)[t].i = 0;"),
        expect![[r#"[1, 4, 7, 10]"#]],
    );
}

#[test]
fn packing_and_alignment_change_the_instructions() {
    let packed = "struct alignas(16) P { P() = default; \
     __device__ P(int4 bits) { memcpy(&x, &bits, sizeof bits); } int x[4]; };";
    check(
        Requests,
        kernel(packed, "P q; P p(((int4*)a)[t]); q = p; out[t] = q.x[0] + q.x[1] + q.x[3];"),
        expect!["L16 S4"],
    );
    check(
        Stores,
        kernel(packed, "out[P(make_int4(1, 2, 300 * t, 4)).x[2]] = 0;"),
        expect!["[0, 300, 600, 900]"],
    );
    check(
        Requests,
        kernel(
            "struct __attribute__((__aligned__(16))) P { float x, y, z, w; };",
            "((P*)out)[t] = ((P*)a)[t];",
        ),
        expect![[r#"L16 S16"#]],
    );
    check(
        Requests,
        kernel(
            "#pragma pack(push, 1)
struct P { char tag; int v; };
#pragma pack(pop)",
            "((P*)out)[t].v = t;",
        ),
        expect![[r#"S1 S1 S1 S1"#]],
    );
    check(
        Stores,
        kernel(
            "struct __attribute__((packed)) P { char c; int v; }; struct Q { char c; int v; };",
            "out[sizeof(P) * t + sizeof(Q)] = 0;",
        ),
        expect![[r#"[8, 13, 18, 23]"#]],
    );
}

#[test]
fn functions_and_macros_are_inlined() {
    check(
        Stores,
        kernel(
            "template <int N, class T> __device__ void scale(T& x) { x *= N; }",
            "scale<3>(t); out[t] = 0;",
        ),
        expect![[r#"[0, 3, 6, 9]"#]],
    );
    check(
        Stores,
        kernel(
            "#define J(a, b) a##b
#if defined(J) && __CUDA_ARCH__ > 800
#define N (2)
#endif",
            "out[J(1, 0) * t + N] = 0;",
        ),
        expect![[r#"[2, 12, 22, 32]"#]],
    );
    check(
        Stores,
        kernel(
            "#define B
#ifdef A
#define N 1
#elifdef B
#define N 7
#endif",
            "out[N * t] = 0;",
        ),
        expect![[r#"[0, 7, 14, 21]"#]],
    );
    check(
        Stores,
        kernel(
            "#define SUM(a, ...) add(a, ##__VA_ARGS__)
__device__ int add(int a, int b = 5) { return a + b; }",
            "out[SUM(t) + SUM(t, 1)] = 0;",
        ),
        expect![[r#"[6, 8, 10, 12]"#]],
    );
    check(
        Stores,
        kernel(
            "__device__ int f(int, int = 4); __device__ int f(int a, int b) { return a * b; }",
            "out[f(t)] = 0;",
        ),
        expect![[r#"[0, 4, 8, 12]"#]],
    );
    check(
        Stores,
        kernel(
            "__device__ int twice(int x) { return 2 * x; } \
             __device__ int apply(int (*f)(int), int x) { return f(x); }",
            "out[apply(twice, t)] = 0;",
        ),
        expect![[r#"[0, 2, 4, 6]"#]],
    );
}

#[test]
fn values_are_equal_only_if_they_are_the_same() {
    check(
        Stores,
        kernel("", "if (t + blockDim.x * blockIdx.x < 8388608) out[t + 8388608 - blockDim.x] = 0;"),
        expect![[r#"[8388576, 8388577, 8388578, 8388579]"#]],
    );
    check(
        Stores,
        kernel(
            "",
            "int x[8], y[8]; for (int i = 0; i < blockDim.x / 4; i++) { x[i] = t; \
             y[i] = 1000 * t; } out[x[t % 8] + y[t % 8] / 1000] = 0;",
        ),
        expect![[r#"[0, 2, 4, 6]"#]],
    );
}

#[test]
fn an_unsigned_index_stays_unsigned() {
    check(
        Stores,
        kernel("", "unsigned base = 3000000000u * gridDim.x; out[base + threadIdx.x] = 0;"),
        expect![[r#"[3000000000, 3000000001, 3000000002, 3000000003]"#]],
    );
    check(
        Stores,
        kernel("", "unsigned back = threadIdx.x - 2 * gridDim.x; out[back + 2] = 0;"),
        expect![[r#"[0, 1, 2, 3]"#]],
    );
    check(
        Stores,
        kernel("", "if (t > 0) (out + 8)[threadIdx.x - 1] = 0;"),
        expect![[r#"[8, 9, 10]"#]],
    );
    check(
        Stores,
        kernel("", "(out + 1)[threadIdx.x - 1] = 0;"),
        expect![
            "2: `(out + 1)[threadIdx.x - 1]`: thread 0 of block 0 uses `out` with an unsigned index that has gone below zero (it wraps to about 4 billion; cast it to `int`)"
        ],
    );
}

#[test]
fn pointers_are_read_from_memory() {
    check(
        Stores,
        file("struct S { int* p; int n; }; __global__ void k(S& s) { s.p[threadIdx.x] = s.n; }"),
        expect!["[0, 1, 2, 3]"],
    );
    check(
        Stores,
        file("__global__ void k(float** rows) { rows[blockIdx.y][2 * threadIdx.x] = 0; }"),
        expect![[r#"[0, 2, 4, 6]"#]],
    );
    check(
        Sites,
        file(
            "struct P { float *x, *y; }; __global__ void k(const P* p) { P q = *p; \
             q.y[threadIdx.x] = p->x[threadIdx.x]; }",
        ),
        expect![[r#"
            1 Load *p [Split { instructions: 2 }]
            1 Store q.y[threadIdx.x] [SeparateRows { table: "p" }]
            1 Load p->x [AlreadyLoaded(Site { text: "*p", line: 1 })]
            1 Load p->x[threadIdx.x] [SeparateRows { table: "p" }]"#]],
    );
    check(
        Stores,
        kernel(
            "",
            "__shared__ int* p[2]; p[t & 1] = t & 1 ? out + 10 : out; __syncthreads(); \
             p[t & 1][t] = 0;",
        ),
        expect![[r#"[0, 11, 2, 13]"#]],
    );
    check(
        Stores,
        file(
            "struct N { N* next; int v; }; __global__ void k(N* n) { while (n) { n->v = 0; \
             n = n->next; } }",
        ),
        expect![
            "1: `n = n->next`: this follows more than 4 pointers through memory, as in a linked list (keep the nodes in one array, with indices in place of pointers)"
        ],
    );
}

#[test]
fn contents_pass_through_shared_memory() {
    let next = "__shared__ int s[33]; s[t] = t; __syncthreads(); int next = s[t + 1];";
    check(
        Stores,
        kernel("", &format!("{next} if (t < 31) out[next] = 1; out[64 + t] = next;")),
        expect!["[1, 2, 3, 4] [64, 65, 66, 67]"],
    );
    check(
        Stores,
        kernel("", &format!("{next} s[t + 1] = 0; if (t < 31) out[next] = 1;")),
        expect![
            "2: `s[t + 1]`: thread 31 of block 0 decides an address or a branch by a word of `s` that no thread has written (check the block's size, and that a `__syncthreads()` comes first)"
        ],
    );
    check(
        Stores,
        kernel("", "__shared__ int n; if (!t) n = 5; __syncthreads(); out[atomicAdd(&n, 2)] = 0;"),
        expect![[r#"[5, 7, 9, 11]"#]],
    );
    check(
        Stores,
        kernel("", "__shared__ int s[32]; s[t] = 2 * t; __syncthreads(); out[s[31 - t]] = 0;"),
        expect![[r#"[62, 60, 58, 56]"#]],
    );
    check(
        Stores,
        kernel(
            "",
            "__shared__ int s[32]; if (t & 1) s[t] = 5; else s[t] = t; __syncthreads(); \
             out[s[t]] = 0;",
        ),
        expect![[r#"[0, 5, 2, 5]"#]],
    );
    check(
        Stores,
        kernel(
            "struct S { short a; int b; };",
            "__shared__ S s[32]; s[t].a = 1; s[t].b = t; __syncthreads(); S u = s[31 - t]; \
             s[t] = u; __syncthreads(); out[s[t].b] = 0;",
        ),
        expect![[r#"[31, 30, 29, 28]"#]],
    );
}

/// Each was read from the machine code that nvcc 13.0 makes for 9.0.
#[test]
fn the_compilers_rules() {
    check(
        Requests,
        kernel("", "float4 x = v[t]; out[t] = x.x + x.y + x.z;"),
        expect![[r#"L16 S4"#]],
    );
    check(Requests, kernel("", "float4 x = v[t]; out[t] = x.x + x.y;"), expect![[r#"L8 S4"#]]);
    check(Requests, kernel("", "float4 x = v[t]; out[t] = x.x + x.z;"), expect![[r#"L4 L4 S4"#]]);
    check(Requests, kernel("", "v[t].x = 1; v[t].y = 2; v[t].z = t;"), expect![[r#"S8 S4"#]]);
    check(Requests, kernel("", "out[t] = 0; out[t] = t;"), expect![[r#"S4"#]]);
    check(Requests, kernel("", "out[t] = 0; out[t] += a[t];"), expect![[r#"S4 L4 S4"#]]);
    check(
        Requests,
        kernel("", "int x = a[t]; __syncthreads(); out[t] = a[t] + x;"),
        expect![[r#"L4 L4 S4"#]],
    );
}

#[test]
fn accesses_move_across_branches_as_nvcc_moves_them() {
    check(Requests, kernel("", "int x = a[t]; if (t > 40) out[t] = x;"), expect![[r#""#]]);
    check(Requests, kernel("", "int x = a[t] * 2; if (t > 40) out[t] = x;"), expect![[r#"L4"#]]);
    check(
        Requests,
        kernel("", "if (t & 1) out[t] = a[t] * 2; else out[t + 32] = a[t] + 1;"),
        expect![[r#"L4 S4 S4"#]],
    );
    check(Requests, kernel("", "out[t] = t & 1 ? a[t] : a[t + 32];"), expect![[r#"L4 S4"#]]);
    check(Requests, kernel("", "if (t & 1) out[t] = 1; else out[t] = 2;"), expect![[r#"S4"#]]);
    check(
        Requests,
        kernel("", "if (t & 1) out[t] = a[t]; else out[t] = 0;"),
        expect![[r#"L4 S4 S4"#]],
    );
}

#[test]
fn prose_before_a_paste_hides_no_declaration() {
    check(
        Stores,
        kernel(
            "Here is my code:
const int N = 2;",
            "out[N * t] = 0;",
        ),
        expect![[r#"[0, 2, 4, 6]"#]],
    );
    check(
        Stores,
        kernel(
            "Why is this slow
struct P { int x, y, z; };",
            "((P*)out)[t].y = 0;",
        ),
        expect![[r#"[1, 4, 7, 10]"#]],
    );
    check(
        Stores,
        kernel(
            "My kernel is slow :(
",
            "out[t] = 0;",
        ),
        expect![[r#"[0, 1, 2, 3]"#]],
    );
}

#[test]
fn pasted_text_reads_as_clean_text() {
    let clean = "#define AT(i) \\\n  out[2 * (i)]\n__global__ void k(int* out) {\n  // one \
     store\n  AT(threadIdx.x) = 0;\n}\n";
    for pasted in [
        clean.to_owned(),
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.replace(' ', "\u{a0}"),
        clean.replace("  ", "\u{fffd} "),
        format!("```cuda {clean}```"),
    ] {
        check(Stores, file(&pasted), expect!["[0, 2, 4, 6]"]);
        check(Sites, file(&pasted), expect!["5 Store AT(threadIdx.x) []"]);
    }
}

#[test]
fn an_index_wraps_in_32_bits() {
    let high = "unsigned u = threadIdx.x | 1u << 31;";
    for store in
        ["out[u - (1u << 31)]", "out[int(u + (1u << 31))]", "out[(u | 1 << 30) - 0xc0000000]"]
    {
        check(Stores, kernel("", &format!("{high} {store} = 0;")), expect!["[0, 1, 2, 3]"]);
    }
}

#[test]
fn a_lambda_copies_an_array_that_is_in_local_memory() {
    let body = "int list[4] = {0, 1, 2, 3}; auto f = [=](int k) { return list[k & 3]; };
        list[t & 3] = 9; out[f(t)] = 0;";
    check(Stores, kernel("", body), expect!["[0, 1, 2, 3]"]);
}

#[test]
fn a_large_parameter_stays_in_constant_memory() {
    check(
        Sites,
        file(
            "struct P { int v[2000]; };
            __global__ void k(const P p, int* out) { out[threadIdx.x] = p.v[blockIdx.x]; }",
        ),
        expect![[r#"
            2 Store out[threadIdx.x] []
            2 Load p.v[blockIdx.x] []"#]],
    );
}
