//! The loop of the streaming thread, which owns the scheduler and the upload stage.

use std::{
    mem::take,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use crossbeam_channel::Receiver;
use web_time::Instant;

use super::{
    message::{Counters, Event},
    progress::Progress,
    scheduler::Scheduler,
    unloading::HoldUpdate,
    upload_stage::{SceneNumber, UploadStage, Urgency},
    worker::JobSender,
};
use crate::{
    ChunkPos, Error, Result,
    scene::{Occlusion, Scene, Viewpoint},
    world::{Hold, Terrain},
};

/// How long it pauses before it looks for room again.
const ROOM_PAUSE: Duration = Duration::from_millis(2);

pub(super) struct Streamer {
    terrain: Arc<Terrain>,
    hold: Hold,
    pub scheduler: Scheduler,
    stage: UploadStage,
    jobs: JobSender,
    /// How many jobs may be under way.
    pub capacity: usize,
    counters: Arc<Counters>,
    viewpoints: Vec<Viewpoint>,
    /// The scene that they have looked at and whether it was loading, if they have not moved since.
    looked_at: Option<(SceneNumber, bool)>,
    was_overdrawn: bool,
}

impl Streamer {
    pub fn new(
        terrain: Arc<Terrain>,
        stage: UploadStage,
        jobs: JobSender,
        capacity: usize,
        counters: Arc<Counters>,
    ) -> Self {
        Self {
            hold: terrain.hold(),
            terrain,
            scheduler: Scheduler::default(),
            stage,
            jobs,
            capacity,
            counters,
            viewpoints: Vec::new(),
            looked_at: None,
            was_overdrawn: false,
        }
    }

    /// Works until it is told to stop.
    pub fn run(&mut self, events: &Receiver<Event>) -> Result<()> {
        let mut wake: Option<Instant> = None;
        loop {
            let first = match wake {
                Some(time) => events.recv_timeout(time - Instant::now()).ok(),
                None => events.recv().ok(),
            };
            for event in first.into_iter().chain(events.try_iter().take(events.len())) {
                match event {
                    Event::Stop => return Ok(()),
                    event => self.absorb(event)?,
                }
            }
            wake = self.tend()?;
            if self.stage.due().is_some_and(|due| due <= Instant::now()) {
                self.publish()?;
            }
            wake = wake.into_iter().chain(self.stage.due()).min();
        }
    }

    pub fn absorb(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Ordered(sequence, orders, changes) => {
                self.scheduler.sequence = sequence;
                self.scheduler.refocus(orders.focus, || self.terrain.columns())?;
                self.scheduler.note_changes(&changes);
                if !changes.is_empty() {
                    self.jobs.nudge();
                }
                self.looked_at.take_if(|_| self.viewpoints != orders.viewpoints);
                self.viewpoints = orders.viewpoints;
            }
            Event::Retired(scene) => self.stage.retire(scene),
            Event::Finished(outcome) => self.scheduler.finish(outcome, Instant::now()),
            Event::Failed(error) => return Err(error),
            Event::Stop => {}
        }
        Ok(())
    }

    /// Does all that the events so far call for. Returns when to do so again, if before the next.
    pub fn tend(&mut self) -> Result<Option<Instant>> {
        self.fit_budget()?;
        let is_short = !self.upload()? || self.stage.is_overdrawn();
        let shows_edit = self.scheduler.end_edit();
        if shows_edit {
            self.stage.end_edit();
            self.fit_budget()?;
        }
        while let Some(job) = self.scheduler.next_job(self.capacity, Instant::now()) {
            self.jobs.send(job);
        }
        if let Some(HoldUpdate { nodes, lets_any_go }) = self.scheduler.hold_update() {
            self.hold.set(nodes);
            if lets_any_go {
                self.terrain.unload();
            }
        }

        self.stage.compact(is_short)?;
        if self.scheduler.jobs_under_way() == 0 {
            self.stage.publish(Urgency::Idle)?;
        } else if is_short || shows_edit {
            self.stage.publish(Urgency::Urgent)?;
        }
        let Progress { pending, total } = self.scheduler.progress();
        self.counters.pending.store(pending, Relaxed);
        self.counters.total.store(total, Relaxed);

        // Unless it is quiet, a frame will answer.
        if self.stage.is_quiet() {
            if is_short {
                self.scheduler.squeeze();
            }
            if is_short || self.stage.lacks_room || self.stage.is_overdrawn() {
                return Ok(Some(Instant::now() + ROOM_PAUSE));
            }
            if pending == 0 && self.stage.is_mostly_unused() && self.scheduler.retry() {
                return Ok(Some(Instant::now()));
            }
            if pending == 0 {
                self.stage.settle(self.scheduler.sequence, self.scheduler.focus.generation);
            }
        }
        Ok(self.scheduler.next_retry())
    }

    /// Sends what has been uploaded so far.
    pub fn publish(&mut self) -> Result<()> {
        let is_more_coming = self.scheduler.jobs_under_way() >= self.capacity;
        self.stage.publish(if is_more_coming { Urgency::Routine } else { Urgency::Urgent })
    }

    fn fit_budget(&mut self) -> Result<()> {
        let Self { scheduler, stage, viewpoints, looked_at, .. } = self;
        // Pages that were too many may have had to be emptied by evicting more than need stay out.
        let is_overdrawn = stage.is_overdrawn();
        if std::mem::replace(&mut self.was_overdrawn, is_overdrawn) && !is_overdrawn {
            scheduler.relax();
        }
        let (number, is_loading) = (stage.published, scheduler.growth() > 0.0);
        scheduler.fit_budget(stage.allowance(), || {
            let is_new = looked_at.replace((number, is_loading)) != Some((number, is_loading));
            let viewpoints = viewpoints.iter().filter(|_| is_new);
            viewpoints.flat_map(|own| visible_dark_chunks(own, &stage.scene, is_loading)).collect()
        });
        if let Some(least) = scheduler.least_allowance().filter(|_| !is_overdrawn) {
            return Err(stage.budget_too_small(least));
        }
        stage.remove(take(&mut scheduler.removals));
        stage.set_radii(scheduler.radii());
        Ok(())
    }

    /// Returns whether there was room for all that has been built.
    fn upload(&mut self) -> Result<bool> {
        self.stage.expect(self.scheduler.growth());
        let uploaded = self.scheduler.upload(|built| self.stage.store(built));
        self.stage.remove(take(&mut self.scheduler.removals));
        match uploaded {
            Err(Error::OutOfMemory { .. }) => Ok(false),
            uploaded => uploaded.map(|()| true),
        }
    }
}

/// Parallel rays come from outside, and so see into every cave at the edge of the terrain. While that
/// edge moves on, those do not count.
fn visible_dark_chunks(viewpoint: &Viewpoint, scene: &Scene, is_loading: bool) -> Vec<ChunkPos> {
    let dark = viewpoint.visible_chunks(scene).into_iter().filter(|chunk| chunk.mesh.is_dark);
    let mut dark = Vec::from_iter(dark.map(|chunk| ChunkPos(viewpoint.home.0 + chunk.offset)));
    if is_loading && viewpoint.occlusion == Occlusion::Rough {
        dark.retain(|chunk| chunk.stack().neighbours().all(|stack| scene.stack(stack).is_some()));
    }
    dark
}
