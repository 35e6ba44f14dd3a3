//! nvprof's events and metrics, from Fermi to Volta.

use super::table::{Shape::*, *};
use super::{Profiler, Tool::Nvprof, Topic as T};
use crate::{Count::*, Grade::*, source};

const FERMI_LOADS: Terms = &[(L1HitLines, 1), (L1MissLines, 1), (Uncached, 1)];
const PER_REQUEST: &str = "g{ld|st}_transactions divided by the warps' {load|store} instructions.";

#[rustfmt::skip]
pub fn define(table: &mut Table) {
    let era = |first, last, source| Era::new(Nvprof, first, last, source);
    table.add(era(20, 37, source::CUPTI), &[
        Row(GLOBAL, T::Requests, "g{ld|st}_request", "{load|store} requests", Total(&[(Requests, 1)], "requests"), Documented,
            "Global {load|store} instructions, one for each warp."),
        Row(LOADS, T::Transactions, "gld_transactions", "load transactions", Total(FERMI_LOADS, "transactions"), Fitted,
            "One for each 128-byte line that each part of the warp touches, whether it moves the line or only some sectors of it."),
        Row(STORES, T::Transactions, "gst_transactions", "store transactions", Total(&[(Transfers, 1)], "transactions"), Fitted,
            "One for each 128-byte line that each part of the warp touches, carrying 1 to 4 sectors."),
        Row(GLOBAL, T::PerRequest, "g{ld|st}_transactions_per_request", "transactions a request", PerRequest(&[(Transfers, 1)], "per request"), Fitted, PER_REQUEST),
        Row(GLOBAL, T::Efficiency, "g{ld|st}_efficiency", "{load|store} efficiency", Efficiency(Asked), Fitted,
            "Bytes asked for, every lane counted, over bytes moved. A broadcast exceeds 100%."),
        Row(LOADS, T::L1Hits, "l1_global_load_hit", "L1 hits", Total(&[(L1HitLines, 1)], "lines"), Documented, "128-byte lines that global loads found in L1."),
        Row(LOADS, T::L1Misses, "l1_global_load_miss", "L1 misses", Total(&[(L1MissLines, 1)], "lines"), Documented,
            "128-byte lines that global loads had to bring into L1."),
        Row(GLOBAL, T::Lines, "{uncached_global_load|global_store}_transaction", "{loads that skip L1|stores to L2}", Total(&[(Uncached, 1)], "transactions"), Fitted,
            "One for each line that each part of the warp {loads past L1|stores to}, carrying 32 to 128 bytes."),
        Row(AT_L2, T::L2, "l2_{read|write}_transactions", "L2 {reads|writes}", Total(&[(L2Sectors, 1)], "sectors"), Documented,
            "32-byte sectors {read from|written to} L2."),
        Row(LOCAL, T::Requests, "local_{load|store}", "local {load|store} requests", Total(&[(Requests, 1)], "requests"), Documented,
            "Local {load|store} instructions, one for each warp."),
        Row(LOCAL, T::Transactions, "local_{load|store}_transactions", "local {load|store} transactions", Total(&[(Transfers, 1)], "lines"), Estimated,
            "128-byte lines that local {loads|stores} touch."),
    ]);
    table.add(era(20, 21, source::GUIDE_4), &[
        Row(BANKED, T::Conflicts, "l1_shared_bank_conflict", "bank conflicts", Total(&[(Conflicts, 1)], "passes"), Documented,
            "Passes through shared memory beyond the first of each group of lanes."),
    ]);
    table.add(era(30, 37, source::CUPTI), &[
        Row(GLOBAL, T::Lines, "global_{ld|st}_mem_divergence_replays", "replays", Total(&[(Replays, 1)], "replays"), Documented,
            "Times that a {load|store} is issued again: one for each line after its first."),
        Row(SHARED, T::Conflicts, "shared_{load|store}_replay", "bank conflicts", Total(&[(Conflicts, 1)], "passes"), Estimated,
            "Times that a shared {load|store} is issued again because lanes want different words of one bank."),
    ]);
    table.add(era(32, 37, source::CUPTI), &[
        Row(READ_ONLY, T::L2, "nc_l2_read_transactions", "L2 reads by the read-only cache", Total(&[(L2Sectors, 1)], "sectors"), Estimated,
            "Sectors that the read-only cache reads from L2. Loads through __ldg are counted here, and not by the gld counters."),
        Row(READ_ONLY, T::Efficiency, "nc_gld_efficiency", "read-only load efficiency", Efficiency(Asked), Estimated,
            "Bytes asked for through the read-only cache, every lane counted, over bytes moved."),
        Row(READ_ONLY, T::Throughput, "nc_gld_throughput", "read-only load throughput", Rate(&[(Sectors, 32)]), Estimated,
            "Bytes through the read-only cache over the kernel's time."),
    ]);
    table.add(Era { profiler: Some(Profiler::Nvprof8), ..era(50, 62, source::FORUM) }, &[
        Row(LOADS, T::Transactions, "gld_transactions", "sectors, quad by quad", Total(&[(QuadSectors, 1)], "transactions"), Fitted,
            "The distinct sectors of each quad of lanes, summed. Two quads that share a sector count it twice, though it moves once."),
        Row(LOADS, T::PerRequest, "gld_transactions_per_request", "transactions a request", PerRequest(&[(QuadSectors, 1)], "per request"), Fitted, PER_REQUEST),
    ]);
    let ten = Era { profiler: Some(Profiler::Nvprof10), ..era(50, 62, source::PUBLISHED) };
    table.add(ten, &[
        Row(LOADS, T::Requests, "global_load_requests", "octets that load", Total(&[(Octets, 1)], "octets"), Fitted,
            "Octets of lanes with an active lane: 4 for a full warp."),
    ]);
    table.add(Era { per_launch: 2, ..ten }, &[
        Row(LOADS, T::Transactions, "gld_transactions", "octets × word bytes, + 2", Total(&[(OctetBytes, 1)], "transactions"), Fitted,
            "Active octets times the word's bytes, plus 2 a launch. It ignores the addresses, so it says nothing about coalescing: read gld_efficiency or l2_tex_read_transactions."),
        Row(LOADS, T::PerRequest, "gld_transactions_per_request", "transactions a request", PerRequest(&[(OctetBytes, 1)], "per request"), Fitted, PER_REQUEST),
    ]);
    table.add(era(50, 62, source::PUBLISHED), &[
        Row(STORES, T::Transactions, "gst_transactions", "store sectors", Total(&[(Sectors, 1)], "sectors"), Fitted,
            "The distinct sectors of each octet, except those that the octet just before it touched too."),
        Row(STORES, T::PerRequest, "gst_transactions_per_request", "sectors a request", PerRequest(&[(Sectors, 1)], "per request"), Fitted, PER_REQUEST),
    ]);
    table.add(era(70, 72, source::TRANSITION), &[
        Row(GLOBAL, T::Requests, "global_{load|store}_requests", "{load|store} requests", Total(&[(Requests, 1)], "requests"), Documented,
            "Global {load|store} instructions, one for each warp."),
        Row(GLOBAL, T::Transactions, "g{ld|st}_transactions", "{load|store} sectors", Total(&[(Sectors, 1)], "sectors"), Documented,
            "The distinct 32-byte sectors of each request."),
        Row(GLOBAL, T::PerRequest, "g{ld|st}_transactions_per_request", "sectors a request", PerRequest(&[(Sectors, 1)], "per request"), Documented, PER_REQUEST),
    ]);
    for (era, grade, local) in [(era(50, 62, source::PUBLISHED), Fitted, Estimated), (era(70, 72, source::TRANSITION), Documented, Documented)] {
        table.add(era, &[
            Row(GLOBAL, T::Efficiency, "g{ld|st}_efficiency", "{load|store} efficiency", Efficiency(Wanted), grade, "Distinct bytes wanted over bytes moved."),
            Row(AT_L2, T::L2, "l2_tex_{read|write}_transactions", "L2 {reads|writes}", Total(&[(L2Sectors, 1)], "sectors"), grade,
                "32-byte sectors that the L1 and texture unit {reads from|writes to} L2. Every global {load|store} passes through that unit, texture or not."),
            Row(LOCAL, T::Requests, "local_{load|store}_requests", "local {load|store} requests", Total(&[(Requests, 1)], "requests"), local,
                "Local {load|store} requests: one for each 32-bit word of a warp's instruction."),
            Row(LOCAL, T::Transactions, "local_{load|store}_transactions", "local {load|store} sectors", Total(&[(Sectors, 1)], "sectors"), local,
                "32-byte sectors that local {loads|stores} move."),
            Row(SHARED, T::Conflicts, "shared_{ld|st}_bank_conflict", "bank conflicts", Total(&[(Conflicts, 1)], "passes"), Documented,
                "Passes of shared {loads|stores} beyond the fewest that their word size allows."),
        ]);
    }
    table.add(era(20, 72, source::CUPTI), &[
        Row(SHARED, T::Transactions, "shared_{load|store}_transactions", "shared {load|store} passes", Total(&[(Passes, 1)], "passes"), Documented,
            "Passes that shared {loads|stores} make through the banks."),
        Row(DRAM_READS, T::Dram, "dram_read_transactions", "DRAM reads", Total(&[(DramRead, 1)], "sectors"), Documented, "32-byte sectors that L2 reads from DRAM."),
        Row(DRAM_WRITES, T::Dram, "dram_write_transactions", "DRAM writes", Total(&[(DramWritten, 1)], "sectors"), Estimated,
            "Sectors that L2 must write back to DRAM. A real card may write some of them only after the kernel ends."),
        Row(GLOBAL, T::RequestedThroughput, "g{ld|st}_requested_throughput", "throughput asked for", Rate(&[(Asked, 1)]), Documented,
            "Bytes that the program asked to {load|store}, over the kernel's time. Caches can take it past the card's peak."),
        Row(GLOBAL, T::Throughput, "g{ld|st}_throughput", "throughput through L1", Rate(&[(Sectors, 32)]), Documented,
            "Bytes that {loads|stores} moved, wanted or not, over the kernel's time. Caches can take it past the card's peak."),
        Row(DRAM_READS, T::DramThroughput, "dram_read_throughput", "DRAM read throughput", Rate(&[(DramRead, 32)]), Documented,
            "Sectors read from DRAM times 32 bytes (not 128), over the kernel's time."),
        Row(DRAM_WRITES, T::DramThroughput, "dram_write_throughput", "DRAM write throughput", Rate(&[(DramWritten, 32)]), Estimated,
            "Sectors written to DRAM times 32 bytes, over the kernel's time."),
    ]);
}
