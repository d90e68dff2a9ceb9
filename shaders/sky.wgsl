// One triangle over the whole target, at the far plane.

struct SkyFragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) direction: vec3<f32>,
}

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> SkyFragment {
    let corner = vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let point = view.from_clip * vec4(corner, 0.5, 1.0);
    return SkyFragment(vec4(corner, view.far_depth, 1.0), point.xyz / point.w);
}

@fragment
fn sky_fragment(in: SkyFragment) -> Output {
    return sky(normalize(in.direction));
}
