//! From `--pack` to the packs that it stands for.

use std::path::{Path, PathBuf};

use voxlean::{Files, Pack};

use crate::{Result, console, files_read, launcher::GameFiles, paths::ends_in};

#[derive(Clone, Debug, PartialEq)]
pub enum PackArg {
    /// The game's own files for the world.
    Auto,
    None,
    Path(PathBuf),
}

impl From<std::ffi::OsString> for PackArg {
    fn from(argument: std::ffi::OsString) -> Self {
        match argument.to_str() {
            Some("auto") => Self::Auto,
            Some("none") => Self::None,
            _ => Self::Path(argument.into()),
        }
    }
}

/// Whether its name says that it is a pack or a mod.
pub fn is_archive(path: &Path) -> bool {
    ends_in(path, &["zip", "jar"])
}

/// From the bottom up. One that was not named and cannot be opened is left out.
pub fn open(files: &Files, arguments: &[PackArg], game: &GameFiles) -> Result<Vec<Pack>> {
    let mut packs = Vec::new();
    for argument in arguments {
        match argument {
            PackArg::Path(path) => packs.push(open_one(files, path)?),
            PackArg::Auto if !arguments.contains(&PackArg::None) => {
                packs.extend(of_game(files, game))
            }
            PackArg::Auto | PackArg::None => {}
        }
    }
    Ok(packs)
}

fn open_one(files: &Files, path: &Path) -> voxlean::Result<Pack> {
    Pack::open_in(files, path).inspect(|_| files_read::note([path]))
}

fn of_game(files: &Files, game: &GameFiles) -> Vec<Pack> {
    console::warn(game.missing_version.iter().map(|version| {
        format!("the launcher has no client jar of {version}, so the built-in look is used; give one with --pack")
    }));
    let open = |path: &PathBuf| {
        let pack = open_one(files, path).map_err(|error| console::warn([error])).ok()?;
        Some((path.display().to_string(), pack))
    };
    let (paths, packs): (Vec<_>, Vec<_>) = game.packs.iter().filter_map(open).unzip();
    if !packs.is_empty() {
        console::note(format!("using {}; --pack none declines", paths.join(", ")));
    }
    packs
}
