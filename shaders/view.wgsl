// What every stage knows about the view and the mood. `ViewUniform` in Rust is the same struct.
// Positions are relative to the camera, and colours are linear.

struct View {
    to_clip: mat4x4<f32>,
    from_clip: mat4x4<f32>,
    // The camera, from the low corner of its chunk.
    eye: vec3<f32>,
    encodes_srgb: u32,
    sky_light: vec3<f32>,
    // How far merged quads overlap, in blocks: a constant, and a share of their distance.
    seam_constant: f32,
    block_light: vec3<f32>,
    seam_by_distance: f32,
    ambient_light: vec3<f32>,
    // The share of a colour that haze takes away, as a rate for each block of distance.
    haze: f32,
    horizon: vec3<f32>,
    // Terrain fades out between these level distances.
    fade_start: f32,
    zenith: vec3<f32>,
    fade_end: f32,
    to_sun: vec3<f32>,
    far_depth: f32,
    sun: vec3<f32>,
    has_fog: u32,
    // For entities: the low corner of the camera's chunk as their records would hold it, and the
    // time in milliseconds.
    home: vec3<u32>,
    clock: u32,
}

@group(0) @binding(0) var<uniform> view: View;

// The sky without the sun's disc, which is also what distant terrain fades into.
fn sky_color(direction: vec3<f32>) -> vec3<f32> {
    let low = 1.0 - max(direction.y, 0.0);
    let gradient = mix(view.zenith, view.horizon, low * low * low * low);
    let toward_sun = max(dot(direction, view.to_sun), 0.0);
    return gradient + view.sun * 0.16 * pow(toward_sun, 24.0);
}

fn fogged(color: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    if view.has_fog == 0u {
        return color;
    }
    let distance = length(position);
    let fade = smoothstep(view.fade_start, view.fade_end, length(position.xz));
    return mix(sky_color(position / distance), color, exp(-distance * view.haze) * (1.0 - fade));
}

// What to write to the target for a linear colour.
fn for_target(color: vec3<f32>) -> vec3<f32> {
    if view.encodes_srgb == 0u {
        return color;
    }
    return select(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3(0.0031308));
}
