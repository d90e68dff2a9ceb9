// Places, lights and textures a corner of terrain. Each encoding only has to produce a `Corner`, so
// both draw the same picture. The bit layouts are drawn in the Rust files that write them.

@group(1) @binding(3) var template_table: texture_2d<u32>;
// The nearest translucent entity in each pixel, while any is in view.
@group(0) @binding(1) var entity_depth: texture_2d<f32>;

// Draws translucent faces only where they are in front of that entity (1), or behind it (−1).
override SIDE_OF_ENTITIES = 0;

const CHUNK_SIZE = 32;
const DROP_STEPS = 64.0;
const TILE_FLAG = 0x8000u;
const WATER_FLAG = 0x1000000u;
const CUT_FACE_FLAG = 0x2000000u;
// Water has no occlusion, and marks a cut face with the most.
const OCCLUSION_BITS = 0xc00u;
const WATER_INSET = 0.002;
// In cells. Seen edge-on, a quad would have to grow without end to overlap by a set part of a pixel.
const MAX_SEAM = 0.05;

// One for each draw, or for each cluster of one. `DrawInstance` in Rust is the same struct.
struct Draw {
    // From the camera's chunk, in chunks; then the KiB of its mesh.
    @location(0) chunk: vec4<i32>,
    // | 31..24: its quads, or zero for all that it has indices for | 23..16: the bits of a record | 15..0: its first quad |
    // | 31..24: the level of detail | 23..0: the origin of its part, in its page |
    // Indexed terrain has the first row of its attributes in the first word, and no origin.
    @location(1) addresses: vec2<u32>,
}

struct Corner {
    // A lattice point for a tile, and otherwise the cell that the template stands in.
    point: vec3<u32>,
    index: u32,
    shading: u32,
    // The template, and the sprite above it.
    ids: u32,
    tint: u32,
    drop: u32,
    seals_cracks: bool,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // At the centroid, so that MSAA reads nothing of the texels beyond a quad's edge.
    @location(0) @interpolate(perspective, centroid) uv: vec2<f32>,
    // Its square root, because an even slope of that looks even.
    @location(1) light: vec3<f32>,
    @location(2) position: vec3<f32>,
    // The sprite's first texel in the table.
    @location(3) @interpolate(flat, either) placement: vec4<u32>,
    // The sprite's size and style, the tint with its flags and the level, and the template with a tile's layer above it.
    @location(4) @interpolate(flat, either) material: vec4<u32>,
    // At the pixel's centre, as derivatives need it.
    @location(5) even_uv: vec2<f32>,
    @location(6) levels: vec3<f32>,
}

// The axes of a side: its normal, made positive, then its width and its height.
struct Axes {
    normal: vec3<u32>,
    across: vec3<u32>,
    up: vec3<u32>,
}

fn axes_of(side: u32) -> Axes {
    let normal = vec3<u32>(vec3(side >> 1u) == vec3(0u, 1u, 2u));
    return Axes(normal, vec3(1u - normal.x, 0u, normal.x), vec3(0u, 1u - normal.y, normal.y));
}

// Where a tile's corner lies along its width and its height: 0 or 1.
fn unit_corner(index: u32) -> vec2<u32> {
    return vec2((index ^ (index >> 1u)) & 1u, index >> 1u);
}

// Where `point` falls on an upright texture that repeats every block.
fn project(side: u32, point: vec3<f32>) -> vec2<f32> {
    let axes = axes_of(side);
    let uv = vec2(dot(point, vec3<f32>(axes.across)), dot(point, vec3<f32>(axes.up)));
    return select(uv, 1.0 - uv, vec2(side == 1u || side == 4u, side != 3u));
}

// Sides 0 to 5 are the directions, and 6 is unshaded.
fn side_shade(side: u32) -> f32 {
    var shades = array(EAST_WEST_SHADE, EAST_WEST_SHADE, DOWN_SHADE, 1.0, NORTH_SOUTH_SHADE, NORTH_SOUTH_SHADE, 0.94);
    return shades[side];
}

