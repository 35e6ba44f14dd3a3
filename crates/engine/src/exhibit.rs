//! All that an exported figure shows, worked out before anything is drawn.

use scenario::{Figures, Page, Panel, Problem, Scenario, Stage, State, View, choice};

use crate::data::DataView;
use crate::{
    BeforeAfter, Comparison, Findings, Hiding, LaunchCounts, Lineup, Scene, Sweep, Timed,
    Viewpoint, estimate, fixes, running,
};

/// What a user can ask to have exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The stage's picture: one warp, the caches or DRAM.
    Picture,
    /// That picture at each step, on sheets of one size.
    Steps,
    Data,
    /// Every layout of a tile or a struct, side by side.
    Layouts,
    Dram,
    Chart,
    /// A launch's time, with a bar for each limit.
    Time,
    Comparison,
    Latency,
    /// The front door's race, at its finish.
    Race,
    Worksheet,
    /// The worksheet, filled in.
    Key,
}

choice!(Subject {
    Picture => ("picture", "This step"),
    Steps => ("steps", "All steps"),
    Data => ("data", "Data"),
    Layouts => ("layouts", "Layouts"),
    Dram => ("dram", "DRAM"),
    Chart => ("chart", "Chart"),
    Time => ("time", "Time"),
    Comparison => ("comparison", "Comparison"),
    Latency => ("latency", "Latency"),
    Race => ("race", "Race"),
    Worksheet => ("worksheet", "Worksheet"),
    Key => ("key", "Answer key"),
});

impl Subject {
    /// The main figure of a view. A lesson's page has its own say.
    pub fn of(state: &State) -> Self {
        let view = &state.view;
        match view.page {
            Page::Start => Self::Race,
            // While a comparison is hidden, exporting it would give the answer away.
            Page::Compare if !view.hide => Self::Comparison,
            Page::Explore | Page::Kernel if view.is_slide() => Self::of_slide(view),
            Page::Explore if view.enlarge && !view.hide => Self::Chart,
            Page::Explore | Page::Kernel if view.figures == Figures::Data => Self::Data,
            Page::Explore | Page::Kernel | Page::Compare | Page::Counters | Page::Lessons => {
                Self::Picture
            }
        }
    }

    fn of_slide(view: &View) -> Self {
        let has_picture = view.shows(Panel::Picture);
        if view.figures == Figures::Data || (view.shows(Panel::Data) && !has_picture) {
            Self::Data
        } else if view.shows(Panel::Chart) && !has_picture && !view.hide {
            Self::Chart
        } else {
            Self::Picture
        }
    }
}

/// A subject, with whatever it needs besides the scene.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Picture,
    Steps,
    Data(DataView),
    /// Never empty.
    Layouts(Vec<DataView>),
    Chart(Box<Sweep>),
    /// A kernel's verdict, and the speed-up of its best fix.
    Findings(Box<Findings>, Option<f64>),
    /// The time of an access.
    Time(Box<Timed>),
    BeforeAfter(Box<BeforeAfter>),
    Comparison {
        comparison: Comparison,
        data: Vec<DataView>,
    },
    Latency(Hiding),
    /// The access in order, and the access as it is.
    Race(Comparison),
    Worksheet,
    Key,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exhibit {
    pub content: Content,
    pub scene: Scene,
    pub view: View,
    pub counts: Option<LaunchCounts>,
}

