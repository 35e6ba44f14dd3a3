//! Which fixes a kernel gets, and which it must not.

use warpscope_engine::{Fix, FixKind, FixSearch, fixes};

use crate::kernel;

const SQUARE: &str = "grid=256,1024&block=32,8&arg.n=8192";
const INDICES: &str =
    "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;";

fn found(link: &str, source: &str) -> Vec<Fix> {
    fixes(&kernel(source, &format!("gpu=h100&{link}")).scenario)
}

fn kinds(link: &str, body: &str) -> Vec<FixKind> {
    let source =
        format!("__global__ void k(const float* a, float* b, int n) {{ {INDICES} {body} }}");
    found(link, &source).into_iter().map(|fix| fix.kind).collect()
}

/// The source after the best fix.
fn fixed(link: &str, source: &str) -> String {
    let best = found(link, source).remove(0).change.unwrap();
    best.scenario.kernel().unwrap().source.clone()
}

#[test]
fn a_search_in_slices_finds_the_same() {
    let source = format!(
        "__global__ void k(const float* a, float* b, int n) {{ {INDICES} b[x * n + y] = a[y * n \
         + x]; }}"
    );
    let scenario = kernel(&source, &format!("gpu=h100&{SQUARE}")).scenario;
    let mut search = FixSearch::new(&scenario);
    while !search.advance() {}
    let found = search.into_fixes();
    assert_eq!(found, fixes(&scenario));
    assert_eq!([&found[0].kind, &found[1].kind], [&FixKind::Stage, &FixKind::SwapAxes]);
}

#[test]
fn a_swap_that_would_only_move_the_waste_is_not_offered() {
    assert_eq!(kinds(SQUARE, "b[y * n + x] = a[x * n + y];"), [FixKind::Stage]);
}

#[test]
fn nothing_is_offered_for_a_kernel_that_races() {
    assert_eq!(kinds(SQUARE, "b[x * n + y] = b[y * n + x];"), []);
}

#[test]
fn rows_are_not_interleaved_when_each_has_its_own_result() {
    let link = "grid=256&block=256&arg.n=1024";
    let sums = "float s = 0; for (int j = 0; j < n; j++) s += a[x * n + j]; b[x] = s;";
    assert_eq!(kinds(link, sums), [FixKind::WarpPerRow]);
    // Nor can a warp share a row whose elements each need the one before.
    let scan = "float s = 0; for (int j = 0; j < n; j++) { s += a[x * n + j]; b[x * n + j] = s; }";
    assert_eq!(kinds(link, scan), []);
}

#[test]
fn a_block_keeps_its_size_where_the_values_depend_on_it() {
    let link = "grid=1048576&block=8";
    assert!(kinds(link, "b[x] = a[x];").contains(&FixKind::BlockShape([256, 1, 1])));
    assert_eq!(kinds(link, "b[x] = a[x] + threadIdx.x;"), []);
}

#[test]
fn a_kernel_with_no_guard_gets_larger_blocks_only_if_they_come_out_even() {
    let source =
        format!("__global__ void k(const float* a, float* b) {{ {INDICES} b[x] = a[x]; }}");
    assert_eq!(found("grid=1048577&block=8", &source), []);
    assert!(found("grid=1048576&block=8", &source)[0].change.as_ref().unwrap().needs_whole_blocks);

    let guarded = source.replace("b) {", "b, int n) {").replace("b[x]", "if (x < n) b[x]");
    let fix = found("grid=1048577&block=8&arg.n=8388611", &guarded).remove(0);
    assert!(!fix.change.unwrap().needs_whole_blocks);
}

#[test]
fn an_array_that_is_read_only_at_times_is_not_loaded_ahead() {
    let source = "__global__ void k(const char* a, const char* extra, char* b, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        b[i] = a[i] + (n ? extra[i] : 0);
    }";
    let after = fixed("grid=262144&block=256&arg.n=0", source);
    assert!(after.contains("a_16") && !after.contains("extra_16"), "{after}");
}

#[test]
fn sizes_that_happen_to_be_equal_are_not_taken_for_each_other() {
    let source = "__global__ void k(float* m, int rows, int cols) {
        int i = blockIdx.x * blockDim.x + threadIdx.x, r = i % rows, c = i / rows;
        m[r * cols + c] = 1;
    }";
    assert_eq!(found("grid=65536&block=256&arg.rows=4096&arg.cols=4096", source), []);
}

#[test]
fn a_launch_that_another_kernel_shares_is_changed_only_for_this_one() {
    let source = format!(
        "__global__ void k(float* b, int rows, int cols) {{
            {INDICES} if (x < rows && y < cols) b[x * cols + y] = 1;
        }}
        __global__ void other(float* b) {{ b[threadIdx.x] = 0; }}
        void run(float* b) {{
            dim3 block(32, 32), grid(4096 / block.x, 8192 / block.y);
            k<<<grid, block>>>(b, 4096, 8192);
            other<<<grid, block>>>(b);
        }}"
    );
    let after = fixed("", &source);
    assert!(after.contains("k<<<dim3(grid.y, grid.x), dim3(block.y, block.x)>>>"), "{after}");
    assert!(after.contains("dim3 block(32, 32), grid(4096 / block.x, 8192 / block.y);"));
    assert!(after.contains("other<<<grid, block>>>"));
}

#[test]
fn new_names_keep_clear_of_the_users() {
    let source = format!(
        "__global__ void k(const float* tile, float* b, int j) {{ {INDICES} b[x * j + y] = \
         tile[y * j + x]; }}"
    );
    let after = fixed("grid=256,1024&block=32,8&arg.j=8192", &source);
    assert!(after.contains("tile_2[threadIdx.y + j_2][threadIdx.x] = tile[y * j + x];"), "{after}");
}

#[test]
fn advice_is_given_only_where_it_would_pay() {
    let structs = |value: &str| {
        let source = format!(
            "struct Item {{ float a, b, c, d; }};
            __global__ void k(const Item* items, float* out) {{ {INDICES} Item it = items[x]; out[x] = {value}; }}"
        );
        found("grid=65536&block=256", &source)
    };
    let one_field = structs("it.a");
    assert_eq!(one_field[0].kind, FixKind::SeparateArrays(vec!["items".into()]));
    assert_eq!(one_field[0].change, None);
    assert_eq!(structs("it.a + it.b + it.c + it.d"), []);

    let histogram = |bins: u32| {
        let source = format!(
            "__global__ void k(const int* key, int* bins) {{ {INDICES} atomicAdd(&bins[key[x] % \
             {bins}], 1); }}"
        );
        let fixes = found("grid=65536&block=256&data.key=shuffled", &source);
        fixes.iter().any(|fix| matches!(fix.kind, FixKind::SharedBins { .. }))
    };
    assert!(histogram(256));
    assert!(!histogram(1 << 20));
}
