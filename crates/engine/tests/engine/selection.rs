//! Which request the picture shows.

use model::{Count, Place, Space};
use warpscope_engine::{
    Finding, Findings, Outcome, Quality, WarpTrace, array_address, with_lane_at,
};

use crate::{kernel, shown, state};

const DOUBLING: &str = "__global__ void k(float *in, float *out) {
    int t = threadIdx.x; float acc = 0;
    for (int s = 1; s <= 32; s *= 2) acc += in[t * s];
    out[t] = acc;
}";

#[test]
fn a_finding_shows_the_iteration_that_costs() {
    let state = kernel(DOUBLING, "block=64&grid=2");
    let (scene, counts) = shown(&state);
    let findings = Findings::of(&state.scenario, &counts).unwrap();
    let picked = WarpTrace::of(&state.scenario, findings.worst_first()[0].selection()).unwrap();
    assert_eq!(picked.requests.position.iteration, 3);
    assert_eq!(picked.trace.tally()[Count::Sectors], 32);
    assert_eq!(scene.warp, picked, "a kernel opens on its worst finding");
}

#[test]
fn a_finding_shows_the_warp_that_costs_across_barriers() {
    let source = "__global__ void k(float *a) {
        for (int i = 0; i < 4; i++) {
            int step = blockIdx.x == 2 && threadIdx.x >= 64 && i == 1 ? 8 : 1;
            a[threadIdx.x * step + i * 4096] = 0;
            __syncthreads();
        }
    }";
    let position = shown(&kernel(source, "grid=4&block=128")).0.warp.requests.position;
    assert_eq!((position.place, position.iteration), (Place { block: 2, warp: 2 }, 1));
}

#[test]
fn every_finding_of_the_gallery_shows_its_costliest_request() {
    for example in scenario::GALLERY {
        let few_blocks = Some([4, 2, 1]);
        let state =
            scenario::Scenario { grid: few_blocks, ..example.on(&Default::default()) }.into();
        let (scene, counts) = shown(&state);
        assert!(!scene.warp.requests.is_idle(), "{}", example.title);
        let findings = Findings::of(&scene.scenario, &counts).unwrap();
        let is_wasteful =
            |it: &&Finding| it.cost().is_some_and(|it| it.quality() == Quality::Wasteful);
        for finding in findings.all.iter().filter(is_wasteful) {
            let warp = WarpTrace::of(&scene.scenario, finding.selection()).unwrap();
            assert!(warp.cost().times_ideal() > 1.0, "{}: {}", example.title, finding.site.text);
        }
    }
}

#[test]
fn an_open_choice_never_falls_on_an_idle_warp() {
    let late = state("guard=tid >= 200&grid=4&block=128");
    let expected = Place { block: 1, warp: 2 };
    assert_eq!(shown(&late).0.warp.requests.position.place, expected);
    let uncounted = WarpTrace::of(&late.scenario, late.view.selection).unwrap();
    assert_eq!(uncounted.requests.position.place, expected);

    let in_block = state("guard=threadIdx.x > 70&grid=4&block=128&blockid=3");
    assert_eq!(shown(&in_block).0.warp.requests.position.place, Place { block: 3, warp: 2 });
    let guarded = "__global__ void k(int *a) { if (blockIdx.x > 4) a[threadIdx.x] = 0; }";
    let position = shown(&kernel(guarded, "grid=8&site=1")).0.warp.requests.position;
    assert_eq!(position.place.block, 5);
}

#[test]
fn an_idle_warp_can_still_be_chosen() {
    let (scene, _) = shown(&state("guard=tid >= 200&grid=4&block=128&blockid=0&warp=0"));
    assert_eq!(Outcome::of(&scene.warp.trace), Outcome::Idle);
}

#[test]
fn a_request_too_late_to_follow_is_not_called_idle() {
    let source = "__global__ void k(float *in, float *out, int n) {
        float sum = 0;
        for (int i = 0; i < n; i++) sum += in[i];
        out[threadIdx.x] = sum;
    }";
    let reach = |link| shown(&kernel(source, link)).0.warp.requests.out_of_reach;
    assert_eq!([reach("site=2&arg.n=1000"), reach("site=2&arg.n=500000")], [false, true]);
}

#[test]
fn a_thread_lands_on_the_word_that_it_is_dropped_on() {
    for space in ["global", "shared", "local", "constant"] {
        let scenario = state(&format!("space={space}&index=tid / 8")).scenario;
        let space: Space = scenario.access().unwrap().space;
        // Lane 5's own place in the second row of the picture.
        let pictured = 128 + 5 * 4;
        let moved = with_lane_at(&scenario, Place::default(), 5, array_address(space, pictured));
        let warp = WarpTrace::of(&moved.unwrap(), Default::default()).unwrap();
        assert_eq!(warp.trace.served[0].request.addresses[5], pictured, "{space:?}");
    }
}

#[test]
fn a_slow_kernel_opens_on_the_access_that_loses_the_most_time() {
    // The load has far more sectors in excess, but L1 serves them.
    let source = "__global__ void k(float *a, float *sum) {
        float *field = a + 4 * (blockIdx.x * blockDim.x + threadIdx.x);
        atomicAdd(sum, field[0] + field[1] + field[2] + field[3]);
    }";
    let state = kernel(source, "grid=65536&block=256");
    let counts = warpscope_engine::estimate(&state.scenario).unwrap();
    let findings = Findings::of(&state.scenario, &counts).unwrap();
    let blamed = findings.worst_first()[0];
    assert!(blamed.site.text.starts_with("atomicAdd"));
    let selection = warpscope_engine::Viewpoint::of(&state, Some(&counts)).selection;
    assert_eq!(selection, blamed.selection());
}
