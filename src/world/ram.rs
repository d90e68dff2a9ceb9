//! Counting the main memory that terrain takes.

/// The two counters in front of whatever an `Arc` holds.
pub(super) const ARC_HEADER_BYTES: usize = 2 * size_of::<usize>();

/// What a world's terrain takes in main memory, headers and spare capacity included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RamReport {
    /// The columns in memory.
    pub columns: u64,
    /// Their blocks and biomes.
    pub block_bytes: u64,
    /// Their light.
    pub light_bytes: u64,
}
