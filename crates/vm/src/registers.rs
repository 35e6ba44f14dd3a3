//! A warp's registers. Each is kept as a ramp where it can be, and otherwise as a row.
//! Arithmetic covers idle lanes too, whose results mean nothing.

use model::{Lanes, WARP, each_lane};

use crate::code::SCRATCH;
use crate::ramp::Ramp;
use crate::row::{self, Row};
use crate::{Operator, Register, Scalar};

#[derive(Clone, Debug)]
pub(crate) struct Registers {
    /// [`Ramp::NONE`] marks a register whose lanes are in its row.
    ramps: Vec<Ramp>,
    /// Constants are flat, and have no rows.
    rows: Vec<Row>,
}

impl Registers {
    pub fn new(first_constant: Register, constants: &[i64]) -> Self {
        let mut ramps = vec![Ramp::flat(0); first_constant as usize];
        ramps.extend(constants.iter().map(|&value| Ramp::flat(value)));
        Self { ramps, rows: vec![[0; WARP]; first_constant as usize] }
    }

    /// The register's ramp, or [`Ramp::NONE`].
    #[inline]
    pub fn ramp(&self, register: Register) -> Ramp {
        self.ramps[register as usize]
    }

    pub fn row(&mut self, register: Register) -> &Row {
        let row = self.materialise(register, SCRATCH);
        &self.rows[row]
    }

    /// The index of a row that holds a register's lanes. A ramp is written out in `scratch`, so
    /// that the register itself stays a ramp.
    #[inline(never)]
    fn materialise(&mut self, register: Register, scratch: Register) -> usize {
        let ramp = self.ramp(register);
        if !ramp.exists() {
            return register as usize;
        }
        let row = &mut self.rows[scratch as usize];
        ramp.materialise(|lane, value| row[lane] = value);
        scratch as usize
    }

    #[inline]
    pub fn set_ramp(&mut self, register: Register, ramp: Ramp) {
        debug_assert!(ramp.exists());
        self.ramps[register as usize] = ramp;
    }

    pub fn set_row(&mut self, register: Register, row: &Row) {
        self.ramps[register as usize] = Ramp::NONE;
        self.rows[register as usize] = *row;
    }

    /// The same, but kept as a ramp if it is one.
    pub fn set_lanes(&mut self, register: Register, scalar: Scalar, row: &Row) {
        let step = row[1].wrapping_sub(row[0]);
        let is_even = row.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == step);
        match Ramp::within(scalar, row[0], step) {
            Some(ramp) if is_even => self.set_ramp(register, ramp),
            _ => self.set_row(register, row),
        }
    }

    /// The lanes in which a register is zero.
    #[inline]
    pub fn zeros(&mut self, register: Register) -> Lanes {
        match self.ramp(register) {
            Ramp { first: 0, step: 0 } => Lanes::MAX,
            Ramp { step: 0, .. } => 0,
            _ => row::zeros(self.row(register)),
        }
    }

    #[inline]
    pub fn copy(&mut self, to: Register, from: Register) {
        let ramp = self.ramp(from);
        self.ramps[to as usize] = ramp;
        if !ramp.exists() {
            self.rows.copy_within(from as usize..=from as usize, to as usize);
        }
    }

    /// Copies some lanes and leaves the others as they were.
    pub fn copy_lanes(&mut self, to: Register, from: Register, lanes: Lanes) {
        let ramp = self.ramp(to);
        if ramp.exists() && ramp == self.ramp(from) {
            return;
        }
        let mut merged = *self.row(to);
        let source = self.row(from);
        for lane in each_lane(lanes) {
            merged[lane] = source[lane];
        }
        self.set_row(to, &merged);
    }

    #[inline(always)]
    pub fn compute(
        &mut self,
        operator: Operator,
        scalar: Scalar,
        to: Register,
        a: Register,
        b: Register,
    ) {
        debug_assert!(to != a && to != b, "a step's result is never one of its operands");
        match Ramp::combine(operator, scalar, self.ramp(a), self.ramp(b)) {
            Some(ramp) => self.set_ramp(to, ramp),
            None => self.compute_rows(operator, scalar, to, a, b),
        }
    }

    #[inline(never)]
    fn compute_rows(
        &mut self,
        operator: Operator,
        scalar: Scalar,
        to: Register,
        a: Register,
        b: Register,
    ) {
        let b_ramp = self.ramp(b);
        let flat_b = b_ramp.is_flat().then_some(b_ramp.first);
        let a = self.materialise(a, SCRATCH);
        let b = self.materialise(b, SCRATCH + 1);
        let to = to as usize;
        self.ramps[to] = Ramp::NONE;
        // `get_disjoint_mut` would refuse `x * x`, whose operands are one row.
        let (before, rest) = self.rows.split_at_mut(to);
        let (out, after) = rest.split_at_mut(1);
        let operand = |row: usize| if row < to { &before[row] } else { &after[row - to - 1] };
        row::compute(operator, scalar, &mut out[0], operand(a), operand(b), flat_b);
    }
}
