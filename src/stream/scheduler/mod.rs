//! Joins the quadtree, the job queue and the budget policy. It knows no GPU and no thread: orders and
//! results go in, and jobs and removals come out.

mod jobs;

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use super::{
    budget::Allowance,
    budget_fit::BudgetFit,
    detail_fit::{DetailFit, Load},
    focus::{Focus, Reach},
    job::{BuiltNode, SORTED_CHUNKS, Ticket},
    node_state::NodeState,
    nodes::Nodes,
    priority::priorities,
    progress::Progress,
    quadtree::{Change, Quadtree, Role},
    queue::JobQueue,
    unloading::{HoldUpdate, Unloading},
};
use crate::{
    ChunkPos, Error, Result,
    scene::{Radii, Sequence, Update},
    world::{CHUNK_SIZE, Changes, ColumnPos, Level, Node},
};

/// Within this distance no chunk counts as hidden.
const NEAR: u32 = 48;

#[derive(Default)]
pub(super) struct Scheduler {
    pub focus: Focus,
    /// Of the last orders.
    pub sequence: Sequence,
    tree: Quadtree,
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
    detail_fit: DetailFit,
    unloading: Unloading,
    /// What frees memory, and the upload stage has yet to be told of.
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
        let mut changed = Vec::new();
        match [&former, &self.focus].map(Focus::wants_all_stacks) {
            [false, true] => {
                self.tree = Quadtree::default();
                let coarse = Vec::from_iter(self.nodes.all().filter(|node| node.is_coarse()));
                coarse.into_iter().for_each(|node| self.remove(node, Update::Evicted));
            }
            [true, false] => {
                let is_built = |node| self.nodes.get(node).is_some_and(|state| state.is_built);
                self.nodes.all().for_each(|node| self.tree.adopt(node, is_built(node)));
            }
            _ => {}
        }
        let kind = |focus: &Focus| (focus.reach, focus.wants_all_stacks());
        if self.focus.reach == Reach::Whole && kind(&self.focus) != kind(&former) {
            let stacks =
                columns().ok_or(Error::EndlessWorld)?.map(|column| Node::from(column.stack()));
            changed.extend(stacks.filter(|&stack| self.include(stack)));
        }
        if (kind(&self.focus), self.focus.detail, &self.focus.lenses)
            != (kind(&former), former.detail, &former.lenses)
        {
            self.detail_fit.relax();
        }
        self.replan(true);

