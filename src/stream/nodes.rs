//! The nodes within reach, with running sums of their sizes, so that the budget policy never has to
//! visit them.

use std::{collections::BTreeMap, ops::RangeBounds};

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{budget::Sizes, node_state::NodeState};
use crate::world::Node;

#[derive(Default)]
pub(super) struct Nodes {
    states: FxHashMap<Node, NodeState>,
    pub sizes: Sizes,
    pub built: usize,
    /// Kept only while the terrain is lean.
    pub rings: Option<Rings>,
}

/// Nodes by their distance from the nearest centre.
pub(super) struct Rings {
    pub centres: Vec<IVec2>,
    by_distance: BTreeMap<u32, Ring>,
}

#[derive(Default)]
struct Ring {
    sizes: Sizes,
    nodes: Vec<Node>,
}

impl Rings {
    /// From the nearest on.
    pub fn sizes(&self) -> impl Iterator<Item = (u32, Sizes)> {
        self.by_distance.iter().map(|(&distance, ring)| (distance, ring.sizes))
    }

    pub fn nodes(&self, distances: impl RangeBounds<u32>) -> impl Iterator<Item = Node> {
        self.by_distance.range(distances).flat_map(|(_, ring)| &ring.nodes).copied()
    }

    fn of(&mut self, node: Node) -> &mut Ring {
        self.by_distance.entry(node.distance(&self.centres)).or_default()
    }

    fn add(&mut self, node: Node, sizes: Sizes) {
        let ring = self.of(node);
        ring.sizes += sizes;
        ring.nodes.push(node);
    }

    fn remove(&mut self, node: Node, sizes: Sizes) {
        let ring = self.of(node);
        ring.sizes -= sizes;
        ring.nodes.retain(|&other| other != node);
        if ring.nodes.is_empty() {
            self.by_distance.remove(&node.distance(&self.centres));
        }
    }
}

impl Nodes {
    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn is_lean(&self) -> bool {
        self.rings.is_some()
    }

    pub fn all(&self) -> impl Iterator<Item = Node> {
        self.states.keys().copied()
    }

    pub fn get(&self, node: Node) -> Option<&NodeState> {
        self.states.get(&node)
    }

    /// Leaves a node that it has as it is.
    pub fn insert(&mut self, node: Node) {
        self.states.entry(node).or_insert_with(|| {
            let state = NodeState::unbuilt(node);
            self.sizes += state.sizes();
            self.rings.iter_mut().for_each(|rings| rings.add(node, state.sizes()));
            state
        });
    }

    pub fn remove(&mut self, node: Node) {
        let Some(state) = self.states.remove(&node) else { return };
        self.sizes -= state.sizes();
        self.built -= usize::from(state.is_built);
        self.rings.iter_mut().for_each(|rings| rings.remove(node, state.sizes()));
        if self.states.len() < self.states.capacity() / 4 {
            self.states.shrink_to_fit();
        }
    }

    /// `None` if it has no such node.
    pub fn change<T>(&mut self, node: Node, change: impl FnOnce(&mut NodeState) -> T) -> Option<T> {
        let state = self.states.get_mut(&node)?;
        let (before, was_built) = (state.sizes(), state.is_built);
        let result = change(state);
        self.built = self.built + usize::from(state.is_built) - usize::from(was_built);
        let after = state.sizes();
        if after != before {
            let ring = self.rings.as_mut().map(|rings| &mut rings.of(node).sizes);
            for sum in ring.into_iter().chain([&mut self.sizes]) {
                *sum += after;
                *sum -= before;
            }
        }
        Some(result)
    }

    pub fn sort_into_rings(&mut self, centres: Vec<IVec2>) -> &Rings {
        let rings = self.rings.insert(Rings { centres, by_distance: BTreeMap::new() });
        self.states.iter().for_each(|(&node, state)| rings.add(node, state.sizes()));
        rings
    }
}
