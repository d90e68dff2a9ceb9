//! Memory and time over a run of frames.

use crate::Usage;

/// What a run of frames cost.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Flight {
    /// Its length.
    pub frames: u64,
    /// The most that the renderer had ever reserved by its end.
    pub peak_reserved_bytes: u64,
    /// The chunk meshes that arrived during it.
    pub chunks_uploaded: u64,
    /// Of all its frames.
    pub render_thread_ms: Percentiles,
    /// At most 600, each for the same number of frames but for the last.
    pub timeline: Vec<Moment>,
}

/// How a figure is spread, by nearest rank.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Percentiles {
    /// The median.
    pub p50: f64,
    /// What one in a hundred exceeds.
    pub p99: f64,
    /// The largest.
    pub max: f64,
}

/// One frame of a flight, or the highest figures of several, so that no spike is lost.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Moment {
    /// The number of its first frame, from 0.
    pub frame: u64,
    /// The renderer's total.
    pub usage: Usage,
    /// In one frame.
    pub chunks_uploaded: u64,
    /// For one frame.
    pub render_thread_ms: f64,
}
