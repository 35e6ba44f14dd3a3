//! Profiler output and code each find their own view, wherever they are pasted.

use engine::profile::{adopt, is_of_scenario};
use scenario::{Change, Edit, Kernel, Page, Scenario, State, View, ViewChange};

use crate::drafts::is_in_lesson;
use crate::{Store, Verb};

impl Store {
    /// The verb that was meant, if this one puts a text in the wrong place.
    pub(crate) fn reroute(&self, verb: Verb) -> Verb {
        if self.state.view.is_slide() || is_in_lesson(&self.state.view) {
            return verb;
        }
        let meant = match &verb {
            Verb::Adjust(edit) => self.meant_by(edit),
            Verb::Edit(edits) => edits.iter().find_map(|edit| self.meant_by(edit)),
            Verb::OpenKernel(scenario) => scenario
                .kernel()
                .filter(|kernel| profile::is_output(&kernel.source))
                .map(|kernel| Verb::OpenOutput(kernel.source.clone())),
            _ => None,
        };
        meant.unwrap_or(verb)
    }

    fn meant_by(&self, edit: &Edit) -> Option<Verb> {
        let State { scenario, view, .. } = &self.state;
        match edit {
            Edit::Scenario(_, Change::Source(text)) => {
                let old = scenario.kernel().map_or("", |kernel| &kernel.source);
                (is_pasted(old, text) && profile::is_output(text))
                    .then(|| Verb::OpenOutput(text.clone()))
            }
            Edit::View(ViewChange::Output(text) | ViewChange::Query(text))
                if text.contains("__global__") =>
            {
                Some(Verb::OpenKernel(scenario.running(Kernel::new(text)).into()))
            }
            // A counter's name alone is a search, and with a value it is a reading.
            Edit::View(ViewChange::Query(text)) if is_pasted(&view.query, text) => {
                let has_readings = profile::read(text).is_ok_and(|it| !it.launches.is_empty());
                let is_output = text.trim().contains('\n') && profile::is_output(text);
                (has_readings && !ends_in_card(text) || is_output)
                    .then(|| Verb::OpenOutput(text.clone()))
            }
            _ => None,
        }
    }

    pub(crate) fn open_output(&mut self, output: String) {
        if self.state.view.page != Page::Counters {
            self.go(Page::Counters);
        }
        self.state.view = View { output, launch: 0, ..self.state.view.clone() };
    }

    /// Puts the scenario that the launch on show was measured from beside it, if there is one: its
    /// probe's, the one on show, or a kernel among the drafts.
    pub(crate) fn follow_output(&mut self, old: &View) {
        let view = &self.state.view;
        if view.page != Page::Counters || (&old.output, old.launch) == (&view.output, view.launch) {
            return;
        }
        self.drafts.output = view.output.as_str().into();
        let Ok(profile) = profile::read(&view.output) else { return };
        let Some(launch) = profile.launches.get(view.launch) else { return };
        let drafts = self.drafts.kernels.iter().map(|draft| &**draft);
        let is_measured =
            |it: &&Scenario| profile.probe.is_some() || is_of_scenario(&profile, launch, it);
        let measured = [&self.state.scenario].into_iter().chain(drafts).find(is_measured);
        if let Some(measured) = measured {
            self.state.scenario = adopt(&profile, launch, measured);
            self.state.view.selection = Default::default();
        }
    }
}

/// Whether more changed than one keystroke changes. Half-typed text can look like anything.
fn is_pasted(old: &str, new: &str) -> bool {
    old.chars().count().abs_diff(new.chars().count()) > 1
}

/// "gld_128b 8800" is a counter and a card, and not a reading of 8,800.
fn ends_in_card(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    matches!(words[..], [_, last] if !text.contains(['=', ':']) && model::Gpu::find(last).is_ok())
}
