//! A chart's lines. Series that agree throughout are one line with several names.

use engine::{Series, Sweep};
use model::Space;
use scenario::{Lines, Metric};

use super::axes::{Axes, Foot};
use super::labels::{self, Curve};
use super::scale::{Scale, Steps};
use crate::{Drawing, Ink, Layer, Part, Path, Point, Rect, Style};

/// Room above the highest value, for the name of a line that runs along the top.
const HEADROOM: f32 = 21.0;
const CURRENT_WIDTH: f32 = 2.6;
const OTHER_WIDTH: f32 = 1.7;
/// Lines that share a stretch both show, and can be followed without their colours.
const DASHES: [&str; 4] = ["", "7 3", "2 3", "11 3 2 3"];
/// A sweep of this many values or fewer gets a dot on each, since nothing lies between them.
const FEW_VALUES: usize = 8;
const DOT_RADIUS: f32 = 3.0;
const SMALL_DOT_RADIUS: f32 = 2.0;
const READING_RADIUS: f32 = 2.8;
const SPOT_SIDE: f32 = 8.0;

pub fn draw(drawing: &mut Drawing, sweep: &Sweep, frame: Rect, foot: Foot) {
    let (_, most) = super::extent(sweep);
    let y = Scale::from_zero(most, steps(sweep), frame.h - foot.height(), HEADROOM);
    let axes = Axes::draw(drawing, sweep, frame, y, foot);
    let points = |values: &[Option<f64>]| -> Vec<Option<Point>> {
        let places = values.iter().enumerate();
        places.map(|(x, value)| value.map(|value| axes.point(x as f64, value))).collect()
    };

    for (series, line) in sweep.series.iter().enumerate() {
        for (x, point) in points(&line.values).into_iter().enumerate() {
            if let Some(point) = point {
                let spot = Rect::around(point, SPOT_SIDE, SPOT_SIDE);
                drawing.spot(Part::Datum { series, x }, spot, 0, String::new());
            }
        }
    }

    let mut curves = Vec::new();
    let mut readings = Vec::new();
    for (number, members) in alike(sweep).iter().enumerate() {
        let leads = sweep.chart.lines != Lines::Counter && members.iter().any(|line| line.current);
        let ink = if leads { Ink::Text } else { Ink::Series(number as u8) };
        let mut runs = runs(&points(&members[0].values));
        if zigzags(sweep) && !leads {
            runs = runs.into_iter().flatten().map(|point| vec![point]).collect();
        }
        draw_line(drawing, sweep, &runs, ink, stroke(sweep, number, ink, leads));
        for point in members.iter().flat_map(|line| points(&line.measured)).flatten() {
            let ring = Layer::Top.fill(Ink::Paper).outlined(ink, 1.2);
            drawing.path(ring, Path::circle(point, READING_RADIUS));
            readings.push(vec![point]);
        }
        curves.push(Curve { name: report::exhibit::line_name(sweep, members), ink, runs });
    }
    if !readings.is_empty() {
        let name = report::exhibit::READINGS.to_owned();
        curves.push(Curve { name, ink: Ink::Muted, runs: readings });
    }
    // Among few values there is room to keep clear of wherever the mark may stand.
    let mut marks = Vec::new();
    if sweep.xs.len() <= FEW_VALUES {
        let tops = points(&report::chart::current_line(sweep).values).into_iter().flatten();
        marks.extend(tops.map(|top| super::mark::column(top, axes.plot)));
    }
    labels::draw(drawing, &curves, &marks, axes.plot);
}

/// Whether the lines jump at every value, as bank conflicts do. Several would make a thicket, so
/// all but the current one are left as dots.
fn zigzags(sweep: &Sweep) -> bool {
    sweep.space == Space::Shared && sweep.chart.lines == Lines::Type && sweep.xs.len() > FEW_VALUES
}

fn steps(sweep: &Sweep) -> Steps {
    let line = &sweep.series[0];
    match line.metric {
        Metric::Ceiling | Metric::Bandwidth | Metric::Time => Steps::Decimal,
        _ if report::chart::series_unit(sweep, line) == "%" => Steps::Percent,
        _ => Steps::Binary,
    }
}

/// The series, in groups whose values are the same.
fn alike(sweep: &Sweep) -> Vec<Vec<&Series>> {
    let mut groups: Vec<Vec<&Series>> = Vec::new();
    for line in &sweep.series {
        match groups.iter_mut().find(|group| group[0].values == line.values) {
            Some(group) => group.push(line),
            None => groups.push(vec![line]),
        }
    }
    groups
}

/// The stretches of a line between the places where it has no value.
fn runs(points: &[Option<Point>]) -> Vec<Vec<Point>> {
    let stretches = points.split(Option::is_none).filter(|run| !run.is_empty());
    stretches.map(|run| run.iter().flatten().copied().collect()).collect()
}

fn stroke(sweep: &Sweep, number: usize, ink: Ink, leads: bool) -> Style {
    if leads {
        return Layer::Lines.stroke(ink, CURRENT_WIDTH);
    }
    let dash = DASHES[number % DASHES.len()];
    match sweep.chart.lines {
        // Types rise one after another, and seldom cross.
        Lines::Type | Lines::Heat => Layer::Marks.stroke(ink, OTHER_WIDTH),
        Lines::Gpu => Layer::Marks.stroke(ink, OTHER_WIDTH).dashed(dash),
        Lines::Counter => Layer::Marks.stroke(ink, CURRENT_WIDTH).dashed(dash),
    }
}

fn draw_line(drawing: &mut Drawing, sweep: &Sweep, runs: &[Vec<Point>], ink: Ink, stroke: Style) {
    let has_few = sweep.xs.len() <= FEW_VALUES;
    let radius = if has_few { DOT_RADIUS } else { SMALL_DOT_RADIUS };
    for run in runs {
        if run.len() > 1 {
            drawing.path(stroke, Path::through(run));
        }
        for &point in run.iter().filter(|_| has_few || run.len() == 1) {
            drawing.path(stroke.layer.fill(ink), Path::circle(point, radius));
        }
    }
}
