//! The figures on the reference regions.

use std::path::Path;

use voxlean::{Blocks, Direction, Geometry, MinecraftWorld, World};

use crate::{
    levels::{FINE_DETAIL, stage},
    stage::{Gpu, Stage, Tolerance, options},
    support::points,
};

pub fn open(name: &str) -> World {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus/worlds").join(name);
    World::new(Blocks::vanilla(), MinecraftWorld::open(path).unwrap())
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn a_face_takes_at_most_3_8_bytes_packed_and_21_indexed_for_the_same_picture() {
    let gpu = Gpu::new();
    // The faces as an independent count found them.
    let regions = [
        ("forest", 722_452, [150.0, 100.0, 190.0], [96.0, 64.0, 96.0]),
        ("village", 1_076_664, [-310.0, 80.0, -520.0], [-335.0, 64.0, -560.0]),
    ];
    for (name, faces, eye, target) in regions {
        let mut world = open(name);
        let [packed, indexed] =
            [(Geometry::Packed, 38), (Geometry::Indexed, 210)].map(|(geometry, tenths)| {
                let mut stage = Stage::new(&gpu, options(geometry));
                let picture = stage.look(eye, target).shoot(&mut world);
                let memory = stage.renderer.memory();
                assert!(memory.terrain_stats.faces >= faces, "{name} has lost faces:\n{memory}");
                assert!(memory.terrain.used_bytes * 10 <= faces * tenths, "{name}:\n{memory}");
                picture
            });
        packed.assert_like(&indexed, Tolerance::SAME_DEVICE);
        assert_eq!(world.take_warnings(), []);
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn computed_light_equals_the_game_s_in_99_percent_of_the_cells_that_show() {
    let (stored, inner) = (open("forest"), 16..=175);
    let mut computed = World::empty(stored.blocks().clone());
    for position in stored.columns().unwrap() {
        for (y, section) in stored.column(position).unwrap().sections() {
            computed.insert_section(position.section(y), section.clone().without_light()).unwrap();
        }
    }
    let (mut cells, mut equal) = (0_u32, 0_u32);
    for at in points([*inner.start(), -63, *inner.start()], [*inner.end(), 140, *inner.end()]) {
        let block = |step: [i32; 3]| {
            stored.block(std::array::from_fn(|axis| at[axis] + step[axis])).unwrap()
        };
        let is_open = stored.blocks().opacity(block([0; 3])) < 15;
        if is_open
            && Direction::ALL.iter().any(|side| !stored.blocks().is_air(block(side.normal())))
        {
            cells += 1;
            equal += u32::from(stored.light(at).unwrap() == computed.light(at).unwrap());
        }
    }
    let share = f64::from(equal) / f64::from(cells);
    println!("{equal} of {cells} cells are equal: {share}");
    assert!(cells > 200_000 && share >= 0.99);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn a_column_of_the_forest_takes_at_most_13_kb_in_ram_and_5_5_on_disk() {
    let (folder, world) = (tempfile::tempdir().unwrap(), open("forest"));
    let file = voxlean::WorldFile::new(folder.path().join("forest.voxlean"));
    let columns = crate::saves::save(&world, &file);
    world.chunks().unwrap();
    let (ram, disk) = (world.ram(), file.path().metadata().unwrap().len());
    assert_eq!(ram.columns, columns);
    assert!(ram.block_bytes <= columns * 13_000 && disk <= columns * 5_500, "{ram:?}, {disk}");
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn far_terrain_looks_like_the_terrain() {
    let gpu = Gpu::new();
    for (name, [x, z]) in [("forest", [96.0, 96.0]), ("village", [-330.0, -625.0])] {
        for [away, height] in [[230.0, 330.0], [330.0, 400.0]] {
            let (mut world, eye) = (open(name), [x + away * 0.8, height, z + away * 0.6]);
            let [full, coarse] = [1024, FINE_DETAIL]
                .map(|detail| stage(&gpu, detail, 1024).look(eye, [x, 70.0, z]).shoot(&mut world));
            let (color, silhouette) = coarse.difference_from_afar(&full);
            assert!(
                color > 0.5 && color <= 8.0 && silhouette <= 0.01,
                "{name}: {color}, {silhouette}"
            );
        }
    }
}
