//! Worlds as binary glTF.

use std::collections::{BTreeSet, HashSet};

use glam::{DVec3, IVec3};
use proptest::prelude::*;
use serde_json::json;
use voxlean::{
    Block, BlockId, Blocks, ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Direction, Error,
    GlbOptions, Section, SourceError, Supply, Tint, World,
};

use crate::{
    glb::{Glb, Triangle, linear, srgb},
    pack::{self, BLUE, Draft, GREEN, RED},
    support::{Random, built, generated, image, painted, points, seeded, state},
};

fn area(triangles: &[Triangle]) -> f64 {
    triangles.iter().map(|triangle| triangle.area_vector().length()).sum()
}

fn filled_with(block: Block, from: [i32; 3], to: [i32; 3]) -> World {
    let mut world = World::empty(Blocks::new());
    let block = world.blocks().define(block);
    world.edit(|edit| edit.fill(from, to, block)).unwrap();
    world
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Around a corner where eight meshes meet.
    #[test]
    fn the_area_is_that_of_the_visible_faces(seed: u64, middle in prop::sample::select(vec![0, -29_999_872, (1 << 30) - 128])) {
        let (mut world, mut random) = (World::empty(Blocks::new()), Random::new(seed));
        let kinds = [state(&world, "test:a"), state(&world, "test:b"), BlockId::AIR];
        for block in kinds.repeat(3) {
            let [from, to] = [(); 2].map(|()| random.point(middle - 12, middle + 12));
            world.edit(|edit| edit.fill(from, to, block)).unwrap();
        }
        let cells = points([middle - 12; 3], [middle + 12; 3]).filter(|&at| world.block(at) != Some(BlockId::AIR));
        let cells: HashSet<IVec3> = cells.map(IVec3::from).collect();
        let sides = cells.iter().flat_map(|cell| Direction::ALL.map(|side| cell + IVec3::from(side.normal())));
        let faces = sides.filter(|beside| !cells.contains(beside)).count();

        let triangles = Glb::of(&world).triangles();
        prop_assert_eq!(area(&triangles), faces as f64);
        for triangle in triangles {
            let normal = triangle.normal.as_dvec3();
            prop_assert!(triangle.area_vector().normalize().abs_diff_eq(normal, 1e-9));
            let centre = triangle.corners.iter().sum::<DVec3>() / 3.0;
            let is_filled = |depth: f64| cells.contains(&(centre + normal * depth).floor().as_ivec3());
            prop_assert!(is_filled(-0.5) && !is_filled(0.5));
        }
    }
}

#[test]
fn more_vertices_than_16_bits_can_index_are_split() {
    let mut world = World::empty(Blocks::new());
    let block = state(&world, "test:a");
    let apart = points([0; 3], [15; 3]).map(|at| at.map(|coordinate| coordinate * 3));
    world.edit(|edit| apart.for_each(|at| edit.set(at, block))).unwrap();
    let glb = Glb::of(&world);
    assert_eq!(glb.json["meshes"][0]["primitives"].as_array().unwrap().len(), 2);
    assert_eq!(area(&glb.triangles()), 4096.0 * 6.0);
}

#[test]
fn a_model_far_from_the_origin_keeps_its_shape() {
    let corners = |at: i32| {
        let triangles = Glb::of(&built(&[([at; 3], [at; 3], "torch")])).triangles();
        let corners = triangles.into_iter().flat_map(|triangle| triangle.corners);
        Vec::from_iter(corners.map(|corner| corner - f64::from(at)))
    };
    assert!(corners(0).iter().any(|corner| corner.fract() != DVec3::ZERO));
    assert_eq!(corners(0), corners(29_999_999));
    assert_eq!(corners(0), corners((1 << 30) - 3));
}

#[test]
fn a_merged_quad_repeats_its_sprite_upright_in_every_cell() {
    let texel = |x: u32, y: u32| [x as u8 * 16, y as u8 * 16, 7, 255];
    let glb = Glb::of(&filled_with(Block::new("test:a").image(image(16, texel)), [-3; 3], [4; 3]));
    let triangles = glb.triangles();
    assert!(triangles.len() <= 6 * 4 * 2);
    for (cell, x, y) in [(-3.0, 0, 0), (-1.0, 15, 2), (2.0, 5, 11), (4.0, 15, 15)] {
        let [right, down] = [x, y].map(|texels| (f64::from(texels) + 0.5) / 16.0);
        let south = [cell + right, cell + 1.0 - down, 5.0];
        let east = [5.0, cell + 1.0 - down, cell + 1.0 - right];
        for point in [south, east, [cell + right, 5.0, cell + down]] {
            assert_eq!(glb.sample(&triangles, point).0, texel(x, y), "{point:?}");
        }
    }
}

