//! A model's distinct vertices. They have no normal, which the fragment shader derives, so the
//! faces of a box share the corners where its skin is not cut.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use rustc_hash::FxHashMap;

use super::{Model, geometry::UNITS_A_BLOCK};

const UV_STEPS: f32 = 32768.0;

/// `ModelVertex` in `shaders/entity.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ModelVertex {
    /// The bits of three `f32`, in blocks.
    position: [u32; 3],
    uv: [u16; 2],
    bone: u32,
}

#[derive(Debug, Default)]
pub(crate) struct ModelMesh {
    pub vertices: Vec<ModelVertex>,
    pub indices: Vec<u32>,
}

impl ModelMesh {
    pub(super) fn of(model: &Model) -> Self {
        let (mut mesh, mut numbers) = (Self::default(), FxHashMap::default());
        for (bone, quad) in (0..)
            .zip(&model.bones)
            .flat_map(|(index, bone)| bone.quads.iter().map(move |quad| (index, quad)))
        {
            for corner in [0, 1, 2, 2, 3, 0] {
                let uv = (quad.uvs[corner] / model.texture_size).clamp(Vec2::ZERO, Vec2::ONE);
                let vertex = ModelVertex {
                    // Adding zero makes −0 equal to 0 bit for bit.
                    position: (quad.corners[corner] / UNITS_A_BLOCK + 0.0)
                        .to_array()
                        .map(f32::to_bits),
                    uv: (uv * UV_STEPS).round().as_u16vec2().into(),
                    bone,
                };
                mesh.indices.push(*numbers.entry(vertex).or_insert_with(|| {
                    mesh.vertices.push(vertex);
                    mesh.vertices.len() as u32 - 1
                }));
            }
        }
        mesh
    }

    /// From 0 to 1.
    pub(super) fn uvs(&self) -> Vec<Vec2> {
        self.vertices.iter().map(|vertex| Vec2::from(vertex.uv.map(f32::from)) / UV_STEPS).collect()
    }
}
