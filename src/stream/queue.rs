//! The order of jobs: a priority heap of loads, and before it edits, which cannot starve it.
//!
//! Edits go in batches, one at a time, and those that come meanwhile form the next. A batch runs up
//! a debt that loads pay off, and while any load waits, the next batch waits for that.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque},
};

use rustc_hash::FxHashSet;
use web_time::Instant;

use crate::world::Node;

/// The loads that each node of a batch of edits owes. It costs a worker about as much as one.
const LOADS_AN_EDIT: usize = 6;
/// However large a batch was, the next waits for no more loads than this.
const MAX_DEBT: usize = 64;

/// Of chunks in one node.
pub(super) type Heights = BTreeSet<i32>;

#[derive(Default)]
pub(super) struct JobQueue {
    /// By priority. It may also hold nodes that are no longer `queued`.
    loads: BinaryHeap<Reverse<(i64, Node)>>,
    delayed: VecDeque<(Instant, Node)>,
    /// The nodes in those two.
    queued: FxHashSet<Node>,
    next_edits: BTreeMap<Node, Heights>,
    batch: Option<EditBatch>,
    debt: usize,
}

/// Edits whose meshes appear together.
#[derive(Default)]
struct EditBatch {
    waiting: BTreeMap<Node, Heights>,
    running: FxHashSet<Node>,
    done: Vec<Node>,
}

impl JobQueue {
    /// The loads that wait, and one for any edits.
    pub fn len(&self) -> usize {
        self.queued.len() + usize::from(self.batch.is_some() || !self.next_edits.is_empty())
    }

    /// The lowest `priority` comes first. A node that is queued keeps its place.
    pub fn push_load(&mut self, node: Node, priority: i64) {
        if self.queued.insert(node) {
            self.loads.push(Reverse((priority, node)));
        }
    }

    /// Queues a load for later than any that was delayed before.
    pub fn delay_load(&mut self, node: Node, due: Instant) {
        self.queued.insert(node);
        self.delayed.push_back((due, node));
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.delayed.front().map(|(due, _)| *due)
    }

    /// Lets the loads that were delayed until `now` take their turn.
    pub fn wake(&mut self, now: Instant, priority: impl Fn(Node) -> i64) {
        while let Some((_, node)) = self.delayed.pop_front_if(|(due, _)| *due <= now) {
            self.loads.push(Reverse((priority(node), node)));
        }
    }

    pub fn reprioritise(&mut self, priority: impl Fn(Node) -> i64) {
        let nodes = self.loads.drain().map(|Reverse((_, node))| node);
        let nodes = nodes.filter(|node| self.queued.contains(node));
        self.loads = nodes.map(|node| Reverse((priority(node), node))).collect();
    }

    /// Whether any may be due.
    pub fn has_loads(&self) -> bool {
        !self.loads.is_empty()
    }

    pub fn pop_load(&mut self) -> Option<Node> {
        self.debt = self.debt.saturating_sub(1);
        let mut nodes = std::iter::from_fn(|| self.loads.pop()).map(|Reverse((_, node))| node);
        nodes.find(|node| self.queued.remove(node))
    }

    pub fn push_edit(&mut self, node: Node, y: i32) {
        self.next_edits.entry(node).or_default().insert(y);
    }

    /// Whether an edit of the node has yet to be given out.
    pub fn has_edit(&self, node: Node) -> bool {
        self.next_edits.contains_key(&node)
            || self.batch.as_ref().is_some_and(|batch| batch.waiting.contains_key(&node))
    }

    /// A node of the present batch that `is_free`, with its edited chunks.
    pub fn pop_edit(&mut self, is_free: impl Fn(Node) -> bool) -> Option<(Node, Heights)> {
        let may_begin = self.debt == 0 || !self.has_loads();
        if self.batch.is_none() && !self.next_edits.is_empty() && may_begin {
            let waiting = std::mem::take(&mut self.next_edits);
            self.debt = (waiting.len() * LOADS_AN_EDIT).min(MAX_DEBT);
            self.batch = Some(EditBatch { waiting, ..EditBatch::default() });
        }
        let batch = self.batch.as_mut()?;
        let node = batch.waiting.keys().copied().find(|&node| is_free(node))?;
        batch.running.insert(node);
        batch.waiting.remove_entry(&node)
    }

