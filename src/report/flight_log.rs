//! Records a flight frame by frame.

use std::time::Duration;

use super::{Flight, MemoryReport, Moment, Percentiles};
use crate::Usage;

/// Keeps a saved report small, and is about what a chart can show.
const MAX_MOMENTS: usize = 600;

/// Gathers frames into a [`Flight`].
#[derive(Clone, Debug)]
pub struct FlightLog {
    frames: Vec<Moment>,
    /// The renderer's counts as of the last frame.
    chunks_uploaded: u64,
    peak_reserved_bytes: u64,
}

impl FlightLog {
    /// Starts from the renderer's present [`memory`](crate::Renderer::memory).
    pub fn new(memory: &MemoryReport) -> Self {
        let MemoryReport { chunks_uploaded, peak_reserved_bytes, .. } = *memory;
        Self { frames: Vec::new(), chunks_uploaded, peak_reserved_bytes }
    }

    /// Adds a frame that took the render thread `time`, and left the renderer with `memory`.
    pub fn record(&mut self, memory: &MemoryReport, time: Duration) {
        self.frames.push(Moment {
            frame: self.frames.len() as u64,
            usage: memory.total(),
            chunks_uploaded: memory.chunks_uploaded.saturating_sub(self.chunks_uploaded),
            render_thread_ms: time.as_micros() as f64 / 1e3,
        });
        self.chunks_uploaded = memory.chunks_uploaded;
        self.peak_reserved_bytes = memory.peak_reserved_bytes;
    }

    /// The frames so far; `None` before the first.
    pub fn flight(&self) -> Option<Flight> {
        let mut times: Vec<f64> = self.frames.iter().map(|frame| frame.render_thread_ms).collect();
        times.sort_by(f64::total_cmp);
        let max = *times.last()?;
        let [p50, p99] = [50, 99].map(|percent| times[(times.len() * percent).div_ceil(100) - 1]);
        let runs = self.frames.chunks(self.frames.len().div_ceil(MAX_MOMENTS));
        Some(Flight {
            frames: self.frames.len() as u64,
            peak_reserved_bytes: self.peak_reserved_bytes,
            chunks_uploaded: self.frames.iter().map(|frame| frame.chunks_uploaded).sum(),
            render_thread_ms: Percentiles { p50, p99, max },
            timeline: runs.filter_map(|run| run.iter().copied().reduce(Moment::highest)).collect(),
        })
    }
}

impl Moment {
    fn highest(self, later: Self) -> Self {
        Self {
            frame: self.frame,
            usage: Usage::new(
                self.usage.used_bytes.max(later.usage.used_bytes),
                self.usage.reserved_bytes.max(later.usage.reserved_bytes),
            ),
            chunks_uploaded: self.chunks_uploaded.max(later.chunks_uploaded),
            render_thread_ms: self.render_thread_ms.max(later.render_thread_ms),
        }
    }
}
