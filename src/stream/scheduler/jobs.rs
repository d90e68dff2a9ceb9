//! A job's way: from the queue to a worker, and its result on to the upload stage.

use std::time::Duration;

use web_time::Instant;

use super::Scheduler;
use crate::{
    Result,
    scene::Update,
    stream::{
        job::{BuiltNode, Job, Outcome},
        node_state::NodeState,
        priority::priorities,
        queue::Heights,
    },
    world::Node,
};

/// Of a whole world, no node ever leaves by distance. So no more than these are kept that are all air.
const MAX_EMPTY_NODES: usize = 1024;
/// How soon a source that said "not yet" is asked again.
const RETRY_AFTER: Duration = Duration::from_millis(25);

impl Scheduler {
    /// An edit or else, with fewer than `capacity` jobs under way, a load.
    pub fn next_job(&mut self, capacity: usize, now: Instant) -> Option<Job> {
        self.queue.wake(now, priorities(&self.focus, &self.tree, &self.nodes));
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
        let &Job { node, ticket, .. } = outcome.job();
        if self.nodes.get(node).is_none_or(|state| state.job != Some(ticket)) {
            return;
        }
        match outcome {
            Outcome::Built(built) => {
                self.nodes.change(node, |state| state.record(&built));
                self.built.push_back(built);
            }
            // If it was part of an edit, it comes later and by itself.
            Outcome::NotYet(job) => {
                self.queue.abandon_edit(node);
                self.queue.delay_load(node, now + RETRY_AFTER);
                self.set_aside(job);
            }
            Outcome::Declined(_) if self.nodes.get(node).is_some_and(NodeState::is_draft) => {
                self.remove(node, Update::Evicted);
                self.tree.note_declined(node);
                self.settle_tree();
            }
            Outcome::Paused(job) | Outcome::Declined(job) => {
                self.set_aside(job);
                self.review(node);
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

    /// When a job that was put off is due.
    pub fn next_retry(&self) -> Option<Instant> {
        self.queue.next_due()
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
            let (is_draft, reduction) = (state.is_draft(), state.reduction.take());
            state.is_outdated &= reduction.is_some();
            let (needs_skirts, sequence) = (self.focus.detail.is_some(), self.sequence);
            Job {
                node,
                ticket,
                is_edit,
                is_draft,
                needs_skirts,
                work,
                reduction,
                sorts,
                eye,
                sequence,
            }
        })
    }

    /// Takes back a job that is not finished.
    fn set_aside(&mut self, Job { node, mut work, reduction, .. }: Job) {
        self.nodes.change(node, |state| {
            (state.job, state.reduction) = (None, reduction);
            state.work.everything |= work.everything;
            state.work.heights.append(&mut work.heights);
        });
    }

    /// Ends a job whose meshes are on their way to a frame.
    fn release(&mut self, node: Node) {
        self.nodes.change(node, |state| {
            (state.is_built, state.job) = (true, None);
            state.work.everything |= state.is_outdated;
        });
        let Some(state) = self.nodes.get(node) else { return };
        if state.has_translucency() {
            self.sortable.insert(node);
        }
        if self.focus.wants_all_stacks() && state.is_empty() {
            self.emptied.push_back(node);
        }
        let heights = state
            .heights()
            .map(|[low, high]| [node.chunk(low).first().0.y, node.chunk(high).last().0.y]);
        self.tree.note_built(node, heights);
        self.settle_tree();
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
            && self.focus.wants_all_stacks()
        {
            self.remove(node, Update::Evicted);
        }
    }
}
