//! One warp going through the code.

use model::{Lanes, Request, WARP, each_lane, lowest_lane};

use crate::fault::LaneFault;
use crate::memory::Memory;
use crate::pacing::{Pacing, Probe, Sampling};
use crate::ramp::Ramp;
use crate::registers::Registers;
use crate::{
    Access, Action, Code, Fault, Issued, Operator, Problem, Register, Scalar, Step, request,
};

// Fuel stands for the host's time. Every step costs 1, and slow ones this much more.
const ISSUE_FUEL: i64 = 3;
/// For a step that passes values between lanes, or between lanes and memory.
const EXCHANGE_FUEL: i64 = 15;
const ATOMIC_FUEL_PER_LANE: i64 = 4;

/// What the warps of a launch share.
pub(crate) struct LaunchContext<'a> {
    pub code: &'a Code,
    pub memory: &'a mut Memory,
    pub request: &'a mut Request,
    pub sampling: &'a mut Sampling,
    pub phase: u32,
    pub sink: &'a mut dyn FnMut(Issued, &Request),
    /// A step may overdraw it.
    pub fuel: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pause {
    Finished,
    Barrier,
    OutOfFuel,
    Output(Register),
}

#[derive(Clone, Debug)]
pub(crate) struct Warp {
    pub registers: Registers,
    pub active: Lanes,
    pub block: u64,
    /// Within its block.
    pub number: u32,
    /// The step to run next.
    next: usize,
    /// The lanes waiting at each label.
    waiting: Vec<Lanes>,
    /// The iterations that each loop has finished since it was entered.
    iterations: Vec<u32>,
    pacing: Pacing,
}

impl Warp {
    pub fn new(code: &Code, constants: &[i64]) -> Self {
        Self {
            registers: Registers::new(code.first_constant, constants),
            active: 0,
            block: 0,
            number: 0,
            next: 0,
            waiting: vec![0; code.labels as usize],
            iterations: vec![0; code.loops.len()],
            pacing: Pacing::new(code),
        }
    }

    /// Goes back to the first step with these lanes.
    pub fn restart(&mut self, lanes: Lanes) {
        self.next = 0;
        self.active = lanes;
        self.pacing.weight = 1.0;
    }

    /// Needed only after a run that was cut short: one that finishes leaves no lane waiting.
    pub fn forget_waiting(&mut self) {
        self.waiting.fill(0);
    }

    #[inline(never)] // One copy of the interpreter serves launches and expressions.
    pub fn run(&mut self, context: &mut LaunchContext) -> Result<Pause, Fault> {
        let code = context.code;
        while let Some(step) = code.steps.get(self.next) {
            if context.fuel <= 0 {
                return Ok(Pause::OutOfFuel);
            }
            context.fuel -= 1;
            self.next += 1;
            match self.execute(step, code, context) {
                Ok(None) => {}
                Ok(Some(pause)) => return Ok(pause),
                Err(fault) => return Err(self.fault(step.place, fault)),
            }
        }
        Ok(Pause::Finished)
    }

    #[inline(always)]
    fn execute(
        &mut self,
        step: &Step,
        code: &Code,
        context: &mut LaunchContext,
    ) -> Result<Option<Pause>, LaneFault> {
        match step.action {
            Action::Compute(operator, scalar) => self.compute(operator, scalar, step)?,
            Action::Copy => self.registers.copy(step.to, step.from[0]),
            Action::Branch { label, copies, idle } => {
                let copies = &code.steps[self.next..][..copies as usize];
                self.next += copies.len();
                let leaving = self.registers.zeros(step.from[0]) & self.active;
                if leaving != 0 {
                    self.leave(leaving, label, copies);
                    self.skip_if_idle(idle);
                }
            }
            Action::Land { label, idle } => {
                self.active |= std::mem::take(&mut self.waiting[label as usize]);
                self.skip_if_idle(idle);
            }
            Action::Enter(number) => self.iterations[number as usize] = 0,
            Action::Repeat(number) => {
                self.iterations[number as usize] += 1;
                self.next = code.loops[number as usize].start as usize;
            }
            Action::Issue(access) => self.issue(&code.accesses[access as usize], step, context)?,
            Action::Read(scalar) => self.read(scalar, step, context)?,
            Action::Write(scalar) => self.write(scalar, step, context)?,
            Action::Update(operator, scalar) => self.update(operator, scalar, step, context)?,
            Action::Shuffle => self.shuffle(step, context),
            Action::Ballot => self.ballot(step, context),
            Action::Probe(probe) => self.probe(probe, step, context),
            Action::Barrier => return Ok(Some(Pause::Barrier)),
            Action::Output => return Ok(Some(Pause::Output(step.from[0]))),
        }
        Ok(None)
    }

    /// Blames the loop with the most iterations, among those that the warp is in.
    pub fn endless(&self, code: &Code) -> Fault {
        let loops = code.loops.iter().zip(&self.iterations);
        let busiest =
            loops.max_by_key(|&(steps, count)| (steps.contains(&(self.next as u32)), count));
        // A loop's `Enter` comes just before its steps.
        let place = busiest.map_or(0, |(steps, _)| code.steps[steps.start as usize - 1].place);
        self.fault(place, Problem::Endless.in_lane(each_lane(self.active).next().unwrap_or(0)))
    }

    fn fault(&self, place: u32, LaneFault { problem, lane }: LaneFault) -> Fault {
        Fault { problem, place, block: self.block, warp: self.number, lane }
    }

    /// A lane's thread, numbered within the block.
    fn thread(&self, lane: usize) -> usize {
        self.number as usize * WARP + lane
    }

