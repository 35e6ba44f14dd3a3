//! Figures with their words around them, so that each can stand alone in a file, on a slide or on
//! paper.

mod paper;
mod race;
mod steps;
mod worksheet;

use engine::data::DataView;
use engine::{BeforeAfter, Comparison, Content, Exhibit, Findings, Hiding, Sweep, Timed};

use self::paper::{CAPTION, DETAIL, HEADING, Paper};
use self::steps::Steps;
use crate::chart::Current;
use crate::data::Pose;
use crate::{Drawing, Size, chart, comparison, data, latency, limits};

/// Half of a slide's 1,920 pixels.
const WIDTH: f32 = 960.0;
/// Comparisons have more to set side by side.
const COMPARISON_WIDTH: f32 = 1200.0;
const CHART_HEIGHT: f32 = 400.0;

/// The sheets of an exhibit: one, or one for each step. Each is drawn only when it is taken.
pub fn sheets(exhibit: &Exhibit) -> Box<dyn ExactSizeIterator<Item = Drawing> + '_> {
    let progress = exhibit.scene.progress(&exhibit.view);
    let sheet = match &exhibit.content {
        Content::Steps => {
            let steps = Steps::new(exhibit, 0..progress.steps);
            return Box::new((0..progress.steps).map(move |step| steps.sheet(step)));
        }
        Content::Picture => {
            Steps::new(exhibit, progress.step..progress.step + 1).sheet(progress.step)
        }
        Content::Data(view) => data_sheet(exhibit, view),
        Content::Layouts(layouts) => layouts_sheet(exhibit, layouts),
        Content::Chart(sweep) => chart_sheet(exhibit, sweep),
        Content::Findings(findings, best_fix) => findings_sheet(exhibit, findings, *best_fix),
        Content::Time(timed) => time_sheet(exhibit, timed),
        Content::BeforeAfter(pair) => before_after_sheet(exhibit, pair),
        Content::Comparison { comparison, data } => comparison_sheet(comparison, data),
        Content::Latency(hiding) => latency_sheet(exhibit, hiding),
        Content::Race(sides) => race::sheet(sides),
        Content::Worksheet => worksheet::blank(&exhibit.scene),
        Content::Key => worksheet::key(&exhibit.scene),
    };
    Box::new(std::iter::once(sheet))
}

/// A sheet that opens with the scene's verdict, or with the question while that is hidden.
fn under_verdict(exhibit: &Exhibit) -> Paper {
    let mut paper = Paper::new(WIDTH);
    if exhibit.view.hide {
        paper.write(HEADING, report::QUESTION);
    } else {
        let verdict = report::scene_verdict(&exhibit.scene, exhibit.counts.as_ref());
        paper.write(HEADING, &verdict.sentence);
        paper.write(DETAIL.inked(comparison::ink_of(verdict.quality)), &verdict.detail);
    }
    paper.write(CAPTION, &report::caption(&exhibit.scene));
    paper
}

fn finish_verdict(paper: Paper, exhibit: &Exhibit) -> Drawing {
    let evidence = report::scene_verdict(&exhibit.scene, exhibit.counts.as_ref()).evidence;
    paper.finish((!exhibit.view.hide).then_some(evidence))
}

fn data_sheet(exhibit: &Exhibit, view: &DataView) -> Drawing {
    let hidden = exhibit.view.hide;
    let unrolled = if exhibit.view.unroll { 1.0 } else { 0.0 };
    let mut paper = under_verdict(exhibit);
    let frame = paper.frame(data::height(view, paper.room()));
    data::draw_in(&mut paper.drawing, frame, view, Pose { hidden, unrolled, ..Pose::default() });
    paper.describe(&report::data::description(view, hidden));
    finish_verdict(paper, exhibit)
}

fn layouts_sheet(exhibit: &Exhibit, layouts: &[DataView]) -> Drawing {
    let mut paper = Paper::new(COMPARISON_WIDTH);
    paper.write(HEADING, &report::data::layouts_verdict(layouts));
    paper.write(DETAIL, report::data::SAME_CELLS);
    paper.write(CAPTION, &report::caption(&exhibit.scene));
    let alone = data::side_by_side(layouts, Pose::default(), Size::wide(paper.room()));
    let frame = paper.frame(alone.height);
    data::side_by_side_in(&mut paper.drawing, frame, layouts, Pose::default());
    paper.describe(&alone.description);
    paper.finish(Some(exhibit.scene.warp.evidence()))
}

