//! How the user is looking at a scenario.

use std::sync::Arc;

use model::Lanes;

use crate::{Chart, Side, choice};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub page: Page,
    pub stage: Stage,
    pub figures: Figures,
    /// Whether the data view has unrolled its rows into memory.
    pub unroll: bool,
    /// The animation's step, from 0; the finished picture if none.
    pub step: Option<usize>,
    pub half: Half,
    pub selection: Selection,
    /// The panel of figures that has been opened, if one has.
    pub readout: Option<Readout>,
    /// The counter whose arithmetic or dictionary entry is open.
    pub counter: Option<String>,
    pub chart: Chart,
    /// Whether the chart shows as a table.
    pub table: bool,
    /// Whether the chart and the counters take the picture's room.
    pub enlarge: bool,
    /// The access of a comparison that the controls change.
    pub editing: Side,
    /// What has been typed into the dictionary.
    pub query: String,
    /// The stride of the dictionary's live example, once it has been moved.
    pub example: Option<i64>,
    /// Profiler output, as pasted.
    pub output: String,
    /// Which launch of that output, from 0.
    pub launch: usize,
    pub lesson: Option<LessonSource>,
    pub mode: Mode,
    /// A student's saved answers, which the link carries to whoever marks them.
    pub answers: String,
    /// The lesson's page, from 0.
    pub part: usize,
    /// The reader's choice at that page's question, from 0.
    pub guess: Option<usize>,
    pub theme: Theme,
    pub embed: bool,
    pub present: bool,
    /// An embed's panels, unless they are the usual ones.
    pub panels: Option<Vec<Panel>>,
    /// The controls that stay live on a slide, unless they are the usual ones.
    pub controls: Option<Vec<Control>>,
    pub autoplay: bool,
    /// Whether the answer waits to be revealed.
    pub hide: bool,
}

impl View {
    /// Whether this is an embed or Present.
    pub fn is_slide(&self) -> bool {
        self.embed || self.present
    }

    /// The text of the lesson, if the link holds it.
    pub fn lesson_text(&self) -> Option<&Arc<str>> {
        match self.lesson.as_ref()? {
            LessonSource::Written(text) => Some(text),
            LessonSource::BuiltIn(_) => None,
        }
    }

    /// Whether a slide shows this panel.
    pub fn shows(&self, panel: Panel) -> bool {
        const USUAL: &[Panel] = &[Panel::Verdict, Panel::Picture, Panel::Steps];
        self.panels.as_deref().unwrap_or(USUAL).contains(&panel)
    }

    /// The controls that a slide shows.
    pub fn live_controls(&self) -> &[Control] {
        const PRESENTED: &[Control] =
            &[Control::Gpu, Control::Stride, Control::Offset, Control::Args];
        self.controls.as_deref().unwrap_or(if self.embed { &[] } else { PRESENTED })
    }

    /// Whether the user may change this, by its control or by its key.
    pub fn allows(&self, control: Control) -> bool {
        !self.embed || self.live_controls().contains(&control)
    }
}

/// Which request of a launch the picture shows. The engine makes the choices that are left open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub block: Option<u64>,
    pub warp: Option<u32>,
    /// A kernel's load or store, by its place in the source; the worst if none.
    pub site: Option<usize>,
    /// Which time the warp reaches that site, from 0.
    pub iteration: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Explore,
    /// The front door, which an empty link opens.
    Start,
    Compare,
    Kernel,
    Counters,
    Lessons,
}

choice!(Page {
    Explore => ("explore", "Explore"),
    Start => ("start", "Start"),
    Compare => ("compare", "Compare"),
    Kernel => ("kernel", "Kernel"),
    Counters => ("counters", "Profiler"),
    Lessons => ("lessons", "Lessons"),
});

/// Where a lesson comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LessonSource {
    /// It ships with the page, under this name.
    BuiltIn(String),
    /// The link holds its whole text, which anyone may have written.
    Written(Arc<str>),
}

/// What is being done with a lesson.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Read,
    Write,
    Mark,
}

choice!(Mode {
    Read => ("read", "Read"),
    Write => ("write", "Write"),
    Mark => ("mark", "Mark"),
});

/// What the main picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Warp,
    Caches,
    Dram,
}

choice!(Stage {
    Warp => ("warp", "One warp"),
    Caches => ("caches", "Caches"),
    Dram => ("dram", "DRAM"),
});

/// Which views of an access the stage shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Figures {
    /// The addresses, and beside them the data wherever it has a shape.
    #[default]
    Both,
    Data,
    Addresses,
}

choice!(Figures {
    Both => ("both", "Both"),
    Data => ("data", "Data"),
    Addresses => ("addresses", "Addresses"),
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Half {
    #[default]
    Both,
    First,
    Second,
}

choice!(Half {
    Both => ("both", "Whole warp"),
    First => ("0", "Half-warp 0"),
    Second => ("1", "Half-warp 1"),
});

impl Half {
    pub fn lanes(self) -> Lanes {
        match self {
            Self::Both => Lanes::MAX,
            Self::First => 0xffff,
            Self::Second => 0xffff_0000,
        }
    }
}

/// What the panel of figures shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Readout {
    #[default]
    Counters,
    All,
    Tables,
    Time,
}

choice!(Readout {
    Counters => ("counters", "Counters"),
    All => ("all", "All counters"),
    Tables => ("tables", "Tables"),
    Time => ("time", "Time"),
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

choice!(Theme {
    System => ("system", "Follow the system"),
    Light => ("light", "Light"),
    Dark => ("dark", "Dark"),
});

/// A part of the page that an embed can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Verdict,
    Picture,
    Data,
    Steps,
    Counters,
    Chart,
    Code,
}

choice!(Panel {
    Verdict => ("verdict", "Verdict"),
    Picture => ("picture", "Picture"),
    Data => ("data", "Data"),
    Steps => ("steps", "Steps"),
    Counters => ("counters", "Counters"),
    Chart => ("chart", "Chart"),
    Code => ("code", "Code"),
});

/// A control that a slide or a lesson can offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Gpu,
    Op,
    Cache,
    Profiler,
    Type,
    Stride,
    Offset,
    Index,
    Args,
    Lanes,
}

choice!(Control {
    Gpu => ("gpu", "GPU"),
    Op => ("op", "Load or store"),
    Cache => ("cache", "Cache mode"),
    Profiler => ("profiler", "Profiler"),
    Type => ("type", "Type"),
    Stride => ("stride", "Stride"),
    Offset => ("offset", "Offset"),
    Index => ("index", "Index"),
    Args => ("args", "Your own names"),
    Lanes => ("lanes", "Threads"),
});
