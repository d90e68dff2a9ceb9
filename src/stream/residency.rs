//! Which nodes are within reach of the cameras. A move changes that set by its rim alone.

use glam::IVec2;

use super::node::{Disc, Level, Node};

/// A node stays until it is this far out of reach, so that pacing about does not rebuild it.
pub(super) const KEEP_MARGIN: u32 = 32;

/// The discs within which nodes are wanted, or with `None` everywhere.
#[derive(Clone)]
pub(super) struct Residency(Option<Vec<Disc>>);

/// What a move changes. Either list may name a node twice, or one that is as it says already.
#[derive(Default)]
pub(super) struct Rim {
    pub entered: Vec<Node>,
    pub left: Vec<Node>,
}

impl Default for Residency {
    fn default() -> Self {
        Self::around(&[], 0)
    }
}

impl Residency {
    pub const EVERYWHERE: Self = Self(None);

    pub fn around(centres: &[IVec2], radius: u32) -> Self {
        let disc = |&centre| Disc { level: Level::FULL_DETAIL, centre, radius };
        Self(Some(centres.iter().map(disc).collect()))
    }

    /// Whether `node` is within reach, or at most `margin` blocks beyond it.
    pub fn covers(&self, node: Node, margin: u32) -> bool {
        let mut discs = self.0.iter().flatten();
        self.0.is_none() || discs.any(|&disc| widened(disc, margin).contains(node))
    }

    /// What has changed since `former`. `resident` is read only if that was everywhere. No node
    /// enters everywhere, as only the world knows which there are.
    pub fn rim(&self, former: &Self, resident: impl Iterator<Item = Node>) -> Rim {
        let Some(discs) = &self.0 else { return Rim::default() };
        let former_discs = former.0.as_deref().unwrap_or_default();
        let mut left = match former.0 {
            Some(_) => difference(former_discs, discs, KEEP_MARGIN),
            None => resident.collect(),
        };
        left.retain(|&node| !self.covers(node, KEEP_MARGIN));
        Rim { entered: difference(discs, former_discs, 0), left }
    }
}

fn widened(disc: Disc, margin: u32) -> Disc {
    Disc { radius: disc.radius + margin, ..disc }
}

/// The nodes of each disc that are not in its counterpart.
fn difference(discs: &[Disc], others: &[Disc], margin: u32) -> Vec<Node> {
    let rims = discs.iter().enumerate().flat_map(|(index, &disc)| {
        widened(disc, margin).without(others.get(index).map(|&other| widened(other, margin)))
    });
    rims.collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn a_step_touches_only_the_rim() {
        let [from, to] = [0, 32].map(|x| Residency::around(&[IVec2::new(x, 0)], 4096));
        let Rim { entered, left } = to.rim(&from, std::iter::empty());
        assert_eq!([entered.len(), left.len()], [257, 259]);
    }

    proptest! {
        #![proptest_config(seeded(32))]

        #[test]
        fn rims_keep_all_that_is_in_reach_and_nothing_beyond_the_margin(
            moves in prop::collection::vec((prop::collection::vec((-200..200, -200..200), 0..3), 0..200_u32), 1..12)
        ) {
            let (mut former, mut resident) = (Residency::default(), BTreeSet::new());
            for (centres, radius) in moves {
                let centres = Vec::from_iter(centres.into_iter().map(IVec2::from));
                let now = if radius < 20 { Residency::EVERYWHERE } else { Residency::around(&centres, radius) };
                let Rim { entered, left } = now.rim(&former, resident.iter().copied());
                resident.extend(entered);
                left.iter().for_each(|node| _ = resident.remove(node));

                let all = (-16..16).flat_map(|z| (-16..16).map(move |x| Node { level: Level(0), x, z }));
                prop_assert!(radius < 20 || all.filter(|&node| now.covers(node, 0)).all(|node| resident.contains(&node)));
                prop_assert!(resident.iter().all(|&node| now.covers(node, KEEP_MARGIN)));
                former = now;
            }
        }
    }
}
