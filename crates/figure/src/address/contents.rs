//! What a picture shows of a trace: the fetches, the wanted words, and the rows that hold them.

use std::collections::BTreeMap;
use std::ops::Range;

use model::{Count, Event, Lanes, Request, SECTOR, Trace, each_lane};

use super::row::RowShape;
use super::{Form, Options, Reveal};

/// While everything lies within this many rows, no untouched row is folded away.
const UNFOLDED_ROWS: u64 = 9;
/// An access that starts within this many rows of its array's start is drawn from that start.
const LEADING_ROWS: u64 = 2;
/// An element of many requests that touches more rows than this is drawn a request at a time.
const MOST_ROWS: usize = 48;
/// A worksheet has one of these numbers of rows, so that their number says little.
const WORKSHEET_ROWS: [u64; 3] = [12, 24, 40];

/// One of the things that cost: a sector, a whole transaction or line, or a wavefront.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fetch {
    pub request: usize,
    /// The step of the trace that makes it.
    pub step: usize,
    pub lanes: Lanes,
    pub kind: FetchKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FetchKind {
    Bytes(Bar),
    Wavefront {
        /// Whether an earlier wavefront served the same group of threads.
        follows: bool,
        /// Whether the model counts it as a conflict.
        conflict: bool,
    },
}

/// Neighbouring bytes of one row that move together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bar {
    pub address: u64,
    pub bytes: u64,
    /// Bit `n` is set if the bar's threads want its byte `n`.
    pub wanted: u128,
    /// Whether the first cache on the way had it.
    pub hit: bool,
}

impl Bar {
    pub fn range(&self) -> Range<u64> {
        self.address..self.address + self.bytes
    }

    pub fn wanted_bytes(&self) -> u64 {
        self.wanted.count_ones().into()
    }

    /// The runs of wanted bytes, as addresses.
    pub fn wanted_runs(&self) -> impl Iterator<Item = Range<u64>> {
        let mut left = self.wanted;
        let address = self.address;
        std::iter::from_fn(move || {
            let start = left.trailing_zeros();
            let length = left.checked_shr(start)?.trailing_ones();
            left &= !(low_bits(length.into()) << start);
            Some(address + u64::from(start)..address + u64::from(start + length))
        })
    }
}

fn low_bits(count: u64) -> u128 {
    debug_assert!((1..=128).contains(&count));
    u128::MAX >> (128 - count)
}

impl Fetch {
    pub fn bar(&self) -> Option<Bar> {
        match self.kind {
            FetchKind::Bytes(bar) => Some(bar),
            FetchKind::Wavefront { .. } => None,
        }
    }
}

/// A word that some threads want.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word {
    pub request: usize,
    pub address: u64,
    pub bytes: u64,
    pub lanes: Lanes,
    /// The first fetch that brings it, if the answer is on show.
    pub fetch: Option<usize>,
    /// Whether it has to wait behind another word, in a conflict.
    pub waits: bool,
}

/// A fetch in its row. Bars that cover the same bytes lie on different levels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowBar {
    pub fetch: usize,
    pub bar: Bar,
    pub level: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub start: u64,
    /// Untouched bytes that are folded away just before it.
    pub folded: u64,
    /// In the order of their addresses.
    pub words: Vec<Word>,
    pub bars: Vec<RowBar>,
}

impl Row {
    pub fn untouched(start: u64) -> Self {
        Self { start, ..Self::default() }
    }

    /// How many levels of bars hang under the row. None do if no byte moves twice, since the row
    /// itself can then show them.
    pub fn levels(&self) -> usize {
        match self.bars.iter().map(|bar| bar.level).max() {
            None | Some(0) => 0,
            Some(last) => last + 1,
        }
    }
}

pub struct Contents {
    pub shape: RowShape,
    /// In the order in which they are made.
    pub fetches: Vec<Fetch>,
    pub rows: Vec<Row>,
    /// The one request that the rows show, if all of them would be too many.
    pub only_request: Option<usize>,
    /// Whether the rows are blanks that stand for no particular address.
    pub anonymous: bool,
}

impl Contents {
    pub fn new(trace: &Trace, options: Options) -> Self {
        let shape =
            if options.parts.sectors { RowShape::of(trace) } else { RowShape::of(trace).whole() };
        let fetches = match options.reveal {
            Reveal::All => fetches(trace, options.lanes),
            Reveal::Words | Reveal::Nothing => Vec::new(),
        };
        let mut contents =
            Self { shape, fetches, rows: Vec::new(), only_request: None, anonymous: false };
        let mut touched = contents.touched_rows(trace, options.lanes);
        if options.reveal == Reveal::Nothing {
            contents.make_worksheet(&touched);
            return contents;
        }
        if touched.len() > MOST_ROWS {
            let step = trace.steps.get(options.step).filter(|step| step.event != Event::Done);
            contents.only_request = Some(step.map_or(0, |step| step.request));
            touched = contents.touched_rows(trace, options.lanes);
        }
        contents.rows = fold(touched, shape, options.form == Form::Full);
        contents
    }

