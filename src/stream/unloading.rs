//! Which columns stay in the world's memory for the sake of the nodes.

use rustc_hash::FxHashSet;

use super::nodes::Nodes;
use crate::world::{ColumnPos, Level, Node};

/// Columns stay this far beyond the stacks, whose meshes and light depend on their neighbours.
const COLUMN_MARGIN: i32 = 64;
/// Unloading visits every column, so it waits until one node in this many has left.
const NODES_AN_UNLOADING: usize = 16;

#[derive(Default)]
pub(super) struct Unloading {
    /// Since the last.
    pub stacks_left: usize,
}

impl Unloading {
    /// If it is time to unload: whether a column is kept, given whether it is a placeholder. One of
    /// those stays under a coarse node too, which is built again when its column comes.
    pub fn due<'a>(
        &mut self,
        nodes: &'a Nodes,
    ) -> Option<impl Fn(ColumnPos, bool) -> bool + use<'a>> {
        (self.stacks_left * NODES_AN_UNLOADING > nodes.len()).then(|| self.stacks_left = 0)?;
        let around = |stack: Node| Node::around(Level::FULL_DETAIL, stack.origin(), COLUMN_MARGIN);
        let near =
            FxHashSet::from_iter(nodes.all().filter(|node| !node.is_coarse()).flat_map(around));
        Some(move |column: ColumnPos, is_placeholder| {
            let stack = Node::from(column.stack());
            near.contains(&stack)
                || (is_placeholder && stack.ancestors().any(|node| nodes.get(node).is_some()))
        })
    }
}
