//! 1.2 and 1.3: for each half-warp, pick a segment, gather its lanes, shrink it and issue it, until no lane waits.

use super::busy_groups;
use crate::plan::{Footprint, Plan, sector_bit};
use crate::{Count, Event, LINE, Request, SECTOR, Transfer, each_lane, lowest_lane};

pub fn serve(request: &Request, warp: &Footprint, plan: &mut Plan) {
    let width = u64::from(request.instruction.width);
    let segment_bytes = (SECTOR * width).min(LINE);
    let shares_words = warp.wanted < plan.tally[Count::Asked];
    for (_, mut waiting) in busy_groups(request, 16) {
        let asked = u64::from(waiting.count_ones()) * width;
        plan.ideal(if shares_words { Footprint::of(request, waiting).wanted } else { asked }, SECTOR);
        while waiting != 0 {
            let lowest = lowest_lane(waiting);
            let around = |bytes: u64, lanes| Transfer::segment(request.addresses[lowest], bytes, lanes);
            let mut segment = around(segment_bytes, 1 << lowest);
            plan.note(segment.lanes, Event::Pick(segment));

            let mut used = sector_bit(request.addresses[lowest]);
            for lane in each_lane(warp.line_of(lowest).lanes & waiting & !segment.lanes) {
                let inside = sector_bit(request.addresses[lane]) & segment.sectors;
                used |= inside;
                segment.lanes |= u32::from(inside != 0) << lane;
            }
            waiting &= !segment.lanes;
            plan.note(segment.lanes, Event::Gather { segment, waiting });

            let mut bytes = segment_bytes;
            while bytes > SECTOR {
                let half = around(bytes / 2, segment.lanes);
                if used & !half.sectors != 0 {
                    break;
                }
                plan.note(segment.lanes, Event::Shrink { from: segment, to: half });
                (segment, bytes) = (half, bytes / 2);
            }

            plan.tally[match bytes {
                32 => Count::Segments32,
                64 => Count::Segments64,
                _ => Count::Segments128,
            }] += 1;
            plan.send(segment);
        }
    }
}
