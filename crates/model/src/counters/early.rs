//! The Visual Profiler's counters on 1.x.

use super::table::{Shape::*, *};
use super::{Tool::VisualProfiler, Topic as T};
use crate::{Class, Count::*, Grade::*, source};

#[rustfmt::skip]
pub fn define(table: &mut Table) {
    table.add(Era::new(VisualProfiler, 10, 11, source::CUPTI), &[
        Row(LOADS, T::Transactions, "gld_coherent", "coalesced load transactions", Total(&[(Coherent, 1)], "transactions"), Estimated,
            "Transactions of the half-warps that passed the test. A real card counts only one TPC (2 SMs); this is the whole chip."),
        Row(LOADS, T::Transactions, "gld_incoherent", "uncoalesced load transactions", Total(&[(Incoherent, 1)], "transactions"), Estimated,
            "Transactions of the half-warps that failed the test: one for each active lane. A real card counts only one TPC (2 SMs)."),
        Row(STORES, T::Transactions, "gst_coherent", "coalesced stores", Total(&[(CoherentSectors, 2)], "16-byte units"), Estimated,
            "Stores of the half-warps that passed the test. It steps by 4 for a 64-byte transaction and by 8 for a 128-byte one."),
        Row(STORES, T::Transactions, "gst_incoherent", "uncoalesced stores", Total(&[(Incoherent, 2)], "16-byte units"), Estimated,
            "Stores of the half-warps that failed the test. It steps by 2 for each lane's 32-byte transaction."),
    ]);
    table.add(Era::new(VisualProfiler, 12, 13, source::CUPTI), &[
        Row(GLOBAL, T::Requests, "g{ld|st}_request", "{load|store} requests", Total(&[(Requests, 1)], "requests"), Estimated,
            "Global {load|store} instructions, one for each warp. A real card counts one SM here but one TPC (3 SMs) for transactions, so divide a real ratio of the two by 3."),
        Row(LOADS, T::Transactions, "gld_32b", "32-byte loads", Total(&[(Segments32, 1)], "transactions"), Documented,
            "Load transactions of 32 bytes (not bits). A real card counts only one TPC (3 SMs); this is the whole chip."),
        Row(LOADS, T::Transactions, "gld_64b", "64-byte loads", Total(&[(Segments64, 1)], "transactions"), Documented,
            "Load transactions of 64 bytes (not bits). A real card counts only one TPC (3 SMs)."),
        Row(LOADS, T::Transactions, "gld_128b", "128-byte loads", Total(&[(Segments128, 1)], "transactions"), Documented,
            "Load transactions of 128 bytes (not bits). A real card counts only one TPC (3 SMs)."),
        Row(STORES, T::Transactions, "gst_32b", "32-byte stores", Total(&[(Segments32, 2)], "16-byte units"), Documented,
            "Steps by 2 for each store transaction of 32 bytes. A real card counts only one TPC (3 SMs)."),
        Row(STORES, T::Transactions, "gst_64b", "64-byte stores", Total(&[(Segments64, 4)], "16-byte units"), Documented,
            "Steps by 4 for each store transaction of 64 bytes. A real card counts only one TPC (3 SMs)."),
        Row(STORES, T::Transactions, "gst_128b", "128-byte stores", Total(&[(Segments128, 8)], "16-byte units"), Documented,
            "Steps by 8 for each store transaction of 128 bytes. A real card counts only one TPC (3 SMs)."),
        Row(GLOBAL, T::Throughput, "glob_mem_{read|write}_throughput", "{read|write} throughput",
            Rate(&[(Segments32, 32), (Segments64, 64), (Segments128, 128)]), Estimated,
            "Bytes in all {load|store} transactions over the kernel's time. The real tool multiplies one TPC's counts by the number of TPCs."),
    ]);
    table.add(Era { greyed: true, ..Era::new(VisualProfiler, 12, 13, source::FORUM) }, &[
        Row(LOADS, T::Transactions, "gld_coherent", "all load transactions", Total(&[(Transfers, 1)], "transactions"), Fitted,
            "Greyed out in Visual Profiler 2.3. Older tools count every load transaction here, so worse code shows more “coherent” loads."),
        Row(STORES, T::Transactions, "gst_coherent", "all stores", Total(&[(Sectors, 2)], "16-byte units"), Estimated,
            "Greyed out in Visual Profiler 2.3. Older tools count every store transaction here, in steps of 2, 4 and 8."),
        Row(GLOBAL, T::Transactions, "g{ld|st}_incoherent", "uncoalesced {loads|stores}", Total(&[(Incoherent, 1)], "transactions"), Fitted,
            "Greyed out in Visual Profiler 2.3, and always 0 in older tools: from 1.2 on there is no test to fail, only more or fewer transactions."),
    ]);
    table.add(Era::new(VisualProfiler, 10, 13, source::CUPTI), &[
        Row(&[&[Class::LocalLoad]], T::Transactions, "local_load", "local loads", Total(&[(Transfers, 1)], "transactions"), Estimated,
            "Transactions that load from local memory."),
        Row(&[&[], &[Class::LocalStore]], T::Transactions, "local_store", "local stores", Total(&[(Sectors, 2)], "16-byte units"), Estimated,
            "Stores to local memory, in steps of 2, 4 and 8 for transactions of 32, 64 and 128 bytes."),
        Row(&[&[Class::SharedLoad, Class::SharedStore, Class::SharedAtomic, Class::ConstantLoad]], T::Conflicts, "warp_serialize", "extra passes",
            Total(&[(Conflicts, 1)], "passes"), Estimated,
            "Extra passes for conflicts in shared or constant memory. The name is documented; that it steps once a pass is not."),
    ]);
}
