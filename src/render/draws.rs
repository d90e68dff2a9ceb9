//! A view's list of draws, made in `prepare` and replayed in `render`.

use std::{ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::IVec3;

use super::{culling::Culler, scene::Scene};
use crate::{
    ChunkPos, Stage,
    mesh::QUAD_INDICES,
    stream::{GpuPart, Placement},
};

/// What one view draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Draw calls, those of entities and the sky included.
    pub draws: u32,
    /// Terrain quads that are left after culling.
    pub quads_drawn: u64,
    /// The draw calls of entities: one for each model in view, and another if it has a translucent skin.
    pub entity_draws: u32,
}

/// `Draw` in `shaders/terrain.wgsl`. It is a vertex attribute that steps by instance, as that is the
/// one way to give a draw a base that works on every backend.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DrawInstance {
    /// The fourth is unused.
    chunk: [i16; 4],
    addresses: [u32; 2],
}

impl DrawInstance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Sint16x4, 1 => Uint32x2],
    };
}

struct Draw {
    part: Arc<GpuPart>,
    quads: Range<u32>,
    instance: u32,
}

#[derive(Default)]
pub(super) struct DrawList {
    stages: [Vec<Draw>; 3],
    pub instances: Vec<DrawInstance>,
}

impl DrawList {
    pub fn clear(&mut self) {
        self.stages.iter_mut().for_each(Vec::clear);
        self.instances.clear();
    }

    /// Lists opaque chunks from near to far, and translucent ones the other way.
    pub fn build(&mut self, scene: &Scene, home: ChunkPos, culler: &Culler, has_color: bool) {
        self.clear();
        let in_range = |offset: IVec3| offset.abs().max_element() <= i16::MAX.into();
        let offsets = scene.chunks().map(|(chunk, mesh)| (chunk.0 - home.0, mesh));
        let mut visible: Vec<_> =
            offsets.filter(|(offset, _)| in_range(*offset) && culler.sees(*offset)).collect();
        // A ray never comes back to a chunk that is fewer steps from the camera's.
        visible.sort_unstable_by_key(|(offset, _)| (offset.abs().element_sum(), offset.to_array()));

        for &(offset, mesh) in &visible {
            let opaque = mesh.parts.iter().filter(|part| part.part.stage != Stage::Translucent);
            opaque.for_each(|part| self.add(part, offset, culler));
        }
        for &(offset, mesh) in visible.iter().rev().filter(|_| has_color) {
            let translucent =
                mesh.parts.iter().filter(|part| part.part.stage == Stage::Translucent);
            translucent.for_each(|part| self.add(part, offset, culler));
        }
    }

    pub fn stats(&self) -> FrameStats {
        let quads = self.stages.iter().flatten().map(|draw| draw.quads.len() as u64);
        FrameStats { draws: self.instances.len() as u32, quads_drawn: quads.sum(), entity_draws: 0 }
    }

    pub fn has(&self, stage: Stage) -> bool {
        !self.stages[stage as usize].is_empty()
    }

    /// The pipeline, the view, the instances and for packed quads the indices must be bound.
    pub fn record(&self, stage: Stage, scene: &Scene, pass: &mut wgpu::RenderPass) {
        let mut bound: Option<&GpuPart> = None;
        for Draw { part, quads, instance } in &self.stages[stage as usize] {
            if bound.is_none_or(|bound| bound.generation != part.generation) {
                pass.set_bind_group(1, scene.bind_group(part.generation), &[]);
            }
            let is_new_part = bound.replace(part).is_none_or(|bound| !std::ptr::eq(bound, &**part));
            let [start, end] =
                [quads.start, quads.end].map(|quad| quad * QUAD_INDICES.len() as u32);
            let indices = match &part.placement {
                Placement::Packed { words, .. } => {
                    // wgpu drops this if the page is bound already.
                    pass.set_bind_group(2, &words.page.bind_group, &[]);
                    0..end - start
                }
                Placement::Indexed { vertices, indices } => {
                    // Binding each part's range needs no base vertex, which WebGL lacks.
                    if is_new_part {
                        pass.set_vertex_buffer(1, vertices.slice());
                        pass.set_index_buffer(indices.slice(), wgpu::IndexFormat::Uint16);
                    }
                    start..end
                }
            };
            pass.draw_indexed(indices, 0, *instance..instance + 1);
        }
    }

    fn add(&mut self, part: &Arc<GpuPart>, offset: IVec3, culler: &Culler) {
        for quads in part.part.runs(culler.facing_groups(offset)) {
            let addresses = match part.placement {
                Placement::Packed { tables, records, .. } => [records + quads.start, tables],
                Placement::Indexed { .. } => [0; 2],
            };
            let instance = self.instances.len() as u32;
            self.instances
                .push(DrawInstance { chunk: offset.as_i16vec3().extend(0).into(), addresses });
            self.stages[part.part.stage as usize].push(Draw {
                part: part.clone(),
                quads,
                instance,
            });
        }
    }
}
