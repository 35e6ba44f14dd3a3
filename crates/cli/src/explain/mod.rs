//! `warpscope explain`: one access or a whole kernel, in readable text.

mod kernel;

use clap::{Arg, ArgAction, ArgMatches, Command};
use engine::{
    Evidence, Findings, LaunchCounts, Readings, Scene, Timed, Viewpoint, WarpTrace, estimate,
    parsed, running, speeds,
};
use model::{Counter, Tool};
use report::{grade_mark, grade_name, grade_note};
use scenario::{Scenario, Workload, dimensions};
use words::{capital, counted, reading, unit};

use crate::failure::{Failure, describe};
use crate::{flags, input, launch, terminal};

/// Steps that are printed unless all are asked for.
const BRIEF_STEPS: usize = 20;
/// Errors outside the kernel that are printed in full.
const ERRORS_SHOWN: usize = 5;

pub fn command() -> Command {
    let switch = |name: &'static str, help: &'static str| {
        Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
    };
    let command = Command::new("explain")
        .about("Explain one access, every load and store of a CUDA kernel, or profiler output");
    flags::with_scenario(command)
        .arg(switch("steps", "Print every step of the warp's access, however many there are"))
        .arg(switch("all", "Print every counter that the profiler has, with its arithmetic"))
        .arg(switch("grades", "Print every number's grade and source, not only the doubtful ones"))
        .arg(switch("json", "Print one JSON object: the launch, its time, fixes and counters"))
        .arg(switch("exact", "Count all of a long launch, and not a sample"))
        .args(crate::profile::arguments())
        .after_help(
            "Examples:
  warpscope explain --gpu 1.3 --type float --offset 1
  warpscope explain --index 'threadIdx.x * n + threadIdx.y' --arg n=1024 --block 32,8
  warpscope explain transpose.cu --gpu a100 --grid 32,128 --block 32,8 --arg n=1024
  ncu ./a.out | warpscope explain -
  warpscope explain transpose.cu --profile report.txt",
        )
}

pub fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let outcome = explain(matches);
    if let Err(Failure::Message(why)) = &outcome
        && matches.get_flag("json")
    {
        terminal::print(&report::json::error(why))?;
    }
    outcome
}

fn explain(matches: &ArgMatches) -> Result<(), Failure> {
    let file = input::file_text(matches)?;
    if let Some(outcome) = crate::profile::explain(matches, file.as_deref()) {
        return outcome;
    }
    let state = input::prepared_state(matches, file.as_deref(), |it| input::opened(it, matches))?;
    let scenario = running(&state);
    let failed = |problem| Failure::in_scenario(&problem, &scenario);
    let counts = if matches.get_flag("exact") {
        launch::run(&scenario)?
    } else {
        estimate(&scenario).map_err(failed)?
    };
    warn_of_other_errors(&scenario);
    let scene = Scene::of(&scenario, Viewpoint::of(&state, Some(&counts))).map_err(failed)?;

    let findings = match scenario.workload {
        Workload::Access(_) => None,
        Workload::Kernel(_) => Some(Findings::of(&scenario, &counts).map_err(failed)?),
    };
    if matches.get_flag("json") {
        return Ok(terminal::print(&report::json::explanation(
            &scene,
            &counts,
            findings.as_ref(),
        ))?);
    }

    let mut text = Explanation {
        lines: Vec::new(),
        every_step: matches.get_flag("steps"),
        every_counter: matches.get_flag("all"),
        every_grade: matches.get_flag("grades"),
    };
    match &findings {
        None => {
            let statement = report::statement(&scenario, &scene.warp.requests);
            text.line(format!("{}: {statement}", scenario.gpu.title()));
            text.warp(&scene.warp);
            if let Some(timed) = Timed::at_hand(&scenario, Some(&counts)) {
                text.line("");
                text.graded(report::time::of_access(&timed), timed.evidence);
            }
        }
        Some(findings) => {
            text.kernel(&scenario, findings).map_err(failed)?;
            if text.every_step {
                text.warp(&scene.warp);
            }
        }
    }
    text.counters(&scene, &counts);
    if matches.get_flag("tables") {
        let readings = Readings::new(&scenario, &scene.warp, Some(&counts));
        text.lines.extend(crate::profile::tables(&readings));
    }
    if scenario.is_launch() {
        text.speeds(&scene, &counts);
    }
    Ok(terminal::print(&text.lines.join("\n"))?)
}

