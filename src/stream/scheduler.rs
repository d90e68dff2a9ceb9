//! Joins residency, the job queue and the budget policy. It knows no GPU and no thread: orders and
//! results go in, and jobs and removals come out.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use rustc_hash::FxHashSet;

use super::{
    budget::Allowance,
    budget_fit::BudgetFit,
    focus::{Focus, Reach},
    job::{BuiltNode, Job, Outcome, SORTED_CHUNKS, Ticket},
    node::{Disc, Level, Node},
    node_state::NodeState,
    nodes::Nodes,
    queue::{Heights, JobQueue},
    residency::{KEEP_MARGIN, Residency, Rim},
};
use crate::{
    ChunkPos, Error, Result,
    block::Generation,
    scene::{Sequence, Update},
    world::{CHUNK_SIZE, Changes, ColumnPos},
};

/// Columns stay this far beyond the nodes, whose meshes and light depend on their neighbours.
const COLUMN_MARGIN: u32 = 96;
/// Unloading visits every column, so it waits until one node in this many has left.
const NODES_AN_UNLOADING: usize = 16;
/// Of a whole world, no node ever leaves by distance. So no more than these are kept that are all air.
const MAX_EMPTY_NODES: usize = 1024;
/// Within this distance no chunk counts as hidden.
const NEAR: u32 = 48;
/// How soon a source that said "not yet" is asked again.
const RETRY_AFTER: Duration = Duration::from_millis(25);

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

#[derive(Default)]
pub(super) struct Scheduler {
    focus: Focus,
    /// Of the last orders.
    pub sequence: Sequence,
    residency: Residency,
    nodes: Nodes,
    /// Those whose translucent quads may need sorting.
    sortable: FxHashSet<Node>,
    /// Those of a whole world that were found to be all air, the latest last.
    emptied: VecDeque<Node>,
    queue: JobQueue,
    last_ticket: Ticket,
    /// The jobs that workers have yet to answer.
    running: usize,
    /// Their answers, until there is room for them.
    built: VecDeque<BuiltNode>,
    fit: BudgetFit,
    left_since_unloading: usize,
    /// The evictions and hollowings that the upload stage has yet to be told of.
    pub removals: Vec<Update>,
}

impl Scheduler {
    /// `columns` lists the whole world, if it has an end, and is called only if all of it is wanted.
    pub fn refocus<Columns: Iterator<Item = ColumnPos>>(
        &mut self,
        focus: Focus,
        columns: impl FnOnce() -> Option<Columns>,
    ) -> Result<()> {
        let former = std::mem::replace(&mut self.focus, focus);
        let residency = match self.focus.reach {
            Reach::Distance(radius) => Residency::around(&self.focus.centres(), radius),
            Reach::Whole => Residency::EVERYWHERE,
        };
        let Rim { mut entered, left } = residency.rim(&self.residency, self.nodes.all());
        self.residency = residency;
        if self.focus.reach == Reach::Whole && former.reach != Reach::Whole {
            let columns = columns().ok_or(Error::EndlessWorld)?;
            entered.extend(columns.map(|column| Node::from(column.stack())));
        }
        self.left_since_unloading += left.len();
        left.into_iter().for_each(|node| self.remove(node));
        entered.iter().for_each(|&node| self.nodes.insert(node));

        let (eyes, former_eyes) = (&self.focus.eyes, &former.eyes);
        if eyes.len() != former_eyes.len()
            || eyes.iter().zip(former_eyes).any(|(eye, former)| !eye.is_like(former))
        {
            self.queue.reprioritise(|node| self.focus.priority(node));
        }
        let mut changed = entered;
        if self.focus.generation != former.generation {
            changed = self.nodes.all().collect();
            for &node in &changed {
                self.nodes.change(node, |state| state.work.everything = true);
            }
        }
        changed.extend(self.passed_by(&former));
        changed.into_iter().for_each(|node| self.review(node));
        Ok(())
    }

    pub fn note_changes(&mut self, Changes { edited, pushed }: &Changes) {
        for chunk in edited.iter().chain(pushed) {
            let node = Node::from(chunk.stack());
            if self.focus.reach == Reach::Whole {
                self.nodes.insert(node);
            }
            if edited.contains(chunk) && self.nodes.get(node).is_some_and(|state| state.is_built) {
                self.queue.push_edit(node, chunk.0.y);
            } else {
                self.nodes.change(node, |state| state.work.heights.insert(chunk.0.y));
                self.review(node);
            }
        }
    }

