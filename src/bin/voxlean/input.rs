//! From a scene's options to a world, and to the renderer's settings for it.

use std::path::{Path, PathBuf};

use glam::{DVec3, IVec3};
use voxlean::{
    Backdrop, Blocks, Camera, ColumnPos, Generator, MinecraftWorld, Mood, Options, Pack, Reach,
    Schematic, VoxScene, World,
};
#[cfg(feature = "cli")]
use voxlean::{LevelCache, WorldFile};

use crate::{
    Result,
    args::{SceneArgs, USUAL_FOV, WorldArgs},
    console,
    crop::Crop,
    files_read,
    format::Format,
    framing::{self, Build},
    launcher::GameFiles,
    model, packs,
    showcase::Showcase,
};

/// In a long view, haze takes half of a colour at this share of the distance, so the horizon shows.
const HAZE_SHARE: f32 = 0.75;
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
            other_dimensions: Vec::new(),
            game_files: GameFiles::default(),
            backdrop,
        }
    }

    pub fn of(scene: &SceneArgs) -> Result<Self> {
        model::check(scene)?;
        if let Some(path) = model::shown_alone(scene) {
            return Self::of_model(&scene.model.load(&scene.world.files, path)?);
        }
        let mut input =
            Self::open_or_generate(model::world_path(scene), Some(scene.seed), &scene.world)?;
        if input.world.host_data() == BUILD_MARK {
            let build = Build::survey(&input.world)?;
            (input.start, input.build) = (build.space[0].midpoint(build.space[1]), Some(build));
        } else if input.world.seed().is_none() && input.under_roof.is_none() {
            input.under_roof = framing::view_under_roof(&input.world, input.backdrop, input.start);
        }
        #[cfg(feature = "cli")]
        input.use_cache(scene.cache.clone());
        Ok(input)
    }

    /// Keeps distant terrain where `--cache` says.
    #[cfg(feature = "cli")]
    pub fn use_cache(&mut self, folder: Option<PathBuf>) {
        let usual = || Some(dirs::cache_dir()?.join("voxlean"));
        if let Some(folder) = folder.or_else(usual).filter(|folder| folder != "none") {
            self.world.set_level_cache(LevelCache::new(folder));
        }
    }

    /// Without a path, the generated world of `seed`.
    pub fn open_or_generate(
        path: Option<&Path>,
        seed: Option<i64>,
        args: &WorldArgs,
    ) -> Result<Self> {
        path.map_or_else(
            || Self::generated(seed.unwrap_or_default(), args),
            |path| Self::open(path, args),
        )
    }

    pub fn open(path: &Path, args: &WorldArgs) -> Result<Self> {
        Self::whole(path, args)?.cropped(args.crop)
    }

    /// It is no longer its file's world, so that no save puts the part in place of the whole.
    fn cropped(mut self, crop: Option<Crop>) -> Result<Self> {
        let Some(crop) = crop else { return Ok(self) };
        let mut world = self.world.cropped(crop.bounds());
        let entities = world.entities_mut();
        std::mem::swap(entities, self.world.entities_mut());
        for (entity, _) in Vec::from_iter(entities.iter()) {
            let place = entities.transform(entity).map(|own| DVec3::from(own.position));
            if place.is_ok_and(|place| !crop.contains(place.floor().as_ivec3())) {
                entities.remove(entity)?;
            }
        }
        if world.columns().is_ok_and(|mut columns| columns.next().is_none()) {
            console::warn([format!(
                "--crop {crop} lies outside the world; `voxlean inspect` gives its bounds"
            )]);
        }
        let start = self.start.floor().as_ivec3().clamp(crop.min, crop.max);
        let start = framing::ground_near(&world, ColumnPos::containing(start.into()));
        Ok(Self {
            world,
            start,
            #[cfg(feature = "cli")]
            file: None,
            under_roof: None,
            first_view: None,
            ..self
        })
    }

    fn whole(path: &Path, args: &WorldArgs) -> Result<Self> {
        let refuse = |problem| Err(format!("{}: {problem}", path.display()).into());
        files_read::note([path]);
        #[cfg(feature = "cli")]
        if let Some(folder) = crate::publish::folder_at(path) {
            return match args.dimension {
                Some(_) => refuse("it has no dimensions; leave out --dimension"),
                None => Self::published(voxlean::PublishedWorld::open(folder)?, args),
            };
        }
        match Format::of(&args.files, path)? {
            Format::MinecraftWorld => Self::minecraft(path, args),
            Format::BedrockModel if !args.files.is_file(path) => Self::minecraft(path, args),
            Format::BedrockModel => {
                refuse("it is JSON, as a model is, and has no blocks; show it with `voxlean view`")
            }
            Format::GltfModel => refuse(
                "it is a glTF mesh, which has no blocks; show it as a model with `voxlean view`",
            ),
            Format::Unknown => refuse(
                "it is in no format that voxlean reads; give a world's folder, or a .mca, .schem, \
                 .litematic, .nbt, .vox or .voxlean file",
            ),
            Format::Schematic | Format::Vox | Format::Voxlean if args.dimension.is_some() => {
                refuse("it has no dimensions; leave out --dimension")
            }
            Format::Schematic => {
                let source = Schematic::open_in(&args.files, path)?;
                Ok(Self::of_build(path, source.bounds(), World::new(blocks(args)?, source)))
            }
            #[cfg(feature = "cli")]
            Format::Voxlean => Self::saved(path, args),
            #[cfg(not(feature = "cli"))]
            Format::Voxlean => {
                refuse("a page cannot open a saved world; use `voxlean view` or `voxlean publish`")
            }
            Format::Vox => {
                let source = VoxScene::open_in(&args.files, path)?;
                Ok(Self::of_build(path, source.bounds(), World::new(blocks(args)?, source)))
            }
        }
    }

    fn of_model(loaded: &model::Loaded) -> Result<Self> {
        let mut world = World::empty(Blocks::new());
        let showcase = Showcase::stage(loaded, world.entities_mut())?;
        let start = showcase.centre;
        Ok(Self { showcase: Some(showcase), ..Self::new(world, start) })
    }

    fn of_build(path: &Path, bounds: Option<[[i32; 3]; 2]>, mut world: World) -> Self {
        console::warn(bounds.is_none().then(|| format!("{}: it shows no block", path.display())));
        world.set_host_data(BUILD_MARK);
        Self::new(world, DVec3::ZERO)
    }

    fn minecraft(path: &Path, args: &WorldArgs) -> Result<Self> {
        let source = MinecraftWorld::open_in(&args.files, path, args.dimension.as_deref())?;
        let (start, other_dimensions) = (source.start(), source.other_dimensions().to_vec());
        let (backdrop, game_files) = (source.backdrop(), GameFiles::of(&args.files, &source));
        let mut world = World::new(blocks_with(args, &game_files)?, source);
        if backdrop == Backdrop::End {
            world.set_host_data(END_MARK);
        }
        if start.is_none() {
            let (path, chunks) = (path.display(), world.columns()?.count());
            console::warn([format!(
                "{path}: its {chunks} chunks are all unfinished or damaged, so nothing shows; visit them in the game"
            )]);
        }
        Ok(Self {
            other_dimensions,
            game_files,
            backdrop,
            ..Self::starting_near(world, start.unwrap_or_default())
        })
    }

    #[cfg(feature = "cli")]
    fn saved(path: &Path, args: &WorldArgs) -> Result<Self> {
        let (world, file) = WorldFile::open(path, blocks(args)?)?;
        let spawn = ColumnPos::containing(world.spawn().unwrap_or_default());
        let steps = |at: &ColumnPos| at.x.abs_diff(spawn.x).max(at.z.abs_diff(spawn.z));
        let nearest = world.columns().ok().and_then(|columns| columns.min_by_key(steps));
        Ok(Self { file: Some(file), ..Self::starting_near(world, nearest.unwrap_or(spawn)) })
    }

    pub fn starting_near(world: World, column: ColumnPos) -> Self {
        let start = match (world.seed(), world.spawn()) {
            (Some(_), Some(spawn)) => IVec3::from(spawn).as_dvec3(),
            _ => framing::ground_near(&world, column),
        };
        Self::new(world, start)
    }

    fn generated(seed: i64, args: &WorldArgs) -> Result<Self> {
        let blocks = blocks(args)?;
        let generator = Generator::new(&blocks, seed.cast_unsigned());
        let start = generator.spawn().map(f64::from).into();
        Self::new(World::new(blocks, generator), start).cropped(args.crop)
    }

    /// Every column that may hold data. Of a saved generated world, those that were edited.
    #[cfg(feature = "cli")]
    pub fn columns(&self) -> Result<Vec<ColumnPos>> {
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

    pub fn mood(&self, scene: &SceneArgs, reach: Reach) -> Mood {
        let mut mood = match self.backdrop {
            Backdrop::Nether => Mood::nether(),
            Backdrop::End => Mood::end(),
            _ => Mood::at_hour(scene.hour),
        };
        mood.clock = scene.time;
        if let (Some(fog), Reach::Distance(blocks)) = (&mut mood.fog, reach) {
            fog.half_distance = fog.half_distance.max(blocks as f32 * HAZE_SHARE);
        }
        // A long lens stands far off, and must not lose its subject in haze.
        let slope = |degrees: f32| (degrees.to_radians() / 2.0).tan();
        let zoom = (slope(USUAL_FOV) / slope(scene.fov())).max(1.0);
        mood.fog.iter_mut().for_each(|fog| fog.half_distance *= zoom);
        mood.fog.take_if(|_| scene.ortho);
        if scene.background.is_some() {
            mood.fog = None;
            mood.sky.take_if(|sky| {
                std::mem::replace(&mut sky.backdrop, Backdrop::Clear) != Backdrop::Overworld
            });
        }
        mood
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

pub fn blocks(args: &WorldArgs) -> Result<Blocks> {
    blocks_with(args, &GameFiles::default())
}

fn blocks_with(args: &WorldArgs, game: &GameFiles) -> Result<Blocks> {
    let blocks = Blocks::vanilla();
    dress(&blocks, Vec::new(), args, game).map(|()| blocks)
}

/// Gives `blocks` the tables of `args`, and their packs over those `below`.
pub fn dress(blocks: &Blocks, below: Vec<Pack>, args: &WorldArgs, game: &GameFiles) -> Result<()> {
    let (paths, packs): (Vec<PathBuf>, Vec<_>) =
        packs::open(&args.files, &args.packs, game)?.into_iter().unzip();
    blocks.set_packs(below.into_iter().chain(packs));
    args.blocks.iter().try_for_each(|table| blocks.load_table_in(&args.files, table))?;
    files_read::note(paths.iter().chain(&args.blocks).chain(&blocks.files()));
    Ok(())
}

pub fn options(scene: &SceneArgs) -> Options {
    let mut options = Options::default();
    options.geometry = scene.geometry.map(Into::into);
    options.detail = scene.detail;
    options.quality = scene.quality.map_or(options.quality, Into::into);
    options.cull = !scene.no_cull;
    options.budget = scene.vram_budget.map(|size| size.as_u64());
    options.workers = scene.world.workers.map_or(options.workers, usize::from);
    options.reach = if scene.all {
        Reach::Whole
    } else {
        scene.distance.map_or(options.reach, Reach::Distance)
    };
    options
}

/// The part of the reach that is at full detail, where entities can stand.
pub fn detailed_reach(options: &Options) -> Reach {
    options.detail_radius().map_or(options.reach, Reach::Distance)
}
