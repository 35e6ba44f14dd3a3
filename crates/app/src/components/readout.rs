//! The panel of figures: the profiler's counters, or what they mean for time.

use model::Tool;
use scenario::{Page, Readout as Tab, View, ViewChange};
use store::Verb;
use words::percent;
use yew::prelude::*;

use super::time::Time;
use super::widgets::{Scroll, Switch, options};
use super::{CounterList, Fold};
use crate::app::Props;
use crate::views::NsightTables;

#[component]
pub fn Readout(Props { app }: &Props) -> Html {
    let Some(scene) = &app.scene else { return Html::default() };
    let view = app.view();
    let tab = view.readout.unwrap_or_default();
    let title = match tab {
        Tab::Time => "Time".to_owned(),
        Tab::Tables => "Memory tables".to_owned(),
        Tab::Counters | Tab::All => format!("{} prints", Tool::of(scene.scenario.gpu).name()),
    };
    html! {
        <section class="readout" aria-label="Counters">
            <div class="bar">
                <h2>{ title }</h2>
                <Switch<Tab>
                    label="Figures"
                    options={options::<Tab>()}
                    current={tab}
                    onpick={app.on(|tab| ViewChange::Readout(Some(tab)))}
                />
            </div>
            // The Kernel view has its progress beside its launch.
            if view.page != Page::Kernel || view.is_slide() {
                <Running app={app.clone()} />
            }
            <Scroll label="List of figures">
                if view.hide {
                    <p class="muted">{ "Hidden until the answer is revealed." }</p>
                } else if tab == Tab::Time {
                    <Time app={app.clone()} />
                } else if tab == Tab::Tables {
                    <NsightTables app={app.clone()} />
                } else {
                    <CounterList app={app.clone()} />
                }
            </Scroll>
        </section>
    }
}

/// Whether the link asks for the figures.
pub fn is_unfolded(view: &View) -> bool {
    view.readout.is_some() || view.counter.is_some() || view.enlarge
}

#[component]
pub fn FoldedReadout(Props { app }: &Props) -> Html {
    let ontoggle = app.on(|open: bool| match open {
        true => ViewChange::Readout(Some(Tab::Counters)).into(),
        false => Verb::Edit(vec![
            ViewChange::Readout(None).into(),
            ViewChange::Counter(None).into(),
            ViewChange::Enlarge(false).into(),
        ]),
    });
    html! {
        if app.scene.is_some() {
            <Fold title="Profiler counters and time" open={is_unfolded(app.view())} {ontoggle}>
                <Readout app={app.clone()} />
            </Fold>
        }
    }
}

/// The progress of a launch that is not yet exact, and the means to stop it.
#[component]
pub fn Running(Props { app }: &Props) -> Html {
    let Some(counts) = app.counts.as_ref().filter(|counts| !counts.exact) else {
        return Html::default();
    };
    let cancelled = app.store.cancelled;
    let done = format!("{:.3}", counts.done);
    let outlook = if counts.is_final {
        "It is too long to count in full.".to_owned()
    } else {
        format!("{} of it is counted.", percent(100.0 * counts.done))
    };
    html! {
        <div class="running">
            <span>{ format!("≈ Estimates, from a sample of the launch. {outlook}") }</span>
            if !counts.is_final {
                <progress aria-label="Launch progress" max="1" value={done} />
                <button type="button" onclick={app.sends(Verb::Cancel(!cancelled))}>
                    { if cancelled { "Resume" } else { "Cancel" } }
                </button>
            }
        </div>
    }
}
