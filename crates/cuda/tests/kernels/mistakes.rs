//! Slips of the fingers: each is refused, at its own place, with its cause.

use expect_test::expect;

use crate::View::{Errors, Launches, Stores};
use crate::{Case, check, file, kernel, pairs};

#[test]
fn a_missing_brace_is_blamed_on_its_own_block() {
    check(
        Stores,
        file(
            "__global__ void first(int* a, int n) {
    for (int i = 0; i < n; i++) {
        if (i > 2) {
            a[i] = 0;
    }
}

__global__ void second(int* a) {
    a[threadIdx.x] = 0;
}",
        ),
        expect!["3: `{`: this `{` is never closed (add a `}` where its block should end)"],
    );
    check(
        Stores,
        Case {
            kernel: Some("second"),
            ..file(
                "__global__ void first(int* a, int n) {
    for (int i = 0; i < n; i++) {
        if (i > 2) {
            a[i] = 0;
    }
}

__global__ void second(int* a) {
    a[threadIdx.x] = 0;
}",
            )
        },
        expect![[r#"[0, 1, 2, 3]"#]],
    );
    check(
        Stores,
        file("__global__ void k(int* a) { a[0] = 0;"),
        expect!["1: `{`: this `{` is never closed (add a `}` where its block should end)"],
    );
    check(
        Stores,
        file(
            "struct S { int x;
__global__ void k(S* a) { a[0].x = 0; }",
        ),
        expect!["1: `{`: this `{` is never closed"],
    );
}

#[test]
fn an_extra_brace_is_refused() {
    check(
        Stores,
        file(
            "__global__ void k(int* a) {
  a[0] = 0;
}
}",
        ),
        expect![
            "4: `}`: this `}` closes nothing (a `{` is missing above it, or there is one `}` too many)"
        ],
    );
    check(
        Stores,
        file(
            "__global__ void k(int* a) {
  if (threadIdx.x)
    a[0] = 0;
  }
  a[1] = 0;
}",
        ),
        expect![
            "6: `}`: this `}` closes nothing (a `{` is missing above it, or there is one `}` too many)"
        ],
    );
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    check(
        Stores,
        kernel("", "int width = 4; out[t * widht] = 0;"),
        expect!["2: `widht`: `widht` is not declared (did you mean `width`?)"],
    );
    check(
        Stores,
        kernel("", "out[threadidx.x] = 0;"),
        expect!["2: `threadidx`: `threadidx` is not declared (did you mean `threadIdx`?)"],
    );
    check(
        Stores,
        kernel("#define TILE_DIM 4", "out[TILE_DMI] = 0;"),
        expect!["2: `TILE_DMI`: `TILE_DMI` is not declared (did you mean `TILE_DIM`?)"],
    );
    check(
        Stores,
        kernel("", "__synchthreads();"),
        expect![
            "2: `__synchthreads`: the function `__synchthreads` is not declared (did you mean `__syncthreads`?)"
        ],
    );
    check(
        Stores,
        kernel("", "flaot x = 0;"),
        expect!["2: `flaot`: the type `flaot` is not declared (did you mean `float`?)"],
    );
    check(
        Stores,
        kernel("", "retrun;"),
        expect!["2: `retrun`: `retrun` is not declared (did you mean `return`?)"],
    );
    check(
        Stores,
        kernel("struct S { int count; };", "((S*)a)->cuont = 0;"),
        expect!["2: `((S*)a)->cuont`: `S` has no member called `cuont` (did you mean `count`?)"],
    );
    check(
        Stores,
        kernel("", "v.x = 0;"),
        expect![
            "2: `v.x`: `float4*` has no member called `x` (it is a pointer, so write `->` in place of `.`)"
        ],
    );
    check(
        Stores,
        file("__global__ viod k(int* a) { a[0] = 0; }"),
        expect!["1: `viod`: the type `viod` is not declared (did you mean `void`?)"],
    );

    check(
        Stores,
        file("__global__ int k(int* a) { a[0] = 0; }"),
        expect!["1: `k`: a kernel's result must be `void` (store results through a pointer)"],
    );
}

