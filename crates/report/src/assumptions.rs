//! What the compiler is assumed to do with a load or store.

use cuda::{Assumption, Earlier};
use engine::Finding;
use model::{Form, Instruction, Space};

/// A sentence for each assumption.
pub fn assumptions(finding: &Finding) -> Vec<String> {
    finding.site.assumptions.iter().map(sentence).chain(whole_cast(finding)).collect()
}

/// A cast to a wider type asks for one instruction, and a compiler may not grant it.
fn whole_cast(finding: &Finding) -> Option<String> {
    let site = &finding.site;
    let Instruction { width, form, space, .. } =
        finding.counts.as_ref()?.costliest_request.instruction;
    let is_widened = site.assumptions.iter().any(|it| matches!(it, Assumption::Widened { .. }));
    let is_cast = u64::from(width) > site.element_size && !is_widened && site.parts == 1;
    (is_cast && space == Space::Global && form == Form::Plain && !site.moves_fragment).then(|| {
        format!(
            "The cast stays one {width}-byte instruction. Some releases of nvcc are reported to \
             split such an access, which adds sectors."
        )
    })
}

fn sentence(assumption: &Assumption) -> String {
    match assumption {
        Assumption::UnusedLoad => "Not issued: nothing uses its value.".into(),
        Assumption::UnreadStore => "Not issued: nothing reads what it stores.".into(),
        Assumption::Overwritten => "Not issued: a later store overwrites it.".into(),
        Assumption::AlreadyLoaded(from) => format!(
            "Not loaded again: the value is in a register from {}, and no store between may \
             alias it.",
            earlier(from)
        ),
        Assumption::JustStored(by) => {
            format!("Not loaded: the value was just stored by {}.", earlier(by))
        }
        Assumption::SharesInstruction(with) => {
            format!("Shares one instruction with {}.", earlier(with))
        }
        Assumption::Split { instructions } => {
            format!("Takes {instructions} instructions, as wide as its alignment allows.")
        }
        Assumption::Narrowed { bytes, of } => {
            format!("Narrowed to {bytes} of its {of} bytes: the other fields are not used.")
        }
        Assumption::Widened { bytes } => {
            format!("Widened to {bytes} bytes, to take in its neighbours.")
        }
        Assumption::LoadedOncePerLoop => {
            "Loaded once for the whole loop: its address is the same in each iteration, and its \
             value stays in a register."
                .into()
        }
        Assumption::StoredOncePerLoop => {
            "Stored once for the whole loop: nothing in the loop may alias it.".into()
        }
        Assumption::SunkIntoBranch => {
            "Moved into the branch that uses its value, so only those threads load.".into()
        }
        Assumption::HoistedOutOfBranch => {
            "Issued once for both sides of the branch, which use the same address.".into()
        }
        Assumption::ReadOnlyPath { array } => {
            format!(
                "Takes the read-only path, since `{array}` is `__restrict__` and never written."
            )
        }
        Assumption::InLocalMemory { array } => format!(
            "`{array}` is taken to be in local memory, since an index into it is not a constant."
        ),
        Assumption::SeparateRows { table } => {
            format!("Each pointer in `{table}` is taken to lead to an allocation of its own.")
        }
        Assumption::NotCounted => {
            "Not counted: this call uses memory in a way that is not modelled.".into()
        }
    }
}

fn earlier(access: &Earlier) -> String {
    match access {
        Earlier::Iteration => "an earlier iteration".into(),
        Earlier::Site { text, line } => format!("`{text}` on line {line}"),
    }
}

#[cfg(test)]
mod tests {
    use cuda::{Assumption, Earlier};
    use expect_test::expect;

    #[test]
    fn each_assumption_has_its_sentence() {
        let site = || Earlier::Site { text: "a[i]".into(), line: 3 };
        let all = [
            Assumption::UnusedLoad,
            Assumption::UnreadStore,
            Assumption::Overwritten,
            Assumption::AlreadyLoaded(Earlier::Iteration),
            Assumption::JustStored(site()),
            Assumption::SharesInstruction(site()),
            Assumption::Split { instructions: 3 },
            Assumption::Narrowed { bytes: 8, of: 16 },
            Assumption::Widened { bytes: 16 },
            Assumption::LoadedOncePerLoop,
            Assumption::StoredOncePerLoop,
            Assumption::SunkIntoBranch,
            Assumption::HoistedOutOfBranch,
            Assumption::ReadOnlyPath { array: "in".into() },
            Assumption::InLocalMemory { array: "counts".into() },
            Assumption::SeparateRows { table: "rows".into() },
            Assumption::NotCounted,
        ];
        expect![[r#"
            Not issued: nothing uses its value.
            Not issued: nothing reads what it stores.
            Not issued: a later store overwrites it.
            Not loaded again: the value is in a register from an earlier iteration, and no store between may alias it.
            Not loaded: the value was just stored by `a[i]` on line 3.
            Shares one instruction with `a[i]` on line 3.
            Takes 3 instructions, as wide as its alignment allows.
            Narrowed to 8 of its 16 bytes: the other fields are not used.
            Widened to 16 bytes, to take in its neighbours.
            Loaded once for the whole loop: its address is the same in each iteration, and its value stays in a register.
            Stored once for the whole loop: nothing in the loop may alias it.
            Moved into the branch that uses its value, so only those threads load.
            Issued once for both sides of the branch, which use the same address.
            Takes the read-only path, since `in` is `__restrict__` and never written.
            `counts` is taken to be in local memory, since an index into it is not a constant.
            Each pointer in `rows` is taken to lead to an allocation of its own.
            Not counted: this call uses memory in a way that is not modelled."#]].assert_eq(&all.map(|it| super::sentence(&it)).join("\n"));
    }
}
