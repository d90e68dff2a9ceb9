//! What a world's folder says beside its chunks: `level.dat`, and the data packs and mods that go with it.

use std::path::{Path, PathBuf};

use fastnbt::Value as Nbt;
use flate2::read::GzDecoder;
use serde_json_lenient::Value;

use super::folder::OVERWORLD;
use crate::{
    Backdrop, Files,
    formats::{container::Container, data_pack::Definitions, file, nbt},
    text::file_name,
};

/// The terrain does not depend on any of it, so what is missing or unreadable is left out.
#[derive(Default)]
pub(super) struct Level {
    /// The `Data` of `level.dat`.
    data: Option<Nbt>,
    pub definitions: Definitions,
}

impl Level {
    pub fn read(files: &Files, world: &Path) -> Self {
        let main = main_world(files, world)
            .map(|main| Self::with_packs(files, &main, Definitions::default()));
        Self::with_packs(files, world, main.unwrap_or_default().definitions)
    }

    /// Adds the dimensions of the mods in the launcher's or the server's folder, below its own.
    /// That opens every jar.
    pub fn add_dimensions_of_mods(&mut self, files: &Files, world: &Path) {
        let (world, mut mods) =
            (files.canonical(world).unwrap_or_default(), Definitions::default());
        let homes = world.ancestors().skip(1).take(2);
        for jar in homes.flat_map(|home| file::with_extension(files, &home.join("mods"), "jar")) {
            Container::one_of_many(files, &jar)
                .iter()
                .for_each(|container| mods.add(&jar, container));
        }
        let own = &mut self.definitions;
        for (own, mut below) in [
            (&mut own.dimensions, mods.dimensions),
            (&mut own.dimension_types, mods.dimension_types),
        ] {
            below.append(own);
            *own = below;
        }
    }

    fn with_packs(files: &Files, world: &Path, definitions: Definitions) -> Self {
        let read = || {
            let bytes =
                nbt::read_bounded(GzDecoder::new(files.open(world.join("level.dat")).ok()?))
                    .ok()?;
            let Nbt::Compound(mut root) = nbt::parse(&bytes).ok()? else { return None };
            root.remove("Data")
        };
        let mut level = Self { data: read(), definitions };
        // The game enables a pack that is new to it, on top of the others.
        let rank = |list, pack: &Path| {
            let Some(Nbt::List(names)) = level.get(&["DataPacks", list]) else { return None };
            names
                .iter()
                .position(|name| name.as_str() == Some(&format!("file/{}", file_name(pack))))
        };
        let mut packs = files.list(world.join("datapacks"));
        packs.retain(|pack| {
            (files.is_dir(pack) || file::has_extension(pack, "zip"))
                && rank("Disabled", pack).is_none()
        });
        packs.retain(|pack| !file_name(pack).starts_with('.'));
        packs.sort_by_key(|pack| rank("Enabled", pack).unwrap_or(usize::MAX));
        for pack in packs {
            match Container::open(files, &pack, "data") {
                Ok(container) => level.definitions.add(&pack, &container),
                Err(problem) => level.definitions.leave_out(&pack, &problem),
            }
        }
        level
    }

    /// As `1.21.4`.
    pub fn game_version(&self) -> Option<&str> {
        self.get(&["Version", "Name"])?.as_str()
    }

    pub fn spawn(&self, dimension: &str) -> Option<[i32; 3]> {
        let home = self.get(&["spawn", "dimension"]).and_then(Nbt::as_str).unwrap_or(OVERWORLD);
        let loose = || ["SpawnX", "SpawnY", "SpawnZ"].map(|key| self.get(&[key]));
        let listed = self.get(&["spawn", "pos"]).and_then(nbt::position);
        let position = listed.or_else(|| nbt::coordinates(loose().into_iter().flatten()))?;
        (home == dimension).then_some(position.into())
    }

    /// By the dimension's type, if that is known.
    pub fn backdrop(&self, dimension: &str) -> Option<Backdrop> {
        let saved = || {
            serde_json_lenient::to_value(self.get(&[
                "WorldGenSettings",
                "dimensions",
                dimension,
                "type",
            ])?)
            .ok()
        };
        // Regions that lie in a folder without a `level.dat` may be from any dimension.
        let own = || (self.data.is_some() || dimension != OVERWORLD).then(|| dimension.into());
        let kind =
            self.definitions.dimensions.get(dimension).cloned().or_else(saved).or_else(own)?;
        let Some(name) = kind.as_str() else { return Some(backdrop_of_type(&kind)) };
        let name = crate::block::state::namespaced(name);
        self.definitions.dimension_types.get(&name).map(backdrop_of_type).or(match &*name {
            "minecraft:overworld" | "minecraft:overworld_caves" => Some(Backdrop::Overworld),
            "minecraft:the_nether" => Some(Backdrop::Nether),
            "minecraft:the_end" => Some(Backdrop::End),
            _ => None,
        })
    }

    fn get(&self, keys: &[&str]) -> Option<&Nbt> {
        keys.iter().try_fold(self.data.as_ref()?, |value, &key| nbt::field(value, key))
    }
}

/// The world whose data packs a server applies to all, if `world` is another of its own.
fn main_world(files: &Files, world: &Path) -> Option<PathBuf> {
    let world = files.canonical(world)?;
    let settings = file::read(files, &world.with_file_name("server.properties"), 1, "").ok()?;
    let settings = String::from_utf8_lossy(&settings);
    let name =
        settings.lines().find_map(|line| line.strip_prefix("level-name=")).unwrap_or("world");
    let mut siblings = files.list(world.parent()?).into_iter();
    siblings.find(|own| file_name(own) == name.trim() && *own != world)
}

fn backdrop_of_type(kind: &Value) -> Backdrop {
    let sky =
        ["skybox", "effects"].into_iter().find_map(|key| kind[key].as_str()).unwrap_or_default();
    // In `level.dat` a flag is a number.
    let is_dark = kind["has_skylight"] == false || kind["has_skylight"] == 0;
    match sky.trim_start_matches("minecraft:") {
        "end" | "the_end" => Backdrop::End,
        _ if is_dark => Backdrop::Nether,
        _ => Backdrop::Overworld,
    }
}
