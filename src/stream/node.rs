//! The unit of streaming, and the discs of such units around a camera.

use std::ops::Range;

use glam::{I64Vec2, IVec2};

use crate::world::{CHUNK_SIZE, StackPos};

/// Cells of this level are 2^level blocks wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Level(pub u8);

impl Level {
    pub const FULL_DETAIL: Self = Self(0);

    /// Of a node, in blocks.
    fn width(self) -> i64 {
        i64::from(CHUNK_SIZE) << self.0
    }
}

/// A node of a quadtree: 32×32 cells over the world's whole height. At full detail it is a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Node {
    pub level: Level,
    pub x: i32,
    pub z: i32,
}

impl From<StackPos> for Node {
    fn from(StackPos(position): StackPos) -> Self {
        Self { level: Level::FULL_DETAIL, x: position.x, z: position.y }
    }
}

impl Node {
    /// The stack in its lowest corner.
    pub fn stack(self) -> StackPos {
        StackPos(IVec2::new(self.x, self.z) << self.level.0)
    }

    /// From the column of blocks at `point` to its nearest one. Within the world's limits, its square fits.
    pub fn gap(self, point: IVec2) -> I64Vec2 {
        let (width, point) = (self.level.width(), point.as_i64vec2());
        let min = IVec2::new(self.x, self.z).as_i64vec2() * width;
        point.clamp(min, min + (width - 1)) - point
    }

    /// In whole blocks, from the nearest of `points`.
    pub fn distance(self, points: &[IVec2]) -> u32 {
        let nearest = points.iter().map(|&point| self.gap(point).length_squared()).min();
        nearest.map_or(u32::MAX, |squared| squared.isqrt() as u32)
    }
}

/// The nodes of one level that have a block within `radius` of `centre`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Disc {
    pub level: Level,
    pub centre: IVec2,
    pub radius: u32,
}

impl Disc {
    pub fn contains(self, node: Node) -> bool {
        node.gap(self.centre).length_squared() <= i64::from(self.radius).pow(2)
    }

    /// Its nodes that are not in `other`. That takes time by their number and by its radius.
    pub fn without(self, other: Option<Self>) -> impl Iterator<Item = Node> {
        self.span(self.centre.y, self.radius.into()).flat_map(move |z| {
            let (own, hole) = (self.row(z), other.map_or(0..0, |other| other.row(z)));
            let sides = [own.start..own.end.min(hole.start), own.start.max(hole.end)..own.end];
            sides.into_iter().flatten().map(move |x| Node { level: self.level, x, z })
        })
    }

    fn row(self, z: i32) -> Range<i32> {
        let gap = Node { level: self.level, x: 0, z }.gap(self.centre).y;
        let half = (i64::from(self.radius).pow(2) - gap.pow(2)).checked_isqrt();
        half.map_or(0..0, |half| self.span(self.centre.x, half))
    }

    /// The nodes along one axis that have a block within `half` of `middle`.
    fn span(self, middle: i32, half: i64) -> Range<i32> {
        let [first, last] =
            [-half, half].map(|step| (i64::from(middle) + step).div_euclid(self.level.width()));
        first as i32..last as i32 + 1
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn the_difference_of_two_discs_is_exact_at_every_level(
            level in 0..3_u8,
            centres in [(-300..300, -300..300), (-300..300, -300..300)],
            radii in [0..400_u32, 0..400],
        ) {
            let level = Level(level);
            let [own, other] = [0, 1].map(|index| Disc { level, centre: centres[index].into(), radius: radii[index] });
            let all = (-24..24).flat_map(|z| (-24..24).map(move |x| Node { level, x, z }));
            let expected = all.filter(|&node| own.contains(node) && !other.contains(node));
            prop_assert_eq!(Vec::from_iter(own.without(Some(other))), Vec::from_iter(expected));
        }
    }
}
