//! The quads of blocks that are not plain cubes.

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use glam::IVec3;

use super::{
    class::Class,
    masks::rows,
    material::Material,
    neighbourhood::Neighbourhood,
    output::{ANY_DIRECTION, Mesh},
    quad::{Patch, Place, Quad},
    shading::{Shader, Shading},
};
use crate::{
    bits::set_bits,
    block::{ModelQuad, Tint},
};

#[simd]
#[inline(never)]
pub(super) fn mesh<S: Simd>(shader: Shader<S>, around: &Neighbourhood, mesh: &mut Mesh) {
    if !shader.masks.may_have(Class::Modelled) {
        return;
    }
    for start in rows() {
        for x in set_bits(shader.masks[Class::Modelled].row(start).into()) {
            mesh_block(around, shader, start.with_x(x as i32), mesh);
        }
    }
}

#[inline(always)]
fn mesh_block(around: &Neighbourhood, shader: Shader<impl Simd>, cell: IVec3, mesh: &mut Mesh) {
    let block = around.appearance(cell);
    let (mut tint, mut color) = (Tint::NONE, [255; 3]);
    for quad in &block.variant_at(around.origin + cell).quads {
        let is_hidden = quad.cull.is_some_and(|(side, footprint)| {
            block.is_hidden_by(around.appearance(cell + side.step()), side, footprint)
        });
        if is_hidden {
            continue;
        }
        if quad.surface.tint != tint {
            (tint, color) = (quad.surface.tint, around.color(quad.surface.tint, cell));
        }
        let material = mesh
            .materials
            .intern(Material { overhangs: quad.overhangs, ..Material::new(quad.surface, color) });
        let group = quad.facing.map_or(ANY_DIRECTION, |side| side as usize);
        mesh.group_mut(material.stage(), group).push(Quad {
            shading: shade(shader, cell, quad),
            patch: Patch::new(material, Place::of(cell)),
        });
    }
}

#[inline(always)]
fn shade(shader: Shader<impl Simd>, cell: IVec3, quad: &ModelQuad) -> Shading {
    let open = &shader.masks[Class::Open];
    let beside = cell + quad.lit_side.step();
    let is_lit_from_beside = (quad.is_lit_from_beside || !open.has(cell)) && open.has(beside);
    let front = if is_lit_from_beside { beside } else { cell };
    match quad.light_points {
        Some(points) => shader.occluded_light(front, quad.lit_side).resampled(points),
        None => shader.flat_light(front),
    }
}
