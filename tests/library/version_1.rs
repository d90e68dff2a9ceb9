//! What the first release wrote opens whole. The files are never written again.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tempfile::tempdir;
use voxlean::{Blocks, MemoryReport, Transform, WireDecoder, World};

use crate::{
    saves::{name_at, open, save, set},
    support::{built, points},
};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/library/version-1").join(name)
}

fn post() -> Transform {
    Transform::at([2.5, 4.0, 3.5]).with_scale(2.0)
}

/// What the three `yard` files were made from.
#[track_caller]
fn assert_is_yard(world: &World) {
    let yard = built(&[
        ([-16, 0, -16], [31, 3, 15], "stone"),
        ([0, 4, 0], [5, 6, 0], "glass"),
        ([20, 4, -3], [20, 4, -3], "oak_stairs[facing=east]"),
        ([-9, 40, 9], [-9, 40, 9], "vox:ff8800[light=12]"),
    ]);
    for at in points([-17, -1, -17], [32, 41, 16]) {
        assert_eq!(name_at(world, at), name_at(&yard, at), "{at:?}");
    }
    assert_eq!(world.take_warnings(), []);
}

#[test]
fn a_world_opens_and_a_save_brings_it_up_to_date() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("yard.voxlean");
    fs::write(&path, fs::read(fixture("yard.voxlean")).unwrap()).unwrap();
    for version in [1, 3] {
        let database = rusqlite::Connection::open(&path).unwrap();
        assert_eq!(database.query_one("PRAGMA user_version", [], |row| row.get(0)), Ok(version));
        let (mut world, file) = open(&path);
        assert_is_yard(&world);
        let entities = world.entities();
        let places = Vec::from_iter(entities.iter().map(|(id, _)| entities.transform(id).unwrap()));
        assert_eq!((world.spawn(), places), (Some([1, 4, 2]), vec![post()]));
        set(&mut world, [0, 99, 0], "dirt");
        save(&world, &file);
    }
    assert_eq!(name_at(&open(&path).0, [0, 99, 0]), "minecraft:dirt");
}

/// Each message comes after its length in two bytes.
#[test]
fn a_recording_plays() {
    let (mut world, mut decoder) = (World::empty(Blocks::vanilla()), WireDecoder::new());
    let (recording, mut moved) = (fs::read(fixture("yard.wire")).unwrap(), Vec::new());
    let mut rest = &recording[..];
    while let Some((length, after)) = rest.split_first_chunk() {
        let message;
        (message, rest) = after.split_at(u16::from_le_bytes(*length).into());
        moved.extend(decoder.apply(message, &mut world).unwrap());
    }
    assert_is_yard(&world);
    assert_eq!(moved, [(7, post())]);
}

#[test]
fn a_report_keeps_every_value() {
    fn assert_within(old: &serde_json::Value, new: &serde_json::Value, path: &str) {
        match old {
            serde_json::Value::Object(members) => members
                .iter()
                .for_each(|(key, value)| assert_within(value, &new[key], &format!("{path}.{key}"))),
            _ => assert_eq!(old, new, "{path}"),
        }
    }
    let report = MemoryReport::open(fixture("yard.json")).unwrap();
    assert_eq!((report.entity_stats.count, report.comparisons.len()), (1, 3));
    let [old, new] = [fs::read_to_string(fixture("yard.json")).unwrap(), report.to_json()]
        .map(|text| serde_json::from_str(&text).unwrap());
    assert_within(&old, &new, "");
}
