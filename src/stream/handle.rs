//! The render thread's end of a stream.

use std::{
    ops::RangeInclusive,
    sync::{Arc, atomic::Ordering::Relaxed, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{
    BatchNumber, Focus, Geometry, Message, Retired, Sequence,
    dispatch::Dispatch,
    orders::Mailbox,
    plan::Plan,
    worker::{Shared, Step, Worker},
};
use crate::{
    Error, Result,
    gpu::{Gpu, Shortage, StagingPool},
    world::{Changes, ChunkPos, Terrain},
};

const STAGING_BUFFERS: usize = 4;
/// The four together are the most that one frame uploads. They are smaller under a small budget.
const STAGING_BUFFER_BYTES: RangeInclusive<u64> = 64 << 10..=512 << 10;
pub(crate) const LEAST_STAGING_BYTES: u64 = *STAGING_BUFFER_BYTES.start() * STAGING_BUFFERS as u64;
/// What a frame may spend on terrain when there are no workers.
const INLINE_BUDGET: Duration = Duration::from_millis(4);
/// The same in steps, for a renderer that must not go by the clock.
const REPRODUCIBLE_STEPS: usize = 512;

/// How much terrain is still to be loaded, meshed or uploaded, in pieces of no promised size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The pieces that are not up to date.
    pub pending: u32,
    /// All pieces within reach.
    pub total: u32,
}

impl Progress {
    /// Whether what is drawn is final, until a camera or the world changes.
    pub fn is_finished(self) -> bool {
        self.pending == 0
    }
}

#[derive(Clone)]
pub(crate) struct Setup {
    pub gpu: Gpu,
    pub geometry: Geometry,
    /// How the packed shader reads a page.
    pub page_layout: Option<wgpu::BindGroupLayout>,
    pub workers: usize,
    /// Only without workers.
    pub is_reproducible: bool,
}

/// The workers for one world. Dropping it stops them after their current step.
pub(crate) struct Stream {
    shared: Arc<Shared>,
    pool: Arc<StagingPool>,
    threads: Vec<JoinHandle<()>>,
    /// In a lock only so that the renderer is `Sync`.
    local: Mutex<Local>,
    changes: Arc<Mutex<Changes>>,
    focus: Option<Focus>,
    is_reproducible: bool,
}

struct Local {
    messages: mpsc::Receiver<Message>,
    /// Does the work when there are no threads.
    worker: Option<Worker>,
}

impl Stream {
    pub fn start(setup: &Setup, terrain: &Arc<Terrain>) -> Result<Self> {
        let shortage = if setup.workers == 0 { Shortage::Overdraw } else { Shortage::Wait };
        let share =
            setup.gpu.ledger.budget().map_or(u64::MAX, |budget| 1 << (budget / 64).max(1).ilog2());
        let bytes = share.clamp(*STAGING_BUFFER_BYTES.start(), *STAGING_BUFFER_BYTES.end());
        let pool = StagingPool::new(
            &setup.gpu,
            "voxlean terrain staging",
            bytes..=bytes,
            STAGING_BUFFERS,
            shortage,
        );
        let (sender, messages) = mpsc::channel();
        let shared = Arc::new(Shared {
            gpu: setup.gpu.clone(),
            terrain: terrain.clone(),
            mailbox: Mailbox::default(),
            plan: Mutex::new(Plan::new(setup)),
            dispatch: Mutex::new(Dispatch::new(
                setup,
                terrain.blocks.clone(),
                pool.clone(),
                sender.clone(),
            )),
            progress: Mutex::default(),
            scratch_bytes: 0.into(),
        });
        let new_worker = || Worker::new(shared.clone(), setup.geometry);
        let local = Local { messages, worker: (setup.workers == 0).then(new_worker) };
        let mut stream = Self {
            shared: shared.clone(),
            pool,
            threads: Vec::new(),
            local: Mutex::new(local),
            changes: terrain.listen(),
            focus: None,
            is_reproducible: setup.is_reproducible,
        };
        for number in 0..setup.workers {
            let (mut worker, sender) = (new_worker(), sender.clone());
            let work = move || {
                worker.run().unwrap_or_else(|error| drop(sender.send(Message::Failed(error))))
            };
            let spawned =
                thread::Builder::new().name(format!("voxlean worker {number}")).spawn(work);
            stream.threads.push(spawned.map_err(|error| Error::Worker(error.to_string()))?);
        }
        Ok(stream)
    }

    pub fn serves(&self, terrain: &Arc<Terrain>) -> bool {
        Arc::ptr_eq(&self.shared.terrain, terrain)
    }

    /// Passes on where the cameras are and what the host has changed. Returns the number of these
    /// orders with those changes, unless there was nothing to tell.
    pub fn order(&mut self, focus: Focus) -> Option<(Sequence, Changes)> {
        let changes = std::mem::take(&mut *self.changes.lock());
        let has_moved = self.focus.as_ref() != Some(&focus);
        if !has_moved && changes.is_empty() {
            return None;
        }
        let focus = self.focus.insert(focus);
        let sequence = self.shared.mailbox.post(|orders| {
            orders.changes.add(&changes);
            if has_moved {
                orders.focus = Some(focus.clone());
            }
        });
        Some((sequence, changes))
    }

    /// Says that the updates up to `applied` have replaced `retired`, for a worker to free.
    pub fn retire(&self, applied: BatchNumber, mut retired: Retired) -> Sequence {
        self.shared.mailbox.post(|orders| {
            orders.applied = applied;
            orders.retired.meshes.append(&mut retired.meshes);
            orders.retired.ranges.append(&mut retired.ranges);
        })
    }

    /// Says that these dark chunks are in sight.
    pub fn report_sightings(&self, mut chunks: Vec<ChunkPos>) -> Sequence {
        self.shared.mailbox.post(|orders| orders.sighted.append(&mut chunks))
    }

    /// What the workers have finished. Without any, this first does a frame's share of the work.
    pub fn receive(&mut self) -> Result<Vec<Message>> {
        let local = self.local.get_mut();
        if let Some(worker) = &mut local.worker {
            let (deadline, mut steps) = (Instant::now() + INLINE_BUDGET, 0..REPRODUCIBLE_STEPS);
            while self.pool.has_spare()
                && matches!(worker.step()?, Step::Worked)
                && if self.is_reproducible {
                    steps.next().is_some()
                } else {
                    Instant::now() < deadline
                }
            {}
            worker.publish()?;
        }
        Ok(local.messages.try_iter().collect())
    }

    pub fn has_lost_uploads(&self) -> bool {
        self.pool.has_lost_uploads()
    }

    /// The main memory in which the workers hold meshes on their way to a staging buffer.
    pub fn scratch_bytes(&self) -> u64 {
        self.shared.scratch_bytes.load(Relaxed)
    }

    /// As the workers last saw it, which may be before the latest orders.
    pub fn progress(&self) -> Progress {
        *self.shared.progress.lock()
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.shared.mailbox.close();
        self.pool.close();
        for thread in self.threads.drain(..) {
            // Workers catch their panics, and report them as messages.
            let _ = thread.join();
        }
    }
}
