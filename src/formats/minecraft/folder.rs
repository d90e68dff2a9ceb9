//! From the path that a user gave to the region files of one dimension.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use super::chunk::Unusable;
use crate::{
    Backdrop, Files, SourceError,
    formats::{
        file::{self, has_extension, with_extension},
        files::Kind,
        nbt,
    },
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

pub(super) fn find(
    files: &Files,
    path: &Path,
    dimension: Option<&str>,
) -> Result<Found, SourceError> {
    let kind = files.kind(path).map_err(|error| file::explain(&error, ""))?;
    let wanted = dimension.map(full_name);
    if kind == Kind::File && path.file_name().is_some_and(|name| name == "level.dat") {
        let world = path.with_file_name(".");
        let is_alone = files.list(&world).iter().all(|entry| !files.is_dir(entry));
        return if is_alone {
            Err(nbt::ONLY_SETTINGS.into())
        } else {
            in_world(files, &world, wanted)
        };
    }
    if has_extension(path, "mcworld") || has_extension(path, "ldb") {
        return Err(BEDROCK.into());
    }
    if kind == Kind::File && is_zip(files, path) {
        return Err("this is a zip archive; unpack it, and give the world's folder".into());
    }
    let regions =
        if kind == Kind::Folder { region_files(files, path) } else { vec![path.to_owned()] };
    match wanted {
        _ if regions.is_empty() || files.is_dir(path.join("region")) => {
            in_world(files, path, wanted)
        }
        None => Ok(Found { regions, world: None, others: Vec::new() }),
        Some(_) => {
            Err("region files hold one dimension only; open the world's folder to choose one"
                .into())
        }
    }
}

fn in_world(files: &Files, world: &Path, wanted: Option<String>) -> Result<Found, SourceError> {
    let mut dimensions = dimensions(files, world);
    if dimensions.is_empty() {
        return Err(why_no_terrain(files, world));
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
fn dimensions(files: &Files, world: &Path) -> Vec<(String, Vec<PathBuf>)> {
    // Bukkit and Paper keep other dimensions beside the world's folder, and what is left within it is stale.
    let whole = files.canonical(world).unwrap_or_default();
    let mut homes = whole.parent().map(|own| files.list(own)).unwrap_or_default();
    let own_name = file_name(&whole);
    homes.retain(|home| file_name(home).starts_with(&format!("{own_name}_")));
    let mut folders = Vec::new();
    for namespace in homes.iter().flat_map(|home| files.list(home.join("dimensions"))) {
        collect_dimensions(files, &namespace, &format!("{}:", file_name(&namespace)), &mut folders);
    }
    // Any other sibling is a world of its own, such as `world_backup`.
    folders.retain(|(name, folder)| {
        let home = format!("{own_name}_{}", name.replace([':', '/'], "_"));
        folder.starts_with(whole.with_file_name(home))
    });
    for namespace in files.list(world.join("dimensions")) {
        let prefix = format!("{}:", file_name(&namespace));
        collect_dimensions(files, &namespace, &prefix, &mut folders);
    }
    let beside = |ending: &str, inner: &str| {
        let mut sibling = whole.clone().into_os_string();
        sibling.push(ending);
        Path::new(&sibling).join(inner)
    };
    let classic = [
        (OVERWORLD, world.components().collect()),
        ("minecraft:the_nether", beside("_nether", "DIM-1")),
        ("minecraft:the_nether", world.join("DIM-1")),
        ("minecraft:the_end", beside("_the_end", "DIM1")),
        ("minecraft:the_end", world.join("DIM1")),
    ];
    folders.extend(classic.map(|(name, folder)| (name.to_owned(), folder)));
    let mut dimensions: Vec<(String, Vec<PathBuf>)> = Vec::new();
    for (name, folder) in folders {
        let regions = region_files(files, &folder.join("region"));
        if !regions.is_empty() && dimensions.iter().all(|(known, _)| *known != name) {
            dimensions.push((name, regions));
        }
    }
    dimensions
}

/// Of a region that is there in both formats, the one that was written last, or without dates the Linear one.
fn region_files(files: &Files, folder: &Path) -> Vec<PathBuf> {
    let written = |file: &Path| files.modified(file);
    let (mut anvil, mut linear) =
        (with_extension(files, folder, "mca"), with_extension(files, folder, "linear"));
    linear.retain(|file| written(file) >= written(&file.with_extension("mca")));
    anvil.retain(|file| linear.binary_search(&file.with_extension("linear")).is_err());
    [anvil, linear].concat()
}

/// A dimension's name may have slashes in it, and then it lies in nested folders.
fn collect_dimensions(
    files: &Files,
    parent: &Path,
    prefix: &str,
    found: &mut Vec<(String, PathBuf)>,
) {
    for (folder, kind) in files.entries(parent).unwrap_or_default() {
        let name = format!("{prefix}{}", file_name(&folder));
        if files.is_dir(folder.join("region")) {
            found.push((name, folder));
        } else if kind == Kind::Folder {
            collect_dimensions(files, &folder, &format!("{name}/"), found);
        }
    }
}

/// The Nether or the End, if that is where the game keeps a region file of this path.
pub(super) fn skyless_kind(files: &Files, file: &Path) -> Option<Backdrop> {
    let file = files.canonical(file)?;
    let folder = file.parent().filter(|own| own.ends_with("region"))?.parent()?;
    let kinds = [
        ("DIM-1", Backdrop::Nether),
        ("minecraft/the_nether", Backdrop::Nether),
        ("DIM1", Backdrop::End),
        ("minecraft/the_end", Backdrop::End),
    ];
    kinds.into_iter().find(|(name, _)| folder.ends_with(name)).map(|(_, kind)| kind)
}

fn why_no_terrain(files: &Files, folder: &Path) -> SourceError {
    let is_leveldb = |folder: &Path| files.is_file(folder.join("CURRENT"));
    if files.is_dir(folder.join("db"))
        || files.is_file(folder.join("levelname.txt"))
        || is_leveldb(folder)
    {
        return BEDROCK.into();
    }
    if [folder, &folder.join("region")]
        .iter()
        .any(|folder| !with_extension(files, folder, "mcr").is_empty())
    {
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
fn is_zip(files: &Files, file: &Path) -> bool {
    let mut start = [0; 4];
    files.open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"PK\x03\x04"
}
