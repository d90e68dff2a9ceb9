//! From the bytes that hold data to those that the driver has handed out.

use super::{AllocatorStats, MemoryReport, Row};

/// Video memory by what it is for. The parts add up to [`AllocatorStats::reserved_bytes`], unless
/// the host has listed more than the device holds. Without that report the last three are `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Balance {
    /// The data of all rows but staging.
    pub payload_bytes: u64,
    /// The unused room in their buffers and textures.
    pub slack_bytes: u64,
    /// The buffers that uploads pass through, full or not.
    pub staging_bytes: u64,
    /// The frame's colour and depth.
    pub targets_bytes: u64,
    /// What the allocator counts for the renderer beyond the ledger: the driver's alignment, and
    /// what has been dropped while a frame still uses it.
    pub padding_bytes: Option<u64>,
    /// wgpu's own buffers, and whatever of the host's has no row.
    pub unlisted_bytes: Option<u64>,
    /// The room in the allocator's blocks that it has not handed out.
    pub allocator_reserve_bytes: Option<u64>,
}

impl MemoryReport {
    /// What wgpu's allocator has taken from the driver, less the frame's targets: the figure that a
    /// system monitor shows. `None` where wgpu gives no report.
    pub fn device_bytes(&self) -> Option<u64> {
        Some(self.allocator?.reserved_bytes.saturating_sub(self.targets_bytes))
    }

    /// Reconciles the ledger and the host's rows with the allocator's report.
    pub fn balance(&self) -> Balance {
        let held = self.terrain + self.atlas + self.entities + self.lighting + self.host();
        let own = self.total().reserved_bytes;
        let listed =
            Row::sum(&self.rows).reserved_bytes.max(own).saturating_add(self.targets_bytes);
        let padding = |allocator: AllocatorStats| allocator.labelled_bytes.saturating_sub(own);
        Balance {
            payload_bytes: held.used_bytes,
            slack_bytes: held.slack_bytes(),
            staging_bytes: self.staging.reserved_bytes,
            targets_bytes: self.targets_bytes,
            padding_bytes: self.allocator.map(padding),
            unlisted_bytes: self.allocator.map(|allocator| {
                allocator.allocated_bytes.saturating_sub(listed).saturating_sub(padding(allocator))
            }),
            allocator_reserve_bytes: self.allocator.map(|allocator| {
                allocator.reserved_bytes.saturating_sub(allocator.allocated_bytes)
            }),
        }
    }
}
