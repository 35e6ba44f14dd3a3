//! Values for what the input does not say, and whether the verdict rests on them.

use model::{Class, Count};
use scenario::{Axis, Chart, Scenario};
use warpscope_engine::{BoundKernel, Job, Sweep, assumptions, dependences, pinned, unassuming};

use crate::kernel;

const STRIDED: &str = "__global__ void k(float *a, int s) { a[threadIdx.x * s] = 1; }";
const ADD: &str = "__global__ void k(const float *a, float *b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) b[i] = a[i];
}";
const GATHER: &str = "__global__ void k(const float *a, const int *at, float *b) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    b[i] = a[at[i]];
}";

fn scenario(source: &str, link: &str) -> Scenario {
    kernel(source, link).scenario
}

/// The assumptions as `name=value`. The launch that they give must run to its end.
#[track_caller]
fn check(source: &str, link: &str, expected: &str) {
    let scenario = scenario(source, link);
    let assumed = BoundKernel::of(&scenario).unwrap().assumed;
    let written: Vec<String> =
        assumed.iter().map(|it| format!("{}={}", it.part.name(), it.value)).collect();
    assert_eq!(written.join("; "), expected);
    assert!(Job::run(&scenario).unwrap().reached().count() > 0);
}

#[test]
fn the_grid_covers_the_work() {
    check(ADD, "", "n=1048576; block=256; grid=4096");
    check(ADD, "arg.n=1000", "block=256; grid=4");
    check(ADD, "arg.n=1000&block=96", "grid=11");
    check(ADD, "arg.n=1000&block=96&grid=2", "");
    let by_row = "__global__ void k(float *a, int rows) {
        if (blockIdx.x < rows) a[blockIdx.x * 256 + threadIdx.x] = 0;
    }";
    check(by_row, "arg.rows=77", "block=256; grid=77");
}

#[test]
fn a_kernel_that_uses_y_gets_a_plane() {
    let image = "#define AT(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)
    __global__ void k(float *a, int w, int h) {
        if (AT(x) < w && AT(y) < h) a[AT(y) * w + AT(x)] = 0;
    }";
    check(image, "arg.h=100", "w=1024; block=16, 16; grid=64, 7");
}

#[test]
fn the_block_fits_the_shared_tile() {
    let tiled = |edge: u32, rows: u32| {
        format!(
            "__global__ void k(float *a) {{
                __shared__ float tile[{edge}][{edge}];
                for (int j = 0; j < {edge}; j += {rows}) tile[threadIdx.y + j][threadIdx.x] = a[j];
                __syncthreads();
                a[threadIdx.x] = tile[threadIdx.x][threadIdx.y];
            }}"
        )
    };
    check(&tiled(32, 32), "", "block=32, 32; grid=1");
    check(&tiled(32, 8), "", "block=32, 8; grid=1");
    check(&tiled(16, 16), "", "block=16, 16; grid=1");
}

#[test]
fn sizes_shrink_until_the_launch_is_quick() {
    let all_pairs = "__global__ void k(const float *a, float *b, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i >= n) return;
        float sum = 0;
        for (int j = 0; j < n; j++) sum += a[j];
        b[i] = sum;
    }";
    check(all_pairs, "", "n=1024; block=256; grid=4");
}

#[test]
fn contents_stay_inside_what_they_index() {
    check(GATHER, "grid=8", "at=shuffled; block=256");
    let histogram = "__global__ void k(const int *keys, int *out) {
        __shared__ int bins[64];
        atomicAdd(&bins[keys[blockIdx.x * blockDim.x + threadIdx.x]], 1);
        __syncthreads();
        out[0] = bins[0];
    }";
    check(histogram, "grid=8&block=128", "keys=(i * 7 + 3) % 16");
}

#[test]
fn a_verdict_that_rests_on_a_choice_names_it() {
    let found = |source, link| {
        let found = dependences(&scenario(source, link)).into_iter();
        let describe = |it: warpscope_engine::Dependence| {
            let times = it.outcome.worst.map_or(1.0, |worst| worst.times_ideal());
            format!("{}={}: {times}", it.assumption.part.name(), it.other_value)
        };
        found.map(describe).collect::<Vec<_>>()
    };
    assert_eq!(found(STRIDED, ""), ["s=32: 8"]);
    assert_eq!(found(GATHER, "grid=8"), ["at=identity: 1"]);
    assert_eq!(found(STRIDED, "arg.s=1"), [""; 0], "a typed value is not in doubt");
    assert_eq!(found(ADD, ""), [""; 0]);
}

#[test]
fn typing_the_assumed_values_changes_nothing() {
    for source in [STRIDED, ADD, GATHER] {
        let open = scenario(source, "grid=8");
        let typed = pinned(&open);
        assert_eq!(BoundKernel::of(&typed).unwrap().assumed, []);
        assert_eq!(Job::run(&unassuming(&typed).unwrap()), Job::run(&open));
    }
}

