//! Which stacks are wanted, what each still needs, and what comes next.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, VecDeque},
    time::{Duration, Instant},
};

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Focus, Progress, Reach, Sequence, Setup, Update,
    orders::Orders,
    stack::{Meshed, Sightings, Stack, Work},
    thrift::{Rank, Thrift},
};
use crate::{
    Error, Result,
    block::Generation,
    gpu::Gpu,
    world::{Changes, ChunkPos, StackPos, Terrain},
};

/// A stack stays until it is this far out of reach, so that pacing about does not rebuild it.
const KEEP_MARGIN: u32 = 32;
/// Columns stay this far beyond the stacks, whose meshes and light depend on their neighbours.
const COLUMN_MARGIN: u32 = 96;
/// Within this distance no chunk counts as hidden.
const NEAR: i64 = 48;
/// How soon a source that said "not yet" is asked again.
const RETRY_AFTER: Duration = Duration::from_millis(25);

/// Meshes that appear together.
pub(super) struct Job {
    pub stacks: Vec<StackJob>,
    pub sequence: Sequence,
    pub eye: IVec3,
    pub is_edit: bool,
}

pub(super) struct StackJob {
    pub position: StackPos,
    pub work: Work,
    /// Set if hidden chunks are to be left hollow.
    pub sightings: Option<Sightings>,
    /// By height, as the worker gets through them.
    pub meshed: BTreeMap<i32, Meshed>,
}

pub(super) struct Plan {
    gpu: Gpu,
    focus: Focus,
    pub sequence: Sequence,
    stacks: FxHashMap<StackPos, Stack>,
    /// The most pressing last.
    queue: Vec<StackPos>,
    is_queue_sorted: bool,
    waiting: VecDeque<(Instant, StackPos)>,
    edited: FxHashSet<ChunkPos>,
    active_jobs: usize,
    pub thrift: Thrift,
    /// Every stack from the nearest on. Empty without a budget, or when it has to be sorted again.
    ranking: Vec<(Rank, StackPos)>,
    /// What the renderer has yet to be told.
    pub updates: Vec<Update>,
}

impl Plan {
    pub fn new(Setup { gpu, geometry, .. }: &Setup) -> Self {
        let (gpu, thrift) = (gpu.clone(), Thrift::new(geometry.page_bytes()));
        Self {
            gpu,
            focus: Focus::default(),
            sequence: Sequence::default(),
            stacks: FxHashMap::default(),
            queue: Vec::new(),
            is_queue_sorted: false,
            waiting: VecDeque::default(),
            edited: FxHashSet::default(),
            active_jobs: 0,
            thrift,
            ranking: Vec::new(),
            updates: Vec::new(),
        }
    }

    pub fn absorb(&mut self, orders: Orders, terrain: &Terrain) -> Result<()> {
        self.sequence = orders.sequence;
        if let Some(focus) = orders.focus {
            self.refocus(focus, terrain)?;
        }
        self.note(&orders.changes);
        for chunk in orders.sighted {
            if let Some(stack) = self.stacks.get_mut(&chunk.stack()) {
                stack.sightings.heights.insert(chunk.0.y);
            }
            self.review(chunk.stack());
        }
        self.fit_budget()
    }

    pub fn next_job(&mut self) -> Option<Job> {
        let is_busy =
            |chunk: &ChunkPos| self.stacks.get(&chunk.stack()).is_some_and(|stack| stack.is_busy);
        let is_edit = !self.edited.is_empty() && !self.edited.iter().any(is_busy);
        let stacks = if is_edit { self.take_edited() } else { vec![self.take_most_pressing()?] };
        let begin = |(position, work)| {
            let stack = self.stacks.entry(position).or_default();
            stack.is_busy = true;
            let sightings = self.thrift.verdict.is_lean.then(|| stack.sightings.clone());
            StackJob { position, work, sightings, meshed: BTreeMap::new() }
        };
        let stacks = stacks.into_iter().map(begin).collect();
        self.active_jobs += 1;
        Some(Job { stacks, sequence: self.sequence, eye: self.focus.first_eye(), is_edit })
    }

