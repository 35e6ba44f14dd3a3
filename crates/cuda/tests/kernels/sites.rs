//! What is assumed of each load and store, and why one is wasteful.

use expect_test::expect;

use crate::View::Sites;
use crate::{check, file, kernel};

#[test]
fn assumptions() {
    check(
        Sites,
        kernel("", "int x = a[t]; out[t] = 1; out[t] = 2;"),
        expect![[r#"
        2 Load a[t] [UnusedLoad]
        2 Store out[t] [Overwritten]
        2 Store out[t] []"#]],
    );
    check(
        Sites,
        kernel("", "__shared__ int s[32]; s[t] = 0;"),
        expect!["2 Store s[t] [UnreadStore]"],
    );
    check(
        Sites,
        kernel("", "int x = a[t] + a[t]; out[t] = x; out[t + 32] = out[t];"),
        expect![[r#"
        2 Load a[t] []
        2 Load a[t] [AlreadyLoaded(Site { text: "a[t]", line: 2 })]
        2 Store out[t] []
        2 Store out[t + 32] []
        2 Load out[t] [JustStored(Site { text: "out[t]", line: 2 })]"#]],
    );
    check(
        Sites,
        kernel("", "v[t].x = 1; v[t].y = 2;"),
        expect![[r#"
        2 Store v[t].x [Widened { bytes: 8 }]
        2 Store v[t].y [SharesInstruction(Site { text: "v[t].x", line: 2 })]"#]],
    );
    check(
        Sites,
        kernel("", "float4 x = v[t]; ((float3*)out)[t] = {x.x, x.y, 0};"),
        expect![[r#"
        2 Load v[t] [Narrowed { bytes: 8, of: 16 }]
        2 Store ((float3*)out)[t] [Split { instructions: 3 }]"#]],
    );
    check(
        Sites,
        kernel("", "int x = a[t]; if (t & 1) out[t] = x;"),
        expect![[r#"
        2 Load a[t] [SunkIntoBranch]
        2 Store out[t] []"#]],
    );
    check(
        Sites,
        kernel("", "if (t & 1) out[t] = 1; else out[t] = 2;"),
        expect![[r#"
        2 Store out[t] [HoistedOutOfBranch]
        2 Store out[t] [SharesInstruction(Site { text: "out[t]", line: 2 })]"#]],
    );
    check(
        Sites,
        kernel("", "int x[4] = {}; x[t & 3] = 1; out[t] = x[0];"),
        expect![[r#"
        2 Store x [Split { instructions: 4 }, InLocalMemory { array: "x" }]
        2 Store x[t & 3] [InLocalMemory { array: "x" }]
        2 Store out[t] []
        2 Load x[0] [InLocalMemory { array: "x" }]"#]],
    );
    check(
        Sites,
        kernel("", "atomicAdd(out, a[t]);"),
        expect![[r#"
        2 Reduction atomicAdd(out, a[t]) []
        2 Load a[t] []"#]],
    );
    check(
        Sites,
        file(
            "__global__ void k(int* __restrict__ o, const int* __restrict__ a, int n) { for \
             (int i = 0; i < n; i++) o[0] += a[i]; }",
        ),
        expect![[r#"
            1 Load o[0] [LoadedOncePerLoop]
            1 Store o[0] [StoredOncePerLoop]
            1 Load a[i] [ReadOnlyPath { array: "a" }]"#]],
    );
}

#[test]
fn two_arms_share_a_store_only_where_they_meet_alone() {
    let arms = "if (a[t] > 0) out[t] = 1; else out[t] = 2;";
    for (shape, stores) in [
        ("ARMS", 1),
        ("if (t < n) { ARMS }", 2),
        ("if (t >= n) return; ARMS", 2),
        ("if (t >= n) return; ARMS v[t].x = 0;", 2),
        ("if (t < n) { ARMS } v[t].x = 0;", 3),
        ("if (t < n) v[t].x = 0; else { ARMS }", 3),
        ("if (t < n) out[t] = 3; else ARMS", 3),
        ("if (t < n) { ARMS __syncthreads(); }", 1),
        ("float x = 0; if (t < n) { ARMS x = t * 3; } v[t].x = x;", 2),
        ("for (; t < n; t += blockDim.x) { ARMS }", 1),
        ("for (; t < n; t += blockDim.x) if (v[t].x) { ARMS }", 2),
    ] {
        let body = format!("int n = gridDim.x; {}", shape.replace("ARMS", arms));
        let (program, _) = kernel("", &body).compile().unwrap();
        let issued = program.sites.iter().filter(|site| site.issued && site.op == model::Op::Store);
        assert_eq!(issued.count(), stores, "{shape}");
    }
}
