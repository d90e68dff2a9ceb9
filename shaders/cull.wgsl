// Culls packed terrain, and lists what is left as clusters of quads: one draw for each batch.
// `scene/draw_table.rs` gives the table's layout, and `scene/visibility.rs` is the same sweep on the CPU.
//
// The entry points run in the order in which they stand. The last three are a counting sort by
// batch and by distance.

// What `occlusion.wgsl` knows about the depth buffer. `DepthTest` in Rust is the same struct.
struct DepthTest {
    to_clip: mat4x4<f32>,
    size: vec2<u32>,
    samples: u32,
    far_depth: f32,
    // How much nearer than a chunk its own quads may be stored.
    tolerance: f32,
}

// `CullUniform` in Rust is the same struct. Chunks are given by their offset from the camera's.
struct Cull {
    planes: array<vec4<f32>, 6>,
    eye: vec3<f32>,
    // The groups of quads that may face the rays; or `FROM_EYE`, if that goes by their chunk.
    facing_groups: u32,
    home: vec3<i32>,
    directory: u32,
    // From the chunk that draws are placed from, to `home`.
    shift: vec3<i32>,
    nodes: u32,
    // The box whose rooms are culled. It may be empty.
    swept_min: vec3<i32>,
    batches: u32,
    swept_max: vec3<i32>,
    // How many distances there are, in steps along the axes from the chunk that rays reach first.
    // The last few are those of coarse chunks.
    distances: u32,
    nearest: vec3<i32>,
    // Where each part of `scratch` starts. The grid is the first.
    fronts: u32,
    rooms: u32,
    buckets: u32,
    skips_dark: u32,
    // With occlusion culling, as many again as `distances`, which come before those. Otherwise zero.
    occluder_distances: u32,
    depth_test: DepthTest,
}

@group(0) @binding(0) var<uniform> cull: Cull;
@group(0) @binding(1) var<storage> table: array<u32>;
// It starts as zeros.
@group(0) @binding(2) var<storage, read_write> scratch: array<atomic<u32>>;
// Each batch's indirect arguments, for all its clusters and for its occluders. Then a `Draw` for each cluster.
@group(0) @binding(3) var<storage, read_write> draws: array<vec4<u32>>;

const CHUNK_SIZE = 32.0;
const OVERHANG = 2.0;
const HEADER_WORDS = 3u;
const CHUNK_WORDS = 15u;
const COARSE_CHUNK_WORDS = 3u;
const COARSE_DISTANCES = 32u;
const COMMAND_ELEMENTS = 4u;
const THREADS = 64u;
const THREADS_A_NODE = 8u;
const CLUSTER_QUADS = vec3(32u, 64u, 128u);

const FROM_EYE = 0u;
const DARK_FLAG = 0x80000000u;
const ALL_ROOMS = 0xffu;
const ROOMLESS = 0x80u;
// Occlusion culling sets these beside a chunk's visible rooms. Its opaque quads are listed first:
const OCCLUDER = 0x100u;
// They are left out, as they have been drawn:
const DRAWN = 0x200u;
// All its quads are left out:
const OCCLUDED = 0x400u;
// An opening has a byte for each axis, with the rooms that it shows of the next chunk, or this.
const WHOLE = 0x80u;
const ALL_WHOLE = 0x808080u;
// It is seen from inside the rock, where no face stops the eye any more.
const THROUGH_ROCK = 0x1000000u;
// It is seen from terrain that is not built, whose rock hides nothing.
const FROM_VOID = 0x2000000u;

fn low_corner(offset: vec3<i32>) -> vec3<f32> {
    return vec3<f32>(offset) * CHUNK_SIZE - cull.eye;
}

fn is_inside(plane: vec4<f32>, centre: vec3<f32>, half: vec3<f32>) -> bool {
    return dot(plane.xyz, centre) + plane.w + dot(abs(plane.xyz), half) >= 0.0;
}

