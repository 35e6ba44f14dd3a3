//! Samples against whole launches.

use fastrand::Rng;
use model::{Class, Count};
use scenario::Scenario;
use warpscope_engine::{Budget, Estimate, Job, LaunchCounts, estimate};

use crate::kernel;

const TOLERANCE: f64 = 0.02;

/// The sample alone, however small the launch.
#[track_caller]
fn sampled(scenario: &Scenario) -> LaunchCounts {
    let mut estimate = Estimate::new(scenario, Budget::Full).unwrap();
    while !estimate.has_sampled() {
        estimate.advance(1 << 16).unwrap();
    }
    estimate.counts().unwrap()
}

fn launch(body: &str, shape: &str) -> Scenario {
    let source = format!(
        "__global__ void k(const float *a, float *b, int *counter) {{
            __shared__ float tile[1024];
            int x = blockIdx.x * blockDim.x + threadIdx.x;
            int y = blockIdx.y * blockDim.y + threadIdx.y;
            float s = 0;
            {body}
        }}"
    );
    kernel(&source, shape).scenario
}

/// A kernel's body and its launch, of up to a few hundred thousand requests.
fn random_kernel(kind: u32, rng: &mut Rng) -> (String, String) {
    let stride = rng.u32(1..9);
    let line = |blocks: u32, threads: u32| format!("grid={blocks}&block={threads}");
    let square = |n: u32, [w, h]: [u32; 2]| {
        format!("grid={},{}&block={w},{h}", n.div_ceil(w), n.div_ceil(h))
    };
    match kind % 10 {
        0 => {
            let blocks = rng.u32(2000..9000);
            let n = rng.u32(blocks..blocks * 96);
            (format!("if (x < {n}) b[x] = a[x * {stride}];"), line(blocks, 96))
        }
        1 => {
            let n = rng.u32(600..1500);
            (format!("if (x <= y && y < {n}) b[y * {n} + x] = a[x * {n} + y];"), square(n, [16, 8]))
        }
        2 => {
            let body = format!("for (int j = 0; j < x; j++) s += a[j * {stride} + x]; b[x] = s;");
            (body, line(rng.u32(20..50), 64))
        }
        3 => {
            let n = rng.u32(1_000_000..4_000_000);
            let each = format!("for (int j = x; j < {n}; j += gridDim.x * blockDim.x)");
            (format!("{each} b[j] = a[j * {stride} + 1];"), line(rng.u32(1..200), 64))
        }
        4 => {
            let n = rng.u32(300..700);
            let loops = format!("for (int r = 0; r < {n}; r++) for (int j = r; j >= 0; j--)");
            (format!("{loops} s += a[r * {n} + j + x]; b[x] = s;"), line(1, 32))
        }
        5 => {
            let n = rng.u32(5000..20_000);
            let period = rng.choice([2, 3, 4, 8, 16]).unwrap();
            let tail = rng.u32(1..n);
            let inside =
                format!("if (j < {tail}) s += a[j + x]; if (j % {period} == 0) b[j * x] = s;");
            (format!("for (int j = 0; j < {n}; j++) {{ {inside} }}"), line(2, 64))
        }
        6 => {
            let n = rng.u32(150..260);
            let each =
                format!("for (int j = x; j <= y; j++) s += a[y * {n} + j] * a[j * {n} + x];");
            (
                format!("if (x > y || y >= {n}) return; {each} b[y * {n} + x] = s;"),
                square(n, [8, 4]),
            )
        }
        7 => {
            let n = rng.u32(20_000..60_000);
            let inside = format!(
                "tile[threadIdx.x * {stride}] = m + x < {n} ? *p : 0; __syncthreads();
                 s += tile[threadIdx.x]; __syncthreads(); p += 64;"
            );
            let each = format!("for (int m = 0; m < {n}; m += 64) {{ {inside} }}");
            (format!("const float *p = a + x; {each} b[x] = s;"), line(rng.u32(5..30), 64))
        }
        8 => {
            let n = rng.u32(30..90);
            let body =
                "if (blockIdx.y > blockIdx.x) return; b[(blockIdx.z * 999 + y) * 999 + x] = a[x];";
            (body.to_owned(), format!("grid={n},{n},{}&block=32", rng.u32(2..12)))
        }
        _ => {
            // Rows of a triangle, a batch after another.
            let n = rng.u32(200..1100);
            let row = format!("int row = blockIdx.x % {n};");
            let each = "for (int j = threadIdx.x; j <= row; j += 32)";
            (format!("{row} {each} b[blockIdx.x * {n} + j] = a[j];"), line(n * rng.u32(2..12), 32))
        }
    }
}

