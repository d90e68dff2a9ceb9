//! `Files` without a disk: its paths, and how seldom it reads.

use std::{
    io::{self, ErrorKind, Read, Seek, SeekFrom},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use proptest::prelude::*;
use voxlean::{Blocks, ColumnPos, Files, MinecraftWorld, Schematic, World};

use crate::{
    builds::seeded,
    save::{Loaded, Region},
};

/// Counts the calls, and the bytes that they ask for. Past `bytes`, the file is zeros.
fn insert_counted(
    files: &mut Files,
    path: &str,
    bytes: Vec<u8>,
    length: u64,
) -> Arc<[AtomicU64; 2]> {
    let counts = Arc::new([0, 0].map(AtomicU64::new));
    let shared = counts.clone();
    files.insert_lazy(path, length, move |offset, buffer| {
        assert!(offset + buffer.len() as u64 <= length);
        shared[0].fetch_add(1, Relaxed);
        shared[1].fetch_add(buffer.len() as u64, Relaxed);
        buffer.fill(0);
        bytes.get(offset as usize..).unwrap_or_default().read(buffer).map(drop)
    });
    counts
}

fn text(files: &Files, path: &str) -> Result<String, ErrorKind> {
    files.open(path).and_then(io::read_to_string).map_err(|error| error.kind())
}

#[test]
fn folders_are_implied_and_dots_are_resolved() {
    let mut files = Files::in_memory();
    for path in ["a/b/c.txt", "./a/b.txt", "/a/b/d/e.txt", "a b/../a b.txt"] {
        files.insert(path, path);
    }
    assert_eq!(files.list(""), ["a", "a b.txt"].map(PathBuf::from));
    assert_eq!(files.list("./a"), ["./a/b", "./a/b.txt"].map(PathBuf::from));
    assert!(files.list("a/b.txt").is_empty() && files.list("z").is_empty());
    assert!(files.is_dir(".") && files.is_dir("a/b/") && !files.is_file("a/b"));
    assert!(files.is_file("a/b.txt") && !files.is_dir("a/b.txt") && !files.is_dir("a/b/c"));
    assert_eq!(text(&files, "a/b/d/.././c.txt").unwrap(), "a/b/c.txt");
    assert_eq!(text(&files, "a/b"), Err(ErrorKind::IsADirectory));
    // Neither above the top, nor on the disk.
    for path in ["../a/b.txt", "Cargo.toml"] {
        assert_eq!(text(&files, path), Err(ErrorKind::NotFound));
    }
    assert!(Files::default().is_file("Cargo.toml"));
}

#[test]
fn a_clone_keeps_the_file_that_is_replaced() {
    let mut files = Files::in_memory();
    insert_counted(&mut files, "a", "old".into(), 3);
    let before = files.clone();
    assert_eq!(text(&files, "a").unwrap(), "old");
    insert_counted(&mut files, "a", "new".into(), 3);
    assert_eq!([&before, &files].map(|own| text(own, "a").unwrap()), ["old", "new"]);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_lazy_file_reads_as_a_cursor_does(
        length in 0..300_000_u64,
        steps in prop::collection::vec((0..3, -200_000..200_000_i64, 0..100_000_u64), 1..20),
    ) {
        let bytes = Vec::from_iter((0..length).map(|at| (at % 251) as u8));
        let mut files = Files::in_memory();
        insert_counted(&mut files, "a", bytes.clone(), length);
        let (mut file, mut cursor) = (files.open("a").unwrap(), io::Cursor::new(bytes));
        for (from, offset, count) in steps {
            let to = [SeekFrom::Start(offset.unsigned_abs()), SeekFrom::Current(offset), SeekFrom::End(offset)];
            prop_assert_eq!(file.seek(to[from as usize]).ok(), cursor.seek(to[from as usize]).ok());
            let [mut read, mut expected] = [0, 0].map(|_| vec![0; count as usize]);
            prop_assert_eq!(file.read(&mut read).unwrap(), cursor.read(&mut expected).unwrap());
            prop_assert!(read == expected);
        }
    }
}

#[test]
fn a_region_s_chunks_share_their_reads() {
    let columns = Vec::from_iter((0..1024).map(|slot| [slot % 32, slot / 32]));
    let (mut files, Region(bytes)) = (Files::in_memory(), Region::of_stone(&columns));
    let length = bytes.len() as u64;
    let counts = insert_counted(&mut files, "r.0.0.mca", bytes, length);
    assert_eq!(
        Loaded::from(MinecraftWorld::open_in(&files, "", None).unwrap()).columns.len(),
        1024
    );
    assert_eq!(counts.each_ref().map(|own| own.load(Relaxed)), [length.div_ceil(64 << 10), length]);
}

#[test]
fn a_vast_world_is_read_only_where_it_is_looked_at() {
    let mut files = Files::in_memory();
    let counts = Vec::from_iter((0..100).map(|x| {
        let Region(bytes) = Region::of_stone(&[[x * 32, 0]]);
        insert_counted(&mut files, &format!("World/region/r.{x}.0.mca"), bytes, 5 << 30)
    }));
    let world =
        World::new(Blocks::vanilla(), MinecraftWorld::open_in(&files, "World", None).unwrap());
    assert!(world.read_source(ColumnPos::new(50 * 32, 0)).unwrap().is_some());
    assert_eq!(counts.iter().map(|own| own[1].load(Relaxed)).sum::<u64>(), 2 * (64 << 10));

    let refusal = Schematic::open_in(&files, "World/region/r.9.0.mca").unwrap_err().to_string();
    assert!(
        refusal.contains("larger than 128 MiB") && counts[9][0].load(Relaxed) == 0,
        "{refusal}"
    );
}

#[test]
fn a_failed_read_names_the_file_and_is_tried_again() {
    let (mut files, calls) = (Files::in_memory(), AtomicU64::new(0));
    files.insert_lazy("a.schem", 2, move |_, buffer| {
        buffer.copy_from_slice(b"ok");
        if calls.fetch_add(1, Relaxed) == 0 { Err(io::Error::other("unplugged")) } else { Ok(()) }
    });
    let message = Schematic::open_in(&files, "a.schem").unwrap_err().to_string();
    assert!(message.starts_with("a.schem: ") && message.contains("unplugged"), "{message}");
    assert_eq!(text(&files, "a.schem").unwrap(), "ok");
}
