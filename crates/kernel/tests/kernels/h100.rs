//! Whole launches against Nsight Compute's readings on an H100.

use model::{Class, Counter, Gpu, Machine, Path, Place, Profiler, Shape, Totals};
use serde_json::Value;
use warpscope_kernel::{Diagnostic, Source};

use crate::{Launch, Pairs, TARGET};

fn totals(scenario: &Value, gpu: Gpu) -> Result<Totals, Diagnostic> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
    let pairs = |key: &str| -> Pairs {
        scenario[key].as_object().into_iter().flatten().map(|(name, it)| (name.clone(), text(it))).collect()
    };
    let sizes = |key: &str| [0, 1, 2].map(|axis| scenario[key][axis].as_u64().unwrap_or(1) as u32);
    let template: Vec<String> = scenario["template"].as_array().into_iter().flatten().map(text).collect();
    let source = Source::parse(&text(&scenario["source"]), TARGET.capability);
    let program = source.compile(source.kernel(scenario["kernel"].as_str())?, &template, TARGET)?;
    let launch = Launch {
        program,
        shape: Shape { grid: sizes("grid"), block: sizes("block") },
        args: pairs("args"),
        data: pairs("data"),
    };
    let (mut machine, mut totals) = (Machine::new(gpu), Totals::default());
    launch.run(&mut |issued, request| {
        let class = Class::of(request.instruction, Path::of(gpu, request.instruction));
        machine.issue(Place { block: issued.block, warp: issued.warp }, request, &mut totals[class]);
    })?;
    Ok(totals)
}

/// Every counter that disagrees, one a line.
#[track_caller]
fn check(file: &str, count: usize, expected: &str) {
    let cases = std::fs::read_to_string(format!("{}/../../tests/cases/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    assert_eq!(cases.lines().count(), count);
    let (gpu, mut found) = (Gpu::find("9.0").unwrap(), String::new());
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let name = case["name"].as_str().unwrap();
        let totals = match totals(&case["scenario"], gpu) {
            Ok(totals) => totals,
            Err(error) => {
                found += &format!("{name}: {}\n", crate::show(&error, case["scenario"]["source"].as_str().unwrap()));
                continue;
            }
        };
        for (counter, measured) in case["expect"].as_object().unwrap() {
            let read = Counter::find(counter, gpu, Profiler::default()).unwrap().read(&totals, None).unwrap().value();
            let measured = measured.as_f64().unwrap();
            if (read - measured).abs() > measured * case["tolerance"][counter].as_f64().unwrap_or(0.0) {
                found += &format!("{name}: {counter} {read}, measured {measured}\n");
            }
        }
    }
    assert!(found.trim() == expected.trim(), "{found}");
}

#[test]
fn kernels_in_many_styles() {
    let explained_in_the_docs = "
MatMulKernel: l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum 2350, measured 2000
softmax_rows: l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum 3375, measured 3399
softmax_rows: l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum 1125, measured 1133
bfs_level: l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum 618, measured 634
bfs_level: l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum 445, measured 461";
    check("h100-more-kernels.jsonl", 20, explained_in_the_docs);
}
