//! Greedy merging of a coarse node's faces.

use std::iter::successors;

use glam::IVec3;

use crate::{Direction, mesh::quad::MAX_QUAD_SIDE, world::NODE_CELLS};

/// All that two faces must share to merge.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Paint {
    /// In the node's palette.
    pub color: u16,
    /// The block light above the sky light, a nibble each.
    pub light: u8,
    /// Of water, where the world ends.
    pub is_cut_face: bool,
}

impl Paint {
    pub fn new(color: u16, light: u8) -> Self {
        Self { color, light, is_cut_face: false }
    }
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

/// Joins neighbours of one paint along X, and then along Z. They must come in rows along X.
pub(super) fn merge(rectangles: &mut Vec<Rectangle>) {
    const ROW: usize = NODE_CELLS + 1;
    let place = |cell: IVec3| cell.z as usize * ROW + cell.x as usize;
    for axis in [0, 2] {
        // For each cell, a linked list of the rectangles that end just before it.
        let (mut heads, mut links) =
            ([u32::MAX; ROW * ROW], Vec::<(usize, u32)>::with_capacity(rectangles.len()));
        let mut kept = 0;
        for index in 0..rectangles.len() {
            let next = rectangles[index];
            let along = next.side.plane_axes().into_iter().position(|own| own == axis);
            let follow = |link: u32| links.get(link as usize).copied();
            let mut before = successors(follow(heads[place(next.cell)]), |&(_, link)| follow(link));
            let joined = along
                .and_then(|along| before.find(|&(own, _)| rectangles[own].absorb(&next, along)));
            if along.is_some() {
                let head = &mut heads[place(next.cell + IVec3::AXES[axis])];
                links.push((
                    joined.map_or(kept, |(own, _)| own),
                    std::mem::replace(head, links.len() as u32),
                ));
            }
            if joined.is_none() {
                rectangles[kept] = next;
                kept += 1;
            }
        }
        rectangles.truncate(kept);
    }
}

impl Rectangle {
    /// Takes in `next`, which starts where it ends, as its width or its height. Returns whether it could.
    #[inline]
    fn absorb(&mut self, next: &Self, along: usize) -> bool {
        let fits = (self.side, self.cell.y, self.paint) == (next.side, next.cell.y, next.paint)
            && self.size[1 - along] == next.size[1 - along]
            && self.size[along] < MAX_QUAD_SIDE;
        self.size[along] += u8::from(fits);
        fits
    }
}
