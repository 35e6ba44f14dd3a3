//! Challenges: goals that the model checks, and the rules that keep an attempt honest.

mod access;
mod goal;
mod kernel;
mod sample;

use engine::Sameness;
pub use goal::{Goal, Measure};
use scenario::{Problem, Scenario};

use self::access::AccessRules;
use self::kernel::KernelRules;
use crate::{Number, Page};

/// Judges attempts at one challenge. What it needs to know of the original is worked out once.
pub struct Judge {
    goal: Goal,
    start: Scenario,
    rules: Rules,
}

enum Rules {
    Access(Box<AccessRules>),
    Kernel(Box<KernelRules>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    pub goal: Goal,
    /// What the attempt costs, in the goal's unit.
    pub cost: Number,
    pub foul: Option<Foul>,
    pub won: bool,
}

/// A way to be cheap by doing another job.
#[derive(Clone, Debug, PartialEq)]
pub enum Foul {
    OtherSetting,
    IdleThreads,
    SharedWords,
    LessData,
    OtherElements,
    OtherRow,
    /// The kernel is not known to write what the original does.
    OtherValues(Sameness),
    /// Its path depends on the contents of this array, which its cost would have to guess.
    Branches(String),
    /// Each request is cheap only because there are more of them.
    SplitRequests,
    /// The cost has gone from where the goal counts it to global memory.
    MoreTraffic,
}

impl Foul {
    /// The rule that it breaks.
    pub fn rule(&self) -> String {
        let rule = match self {
            Self::OtherSetting => "Keep the GPU, the memory and the launch as they were.",
            Self::IdleThreads => "Idle threads do no work: every thread must take part.",
            Self::SharedWords => "Threads now share words: each must have its own.",
            Self::LessData => "The threads now cover less data than they did.",
            Self::OtherElements => "The threads must still cover the same elements.",
            Self::OtherRow => "Each thread must stay in the row that it started in.",
            Self::OtherValues(sameness) => {
                let why = report::sameness(sameness);
                return format!("The kernel must write the same values as the original. {why}");
            }
            Self::Branches(array) => {
                return format!(
                    "An address or a branch now depends on what `{array}` holds. In the original \
                     none does."
                );
            }
            Self::SplitRequests => {
                "Each request is cheap, but there are more of them, so the total is too high."
            }
            Self::MoreTraffic => "The kernel now moves more sectors than the original did.",
        };
        rule.to_owned()
    }
}

impl Standing {
    /// What follows the cost in a sentence.
    pub fn after_cost(&self) -> String {
        let rule = self.foul.as_ref().map(|foul| format!(" {}", foul.rule())).unwrap_or_default();
        format!("{}.{rule}", self.goal.unit())
    }

    /// All of it in a line, for the marks.
    pub fn summary(&self) -> String {
        format!(
            "{}: {}{} The goal is {}.",
            self.goal.heading(),
            self.cost.text,
            self.after_cost(),
            self.goal.text()
        )
    }
}

impl Judge {
    pub fn of(page: &Page) -> Result<Self, Problem> {
        let goal = page.goal.ok_or("This page has no challenge.")?;
        let start = page.start()?.scenario;
        let rules = match start.kernel() {
            Some(_) => Rules::Kernel(KernelRules::of(page, &start)?.into()),
            None => Rules::Access(AccessRules::of(page, &start)?.into()),
        };
        Ok(Self { goal, start, rules })
    }

    /// The scenario that the challenge begins with.
    pub fn start(&self) -> &Scenario {
        &self.start
    }

    /// How an attempt stands. It must do the job that the page started with.
    pub fn judge(&self, attempt: &Scenario) -> Result<Standing, Problem> {
        let goal = self.goal;
        let (cost, foul) = match &self.rules {
            Rules::Access(rules) => rules.judge(attempt)?,
            Rules::Kernel(rules) => rules.judge(goal, attempt)?,
        };
        Ok(Standing { won: foul.is_none() && goal.is_met_by(&cost), goal, cost, foul })
    }
}

impl Goal {
    /// Judges a single attempt. A [`Judge`] is quicker for several.
    pub fn judge(&self, page: &Page, attempt: &Scenario) -> Result<Standing, Problem> {
        Judge::of(page)?.judge(attempt)
    }
}