#[test]
fn a_constant_from_a_missing_header_is_asked_for() {
    check(
        Stores,
        kernel("", "out[t * ROW] = GAIN;"),
        expect![[
            r#"Argument("ROW"): `ROW` is not declared, and an address or a branch depends on it"#
        ]],
    );
    check(
        Stores,
        Case { args: pairs(&[("ROW", "256")]), ..kernel("", "out[t * ROW] = GAIN;") },
        expect!["[0, 256, 512, 768]"],
    );
    check(
        Stores,
        kernel("", "__shared__ int s[ROW];"),
        expect![
            "2: `ROW`: `ROW` is not declared (paste its definition above the kernel, or add the header that has it)"
        ],
    );
}

#[test]
fn a_slip_in_host_code_never_drops_the_launch_in_silence() {
    check(
        Launches,
        file(
            "__global__ void k(float* a, int s) { a[threadIdx.x * s] = 0; }
int main() {
  float* a;
  int s = 4
  k<<<2, 64>>>(a, s);
}",
        ),
        expect![[r#"<<<[2, 1, 1], [64, 1, 1]>>> s=4"#]],
    );
    check(
        Errors,
        file(
            "__global__ void k(float* a, int s) { a[threadIdx.x * s] = 0; }
int main() {
  float* a;
  int s = 4
  k<<<2, 64>>>(a, s);
}",
        ),
        expect!["4: `4`: expected `;` after this"],
    );
    check(
        Launches,
        file(
            "__global__ void k(float* a, int s) { a[threadIdx.x * s] = 0; }
int main() {
  float* a;
  k<<<2, 64>>>(a, 4)
}",
        ),
        expect![[r#"<<<[2, 1, 1], [64, 1, 1]>>> s=4"#]],
    );
    check(
        Launches,
        file(
            "__global__ void k(float* a, int s) { a[threadIdx.x * s] = 0; }
int main() {
  float* a;
  k<<<2, 64>>>(a, 4);",
        ),
        expect![[r#"<<<[2, 1, 1], [64, 1, 1]>>> s=4"#]],
    );
    check(
        Stores,
        file(
            "__global__ void k(float* a, int s) { a[threadIdx.x * s] = 0; }
int main() { float* a; k<<<2, 64>>(a, 4); }",
        ),
        expect!["2: `>>`: a launch's `<<<` must be closed by `>>>`"],
    );
    check(
        Stores,
        file(
            "__global__ void k(float* a, int s) { a[threadIdx.x * s] = 0; }
int main() { float* a; k<<2, 64>>>(a, 4); }",
        ),
        expect!["2: `<<`: a launch is written between `<<<` and `>>>`"],
    );
    check(
        Stores,
        file(
            "__global__ void k(float* a, int s) { a[threadIdx.x * s] = 0; }
int main() { float* a; k<<2, 64>>(a, 4); }",
        ),
        expect!["2: `<<`: a launch is written between `<<<` and `>>>`"],
    );
    check(
        Stores,
        file(
            "__global__ void k(float* a, int s) { a[threadIdx.x * s] = 0; }
int main() { float* a; k<<<2>>>(a, 4); }",
        ),
        expect!["2: `<<<2>>>`: a launch needs a grid and a block between `<<<` and `>>>`"],
    );
    check(
        Stores,
        file(
            "__global__ void k(float* a, int s) { a[threadIdx.x * s] = 0; }
int main() { float* a; k<<<2, 64>>>(a, 4; }",
        ),
        expect!["2: `;`: expected `)`, found `;`"],
    );
    check(
        Stores,
        file(
            "__global__ void k(float* a, int s) { a[threadIdx.x * s] = 0; }
int main() { float* a; k<<<2, 64>>>(a); }",
        ),
        expect![[
            r#"Argument("s"): the argument `s` needs a value, since an address or a branch depends on it"#
        ]],
    );
}

#[test]
fn a_name_is_declared_once_in_its_block() {
    check(
        Stores,
        kernel("", "int t = 2;"),
        expect![
            "2: `t`: `t` is already declared here (give it another name, or leave out the type to change the first one)"
        ],
    );
    check(
        Stores,
        kernel("", "int* out;"),
        expect![
            "2: `out`: `out` is already declared here (give it another name, or leave out the type to change the first one)"
        ],
    );
    check(
        Stores,
        file("__global__ void k(int* a, int a) {}"),
        expect![
            "1: `a`: `a` is already declared here (give it another name, or leave out the type to change the first one)"
        ],
    );
    check(
        Stores,
        kernel("struct S { int x, x; };", "((S*)a)->x = 0;"),
        expect!["1: `x`: `x` is already declared here"],
    );
    check(
        Stores,
        kernel("const int N = 1; const int N = 2;", "out[N] = 0;"),
        expect![
            "2: `N`: `N` is defined more than once (remove one definition, or say which namespace is meant)"
        ],
    );
    check(Stores, kernel("", "{ int t = 2; out[t] = 0; }"), expect![[r#"[2, 2, 2, 2]"#]]);
}

#[test]
fn nothing_const_is_changed() {
    check(
        Stores,
        kernel("", "const int* p = a; p[t] = 0;"),
        expect![
            "2: `p[t]`: this is `const`, so it cannot be changed (remove the `const` from its declaration, or from its pointer's)"
        ],
    );
    check(
        Stores,
        kernel("", "const int n = 1; n++;"),
        expect![
            "2: `n`: this is `const`, so it cannot be changed (remove the `const` from its declaration, or from its pointer's)"
        ],
    );
    check(
        Stores,
        kernel("", "const float4* p = v; p[t].x += 1;"),
        expect![
            "2: `p[t].x`: this is `const`, so it cannot be changed (remove the `const` from its declaration, or from its pointer's)"
        ],
    );
    check(
        Stores,
        kernel("", "const int* p = a; atomicAdd(p, 1);"),
        expect![
            "2: `atomicAdd(p, 1)`: this is `const`, so it cannot be changed (remove the `const` from its declaration, or from its pointer's)"
        ],
    );
    check(
        Stores,
        kernel("", "const int* p = a; int* q = p;"),
        expect![
            "2: `p`: this would let something that is `const` be changed (make the pointer or reference that receives it `const` too)"
        ],
    );
    check(
        Stores,
        kernel("__device__ void set(int* p) { *p = 0; }", "const int* p = a; set(p);"),
        expect!["2: `set(p)`: `set` does not take these values: (const int*)"],
    );
    check(
        Stores,
        kernel("", "const int* p = out; const_cast<int*>(p)[t] = 0;"),
        expect![[r#"[0, 1, 2, 3]"#]],
    );
}

#[test]
fn an_error_in_a_formula_names_its_array() {
    check(
        Stores,
        Case {
            data: pairs(&[("index", "i *")]),
            ..file("__global__ void k(int* out, int* index) { out[index[threadIdx.x]] = 0; }")
        },
        expect![[
            r#"Data("index"): in the formula for `index`: expected a value, but the text ends here"#
        ]],
    );
    check(
        Stores,
        Case {
            data: pairs(&[("index", "tid * 2")]),
            ..file("__global__ void k(int* out, int* index) { out[index[threadIdx.x]] = 0; }")
        },
        expect![[
            r#"Data("index"): in the formula for `index`: an array's contents cannot depend on `tid` (write `i` for the element's number)"#
        ]],
    );
    check(
        Stores,
        Case {
            data: pairs(&[("index", "threadIdx.x")]),
            ..file("__global__ void k(int* out, int* index) { out[index[threadIdx.x]] = 0; }")
        },
        expect![[
            r#"Data("index"): in the formula for `index`: an array's contents cannot depend on `threadIdx` (write `i` for the element's number)"#
        ]],
    );
    check(
        Stores,
        Case {
            data: pairs(&[("index", "j + 1")]),
            ..file("__global__ void k(int* out, int* index) { out[index[threadIdx.x]] = 0; }")
        },
        expect![[
            r#"Argument("j"): the formula for `index` uses `j`, which has no value (the element's number is `i`; any other name is an argument)"#
        ]],
    );
    check(
        Stores,
        Case {
            data: pairs(&[("index", "i * n")]),
            args: pairs(&[("n", "03")]),
            ..file("__global__ void k(int* out, int* index) { out[index[threadIdx.x]] = 0; }")
        },
        expect![[r#"[0, 3, 6, 9]"#]],
    );
    check(
        Stores,
        file("__global__ void k(int* out, int* index) { out[index[threadIdx.x]] = 0; }"),
        expect![[
            r#"Data("index"): an address or a branch depends on what `index` holds (give its contents: identity, shuffled, or a formula in the element's number `i`)"#
        ]],
    );
}

#[test]
fn shared_arrays_of_fixed_size_stop_at_48_kb() {
    check(
        Stores,
        kernel("", "__shared__ int s[96][128]; s[0][t] = 0; out[t] = s[1][t];"),
        expect![[r#"[0, 1, 2, 3]"#]],
    );
    check(
        Stores,
        kernel("", "__shared__ int s[96][128], more; s[0][t] = 0; out[t] = s[1][t] + more;"),
        expect![
            "2: `more`: with `more`, the kernel has 49,156 bytes of shared arrays of fixed size, and the most is 48 KB (make it smaller, or declare it `extern __shared__` and give its size at the launch)"
        ],
    );
    check(
        Stores,
        kernel("", "extern __shared__ int s[]; s[20000 + t] = 0; out[t] = s[t];"),
        expect![[r#"[0, 1, 2, 3]"#]],
    );
}

#[test]
fn a_fault_names_its_thread() {
    check(
        Stores,
        kernel("", "out[t - 1] = 0;"),
        expect!["2: `out[t - 1]`: thread 0 of block 0 uses `out` at element -1, before its start"],
    );
    check(
        Stores,
        kernel("", "out[4 / (t - 3) + 9] = 0;"),
        expect!["2: `4 / (t - 3)`: thread 3 of block 0 divides by zero"],
    );
    check(
        Stores,
        kernel("", "*(int2*)(out + t) = {};"),
        expect![
            "2: `*(int2*)(out + t)`: thread 1 of block 0 uses `out` at byte 4, which is misaligned for a word of 8 bytes (on a GPU this is an error, not a slow access)"
        ],
    );
}

#[test]
fn a_blank_in_an_exercise_gets_no_verdict() {
    check(
        Stores,
        kernel("", "out[FIXME] = 0;"),
        expect![
            "2: `FIXME`: `FIXME` is a blank that is still to be filled in (write the missing code here)"
        ],
    );
    check(Stores, kernel("const int TODO = 2;", "out[TODO * t] = 0;"), expect!["[0, 2, 4, 6]"]);
}

#[test]
fn an_undeclared_name_leads_to_the_header_that_is_missing() {
    check(
        Stores,
        kernel("#include \"mask.h\"", "out[t] = MASK[t];"),
        expect![
            "2: `MASK`: the array `MASK` is not declared (add `mask.h`, which was not found, or paste its definition)"
        ],
    );
    check(
        Stores,
        kernel("#include <cute/tensor.hpp>", "make_gmem_ptr(out);"),
        expect![
            "2: `make_gmem_ptr`: the function `make_gmem_ptr` is not declared (CuTe and CUTLASS are not supported; write the loads and stores in plain CUDA)"
        ],
    );
}
