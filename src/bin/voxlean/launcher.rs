//! The game's own files for a world, from the launcher's or the server's folder that it lies in.

use std::{
    fs,
    path::{Path, PathBuf},
};

use voxlean::{Files, MinecraftWorld};

use crate::paths::ends_in;

/// From a game's folder up to its launcher's, as in `PrismLauncher/instances/NAME/minecraft`.
const MOST_FOLDERS_UP: usize = 4;

#[derive(Default)]
pub struct GameFiles {
    /// From the bottom up: the client jar, the mods, and the world's own resource pack.
    pub packs: Vec<PathBuf>,
    /// The world's version, if a launcher should have its jar and has not.
    pub missing_version: Option<String>,
}

impl GameFiles {
    pub fn of(files: &Files, world: &MinecraftWorld) -> Self {
        let Some(folder) = world.folder() else { return Self::default() };
        // A world, or all of `saves`, may be a link out of the launcher's folder or into it.
        let paths = [std::path::absolute(folder), folder.canonicalize()];
        let parents = || paths.iter().flatten().filter_map(|world| world.parent());
        let game = parents().find(|own| own.ends_with("saves")).and_then(Path::parent);
        let server = parents().find(|own| own.join("server.properties").is_file());
        let version = world.game_version().filter(|_| game.is_some());
        let jar = game.zip(version).and_then(|(game, version)| client_jar(game, version));
        let missing_version = version.filter(|_| jar.is_none()).map(String::from);
        let has_jars = |mods: &PathBuf| entries(mods).any(|file| ends_in(&file, &["jar"]));
        let mods = game.or(server).map(|home| home.join("mods")).filter(has_jars);
        let own = ["resourcepacks/resources.zip", "resources.zip"].map(|name| folder.join(name));
        let packs = [jar, mods, own.into_iter().find(|pack| files.is_file(pack))];
        Self { packs: packs.into_iter().flatten().collect(), missing_version }
    }
}

/// `name` is a version as `level.dat` spells it.
fn client_jar(game: &Path, name: &str) -> Option<PathBuf> {
    // From `1.21-rc1` to `26.1-rc-1`.
    let dash = if name.starts_with("1.") { "" } else { "-" };
    let stages =
        [(" pre-release ", "-pre"), (" release candidate ", "-rc"), (" snapshot ", "-snapshot")];
    let version = stages.into_iter().fold(name.to_lowercase(), |version, (long, short)| {
        version.replace(long, &format!("{short}{dash}"))
    });
    if !version.chars().all(|own| own.is_ascii_alphanumeric() || "._- ".contains(own))
        || version.contains("..")
    {
        return None;
    }
    // NeoForge numbers its versions for 1.21.1 from 21.1.0 on, and those for 1.21 from 21.0.0.
    let number = version.strip_prefix("1.").unwrap_or(&version);
    let neoforge = format!("neoforge-{number}{}.", if number.contains('.') { "" } else { ".0" });
    // A launcher that keeps versions apart plays in the version's own folder.
    let own = game.file_name().map(|name| game.join(format!("{}.jar", name.display())));
    let is_version = game.parent().is_some_and(|up| up.ends_with("versions"));
    if let Some(jar) = own.filter(|jar| is_version && jar.is_file()) {
        return Some(jar);
    }
    game.ancestors().take(MOST_FOLDERS_UP).find_map(|root| {
        // Mojang's launcher, CurseForge's and Modrinth's.
        let versions = ["versions", "Install/versions", "meta/versions"].map(|own| root.join(own));
        let plain = versions.iter().map(|own| own.join(&version).join(format!("{version}.jar")));
        // Prism Launcher's and MultiMC's, and ATLauncher's.
        let libraries = [
            format!("libraries/com/mojang/minecraft/{version}/minecraft-{version}-client.jar"),
            format!("libraries/net/minecraft/client/{version}/client-{version}.jar"),
        ];
        // A loader's version has a copy, as `1.20.1-0.15.11` or `fabric-loader-0.15.11-1.20.1`.
        let with_loader = versions.iter().flat_map(|own| entries(own)).filter_map(|folder| {
            let name = folder.file_name()?.to_str()?;
            let is_match = (name.split('-').any(|part| part == version)
                || name.starts_with(&neoforge))
                && !["-pre", "-rc", "-snapshot"].iter().any(|mark| name.contains(mark));
            is_match.then(|| folder.join(format!("{name}.jar")))
        });
        let mut jars = plain.chain(libraries.map(|own| root.join(own))).chain(with_loader);
        jars.find(|jar| jar.metadata().is_ok_and(|own| own.len() > 0))
    })
}

/// Sorted; none if it cannot be listed.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|own| own.path()));
    paths.sort();
    paths.into_iter()
}