fn is_in_frustum(offset: vec3<i32>, level: u32) -> bool {
    let scale = vec3<f32>(cell_size(level));
    let centre = low_corner(offset) + scale * (CHUNK_SIZE / 2.0);
    let half = scale * (CHUNK_SIZE / 2.0) + vec3(1.0, scale.y, 1.0) * OVERHANG;
    return is_inside(cull.planes[0], centre, half) && is_inside(cull.planes[1], centre, half)
        && is_inside(cull.planes[2], centre, half) && is_inside(cull.planes[3], centre, half)
        && is_inside(cull.planes[4], centre, half) && is_inside(cull.planes[5], centre, half);
}

fn node_address(node: u32) -> u32 {
    return table[cull.directory + node * 2u];
}

fn node_offset(address: u32) -> vec2<i32> {
    return bitcast<vec2<i32>>(vec2(table[address], table[address + 1u])) - cull.home.xz;
}

fn node_level(address: u32) -> u32 {
    return table[address + 2u] >> 24u;
}

// Of a stack, as only those are swept.
fn chunk_address(record: u32, chunk: u32) -> u32 {
    return record + HEADER_WORDS + chunk * CHUNK_WORDS;
}

fn rooms_index(node: u32, chunk: u32) -> u32 {
    return cull.rooms + table[cull.directory + node * 2u + 1u] + chunk;
}

fn grid_index(offset: vec2<i32>) -> u32 {
    let cell = offset - cull.swept_min.xz;
    return u32(cell.y * (cull.swept_max.x - cull.swept_min.x + 1) + cell.x);
}

// Enters each stack in a grid, as its number and one.
@compute @workgroup_size(THREADS)
fn locate(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < cull.nodes {
        let offset = node_offset(node_address(id.x));
        if node_level(node_address(id.x)) == 0u && all(offset >= cull.swept_min.xz) && all(offset <= cull.swept_max.xz) {
            atomicStore(&scratch[grid_index(offset)], id.x + 1u);
        }
    }
}

// The index of a stack's chunk at a height, or -1 for air. Without gaps, the first guess is right.
fn find_chunk(record: u32, y: i32) -> i32 {
    let last = i32(table[record + 2u]) - 1;
    var index = min(y - bitcast<i32>(table[chunk_address(record, 0u)]), last);
    for (; index >= 0; index--) {
        let height = bitcast<i32>(table[chunk_address(record, u32(index))]);
        if height <= y {
            return select(-1, index, height == y);
        }
    }
    return -1;
}

// The last byte of a side.
fn side_summary(chunk: u32, side: u32) -> u32 {
    return table[chunk + 4u + side * 2u] >> 24u;
}

// The neighbour's rooms that any of `rooms` opens on.
fn linked_rooms(chunk: u32, side: u32, rooms: u32) -> u32 {
    let links = vec2(table[chunk + 3u + side * 2u], table[chunk + 4u + side * 2u]);
    // The product spreads four bits over four bytes.
    let masks = ((vec2(rooms & 15u, (rooms >> 4u) & 7u) * 0x204081u) & vec2(0x1010101u)) * 0xffu;
    let bytes = (links.x & masks.x) | (links.y & masks.y);
    let halves = bytes | (bytes >> 16u);
    return (halves | (halves >> 8u)) & 0xffu;
}

