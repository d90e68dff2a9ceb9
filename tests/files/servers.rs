//! Worlds as servers keep them.

use voxlean::MinecraftWorld;

use crate::{
    nbt::{STONE, filled_chunk},
    run::within,
    save::{Compression, Loaded, Region, Save},
};

/// A Linear file with a chunk of stone at each position, in one stored Zstandard block.
fn linear(version: u8, positions: &[[i32; 2]]) -> Vec<u8> {
    let mut body = vec![0; 8192];
    for &[x, z] in positions {
        let chunk = Compression::None.apply(&filled_chunk([x, z], STONE));
        let slot = (z.rem_euclid(32) * 32 + x.rem_euclid(32)) as usize;
        body[slot * 8..][..4].copy_from_slice(&(chunk.len() as u32).to_be_bytes());
        body.extend(chunk);
    }
    let (signature, length) = (0xc3ff_1318_3cca_9d9a_u64.to_be_bytes(), body.len() as u32);
    let frame = [
        &[0x28, 0xb5, 0x2f, 0xfd, 0xa0][..],
        &length.to_le_bytes(),
        &(length << 3 | 1).to_le_bytes()[..3],
    ];
    [&signature[..], &[version], &[0; 23], &frame.concat(), &body, &signature].concat()
}

#[test]
fn linear_regions_are_read_beside_others() {
    let save = Save::new()
        .file("region/r.-1.0.linear", linear(1, &[[-3, 0], [-1, 5]]))
        .file("region/r.0.0.mca", Region::of_stone(&[[0, 0]]));
    let loaded = save.load();
    loaded.assert_clean(&[[-3, 0], [-1, 5], [0, 0]]);
    assert_eq!(loaded.state_at([-1, 0, 80]), STONE);
    assert_eq!(within(&save, "inspect region/r.-1.0.linear --json").json()["columns"], 2);
}

#[test]
fn a_linear_file_that_cannot_be_read_says_why() {
    let mut short = linear(1, &[[32, 0]]);
    short.truncate(8300);
    for (bytes, words) in [(short, "cut short"), (linear(3, &[[32, 0]]), "version 3")] {
        let save =
            Save::new().file("r.0.0.mca", Region::of_stone(&[[0, 0]])).file("r.1.0.linear", bytes);
        save.load().assert_one_warning(&["r.1.0.linear", words]);
    }
}

#[test]
fn paper_keeps_dimensions_beside_the_world() {
    let save = Save::new()
        .file("world/region/r.0.0.mca", Region::of_stone(&[[0, 0]]))
        .file("world/DIM-1/region/r.0.0.mca", Region::of_stone(&[[9, 9]]))
        .file("world_nether/DIM-1/region/r.0.0.mca", Region::of_stone(&[[1, 0]]))
        .file("world_the_end/DIM1/region/r.0.0.mca", Region::of_stone(&[[2, 0]]));
    for (dimension, x) in [("nether", 1), ("end", 2)] {
        let loaded =
            Loaded::from(MinecraftWorld::open_dimension(save.join("world"), dimension).unwrap());
        loaded.assert_clean(&[[x, 0]]);
        assert!(!loaded.world.has_sky());
    }
    assert_eq!(MinecraftWorld::open(save.join("world")).unwrap().other_dimensions().len(), 2);
}
