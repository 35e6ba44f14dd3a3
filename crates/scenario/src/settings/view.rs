//! The settings of a view, in the order that links write them.

use super::{Setting, ViewSetting, unusual};
use crate::text::{flag, given, integer, read_set, write_set};
use crate::{Axis, Choice, LessonSource, Metric, Problem, ViewChange};

pub const MAX_EXAMPLE_STRIDE: i64 = 32;
const MAX_ORDINAL: i64 = 1 << 20;
const MAX_ITERATION: i64 = 1 << 26;
const MAX_BLOCK_ID: i64 = 1 << 40;
const LAST_WARP: i64 = 31;

pub const VIEW: &[ViewSetting] = &[
    Setting {
        key: "view",
        value: "VIEW",
        help: "start, explore, compare, kernel, counters or lessons",
        read: |key, text| Choice::read(key, text).map(ViewChange::Page),
        write: |view| unusual(view.page),
    },
    Setting {
        key: "stage",
        value: "STAGE",
        help: "warp, caches for the way of several warps through them, or dram",
        read: |key, text| Choice::read(key, text).map(ViewChange::Stage),
        write: |view| unusual(view.stage),
    },
    Setting {
        key: "figure",
        value: "FIGURE",
        help: "both, data or addresses",
        read: |key, text| Choice::read(key, text).map(ViewChange::Figures),
        write: |view| unusual(view.figures),
    },
    Setting {
        key: "unroll",
        value: "0|1",
        help: "Whether a matrix's rows are laid end to end, as in memory",
        read: |key, text| flag(key, text).map(ViewChange::Unroll),
        write: |view| view.unroll.then(|| "1".into()),
    },
    Setting {
        key: "step",
        value: "N",
        help: "The step to draw, from 1 [default: the finished picture]",
        read: |key, text| read_ordinal(key, text).map(ViewChange::Step),
        write: |view| view.step.map(write_ordinal),
    },
    Setting {
        key: "half",
        value: "HALF",
        help: "Only half-warp 0 or 1",
        read: |key, text| Choice::read(key, text).map(ViewChange::Half),
        write: |view| unusual(view.half),
    },
    BLOCK_ID,
    WARP,
    Setting {
        key: "site",
        value: "N",
        help: "The kernel's load or store that is shown, from 1 [default: the worst]",
        read: |key, text| read_ordinal(key, text).map(ViewChange::Site),
        write: |view| view.selection.site.map(write_ordinal),
    },
    ITERATION,
    Setting {
        key: "readout",
        value: "PANEL",
        help: "counters, all or time",
        read: |key, text| {
            let readout = given(text).map(|text| Choice::read(key, text));
            readout.transpose().map(ViewChange::Readout)
        },
        write: |view| Some(view.readout?.key().into()),
    },
    Setting {
        key: "counter",
        value: "NAME",
        help: "The counter whose arithmetic is open",
        read: |_, text| Ok(ViewChange::Counter(given(text).map(String::from))),
        write: |view| view.counter.clone(),
    },
    Setting {
        key: "y",
        value: "METRIC",
        help: "What a chart shows, such as moved, efficiency or a counter's name",
        read: |_, text| Metric::read(text).map(ViewChange::Metric),
        write: |view| {
            (view.chart.metric != Metric::default()).then(|| view.chart.metric.key().into())
        },
    },
    Setting {
        key: "x",
        value: "AXIS",
        help: "What a chart varies: stride, offset, width, or one of your own names",
        read: |_, text| Ok(ViewChange::Axis(Axis::read(text))),
        write: |view| given(view.chart.axis.key()).map(String::from),
    },
    Setting {
        key: "lines",
        value: "LINES",
        help: "What each line stands for: type, gpu, counter or heat",
        read: |key, text| Choice::read(key, text).map(ViewChange::Lines),
        write: |view| unusual(view.chart.lines),
    },
    Setting {
        key: "table",
        value: "0|1",
        help: "Whether the chart shows as numbers",
        read: |key, text| flag(key, text).map(ViewChange::Table),
        write: |view| view.table.then(|| "1".into()),
    },
    Setting {
        key: "enlarge",
        value: "0|1",
        help: "Whether the chart takes the picture's room",
        read: |key, text| flag(key, text).map(ViewChange::Enlarge),
        write: |view| view.enlarge.then(|| "1".into()),
    },
    Setting {
        key: "editing",
        value: "EDITING",
        help: "The access of a comparison that the controls change: first or second",
        read: |key, text| Choice::read(key, text).map(ViewChange::Editing),
        write: |view| unusual(view.editing),
    },
    Setting {
        key: "q",
        value: "TEXT",
        help: "What the dictionary searches for",
        read: |_, text| Ok(ViewChange::Query(text.into())),
        write: |view| Some(view.query.clone()).filter(|query| !query.is_empty()),
    },
    Setting {
        key: "example",
        value: "N",
        help: "The stride of the dictionary's live example",
        read: |key, text| {
            let stride = given(text).map(|text| integer(key, text, 0, MAX_EXAMPLE_STRIDE));
            stride.transpose().map(ViewChange::Example)
        },
        write: |view| Some(view.example?.to_string()),
    },
    Setting {
        key: "output",
        value: "TEXT",
        help: "Profiler output, as pasted",
        read: |_, text| Ok(ViewChange::Output(text.into())),
        write: |view| Some(view.output.clone()).filter(|output| !output.is_empty()),
    },
    Setting {
        key: "launch",
        value: "N",
        help: "Which launch of that output, from 1",
        read: |key, text| Ok(ViewChange::Launch(read_ordinal(key, text)?.unwrap_or(0))),
        write: |view| (view.launch > 0).then(|| write_ordinal(view.launch)),
    },
    Setting {
        key: "lesson",
        value: "NAME",
        help: "The lesson that is open",
        read: |_, text| {
            let name = given(text).map(str::to_ascii_lowercase);
            Ok(ViewChange::Lesson(name.map(LessonSource::BuiltIn)))
        },
        write: |view| match view.lesson.as_ref()? {
            LessonSource::BuiltIn(name) => Some(name.clone()),
            LessonSource::Written(_) => None,
        },
    },
    Setting {
        key: "text",
        value: "TEXT",
        help: "The whole text of a lesson of one's own",
        read: |_, text| Ok(ViewChange::Lesson(Some(LessonSource::Written(text.into())))),
        write: |view| Some(view.lesson_text()?.to_string()),
    },
    Setting {
        key: "mode",
        value: "MODE",
        help: "What is done with the lesson: read, write or mark",
        read: |key, text| Choice::read(key, text).map(ViewChange::Mode),
        write: |view| unusual(view.mode),
    },
    Setting {
        key: "answers",
        value: "TEXT",
        help: "A student's saved answers, to be marked",
        read: |_, text| Ok(ViewChange::Answers(text.into())),
        write: |view| Some(view.answers.clone()).filter(|answers| !answers.is_empty()),
    },
    Setting {
        key: "page",
        value: "N",
        help: "Its page, from 1",
        read: |key, text| Ok(ViewChange::Part(read_ordinal(key, text)?.unwrap_or(0))),
        write: |view| (view.part > 0).then(|| write_ordinal(view.part)),
    },
    Setting {
        key: "guess",
        value: "N",
        help: "The reader's choice at that page's question, from 1",
        read: |key, text| read_ordinal(key, text).map(ViewChange::Guess),
        write: |view| view.guess.map(write_ordinal),
    },
    Setting {
        key: "theme",
        value: "THEME",
        help: "light or dark",
        read: |key, text| Choice::read(key, text).map(ViewChange::Theme),
        write: |view| unusual(view.theme),
    },
    Setting {
        key: "embed",
        value: "0|1",
        help: "Whether the page fills a frame",
        read: |key, text| flag(key, text).map(ViewChange::Embed),
        write: |view| view.embed.then(|| "1".into()),
    },
    Setting {
        key: "present",
        value: "0|1",
        help: "Whether the page is a slide",
        read: |key, text| flag(key, text).map(ViewChange::Present),
        write: |view| view.present.then(|| "1".into()),
    },
    Setting {
        key: "panels",
        value: "LIST",
        help: "A slide's panels",
        read: |key, text| read_set(key, text).map(ViewChange::Panels),
        write: |view| view.panels.as_deref().map(write_set),
    },
    Setting {
        key: "controls",
        value: "LIST",
        help: "A slide's live controls",
        read: |key, text| read_set(key, text).map(ViewChange::Controls),
        write: |view| view.controls.as_deref().map(write_set),
    },
    Setting {
        key: "autoplay",
        value: "0|1",
        help: "Whether the animation starts by itself",
        read: |key, text| flag(key, text).map(ViewChange::Autoplay),
        write: |view| view.autoplay.then(|| "1".into()),
    },
    Setting {
        key: "hide",
        value: "0|1",
        help: "Whether the answer waits to be revealed",
        read: |key, text| flag(key, text).map(ViewChange::Hide),
        write: |view| view.hide.then(|| "1".into()),
    },
];

