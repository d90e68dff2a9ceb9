//! The render thread's end of a stream. Nothing here waits for a worker.

use std::{
    ops::RangeInclusive,
    sync::{Arc, atomic::Ordering::Relaxed},
    thread::{self, JoinHandle},
    time::Duration,
};

use crossbeam_channel::{Receiver, Sender, unbounded};
use crossbeam_utils::sync::WaitGroup;
use parking_lot::Mutex;
use web_time::Instant;

#[cfg(feature = "workers")]
use super::remote::{Dispatcher, Ports};
use super::{
    message::{Counters, Event, Message, Orders},
    progress::Progress,
    streamer::Streamer,
    upload_stage::{Storage, UploadStage},
    worker::{Activity, Worker, job_channels},
};
use crate::{
    Error, Result,
    gpu::{Gpu, Shortage, StagingPool},
    scene::{Scene, Sequence},
    threads::without_panic,
    world::{Changes, Terrain},
};

const STAGING_BUFFERS: usize = 4;
/// The four together are the most that one frame uploads. They are smaller under a small budget.
const STAGING_BUFFER_BYTES: RangeInclusive<u64> = 64 << 10..=512 << 10;
pub(crate) const LEAST_STAGING_BYTES: u64 = *STAGING_BUFFER_BYTES.start() * STAGING_BUFFERS as u64;
/// The jobs that are given out for each worker, so that it has one while the streamer is busy.
const JOBS_A_WORKER: usize = 3;
/// What a frame may spend on terrain when there are no workers.
const INLINE_BUDGET: Duration = Duration::from_millis(4);
/// The same in steps, for a renderer that must not go by the clock.
const REPRODUCIBLE_STEPS: usize = 512;

pub(crate) enum Threading {
    /// So many workers, and the streaming thread. Each worker leaves the group when it ends.
    Workers(usize, WaitGroup),
    /// Each frame does a share of the work.
    Inline { is_reproducible: bool },
}

/// The streaming of one world. Dropping it stops the workers after their current step.
pub(crate) struct Stream {
    terrain: Arc<Terrain>,
    pool: Arc<StagingPool>,
    events: Sender<Event>,
    messages: Receiver<Message>,
    counters: Arc<Counters>,
    thread: Option<JoinHandle<()>>,
    inline: Option<Inline>,
    changes: Arc<Mutex<Changes>>,
    /// The last that were sent.
    orders: Option<Orders>,
    sequence: Sequence,
}

struct Inline {
    streamer: Streamer,
    events: Receiver<Event>,
    worker: Worker,
    is_reproducible: bool,
    /// While it has a worker left, that one of its own rests.
    #[cfg(feature = "workers")]
    dispatcher: Option<Dispatcher>,
}

impl Stream {
    pub fn start(
        gpu: &Gpu,
        storage: Storage,
        threading: Threading,
        terrain: &Arc<Terrain>,
    ) -> Result<Self> {
        let (shortage, capacity) = match threading {
            Threading::Workers(workers, _) => (Shortage::Wait, workers * JOBS_A_WORKER),
            Threading::Inline { .. } => (Shortage::Overdraw, 1),
        };
        let share =
            gpu.ledger.budget().map_or(u64::MAX, |budget| 1 << (budget / 64).max(1).ilog2());
        let bytes = share.clamp(*STAGING_BUFFER_BYTES.start(), *STAGING_BUFFER_BYTES.end());
        let label = "voxlean terrain staging";
        let pool = StagingPool::new(gpu, label, bytes..=bytes, STAGING_BUFFERS, shortage);

        let ((answers, messages), (events, inbox)) = (unbounded(), unbounded());
        let ((job_sender, jobs), counters) = (job_channels(), Arc::<Counters>::default());
        let (blocks, geometry) = (terrain.blocks.clone(), storage.geometry);
        let stage = UploadStage::new(gpu, storage, blocks, pool.clone(), answers.clone());
        let mut streamer =
            Streamer::new(terrain.clone(), stage, job_sender, capacity, counters.clone());
        let new_worker = || {
            Worker::new(terrain.clone(), geometry, jobs.clone(), events.clone(), counters.clone())
        };
        let (thread, inline) = match threading {
            Threading::Inline { is_reproducible } => (
                None,
                Some(Inline {
                    streamer,
                    events: inbox,
                    worker: new_worker(),
                    is_reproducible,
                    #[cfg(feature = "workers")]
                    dispatcher: None,
                }),
            ),
            Threading::Workers(workers, group) => {
                for number in 0..workers {
                    let (worker, member) = (new_worker(), group.clone());
                    spawn(format!("voxlean worker {number}"), move || {
                        worker.run();
                        drop(member);
                    })?;
                }
                let thread = spawn("voxlean streaming".into(), move || {
                    if let Err(error) = without_panic(|| streamer.run(&inbox)) {
                        drop(answers.send(Message::Failed(error)));
                        // Its unsent uploads go only then, or they would seem to be the host's fault.
                        inbox.iter().any(|event| matches!(event, Event::Stop));
                    }
                });
                (Some(thread?), None)
            }
        };
        Ok(Self {
            terrain: terrain.clone(),
            pool,
            events,
            messages,
            counters,
            thread,
            inline,
            changes: terrain.listen(),
            orders: None,
            sequence: Sequence::default(),
        })
    }

