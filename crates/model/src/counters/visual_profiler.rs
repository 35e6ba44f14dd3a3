//! The Visual Profiler's counters on 1.x.

use super::table::Measure::{Rate, Total, Weighted};
use super::table::{Era, GLOBAL, GLOBAL_LOADS, GLOBAL_STORES, LOCAL, Row, Sides, Table};
use super::{Tool, Topic};
use crate::{Capability, Class, Count, Grade, source};

/// Store counters step once for each 16 bytes, which is twice for each sector.
const STEPS_PER_SECTOR: u64 = 2;

const BANKED_OR_CONSTANT: Sides = Sides::single(&[
    Class::SharedLoad,
    Class::SharedStore,
    Class::SharedAtomic,
    Class::ConstantLoad,
]);

pub fn define(table: &mut Table) {
    let era = |first, last| Era::new(Tool::VisualProfiler, first..=last, source::CUPTI);
    let gt200 = era(Capability(1, 2), Capability(1, 3));
    passed_or_failed(table, &era(Capability(1, 0), Capability(1, 1)));
    by_size(table, &gt200);
    greyed_out(table, &Era { greyed: true, source: source::FORUM, ..gt200 });
    other_spaces(table, &era(Capability(1, 0), Capability(1, 3)));
}

fn passed_or_failed(table: &mut Table, era: &Era) {
    let rows = [
        Row {
            name: "gld_coherent",
            label: "coalesced load transactions",
            sides: GLOBAL_LOADS,
            topic: Topic::Transactions,
            measure: Total(Count::Coherent, "transactions"),
            grade: Grade::Estimated,
            meaning: "Transactions of the half-warps that passed the test. A real card counts \
                      only one TPC (2 SMs); this is the whole chip.",
        },
        Row {
            name: "gld_incoherent",
            label: "uncoalesced load transactions",
            sides: GLOBAL_LOADS,
            topic: Topic::Transactions,
            measure: Total(Count::Incoherent, "transactions"),
            grade: Grade::Estimated,
            meaning: "Transactions of the half-warps that failed the test: one for each active \
                      thread. A real card counts only one TPC (2 SMs); this is the whole chip.",
        },
        Row {
            name: "gst_coherent",
            label: "coalesced stores",
            sides: GLOBAL_STORES,
            topic: Topic::Transactions,
            measure: Weighted(&[(Count::CoherentSectors, STEPS_PER_SECTOR)], "units of 16 bytes"),
            grade: Grade::Estimated,
            meaning: "Stores of the half-warps that passed the test. It steps by 4 for a 64-byte \
                      transaction and by 8 for a 128-byte one.",
        },
        Row {
            name: "gst_incoherent",
            label: "uncoalesced stores",
            sides: GLOBAL_STORES,
            topic: Topic::Transactions,
            measure: Weighted(&[(Count::Incoherent, STEPS_PER_SECTOR)], "units of 16 bytes"),
            grade: Grade::Estimated,
            meaning: "Stores of the half-warps that failed the test. It steps by 2 for each \
                      thread's 32-byte transaction.",
        },
    ];
    table.add(era, &rows);
}

