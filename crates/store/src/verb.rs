//! What can be done to the store.

use std::sync::Arc;

use lesson::Lesson;
use model::{Generation, Gpu, Lanes};
use scenario::{
    Change, Edit, LessonSource, Mode, Page, Pair, Problem, Scenario, Selection, Side, State,
    ViewChange,
};

use crate::{Drafts, TextFile};

#[derive(Clone, Debug)]
pub enum Verb {
    /// Start again from a link.
    Open(String, Arrival),
    /// Change the keys that some link text names: a message to an embed, or a lesson's button.
    Apply(String),
    /// Go to a whole state that the page offers, staying on the slide and in the theme.
    Show(Box<State>),
    /// Go to a view, and to the user's own work in it.
    Go(Page),
    /// Go to a lesson's page, which counts from 0.
    OpenLesson(Arc<Lesson>, usize),
    /// Go to reading, writing or marking a lesson, which may be one that cannot be read yet.
    OpenDesk(Mode, Option<LessonSource>),
    /// The text in the lesson editor, and the page that the caret is on.
    Write {
        text: Arc<str>,
        page: usize,
    },
    /// The attempt on show has won its challenge.
    Won,
    /// Start a lesson again, with no guesses and no progress.
    Forget(Arc<Lesson>),
    /// Give the name that saved answers carry.
    Sign(String),
    /// Go on from answers that were saved elsewhere.
    Adopt(Arc<Lesson>, lesson::Record),
    /// Open files as a lesson, as submissions to mark, or as a kernel.
    OpenFiles(Vec<TextFile>),
    /// Put away the submissions that are being marked.
    ClearPile,
    /// Put a kernel in the editor: an example, a draft or a blank one.
    OpenKernel(Box<Scenario>),
    /// Go to the Profiler view with some output.
    OpenOutput(String),
    /// Choose one of the source's kernels.
    ChooseKernel(String),
    /// Move to a GPU, giving up without a word what it cannot do.
    ChooseGpu(Gpu),
    Compare(Comparing),
    /// Set the kernel on show, as before, beside another, as after.
    CompareWith(Box<Scenario>),
    /// Keep the kernel on show as it is now, to compare later ones with; or let it go.
    PinKernel(bool),
    /// Make some edits as one entry in the history.
    Edit(Vec<Edit>),
    /// Make an edit as part of a gesture, which is one entry in the history however long it lasts.
    Adjust(Edit),
    /// The pointer or the key has been let go, or the field has been left.
    EndGesture,
    Replace(Side, Box<Scenario>),
    /// Apply a fix, or undo it. The kernel is still the user's own, and comes with its launch.
    Rewrite(Box<Scenario>),
    /// Lay the same data out in another way. The text that this rewrites stays among the drafts.
    Relayout(Box<Scenario>, Selection),
    /// Show a step, or the finished picture. Steps make no entry in the history.
    Step(Option<usize>),
    /// Fix the selection that the engine had chosen, leaving the picture and the history as they
    /// are.
    Pin(Selection),
    Play(bool),
    /// Play as far as a step, as one press of a clicker does.
    PlayTo(usize),
    /// Stop the launch that is running, or resume it.
    Cancel(bool),
    Point(Pointed),
    Notify(Problem),
    Dismiss,
    /// Open a dialog, or close it.
    Dialog(Option<Dialog>),
    /// Take up the drafts that another tab has saved.
    Restore(Box<Drafts>),
}

/// How a link came to be in the address bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// It was followed, typed or pasted.
    Followed,
    /// By Back, Forward or a reload: the page has shown it before.
    Revisited,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparing {
    Generations,
    Accesses,
    Pair(&'static Pair),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Share,
    Export,
    Keys,
    /// A lesson, for its students.
    HandOut,
    /// A student's answers.
    HandIn,
}

/// What the pointer or the keyboard is on. Everything that shares a lane or the topic lights up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pointed {
    pub lanes: Lanes,
    pub topic: Option<Topic>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Topic {
    Counter(&'static str),
    Type(String),
    Generation(Generation),
}

impl Pointed {
    pub fn lanes(lanes: Lanes) -> Self {
        Self { lanes, topic: None }
    }

    pub fn is(&self, topic: &Topic) -> bool {
        self.topic.as_ref() == Some(topic)
    }
}

impl From<Edit> for Verb {
    fn from(edit: Edit) -> Self {
        Self::Edit(vec![edit])
    }
}

impl From<Change> for Verb {
    fn from(change: Change) -> Self {
        Edit::from(change).into()
    }
}

impl From<ViewChange> for Verb {
    fn from(change: ViewChange) -> Self {
        Edit::from(change).into()
    }
}