// Notes the rooms that are visible through the openings out of the three chunks before this one,
// and returns its own. `onwards` are the sides by which the sweep leaves it.
fn visit(offset: vec3<i32>, before: vec3<u32>, onwards: vec3<u32>) -> u32 {
    let entries = (before >> vec3(0u, 8u, 16u)) & vec3(0xffu);
    let is_home = all(offset == vec3(0));
    if !(is_home || any(entries != vec3(0u))) || !is_in_frustum(offset, 0u) {
        return 0u;
    }
    let through_rock = (before.x | before.y | before.z) & THROUGH_ROCK;
    let entry = atomicLoad(&scratch[grid_index(offset.xz)]);
    if entry == 0u {
        return ALL_WHOLE | through_rock | FROM_VOID;
    }
    let stack = entry - 1u;
    let chunk = find_chunk(node_address(stack), cull.home.y + offset.y);
    if chunk < 0 {
        return ALL_WHOLE | through_rock;
    }

    let address = chunk_address(node_address(stack), u32(chunk));
    let back = onwards ^ vec3(1u);
    let sides = vec3(side_summary(address, back.x), side_summary(address, back.y), side_summary(address, back.z));
    let is_cut = select(vec3(false), sides >= vec3(0x80u), (before & vec3(FROM_VOID)) != vec3(0u));
    if through_rock != 0u || any(is_cut) {
        atomicOr(&scratch[rooms_index(stack, u32(chunk))], ALL_ROOMS);
        return ALL_WHOLE | THROUGH_ROCK;
    }
    let shown = select(entries, sides, entries == vec3(WHOLE));
    let rooms = select(shown.x | shown.y | shown.z, ALL_ROOMS, is_home) & ~ROOMLESS;
    atomicOr(&scratch[rooms_index(stack, u32(chunk))], rooms);
    return linked_rooms(address, onwards.x, rooms) | (linked_rooms(address, onwards.y, rooms) << 8u)
        | (linked_rooms(address, onwards.z, rooms) << 16u);
}

// A workgroup for each octant. A chunk depends only on those that are one step nearer, so a front
// of equal distance moves outwards, kept by height and depth.
@compute @workgroup_size(THREADS)
fn sweep(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let is_positive = (vec3(group.x) >> vec3(0u, 1u, 2u)) & vec3(1u);
    let signs = vec3<i32>(is_positive) * 2 - 1;
    let first = max(min(cull.swept_min * signs, cull.swept_max * signs), vec3(0));
    let size = max(cull.swept_min * signs, cull.swept_max * signs) - first + 1;
    let whole_size = cull.swept_max - cull.swept_min + 1;
    let front_words = u32(whole_size.y * whole_size.z);
    // From outside the terrain, all of its side is visible.
    let outside = select(vec3(0u), vec3(ALL_WHOLE) | vec3(FROM_VOID, 0u, FROM_VOID), first > vec3(0));
    let distances = select(0, size.x + size.y + size.z - 2, all(size > vec3(0)));

    for (var distance = 0; distance < distances; distance++) {
        let front = cull.fronts + (group.x * 2u + (u32(distance) & 1u)) * front_words;
        let former = cull.fronts + (group.x * 2u + (~u32(distance) & 1u)) * front_words;
        for (var index = thread; index < u32(size.y * size.z); index += THREADS) {
            let y = i32(index) / size.z;
            let z = i32(index) % size.z;
            let cell = vec3(distance - y - z, y, z);
            if cell.x >= 0 && cell.x < size.x {
                let indices = former + index - select(vec3(0u), vec3(0u, u32(size.z), 1u), cell > vec3(0));
                let inside = vec3(atomicLoad(&scratch[indices.x]), atomicLoad(&scratch[indices.y]), atomicLoad(&scratch[indices.z]));
                let before = select(outside, inside, cell > vec3(0));
                atomicStore(&scratch[front + index], visit((first + cell) * signs, before, vec3(0u, 2u, 4u) + is_positive));
            }
        }
        storageBarrier();
    }
}

// A chunk, and what is visible of it: a bit for each room, and one for each group that may face the camera.
struct Chunk {
    address: u32,
    offset: vec3<i32>,
    level: u32,
    first_part: u32,
    // Zero if it is out of view.
    parts: u32,
    rooms: u32,
    groups: u32,
    occlusion: u32,
}

fn chunk_count(node: u32) -> u32 {
    if node >= cull.nodes {
        return 0u;
    }
    return table[node_address(node) + 2u] & 0xffffffu;
}