fn by_size(table: &mut Table, era: &Era) {
    let rows = [
        Row {
            name: "g{ld|st}_request",
            label: "{load|store} requests",
            sides: GLOBAL,
            topic: Topic::Requests,
            measure: Total(Count::Requests, "requests"),
            grade: Grade::Estimated,
            meaning: "Global {load|store} instructions, one for each warp. A real card counts one \
                      SM here but one TPC (3 SMs) for transactions, so divide a real ratio of the \
                      two by 3.",
        },
        Row {
            name: "gld_32b",
            label: "32-byte loads",
            sides: GLOBAL_LOADS,
            topic: Topic::Transactions,
            measure: Total(Count::Segments32, "transactions"),
            grade: Grade::Documented,
            meaning: "Load transactions of 32 bytes (not bits). A real card counts only one TPC \
                      (3 SMs); this is the whole chip.",
        },
        Row {
            name: "gld_64b",
            label: "64-byte loads",
            sides: GLOBAL_LOADS,
            topic: Topic::Transactions,
            measure: Total(Count::Segments64, "transactions"),
            grade: Grade::Documented,
            meaning: "Load transactions of 64 bytes (not bits). A real card counts only one TPC \
                      (3 SMs); this is the whole chip.",
        },
        Row {
            name: "gld_128b",
            label: "128-byte loads",
            sides: GLOBAL_LOADS,
            topic: Topic::Transactions,
            measure: Total(Count::Segments128, "transactions"),
            grade: Grade::Documented,
            meaning: "Load transactions of 128 bytes (not bits). A real card counts only one TPC \
                      (3 SMs); this is the whole chip.",
        },
        Row {
            name: "gst_32b",
            label: "32-byte stores",
            sides: GLOBAL_STORES,
            topic: Topic::Transactions,
            measure: Weighted(&[(Count::Segments32, STEPS_PER_SECTOR)], "units of 16 bytes"),
            grade: Grade::Documented,
            meaning: "Steps by 2 for each store transaction of 32 bytes. A real card counts only \
                      one TPC (3 SMs); this is the whole chip.",
        },
        Row {
            name: "gst_64b",
            label: "64-byte stores",
            sides: GLOBAL_STORES,
            topic: Topic::Transactions,
            measure: Weighted(&[(Count::Segments64, 2 * STEPS_PER_SECTOR)], "units of 16 bytes"),
            grade: Grade::Documented,
            meaning: "Steps by 4 for each store transaction of 64 bytes. A real card counts only \
                      one TPC (3 SMs); this is the whole chip.",
        },
        Row {
            name: "gst_128b",
            label: "128-byte stores",
            sides: GLOBAL_STORES,
            topic: Topic::Transactions,
            measure: Weighted(&[(Count::Segments128, 4 * STEPS_PER_SECTOR)], "units of 16 bytes"),
            grade: Grade::Documented,
            meaning: "Steps by 8 for each store transaction of 128 bytes. A real card counts only \
                      one TPC (3 SMs); this is the whole chip.",
        },
        Row {
            name: "glob_mem_{read|write}_throughput",
            label: "{read|write} throughput",
            sides: GLOBAL,
            topic: Topic::Throughput,
            measure: Rate(&[
                (Count::Segments32, 32),
                (Count::Segments64, 64),
                (Count::Segments128, 128),
            ]),
            grade: Grade::Estimated,
            meaning: "Bytes in all {load|store} transactions over the kernel's time, where a GB \
                      is 1,024³ bytes. The real tool multiplies one TPC's counts by the number of \
                      TPCs.",
        },
    ];
    table.add(era, &rows);
}

fn greyed_out(table: &mut Table, era: &Era) {
    let rows = [
        Row {
            name: "gld_coherent",
            label: "all load transactions",
            sides: GLOBAL_LOADS,
            topic: Topic::Transactions,
            measure: Total(Count::Transfers, "transactions"),
            grade: Grade::Fitted,
            meaning: "Greyed out in Visual Profiler 2.3. Older tools count every load transaction \
                      here, so worse code shows more “coherent” loads.",
        },
        Row {
            name: "gst_coherent",
            label: "all stores",
            sides: GLOBAL_STORES,
            topic: Topic::Transactions,
            measure: Weighted(&[(Count::Sectors, STEPS_PER_SECTOR)], "units of 16 bytes"),
            grade: Grade::Estimated,
            meaning: "Greyed out in Visual Profiler 2.3. Older tools count every store \
                      transaction here, in steps of 2, 4 and 8.",
        },
        Row {
            name: "g{ld|st}_incoherent",
            label: "uncoalesced {loads|stores}",
            sides: GLOBAL,
            topic: Topic::Transactions,
            measure: Total(Count::Incoherent, "transactions"),
            grade: Grade::Fitted,
            meaning: "Greyed out in Visual Profiler 2.3, and always 0 in older tools: from 1.2 on \
                      there is no test to fail, only more or fewer transactions.",
        },
    ];
    table.add(era, &rows);
}

fn other_spaces(table: &mut Table, era: &Era) {
    let rows = [
        Row {
            name: "local_load",
            label: "local loads",
            sides: Sides { store: &[], ..LOCAL },
            topic: Topic::Transactions,
            measure: Total(Count::Transfers, "transactions"),
            grade: Grade::Estimated,
            meaning: "Transactions that load from local memory.",
        },
        Row {
            name: "local_store",
            label: "local stores",
            sides: Sides { load: &[], ..LOCAL },
            topic: Topic::Transactions,
            measure: Weighted(&[(Count::Sectors, STEPS_PER_SECTOR)], "units of 16 bytes"),
            grade: Grade::Estimated,
            meaning: "Stores to local memory, in steps of 2, 4 and 8 for transactions of 32, 64 \
                      and 128 bytes.",
        },
        Row {
            name: "warp_serialize",
            label: "extra wavefronts",
            sides: BANKED_OR_CONSTANT,
            topic: Topic::Conflicts,
            measure: Total(Count::Conflicts, "wavefronts"),
            grade: Grade::Estimated,
            meaning: "Extra wavefronts for conflicts in shared or constant memory. The name is \
                      documented; that it steps once for each wavefront is not.",
        },
    ];
    table.add(era, &rows);
}
