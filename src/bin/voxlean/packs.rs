//! From `--pack` to the packs that it stands for.

use std::path::PathBuf;

use voxlean::{Files, Pack};

use crate::{Result, console, launcher::GameFiles};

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

/// Each with its path, from the bottom up. One that was not named and cannot be opened is left out.
pub fn open(
    files: &Files,
    arguments: &[PackArg],
    game: &GameFiles,
) -> Result<Vec<(PathBuf, Pack)>> {
    let mut packs = Vec::new();
    for argument in arguments {
        match argument {
            PackArg::Path(path) => packs.push((path.clone(), Pack::open_in(files, path)?)),
            PackArg::Auto if !arguments.contains(&PackArg::None) => {
                packs.extend(of_game(files, game))
            }
            PackArg::Auto | PackArg::None => {}
        }
    }
    Ok(packs)
}

fn of_game(files: &Files, game: &GameFiles) -> Vec<(PathBuf, Pack)> {
    console::warn(game.missing_version.iter().map(|version| {
        format!("the launcher has no client jar of {version}, so the built-in look is used; give one with --pack")
    }));
    let open = |path: &PathBuf| {
        Some((
            path.clone(),
            Pack::open_in(files, path).map_err(|error| console::warn([error])).ok()?,
        ))
    };
    let packs = Vec::from_iter(game.packs.iter().filter_map(open));
    if !packs.is_empty() {
        let paths = Vec::from_iter(packs.iter().map(|(path, _)| path.display().to_string()));
        console::note(format!("using {}; --pack none declines", paths.join(", ")));
    }
    packs
}
