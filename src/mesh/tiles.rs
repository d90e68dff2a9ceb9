//! The whole sides of blocks: nearly all of any terrain.

use bytemuck::Zeroable;
use glam::IVec3;

use super::{
    face_set::{FaceSet, cell_at},
    look::{Look, LookId, Looks},
    masks::{Class, Masks},
    merge::Merger,
    neighbourhood::Neighbourhood,
    output::Mesh,
    shading::Shader,
};
use crate::{
    block::{Direction, Footprint},
    cpu::{Cpu, compiled_for, set_bits},
    world::{Plane, rows_of},
};

/// For each byte, its bits in bytes of their own.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8] |= ((index as u64 / 8) >> (index % 8) & 1) << (index % 8 * 8);
        index += 1;
    }
    table
};

/// One of the chunk's eight sections.
#[derive(Clone, Copy, Zeroable)]
struct Octant {
    /// The low byte of each cell's palette index.
    indices: [u8; 4096],
    /// By side and palette index: the block's look, if it is known to be the same all over the chunk.
    looks: [[LookId; 256]; 6],
    /// False if the palette is too long for a byte to tell its entries apart.
    can_remember: bool,
}

pub(super) struct Tiles {
    octants: Box<[Octant; 8]>,
    planes: Vec<Plane>,
}

impl Default for Tiles {
    fn default() -> Self {
        Self { octants: bytemuck::zeroed_box(), planes: Vec::new() }
    }
}

impl Tiles {
    pub fn mesh(
        &mut self,
        around: &Neighbourhood,
        shader: Shader<impl Cpu>,
        faces: &mut FaceSet,
        merger: &mut Merger,
        mesh: &mut Mesh,
    ) {
        self.unpack(shader.cpu, around, &mut mesh.looks);
        // Each side gets its own copy of the loops, with the axes folded into constants.
        macro_rules! mesh_sides {
            ($($side:literal)*) => { $(compiled_for!(shader.cpu, { self.mesh_side::<$side>(around, shader, faces, merger, mesh) });)* };
        }
        mesh_sides!(0 1 2 3 4 5);
    }

    fn unpack(&mut self, cpu: impl Cpu, around: &Neighbourhood, looks: &mut Looks) {
        for (index, octant) in self.octants.iter_mut().enumerate() {
            let (x, y, z) = (index & 1, index >> 2, index >> 1 & 1);
            let blocks = &around.sections[(y + 1) << 4 | (z + 1) << 2 | (x + 1)].blocks;
            octant.can_remember = blocks.palette().len() <= 256;
            for (index, &block) in blocks.palette().iter().take(256).enumerate() {
                let sides = if octant.can_remember {
                    looks.sides_of(block, around.catalog)
                } else {
                    [LookId::UNKNOWN; 6]
                };
                octant.looks.iter_mut().zip(sides).for_each(|(looks, look)| looks[index] = look);
            }
            // With the number of planes known, the compiler unrolls the inner loop.
            match blocks.planes(cpu, &mut self.planes) {
                [] => octant.indices.fill(0),
                [a, b] => octant.unpack([a, b].into_iter()),
                [a, b, c] => octant.unpack([a, b, c].into_iter()),
                [a, b, c, d] => octant.unpack([a, b, c, d].into_iter()),
                [a, b, c, d, e] => octant.unpack([a, b, c, d, e].into_iter()),
                planes => octant.unpack(planes.iter().take(8)),
            }
        }
    }

    #[inline(always)]
    fn mesh_side<const SIDE: usize>(
        &mut self,
        around: &Neighbourhood,
        shader: Shader<impl Cpu>,
        faces: &mut FaceSet,
        merger: &mut Merger,
        mesh: &mut Mesh,
    ) {
        let side = Direction::ALL[SIDE];
        find_faces(around, shader.masks, side, faces);

        let mut runs = merger.begin();
        for &place in faces.places(side) {
            let cell = cell_at(side, place);
            let IVec3 { x, y, z } = cell;
            let octant = &mut self.octants[(y >> 4 << 2 | z >> 4 << 1 | x >> 4) as usize];
            let index =
                usize::from(octant.indices[((y & 15) << 8 | (z & 15) << 4 | x & 15) as usize]);
            let look = match octant.looks[SIDE][index] {
                LookId::UNKNOWN => octant.find_look(index, around, cell, side, &mut mesh.looks),
                known => known,
            };
            runs.add(place, look, shader.occluded_light(cell + side.step(), side));
        }
        runs.finish(side, mesh);
    }
}

impl Octant {
    #[inline(always)]
    fn unpack<'a>(&mut self, planes: impl DoubleEndedIterator<Item = &'a Plane> + Clone) {
        for (row, indices) in self.indices.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let (mut low, mut high) = (0, 0);
            for plane in planes.clone().rev().map(rows_of) {
                low = low * 2 + SPREAD[usize::from(plane[row] & 255)];
                high = high * 2 + SPREAD[usize::from(plane[row] >> 8)];
            }
            *indices = (u128::from(high) << 64 | u128::from(low)).to_le_bytes();
        }
    }

    #[inline(never)]
    fn find_look(
        &mut self,
        index: usize,
        around: &Neighbourhood,
        cell: IVec3,
        side: Direction,
        looks: &mut Looks,
    ) -> LookId {
        let block = match self.can_remember {
            true => &around.catalog.get(around.section(cell).blocks.palette()[index]).appearance,
            false => around.appearance(cell),
        };
        let surface = block.variant_at(around.origin + cell).tiles[side as usize]
            .expect("the masks leave only sides that have a tile");
        let look = looks.intern(Look::new(surface, around.color(surface.tint, cell)));
        if self.can_remember
            && block.variants.is_empty()
            && around.even_color(surface.tint).is_some()
        {
            self.looks[side as usize][index] = look;
        }
        look
    }
}

#[inline(always)]
fn find_faces(around: &Neighbourhood, masks: &Masks, side: Direction, faces: &mut FaceSet) {
    let has_doubts = masks.may_have(Class::Picky) || masks.may_have(Class::Sealing);
    for (y, rows) in faces.rows.iter_mut().enumerate() {
        let (own, beside) = (IVec3::ZERO, side.step());
        let (open, tiled) = (masks[Class::Open].layer(y, own), masks[Class::Tiled].layer(y, own));
        let open_beside = masks[Class::Open].layer(y, beside);
        for (z, row) in rows.iter_mut().enumerate() {
            *row = (!open.row(z) | tiled.row(z)) & open_beside.row(z);
        }
        if has_doubts {
            let (picky, sealing) =
                (masks[Class::Picky].layer(y, own), masks[Class::Sealing].layer(y, beside));
            for (z, row) in rows.iter_mut().enumerate() {
                for x in set_bits((*row & (picky.row(z) | sealing.row(z))).into()) {
                    *row ^= u32::from(!is_visible(
                        around,
                        IVec3::new(x as i32, y as i32, z as i32),
                        side,
                    )) << x;
                }
            }
        }
    }
}

fn is_visible(around: &Neighbourhood, cell: IVec3, side: Direction) -> bool {
    let block = around.appearance(cell);
    block.tiles[side as usize].is_some()
        && !block.is_hidden_by(around.appearance(cell + side.step()), side, Footprint::FULL)
}
