//! Typed changes to a state.

use cuda::limits::MAX_NAMES;
use model::{CacheMode, Gpu, Lanes, Op, Profiler, Space, WARP};

use crate::{
    Access, Axis, Control, Element, Figures, Half, Kernel, LessonSource, Lines, Metric, Mode, Page,
    Panel, Pattern, Problem, Readout, Scenario, Selection, Stage, Theme, Time, Values, View,
    Workload, choice,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Scenario(Side, Change),
    View(ViewChange),
}

/// The scenario itself, or the second one of a comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    #[default]
    First,
    Second,
}

choice!(Side {
    First => ("first", "First"),
    Second => ("second", "Second"),
});

/// A change to a scenario. `None` takes a typed value away.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Gpu(Gpu),
    Profiler(Profiler),
    WideBanks(bool),
    Cache(CacheMode),
    Grid(Option<[u32; 3]>),
    Block(Option<[u32; 3]>),
    Arg {
        name: String,
        value: Option<String>,
    },
    Time(Option<Time>),

    // These make the workload an access.
    Stride(i64),
    Offset(i64),
    Index(String),
    /// A lane with no address is idle.
    Addresses(Option<Box<[Option<u64>; WARP]>>),

    // These need an access.
    Op(Op),
    Space(Space),
    Element(Element),
    Guard(String),
    Idle(Lanes),

    /// This makes the workload a kernel.
    Source(String),

    // These need a kernel.
    KernelName(Option<String>),
    Template(Vec<String>),
    /// Which of the kernel's launches in the host code.
    Call(Option<usize>),
    Define {
        name: String,
        value: Option<String>,
    },
    Header {
        name: String,
        text: Option<String>,
    },
    Data {
        name: String,
        contents: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum ViewChange {
    Page(Page),
    Stage(Stage),
    Figures(Figures),
    Unroll(bool),
    Step(Option<usize>),
    Half(Half),
    /// The next four at once.
    Selection(Selection),
    Block(Option<u64>),
    Warp(Option<u32>),
    Site(Option<usize>),
    Iteration(Option<u64>),
    Readout(Option<Readout>),
    Counter(Option<String>),
    Metric(Metric),
    Axis(Axis),
    Lines(Lines),
    Table(bool),
    Enlarge(bool),
    Editing(Side),
    Query(String),
    Example(Option<i64>),
    /// New output opens on its first launch.
    Output(String),
    Launch(usize),
    Lesson(Option<LessonSource>),
    Mode(Mode),
    Answers(String),
    Part(usize),
    Guess(Option<usize>),
    Theme(Theme),
    Embed(bool),
    Present(bool),
    Panels(Option<Vec<Panel>>),
    Controls(Option<Vec<Control>>),
    Autoplay(bool),
    Hide(bool),
}

impl From<Change> for Edit {
    fn from(change: Change) -> Self {
        Self::Scenario(Side::First, change)
    }
}

impl From<ViewChange> for Edit {
    fn from(change: ViewChange) -> Self {
        Self::View(change)
    }
}

impl Change {
    /// Whether it settles the kind of workload, which other changes rely on.
    pub(crate) fn chooses_workload(&self) -> bool {
        matches!(
            self,
            Self::Stride(_)
                | Self::Offset(_)
                | Self::Index(_)
                | Self::Addresses(_)
                | Self::Source(_)
        )
    }
}

impl Scenario {
    /// Makes a change. One that is refused changes nothing.
    pub fn change(&mut self, change: Change) -> Result<(), Problem> {
        match change {
            Change::Gpu(gpu) => self.gpu = Gpu { wide_banks: self.gpu.wide_banks, ..gpu },
            Change::Profiler(profiler) => self.profiler = profiler,
            Change::WideBanks(wide) => self.gpu.wide_banks = wide,
            Change::Cache(cache) => self.cache = cache,
            Change::Grid(grid) => self.grid = grid,
            Change::Block(block) => self.block = block,
            Change::Arg { name, value } => set_value(&mut self.args, &name, value)?,
            Change::Time(time) => self.time = time,

            Change::Stride(stride) => {
                self.set_pattern(Pattern::Strided { stride, offset: self.offset().unwrap_or(0) });
            }
            Change::Offset(offset) => {
                self.set_pattern(Pattern::Strided { stride: self.stride().unwrap_or(1), offset });
            }
            Change::Index(index) => self.set_pattern(Pattern::Index(index)),
            Change::Addresses(Some(addresses)) => {
                let idle = idle_lanes(&addresses);
                self.set_pattern(Pattern::Addresses(addresses.map(|at| at.unwrap_or(0)).into()));
                self.access_for("addresses")?.idle |= idle;
            }
            Change::Addresses(None) => {
                if let Some(Access { pattern: Pattern::Addresses(_), .. }) = self.access() {
                    self.set_pattern(Pattern::default());
                }
            }

            Change::Op(op) => self.access_for("op")?.op = op,
            Change::Space(space) => self.access_for("space")?.space = space,
            Change::Element(element) => self.access_for("type")?.element = element,
            Change::Guard(guard) => self.access_for("guard")?.guard = guard,
            Change::Idle(lanes) => self.access_for("idle")?.idle = lanes,

            Change::Source(source) => match &mut self.workload {
                Workload::Kernel(kernel) => kernel.source = source,
                Workload::Access(_) => self.workload = Kernel::new(&source).into(),
            },

            // An access has none of these to take away.
            Change::KernelName(None)
            | Change::Call(None)
            | Change::Data { contents: None, .. }
            | Change::Define { value: None, .. }
            | Change::Header { text: None, .. }
                if self.kernel().is_none() => {}
            Change::Template(template) if template.is_empty() && self.kernel().is_none() => {}
            Change::KernelName(name) => self.kernel_for("kernel")?.name = name,
            Change::Call(call) => self.kernel_for("call")?.call = call,
            Change::Define { name, value } => {
                set_value(&mut self.kernel_for("define")?.defines, &name, value)?;
            }
            Change::Header { name, text } => {
                set_value(&mut self.kernel_for("header")?.headers, &name, text)?;
            }
            Change::Template(template) => self.kernel_for("template")?.template = template,
            Change::Data { name, contents } => {
                set_value(&mut self.kernel_for("data")?.data, &name, contents)?;
            }
        }
        Ok(())
    }

    fn set_pattern(&mut self, pattern: Pattern) {
        match &mut self.workload {
            Workload::Access(access) => access.pattern = pattern,
            Workload::Kernel(_) => self.workload = Access { pattern, ..Access::default() }.into(),
        }
    }

    fn access_for(&mut self, key: &str) -> Result<&mut Access, Problem> {
        match &mut self.workload {
            Workload::Access(access) => Ok(access),
            Workload::Kernel(_) => Err(only_for_an_access(key)),
        }
    }

    fn kernel_for(&mut self, key: &str) -> Result<&mut Kernel, Problem> {
        match &mut self.workload {
            Workload::Kernel(kernel) => Ok(kernel),
            Workload::Access(_) => {
                Err(format!("{key} belongs to a kernel, and there is no source here.").into())
            }
        }
    }
}

pub(crate) fn only_for_an_access(key: &str) -> Problem {
    format!("{key} describes a single access; a kernel's source already says that.").into()
}

/// The lanes that have no address.
pub(crate) fn idle_lanes(addresses: &[Option<u64>; WARP]) -> Lanes {
    (0..WARP).filter(|&lane| addresses[lane].is_none()).map(|lane| 1 << lane).sum()
}

fn set_value(values: &mut Values, name: &str, value: Option<String>) -> Result<(), Problem> {
    match value {
        None => values.remove(name),
        Some(_) if values.len() >= MAX_NAMES && values.get(name).is_none() => {
            return Err(format!("A scenario can give values to at most {MAX_NAMES} names.").into());
        }
        Some(value) => values.set(name, &value),
    }
    Ok(())
}

impl View {
    pub fn change(&mut self, change: ViewChange) {
        match change {
            ViewChange::Page(page) => self.page = page,
            ViewChange::Stage(stage) => self.stage = stage,
            ViewChange::Figures(figures) => self.figures = figures,
            ViewChange::Unroll(unroll) => self.unroll = unroll,
            ViewChange::Step(step) => self.step = step,
            ViewChange::Half(half) => self.half = half,
            ViewChange::Selection(selection) => self.selection = selection,
            ViewChange::Block(block) => self.selection.block = block,
            ViewChange::Warp(warp) => self.selection.warp = warp,
            ViewChange::Site(site) => self.selection.site = site,
            ViewChange::Iteration(iteration) => self.selection.iteration = iteration,
            ViewChange::Readout(readout) => self.readout = readout,
            ViewChange::Counter(counter) => self.counter = counter,
            ViewChange::Metric(metric) => self.chart.metric = metric,
            ViewChange::Axis(axis) => self.chart.axis = axis,
            ViewChange::Lines(lines) => self.chart.lines = lines,
            ViewChange::Table(table) => self.table = table,
            ViewChange::Enlarge(enlarge) => self.enlarge = enlarge,
            ViewChange::Editing(side) => self.editing = side,
            ViewChange::Query(query) => self.query = query,
            ViewChange::Example(stride) => self.example = stride,
            ViewChange::Output(output) => {
                self.output = output;
                self.launch = 0;
            }
            ViewChange::Launch(launch) => self.launch = launch,
            ViewChange::Lesson(lesson) => self.lesson = lesson,
            ViewChange::Mode(mode) => self.mode = mode,
            ViewChange::Answers(answers) => self.answers = answers,
            ViewChange::Part(part) => self.part = part,
            ViewChange::Guess(guess) => self.guess = guess,
            ViewChange::Theme(theme) => self.theme = theme,
            ViewChange::Embed(embed) => self.embed = embed,
            ViewChange::Present(present) => self.present = present,
            ViewChange::Panels(panels) => self.panels = panels,
            ViewChange::Controls(controls) => self.controls = controls,
            ViewChange::Autoplay(autoplay) => self.autoplay = autoplay,
            ViewChange::Hide(hide) => self.hide = hide,
        }
    }
}
