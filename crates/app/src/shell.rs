//! The root component: it owns the store, works out what follows from it, and picks the view.

use figure::Palette;
use scenario::{Choice, Mode, Page, Theme};
use store::Store;
use yew::prelude::*;

use crate::app::{App, Context, Shared};
use crate::browser::{address, crash, storage, theme};
use crate::components::{Header, Notices};
use crate::dialogs::Dialogs;
use crate::reducer::Reducer;
use crate::{hooks, picture, views};

/// Where the style sheets stop fitting panels to the window.
const STACKED: &str = "(max-width: 899px), (max-height: 599px)";

#[component]
pub fn Shell() -> Html {
    let store =
        use_reducer(|| Reducer(Store::open(&address::link(), address::arrival(), storage::load())));
    crash::remember(&store.state);
    let view = &store.state.view;
    let is_lesson_slide = view.is_slide() && view.page == Page::Lessons;
    // Lessons have a layout of their own, and the dictionary scrolls wherever it is.
    let fills_slide =
        view.is_slide() && matches!(view.page, Page::Explore | Page::Compare | Page::Kernel);

    let prefers_dark = hooks::use_media("(prefers-color-scheme: dark)");
    let palette = match view.theme {
        Theme::Dark => Palette::Dark,
        Theme::System if prefers_dark => Palette::Dark,
        Theme::Light | Theme::System => Palette::Light,
    };
    use_memo(palette, |&palette| theme::choose(palette));
    use_effect_with(view.page, |&page| {
        let topic = if page == Page::Start { "see GPU memory coalescing" } else { page.label() };
        gloo::utils::document().set_title(&format!("Warpscope: {topic}"));
    });

    let results = hooks::use_results(&store.state, store.cancelled);
    let app: App = Shared::new(Context {
        store: store.clone(),
        scene: results.scene,
        counts: results.counts,
        problem: results.problem,
        palette,
        stacked: hooks::use_media(STACKED) && !fills_slide && !is_lesson_slide,
        opened: hooks::use_opened(),
    });
    hooks::use_history(&app);
    hooks::use_drafts(&app);
    hooks::use_inputs(&app);
    hooks::use_drops(&app);
    picture::use_playback(&app);

    let body = match view.page {
        _ if fills_slide => html! { <views::Slide app={app.clone()} /> },
        Page::Start => html! { <views::Start app={app.clone()} /> },
        Page::Explore => html! { <views::Explore app={app.clone()} /> },
        Page::Compare => html! { <views::Compare app={app.clone()} /> },
        Page::Kernel => html! { <views::KernelView app={app.clone()} /> },
        Page::Counters => html! { <views::Dictionary app={app.clone()} /> },
        Page::Lessons if view.mode == Mode::Write && !view.is_slide() => {
            html! { <views::homework::Writing app={app.clone()} /> }
        }
        Page::Lessons if view.mode == Mode::Mark => {
            html! { <views::homework::Marking app={app.clone()} /> }
        }
        Page::Lessons => html! { <views::Lessons app={app.clone()} /> },
    };
    let layout = match view.page {
        _ if fills_slide => Some("slide"),
        _ if view.is_slide() => Some("bare"),
        Page::Explore | Page::Compare | Page::Kernel => Some("fitted"),
        Page::Start | Page::Counters | Page::Lessons => None,
    };
    html! {
        <div class={classes!("shell", layout)}>
            if !view.is_slide() {
                <Header app={app.clone()} />
            }
            <main>
                <Notices app={app.clone()} />
                { body }
                if view.is_slide() {
                    <h1 class="unseen">{ "Warpscope" }</h1>
                }
                if view.present {
                    <views::LeavePresent app={app.clone()} />
                }
            </main>
            <Dialogs {app} />
        </div>
    }
}
