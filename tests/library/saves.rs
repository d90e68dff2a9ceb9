//! `.voxlean` files give back the world that was saved.

use std::{fs, path::Path};

use proptest::prelude::*;
use tempfile::tempdir;
use voxlean::{
    BlockId, Blocks, BonePose, ColumnPos, Generator, Geometry, Light, LightLevels, Model, Playback,
    Reach, Section, SectionPos, Transform, World, WorldFile,
};

use crate::{
    stage::{Gpu, Picture, Stage, Tolerance, options},
    support::{Random, built, generated, points, seeded, state},
};

pub fn save(world: &World, file: &WorldFile) -> u64 {
    file.save(world).with_threads(2).write(|_, _| {}).unwrap()
}

/// Into a table whose ids differ from any other's.
pub fn open(path: &Path) -> (World, WorldFile) {
    let blocks = Blocks::vanilla();
    blocks.state("sponge").unwrap();
    WorldFile::open(path, blocks).unwrap()
}

pub fn set(world: &mut World, position: [i32; 3], name: &str) {
    let block = state(world, name);
    world.edit(|edit| edit.set(position, block)).unwrap();
}

pub fn name_at(world: &World, position: [i32; 3]) -> String {
    world.blocks().describe(world.column(ColumnPos::containing(position)).unwrap().block(position))
}

/// FNV-1a over the height, state and biome of every block that is not air.
fn fingerprint(world: &World, position: ColumnPos) -> u64 {
    let hash = |hash: u64, bytes: &[u8]| {
        bytes
            .iter()
            .fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    };
    let (blocks, mut names, mut all) = (world.blocks(), std::collections::HashMap::new(), 0);
    for (y, section) in world.column(position).unwrap().sections() {
        for cell in points([0; 3], [15; 3]).map(|cell| cell.map(|at| at as u8)) {
            let (block, biome) = (section.block(cell), section.biome(cell));
            let name = *names.entry((block, biome)).or_insert_with(|| {
                hash(0, (blocks.describe(block) + &blocks.biome_name(biome)).as_bytes())
            });
            if block != BlockId::AIR {
                all =
                    [&y.to_le_bytes()[..], &cell, &name.to_le_bytes()].into_iter().fold(all, hash);
            }
        }
    }
    all
}

pub fn random_section(blocks: &Blocks, random: &mut Random, kinds: usize) -> Section {
    let palette = Vec::from_iter(
        (0..kinds)
            .map(|kind| blocks.saved_state("stone", [("odd, name", &*format!("[{kind}= ü"))])),
    );
    let (mut block, calm) = (palette[0], random.pick(&[1, 5, 700]));
    Section::from_fn(|_| {
        if random.below(calm) == 0 {
            block = random.pick(&palette);
        }
        block
    })
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn blocks_biomes_and_light_come_back(seed: u64) {
        let (folder, mut random, mut world) = (tempdir().unwrap(), Random::new(seed), World::empty(Blocks::vanilla()));
        let biomes = ["desert", "mod:void", "plains"].map(|name| world.blocks().biome(name));
        let mut places = Vec::new();
        for kinds in [1, 2, 17, 256, 257, 1000] {
            let (far, dimness) = (random.pick(&[0, -60_000_000, 60_000_000]), random.pick(&[1, 2, 16]));
            let [x, y, z] = random.point(-1, 1).map(|near| near + far);
            let mut section = random_section(world.blocks(), &mut random, kinds).with_biomes(&[(); 64].map(|()| random.pick(&biomes)));
            if random.below(2) == 0 {
                let [sky, glow] = [(); 2].map(|()| LightLevels::from_fn(|_| random.below(dimness) as u8));
                section = section.with_light(Light::new(sky, glow));
            }
            world.insert_section(SectionPos::new(x, y, z), section).unwrap();
            places.push(SectionPos::new(x, y, z));
        }
        world.set_spawn(random.point(-99, 99));
        let file = WorldFile::new(folder.path().join("w.voxlean"));
        save(&world, &file);

        let (again, _) = open(file.path());
        prop_assert_eq!(again.spawn(), world.spawn());
        prop_assert_eq!(again.columns().unwrap().count(), world.columns().unwrap().count());
        for place in places {
            prop_assert_eq!(fingerprint(&again, place.column()), fingerprint(&world, place.column()));
            let light = |world: &World| world.column(place.column()).unwrap().section(place.y).unwrap().light().cloned();
            prop_assert_eq!(light(&again), light(&world));
        }
    }
}

