//! The whole sides of blocks: nearly all of any terrain.

use glam::IVec3;

use super::{
    class::Class,
    face_set::{FaceSet, Place, cell_at},
    masks::Masks,
    material::{Material, MaterialId, Materials},
    merge::Merger,
    neighbourhood::Neighbourhood,
    output::Mesh,
    shading::Shader,
};
use crate::{
    block::{Direction, Footprint},
    cpu::{Cpu, compiled_for, set_bits},
    world::Plane,
};

/// By side, by which of the chunk's eight sections, and by palette index: the block's material, if it is
/// known to be the same all over the section.
type KnownMaterials = [[[MaterialId; 256]; 8]; 6];

pub(super) struct Tiles {
    /// The low byte of each cell's palette index, at `| 14..10: y | 9..5: z | 4..0: x |`.
    indices: Box<[u8; 1 << 15]>,
    materials: Box<KnownMaterials>,
    planes: Vec<Plane>,
}

impl Default for Tiles {
    fn default() -> Self {
        Self {
            indices: bytemuck::zeroed_box(),
            materials: bytemuck::zeroed_box(),
            planes: Vec::new(),
        }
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
        self.unpack(shader.cpu, around, &mut mesh.materials);
        // Each side gets its own copy of the loops, with the axes folded into constants.
        macro_rules! mesh_sides {
            ($($side:literal)*) => { $(compiled_for!(shader.cpu, { self.mesh_side::<$side>(around, shader, faces, merger, mesh) });)* };
        }
        mesh_sides!(0 1 2 3 4 5);
    }

    fn unpack(&mut self, cpu: impl Cpu, around: &Neighbourhood, materials: &mut Materials) {
        for octant in 0..8 {
            let (x, y, z) = (octant & 1, octant >> 2, octant >> 1 & 1);
            let blocks = &around.own_section(octant).blocks;
            // A byte cannot tell the entries of a longer palette apart.
            let can_know = blocks.palette().len() <= 256;
            for (index, &block) in blocks.palette().iter().take(256).enumerate() {
                let sides = if can_know {
                    materials.sides_of(block, around.catalog)
                } else {
                    [MaterialId::UNKNOWN; 6]
                };
                self.materials
                    .iter_mut()
                    .zip(sides)
                    .for_each(|(materials, material)| materials[octant][index] = material);
            }
            let (indices, first) = (&mut *self.indices, y << 14 | z << 9 | x << 4);
            let planes = blocks.planes(cpu, &mut self.planes);
            compiled_for!(cpu, { unpack(cpu, &planes[..planes.len().min(8)], indices, first) });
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
        let (places, indices, known) =
            (faces.places(side), &*self.indices, &mut self.materials[SIDE]);
        for &place in places {
            let (cell, at) = (cell_at(side, place), cell_index(side, place));
            // The product moves the top bit of X, Z and Y side by side.
            let octant = usize::from((at & 0x4210).wrapping_mul(0x0222) >> 13);
            let known = &mut known[octant][usize::from(indices[usize::from(at) % (1 << 15)])];
            let material = match *known {
                MaterialId::UNKNOWN => find_material(
                    known,
                    indices[usize::from(at) % (1 << 15)],
                    around,
                    place,
                    side,
                    &mut mesh.materials,
                ),
                known => known,
            };
            runs.add(place, material, shader.occluded_light(cell + side.step(), side));
        }
        mesh.faces += places.len() as u32;
        runs.finish(side, mesh);
    }
}

/// Where the face at `place` is in [`Tiles::indices`].
#[inline(always)]
fn cell_index(side: Direction, place: Place) -> u16 {
    match side.axis() {
        0 => place << 5 & 0x7fe0 | place >> 10,
        1 => place,
        _ => place << 5 & 0x7c00 | place >> 5 & 0x03e0 | place & 31,
    }
}

/// Writes a section's indices, from its cell at `first` on.
#[inline(always)]
fn unpack(cpu: impl Cpu, planes: &[Plane], indices: &mut [u8; 1 << 15], first: usize) {
    for y in 0..16 {
        let mut layer = [[0; 32]; 8];
        for plane in planes.iter().rev() {
            let bits = &bytemuck::cast_ref::<_, [[u32; 8]; 16]>(plane)[y];
            layer.iter_mut().zip(bits).for_each(|(rows, &bits)| *rows = cpu.shift_in(*rows, bits));
        }
        for (z, row) in layer.as_flattened().as_chunks::<16>().0.iter().enumerate() {
            indices[first & 0x4210 | y << 10 | z << 5..][..16].copy_from_slice(row);
        }
    }
}

/// Sets `known` if every such block of the section looks the same.
#[inline(never)]
fn find_material(
    known: &mut MaterialId,
    index: u8,
    around: &Neighbourhood,
    place: Place,
    side: Direction,
    materials: &mut Materials,
) -> MaterialId {
    let cell = cell_at(side, place);
    let palette = around.section(cell).blocks.palette();
    let can_know = palette.len() <= 256;
    let block = &around
        .catalog
        .get(if can_know { palette[usize::from(index)] } else { around.block(cell) })
        .appearance;
    let surface = block.variant_at(around.origin + cell).tiles[side as usize]
        .expect("the masks leave only sides that have a tile");
    let material = materials.intern(Material::new(surface, around.color(surface.tint, cell)));
    if can_know && block.variants.is_empty() && around.is_even_in_section(surface.tint, cell) {
        *known = material;
    }
    material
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