    fn skip_if_idle(&mut self, to: u32) {
        if self.active == 0 {
            self.next = to as usize;
        }
    }

    fn leave(&mut self, lanes: Lanes, label: u32, copies: &[Step]) {
        let waiting = &mut self.waiting[label as usize];
        for copy in copies {
            debug_assert_eq!(copy.action, Action::Copy);
            if *waiting == 0 {
                // The first lanes to arrive may overwrite the others', which keeps a ramp a ramp.
                self.registers.copy(copy.to, copy.from[0]);
            } else {
                self.registers.copy_lanes(copy.to, copy.from[0], lanes);
            }
        }
        *waiting |= lanes;
        self.active &= !lanes;
    }

    #[inline(always)]
    fn compute(
        &mut self,
        operator: Operator,
        scalar: Scalar,
        step: &Step,
    ) -> Result<(), LaneFault> {
        let [a, b, _] = step.from;
        if operator.divides(scalar) {
            let zeros = self.registers.zeros(b) & self.active;
            if zeros != 0 {
                return Err(Problem::DivisionByZero.in_lane(lowest_lane(zeros)));
            }
        }
        self.registers.compute(operator, scalar, step.to, a, b);
        Ok(())
    }

    #[inline(always)]
    fn issue(
        &mut self,
        access: &Access,
        step: &Step,
        context: &mut LaunchContext,
    ) -> Result<(), LaneFault> {
        if access.once.is_some_and(|number| self.iterations[number as usize] > 0) {
            return Ok(());
        }
        context.fuel -= ISSUE_FUEL;
        let regions = context.memory.regions();
        request::fill(
            context.request,
            access,
            self.active,
            step.from,
            &mut self.registers,
            regions,
        )?;
        let issued = Issued {
            phase: context.phase,
            site: access.site,
            part: access.part,
            block: self.block,
            warp: self.number,
            weight: self.pacing.weight,
        };
        (context.sink)(issued, context.request);
        Ok(())
    }

    // The steps below are rare, and are not inlined so that the interpreter's loop stays small.

    #[inline(never)]
    fn probe(&mut self, probe: Probe, step: &Step, context: &mut LaunchContext) {
        let pacing = &mut self.pacing;
        match probe {
            Probe::Visit(stretch) => {
                let at = self.number * context.code.stretches + stretch;
                context.sampling.visits[at as usize] += pacing.weight;
            }
            Probe::Begin { pacer } => pacing.begin(pacer),
            Probe::Watch { pacer, watch } => {
                pacing.watch([pacer, watch], step, &mut self.registers, self.active);
            }
            Probe::Skip { pacer } => pacing.skip(pacer, context.sampling.pace),
            Probe::Advance(scalar) => pacing.advance(scalar, step, &mut self.registers),
        }
    }

    #[inline(never)]
    fn read(
        &mut self,
        scalar: Scalar,
        step: &Step,
        context: &mut LaunchContext,
    ) -> Result<(), LaneFault> {
        context.fuel -= EXCHANGE_FUEL;
        let pointers = self.registers.row(step.from[0]);
        let values = context.memory.read(scalar, pointers, self.active, self.number)?;
        self.registers.set_row(step.to, &values);
        Ok(())
    }

    #[inline(never)]
    fn write(
        &mut self,
        scalar: Scalar,
        step: &Step,
        context: &mut LaunchContext,
    ) -> Result<(), LaneFault> {
        context.fuel -= EXCHANGE_FUEL;
        let pointers = *self.registers.row(step.from[0]);
        let values = *self.registers.row(step.from[1]);
        for lane in each_lane(self.active) {
            let written =
                context.memory.write(scalar, pointers[lane], values[lane], self.thread(lane));
            written.map_err(|problem| problem.in_lane(lane))?;
        }
        Ok(())
    }

    /// Lanes take turns, lowest first, and each gets what it found.
    #[inline(never)]
    fn update(
        &mut self,
        operator: Operator,
        scalar: Scalar,
        step: &Step,
        context: &mut LaunchContext,
    ) -> Result<(), LaneFault> {
        context.fuel -= EXCHANGE_FUEL + ATOMIC_FUEL_PER_LANE * i64::from(self.active.count_ones());
        let [pointers, operands, swaps] = step.from.map(|register| *self.registers.row(register));
        let mut found = [0; WARP];
        for lane in each_lane(self.active) {
            let old = context.memory.read(scalar, &pointers, 1 << lane, self.number)?[lane];
            let new = match operator {
                Operator::Equal if old == operands[lane] => swaps[lane],
                Operator::Equal => old,
                _ => operator.apply(scalar, old, operands[lane]),
            };
            let written = context.memory.write(scalar, pointers[lane], new, self.thread(lane));
            written.map_err(|problem| problem.in_lane(lane))?;
            found[lane] = old;
        }
        self.registers.set_row(step.to, &found);
        Ok(())
    }

    #[inline(never)]
    fn shuffle(&mut self, step: &Step, context: &mut LaunchContext) {
        context.fuel -= EXCHANGE_FUEL;
        let values = *self.registers.row(step.from[0]);
        let shuffled = self.registers.row(step.from[1]).map(|lane| values[lane as usize % WARP]);
        self.registers.set_row(step.to, &shuffled);
    }

    #[inline(never)]
    fn ballot(&mut self, step: &Step, context: &mut LaunchContext) {
        context.fuel -= EXCHANGE_FUEL;
        let votes = self.active & !self.registers.zeros(step.from[0]);
        self.registers.set_ramp(step.to, Ramp::flat(votes.into()));
    }
}