#[test]
fn light_that_an_edit_outdated_is_computed_again_after_opening() {
    let (folder, mut world) = (tempdir().unwrap(), World::empty(Blocks::vanilla()));
    let floor = Section::uniform(state(&world, "stone")).with_light(Light::OPEN_SKY);
    (0..2).for_each(|x| world.insert_section(SectionPos::new(x, 0, 0), floor.clone()).unwrap());
    set(&mut world, [15, 99, 3], "stone");
    set(&mut world, [15, 100, 3], "glowstone");
    let file = WorldFile::new(folder.path().join("w"));
    save(&world, &file);
    assert_eq!(open(file.path()).0.light([17, 100, 3]).unwrap(), [15, 13]);
}

#[test]
fn only_what_changed_is_written_and_a_save_is_of_one_moment() {
    let folder = tempdir().unwrap();
    let (first, copy) =
        (WorldFile::new(folder.path().join("a")), WorldFile::new(folder.path().join("b")));
    let mut world = built(&[([0; 3], [63, 3, 63], "stone")]);
    assert_eq!([save(&world, &first), save(&world, &first)], [16, 0]);

    set(&mut world, [1, 1, 1], "dirt");
    let (earlier, overtaken) = (first.save(&world), first.save(&world));
    set(&mut world, [1, 1, 1], "sand");
    assert_eq!(earlier.write(|_, _| {}).unwrap(), 1);
    assert_eq!(name_at(&open(first.path()).0, [1; 3]), "minecraft:dirt");
    assert_eq!([save(&world, &first), overtaken.write(|_, _| {}).unwrap()], [1, 0]);

    let (mut world, own) = open(first.path());
    assert_eq!((world.ram().columns, save(&world, &own), save(&world, &copy)), (0, 0, 16));
    set(&mut world, [100, 0, 0], "glass");
    assert_eq!(
        [save(&world, &WorldFile::new(own.path())), save(&world, &own), save(&world, &copy)],
        [1, 0, 1]
    );
    for path in [own.path(), copy.path()] {
        let (world, _) = open(path);
        assert_eq!(
            [[1; 3], [100, 0, 0]].map(|at| name_at(&world, at)),
            ["minecraft:sand", "minecraft:glass"]
        );
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_generated_world_keeps_its_seed_and_lets_saved_edits_leave_memory() {
    let (folder, mut world) = (tempdir().unwrap(), generated());
    set(&mut world, [8, 200, 8], "glass");
    world.edit(|edit| edit.fill([32, -64, 0], [47, 255, 15], BlockId::AIR)).unwrap();
    let file = WorldFile::new(folder.path().join("w"));
    assert_eq!(save(&world, &file), 2);

    let (mut again, file) = open(file.path());
    assert_eq!((again.seed(), again.spawn()), (Some(2), world.spawn()));
    for position in [0, 1, 2].map(|x| ColumnPos::new(x, 0)) {
        assert_eq!(fingerprint(&again, position), fingerprint(&world, position));
    }

    set(&mut again, [8, 201, 8], "gold_block");
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    stage.renderer.set_reach(Reach::Distance(16)).unwrap();
    stage.look([900.0; 3], [0.0; 3]).settle(&mut again);
    assert!(again.block([8, 201, 8]).is_some());
    save(&again, &file);
    stage.look([-900.0; 3], [0.0; 3]).settle(&mut again);
    assert_eq!(
        (again.block([8, 201, 8]), &*name_at(&again, [8, 201, 8])),
        (None, "minecraft:gold_block")
    );
    assert_eq!(save(&again, &WorldFile::new(folder.path().join("copy"))), 2);
}

/// Saved worlds hold only a seed for these columns. Never change the figures.
#[test]
fn version_1_of_the_generator_gives_what_it_always_has() {
    let prints = [0, u64::MAX].map(|seed| {
        let blocks = Blocks::vanilla();
        let world = World::new(blocks.clone(), Generator::new(&blocks, seed));
        let columns = (-32..32).map(|step| ColumnPos::new(step * 23, step * step * step));
        columns.fold(0, |all, position| all ^ fingerprint(&world, position))
    });
    assert_eq!(prints, [120_517_417_353_331_038, 226_212_185_939_901_190]);
}

/// Creatures on a floor, with everything that an entity can have.
pub fn add_creatures(world: &mut World, [x, y, z]: [f64; 3]) {
    let entities = world.entities_mut();
    for (number, model) in Model::creatures().iter().enumerate() {
        let model = entities.add_model(model).unwrap();
        let transform =
            Transform::at([x + number as f64 * 2.0, y, z]).with_yaw(2.0).with_scale(1.5);
        let entity = entities.spawn(model, transform).unwrap();
        let walk =
            Playback::new(entities.clip(model, "walk").unwrap()).starting_at(-0.3).with_speed(1.25);
        let head = entities.bone(model, "head").unwrap();
        entities.play(entity, Some(walk)).unwrap();
        entities.set_skin(entity, entities.skins(model).unwrap()[number]).unwrap();
        match number {
            0 => entities.set_tint(entity, [255, 90, 90]),
            1 => entities.pose_bone(entity, head, BonePose::turned([0.0, 0.6, 0.0, 0.8])),
            _ => entities.set_bone_hidden(entity, head, true),
        }
        .unwrap();
    }
}

fn picture(world: &mut World, [x, y, z]: [f64; 3]) -> Picture {
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    stage.renderer.set_reach(Reach::Distance(32)).unwrap();
    stage.look([x + 2.0, y + 2.0, z + 4.0], [x + 2.0, y + 1.0, z]).shoot(world)
}

#[test]
fn entities_come_back_to_the_pixel() {
    let (folder, mut world) = (tempdir().unwrap(), World::empty(Blocks::vanilla()));
    add_creatures(&mut world, [0.0; 3]);
    let file = WorldFile::new(folder.path().join("w"));
    save(&world, &file);
    let before = picture(&mut world, [0.0; 3]);
    assert!(before.background_share() < 0.95);
    picture(&mut open(file.path()).0, [0.0; 3]).assert_like(&before, Tolerance::EXACT);

    let kept = world.entities().models().find(|(name, _)| *name == "dappler").unwrap().1;
    file.save(&world).with_models(|model| model == kept).write(|_, _| {}).unwrap();
    let (again, _) = open(file.path());
    assert_eq!(
        (again.entities().len(), again.entities().models().next().unwrap().0),
        (1, "dappler")
    );
}

/// What `version-1/generated.voxlean` was saved from.
fn version_1_world() -> World {
    let mut world = generated();
    set(&mut world, [3, 120, 3], "oak_stairs[facing=east]");
    let light = Light::new(LightLevels::from_fn(|[x, ..]| x), LightLevels::uniform(3));
    let section = Section::from_fn(|[x, y, z]| match y < 2 {
        true => world.blocks().saved_state(
            "stone",
            [("n", &*(u16::from(y * 2 + 1) * 256 + u16::from(z * 16 + x) % 150).to_string())],
        ),
        false => BlockId::AIR,
    });
    let biomes = ["desert", "swamp"].map(|name| world.blocks().biome(name));
    let section =
        section.with_light(light).with_biomes(&std::array::from_fn(|cell| biomes[cell % 2]));
    world.insert_section(SectionPos::new(0, 12, 0), section).unwrap();
    add_creatures(&mut world, [2.0, 121.0, 2.0]);
    world
}

/// Every later release must pass this with the file as it is.
#[test]
fn a_file_of_version_1_opens_whole() {
    let path = crate::version_1::fixture("generated.voxlean");
    let ((mut world, _), mut expected) = (open(&path), version_1_world());
    assert_eq!((world.seed(), world.spawn()), (Some(2), expected.spawn()));
    for position in [0, 1].map(|x| ColumnPos::new(x, 0)) {
        assert_eq!(fingerprint(&world, position), fingerprint(&expected, position));
    }
    assert_eq!(world.light([9, 200, 0]).unwrap(), [9, 3]);
    let [seen, expected] =
        [&mut world, &mut expected].map(|world| picture(world, [2.0, 121.0, 2.0]));
    seen.assert_like(&expected, Tolerance::EXACT);
    assert_eq!((world.entities().len(), world.take_warnings()), (3, Vec::new()));
}
