//! Host loops: a short one is run, and of a long one only what it leaves alone stays known.

use std::rc::Rc;

use vm::Operator;

use super::statement::Jump;
use super::value::{Operand, Place};
use super::vector::Elements;
use super::{Interpreter, RUN_WORK, Start};
use crate::syntax::ast::{Binary, Expr, ExprKind, List, Loop, Stmt, Variable};

/// The most iterations that are run one by one.
const SHORT: i64 = 1024;
/// A nest of loops may take one of this many shares of the work that is left for loops.
const SHARES: usize = 4;
/// It may always take this much, which is enough for a few dozen iterations.
const LEAST_NEST_WORK: usize = 4_000;
/// A value loses what is known of it in at most a few steps, but a chain of copies takes one more
/// for each link. After this many, nothing is taken to be known.
const MOST_WIDENINGS: usize = 8;

impl Interpreter<'_> {
    pub(super) fn repetition(&mut self, repetition: &Loop) {
        let outer = self.loop_deadline;
        // Each nest gets a share of what is left, so that many of them cannot use it all up.
        let used = self.resolver.budget.used();
        let share = (RUN_WORK / 2).saturating_sub(used) / SHARES;
        let deadline = *self.loop_deadline.get_or_insert(used + share.max(LEAST_NEST_WORK));
        let mut fills = None;
        self.until(&Jump::Break, |this| {
            if let Some(start) = &repetition.start {
                this.statement(start);
            }
            fills = this.fills(repetition, SHORT as u64);
            if repetition.tests_last || this.start == Start::EveryBranch {
                this.iteration(repetition);
            }
            this.run_loop(repetition, deadline);
        });
        for (array, formula) in fills.into_iter().flatten() {
            self.memory.fill(array, formula);
        }
        self.loop_deadline = outer;
    }

    fn run_loop(&mut self, repetition: &Loop, deadline: usize) {
        let test = |this: &mut Self| {
            repetition.condition.as_ref().map_or(Some(true), |it| this.condition(it))
        };
        let mut last_gap = None;
        for done in 0..SHORT {
            let gap = repetition.condition.as_ref().and_then(|condition| self.gap(condition));
            let is_long = gap.zip(last_gap).is_some_and(|(now, before): (i64, i64)| {
                done == 1 && now / (before - now).max(1) > SHORT && counts_evenly(repetition)
            });
            last_gap = gap;
            // The first iteration always runs, for the sake of the launches in it.
            if is_long || done > 0 && self.resolver.budget.used() > deadline || !self.is_running() {
                break;
            }
            match test(self) {
                Some(true) => self.iteration(repetition),
                Some(false) => return,
                None => break,
            }
        }
        // The loops inside it need not be run either.
        self.loop_deadline = Some(0);
        self.widen(|this| {
            let holds = test(this);
            if holds != Some(true) {
                this.jumps.extend(this.snapshot().map(|state| (Jump::Break, state)));
            }
            this.reachable &= holds != Some(false);
            this.iteration(repetition);
        });
        self.reachable = false;
    }

    /// How far apart the two sides of a comparison such as `i < n` are, if the counter is one of
    /// them.
    fn gap(&mut self, condition: &Expr) -> Option<i64> {
        let ExprKind::Chain(left, rest) = &*condition.kind else { return None };
        let [(Binary::Plain(operator) | Binary::Swapped(operator), right)] = &rest[..] else {
            return None;
        };
        let is_pure = |expr: &Expr| match &*expr.kind {
            ExprKind::Member(object, _) => matches!(*object.kind, ExprKind::Path(_)),
            other => matches!(other, ExprKind::Path(_) | ExprKind::Literal(_)),
        };
        let is_simple = |expr: &Expr| match &*expr.kind {
            ExprKind::Chain(first, rest) => {
                is_pure(first) && rest.iter().all(|(_, it)| is_pure(it))
            }
            _ => is_pure(expr),
        };
        if !operator.compares() || !is_pure(left) || !is_simple(right) {
            return None;
        }
        self.value(right).whole()?.checked_sub(self.value(left).whole()?)?.checked_abs()
    }

    fn iteration(&mut self, repetition: &Loop) {
        self.until(&Jump::Continue, |this| this.statement(&repetition.body));
        if let Some(step) = repetition.step.as_ref().filter(|_| self.is_running()) {
            self.scoped(|this| drop(this.expression(step)));
        }
    }

    /// Finds a state that holds after any number of iterations, and runs one from there.
    fn widen(&mut self, iteration: impl Fn(&mut Self)) {
        for round in 0..=MOST_WIDENINGS {
            if round == MOST_WIDENINGS {
                self.forget_everything();
            }
            let Some(before) = self.snapshot().filter(|_| self.is_running()) else { return };
            iteration(self);
            let after = self.snapshot();
            self.restore(Some(before.clone()));
            self.join(after);
            if self.memory.still_holds(&before) {
                return;
            }
        }
    }

    pub(super) fn range_for(&mut self, variable: &Rc<Variable>, range: &Expr, body: &Stmt) {
        let iteration = |this: &mut Self, element: Operand| {
            this.until(&Jump::Continue, |this| {
                let ty = this.resolver.resolve_for(&this.scope, &variable.ty, element.ty()).ok();
                this.bind(variable, ty, &element);
                this.statement(body);
            });
        };
        self.until(&Jump::Break, |this| {
            if let ExprKind::List(List { items, .. }) = &*range.kind {
                for item in items {
                    let element = this.expression(item);
                    iteration(this, element);
                }
                return;
            }
            let range = this.expression(range);
            if let Operand::Place(place) = &range
                && let Some(Elements { first, count }) = this.elements(place)
                && let Some(size) =
                    this.size_of(first.ty.as_ref()).filter(|_| count <= SHORT as u64)
            {
                for at in 0..count {
                    iteration(
                        this,
                        Place::new(first.address.after((at * size) as i64), first.ty.clone())
                            .into(),
                    );
                }
                return;
            }
            // Its elements are not followed, so they may have been changed.
            this.forget_all_behind(&range);
            this.widen(|this| iteration(this, Operand::default()));
        });
    }
}

/// Whether a loop's step adds or subtracts. A counter that doubles gets there far sooner.
fn counts_evenly(repetition: &Loop) -> bool {
    let step = repetition.step.as_ref().map(|step| &*step.kind);
    matches!(
        step,
        Some(
            ExprKind::Increment { .. }
                | ExprKind::Assign { operator: Some(Operator::Add | Operator::Sub), .. }
        )
    )
}
