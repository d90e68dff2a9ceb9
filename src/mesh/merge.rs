//! Joins the faces of one side into rectangles, wherever that leaves the shading as it was: equal
//! faces into runs along each row, and each run to an equal one in the row before.
//!
//! Whether two faces join cannot be predicted, so neither step branches on it. Each writes its quad
//! either over the one it joins or after the last.

use std::hint::select_unpredictable;

use super::{
    face_set::{Place, cell_at},
    material::MaterialId,
    output::Mesh,
    quad::{MAX_QUAD_SIDE, Patch, Quad},
    shading::Shading,
};
use crate::block::Direction;

const MAX_FACES: usize = 1 << 15;
const ROW: Place = 32;

pub(super) struct Merger {
    /// Until they are handed on, their patches hold the place of their last face and not a cell.
    quads: Box<[Quad; MAX_FACES]>,
    /// 1 leaves every face a quad of its own.
    longest_side: u8,
}

/// Takes the faces of one side, in the order of their places.
pub(super) struct Runs<'a> {
    quads: &'a mut [Quad; MAX_FACES],
    longest_side: u8,
    previous: Quad,
    /// Where that is kept. It wraps round to 0 for the first.
    last: u16,
}

impl Merger {
    pub fn new(is_on: bool) -> Self {
        Self { quads: bytemuck::zeroed_box(), longest_side: if is_on { MAX_QUAD_SIDE } else { 1 } }
    }

    #[inline(always)]
    pub fn begin(&mut self) -> Runs<'_> {
        Runs {
            quads: &mut self.quads,
            longest_side: self.longest_side,
            previous: Quad::default(),
            last: u16::MAX,
        }
    }
}

impl Runs<'_> {
    /// Joins the first `count` runs in place, and returns how many quads that leaves.
    #[inline(always)]
    fn stack(&mut self, count: usize) -> usize {
        // For each column, the latest quad that ends in it, and where that is kept.
        let (mut latest, mut targets) = ([Quad::default(); ROW as usize], [0_u16; ROW as usize]);
        let mut kept = 0;
        for index in 0..count {
            let run = self.quads[index % MAX_FACES];
            let place = run.patch.place();
            let (below, target) =
                (&mut latest[usize::from(place % ROW)], &mut targets[usize::from(place % ROW)]);
            let height = below.patch.height();
            let differences = below.patch.moved(ROW).with_height(1).difference(run.patch)
                | run.shading.difference(below.shading)
                | run.shading.change_upwards()
                | u64::from(!run.patch.material().stretches_up());
            let joins =
                (differences == 0) & (place % (ROW * ROW) >= ROW) & (height < self.longest_side);
            *target = select_unpredictable(joins, *target, kept);
            *below = Quad {
                patch: run.patch.with_height(select_unpredictable(joins, height, 0) + 1),
                ..run
            };
            self.quads[usize::from(*target) % MAX_FACES] = *below;
            kept += u16::from(!joins);
        }
        kept.into()
    }

    #[inline(always)]
    pub fn add(&mut self, place: Place, material: MaterialId, shading: Shading) {
        let (previous, face) = (self.previous, Patch::new(material, place));
        let width = previous.patch.width();
        // One test of all the differences is much less work than a test for each.
        let differences = previous.patch.moved(1).with_width(1).difference(face)
            | shading.difference(previous.shading)
            | shading.change_across()
            | u64::from(!material.stretches_across());
        let joins = (differences == 0) & !place.is_multiple_of(ROW) & (width < self.longest_side);
        self.previous =
            Quad { shading, patch: face.with_width(select_unpredictable(joins, width, 0) + 1) };
        self.last = self.last.wrapping_add((!joins).into());
        self.quads[usize::from(self.last) % MAX_FACES] = self.previous;
    }

    #[inline(always)]
    pub fn finish(mut self, side: Direction, mesh: &mut Mesh) {
        let count = self.stack(self.last.wrapping_add(1).into());
        let quads = &mut self.quads[..count];
        let mut stages = 0_u32;
        for Quad { patch, .. } in quads.iter_mut() {
            let first = patch.place()
                - Place::from(patch.width() - 1)
                - Place::from(patch.height() - 1) * ROW;
            *patch = patch.at(cell_at(side, first));
            stages |= 1 << patch.material().stage();
        }
        match stages.is_power_of_two() {
            true => mesh.group_mut(stages.ilog2() as usize, side as usize).extend_from_slice(quads),
            false => quads.iter().for_each(|quad| {
                mesh.group_mut(quad.patch.material().stage(), side as usize).push(*quad)
            }),
        }
    }
}
