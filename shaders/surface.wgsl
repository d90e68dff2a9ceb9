// How terrain and entities alike are textured and lit. `gpu/sprite_table.rs` draws the bit layouts.

@group(1) @binding(0) var atlas: texture_2d_array<f32>;
@group(1) @binding(1) var atlas_sampler: sampler;
@group(1) @binding(2) var sprite_table: texture_2d<u32>;
@group(1) @binding(4) var atlas_overflow: texture_2d_array<f32>;

// Off in pipelines for an atlas without one. A software rasteriser would pay for both textures.
override MAY_OVERFLOW = true;

const TABLE_WIDTH = 256u;
const CLEAR_OUTSIDE_FLAG = 0x1000u;
const OVERFLOW_FLAG = 0x2000u;
const FOLIAGE_FLAG = 0x4000u;
const EAST_WEST_SHADE = 0.66;
const NORTH_SOUTH_SHADE = 0.82;
const DOWN_SHADE = 0.52;

struct Sprite {
    placement: vec4<u32>,
    size: u32,
    style: u32,
}

fn bits(word: u32, first: u32, count: u32) -> u32 {
    return (word >> first) & ((1u << count) - 1u);
}

fn pair(word: u32) -> vec2<f32> {
    return vec2(f32(word & 0xffffu), f32(word >> 16u));
}

fn table_texel(index: u32) -> vec2<u32> {
    return vec2(index % TABLE_WIDTH, index / TABLE_WIDTH);
}

fn sprite_of(id: u32) -> Sprite {
    let rest = textureLoad(sprite_table, table_texel(id * 2u + 1u), 0);
    return Sprite(textureLoad(sprite_table, table_texel(id * 2u), 0), rest.x, rest.y);
}

// Between the two axes' levels: ground seen at a slant stays sharper, and barely shimmers.
fn mip_level(sprite: Sprite, uv: vec2<f32>) -> f32 {
    let size = pair(sprite.size);
    let footprint = vec4(dpdx(uv) * size, dpdy(uv) * size);
    let stretch = vec2(dot(footprint.xy, footprint.xy), dot(footprint.zw, footprint.zw));
    let fitting = dot(log2(vec2(max(stretch.x, stretch.y), min(stretch.x, stretch.y)) + 1e-8), vec2(0.375, 0.125));
    return clamp(fitting, 0.0, f32(bits(sprite.style, 8u, 3u)));
}

fn sample_frame(sprite: Sprite, slot: u32, texel: vec2<f32>, level: f32) -> vec4<f32> {
    let at = vec2(f32(bits(slot, 0u, 13u)), f32(bits(slot, 13u, 13u))) + texel;
    if MAY_OVERFLOW && (sprite.style & OVERFLOW_FLAG) != 0u {
        let uv = at / vec2<f32>(textureDimensions(atlas_overflow));
        return textureSampleLevel(atlas_overflow, atlas_sampler, uv, slot >> 26u, level);
    }
    return textureSampleLevel(atlas, atlas_sampler, at / vec2<f32>(textureDimensions(atlas)), slot >> 26u, level);
}

// Takes the nearest texel of the two nearest mip levels. Sprites lie on the grid of their smallest
// level, so a point inside one reads nothing of its neighbours.
fn sample_level(sprite: Sprite, uv: vec2<f32>, level: f32) -> vec4<f32> {
    let size = pair(sprite.size);
    let wanted = floor(min(uv * size, size - 0.5)) + 0.5 - pair(sprite.placement.w);
    let texel = clamp(wanted, vec2(0.5), pair(sprite.placement.z) - 0.5);
    var color = sample_frame(sprite, sprite.placement.x, texel, level);
    let blend = bits(sprite.style, 0u, 8u);
    if blend != 0u {
        color = mix(color, sample_frame(sprite, sprite.placement.y, texel, level), f32(blend) / 255.0);
    }
    let is_trimmed_away = (sprite.style & CLEAR_OUTSIDE_FLAG) != 0u && any(texel != wanted);
    return vec4(color.rgb, select(color.a, 0.0, is_trimmed_away));
}

// The middle of its smallest level, which for most sprites is their mean.
fn flat_color(sprite: Sprite) -> vec3<f32> {
    return sample_level(sprite, vec2(0.5), f32(bits(sprite.style, 8u, 3u))).rgb;
}

// From sRGB in the low three bytes, by a cubic that is within half a percent and exact at both ends.
fn linear_tint(word: u32) -> vec3<f32> {
    let srgb = vec3<f32>((vec3(word) >> vec3(0u, 8u, 16u)) & vec3(255u)) / 255.0;
    return srgb * (srgb * (srgb * 0.3053 + 0.6822) + 0.0125);
}

// Sky light, block light and what occlusion leaves, each from 0 to 1.
fn light_levels(shading: u32) -> vec3<f32> {
    return vec3(vec2(f32(bits(shading, 0u, 5u)), f32(bits(shading, 5u, 5u))) / 30.0, 1.0 - 0.17 * f32(bits(shading, 10u, 2u)));
}

// The square root of a corner's light, because an even slope of that looks even.
fn lighting(levels: vec3<f32>) -> vec3<f32> {
    let strength = levels.xy * levels.xy * (0.35 + 0.65 * levels.xy);
    // Lamps add only what the sky has not lit already.
    let daylight = view.ambient_light + (view.sky_light - view.ambient_light) * strength.x;
    let light = daylight + max(view.block_light - daylight, vec3(0.0)) * strength.y;
    return sqrt(max(light, vec3(0.0))) * levels.z;
}
