//! What the rich look's shader knows about a view: `Look` in `shaders/look/uniform.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Mat4, Vec3};

use super::shadow_maps::ShadowMaps;
use crate::{Backdrop, Camera, Fog, Mood, Sky, Target};

/// The shader's noise repeats after so many blocks, and seconds.
const CLOUD_PERIOD: f64 = 512.0 * 1024.0;
const RIPPLE_PERIOD: f64 = 4.0 * 1024.0;
const CLOCK_PERIOD: f64 = 256.0 * 1024.0;
/// The high sun's share of [`Sky::sun`], and the rest of the sky's of [`Mood::sky_light`]. At noon the
/// two add up to white on level ground, so a pack keeps its colours.
const SUN_SHARE: f32 = 0.86;
const SKY_SHARE: Vec3 = Vec3::new(0.352, 0.397, 0.494);
/// A low sun lights little of level ground, and is made this much brighter.
const LOW_SUN_GAIN: f32 = 2.1;
const MOON_SHARE: f32 = 0.9;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::render) struct LookUniform {
    pub to_shadow: [[[f32; 4]; 4]; 4],
    pub to_mirror: [[f32; 4]; 4],
    pub radii: [f32; 4],
    pub shadow_centre: [f32; 3],
    pub cascades: u32,
    pub to_light: [f32; 3],
    pub mirror_height: f32,
    pub direct_light: [f32; 3],
    pub haze: f32,
    pub sky_light: [f32; 3],
    pub fade_start: f32,
    pub block_light: [f32; 3],
    pub fade_end: f32,
    pub ambient_light: [f32; 3],
    pub backdrop: u32,
    pub horizon: [f32; 3],
    pub cloud_cover: f32,
    pub zenith: [f32; 3],
    pub is_under_water: u32,
    pub to_sun: [f32; 3],
    pub clock: f32,
    pub sun: [f32; 3],
    pub eye_openness: f32,
    pub parallel_rays: [f32; 3],
    _padding: u32,
    pub cloud_origin: [f32; 2],
    pub ripple_origin: [f32; 2],
}

/// The water that a mirror shows, and what that was drawn with.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Plane {
    pub height: f64,
    pub camera: Camera,
    pub target: Target,
}

/// The sky of `mood`, if that has a sun and a moon.
fn sunny_sky(mood: &Mood) -> Option<Sky> {
    mood.sky.filter(|sky| matches!(sky.backdrop, Backdrop::Overworld | Backdrop::Clear))
}

pub(super) fn has_direct_light(mood: &Mood) -> bool {
    sunny_sky(mood).is_some()
}

/// The direction of the sun or else of the moon, and its light. Both are dark where one takes over.
pub(super) fn direct_light(mood: &Mood) -> (Vec3, Vec3) {
    let Some(sky) = sunny_sky(mood) else { return (Vec3::Y, Vec3::ZERO) };
    let (to_sun, sun) = (Vec3::from(sky.to_sun).normalize_or(Vec3::Y), Vec3::from(sky.sun));
    let ramp = |from: f32, to: f32, value: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
    if to_sun.y < -0.03 {
        return (-to_sun, Vec3::from(mood.sky_light) * MOON_SHARE * ramp(-0.03, -0.25, to_sun.y));
    }
    let gain = LOW_SUN_GAIN + (1.0 - LOW_SUN_GAIN) * ramp(0.0, 0.6, to_sun.y);
    let light = sun / sun.max_element().max(1.0) * SUN_SHARE * gain * ramp(-0.03, 0.02, to_sun.y);
    (to_sun.with_y(to_sun.y.max(0.02)).normalize(), light)
}

impl LookUniform {
    /// With no shadows and no mirror.
    pub(super) fn new(camera: &Camera, target: &Target, mood: &Mood, distance: f32) -> Self {
        let wrapped = |value: f64, period: f64| (value - (value / period).round() * period) as f32;
        let ([x, _, z], (to_light, direct)) = (camera.position, direct_light(mood));
        let (sky, sky_light) = (
            mood.sky.unwrap_or(Sky { zenith: mood.horizon, sun: [0.0; 3], ..Sky::default() }),
            Vec3::from(mood.sky_light),
        );
        // The sun brings most of a low sun's colour, so shade stays cool.
        let grey = Vec3::splat(sky_light.dot(Vec3::new(0.25, 0.65, 0.1)));
        let hue = if sky.to_sun[1] > 0.0 { 0.35 } else { 0.35 + (-sky.to_sun[1] * 4.0).min(0.65) };
        let gain = 1.0 + (-sky.to_sun[1] * 8.0).clamp(0.0, 0.6);
        let indirect = if has_direct_light(mood) {
            grey.lerp(sky_light, hue) * SKY_SHARE * gain
        } else {
            sky_light
        };
        let fade_end = if mood.fog.is_some() { distance } else { f32::MAX.sqrt() };
        let is_parallel = camera.projection_matrix(target).row(3).truncate() == Vec3::ZERO;
        Self {
            to_light: to_light.into(),
            mirror_height: f32::MAX.sqrt(),
            to_mirror: Mat4::IDENTITY.to_cols_array_2d(),
            direct_light: direct.into(),
            haze: mood.fog.map_or(0.0, Fog::haze),
            sky_light: indirect.into(),
            fade_start: mood.fog.unwrap_or_default().fade_start(fade_end),
            block_light: mood.block_light,
            fade_end,
            ambient_light: mood.ambient_light,
            backdrop: if sky.backdrop == Backdrop::Clear {
                Backdrop::Overworld
            } else {
                sky.backdrop
            } as u32,
            horizon: mood.horizon,
            cloud_cover: mood.sky.map_or(0.0, |sky| sky.clouds.clamp(0.0, 1.0)),
            zenith: sky.zenith,
            to_sun: Vec3::from(sky.to_sun).normalize_or(Vec3::Y).into(),
            clock: wrapped(mood.clock, CLOCK_PERIOD),
            sun: sky.sun,
            eye_openness: 1.0,
            parallel_rays: (camera.ahead() * f32::from(is_parallel)).into(),
            cloud_origin: [x, z].map(|at| wrapped(at, CLOUD_PERIOD)),
            ripple_origin: [x, z].map(|at| wrapped(at, RIPPLE_PERIOD)),
            ..Self::zeroed()
        }
    }

    pub(super) fn with_shadows(mut self, camera: &Camera, shadows: Option<&ShadowMaps>) -> Self {
        let Some(shadows) = shadows else { return self };
        self.shadow_centre = (shadows.centre - DVec3::from(camera.position)).as_vec3().into();
        for (index, cascade) in shadows.cascades(camera.position).enumerate() {
            (self.radii[index], self.to_shadow[index]) = cascade;
            self.cascades += 1;
        }
        self
    }

    pub(super) fn with_mirror(self, camera: &Camera, plane: Option<Plane>) -> Self {
        plane.map_or(self, |plane| Self {
            to_mirror: plane.camera.matrix_from(camera.position, &plane.target),
            mirror_height: (plane.height - camera.position[1]) as f32,
            ..self
        })
    }

    /// What is `None` stays as it was in the `former` one.
    pub(super) fn with_eye(
        self,
        is_under_water: Option<bool>,
        sky_light: Option<u8>,
        former: Option<Self>,
    ) -> Self {
        let former = former.unwrap_or(self);
        Self {
            is_under_water: is_under_water.map_or(former.is_under_water, u32::from),
            eye_openness: sky_light.map_or(former.eye_openness, |level| f32::from(level) / 15.0),
            ..self
        }
    }
}