    /// Hollows, evicts and queues what `allowance` calls for. `visible` is called only while the
    /// budget is short, and lists the dark chunks that views see.
    pub fn fit_budget(
        &mut self,
        allowance: Option<Allowance>,
        visible: impl FnOnce() -> Vec<ChunkPos>,
    ) {
        let changed = self.fit.update(&mut self.nodes, self.focus.centres(), allowance, visible);
        changed.into_iter().for_each(|node| self.review(node));
    }

    /// Says that the pages hold less than their allowance suggests.
    pub fn squeeze(&mut self) {
        self.fit.squeeze(self.focus.centres());
    }

    /// Takes back every squeeze.
    pub fn relax(&mut self) {
        self.fit.relax();
    }

    /// If not even the nearest nodes fit, an allowance in bytes that would hold them.
    pub fn least_allowance(&self) -> Option<u64> {
        self.fit.least_allowance(&self.nodes)
    }

    /// Where the budget ends the terrain, in blocks from the cameras.
    pub fn horizon(&self) -> Option<u32> {
        self.fit.horizon()
    }

    /// An edit or else, with fewer than `capacity` jobs under way, a load.
    pub fn next_job(&mut self, capacity: usize, now: Instant) -> Option<Job> {
        self.queue.wake(now, |node| self.focus.priority(node));
        loop {
            let is_free = |node| self.nodes.get(node).is_some_and(|state| state.job.is_none());
            if let Some((node, heights)) = self.queue.pop_edit(is_free) {
                return self.begin(node, Some(heights));
            }
            if self.jobs_under_way() >= capacity || !self.queue.has_loads() {
                return None;
            }
            if let Some(node) = self.queue.pop_load().filter(|&node| self.needs_job(node)) {
                return self.begin(node, None);
            }
        }
    }

    pub fn finish(&mut self, outcome: Outcome, now: Instant) {
        self.running -= 1;
        let (Outcome::Built(BuiltNode { job, .. }) | Outcome::NotYet(job)) = &outcome;
        let node = job.node;
        if self.nodes.get(node).is_none_or(|state| state.job != Some(job.ticket)) {
            return;
        }
        match outcome {
            Outcome::Built(built) => {
                self.nodes.change(node, |state| state.record(&built));
                self.built.push_back(built);
            }
            // If it was part of an edit, it comes later and by itself.
            Outcome::NotYet(Job { mut work, .. }) => {
                self.queue.abandon_edit(node);
                self.queue.delay_load(node, now + RETRY_AFTER);
                self.nodes.change(node, |state| {
                    state.job = None;
                    state.work.everything |= work.everything;
                    state.work.heights.append(&mut work.heights);
                });
            }
        }
    }

    /// Gives `upload` each node that has been built, until it fails. That one comes again.
    pub fn upload(&mut self, mut upload: impl FnMut(&BuiltNode) -> Result<()>) -> Result<()> {
        while let Some(built) = self.built.front_mut() {
            let (node, is_edit) = (built.job.node, built.job.is_edit);
            if self.nodes.is_lean() {
                let is_new = |y| built.chunks.iter().any(|chunk| chunk.y == y);
                let hidden = self.nodes.change(node, |state| state.hollow_out(is_new));
                let is_hidden = |y| hidden.as_ref().is_some_and(|hidden| hidden.contains(&y));
                let chunks = built.chunks.iter_mut().filter(|chunk| is_hidden(chunk.y));
                chunks.for_each(|chunk| chunk.parts.clear());
            }
            upload(built)?;
            self.built.pop_front();
            if is_edit { self.queue.finish_edit(node) } else { self.release(node) }
        }
        Ok(())
    }

    /// Ends the batch of edits if all of it has been uploaded, and says whether it has.
    pub fn end_edit(&mut self) -> bool {
        let Some(nodes) = self.queue.take_finished_batch() else { return false };
        nodes.into_iter().for_each(|node| self.release(node));
        // It needed room for both the old meshes and the new.
        self.fit.relax();
        true
    }

    /// The columns to keep in memory, if it is time to unload the others.
    pub fn columns_to_keep(&mut self) -> Option<impl Fn(ColumnPos) -> bool> {
        let is_due = self.left_since_unloading * NODES_AN_UNLOADING > self.nodes.len();
        is_due.then(|| {
            self.left_since_unloading = 0;
            |column: ColumnPos| {
                self.residency.covers(column.stack().into(), KEEP_MARGIN + COLUMN_MARGIN)
            }
        })
    }

    /// When a job that was put off is due.
    pub fn next_retry(&self) -> Option<Instant> {
        self.queue.next_due()
    }

    pub fn jobs_under_way(&self) -> usize {
        self.running + self.built.len()
    }

    pub fn progress(&self) -> Progress {
        let pending = self.queue.len() + self.jobs_under_way();
        Progress { pending: pending as u32, total: self.nodes.len().max(pending) as u32 }
    }

