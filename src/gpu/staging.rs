//! A fixed set of mapped buffers that go round: filled, submitted by the host, mapped again.

use std::{
    ops::RangeInclusive,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use parking_lot::{Condvar, Mutex};

use super::{Buffer, Category, Gpu};
use crate::{Error, Result};

/// After this many frames that did not overflow a buffer, the buffers halve.
const CALM_FRAMES: u32 = 120;

/// What taking a buffer does when all are in flight.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shortage {
    /// For the streaming thread, which this holds back when the host stops drawing.
    Wait,
    /// For the render thread, which must not wait. The extra buffers are freed as they come back.
    Overdraw,
}

pub(crate) struct StagingPool {
    pub(super) gpu: Gpu,
    label: &'static str,
    sizes: RangeInclusive<u64>,
    capacity: usize,
    shortage: Shortage,
    state: Mutex<State>,
    returned: Condvar,
    /// Outside the lock, which the render thread must not wait for.
    has_lost_uploads: AtomicBool,
}

#[derive(Default)]
struct State {
    mapped: Vec<Buffer>,
    lent: usize,
    /// How often the smallest size has been doubled.
    doublings: u32,
    calm_frames: u32,
    /// The most that one buffer has carried in the calm frames.
    fullest: u64,
    has_lent_in_frame: bool,
    unanswered_frames: u32,
    is_closed: bool,
}

impl StagingPool {
    /// Buffers are made as they are first needed, and double within `sizes` when one overflows.
    pub fn new(
        gpu: &Gpu,
        label: &'static str,
        sizes: RangeInclusive<u64>,
        capacity: usize,
        shortage: Shortage,
    ) -> Arc<Self> {
        Arc::new(Self {
            gpu: gpu.clone(),
            label,
            sizes,
            capacity,
            shortage,
            state: Mutex::default(),
            returned: Condvar::default(),
            has_lost_uploads: false.into(),
        })
    }

    /// Whether a buffer could be taken without waiting or overdrawing.
    pub fn has_spare(&self) -> bool {
        self.state.lock().lent < self.capacity
    }

    /// What its buffers take when all are in use.
    pub fn full_bytes(&self) -> u64 {
        self.sizes.end() * self.capacity as u64
    }

    /// Whether taking a buffer now would make one too many.
    pub fn would_overdraw(&self) -> bool {
        self.shortage != Shortage::Wait && !self.has_spare()
    }

    /// In how many frames a buffer has gone out since one last came back.
    pub fn unanswered_frames(&self) -> u32 {
        self.state.lock().unanswered_frames
    }

    /// Whether a command buffer has been dropped instead of submitted.
    pub fn has_lost_uploads(&self) -> bool {
        self.has_lost_uploads.load(Relaxed)
    }

    /// Makes all who wait for a buffer give up.
    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.returned.notify_all();
    }

    /// Lets the buffers shrink once they have been too large for a while.
    pub fn end_frame(&self) {
        let mut state = self.state.lock();
        state.unanswered_frames += u32::from(std::mem::take(&mut state.has_lent_in_frame));
        state.calm_frames += 1;
        if state.calm_frames >= CALM_FRAMES {
            while state.doublings > 0 && state.fullest * 4 <= self.buffer_bytes(&state) {
                state.doublings -= 1;
                state.mapped.clear();
            }
            (state.calm_frames, state.fullest) = (0, 0);
        }
    }

    pub(super) fn note_overflow(&self) {
        let mut state = self.state.lock();
        state.calm_frames = 0;
        if self.buffer_bytes(&state) < *self.sizes.end() {
            state.doublings += 1;
            state.mapped.clear();
        }
    }

    fn buffer_bytes(&self, state: &State) -> u64 {
        self.sizes.start() << state.doublings
    }

    pub(super) fn take(self: &Arc<Self>) -> Result<Loan> {
        let mut state = self.state.lock();
        while self.shortage == Shortage::Wait && state.lent >= self.capacity && !state.is_closed {
            self.returned.wait(&mut state);
        }
        if state.is_closed {
            return Err(Error::Worker("the renderer has stopped".into()));
        }
        let (spare, bytes) = (state.mapped.pop(), self.buffer_bytes(&state));

        drop(state);
        let create =
            || self.gpu.buffer(Category::Staging, self.label, bytes, wgpu::BufferUsages::MAP_WRITE);
        let buffer = spare.map_or_else(create, Ok)?;
        let mut state = self.state.lock();
        (state.lent, state.has_lent_in_frame) = (state.lent + 1, true);
        Ok(Loan { raw: buffer.raw.clone(), buffer: Some(buffer), pool: Arc::downgrade(self) })
    }
}

/// A mapped buffer on its way round.
pub(super) struct Loan {
    pub raw: wgpu::Buffer,
    /// Taken when wgpu reports back, so a loan that is dropped with it was never submitted.
    buffer: Option<Buffer>,
    pool: Weak<StagingPool>,
}

impl Loan {
    /// Unmaps the buffer, and has it mapped and given back once `encoder`'s copies have run.
    pub fn send_with(mut self, encoder: &wgpu::CommandEncoder, used_bytes: u64) {
        self.buffer.iter().for_each(|buffer| buffer.charge.set_used(used_bytes));
        if let Some(pool) = self.pool.upgrade() {
            let fullest = &mut pool.state.lock().fullest;
            *fullest = used_bytes.max(*fullest);
        }
        self.raw.unmap();
        encoder.map_buffer_on_submit(&self.raw.clone(), wgpu::MapMode::Write, .., move |mapped| {
            self.give_back(mapped.is_ok());
        });
    }

    fn give_back(&mut self, is_mapped: bool) {
        let (Some(buffer), Some(pool)) = (self.buffer.take(), self.pool.upgrade()) else { return };
        buffer.charge.set_used(0);
        let mut state = pool.state.lock();
        (state.lent, state.unanswered_frames) = (state.lent - 1, 0);
        if is_mapped
            && buffer.raw.size() == pool.buffer_bytes(&state)
            && state.lent + state.mapped.len() < pool.capacity
        {
            state.mapped.push(buffer);
        }
        pool.returned.notify_one();
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let (Some(_), Some(pool)) = (&self.buffer, self.pool.upgrade()) {
            pool.has_lost_uploads.store(true, Relaxed);
            self.give_back(false);
        }
    }
}