fn chunk_at(node: u32, index: u32) -> Chunk {
    let record = node_address(node);
    let level = node_level(record);
    let address = record + HEADER_WORDS + index * select(COARSE_CHUNK_WORDS, CHUNK_WORDS, level == 0u);
    let across = node_offset(record);
    let offset = vec3(across.x, bitcast<i32>(table[address]) - cull.home.y, across.y);
    let is_skipped = cull.skips_dark != 0u && (table[address + 2u] & DARK_FLAG) != 0u;
    let is_swept = level == 0u && all(offset >= cull.swept_min) && all(offset <= cull.swept_max);
    let found = atomicLoad(&scratch[rooms_index(node, index)]);
    let low = low_corner(offset);
    let sides = select(vec3(0u), vec3(1u, 4u, 16u), low + vec3<f32>(cell_size(level)) * CHUNK_SIZE >= vec3(0.0))
        | select(vec3(0u), vec3(2u, 8u, 32u), low <= vec3(0.0));
    return Chunk(
        address,
        offset,
        level,
        record + table[address + 1u],
        select(0u, table[address + 2u] & 0xffffu, is_in_frustum(offset, level) && !is_skipped),
        select(ALL_ROOMS, found | ROOMLESS, is_swept),
        select(cull.facing_groups, sides.x | sides.y | sides.z | 0x40u, cull.facing_groups == FROM_EYE),
        found & ~ALL_ROOMS,
    );
}

// Read ahead of the loops over its spans: Mesa's software OpenGL loses what a loop's condition loads.
struct Part {
    batch: u32,
    origin: u32,
    // The bits of a record, where a `Draw` has them.
    record_bits: u32,
    first_span: u32,
    spans: u32,
}

fn part_at(address: u32) -> Part {
    return Part(table[address] & 0xffffu, table[address + 1u], table[address + 2u], address + 3u, table[address] >> 16u);
}

fn shows(span: u32, chunk: Chunk) -> bool {
    return ((span >> 24u) & chunk.rooms) != 0u && ((chunk.groups >> ((span >> 16u) & 7u)) & 1u) != 0u;
}

fn batch_entry(batch: u32) -> u32 {
    return cull.directory + cull.nodes * 2u + batch * 3u;
}

fn is_translucent(batch: u32) -> bool {
    return table[batch_entry(batch) + 2u] != 0u;
}

// For each size, the clusters that cover a part's visible spans. Each starts at the first visible
// quad that is left, so there are never more than would cover the whole part.
fn count_clusters(part: Part, chunk: Chunk) -> vec3<u32> {
    var counts = vec3(0u);
    var covered = vec3(0u);
    var end = 0u;
    for (var index = 0u; index < part.spans; index++) {
        let span = table[part.first_span + index];
        let start = max(vec3(end), covered);
        end += span & 0xffffu;
        if shows(span, chunk) {
            let added = (max(vec3(end), start) - start + CLUSTER_QUADS - 1u) / CLUSTER_QUADS;
            counts += added;
            covered = start + added * CLUSTER_QUADS;
        }
    }
    return counts;
}

// Writes those clusters from `first_draw` on, each ending with its last visible quad.
fn list_clusters(part: Part, chunk: Chunk, size: u32, first_draw: u32, place: vec3<u32>) {
    var next_draw = first_draw;
    var first_quad = 0u;
    var covered = 0u;
    var end = 0u;
    for (var index = 0u; index < part.spans; index++) {
        let span = table[part.first_span + index];
        var start = end;
        end += span & 0xffffu;
        for (; shows(span, chunk) && start < end; start = covered) {
            if start >= covered {
                first_quad = start;
                covered = start + size;
                next_draw++;
            }
            let quads = min(end, covered) - first_quad;
            draws[next_draw - 1u] = vec4(place.xy, part.record_bits | first_quad | (quads << 24u), part.origin | place.z);
        }
    }
}

// Three words. First they count the clusters of each size. Then they hold the next free draw, and
// the index of the size that was chosen.
fn bucket(batch: u32, distance: u32) -> u32 {
    return cull.buckets + (batch * (cull.occluder_distances + cull.distances) + distance) * 3u;
}

fn load_bucket(at: u32) -> vec3<u32> {
    return vec3(atomicLoad(&scratch[at]), atomicLoad(&scratch[at + 1u]), atomicLoad(&scratch[at + 2u]));
}