    pub fn complete(&mut self, job: Job) {
        self.end(job, |stack, StackJob { work, mut meshed, .. }| {
            stack.is_built = true;
            let chunks = stack.chunks.get_or_insert_default();
            chunks.retain(|_, _| !work.everything);
            chunks.append(&mut meshed);
        });
    }

    /// Takes back a job that cannot be done now. Its stacks then come one by one.
    pub fn postpone(&mut self, job: Job) {
        self.requeue(job, Instant::now() + RETRY_AFTER);
    }

    fn requeue(&mut self, job: Job, due: Instant) {
        self.waiting.extend(job.stacks.iter().map(|stack| (due, stack.position)));
        self.end(job, |stack, StackJob { mut work, .. }| {
            stack.work.everything |= work.everything;
            stack.work.heights.append(&mut work.heights);
            stack.is_queued = true;
        });
    }

    /// Takes back a job of which some stack is no longer wanted. What is left of an edit stays one batch.
    pub fn withdraw(&mut self, job: Job) {
        if !job.is_edit {
            return self.requeue(job, Instant::now());
        }
        for StackJob { position, work, .. } in &job.stacks {
            self.edited.extend(work.heights.iter().map(|&y| position.chunk(y)));
        }
        self.end(job, |_, _| {});
    }

    /// Whether all of a job's stacks are still within reach and within the budget.
    pub fn still_wants(&self, job: &Job) -> bool {
        let is_wanted = |position| {
            self.focus.covers(position, KEEP_MARGIN)
                && self.thrift.verdict.allows(self.focus.rank(position), true)
        };
        job.stacks.iter().all(|stack| is_wanted(stack.position))
    }

