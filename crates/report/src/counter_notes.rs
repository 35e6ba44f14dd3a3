//! What to know before setting the model's counters beside a real profiler's.

use engine::Readings;
use model::{Generation, Gpu, Tool, Topic};
use words::counted;

/// Sentences for the counters that a launch or a warp has at work.
pub fn counter_notes(gpu: Gpu, readings: &Readings) -> Vec<String> {
    let mut notes: Vec<String> = Tool::of(gpu).caveat(gpu).map(str::to_owned).into_iter().collect();
    if !readings.covers_launch() {
        return notes;
    }
    let sms_in_tpc = match gpu.generation() {
        Generation::G80 => Some(2),
        Generation::Gt200 => Some(3),
        _ => None,
    };
    if let Some(sms) = sms_in_tpc {
        let tpcs = counted(gpu.card.sms.div_ceil(sms).into(), "TPC");
        notes.push(format!(
            "These cover the whole chip. A real card counts one TPC of {sms} SMs, and the {} has \
             {tpcs}, so a large launch reads that much less.",
            gpu.card.name
        ));
    }
    let counts_conflicts = readings.headline().iter().any(|it| it.topic == Topic::Conflicts);
    if counts_conflicts && Tool::of(gpu) == Tool::NsightCompute {
        notes.push(
            "On a large launch the real count of bank conflicts can read a little above 0, even \
             where the pattern has none."
                .to_owned(),
        );
    }
    notes
}
