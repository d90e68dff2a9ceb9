//! A world or a model that has been opened, and what is known of it.

mod blocks;
mod opening;
mod options;

use glam::DVec3;
use voxlean::{Backdrop, Camera, ColumnPos, Pack, World};
#[cfg(feature = "cli")]
use voxlean::{LevelCache, WorldFile};

#[cfg(feature = "cli")]
pub use self::blocks::blocks;
pub use self::{
    blocks::dress,
    options::{detailed_reach, options},
};
use crate::{args::SceneArgs, framing::Build, launcher::GameFiles, showcase::Showcase};

/// The host data of a world that is a build. Saves keep it, and so open as a build again.
pub const BUILD_MARK: &[u8] = b"voxlean:build";
/// That of an End, which a save could not tell from a Nether if mods made its biomes.
pub const END_MARK: &[u8] = b"voxlean:end";

pub struct Input {
    pub world: World,
    /// What to look at first: a place on the ground, or the middle of a model or a build.
    pub start: DVec3,
    /// If the input is a `.voxlean` world.
    #[cfg(feature = "cli")]
    pub file: Option<WorldFile>,
    /// If the input is a model.
    pub showcase: Option<Showcase>,
    /// If the input is one object, to be seen whole from outside. Only [`of`](Self::of) looks.
    pub build: Option<Build>,
    /// The view to start with, if the world has a roof. Only [`of`](Self::of) looks.
    pub under_roof: Option<Camera>,
    /// Of a published world: what it is called, the view to start with, and the packs that it brings.
    pub title: Option<String>,
    pub first_view: Option<Camera>,
    pub own_packs: Vec<Pack>,
    /// Those of `--pack`, from the bottom up.
    pub packs: Vec<Pack>,
    /// Those of a Minecraft world that are not open.
    pub other_dimensions: Vec<String>,
    /// The game's own, for a Minecraft world.
    pub game_files: GameFiles,
    pub backdrop: Backdrop,
}

impl Input {
    pub fn new(world: World, start: DVec3) -> Self {
        let backdrop =
            if world.has_sky() { Backdrop::Overworld } else { skyless_backdrop(&world, start) };
        Self {
            world,
            start,
            #[cfg(feature = "cli")]
            file: None,
            showcase: None,
            build: None,
            under_roof: None,
            title: None,
            first_view: None,
            own_packs: Vec::new(),
            packs: Vec::new(),
            other_dimensions: Vec::new(),
            game_files: GameFiles::default(),
            backdrop,
        }
    }

    /// Keeps distant terrain where `--cache` says.
    #[cfg(feature = "cli")]
    pub fn use_cache(&mut self, folder: Option<std::path::PathBuf>) {
        let usual = || Some(dirs::cache_dir()?.join("voxlean"));
        if let Some(folder) = folder.or_else(usual).filter(|folder| folder != "none") {
            self.world.set_level_cache(LevelCache::new(folder));
        }
    }

    /// Every column that may hold data. Of a saved generated world, those that were edited.
    #[cfg(feature = "cli")]
    pub fn columns(&self) -> crate::Result<Vec<ColumnPos>> {
        Ok(match &self.file {
            Some(file) => file.columns()?,
            None => self.world.columns()?.collect(),
        })
    }

    /// The lowest and highest corner of a model or a build, which the viewer orbits.
    pub fn object(&self) -> Option<[DVec3; 2]> {
        self.showcase.as_ref().map(Showcase::space).or(self.build.map(|build| build.space))
    }

    /// A build is held whole, wherever the camera is, unless the user limits the view.
    pub fn is_held_whole(&self, scene: &SceneArgs) -> bool {
        self.build.is_some() && scene.distance.is_none()
    }
}

/// By a save's mark, or else by its biomes.
fn skyless_backdrop(world: &World, start: DVec3) -> Backdrop {
    if world.host_data() == END_MARK {
        return Backdrop::End;
    }
    let column = world.column(ColumnPos::containing(start.as_ivec3().into())).unwrap_or_default();
    let biome = column
        .sections()
        .next()
        .map(|(_, section)| world.blocks().biome_name(section.biome([0; 3])));
    biome
        .map(|name| Backdrop::of_biome(&name))
        .filter(|&own| own == Backdrop::End)
        .unwrap_or(Backdrop::Nether)
}