#[test]
fn a_caller_that_must_not_guess_is_refused_or_gets_one_warp() {
    let refusal = unassuming(&scenario(STRIDED, "")).unwrap_err();
    assert!(refusal.message.contains("`s` needs a value"), "{refusal}");
    assert!(unassuming(&scenario(GATHER, "")).is_err());
    assert_eq!(unassuming(&scenario(ADD, "arg.n=1000")).unwrap().shape().warps(), 1);
}

#[test]
fn a_point_of_a_chart_types_only_its_own_value() {
    let chart = Chart { axis: Axis::Name("s".into()), ..Chart::default() };
    let sweep = Sweep::of(&scenario(STRIDED, ""), Default::default(), &chart).unwrap();
    let line = sweep.series.iter().position(|line| line.current).unwrap();
    assert_eq!(sweep.series[line].values[2], Some(256.0));
    assert_eq!(sweep.scenario_at(line, 2), scenario(STRIDED, "arg.s=2"));
}

#[test]
fn template_arguments_macros_and_types_are_assumed_by_name() {
    let templated = "template <typename T, int TILE> __global__ void k(T *a) {
        a[threadIdx.x * TILE] = 0;
    }";
    let launch = "grid=1&block=32";
    check(templated, launch, "T=float; TILE=32");
    check(templated, &format!("{launch}&template=double"), "TILE=32");
    let headerless = "__global__ void k(real *a) {
        __shared__ real tile[TILE_DIM];
        tile[threadIdx.x] = a[threadIdx.x];
        a[threadIdx.x] = tile[0];
    }";
    check(headerless, launch, "real=float; TILE_DIM=32");
}

#[test]
fn a_slip_is_not_taken_for_a_missing_constant() {
    for (body, named) in [("a[widht] = 0;", "widht"), ("a[CEIL_DIV(width, 2)] = 0;", "CEIL_DIV")] {
        let source = format!("__global__ void k(int *a, int width) {{ {body} }}");
        let refusal = Job::run(&scenario(&source, "")).unwrap_err().to_string();
        assert!(refusal.contains(named), "{refusal}");
    }
}

#[test]
fn what_the_code_only_seems_to_say_is_listed_and_varied() {
    let listed = |source: &str| {
        let scenario = scenario(source, "");
        let names = |part: &warpscope_engine::LaunchPart| part.name().to_owned();
        let assumed: Vec<_> = assumptions(&scenario).iter().map(|it| names(&it.part)).collect();
        let deciding: Vec<_> =
            dependences(&scenario).iter().map(|it| names(&it.assumption.part)).collect();
        format!("{assumed:?} {deciding:?}")
    };
    let handed_over = format!(
        "#include \"options.h\"\n{STRIDED}
        int main() {{ float *a; int s = 1; parse(s); k<<<1, 32>>>(a, s); }}"
    );
    assert_eq!(listed(&handed_over), r#"["s"] ["s"]"#);
    let configured = "#include \"config.h\"
        __global__ void k(float *a) {
        #if BY_COLUMN
            a[threadIdx.x * 64] = 0;
        #else
            a[threadIdx.x] = 0;
        #endif
        }
        int main() {
        #if VERBOSE
            puts(\"starting\");
        #endif
            float *a; k<<<1, 32>>>(a);
        }";
    assert_eq!(listed(configured), r#"["BY_COLUMN"] ["BY_COLUMN"]"#);
}

#[test]
fn a_missing_function_is_named_though_a_macro_is_missing_first() {
    let source = "__global__ void k(float *a) {
        __shared__ float s[TILE];
        a[div_up(threadIdx.x, TILE)] = s[0];
    }";
    let problem = BoundKernel::of(&scenario(source, "")).err().unwrap().to_string();
    assert!(problem.contains("`div_up` is not declared"), "{problem}");
}

#[test]
fn an_array_that_the_host_fills_follows_a_typed_value() {
    let source =
        "__global__ void k(const int *at, float *a, int s) { a[at[threadIdx.x]] = s; a[s] = 0; }
    int main() {
        int s = 1, *at;
        cudaMallocManaged(&at, 4096 * sizeof(int));
        for (int i = 0; i < 4096; i++) at[i] = i * s;
        k<<<1, 32>>>(at, 0, s);
    }";
    let sectors = |scenario: &Scenario| {
        Job::run(scenario).unwrap().totals[Class::GlobalStore][Count::Sectors]
    };
    let typed = scenario(source, "arg.s=8");
    assert_eq!(sectors(&typed), sectors(&scenario(source, "")) + 28);
    assert_eq!(sectors(&pinned(&typed)), sectors(&typed));
}
