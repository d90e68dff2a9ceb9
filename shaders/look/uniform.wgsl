// The rich look. It is given to the renderer as a host's shader is, and so can use no more than one.
//
// `LookUniform` in Rust is the same struct. Positions are relative to the camera, and colours are linear.

struct Look {
    to_shadow: array<mat4x4<f32>, 4>,
    to_mirror: mat4x4<f32>,
    // A cascade serves within its radius of `shadow_centre`.
    radii: vec4<f32>,
    shadow_centre: vec3<f32>,
    cascades: u32,
    // The sun or the moon, and its light on a face that is turned to it.
    to_light: vec3<f32>,
    mirror_height: f32,
    direct_light: vec3<f32>,
    haze: f32,
    // What the rest of the sky gives a face that is turned up.
    sky_light: vec3<f32>,
    fade_start: f32,
    block_light: vec3<f32>,
    fade_end: f32,
    ambient_light: vec3<f32>,
    backdrop: u32,
    horizon: vec3<f32>,
    cloud_cover: f32,
    zenith: vec3<f32>,
    is_under_water: u32,
    to_sun: vec3<f32>,
    // In seconds. It wraps where the ripples and the clouds repeat.
    clock: f32,
    sun: vec3<f32>,
    // The stored sky light at the camera, from 0 to 1.
    eye_openness: f32,
    // The way that all rays go, for an orthographic camera; otherwise zero.
    parallel_rays: vec3<f32>,
    // The camera's X and Z, wrapped likewise.
    cloud_origin: vec2<f32>,
    ripple_origin: vec2<f32>,
}

@group(3) @binding(0) var<uniform> look: Look;
@group(3) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(3) @binding(2) var shadow_sampler: sampler_comparison;
@group(3) @binding(3) var mirror: texture_2d<f32>;
@group(3) @binding(4) var mirror_sampler: sampler;

fn luminance(color: vec3<f32>) -> f32 {
    return dot(color, vec3(0.25, 0.65, 0.1));
}
