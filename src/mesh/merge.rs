//! Greedy meshing: joins the faces of one side into rectangles, wherever that leaves the shading as
//! it was. One pass joins equal faces along their width, and another equal runs along their height.
//!
//! Most faces cannot stretch, so a pass visits only those that can. Whether one of those joins cannot
//! be predicted, so it does not branch on that.

use std::hint::select_unpredictable;

use fearless_simd::{mask8x32, prelude::*, u8x32, u64x4};
use fearless_simd_macros::simd;

use super::{
    bit_list::{BitList, MAX_BITS},
    material::MaterialId,
    output::Mesh,
    quad::{MAX_QUAD_SIDE, Patch, Place, Quad},
    shading::{Shading, Stretch},
};
use crate::block::Direction;

/// A face's flags are the low bits of its [`MaterialId`], and this until another takes it in.
const IS_KEPT: u8 = 1 << 4;
const STAGE_BITS: u8 = 3 << MaterialId::STAGE_SHIFT;
const LANES: usize = 32;
const LAYER: usize = 32 * 32;

/// With room to read past the last face.
type Quads = [Quad; MAX_BITS + LANES + 1];
type Flags = [u8; MAX_BITS + 2 * LANES];

pub(super) struct Merger {
    quads: Box<Quads>,
    flags: Box<Flags>,
    chosen: BitList,
    is_on: bool,
}

