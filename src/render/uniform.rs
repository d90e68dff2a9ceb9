//! What the shaders know about a view: `View` in `shaders/view.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::{Camera, Mood, Target};
use crate::entity::{clock_word, position_words};

/// How far merged quads overlap: several times what the rasteriser rounds vertices by, and far too
/// little to see.
const SEAM_PIXELS: f32 = 1.0 / 64.0;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewUniform {
    pub to_clip: [f32; 16],
    pub from_clip: [f32; 16],
    pub eye: [f32; 3],
    pub encodes_srgb: u32,
    pub sky_light: [f32; 3],
    pub seam_constant: f32,
    pub block_light: [f32; 3],
    pub seam_by_distance: f32,
    pub ambient_light: [f32; 3],
    pub haze: f32,
    pub horizon: [f32; 3],
    pub fade_start: f32,
    pub zenith: [f32; 3],
    pub fade_end: f32,
    pub to_sun: [f32; 3],
    pub far_depth: f32,
    pub sun: [f32; 3],
    pub has_fog: u32,
    pub home: [u32; 3],
    pub clock: u32,
}

impl ViewUniform {
    pub fn new(camera: &Camera, target: &Target, mood: &Mood, distance: f32) -> Self {
        let to_clip = camera.to_clip(target);
        let projection = camera.projection_matrix(target);
        let seam = SEAM_PIXELS * 2.0 / (projection.y_axis.y.abs() * target.size[1].max(1) as f32);
        let fog = mood.fog.unwrap_or_default();
        let chunk_corner = DVec3::from(camera.chunk().min_block().map(f64::from));
        Self {
            to_clip: to_clip.to_cols_array(),
            from_clip: to_clip.inverse().to_cols_array(),
            eye: camera.within_chunk().into(),
            encodes_srgb: target.encode_srgb.into(),
            sky_light: mood.sky_light,
            // The shader judges slant from the camera's position, which says less without perspective.
            seam_constant: seam * projection.w_axis.w.abs() * 4.0,
            block_light: mood.block_light,
            seam_by_distance: seam * projection.z_axis.w.abs(),
            ambient_light: mood.ambient_light,
            haze: fog.haze(),
            horizon: mood.horizon,
            fade_start: fog.fade_start(distance),
            zenith: mood.sky.map_or(mood.horizon, |sky| sky.zenith),
            fade_end: distance,
            to_sun: mood
                .sky
                .map_or(Vec3::Y, |sky| Vec3::from(sky.to_sun).normalize_or(Vec3::Y))
                .into(),
            far_depth: target.far_depth(),
            sun: mood.sky.map_or([0.0; 3], |sky| sky.sun),
            has_fog: mood.fog.is_some().into(),
            home: position_words(chunk_corner),
            clock: clock_word(mood.clock),
        }
    }
}