fn chart_sheet(exhibit: &Exhibit, sweep: &Sweep) -> Drawing {
    let scene = &exhibit.scene;
    let mut paper = Paper::new(WIDTH);
    paper.write(HEADING, &report::chart::title(sweep));
    paper.write(CAPTION, &report::caption(scene));
    let frame = paper.frame(CHART_HEIGHT);
    chart::draw_in(&mut paper.drawing, sweep, frame);
    if let Some(x) = sweep.place_of(&scene.scenario) {
        let plotted = paper.drawing.clone();
        chart::mark(&mut paper.drawing, &plotted, sweep, Current { x, cost: scene.warp.cost() });
    }
    paper.describe(&report::chart::describe(sweep));
    paper.finish(Some(sweep.evidence))
}

fn findings_sheet(exhibit: &Exhibit, findings: &Findings, best_fix: Option<f64>) -> Drawing {
    let headline = report::headline(findings, best_fix);
    let mut paper = Paper::new(WIDTH);
    paper.write(HEADING, &headline.sentence);
    paper.write(DETAIL.inked(comparison::ink_of(headline.quality)), &headline.detail);
    let gpu = exhibit.scene.scenario.gpu.title();
    paper.write(CAPTION, &format!("{gpu} · {}", report::findings::launch(findings)));
    finish_with_bars(paper, &findings.timed)
}

fn time_sheet(exhibit: &Exhibit, timed: &Timed) -> Drawing {
    let mut paper = Paper::new(WIDTH);
    paper.write(HEADING, &report::time::of_access(timed));
    paper.write(CAPTION, &report::caption(&exhibit.scene));
    finish_with_bars(paper, timed)
}

fn finish_with_bars(mut paper: Paper, timed: &Timed) -> Drawing {
    let frame = paper.frame(limits::natural_height(timed));
    limits::draw_in(&mut paper.drawing, timed, frame);
    paper.describe(&report::time::describe(timed));
    paper.write(DETAIL, &report::time::provenance(timed));
    paper.finish(Some(timed.evidence))
}

fn before_after_sheet(exhibit: &Exhibit, pair: &BeforeAfter) -> Drawing {
    let mut paper = Paper::new(COMPARISON_WIDTH);
    paper.write(HEADING, &report::time::speedup(pair));
    paper.write(DETAIL, &report::time::speedup_detail(pair));
    paper.write(CAPTION, &exhibit.scene.scenario.gpu.title());
    let frame = paper.frame(limits::pair_height(pair, paper.room()));
    limits::draw_pair_in(&mut paper.drawing, pair, frame);
    paper.finish(Some(pair.evidence()))
}

fn comparison_sheet(compared: &Comparison, data: &[DataView]) -> Drawing {
    let mut paper = Paper::new(COMPARISON_WIDTH);
    paper.write(HEADING, &report::comparison::sentence(compared));
    paper.write(DETAIL, &report::comparison::detail(compared));
    paper.write(CAPTION, &report::comparison::caption(compared));
    let frame = paper.frame(comparison::natural_height(compared, data, paper.room()));
    comparison::draw_in(&mut paper.drawing, compared, data, frame);
    paper.describe(&comparison::describe(compared));
    paper.finish(Some(compared.evidence()))
}

fn latency_sheet(exhibit: &Exhibit, hiding: &Hiding) -> Drawing {
    let mut paper = Paper::new(WIDTH);
    paper.write(HEADING, &report::hiding_sentence(*hiding));
    paper.write(CAPTION, &exhibit.scene.scenario.gpu.title());
    let frame = paper.frame(latency::natural_height(hiding, paper.room()));
    latency::draw_in(&mut paper.drawing, hiding, frame);
    paper.describe(&report::hiding_assumptions(*hiding));
    paper.finish(Some(Hiding::EVIDENCE))
}