impl Exhibit {
    /// `counts` is the launch of [`running`], as far as it has been counted.
    pub fn of(
        subject: Subject,
        state: &State,
        counts: Option<&LaunchCounts>,
    ) -> Result<Self, Problem> {
        let view = view_for(subject, &state.view);
        let viewpoint = Viewpoint::of(&State { view: view.clone(), ..state.clone() }, counts);
        let selection = viewpoint.selection;
        // Only the caches have a launch of their own.
        let scenario =
            if view.stage == Stage::Caches { running(state) } else { state.scenario.clone() };
        let scene = Scene::of(&scenario, viewpoint)?;
        let content = match subject {
            Subject::Picture => Content::Picture,
            Subject::Steps => Content::Steps,
            Subject::Data => Content::Data(DataView::of(&scenario, &scene.warp.requests)?),
            Subject::Layouts => Content::Layouts(layouts(&scene)?),
            Subject::Dram if scene.bursts.is_none() => {
                return Err("Nothing of this access reaches DRAM, so it has no DRAM figure.".into());
            }
            Subject::Dram => Content::Picture,
            Subject::Chart => Content::Chart(Sweep::of(&scenario, selection, &view.chart)?.into()),
            Subject::Time => time(&scenario, counts)?,
            Subject::Comparison if let Some(pair) = before_and_after(state) => {
                Content::BeforeAfter(BeforeAfter::of(pair)?.into())
            }
            Subject::Comparison => {
                let comparison = Comparison::of(state, selection)?;
                Content::Comparison { data: data_of_sides(&comparison, &view), comparison }
            }
            Subject::Latency => Content::Latency(Hiding::of(&scenario).ok_or_else(|| {
                let gpu = scenario.gpu.title();
                format!("The wait for DRAM is not known for {gpu}, so it has no latency figure.")
            })?),
            Subject::Race => Content::Race(Comparison::race(state)?),
            Subject::Worksheet => Content::Worksheet,
            Subject::Key => Content::Key,
        };
        Ok(Self { content, scene, view, counts: counts.cloned() })
    }
}

/// The view, with the stage that a subject needs. To ask for an answer is to reveal it.
fn view_for(subject: Subject, view: &View) -> View {
    let view = view.clone();
    match subject {
        Subject::Picture => view,
        // A hidden answer keeps the page on the warp, whatever the link's stage.
        Subject::Steps if view.hide => View { hide: false, stage: Stage::Warp, ..view },
        Subject::Steps => view,
        Subject::Dram => {
            let step = view.step.filter(|_| view.stage == Stage::Dram);
            View { stage: Stage::Dram, step, hide: false, ..view }
        }
        Subject::Data
        | Subject::Layouts
        | Subject::Chart
        | Subject::Time
        | Subject::Comparison
        | Subject::Latency
        | Subject::Race
        | Subject::Worksheet
        | Subject::Key => View { stage: Stage::Warp, ..view },
    }
}

fn time(scenario: &Scenario, counts: Option<&LaunchCounts>) -> Result<Content, Problem> {
    if scenario.kernel().is_none() {
        let timed = Timed::quick(scenario).ok_or(
            "One warp has no time of its own. Give it a launch, or a stride in global memory.",
        )?;
        return Ok(Content::Time(timed.into()));
    }
    let counts = counts.cloned().map_or_else(|| estimate(scenario), Ok)?;
    let best_fix = fixes(scenario).first().map(|fix| fix.speedup);
    Ok(Content::Findings(Findings::of(scenario, &counts)?.into(), best_fix))
}

/// The two kernels of a state, unless its view sets one access of each side by side.
pub fn before_and_after(state: &State) -> Option<[&Scenario; 2]> {
    let [first, second] = state.kernel_pair()?;
    match state.view.page {
        // There the second is the one that was pinned.
        Page::Kernel => Some([second, first]),
        _ if state.view.figures == Figures::Addresses => None,
        _ => Some([first, second]),
    }
}

fn layouts(scene: &Scene) -> Result<Vec<DataView>, Problem> {
    let layouts = DataView::of(&scene.scenario, &scene.warp.requests)?.layouts()?;
    if layouts.is_empty() {
        return Err("Only a shared tile or a struct has other layouts to show.".into());
    }
    Ok(layouts)
}

/// A data view for each of two accesses, if the view asks for them and either has a shape.
pub fn data_of_sides(comparison: &Comparison, view: &View) -> Vec<DataView> {
    let is_asked_for = match view.figures {
        Figures::Data => true,
        // An embed shows only what its link names.
        Figures::Both => !view.embed || view.shows(Panel::Data),
        Figures::Addresses => false,
    };
    if !is_asked_for || !matches!(comparison.lineup, Lineup::Pair(_)) {
        return Vec::new();
    }
    let sides = comparison.sides.iter();
    let views: Result<Vec<DataView>, Problem> =
        sides.map(|side| DataView::of(&side.scenario, &side.warp.requests)).collect();
    views.ok().filter(|views| views.iter().any(DataView::has_something_to_say)).unwrap_or_default()
}
