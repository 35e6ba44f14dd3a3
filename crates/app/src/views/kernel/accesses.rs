//! A kernel's loads and stores, with the one that loses the most time first.

use engine::{Finding, Findings, Fix};
use report::findings;
use scenario::ViewChange;
use yew::prelude::*;

use crate::app::App;
use crate::components::widgets::{Scroll, truth, with_code};
use crate::components::{GradeMark, quality_class};

/// Loads and stores that are listed; a kernel with more has its best left out.
const LISTED: usize = 24;

pub fn list(app: &App, found: &Findings, fixes: &[Fix]) -> Html {
    let ranked = found.worst_first();
    html! {
        <Scroll label="Loads and stores, the worst first">
            <ul class="figures">
                { for ranked.iter().take(LISTED).map(|finding| row(app, finding, found, fixes)) }
                if ranked.len() > LISTED {
                    <li class="muted">
                        { format!("…and {} more, none worse than these.", ranked.len() - LISTED) }
                    </li>
                }
            </ul>
        </Scroll>
    }
}

fn row(app: &App, finding: &Finding, found: &Findings, fixes: &[Fix]) -> Html {
    let site = &finding.site;
    let selected = super::selected_site(app).and_then(|site| found.leader_of(site));
    let is_selected = selected.is_some_and(|it| it.number == finding.number);
    let mut remarks = if is_selected { findings::remarks(finding, fixes) } else { Vec::new() };
    remarks.extend(report::assumptions(finding).into_iter().map(|it| ("Assumed: ", it)));
    let summary = findings::summary(finding, found.timed.exact);
    html! {
        <li>
            <button
                type="button"
                class="figure"
                aria-pressed={truth(is_selected)}
                onclick={app.sends(ViewChange::Selection(finding.selection()))}
            >
                <code>{ &site.text }</code>
                <span class="beside">
                    { findings::harm_badge(finding) }
                    <GradeMark evidence={finding.evidence} />
                </span>
                <span class={classes!("value", quality_class(finding.quality()))}>
                    <b>{ findings::badge(finding) }</b>
                </span>
                <span class="working">
                    { format!("{}, {}. {summary}", super::place(site), findings::kind(finding)) }
                </span>
            </button>
            if !remarks.is_empty() {
                <div class="opened">
                    for (label, remark) in &remarks {
                        <p><b>{ *label }</b>{ with_code(remark) }</p>
                    }
                </div>
            }
        </li>
    }
}