    pub fn serves(&self, terrain: &Arc<Terrain>) -> bool {
        Arc::ptr_eq(&self.terrain, terrain)
    }

    /// Has the workers behind `ports` do the jobs from now on. It must be inline if there are any.
    #[cfg(feature = "workers")]
    pub fn delegate(&mut self, ports: &Ports, world: &crate::World, geometry: crate::Geometry) {
        if let Some(Inline { dispatcher, .. }) = &mut self.inline
            && !ports.is_empty()
            && !dispatcher.as_ref().is_some_and(|own| own.serves(ports))
        {
            *dispatcher =
                Some(Dispatcher::new(ports, world, geometry, &self.events, &self.counters));
        }
    }

    /// Whether columns next to a camera have yet to come from a remote worker.
    #[cfg(feature = "workers")]
    pub fn awaits_columns(&self) -> bool {
        let dispatcher = self.inline.as_ref().and_then(|inline| inline.dispatcher.as_ref());
        dispatcher.is_some_and(Dispatcher::awaits_columns)
    }

    /// Passes on `orders` and what has been written to the world, if either is new. It first shows
    /// `note` their number and those writes, which are `None` while a worker is adding to them.
    pub fn order(&mut self, orders: Orders, note: impl FnOnce(Sequence, Option<&Changes>)) {
        let changes = self.changes.try_lock().map(|mut changes| std::mem::take(&mut *changes));
        let is_new = self.orders.as_ref() != Some(&orders)
            || changes.as_ref().is_some_and(|changes| !changes.is_empty());
        self.sequence.0 += u64::from(is_new);
        note(self.sequence, changes.as_ref());
        if is_new {
            self.orders = Some(orders.clone());
            self.send(Event::Ordered(self.sequence, orders, changes.unwrap_or_default()));
        }
    }

    /// Hands back a scene that has been replaced by the next. Each must be, in their order.
    pub fn retire(&self, scene: Arc<Scene>) {
        self.send(Event::Retired(scene));
    }

    /// What has been finished. Without workers, this first does a frame's share of the work.
    pub fn receive(&mut self) -> Result<Vec<Message>> {
        if let Some(inline) = &mut self.inline {
            without_panic(|| inline.work(&self.pool))?;
        }
        Ok(self.messages.try_iter().collect())
    }

    pub fn has_lost_uploads(&self) -> bool {
        self.pool.has_lost_uploads()
    }

    /// The main memory in which the workers mesh and encode.
    pub fn scratch_bytes(&self) -> u64 {
        self.counters.scratch_bytes.load(Relaxed)
    }

    /// As the streamer last saw it, which may be before the latest orders.
    pub fn progress(&self) -> Progress {
        let [pending, total] =
            [&self.counters.pending, &self.counters.total].map(|own| own.load(Relaxed));
        Progress { pending, total: total.max(pending) }
    }

    fn send(&self, event: Event) {
        // It fails only once the streamer has, and a message says so.
        drop(self.events.send(event));
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.send(Event::Stop);
        self.pool.close();
        // Its video memory must be free for the next stream. It never calls a source's `load`.
        self.thread.take().map(JoinHandle::join);
    }
}

impl Inline {
    fn work(&mut self, pool: &StagingPool) -> Result<()> {
        #[cfg(feature = "workers")]
        if let Some(dispatcher) = self.dispatcher.as_mut().filter(|own| own.has_workers()) {
            let jobs = self.worker.hand_over();
            if pool.has_spare() {
                dispatcher.receive(pool.full_bytes());
                self.streamer.capacity = dispatcher.capacity();
                self.events.try_iter().try_for_each(|event| self.streamer.absorb(event))?;
                self.streamer.tend()?;
                dispatcher.send(jobs, &self.streamer.scheduler);
            }
            return self.streamer.publish();
        }
        let (deadline, mut steps) = (Instant::now() + INLINE_BUDGET, 0..REPRODUCIBLE_STEPS);
        let mut has_time = || match self.is_reproducible {
            true => steps.next().is_some(),
            false => Instant::now() < deadline,
        };
        let mut is_first = true;
        while pool.has_spare() {
            if std::mem::take(&mut is_first) || !self.events.is_empty() {
                self.events.try_iter().try_for_each(|event| self.streamer.absorb(event))?;
                self.streamer.tend()?;
            }
            if self.worker.step() != Activity::Working || !has_time() {
                break;
            }
        }
        self.streamer.publish()
    }
}

fn spawn(name: String, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    thread::Builder::new().name(name).spawn(work).map_err(|error| Error::Worker(error.to_string()))
}
