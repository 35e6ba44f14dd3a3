//! Why an access to shared memory has bank conflicts, and whether longer rows would remove them.

use model::{Count, LINE, Machine, Place, Request, Tally};

use super::{Diagnosis, Step, Suspect, distinct};

/// In an array that is declared flat, a step of this many bytes or more is taken to be a row.
const SHORTEST_ROW: u64 = 64;
/// Unused elements at the end of a row, up to this many, are taken to be padding.
const MOST_PADDING: u64 = 8;

/// What one warp takes from the array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BankPattern {
    Columns(u64),
    Rows(u64),
    Stride(Step),
    /// The index is loaded from this array.
    Gather(String),
    Uneven,
}

/// A row length at which no access of the array was seen to have a conflict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Padding {
    /// The array's dimensions but for the last. There are none if it is declared flat.
    pub outer: Vec<u64>,
    /// The elements of a row that are used, and those to put after them.
    pub columns: u64,
    pub extra: u64,
}

pub(super) fn diagnose(suspect: &Suspect) -> Diagnosis {
    let size = suspect.site().element_size;
    let step = suspect.usual_step().filter(|&step| step > suspect.width());
    let declared_row = match suspect.array.dimensions[..] {
        [.., _, columns] if columns > 0 => Some(columns * size),
        _ => None,
    };
    let pattern = match (&suspect.site().indexed_by, declared_row.and_then(|it| shape(suspect, it)))
    {
        (Some(indices), _) => BankPattern::Gather(indices.clone()),
        (None, Some(pattern)) => pattern,
        (None, None) => {
            step.map_or(BankPattern::Uneven, |it| BankPattern::Stride(suspect.step(it)))
        }
    };
    let row = declared_row.or(step.filter(|&it| it >= SHORTEST_ROW && it.is_multiple_of(size)));
    Diagnosis::Banks { pattern, padding: row.and_then(|row| padding(suspect, row)) }
}

/// The rows or columns that the request covers, unless it keeps to one row.
fn shape(suspect: &Suspect, row: u64) -> Option<BankPattern> {
    let offsets = || suspect.request.active_addresses().map(|address| suspect.offset(address));
    let rows = distinct(offsets().map(|offset| offset / row));
    let columns = distinct(offsets().map(|offset| offset % row));
    match rows {
        1 => None,
        _ if columns <= rows => Some(BankPattern::Columns(columns)),
        _ => Some(BankPattern::Rows(rows)),
    }
}

/// Serves every request that was seen on the array again, with ever longer rows.
fn padding(suspect: &Suspect, row: u64) -> Option<Padding> {
    let site = suspect.site();
    let size = site.element_size;
    let on_array =
        (0..suspect.sites.len()).filter(|&at| suspect.sites[at].array_id == site.array_id);
    let mut requests = vec![suspect.request];
    requests.extend(on_array.flat_map(|number| suspect.observed.of_site(number)));
    let widest = requests.iter().map(|request| u64::from(request.instruction.width)).max()?;

    let mut machine = Machine::new(suspect.gpu);
    let mut is_clear = |longer: u64| {
        requests.iter().all(|&request| {
            let moved = |address: u64| {
                let gained = (suspect.offset(address) / row).wrapping_mul(longer - row);
                address.wrapping_add(gained)
            };
            let request = Request { addresses: request.addresses.map(moved), ..*request };
            let mut tally = Tally::default();
            machine.issue(Place::default(), &request, &mut tally);
            tally[Count::Conflicts] == 0
        })
    };
    // The banks repeat after a line, and a row must keep its widest word aligned.
    let lengths = (row + size..=row + LINE).step_by(size as usize);
    let longer = lengths.filter(|length| length.is_multiple_of(widest)).find(|&it| is_clear(it))?;

    let end_in_row = |request: &&Request| {
        let last = request.active_addresses().map(|address| suspect.offset(address) % row).max()?;
        Some(last + u64::from(request.instruction.width))
    };
    let used = requests.iter().filter_map(end_in_row).max()?.div_ceil(size).min(row / size);
    let columns = if row / size - used <= MOST_PADDING { used } else { row / size };
    let outer = suspect.array.dimensions.split_last().map_or(&[][..], |(_, outer)| outer);
    Some(Padding { outer: outer.to_vec(), columns, extra: longer / size - columns })
}
