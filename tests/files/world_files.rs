//! `.voxlean` worlds on the command line.

use std::fs;

use crate::{
    run::voxlean,
    save::{Region, Save},
};

#[test]
fn a_converted_world_inspects_and_renders_as_its_input_whatever_its_name() {
    let save = Save::new().file("in.mca", Region::of_stone(&[[3, 4], [4, 4]]));
    let (input, output) = (save.join("in.mca"), save.join("renamed.bin"));
    voxlean("convert").on(&input).on(save.join("w.VOXLEAN")).exits(0);
    fs::rename(save.join("w.VOXLEAN"), &output).unwrap();
    let [before, after] = [input, output].map(|path| {
        voxlean("render --size 64x64 -o").on(save.join("out.png")).on(&path).exits(0);
        (voxlean("inspect --json").on(path).json(), fs::read(save.join("out.png")).unwrap())
    });
    assert_eq!(before, after);
}

#[test]
fn a_failed_conversion_leaves_the_folder_as_it_was() {
    let save =
        Save::new().file("in.mca", Region::of_stone(&[[0, 0]])).file("old.voxlean", "precious");
    voxlean("convert").on(save.join("missing.mca")).on(save.join("old.voxlean")).exits(1);
    let into_nothing = voxlean("convert").on(save.join("in.mca")).on(save.join("no/w.voxlean"));
    into_nothing.assert_refused("cannot be written", "check the path");
    voxlean("inspect")
        .on(save.join("old.voxlean"))
        .assert_refused("not a voxlean world", "convert");
    assert_eq!(fs::read_dir(save.path()).unwrap().count(), 2);
    assert_eq!(fs::read(save.join("old.voxlean")).unwrap(), b"precious");
}
