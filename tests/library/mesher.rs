//! The mesher against its oracle, and the sizes of its encodings.

use glam::Vec3;
use proptest::prelude::*;
use voxlean::{
    BlockId, ChunkPos, IndexedMesh, Light, LightLevels, MeshOptions, Mesher, Section, SectionPos,
    Stage, Vertex, World,
};

use crate::{
    oracle::{self, Palette},
    support::{Random, built, points, seeded},
};

fn unmerged() -> MeshOptions {
    let mut options = MeshOptions::default();
    options.merge = false;
    options
}

fn assert_matches_oracle(world: &World, palette: &Palette, chunk: ChunkPos) {
    let expected = oracle::faces(world, palette, chunk);
    for options in [MeshOptions::default(), unmerged()] {
        let mut mesher = Mesher::new(options);
        // What a mesher keeps from one chunk must not show in the next.
        mesher
            .mesh(world, ChunkPos::containing(chunk.min_block().map(|corner| corner - 1)))
            .unwrap();
        let mesh = mesher.mesh(world, chunk).unwrap();
        let actual = oracle::faces_of(mesh, chunk);
        assert_eq!(mesh.face_count() as usize, expected.len());
        assert_eq!(actual.len(), expected.len());
        expected
            .iter()
            .for_each(|(place, face)| assert_eq!(actual.get(place), Some(face), "at {place:?}"));
    }
}

/// Fills the 4³ sections around the chunk whose lowest block is `origin`.
fn fill(
    palette: &Palette,
    origin: [i32; 3],
    mut section: impl FnMut() -> Option<Section>,
) -> World {
    let mut world = World::empty(palette.blocks.clone());
    for offset in points([-1; 3], [2; 3]) {
        let [x, y, z] = std::array::from_fn(|axis| origin[axis] / 16 + offset[axis]);
        if let Some(section) = section() {
            world.insert_section(SectionPos::new(x, y, z), section).unwrap();
        }
    }
    world
}

/// From solid to noise, with lumps of every size between, so that merging has something to do.
fn random_section(random: &mut Random, palette: &Palette) -> Option<Section> {
    let lumpy = |values: usize, rarity: usize, random: &mut Random| {
        let shift = [(); 3].map(|()| random.below(5));
        let draws: Vec<usize> = (0..4096)
            .map(|_| if random.below(rarity) == 0 { random.below(values) } else { 0 })
            .collect();
        move |cell: [u8; 3]| {
            draws[(0..3)
                .fold(0, |index, axis| index * 16 + (usize::from(cell[axis]) >> shift[axis]))]
        }
    };
    let [background, rarity] = [random.below(2), random.pick(&[1, 3, 20])];
    let block = lumpy(palette.ids.len(), rarity, random);
    let [sky, glow] = [(); 2].map(|()| lumpy(16, rarity, random));
    let light = Light::new(
        LightLevels::from_fn(|cell| 15 - sky(cell) as u8),
        LightLevels::from_fn(|cell| glow(cell) as u8),
    );
    let section =
        Section::from_fn(|cell| palette.ids[(block(cell) + background) % palette.ids.len()]);
    (random.below(8) > 0).then(|| section.with_light(light))
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn random_chunks_have_the_oracle_s_faces_and_shading(
        seed: u64,
        opaque_kinds in prop::sample::select(vec![1, 3, 20, 400]),
        origin in prop::sample::select(vec![[0, 0, 0], [-32, -64, 96], [29_999_968, 32, -30_000_000]]),
    ) {
        let (palette, mut random) = (Palette::new(opaque_kinds), Random::new(seed));
        let world = fill(&palette, origin, || random_section(&mut random, &palette));
        assert_matches_oracle(&world, &palette, ChunkPos::containing(origin));
    }
}

#[test]
fn a_checkerboard_has_the_oracle_s_faces_and_survives_16_bit_indices() {
    let palette = Palette::new(1);
    let checkers = Section::from_fn(|[x, y, z]| palette.ids[usize::from((x + y + z) % 2)])
        .with_light(Light::OPEN_SKY);
    let (world, chunk) =
        (fill(&palette, [0; 3], || Some(checkers.clone())), ChunkPos::containing([0; 3]));
    assert_matches_oracle(&world, &palette, chunk);

    let (mut mesher, mut indexed) = (Mesher::default(), IndexedMesh::default());
    let mesh = mesher.mesh(&world, chunk).unwrap();
    assert_eq!(mesh.quad_count(), 16_384 * 6);
    indexed.encode(mesh);
    let vertices: Vec<Vertex> = indexed.vertices().collect();
    let triangles = mesh.quads(Stage::Solid).flat_map(|[a, b, c, d]| [a, b, c, c, d, a]);
    assert!(indexed.indices(Stage::Solid).map(|index| vertices[index as usize]).eq(triangles));
}