// Moves a merged quad's corner outwards in its plane, by a fraction of a pixel.
fn seam(position: vec3<f32>, axes: Axes, index: u32, cell_width: f32) -> vec3<f32> {
    let distance = max(length(position), 1e-3);
    let facing = max(abs(dot(position, vec3<f32>(axes.normal))) / distance, 0.02);
    let overlap = min((view.seam_constant + view.seam_by_distance * distance) / facing, MAX_SEAM * cell_width);
    // A skirt must not rise through the ground that lies level with its top. That edge is sealed
    // by the quad over it, as every coarse one seals.
    let highest = select(1.0, 0.0, cell_width > 1.0 && axes.up.y != 0u);
    let outwards = min(vec2<f32>(unit_corner(index)) * 2.0 - 1.0, vec2(1.0, highest));
    return (vec3<f32>(axes.across) * outwards.x + vec3<f32>(axes.up) * outwards.y) * overlap;
}

fn terrain_vertex(corner: Corner, draw: Draw) -> Fragment {
    let shape = corner.ids & 0xffffu;
    let level = draw.addresses.y >> 24u;
    let cell = cell_size(level);
    let point = vec3<i32>(corner.point) * cell;
    // Whole numbers until the camera is subtracted, so that every chunk gets the same value for one point.
    var position = vec3<f32>(draw.chunk.xyz * CHUNK_SIZE + point) - view.eye;
    var uv: vec2<f32>;
    var side: u32;
    var layer = 0u;
    if (shape & TILE_FLAG) != 0u {
        side = shape & 7u;
        let axes = axes_of(side);
        let drop = vec3(0.0, f32(i32(corner.drop) * cell.y) / DROP_STEPS, 0.0);
        layer = dot(corner.point, axes.normal);
        uv = project(side, vec3<f32>(point) - drop);
        position -= drop;
        if (corner.tint & WATER_FLAG) != 0u && side != 3u {
            position += vec3<f32>(axes.normal) * select(WATER_INSET, -WATER_INSET, (side & 1u) == 1u);
        }
        if corner.seals_cracks {
            position += seam(position, axes, corner.index, f32(cell.x));
        }
    } else {
        let stored = textureLoad(template_table, table_texel(shape * 4u + corner.index), 0);
        position += bitcast<vec3<f32>>(stored.xyz);
        uv = vec2(f32(bits(stored.w, 0u, 12u)), f32(bits(stored.w, 12u, 12u))) / 2048.0;
        side = stored.w >> 24u;
    }

    let sprite = sprite_of(corner.ids >> 16u);
    let is_cut_face = (corner.tint & WATER_FLAG) != 0u && (corner.shading & OCCLUSION_BITS) != 0u;
    let levels = light_levels(corner.shading & select(0xfffu, ~OCCLUSION_BITS, is_cut_face));
    return Fragment(
        view.to_clip * vec4(position, 1.0),
        uv,
        overlaid_light(lighting(levels), side_shade(side), unit_corner(corner.index), draw.chunk.w, level),
        position,
        sprite.placement,
        vec4(sprite.size, sprite.style, corner.tint | select(0u, CUT_FACE_FLAG, is_cut_face) | (level << 28u), shape | (layer << 16u)),
        uv,
        levels,
    );
}

// Repeats a tile's sprite in each cell, turned as that cell chooses.
fn tile_uv(uv: vec2<f32>, shape: u32) -> vec2<f32> {
    let cell = vec2<u32>(vec2<i32>(floor(uv)) + 64);
    var hash = (cell.x + (cell.y << 8u) + (shape & 0xffff0000u)) * 0x9e3779b1u;
    hash = (hash ^ (hash >> 15u)) * 0x85ebca6bu;
    let orientation = shape >> (3u + 3u * (hash >> 30u));
    let within = select(fract(uv), fract(uv).yx, (orientation & 4u) != 0u);
    return select(within, 1.0 - within, (vec2(orientation) & vec2(1u, 2u)) != vec2(0u));
}

fn sample_sprite(in: Fragment) -> vec4<f32> {
    let sprite = Sprite(in.placement, in.material.x, in.material.y);
    let uv = select(saturate(in.uv), tile_uv(in.uv, in.material.w), (in.material.w & TILE_FLAG) != 0u);
    return sample_level(sprite, uv, mip_level(sprite, in.even_uv));
}

