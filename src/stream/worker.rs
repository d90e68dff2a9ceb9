//! Takes jobs from the streamer's channels, and sends back their outcomes. Only workers call a
//! source's `load`, so only they can be held up by it.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use crossbeam_channel::{Receiver, Select, Sender, TryRecvError, bounded, unbounded};
use web_time::Instant;

use super::{
    builder::{ChunkBuilder, Step, Task},
    job::Job,
    message::{Counters, Event},
};
use crate::{Geometry, threads::without_panic, world::Terrain};

/// How long a worker pauses for a column that another is loading.
const NEIGHBOUR_PAUSE: Duration = Duration::from_micros(200);

/// The streamer's end of the channels. Dropping it stops the workers after their current step.
pub(super) struct JobSender {
    edits: Sender<Job>,
    loads: Sender<Job>,
    nudges: Sender<()>,
}

#[derive(Clone)]
pub(super) struct JobReceiver {
    edits: Receiver<Job>,
    loads: Receiver<Job>,
    nudges: Receiver<()>,
}

pub(super) fn job_channels() -> (JobSender, JobReceiver) {
    let (edits, loads, nudges) = (unbounded(), unbounded(), bounded(1));
    (
        JobSender { edits: edits.0, loads: loads.0, nudges: nudges.0 },
        JobReceiver { edits: edits.1, loads: loads.1, nudges: nudges.1 },
    )
}

impl JobSender {
    pub fn send(&self, job: Job) {
        // It fails only once every worker has, and each has said so.
        drop((if job.is_edit { &self.edits } else { &self.loads }).send(job));
    }

    /// Has a worker look for placeholders that are new.
    pub fn nudge(&self) {
        _ = self.nudges.try_send(());
    }
}

impl JobReceiver {
    /// Edits come first.
    pub fn next(&self) -> Option<Job> {
        self.edits.try_recv().or_else(|_| self.loads.try_recv()).ok()
    }
}

#[derive(PartialEq)]
pub(super) enum Activity {
    Working,
    /// For another worker.
    Waiting,
    /// Until a job comes, or until this time.
    Idle(Option<Instant>),
    Stopped,
}

pub(super) struct Worker {
    terrain: Arc<Terrain>,
    jobs: JobReceiver,
    events: Sender<Event>,
    counters: Arc<Counters>,
    builder: ChunkBuilder,
    task: Option<Task>,
}

impl Worker {
    pub fn new(
        terrain: Arc<Terrain>,
        geometry: Geometry,
        jobs: JobReceiver,
        events: Sender<Event>,
        counters: Arc<Counters>,
    ) -> Self {
        Self { terrain, jobs, events, counters, builder: ChunkBuilder::new(geometry), task: None }
    }

    pub fn run(mut self) {
        loop {
            match self.step() {
                Activity::Working => {}
                Activity::Waiting => std::thread::sleep(NEIGHBOUR_PAUSE),
                Activity::Idle(until) => self.sleep(until),
                Activity::Stopped => return,
            }
        }
    }

    pub fn step(&mut self) -> Activity {
        if self.jobs.nudges.try_recv() == Err(TryRecvError::Disconnected) {
            return Activity::Stopped;
        }
        without_panic(|| Ok(self.work())).unwrap_or_else(|error| {
            drop(self.events.send(Event::Failed(error)));
            Activity::Stopped
        })
    }

    /// Ends the job that it has in hand, and returns where others can get the next.
    #[cfg(feature = "workers")]
    pub fn hand_over(&mut self) -> &JobReceiver {
        while self.task.is_some() && self.step() == Activity::Working {}
        &self.jobs
    }

    fn work(&mut self) -> Activity {
        let Some(task) = self.task.take() else {
            let next_retry = self.terrain.retry();
            self.task = self.jobs.next().map(Task::from);
            return if self.task.is_some() {
                Activity::Working
            } else {
                Activity::Idle(next_retry)
            };
        };
        let scratch_bytes = self.builder.scratch_bytes;
        let step = self.builder.step(task, &self.terrain);
        self.counters.scratch_bytes.fetch_add(self.builder.scratch_bytes - scratch_bytes, Relaxed);
        match step {
            Step::Worked(task) => self.task = Some(task),
            Step::Waits(task) => {
                self.task = Some(task);
                return Activity::Waiting;
            }
            Step::Done(outcome) => drop(self.events.send(Event::Finished(outcome))),
        }
        Activity::Working
    }

    fn sleep(&self, until: Option<Instant>) {
        let mut select = Select::new();
        select.recv(&self.jobs.edits);
        select.recv(&self.jobs.loads);
        select.recv(&self.jobs.nudges);
        match until {
            Some(time) => _ = select.ready_timeout(time - Instant::now()),
            None => _ = select.ready(),
        }
    }
}
