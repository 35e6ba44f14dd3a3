//! An interpreter for host code, which runs only to find the launches.
//!
//! A value is right or it is unknown. Where a condition is unknown both arms run, and what they
//! disagree on becomes unknown. A loop that is long is not run to its end: what it changes becomes
//! unknown. So does whatever a statement that cannot be followed might write.

mod call;
mod expression;
mod fill;
mod initialise;
mod launch;
mod library;
mod loops;
mod memory;
mod statement;
mod value;
mod vector;

use model::Gpu;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::launch::FoundLaunch;
pub use self::memory::Contents;
use self::memory::{Memory, ObjectId};
use self::statement::Jump;
pub use self::value::HostVariable;
use self::value::{Place, Value};
use crate::lower::evaluate;
use crate::number::Number;
use crate::resolve::{Budget, Callee, Definitions, OwnerId, Resolver, Scope};
use crate::syntax::ast::{Name, Position, Side};
use crate::types::Constant;

/// The work that one run may take. It is a fraction of a kernel's, since it is made on each edit.
const RUN_WORK: usize = 1_500_000;
/// The work after which no further run is started.
const TOTAL_WORK: usize = 3 * RUN_WORK;

/// Where a run starts, and how much it knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Start {
    /// At `main`, as with no arguments.
    NoArguments,
    /// At any function, knowing nothing of its parameters.
    AnyArguments,
    /// The same, taking every branch whatever its condition.
    EveryBranch,
}

#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub definitions: &'a Definitions,
    pub gpu: Gpu,
    /// Variables that hold these values, whatever the code gives them.
    pub overrides: &'a [(HostVariable, Number)],
}

struct Interpreter<'a> {
    host: Host<'a>,
    resolver: &'a Resolver<'a>,
    start: Start,
    owner: OwnerId,
    scope: Scope,
    locals: Vec<Place>,
    globals: FxHashMap<Position, Place>,
    /// The `__device__` variables, which any kernel may write.
    device_objects: Vec<ObjectId>,
    memory: Memory,
    objects_made: u32,
    /// Whether the program can be here. If not, `memory` means nothing.
    reachable: bool,
    /// The state at each jump whose target is still ahead.
    jumps: Vec<(Jump, Memory)>,
    /// Where the running function puts its result.
    result: Option<Place>,
    calls: usize,
    /// The work at which the outermost loop stops being run iteration by iteration.
    loop_deadline: Option<usize>,
    /// The work at which the outermost call of a function that launches nothing is given up.
    call_deadline: Option<usize>,
    /// Whether a function that is not declared is taken to change the variables that it is given.
    suspicious: bool,
    /// Whether such a function has been given a variable whose value was known.
    has_doubts: bool,
    launches: Vec<FoundLaunch>,
}

fn is_main(callee: &Callee) -> bool {
    &**callee.function.name() == "main"
}

