//! Times our mesher beside its peers on the same chunks, on one thread.
//!
//! The chunks come from the Minecraft world that `VOXLEAN_BENCH_WORLD` names, or else from the
//! generated one, from the X of `VOXLEAN_BENCH_X` on. In the peers' job every block is an opaque cube of its own material. Each peer is
//! handed its chunks ready in the dense, padded array that it likes, while ours starts from the
//! compressed sections of a world. The last line is JSON: our times over that of
//! `binary_greedy_quads_ao_safe`.

use std::{
    collections::{BTreeSet, HashMap},
    hint::black_box,
    time::Instant,
};

use block_mesh::{
    GreedyQuadsBuffer, MergeVoxel, QuadBuffer, RIGHT_HANDED_Y_UP_CONFIG, Voxel, VoxelVisibility,
    ndshape::ConstShape3u32,
};
use block_mesh_bgm::{BinaryGreedyQuadsBuffer, binary_greedy_quads, binary_greedy_quads_ao_safe};
use voxlean::{
    BlockId, Blocks, ChunkPos, Generator, MeshOptions, Mesher, MinecraftWorld, PackedMesh, World,
};

const SIDE: usize = 32;
const PADDED: u32 = SIDE as u32 + 2;
const SHAPE: ConstShape3u32<PADDED, PADDED, PADDED> = ConstShape3u32;
/// Contestants take turns, and each one's fastest round counts.
const ROUNDS: usize = 25;

/// Zero is air.
#[derive(Clone, Copy)]
struct Material(u16);

impl Voxel for Material {
    fn get_visibility(&self) -> VoxelVisibility {
        if self.0 == 0 { VoxelVisibility::Empty } else { VoxelVisibility::Opaque }
    }
}

impl MergeVoxel for Material {
    type MergeValue = u16;

    fn merge_value(&self) -> u16 {
        self.0
    }
}

struct Chunk {
    position: ChunkPos,
    /// X runs fastest, then Y.
    materials: Vec<Material>,
    /// Z runs fastest, then X.
    numbers: Vec<u16>,
}

struct Contestant<'a> {
    name: &'static str,
    /// Returns the number of quads.
    mesh: Box<dyn FnMut(&Chunk) -> usize + 'a>,
    quads: usize,
    seconds: f64,
}

fn contestant<'a>(name: &'static str, mesh: impl FnMut(&Chunk) -> usize + 'a) -> Contestant<'a> {
    Contestant { name, mesh: Box::new(mesh), quads: 0, seconds: f64::INFINITY }
}

fn open(blocks: Blocks) -> voxlean::Result<World> {
    Ok(match std::env::var_os("VOXLEAN_BENCH_WORLD") {
        Some(path) => World::new(blocks, MinecraftWorld::open(path)?),
        None => World::new(blocks.clone(), Generator::new(&blocks, 0)),
    })
}

/// The chunks that have a face, checking that the peers are given exactly our faces.
fn chunks(cubes: &World) -> voxlean::Result<Vec<Chunk>> {
    let east = std::env::var("VOXLEAN_BENCH_X").map_or(0, |x| x.parse().expect("a whole number"));
    let generated =
        |n: i32| ChunkPos::containing([east + n % 8 * 32, n / 64 * 32 - 32, n / 8 % 8 * 32]);
    let positions = cubes.chunks().unwrap_or_else(|_| (0..512).map(generated).collect());
    let mut names = HashMap::new();
    let mut materials: HashMap<BlockId, u16> = HashMap::new();
    let mut mesher = Mesher::default();
    let mut chunks = Vec::new();
    for position in positions {
        let faces = mesher.mesh(cubes, position)?.face_count();
        let mut cell = |index: u32, axes: [u32; 3]| {
            let offset = axes.map(|axis| (index / PADDED.pow(axis) % PADDED) as i32 - 1);
            let block =
                cubes.block(std::array::from_fn(|axis| position.min_block()[axis] + offset[axis]));
            *materials.entry(block.expect("meshing loaded it")).or_insert_with_key(|&block| {
                let next = names.len() as u16 + 1;
                if cubes.blocks().is_air(block) {
                    0
                } else {
                    *names.entry(cubes.blocks().name(block)).or_insert(next)
                }
            })
        };
        let materials: Vec<_> =
            (0..PADDED.pow(3)).map(|index| Material(cell(index, [0, 1, 2]))).collect();
        let numbers = (0..PADDED.pow(3)).map(|index| cell(index, [1, 2, 0])).collect();
        let mut output = BinaryGreedyQuadsBuffer::new();
        binary_greedy_quads(
            &materials,
            &SHAPE,
            [0; 3],
            [PADDED - 1; 3],
            &RIGHT_HANDED_Y_UP_CONFIG.faces,
            &mut output,
        );
        assert_eq!(area(&output.quads), faces, "the peer has another job in {position:?}");
        if faces > 0 {
            chunks.push(Chunk { position, materials, numbers });
        }
    }
    Ok(chunks)
}

