//! Nsight Compute's metrics, from Volta on.

use super::table::Measure::{Efficiency, PerRequest, Rate, Total};
use super::table::{AT_L2, DRAM_READS, DRAM_WRITES, Era, GLOBAL, LOCAL, Row, SHARED, Sides, Table};
use super::{Tool, Topic};
use crate::{Capability, Class, Count, Grade, SECTOR, source};

/// The DRAM metrics are `dram__sectors_read` on most chips and `dram__sectors_op_read` on those of
/// 12.0. Both are defined everywhere, and NVIDIA's lists pick one, or neither.
const DRAM_INFIXES: [&str; 2] = ["", "op_"];

pub fn define(table: &mut Table) {
    let era = &Era::new(Tool::NsightCompute, Capability(7, 0)..=Capability::NEWEST, source::H100);
    at_l1(table, era);
    at_l2(table, era);
    for infix in DRAM_INFIXES {
        dram_sectors(table, era, infix);
    }
    l1_throughput(table, era);
    for infix in DRAM_INFIXES {
        dram_throughput(table, era, infix);
    }
    local_and_shared(table, era);
    atomics(table, era, Sides { load: &[Class::Reduction], store: &[] }, Grade::Measured);
    atomics(table, era, Sides { load: &[], store: &[Class::Atomic] }, Grade::Estimated);
}

fn at_l1(table: &mut Table, era: &Era) {
    let rows = [
        Row {
            name: "l1tex__t_requests_pipe_lsu_mem_global_op_{ld|st}.sum",
            label: "{load|store} requests",
            sides: GLOBAL,
            topic: Topic::Requests,
            measure: Total(Count::Requests, "requests"),
            grade: Grade::Measured,
            meaning: "Global {load|store} instructions, one for each warp at any word size.",
        },
        Row {
            name: "l1tex__t_sectors_pipe_lsu_mem_global_op_{ld|st}.sum",
            label: "{load|store} sectors",
            sides: GLOBAL,
            topic: Topic::Transactions,
            measure: Total(Count::Sectors, "sectors"),
            grade: Grade::Measured,
            meaning: "The distinct 32-byte sectors of each request, hit or miss.",
        },
        Row {
            name: "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_{ld|st}.ratio",
            label: "sectors per request",
            sides: GLOBAL,
            topic: Topic::PerRequest,
            measure: PerRequest(Count::Sectors),
            grade: Grade::Measured,
            meaning: "Sectors over requests. A full warp of neighbouring words needs as many \
                      sectors as a word has bytes.",
        },
        Row {
            name: "smsp__sass_average_data_bytes_per_sector_mem_global_op_{ld|st}.pct",
            label: "share of each sector used",
            sides: GLOBAL,
            topic: Topic::Efficiency,
            measure: Efficiency(Count::Wanted),
            grade: Grade::Measured,
            meaning: "Distinct bytes wanted over bytes moved. A broadcast of one float reads \
                      12.5%, though no load is cheaper.",
        },
        Row {
            name: "l1tex__t_set_accesses_pipe_lsu_mem_global_op_{ld|st}.sum",
            label: "tag look-ups",
            sides: GLOBAL,
            topic: Topic::Lines,
            measure: Total(Count::Transfers, "lines"),
            grade: Grade::Measured,
            meaning: "One for each distinct 128-byte line of each request.",
        },
        Row {
            name: "l1tex__t_sectors_pipe_lsu_mem_global_op_{ld|st}_lookup_hit.sum",
            label: "L1 hits",
            sides: GLOBAL,
            topic: Topic::L1Hits,
            measure: Total(Count::L1HitSectors, "sectors"),
            grade: Grade::Measured,
            meaning: "Sectors that {loads|stores} found in L1.",
        },
        Row {
            name: "l1tex__t_sectors_pipe_lsu_mem_global_op_{ld|st}_lookup_miss.sum",
            label: "L1 misses",
            sides: GLOBAL,
            topic: Topic::L1Misses,
            measure: Total(Count::L1MissSectors, "sectors"),
            grade: Grade::Measured,
            meaning: "Sectors that {loads|stores} did not find in L1.",
        },
    ];
    table.add(era, &rows);
}

fn at_l2(table: &mut Table, era: &Era) {
    let rows = [
        Row {
            name: "lts__t_sectors_srcunit_tex_op_{read|write}.sum",
            label: "L2 {reads|writes}",
            sides: AT_L2,
            topic: Topic::L2,
            measure: Total(Count::L2Sectors, "sectors"),
            grade: Grade::Measured,
            meaning: "Sectors that L1 {reads from|writes through to} L2.{| A GPU can count fewer \
                      than Warpscope: it merges some stores to parts of one sector.}",
        },
        Row {
            name: "lts__t_requests_srcunit_tex_op_{read|write}.sum",
            label: "L2 {read|write} requests",
            sides: AT_L2,
            topic: Topic::Lines,
            measure: Total(Count::L2Requests, "lines"),
            grade: Grade::Measured,
            meaning: "One for each line in which L1 {reads|writes} any sector of L2.",
        },
    ];
    table.add(era, &rows);
}

