//! Carries out jobs in small steps, so that the same code runs on a thread or within a time budget.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use parking_lot::{Mutex, MutexGuard};

use super::{
    ChunkMesh, Geometry, Progress, Update,
    dispatch::{Dispatch, Occasion},
    geometry::Encoded,
    orders::Mailbox,
    plan::{Job, Plan},
    stack::Meshed,
};
use crate::{
    Error, Result,
    gpu::{Category, Gpu},
    mesh::Mesher,
    world::{Advance, Area, ChunkPos, Terrain},
};

/// How long a worker pauses for a column that another is loading.
const NEIGHBOUR_PAUSE: Duration = Duration::from_micros(200);
/// How long it pauses before it tries again with less terrain.
const SQUEEZE_PAUSE: Duration = Duration::from_millis(2);

/// What all workers of a stream share. Whoever takes both locks takes the plan's first.
pub(super) struct Shared {
    pub gpu: Gpu,
    pub terrain: Arc<Terrain>,
    pub mailbox: Mailbox,
    pub plan: Mutex<Plan>,
    pub dispatch: Mutex<Dispatch>,
    /// The plan's, behind a lock that the render thread never has to wait for.
    pub progress: Mutex<Progress>,
    /// The sum of the workers' own.
    pub scratch_bytes: AtomicU64,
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
    /// The most that one chunk has needed for its quads and their encoding, which it keeps.
    scratch_bytes: u64,
    task: Option<Task>,
}

/// A job that has been begun.
struct Task {
    job: Job,
    /// One for each stack that is finished or being meshed.
    updates: Vec<Update>,
    /// The stack being meshed, and its chunks that are left.
    current: Option<(Area, Vec<ChunkPos>)>,
    /// Whether it last found no room although nothing was about to be freed.
    is_cornered: bool,
}

impl Worker {
    pub fn new(shared: Arc<Shared>, geometry: Geometry) -> Self {
        Self {
            shared,
            mesher: Mesher::default(),
            encoded: Encoded::new(geometry),
            scratch_bytes: 0,
            task: None,
        }
    }

    /// Works until the mailbox is closed.
    pub fn run(&mut self) -> Result<()> {
        while let Some(rings) = self.shared.mailbox.rings() {
            let step = self.step()?;
            // Another worker that holds the lock will see to it.
            self.shared.dispatch.try_lock().map_or(Ok(()), |mut own| own.publish_if_due())?;
            if let Step::Idle(until) = step {
                self.shared.mailbox.wait(rings, until);
            }
        }
        Ok(())
    }

    /// Sends what its steps have finished. For a caller that has no thread [`run`](Self::run) it.
    pub fn publish(&self) -> Result<()> {
        self.shared.dispatch.lock().publish(Occasion::Routine)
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
        let next_retry = self.shared.terrain.retry();
        let mut plan = self.shared.plan.lock();
        let mut dispatch = self.shared.tend(&mut plan, false)?;
        let job = plan.next_job();
        *self.shared.progress.lock() = plan.progress();
        let Some(job) = job else {
            let until = self.shared.rest(&mut plan, &mut dispatch)?;
            return Ok(Step::Idle(until.into_iter().chain(next_retry).min()));
        };
        if job.is_edit {
            // The others stood back for this job.
            self.shared.mailbox.ring();
        }
        self.task = Some(Task { job, updates: Vec::new(), current: None, is_cornered: false });
        Ok(Step::Worked)
    }