/// An error elsewhere in the file does not stop this kernel, but may be why its launch is missing.
fn warn_of_other_errors(scenario: &Scenario) {
    let errors = &parsed(scenario).errors;
    for error in errors.iter().take(ERRORS_SHOWN) {
        terminal::warn(&describe(&error.clone().into(), scenario));
    }
    if errors.len() > ERRORS_SHOWN {
        let more = counted((errors.len() - ERRORS_SHOWN) as u64, "more error");
        terminal::warn(&format!("The file has {more}."));
    }
}

struct Explanation {
    lines: Vec<String>,
    every_step: bool,
    every_counter: bool,
    every_grade: bool,
}

impl Explanation {
    fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    fn paragraph(&mut self, line: impl Into<String>) {
        self.line("");
        self.line(line);
    }

    /// A line with a number in it. It is marked if doubtful, and given its source if that was
    /// asked.
    fn graded(&mut self, line: String, evidence: Evidence) {
        let indent = " ".repeat(line.len() - line.trim_start().len() + 2);
        match grade_mark(evidence) {
            Some(mark) => self.line(format!("{line} [{mark}]")),
            None => self.line(line),
        }
        if self.every_grade {
            self.line(format!(
                "{indent}{}. {}",
                capital(grade_name(evidence)),
                grade_note(evidence)
            ));
        }
    }

    fn warp(&mut self, warp: &WarpTrace) {
        self.line("");
        let site = warp.requests.source.as_ref().map(report::site_name);
        let which: Vec<String> =
            site.into_iter().chain(report::warp_name(&warp.requests)).collect();
        if !which.is_empty() {
            self.line(format!("{}:", capital(&which.join(", "))));
        }
        let verdict = report::verdict(warp);
        self.line(verdict.sentence);
        self.graded(verdict.detail, verdict.evidence);
        self.line("");

        let last = warp.trace.steps.len() - 1;
        let shown = if self.every_step { last } else { last.min(BRIEF_STEPS - 1) };
        for step in 0..shown {
            self.step(warp, step);
        }
        if shown < last {
            self.line(format!("     … {} more; --steps prints them all", last - shown));
        }
        self.step(warp, last);
    }

    fn step(&mut self, warp: &WarpTrace, step: usize) {
        let narration = report::narrate(&warp.trace, step);
        self.line(format!("{:>3}. {}", step + 1, narration.sentence));
        self.line(format!("     {}", narration.remark));
    }

    fn counters(&mut self, scene: &Scene, counts: &LaunchCounts) {
        let Scenario { gpu, profiler, .. } = scene.scenario;
        let readings = Readings::new(&scene.scenario, &scene.warp, Some(counts));
        let shape = scene.warp.requests.shape;
        let scope = if readings.covers_launch() {
            let blocks = counted(shape.blocks(), "block");
            format!("the launch ({blocks} of {})", dimensions(shape.block, "×"))
        } else {
            "this warp".to_owned()
        };
        let tool = Tool::of(gpu);
        self.paragraph(format!("What {} prints for {scope}:", tool.name()));
        if !counts.exact {
            self.line("  These are approximate, from a sample. --exact counts everything.");
        }
        for note in report::counter_notes(gpu, &readings) {
            self.line(format!("  {note}"));
        }

        let listed = if self.every_counter {
            Counter::on(gpu, profiler).collect()
        } else {
            readings.headline()
        };
        let with_value =
            |counter: &'static Counter| Some((counter, reading(readings.value(counter)?)));
        let rows: Vec<(&Counter, String)> = listed.into_iter().filter_map(with_value).collect();
        let names = rows.iter().map(|(counter, _)| counter.name.len()).max().unwrap_or(0);
        let digits = rows.iter().map(|(_, value)| value.len()).max().unwrap_or(0);
        for (counter, value) in rows {
            let unit = unit(counter.unit, &value);
            let mut row = format!("  {:names$}  {value:>digits$} {unit}", counter.name);
            if let Some(ideal) = readings.ideal(counter) {
                row += &format!(" (ideal {})", reading(ideal));
            }
            self.graded(row, readings.evidence(counter));
            if self.every_counter {
                self.line(format!("      {}", report::arithmetic(counter, &readings)));
            }
        }
    }

    fn speeds(&mut self, scene: &Scene, counts: &LaunchCounts) {
        for figure in speeds(scene, Some(counts)).iter().map(report::figure_text) {
            self.line("");
            self.graded(format!("{}: {}", figure.label, figure.value), figure.evidence);
            self.line(format!("  {}", figure.working));
        }
    }
}