    /// Notes that a stack which is being built takes more than there is room for.
    pub fn note_partial(&mut self, job: &Job) {
        for StackJob { position, meshed, .. } in &job.stacks {
            let stack = self.stacks.entry(*position).or_default();
            if !stack.is_built {
                stack.chunks.get_or_insert_default().extend(meshed);
            }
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

    /// Whether any worker has a job.
    pub fn is_busy(&self) -> bool {
        self.active_jobs > 0
    }

    pub fn generation(&self) -> Generation {
        self.focus.generation
    }

    fn end(&mut self, job: Job, record: impl Fn(&mut Stack, StackJob)) {
        self.active_jobs -= 1;
        if job.is_edit {
            // It needed room for both the old meshes and the new.
            self.thrift.ease(true);
        }
        for done in job.stacks {
            let (position, stack) = (done.position, self.stacks.entry(done.position).or_default());
            stack.is_busy = false;
            record(stack, done);
            self.review(position);
        }
    }

    fn refocus(&mut self, focus: Focus, terrain: &Terrain) -> Result<()> {
        let former = std::mem::replace(&mut self.focus, focus);
        let wanted: Vec<StackPos> = match self.focus.reach {
            Reach::Whole if former.reach == Reach::Whole => Vec::new(),
            Reach::Whole => {
                terrain.columns().ok_or(Error::EndlessWorld)?.map(|column| column.stack()).collect()
            }
            Reach::Distance(distance) => self.focus.stacks_within(distance).collect(),
        };
        for position in wanted {
            self.stacks.entry(position).or_insert_with(Stack::unbuilt);
        }
        if former.generation != self.focus.generation {
            self.stacks.values_mut().for_each(|stack| stack.work.everything = true);
        }
        let before = self.stacks.len();
        self.review_all();
        if self.stacks.len() < before {
            terrain.unload(|column| self.focus.covers(column.stack(), KEEP_MARGIN + COLUMN_MARGIN));
        }
        self.thrift.ease(false);
        self.ranking.clear();
        self.is_queue_sorted = false;
        Ok(())
    }

    fn note(&mut self, Changes { edited, pushed }: &Changes) {
        for &chunk in edited.iter().chain(pushed) {
            let position = chunk.stack();
            if self.focus.reach == Reach::Whole {
                self.stacks.entry(position).or_insert_with(Stack::unbuilt);
            }
            let Some(stack) = self.stacks.get_mut(&position) else { continue };
            if stack.is_built && edited.contains(&chunk) {
                self.edited.insert(chunk);
            } else {
                stack.work.heights.insert(chunk.0.y);
                self.review(position);
            }
        }
    }

    fn fit_budget(&mut self) -> Result<()> {
        let (ledger, former) = (&self.gpu.ledger, self.thrift.verdict);
        self.thrift.set_allowance(ledger.mesh_allowance());
        if ledger.budget().is_none() {
            self.ranking.clear();
        } else if self.ranking.len() != self.stacks.len() {
            self.ranking =
                self.stacks.keys().map(|&position| (self.focus.rank(position), position)).collect();
            self.ranking.sort_unstable_by_key(|(rank, _)| *rank);
        }
        let costs = self
            .ranking
            .iter()
            .map(|(rank, position)| (*rank, self.stacks.get(position).and_then(Stack::cost)));
        self.thrift.judge(costs).map_err(|allowance| Error::BudgetTooSmall {
            minimum_bytes: ledger.least_budget(allowance),
        })?;
        let verdict = self.thrift.verdict;
        if verdict.horizon() != former.horizon() {
            self.updates.push(Update::Horizon(verdict.horizon()));
        }
        if verdict != former {
            self.review_all();
        }
        Ok(())
    }

    fn review_all(&mut self) {
        let all: Vec<StackPos> = self.stacks.keys().copied().collect();
        all.into_iter().for_each(|position| self.review(position));
    }

    /// Evicts a stack that is out of reach or over the budget, and queues one that has work, unless
    /// a worker has it.
    fn review(&mut self, position: StackPos) {
        let Some(stack) = self.stacks.get_mut(&position).filter(|stack| !stack.is_busy) else {
            return;
        };
        let (rank, verdict) = (self.focus.rank(position), self.thrift.verdict);
        let is_in_reach = self.focus.covers(position, if stack.is_built { KEEP_MARGIN } else { 0 });
        stack.sightings.all |= rank.0 <= NEAR * NEAR;
        if !is_in_reach || !verdict.allows(rank, stack.is_built) {
            stack.work.everything = true;
            if std::mem::take(&mut stack.is_built) {
                self.updates.push(Update::Evicted(position));
            }
            if !is_in_reach {
                self.stacks.remove(&position);
            }
            return;
        }
        if stack.is_built {
            stack.adapt(position, self.focus.first_eye(), verdict.is_lean, &mut self.updates);
        }
        if !stack.work.is_empty() && !std::mem::replace(&mut stack.is_queued, true) {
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

    fn take_most_pressing(&mut self) -> Option<(StackPos, Work)> {
        // While an edit waits for other workers to let go of its stacks, no new job may take one.
        if !self.edited.is_empty() {
            return None;
        }
        let now = Instant::now();
        while let Some((_, position)) = self.waiting.pop_front_if(|(due, _)| *due <= now) {
            self.queue.push(position);
            self.is_queue_sorted = false;
        }
        if !std::mem::replace(&mut self.is_queue_sorted, true) {
            self.queue.retain(|position| self.stacks.contains_key(position));
            self.queue.sort_by_cached_key(|&stack| {
                Reverse((self.focus.urgency(stack), stack.0.to_array()))
            });
        }
        loop {
            let position = self.queue.pop()?;
            let Some(stack) = self.stacks.get_mut(&position) else { continue };
            stack.is_queued = false;
            if !stack.is_busy
                && !stack.work.is_empty()
                && self.thrift.verdict.allows(self.focus.rank(position), stack.is_built)
            {
                return Some((position, std::mem::take(&mut stack.work)));
            }
        }
    }
}
