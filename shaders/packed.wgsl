// Expands the records of `mesh/packed.rs` into the corners that `IndexedVertex::of` would store.

@group(2) @binding(0) var<storage> page: array<u32>;

// The directions whose width and height turn clockwise: east, up and north.
const MIRRORED_SIDES = 0x1au;

@vertex
fn quad_vertex(draw: Draw, @builtin(vertex_index) drawn_index: u32) -> Fragment {
    // The rest of a cluster collapses into its first corner. A count of zero wraps round to no limit.
    let vertex_index = select(drawn_index, 0u, (drawn_index >> 2u) > (draw.addresses.x >> 24u) - 1u);
    let record = page[bits(draw.addresses.x, 0u, 24u) + (vertex_index >> 2u)];
    // Zero for a quad that is no tile, which then is not mirrored either.
    let side = bits(record, 15u, 3u);
    let turned = vertex_index + bits(record, 18u, 1u);
    let index = select(turned, 0u - turned, bits(MIRRORED_SIDES, side, 1u) != 0u) & 3u;

    let tables = bits(draw.addresses.y, 0u, 24u);
    let entry_address = tables + (record >> 20u);
    let entry = page[entry_address];
    var size: vec2<u32>;
    var shading: u32;
    if bits(record, 19u, 1u) != 0u {
        let rest = page[entry_address + 1u];
        size = vec2(bits(rest, 24u, 4u), rest >> 28u) + 1u;
        shading = bits(select(entry, rest, index >= 2u), (index & 1u) * 12u, 12u);
    } else {
        let light = bits(entry, 16u, 5u) + bits(entry, index * 4u, 2u);
        size = vec2(bits(entry, 22u, 1u), bits(entry, 23u, 1u)) + 1u;
        shading = (light << (bits(entry, 21u, 1u) * 5u)) | (bits(entry, index * 4u + 2u, 2u) << 10u);
    }

    let material_address = tables - 3u * (1u + (entry >> 24u));
    let ids = page[material_address] | side;
    let tint = page[material_address + 1u];
    var point = (vec3(record) >> vec3(0u, 5u, 10u)) & vec3(31u);
    if (ids & TILE_FLAG) != 0u {
        let axes = axes_of(side);
        let reach = unit_corner(index) * size;
        point += axes.normal * (side & 1u) + axes.across * reach.x + axes.up * reach.y;
    }
    let drop = bits(page[material_address + 2u], index * 8u, 8u);
    let seals_cracks = (any(size != vec2(1u)) || (draw.addresses.y >> 24u) != 0u) && bits(tint, 25u, 1u) == 0u;
    return terrain_vertex(Corner(point, index, shading, ids, bits(tint, 0u, 25u), drop, seals_cracks), draw);
}