fn dram_sectors(table: &mut Table, era: &Era, infix: &str) {
    let rows = [
        Row {
            name: &format!("dram__sectors_{infix}read.sum"),
            label: "DRAM reads",
            sides: DRAM_READS,
            topic: Topic::Dram,
            measure: Total(Count::DramRead, "sectors"),
            grade: Grade::Measured,
            meaning: "Sectors that L2 reads from DRAM, which it does 64 bytes at a time.",
        },
        Row {
            name: &format!("dram__sectors_{infix}write.sum"),
            label: "DRAM writes",
            sides: DRAM_WRITES,
            topic: Topic::Dram,
            measure: Total(Count::DramWritten, "sectors"),
            grade: Grade::Fitted,
            meaning: "Sectors that L2 writes back to DRAM before the kernel ends. The last ones \
                      written are still in L2 then, so a small launch reads 0.",
        },
    ];
    table.add(era, &rows);
}

fn l1_throughput(table: &mut Table, era: &Era) {
    let rows = [Row {
        name: "l1tex__t_bytes_pipe_lsu_mem_global_op_{ld|st}.sum.per_second",
        label: "throughput through L1",
        sides: GLOBAL,
        topic: Topic::Throughput,
        measure: Rate(&[(Count::Sectors, SECTOR)]),
        grade: Grade::Documented,
        meaning: "Bytes that {loads|stores} moved, wanted or not, over the kernel's time. \
                      Caches can take it past the card's peak.",
    }];
    table.add(era, &rows);
}

fn dram_throughput(table: &mut Table, era: &Era, infix: &str) {
    let rows = [
        Row {
            name: &format!("dram__bytes_{infix}read.sum.per_second"),
            label: "DRAM read throughput",
            sides: DRAM_READS,
            topic: Topic::DramThroughput,
            measure: Rate(&[(Count::DramRead, SECTOR)]),
            grade: Grade::Documented,
            meaning: "Sectors read from DRAM times 32 bytes, over the kernel's time.",
        },
        Row {
            name: &format!("dram__bytes_{infix}write.sum.per_second"),
            label: "DRAM write throughput",
            sides: DRAM_WRITES,
            topic: Topic::DramThroughput,
            measure: Rate(&[(Count::DramWritten, SECTOR)]),
            grade: Grade::Fitted,
            meaning: "Sectors written back to DRAM before the kernel ends, times 32 bytes, over \
                      the kernel's time.",
        },
    ];
    table.add(era, &rows);
}

fn local_and_shared(table: &mut Table, era: &Era) {
    let rows = [
        Row {
            name: "l1tex__t_requests_pipe_lsu_mem_local_op_{ld|st}.sum",
            label: "local {load|store} requests",
            sides: LOCAL,
            topic: Topic::Requests,
            measure: Total(Count::Requests, "requests"),
            grade: Grade::Measured,
            meaning: "Local {load|store} requests: one for each 32-bit word of a warp's \
                      instruction.",
        },
        Row {
            name: "l1tex__t_sectors_pipe_lsu_mem_local_op_{ld|st}.sum",
            label: "local {load|store} sectors",
            sides: LOCAL,
            topic: Topic::Transactions,
            measure: Total(Count::Sectors, "sectors"),
            grade: Grade::Measured,
            meaning: "32-byte sectors that local {loads|stores} move.",
        },
        Row {
            name: "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{ld|st}.sum",
            label: "shared {load|store} wavefronts",
            sides: SHARED,
            topic: Topic::Transactions,
            measure: Total(Count::Passes, "wavefronts"),
            grade: Grade::Measured,
            meaning: "Wavefronts of shared {loads|stores}. In one wavefront each bank serves one \
                      word. A launch that fills the GPU can read a few percent more.",
        },
        Row {
            name: "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{ld|st}.sum",
            label: "bank conflicts",
            sides: SHARED,
            topic: Topic::Conflicts,
            measure: Total(Count::Conflicts, "wavefronts"),
            grade: Grade::Measured,
            meaning: "Wavefronts of shared {loads|stores} beyond the fewest that their word size \
                      allows. On a busy GPU the real counter reads more, and is not 0 even for \
                      conflict-free code. To check your code, read “L1 Wavefronts Shared \
                      Excessive” on the Source page.",
        },
    ];
    table.add(era, &rows);
}

/// A reduction takes the load's side of these texts, and an atomic the store's.
fn atomics(table: &mut Table, era: &Era, sides: Sides, grade: Grade) {
    let rows = [
        Row {
            name: "l1tex__t_requests_pipe_lsu_mem_global_op_{red|atom}.sum",
            label: "{reduction|atomic} requests",
            sides,
            topic: Topic::Requests,
            measure: Total(Count::Requests, "requests"),
            grade,
            meaning: "Global atomics whose result is {unused|used}, one for each warp.",
        },
        Row {
            name: "l1tex__t_sectors_pipe_lsu_mem_global_op_{red|atom}.sum",
            label: "{reduction|atomic} sectors",
            sides,
            topic: Topic::Transactions,
            measure: Total(Count::Sectors, "sectors"),
            grade,
            meaning: "The distinct sectors of each atomic whose result is {unused|used}.",
        },
    ];
    table.add(era, &rows);
}
