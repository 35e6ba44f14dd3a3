//! The shapes that the data view finds, the layouts that it offers, and its order of accesses.

use model::{Banks, Count};
use scenario::{GALLERY, Kernel, Scenario, Selection, State};
use warpscope_engine::data::{BlockTrace, DataView, Direction, Form, Layout};
use warpscope_engine::{BoundKernel, Outcome, WarpRequests, WarpTrace};

const COLUMN: &str = "space=shared&index=threadIdx.x * 32 %2B threadIdx.y&block=32,32";

fn access(link: &str) -> Scenario {
    let (state, problems) = State::from_link(link);
    assert_eq!(problems, [], "{link}");
    state.scenario
}

fn kernel(source: &str) -> Scenario {
    Scenario::default().running(Kernel::new(source))
}

/// A kernel over `a`, `b` and `n`, with `x` and `y` its thread's place in the grid.
fn launch(body: &str, shape: &str, n: u32) -> Scenario {
    kernel(&format!(
        "#define N {n}\n\
         __global__ void k(float *a, float *b, int n) {{\n\
           int x = blockIdx.x * blockDim.x + threadIdx.x;\n\
           int y = blockIdx.y * blockDim.y + threadIdx.y;\n\
           {body}\n\
         }}\n\
         void run(float *a, float *b) {{ k<<<{shape}>>>(a, b, {n}); }}"
    ))
}

fn example(title: &str) -> Scenario {
    GALLERY.iter().find(|example| example.title == title).unwrap().on(&Scenario::default())
}

fn view_at(scenario: &Scenario, selection: Selection) -> DataView {
    DataView::of(scenario, &WarpRequests::of(scenario, selection).unwrap()).unwrap()
}

fn view(scenario: &Scenario) -> DataView {
    view_at(scenario, Selection::default())
}

