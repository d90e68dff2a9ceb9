// Cascaded shadow maps, filtered over 3×3 texels.

// In texels: how far a point is lifted off its face, which is as far as the filter reaches.
const NORMAL_OFFSET = 1.6;
// The outer share of a cascade, over which the next takes over.
const CASCADE_BLEND = 0.2;

// What a cascade's clip space spans along one of its axes, from the middle to an edge.
fn half_extent(to_shadow: mat4x4<f32>, axis: i32) -> vec3<f32> {
    let row = vec3(to_shadow[0][axis], to_shadow[1][axis], to_shadow[2][axis]);
    return row / dot(row, row);
}

fn light_in_cascade(cascade: u32, position: vec3<f32>, normal: vec3<f32>) -> f32 {
    let to_shadow = look.to_shadow[cascade];
    let texel = 1.0 / f32(textureDimensions(shadow_maps).x);
    let slope = abs(dot(normal, half_extent(to_shadow, 0))) + abs(dot(normal, half_extent(to_shadow, 1)));
    let point = (to_shadow * vec4(position + normal * (slope * 2.0 * texel * NORMAL_OFFSET), 1.0)).xyz;
    let uv = point.xy * vec2(0.5, -0.5) + 0.5;
    // Two steps of the map's 16 bits nearer.
    let depth = point.z + 2.0 / 65535.0;
    var light = 0.0;
    for (var tap = 0u; tap < 4u; tap++) {
        let offset = (vec2(f32(tap & 1u), f32(tap >> 1u)) - 0.5) * texel;
        light += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + offset, cascade, depth);
    }
    return select(light / 4.0, 1.0, any(abs(point.xy) > vec2(1.0)) || point.z < 0.0);
}

// The share of the sun or the moon that reaches `position`, on a face whose `normal` is turned to it.
fn unshadowed(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    if look.cascades == 0u {
        return 1.0;
    }
    let distance = distance(position, look.shadow_centre);
    let last = look.cascades - 1u;
    let cascade = min(dot(vec4<u32>(vec4(distance) > look.radii), vec4(1u)), last);
    let light = light_in_cascade(cascade, position, normal);
    let blend = (distance / look.radii[cascade] - 1.0) / CASCADE_BLEND + 1.0;
    if cascade == last || blend <= 0.0 {
        return light;
    }
    return mix(light, light_in_cascade(cascade + 1u, position, normal), blend);
}
