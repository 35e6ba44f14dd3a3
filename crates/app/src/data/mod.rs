//! The data view: an access as the programmer thinks of it.

mod progress;
mod scrubber;

use engine::data::{self, Layout};
use figure::data::Pose;
use scenario::{Selection, ViewChange};
use store::Verb;
use yew::prelude::*;

use self::progress::use_progress;
use self::scrubber::Scrubber;
use crate::app::{App, Props, Shared};
use crate::components::widgets::{Options, Switch, Toggle};
use crate::picture::{Draw, Figure, use_canvas};

const UNROLL_MILLIS: f64 = 1600.0;
const SLIDE_MILLIS: f64 = 1300.0;
/// How long values take from one array to the next, unless the block runs faster than that.
const CARRY_MILLIS: f64 = 800.0;
/// About what one row of controls takes, in the figure's pixels.
const CONTROLS_HEIGHT: f32 = 42.0;

type View = Shared<data::DataView>;

fn view_of(app: &App) -> Option<data::DataView> {
    let scene = app.scene.as_ref()?;
    data::DataView::of(&scene.scenario, &scene.warp.requests).ok()
}

#[hook]
fn use_view(app: &App) -> Option<View> {
    use_memo(app.scene.clone(), |_| view_of(app).map(Shared::new)).as_ref().clone()
}

pub fn has_something_to_say(app: &App) -> bool {
    app.scene.as_ref().is_some_and(|scene| {
        let block = scene.warp.requests.position.place.block;
        data::BlockTrace::has_something_to_say(&scene.scenario, block)
    })
}

/// All that one frame of the figure depends on.
#[derive(PartialEq)]
struct Frame {
    view: View,
    hidden: bool,
    unrolled: f32,
    sliding: Option<(View, f32)>,
    carried: Option<f32>,
}

impl Frame {
    fn draw(&self, size: figure::Size) -> figure::Drawing {
        let pose = Pose {
            hidden: self.hidden,
            unrolled: self.unrolled,
            sliding: self.sliding.as_ref().map(|(before, progress)| (&**before, *progress)),
            carried: self.carried,
        };
        figure::data::draw(&self.view, pose, size)
    }
}

fn layout_of(view: &data::DataView) -> Option<Layout> {
    Some(view.switch.as_ref()?.current)
}

/// While the cells slide to a new layout: the view that they left, and how far they have come.
#[hook]
fn use_slide(view: Option<&View>) -> Option<(View, f32)> {
    #[derive(Default)]
    struct Memory {
        latest: Option<View>,
        before_switch: Option<View>,
    }
    let memory = use_mut_ref(Memory::default);
    let before = {
        let mut memory = memory.borrow_mut();
        if let Some(view) = view
            && let Some(latest) = memory.latest.replace(view.clone())
            && layout_of(&latest).zip(layout_of(view)).is_some_and(|(old, new)| old != new)
        {
            memory.before_switch = Some(latest);
        }
        memory.before_switch.clone()
    };
    let progress = use_progress(before.clone(), SLIDE_MILLIS);
    before.zip(progress)
}

#[derive(Properties, PartialEq)]
pub struct DataProps {
    pub app: App,
    /// Whether other layouts are offered. One of them might solve a lesson's challenge.
    #[prop_or(true)]
    pub layouts: bool,
    /// Whether the block runs once by itself, as soon as its answer is on show.
    #[prop_or_default]
    pub runs: bool,
}

