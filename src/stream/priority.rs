//! The order in which nodes are built.

use super::{
    focus::Focus,
    nodes::Nodes,
    quadtree::{Quadtree, Role},
};
use crate::world::Node;

/// A node that frees memory, or closes the horizon, is built as if it were this near.
const URGENT_DISTANCE: i64 = 128;

/// Lower comes first: the first draft of the horizon, and then the nodes from the cameras outwards.
/// Siblings are drawn together, and so go by their parent. Drafts go by the draft that they replace.
pub(super) fn priorities<'a>(
    focus: &'a Focus,
    tree: &Quadtree,
    nodes: &'a Nodes,
) -> impl Fn(Node) -> i64 + use<'a> {
    let draft_level = tree.plan.draft_level();
    move |node| {
        let role = nodes.get(node).map(|state| state.role);
        let is_refinement = role == Some(Role::Draft) && node.level < draft_level;
        let replaced =
            node.ancestors().nth(is_refinement.into()).filter(|_| focus.detail.is_some());
        let priority = focus.priority(replaced.unwrap_or(node));
        match role {
            Some(Role::Draft) if node.level >= draft_level => i64::MIN + priority,
            Some(Role::Merger | Role::Rim) => priority.min(URGENT_DISTANCE.pow(2)),
            _ => priority,
        }
    }
}
