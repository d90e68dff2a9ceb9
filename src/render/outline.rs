//! A view's outline, as ribbons that face its camera.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::{Camera, Projection, Target};
use crate::{
    Outline, Result,
    gpu::{Buffer, Category, Gpu, Uploader},
};

/// A ribbon comes this many of its widths towards the eye, out of the faces that meet at its edge.
const LIFT: f32 = 3.0;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct OutlineVertex {
    /// From the camera.
    position: [f32; 3],
    color: [u8; 4],
}

#[derive(Default)]
pub(super) struct OutlineDraw {
    buffer: Option<Buffer>,
    /// What that holds.
    vertices: Vec<OutlineVertex>,
}

impl OutlineDraw {
    pub fn prepare(
        &mut self,
        outline: Option<&Outline>,
        (camera, target): (&Camera, &Target),
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let vertices = outline.map_or(Vec::new(), |outline| ribbons(outline, camera, target));
        if vertices != std::mem::take(&mut self.vertices) && !vertices.is_empty() {
            let bytes: &[u8] = bytemuck::cast_slice(&vertices);
            let usage = wgpu::BufferUsages::VERTEX;
            let buffer = gpu.fit(
                &mut self.buffer,
                Category::Entities,
                "voxlean outline",
                bytes.len() as u64,
                usage,
            )?;
            uploader.write_buffer(&buffer.raw, 0, bytes)?;
        }
        self.vertices = vertices;
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.vertices.is_empty()
    }

    /// The pipeline and the view must be bound.
    pub fn record(&self, pass: &mut wgpu::RenderPass) {
        if let Some(buffer) = &self.buffer {
            pass.set_vertex_buffer(0, buffer.raw.slice(..));
            pass.draw(0..self.vertices.len() as u32, 0..1);
        }
    }
}

fn ribbons(outline: &Outline, camera: &Camera, target: &Target) -> Vec<OutlineVertex> {
    let origin = (DVec3::from(outline.origin) - DVec3::from(camera.position)).as_vec3();
    let (to_clip, back) = (camera.to_clip(target), -camera.ahead());
    let pixels_a_block =
        camera.projection_matrix(target).row(1).truncate().length() * target.size[1] as f32 / 2.0;
    let ribbon = |ends: &[[f32; 3]; 2]| {
        let ends = ends.map(|end| origin + Vec3::from(end));
        let along = (ends[1] - ends[0]).normalize_or_zero();
        let [[a, b], [c, d]] = [(ends[0], -along), (ends[1], along)].map(|(end, onwards)| {
            let width = outline.width * (to_clip * end.extend(1.0)).w.abs() / pixels_a_block;
            let is_parallel = matches!(camera.projection, Projection::Orthographic { .. });
            let to_eye = if is_parallel { back } else { -end.normalize_or_zero() };
            let middle = end + (to_eye * LIFT + onwards / 2.0) * width;
            let across = along.cross(to_eye).normalize_or_zero() * width / 2.0;
            [middle - across, middle + across]
        });
        [a, b, c, c, b, d]
            .map(|corner| OutlineVertex { position: corner.into(), color: outline.color })
    };
    outline.edges.iter().flat_map(ribbon).collect()
}
