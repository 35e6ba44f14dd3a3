//! Why an access to global memory is uncoalesced.

use model::{Generation, LINE, Op, Request, SECTOR, Trace, WARP, each_lane, lowest_lane};

use super::{Diagnosis, Step, Suspect, distinct};
use crate::{Cost, Grain, Quality};

/// The widest word that every GPU moves in one instruction.
const WIDEST_VECTOR: u64 = 16;
/// The narrowest that coalesces on G80.
const NARROWEST_ON_G80: u64 = 4;
/// Further apart than any run of a warp is long.
const RUN_SPACING: u64 = 4096;

/// Each thread has a group of bytes, such as a struct, and one instruction takes only part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fields {
    /// The bytes of the group, of one instruction, and of all the thread's instructions of this
    /// kind together.
    pub size: u64,
    pub width: u64,
    pub taken: u64,
    /// Whether the group is one element, rather than several that the index brings together.
    pub is_element: bool,
}

impl Fields {
    pub fn is_all_used(self) -> bool {
        self.taken >= self.size
    }

    /// Whether one instruction could move the whole group.
    pub fn fits_a_vector(self) -> bool {
        self.size.is_power_of_two() && self.size <= WIDEST_VECTOR
    }
}

/// What puts the start of a run off its boundary.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Misalignment {
    /// Threads also read their neighbours' elements, as in a stencil.
    Halo,
    /// Each block starts where the last one ended.
    BlockSize { threads: u64 },
    /// Where a run starts is loaded from this array.
    LoadedStart { indices: String },
    /// The length of a row.
    Rows(Step),
    /// The warp starts this many bytes past a boundary.
    Offset { bytes: u64 },
}

pub(super) fn diagnose(suspect: &Suspect) -> Diagnosis {
    let width = suspect.width();
    let is_g80 = suspect.gpu.generation() == Generation::G80;
    match (suspect.usual_step(), &suspect.site().indexed_by) {
        _ if is_g80 && width < NARROWEST_ON_G80 => Diagnosis::NarrowWords,
        (Some(0), _) => {
            Diagnosis::Broadcast { words: distinct(suspect.request.active_addresses()) }
        }
        (Some(step), _) if step == width => in_order(suspect),
        (Some(step), _) if step == suspect.site().element_size => fields(suspect, step),
        (_, Some(indices)) => Diagnosis::Gather { indices: indices.clone() },
        (Some(_), None) if suspect.shape.block[0] == 1 => Diagnosis::OneThreadWide,
        (Some(step), None) => strided(suspect, step),
        (None, None) => Diagnosis::Scattered,
    }
}

fn fields(suspect: &Suspect, size: u64) -> Diagnosis {
    Diagnosis::Fields(Fields {
        size,
        width: suspect.width(),
        taken: bytes_taken(suspect, size),
        is_element: size == suspect.site().element_size,
    })
}

/// What takes the elements that the threads step over tells what kind of step it is.
fn strided(suspect: &Suspect, step: u64) -> Diagnosis {
    let shape = suspect.shape;
    let has_rows = shape.block[1] > 1 || shape.grid[1] > 1;
    let fills_gap = |other: Option<u64>| other.is_some_and(|other| (1..step).contains(&other));
    let is_shared_out = bytes_taken(suspect, step) > suspect.width();
    let down = step_down(suspect);
    let named = suspect.step(step);
    if is_shared_out && step <= WIDEST_VECTOR {
        fields(suspect, step)
    } else if fills_gap(down) {
        Diagnosis::Column(named)
    } else if fills_gap(step_in_loop(suspect)) {
        if has_rows { Diagnosis::Column(named) } else { Diagnosis::OwnStretch(named) }
    } else if is_shared_out && named.symbols.is_empty() {
        fields(suspect, step)
    } else if has_rows && down.is_none_or(|down| down == 0) && !named.symbols.is_empty() {
        Diagnosis::Column(named)
    } else {
        Diagnosis::Strided(named)
    }
}

fn in_order(suspect: &Suspect) -> Diagnosis {
    if reads_halo(suspect) {
        return Diagnosis::Misaligned(Misalignment::Halo);
    }
    if let Some(threads) = short_runs(suspect) {
        let is_block_width = threads == u64::from(suspect.shape.block[0]);
        return Diagnosis::ShortRuns { threads, is_block_width };
    }
    let width = suspect.width();
    let boundary = match Grain::of(suspect.gpu, suspect.request.instruction) {
        Grain::Transaction => (width * WARP as u64 / 2).clamp(SECTOR, LINE),
        Grain::CacheLine => LINE,
        Grain::Sector | Grain::Wavefront => SECTOR,
    };
    let lane = lowest_lane(suspect.request.active);
    let start = suspect.offset(suspect.request.addresses[lane]);
    let place = suspect.position.place;
    let threads = u64::from(suspect.shape.block[0]);
    let thread = u64::from(suspect.shape.block_idx(place.block)[0]) * threads
        + u64::from(suspect.shape.thread_idx(place.warp, lane)[0]);
    let follows_threads = start.wrapping_sub(thread * width).is_multiple_of(boundary);

    let ragged = step_down(suspect).filter(|row| !row.is_multiple_of(boundary));
    Diagnosis::Misaligned(match (&suspect.site().indexed_by, ragged) {
        (Some(indices), _) => Misalignment::LoadedStart { indices: indices.clone() },
        _ if follows_threads && !(threads * width).is_multiple_of(boundary) => {
            Misalignment::BlockSize { threads }
        }
        (None, Some(row)) => Misalignment::Rows(row_of(suspect, row)),
        (None, None) => Misalignment::Offset { bytes: start % boundary },
    })
}

