//! Nsight Compute's metrics, from Volta on.

use super::table::{Shape::*, *};
use super::{Tool::NsightCompute, Topic as T};
use crate::{Count::*, Grade::*, source};

#[rustfmt::skip]
pub fn define(table: &mut Table) {
    table.add(Era::new(NsightCompute, 70, 121, source::H100), &[
        Row(GLOBAL, T::Requests, "l1tex__t_requests_pipe_lsu_mem_global_op_{ld|st}.sum", "{load|store} requests", Total(&[(Requests, 1)], "requests"), Measured,
            "Global {load|store} instructions, one for each warp at any word size."),
        Row(GLOBAL, T::Transactions, "l1tex__t_sectors_pipe_lsu_mem_global_op_{ld|st}.sum", "{load|store} sectors", Total(&[(Sectors, 1)], "sectors"), Measured,
            "The distinct 32-byte sectors of each request, hit or miss."),
        Row(GLOBAL, T::PerRequest, "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_{ld|st}.ratio", "sectors a request",
            PerRequest(&[(Sectors, 1)], "per request"), Measured, "Sectors over requests. A full warp of neighbouring words needs as many as a word has bytes."),
        Row(GLOBAL, T::Efficiency, "smsp__sass_average_data_bytes_per_sector_mem_global_op_{ld|st}.pct", "share of each sector used", Efficiency(Wanted), Measured,
            "Distinct bytes wanted over bytes moved. A broadcast of one float is 12.5%."),
        Row(GLOBAL, T::Lines, "l1tex__t_set_accesses_pipe_lsu_mem_global_op_{ld|st}.sum", "tag look-ups", Total(&[(Transfers, 1)], "lines"), Measured,
            "One for each distinct 128-byte line of each request."),
        Row(GLOBAL, T::L1Hits, "l1tex__t_sectors_pipe_lsu_mem_global_op_{ld|st}_lookup_hit.sum", "L1 hits", Total(&[(L1HitSectors, 1)], "sectors"), Measured,
            "Sectors that {loads|stores} found in L1."),
        Row(GLOBAL, T::L1Misses, "l1tex__t_sectors_pipe_lsu_mem_global_op_{ld|st}_lookup_miss.sum", "L1 misses", Total(&[(L1MissSectors, 1)], "sectors"), Measured,
            "Sectors that {loads|stores} did not find in L1."),
        Row(AT_L2, T::L2, "lts__t_sectors_srcunit_tex_op_{read|write}.sum", "L2 {reads|writes}", Total(&[(L2Sectors, 1)], "sectors"), Measured,
            "Sectors that L1 {reads from|writes through to} L2."),
        Row(AT_L2, T::Lines, "lts__t_requests_srcunit_tex_op_{read|write}.sum", "L2 {read|write} requests", Total(&[(L2Requests, 1)], "lines"), Measured,
            "One for each line in which L1 {reads|writes} any sector of L2."),
        Row(DRAM_READS, T::Dram, "dram__sectors_read.sum", "DRAM reads", Total(&[(DramRead, 1)], "sectors"), Measured,
            "Sectors that L2 reads from DRAM, which it does 64 bytes at a time."),
        Row(DRAM_WRITES, T::Dram, "dram__sectors_write.sum", "DRAM writes", Total(&[(DramWritten, 1)], "sectors"), Estimated,
            "Sectors that L2 must write back to DRAM. A real card may write some of them only after the kernel ends."),
        Row(GLOBAL, T::Throughput, "l1tex__t_bytes_pipe_lsu_mem_global_op_{ld|st}.sum.per_second", "throughput through L1", Rate(&[(Sectors, 32)]), Documented,
            "Bytes that {loads|stores} moved, wanted or not, over the kernel's time. Caches can take it past the card's peak."),
        Row(DRAM_READS, T::DramThroughput, "dram__bytes_read.sum.per_second", "DRAM read throughput", Rate(&[(DramRead, 32)]), Documented,
            "Sectors read from DRAM times 32 bytes, over the kernel's time."),
        Row(DRAM_WRITES, T::DramThroughput, "dram__bytes_write.sum.per_second", "DRAM write throughput", Rate(&[(DramWritten, 32)]), Estimated,
            "Sectors written to DRAM times 32 bytes, over the kernel's time."),
        Row(LOCAL, T::Requests, "l1tex__t_requests_pipe_lsu_mem_local_op_{ld|st}.sum", "local {load|store} requests", Total(&[(Requests, 1)], "requests"), Measured,
            "Local {load|store} requests: one for each 32-bit word of a warp's instruction."),
        Row(LOCAL, T::Transactions, "l1tex__t_sectors_pipe_lsu_mem_local_op_{ld|st}.sum", "local {load|store} sectors", Total(&[(Sectors, 1)], "sectors"), Measured,
            "32-byte sectors that local {loads|stores} move."),
        Row(SHARED, T::Transactions, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{ld|st}.sum", "shared {load|store} passes", Total(&[(Passes, 1)], "passes"), Measured,
            "Passes (wavefronts) that shared {loads|stores} make through the banks."),
        Row(SHARED, T::Conflicts, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{ld|st}.sum", "bank conflicts", Total(&[(Conflicts, 1)], "passes"), Measured,
            "Passes of shared {loads|stores} beyond one for each group of lanes."),
    ]);
    for (sides, grade) in [(REDUCTIONS, Measured), (ATOMICS, Estimated)] {
        table.add(Era::new(NsightCompute, 70, 121, source::H100), &[
            Row(sides, T::Requests, "l1tex__t_requests_pipe_lsu_mem_global_op_{red|atom}.sum", "{reduction|atomic} requests", Total(&[(Requests, 1)], "requests"), grade,
                "Global atomics whose result is {unused|used}, one for each warp."),
            Row(sides, T::Transactions, "l1tex__t_sectors_pipe_lsu_mem_global_op_{red|atom}.sum", "{reduction|atomic} sectors", Total(&[(Sectors, 1)], "sectors"), grade,
                "The distinct sectors of each atomic whose result is {unused|used}."),
        ]);
    }
}
