//! The models of CUDA's and the libraries' functions.

use expect_test::expect;

use crate::View::{Requests, Sites, Stores};
use crate::{Case, check, file, kernel, pairs};

#[test]
fn integer_functions() {
    check(Stores, kernel("", "out[umin(t - 1, 31)] = 0;"), expect![[r#"[31, 0, 1, 2]"#]]);
    check(Stores, kernel("", "out[ullmax(t - 1, 2) % 1000] = 0;"), expect![[r#"[615, 2, 2, 2]"#]]);
    check(
        Stores,
        kernel("", "out[__mul24(t + 0x1000000, 3) + __umul24(0x7000002, 5)] = 0;"),
        expect![[r#"[10, 13, 16, 19]"#]],
    );
    check(
        Stores,
        kernel(
            "",
            "out[__mulhi(t << 20, 1 << 14) + __ffsll(1ll << 40) + __umul64hi(1ull << 63, 6)] = 0;",
        ),
        expect![[r#"[44, 48, 52, 56]"#]],
    );
    check(
        Stores,
        kernel("", "out[__byte_perm(0x04030201, 0, 0x4440 + t % 4)] = 0;"),
        expect![[r#"[1, 2, 3, 4]"#]],
    );
    check(
        Stores,
        kernel(
            "",
            "out[SIZE_MAX % 10 + (LLONG_MAX >> 62) + std::numeric_limits<short>::max() + \
             std::min(t, 2)] = 0;",
        ),
        expect![[r#"[32773, 32774, 32775, 32775]"#]],
    );
}

#[test]
fn real_functions() {
    check(
        Stores,
        kernel("", "out[__float2int_rd(fmaf(t, 0.5f, 1.f))] = 0;"),
        expect![[r#"[1, 1, 2, 2]"#]],
    );
    check(
        Stores,
        kernel(
            "",
            "out[(int)(trunc(-1.5 * (t % 4)) + __fsub_rn(9, 1) + __fdiv_rn(6, 3) * \
             __frcp_rn(0.5f) + __fsqrt_rn(16))] = 0;",
        ),
        expect![[r#"[16, 15, 13, 12]"#]],
    );
    check(
        Stores,
        kernel(
            "",
            "out[isnan(NAN) + 2 * isinf(INFINITY) + (int)cuCabsf(cuConjf(make_cuComplex(3, \
             4)))] = 0;",
        ),
        expect![[r#"[8, 8, 8, 8]"#]],
    );
    check(
        Stores,
        kernel("", "out[(int)tanf(t)] = 0;"),
        expect![
            "2: `tanf(t)`: an address or a branch depends on this, whose value is not modelled (use a parameter or an array of known contents in its place)"
        ],
    );
    check(
        Requests,
        kernel("", "cuComplex* z = (cuComplex*)v; z[t] = cuCmulf(z[t], make_cuComplex(t, 1));"),
        expect![[r#"L8 S8"#]],
    );
}

#[test]
fn halves() {
    check(
        Stores,
        kernel(
            "",
            "half2 h = __hmul2(__floats2half2_rn(t, 1), __float2half2_rn(3)); \
             out[(int)__low2half(__shfl_xor_sync(~0, h, 1))] = 0;",
        ),
        expect![[r#"[3, 0, 9, 6]"#]],
    );
    check(
        Stores,
        kernel(
            "",
            "nv_bfloat162 b = make_bfloat162(__float2bfloat16_rn(257), 1 << 20); \
             out[(int)(__bfloat1622float2(b).x + __high2float(b))] = 0;",
        ),
        expect![[r#"[1048832, 1048832, 1048832, 1048832]"#]],
    );
    check(
        Requests,
        kernel("", "atomicAdd((half2*)out + t, ((half2*)a)[t] + __float2half2_rn(1));"),
        expect![[r#"L4 A4"#]],
    );
}

#[test]
fn warp_functions() {
    check(
        Stores,
        kernel("", "out[__shfl_down_sync(~0, t, 2) * 10 + __shfl_xor_sync(~0, t, 1)] = 0;"),
        expect![[r#"[21, 30, 43, 52]"#]],
    );
    check(
        Stores,
        kernel("", "out[__shfl_xor_sync(~0, t, 2, 2)] = 0;"),
        expect![[r#"[0, 1, 0, 1]"#]],
    );
    check(
        Stores,
        kernel("", "out[__popc(__ballot_sync(~0, t & 1) & ((1u << t) - 1))] = 0;"),
        expect![[r#"[0, 0, 1, 1]"#]],
    );
    check(
        Stores,
        kernel("", "out[__match_any_sync(~0, t / 2) + __reduce_add_sync(~0, t)] = 0;"),
        expect![[r#"[499, 499, 508, 508]"#]],
    );
    check(
        Requests,
        kernel("", "out[t] = __syncthreads_count(a[t]) + __syncthreads_or(t);"),
        expect![[r#"L4 S4"#]],
    );
}

#[test]
fn cooperative_groups() {
    check(
        Stores,
        kernel(
            "namespace cg = cooperative_groups;",
            "auto grid = cg::this_grid(); grid.sync(); \
             out[grid.thread_rank() * 2 + grid.num_threads()] = 0;",
        ),
        expect![[r#"[32, 34, 36, 38]"#]],
    );
    check(
        Stores,
        kernel(
            "",
            "auto tile = cg::tiled_partition<2>(cg::this_thread_block()); \
             out[tile.meta_group_size() + cg::reduce(tile, t, cg::plus<int>())] = 0;",
        ),
        expect![[r#"[17, 17, 21, 21]"#]],
    );
    check(
        Stores,
        kernel(
            "__device__ int rank(cg::thread_group g) { g.sync(); return g.thread_rank(); }",
            "out[rank(cg::this_thread_block())] = 0;",
        ),
        expect![[r#"[0, 1, 2, 3]"#]],
    );
}

#[test]
fn what_is_not_modelled_is_said_not_to_be_counted() {
    check(
        Sites,
        file("__global__ void k(int* a, int n) { if (n) k<<<1, 32>>>(a, n - 1); }"),
        expect!["1 Load k<<<1, 32>>>(a, n - 1) [NotCounted]"],
    );
    check(
        Sites,
        file(
            "__global__ void k(float* o, cudaTextureObject_t t) { o[threadIdx.x] = \
             tex2D<float4>(t, 0, 0).x; }",
        ),
        expect![[r#"
            1 Store o[threadIdx.x] []
            1 Load tex2D<float4>(t, 0, 0) [NotCounted]"#]],
    );
    check(
        Sites,
        kernel(
            "",
            "using R = cub::BlockReduce<int, 32>; __shared__ typename R::TempStorage s; \
             out[t] = R(s).Sum(a[t]);",
        ),
        expect![[r#"
            2 Store out[t] []
            2 Load R(s).Sum(a[t]) [NotCounted]
            2 Load a[t] []"#]],
    );
}

#[test]
fn curand_moves_its_state() {
    check(
        Requests,
        file(
            "__global__ void k(curandState* s, float* o) { curandState mine = \
             s[threadIdx.x]; o[0] = curand_uniform(&mine); s[threadIdx.x] = mine; }",
        ),
        expect![[r#"L8 L8 L8 L8 L8 L8 S4 S8 S8 S8 S8 S8 S8"#]],
    );
}

#[test]
fn a_pytorch_extension() {
    check(
        Stores,
        Case {
            args: pairs(&[("x.strides[0]", "50"), ("x.strides[1]", "1")]),
            ..file(
                r#"template <typename scalar_t> __global__ void k(torch::PackedTensorAccessor32<scalar_t, 2, torch::RestrictPtrTraits> x) {
    x[threadIdx.x][blockIdx.x] = at::Half(1);
}
void forward(torch::Tensor x) {
    AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "k", ([&] {
        k<scalar_t><<<1, 32>>>(x.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>());
    }));
}"#,
            )
        },
        expect![[r#"[0, 50, 100, 150]"#]],
    );
}

#[test]
fn wide_products_and_exponents() {
    check(
        Stores,
        kernel("", "out[99 + __mul64hi(-(1ll << 62), 4ll * t + 1)] = 0;"),
        expect![["[98, 97, 96, 95]"]],
    );
    check(Stores, kernel("", "out[__urhadd(~0u, t) ^ 1u << 31] = 0;"), expect![["[0, 0, 1, 1]"]]);
    check(
        Stores,
        kernel("", "out[__funnelshift_rc(0, 5, 30 + t)] = 0;"),
        expect![["[20, 10, 5, 5]"]],
    );
    check(
        Stores,
        kernel("", "int e; float m = frexpf(3.0f * t, &e); out[100 * e + (int)(16 * m)] = 0;"),
        expect![["[0, 212, 312, 409]"]],
    );
}

#[test]
fn halves_round_saturate_and_compare() {
    let with = |index: &str| format!("half h = 0.75f * t; half2 p = {{h, 1}}; out[{index}] = 0;");
    check(Stores, kernel("", &with("__half2int_rz(h)")), expect![["[0, 0, 1, 2]"]]);
    check(Stores, kernel("", &with("__half2ushort_ru(h)")), expect![["[0, 1, 2, 3]"]]);
    check(
        Stores,
        kernel("", &with("(int)__uint2half_rn(2049 + t)")),
        expect![["[2048, 2050, 2052, 2052]"]],
    );
    check(Stores, kernel("", &with("(int)(4 * __hmul2_sat(p, p).x)")), expect![["[0, 2, 4, 4]"]]);
    check(
        Stores,
        kernel("", &with("(int)__hgt2(p, __lowhigh2highlow(p)).y")),
        expect![["[1, 1, 0, 0]"]],
    );
}

#[test]
fn partitions_and_scans() {
    let with = |index: &str| {
        format!(
            "if (t >= 4) return;
             auto all = cg::coalesced_threads(); auto some = cg::binary_partition(all, t != 1);
             auto pair = cg::tiled_partition<2>(cg::this_thread_block()); out[{index}] = 0;"
        )
    };
    check(
        Stores,
        kernel("", &with("10 * some.size() + some.thread_rank()")),
        expect![["[30, 10, 31, 32]"]],
    );
    check(Stores, kernel("", &with("some.ballot(t > 0)")), expect![["[6, 1, 6, 6]"]]);
    check(Stores, kernel("", &with("some.shfl_down(t, 1)")), expect![["[2, 1, 3, 3]"]]);
    check(
        Stores,
        kernel("", &with("cg::reduce(some, t, cg::plus<int>())")),
        expect![["[5, 1, 5, 5]"]],
    );
    check(Stores, kernel("", &with("cg::exclusive_scan(all, t + 1)")), expect![["[0, 1, 3, 6]"]]);
    check(Stores, kernel("", &with("cg::inclusive_scan(pair, t + 1)")), expect![["[1, 3, 3, 7]"]]);
    check(
        Stores,
        kernel("", &with("cg::labeled_partition(pair, t / 3).size()")),
        expect![["[2, 2, 1, 1]"]],
    );
}

#[test]
fn vectors_have_arithmetic_where_the_samples_header_is_included() {
    let header = "#include <helper_math.h>\n#include \"helper_math.h\"";
    let body =
        "float3 p = make_float3(make_float4(t, 1, 2, 3)) * 2; p += -make_float3(make_int3(1));
        int2 q = clamp(make_int2(make_float2(p)), 0, 4);
        out[q.x + int(dot(p, cross(p, p)) + length(make_float2(3, 4))) + min(t, 1)] = 0;";
    check(Stores, kernel(header, body), expect!["[5, 7, 9, 10]"]);
    check(
        Sites,
        kernel(header, "v[t] += 2 * v[t + 32];"),
        expect![[r#"
        3 Load v[t] []
        3 Store v[t] []
        3 Load v[t + 32] []"#]],
    );
    check(
        Sites,
        kernel("", "v[t] += v[t + 32];"),
        expect![
            "2: `v[t] += v[t + 32]`: `+=` is not defined for a `float4` and a `float4` (work field by field, or paste the operator's definition)"
        ],
    );
}

#[test]
fn a_sine_that_may_read_a_table_is_said_not_to_be_counted() {
    let body = "v[t].x = sinf(t) + cos(1.0 * v[t].y) + sinf(v[t].y) + __sinf(t) + cos(2.0);";
    check(
        Sites,
        kernel("", body),
        expect![[r#"
        2 Store v[t].x []
        2 Load sinf(t) [NotCounted]
        2 Load cos(1.0 * v[t].y) [NotCounted]
        2 Load v[t].y []
        2 Load v[t].y [AlreadyLoaded(Site { text: "v[t].y", line: 2 })]"#]],
    );
}

#[test]
fn a_kernel_may_call_the_runtime() {
    let body = "cudaStream_t s; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
        cudaError_t status = cudaGetLastError(); if (status == cudaSuccess) out[t] = 0;
        cudaStreamDestroy(s);";
    check(Sites, kernel("", body), expect!["3 Store out[t] []"]);
}

#[test]
fn the_highest_bit_is_found_in_ptx() {
    let body = r#"int top; asm("bfind.u32 %0, %1;" : "=r"(top) : "r"(t)); out[top + 1] = 0;"#;
    check(Stores, kernel("", body), expect!["[0, 1, 2, 2]"]);
}
