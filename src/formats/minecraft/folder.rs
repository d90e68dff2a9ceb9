//! From the path that a user gave to the region files of one dimension.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use super::chunk::Unusable;
use crate::{
    Backdrop, SourceError,
    formats::{file, nbt},
    text::file_name,
};

pub(super) const OVERWORLD: &str = "minecraft:overworld";
const BEDROCK: &str =
    "this is a Bedrock Edition world; convert it to Java Edition first, with Chunker or Amulet";

pub(super) struct Found {
    pub regions: Vec<PathBuf>,
    /// The world's folder and the dimension's name, unless only region files were given.
    pub world: Option<(PathBuf, String)>,
    /// The names of the world's other dimensions.
    pub others: Vec<String>,
}

pub(super) fn find(path: &Path, dimension: Option<&str>) -> Result<Found, SourceError> {
    let metadata = fs::metadata(path).map_err(|error| file::explain(&error, ""))?;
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
    let regions = if metadata.is_dir() { region_files(path) } else { vec![path.to_owned()] };
    match wanted {
        _ if regions.is_empty() || path.join("region").is_dir() => in_world(path, wanted),
        None => Ok(Found { regions, world: None, others: Vec::new() }),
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
    // Such as a server's `world_nether`.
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
    Ok(Found {
        regions,
        others: others.collect(),
        world: Some((world.components().collect(), wanted)),
    })
}

/// The name and region files of each dimension that has any.
fn dimensions(world: &Path) -> Vec<(String, Vec<PathBuf>)> {
    let mut folders = Vec::new();
    for namespace in entries(&world.join("dimensions")) {
        let prefix = format!("{}:", file_name(&namespace));
        collect_dimensions(&namespace, &prefix, &mut folders);
    }
    // Bukkit and Paper keep two dimensions beside the world's folder, and what is left within it is stale.
    let beside = |ending: &str, inner: &str| {
        let mut sibling = world.canonicalize().ok()?.into_os_string();
        sibling.push(ending);
        Some(Path::new(&sibling).join(inner))
    };
    let classic = [
        (OVERWORLD, Some(world.components().collect())),
        ("minecraft:the_nether", beside("_nether", "DIM-1")),
        ("minecraft:the_nether", Some(world.join("DIM-1"))),
        ("minecraft:the_end", beside("_the_end", "DIM1")),
        ("minecraft:the_end", Some(world.join("DIM1"))),
    ];
    folders
        .extend(classic.into_iter().filter_map(|(name, folder)| Some((name.to_owned(), folder?))));
    let mut dimensions: Vec<(String, Vec<PathBuf>)> = Vec::new();
    for (name, folder) in folders {
        let regions = region_files(&folder.join("region"));
        if !regions.is_empty() && dimensions.iter().all(|(known, _)| *known != name) {
            dimensions.push((name, regions));
        }
    }
    dimensions
}

/// Of a region that is there in both formats, the one that was written last.
fn region_files(folder: &Path) -> Vec<PathBuf> {
    let written = |file: &Path| file.metadata().and_then(|own| own.modified()).ok();
    let (mut anvil, mut linear) = (files(folder, "mca"), files(folder, "linear"));
    linear.retain(|file| written(file) >= written(&file.with_extension("mca")));
    anvil.retain(|file| linear.binary_search(&file.with_extension("linear")).is_err());
    [anvil, linear].concat()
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

/// The files and folders in `folder`, sorted; none if it cannot be listed.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = listing.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