#[test]
fn a_sprite_that_the_atlas_trims_is_whole_and_cut_out() {
    let spot = |x, y| if (40..48).contains(&x) && (16..24).contains(&y) { RED } else { [0; 4] };
    let glb = Glb::of(&filled_with(Block::new("test:a").image(image(64, spot)), [0; 3], [0; 3]));
    let top = |x: f64, z: f64| glb.sample(&glb.triangles(), [x / 64.0, 1.0, z / 64.0]);
    assert_eq!((top(40.5, 23.5).0, &top(40.5, 23.5).1["alphaMode"]), (RED, &json!("MASK")));
    // Clear, but not black.
    assert_eq!([top(39.5, 23.5).0, top(40.5, 24.5).0], [[255, 0, 0, 0]; 2]);
}

#[test]
fn a_tint_multiplies_in_linear_light_and_glass_blends() {
    let tint = [200, 120, 30];
    let block = painted("test:a", [128, 128, 128, 100]).tint(Tint::Fixed(tint));
    let glb = Glb::of(&filled_with(block, [0; 3], [0; 3]));
    let (color, material) = glb.sample(&glb.triangles(), [0.3, 1.0, 0.4]);
    let [r, g, b] = tint.map(|channel| srgb(linear(channel) * linear(128)));
    assert_eq!((color, &material["alphaMode"]), ([r, g, b, 100], &json!("BLEND")));
}

#[test]
fn an_overlay_takes_the_tint_and_what_is_under_it_does_not() {
    let side = |texture, tint| {
        let face = json!({"texture": texture, "cullface": "south", "tintindex": tint});
        json!({"from": [0, 0, 0], "to": [16, 16, 16], "faces": {"south": face}})
    };
    let fringe = pack::png([16, 16], |_, y| if y < 8 { [255; 4] } else { [0; 4] });
    let textures = json!({"base": "block/blue", "fringe": "block/fringe"});
    let model = json!({"textures": textures, "elements": [side("#base", -1), side("#fringe", 0)]});
    let draft = Draft::with_cubes().asset("textures/block/fringe.png", fringe).model("a", model);
    let draft = draft.stone(json!({"model": "block/a"}));
    let world = pack::world([draft.pack()], "stone", [0; 3]);
    world.blocks().define(Block::new("stone").tint(Tint::Fixed([81, 163, 255])));

    let glb = Glb::of(&world);
    let color = |y| glb.sample(&glb.triangles(), [0.4, y, 1.0]).0;
    assert_eq!(area(&glb.triangles()), 1.0);
    assert_eq!([color(0.2), color(0.8)], [BLUE, [80, 160, 255, 255]]);
}

#[test]
fn an_animation_shows_the_frame_that_plays_first() {
    let strip = pack::png([16, 48], |_, y| [RED, GREEN, BLUE][y as usize / 16]);
    let animation = json!({"animation": {"frames": [1, 2, 0]}}).to_string();
    let draft = Draft::with_cubes().asset("textures/block/red.png", strip);
    let draft = draft.asset("textures/block/red.png.mcmeta", animation);
    let pack = draft.stone(json!({"model": "block/red"})).pack();
    let glb = Glb::of(&pack::world([pack], "stone", [0; 3]));
    for y in [0.1, 0.9] {
        assert_eq!(glb.sample(&glb.triangles(), [0.4, y, 1.0]).0, GREEN);
    }
}

#[test]
fn water_alone_is_seen_from_behind_and_stays_behind_what_it_soaks() {
    let glb = Glb::of(&built(&[([0; 3], [0; 3], "oak_slab[waterlogged=true]")]));
    let east = glb.triangles().into_iter().filter(|triangle| triangle.normal.x == 1.0);
    let layers = BTreeSet::from_iter(east.map(|triangle| {
        let is_double_sided = glb.json["materials"][triangle.material]["doubleSided"] == true;
        (is_double_sided, triangle.corners[0].x < 1.0)
    }));
    assert_eq!(layers, [(false, false), (true, true)].into());
}

/// One section deep and 20 columns long.
struct Strip(BlockId);

impl ChunkSource for Strip {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        if self.columns().unwrap().any(|column| column == request.column()) {
            writer.insert(0, Section::uniform(self.0));
        }
        Ok(Supply::Data)
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        Some(Box::new((0..20).map(|x| ColumnPos::new(x, 0))))
    }
}

