//! The last half minute of frames.

use std::collections::VecDeque;

use voxlean::{MemoryReport, Usage};

pub const SECONDS: f64 = 30.0;
/// Frames are merged into samples of at least this length.
const SAMPLE_SECONDS: f64 = 0.1;

#[derive(Clone, Copy, Default)]
pub struct Sample {
    /// When it ended.
    pub time: f64,
    pub seconds: f64,
    pub frames: u32,
    pub longest_frame_seconds: f64,
    pub chunks_uploaded: u64,
    pub memory: Usage,
}

#[derive(Default)]
pub struct History {
    pub samples: VecDeque<Sample>,
    open: Sample,
    chunks_so_far: u64,
}

impl History {
    pub fn record(&mut self, seconds: f64, memory: &MemoryReport) {
        let before = std::mem::replace(&mut self.chunks_so_far, memory.chunks_uploaded);
        let open = &mut self.open;
        open.time += seconds;
        open.seconds += seconds;
        open.frames += 1;
        open.longest_frame_seconds = open.longest_frame_seconds.max(seconds);
        // The count starts again with each renderer.
        open.chunks_uploaded += memory.chunks_uploaded.saturating_sub(before);
        open.memory = memory.total();
        if open.seconds >= SAMPLE_SECONDS {
            let time = open.time;
            self.samples.push_back(std::mem::replace(open, Sample { time, ..Sample::default() }));
            while self.samples.pop_front_if(|oldest| oldest.time < time - SECONDS).is_some() {}
        }
    }

    pub fn frames_a_second(&self) -> f64 {
        let latest = self.samples.iter().rev().take(5);
        let (frames, seconds) = latest.fold((0, 0.0), |(frames, seconds), sample| {
            (frames + sample.frames, seconds + sample.seconds)
        });
        f64::from(frames) / seconds.max(SAMPLE_SECONDS)
    }
}
