//! A sectored, set-associative cache that drops its least recently used line.

use crate::LINE;

const WAYS: usize = 8;
/// Sets that are allocated together, and that neighbouring lines share so as to stay close in the host's memory.
const PAGE: usize = 8;

/// A line's tag and its sectors: the low four bits say which are present, the next four which are dirty.
#[derive(Clone, Copy, Default)]
pub(crate) struct Line(u64);

impl Line {
    pub fn present(self) -> u8 {
        self.0 as u8 & 15
    }

    pub fn fill(&mut self, sectors: u8) {
        self.0 |= u64::from(sectors);
    }

    /// Marks sectors as written, and returns those that were clean.
    pub fn dirty(&mut self, sectors: u8) -> u8 {
        let clean = sectors & !(self.0 as u8 >> 4);
        self.0 |= u64::from(sectors << 4);
        clean
    }

    pub fn clear(&mut self) {
        self.0 &= !0xff;
    }
}

/// Memory is taken a page of sets at a time, so one warp's run costs microseconds even with a 100 MB L2.
#[derive(Clone, Default)]
pub(crate) struct Cache {
    /// For each page, where its sets begin in `sets`, plus one; 0 until it is touched.
    pages: Vec<u32>,
    /// Each set holds its lines from the most recently used to the least.
    sets: Vec<Set>,
}

/// One line of the host's own cache.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Set([Line; WAYS]);

impl Cache {
    pub fn new(kilobytes: u32) -> Self {
        let lines = kilobytes as usize * 1024 / LINE as usize;
        Self { pages: vec![0; (lines / (WAYS * PAGE)).max(1)], sets: Vec::new() }
    }

    /// Lines are scattered over sets by a hash, as real caches do, so that no power-of-two stride is singled out.
    #[inline]
    fn set(&mut self, line: u64) -> &mut [Line; WAYS] {
        let hash = (line / PAGE as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        let spread = hash * self.pages.len() as u64;
        let page = &mut self.pages[(spread >> 32) as usize];
        if *page == 0 {
            *page = Self::grow(&mut self.sets);
        }
        let turn = (spread as u32 >> 29) as usize;
        &mut self.sets[*page as usize - 1 + (line as usize).wrapping_add(turn) % PAGE].0
    }

    #[cold]
    fn grow(sets: &mut Vec<Set>) -> u32 {
        sets.resize(sets.len() + PAGE, Set::default());
        (sets.len() - PAGE + 1) as u32
    }

    /// The line with this number, made the most recent; an absent one takes the oldest's place, with no sectors.
    #[inline(always)]
    pub fn touch(&mut self, line: u64) -> &mut Line {
        let tag = line + 1;
        let set = self.set(line);
        // Each line moves back one place, until the wanted one turns up or the oldest drops out.
        let mut carried = set[0];
        if carried.0 >> 8 != tag {
            let found = set[1..].iter_mut().any(|held| {
                std::mem::swap(held, &mut carried);
                carried.0 >> 8 == tag
            });
            set[0] = if found { carried } else { Line(tag << 8) };
        }
        &mut set[0]
    }

    /// Reads the line's set and changes nothing that the model can see.
    #[inline]
    pub fn peek(&mut self, line: u64) -> u64 {
        self.set(line)[0].0
    }

    /// Empties the line if it is here.
    #[inline]
    pub fn invalidate(&mut self, line: u64) {
        if !self.sets.is_empty()
            && let Some(held) = self.set(line).iter_mut().find(|held| held.0 >> 8 == line + 1)
        {
            held.clear();
        }
    }
}