    fn continue_task(&mut self, mut task: Task) -> Result<Step> {
        let mut step = Step::Worked;
        if task.current.as_ref().is_some_and(|(_, chunks)| !chunks.is_empty()) {
            match self.mesh_next(&mut task) {
                Err(Error::OutOfMemory { .. }) => return self.make_room(task),
                meshed => task.is_cornered = meshed.map(|()| false)?,
            }
        } else if let Some(next) = task.job.stacks.get(task.updates.len()) {
            let (stack, is_complete, sequence) =
                (next.position, next.work.everything, task.job.sequence);
            match self.shared.terrain.advance(stack) {
                Advance::Ready(area) => {
                    let listed = || next.work.heights.iter().map(|&y| stack.chunk(y)).collect();
                    let chunks = if is_complete { area.chunks() } else { listed() };
                    task.current = Some((area, chunks));
                    task.updates.push(Update::Meshed {
                        stack,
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
        Ok(step)
    }

    /// Meshes and stages the next chunk, which stays the next if there is no room for it.
    fn mesh_next(&mut self, Task { job, updates, current, .. }: &mut Task) -> Result<()> {
        let stack = &mut job.stacks[updates.len() - 1];
        let (Some((area, left)), Some(Update::Meshed { chunks, .. })) =
            (current, updates.last_mut())
        else {
            return Ok(());
        };
        let Some(&chunk) = left.last() else { return Ok(()) };
        let mesh = self.mesher.mesh_for_renderer(area, chunk, &self.shared.terrain.blocks, job.eye);
        self.encoded.encode(mesh);
        let needed = mesh.capacity_bytes() as u64 + self.encoded.bytes();
        if needed > self.scratch_bytes {
            self.shared.scratch_bytes.fetch_add(needed - self.scratch_bytes, Relaxed);
            self.scratch_bytes = needed;
        }

        let (y, bytes, is_dark) =
            (chunk.0.y, self.encoded.bytes(), mesh.quad_count() > 0 && mesh.is_dark());
        let is_hollow =
            stack.sightings.as_ref().is_some_and(|sightings| sightings.is_hidden(y, is_dark));
        stack.meshed.insert(y, Meshed { bytes, is_dark, is_hollow, ordering: mesh.ordering });
        let staged = match bytes == 0 || is_hollow {
            true => ChunkMesh::hollow(mesh),
            false => self.shared.dispatch.lock().stage(chunk, mesh, &self.encoded)?,
        };
        chunks.push((y, staged));
        left.pop();
        Ok(())
    }

    /// Waits for memory to be freed. If none is about to be, the plan has to make do with less.
    fn make_room(&mut self, mut task: Task) -> Result<Step> {
        let mut plan = self.shared.plan.lock();
        plan.note_partial(&task.job);
        if task.is_cornered {
            plan.thrift.squeeze();
        }
        let applied = self.shared.dispatch.lock().applied;
        let mut dispatch = self.shared.tend(&mut plan, true)?;
        dispatch.publish(Occasion::Urgent)?;
        if !plan.still_wants(&task.job) {
            plan.withdraw(task.job);
            return Ok(Step::Worked);
        }
        task.is_cornered = dispatch.is_quiet();
        let pause = (task.is_cornered || dispatch.applied != applied)
            .then(|| Instant::now() + SQUEEZE_PAUSE);
        self.task = Some(task);
        // Otherwise the renderer's answer rings the mailbox.
        Ok(Step::Idle(pause))
    }

    fn finish(&self, Task { job, updates, .. }: Task) -> Result<()> {
        let mut dispatch = self.shared.dispatch.lock();
        dispatch.add(updates);
        if job.is_edit {
            dispatch.publish(Occasion::Urgent)?;
        }
        drop(dispatch);
        self.shared.plan.lock().complete(job);
        Ok(())
    }
}

impl Shared {
    /// Takes in the orders, frees and evicts, and compacts a little.
    fn tend(&self, plan: &mut Plan, needs_room: bool) -> Result<MutexGuard<'_, Dispatch>> {
        let mut orders = self.mailbox.take();
        drop(std::mem::take(&mut orders.retired));
        let applied = orders.applied;
        plan.absorb(orders, &self.terrain)?;
        let mut dispatch = self.dispatch.lock();
        dispatch.applied = applied;
        dispatch.add(plan.updates.drain(..));
        dispatch.compact(needs_room || self.is_overdrawn())?;
        Ok(dispatch)
    }

    /// With no job to take: sends what is left, and says so once everything is as it should be.
    /// Returns when to look again, if before the next orders.
    fn rest(&self, plan: &mut Plan, dispatch: &mut Dispatch) -> Result<Option<Instant>> {
        dispatch.publish(if plan.is_busy() { Occasion::Urgent } else { Occasion::Idle })?;
        if !dispatch.is_quiet() {
            return Ok(plan.next_retry());
        }
        if self.is_overdrawn() {
            plan.thrift.squeeze();
        } else if !dispatch.lacks_room {
            if plan.progress().is_finished() {
                dispatch.settle(plan.sequence, plan.generation());
            }
            return Ok(plan.next_retry());
        }
        Ok(Some(Instant::now() + SQUEEZE_PAUSE))
    }

    fn is_overdrawn(&self) -> bool {
        self.gpu.ledger.usage(Category::Meshes).reserved_bytes > self.gpu.ledger.mesh_allowance()
    }
}
