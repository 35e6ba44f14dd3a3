//! 1.2 and 1.3: for each half-warp, pick a segment, gather its lanes, shrink it and issue it, until no lane waits.

use super::busy_groups;
use crate::plan::{Footprint, Plan};
use crate::{Count, Event, LINE, Lanes, Request, SECTOR, Transfer, each_lane};

pub fn serve(request: &Request, plan: &mut Plan) {
    let segment_bytes = (SECTOR * u64::from(request.instruction.width)).min(LINE);
    for (_, mut waiting) in busy_groups(request, 16) {
        let half = Footprint::of(request, waiting);
        plan.ideal(half.wanted, SECTOR);
        // A footprint's lines come in the order of their lowest lanes, so the search for one rarely goes far.
        let mut lines = &half.lines[..];
        while waiting != 0 {
            let lowest = waiting.trailing_zeros() as usize;
            let mut segment = Transfer::segment(request.addresses[lowest], segment_bytes, 1 << lowest);
            plan.note(segment.lanes, Event::Pick(segment));

            while lines[0].lanes & waiting == 0 {
                lines = &lines[1..];
            }
            let line = lines.iter().find(|line| line.lanes & segment.lanes != 0).copied().unwrap_or_default();
            let inside = each_lane(line.lanes).filter(|&lane| segment.holds(request.addresses[lane]));
            segment.lanes = inside.fold(0, |set: Lanes, lane| set | 1 << lane);
            waiting &= !segment.lanes;
            plan.note(segment.lanes, Event::Gather { segment, waiting });

            let used = line.sectors & segment.sectors;
            while segment.bytes() > SECTOR {
                let half = Transfer::segment(request.addresses[lowest], segment.bytes() / 2, segment.lanes);
                if used & !half.sectors != 0 {
                    break;
                }
                plan.note(segment.lanes, Event::Shrink { from: segment, to: half });
                segment = half;
            }

            plan.tally[match segment.bytes() {
                32 => Count::Segments32,
                64 => Count::Segments64,
                _ => Count::Segments128,
            }] += 1;
            plan.send(segment);
        }
    }
}