impl Merger {
    pub fn new(is_on: bool) -> Self {
        let (quads, flags) = (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        Self { quads, flags, chosen: BitList::default(), is_on }
    }

    /// Takes the `face` at each of `places`, which rise, and returns their quads.
    #[inline(always)]
    pub fn fill(
        &mut self,
        places: &[Place],
        mut face: impl FnMut(Place) -> (MaterialId, Shading, Stretch),
    ) -> &mut [Quad] {
        let (quads, flags) = (&mut self.quads[..places.len()], &mut self.flags[..places.len()]);
        for index in 0..places.len() {
            let (material, shading, stretch) = face(places[index]);
            quads[index] = Quad { shading, patch: Patch::new(material, places[index]) };
            flags[index] = material.0 as u8 & (stretch.0 | STAGE_BITS) | IS_KEPT;
        }
        quads
    }

    /// Merges the `count` faces that it has just taken, and adds the quads to `mesh`.
    #[simd]
    #[inline(never)]
    pub fn merge<S: Simd>(&mut self, simd: S, count: usize, side: Direction, mesh: &mut Mesh) {
        let Self { quads, flags, chosen, is_on } = self;
        mesh.faces += count as u32;
        flags[count..][..2 * LANES].fill(0);
        let rows = count.div_ceil(LANES);
        if *is_on {
            let [across, up] = side.plane_axes();
            if across == 0 {
                join_along_x(simd, count, quads, flags, chosen);
            } else {
                let Stretch(bit) = Stretch::ACROSS;
                let faces = chosen.matching(simd, &flags.as_chunks().0[..rows], bit, bit);
                join::<S, 0>(simd, faces, Place::STRIDES[across], quads, flags);
            }
            let Stretch(bit) = Stretch::UP;
            let faces = chosen.matching(simd, &flags.as_chunks().0[..rows], bit, bit);
            join::<S, 1>(simd, faces, Place::STRIDES[up], quads, flags);
        }
        let (flags, mut stages) = (&flags.as_chunks().0[..rows], u8x32::splat(simd, 0));
        for flags in flags {
            stages = stages.max(u8x32::load_array_ref(simd, flags) & STAGE_BITS);
        }
        for stage in 0..=stages.reduce_max() >> MaterialId::STAGE_SHIFT {
            let kept = chosen.matching(
                simd,
                flags,
                IS_KEPT | STAGE_BITS,
                IS_KEPT | stage << MaterialId::STAGE_SHIFT,
            );
            let kept = kept.iter().map(|&face| quads[usize::from(face) % MAX_BITS]);
            mesh.group_mut(stage.into(), side as usize).extend(kept);
        }
    }
}

/// Along X, a face's neighbour is the next in the list, so vectors compare all and only runs are visited.
#[inline(always)]
fn join_along_x<S: Simd>(
    simd: S,
    count: usize,
    quads: &mut Quads,
    flags: &mut Flags,
    list: &mut BitList,
) {
    let step = Quad { patch: Patch::default().moved(1), ..Quad::default() };
    let step = u64x4::load_array(simd, bytemuck::cast([step; 2]));
    let (mut edges, mut carry) = (0, 0);
    for row in 0..count.div_ceil(LANES) {
        let words: &[u64] = bytemuck::cast_slice(&quads[row * LANES..][..LANES + 1]);
        // A bit for each face that the next one continues.
        let mut joins = 0;
        for four in 0..LANES / 4 {
            let pair = |face: usize| u64x4::from_slice(simd, &words[(four * 4 + face) * 2..][..4]);
            let (near, far) = ((pair(0) + step) ^ pair(1), (pair(2) + step) ^ pair(3));
            let differences = near.unzip_low(far) | near.unzip_high(far);
            joins |= differences.simd_eq(0).to_bitmask() << (four * 4);
        }
        let next_flags = &mut flags[row * LANES + 1..][..LANES];
        let own = u8x32::from_slice(simd, next_flags);
        joins &= (own & Stretch::ACROSS.0).simd_eq(Stretch::ACROSS.0).to_bitmask();
        let absorbed = mask8x32::from_bitmask(simd, joins).to_vector().cast_unsigned();
        (own & !absorbed).store_slice(next_flags);
        edges = list.push_word(simd, edges, row, (joins ^ (joins << 1 | carry)) as u32);
        carry = joins >> 31;
    }
    for &[first, last] in list.first(edges).as_chunks().0 {
        let (mut first, end) = (usize::from(first), usize::from(last) + 1);
        let kept = flags[first];
        // A run may be too long, or go on in the next row.
        while first < end {
            let patch = &mut quads[first].patch;
            let room = (32 - patch.place().0 % 32).min(MAX_QUAD_SIDE.into());
            let width = (end - first).min(room.into());
            (*patch, flags[first]) = (patch.with_width(width as u8), kept);
            first += width;
        }
    }
}

/// Joins each of `faces` to an equal one `step` places before it: along their width for 0, and their
/// height for 1.
#[simd]
#[inline(never)]
fn join<S: Simd, const DIRECTION: usize>(
    _: S,
    faces: &[u16],
    step: u16,
    quads: &mut Quads,
    flags: &mut Flags,
) {
    // No face comes after the last, so that one stands for none.
    let (Some(&first), Some(&nobody)) = (faces.first(), faces.last()) else { return };
    // For each cell of a layer: the latest face that ends before it, under the one that took that in.
    let mut waiting = [u32::from(nobody) * 0x1_0001; LAYER + 32];
    let ahead = usize::from(step) % LAYER;
    let mut next = (first, quads[usize::from(first) % MAX_BITS]);
    for index in 1..faces.len() + 1 {
        // Loaded ahead of the stores, whose addresses come late.
        let following = faces[index.min(faces.len() - 1)];
        let (face, quad) =
            std::mem::replace(&mut next, (following, quads[usize::from(following) % MAX_BITS]));
        let slot = usize::from(quad.patch.place().0) % LAYER;
        let (before, owner) = (waiting[slot] as usize, waiting[slot] >> 16);
        let before = quads[before % MAX_BITS];
        let owners = &mut quads[owner as usize % MAX_BITS].patch;
        let differences = before.patch.moved(step).difference(quad.patch)
            | before.shading.difference(quad.shading)
            | u64::from(owners.length(DIRECTION) / MAX_QUAD_SIDE);
        let joins = differences == 0;
        *owners = owners.lengthened(DIRECTION, joins.into());
        flags[usize::from(face) % MAX_BITS] &= u8::from(joins).wrapping_sub(1);
        let owner = select_unpredictable(joins, owner, face.into());
        waiting[slot + ahead.min(32)] = owner << 16 | u32::from(face);
    }
}
