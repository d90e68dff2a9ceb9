//! Which stacks are wanted, what each still needs, and what comes next.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, VecDeque},
    time::{Duration, Instant},
};

use glam::{IVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Focus, Progress, Reach, Sequence, orders::Orders};
use crate::{
    Error, Result,
    block::Generation,
    mesh::Ordering,
    world::{Change, ChunkPos, StackPos, Terrain},
};

/// A stack stays until it is this far out of reach, so that pacing about does not rebuild it.
const KEEP_MARGIN: u32 = 32;
/// Columns stay this far beyond the stacks, whose meshes and light depend on their neighbours.
const COLUMN_MARGIN: u32 = 96;
/// How soon a source that said "not yet" is asked again.
const RETRY_AFTER: Duration = Duration::from_millis(25);

/// The chunks of a stack that need meshing.
#[derive(Clone, Debug, Default)]
pub(super) struct Work {
    pub everything: bool,
    pub heights: BTreeSet<i32>,
}

impl Work {
    fn is_empty(&self) -> bool {
        !self.everything && self.heights.is_empty()
    }
}

/// Meshes that appear together.
pub(super) struct Job {
    pub stacks: Vec<(StackPos, Work)>,
    pub sequence: Sequence,
    pub eye: IVec3,
    pub is_edit: bool,
}

#[derive(Default)]
struct Stack {
    work: Work,
    is_built: bool,
    is_busy: bool,
    is_queued: bool,
    /// By height, the chunks whose translucent quads suit only some eyes.
    orderings: Vec<(i32, Ordering)>,
}

#[derive(Default)]
pub(super) struct Plan {
    focus: Option<Focus>,
    pub sequence: Sequence,
    stacks: FxHashMap<StackPos, Stack>,
    /// The nearest last.
    queue: Vec<StackPos>,
    is_queue_sorted: bool,
    waiting: VecDeque<(Instant, StackPos)>,
    edited: FxHashSet<ChunkPos>,
    active_jobs: usize,
    /// Stacks whose meshes the renderer has yet to be told to drop.
    pub evicted: Vec<StackPos>,
}

impl Plan {
    pub fn absorb(&mut self, orders: &mut Orders, terrain: &Terrain) -> Result<()> {
        self.sequence = orders.sequence;
        if let Some(focus) = orders.focus.take() {
            self.refocus(focus, terrain)?;
        }
        orders.changes.iter().for_each(|change| self.note(change));
        Ok(())
    }

    pub fn next_job(&mut self) -> Option<Job> {
        let is_edit = !self.edited.is_empty()
            && !self
                .edited
                .iter()
                .any(|chunk| self.stacks.get(&chunk.stack()).is_some_and(|stack| stack.is_busy));
        let stacks = if is_edit { self.take_edited() } else { vec![self.take_nearest()?] };
        for (position, _) in &stacks {
            self.stacks.entry(*position).and_modify(|stack| stack.is_busy = true);
        }
        self.active_jobs += 1;
        Some(Job { stacks, sequence: self.sequence, eye: self.eye(), is_edit })
    }

    /// Records a job as done. `orderings` are those of the chunks that it meshed.
    pub fn complete(&mut self, job: Job, orderings: &[(ChunkPos, Ordering)]) {
        self.active_jobs -= 1;
        let eye = self.eye();
        for (position, work) in job.stacks {
            let stack = self.stacks.entry(position).or_default();
            (stack.is_built, stack.is_busy) = (true, false);
            stack.orderings.retain(|(y, _)| !work.everything && !work.heights.contains(y));
            let own = orderings.iter().filter(|(chunk, _)| chunk.stack() == position);
            stack.orderings.extend(own.map(|(chunk, ordering)| (chunk.0.y, *ordering)));
            stack.reorder_for(position, eye);
            self.review(position);
        }
    }

    /// Takes back a job whose terrain the source could not supply yet.
    pub fn postpone(&mut self, job: Job) {
        self.active_jobs -= 1;
        for (position, mut work) in job.stacks {
            let stack = self.stacks.entry(position).or_default();
            stack.work.everything |= work.everything;
            stack.work.heights.append(&mut work.heights);
            (stack.is_busy, stack.is_queued) = (false, true);
            self.waiting.push_back((Instant::now() + RETRY_AFTER, position));
        }
    }

    /// When a postponed job is next due.
    pub fn next_retry(&self) -> Option<Instant> {
        self.waiting.front().map(|(due, _)| *due).filter(|_| self.edited.is_empty())
    }

    pub fn progress(&self) -> Progress {
        let pending = self.queue.len()
            + self.waiting.len()
            + self.active_jobs
            + usize::from(!self.edited.is_empty());
        Progress { pending: pending as u32, total: self.stacks.len().max(pending) as u32 }
    }

    pub fn generation(&self) -> Generation {
        self.focus.as_ref().map_or(Generation::default(), |focus| focus.generation)
    }

