//! Who is blamed for lost time, and for how much.

use model::{Gpu, Grade, Limit, OccupancyLimit};
use scenario::{Scenario, State};
use warpscope_engine::{Time, estimate};

use crate::{kernel, state};

#[track_caller]
fn time_of(State { scenario, .. }: State) -> Time {
    Time::of(&scenario, &estimate(&scenario).unwrap()).unwrap()
}

#[track_caller]
fn time(body: &str, link: &str) -> Time {
    let source = format!(
        "struct Item {{ float x, y, z, w; }};
        __global__ void k(const float *a, float *b, const Item *items, int n) {{
            int x = blockIdx.x * blockDim.x + threadIdx.x;
            int y = blockIdx.y * blockDim.y + threadIdx.y;
            {body}
        }}"
    );
    time_of(kernel(&source, link))
}

fn gain(time: &Time) -> f64 {
    time.seconds / time.ideal_seconds
}

#[test]
fn a_strided_store_takes_the_blame_for_a_transpose() {
    let time = time("b[x * 8192 + y] = a[y * 8192 + x];", "grid=256,1024&block=32,8");
    let [store, load] = [0, 1].map(|site| time.site(site).unwrap());
    assert_eq!((time.limit, time.bar(Limit::L2).culprit), (Limit::L2, Some(0)));
    assert!(store.share > 0.99 && store.seconds_if_ideal < time.seconds / 4.0);
    assert_eq!(load.seconds_if_ideal, time.seconds);
}

#[test]
fn a_struct_costs_time_only_if_fields_go_unread() {
    let shape = "grid=65536&block=256";
    assert!(gain(&time("Item it = items[x]; b[x] = it.x + it.y + it.z + it.w;", shape)) < 1.02);
    assert!(gain(&time("b[x] = items[x].x;", shape)) > 1.8);
}

#[test]
fn small_blocks_and_few_blocks_are_the_fault_of_the_shape() {
    let small = time("b[x] = a[x];", "grid=1000000&block=8");
    assert_eq!((small.limit, small.occupancy.limit), (Limit::Launch, OccupancyLimit::Blocks));
    let few = time("for (int j = x; j < 8000000; j += 256) b[j] = a[j];", "grid=1&block=256");
    assert_eq!((few.limit, few.occupancy.sms), (Limit::Latency, 1));
    for time in [small, few] {
        assert!(time.shape.share > 0.95 && gain(&time) > 10.0);
    }
}

#[test]
fn atomics_on_one_word_queue() {
    let shape = "grid=4096&block=256";
    let together = time("atomicAdd(b, a[x]);", shape);
    assert_eq!(together.limit, Limit::Atomics);
    assert!(gain(&together) > 100.0 && gain(&time("atomicAdd(b + x, a[x]);", shape)) < 1.01);
}

#[test]
fn arithmetic_that_decides_no_address_takes_time() {
    let body = "float s = a[x]; for (int j = 0; j < n; j++) s = s * s + 1; b[x] = s;";
    let issue =
        |n: u32| time(body, &format!("grid=4096&block=256&arg.n={n}")).bar(Limit::Issue).seconds();
    assert!((9.9..10.1).contains(&(issue(1_000_000) / issue(100_000))));
    let unknown = time(body, "grid=4096&block=256");
    assert_eq!(unknown.evidence.grade, Grade::Estimated, "nobody gave `n`");
}

#[test]
fn an_access_slows_with_its_stride_on_every_gpu() {
    for gpu in model::Capability::all().map(Gpu::from) {
        let seconds = |stride: u32| {
            let link = format!("stride={stride}&grid=30000&block=256");
            let scenario = Scenario { gpu, ..state(&link).scenario };
            let time = time_of(State { scenario, ..State::default() });
            assert_eq!(time.evidence.grade == Grade::Fitted, gpu.is_measured_card());
            time.seconds
        };
        assert!(seconds(16) > 3.0 * seconds(1), "{}", gpu.title());
    }
}

#[test]
fn shares_add_up_and_no_bar_outlasts_the_launch() {
    let body = "__shared__ float tile[1024];
        tile[threadIdx.x * 4] = a[x * 8];
        __syncthreads();
        b[x * 3] = tile[threadIdx.x];";
    let time = time(body, "grid=90000&block=64");
    let shares: f64 = time.sites.iter().flatten().map(|site| site.share).sum();
    assert!((shares + time.shape.share - 1.0).abs() < 1e-9);
    assert!(time.bars.iter().all(|bar| bar.wasted >= 0.0 && bar.seconds() < time.seconds));
    let all_fixed = time.seconds_if_ideal(&[0, 1, 2, 3]);
    assert!(time.ideal_seconds <= all_fixed && all_fixed < time.seconds);
}
