//! Scopes, overloads, templates and inheritance. Each expectation follows from the rules of C++.

use expect_test::expect;

use crate::View::{Requests, Stores};
use crate::{Case, check, file, kernel};

#[test]
fn a_qualified_name_means_its_own_namespace() {
    let two = "namespace a { __device__ int f(int) { return 1; } } \
     namespace b { __device__ int f(int) { return 2; } }";
    check(
        Stores,
        kernel(
            &format!(
                "{two} namespace u {{ using b::f; using namespace a; \
                 __device__ int g() {{ return f(0); }} }}"
            ),
            "out[u::g()] = 0;",
        ),
        expect!["[2, 2, 2, 2]"],
    );
    check(
        Stores,
        kernel(
            &format!("{two} __device__ int f(float) {{ return 3; }}"),
            "using namespace a; out[10 * f(1.f) + f(t)] = 0;",
        ),
        expect!["[31, 31, 31, 31]"],
    );
    check(
        Stores,
        kernel(
            "namespace r { __device__ int at(int i) { return i; } } \
             namespace c { __device__ int at(int i) { return 8 * i; } }",
            "out[r::at(t) + 100 * c::at(1)] = 0;",
        ),
        expect![[r#"[800, 801, 802, 803]"#]],
    );
    check(
        Stores,
        kernel(
            "namespace a { constexpr int S = 1; } namespace b { constexpr int S = 32; }",
            "out[a::S + b::S * t] = 0;",
        ),
        expect![[r#"[1, 33, 65, 97]"#]],
    );
    check(
        Stores,
        kernel(
            "const int S = 2; namespace a::b { const int S = 5; \
             __device__ int f() { return S * 10 + ::S; } } namespace c = a::b;",
            "out[c::f()] = 0;",
        ),
        expect![[r#"[52, 52, 52, 52]"#]],
    );
    check(
        Stores,
        kernel(
            "namespace a { const int S = 3; } namespace { const int T = 4; }",
            "using namespace a; out[S * t + T] = 0;",
        ),
        expect![[r#"[4, 7, 10, 13]"#]],
    );
    check(
        Stores,
        kernel(
            "namespace a { const int S = 3; } namespace b { const int S = 4; }",
            "using b::S; out[S * t] = 0;",
        ),
        expect![[r#"[0, 4, 8, 12]"#]],
    );
    check(
        Stores,
        kernel(
            "const int S = 1; namespace n { __device__ int f() { return S; } const int S = 9; }",
            "out[n::f()] = 0;",
        ),
        expect![[r#"[1, 1, 1, 1]"#]],
    );
    check(
        Stores,
        kernel(
            "namespace a { const int S = 3; } namespace b { const int S = 4; } \
             using namespace a; using namespace b;",
            "out[S] = 0;",
        ),
        expect![
            "2: `S`: `S` is defined more than once (remove one definition, or say which namespace is meant)"
        ],
    );
}

#[test]
fn members_are_found_through_their_type() {
    check(
        Stores,
        kernel(
            "typedef struct Hidden* handle; typedef struct Later* later; \
             struct Later { int x, y; };",
            "extern __device__ void error(void); handle h = 0; later(out)[t].y = !h;",
        ),
        expect!["[1, 3, 5, 7]"],
    );
    check(
        Stores,
        kernel(
            "struct C { static constexpr int stride = 32; using Word = short; enum { Pad = 2 }; };",
            "int stride = 1; out[C::stride * t + sizeof(C::Word) + C::Pad + stride] = 0;",
        ),
        expect![[r#"[5, 37, 69, 101]"#]],
    );
    check(
        Stores,
        kernel(
            "enum class A { X = 2, Y = X + 1 }; enum class B { X = 7 }; using E = A;",
            "out[int(E::Y) * t + int(B::X)] = 0;",
        ),
        expect![[r#"[7, 10, 13, 16]"#]],
    );
    check(
        Stores,
        kernel(
            "struct M { int w; __device__ int at(int r) const; }; \
             __device__ int M::at(int r) const { return r * w; }",
            "M m = {6}; out[m.at(t)] = 0;",
        ),
        expect![[r#"[0, 6, 12, 18]"#]],
    );
    check(
        Stores,
        kernel(
            "template <class T> struct M { __device__ int f(); }; \
             template <class U> __device__ int M<U>::f() { return sizeof(U); }",
            "out[M<double>().f() * t] = 0;",
        ),
        expect![[r#"[0, 8, 16, 24]"#]],
    );
    check(
        Stores,
        kernel(
            "template <class T> struct Outer { struct Inner { T x, y; }; };",
            "out[sizeof(Outer<char>::Inner) + sizeof(Outer<int>::Inner) * t] = 0;",
        ),
        expect![[r#"[2, 10, 18, 26]"#]],
    );
}

#[test]
fn overloads_are_ranked_as_in_cpp() {
    check(
        Stores,
        kernel(
            "__device__ int f(unsigned long) { return 1; } \
             __device__ int f(unsigned long long) { return 2; }",
            "out[f(1ul + 1ll)] = 0;",
        ),
        expect!["[2, 2, 2, 2]"],
    );
    check(
        Stores,
        kernel(
            "__device__ int f(int) { return 1; } __device__ int f(float) { return 2; }",
            "out[f(t) * 10 + f(1.f)] = 0;",
        ),
        expect![[r#"[12, 12, 12, 12]"#]],
    );
    check(
        Stores,
        kernel(
            "__device__ int f(int) { return 1; } __device__ int f(long long) { return 2; }",
            "short s = t; out[f(s) * 10 + f(1ll)] = 0;",
        ),
        expect![[r#"[12, 12, 12, 12]"#]],
    );
    check(
        Stores,
        kernel(
            "__device__ int f(const int*) { return 1; } __device__ int f(int*) { return 2; }",
            "const int* c = a; out[f(c) * 10 + f(a)] = 0;",
        ),
        expect![[r#"[12, 12, 12, 12]"#]],
    );
    check(
        Stores,
        kernel(
            "template <class T> __device__ int f(T) { return 1; } \
             template <class T> __device__ int f(T*) { return 2; } \
             __device__ int f(int) { return 3; }",
            "out[f(1.f) * 100 + f(a) * 10 + f(t)] = 0;",
        ),
        expect![[r#"[123, 123, 123, 123]"#]],
    );
    check(
        Stores,
        kernel(
            "__device__ int f(half) { return 1; } __device__ int f(nv_bfloat16) { return 2; }",
            "out[f(half(1)) * 10 + f(nv_bfloat16(1))] = 0;",
        ),
        expect![[r#"[12, 12, 12, 12]"#]],
    );
    check(
        Stores,
        kernel(
            "namespace n { struct S { int v; }; __device__ int f(S s) { return s.v; } \
             __device__ S operator*(S s, int k) { return {s.v * k}; } }",
            "n::S s{t}; out[f(s * 3)] = 0;",
        ),
        expect![[r#"[0, 3, 6, 9]"#]],
    );
    check(
        Stores,
        kernel(
            "template <class T> __device__ typename std::enable_if<sizeof(T) == 4, \
             int>::type f(T) { return 1; } \
             template <class T> __device__ std::enable_if_t<sizeof(T) != 4, int> f(T) { \
             return 2; }",
            "out[f(t) * 10 + f(1.0)] = 0;",
        ),
        expect![[r#"[12, 12, 12, 12]"#]],
    );
    check(
        Stores,
        kernel(
            "__device__ int f(float) { return 1; } __device__ int f(double) { return 2; }",
            "out[f(t)] = 0;",
        ),
        expect![
            "2: `f(t)`: more than one `f` fits these values equally well (cast the values to the types of the one that is meant, or remove a definition)"
        ],
    );
}

#[test]
fn a_specialisation_replaces_its_template() {
    check(
        Stores,
        kernel(
            "template <bool T> __device__ int f(int i) { return i; } \
             template <> __device__ int f<true>(int i) { return 8 * i; }",
            "out[f<true>(t) + f<false>(1)] = 0;",
        ),
        expect![[r#"[1, 9, 17, 25]"#]],
    );
    check(
        Stores,
        kernel(
            "template <class T> __device__ int f(T) { return 1; } \
             template <> __device__ int f(float) { return 2; }",
            "out[f(t) * 10 + f(1.f)] = 0;",
        ),
        expect![[r#"[12, 12, 12, 12]"#]],
    );
    check(
        Stores,
        kernel(
            "template <class T> struct V { T x; }; \
             template <> struct V<float> { float x, y, z, w; };",
            "((V<float>*)out)[t].x = sizeof(V<int>);",
        ),
        expect![[r#"[0, 4, 8, 12]"#]],
    );
    check(
        Stores,
        kernel(
            "template <class A, class B> struct P { enum { N = 1 }; }; \
             template <class A> struct P<A, A> { enum { N = 2 }; }; \
             template <class A> struct P<A*, int> { enum { N = 3 }; };",
            "out[P<int, char>::N * 100 + P<int, int>::N * 10 + P<char*, int>::N] = 0;",
        ),
        expect![[r#"[123, 123, 123, 123]"#]],
    );
    check(
        Stores,
        kernel(
            "template <int N> struct Log { static const int value = 1 + Log<N / 2>::value; \
             }; template <> struct Log<1> { static const int value = 0; };",
            "out[Log<32>::value * t] = 0;",
        ),
        expect![[r#"[0, 5, 10, 15]"#]],
    );
    check(
        Stores,
        file(
            "template <class T> __global__ void k(T* a) { a[threadIdx.x] = 0; } \
             template <> __global__ void k<int>(int* a) { a[9 * threadIdx.x] = 0; } \
             int main() { int* a; k<<<1, 32>>>(a); }",
        ),
        expect![[r#"[0, 9, 18, 27]"#]],
    );
    check(
        Stores,
        Case {
            template: warpscope_cuda::split_template_arguments("Pair<int,float>"),
            ..file(
                "template <class A, class B> struct Pair { A a; B b; }; \
                 template <class T, int N = 2> __global__ void k(T* p) { p[N * \
                 threadIdx.x].b = 0; }",
            )
        },
        expect![[r#"[1, 5, 9, 13]"#]],
    );
}

#[test]
fn a_struct_inherits_fields_and_methods() {
    check(
        Stores,
        kernel(
            "struct A { int x; __device__ int twice() { return 2 * x; } }; \
             struct B { int y; }; struct C : B, A { int z; };",
            "C c; c.x = t; A* p = &c; out[p->twice() + sizeof(C)] = 0;",
        ),
        expect![[r#"[12, 14, 16, 18]"#]],
    );
    check(
        Stores,
        kernel(
            "struct E {}; struct A { int x; __device__ A(int v) : x(v) {} }; \
             struct B : E, A { int y = 7; __device__ B(int v) : A(3 * v) {} };",
            "B b(t); out[b.x + b.y + sizeof(B)] = 0;",
        ),
        expect![[r#"[15, 18, 21, 24]"#]],
    );
    check(
        Stores,
        kernel(
            "struct P { float x; __device__ virtual float f() { return x; } };",
            "((P*)out)[t].x = 2;",
        ),
        expect![
            "1: `virtual`: virtual functions are not supported (call the function of the type that is used)"
        ],
    );
}

#[test]
fn the_users_own_copying_is_used() {
    check(
        Requests,
        kernel(
            "struct V { float x, y; __device__ V& operator=(const V& o) { x = o.x; \
             return *this; } };",
            "((V*)out)[t] = ((V*)a)[t];",
        ),
        expect![[r#"L4 S4"#]],
    );
    check(
        Stores,
        kernel(
            "struct V { int x; __device__ V(int v) : x(v) {} \
             __device__ V(const V& o) : x(o.x + 1) {} }; struct W { V v; };",
            "W w{V(t)}; W u = w; out[u.v.x] = 0;",
        ),
        expect![[r#"[1, 2, 3, 4]"#]],
    );
    check(
        Stores,
        kernel(
            "template <class T> struct Ptr { T* p; __device__ operator T*() { return p; } };",
            "Ptr<int> p{out}; p[2 * t] = 0;",
        ),
        expect![[r#"[0, 2, 4, 6]"#]],
    );
}

#[test]
fn lambdas_and_auto() {
    check(
        Stores,
        kernel(
            "__device__ int twice(int x) { return 2 * x; } \
             template <int (*F)(int)> __device__ int apply(int x) { return F(F(x)); }",
            "out[apply<twice>(t)] = 0;",
        ),
        expect!["[0, 4, 8, 12]"],
    );
    check(
        Stores,
        kernel(
            "",
            "int w = 3; auto by_value = [=](int i) { return i * w; }; \
             auto by_name = [&](int i) { return i * w; }; w = 100; \
             out[by_value(t) + by_name(1)] = 0;",
        ),
        expect![[r#"[100, 103, 106, 109]"#]],
    );
    check(
        Stores,
        kernel(
            "template <class F> __device__ void twice(F f) { f(0); f(1); }",
            "twice([&](auto k) { out[2 * t + k] = 0; });",
        ),
        expect![[r#"[0, 2, 4, 6] [1, 3, 5, 7]"#]],
    );
    check(
        Stores,
        kernel(
            "template <class T> __device__ auto half_of(T x) { return x / 2; }",
            "const auto* p = a; auto& r = out[int(half_of(3.0) * 2) * t + half_of(3)]; r = *p;",
        ),
        expect![[r#"[1, 4, 7, 10]"#]],
    );
}

#[test]
fn kernels_of_one_name_are_told_apart() {
    let text = "namespace a { __global__ void k(int* p) { p[1] = 0; } } \
     namespace b { __global__ void k(int* p) { p[2] = 0; } } \
     __global__ void k(int* p) { p[3] = 0; } __global__ void k(char* p) { p[16] = 0; \
     }";
    let names: Vec<String> =
        file(text).source().kernels().iter().map(|kernel| kernel.name.clone()).collect();
    assert_eq!(names, ["a::k", "b::k", "k", "k(2)"]);
    check(Stores, Case { kernel: Some("b::k"), ..file(text) }, expect!["[2, 2, 2, 2]"]);
    check(Stores, Case { kernel: Some("k(2)"), ..file(text) }, expect!["[4, 4, 4, 4]"]);
}

#[test]
fn what_is_unsupported_stops_only_the_kernels_that_reach_it() {
    check(
        Stores,
        kernel(
            "struct B { int x : 3; }; template <class... T> __device__ void f(T... x) {} \
             __device__ void g() { int* p = new int; }",
            "out[t] = 0;",
        ),
        expect![[r#"[0, 1, 2, 3]"#]],
    );
    check(
        Stores,
        kernel("struct B { int x : 3; };", "((B*)out)[t].x = 0;"),
        expect!["1: `:`: bit-fields are not supported (use whole fields)"],
    );
    check(
        Stores,
        kernel("template <class... T> __device__ void f(T... x) {}", "f(t);"),
        expect![
            "1: `class`: variadic templates are not supported (write the one case that is used)"
        ],
    );
    check(
        Stores,
        kernel("", "cute::Tensor x = cute::make_tensor(a);"),
        expect![
            "2: `cute::Tensor`: the library's `cute::Tensor` is not supported (write its value, or the loads and stores that it makes, in plain CUDA)"
        ],
    );
}

#[test]
fn a_using_directive_counts_from_its_own_place_on() {
    let items = "namespace a { const int S = 2; } namespace b { const int S = 5; }
        using namespace a; __device__ int early() { return S; } using namespace b;";
    check(Stores, kernel(items, "out[early() * t] = 0;"), expect!["[0, 2, 4, 6]"]);
    check(
        Stores,
        kernel(items, "out[S * t] = 0;"),
        expect![
            "3: `S`: `S` is defined more than once (remove one definition, or say which namespace is meant)"
        ],
    );
}

#[test]
fn long_long_and_unsigned_long_meet_in_unsigned_long_long() {
    let items =
        "__device__ int f(long long) { return 1; } __device__ int f(unsigned long) { return 2; }
        __device__ int f(unsigned long long) { return 3; }";
    check(Stores, kernel(items, "out[f(1ul + 1ll) * t] = 0;"), expect!["[0, 3, 6, 9]"]);
}
