//! Keeps the meshes of finer nodes out of the scene while a coarser one is drawn in their place.

use std::collections::BTreeMap;

use crate::{
    scene::{Scene, Update},
    world::Node,
};

#[derive(Default)]
pub(super) struct Staged(BTreeMap<Node, Vec<Update>>);

impl Staged {
    /// Returns `update` if it may go into `scene` now, and otherwise keeps it.
    pub fn admit(&mut self, update: Update, scene: &Scene) -> Option<Update> {
        if matches!(update, Update::Replaced(_) | Update::Evicted(_)) {
            self.0.remove(&update.node());
        } else if scene.covers(update.node()) {
            self.0.entry(update.node()).or_default().push(update);
            return None;
        }
        Some(update)
    }

    /// Takes out what lies within a node that has left the scene, the coarsest first.
    pub fn release(&mut self, node: Node) -> Vec<Update> {
        let within = Vec::from_iter(self.0.extract_if(..node, |&own, _| node.contains(own)));
        within.into_iter().rev().flat_map(|(_, updates)| updates).collect()
    }

    pub fn of(&mut self, node: Node) -> impl Iterator<Item = &mut Update> {
        self.0.get_mut(&node).into_iter().flatten()
    }
}
