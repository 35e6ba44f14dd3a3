//! A sample of the launch and then the whole of it, run on the main thread in slices, since a
//! worker cannot start in every frame that embeds the page.

use std::cell::RefCell;

use engine::{Budget, Estimate, LaunchCounts};
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use scenario::{Problem, Scenario};
use wasm_bindgen::JsValue;
use web_sys::{MessageChannel, MessagePort};
use yew::prelude::*;

use crate::app::Shared;
use crate::browser::now;

/// Work done with the change itself, which finishes a small launch or gives a first estimate.
const FIRST_SLICE_MS: f64 = 2.0;
/// Later work comes in slices short enough to leave every frame its time.
const SLICE_MS: f64 = 6.0;
/// The rest waits for a drag or a burst of typing to end.
const SETTLE_MS: u32 = 80;
const REPORT_EVERY_MS: f64 = 150.0;
/// Work between looks at the clock, for each millisecond of a slice.
const FUEL_PER_MS: f64 = 200.0;

/// The counts so far. One warp alone is no launch, and has none; nor has a launch whose first
/// blocks are still running.
pub type Launch = Result<Option<Shared<LaunchCounts>>, Problem>;

struct Runner {
    /// The job while it has work left.
    job: Option<Estimate>,
    launch: Launch,
    reported_at: f64,
}

impl Runner {
    fn start(scenario: &Scenario) -> Self {
        let mut runner = Self { job: None, launch: Ok(None), reported_at: f64::NEG_INFINITY };
        if scenario.is_launch() {
            match Estimate::new(scenario, Budget::Patient) {
                Ok(job) => runner.job = Some(job),
                Err(problem) => runner.launch = Err(problem),
            }
        }
        runner.work(FIRST_SLICE_MS);
        if runner.has_nothing_to_show() {
            runner.work(SLICE_MS);
        }
        runner
    }

    fn has_nothing_to_show(&self) -> bool {
        matches!(self.launch, Ok(None))
    }

    /// Works for a slice of time, and says whether there is news.
    fn work(&mut self, milliseconds: f64) -> bool {
        let is_awaited = self.has_nothing_to_show();
        let Some(job) = &mut self.job else { return false };
        let had_sampled = job.has_sampled();
        let end = now() + milliseconds;
        let fuel = (FUEL_PER_MS * milliseconds) as u64;
        let mut finished = job.advance(fuel);
        while finished == Ok(false) && now() < end {
            finished = job.advance(fuel);
        }
        let goes_on = finished == Ok(false);
        let is_urgent = is_awaited || job.has_sampled() != had_sampled;
        if goes_on && !is_urgent && end < self.reported_at + REPORT_EVERY_MS {
            return false;
        }
        self.reported_at = end;
        self.launch = finished.map(|_| job.counts().map(Shared::new));
        if !goes_on {
            self.job = None;
        }
        !self.has_nothing_to_show()
    }
}

/// Runs slices until it is dropped. A message to ourselves yields to the browser without the
/// 4 ms wait of a nested timer.
struct Pump {
    inbox: MessagePort,
    _start: Timeout,
    _listener: EventListener,
}

impl Pump {
    fn start(runner: Shared<RefCell<Runner>>, redraw: UseForceUpdateHandle) -> Option<Self> {
        let channel = MessageChannel::new().ok()?;
        let inbox = channel.port1();
        let outbox = channel.port2();
        let again = move || _ = outbox.post_message(&JsValue::NULL);
        let start = Timeout::new(SETTLE_MS, again.clone());
        let listener = EventListener::new(&inbox, "message", move |_| {
            let news = runner.borrow_mut().work(SLICE_MS);
            if runner.borrow().job.is_some() {
                again();
            }
            if news {
                redraw.force_update();
            }
        });
        inbox.start();
        Some(Self { inbox, _start: start, _listener: listener })
    }
}

impl Drop for Pump {
    fn drop(&mut self) {
        self.inbox.close();
    }
}

#[hook]
pub fn use_launch(scenario: &Scenario, cancelled: bool) -> Launch {
    let runner = Shared(use_memo(scenario.work(), |work| RefCell::new(Runner::start(work))));
    let redraw = use_force_update();
    use_effect_with((runner.clone(), cancelled), move |(runner, cancelled)| {
        let has_work = !cancelled && runner.borrow().job.is_some();
        let pump = has_work.then(|| Pump::start(runner.clone(), redraw));
        move || drop(pump)
    });
    runner.borrow().launch.clone()
}