/// "in 4096, tile 32+1, out strip"
fn shapes(scenario: &Scenario) -> String {
    let shape = |form: &Form| match form {
        Form::Strip => "strip".to_owned(),
        Form::Matrix(matrix) if matrix.swizzled => format!("{}^", matrix.columns),
        Form::Matrix(matrix) if matrix.pitch > matrix.columns => {
            format!("{}+{}", matrix.columns, matrix.pitch - matrix.columns)
        }
        Form::Matrix(matrix) => matrix.columns.to_string(),
        Form::Structs(structs) => {
            let names: Vec<&str> = structs.fields.iter().map(|field| field.name.as_str()).collect();
            let star = if structs.spacing.is_some() { "*" } else { "" };
            format!("{star}{{{}}}", names.join(" "))
        }
    };
    let panels = view(scenario).panels;
    let described = panels.iter().map(|it| format!("{} {}", it.array.name, shape(&it.array.form)));
    described.collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn switched(scenario: &Scenario, layout: Layout) -> Scenario {
    let switch = view(scenario).switch.expect("a switch");
    let other =
        switch.alternatives.iter().find(|other| other.layout == layout).expect("the layout");
    assert_eq!(view(&other.scenario).switch.as_ref().map(|switch| switch.current), Some(layout));
    other.scenario.clone()
}

fn outcome(scenario: &Scenario, site: usize) -> Outcome {
    let selection = Selection { site: Some(site), ..Selection::default() };
    Outcome::of(&WarpTrace::of(scenario, selection).unwrap().trace)
}

#[test]
fn the_gallery_has_the_shapes_that_its_code_means() {
    for (title, expected) in [
        ("Transpose: naive", "in 4096, out 4096"),
        ("Transpose: through a tile", "in 4096, tile 32, out 4096"),
        ("Transpose: with the tile padded", "in 4096, tile 32+1, out 4096"),
        ("Copy: a chunk for each thread", "in 16, out 16"),
        ("Copy: a grid-stride loop", "in strip, out strip"),
        ("Matrix multiply: rows on x", "a 512, b 512, c 512"),
        ("Matrix multiply: through tiles", "a 512, as 16, b 512, bs 16, c 512"),
        ("Reduction: interleaved", "in strip, part strip, out strip"),
        ("Stencil: ragged rows", "u 4090, v 4090"),
        ("Stencil: pitched rows", "u 4096, v 4096"),
        ("Particles: array of structs", "p {x y z vx vy vz}"),
        ("Particles: struct of arrays", "p *{x y z vx vy vz}"),
        ("Gather: shuffled indices", "index strip, in strip, out strip"),
    ] {
        assert_eq!(shapes(&example(title)), expected, "{title}");
    }
}

#[test]
fn a_pitch_is_found_however_the_index_is_written() {
    let square = "dim3(4, 4), dim3(32, 8)";
    for (body, shape, expected) in [
        ("a[y * N + x] = 0;", square, "a 128"),
        ("a[x + n * y] = 0;", square, "a 128"),
        ("float *row = a + y * n; row[x] = 0;", square, "a 128"),
        ("a[(y << 7) + x] = 0;", square, "a 128"),
        ("int i = 2 * y * n + x; a[i] = 0;", square, "a 128"),
        ("for (int k = 0; k < n; k++) a[x * N + k] = 0;", "1, 64", "a 128"),
        ("for (int k = 0; k < n; k++) a[k * n + x] = 0;", "4, 32", "a 128"),
        ("int r = x / 8, c = x % 8; a[r * N + c] = 0;", "1, 256", "a 128"),
        ("a[x * n + x] = 0;", "1, 128", "a 128"),
    ] {
        assert_eq!(shapes(&launch(body, shape, 128)), expected, "{body}");
    }
}

#[test]
fn a_flat_tile_has_the_rows_that_it_is_declared_and_indexed_with() {
    let tile = |read: &str| {
        let body = format!(
            "const int ROWS = 16;
             __shared__ float t[ROWS * N];
             t[(x / N) * N + x % N] = a[x]; __syncthreads(); b[x] = {read};"
        );
        shapes(&launch(&body, "1, 128", 8))
    };
    assert_eq!(tile("t[(x % ROWS) * N + x / ROWS]"), "a strip, t 8, b strip");
    assert_eq!(tile("t[127 - x]"), "a strip, t strip, b strip");
}

#[test]
fn a_flat_array_is_never_taken_for_a_matrix() {
    for (body, shape, n) in [
        ("a[x] = 0;", "4, 256", 256),
        ("a[x * n] = 0;", "4, 256", 32),
        ("a[2 * x + 1] = 0;", "4, 256", 2),
        ("a[blockIdx.x * N + threadIdx.x] = 0;", "4, 256", 256),
        ("int id = y * blockDim.x + x; a[id] = 0;", "1, dim3(32, 8)", 7),
        ("for (int i = x; i < n; i += gridDim.x * blockDim.x) a[i] = 0;", "4, 256", 8192),
        ("for (int i = x; i < n * 8; i += blockDim.x) a[i] = 0;", "1, 256", 256),
        ("for (int s = 1; s < n; s *= 2) a[x * s] = 0;", "1, 64", 64),
        ("a[(x * x * 73 + x * 151) % 251] = 0;", "1, 64", 64),
        ("a[blockIdx.x * 256 * n + threadIdx.x] = 0;", "4, 256", 8),
    ] {
        assert_eq!(shapes(&launch(body, shape, n)), "a strip", "{body}");
    }
}

#[test]
fn one_access_has_a_shape_only_if_its_index_gives_it_one() {
    for (link, expected) in [
        ("stride=8", "a strip"),
        ("stride=3&offset=1", "a strip"),
        ("space=shared&stride=32&offset=1", "a strip"),
        ("index=tid * 3 %2B 1", "a {f0 f1 f2}"),
        ("index=tid * stride&arg.stride=32", "a strip"),
        ("index=tid * 32", "a strip"),
        ("index=tid * n&arg.n=32", "a 32"),
        ("space=shared&index=tid * n&arg.n=33", "a 32+1"),
        ("index=tid ^ 1", "a strip"),
        ("space=shared&stride=33", "a strip"),
        ("index=threadIdx.y * n %2B threadIdx.x&arg.n=32&block=32,8", "a 32"),
        ("index=threadIdx.x * 8 %2B threadIdx.y&block=32,8", "a 8"),
        ("index=row * pitch %2B tid&arg.row=200&arg.pitch=101", "a 101"),
        ("index=tid * fields %2B 1&arg.fields=3", "a {f0 f1 f2}"),
        ("type=float3", "a {x y z}"),
        ("type=struct", "a {x y}"),
        ("type=float3&stride=50", "a strip"),
        ("space=shared&index=tid * w %2B 3&arg.w=34", "a 32+2"),
        ("space=shared&index=tid * 32 %2B (5 ^ tid)", "a 32^"),
    ] {
        let scenario = access(link);
        assert_eq!(shapes(&scenario), expected, "{link}");
        assert_eq!(view(&scenario).has_something_to_say(), expected != "a strip", "{link}");
        assert_eq!(BlockTrace::has_something_to_say(&scenario, 0), expected != "a strip", "{link}");
    }
}

#[test]
fn padding_and_swizzling_clear_a_column_on_every_generation() {
    for gpu in ["1.0", "1.3", "2.0", "3.5", "3.5&banks=8", "5.2", "9.0"] {
        for element in ["float", "double"] {
            let link = format!("gpu={gpu}&type={element}&{COLUMN}&block=32,8");
            let plain = access(&link);
            assert!(matches!(outcome(&plain, 0), Outcome::BankConflict { .. }), "{link}");
            for layout in [Layout::Padded, Layout::Swizzled] {
                let other = switched(&plain, layout);
                // Older GPUs have conflicts among the halves of doubles, which no layout cures.
                let allowed = if element == "double" && gpu < "5" { 2 } else { 1 };
                let ways = match outcome(&other, 0) {
                    Outcome::BankConflict { ways } => ways,
                    _ => 1,
                };
                assert!(ways <= allowed, "{link} {layout:?}: {ways} ways");
                let column = view(&other).panels[0].access.as_ref().map(|access| access.direction);
                assert_eq!(column, Some(Direction::Column(0)), "{link} {layout:?}");
                assert_eq!(switched(&other, Layout::Plain), plain, "{link} {layout:?}");
            }
        }
    }
}

#[test]
fn a_column_with_no_column_term_goes_round_its_layouts() {
    let plain = access("space=shared&index=tid * n&arg.n=32");
    let swizzled = switched(&switched(&plain, Layout::Padded), Layout::Swizzled);
    assert_eq!(outcome(&swizzled, 0), Outcome::NoConflict);
    assert_eq!(switched(&swizzled, Layout::Plain), plain);
}

#[test]
fn the_queues_are_the_models_own() {
    for link in ["gpu=1.3", "gpu=3.5", "gpu=9.0", "gpu=9.0&type=float4", "gpu=9.0&type=char"] {
        let view = view(&access(&format!("{link}&{COLUMN}&block=32,8")));
        let access = view.panels[0].access.as_ref().unwrap();
        let deepest = access.queue.iter().map(|turn| turn.wavefront as u64 + 1).max();
        assert_eq!(deepest, Some(access.trace.tally()[Count::Passes]), "{link}");
        let banks = Banks::of(view.gpu);
        for word in &access.words {
            let bank = banks.bank(word.bytes.start);
            assert!(
                access.queue.iter().any(|turn| turn.bank == bank && turn.lanes & word.lanes != 0)
            );
        }
    }
}

#[test]
fn a_kernels_tile_is_rewritten_and_comes_back_as_it_was() {
    let plain = example("Transpose: through a tile");
    let source = |scenario: &Scenario| scenario.kernel().unwrap().source.clone();
    let padded = switched(&plain, Layout::Padded);
    let swizzled = switched(&padded, Layout::Swizzled);
    assert!(source(&padded).contains("tile[32][32 + 1];"));
    assert!(
        source(&swizzled).contains("tile[j][tx ^ j] =")
            && source(&swizzled).contains("tile[tx][j ^ tx];")
    );
    let read = BoundKernel::of(&plain)
        .unwrap()
        .program
        .sites
        .iter()
        .position(|it| it.text == "tile[tx][j]");
    assert_eq!(outcome(&plain, read.unwrap()), Outcome::BankConflict { ways: 32 });
    for other in [padded, swizzled] {
        assert_eq!(outcome(&other, read.unwrap()), Outcome::NoConflict);
        assert_eq!(switched(&other, Layout::Plain), plain);
    }
}

#[test]
fn a_tile_whose_layout_the_code_may_rely_on_is_not_rewritten() {
    let tile = |read: &str| {
        let body = format!(
            "__shared__ float t[32][32]; t[y][x] = a[y * n + x]; __syncthreads();
             b[y * n + x] = {read};"
        );
        let switch = view(&launch(&body, "1, dim3(32, 32)", 32)).switch;
        switch
            .map(|switch| switch.alternatives.iter().map(|other| other.layout).collect::<Vec<_>>())
    };
    assert_eq!(tile("t[x][y]").map(|layouts| layouts.len()), Some(3));
    assert_eq!(tile("((float *)t)[x * 32 + y]"), None);
    assert_eq!(tile("(&t[0][0])[x * 32 + y]"), None);
    assert_eq!(tile("t[min(x, 9)][y]"), Some(vec![Layout::Plain, Layout::Padded]));
}

#[test]
fn structs_are_sorted_into_arrays_and_back() {
    let sectors = |scenario: &Scenario| {
        let view = view(scenario);
        view.panels[0].access.as_ref().unwrap().trace.tally()[Count::Sectors]
    };
    for (scenario, before) in [
        (access("type=float3"), 36),
        (access("type=struct"), 16),
        (access("index=tid * fields %2B 1&arg.fields=6"), 24),
        (example("Particles: array of structs"), 24),
    ] {
        let sorted = switched(&scenario, Layout::StructOfArrays);
        assert_eq!([sectors(&scenario), sectors(&sorted)], [before, 4]);
        assert_eq!(view(&sorted).shape, view(&scenario).shape);
        assert_eq!(switched(&sorted, Layout::ArrayOfStructs), scenario);
    }
    let arrays = example("Particles: struct of arrays");
    let structs = switched(&arrays, Layout::ArrayOfStructs);
    assert_eq!(sectors(&structs), 24);
    assert_eq!(switched(&structs, Layout::StructOfArrays), arrays);
}

#[test]
fn every_stop_of_the_gallery_is_found_again_from_its_selection() {
    for example in GALLERY {
        let scenario = example.on(&Scenario::default());
        let trace = BlockTrace::of(&scenario, 1).unwrap();
        let first = view_at(&scenario, Selection { block: Some(1), ..Selection::default() });
        assert!(first.complete || example.title.starts_with("Matrix"), "{}", example.title);
        let mut barriers = 0;
        for stop in (0..first.stops).step_by(first.stops / 24 + 1) {
            let view = view_at(&scenario, trace.position_at(stop, 0).unwrap().selection());
            let (found, at) = view.stop.unwrap();
            assert_eq!(found, stop, "{}", example.title);
            assert!(at.barriers >= barriers);
            barriers = at.barriers;
            for panel in &view.panels {
                for word in panel.access.iter().flat_map(|access| &access.words) {
                    assert!(
                        panel.done.meets(word.bytes.clone())
                            && panel.touched.meets(word.bytes.clone())
                    );
                }
            }
        }
    }
}

#[test]
fn a_transpose_turns_and_a_tiled_multiply_reuses() {
    let directions = |view: DataView| -> Vec<_> {
        view.panels.iter().map(|panel| Some(panel.access.as_ref()?.direction)).collect()
    };
    let third = Selection { warp: Some(2), ..Selection::default() };
    assert_eq!(
        directions(view_at(&example("Transpose: naive"), third)),
        [Some(Direction::Row(2)), Some(Direction::Column(2))]
    );
    let reuse = |title| {
        let small = Scenario { args: [("n", "64")].into_iter().collect(), ..example(title) };
        view(&small).panels.iter().map(|panel| panel.reuse).collect::<Vec<_>>()
    };
    assert_eq!(reuse("Matrix multiply: columns on x"), [Some(32.0), Some(8.0), None]);
    assert_eq!(
        reuse("Matrix multiply: through tiles"),
        [Some(1.0), Some(16.0), Some(1.0), Some(16.0), None]
    );
}

#[test]
fn a_huge_loop_is_cut_short_for_every_warp_and_can_still_be_selected() {
    let body = "float s = 0; for (int k = 0; k < n; k++) s += a[k]; b[x] = s;";
    let scenario = launch(body, "1, 1024", 1 << 30);
    let trace = BlockTrace::of(&scenario, 0).unwrap();
    let first = view(&scenario);
    assert!(!first.complete && first.stops <= 5000);
    assert_eq!(first.left_out, ["b"]);
    assert_eq!(first.panels[0].reuse, None);
    assert_eq!(trace.position_at(first.stops - 1, 0).unwrap().place.warp, 31);

    let far = view_at(&scenario, Selection { iteration: Some(9000), ..Selection::default() });
    assert_eq!(far.stop, None);
    assert_eq!(far.panels[0].access.as_ref().unwrap().words[0].bytes, 36_000..36_004);
}

#[test]
fn of_many_arrays_the_selected_one_is_always_shown() {
    let names: Vec<String> = (0..10).map(|number| format!("a{number}")).collect();
    let parameters: Vec<String> = names.iter().map(|name| format!("float *{name}")).collect();
    let stores: String = names.iter().map(|name| format!("{name}[threadIdx.x] = 0;")).collect();
    let scenario = kernel(&format!("__global__ void k({}) {{ {stores} }}", parameters.join(", ")));
    let view = view_at(&scenario, Selection { site: Some(9), ..Selection::default() });
    assert_eq!(view.panels[view.selected].array.name, "a9");
    assert_eq!(view.panels.len() + view.left_out.len(), 10);
    assert!(view.panels.len() < 10);
}