    fn touched_rows(&self, trace: &Trace, shown: Lanes) -> Vec<Row> {
        let drawn = |request: usize| self.only_request.is_none_or(|only| only == request);
        let mut rows: BTreeMap<u64, Row> = BTreeMap::new();
        for (number, served) in trace.served.iter().enumerate().filter(|(at, _)| drawn(*at)) {
            for word in self.words(trace, number, &served.request, shown) {
                let start = self.shape.start_of(word.address);
                let row = rows.entry(start).or_insert_with(|| Row::untouched(start));
                match row.words.binary_search_by_key(&word.address, |other| other.address) {
                    Ok(same) => row.words[same].lanes |= word.lanes,
                    Err(place) => row.words.insert(place, word),
                }
            }
        }
        for (index, fetch) in self.fetches.iter().enumerate() {
            let Some(bar) = fetch.bar().filter(|_| drawn(fetch.request)) else { continue };
            let start = self.shape.start_of(bar.address);
            let row = rows.entry(start).or_insert_with(|| Row::untouched(start));
            let under = row.bars.iter().filter(|other| {
                other.bar.address < bar.range().end && bar.address < other.bar.range().end
            });
            let level = under.map(|other| other.level + 1).max().unwrap_or(0);
            row.bars.push(RowBar { fetch: index, bar, level });
        }
        rows.into_values().collect()
    }

    /// One word for each active lane.
    fn words(&self, trace: &Trace, number: usize, request: &Request, shown: Lanes) -> Vec<Word> {
        let first = self.fetches.partition_point(|fetch| fetch.request < number);
        let last = self.fetches.partition_point(|fetch| fetch.request <= number);
        let conflicts = trace.tally()[Count::Conflicts] > 0;
        let word = |lane: usize| {
            let fetch = (first..last).find(|&at| self.fetches[at].lanes & 1 << lane != 0);
            let follows = fetch.is_some_and(|at| {
                matches!(self.fetches[at].kind, FetchKind::Wavefront { follows: true, .. })
            });
            Word {
                request: number,
                address: request.addresses[lane],
                bytes: request.instruction.width.into(),
                lanes: 1 << lane,
                fetch,
                waits: follows && conflicts,
            }
        };
        each_lane(request.active & shown).map(word).collect()
    }

    /// Blank rows, among which the touched ones do not stand out.
    fn make_worksheet(&mut self, touched: &[Row]) {
        let most = WORKSHEET_ROWS[WORKSHEET_ROWS.len() - 1];
        let row_of = |row: Option<&Row>| row.map_or(0, |row| row.start / self.shape.bytes);
        let last = row_of(touched.last());
        let first = if last < most { 0 } else { row_of(touched.first()) / 8 * 8 };
        let count = WORKSHEET_ROWS.into_iter().find(|&count| last - first < count);
        // Addresses would leave out the gaps, and so tell which rows are touched.
        self.anonymous = count.is_none();
        let rows = first..first + count.unwrap_or(most);
        self.rows = rows.map(|row| Row::untouched(row * self.shape.bytes)).collect();
    }

    /// The fetches' total size, in sectors or in wavefronts.
    pub fn cost(&self) -> u64 {
        self.fetches.iter().map(|fetch| fetch.bar().map_or(1, |bar| bar.bytes / SECTOR)).sum()
    }
}

/// The touched rows, with the untouched ones between them either drawn or folded away.
fn fold(touched: Vec<Row>, shape: RowShape, with_spare: bool) -> Vec<Row> {
    let first = touched.first().map_or(0, |row| row.start);
    let last = touched.last().map_or(0, |row| row.start);
    let mut next = if first <= LEADING_ROWS * shape.bytes { 0 } else { first };
    let unfolded = (last - next) / shape.bytes < UNFOLDED_ROWS;
    if !unfolded {
        next = first;
    }
    let mut rows = Vec::new();
    for mut row in touched {
        if unfolded {
            rows.extend((next..row.start).step_by(shape.bytes as usize).map(Row::untouched));
        } else {
            row.folded = row.start - next;
        }
        next = row.start + shape.bytes;
        rows.push(row);
    }
    if with_spare || rows.is_empty() {
        rows.push(Row::untouched(next));
    }
    rows
}

pub fn fetches(trace: &Trace, shown: Lanes) -> Vec<Fetch> {
    let mut fetches = Vec::new();
    let mut conflicts = 0;
    for (index, step) in trace.steps.iter().enumerate() {
        let mut push = |lanes: Lanes, kind: FetchKind| {
            // A coalesced half-warp of G80 moves its whole block, even where its threads are idle.
            let concerned = if lanes == 0 { step.lanes } else { lanes };
            if concerned & shown != 0 {
                fetches.push(Fetch { request: step.request, step: index, lanes, kind });
            }
        };
        match step.event {
            Event::Send { first, count } => {
                let served = &trace.served[step.request];
                for (transfer, landing) in &served.transfers[first..first + count] {
                    let unit =
                        if trace.moves_whole_transfers() { transfer.bytes() } else { SECTOR };
                    let hits =
                        model::Transfer { sectors: landing.first_hits(trace.path), ..*transfer };
                    for address in transfer.sector_addresses().step_by((unit / SECTOR) as usize) {
                        let range = address..address + unit;
                        let (lanes, wanted) = wants(&served.request, transfer.lanes, range);
                        let bar = Bar { address, bytes: unit, wanted, hit: hits.holds(address) };
                        push(lanes, FetchKind::Bytes(bar));
                    }
                }
            }
            Event::Pass { turn, .. } => {
                let conflict = step.tally[Count::Conflicts] > conflicts;
                conflicts = step.tally[Count::Conflicts];
                push(step.lanes, FetchKind::Wavefront { follows: turn > 0, conflict });
            }
            _ => {}
        }
    }
    fetches
}

/// Those of some lanes whose words lie in a range, and a bit for each byte of it that they want.
fn wants(request: &Request, lanes: Lanes, range: Range<u64>) -> (Lanes, u128) {
    let word = low_bits(request.instruction.width.into());
    let mut inside = 0;
    let mut wanted = 0;
    for lane in each_lane(lanes).filter(|&lane| range.contains(&request.addresses[lane])) {
        inside |= 1 << lane;
        wanted |= word << (request.addresses[lane] - range.start);
    }
    (inside, wanted)
}
