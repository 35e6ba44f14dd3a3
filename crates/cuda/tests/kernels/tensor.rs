//! Inline PTX, asynchronous copies and WMMA.

use expect_test::expect;
use model::{ARRAY_SPAN, CacheMode, Capability, Form, Op, Request, Space, each_lane};
use warpscope_cuda::{Source, Target};

use crate::View::{Requests, Stores};
use crate::{Case, check, kernel};

fn requests(case: &Case) -> Vec<Request> {
    let mut requests = Vec::new();
    let run = case.run(&mut |_, request| requests.push(*request));
    run.unwrap_or_else(|error| panic!("{}", case.show(&error)));
    requests
}

fn offsets(request: &Request) -> Vec<u64> {
    each_lane(request.active).map(|lane| request.addresses[lane] % ARRAY_SPAN).collect()
}

/// Stores to the word that `%0` names after this PTX, in which `%1` is the thread.
fn computing(ptx: &str) -> Case {
    kernel("", &format!(r#"unsigned r; asm("{ptx}" : "=r"(r) : "r"(t)); out[r] = 0;"#))
}

#[test]
fn ptx_computes_addresses() {
    check(Stores, computing("mad.lo.s32 %0, %1, 3, 0x10;"), expect!["[16, 19, 22, 25]"]);
    check(Stores, computing("mov.u32 %0, %%laneid;"), expect!["[0, 1, 2, 3]"]);
    check(Stores, computing("mov.u32 %0, %lanemask_lt;"), expect!["[0, 1, 3, 7]"]);
    check(Stores, computing("bfe.u32 %0, %1, 1, 3;"), expect!["[0, 0, 1, 1]"]);
    check(Stores, computing("mul.hi.u32 %0, %1, 0x80000000;"), expect!["[0, 0, 1, 1]"]);
    check(
        Stores,
        computing("{ .reg .pred p; setp.gt.s32 p, %1, 1; selp.b32 %0, 7, %1, p; }"),
        expect!["[0, 1, 7, 7]"],
    );
    check(
        Stores,
        computing("shfl.sync.bfly.b32 %0, %1, 1, 31, 0xffffffff;"),
        expect!["[1, 0, 3, 2]"],
    );
    check(Stores, computing("shfl.sync.up.b32 %0, %1, 2, 0, -1;"), expect!["[0, 1, 0, 1]"]);
    check(
        Stores,
        computing("{ .reg .b16 a, b; mov.b32 {a, b}, %1; mov.b32 %0, {b, a}; }"),
        expect!["[0, 65536, 131072, 196608]"],
    );
}

#[test]
fn a_vector_is_one_instruction_with_its_cache_operator() {
    let case = kernel(
        "",
        r#"float4 x;
        asm volatile("ld.global.cg.v4.f32 {%0, %1, %2, %3}, [%4 + 32];"
                     : "=f"(x.x), "=f"(x.y), "=f"(x.z), "=f"(x.w) : "l"(v + t));
        asm volatile("st.global.v2.f32 [%0], {%1, %2};"
                     :: "l"(out + 2 * t), "f"(x.x + x.y), "f"(x.z + x.w));"#,
    );
    let load = requests(&case)[0];
    assert_eq!(load.instruction.cache, CacheMode::Global);
    assert_eq!(offsets(&load)[..2], [32, 48]);
    check(Requests, case, expect!["L16 S8"]);
}

#[test]
fn a_guard_idles_threads() {
    let ptx = "{ .reg .pred p; setp.ne.b32 p, %1, 0; @p st.global.b32 [%0], %1; }";
    let body = format!(r#"asm volatile("{ptx}" :: "l"(out + t), "r"(t & 1));"#);
    check(Stores, kernel("", &body), expect!["[1, 3]"]);
}

#[test]
fn what_is_not_modelled_is_refused_by_name() {
    let refusal = |ptx| computing(ptx).compile().err().expect(ptx).to_string();
    expect!["an address or a branch depends on this, whose value is not modelled"]
        .assert_eq(&refusal("prmt.b32 %0, %1, 0, 0x3210;"));
    expect!["the PTX “L: bra L” is not supported"].assert_eq(&refusal("L: bra L;"));
    expect!["this `asm` has no operand `%2`"].assert_eq(&refusal("add.s32 %0, %1, %2;"));
    expect!["the PTX instruction `cp.async.bulk.commit_group` is not supported"]
        .assert_eq(&refusal("cp.async.bulk.commit_group;"));
}

const LOAD_TWO_MATRICES: &str = r#"
    __shared__ __align__(128) half first[512], second[512];
    first[t] = second[t] = t;
    unsigned at = __cvta_generic_to_shared(second), x, y;
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                 : "=r"(x), "=r"(y) : "r"((at + 64 * t) ^ 16));
    out[t] = x + y;"#;

#[test]
fn ldmatrix_takes_a_row_from_each_of_its_first_threads() {
    let requests = requests(&kernel("", LOAD_TWO_MATRICES));
    // Nothing reads `first`, so only the store to `second` is left.
    let [store, load, _] = &requests[..] else { panic!("{} requests", requests.len()) };
    assert_eq!((load.instruction.form, load.active), (Form::Matrix, 0xffff));
    let rows: Vec<u64> = (0..16).map(|row| offsets(store)[0] + 64 * row + 16).collect();
    assert_eq!(offsets(load), rows);
}

#[test]
fn a_gpu_that_lacks_an_instruction_is_told_so() {
    let case = kernel("", LOAD_TWO_MATRICES);
    let volta = Target { capability: Capability(7, 0), cache: CacheMode::Default };
    let source = Source::parse(&case.text, volta.capability);
    let refusal = source.compile(source.kernel(None).unwrap(), &[], volta).err().unwrap();
    assert!(refusal.to_string().contains("Turing"), "{refusal}");
}

#[test]
fn each_half_of_a_copy_knows_the_other() {
    let case = kernel(
        "",
        r#"__shared__ float4 tile[64];
        unsigned at = __cvta_generic_to_shared(&tile[2 * t]);
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                     :: "r"(at), "l"(v + t + 1), "r"(t < 8 ? 16 : 0));
        asm volatile("cp.async.wait_all;");"#,
    );
    let [load, store] = &requests(&case)[..] else { panic!("a copy is two requests") };
    // Threads that read nothing still store zeros.
    assert_eq!((load.instruction.space, load.active), (Space::Global, 0xff));
    assert_eq!((store.instruction.space, store.active), (Space::Shared, u32::MAX));
    assert_eq!((offsets(load)[3], offsets(store)[3]), (64, 96));
    assert_eq!(load.partner[3], store.addresses[3] as u32);
    assert_eq!(store.partner[3], load.addresses[3] as u32);
}

/// The global loads that a call makes, as their threads and width, and whether they are copies.
fn copied_by(call: &str) -> Vec<(u32, u8, Form)> {
    let set_up = "__shared__ float4 tile[64]; auto block = cg::this_thread_block();
                  auto pipe = cuda::make_pipeline();";
    let body = format!("{set_up} {call}; cg::wait(block); out[t] = ((int*)tile)[t];");
    let mut requests = requests(&kernel("", &body));
    requests.retain(|it| (it.instruction.space, it.instruction.op) == (Space::Global, Op::Load));
    let summary =
        |it: &Request| (it.active.count_ones(), it.instruction.width, it.instruction.form);
    requests.iter().map(summary).collect()
}

#[test]
fn the_libraries_copy_in_the_words_that_types_promise() {
    use Form::{Copy, Plain};
    assert_eq!(copied_by("__pipeline_memcpy_async(tile + t, v + t, 8)"), [(32, 8, Copy)]);
    assert_eq!(copied_by("cuda::memcpy_async((int*)tile + t, a + t, 4, pipe)"), [(32, 4, Copy)]);
    assert_eq!(
        copied_by("cuda::memcpy_async(block, (int*)tile, a, cuda::aligned_size_t<16>(640), pipe)"),
        [(32, 16, Copy), (8, 16, Copy)]
    );
    assert_eq!(copied_by("cg::memcpy_async(block, (int*)tile, a, 128)"), [(32, 4, Copy)]);
    assert_eq!(
        copied_by("cg::memcpy_async(block, (char*)tile + 3, (char*)a + 11, 100)"),
        [(5, 1, Plain), (11, 8, Copy), (7, 1, Plain)]
    );
}

#[test]
fn a_fragment_is_loaded_only_if_it_is_used() {
    let multiplying = |last: &str| {
        let body = "wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> x;
                    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> y;
                    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
                    wmma::fill_fragment(sum, 0.0f);
                    wmma::load_matrix_sync(x, (half*)a, 16);
                    wmma::load_matrix_sync(y, (half*)v, 16);
                    wmma::mma_sync(sum, x, y, sum);
                    for (int i = 0; i < sum.num_elements; i++) sum.x[i] *= 2;";
        kernel("using namespace nvcuda;", &format!("{body} {last}"))
    };
    check(
        Requests,
        multiplying("wmma::store_matrix_sync((float*)out, sum, 16, wmma::mem_row_major);"),
        expect!["L4 L4 L4 L4 L4 L4 L4 L4 S8 S8 S8 S8"],
    );
    check(Requests, multiplying(""), expect![""]);
}

#[test]
fn a_call_that_copies_in_two_ways_is_a_site_for_each() {
    let body = "__shared__ char s[128];
                cg::memcpy_async(cg::this_thread_block(), s + 3, (char*)a + 3, 100);
                out[t] = s[t];";
    let mut forms = std::collections::BTreeMap::new();
    let run = kernel("", body).run(&mut |issued, request| {
        let form = request.instruction.form;
        assert_eq!(*forms.entry(issued.site).or_insert(form), form);
    });
    assert!(run.is_ok() && forms.values().any(|&form| form == Form::Copy));
}
