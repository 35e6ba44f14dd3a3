//! The shape of one row of memory, and where each of its bytes lies.

use model::{Banks, LINE, SECTOR, Space, Trace};

use crate::Rect;

/// The space between two boxes, as a share of the row's width, and its bounds in pixels.
const BOX_GAP_SHARE: f32 = 0.012;
const LEAST_BOX_GAP: f32 = 3.0;
const MOST_BOX_GAP: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowShape {
    pub bytes: u64,
    /// Bytes in each of the row's separate boxes.
    pub box_bytes: u64,
}

impl RowShape {
    pub const SECTORS: Self = Self { bytes: LINE, box_bytes: SECTOR };

    pub fn of(trace: &Trace) -> Self {
        match trace.instruction.space {
            Space::Global | Space::Local => Self::SECTORS,
            Space::Constant => Self { bytes: LINE, box_bytes: LINE },
            // A row is one word of every bank, so that a column is a bank.
            Space::Shared => {
                let banks = Banks::of(trace.gpu);
                let bytes = banks.count as u64 * banks.word;
                Self { bytes, box_bytes: bytes }
            }
        }
    }

    /// The same row as one box.
    pub fn whole(self) -> Self {
        Self { box_bytes: self.bytes, ..self }
    }

    pub fn start_of(self, address: u64) -> u64 {
        address / self.bytes * self.bytes
    }

    /// The offset of each box.
    pub fn boxes(self) -> impl Iterator<Item = u64> {
        (0..self.bytes).step_by(self.box_bytes as usize)
    }

    /// The part of a row that some of its bytes take. It ends with the row.
    pub fn span(self, row: Rect, offset: u64, bytes: u64) -> Rect {
        debug_assert!(offset < self.bytes && bytes > 0);
        let gap = (row.w * BOX_GAP_SHARE).clamp(LEAST_BOX_GAP, MOST_BOX_GAP);
        let gaps = (self.bytes / self.box_bytes - 1) as f32 * gap;
        let per_byte = (row.w - gaps) / self.bytes as f32;
        let left =
            |byte: u64| row.x + byte as f32 * per_byte + (byte / self.box_bytes) as f32 * gap;
        let last = (offset + bytes).min(self.bytes) - 1;
        Rect { x: left(offset), w: left(last) + per_byte - left(offset), ..row }
    }

    /// The byte of a row that is nearest to `x`.
    pub fn offset_at(self, row: Rect, x: f32) -> u64 {
        let distance = |offset: &u64| (self.span(row, *offset, 1).centre().0 - x).abs();
        (0..self.bytes).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }
}
