//! Whatever happens to a save or its file, the last saved world stays whole or the user is told.

use std::{fs, path::Path};

use tempfile::{TempDir, tempdir};
use voxlean::{Blocks, ColumnPos, SectionPos, World, WorldFile};

use crate::{
    saves::{name_at, open, random_section, save, set},
    support::{Random, built, generated},
};

/// Sixteen columns of stone.
pub fn saved() -> (TempDir, WorldFile) {
    let folder = tempdir().unwrap();
    let file = WorldFile::new(folder.path().join("w.voxlean"));
    save(&built(&[([0; 3], [63, 3, 63], "stone")]), &file);
    (folder, file)
}

pub fn alter(path: &Path, sql: &str) {
    rusqlite::Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

#[track_caller]
fn assert_refused(path: &Path, words: &str) {
    let error = WorldFile::open(path, Blocks::new()).unwrap_err().to_string();
    assert!(error.contains(words) && error.contains("w.voxlean"), "{error}");
}

#[test]
fn a_file_that_is_newer_foreign_or_cut_short_is_refused() {
    let (_folder, file) = saved();
    let (path, whole) = (file.path(), fs::read(file.path()).unwrap());
    for (sql, words) in [
        ("PRAGMA user_version = 9", "format is of version 9, and this voxlean knows up to 3"),
        (
            "UPDATE world SET generator = 4, seed = 0",
            "generator is of version 4, and this voxlean knows up to 1",
        ),
        ("PRAGMA application_id = 0", "not a voxlean world"),
        ("DELETE FROM names WHERE id = 0", "a name is missing"),
        ("DROP TABLE names; CREATE VIEW names(id, name) AS SELECT 0, x'00'", "damaged"),
        ("ALTER TABLE crowds ADD COLUMN more AS (zeroblob(1e9))", "a table is computed"),
    ] {
        alter(path, sql);
        assert_refused(path, words);
        fs::write(path, &whole).unwrap();
    }
    fs::write(path, &whole[..whole.len() - 1024]).unwrap();
    assert_refused(path, "damaged");
    fs::remove_file(path).unwrap();
    assert_refused(path, "check the path");
    assert!(!path.exists());
}

#[test]
fn a_damaged_column_is_named_and_never_generated_anew() {
    let (folder, mut world) = (tempdir().unwrap(), generated());
    set(&mut world, [-9, 200, 20], "glass");
    let file = WorldFile::new(folder.path().join("w.voxlean"));
    save(&world, &file);
    alter(file.path(), "UPDATE columns SET record = substr(record, 1, length(record) - 1)");
    let (world, _) = open(file.path());
    assert!(world.read_source(ColumnPos::new(-1, 1)).unwrap().is_none());
    assert!(world.take_warnings()[0].to_string().contains("skipped column -1,1: it is damaged"));
}

/// Damage behind a valid checksum, which is what reaches the decoders.
#[test]
fn no_record_makes_it_panic() {
    let (folder, mut random, mut world) =
        (tempdir().unwrap(), Random::new(3), World::empty(Blocks::vanilla()));
    for (y, kinds) in [(0, 1), (1, 3), (2, 300)] {
        let section = random_section(world.blocks(), &mut random, kinds);
        world.insert_section(SectionPos::new(0, y, 0), section).unwrap();
    }
    crate::saves::add_creatures(&mut world, [0.0; 3]);
    let file = WorldFile::new(folder.path().join("w.voxlean"));
    save(&world, &file);
    let (database, blocks, mut complaints) =
        (rusqlite::Connection::open(file.path()).unwrap(), Blocks::vanilla(), 0);
    // Version 1 has no checksums but the frames' own.
    let sql = "PRAGMA synchronous = OFF; PRAGMA user_version = 1; DELETE FROM crowds WHERE id > 0";
    database.execute_batch(sql).unwrap();
    for (table, field) in [("columns", "record"), ("crowds", "model"), ("crowds", "entities")] {
        let sound: Vec<u8> = database
            .query_one(&format!("SELECT {field} FROM {table}"), [], |row| row.get(0))
            .unwrap();
        let put = |frame: &[u8]| {
            database.execute(&format!("UPDATE {table} SET {field} = ?"), [frame]).unwrap()
        };
        for _ in 0..60 {
            let mut bytes = zstd::decode_all(&sound[..]).unwrap();
            let reach = random.pick(&[40, 400, usize::MAX]).min(bytes.len());
            (0..3).for_each(|_| bytes[random.below(reach)] = random.below(256) as u8);
            put(&zstd::bulk::compress(&bytes, 1).unwrap());
            let (world, _) = WorldFile::open(file.path(), blocks.clone()).unwrap();
            world.light([0; 3]).unwrap();
            complaints += world.take_warnings().len();
        }
        put(&sound);
    }
    assert!(complaints > 3);
}

#[test]
fn a_save_by_another_program_is_not_overwritten() {
    let (_folder, file) = saved();
    let [(mut ours, our_file), (mut theirs, their_file)] = [(); 2].map(|()| open(file.path()));
    set(&mut ours, [1; 3], "dirt");
    set(&mut theirs, [1; 3], "sand");
    save(&theirs, &their_file);
    let error = our_file.save(&ours).write(|_, _| {}).unwrap_err();
    assert!(error.to_string().contains("another program has saved it"), "{error}");
    assert_eq!(name_at(&open(file.path()).0, [1; 3]), "minecraft:sand");
}

#[test]
fn a_record_with_too_long_a_list_is_skipped() {
    let (_folder, file) = saved();
    alter(file.path(), "PRAGMA user_version = 1");
    // An empty name, a texture of 1×1, no bones, no skins, and 4,097 clips of zeros.
    let model = [&[0, 1, 1, 0, 0, 0x81, 0x20][..], &[0; 7 * 4097]].concat();
    let frames = [&model[..], &[0]].map(|bytes| zstd::bulk::compress(bytes, 1).unwrap());
    let database = rusqlite::Connection::open(file.path()).unwrap();
    database.execute("INSERT INTO crowds VALUES (0, ?, ?)", frames).unwrap();
    // Heights of 0, and nothing else.
    let sections = [&[0x81, 0x80, 4][..], &[0; 7 * 65_537]].concat();
    let frame = zstd::bulk::compress(&sections, 1).unwrap();
    database.execute("UPDATE columns SET record = ?", [frame]).unwrap();
    let (world, _) = open(file.path());
    assert!(world.read_source(ColumnPos::new(0, 0)).unwrap().is_none());
    let is_past_limit = |warning: &voxlean::Warning| warning.to_string().contains("past a limit");
    assert_eq!(Vec::from_iter(world.take_warnings().iter().map(is_past_limit)), [true; 2]);
}

#[test]
fn a_journal_that_outlives_its_file_does_not_spoil_the_next() {
    let (folder, file) = saved();
    let (journal, kept) = (folder.path().join("w.voxlean-journal"), folder.path().join("kept"));
    let database = rusqlite::Connection::open(file.path()).unwrap();
    // Without syncing, a journal counts from its first page on.
    database.execute_batch("PRAGMA synchronous = OFF; BEGIN; DELETE FROM columns").unwrap();
    fs::copy(&journal, &kept).unwrap();
    drop(database);
    fs::rename(kept, journal).unwrap();
    fs::remove_file(file.path()).unwrap();
    save(&built(&[([0; 3], [1; 3], "dirt")]), &file);
    assert_eq!(name_at(&open(file.path()).0, [1; 3]), "minecraft:dirt");
}

#[test]
fn a_section_does_not_replace_a_column_that_is_only_locked() {
    let (_folder, file) = saved();
    let (mut world, file) = open(file.path());
    let database = rusqlite::Connection::open(file.path()).unwrap();
    database.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert!(world.remove_section(SectionPos::new(0, 5, 0)).is_ok());
    drop(database);
    save(&world, &file);
    assert_eq!(name_at(&open(file.path()).0, [1; 3]), "minecraft:stone");
    assert_eq!(name_at(&world, [1; 3]), "minecraft:stone");
}

/// These run this test program again, as the process that fails.
#[cfg(unix)]
mod cut_off {
    use std::{
        env,
        os::unix::process::ExitStatusExt,
        process::{Command, Output},
    };

    use super::*;

    const ROLE: &str = "VOXLEAN_TEST_SAVER";

    /// In the second process, saves megabytes of noise over the world, and never returns.
    fn play_role(while_writing: impl FnMut(u64, u64)) {
        let Ok(way) = env::var(ROLE) else { return };
        let (mut world, file) = match &*way {
            "update" => open(Path::new("w.voxlean")),
            _ => (World::empty(Blocks::vanilla()), WorldFile::new("w.voxlean")),
        };
        let (mut random, blocks) = (Random::new(1), world.blocks().clone());
        let noise = Vec::from_iter((0..12).map(|_| random_section(&blocks, &mut random, 200)));
        for (column, (y, section)) in
            (0..384).flat_map(|column| (0..).zip(&noise).map(move |each| (column, each)))
        {
            world.insert_section(SectionPos::new(column, y, 0), section.clone()).unwrap();
        }
        eprintln!("{}", file.save(&world).write(while_writing).unwrap_err());
        std::process::exit(7);
    }

    fn check(test: &str, limits: &str, check: impl Fn(&Output, &Path)) {
        for way in ["update", "replace"] {
            let (folder, file) = saved();
            let before = fs::read(file.path()).unwrap();
            let output = Command::new("sh")
                .args(["-c", &format!("{limits} exec \"$0\" --nocapture cut_off::{test}")])
                .arg(env::current_exe().unwrap())
                .env(ROLE, way)
                .current_dir(folder.path())
                .output();
            check(&output.unwrap(), folder.path());
            let (mut world, file) = open(file.path());
            assert!(fs::read(file.path()).unwrap() == before, "{way} has left its mark");
            set(&mut world, [1; 3], "dirt");
            assert_eq!(save(&world, &file), 1);
        }
    }

    #[test]
    fn by_a_kill() {
        play_role(|done, total| {
            if done == total {
                Command::new("sh").args(["-c", "kill -9 $PPID"]).status().unwrap();
            }
        });
        check("by_a_kill", "", |output, folder| {
            let files =
                fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().metadata().unwrap().len());
            assert!(files.sum::<u64>() > 1 << 19, "nothing had reached the disk");
            assert_eq!(output.status.signal(), Some(9));
        });
    }

    /// A limit on the size of files fails a write as a full disk does.
    #[test]
    fn by_a_full_disk() {
        play_role(|_, _| {});
        check("by_a_full_disk", "trap '' XFSZ; ulimit -f 256;", |output, folder| {
            let complaint = String::from_utf8_lossy(&output.stderr);
            assert!(
                output.status.code() == Some(7) && complaint.contains("free space"),
                "{complaint}"
            );
            assert!(
                !fs::read_dir(folder).unwrap().any(|entry| entry
                    .unwrap()
                    .path()
                    .extension()
                    .unwrap()
                    == "part")
            );
        });
    }
}
