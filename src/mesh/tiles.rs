//! The whole sides of blocks: nearly all of any terrain.

use fearless_simd::{prelude::*, u8x16};
use fearless_simd_macros::simd;
use glam::IVec3;

use super::{
    class::Class,
    face_set::FaceSet,
    masks::Masks,
    material::{Material, MaterialId, Materials},
    merge::Merger,
    neighbourhood::Neighbourhood,
    output::Mesh,
    quad::Place,
    shading::Shader,
};
use crate::block::{Direction, Footprint};

/// By side, by which of the chunk's eight sections, and by palette index: the block's material, if it is
/// known to be the same all over the section.
type KnownMaterials = [[[MaterialId; 256]; 8]; 6];

pub(super) struct Tiles {
    /// By place: the low byte of the cell's palette index.
    indices: Box<[u8; 1 << 15]>,
    materials: Box<KnownMaterials>,
}

impl Default for Tiles {
    fn default() -> Self {
        Self { indices: bytemuck::zeroed_box(), materials: bytemuck::zeroed_box() }
    }
}

impl Tiles {
    pub fn mesh<S: Simd>(
        &mut self,
        shader: Shader<S>,
        around: &Neighbourhood,
        faces: &mut FaceSet,
        merger: &mut Merger,
        mesh: &mut Mesh,
    ) {
        self.unpack(shader.simd, around, shader.masks.busy_layers, &mut mesh.materials);
        // Each side has its own copy of the loop, with the axes folded into constants.
        let shades = [
            Self::shade::<S, 0>,
            Self::shade::<S, 1>,
            Self::shade::<S, 2>,
            Self::shade::<S, 3>,
            Self::shade::<S, 4>,
            Self::shade::<S, 5>,
        ];
        for (side, shade) in Direction::ALL.into_iter().zip(shades) {
            find_faces(shader.simd, around, shader.masks, side, faces);
            let places = faces.places(shader.simd);
            shade(self, shader, around, places, merger, &mut mesh.materials);
            merger.merge(shader.simd, places.len(), side, mesh);
        }
    }

    #[simd]
    #[inline(never)]
    fn unpack<S: Simd>(
        &mut self,
        simd: S,
        around: &Neighbourhood,
        layers: u32,
        materials: &mut Materials,
    ) {
        let mut scratch = [0; _];
        for octant in (0..8).filter(|octant| (layers >> (octant / 4 * 16)) as u16 != 0) {
            let blocks = &around.own_section(octant).blocks;
            // A byte cannot tell the entries of a longer palette apart.
            let can_know = blocks.palette().len() <= 256;
            for (index, &block) in blocks.palette().iter().take(256).enumerate() {
                let sides = if can_know {
                    materials.sides_of(block, around.catalog)
                } else {
                    [MaterialId::UNKNOWN; 6]
                };
                for (known, material) in self.materials.iter_mut().zip(sides) {
                    known[octant][index] = material;
                }
            }
            let (indices, first) =
                (&mut *self.indices, (octant << 12 | octant << 8 | octant << 4) & 0x4210);
            blocks.unpack(
                simd,
                &mut scratch,
                #[inline(always)]
                |y, z, bytes: u8x16<S>| {
                    bytes.store_slice(&mut indices[first + (y % 16 * 32 + z) * 32..][..16]);
                },
            );
        }
    }

    /// Gives `merger` the faces at `places`.
    #[simd]
    fn shade<S: Simd, const SIDE: usize>(
        &mut self,
        shader: Shader<S>,
        around: &Neighbourhood,
        places: &[Place],
        merger: &mut Merger,
        materials: &mut Materials,
    ) {
        let (side, indices, known) =
            (Direction::ALL[SIDE], &*self.indices, &mut self.materials[SIDE]);
        let faces = merger.fill(
            places,
            #[inline(always)]
            |place| {
                // The product moves the top bit of X, Z and Y side by side.
                let octant = usize::from((place.0 & 0x4210).wrapping_mul(0x0222) >> 13);
                let index = indices[usize::from(place.0) % (1 << 15)];
                let known = &mut known[octant][usize::from(index)];
                let material = match *known {
                    MaterialId::UNKNOWN => {
                        find_material(known, index, around, place, side, materials)
                    }
                    known => known,
                };
                let (shading, stretch) = shader.occlusion(place.cell() + side.step(), side);
                (material, shading, stretch)
            },
        );
        shader.add_light(faces, side);
    }
}

/// Sets `known` if every such block of the section looks the same.
#[cold]
#[inline(never)]
fn find_material(
    known: &mut MaterialId,
    index: u8,
    around: &Neighbourhood,
    place: Place,
    side: Direction,
    materials: &mut Materials,
) -> MaterialId {
    let cell = place.cell();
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

#[simd]
#[inline(never)]
fn find_faces<S: Simd>(
    simd: S,
    around: &Neighbourhood,
    masks: &Masks,
    side: Direction,
    faces: &mut FaceSet,
) {
    let (own, beside) = (IVec3::ZERO, side.step().clamp(IVec3::NEG_ONE, IVec3::ONE));
    let [open, tiled, picky, sealing] =
        [Class::Open, Class::Tiled, Class::Picky, Class::Sealing].map(|class| &masks[class]);
    faces.set(
        masks.busy_layers,
        #[inline(always)]
        |y, z| {
            (!open.rows(simd, y, z, own) | tiled.rows(simd, y, z, own))
                & open.rows(simd, y, z, beside)
        },
    );
    if masks.may_have(Class::Picky) || masks.may_have(Class::Sealing) {
        faces.check(
            simd,
            #[inline(always)]
            |y, z| picky.rows(simd, y, z, own) | sealing.rows(simd, y, z, beside),
            |cell| is_visible(around, cell, side),
        );
    }
}

fn is_visible(around: &Neighbourhood, cell: IVec3, side: Direction) -> bool {
    let block = around.appearance(cell);
    block.tiles[side as usize].is_some()
        && !block.is_hidden_by(around.appearance(cell + side.step()), side, Footprint::FULL)
}