#[test]
fn requests_sectors_and_wavefronts_are_within_two_percent() {
    let number = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let mut rng = Rng::with_seed(number("WARPSCOPE_SEED", 1).into());
    let mut misses = Vec::new();
    for kind in 0..number("WARPSCOPE_SAMPLES", 30) {
        let (body, shape) = random_kernel(kind, &mut rng);
        let scenario = launch(&body, &shape);
        let exact = Job::run(&scenario).unwrap();
        let sample = sampled(&scenario);
        for class in Class::ALL {
            for count in [Count::Requests, Count::Sectors, Count::Passes] {
                let whole = exact.totals[class][count] as f64;
                let scaled = sample.totals[class][count] as f64;
                if (scaled - whole).abs() > TOLERANCE * whole {
                    misses
                        .push(format!("{shape} {body}: {class:?} {count:?} {scaled} for {whole}"));
                }
            }
        }
    }
    assert_eq!(misses, [""; 0]);
}

#[test]
fn a_billion_iterations_take_a_few_hundred() {
    let body = "for (int j = 0; j < 1000000000; j++) s += a[j]; b[0] = s;";
    let counts = estimate(&launch(body, "grid=1&block=1")).unwrap();
    assert_eq!(counts.totals[Class::GlobalLoad][Count::Requests], 1_000_000_000);
    assert!(!counts.exact && counts.is_final && counts.done < 1e-6);
}

#[test]
fn a_small_launch_is_counted_in_full() {
    let scenario =
        launch("for (int j = 0; j < x; j++) s += a[j * 3]; b[x] = s;", "grid=9&block=64");
    let counts = estimate(&scenario).unwrap();
    assert!(counts.exact && counts.load.is_some());
    assert_eq!(counts.totals, Job::run(&scenario).unwrap().totals);
}

#[test]
fn loops_that_cannot_be_shortened_run_in_full() {
    for body in [
        // The step grows.
        "for (int j = 0, d = 0; j < 4000000; j += ++d) s += a[j]; b[x] = s;",
        // A later loop needs what this one counts.
        "int n = 0; for (int j = 0; j < 5000; j++) { s += a[j]; n += j % 7 == 0; }
         for (int j = 0; j < n; j++) b[j] = s;",
        // The first block takes all the work.
        "for (int j; (j = atomicAdd(counter, 1)) < 90000;) b[j] = 0;",
    ] {
        let scenario = launch(body, "grid=40&block=32&data.counter=0");
        let requests = |counts: LaunchCounts| counts.totals.off_chip()[Count::Requests];
        assert_eq!(requests(sampled(&scenario)), requests(Job::run(&scenario).unwrap()), "{body}");
    }
}

#[test]
fn a_fault_is_the_one_that_the_whole_launch_meets_first() {
    let scenario = launch("tile[x] = a[x]; __syncthreads(); b[x] = tile[1];", "grid=9000&block=64");
    assert_eq!(estimate(&scenario).unwrap_err(), Job::run(&scenario).unwrap_err());
}

#[test]
fn data_that_many_blocks_read_comes_from_dram_once() {
    let body = "for (int j = 0; j < 2048; j++) s += a[y * 2048 + j] * a[j * 2048 + x];
                b[y * 2048 + x] = s;";
    let counts = estimate(&launch(body, "grid=64,256&block=32,8")).unwrap();
    let matrix = 2048 * 2048 * 4 / model::SECTOR;
    assert_eq!(counts.totals.off_chip()[Count::DramRead].next_multiple_of(4), matrix);
}

#[test]
fn a_launch_too_large_to_count_is_sampled_until_its_totals_would_overflow() {
    let wide = launch("b[blockIdx.x * 1024L + threadIdx.x] = 0;", "grid=8000000&block=1024");
    assert!(Job::new(&wide).is_err());
    assert_eq!(estimate(&wide).unwrap().totals[Class::GlobalStore][Count::Requests], 256_000_000);

    let each = "for (int j = 0; j < 2000000000; j++)";
    let endless = launch(&format!("{each} {each} {each} s += a[j]; b[x] = s;"), "grid=9&block=32");
    assert!(estimate(&endless).unwrap_err().message.contains("too many to add up"));
}
