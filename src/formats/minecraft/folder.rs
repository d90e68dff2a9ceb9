//! From the path that a user gave to the region files of one dimension.

use std::{
    fs::{self, File},
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
};

use fastnbt::IntArray;
use flate2::read::GzDecoder;
use serde::Deserialize;

use super::chunk::Unusable;
use crate::{Backdrop, SourceError, formats::nbt, text::file_name};

const OVERWORLD: &str = "minecraft:overworld";
const BEDROCK: &str =
    "this is a Bedrock Edition world; convert it to Java Edition first, with Chunker or Amulet";

pub(super) struct Found {
    pub regions: Vec<PathBuf>,
    pub spawn: Option<[i32; 3]>,
    /// The names of the world's other dimensions.
    pub others: Vec<String>,
}

pub(super) fn find(path: &Path, dimension: Option<&str>) -> Result<Found, SourceError> {
    let metadata = fs::metadata(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder; check the path".to_owned(),
        _ => format!("cannot be read ({error}); check the path and its permissions"),
    })?;
    let wanted = dimension.map(full_name);
    if metadata.is_file() && path.file_name().is_some_and(|name| name == "level.dat") {
        let world = path.with_file_name(".");
        let is_alone = entries(&world).iter().all(|entry| !entry.is_dir());
        return if is_alone { Err(nbt::ONLY_SETTINGS.into()) } else { in_world(&world, wanted) };
    }
    if has_extension(path, "mcworld") || has_extension(path, "ldb") {
        return Err(BEDROCK.into());
    }
    if metadata.is_file() && is_zip(path) {
        return Err("this is a zip archive; unpack it, and give the world's folder".into());
    }
    let regions = if metadata.is_dir() { files(path, "mca") } else { vec![path.to_owned()] };
    match wanted {
        _ if regions.is_empty() || path.join("region").is_dir() => in_world(path, wanted),
        None => Ok(Found { regions, spawn: None, others: Vec::new() }),
        Some(_) => {
            Err("region files hold one dimension only; open the world's folder to choose one"
                .into())
        }
    }
}

fn in_world(world: &Path, wanted: Option<String>) -> Result<Found, SourceError> {
    let mut dimensions = dimensions(world);
    if dimensions.is_empty() {
        return Err(why_no_terrain(world));
    }
    // Some servers keep each dimension in a world folder of its own.
    let default = if dimensions.len() == 1 { &dimensions[0].0 } else { OVERWORLD };
    let wanted = wanted.unwrap_or_else(|| default.to_owned());
    let Some(index) = dimensions.iter().position(|(name, _)| *name == wanted) else {
        let names: Vec<&str> = dimensions.iter().map(|(name, _)| &**name).collect();
        return Err(format!(
            "there is no terrain in {wanted}; choose a dimension from {}",
            names.join(", ")
        )
        .into());
    };
    let (_, regions) = dimensions.remove(index);
    let others = dimensions.into_iter().map(|(name, _)| name).filter(|name| *name != wanted);
    Ok(Found { regions, spawn: spawn(world, &wanted), others: others.collect() })
}

/// The name and region files of each dimension that has any.
fn dimensions(world: &Path) -> Vec<(String, Vec<PathBuf>)> {
    let mut folders = Vec::new();
    for namespace in entries(&world.join("dimensions")) {
        let prefix = format!("{}:", file_name(&namespace));
        collect_dimensions(&namespace, &prefix, &mut folders);
    }
    let classic =
        [(OVERWORLD, "."), ("minecraft:the_nether", "DIM-1"), ("minecraft:the_end", "DIM1")];
    folders.extend(
        classic.map(|(name, folder)| (name.to_owned(), world.join(folder).components().collect())),
    );
    let with_files =
        folders.into_iter().map(|(name, folder)| (name, files(&folder.join("region"), "mca")));
    with_files.filter(|(_, regions)| !regions.is_empty()).collect()
}

/// A dimension's name may have slashes in it, and then it lies in nested folders.
fn collect_dimensions(parent: &Path, prefix: &str, found: &mut Vec<(String, PathBuf)>) {
    for folder in entries(parent) {
        let name = format!("{prefix}{}", file_name(&folder));
        if folder.join("region").is_dir() {
            found.push((name, folder));
        } else if !folder.is_symlink() {
            collect_dimensions(&folder, &format!("{name}/"), found);
        }
    }
}

/// The Nether or the End, if that is where the game keeps a region file of this path.
pub(super) fn skyless_kind(file: &Path) -> Option<Backdrop> {
    let file = file.canonicalize().ok()?;
    let folder = file.parent().filter(|own| own.ends_with("region"))?.parent()?;
    let kinds = [
        ("DIM-1", Backdrop::Nether),
        ("minecraft/the_nether", Backdrop::Nether),
        ("DIM1", Backdrop::End),
        ("minecraft/the_end", Backdrop::End),
    ];
    kinds.into_iter().find(|(name, _)| folder.ends_with(name)).map(|(_, kind)| kind)
}

fn why_no_terrain(folder: &Path) -> SourceError {
    let is_leveldb = |folder: &Path| folder.join("CURRENT").is_file();
    if folder.join("db").is_dir() || folder.join("levelname.txt").is_file() || is_leveldb(folder) {
        return BEDROCK.into();
    }
    if [folder, &folder.join("region")].iter().any(|folder| !files(folder, "mcr").is_empty()) {
        return Unusable::TooOld.into();
    }
    "there are no region files here; give a world's folder, its region folder or one .mca file"
        .into()
}

fn full_name(dimension: &str) -> String {
    match dimension.to_lowercase().as_str() {
        "nether" => "minecraft:the_nether".to_owned(),
        "end" => "minecraft:the_end".to_owned(),
        name if name.contains(':') => name.to_owned(),
        name => format!("minecraft:{name}"),
    }
}

/// As a region's first slot, these bytes would point 20 GiB into the file.
fn is_zip(file: &Path) -> bool {
    let mut start = [0; 4];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"PK\x03\x04"
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Without the hidden twins that macOS leaves beside copied files.
fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = entries(folder);
    files.retain(|file| has_extension(file, extension) && !file_name(file).starts_with("._"));
    files
}

/// `None` if `level.dat` is missing or unreadable, as the terrain does not depend on it.
fn spawn(world: &Path, dimension: &str) -> Option<[i32; 3]> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Level {
        data: Data,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Data {
        spawn_x: Option<i32>,
        spawn_y: Option<i32>,
        spawn_z: Option<i32>,
        #[serde(rename = "spawn")]
        spawn: Option<Spawn>,
    }
    #[derive(Deserialize)]
    struct Spawn {
        pos: IntArray,
        dimension: Option<String>,
    }

    let bytes =
        nbt::read_bounded(GzDecoder::new(File::open(world.join("level.dat")).ok()?)).ok()?;
    let data = nbt::parse::<Level>(&bytes).ok()?.data;
    let (position, home) = match data.spawn {
        Some(spawn) => ((*spawn.pos).try_into().ok()?, spawn.dimension),
        None => ([data.spawn_x?, data.spawn_y?, data.spawn_z?], None),
    };
    (home.as_deref().unwrap_or(OVERWORLD) == dimension).then_some(position)
}

/// The files and folders in `folder`, sorted; none if it cannot be listed.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = listing.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
