//! Running code that computes one expression.

use std::rc::Rc;

use model::{Lanes, Shape, WARP};

use crate::memory::Memory;
use crate::pacing::Sampling;
use crate::request::BLANK_REQUEST;
use crate::row::Row;
use crate::thread_indices::ThreadIndices;
use crate::warp::{LaunchContext, Pause, Warp};
use crate::{Code, ELEMENT, Fault, MAX_BLOCK_WORK};

const NO_OUTPUT: (Lanes, &Row) = (0, &[0; WARP]);

/// Code that computes one expression, for any warp or any elements.
#[derive(Debug)]
pub struct Evaluator {
    code: Rc<Code>,
    indices: ThreadIndices,
    warp: Warp,
}

impl Evaluator {
    pub fn new(code: Rc<Code>, constants: &[i64], shape: Shape) -> Self {
        Self { warp: Warp::new(&code, constants), indices: ThreadIndices::new(shape), code }
    }

    /// The lanes of this warp that reach the expression, and their values.
    pub fn warp(&mut self, block: u64, warp: u32) -> Result<(Lanes, &[i64; WARP]), Fault> {
        if u64::from(warp) >= self.indices.shape.warps_per_block() {
            return Ok(NO_OUTPUT);
        }
        self.indices.start(&mut self.warp, block, warp);
        self.evaluate()
    }

    /// The values for these lanes, when [`ELEMENT`] holds `elements`.
    pub(crate) fn elements(&mut self, elements: &Row, lanes: Lanes) -> Result<&Row, Fault> {
        self.warp.registers.set_row(ELEMENT, elements);
        self.warp.restart(lanes);
        let (_, values) = self.evaluate()?;
        Ok(values)
    }

    fn evaluate(&mut self) -> Result<(Lanes, &Row), Fault> {
        self.warp.forget_waiting();
        // An expression touches no memory, so the context is empty.
        let mut request = BLANK_REQUEST;
        let mut context = LaunchContext {
            phase: 0,
            code: &self.code,
            memory: &mut Memory::default(),
            request: &mut request,
            sampling: &mut Sampling::default(),
            sink: &mut |_, _| {},
            fuel: MAX_BLOCK_WORK as i64,
        };
        Ok(match self.warp.run(&mut context)? {
            Pause::Output(register) => (self.warp.active, self.warp.registers.row(register)),
            Pause::Finished | Pause::Barrier | Pause::OutOfFuel => NO_OUTPUT,
        })
    }
}
