//! A scenario's kernel.

use model::{Place, Request};

use crate::{Pairs, Problem, Sample, Scenario, Selection};

pub enum Kernel {}

impl Kernel {
    pub fn of(_: &Scenario) -> Result<Self, Problem> {
        Err("CUDA source cannot be read yet.".into())
    }

    pub fn sample(&self, _: Selection) -> Result<Sample, Problem> {
        match *self {}
    }

    pub fn whole_arguments(&self) -> Pairs {
        match *self {}
    }

    pub fn first_visits(&self, _: Selection, _: usize) -> Result<Vec<(Place, Vec<Request>)>, Problem> {
        match *self {}
    }
}