#[test]
fn a_chunk_of_leaves_has_a_face_on_every_side_of_every_cell() {
    let world = built(&[([0; 3], [31; 3], "oak_leaves")]);
    for options in [MeshOptions::default(), unmerged()] {
        let mut mesher = Mesher::new(options);
        let mesh = mesher.mesh(&world, ChunkPos::containing([0; 3])).unwrap();
        let area = |quad: [Vertex; 4]| {
            let [a, b, _, d] = quad.map(|vertex| Vec3::from(vertex.position));
            (b - a).cross(d - a).length() as u32
        };
        assert_eq!([mesh.face_count(), mesh.quads(Stage::Cutout).map(area).sum()], [6 << 15; 2]);
    }
}

#[test]
fn a_flat_patch_of_grass_goes_from_1024_vertices_to_289_to_4() {
    let world = built(&[([0, 0, 0], [15, 0, 15], "grass_block")]);
    let is_on_top = |vertex: &Vertex| vertex.normal == [0.0, 1.0, 0.0];
    let count = |options| {
        let (mut mesher, mut indexed) = (Mesher::new(options), IndexedMesh::default());
        let mesh = mesher.mesh(&world, ChunkPos::containing([0; 3])).unwrap();
        indexed.encode(mesh);
        (
            mesh.quads(Stage::Solid).flatten().filter(is_on_top).count(),
            indexed.vertices().filter(is_on_top).count(),
        )
    };
    assert_eq!(count(unmerged()), (1024, 289));
    assert_eq!(count(MeshOptions::default()), (4, 4));
}

#[test]
fn a_quad_splits_the_same_way_whichever_corner_is_dark() {
    for [x, z] in [[4, 4], [4, 6], [6, 4], [6, 6]] {
        let world = built(&[([5, 0, 5], [5, 0, 5], "stone"), ([x, 1, z], [x, 1, z], "dirt")]);
        let mut mesher = Mesher::default();
        let mut quads =
            mesher.mesh(&world, ChunkPos::containing([0; 3])).unwrap().quads(Stage::Solid);
        let top =
            quads.find(|quad| quad[0].normal[1] == 1.0 && quad[0].position[1] == 1.0).unwrap();
        assert_eq!(
            [top[0].occlusion + top[2].occlusion, top[1].occlusion + top[3].occlusion],
            [0, 1]
        );
    }
}

#[test]
fn blocks_hide_what_they_cover_and_no_more() {
    let area_facing_up = |above: &str| {
        let world = built(&[([1, 0, 1], [1, 0, 1], "stone"), ([1, 1, 1], [1, 1, 1], above)]);
        let mut mesher = Mesher::default();
        let quads = mesher.mesh(&world, ChunkPos::containing([0; 3])).unwrap().quads(Stage::Solid);
        let on_stone = quads.filter(|quad| quad[0].normal[1] == 1.0 && quad[0].position[1] == 1.0);
        on_stone
            .map(|quad| quad.map(|vertex| Vec3::from(vertex.position)))
            .map(|[a, b, c, _]| (b - a).cross(c - b).length())
            .sum::<f32>()
    };
    assert_eq!(["oak_slab[type=bottom]", "snow", "dirt"].map(area_facing_up), [0.0; 3]);
    assert_eq!(
        ["oak_slab[type=top]", "glass", "oak_leaves", "water"].map(area_facing_up),
        [1.0; 4]
    );
}

#[test]
fn an_id_from_a_larger_table_is_air() {
    let foreign: BlockId = *Palette::new(50).ids.last().unwrap();
    let mut world = World::empty(voxlean::Blocks::new());
    world.edit(|edit| edit.set([0; 3], foreign)).unwrap();
    assert_eq!(
        Mesher::default().mesh(&world, ChunkPos::containing([0; 3])).unwrap().quad_count(),
        0
    );
}
