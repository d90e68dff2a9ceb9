// Reads the vertices of `mesh/indexed.rs`.

@group(2) @binding(0) var attribute_table: texture_2d<u32>;

const ATTRIBUTES_A_ROW = 32u;
const LATTICE = 33u;

@vertex
fn quad_vertex(draw: Draw, @location(2) word: u32) -> Fragment {
    let number = word >> 21u;
    let stored = textureLoad(attribute_table, vec2(number % ATTRIBUTES_A_ROW, draw.addresses.x + number / ATTRIBUTES_A_ROW), 0);
    let point = bits(word, 0u, 16u);
    let corner = Corner(
        vec3(point % LATTICE, point / LATTICE % LATTICE, point / (LATTICE * LATTICE)),
        bits(word, 19u, 2u),
        stored.z,
        stored.x | bits(word, 16u, 3u),
        bits(stored.y, 0u, 25u),
        stored.w,
        bits(stored.y, 25u, 1u) != 0u,
    );
    return terrain_vertex(corner, draw);
}
