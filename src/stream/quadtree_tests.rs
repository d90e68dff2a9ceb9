//! The quadtree's cut, with a set of nodes in place of meshes.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;
use proptest::prelude::*;

use super::quadtree::{Change, Plan, Quadtree, Role};
use crate::{
    testing::seeded,
    world::{Level, Node},
};

#[derive(Default)]
struct Model {
    tree: Quadtree,
    wanted: BTreeMap<Node, Role>,
    built: BTreeSet<Node>,
    declines_drafts: bool,
}

impl Model {
    fn go(&mut self, centre: IVec2, distance: u32, detail: Option<u32>) -> &mut Self {
        let plan = Plan { distance: Some(distance), detail, ..Plan::default() };
        let changes = self.tree.follow(plan, vec![centre], true);
        self.apply(changes);
        self
    }

    fn apply(&mut self, changes: Vec<Change>) {
        for change in changes {
            match change {
                Change::Wanted(node, role) => {
                    assert!(!self.built.contains(&node));
                    self.wanted.insert(node, role);
                }
                Change::Replaced(node) | Change::Dropped(node) => {
                    assert!(self.wanted.remove(&node).is_some() ^ self.built.remove(&node));
                }
            }
        }
    }

    /// Answers for the wanted node at `index`, if there is any.
    fn build(&mut self, index: usize) -> Option<Node> {
        let node = *self.wanted.keys().nth(index % self.wanted.len().max(1))?;
        if self.wanted.remove(&node) == Some(Role::Draft) && self.declines_drafts {
            self.tree.note_declined(node);
        } else {
            self.built.insert(node);
            self.tree.note_built(node, None);
        }
        let changes = self.tree.settle();
        self.apply(changes);
        Some(node)
    }

    /// Returns how many nodes that took.
    fn settle(&mut self) -> usize {
        std::iter::from_fn(|| self.build(0)).count()
    }

    /// The built nodes over a stack, from the finest.
    fn over(&self, stack: Node) -> impl Iterator<Item = Node> {
        [stack].into_iter().chain(stack.ancestors()).filter(|node| self.built.contains(node))
    }
}

fn stacks_within(centre: IVec2, radius: u32) -> impl Iterator<Item = Node> {
    let square = Node::around(Level::FULL_DETAIL, centre, radius as i32);
    square.filter(move |stack| stack.gap(centre).length_squared() <= i64::from(radius).pow(2))
}

#[test]
fn without_levels_the_cut_is_the_disc_of_stacks_and_a_step_builds_its_rim() {
    let mut model = Model::default();
    model.go(IVec2::ZERO, 512, None).settle();
    assert_eq!(model.built, stacks_within(IVec2::ZERO, 512).collect());
    assert_eq!(model.go(IVec2::X * 32, 512, None).settle(), 33);
}

#[test]
fn the_first_nodes_are_few_and_cover_the_whole_distance() {
    let mut model = Model::default();
    model.go(IVec2::new(77, -5), 16_384, Some(512));
    assert!(model.wanted.len() < 100, "{}", model.wanted.len());
    let is_covered = |node: Node| node.ancestors().any(|own| model.wanted.contains_key(&own));
    let nodes = Node::around(Level(4), IVec2::new(77, -5), 16_384);
    assert!(nodes.filter(|node| node.distance(&[IVec2::new(77, -5)]) < 16_384).all(is_covered));
}

#[test]
fn rocking_across_borders_builds_nothing_after_the_first_swing() {
    let mut model = Model::default();
    let builds =
        [-15, 15, -15, 15, -15].map(|x| model.go(IVec2::new(x, x / 3), 2048, Some(128)).settle());
    assert!(builds[1] > 0);
    assert_eq!(builds[2..], [0; 3]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_hole_ever_opens_and_at_rest_each_place_has_one_node_of_the_right_level(
        declines_drafts: bool,
        moves in prop::collection::vec((-400..400, -400..400, 1..20, 20..200_u32, 0..80_usize), 1..12)
    ) {
        const DISTANCE: u32 = 600;
        let (mut model, mut centre, mut detail) = (Model { declines_drafts, ..Model::default() }, IVec2::ZERO, 64);
        for (x, z, divisor, new_detail, builds) in moves {
            centre += IVec2::new(x, z) / divisor;
            detail = if divisor % 5 == 0 { new_detail } else { detail };
            let covered = Vec::from_iter(stacks_within(centre, DISTANCE).filter(|&stack| model.over(stack).next().is_some()));
            model.go(centre, DISTANCE, Some(detail));
            (0..builds).for_each(|index| _ = model.build(index * 7));
            prop_assert!(covered.into_iter().all(|stack| model.over(stack).next().is_some()));
        }
        model.settle();
        for stack in stacks_within(centre, DISTANCE) {
            let [node] = Vec::from_iter(model.over(stack))[..] else { panic!("{stack:?} has not one node") };
            let cell = node.level.cell_width() as u32;
            prop_assert!(!node.is_coarse() || node.distance(&[centre]) >= detail * cell / 2);
            prop_assert!(node.ancestor(Level(node.level.0 + 1)).distance(&[centre]) <= (detail + 32) * cell);
        }
    }
}
