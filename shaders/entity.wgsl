// Poses and draws entities. `entity/layout.rs` draws the bit layouts.

@group(1) @binding(3) var clip_table: texture_2d<u32>;
@group(2) @binding(0) var record_table: texture_2d<u32>;
// The batches that this view draws, four to a texel.
@group(2) @binding(1) var batch_table: texture_2d<u32>;

const ROW = 16u;
const STEPS_A_BLOCK = 4096.0;
const NO_PARENT = 255u;
const HAS_STYLE = 0x100u;
const HAS_FADE = 0x200u;
const HAS_POSES = 0x400u;
const HAS_SCALES = 0x1000u;
const KEY_FLAG = 0x800000u;
const LAYER_FLAG = 0x400000u;
const PAUSED = 0xffffffffu;
const LAST_FADE_FLAG = 0x80000000u;
const MAX_FADES = 8u;
// Skins are solid from this alpha, and blended below it.
const SOLID_ALPHA = 0.98;

struct ModelVertex {
    @location(0) position: vec3<f32>,
    // In 1/32768 of the skin.
    @location(1) uv: vec2<u32>,
    @location(2) bone: u32,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // At the centroid, so that MSAA reads nothing of the next face's texels.
    @location(0) @interpolate(perspective, centroid) uv: vec2<f32>,
    @location(1) position: vec3<f32>,
    @location(2) @interpolate(flat, either) light: vec3<f32>,
    @location(3) @interpolate(flat, either) placement: vec4<u32>,
    // The sprite's size and style, the tint, and the light levels.
    @location(4) @interpolate(flat, either) material: vec4<u32>,
    // Its colour, and the share of the skin's that it takes.
    @location(5) @interpolate(flat, either) flash: vec4<f32>,
}

// What is done to a bone about its pivot.
struct Pose {
    rotation: vec4<f32>,
    offset: vec3<f32>,
    scale: vec3<f32>,
}

// A clip's first texel, and how far through it an entity is, from 0 to 1.
struct Cursor {
    clip: u32,
    progress: f32,
}

fn record_texel(index: u32) -> vec4<u32> {
    return textureLoad(record_table, table_texel(index), 0);
}

fn clip_texel(index: u32) -> vec4<u32> {
    return textureLoad(clip_table, table_texel(index), 0);
}

fn rotated(rotation: vec4<f32>, point: vec3<f32>) -> vec3<f32> {
    return point + 2.0 * cross(rotation.xyz, cross(rotation.xyz, point) + rotation.w * point);
}

// `first`, and then `second`.
fn chained(first: vec4<f32>, second: vec4<f32>) -> vec4<f32> {
    let axis = second.w * first.xyz + first.w * second.xyz + cross(second.xyz, first.xyz);
    return vec4(axis, second.w * first.w - dot(second.xyz, first.xyz));
}

fn decode_turn(words: vec2<u32>, offset: vec3<f32>) -> Pose {
    let parameters = (vec3(pair(words.x), f32(words.y & 0xffffu)) - 32768.0) / 32767.0;
    let factor = 2.0 / (1.0 + dot(parameters, parameters));
    let scale = select(exp2(f32(words.y >> 16u) / 2048.0 - 16.0), 0.0, (words.y >> 16u) == 0u);
    return Pose(vec4(parameters * factor, factor - 1.0), offset, vec3(scale));
}

fn decode_key(key: vec4<u32>) -> Pose {
    let steps = vec3(bits(key.z, 0u, 18u), bits(key.w, 0u, 18u), (key.z >> 18u) | (bits(key.w, 18u, 4u) << 14u));
    return decode_turn(key.xy, vec3<f32>(steps) / STEPS_A_BLOCK - 32.0);
}

fn blended(a: Pose, b: Pose, share: f32) -> Pose {
    let nearer = select(b.rotation, -b.rotation, dot(a.rotation, b.rotation) < 0.0);
    return Pose(normalize(mix(a.rotation, nearer, share)), mix(a.offset, b.offset, share), mix(a.scale, b.scale, share));
}