impl Host<'_> {
    /// Every distinct launch, first those that `main` makes when it is given no arguments.
    pub fn launches(self) -> Vec<FoundLaunch> {
        let resolver = Resolver::new(self.definitions, Budget::default(), evaluate);
        let is_host = |callee: &Callee| {
            callee.function.side == Side::Host && !callee.function.is_only_declared()
        };
        let functions: Vec<Callee> = resolver.free_functions().filter(is_host).collect();
        let main = functions.iter().find(|callee| is_main(callee));
        let kernels =
            resolver.free_functions().filter(|callee| callee.function.side == Side::Kernel);
        let kernels: FxHashSet<Name> =
            kernels.map(|callee| callee.function.name().clone()).collect();
        let launched = functions.iter().flat_map(|callee| &callee.function.launched);
        let launched: FxHashSet<&Name> = launched.filter(|name| kernels.contains(*name)).collect();

        let mut runs = Vec::new();
        runs.extend(main.map(|main| (main, Start::NoArguments)));
        // Callers know more of a launch than their helpers do, and come later in a file.
        for start in [Start::AnyArguments, Start::EveryBranch] {
            runs.extend(functions.iter().rev().map(|function| (function, start)));
        }

        let mut found: Vec<FoundLaunch> = Vec::new();
        let mut work = 0;
        for (function, start) in runs {
            let is_missing = |name: &Name| found.iter().all(|launch| launch.short_name != *name);
            let is_worthwhile = match start {
                Start::NoArguments => self.definitions.unit.has_launches,
                _ => {
                    (function.function.may_launch || is_main(function))
                        && launched.iter().any(|name| is_missing(name))
                }
            };
            if is_worthwhile && work < TOTAL_WORK {
                let mut launches = self.run_twice(function, start, &mut work);
                launches.retain(|launch| is_missing(&launch.short_name));
                found.extend(launches);
            }
        }
        found
    }

    /// Runs a function, and if there are doubts runs it again to see which values they touch.
    fn run_twice(self, function: &Callee, start: Start, work: &mut usize) -> Vec<FoundLaunch> {
        let (mut launches, has_doubts) = self.run(function, start, false, work);
        if has_doubts && !launches.is_empty() {
            let (sure, _) = self.run(function, start, true, work);
            for launch in &mut launches {
                launch.note_doubts(&sure);
            }
        }
        launches
    }

    fn run(
        self,
        function: &Callee,
        start: Start,
        suspicious: bool,
        work: &mut usize,
    ) -> (Vec<FoundLaunch>, bool) {
        let resolver = Resolver::new(self.definitions, Budget::of(RUN_WORK), evaluate);
        let mut interpreter = Interpreter {
            host: self,
            resolver: &resolver,
            start,
            owner: resolver.budget.new_owner(),
            scope: Scope::global(),
            locals: Vec::new(),
            globals: FxHashMap::default(),
            device_objects: Vec::new(),
            memory: Memory::default(),
            objects_made: 0,
            reachable: true,
            jumps: Vec::new(),
            result: None,
            calls: 0,
            loop_deadline: None,
            call_deadline: None,
            suspicious,
            has_doubts: false,
            launches: Vec::new(),
        };
        interpreter.initialise_globals();
        // Other code may have run before any function but `main`.
        if !is_main(function) {
            interpreter.forget_written_globals();
        }
        let argc = (start == Start::NoArguments).then(|| Value::from(Constant::int(1)).into());
        interpreter.enter(function, argc.as_slice());
        *work += resolver.budget.used();
        (interpreter.launches, interpreter.has_doubts)
    }
}

impl Interpreter<'_> {
    /// Does something one level deeper. Once a limit is passed, the run stops for good.
    fn guarded<T: Default>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let resolver = self.resolver;
        match resolver.budget.descend(ir::Span::default()) {
            Ok(_level) => run(self),
            Err(_) => {
                resolver.budget.spend(RUN_WORK);
                self.reachable = false;
                T::default()
            }
        }
    }

    fn is_running(&self) -> bool {
        let budget = &self.resolver.budget;
        self.reachable
            && !budget.is_spent()
            && self.call_deadline.is_none_or(|deadline| budget.used() <= deadline)
    }

    /// Runs something whose names, variables and temporaries end with it.
    fn scoped<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let names = self.scope.clone();
        let first = self.objects_made;
        let outcome = run(self);
        self.memory.pop_stack(first);
        self.scope = names;
        outcome
    }

    /// The state, if the program can be here.
    fn snapshot(&self) -> Option<Memory> {
        self.resolver.budget.spend(self.memory.len() / 4);
        self.reachable.then(|| self.memory.clone())
    }

    fn restore(&mut self, state: Option<Memory>) {
        self.reachable = state.is_some();
        if let Some(memory) = state {
            self.memory = memory;
        }
    }

    /// The program may also have come here in another state.
    fn join(&mut self, other: Option<Memory>) {
        match other {
            Some(other) if self.reachable => self.resolver.budget.spend(self.memory.join(&other)),
            Some(other) => self.restore(Some(other)),
            None => {}
        }
    }

    /// Runs both of two things that a condition picks between, or only the one that it is known to.
    fn branch<T>(
        &mut self,
        condition: Option<bool>,
        mut arm: impl FnMut(&mut Self, bool) -> T,
    ) -> Vec<T> {
        if let Some(holds) = condition.filter(|_| self.start != Start::EveryBranch) {
            return vec![arm(self, holds)];
        }
        let before = self.snapshot();
        let first = arm(self, true);
        let after_first = self.snapshot();
        self.restore(before);
        let second = arm(self, false);
        self.join(after_first);
        vec![first, second]
    }
}
