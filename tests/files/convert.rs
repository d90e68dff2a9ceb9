//! `voxlean convert`: what it writes, and what it leaves alone.

use std::{collections::BTreeSet, fs};

use fastnbt::nbt;
use voxlean::{Blocks, ColumnPos, GlbOptions, MinecraftWorld, World, WorldFile};

use crate::{
    nbt::{STONE, chunk, filled_chunk, filled_section, with},
    run::{Run, voxlean, within},
    save::{Region, Save},
};

const OLD: &[u8] = b"an older export";

fn scratch() -> Save {
    Save::new().file("r.0.0.mca", Region::of_stone(&[[0, 0], [9, 1]])).file("old.glb", OLD)
}

fn convert(save: &Save, arguments: &str) -> Run {
    within(save, &format!("convert {arguments}"))
}

fn names(save: &Save) -> BTreeSet<String> {
    let entries = fs::read_dir(save.path()).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn it_writes_or_replaces_one_file_without_a_gpu() {
    let (save, mut expected) = (scratch(), Vec::new());
    let world =
        World::new(Blocks::vanilla(), MinecraftWorld::open(save.join("r.0.0.mca")).unwrap());
    world.write_glb(&mut expected, &GlbOptions::default(), |_, _| {}).unwrap();
    for output in ["new.GLB", "old.glb"] {
        let mut run = convert(&save, "r.0.0.mca").on(output);
        run.0.env("WGPU_BACKEND", "none");
        assert_eq!(run.exits(0), ["", ""]);
        assert!(fs::read(save.join(output)).unwrap() == expected);
        let permissions = |name| save.join(name).metadata().unwrap().permissions();
        assert_eq!(permissions(output), permissions("r.0.0.mca"));
    }
    assert_eq!(names(&save), ["new.GLB", "old.glb", "r.0.0.mca"].map(String::from).into());
}

#[test]
fn a_refusal_leaves_every_file_as_it_was() {
    let save = scratch().file("folder.glb/note", "");
    let before = names(&save);
    let cases = [
        ("old.glb ./old.glb", "it is the input", "another name"),
        ("r.0.0.mca out.obj", "names no format", ".glb"),
        ("r.0.0.mca out", "names no format", ".glb"),
        ("r.0.0.mca folder.glb", "not a plain file", "another output"),
        ("r.0.0.mca nowhere/out.glb", "cannot be written", "another output"),
        ("missing old.glb", "no such file", "check the path"),
    ];
    for (arguments, problem, remedy) in cases {
        convert(&save, arguments).assert_refused(problem, remedy);
    }
    convert(&save, "r.0.0.mca").exits(2);
    assert_eq!((names(&save), fs::read(save.join("old.glb")).unwrap()), (before, OLD.into()));
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_no_partial_file_and_harms_no_old_one() {
    let save = scratch();
    // A limit on the size of files stands in for a full disk.
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" convert r.0.0.mca old.glb"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_voxlean")]).current_dir(save.path());
    Run(shell).assert_refused("cannot", "make room");
    assert_eq!((names(&save).len(), fs::read(save.join("old.glb")).unwrap()), (2, OLD.into()));
}

fn unfinished(at: [i32; 2]) -> fastnbt::Value {
    with(filled_chunk(at, STONE), nbt!({ "Status": "carvers" }))
}

#[test]
fn it_says_what_it_leaves_out() {
    let overworld = Region::of_stone(&[[0, 0]]).raw([1, 0], 2, b"x").raw([2, 0], 2, b"x");
    let save = Save::new()
        .file("w/region/r.0.0.mca", overworld.chunk([3, 0], &unfinished([3, 0])))
        .file("w/DIM-1/region/r.0.0.mca", Region::of_stone(&[[0, 0]]));
    for output in ["a.voxlean", "a.glb"] {
        let [_, told] = convert(&save, "w").on(output).exits(0);
        for words in ["chunk 1,0", "chunk 2,0", "2 damaged", "1 unfinished", "minecraft:the_nether"]
        {
            assert!(told.contains(words), "{words}: {told}");
        }
    }
    let report = voxlean("inspect --json --at 16,0,0").on(save.join("w")).json();
    let counts =
        ["columns", "damaged_columns", "unfinished_columns"].map(|key| report[key].as_u64());
    assert_eq!((counts, report["state_at"].is_null()), ([1, 2, 1].map(Some), true));
}

#[test]
fn a_read_error_or_a_world_with_nothing_finished_keeps_the_old_output() {
    let save = scratch()
        .file("old.voxlean", OLD)
        .file("edge/r.0.0.mca", Region::new().chunk([0, 0], &unfinished([0, 0])))
        .file("torn/r.0.0.mca", Region::of_stone(&[[0, 0]]))
        // Not even root can read a folder as a file.
        .file("torn/r.5.0.mca/x", "")
        .file("odd/r.0.0.mca", Region::of_stone(&[[0, 0]]))
        .file("odd/copy.mca/x", "");
    for output in ["old.glb", "old.voxlean"] {
        convert(&save, "torn")
            .on(output)
            .assert_refused("r.5.0.mca: it cannot be read", "its disk");
        convert(&save, "odd").on(output).assert_refused("copy.mca: it cannot be read", "its disk");
        let [_, told] = convert(&save, "edge").on(output).exits(1);
        assert!(told.contains("nothing to convert, as 1 chunks are unfinished"), "{told}");
        assert_eq!(fs::read(save.join(output)).unwrap(), OLD);
    }
    let report = voxlean("inspect --json").on(save.join("edge")).json();
    assert!(report["warnings"][0].as_str().unwrap().contains("all unfinished"));
}

#[test]
fn the_air_keeps_its_biomes() {
    let air =
        with(filled_section(5, "minecraft:air"), nbt!({ "biomes": { "palette": ["desert"] } }));
    let region = Region::new().chunk([0, 0], &chunk([0, 0], vec![filled_section(0, STONE), air]));
    let save = Save::new().file("r.0.0.mca", region);
    convert(&save, "r.0.0.mca a.voxlean").exits(0);
    let (world, _) = WorldFile::open(save.join("a.voxlean"), Blocks::vanilla()).unwrap();
    assert_eq!(world.light([0, 80, 0]).unwrap(), [15, 0]);
    let biome = world.column(ColumnPos::new(0, 0)).unwrap().section(5).unwrap().biome([0; 3]);
    assert_eq!(world.blocks().biome_name(biome), "minecraft:desert");
}

#[test]
fn every_format_takes_a_crop_of_a_file_or_of_the_generated_world() {
    for (source, blocks) in [("r.0.0.mca", 3 * 2 * 4), ("--seed 7", 5 * 2 * 4)] {
        let save = scratch();
        for output in ["a.voxlean", "a.schem", "a.vox"] {
            convert(&save, &format!("{source} {output} --crop -2,1,3:2,2,6")).exits(0);
            let report = within(&save, "inspect --json").on(output).json();
            let counts = report["blocks"].as_object().unwrap().values();
            assert_eq!(counts.filter_map(|own| own.as_u64()).sum::<u64>(), blocks, "{output}");
        }
        convert(&save, &format!("{source} a.glb --crop -2,1,3:2,2,6")).exits(0);
        assert!(
            String::from_utf8_lossy(&fs::read(save.join("a.glb")).unwrap()).contains("POSITION")
        );
    }
    let save = scratch();
    for output in ["b.voxlean", "b.schem", "b.vox", "b.glb"] {
        convert(&save, "--seed 7 --crop ,,:0,0,0").on(output).assert_refused("no end", "--crop");
        let [_, told] = convert(&save, "r.0.0.mca --crop 999,,:,,").on(output).exits(1);
        assert!(told.contains("nothing in --crop") && !save.join(output).exists(), "{told}");
    }
    convert(&save, "r.0.0.mca b.vox --no-caves").assert_refused("holds blocks", ".glb");
    convert(&save, "a.vox --crop 0,0,0:1,1,1").exits(2);
}

#[test]
fn neither_an_empty_crop_nor_a_seed_replaces_a_file() {
    let save = Save::new().file("a.mca", Region::of_stone(&[[0, 0]])).file("old.voxlean", "kept");
    within(&save, "convert a.mca old.voxlean --crop ,50,:,60,").assert_refused("nothing in", "box");
    within(&save, "convert old.voxlean --seed 7 --crop 0,,0:1,,1")
        .assert_refused("--seed", "new name");
    assert_eq!(fs::read(save.join("old.voxlean")).unwrap(), b"kept");
}
