//! Which columns stay in the world's memory for the sake of the nodes.

use rustc_hash::FxHashSet;

use super::nodes::Nodes;
use crate::world::{Level, Node};

/// Columns stay this far beyond the stacks, whose meshes and light depend on their neighbours.
const COLUMN_MARGIN: i32 = 64;
/// An update visits every node and column, so it waits until one node in this many has come or left.
const NODES_AN_UPDATE: usize = 16;

#[derive(Default)]
pub(super) struct Unloading {
    /// Since the last update.
    pub stacks_left: usize,
    /// The nodes that there were then.
    former_count: usize,
}

pub(super) struct HoldUpdate {
    pub nodes: FxHashSet<Node>,
    pub lets_any_go: bool,
}

impl Unloading {
    /// What the renderer is to hold, if it is time to tell the world.
    pub fn due(&mut self, nodes: &Nodes) -> Option<HoldUpdate> {
        let changes = self.stacks_left + nodes.len().saturating_sub(self.former_count);
        (changes * NODES_AN_UPDATE > nodes.len()).then(|| self.former_count = nodes.len())?;
        let lets_any_go = std::mem::take(&mut self.stacks_left) > 0;
        Some(HoldUpdate { nodes: nodes.all().flat_map(with_margin).collect(), lets_any_go })
    }
}

/// What has to be held for a node to be built again without loading.
pub(super) fn with_margin(node: Node) -> impl Iterator<Item = Node> {
    let around =
        (!node.is_coarse()).then(|| Node::around(Level::FULL_DETAIL, node.origin(), COLUMN_MARGIN));
    around.into_iter().flatten().chain([node])
}
