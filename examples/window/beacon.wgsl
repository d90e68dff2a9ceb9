// An octahedron. Each instance is the face in one octant, with a corner on each axis.

@group(0) @binding(0) var<uniform> to_clip: mat4x4<f32>;

const RADII = vec3(2.5, 6.0, 2.5);

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) shade: f32,
}

@vertex
fn vertex(@builtin(vertex_index) axis: u32, @builtin(instance_index) face: u32) -> Corner {
    let octant = vec3<f32>(vec3(face) >> vec3(0u, 1u, 2u) & vec3(1u)) * 2.0 - 1.0;
    let position = select(vec3(0.0), octant * RADII, vec3(axis) == vec3(0u, 1u, 2u));
    return Corner(to_clip * vec4(position, 1.0), 0.6 + dot(octant, vec3(0.2, 0.1, 0.1)));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    return vec4(vec3(1.0, 0.3, 0.05) * corner.shade, 1.0);
}