    /// The nodes that are still to come, as a share of those that are built.
    pub fn growth(&self) -> f64 {
        let coming = (self.nodes.len() - self.nodes.built).min(self.queue.len());
        coming as f64 / self.nodes.built.max(1) as f64
    }

    pub fn generation(&self) -> Generation {
        self.focus.generation
    }

    /// The nodes that are near an eye, and those whose translucent order the move from `former` may
    /// have outdated.
    fn passed_by(&self, former: &Focus) -> Vec<Node> {
        let chunk_of = |focus: &Focus| ChunkPos::containing(focus.first_eye().into());
        // A circle around the square of chunks that are sorted for the eye's own block.
        let radius = NEAR.max((SORTED_CHUNKS * CHUNK_SIZE * 3 / 2) as u32);
        let disc = |centre| Disc { level: Level::FULL_DETAIL, centre, radius }.without(None);
        let far = self.sortable.iter().filter(|_| chunk_of(&self.focus) != chunk_of(former));
        self.focus.centres().into_iter().flat_map(disc).chain(far.copied()).collect()
    }

    /// Brings a node in line with the budget, and queues it if it has work and no job.
    fn review(&mut self, node: Node) {
        let is_near = node.distance(&self.focus.centres()) <= NEAR;
        self.nodes.change(node, |state| state.seen.all |= is_near);
        if !self.fit.allows(&self.nodes, node) {
            return self.evict(node);
        }
        let is_lean = self.nodes.is_lean();
        self.nodes.change(node, |state| {
            if state.is_built && state.job.is_none() {
                let hidden = state.hollow_out(|_| is_lean).into_iter();
                self.removals.extend(hidden.map(|y| Update::Hollowed(node.stack().chunk(y))));
                state.refill(is_lean);
            }
        });
        if self.needs_job(node) {
            self.queue.push_load(node, self.focus.priority(node));
        }
    }

    /// Not while an edit waits, part of which a load would show too soon. That edit's job does both.
    fn needs_job(&self, node: Node) -> bool {
        let state = self
            .nodes
            .get(node)
            .filter(|state| state.job.is_none() && self.fit.allows(&self.nodes, node));
        !self.queue.has_edit(node)
            && state.is_some_and(|state| {
                let mut disordered = state.disordered(node.stack(), self.focus.first_eye());
                !state.work.is_empty() || disordered.next().is_some()
            })
    }

    /// Gives out all of the node's work, with the chunks of an `edit`.
    fn begin(&mut self, node: Node, edit: Option<Heights>) -> Option<Job> {
        self.last_ticket.0 += 1;
        let (ticket, eye, is_edit) = (self.last_ticket, self.focus.first_eye(), edit.is_some());
        self.nodes.change(node, |state| {
            self.running += 1;
            state.job = Some(ticket);
            state.work.heights.extend(edit.into_iter().flatten());
            let sorts = state.disordered(node.stack(), eye).collect();
            let work = std::mem::take(&mut state.work);
            Job { node, ticket, is_edit, work, sorts, eye, sequence: self.sequence }
        })
    }

    /// Ends a job whose meshes are on their way to a frame.
    fn release(&mut self, node: Node) {
        self.nodes.change(node, |state| (state.is_built, state.job) = (true, None));
        let Some(state) = self.nodes.get(node) else { return };
        if state.has_translucency() {
            self.sortable.insert(node);
        }
        if self.focus.reach == Reach::Whole && state.is_empty() {
            self.emptied.push_back(node);
        }
        self.review(node);
        if self.emptied.len() > MAX_EMPTY_NODES {
            self.forget_oldest_empty();
        }
    }

    /// The next write to it brings it back.
    fn forget_oldest_empty(&mut self) {
        let Some(node) = self.emptied.pop_front() else { return };
        let is_idle = |state: &NodeState| state.job.is_none() && state.work.is_empty();
        if self.nodes.get(node).is_some_and(|state| state.is_empty() && is_idle(state))
            && !self.queue.has_edit(node)
            && self.focus.reach == Reach::Whole
        {
            self.remove(node);
        }
    }

    fn evict(&mut self, node: Node) {
        let Some(state) = self.nodes.get(node) else { return };
        if state.is_built {
            self.removals.push(Update::Evicted(node.stack()));
        }
        if state.job.is_some() {
            self.built.retain(|built| built.job.node != node);
        }
        self.queue.cancel(node);
        self.sortable.remove(&node);
        self.nodes.change(node, |state| state.evict());
    }

    fn remove(&mut self, node: Node) {
        self.evict(node);
        self.nodes.remove(node);
    }
}
