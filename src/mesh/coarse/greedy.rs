//! Greedy merging of a coarse node's faces.

use glam::IVec3;

use crate::{Direction, mesh::quad::MAX_QUAD_SIDE};

/// All that two faces must share to merge.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Paint {
    /// In the node's palette.
    pub color: u16,
    /// The block light above the sky light, a nibble each.
    pub light: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Rectangle {
    pub side: Direction,
    /// The lowest that it is a side of: X and Z in the node, and Y in the world.
    pub cell: IVec3,
    /// Along the side's width and height.
    pub size: [u8; 2],
    pub paint: Paint,
}

/// Joins neighbours of one paint along X, and then along Z.
pub(super) fn merge(rectangles: &mut Vec<Rectangle>) {
    for (axis, across) in [(0, 2), (2, 0)] {
        rectangles.sort_unstable_by_key(|Rectangle { side, cell, .. }| {
            i64::from(cell.y) << 16
                | i64::from((*side as i32) << 10 | cell[across] << 5 | cell[axis])
        });
        rectangles.dedup_by(|next, last| last.absorb(next, axis));
    }
}

impl Rectangle {
    /// Returns whether `next` continues it along `axis`.
    #[inline]
    fn absorb(&mut self, next: &Self, axis: usize) -> bool {
        let Some(along) = self.side.plane_axes().iter().position(|&own| own == axis) else {
            return false;
        };
        let mut end = self.cell;
        end[axis] += i32::from(self.size[along]);
        let fits = (self.side, end, self.paint) == (next.side, next.cell, next.paint)
            && self.size[1 - along] == next.size[1 - along]
            && self.size[along] + next.size[along] <= MAX_QUAD_SIDE;
        self.size[along] += u8::from(fits) * next.size[along];
        fits
    }
}
