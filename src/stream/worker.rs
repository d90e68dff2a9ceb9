//! Carries out jobs in small steps, so that the same code runs on a thread or within a time budget.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{
    Geometry, Progress, StackUpdate,
    dispatch::Dispatch,
    geometry::Encoded,
    orders::Mailbox,
    plan::{Job, Plan},
};
use crate::{
    Error, Result,
    mesh::{Mesher, Ordering},
    world::{Advance, Area, ChunkPos, Terrain},
};

/// How long a worker pauses for a column that another is loading.
const NEIGHBOUR_PAUSE: Duration = Duration::from_micros(200);

/// What all workers of a stream share. Whoever takes both locks takes the plan's first.
pub(super) struct Shared {
    pub terrain: Arc<Terrain>,
    pub mailbox: Mailbox,
    pub plan: Mutex<Plan>,
    pub dispatch: Mutex<Dispatch>,
    /// The plan's, behind a lock that the render thread never has to wait for.
    pub progress: Mutex<Progress>,
}

pub(super) enum Step {
    Worked,
    /// There is nothing to do until new orders come, or until this time.
    Idle(Option<Instant>),
}

pub(super) struct Worker {
    shared: Arc<Shared>,
    mesher: Mesher,
    encoded: Encoded,
    task: Option<Task>,
}

/// A job that has been begun.
struct Task {
    job: Job,
    /// One for each stack that is finished or being meshed.
    updates: Vec<StackUpdate>,
    /// The stack being meshed, and its chunks that are left.
    current: Option<(Area, Vec<ChunkPos>)>,
    orderings: Vec<(ChunkPos, Ordering)>,
}

impl Worker {
    pub fn new(shared: Arc<Shared>, geometry: Geometry) -> Self {
        Self { shared, mesher: Mesher::default(), encoded: Encoded::new(geometry), task: None }
    }

    /// Works until the mailbox is closed.
    pub fn run(&mut self) -> Result<()> {
        while let Some(rings) = self.shared.mailbox.rings() {
            if let Step::Idle(until) = self.step()? {
                self.shared.mailbox.wait(rings, until);
            }
        }
        Ok(())
    }

    /// Loads one column, meshes one chunk, or turns to the next job. A panic becomes an error.
    pub fn step(&mut self) -> Result<Step> {
        let step = || match self.task.take() {
            Some(task) => self.continue_task(task),
            None => self.begin_task(),
        };
        catch_unwind(AssertUnwindSafe(step)).unwrap_or_else(|panic| {
            let text = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Err(Error::Worker(text.unwrap_or("it panicked").to_owned()))
        })
    }

    fn begin_task(&mut self) -> Result<Step> {
        let Shared { terrain, mailbox, .. } = &*self.shared;
        let mut plan = self.shared.plan.lock();
        plan.absorb(&mut mailbox.take(), terrain)?;
        let job = plan.next_job();
        *self.shared.progress.lock() = plan.progress();

        let mut dispatch = self.shared.dispatch.lock();
        dispatch.add(plan.evicted.drain(..).map(StackUpdate::Evicted));
        let Some(job) = job else {
            match plan.progress().is_finished() {
                true => dispatch.settle(plan.sequence, plan.generation())?,
                false => dispatch.publish()?,
            }
            return Ok(Step::Idle(plan.next_retry()));
        };
        if job.is_edit {
            // The others stood back for this job.
            mailbox.ring();
        }
        self.task = Some(Task { job, updates: Vec::new(), current: None, orderings: Vec::new() });
        Ok(Step::Worked)
    }

    fn continue_task(&mut self, mut task: Task) -> Result<Step> {
        let mut step = Step::Worked;
        if let Some((area, chunks)) = &mut task.current
            && let Some(chunk) = chunks.pop()
        {
            let mesh = self.mesher.mesh_area(
                area,
                chunk,
                &self.shared.terrain.blocks,
                chunk.local(task.job.eye),
            );
            task.orderings.extend(mesh.ordering.map(|ordering| (chunk, ordering)));
            self.encoded.encode(mesh);
            let stage = || self.shared.dispatch.lock().stage(mesh, &self.encoded);
            let staged = (mesh.quad_count() > 0).then(stage).transpose()?;
            if let Some(StackUpdate::Meshed { chunks, .. }) = task.updates.last_mut() {
                chunks.push((chunk.0.y, staged));
            }
        } else if let Some((stack, work)) = task.job.stacks.get(task.updates.len()) {
            match self.shared.terrain.advance(*stack) {
                Advance::Ready(area) => {
                    let listed = || work.heights.iter().map(|&y| stack.chunk(y)).collect();
                    let chunks = if work.everything { area.chunks() } else { listed() };
                    task.current = Some((area, chunks));
                    let (is_complete, sequence) = (work.everything, task.job.sequence);
                    task.updates.push(StackUpdate::Meshed {
                        stack: *stack,
                        is_complete,
                        chunks: Vec::new(),
                        sequence,
                    });
                }
                Advance::Stepped => {}
                Advance::Busy => step = Step::Idle(Some(Instant::now() + NEIGHBOUR_PAUSE)),
                Advance::NotYet => {
                    self.shared.plan.lock().postpone(task.job);
                    return Ok(step);
                }
            }
        } else {
            return self.finish(task).map(|()| step);
        }
        self.task = Some(task);
        // Another worker that holds the lock will see to it.
        self.shared.dispatch.try_lock().map_or(Ok(()), |mut dispatch| dispatch.publish_if_due())?;
        Ok(step)
    }

    fn finish(&self, Task { job, updates, orderings, .. }: Task) -> Result<()> {
        let mut dispatch = self.shared.dispatch.lock();
        dispatch.add(updates);
        if job.is_edit {
            dispatch.publish()?;
        }
        drop(dispatch);
        self.shared.plan.lock().complete(job, &orderings);
        Ok(())
    }
}
