//! Which reader a path is for. A file's first bytes decide; its name counts only where they say nothing.

use std::{io::Read, path::Path};

use voxlean::Files;

use crate::{Result, error::refusal, paths};

/// Enough for every signature, after the blank lines that JSON may start with.
const START_BYTES: u64 = 256;
const EXPORT_AS_VOX: &str = "export it as a MagicaVoxel .vox";

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    /// A folder, its `level.dat` or a region. Also what cannot be read, for that reader to say why.
    MinecraftWorld,
    /// Any other NBT. Its reader tells the layouts apart, and names those that it does not read.
    Schematic,
    Vox,
    /// Any SQLite file, as that reader can say whether it is one of ours.
    Voxlean,
    /// Any JSON, as that reader can say what is wrong with it.
    BedrockModel,
    GltfModel,
    Unknown,
}

impl Format {
    /// # Errors
    /// For a format that we know and do not read, with its name and a remedy.
    pub fn of(files: &Files, path: &Path) -> Result<Self> {
        let (start, length) = read_start(files, path).unzip();
        if let Some((what, remedy)) = start.as_deref().zip(length).and_then(foreign) {
            return Err(refusal(path, format!("this is {what}; {remedy}")));
        }
        let ends_in = |endings: &[&str]| paths::ends_in(path, endings);
        Ok(match start.as_deref() {
            Some([b'V', b'O', b'X', b' ', ..]) => Self::Vox,
            Some(start) if start.starts_with(b"SQLite format 3") => Self::Voxlean,
            Some([b'g', b'l', b'T', b'F', ..]) => Self::GltfModel,
            Some([0xc3, 0xff, 0x13, 0x18, ..]) => Self::MinecraftWorld,
            _ if ends_in(&["gltf"]) => Self::GltfModel,
            _ if path.ends_with("level.dat") => Self::MinecraftWorld,
            // gzip, or a compound with a short name.
            Some([0x1f, 0x8b, ..] | [10, 0, ..]) => Self::Schematic,
            Some(start) if opens_json_object(start) => Self::BedrockModel,
            _ if ends_in(&["voxlean"]) && !files.is_dir(path) => Self::Voxlean,
            _ if ends_in(&["json"]) => Self::BedrockModel,
            // A region has no signature, but starts with a sector's number, which is small.
            None | Some([0, ..]) => Self::MinecraftWorld,
            _ if ends_in(&["mca", "linear", "mcr", "mcworld", "ldb"]) => Self::MinecraftWorld,
            Some(_) => Self::Unknown,
        })
    }
}

/// With the file's length. `None` unless it is a file that can be read.
fn read_start(files: &Files, path: &Path) -> Option<(Vec<u8>, u64)> {
    let (mut file, mut start) = (files.is_file(path).then(|| files.open(path))?.ok()?, Vec::new());
    file.by_ref().take(START_BYTES).read_to_end(&mut start).ok()?;
    Some((start, file.length().ok()?))
}

fn opens_json_object(start: &[u8]) -> bool {
    String::from_utf8_lossy(start).trim_start_matches('\u{feff}').trim().starts_with('{')
}

/// What a file is that we do not read, and what to do with it.
fn foreign((start, length): (&[u8], u64)) -> Option<(&'static str, &'static str)> {
    let begins = |signatures: &[&[u8]]| signatures.iter().any(|it| start.starts_with(it));
    // Bedrock Edition's NBT is little-endian: a name's length ends in its zero byte.
    let is_bedrock_nbt = matches!(start, [10, 0, 0, 1..=12, 1..=255, 0, b'a'..=b'z', ..]);
    let counts_the_rest =
        |word: &[u8]| word == length.saturating_sub(8).to_le_bytes().split_at(4).0;
    let is_bedrock_level =
        matches!(start, [_, 0, 0, 0, _, _, _, _, 10, 0, 0, ..]) && counts_the_rest(&start[4..8]);

    Some(if begins(&[b"PK\x03\x04", b"PK\x05\x06"]) {
        ("a zip archive", "unpack it and open what it holds, or give a resource pack with --pack")
    } else if begins(&[b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ"]) {
        ("an archive", "unpack it and open what it holds")
    } else if is_bedrock_nbt {
        ("a Bedrock Edition structure", "convert it to a Sponge .schem, with Amulet")
    } else if is_bedrock_level {
        ("a Bedrock Edition world", "convert it to Java Edition first, with Chunker or Amulet")
    } else if begins(&[b"QBCL", b"QB 2", b"Qubicle", b"\x01\x01\0\0"]) {
        ("a Qubicle file", EXPORT_AS_VOX)
    } else if begins(&[b"GOX "]) {
        ("a Goxel file", EXPORT_AS_VOX)
    } else if begins(&[b"VXM", b"VXR"]) {
        ("a VoxEdit file", EXPORT_AS_VOX)
    } else if begins(&[b"Kvxl"]) {
        ("a Voxlap or Slab6 file", EXPORT_AS_VOX)
    } else if begins(&[b"#binvox"]) {
        ("a binvox file", "convert it to a MagicaVoxel .vox")
    } else if begins(&[b"\x89PNG"]) {
        ("a picture", "give it as a model's skin with --texture")
    } else {
        return None;
    })
}
