//! A planar reflection: the terrain drawn again, at half the size, from under the water that is most in view.

use std::collections::BTreeMap;

use glam::{DVec3, Mat3, Mat4, Quat, Vec3, Vec4};

use super::{
    bindings::{Bindings, Textures},
    pass::{Passes, SceneState},
    shadow_maps::ShadowMaps,
    uniform::{LookUniform, Plane},
};
use crate::{
    Camera, Overlay, Projection, Result, Target,
    render::{
        pipelines::{Pipelines, Style},
        shader::Program,
        view::{Frame, View},
    },
    scene::Bounds,
    world::CHUNK_SIZE,
};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
/// How far still water lies below the top of its cell, and how far over it the camera must be.
const WATER_DIP: f64 = 1.0 / 9.0;
const LEAST_HEIGHT: f64 = 0.05;
/// In chunks. Water further away chooses no plane.
const SEARCH: i32 = 24;

pub(super) struct Mirror {
    view: View,
    bindings: Bindings,
    pub color: wgpu::TextureView,
    depth: wgpu::TextureView,
    /// What it shows. `None` while no water is in view.
    drawn: Option<(Plane, SceneState, LookUniform)>,
}

impl Mirror {
    /// Draws into `slot` for `view`, if that sees water and anything has changed.
    pub fn draw(
        slot: &mut Option<Self>,
        view: &View,
        shadows: &ShadowMaps,
        textures: &Textures,
        passes: &mut Passes,
    ) -> Result<()> {
        let (frame, size) = (passes.frame, view.target.size.map(|side| side.div_ceil(2).max(1)));
        let Some(height) = water_height(view, frame) else {
            slot.iter_mut().for_each(|mirror| mirror.drawn = None);
            return Ok(());
        };
        let mirror = slot
            .take()
            .map_or_else(|| Self::new(frame, view.pipelines.style.program(), size), Ok)?;
        let mirror = slot.insert(mirror);
        if mirror.view.target.size != size {
            (mirror.view.target.size, mirror.drawn) = (size, None);
            [mirror.color, mirror.depth] = attachments(frame, &mirror.view.target);
        }
        let (camera, target) = (mirrored(view, height), mirror.view.target);
        let uniform = LookUniform::new(&camera, &target, &view.mood(frame), frame.distance)
            .with_shadows(&camera, Some(shadows));
        let wanted = (Plane { height, camera, target }, passes.scene_state(), uniform);
        if mirror.drawn.take() != Some(wanted) || !frame.world.entities().is_empty() {
            let maps = (Some(&shadows.maps), None);
            mirror.view.bindings =
                Some(mirror.bindings.update(uniform, maps, textures, frame, passes.uploader)?);
            mirror.view.mood = view.mood;
            passes.draw(&mut mirror.view, camera, true, Some(&mirror.color), &mirror.depth)?;
        }
        mirror.drawn = Some(wanted);
        Ok(())
    }

    pub fn plane(&self) -> Option<Plane> {
        self.drawn.map(|(plane, ..)| plane)
    }

    pub fn bytes(&self) -> u64 {
        let textures = [&self.color, &self.depth].map(wgpu::TextureView::texture);
        textures.iter().map(|own| own.format().theoretical_memory_footprint(own.size())).sum()
    }

    fn new(frame: &Frame, program: Option<&Program>, size: [u32; 2]) -> Result<Self> {
        let (&Frame { gpu, layouts, .. }, target) = (frame, Target::new(size, FORMAT));
        let style = Style::new(&target, Overlay::None, program);
        let pipelines = Pipelines::new(gpu, layouts, style, |subject| subject.writes_depth())?;
        let view =
            View::new(gpu, layouts, pipelines, target, Camera::looking_at([0.0; 3], [1.0; 3]))?;
        let [color, depth] = attachments(frame, &target);
        Ok(Self { view, bindings: Bindings::new(gpu)?, color, depth, drawn: None })
    }
}

fn attachments(frame: &Frame, target: &Target) -> [wgpu::TextureView; 2] {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING;
    [FORMAT, target.depth].map(|format| {
        target.create_attachment(&frame.gpu.device, "mirror of voxlean", format, usage)
    })
}

/// Of the surface under the camera that fills most of its view.
fn water_height(view: &View, frame: &Frame) -> Option<f64> {
    let (eye, home) = (DVec3::from(view.camera.position), view.camera.chunk().0);
    let frustum = view.camera.frustum(&view.target.whole());
    let is_near =
        |[low, high]: Bounds| (home.clamp(low, high) - home).abs().max_element() <= SEARCH;
    let mut shares = BTreeMap::<i32, u64>::new();
    for (node, meshes) in
        frame.resident.scene.nodes_where(is_near).filter(|(node, _)| !node.is_coarse())
    {
        for mesh in meshes.chunks.iter().filter(|mesh| mesh.water.area > 0) {
            let chunk = node.chunk(mesh.y).first().0;
            let top = chunk.y * CHUNK_SIZE + i32::from(mesh.water.y) + 1;
            if f64::from(top) - WATER_DIP + LEAST_HEIGHT < eye.y && frustum.sees(chunk - home) {
                // In whole numbers, so that the order of the nodes cannot tip it.
                let squared = (chunk - home).as_i64vec3().length_squared().cast_unsigned();
                *shares.entry(top).or_default() +=
                    (u64::from(mesh.water.area) << 20) / (squared + 1);
            }
        }
    }
    shares.into_iter().max_by_key(|&(_, share)| share).map(|(top, _)| f64::from(top) - WATER_DIP)
}

/// The camera under the water's plane. Left and right are swapped, so that faces keep their fronts,
/// and the plane is its near plane, so that nothing under that is drawn.
fn mirrored(View { camera, target, .. }: &View, height: f64) -> Camera {
    let (axes, flip) = (Mat3::from_quat(camera.orientation()), Vec3::new(1.0, -1.0, 1.0));
    let axes = Mat3::from_cols(-axes.x_axis * flip, axes.y_axis * flip, axes.z_axis * flip);
    let position = DVec3::from(camera.position).with_y(2.0 * height - camera.position[1]);
    let swap = Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    let mut rows = (swap * camera.projection_matrix(target) * swap).transpose();
    // Depth falls with the height over the plane, and slowly enough to reach 0 nowhere in view.
    let over_plane: Vec4 = axes.row(1).extend((position.y - height) as f32);
    let rate = if rows.w_axis.truncate() == Vec3::ZERO { 1.0 / 4096.0 } else { 1.0 / 4.0 };
    rows.z_axis = rows.w_axis - over_plane * rate;
    let projection = Projection::Matrix(rows.transpose().to_cols_array_2d());
    Camera::new(position.into(), Quat::from_mat3(&axes).into()).with_projection(projection)
}
