//! Damage to a `.voxlean` file is noticed, and a save makes none of it worse.

use std::{collections::BTreeSet, fs, path::Path};

use voxlean::{BlockId, Blocks, ColumnPos, Error, Model, World, WorldFile};

use crate::{
    save_mishaps::{alter, saved},
    saves::{add_creatures, name_at, open, save, set},
    support::{Random, built, generated, image},
};

fn blobs(path: &Path, sql: &str) -> BTreeSet<Vec<u8>> {
    let database = rusqlite::Connection::open(path).unwrap();
    let mut statement = database.prepare(sql).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn warnings(world: &World) -> String {
    String::from_iter(world.take_warnings().iter().map(ToString::to_string))
}

/// The spawn and a block of each column, or `None` if anything was amiss.
fn content(path: &Path) -> Option<impl PartialEq + std::fmt::Debug + use<>> {
    let (world, _) = WorldFile::open(path, Blocks::new()).ok()?;
    let read =
        |at: ColumnPos| Some((at, world.blocks().describe(world.column(at).ok()?.block([1; 3]))));
    let blocks = Option::<Vec<_>>::from_iter(world.columns().ok()?.map(read))?;
    let is_silent =
        world.take_warnings().iter().all(|text| text.to_string().starts_with("unknown"));
    is_silent.then(|| (blocks, world.spawn(), world.has_sky(), world.entities().len()))
}

#[test]
fn no_zeroed_sector_or_flipped_bit_changes_the_world_unseen() {
    let (_folder, file) = saved();
    let (mut world, file) = open(file.path());
    for (x, name) in (0..60).zip(["dirt", "sand", "glass"].iter().cycle()) {
        set(&mut world, [x * 16 + 1, 1, 1], name);
    }
    world.set_spawn([5, 6, 7]);
    let model = world.entities_mut().add_model(&Model::new("dot", [1, 1])).unwrap();
    world.entities_mut().spawn(model, voxlean::Transform::at([0.0; 3])).unwrap();
    save(&world, &file);
    let (sound, expected) = (fs::read(file.path()).unwrap(), content(file.path()));
    assert!(expected.is_some());

    let (mut random, mut noticed) = (Random::new(1), 0);
    let sectors = (0..sound.len()).step_by(512).map(|start| (start..start + 512, 0, 0));
    let flips = (0..1500).map(|_| {
        let place = random.below(sound.len());
        (place..place + 1, 0xff, 1 << random.below(8))
    });
    for (range, kept, flipped) in sectors.chain(flips) {
        let mut bytes = sound.clone();
        bytes[range.clone()].iter_mut().for_each(|byte| *byte = *byte & kept ^ flipped);
        fs::write(file.path(), bytes).unwrap();
        let found = content(file.path());
        assert!(found.is_none() || found == expected, "{range:?} ^ {flipped}");
        noticed += usize::from(found.is_none());
    }
    assert!(noticed > 300, "{noticed}");
}

#[test]
fn a_row_that_is_lost_or_moved_is_named_and_never_generated_anew() {
    for damage in ["DELETE FROM columns", "UPDATE columns SET position = position + 2"] {
        let (_folder, file) = saved();
        let (mut world, file) = (generated(), WorldFile::new(file.path()));
        set(&mut world, [20, 200, 0], "glass");
        save(&world, &file);
        alter(file.path(), damage);
        let copy = WorldFile::new(file.path().with_extension("copy"));
        save(&open(file.path()).0, &copy);
        for path in [file.path(), copy.path()] {
            let (mut world, _) = open(path);
            let refusal = world.edit(|edit| edit.set([20, 0, 0], BlockId::AIR));
            assert!(matches!(refusal, Err(Error::Damaged { .. })));
            assert!(warnings(&world).contains("skipped column 1,0"));
            assert_eq!(name_at(&world, [48, 200, 0]), "minecraft:air");
        }
    }
}

#[test]
fn saves_carry_over_what_they_cannot_decode() {
    for version in [1, 2] {
        let (_folder, file) = saved();
        let (mut world, file) = open(file.path());
        add_creatures(&mut world, [0.0; 3]);
        save(&world, &file);
        let sound = blobs(file.path(), "SELECT record FROM columns WHERE position = 1");
        alter(
            file.path(),
            &format!(
                "PRAGMA user_version = {version};
                UPDATE columns SET record = substr(record, 2) WHERE position = 1;
                UPDATE crowds SET model = substr(model, 2) WHERE id = 0;
                UPDATE crowds SET entities = substr(entities, 2) WHERE id = 1"
            ),
        );
        let damaged = |path: &Path| {
            [
                "SELECT record FROM columns WHERE position = 1",
                "SELECT CAST(model || entities AS BLOB) FROM crowds WHERE substr(model, 1, 1) != x'28'",
                "SELECT CAST(model || entities AS BLOB) FROM crowds WHERE substr(entities, 1, 1) != x'28'",
            ]
            .map(|sql| blobs(path, sql))
        };
        let before = damaged(file.path());
        assert!(before.iter().all(|rows| rows.len() == 1) && before[0] != sound);

        let (mut world, file) = open(file.path());
        assert_eq!((world.entities().len(), world.entities().models().count()), (1, 1));
        assert!(world.edit(|edit| edit.set([17, 0, 0], BlockId::AIR)).is_err());
        set(&mut world, [15, 0, 0], "dirt");
        for target in [WorldFile::new(file.path().with_extension("copy")), file.clone(), file] {
            save(&world, &target);
            assert!(damaged(target.path()) == before);
            assert_eq!(name_at(&open(target.path()).0, [15, 0, 0]), "minecraft:dirt");
        }
    }
}

#[test]
fn a_damaged_manifest_costs_no_column() {
    let (_folder, file) = saved();
    // The second lists two million columns in a few hundred bytes.
    let (count, many) = ([0x80, 0x80, 0x80, 1], 1 << 21);
    let endless = [&[0; 5][..], &count, &vec![2; many], &count, &vec![0; many]].concat();
    for record in [vec![0], zstd::bulk::compress(&endless, 1).unwrap()] {
        let database = rusqlite::Connection::open(file.path()).unwrap();
        database.execute("UPDATE manifest SET record = ?", [record]).unwrap();
        let (world, file) = open(file.path());
        assert_eq!(name_at(&world, [63, 0, 63]), "minecraft:stone");
        assert!(warnings(&world).contains("manifest is damaged"));
        save(&world, &file);
        assert!(content(file.path()).is_some());
    }
}

#[test]
fn a_file_that_is_copied_over_gives_the_user_s_world_or_a_refusal() {
    for is_all_in_memory in [false, true] {
        let (folder, file) = saved();
        let (mut world, file) = open(file.path());
        set(&mut world, [1; 3], "dirt");
        for at in world.columns().unwrap().filter(|_| is_all_in_memory) {
            world.column(at).unwrap();
        }
        // Of the same size, and with other names and other records.
        let other = WorldFile::new(folder.path().join("other"));
        save(&built(&[([0; 3], [63, 4, 63], "sand")]), &other);
        fs::write(file.path(), fs::read(other.path()).unwrap()).unwrap();

        assert!(file.save(&world).write(|_, _| {}).is_err());
        let copy = WorldFile::new(folder.path().join("copy"));
        match copy.save(&world).write(|_, _| {}) {
            Ok(_) => {
                let names =
                    [[1; 3], [63, 3, 63], [63, 4, 63]].map(|at| name_at(&open(copy.path()).0, at));
                assert_eq!(names, ["minecraft:dirt", "minecraft:stone", "minecraft:air"]);
            }
            Err(error) => {
                assert!(
                    !is_all_in_memory && error.to_string().contains("has changed it"),
                    "{error}"
                );
                assert!(!copy.path().exists());
            }
        }
    }
}

#[test]
fn a_file_s_models_are_limited_together_and_the_rest_are_kept() {
    let (_folder, file) = saved();
    let (mut world, file) = open(file.path());
    let model = Model::new("dot", [1, 1]).skin(image(1, |_, _| [9; 4]));
    world.entities_mut().add_model(&model).unwrap();
    save(&world, &file);
    // Each says that it inflates to 120 MiB, and none is read past that.
    let frame = [&[0x28, 0xb5, 0x2f, 0xfd, 0xa0][..], &(120_u32 << 20).to_le_bytes()].concat();
    let database = rusqlite::Connection::open(file.path()).unwrap();
    for id in 1..4 {
        database.execute("INSERT INTO crowds VALUES (?1, ?2, ?2)", (id, &frame)).unwrap();
    }
    let (world, file) = open(file.path());
    assert!(warnings(&world).contains("512 MiB together"));
    save(&world, &file);
    assert_eq!(database.query_one("SELECT count(*) FROM crowds", [], |row| row.get(0)), Ok(4));
}
