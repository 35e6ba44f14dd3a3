//! One memory instruction of one warp: the model's only input.

/// Lanes in a warp.
pub const WARP: usize = 32;
/// Bytes in a sector.
pub const SECTOR: u64 = 32;
/// Bytes in a chunk of memory, and in a cache line.
pub const LINE: u64 = 128;
/// Bytes one array may span (1 TiB). Array `n` of a kernel starts at `n * ARRAY_SPAN`.
pub const ARRAY_SPAN: u64 = 1 << 40;

/// A set of lanes: bit `n` is lane `n`.
pub type Lanes = u32;

/// The lanes of a set, lowest first.
pub fn each_lane(mut lanes: Lanes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = lanes.trailing_zeros() as usize;
        lanes &= lanes.wrapping_sub(1);
        (lane < WARP).then_some(lane)
    })
}

/// The lowest lane of a set that is not empty.
pub fn lowest_lane(lanes: Lanes) -> usize {
    // The remainder lets the compiler drop the bounds check wherever this indexes a warp.
    lanes.trailing_zeros() as usize % WARP
}

/// The lowest `count` lanes, up to a whole warp.
pub(crate) fn first_lanes(count: usize) -> Lanes {
    ((1u64 << count.min(WARP)) - 1) as Lanes
}

/// The warp cut into runs of `size` neighbouring lanes: 16 gives half-warps, 8 octets, 4 quads.
pub fn lane_groups(size: usize) -> impl Iterator<Item = Lanes> {
    (0..WARP).step_by(size).map(move |first| first_lanes(size) << first)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Space {
    #[default]
    Global,
    Shared,
    /// Addresses are offsets into each lane's own memory; the model interleaves them.
    Local,
    Constant,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Op {
    #[default]
    Load,
    Store,
    /// An atomic whose result is unused.
    Reduction,
    /// An atomic whose result is used.
    Atomic,
}

/// The cache operator of a global load. Everything else ignores it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CacheMode {
    #[default]
    Default,
    /// `ca`: keep in L1 and L2.
    All,
    /// `cg`: keep in L2 alone.
    Global,
    /// `nc`: the read-only path of `__ldg`.
    ReadOnly,
}

/// Instructions that follow rules of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Plain,
    /// `ldmatrix` or `stmatrix`, in shared memory. Each active lane points to a row of 16 bytes,
    /// and each octet's rows are one matrix.
    Matrix,
    /// One half of a `cp.async`: its global load, or its shared store. Both have the copy's cache
    /// mode, and the other's addresses as their [`Request::partner`].
    Copy,
}

/// What a request is, apart from where its lanes point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub space: Space,
    pub op: Op,
    pub cache: CacheMode,
    /// Bytes in each lane's word: a power of two up to 32.
    pub width: u8,
    pub form: Form,
}

impl Instruction {
    /// An ordinary instruction, in the default cache mode.
    pub const fn new(space: Space, op: Op, width: u8) -> Self {
        Self { space, op, cache: CacheMode::Default, width, form: Form::Plain }
    }
}

/// One instruction and the byte address of each active lane's word, which is a multiple of the
/// width. The addresses of idle lanes mean nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    pub instruction: Instruction,
    pub active: Lanes,
    pub addresses: [u64; WARP],
    /// For a [`Form::Copy`], the low 32 bits of each lane's address in the other memory.
    pub partner: [u32; WARP],
}

impl Request {
    pub const fn new(instruction: Instruction, active: Lanes, addresses: [u64; WARP]) -> Self {
        Self { instruction, active, addresses, partner: [0; WARP] }
    }

    /// The address of each thread that takes part.
    pub fn active_addresses(&self) -> impl Iterator<Item = u64> {
        each_lane(self.active).map(|lane| self.addresses[lane])
    }
}