// Time stays in whole milliseconds until it is a share of the clip, so that it never coarsens.
fn cursor_at(row: u32, start: u32, own_period: u32) -> Cursor {
    let header = clip_texel(row * ROW);
    let period = select(own_period, header.x, own_period == 0u || own_period == PAUSED);
    let elapsed = select(view.clock, 0u, own_period == PAUSED) - start;
    let is_early = elapsed >= 0x80000000u;
    let looped = select(elapsed % period, period - 1u - ~elapsed % period, is_early);
    let held = select(min(elapsed, period), 0u, is_early);
    return Cursor(row * ROW, f32(select(held, looped, header.y != 0u)) / f32(period));
}

fn sample_joint(cursor: Cursor, joint: u32) -> Pose {
    let spans = (1u << bits(joint, 8u, 4u)) >> 1u;
    let stride = 1u + bits(joint, 12u, 1u);
    let place = cursor.progress * f32(spans);
    let first = cursor.clip + (joint >> 13u) + u32(place) * stride;
    let key = clip_texel(first);
    var pose = decode_key(key);
    if (joint & HAS_SCALES) != 0u {
        pose.scale = bitcast<vec3<f32>>(clip_texel(first + 1u).xyz);
    }
    if u32(place) == spans || (key.w & KEY_FLAG) != 0u {
        return pose;
    }
    var next = decode_key(clip_texel(first + stride));
    if (joint & HAS_SCALES) != 0u {
        next.scale = bitcast<vec3<f32>>(clip_texel(first + 3u).xyz);
    }
    return blended(pose, next, fract(place));
}

// Of the clip that a fade or a layer names.
fn named_pose(entry: vec4<u32>, bone: u32) -> Pose {
    let cursor = cursor_at(entry.x & 0xffffu, entry.y, entry.z);
    return sample_joint(cursor, clip_texel(cursor.clip + 1u + bone).w);
}

// Blends to `present` through `count` fades from `first` on, each of which interrupted the one before.
fn with_fades(present: Pose, first: u32, count: u32, bone: u32) -> Pose {
    var pose = named_pose(record_texel(first), bone);
    for (var index = 0u; index < count; index++) {
        let fade = record_texel(first + index);
        var next = present;
        if index + 1u < count {
            next = named_pose(record_texel(first + index + 1u), bone);
        }
        let length = bits(fade.x, 16u, 11u) << bits(fade.x, 27u, 4u);
        pose = blended(pose, next, saturate(f32(bitcast<i32>(view.clock - fade.w)) / f32(length)));
    }
    return pose;
}

// Puts a layer in place of `played` and adds the host's pose, if the list at `first` has those for `bone`.
fn with_overrides(played: Pose, first: u32, bone: u32) -> Pose {
    var pose = played;
    var key = vec4(0u);
    for (var index = first; (key.w & KEY_FLAG) == 0u && index < first + 2u * NO_PARENT; index++) {
        key = record_texel(index);
        if (key.w >> 24u) == bone {
            if (key.w & LAYER_FLAG) == 0u {
                let own = decode_key(key);
                return Pose(chained(pose.rotation, own.rotation), pose.offset + own.offset, pose.scale * own.scale);
            }
            pose = named_pose(key, bone);
        }
    }
    return pose;
}

fn flash_of(style: vec4<u32>) -> vec4<f32> {
    let length = (style.x >> 24u) | ((style.z >> 24u) << 8u);
    return vec4(linear_tint(style.z), f32(length - min(view.clock - style.w, length)) / f32(max(length, 1u)));
}