    pub fn finish_edit(&mut self, node: Node) {
        if let Some(batch) = &mut self.batch {
            batch.done.extend(batch.running.take(&node));
        }
    }

    /// The nodes of the present batch, once all of them are finished.
    pub fn take_finished_batch(&mut self) -> Option<Vec<Node>> {
        let is_finished = |own: &mut EditBatch| own.waiting.is_empty() && own.running.is_empty();
        Some(self.batch.take_if(is_finished)?.done)
    }

    /// Forgets all of a node's jobs. Its batch goes on without it.
    pub fn cancel(&mut self, node: Node) {
        self.queued.remove(&node);
        self.next_edits.remove(&node);
        if let Some(batch) = &mut self.batch {
            batch.waiting.remove(&node);
            batch.running.remove(&node);
            batch.done.retain(|&other| other != node);
        }
    }

    /// Takes a node out of the present batch alone.
    pub fn abandon_edit(&mut self, node: Node) {
        self.batch.iter_mut().for_each(|batch| _ = batch.running.remove(&node));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::world::Level;

    fn node(x: i32) -> Node {
        Node { level: Level::FULL_DETAIL, x, z: 0 }
    }

    fn loading(xs: impl IntoIterator<Item = i32>) -> JobQueue {
        let mut queue = JobQueue::default();
        xs.into_iter().for_each(|x| queue.push_load(node(x), x.into()));
        queue
    }

    fn drain(queue: &mut JobQueue) -> Vec<i32> {
        std::iter::from_fn(|| queue.pop_load()).map(|node| node.x).collect()
    }

    #[test]
    fn loads_come_once_each_by_their_latest_priority() {
        let mut queue = loading([3, 1, 4, 1, 5, 2]);
        queue.cancel(node(4));
        assert_eq!((queue.len(), queue.pop_load()), (4, Some(node(1))));
        queue.reprioritise(|node| (-node.x).into());
        assert_eq!(drain(&mut queue), [5, 3, 2]);
    }

    #[test]
    fn a_delayed_load_waits_even_if_it_is_pushed_again() {
        let (mut queue, due) = (loading([2]), Instant::now() + Duration::from_secs(9));
        queue.delay_load(node(1), due);
        queue.push_load(node(1), 1);
        queue.wake(Instant::now(), |_| 0);
        assert_eq!((drain(&mut queue), queue.next_due()), (vec![2], Some(due)));
        queue.wake(due, |_| 0);
        assert_eq!(drain(&mut queue), [1]);
    }

    #[test]
    fn an_edit_goes_first_and_a_stream_of_them_leaves_most_turns_to_loads() {
        let (mut queue, mut turns) = (loading(0..60), String::new());
        while turns.matches('l').count() < 60 {
            queue.push_edit(node(-1), 0);
            let is_edit = queue.pop_edit(|_| true).is_some();
            turns.push(if is_edit { 'e' } else { queue.pop_load().map_or('-', |_| 'l') });
            queue.finish_edit(node(-1));
            queue.take_finished_batch();
        }
        assert_eq!(turns, "ellllll".repeat(10));
        assert!(queue.pop_edit(|_| true).is_some());
    }

    #[test]
    fn a_batch_ends_with_its_last_node_and_holds_no_load_back() {
        let mut queue = loading([9]);
        [1, 2, 3].into_iter().for_each(|x| queue.push_edit(node(x), 0));
        let mut pop = |busy| queue.pop_edit(|node| node.x != busy).map(|(node, _)| node.x);
        assert_eq!([pop(1), pop(1), pop(1)], [Some(2), Some(3), None]);
        queue.push_edit(node(2), 7);
        queue.finish_edit(node(2));
        queue.cancel(node(3));
        assert_eq!((queue.take_finished_batch(), drain(&mut queue)), (None, vec![9]));

        assert_eq!(queue.pop_edit(|_| true), Some((node(1), [0].into())));
        queue.finish_edit(node(1));
        assert_eq!(queue.take_finished_batch(), Some(vec![node(2), node(1)]));
        assert_eq!(queue.pop_edit(|_| true), Some((node(2), [7].into())));
    }
}
