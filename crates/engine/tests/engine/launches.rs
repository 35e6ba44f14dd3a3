//! Whole launches: given, implied and unfinished.

use model::{Class, Count};
use warpscope_engine::{Hiding, Job, running, whole_launch};

use crate::{shown, state};

#[test]
fn errors_name_the_thread() {
    let refusal = |link| Job::run(&state(link).scenario).unwrap_err().message;
    assert_eq!(
        refusal("offset=-1"),
        "The index of thread 0 of block 0 is -1, which is before the start of the array."
    );
    assert_eq!(
        refusal("space=shared&gpu=2.0&stride=1024"),
        "The index of thread 12 of block 0 is 12,288, which is past the 48 KB of shared memory \
         that this GPU offers."
    );
    assert!(refusal("gpu=1.3&block=32,32").contains("thread (0, 16) of block 0"));
    let division = refusal("index=64/(100-tid)&guard=tid<=100&grid=4&block=64");
    assert!(division.contains("Thread 36 of block 1"), "{division}");
}

#[test]
fn the_limit_on_a_launch_from_both_sides() {
    let starts =
        |blocks: u64| Job::new(&state(&format!("grid={blocks}&block=1024")).scenario).is_ok();
    assert!(starts(1 << 20) && !starts((1 << 20) + 1));
}

#[test]
fn an_unfinished_launch_is_an_estimate() {
    let scenario = state("stride=2&grid=1000&block=256").scenario;
    let mut job = Job::new(&scenario).unwrap();
    assert!(!job.advance(400).unwrap());
    let early = job.counts();
    let exact = Job::run(&scenario).unwrap();
    assert!(!early.exact && exact.exact && early.done < 0.1);
    assert_eq!(early.totals, exact.totals);
}

#[test]
fn a_cache_forgets_what_does_not_fit() {
    // One block goes over the same array again and again, and a GTX 480 has 16 KB of L1 for each
    // SM.
    let hits = |floats: u32| {
        let index = format!("(blockIdx.x/15*1024+threadIdx.x)%25{floats}");
        let scenario = state(&format!("gpu=2.0&index={index}&grid=960&block=1024")).scenario;
        Job::run(&scenario).unwrap().totals[Class::GlobalLoad].per_request(Count::L1HitLines)
    };
    assert!(hits(2048) > 0.95 && hits(16384) < 0.05, "{} {}", hits(2048), hits(16384));
}

#[test]
fn a_supplied_launch_runs_or_is_absent() {
    let patterns = [
        "stride=1",
        "stride=100",
        "stride=-3",
        "index=31 - tid",
        "index=300 - tid",
        "index=64 / (5000 - tid)",
        "index=tid / 8",
    ];
    for space in ["global", "shared", "local", "constant"] {
        for gpu in ["1.0", "2.0", "9.0"] {
            for pattern in patterns {
                let link = format!("gpu={gpu}&space={space}&{pattern}&stage=caches");
                let state = state(&link);
                // It would panic on a launch that fails.
                let (scene, _) = shown(&state);
                assert_eq!(scene.walk.is_some(), matches!(space, "global" | "local"), "{link}");
                if let Some(launch) = whole_launch(&state.scenario) {
                    let mut stream = warpscope_engine::Stream::of(&launch).unwrap();
                    assert_eq!(stream.advance(u64::MAX, |_, _| {}), Ok(true), "{link}");
                }
            }
        }
    }
}

#[test]
fn the_caches_get_the_largest_launch_that_runs() {
    let warps = |link: &str| running(&state(&format!("{link}&stage=caches"))).shape().warps();
    let links = ["stride=2", "index=300 - tid", "index=31 - tid", "space=local", "space=shared"];
    assert_eq!(links.map(warps), [4096, 8, 1, 4, 1]);
    assert_eq!(warps("grid=4"), 4, "a typed launch stays");
    assert!(!running(&state("stride=2")).is_launch());
}

#[test]
fn the_walk_through_the_caches_follows_only_warps_at_work() {
    let blocks = |link| {
        let walk = shown(&state(link)).0.walk.unwrap();
        walk.warps.iter().map(|visit| visit.place.block).collect::<Vec<_>>()
    };
    assert_eq!(blocks("guard=threadIdx.x < 64&grid=3&block=128&stage=caches"), [0, 0, 1, 1, 2, 2]);
    assert_eq!(blocks("guard=0&stage=caches"), [0; 0]);
}

#[test]
fn enough_warps_is_the_first_count_with_no_idle_cycle() {
    for gpu in ["1.3", "7.0", "8.0", "9.0"] {
        let one = Hiding::of(&state(&format!("gpu={gpu}")).scenario).unwrap();
        assert_eq!(Hiding { warps: one.enough(), ..one }.busy(), 100.0);
        assert!(Hiding { warps: one.enough() - 1, ..one }.busy() < 100.0);
    }
}

#[test]
fn more_warps_fill_the_gaps_but_do_not_shorten_the_wait() {
    let hiding = |link| Hiding::of(&state(link).scenario);
    let one = hiding("gpu=9.0").unwrap();
    let four = hiding("gpu=9.0&block=128").unwrap();
    assert_eq!((one.wait, four.wait), (676, 676));
    assert_eq!(four.busy(), 4.0 * one.busy());
    assert_eq!(hiding("gpu=6.1"), None, "nobody has timed its DRAM");
}