#[test]
fn a_source_is_read_with_progress_and_not_kept_and_edits_show() {
    let blocks = Blocks::new();
    let mut world = World::new(blocks.clone(), Strip(blocks.state("test:a").unwrap()));
    let mut reports = Vec::new();
    let report = |done, total| reports.push((done, total));
    world.write_glb(std::io::sink(), &GlbOptions::default(), report).unwrap();
    assert_eq!(reports, [(0, 20), (8, 20), (16, 20), (20, 20)]);
    assert_eq!(world.ram().columns, 0);

    world.edit(|edit| edit.set([127, 8, 8], BlockId::AIR)).unwrap();
    assert_eq!(area(&Glb::of(&world).triangles()), f64::from((4 * 20 + 2) * 256 + 6));
}

#[test]
fn an_empty_world_has_no_buffer_and_failures_are_errors() {
    let glb = Glb::of(&built(&[]));
    assert!(glb.triangles().is_empty() && glb.json.get("buffers").is_none());

    let (world, mut options) = (built(&[([0; 3], [0; 3], "stone")]), GlbOptions::default());
    let endless = generated().write_glb(Vec::new(), &options, |_, _| {});
    assert!(matches!(endless, Err(Error::EndlessWorld)));
    let full = world.write_glb(&mut [0; 100][..], &options, |_, _| {});
    assert!(matches!(full, Err(Error::Output(_))));
    options.spool_folder = Some("no/such/folder".into());
    assert!(matches!(world.write_glb(Vec::new(), &options, |_, _| {}), Err(Error::File { .. })));
}

#[test]
fn lights_are_emissive_in_their_own_colour_under_names_of_their_own() {
    let row = ["stone", "glowstone", "vox:ff0000[light=6]", "vox:0000ff[light=15]", "vox:ff0000"];
    let fills = Vec::from_iter((0..).zip(row).map(|(x, name)| ([x, 0, 0], [x, 0, 0], name)));
    let glb = Glb::of(&built(&fills));
    let expected = [
        ("stone", [0.0; 3]),
        ("glowstone", [1.0; 3]),
        ("voxel_ff0000", [0.4, 0.0, 0.0]),
        ("voxel_0000ff", [0.0, 0.0, 1.0]),
        ("voxel", [0.0; 3]),
    ];
    for (x, (name, factor)) in (0..).zip(expected) {
        let (_, material) = glb.sample(&glb.triangles(), [f64::from(x) + 0.3, 1.0, 0.4]);
        let own = [0, 1, 2].map(|at| material["emissiveFactor"][at].as_f64().unwrap_or(0.0) as f32);
        assert_eq!((&material["name"], own), (&json!(name), factor));
        assert_eq!(material["emissiveTexture"].is_object(), factor != [0.0; 3]);
    }
}

fn without_caves(world: &World) -> Vec<Triangle> {
    let mut options = GlbOptions::default();
    options.fill_caves = true;
    Glb::with(world, &options).triangles()
}

#[test]
fn a_sealed_cave_goes_and_a_sealed_house_and_its_cellar_stay() {
    let lived_in = [
        ([-20, -40, -20], [20, 0, 20], "stone"),
        ([-4, 1, -4], [4, 30, 4], "stone"),
        ([-3, 1, -3], [3, 12, 3], "air"),
        ([-3, 14, -3], [3, 27, 3], "air"),
        ([-3, -6, -3], [3, -2, 3], "air"),
    ];
    let cave = [([-18, -30, -9], [9, -15, 17], "air"), ([0, -30, 0], [3, -30, 3], "water")];
    let [plain, with_cave] = [built(&lived_in), built(&[&lived_in[..], &cave].concat())];
    assert_eq!(area(&without_caves(&with_cave)), area(&Glb::of(&plain).triangles()));
}

proptest! {
    #![proptest_config(seeded(6))]

    /// Rays come from all sides, into rock that tunnels run through.
    #[test]
    fn filling_caves_changes_nothing_that_a_ray_from_outside_meets(seed: u64) {
        let mut random = Random::new(seed);
        let mut fills = vec![([-24; 3], [23; 3], "stone")];
        for axis in (0..3).cycle().take(90) {
            let from = random.point(-26, 22);
            let mut to = from.map(|at| at + 2);
            to[axis] += 14;
            fills.push((from, to, "air"));
        }
        let world = built(&fills);
        let triangles = without_caves(&world);
        prop_assert!(area(&triangles) < area(&Glb::of(&world).triangles()));
        for _ in 0..1500 {
            let [eye, target] = [(); 2].map(|()| IVec3::from(random.point(-2400, 2400)).as_dvec3() / 101.0);
            let eye = eye.normalize() * 70.0;
            let way = (target - eye).normalize();
            let Some(hit) = world.cast_ray(eye.into(), way.into(), 200.0) else { continue };
            let nearest = triangles.iter().filter_map(|own| own.distance(eye, way)).fold(f64::MAX, f64::min);
            prop_assert!((nearest - hit.distance).abs() < 1e-3, "{} {}", nearest, hit.distance);
        }
    }
}