/// A row of so many bytes, with the name of the argument that has its length.
fn row_of(suspect: &Suspect, bytes: u64) -> Step {
    let length = (bytes / suspect.site().element_size).to_string();
    let named = suspect.arguments.iter().filter(|(_, value)| *value == length).last();
    let symbols = named.map(|(name, _)| name.to_owned()).into_iter().collect();
    Step { bytes, symbols, is_multiple: false, carrier: None }
}

/// The threads in the longest run, if the runs would be wasteful even when each is aligned.
fn short_runs(suspect: &Suspect) -> Option<u64> {
    let request = suspect.request;
    let width = suspect.width();
    let lanes: Vec<usize> = each_lane(request.active).collect();
    let follows =
        |&a: &usize, &b: &usize| request.addresses[b].abs_diff(request.addresses[a]) == width;
    let runs: Vec<&[usize]> = lanes.chunk_by(follows).collect();
    let mut aligned = *request;
    for (number, run) in (0..).zip(&runs) {
        for (place, &lane) in (0..).zip(*run) {
            aligned.addresses[lane] = number * RUN_SPACING + place * width;
        }
    }
    let cost = Cost::of(&Trace::new(suspect.gpu, request.instruction, &[aligned]).tally());
    let longest = runs.iter().map(|run| run.len() as u64).max()?;
    // A warp that merely straddles the end of a long row has two runs as well.
    let is_regular = runs.len() > 2 || runs.iter().all(|run| run.len() as u64 == longest);
    (runs.len() > 1 && is_regular && cost.quality() == Quality::Wasteful).then_some(longest)
}

/// The address that a thread in the middle of the warp first takes here, and that thread's lane.
/// An edge of the data may bend the addresses of those at its ends.
fn first_address(suspect: &Suspect) -> Option<(usize, u64)> {
    let position = suspect.position;
    let first = suspect.observed.of_warp(position.place.warp, position.site).first()?;
    let lane = each_lane(first.active).nth(first.active.count_ones() as usize / 4)?;
    Some((lane, first.addresses[lane]))
}

/// One thread's words in the array, at every site that does the same to it.
fn words_of_thread<'a>(suspect: &'a Suspect, lane: usize) -> impl Iterator<Item = (u64, u64)> + 'a {
    let site = suspect.site();
    let alike = (suspect.sites.iter().enumerate())
        .filter(|(_, other)| other.array_id == site.array_id && other.op == site.op);
    let warp = suspect.position.place.warp;
    let requests = alike.flat_map(move |(number, _)| suspect.observed.of_warp(warp, number));
    requests.filter_map(move |it| Some((address_of(it, lane)?, it.instruction.width.into())))
}

fn address_of(request: &Request, lane: usize) -> Option<u64> {
    (request.active >> lane & 1 == 1).then(|| request.addresses[lane])
}

/// How many bytes one thread takes of its group of `size`.
fn bytes_taken(suspect: &Suspect, size: u64) -> u64 {
    let Some((lane, first)) = first_address(suspect) else { return suspect.width() };
    let group = |address: u64| suspect.offset(address) / size;
    // A wider instruction on the same array is another use of it, and no part of this one.
    let is_part = |&(at, width): &(u64, u64)| group(at) == group(first) && width < size;
    let words = words_of_thread(suspect, lane).filter(is_part);
    distinct(words.flat_map(|(address, width)| address..address + width))
}

fn reads_halo(suspect: &Suspect) -> bool {
    let Some((lane, first)) = first_address(suspect) else { return false };
    let is_neighbour = |(address, _): (u64, u64)| (1..=SECTOR).contains(&address.abs_diff(first));
    suspect.site().op == Op::Load && words_of_thread(suspect, lane).any(is_neighbour)
}

/// The bytes from a thread to the one beside it in `threadIdx.y`.
fn step_down(suspect: &Suspect) -> Option<u64> {
    let (lane, first) = first_address(suspect).filter(|_| suspect.shape.block[1] > 1)?;
    let thread = suspect.position.place.warp as usize * WARP + lane;
    let row = suspect.shape.block[0] as usize;
    let address = |other: usize| {
        let requests = suspect.observed.of_warp((other / WARP) as u32, suspect.position.site);
        address_of(requests.first()?, other % WARP)
    };
    let beside = address(thread + row).or_else(|| address(thread.checked_sub(row)?))?;
    Some(beside.abs_diff(first))
}

/// The bytes that a thread moves on by when it comes here again.
fn step_in_loop(suspect: &Suspect) -> Option<u64> {
    let (lane, first) = first_address(suspect)?;
    let position = suspect.position;
    let requests = suspect.observed.of_warp(position.place.warp, position.site);
    let next = requests.get(usize::from(suspect.site().parts.max(1)))?;
    Some(address_of(next, lane)?.abs_diff(first))
}
