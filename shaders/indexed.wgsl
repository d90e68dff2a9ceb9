// Reads the vertices of `mesh/indexed.rs`.

@vertex
fn quad_vertex(draw: Draw, @location(2) words: vec3<u32>) -> Fragment {
    let corner = Corner(
        (vec3(words.x) >> vec3(0u, 6u, 12u)) & vec3(63u),
        words.x >> 30u,
        bits(words.x, 18u, 12u),
        words.y,
        bits(words.z, 0u, 25u),
        words.z >> 26u,
        bits(words.z, 25u, 1u) != 0u,
    );
    return terrain_vertex(corner, draw);
}