fn area(quads: &QuadBuffer) -> u32 {
    quads.groups.iter().flatten().map(|quad| quad.width * quad.height).sum()
}

fn main() -> voxlean::Result<()> {
    // A table that knows no block makes each an opaque cube.
    let (cubes, vanilla) = (open(Blocks::new())?, open(Blocks::vanilla())?);
    let chunks = chunks(&cubes)?;
    let (faces, max) = (&RIGHT_HANDED_Y_UP_CONFIG.faces, [PADDED - 1; 3]);

    let mut unlit = MeshOptions::default();
    unlit.light = false;
    let (mut unlit_mesher, mut full_mesher, mut packed) =
        (Mesher::new(unlit), Mesher::default(), PackedMesh::default());
    let [mut ao_safe, mut plain] = [(); 2].map(|()| BinaryGreedyQuadsBuffer::new());
    let mut greedy = GreedyQuadsBuffer::new(PADDED.pow(3) as usize);
    let mut binary = binary_greedy_meshing::Mesher::<SIDE>::new();
    let mut contestants = [
        contestant("block-mesh-bgm, AO-safe", |chunk| {
            binary_greedy_quads_ao_safe(&chunk.materials, &SHAPE, [0; 3], max, faces, &mut ao_safe);
            ao_safe.quads.num_quads()
        }),
        contestant("voxlean, the same work", |chunk| {
            unlit_mesher.mesh(&cubes, chunk.position).expect("it is loaded").quad_count() as usize
        }),
        contestant("voxlean, lit and packed", |chunk| {
            let mesh = full_mesher
                .mesh(&vanilla, chunk.position)
                .expect("files and generators never say not yet");
            packed.encode(mesh);
            black_box(&packed);
            mesh.quad_count() as usize
        }),
        contestant("block-mesh-bgm", |chunk| {
            binary_greedy_quads(&chunk.materials, &SHAPE, [0; 3], max, faces, &mut plain);
            plain.quads.num_quads()
        }),
        contestant("binary-greedy-meshing", |chunk| {
            binary.clear();
            binary.mesh(&chunk.numbers, &BTreeSet::new());
            binary.quads.iter().map(Vec::len).sum()
        }),
        contestant("block-mesh, greedy", |chunk| {
            block_mesh::greedy_quads(&chunk.materials, &SHAPE, [0; 3], max, faces, &mut greedy);
            greedy.quads.num_quads()
        }),
    ];

    for _ in 0..ROUNDS {
        for contestant in &mut contestants {
            let start = Instant::now();
            contestant.quads =
                chunks.iter().map(|chunk| black_box((contestant.mesh)(black_box(chunk)))).sum();
            contestant.seconds = contestant.seconds.min(start.elapsed().as_secs_f64());
        }
    }
    let [peer, same_work, full, ..] = &contestants;
    println!(
        "{} chunks\n{:<26}{:>12}{:>8}{:>10}",
        chunks.len(),
        "",
        "µs a chunk",
        "ratio",
        "quads"
    );
    for Contestant { name, quads, seconds, .. } in &contestants {
        let micros = seconds * 1e6 / chunks.len() as f64;
        println!("{name:<26}{micros:>12.1}{:>8.2}{quads:>10}", seconds / peer.seconds);
    }
    let ratios = serde_json::json!({
        "same_work": same_work.seconds / peer.seconds,
        "full": full.seconds / peer.seconds,
        "same_work_quads": same_work.quads as f64 / peer.quads as f64,
    });
    println!("{ratios}");
    Ok(())
}