    fn eye(&self) -> IVec3 {
        self.focus.as_ref().and_then(|focus| focus.eyes.first().copied()).unwrap_or_default()
    }

    fn refocus(&mut self, focus: Focus, terrain: &Terrain) -> Result<()> {
        let former = self.focus.replace(focus.clone());
        let is_same_reach = former.as_ref().is_some_and(|former| former.reach == focus.reach);
        let is_same_ground = former.as_ref().is_some_and(|former| {
            former.eyes.iter().map(|eye| eye.xz()).eq(focus.eyes.iter().map(|eye| eye.xz()))
        });
        let is_restyled = former.is_some_and(|former| former.generation != focus.generation);

        let wanted: Vec<StackPos> = match focus.reach {
            Reach::Whole if is_same_reach => Vec::new(),
            Reach::Whole => {
                terrain.columns().ok_or(Error::EndlessWorld)?.map(|column| column.stack()).collect()
            }
            Reach::Distance(_) if is_same_reach && is_same_ground => Vec::new(),
            Reach::Distance(distance) => focus.stacks_within(distance).collect(),
        };
        for position in wanted {
            self.stacks.entry(position).or_insert_with(Stack::unbuilt);
        }
        let eye = self.eye();
        for (&position, stack) in &mut self.stacks {
            stack.work.everything |= is_restyled;
            stack.reorder_for(position, eye);
        }
        self.stacks
            .keys()
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|position| self.review(position));
        if !self.evicted.is_empty() {
            terrain.unload(|column| focus.covers(column.stack(), KEEP_MARGIN + COLUMN_MARGIN));
        }
        self.is_queue_sorted = false;
        Ok(())
    }

    fn note(&mut self, change: &Change) {
        let holds_everything = self.focus.as_ref().is_some_and(|focus| focus.reach == Reach::Whole);
        for &chunk in change.chunks.iter() {
            let position = chunk.stack();
            if holds_everything {
                self.stacks.entry(position).or_insert_with(Stack::unbuilt);
            }
            let Some(stack) = self.stacks.get_mut(&position) else { continue };
            if change.together && stack.is_built {
                self.edited.insert(chunk);
            } else {
                stack.work.heights.insert(chunk.0.y);
                self.review(position);
            }
        }
    }

    /// Evicts a stack that is out of reach, and queues one that has work, unless a worker has it.
    fn review(&mut self, position: StackPos) {
        let Some(stack) = self.stacks.get_mut(&position).filter(|stack| !stack.is_busy) else {
            return;
        };
        let margin = if stack.is_built { KEEP_MARGIN } else { 0 };
        if self.focus.as_ref().is_some_and(|focus| !focus.covers(position, margin)) {
            self.stacks.remove(&position);
            self.evicted.push(position);
        } else if !stack.work.is_empty() && !std::mem::replace(&mut stack.is_queued, true) {
            self.queue.push(position);
            self.is_queue_sorted = false;
        }
    }

    fn take_edited(&mut self) -> Vec<(StackPos, Work)> {
        let mut stacks: FxHashMap<StackPos, Work> = FxHashMap::default();
        for chunk in self.edited.drain() {
            // One that was evicted meanwhile will be built afresh.
            if self.stacks.get(&chunk.stack()).is_some_and(|stack| stack.is_built) {
                stacks.entry(chunk.stack()).or_default().heights.insert(chunk.0.y);
            }
        }
        stacks.into_iter().collect()
    }

    fn take_nearest(&mut self) -> Option<(StackPos, Work)> {
        // While an edit waits for other workers to let go of its stacks, no new job may take one.
        if !self.edited.is_empty() {
            return None;
        }
        let now = Instant::now();
        while let Some((_, position)) = self.waiting.pop_front_if(|(due, _)| *due <= now) {
            self.queue.push(position);
            self.is_queue_sorted = false;
        }
        if let (false, Some(focus)) = (self.is_queue_sorted, &self.focus) {
            self.queue.sort_by_cached_key(|&stack| {
                Reverse((focus.distance_squared(stack), stack.0.to_array()))
            });
            self.is_queue_sorted = true;
        }
        loop {
            let position = self.queue.pop()?;
            let Some(stack) = self.stacks.get_mut(&position) else { continue };
            stack.is_queued = false;
            if !stack.is_busy && !stack.work.is_empty() {
                return Some((position, std::mem::take(&mut stack.work)));
            }
        }
    }
}

impl Stack {
    fn unbuilt() -> Self {
        Self { work: Work { everything: true, ..Work::default() }, ..Self::default() }
    }

    /// Asks for the chunks whose translucent quads are in the wrong order for `eye`.
    fn reorder_for(&mut self, position: StackPos, eye: IVec3) {
        let stale = self
            .orderings
            .iter()
            .filter(|(y, ordering)| !ordering.suits(position.chunk(*y).local(eye)));
        self.work.heights.extend(stale.map(|(y, _)| y));
    }
}