        let (eyes, former_eyes) = (&self.focus.eyes, &former.eyes);
        if eyes.len() != former_eyes.len()
            || eyes.iter().zip(former_eyes).any(|(eye, former)| !eye.is_like(former))
        {
            self.queue.reprioritise(priorities(&self.focus, &self.tree, &self.nodes));
        }
        let look = |focus: &Focus| (focus.generation, focus.detail.is_some());
        if look(&self.focus) != look(&former) {
            changed = self.nodes.all().collect();
            for &node in &changed {
                self.nodes.change(node, NodeState::outdate);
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
                self.include(node);
            }
            if edited.contains(chunk) && self.is_built(node) {
                self.queue.push_edit(node, chunk.0.y);
            } else {
                self.nodes.change(node, |state| state.work.heights.insert(chunk.0.y));
                self.review(node);
            }
        }
        if self.focus.detail.is_some() {
            let stacks = edited.iter().chain(pushed).map(|chunk| Node::from(chunk.stack()));
            for node in BTreeSet::from_iter(stacks.flat_map(Node::ancestors)) {
                self.nodes.change(node, NodeState::outdate);
                self.review(node);
            }
            self.settle_tree();
        }
    }

    /// Hollows, evicts and queues what `allowance` calls for. `visible` is called only while the
    /// budget is short, and lists the dark chunks that views see.
    pub fn fit_budget(
        &mut self,
        allowance: Option<Allowance>,
        visible: impl FnOnce() -> Vec<ChunkPos>,
    ) {
        let mut visible = Some(visible);
        loop {
            let visible = || visible.take().map_or(Vec::new(), |visible| visible());
            let changed =
                self.fit.update(&mut self.nodes, self.focus.centres(), allowance, visible);
            changed.into_iter().for_each(|node| self.review(node));
            self.settle_tree();
            let load = Load {
                bytes: self.nodes.sizes.lean_bytes,
                room: self.fit.room(),
                tree: self.tree.summary,
                is_stuck: self.fit.horizon().is_some() && self.progress().is_finished(),
            };
            self.detail_fit.update(&self.focus, allowance.and(Some(load)));
            let (former, share) =
                (self.tree.plan.lens_share, self.detail_fit.plan(&self.focus).lens_share);
            if share == former {
                return;
            }
            self.replan(share > former);
        }
    }

    /// Says that the pages hold less than their allowance suggests.
    pub fn squeeze(&mut self) {
        self.fit.squeeze(self.focus.centres());
    }

    /// Takes back every squeeze.
    pub fn relax(&mut self) {
        self.fit.relax();
    }

    /// See [`BudgetFit::retry`].
    pub fn retry(&mut self) -> bool {
        self.fit.retry()
    }

    /// If not even the nearest nodes fit, an allowance in bytes that would hold them.
    pub fn least_allowance(&self) -> Option<u64> {
        self.fit.least_allowance(&self.nodes)
    }

    pub fn radii(&self) -> Radii {
        let are_rings = self.focus.lenses.is_empty() && self.focus.reach != Reach::Whole;
        Radii {
            detail: self.tree.plan.detail.filter(|_| are_rings),
            horizon: self.fit.horizon(),
            is_detail_cut: self.tree.plan.lens_share < 1.0,
        }
    }

    /// See [`Unloading::due`].
    pub fn hold_update(&mut self) -> Option<HoldUpdate> {
        self.unloading.due(&self.nodes)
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

    pub fn is_built(&self, node: Node) -> bool {
        self.nodes.get(node).is_some_and(|state| state.is_built)
    }

    /// Takes a stack of a whole world within reach. Returns whether it is a node by that alone.
    fn include(&mut self, stack: Node) -> bool {
        match self.focus.wants_all_stacks() {
            true => self.nodes.insert(stack),
            false => self.tree.add_root(stack),
        }
        self.focus.wants_all_stacks()
    }

    fn replan(&mut self, keeps_margins: bool) {
        let plan = self.detail_fit.plan(&self.focus);
        let changes = self.tree.follow(plan, self.focus.centres(), keeps_margins);
        self.apply(changes);
    }

    fn settle_tree(&mut self) {
        let changes = self.tree.settle();
        self.apply(changes);
    }

    fn apply(&mut self, changes: Vec<Change>) {
        for change in changes {
            match change {
                Change::Wanted(node, role) => {
                    self.nodes.insert(node);
                    self.nodes.change(node, |state| state.role = role);
                    self.review(node);
                }
                Change::Replaced(node) => self.remove(node, Update::Replaced),
                Change::Dropped(node) => self.remove(node, Update::Evicted),
            }
        }
    }

    /// The nodes that are near an eye, and those whose translucent order the move from `former` may
    /// have outdated.
    fn passed_by(&self, former: &Focus) -> Vec<Node> {
        let chunk_of = |focus: &Focus| ChunkPos::containing(focus.first_eye().into());
        let half = NEAR.cast_signed().max(SORTED_CHUNKS * CHUNK_SIZE);
        let square = |centre| Node::around(Level::FULL_DETAIL, centre, half);
        let far = self.sortable.iter().filter(|_| chunk_of(&self.focus) != chunk_of(former));
        self.focus.centres().into_iter().flat_map(square).chain(far.copied()).collect()
    }

    /// Brings a node in line with the budget, and queues it if it has work and no job.
    fn review(&mut self, node: Node) {
        let is_near = node.distance(&self.focus.centres()) <= NEAR;
        self.nodes.change(node, |state| state.seen.all |= is_near);
        let is_refused = !self.fit.allows(&self.nodes, node);
        let was_refused =
            self.nodes.change(node, |state| std::mem::replace(&mut state.is_refused, is_refused));
        if was_refused == Some(!is_refused) {
            self.tree.note_refusal(node, is_refused);
        }
        if is_refused {
            self.nodes.change(node, |state| {
                state.role = if state.is_built { Role::Leaf } else { state.role }
            });
            return self.evict(node, Update::Evicted);
        }
        let is_lean = self.nodes.is_lean();
        self.nodes.change(node, |state| {
            if state.is_built && state.job.is_none() {
                let hidden = state.hollow_out(|_| is_lean).into_iter();
                self.removals.extend(hidden.map(|y| Update::Hollowed(node.chunk(y))));
                state.refill(is_lean);
            }
        });
        if self.needs_job(node) {
            self.queue.push_load(node, priorities(&self.focus, &self.tree, &self.nodes)(node));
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

    fn evict(&mut self, node: Node, removal: fn(Node) -> Update) {
        let Some(state) = self.nodes.get(node) else { return };
        if state.is_built {
            self.removals.push(removal(node));
        }
        if state.job.is_some() {
            self.built.retain(|built| built.job.node != node);
        }
        self.queue.cancel(node);
        self.sortable.remove(&node);
        self.nodes.change(node, |state| state.evict());
    }

    fn remove(&mut self, node: Node, removal: fn(Node) -> Update) {
        self.unloading.stacks_left +=
            usize::from(!node.is_coarse() && !self.focus.wants_all_stacks());
        self.evict(node, removal);
        self.nodes.remove(node);
    }
}