fn distance_of(offset: vec3<i32>, level: u32) -> u32 {
    let steps = min(u32(dot(abs(offset + cell_size(level) / 2 - cull.nearest), vec3(1))), 0xffffu);
    return select(cull.distances - COARSE_DISTANCES + firstLeadingBit((steps * steps) | 1u), steps, level == 0u);
}

// One thread takes all parts of a chunk, so translucent ones keep their order.
fn each_part(chunk: Chunk, is_listing: bool) {
    let distance = distance_of(chunk.offset, chunk.level);
    let placed = bitcast<vec3<u32>>(chunk.offset + cull.shift) & vec3(0xffffu);
    let place = vec3(placed.x | (placed.y << 16u), placed.z | (table[chunk.address + 2u] & 0x7fff0000u), chunk.level << 24u);
    var next_part = chunk.first_part;
    for (var left = select(chunk.parts, 0u, (chunk.occlusion & OCCLUDED) != 0u); left > 0u; left--) {
        let part = part_at(next_part);
        next_part = part.first_span + part.spans;
        let occlusion = select(chunk.occlusion, 0u, is_translucent(part.batch));
        let counts = count_clusters(part, chunk) * u32(occlusion != DRAWN);
        let at = bucket(part.batch, distance + select(cull.occluder_distances, 0u, occlusion == OCCLUDER));
        if counts.x != 0u && is_listing {
            let choice = atomicLoad(&scratch[at + 1u]);
            list_clusters(part, chunk, CLUSTER_QUADS.x << choice, atomicAdd(&scratch[at], counts[choice]), place);
        } else if counts.x != 0u {
            atomicAdd(&scratch[at], counts.x);
            atomicAdd(&scratch[at + 1u], counts.y);
            atomicAdd(&scratch[at + 2u], counts.z);
        }
    }
}

fn each_chunk(thread: u32, is_listing: bool) {
    let node = thread / THREADS_A_NODE;
    let chunks = chunk_count(node);
    for (var index = thread % THREADS_A_NODE; index < chunks; index += THREADS_A_NODE) {
        each_part(chunk_at(node, index), is_listing);
    }
}

@compute @workgroup_size(THREADS)
fn count(@builtin(global_invocation_id) id: vec3<u32>) {
    each_chunk(id.x, false);
}

// Gives each batch the smallest clusters that its share of the list holds, and each distance its
// place: from near to far, or for translucent quads the other way.
@compute @workgroup_size(THREADS)
fn scan(@builtin(global_invocation_id) id: vec3<u32>) {
    let batch = id.x;
    if batch >= cull.batches {
        return;
    }
    let entry = batch_entry(batch);
    let distances = cull.occluder_distances + cull.distances;
    var totals = vec3(0u);
    var occluders = vec3(0u);
    for (var distance = 0u; distance < distances; distance++) {
        totals += load_bucket(bucket(batch, distance));
        occluders = select(occluders, totals, distance < cull.occluder_distances);
    }
    let choice = u32(totals.x > table[entry + 1u]) + u32(totals.y > table[entry + 1u]);
    var next_draw = cull.batches * COMMAND_ELEMENTS + table[entry];
    for (var step = 0u; step < distances; step++) {
        let at = bucket(batch, select(step, distances - 1u - step, is_translucent(batch)));
        let clusters = atomicLoad(&scratch[at + choice]);
        atomicStore(&scratch[at], next_draw);
        atomicStore(&scratch[at + 1u], choice);
        next_draw += clusters;
    }
    let indices = 6u * (CLUSTER_QUADS.x << choice);
    let command = batch * COMMAND_ELEMENTS;
    draws[command] = vec4(indices, totals[choice], 0u, 0u);
    draws[command + 1u] = vec4(0u);
    draws[command + 2u] = vec4(indices, occluders[choice], 0u, 0u);
    draws[command + 3u] = vec4(0u);
}

@compute @workgroup_size(THREADS)
fn list(@builtin(global_invocation_id) id: vec3<u32>) {
    each_chunk(id.x, true);
}
