//! A kernel's launch, and the other kernels of its file.

use scenario::GALLERY;
use warpscope_engine::{
    BoundKernel, LaunchPart, Measured, Override, Provenance, Quality, Timed, chosen_kernel, survey,
    survey_launches, worst_kernel,
};

use crate::kernel;

const FILE: &str = "
__global__ void init(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void pairs(float *a, int step) { a[threadIdx.x * step] = 1; }
__global__ void column(float *a) { a[threadIdx.x * 64 + blockIdx.x] = 2; }
__global__ void unknown(float *a, int gain) { a[threadIdx.x * gain] = 3; }
int main() {
    float *a;
    init<<<64, 256>>>(a);
    pairs<<<4, 64>>>(a, 2);
    column<<<64, 64>>>(a);
}";

#[test]
fn typed_values_are_told_from_the_host_codes() {
    let bound = BoundKernel::of(&kernel(FILE, "kernel=pairs&grid=8&block=64&arg.step=3").scenario);
    let bound = bound.unwrap();
    let changed = |part, typed: &str, in_code: &str| Override {
        part,
        typed: typed.into(),
        in_code: in_code.into(),
    };
    let step = LaunchPart::Arg("step".into());
    assert_eq!(bound.overrides(), [changed(LaunchPart::Grid, "8", "4"), changed(step, "3", "2")]);
    assert_eq!((bound.shape.grid[0], bound.args.get("step")), (8, Some("3")));

    let untouched = BoundKernel::of(&kernel(FILE, "kernel=pairs").scenario).unwrap();
    assert_eq!(untouched.provenance(&LaunchPart::Grid), Provenance::HostCode);
    let unlaunched = BoundKernel::of(&kernel(FILE, "kernel=unknown").scenario).unwrap();
    assert_eq!(unlaunched.provenance(&LaunchPart::Grid), Provenance::Assumed);
}

#[test]
fn a_file_is_looked_over_with_no_typed_value() {
    let scenario = kernel(FILE, "kernel=pairs&arg.step=1&block=1").scenario;
    let mut kernels = survey(&scenario);
    assert_eq!(
        kernels.pop().map(|it| (it.name, it.glance.quality)),
        Some(("init".into(), Quality::Good))
    );
    assert!(kernels.iter().all(|kernel| kernel.glance.quality == Quality::Wasteful));
}

#[test]
fn the_worst_kernel_is_the_one_that_wastes_most() {
    let scenario = kernel(FILE, "").scenario;
    assert_eq!(chosen_kernel(&scenario).as_deref(), Some("init"));
    assert_eq!(worst_kernel(&scenario).as_deref(), Some("column"));
    let fixed = FILE.replace("* step", "").replace("* gain", "").replace("* 64 + blockIdx.x", "");
    assert_eq!(worst_kernel(&kernel(&fixed, "").scenario), None);
}

const TWICE: &str = "
__global__ void fill(float *a, int n, int step) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i * step] = 0;
}
int main() {
    float *a;
    int n = 1024;
    fill<<<(n + 255) / 256, 256>>>(a, n, 1);
    fill<<<n / 128, 128>>>(a, n, 4);
}";

#[test]
fn the_grid_follows_a_typed_size() {
    let bound = BoundKernel::of(&kernel(TWICE, "arg.n=100000").scenario).unwrap();
    assert_eq!(bound.shape.grid, [391, 1, 1]);
    let in_code: Vec<String> = bound.overrides().into_iter().map(|it| it.in_code).collect();
    assert_eq!(in_code, ["1024"]);
}

#[test]
fn each_launch_can_be_chosen_and_is_looked_over() {
    let second = BoundKernel::of(&kernel(TWICE, "call=2&arg.n=256").scenario).unwrap();
    assert_eq!((second.shape.grid[0], second.args.get("step")), (2, Some("4")));
    let launches = survey_launches(&kernel(TWICE, "").scenario);
    let found: Vec<_> =
        launches.iter().map(|launch| (launch.line, launch.glance.quality)).collect();
    assert_eq!(found, [(10, Quality::Wasteful), (9, Quality::Good)]);
    let refusal = BoundKernel::of(&kernel(TWICE, "call=3").scenario).err().unwrap();
    assert_eq!(refusal.message, "There is no call 3: the host code has 2 launches of fill.");
}

#[test]
fn an_example_has_its_measured_time_only_as_it_was_measured() {
    let measured = |link| Timed::quick(&kernel(GALLERY[0].source, link).scenario).unwrap().measured;
    assert_eq!(measured(""), Some(Measured::OnH100(GALLERY[0].h100_microseconds / 1e6)));
    assert_eq!([measured("gpu=a100"), measured("arg.n=2048")], [None, None]);
    assert_eq!(measured("time=2 ms"), Some(Measured::ByUser(0.002)));
}
