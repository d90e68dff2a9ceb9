// Expands the records of `mesh/packed.rs` into the corners that `IndexedVertex::of` would store.

@group(2) @binding(0) var<storage> page: array<u32>;

// The directions whose width and height turn clockwise: east, up and north.
const MIRRORED_SIDES = 0x1au;

@vertex
fn vertex(draw: Draw, @builtin(vertex_index) vertex_index: u32) -> Fragment {
    let record = page[draw.addresses.x + (vertex_index >> 2u)];
    let entry_address = draw.addresses.y + (record >> 20u) * 2u;
    let entry = vec2(page[entry_address], page[entry_address + 1u]);
    let look_address = draw.addresses.y - 3u * (1u + (bits(entry.x, 29u, 2u) << 8u | entry.y >> 24u));
    let ids = page[look_address];
    let tint = page[look_address + 1u];

    let size = vec2(bits(record, 15u, 5u), bits(entry.x, 24u, 5u)) + 1u;
    var index = (vertex_index + (entry.x >> 31u)) & 3u;
    var point = vec3(record) >> vec3(0u, 5u, 10u) & vec3(31u);
    if (ids & TILE_FLAG) != 0u {
        let side = ids & 7u;
        index = select(index, (4u - index) & 3u, bits(MIRRORED_SIDES, side, 1u) != 0u);
        let axes = axes_of(side);
        let reach = unit_corner(index) * size;
        point += axes.normal * (side & 1u) + axes.across * reach.x + axes.up * reach.y;
    }
    let corner = Corner(
        point,
        index,
        bits(select(entry.x, entry.y, index >= 2u), (index & 1u) * 12u, 12u),
        ids,
        bits(tint, 0u, 25u),
        bits(page[look_address + 2u], index * 8u, 8u),
        any(size != vec2(1u)) && bits(tint, 25u, 1u) == 0u,
    );
    return terrain_vertex(corner, draw);
}
