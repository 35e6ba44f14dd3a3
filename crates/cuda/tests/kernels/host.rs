//! What is taken from host code: a value is right, or it is unknown.

use expect_test::expect;

use crate::View::{Launches, Requests, Stores};
use crate::{Case, check, file, pairs};

#[test]
fn a_value_is_followed() {
    check(
        Launches,
        program("int s = 2;", " k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=2"#]],
    );
    check(
        Launches,
        program("", "int s = 1; for (int i = 0; i < 5; i++) s *= 2; k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=32"#]],
    );
    check(
        Launches,
        program("", "int s = 1; while (s < 1000) s <<= 1; k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=1024"#]],
    );
    check(
        Launches,
        program("int s = 1; void parse() { s = 32; }", "parse(); k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=32"#]],
    );
    check(
        Launches,
        program(
            "struct C { int stride; } c = {1};",
            "c.stride = 32; int s = c.stride; k<<<1, 32>>>(a, s);",
        ),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=32"#]],
    );
    check(
        Launches,
        program("", "int s = 1; s = std::max<int>(s, 32); k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=32"#]],
    );
    check(
        Launches,
        program("", "int s = 1; try { s = 32; } catch (...) {} k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=32"#]],
    );
    check(
        Launches,
        program(
            "void set(int& x, int* y) { x = 3; *y = 4; }",
            "int s, u; set(s, &u); s *= u; k<<<1, 32>>>(a, s);",
        ),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=12"#]],
    );
    check(
        Launches,
        program(
            "",
            "int s = 0; switch (3) { case 1: s = 1; break; case 3: s = 5; default: s++; } \
             k<<<1, 32>>>(a, s);",
        ),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=6"#]],
    );
    check(
        Launches,
        program(
            "",
            "int s = 1; auto grow = [&](int by) { s += by; }; grow(6); k<<<1, 32>>>(a, s);",
        ),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=7"#]],
    );
    check(
        Launches,
        program(
            "#if __CUDA_ARCH__ >= 200
#define S 1
#else
#define S 32
#endif
",
            "int s = S; k<<<1, 32>>>(a, s);",
        ),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=32"#]],
    );
    check(
        Launches,
        program("", "std::vector<float> h(48); int s = h.size(); k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=48"#]],
    );
}

#[test]
fn main_runs_with_no_arguments() {
    check(
        Launches,
        program("", "int s = argc > 1 ? atoi(argv[1]) : 4; k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=4"#]],
    );
    check(
        Launches,
        program("", "int s; if (argc == 1) s = 32; else s = 1; k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=32"#]],
    );
    check(
        Launches,
        program(
            "",
            "int s = 0; if (argc == 2) s = atoi(argv[1]); else exit(1); k<<<1, 32>>>(a, s);",
        ),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>>"#]],
    );
}

#[test]
fn what_cannot_be_followed_is_unknown() {
    check(
        Launches,
        program("", "int s = 1; std::cin >> s; k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>>"#]],
    );
    check(
        Launches,
        program("", r#"int s = 0; sscanf(argv[1], "%d", &s); k<<<1, 32>>>(a, s);"#),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>>"#]],
    );
    check(
        Launches,
        program("", "int s = 1; if (rand() % 2) s = 2; k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>>"#]],
    );
    check(
        Launches,
        program("", "int s = 0; for (int i = 0; i < 1 << 24; i++) s += i & 1; k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>>"#]],
    );
    check(
        Launches,
        program("void read(int& x);", "int s = 1; read(s); k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>>"#]],
    );
    check(
        Launches,
        program("", "int s = 1; auto [x, y] = split(s); k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>>"#]],
    );
    check(
        Launches,
        program("", "int s = 1; again: s *= 2; if (rand()) goto again; k<<<1, 32>>>(a, s);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>>"#]],
    );
    check(
        Launches,
        program(
            "",
            "int s = 5; for (int i = 0; i < 1 << 24; i++) a[i] = rand(); \
             if (rand()) return 1; k<<<1, 32>>>(a, s);",
        ),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=5"#]],
    );
    check(
        Launches,
        program("", "int s = 64; readOptions(argc, argv, s); k<<<s / 32, 32>>>(a, s);"),
        expect![[r#"<<<[2, 1, 1], [32, 1, 1]>>> s=64 doubtful ["s", "grid"]"#]],
    );
}

#[test]
fn the_runtime_knows_the_gpu() {
    check(
        Launches,
        program(
            "",
            "int s = 1; cudaDeviceGetAttribute(&s, cudaDevAttrMultiProcessorCount, 0); \
             k<<<1, 32>>>(a, s);",
        ),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=132"#]],
    );
    check(
        Launches,
        program(
            "",
            "cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); \
             int s = p.maxThreadsPerBlock; k<<<1, 32>>>(a, s);",
        ),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=1024"#]],
    );
    check(
        Launches,
        program(
            "",
            "cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); int s = p.clockRate; \
             k<<<1, 32>>>(a, s);",
        ),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>>"#]],
    );
    check(
        Launches,
        program(
            "",
            "size_t s = 0; if (cudaMallocPitch(&a, &s, 400, 32) != cudaSuccess) s = 1; \
             k<<<1, 32>>>(a, s);",
        ),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=512"#]],
    );
}

#[test]
fn every_launch_is_found() {
    check(
        Launches,
        program(
            "",
            "int s = 7; void* args[] = {&a, &s}; \
             cudaLaunchKernel((void*)k, dim3(2), dim3(64), args);",
        ),
        expect!["<<<[2, 1, 1], [64, 1, 1]>>> s=7"],
    );
    // Neither many loops nor a struct from a function that is not here may end the run early.
    let sums = "for (int i = 0; i < 1000; i++) sum += a[i];".repeat(40);
    let main = format!("int n = 3, sum = 0; S s = make(); {sums} k<<<n, 32>>>(a, n);");
    check(
        Launches,
        program("struct S { int x; }; S make();", &main),
        expect!["<<<[3, 1, 1], [32, 1, 1]>>> s=3"],
    );
    check(
        Launches,
        program(
            "template <class K> void run(K kernel, int n) { kernel<<<dim3(n, 2), n>>>(0, n); }",
            "for (int n = 1; n < 3; n++) run(k, n);",
        ),
        expect![[r#"
            <<<[1, 2, 1], [1, 1, 1]>>> s=1
            <<<[2, 2, 1], [2, 1, 1]>>> s=2"#]],
    );
    check(
        Launches,
        program("", "if (false) k << <4, 256 >> > (a, 3);"),
        expect![[r#"<<<[4, 1, 1], [256, 1, 1]>>> s=3"#]],
    );
    check(
        Launches,
        program("void never(float* a, int n) { k<<<n, 64>>>(a, 2); }", ""),
        expect!["<<<?, [64, 1, 1]>>> s=2"],
    );
}

#[test]
fn a_typed_value_changes_the_grid_computed_from_it() {
    check(
        Launches,
        Case {
            args: pairs(&[("s", "16384")]),
            ..program(
                "void go(float* a, int n) { k<<<(n + 255) / 256, 256>>>(a, n); }",
                "int size = 1024; go(a, size);",
            )
        },
        expect![[r#"<<<[64, 1, 1], [256, 1, 1]>>> s=16384"#]],
    );
    check(
        Launches,
        Case {
            args: pairs(&[("s", "96")]),
            ..program("", "int n = atoi(argv[1]); k<<<n / 32, 32>>>(a, n);")
        },
        expect![[r#"<<<[3, 1, 1], [32, 1, 1]>>> s=96"#]],
    );
}

#[test]
fn a_pointer_keeps_what_it_is_launched_with() {
    check(Stores, program("", "k<<<1, 32>>>(0, 2);"), expect!["[0, 2, 4, 6]"]);
    check(Stores, program("", "k<<<1, 32>>>(&a[3], 1);"), expect!["[3, 4, 5, 6]"]);
    check(
        Stores,
        program(
            "",
            "thrust::device_vector<float> v(99); \
             k<<<1, 32>>>(thrust::raw_pointer_cast(v.data()) + 1, 1);",
        ),
        expect!["[1, 2, 3, 4]"],
    );
    check(
        Stores,
        file(
            "struct V { int* p; }; __global__ void k(V v) { v.p[threadIdx.x] = 1; } \
             int main() { int* a; cudaMalloc(&a, 4096); V v = {a + 1}; k<<<1, 32>>>(v); }",
        ),
        expect![[r#"[1, 2, 3, 4]"#]],
    );
    check(
        Requests,
        file(
            "__global__ void k(float* a, const float* bias) { a[threadIdx.x] = bias ? \
             bias[threadIdx.x] : 0; } int main() { float* a; k<<<1, 32>>>(a, nullptr); }",
        ),
        expect![[r#"S4"#]],
    );
    check(
        Launches,
        program("", "int off = atoi(argv[1]); k<<<1, 32>>>(a + off, 1);"),
        expect![[r#"<<<[1, 1, 1], [32, 1, 1]>>> s=1 doubtful ["off"]"#]],
    );
}

#[test]
fn short_arrays_are_filled_by_the_host() {
    check(
        Stores,
        file(
            "__global__ void k(int* o, const int* x) { o[x[threadIdx.x]] = 0; } \
             int main() { int h[32], *o, *x; for (int i = 0; i < 32; i++) h[i] = 7 * i; \
             cudaMalloc(&x, sizeof h); cudaMemcpy(x, h, sizeof h, cudaMemcpyHostToDevice); \
             k<<<1, 32>>>(o, x); }",
        ),
        expect![[r#"[0, 7, 14, 21]"#]],
    );
    check(
        Stores,
        file(
            "__constant__ int w = 1; __global__ void k(float* p) { p[w] = 0; } \
             int main() { int h = 32; cudaMemcpyToSymbol(w, &h, 4); \
             k<<<1, 32>>>((float*)malloc(4)); }",
        ),
        expect![[r#"[32, 32, 32, 32]"#]],
    );
    check(
        Stores,
        file(
            "__constant__ int w = 1; __global__ void k(float* p) { p[w] = 0; } \
             int main() { int h = rand(); cudaMemcpyToSymbol(w, &h, 4); }",
        ),
        expect![[
            r#"Data("w"): an address or a branch depends on what `w` holds (give its contents: identity, shuffled, or a formula in the element's number `i`)"#
        ]],
    );
    check(
        Stores,
        file(
            "__device__ int x[32] = {0}; __global__ void k(float* p) { p[x[threadIdx.x]] = 0; } __global__ void fill() { x[threadIdx.x] = 9; } int main() { float* p; fill<<<1, 32>>>(); k<<<1, 32>>>(p); }",
        ),
        expect![[
            r#"Data("x"): an address or a branch depends on what `x` holds (give its contents: identity, shuffled, or a formula in the element's number `i`)"#
        ]],
    );
}

/// Some declarations and the body of `main`, after a kernel whose stride is `s`.
fn program(before: &str, main: &str) -> Case {
    let kernel = "__global__ void k(float* a, int s) { a[threadIdx.x * s] = 0; }";
    file(&format!("{kernel}\n{before} int main(int argc, char** argv) {{ float* a; {main} }}"))
}

pub fn describe(launch: &warpscope_cuda::Launch) -> String {
    let extent =
        |sizes: Option<[u32; 3]>| sizes.map_or("?".to_owned(), |sizes| format!("{sizes:?}"));
    let mut text = format!("<<<{}, {}>>>", extent(launch.grid), extent(launch.block));
    for (name, value) in &launch.values {
        text += &format!(" {name}={value}");
    }
    if !launch.doubtful.is_empty() {
        text += &format!(" doubtful {:?}", launch.doubtful);
    }
    text
}

#[test]
fn the_usual_ways_to_work_out_a_size() {
    check(
        Launches,
        program("", "int2 size = make_int2(3, 4); int s = size.x * size.y; k<<<1, 32>>>(a, s);"),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>> s=12"],
    );

    check(
        Launches,
        program(
            "",
            "std::vector<int> v = {128, 256}; int s = v.size(); for (int x : v) s += x; k<<<1, 32>>>(a, s);",
        ),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>> s=386"],
    );
    check(
        Launches,
        program(
            "",
            "int s = std::vector<int>{7}.size() + std::vector<int>(7).size(); k<<<1, 32>>>(a, s);",
        ),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>> s=8"],
    );
    check(
        Launches,
        program("", "std::vector<int> v(3); v.push_back(1); int s = v.size(); k<<<1, 32>>>(a, s);"),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>>"],
    );
    check(
        Launches,
        program("", "int n = 1000, s = std::ceil(n / 256.0); k<<<1, 32>>>(a, s);"),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>> s=4"],
    );
    check(
        Launches,
        program(
            "",
            "int h[] = {1, 2, 3}, s = sizeof(h) / sizeof(h[0]) + h[1]; k<<<1, 32>>>(a, s);",
        ),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>> s=5"],
    );
    check(
        Launches,
        program(
            "const dim3 B(4, 2);",
            "dim3 g; g.y = 3; dim3 c = {B.x, 5}; int s = g.x * g.y * c.x * c.y * c.z; k<<<1, 32>>>(a, s);",
        ),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>> s=60"],
    );
    check(
        Launches,
        program(
            "template <class T> T up(T a, T b) { return (a + b - 1) / b; }",
            "auto s = up(1000, 256); k<<<1, 32>>>(a, s);",
        ),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>> s=4"],
    );
    check(
        Launches,
        program(
            "class M { int w; public: M(int x) : w(x) {} int width() const { return w; } };",
            "M* m = new M(9); int s = m->width(); k<<<1, 32>>>(a, s);",
        ),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>> s=9"],
    );
    check(
        Launches,
        program(
            "int next() { static int n = 0; return ++n; }",
            "next(); int s = next(); k<<<1, 32>>>(a, s);",
        ),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>>"],
    );
    check(
        Launches,
        program("", "int s = 1, *p = rand() ? &s : nullptr; *p = 2; k<<<1, 32>>>(a, s);"),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>>"],
    );
    check(
        Launches,
        program("", "int s = 1, u = 0, *p = rand() ? &s : &u; *p = 2; k<<<1, 32>>>(a, s);"),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>>"],
    );
    check(
        Launches,
        program("", "int h[2] = {1, 2}; h[rand()] = 3; int s = h[0]; k<<<1, 32>>>(a, s);"),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>>"],
    );
    check(
        Launches,
        program(
            "",
            "int s = 1; do { s += 2; if (s == 7) break; } while (true); k<<<1, 32>>>(a, s);",
        ),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>> s=7"],
    );
    check(
        Launches,
        program("", "int s = 1, u = 5; std::swap(s, u); k<<<1, 32>>>(a, s);"),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>> s=5"],
    );
    check(
        Launches,
        program(
            "",
            "int s = 3; for (int i = 0; i < 10000; i++) if (i == 9000) s = 4; k<<<1, 32>>>(a, s);",
        ),
        expect!["<<<[1, 1, 1], [32, 1, 1]>>>"],
    );
}

#[test]
fn a_function_that_main_does_not_reach_cannot_trust_the_globals() {
    let go = "int s = 1, block = 64; void go(float* a) { k<<<1, block>>>(a, s); }";
    check(Launches, program(go, "s = 2;"), expect!["<<<[1, 1, 1], [64, 1, 1]>>>"]);
}

#[test]
fn a_long_reference_computation_is_given_up_but_not_trusted() {
    let loops: String = (0..12)
        .map(|n| format!("for (int i{n} = 0; i{n} < n; i{n}++) {{ int sum{n} = 0; "))
        .collect();
    let sums: String = (0..12).map(|n| format!("sum{n}++; ")).collect();
    let cpu = format!(
        "int calls = 1; void cpu(int n, int& out) {{ {loops} {sums} {} out++; calls++; }}",
        "}".repeat(12)
    );
    let main = |s: &str| {
        program(&cpu, &format!("int n = 9000, out = 1; cpu(n, out); k<<<n, 32>>>(a, {s});"))
    };
    check(Launches, main("n"), expect!["<<<[9000, 1, 1], [32, 1, 1]>>> s=9000"]);
    check(Launches, main("out"), expect!["<<<[9000, 1, 1], [32, 1, 1]>>>"]);
    check(Launches, main("calls"), expect!["<<<[9000, 1, 1], [32, 1, 1]>>>"]);
}

/// A kernel that scatters by `x`, which is a copy of the host's `h` after these statements.
fn scatter(statements: &str) -> Case {
    file(&format!(
        "__global__ void k(int* o, const int* x) {{ o[x[5000 + threadIdx.x]] = 0; }}
        int main() {{
          int n = 1 << 20, s = -3, *o, *x, *h = new int[n], *g = new int[n];
          {statements}
          cudaMalloc(&x, 4 * n); cudaMemcpy(x, h, 4 * n, cudaMemcpyHostToDevice);
          k<<<1, 32>>>(o, x);
        }}"
    ))
}

#[test]
fn a_long_array_is_filled_by_a_formula() {
    let both = "for (int j = 0; j < n; j++) { g[j] = rand() % 9; h[j] = j * -s % 100; }";
    check(Stores, scatter(both), expect!["[0, 3, 6, 9]"]);
    // The arithmetic is done in the counter's own type.
    let wrapping = "for (unsigned j = 0; j < n; ++j) h[j] = j * 0x40000000 >> 30;";
    check(Stores, scatter(wrapping), expect!["[0, 1, 2, 3]"]);
    let real = "for (int j = 0; j < n; j++) h[j] = j > 5002 ? 7 : int(j * 0.5f);";
    check(Stores, scatter(real), expect!["[2500, 2500, 2501, 7]"]);
}

#[test]
fn a_formula_is_kept_only_if_it_is_the_whole_truth() {
    for statements in [
        "for (int j = 0; j < n; j++) h[j] = rand() % n;",
        "for (int j = 1; j < n; j++) h[j] = j;",
        "for (int j = 0; j < n - 1; j++) h[j] = j;",
        "for (int j = 0; j < n; j++) { h[j] = s; s++; }",
        "for (int j = 0; j < n; j++) { h[j] = s; g[j] = s++; }",
        "for (int j = 0; j < n; j++) { h[j] = j; h[j] = g[j]; }",
        "for (int j = 0; j < n; j++) h[j] = j; h[5001] = 0;",
        "for (int j = 0; j < n; j++) h[j] = j; shuffle(h, h + n);",
        "for (int j = 0; j < n; j++) h[j] = j; if (rand()) for (int j = 0; j < n; j++) h[j] = 0;",
        "float* f = (float*)h; for (int j = 0; j < n; j++) f[j] = j;",
    ] {
        assert_eq!(scatter(statements).compile().unwrap().0.deciding, ["x"], "{statements}");
    }
}

#[test]
fn the_samples_vector_header_leaves_the_hosts_arithmetic_alone() {
    check(
        Launches,
        program(
            "#include <helper_math.h>\n",
            "int2 p = make_int2(3, 4); k<<<min(p.y, 9), 32>>>(a, 1);",
        ),
        expect!["<<<[4, 1, 1], [32, 1, 1]>>> s=1"],
    );
}

#[test]
fn a_template_is_followed_though_it_takes_a_librarys_handle() {
    check(
        Launches,
        program(
            "template <class T> void run(cublasHandle_t h, T* a) { k<<<3, 32>>>(0, sizeof(T)); }",
            "cublasHandle_t h; double* d; run(h, d);",
        ),
        expect!["<<<[3, 1, 1], [32, 1, 1]>>> s=8"],
    );
}
