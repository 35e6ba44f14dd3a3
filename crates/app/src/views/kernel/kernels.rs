//! A file's kernels with the worst first, and the launches of the chosen one.

use engine::{Glance, Surveyed, SurveyedLaunch};
use scenario::Change;
use store::Verb;
use yew::prelude::*;

use crate::app::{App, Props};
use crate::components::quality_class;
use crate::components::widgets::truth;
use crate::hooks::use_settled;

#[component]
pub fn Kernels(Props { app }: &Props) -> Html {
    let scenario = app.scenario();
    let source = scenario.kernel().map(|kernel| kernel.source.clone());
    // Looking over every kernel takes some frames, so it waits for typing to pause.
    let looks = use_settled(&source) && !app.view().hide;
    let mut kernels = if looks { engine::survey(scenario) } else { Vec::new() };
    if kernels.is_empty() {
        let unchecked = |info: &cuda::KernelInfo| Surveyed {
            name: info.name.clone(),
            glance: Glance::UNCHECKED,
        };
        kernels = engine::parsed(scenario).kernels().iter().map(unchecked).collect();
    }
    let chosen = engine::chosen_kernel(scenario);
    let launches = if looks { engine::survey_launches(scenario) } else { Vec::new() };
    html! {
        <>
            if kernels.len() > usize::from(chosen.is_some()) {
                <div class="kernels scroll" role="group" aria-label="Kernels, the worst first">
                    { for kernels.iter().map(|kernel| kernel_button(app, kernel, chosen.as_ref())) }
                </div>
            }
            if !launches.is_empty() {
                <div class="kernels scroll" role="group" aria-label="Launches, the worst first">
                    { for launches.iter().map(|launch| launch_button(app, launch)) }
                </div>
            }
        </>
    }
}

fn kernel_button(app: &App, kernel: &Surveyed, chosen: Option<&String>) -> Html {
    html! {
        <button
            type="button"
            class={quality_class(kernel.glance.quality)}
            aria-pressed={truth(chosen == Some(&kernel.name))}
            onclick={app.sends(Verb::ChooseKernel(kernel.name.clone()))}
        >
            <code>{ &kernel.name }</code>
            { badge(kernel.glance) }
        </button>
    }
}

fn launch_button(app: &App, launch: &SurveyedLaunch) -> Html {
    html! {
        <button
            type="button"
            class={quality_class(launch.glance.quality)}
            aria-pressed={truth(engine::chosen_launch(app.scenario()) == Some(launch.call))}
            onclick={app.sends(Change::Call(Some(launch.call)))}
        >
            { format!("Launch {}, line {}", launch.call + 1, launch.line) }
            { badge(launch.glance) }
        </button>
    }
}

fn badge(glance: Glance) -> Html {
    html! {
        if let Some(badge) = report::notes::glance_badge(glance) {
            { " " }<b>{ badge }</b>
        }
    }
}