// `is_water` is a constant in opaque stages, so that a shader's water costs them nothing.
fn shaded(in: Fragment, color: vec4<f32>, tint_share: f32, is_water: bool, is_front: bool) -> Written {
    let tint = mix(vec3(1.0), linear_tint(in.material.z), tint_share);
    let sprite = Sprite(in.placement, in.material.x, in.material.y);
    let side = in.material.w & 7u;
    let axis = vec3<f32>(axes_of(side).normal) * select(-1.0, 1.0, ((side & 1u) == 1u) == is_front);
    let level = in.material.z >> 28u;
    var surface: Surface;
    surface.position = in.position;
    surface.normal = select(face_normal(in.position), axis, (in.material.w & TILE_FLAG) != 0u);
    surface.albedo = overlaid_albedo(color.rgb * tint, in.light);
    surface.flat_albedo = flat_color(sprite) * tint;
    surface.alpha = color.a;
    surface.sky_light = in.levels.x;
    surface.block_light = in.levels.y;
    surface.occlusion = in.levels.z * in.levels.z;
    // A coarse cell has no sprite of its own, and only what emits has all the block light.
    surface.emission = max(f32(bits(sprite.style, 16u, 4u)) / 15.0, f32(level != 0u && in.levels.y > 0.99));
    surface.baked_light = select(in.light * in.light, vec3(1.0), is_overlaid());
    surface.cell_width = f32(1u << level);
    surface.is_water = is_water;
    surface.is_cut_face = is_water && (in.material.z & CUT_FACE_FLAG) != 0u;
    surface.is_foliage = (sprite.style & FOLIAGE_FLAG) != 0u;
    return written(shade(surface), in.position);
}

// A coarse node can reach far past the view distance. It is cut off about where a stack would end.
fn is_out_of_reach(in: Fragment) -> bool {
    return (in.material.z >> 28u) != 0u && length(in.position.xz) > view.fade_end + f32(CHUNK_SIZE / 2);
}

// A solid sprite's alpha says how much of the tint a texel takes.
@fragment
fn solid_fragment(in: Fragment) -> Written {
    let texel = sample_sprite(in);
    return shaded(in, vec4(texel.rgb, 1.0), texel.a, false, true);
}

// For a view without fog, which would hide that end. Any discard weakens the early depth test.
@fragment
fn cut_off_fragment(in: Fragment) -> Written {
    let texel = sample_sprite(in);
    let result = shaded(in, vec4(texel.rgb, 1.0), texel.a, false, true);
    if is_out_of_reach(in) {
        discard;
    }
    return result;
}

@fragment
fn cutout_fragment(in: Fragment) -> Written {
    let texel = sample_sprite(in);
    // Before any discard, as shading takes derivatives.
    let result = shaded(in, vec4(texel.rgb, 1.0), 1.0, false, true);
    if texel.a < 0.5 {
        discard;
    }
    return result;
}

@fragment
fn cutout_depth_fragment(in: Fragment) {
    if sample_sprite(in).a < 0.5 {
        discard;
    }
}

// By its position rather than its pixel, since the host's viewport may start anywhere.
fn is_behind_entities(position: vec3<f32>) -> bool {
    let clip = view.to_clip * vec4(position, 1.0);
    let size = vec2<f32>(textureDimensions(entity_depth));
    let place = (clip.xy / clip.w * vec2(0.5, -0.5) + 0.5) * size;
    // At full size these are one texel. A coarser texture would otherwise miss an entity's rim.
    var nearest = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let offset = (vec2(f32(corner & 1u), f32(corner >> 1u)) - 0.5) * 0.98;
        let texel = vec2<u32>(clamp(place + offset, vec2(0.0), size - 1.0));
        nearest = max(nearest, abs(textureLoad(entity_depth, texel, 0).x - view.far_depth));
    }
    return abs(clip.z / clip.w - view.far_depth) < nearest;
}

// Back faces are dropped here and not by the pipeline, so that water needs no second quad.
@fragment
fn translucent_fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> Written {
    let texel = sample_sprite(in);
    let is_water = (in.material.z & WATER_FLAG) != 0u;
    let result = shaded(in, texel, 1.0, is_water, is_front);
    if texel.a == 0.0 || !(is_front || is_water) || is_out_of_reach(in) {
        discard;
    }
    if SIDE_OF_ENTITIES != 0 && is_behind_entities(in.position) != (SIDE_OF_ENTITIES < 0) {
        discard;
    }
    return result;
}
