//! The part of `explain` that is about a kernel: its verdict, its time, and each access.

use engine::{Assumption, BoundKernel, Finding, Findings, Fix, LaunchPart, Timed};
use report::{findings, notes, time};
use scenario::{Problem, Scenario};
use words::{capital, duration};

use super::Explanation;

/// The characters in the longest bar.
const BAR_WIDTH: f64 = 36.0;
const LAUNCHES_LISTED: usize = 4;
const NEEDED: &str = "█";
const WASTED: &str = "░";

impl Explanation {
    pub(super) fn kernel(&mut self, scenario: &Scenario, found: &Findings) -> Result<(), Problem> {
        let fixes = engine::fixes(scenario);
        let headline = report::headline(found, fixes.first().map(|fix| fix.speedup));
        self.line(format!("{} on {}", findings::launch(found), scenario.gpu.title()));
        self.line("");
        self.graded(headline.sentence, found.timed.evidence);
        let warnings = found.warnings.iter().skip(usize::from(headline.tells_warning));
        let lines = [headline.detail].into_iter().chain(warnings.map(notes::warning));
        let lines = lines.chain([time::provenance(&found.timed)]);
        self.lines.extend(lines.filter(|line| !line.is_empty()));
        self.bars(&found.timed);
        self.fixes(&fixes);
        self.launch(scenario, found)?;
        for finding in found.worst_first() {
            self.finding(finding, found, &fixes);
        }
        Ok(())
    }

    fn bars(&mut self, timed: &Timed) {
        let shown = time::limits_shown(std::slice::from_ref(timed));
        let names = shown.iter().map(|&limit| time::limit_name(limit).len()).max().unwrap_or(0);
        let longest = timed.time.bar(timed.time.limit).seconds();
        let length = |seconds: f64| (BAR_WIDTH * seconds / longest).round() as usize;
        self.line("");
        for limit in shown {
            let bar = timed.time.bar(limit);
            let needed = length(bar.needed);
            let drawn = NEEDED.repeat(needed) + &WASTED.repeat(length(bar.seconds()) - needed);
            let mut remarks = vec![duration(bar.seconds())];
            if limit == timed.time.limit {
                remarks.push(time::THE_LIMIT.to_owned());
            }
            if let Some(blame) = time::blame(timed, bar).first() {
                remarks.push(format!("{} {blame}", duration(bar.wasted)));
            }
            let name = time::limit_name(limit);
            self.line(format!("  {name:names$} {drawn} {}", remarks.join(", ")));
        }
    }

    fn fixes(&mut self, fixes: &[Fix]) {
        if fixes.iter().any(|fix| fix.change.is_some()) {
            self.paragraph("Fixes, tried in the model. `warpscope fix` prints the patch:");
        } else if !fixes.is_empty() {
            self.paragraph("Advice, tried in the model:");
        }
        for (number, fix) in (1..).zip(fixes) {
            self.line(format!("  {number}. {}", report::fixes::heading(fix)));
            self.line(format!("     {}", report::fixes::why(fix)));
        }
    }

    /// What was run, and the flags that would run something else.
    fn launch(&mut self, scenario: &Scenario, found: &Findings) -> Result<(), Problem> {
        let mut lines: Vec<String> = found.notes.iter().map(notes::note).collect();
        let arguments = BoundKernel::of(scenario)?.whole_arguments();
        if !arguments.is_empty() {
            lines.push(format!("Arguments, for --arg: {}.", report::values(&arguments)));
        }
        if !found.others.is_empty() {
            let others: Vec<String> = found.others.iter().map(notes::other_kernel).collect();
            lines.push(format!("Other kernels, for --kernel: {}.", others.join(", ")));
        }
        if !found.other_launches.is_empty() {
            let worst = found.other_launches.iter().take(LAUNCHES_LISTED);
            let others: Vec<String> = worst.map(notes::other_launch).collect();
            let launches = notes::launches(found);
            lines.push(format!(
                "It has {launches}. The worst others, for --call: {}.",
                others.join(", ")
            ));
        }
        if !lines.is_empty() {
            self.paragraph(lines.join("\n"));
        }
        if !found.assumed.is_empty() {
            self.paragraph("Assumed, since the input does not say. These flags change it:");
        }
        for assumption in &found.assumed {
            let why = report::assumed::why(assumption);
            self.line(format!("  {:24} {why}", flag_for(assumption)));
        }
        Ok(())
    }

    fn finding(&mut self, finding: &Finding, found: &Findings, fixes: &[Fix]) {
        let site = &finding.site;
        let parts = finding.parts.iter().map(|&part| format!(", {}", found.all[part].site.text));
        let texts = site.text.clone() + &parts.collect::<String>();
        self.paragraph(format!("  line {}: {} {texts}", site.line, findings::kind(finding)));
        let badge = capital(&findings::badge(finding));
        let summary = findings::summary(finding, found.timed.exact);
        self.graded(format!("    {badge}. {summary}"), finding.evidence);
        for (label, remark) in findings::remarks(finding, fixes) {
            self.line(format!("    {label}{remark}"));
        }
        for assumption in report::assumptions(finding) {
            self.line(format!("    Assumed: {assumption}"));
        }
    }
}

/// The flag that would give an assumed value.
fn flag_for(assumption: &Assumption) -> String {
    let Assumption { part, value, .. } = assumption;
    let quoted = if value.contains(' ') { format!("'{value}'") } else { value.clone() };
    match part {
        _ if !assumption.can_be_typed() => format!("({}: {value})", part.name()),
        LaunchPart::Grid | LaunchPart::Block => {
            format!("--{} {}", part.name(), value.replace(' ', ""))
        }
        LaunchPart::Template => format!("--template {quoted}"),
        LaunchPart::TemplateArgument(name) => format!("--template ({name} = {value})"),
        LaunchPart::Arg(name) => format!("--arg {name}={quoted}"),
        LaunchPart::Data(name) => format!("--data {name}={quoted}"),
        LaunchPart::Define(name) if value.is_empty() => format!("(no -D {name})"),
        LaunchPart::Define(name) => format!("-D {name}={quoted}"),
    }
}
