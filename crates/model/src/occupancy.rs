//! How many of a launch's blocks the GPU holds at a time. The limits are those of the Programming
//! Guide's table for each compute capability.

use crate::{Capability, Gpu, Shape, Space, WARP};

/// From 8.0 on, each block takes this much shared memory beyond what it declares.
const RESERVED_SHARED: u64 = 1024;

/// What sets the number of blocks on an SM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OccupancyLimit {
    /// The SM is as full of threads as blocks of this size can make it.
    Threads,
    /// It holds no more blocks, however small.
    Blocks,
    SharedMemory,
    /// The launch has no more blocks.
    Grid,
}

/// Registers are left out: only the compiler knows how many a kernel takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupancy {
    /// The SMs that get a block.
    pub sms: u64,
    /// On the fullest SM.
    pub blocks_per_sm: u64,
    pub warps_per_sm: u64,
    /// The most that an SM can hold.
    pub most_warps_per_sm: u64,
    pub limit: OccupancyLimit,
}

impl Occupancy {
    pub fn of(gpu: Gpu, shape: Shape, shared_bytes: u64) -> Self {
        let sms = u64::from(gpu.card.sms);
        let most_warps_per_sm = u64::from(gpu.threads_per_sm()) / WARP as u64;
        let reserved = if gpu.capability >= Capability(8, 0) { RESERVED_SHARED } else { 0 };
        let limits = [
            (most_warps_per_sm / shape.warps_per_block(), OccupancyLimit::Threads),
            (gpu.blocks_per_sm().into(), OccupancyLimit::Blocks),
            (gpu.shared_per_sm() / (shared_bytes + reserved).max(1), OccupancyLimit::SharedMemory),
            (shape.blocks().div_ceil(sms), OccupancyLimit::Grid),
        ];
        let (blocks, limit) =
            limits.into_iter().min_by_key(|&(blocks, _)| blocks).expect("there are limits");
        let blocks_per_sm = blocks.max(1);
        Self {
            sms: sms.min(shape.blocks()),
            blocks_per_sm,
            warps_per_sm: blocks_per_sm * shape.warps_per_block(),
            most_warps_per_sm,
            limit,
        }
    }

    /// The most blocks that run at a time on the whole GPU.
    pub fn resident_blocks(self) -> u64 {
        self.sms * self.blocks_per_sm
    }
}

impl Gpu {
    /// The most threads that one SM holds at a time.
    pub fn threads_per_sm(self) -> u32 {
        match self.capability {
            Capability(1, 0 | 1) => 768,
            Capability(1, _) | Capability(7, 5) => 1024,
            Capability(2, _) | Capability(8, 6..) | Capability(11.., _) => 1536,
            _ => 2048,
        }
    }

    /// The most blocks that one SM holds at a time.
    pub fn blocks_per_sm(self) -> u32 {
        match self.capability {
            Capability(..3, _) => 8,
            Capability(3, _) | Capability(7, 5) | Capability(8, 6..=8) => 16,
            Capability(8, 9) | Capability(11.., _) => 24,
            _ => 32,
        }
    }

    /// The bytes of shared memory that an SM's blocks divide between them.
    pub fn shared_per_sm(self) -> u64 {
        match self.capability {
            Capability(3, 7) => 112 << 10,
            Capability(5, 2) | Capability(6, 1) => 96 << 10,
            Capability(5 | 6, _) => 64 << 10,
            Capability(..8, _) => self.capacity(Space::Shared),
            _ => self.capacity(Space::Shared) + RESERVED_SHARED,
        }
    }
}
