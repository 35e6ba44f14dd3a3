//! The requests of a single access: by stride, by addresses or by index expression.

use cuda::{BoundIndex, Index};
use model::{Instruction, Lanes, Place, Request, Shape, Space, WARP, each_lane};
use scenario::{Access, Choice, Pattern, Problem, Scenario, integer, last_tid};
use words::{capacity, number};

enum BoundPattern {
    /// Thread `tid` takes element `first + tid × stride`.
    Strided {
        first: i64,
        stride: i64,
    },
    Addresses(Box<[u64; WARP]>),
    /// The index, with the guard compiled in.
    Index(Box<BoundIndex>),
}

/// An access with its launch and its names' values.
pub(crate) struct BoundAccess {
    pub instruction: Instruction,
    pub shape: Shape,
    element_size: u64,
    capacity: u64,
    idle: Lanes,
    pattern: BoundPattern,
    /// The guard of a pattern that is not an index.
    guard: Option<BoundIndex>,
}

/// An access's index and guard as one expression. With no index, only its guard matters.
fn compile(access: &Access) -> Result<Index, Problem> {
    Ok(Index::compile(access.pattern.index().unwrap_or("0"), access.guard())?)
}

fn bind(access: &Access, scenario: &Scenario) -> Result<BoundIndex, Problem> {
    let index = compile(access)?;
    let value = |name: &String| match scenario.args.get(name) {
        Some(text) => integer(name, text, i32::MIN.into(), i32::MAX.into()),
        None => Err(format!("The name {name} needs a value in args.").into()),
    };
    let values: Vec<i64> = index.names().iter().map(value).collect::<Result<_, _>>()?;
    Ok(index.bind(scenario.shape(), &values))
}

/// The free names of an access's index and guard. There is no answer for a kernel, nor while either
/// text has an error.
pub fn index_names(scenario: &Scenario) -> Option<Vec<String>> {
    let access = scenario.access()?;
    if !has_expression(access) {
        return Some(Vec::new());
    }
    Some(compile(access).ok()?.names().to_vec())
}

pub(crate) fn has_expression(access: &Access) -> bool {
    access.pattern.index().is_some() || access.guard().is_some()
}

impl BoundAccess {
    pub fn new(scenario: &Scenario, access: &Access) -> Result<Self, Problem> {
        let shape = scenario.shape();
        crate::stream::check_shape(scenario.gpu, shape, scenario::MAX_THREADS)?;
        let pattern = match &access.pattern {
            Pattern::Index(_) => BoundPattern::Index(bind(access, scenario)?.into()),
            Pattern::Addresses(addresses) => BoundPattern::Addresses(addresses.clone()),
            &Pattern::Strided { stride, offset } => {
                BoundPattern::Strided { first: offset - stride.min(0) * last_tid(shape), stride }
            }
        };
        let guard = match (&pattern, access.guard()) {
            (BoundPattern::Index(_), _) | (_, None) => None,
            (_, Some(_)) => Some(bind(access, scenario)?),
        };
        let width = access.element.width(scenario.gpu, access.space);
        Ok(Self {
            instruction: Instruction {
                cache: scenario.cache,
                ..Instruction::new(access.space, access.op, width)
            },
            shape,
            element_size: access.element.size.into(),
            capacity: scenario.gpu.capacity(access.space),
            idle: access.idle,
            pattern,
            guard,
        })
    }

    /// The request for the first word of each lane's element.
    pub fn first_request(&mut self, place: Place) -> Result<Request, Problem> {
        let mut addresses = [0; WARP];
        let mut active = match &mut self.guard {
            Some(guard) => guard.warp(place.block, place.warp, &mut addresses)?,
            None => self.shape.lanes(place.warp),
        };
        // Bytes in each step of what the pattern gives: elements, or addresses.
        let mut scale = self.element_size;
        match &mut self.pattern {
            BoundPattern::Strided { first, stride } => {
                let block_width = self.shape.block[0];
                let block_x = self.shape.block_idx(place.block)[0];
                let start = i64::from(block_x) * i64::from(block_width);
                let mut x = place.warp * WARP as u32 % block_width;
                for element in &mut addresses {
                    *element = (*first + (start + i64::from(x)) * *stride) as u64;
                    x = if x + 1 == block_width { 0 } else { x + 1 };
                }
            }
            BoundPattern::Addresses(given) => {
                addresses = **given;
                scale = 1;
            }
            BoundPattern::Index(index) => {
                active = index.warp(place.block, place.warp, &mut addresses)?;
            }
        }
        active &= !self.idle;
        let last = (self.capacity - self.element_size) / scale;
        // The bits of all the lanes together bound the largest, so only a warp near the limit is
        // looked at lane by lane.
        if addresses.iter().fold(0, |bits, element| bits | element) > last
            && let Some(lane) = each_lane(active).find(|&lane| addresses[lane] > last)
        {
            return Err(self.out_of_range(place, lane, addresses[lane] as i64));
        }
        for element in &mut addresses {
            *element = element.wrapping_mul(scale);
        }
        Ok(Request::new(self.instruction, active, addresses))
    }

    /// Every request of one warp, each with its number: a type that is not one word takes several.
    #[inline]
    pub fn requests(
        &mut self,
        place: Place,
        mut each: impl FnMut(u8, &Request),
    ) -> Result<(), Problem> {
        let mut request = self.first_request(place)?;
        let width = u64::from(self.instruction.width);
        each(0, &request);
        for part in 1..self.element_size / width {
            for address in &mut request.addresses {
                *address = address.wrapping_add(width);
            }
            each(part as u8, &request);
        }
        Ok(())
    }

    #[cold]
    fn out_of_range(&self, place: Place, lane: usize, value: i64) -> Problem {
        let thread = self.shape.thread_name(place.block, place.warp, lane);
        let what = match self.pattern {
            BoundPattern::Addresses(_) => "address",
            BoundPattern::Strided { .. } | BoundPattern::Index(_) => "index",
        };
        let room = capacity(self.capacity);
        let fault = match self.instruction.space {
            _ if value < 0 => "before the start of the array".to_owned(),
            Space::Global => format!("past the {room} that an array may span"),
            space => format!("past the {room} of {} memory that this GPU offers", space.key()),
        };
        format!("The {what} of {thread} is {}, which is {fault}.", number(value as f64)).into()
    }
}
