//! The bytes that a kernel has written, kept in small pages since they may be far apart.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::Problem;

/// How much written data is kept, over all the arrays whose contents matter.
pub const MAX_WRITTEN_BYTES: usize = 64 << 20;

/// As many bytes as [`Page::written`] has bits. No aligned word spans two pages.
const PAGE_BYTES: usize = u128::BITS as usize;

/// Where an aligned word is.
#[derive(Clone, Copy, Debug)]
pub(super) struct WordAddress {
    page: PageId,
    /// The word's first byte in the page.
    at: usize,
    size: usize,
}

impl WordAddress {
    /// `owner` tells apart the threads' own copies of local memory.
    pub fn new(pointer: i64, size: u32, owner: usize) -> Self {
        let page = PageId { number: pointer as u64 / PAGE_BYTES as u64, owner };
        let address = Self { page, at: pointer as usize % PAGE_BYTES, size: size as usize };
        debug_assert!(address.at + address.size <= PAGE_BYTES);
        address
    }
}

/// What the kernel has written of a word.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Written {
    pub bits: i64,
    /// Set in every bit of each written byte.
    pub mask: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PageId {
    number: u64,
    owner: usize,
}

#[derive(Debug)]
struct Page {
    bytes: [u8; PAGE_BYTES],
    /// A bit for each byte.
    written: u128,
}

#[derive(Debug, Default)]
pub(super) struct Pages {
    indices: FxHashMap<PageId, usize>,
    pages: Vec<Page>,
    /// The last page found, since neighbouring lanes mostly share one.
    recent: Option<(PageId, usize)>,
}

impl Pages {
    pub fn clear(&mut self) {
        self.indices.clear();
        self.pages.clear();
        self.recent = None;
    }

    /// The pointers that each written page spans, in order.
    pub fn spans(&self) -> Vec<Range<i64>> {
        let numbers: BTreeSet<u64> = self.indices.keys().map(|page| page.number).collect();
        let start = |number: u64| number as i64 * PAGE_BYTES as i64;
        numbers.into_iter().map(|number| start(number)..start(number + 1)).collect()
    }

    pub fn read(&mut self, word: WordAddress) -> Written {
        let mut written = Written::default();
        if let Some(index) = self.find(word.page) {
            let page = &self.pages[index];
            let flags = (page.written >> word.at) as u8;
            for byte in (0..word.size).filter(|byte| flags >> byte & 1 == 1) {
                written.bits |= i64::from(page.bytes[word.at + byte]) << (8 * byte);
                written.mask |= 0xff << (8 * byte);
            }
        }
        written
    }

    pub fn write(&mut self, word: WordAddress, bits: i64) -> Result<(), Problem> {
        let index = match self.find(word.page) {
            Some(index) => index,
            None => self.add(word.page)?,
        };
        let page = &mut self.pages[index];
        page.bytes[word.at..][..word.size].copy_from_slice(&bits.to_le_bytes()[..word.size]);
        page.written |= ((1 << word.size) - 1) << word.at;
        Ok(())
    }

    fn find(&mut self, id: PageId) -> Option<usize> {
        match self.recent {
            Some((recent, index)) if recent == id => Some(index),
            _ => {
                let index = *self.indices.get(&id)?;
                self.recent = Some((id, index));
                Some(index)
            }
        }
    }

    fn add(&mut self, id: PageId) -> Result<usize, Problem> {
        let index = self.pages.len();
        if index == MAX_WRITTEN_BYTES / PAGE_BYTES {
            return Err(Problem::TooMuchWritten);
        }
        self.pages.push(Page { bytes: [0; PAGE_BYTES], written: 0 });
        self.indices.insert(id, index);
        self.recent = Some((id, index));
        Ok(index)
    }
}
