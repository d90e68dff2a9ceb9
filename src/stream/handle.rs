//! The render thread's end of a stream.

use std::{
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{
    ChunkMesh, Focus, Geometry, Message, Sequence,
    dispatch::Dispatch,
    orders::Mailbox,
    worker::{Shared, Step, Worker},
};
use crate::{
    Error, Result,
    gpu::{Gpu, Shortage, StagingPool},
    world::{Change, Terrain},
};

const STAGING_BUFFERS: usize = 4;
const STAGING_BUFFER_BYTES: u64 = 512 << 10;
/// What a frame may spend on terrain when there are no workers.
const INLINE_BUDGET: Duration = Duration::from_millis(4);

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
}

/// The workers for one world. Dropping it stops them after their current step.
pub(crate) struct Stream {
    shared: Arc<Shared>,
    pool: Arc<StagingPool>,
    threads: Vec<JoinHandle<()>>,
    /// In a lock only so that the renderer is `Sync`.
    local: Mutex<Local>,
    focus: Option<Focus>,
}

struct Local {
    changes: mpsc::Receiver<Change>,
    messages: mpsc::Receiver<Message>,
    /// Does the work when there are no threads.
    worker: Option<Worker>,
}

impl Stream {
    pub fn start(setup: &Setup, terrain: &Arc<Terrain>) -> Result<Self> {
        let shortage = if setup.workers == 0 { Shortage::Overdraw } else { Shortage::Wait };
        let pool = StagingPool::new(
            &setup.gpu,
            "voxlean terrain staging",
            STAGING_BUFFER_BYTES,
            STAGING_BUFFERS,
            shortage,
        );
        let (sender, messages) = mpsc::channel();
        let shared = Arc::new(Shared {
            terrain: terrain.clone(),
            mailbox: Mailbox::default(),
            plan: Mutex::default(),
            dispatch: Mutex::new(Dispatch::new(
                setup,
                terrain.blocks.clone(),
                pool.clone(),
                sender.clone(),
            )),
            progress: Mutex::default(),
        });
        let new_worker = || Worker::new(shared.clone(), setup.geometry);
        let local = Local {
            changes: terrain.listen(),
            messages,
            worker: (setup.workers == 0).then(new_worker),
        };
        let mut stream = Self {
            shared: shared.clone(),
            pool,
            threads: Vec::new(),
            local: Mutex::new(local),
            focus: None,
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
    pub fn order(&mut self, focus: Focus) -> Option<(Sequence, Vec<Change>)> {
        let changes: Vec<Change> = self.local.get_mut().changes.try_iter().collect();
        let has_moved = self.focus.as_ref() != Some(&focus);
        if !has_moved && changes.is_empty() {
            return None;
        }
        let focus = self.focus.insert(focus);
        let sequence = self.shared.mailbox.post(|orders| {
            orders.changes.extend_from_slice(&changes);
            if has_moved {
                orders.focus = Some(focus.clone());
            }
        });
        Some((sequence, changes))
    }

    /// Has a worker free meshes that no draw list names any more.
    pub fn retire(&self, mut meshes: Vec<ChunkMesh>) -> Sequence {
        self.shared.mailbox.post(|orders| orders.retired.append(&mut meshes))
    }

    /// What the workers have finished. Without any, this first does a frame's share of the work.
    pub fn receive(&mut self) -> Result<Vec<Message>> {
        let local = self.local.get_mut();
        if let Some(worker) = &mut local.worker {
            let deadline = Instant::now() + INLINE_BUDGET;
            while self.pool.has_spare()
                && matches!(worker.step()?, Step::Worked)
                && Instant::now() < deadline
            {}
        }
        Ok(local.messages.try_iter().collect())
    }

    pub fn has_lost_uploads(&self) -> bool {
        self.pool.has_lost_uploads()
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
