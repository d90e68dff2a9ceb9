//! Finding a dimension's regions, and the spawn.

use std::{fs, path::Path, time::SystemTime};

use fastnbt::{Value, nbt};
use voxlean::{Backdrop, ChunkSource, ColumnPos, MinecraftWorld};

use crate::{
    run::voxlean,
    save::{Compression, Loaded, Region, Save},
};

/// The dimension in `folders[n]` has one chunk, at `[n, 0]`.
fn world_of(folders: &[&str]) -> Save {
    (0..).zip(folders).fold(Save::new(), |save, (x, folder)| {
        save.file(&format!("{folder}/region/r.0.0.mca"), Region::of_stone(&[[x, 0]]))
    })
}

fn with_level(save: Save, data: Value) -> Save {
    save.file("level.dat", Compression::Gzip.apply(&nbt!({ "Data": data })))
}

#[test]
fn each_layout_has_each_dimension() {
    let modded = "dimensions/mod/sky/islands";
    let classic = [".", "DIM-1", "DIM1", modded];
    let [overworld, nether, end] =
        ["overworld", "the_nether", "the_end"].map(|name| format!("dimensions/minecraft/{name}"));
    let names = [
        ("overworld", 0),
        ("nether", 1),
        ("minecraft:the_nether", 1),
        ("end", 2),
        ("the_end", 2),
        ("mod:sky/islands", 3),
    ];
    for folders in [classic, [&overworld, &nether, &end, modded]] {
        let save = world_of(&folders);
        save.load().assert_clean(&[[0, 0]]);
        for (name, x) in names {
            let source = MinecraftWorld::open_dimension(save.path(), name).unwrap();
            Loaded::from(source).assert_clean(&[[x, 0]]);
        }
    }
}

#[test]
fn the_nether_and_the_end_have_no_daylight_whatever_their_biomes() {
    let modern =
        ["overworld", "the_nether", "the_end"].map(|name| format!("dimensions/minecraft/{name}"));
    for folders in [[".", "DIM-1", "DIM1"], modern.each_ref().map(String::as_str)] {
        let save = world_of(&folders);
        let kinds = ["overworld", "nether", "end"].map(|name| {
            let source = MinecraftWorld::open_dimension(save.path(), name).unwrap();
            (source.backdrop(), source.has_sky())
        });
        let expected =
            [(Backdrop::default(), true), (Backdrop::Nether, false), (Backdrop::End, false)];
        assert_eq!(kinds, expected);
    }
}

#[test]
fn a_lone_dimension_is_the_default() {
    world_of(&["DIM-1"]).load().assert_clean(&[[0, 0]]);
}

#[test]
fn a_missing_dimension_lists_those_there_are() {
    let error = MinecraftWorld::open_dimension(world_of(&[".", "DIM1"]).path(), "nether");
    assert!(error.unwrap_err().to_string().ends_with("minecraft:overworld, minecraft:the_end"));
}

#[test]
fn any_level_of_a_world_opens() {
    let save = with_level(world_of(&["."]), nbt!({})).file("region/._r.0.0.mca", "from macOS");
    for part in ["", "level.dat", "region", "region/r.0.0.mca"] {
        Loaded::from(MinecraftWorld::open(save.join(part)).unwrap()).assert_clean(&[[0, 0]]);
    }
}

#[test]
fn entities_and_points_of_interest_are_not_terrain() {
    let others = [
        ("entities", nbt!({ "DataVersion": 3700, "Position": [I; 5, 5], "Entities": [] })),
        ("poi", nbt!({ "DataVersion": 3700, "Sections": { "4": { "Valid": 1_i8 } } })),
        ("poi", nbt!({ "DataVersion": 3700, "Sections": {} })),
    ];
    for (folder, data) in others {
        let region = Region::new().chunk([5, 5], &data);
        let save = world_of(&["."]).file(&format!("{folder}/r.0.0.mca"), region);
        save.load().assert_clean(&[[0, 0]]);
        let error = MinecraftWorld::open(save.join(folder)).unwrap_err().to_string();
        assert!(error.contains("open the `region` folder"), "{error}");
    }
}

#[test]
fn both_forms_of_the_spawn_are_read() {
    let forms = [
        nbt!({ "SpawnX": 50, "SpawnY": 70, "SpawnZ": (-3) }),
        nbt!({ "spawn": { "pos": [I; 50, 70, -3], "dimension": "minecraft:overworld" } }),
    ];
    for data in forms {
        let region = Region::of_stone(&[[3, -1], [4, -2], [5, -3]]);
        let save = with_level(world_of(&[".", "DIM1"]), data).file("region/r.0.-1.mca", region);
        let world = MinecraftWorld::open(save.path()).unwrap();
        assert_eq!(world.spawn(), Some([50, 70, -3]));
        assert_eq!(world.start(), Some(ColumnPos::new(3, -1)));
        assert_eq!(MinecraftWorld::open_dimension(save.path(), "end").unwrap().spawn(), None);
    }
}

#[test]
fn without_a_usable_spawn_the_start_is_in_saved_terrain() {
    let far = nbt!({ "SpawnX": (i32::MIN), "SpawnY": 70, "SpawnZ": (i32::MAX) });
    for save in [with_level(world_of(&["."]), far), world_of(&["."]).file("level.dat", "damaged")] {
        let start = MinecraftWorld::open(save.path()).unwrap().start();
        assert_eq!(start, Some(ColumnPos::new(0, 0)));
    }
}

#[test]
fn thousands_of_regions_open_unread() {
    let name = |x| format!("region/r.{x}.0.mca");
    // Were one of these read on opening, it would be dropped as a copy of the first region.
    let decoy = Region::of_stone(&[[7, 7]]);
    let save = (1..2000).fold(world_of(&["."]), |save, x| save.file(&name(x), &decoy));
    let source = MinecraftWorld::open(save.path()).unwrap();

    let columns: Vec<[i32; 2]> = (0..2000).map(|x| [x * 32, 0]).collect();
    let _save = columns
        .iter()
        .fold(save, |save, &at| save.file(&name(at[0] / 32), Region::of_stone(&[at])));
    Loaded::from(source).assert_clean(&columns);
}

#[test]
fn nothing_is_written_into_a_world() {
    fn snapshot(path: &Path) -> Vec<(String, SystemTime, Option<Vec<u8>>)> {
        let modified = path.metadata().unwrap().modified().unwrap();
        let children = fs::read_dir(path).into_iter().flatten();
        let mut all: Vec<_> = children.flat_map(|child| snapshot(&child.unwrap().path())).collect();
        all.push((path.display().to_string(), modified, fs::read(path).ok()));
        all.sort();
        all
    }
    let save = with_level(world_of(&["."]), nbt!({}))
        .file("region/r.1.0.mca", "")
        .file("region/r.2.0.mca", "damaged");
    let before = snapshot(save.path());

    let mut world = save.load().world;
    let dirt = world.blocks().state("dirt").unwrap();
    world.edit(|edit| edit.fill([0, 0, 0], [40, 3, 3], dirt)).unwrap();
    drop(world);
    assert_eq!(voxlean("inspect --json").on(save.path()).json()["columns"], 1);
    assert_eq!(snapshot(save.path()), before);
}
