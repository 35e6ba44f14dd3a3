//! A chart is of the access on show, and plots what its menus say.

use model::{Counter, Generation};
use scenario::{Chart, Choice, Lines, Metric, PRESETS, State};
use warpscope_engine::{Sweep, WarpRequests, axes, costs_by_generation, measure, settle_edit};

use crate::{kernel, state};

fn sweep(state: &State) -> Sweep {
    Sweep::of(&state.scenario, state.view.selection, &state.view.chart).unwrap()
}

#[test]
fn every_offered_axis_passes_through_the_access_on_show() {
    for base in ["stride=0", "type=float3", "space=shared&type=double", "gpu=1.3&type=char"] {
        for preset in &PRESETS {
            let mut state = State::from(preset.applied_to(&state(base).scenario));
            settle_edit(&mut state);
            let scenario = state.scenario.clone();
            let warp = WarpRequests::of(&scenario, Default::default()).unwrap();
            let pictured = measure(Metric::Moved, &scenario, &warp).unwrap().0;
            for axis in axes(&scenario) {
                state.view.chart.axis = axis.clone();
                let sweep = sweep(&state);
                let line = sweep.series.iter().find(|line| line.current).unwrap();
                let plotted = line.values[sweep.place_of(&scenario).unwrap()];
                assert_eq!(plotted, Some(pictured), "{base}, {}, {axis:?}", preset.name);
            }
        }
    }
}

#[test]
fn an_index_has_no_stride_to_vary() {
    let keys =
        |link| axes(&state(link).scenario).iter().map(|it| it.key().to_owned()).collect::<Vec<_>>();
    assert_eq!(keys("index=tid * n + 1"), ["n", "width"]);
    assert_eq!(keys("type=float3&guard=tid < n"), ["stride", "offset", "n"]);
    let nothing = state("type=float3&index=tid ^ 1").scenario;
    assert!(Sweep::of(&nothing, Default::default(), &Chart::default()).is_err());
}

#[test]
fn whatever_a_menu_offers_is_plotted_as_chosen() {
    for gpu in ["1.3", "3.5", "9.0"] {
        for space in ["global", "shared", "constant"] {
            let scenario = state(&format!("gpu={gpu}&space={space}")).scenario;
            let draw = |metric, lines| {
                let chart = Chart { metric, lines, axis: scenario::Axis::Width };
                Sweep::of(&scenario, Default::default(), &chart).unwrap()
            };
            for lines in draw(Metric::Moved, Lines::Gpu).line_kinds {
                for metric in draw(Metric::Moved, lines).metrics {
                    let drawn = draw(metric, lines);
                    let about = format!("{gpu} {space} {} {}", metric.key(), lines.key());
                    assert_eq!((drawn.chart.metric, drawn.chart.lines), (metric, lines), "{about}");
                    assert!(!drawn.series.is_empty(), "{about}");
                }
            }
        }
    }
}

#[test]
fn a_share_never_lands_on_a_counts_axis() {
    let shares = |link| {
        let state = state(link);
        let is_share = |line: &warpscope_engine::Series| {
            Counter::find(&line.name, state.scenario.gpu, state.scenario.profiler).unwrap().unit
                == "%"
        };
        sweep(&state).series.iter().map(is_share).collect::<Vec<_>>()
    };
    for link in ["gpu=6.1&lines=counter&y=gld_efficiency", "lines=counter&y=efficiency"] {
        assert!(shares(link).iter().all(|&is_share| is_share), "{link}");
    }
    assert!(!shares("gpu=6.1&lines=counter&y=gld_transactions").contains(&true));
}

#[test]
fn each_gpu_gets_the_code_that_is_compiled_for_it() {
    let source = "__global__ void k(float *a, int n) {
        #if __CUDA_ARCH__ >= 700
        a[threadIdx.x + n * 32] = 0;
        #else
        a[threadIdx.x * 8 + n * 32] = 0;
        #endif
    }";
    let state = kernel(source, "arg.n=0&lines=gpu");
    let moved: Vec<_> = sweep(&state).series.iter().map(|line| line.values[0].unwrap()).collect();
    assert_eq!(moved[Generation::ALL.len() - 2..], [1024.0, 128.0]);

    let warp = WarpRequests::of(&state.scenario, Default::default()).unwrap();
    let costs = costs_by_generation(&state.scenario, &warp);
    assert_eq!(costs.map(|tally| tally.unwrap().moved_bytes() as f64)[..], moved);
}

#[test]
fn a_kernels_access_keeps_its_line_where_other_sites_come_and_go() {
    let source = "__global__ void k(float *a, float *b, int n) {
        #if __CUDA_ARCH__ < 700
        b[threadIdx.x * 32] = 0;
        #endif
        a[threadIdx.x + n * 32] = 0;
    }";
    let sweep = sweep(&kernel(source, "arg.n=0&lines=gpu"));
    assert!(sweep.series.iter().all(|line| line.values[0] == Some(128.0)));
    assert_eq!(sweep.source.unwrap().line, 5);
}

/// The time at some places on a chart's current line.
fn times_at<const N: usize>(state: &scenario::State, places: [i64; N]) -> [f64; N] {
    let sweep = Sweep::of(&state.scenario, state.view.selection, &state.view.chart).unwrap();
    assert_eq!(sweep.chart.metric, scenario::Metric::Time);
    let line = sweep.series.iter().find(|line| line.current).unwrap();
    places.map(|x| line.values[sweep.xs.iter().position(|&it| it == x).unwrap()].unwrap())
}

#[test]
fn time_is_charted_over_a_stride_a_width_or_an_argument() {
    let [packed, spread] = times_at(&state("y=time&x=stride"), [1, 8]);
    assert!(spread > 4.0 * packed, "{packed} and {spread}");
    let [narrow, wide] = times_at(&state("y=time&x=width"), [4, 16]);
    assert!(wide > 2.0 * narrow, "{narrow} and {wide}");

    // The grid follows its size, as it would in the host code.
    let transpose = crate::kernel(scenario::GALLERY[0].source, "y=time&x=n");
    let [half, whole] = times_at(&transpose, [2048, 4096]);
    assert!((3.0..5.0).contains(&(whole / half)), "{half} and {whole}");
}