#[component]
pub fn DataView(DataProps { app, layouts, runs }: &DataProps) -> Html {
    let view = use_view(app);
    let room = use_canvas(app.stacked);
    let unroll = app.view().unroll;
    let unrolling = use_progress(unroll, UNROLL_MILLIS).unwrap_or(1.0);
    let sliding = use_slide(view.as_ref());
    let step_millis = use_state_eq(|| None::<f64>);
    let stop = view.as_ref().and_then(|view| Some(view.stop.as_ref()?.0));
    let carries = view.as_ref().is_some_and(|view| figure::data::carries(view));
    let carry_millis = step_millis.unwrap_or(CARRY_MILLIS).min(CARRY_MILLIS);
    let carried = use_progress(stop, if carries { carry_millis } else { 0.0 });

    let hidden = app.view().hide;
    let figure = view.clone().map(|view| {
        let onside = select_array(app, &view);
        let unrolled = if unroll { unrolling } else { 1.0 - unrolling };
        let draw = Draw::new(Frame { view, hidden, unrolled, sliding, carried }, Frame::draw);
        html! {
            <Figure
                {draw}
                palette={app.palette}
                natural={app.stacked}
                pointing={app.clone()}
                {onside}
            />
        }
    });
    let controls = view.filter(|_| !hidden).map(|view| {
        // The figure's own box will not do: the button may wrap the controls, and so resize it.
        let can_unroll = room.size.is_some_and(|size| {
            let height = size.height.map(|height| height - CONTROLS_HEIGHT);
            figure::data::can_unroll(&view, figure::Size { height, ..size })
        });
        let step_millis = step_millis.setter();
        let onpace = move |millis| step_millis.set(millis);
        html! {
            <div class="data-controls">
                if *layouts {
                    { layout_switch(app, &view) }
                }
                if can_unroll {
                    <Toggle
                        label={report::data::UNROLL}
                        pressed={unroll}
                        onclick={app.sends(ViewChange::Unroll(!unroll))}
                    />
                }
                <Scrubber app={app.clone()} {view} {onpace} runs={*runs} />
            </div>
        }
    });
    html! {
        <section ref={&room.node} class={class(app)} aria-label="The data">
            <div class="data-figure">{ figure }</div>
            { controls }
        </section>
    }
}

/// Every layout of a tile or a struct at once, for a lesson.
#[component]
pub fn Layouts(Props { app }: &Props) -> Html {
    let view = use_view(app);
    let layouts = use_memo(view, |view| {
        let layouts = view.as_ref()?.layouts().ok()?;
        (!layouts.is_empty()).then(|| Shared::new(layouts))
    });
    // The other layouts would tell a hidden answer.
    let Some(layouts) = (*layouts).clone().filter(|_| !app.view().hide) else {
        return html! { <DataView app={app.clone()} /> };
    };
    let draw = Draw::new(layouts, |layouts, size| {
        figure::data::side_by_side(layouts, Pose::default(), size)
    });
    html! {
        <section class={class(app)} aria-label="The data">
            <div class="data-figure">
                <Figure {draw} palette={app.palette} natural={app.stacked} pointing={app.clone()} />
            </div>
        </section>
    }
}

fn class(app: &App) -> Classes {
    classes!("data-view", app.stacked.then_some("natural"))
}

/// A click on an array selects what the warp does to it.
fn select_array(app: &App, view: &View) -> Callback<usize> {
    let view = view.clone();
    app.with(move |app, panel: usize| {
        if let Some(panel) = view.panels.get(panel).filter(|_| panel != view.selected) {
            app.send(ViewChange::Selection(panel.position.selection()));
        }
    })
}

fn layout_switch(app: &App, view: &View) -> Html {
    let Some(switch) = view.switch.clone() else { return Html::default() };
    let options: Options<Layout> = switch
        .alternatives
        .iter()
        .map(|other| (other.layout, report::data::layout_name(other.layout).into()))
        .collect();
    let label = format!("Layout of {}", switch.array);
    let current = switch.current;
    // Left open, a kernel's selection would move on to whichever access is then the worst.
    let selection: Selection =
        if view.is_kernel { view.position.selection() } else { app.view().selection };
    let onpick = app.with(move |app, layout: Layout| {
        let other = switch.alternatives.iter().find(|other| other.layout == layout);
        if let Some(other) = other.filter(|_| layout != current) {
            app.send(Verb::Relayout(Box::new(other.scenario.clone()), selection));
        }
    });
    html! { <Switch<Layout> {label} {options} {current} {onpick} /> }
}
