//! Worlds as servers keep them.

use voxlean::{Backdrop, MinecraftWorld};

use crate::{
    nbt::{STONE, filled_chunk},
    run::within,
    save::{Compression, Loaded, Region, Save},
};

const SIGNATURE: [u8; 8] = 0xc3ff_1318_3cca_9d9a_u64.to_be_bytes();

/// A Linear file with a chunk of stone at each position.
pub fn linear(version: u8, positions: &[[i32; 2]]) -> Vec<u8> {
    let mut body = vec![0; 8192];
    for &[x, z] in positions {
        let chunk = Compression::None.apply(&filled_chunk([x, z], STONE));
        let slot = (z.rem_euclid(32) * 32 + x.rem_euclid(32)) as usize;
        body[slot * 8..][..4].copy_from_slice(&(chunk.len() as u32).to_be_bytes());
        body.extend(chunk);
    }
    [&SIGNATURE[..], &[version], &[0; 23], &frame(&body), &SIGNATURE].concat()
}

/// The same in 2×2 buckets, with a feature and an empty map of chunks.
pub fn bucketed(positions: &[[i32; 2]]) -> Vec<u8> {
    let entry = |position: [i32; 2]| {
        let chunk = Compression::None.apply(&filled_chunk(position, STONE));
        let length = (chunk.len() as u32 + 8).to_be_bytes();
        if positions.contains(&position) {
            [&length[..], &[0; 8], &chunk].concat()
        } else {
            vec![0; 12]
        }
    };
    let buckets = [[0, 0], [0, 16], [16, 0], [16, 16]].map(|[x, z]| {
        frame(&Vec::from_iter((0..256).flat_map(|at| entry([x + at / 16, z + at % 16]))))
    });
    let table =
        buckets.each_ref().map(|own| [&(own.len() as u32).to_be_bytes()[..], &[0; 9]].concat());
    let header = [&SIGNATURE[..], &[3], &[0; 8], &[2], &[0; 136], b"\x02ab\0\0\0\x01\0"].concat();
    [header, table.concat(), buckets.concat(), SIGNATURE.into()].concat()
}

/// One stored Zstandard block.
fn frame(body: &[u8]) -> Vec<u8> {
    let length = body.len() as u32;
    [
        &[0x28, 0xb5, 0x2f, 0xfd, 0xa0][..],
        &length.to_le_bytes(),
        &(length << 3 | 1).to_le_bytes()[..3],
        body,
    ]
    .concat()
}

#[test]
fn a_bucketed_linear_region_is_read_and_damage_costs_one_bucket() {
    let mut bytes = bucketed(&[[1, 2], [3, 20], [31, 30]]);
    let columns = |bytes: &[u8]| {
        let save = Save::new().file("r.0.0.linear", bytes);
        let report = within(&save, "inspect r.0.0.linear --json --at 50,0,325").json();
        assert_eq!(report["state_at"], STONE);
        (report["columns"].as_u64(), report["warnings"].as_array().unwrap().len())
    };
    assert_eq!(columns(&bytes), (Some(3), 0));
    bytes.truncate(bytes.len() - 100);
    assert_eq!(columns(&bytes), (Some(2), 1));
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
    for (bytes, words) in [(short, "cut short"), (linear(4, &[[32, 0]]), "version 4")] {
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
        .file("world_the_end/DIM1/region/r.0.0.mca", Region::of_stone(&[[2, 0]]))
        .file(
            "world_heath_deep/dimensions/heath/deep/region/r.0.0.mca",
            Region::of_stone(&[[3, 0]]),
        )
        .file("world_backup/dimensions/heath/old/region/r.0.0.mca", Region::of_stone(&[[4, 0]]))
        .file("server.properties", "motd=hi\r\nlevel-name=world\r\n")
        .file("world/datapacks/a/data/heath/dimension/deep.json", r#"{"type":"the_end"}"#);
    assert_eq!(
        MinecraftWorld::open(save.join("world_heath_deep")).unwrap().backdrop(),
        Backdrop::End
    );
    for (dimension, x) in [("nether", 1), ("end", 2), ("heath:deep", 3)] {
        let loaded =
            Loaded::from(MinecraftWorld::open_dimension(save.join("world"), dimension).unwrap());
        loaded.assert_clean(&[[x, 0]]);
        assert!(!loaded.world.has_sky());
    }
    assert_eq!(MinecraftWorld::open(save.join("world")).unwrap().other_dimensions().len(), 3);
}
