//! The mesher and the atlas without a GPU, filling another engine's buffers. In place of that engine
//! it writes `mesher.obj`, `mesher.mtl` and `mesher.png`: `cargo run --example mesher`

use std::{error::Error, fmt::Write, fs};

use voxlean::{Atlas, AtlasOptions, Blocks, ChunkPos, Generator, Mesher, Stage, Vertex, World};

/// What any engine can draw: one texture, and coordinates from 0 to 1 on it.
struct EngineVertex {
    position: [f32; 3],
    uv: [f32; 2],
    color: [f32; 3],
}

impl From<Vertex> for EngineVertex {
    fn from(vertex: Vertex) -> Self {
        let level = vertex.sky_light.max(vertex.block_light) / 15.0;
        let light = (0.2 + 0.8 * level) * (1.0 - 0.17 * f32::from(vertex.occlusion));
        let color = vertex.tint.map(|channel| f32::from(channel) / 255.0 * light);
        Self { position: vertex.position, uv: vertex.uv, color }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let blocks = Blocks::vanilla();
    let generator = Generator::new(&blocks, 7);
    let chunk = ChunkPos::containing(generator.spawn());
    let world = World::new(blocks.clone(), generator);

    // Mesh first: the atlas holds only the sprites that meshes have used.
    let mut mesher = Mesher::default();
    let mesh = mesher.mesh(&world, chunk)?;
    let atlas = Atlas::pack(&blocks.sprites(), AtlasOptions::default())?;
    assert_eq!(atlas.page_count(), 1, "an engine needs a material for each page");

    // An engine draws each stage with its own blending. Here they share the buffers.
    let (mut vertices, mut indices) = (Vec::<EngineVertex>::new(), Vec::<u32>::new());
    for stage in [Stage::Solid, Stage::Cutout, Stage::Translucent] {
        for (_page, corners) in mesh.quads(stage).flat_map(|quad| atlas.place(quad)) {
            let first = vertices.len() as u32;
            indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
            vertices.extend(corners.map(EngineVertex::from));
        }
    }
    println!("{} vertices and {} triangles", vertices.len(), indices.len() / 3);

    fs::write("mesher.png", atlas.page(0, 0).ok_or("the atlas has no page")?.to_png()?)?;
    fs::write("mesher.mtl", "newmtl blocks\nmap_Kd mesher.png\n")?;
    Ok(fs::write("mesher.obj", wavefront(&vertices, &indices)?)?)
}

/// The format counts vertices from 1, and V from the bottom.
fn wavefront(vertices: &[EngineVertex], indices: &[u32]) -> Result<String, std::fmt::Error> {
    let mut text = String::from("mtllib mesher.mtl\nusemtl blocks\n");
    for EngineVertex { position: [x, y, z], uv: [u, v], color: [r, g, b] } in vertices {
        writeln!(text, "v {x} {y} {z} {r} {g} {b}\nvt {u} {}", 1.0 - v)?;
    }
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| index + 1);
        writeln!(text, "f {a}/{a} {b}/{b} {c}/{c}")?;
    }
    Ok(text)
}
