// Vertex pulling: expands the records of `mesh/packed.rs` into the corners that `mesh/indexed.rs` stores.

@group(2) @binding(0) var<storage> page: array<u32>;

// The directions whose width and height turn clockwise: east, up and north.
const MIRRORED_SIDES = 0x1au;
const LONG_ENTRY = 31u;

struct Record {
    cell: vec3<u32>,
    // Zero for a quad that is no tile, which then is not mirrored either.
    side: u32,
    entry_address: u32,
}

fn read_record(quad: u32, origin: u32, size: u32) -> Record {
    let block = origin + (quad >> 5u) * (2u + size);
    let guide = page[block + bits(quad, 4u, 1u)];
    let layer_byte = (guide >> 16u) + countOneBits(guide << (31u - (quad & 15u)));
    let layer = page[origin + (layer_byte >> 2u)] >> ((layer_byte & 3u) * 8u);

    let first_bit = (quad & 31u) * size;
    let address = block + 2u + (first_bit >> 5u);
    let shift = first_bit & 31u;
    let record = bits((page[address] >> shift) | ((page[address + 1u] << 1u) << (31u - shift)), 0u, size);
    return Record(vec3(record, layer, record >> 5u) & vec3(31u), bits(layer, 5u, 3u), origin - (record >> 10u));
}

@vertex
fn quad_vertex(draw: Draw, @builtin(vertex_index) drawn_index: u32) -> Fragment {
    // The rest of a cluster collapses into its first corner. A count of zero wraps round to no limit.
    let vertex_index = select(drawn_index, 0u, (drawn_index >> 2u) > (draw.addresses.x >> 24u) - 1u);
    let origin = bits(draw.addresses.y, 0u, 24u);
    let quad = bits(draw.addresses.x, 0u, 16u) + (vertex_index >> 2u);
    let record = read_record(quad, origin, bits(draw.addresses.x, 16u, 8u));
    let entry = page[record.entry_address];
    let turned = vertex_index + bits(entry, 22u, 1u);
    let index = select(turned, 0u - turned, bits(MIRRORED_SIDES, record.side, 1u) != 0u) & 3u;
    let unit = unit_corner(index);

    let is_merged = bits(entry, 23u, 1u) != 0u;
    let size = select(vec2(0u), vec2(bits(entry, 4u, 4u), bits(entry, 12u, 4u)), is_merged) + 1u;
    let stored_corner = select(index, select(unit.x, unit.y, size.x > 1u) * 2u, is_merged);
    let nibble = bits(entry, stored_corner * 4u, 4u);
    var light = (bits(entry, 16u, 5u) + (nibble & 3u)) << (bits(entry, 21u, 1u) * 5u);
    if bits(entry, 16u, 5u) == LONG_ENTRY {
        let levels = page[record.entry_address + 1u] >> (stored_corner * 8u);
        light = ((levels & 15u) << 1u) | (nibble & 1u) | ((levels & 0xf0u) << 2u) | ((nibble & 2u) << 4u);
    }
    let shading = light | ((nibble >> 2u) << 10u);

    let material_address = origin - 3u * (1u + (entry >> 24u));
    let ids = page[material_address] | record.side;
    let tint = page[material_address + 1u];
    var point = record.cell;
    if (ids & TILE_FLAG) != 0u {
        let axes = axes_of(record.side);
        let reach = unit * size;
        point += axes.normal * (record.side & 1u) + axes.across * reach.x + axes.up * reach.y;
    }
    let drop = bits(page[material_address + 2u], index * 8u, 8u);
    let seals_cracks = (is_merged || (draw.addresses.y >> 24u) != 0u) && bits(tint, 25u, 1u) == 0u;
    return terrain_vertex(Corner(point, index, shading, ids, bits(tint, 0u, 25u), drop, seals_cracks), draw);
}
