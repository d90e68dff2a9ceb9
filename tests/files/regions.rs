//! The region file: its name, its table and its compression.

use fastnbt::nbt;

use crate::{
    nbt::{STONE, chunk, cycling_section, filled_chunk},
    save::{Compression, Region, SECTOR, Save},
};

const DIRT: &str = "minecraft:dirt";

#[test]
fn padding_is_optional_and_empty_files_are_harmless() {
    let mut padded = Region::of_stone(&[[-1, -32]]);
    padded.0.resize(3 * SECTOR, 0);
    let save = Save::new()
        .file("r.-1.-1.mca", padded)
        .file("r.0.0.mca", Region::of_stone(&[[31, 2]]))
        .file("r.1.0.mca", "")
        .file("r.2.0.mca", Region::new());
    save.load().assert_clean(&[[-1, -32], [31, 2]]);
}

#[test]
fn every_compression_is_read_in_place_and_from_its_own_file() {
    let section = cycling_section(vec![nbt!(STONE), nbt!(DIRT)]);
    let (mut save, mut region) = (Save::new(), Region::new());
    for (z, compression) in (0..).zip(Compression::ALL) {
        let data = |x| compression.apply(&chunk([x, z], vec![section.clone()]));
        let kind = compression as u8;
        region = region.raw([-2, z], kind, &data(-2)).raw([-1, z], kind + 128, &[]);
        save = save.file(&format!("c.-1.{z}.mcc"), data(-1));
    }
    let save = save.file("r.-1.0.mca", region);
    let loaded = save.load();
    assert_eq!((loaded.columns.len(), &loaded.warnings), (8, &vec![]));
    for [x, z] in &loaded.columns {
        assert_eq!(loaded.state_at([x * 16 + 15, 15, z * 16 + 15]), DIRT);
    }
}

#[test]
fn a_renamed_file_keeps_its_position() {
    for name in ["r.0.0.mca", "my house.mca", "r.-2.3 (1).MCA"] {
        let columns = [[-40, 100], [-39, 101]];
        Save::new().file(name, Region::of_stone(&columns)).load().assert_clean(&columns);
    }
}

#[test]
fn a_copy_of_a_region_is_skipped() {
    let copy = Region::new().chunk([0, 0], &filled_chunk([0, 0], DIRT));
    let save = Save::new().file("r.0.0.mca", Region::of_stone(&[[0, 0]])).file("copy.mca", copy);
    let loaded = save.load();
    loaded.assert_one_warning(&["copy.mca", "repeats"]);
    assert_eq!(loaded.state_at([0, 0, 0]), STONE);
}

#[test]
fn a_chunk_from_elsewhere_does_not_move_its_file() {
    for elsewhere in [[64, 0], [70, 5]] {
        let region =
            Region::of_stone(&[[1, 0], [2, 0]]).chunk([0, 0], &filled_chunk(elsewhere, DIRT));
        Save::new().file("r.0.0.mca", region).load().assert_clean(&[[1, 0], [2, 0], elsewhere]);
    }
}

#[test]
fn a_misplaced_chunk_does_not_hide_the_proper_one() {
    let with_intruder = |region: Region| region.chunk([0, 0], &filled_chunk([1, 0], DIRT));
    let proper = || Region::of_stone(&[[1, 0]]);
    let saves = [
        Save::new().file("r.0.0.mca", with_intruder(proper())),
        Save::new().file("r.0.0.mca", proper()).file("a.mca", with_intruder(Region::new())),
    ];
    for save in saves {
        let loaded = save.load();
        loaded.assert_one_warning(&["chunk 0,0", "repeats chunk 1,0"]);
        assert_eq!(loaded.columns, [[1, 0]]);
        assert_eq!(loaded.state_at([16, 0, 0]), STONE);
    }
}
