@group(0) @binding(0) var<uniform> to_clip: mat4x4f;
@group(0) @binding(1) var skin: texture_2d<f32>;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) normal: vec3f,
    @location(1) uv: vec2f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f) -> Fragment {
    return Fragment(to_clip * vec4f(position, 1.0), normal, uv);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let texel = textureLoad(skin, vec2u(in.uv * vec2f(textureDimensions(skin))), 0);
    return vec4f(texel.rgb * (0.75 + 0.25 * in.normal.y), 1.0);
}