pub const BLOCK_ID: ViewSetting = Setting {
    key: "blockid",
    value: "N",
    help: "The block whose warp is shown, from 0",
    read: |key, text| read_number(key, text, MAX_BLOCK_ID).map(ViewChange::Block),
    write: |view| Some(view.selection.block?.to_string()),
};

pub const WARP: ViewSetting = Setting {
    key: "warp",
    value: "N",
    help: "The warp that is shown, from 0",
    read: |key, text| {
        Ok(ViewChange::Warp(read_number(key, text, LAST_WARP)?.map(|warp| warp as u32)))
    },
    write: |view| Some(view.selection.warp?.to_string()),
};

pub const ITERATION: ViewSetting = Setting {
    key: "turn",
    value: "N",
    help: "Which time the warp reaches the load or store, from 0",
    read: |key, text| read_number(key, text, MAX_ITERATION).map(ViewChange::Iteration),
    write: |view| Some(view.selection.iteration?.to_string()),
};

/// Steps, sites and pages count from 1 in text, as they do on the page, and from 0 here.
pub(super) fn read_ordinal(key: &str, text: &str) -> Result<Option<usize>, Problem> {
    let ordinal = read_number(key, text, MAX_ORDINAL)?;
    Ok(ordinal.map(|ordinal| (ordinal as usize).saturating_sub(1)))
}

pub(super) fn write_ordinal(place: usize) -> String {
    (place + 1).to_string()
}

fn read_number(key: &str, text: &str, most: i64) -> Result<Option<u64>, Problem> {
    given(text).map(|text| Ok(integer(key, text, 0, most)? as u64)).transpose()
}