// Each batch is drawn as eight instances, of which the last may be spare.
@vertex
fn entity_vertex(vertex: ModelVertex, @builtin(instance_index) instance: u32) -> Fragment {
    var out: Fragment;
    let batches = textureLoad(batch_table, table_texel(instance >> 5u), 0);
    let batch = batches[bits(instance, 3u, 2u)];
    if (instance & 7u) > (batch & 7u) {
        out.clip = vec4(2.0, 2.0, 2.0, 1.0);
        return out;
    }
    let address = (batch >> 3u) * ROW + (instance & 7u) * 2u;
    let place = record_texel(address);
    let record = record_texel(address + 1u);

    var extra = record.w >> 11u;
    var style = vec4(0xffffffu, 0u, 0u, 0u);
    if (record.w & HAS_STYLE) != 0u {
        style = record_texel(extra);
        extra++;
    }
    let cursor = cursor_at(record.z & 0xffffu, place.w, style.y);
    var fades = 0u;
    var has_more_fades = (record.w & HAS_FADE) != 0u;
    for (; has_more_fades && fades < MAX_FADES; fades++) {
        has_more_fades = (record_texel(extra + fades).x & LAST_FADE_FLAG) == 0u;
    }

    var point = vertex.position;
    var bone = vertex.bone;
    for (var depth = 0u; bone != NO_PARENT && depth < NO_PARENT; depth++) {
        let joint = clip_texel(cursor.clip + 1u + bone);
        var pose = sample_joint(cursor, joint.w);
        if fades > 0u {
            pose = with_fades(pose, extra, fades, bone);
        }
        if (record.w & HAS_POSES) != 0u {
            pose = with_overrides(pose, extra + fades, bone);
        }
        let pivot = bitcast<vec3<f32>>(joint.xyz);
        point = pivot + pose.offset + rotated(pose.rotation, (point - pivot) * pose.scale);
        bone = joint.w & 0xffu;
    }

    let origin = vec3<f32>(bitcast<vec3<i32>>(place.xyz - view.home)) / STEPS_A_BLOCK - view.eye;
    let body = decode_turn(record.xy, origin);
    let shading = (bits(record.w, 0u, 4u) << 1u) | (bits(record.w, 4u, 4u) << 6u);
    let light = lighting(light_levels(shading));
    let sprite = sprite_of(record.z >> 16u);
    out.position = body.offset + rotated(body.rotation, point * body.scale);
    out.clip = view.to_clip * vec4(out.position, 1.0);
    out.uv = vec2<f32>(vertex.uv) / 32768.0;
    out.light = light * light;
    out.placement = sprite.placement;
    out.material = vec4(sprite.size, sprite.style, style.x, shading);
    out.flash = flash_of(style);
    return out;
}

// Alpha comes from the top level: in the others, a limb's few texels mix with the gaps around them.
fn sample_skin(in: Fragment) -> vec4<f32> {
    let sprite = Sprite(in.placement, in.material.x, in.material.y);
    return vec4(sample_level(sprite, in.uv, mip_level(sprite, in.uv)).rgb, sample_level(sprite, in.uv, 0.0).a);
}

// Its baked light goes by the way that it faces, as on the sides of blocks.
fn shaded(in: Fragment, texel: vec4<f32>) -> Written {
    let normal = face_normal(in.position);
    let dimming = dot(normal * normal, vec3(EAST_WEST_SHADE, select(DOWN_SHADE, 1.0, normal.y > 0.0), NORTH_SOUTH_SHADE));
    let levels = light_levels(in.material.w);
    var surface: Surface;
    surface.position = in.position;
    surface.normal = normal;
    surface.albedo = mix(texel.rgb * linear_tint(in.material.z), in.flash.rgb, in.flash.a);
    surface.flat_albedo = surface.albedo;
    surface.alpha = texel.a;
    surface.sky_light = levels.x;
    surface.block_light = levels.y;
    surface.occlusion = 1.0;
    surface.emission = in.flash.a;
    surface.baked_light = mix(in.light * dimming * dimming, vec3(1.0), in.flash.a);
    surface.cell_width = 1.0;
    surface.is_entity = true;
    return written(shade(surface), in.position);
}

@fragment
fn entity_fragment(in: Fragment) -> Written {
    let texel = sample_skin(in);
    let result = shaded(in, vec4(texel.rgb, 1.0));
    if texel.a < SOLID_ALPHA {
        discard;
    }
    return result;
}

@fragment
fn entity_depth_fragment(in: Fragment) {
    if sample_skin(in).a < SOLID_ALPHA {
        discard;
    }
}

fn is_blended(alpha: f32) -> bool {
    return alpha > 0.0 && alpha < SOLID_ALPHA;
}

@fragment
fn entity_translucent_fragment(in: Fragment) -> Written {
    let texel = sample_skin(in);
    let result = shaded(in, texel);
    if !is_blended(texel.a) {
        discard;
    }
    return result;
}

@fragment
fn entity_translucent_depth_fragment(in: Fragment) -> @builtin(frag_depth) f32 {
    if !is_blended(sample_skin(in).a) {
        discard;
    }
    // Worked out as the terrain works out its own, which is compared with it.
    let clip = view.to_clip * vec4(in.position, 1.0);
    return clip.z / clip.w;
}
