// Occlusion culling in two phases. It follows `cull.wgsl`, and flags chunks for that one's sort.
//
// `recall` makes occluders of the chunks that showed last time. Once those are drawn, `reduce` makes a
// hierarchical-Z pyramid of their depth, and `retest` holds every chunk's box against it.

const PYRAMID_SIDE = 128u;
const PYRAMID_LEVELS = 5u;
const PYRAMID_TEXELS = 21824u;
// A box is tested at the finest level where it is at most this many texels across.
const TESTED_SIDE = 8u;

struct Occlusion {
    // The opaque and the translucent ones that the frame draws.
    quads: array<atomic<u32>, 2>,
    // The farthest depth under each texel: its gap to the far depth, inverted so that zero is nearest.
    pyramid: array<atomic<u32>, PYRAMID_TEXELS>,
    // A bit for each chunk that did not show, by its address in the table. It outlasts the frame. A
    // wrong one only moves its chunk to the other phase.
    unseen: array<atomic<u32>>,
}

@group(0) @binding(3) var<storage, read_write> occlusion: Occlusion;
@group(1) @binding(0) var depths: DepthTexture;

// A word of `unseen`, and a mask.
fn unseen_bit(chunk: Chunk) -> vec2<u32> {
    let bit = chunk.address / COARSE_CHUNK_WORDS;
    return vec2(bit / 32u, 1u << (bit % 32u));
}

@compute @workgroup_size(THREADS)
fn recall(@builtin(global_invocation_id) id: vec3<u32>) {
    let node = id.x / THREADS_A_NODE;
    let chunks = chunk_count(node);
    for (var index = id.x % THREADS_A_NODE; index < chunks; index += THREADS_A_NODE) {
        let bit = unseen_bit(chunk_at(node, index));
        if (atomicLoad(&occlusion.unseen[bit.x]) & bit.y) == 0u {
            atomicOr(&scratch[rooms_index(node, index)], OCCLUDER);
        }
    }
}

// The pixels under a texel of the finest level.
fn tile_size() -> vec2<u32> {
    return (cull.depth_test.size + PYRAMID_SIDE - 1u) / PYRAMID_SIDE;
}

fn pyramid_index(texel: vec2<u32>, level: u32) -> u32 {
    let side = PYRAMID_SIDE >> level;
    return (PYRAMID_SIDE * PYRAMID_SIDE - side * side) / 3u * 4u + texel.y * side + texel.x;
}

// A thread for each row of each tile. It climbs until it meets a farther depth, whose thread goes on.
@compute @workgroup_size(THREADS)
fn reduce(@builtin(global_invocation_id) id: vec3<u32>) {
    let test = cull.depth_test;
    let tile = tile_size();
    let end = min((id.x + 1u) * tile.x, test.size.x);
    var farthest = 0u;
    for (var x = id.x * tile.x; x < end; x++) {
        for (var index = 0u; index < test.samples; index++) {
            let depth = textureLoad(depths, vec2(x, id.y), i32(index)).x;
            farthest = max(farthest, ~bitcast<u32>(abs(depth - test.far_depth)));
        }
    }
    let texel = vec2(id.x, id.y / tile.y);
    for (var level = 0u; level < PYRAMID_LEVELS; level++) {
        if atomicMax(&occlusion.pyramid[pyramid_index(texel >> vec2(level), level)], farthest) >= farthest {
            break;
        }
    }
}

fn is_occluded(chunk: Chunk) -> bool {
    let test = cull.depth_test;
    let scale = vec3<f32>(cell_size(chunk.level));
    // Seams widen a quad by up to a twentieth of a cell.
    let margin = vec3(1.0, scale.y, 1.0) * OVERHANG + (scale.x - 1.0) / 16.0;
    let first_corner = low_corner(chunk.offset) - margin;
    let extent = scale * CHUNK_SIZE + 2.0 * margin;
    var low = vec2(1.0);
    var high = vec2(0.0);
    var nearest = 0.0;
    for (var corner = 0u; corner < 8u; corner++) {
        let unit = vec3<f32>((vec3(corner) >> vec3(0u, 1u, 2u)) & vec3(1u));
        let clip = test.to_clip * vec4(first_corner + unit * extent, 1.0);
        if clip.w <= 0.0 {
            return false;
        }
        let place = saturate(clip.xy / clip.w * vec2(0.5, -0.5) + 0.5);
        low = min(low, place);
        high = max(high, place);
        nearest = max(nearest, (clip.z / clip.w - test.far_depth) * (1.0 - 2.0 * test.far_depth));
    }

    let size = vec2<f32>(test.size);
    let first = vec2<u32>(max(low * size - 0.5, vec2(0.0))) / tile_size();
    let last = vec2<u32>(min(high * size + 0.5, size - 1.0)) / tile_size();
    let across = max(last.x - first.x, last.y - first.y);
    let level = firstLeadingBit((across / TESTED_SIDE) * 2u + 1u);
    let limit = ~bitcast<u32>(nearest + test.tolerance);
    for (var y = first.y >> level; y <= (last.y >> level); y++) {
        for (var x = first.x >> level; x <= (last.x >> level); x++) {
            if atomicLoad(&occlusion.pyramid[pyramid_index(vec2(x, y), level)]) >= limit {
                return false;
            }
        }
    }
    return true;
}

// Those that the other tests leave, as `Occlusion` has them.
fn count_quads(chunk: Chunk) -> vec2<u32> {
    var quads = vec2(0u);
    var next_part = chunk.first_part;
    for (var left = chunk.parts; left > 0u; left--) {
        let part = part_at(next_part);
        next_part = part.first_span + part.spans;
        let kind = select(vec2(1u, 0u), vec2(0u, 1u), is_translucent(part.batch));
        for (var index = 0u; index < part.spans; index++) {
            let span = table[part.first_span + index];
            quads += kind * select(0u, span & 0xffffu, shows(span, chunk));
        }
    }
    return quads;
}

@compute @workgroup_size(THREADS)
fn retest(@builtin(global_invocation_id) id: vec3<u32>) {
    let node = id.x / THREADS_A_NODE;
    let chunks = chunk_count(node);
    for (var index = id.x % THREADS_A_NODE; index < chunks; index += THREADS_A_NODE) {
        let chunk = chunk_at(node, index);
        let quads = count_quads(chunk);
        let is_seen = any(quads != vec2(0u)) && !is_occluded(chunk);
        let is_drawn = chunk.occlusion == OCCLUDER;
        let flags = select(OCCLUDED, 0u, is_seen) | select(0u, DRAWN, is_drawn);
        atomicXor(&scratch[rooms_index(node, index)], chunk.occlusion ^ flags);
        let bit = unseen_bit(chunk);
        if is_seen {
            atomicAnd(&occlusion.unseen[bit.x], ~bit.y);
        } else {
            atomicOr(&occlusion.unseen[bit.x], bit.y);
        }
        if is_seen || is_drawn {
            atomicAdd(&occlusion.quads[0], quads.x);
            atomicAdd(&occlusion.quads[1], quads.y * u32(is_seen));
        }
    }
}
