//! `voxlean convert`: what it writes, and what it leaves alone.

use std::{collections::BTreeSet, fs};

use voxlean::{Blocks, GlbOptions, MinecraftWorld, World};

use crate::{
    run::{Run, voxlean},
    save::{Region, Save},
};

const OLD: &[u8] = b"an older export";

fn scratch() -> Save {
    Save::new().file("r.0.0.mca", Region::of_stone(&[[0, 0], [9, 1]])).file("old.glb", OLD)
}

fn convert(save: &Save, arguments: &str) -> Run {
    let mut run = voxlean(&format!("convert {arguments}"));
    run.0.current_dir(save.path());
    run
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
