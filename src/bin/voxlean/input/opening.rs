//! From a scene's options to its input, by the reader for its format.

use std::path::Path;

use glam::{DVec3, IVec3};
use voxlean::{
    Backdrop, Blocks, ChunkSource, ColumnPos, Generator, MinecraftWorld, Schematic, VoxScene, World,
};

use super::{BUILD_MARK, END_MARK, Input, dress};
use crate::{
    Result,
    args::{SceneArgs, WorldArgs},
    console,
    crop::Crop,
    error::refusal,
    files_read,
    format::Format,
    framing::{self, Build},
    launcher::GameFiles,
    model, packs,
    showcase::Showcase,
};

impl Input {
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
        let refuse = |problem| Err(refusal(path, problem));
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
                Self::of_build(path, source.bounds(), source, args)
            }
            #[cfg(feature = "cli")]
            Format::Voxlean => Self::saved(path, args),
            #[cfg(not(feature = "cli"))]
            Format::Voxlean => {
                refuse("a page cannot open a saved world; use `voxlean view` or `voxlean publish`")
            }
            Format::Vox => {
                let source = VoxScene::open_in(&args.files, path)?;
                Self::of_build(path, source.bounds(), source, args)
            }
        }
    }

    fn of_model(loaded: &model::Loaded) -> Result<Self> {
        let mut world = World::empty(Blocks::new());
        let showcase = Showcase::stage(loaded, world.entities_mut())?;
        let start = showcase.centre;
        Ok(Self { showcase: Some(showcase), ..Self::new(world, start) })
    }

    fn of_build(
        path: &Path,
        bounds: Option<[[i32; 3]; 2]>,
        source: impl ChunkSource,
        args: &WorldArgs,
    ) -> Result<Self> {
        Self::with_blocks(args, GameFiles::default(), |blocks| {
            console::warn(
                bounds.is_none().then(|| format!("{}: it shows no block", path.display())),
            );
            let mut world = World::new(blocks, source);
            world.set_host_data(BUILD_MARK);
            Ok(Self::new(world, DVec3::ZERO))
        })
    }

    fn minecraft(path: &Path, args: &WorldArgs) -> Result<Self> {
        let source = MinecraftWorld::open_in(&args.files, path, args.dimension.as_deref())?;
        let (start, other_dimensions) = (source.start(), source.other_dimensions().to_vec());
        Self::with_blocks(args, GameFiles::of(&args.files, &source), |blocks| {
            let (backdrop, mut world) = (source.backdrop(), World::new(blocks, source));
            if backdrop == Backdrop::End {
                world.set_host_data(END_MARK);
            }
            if start.is_none() {
                let (path, chunks) = (path.display(), world.columns()?.count());
                console::warn([format!(
                    "{path}: its {chunks} chunks are all unfinished or damaged, so nothing shows; visit them in the game"
                )]);
            }
            let input = Self::starting_near(world, start.unwrap_or_default());
            Ok(Self { other_dimensions, backdrop, ..input })
        })
    }

    #[cfg(feature = "cli")]
    fn saved(path: &Path, args: &WorldArgs) -> Result<Self> {
        Self::with_blocks(args, GameFiles::default(), |blocks| {
            let (world, file) = voxlean::WorldFile::open(path, blocks)?;
            let spawn = ColumnPos::containing(world.spawn().unwrap_or_default());
            let steps = |at: &ColumnPos| at.x.abs_diff(spawn.x).max(at.z.abs_diff(spawn.z));
            let nearest = world.columns().ok().and_then(|columns| columns.min_by_key(steps));
            Ok(Self { file: Some(file), ..Self::starting_near(world, nearest.unwrap_or(spawn)) })
        })
    }

    pub fn starting_near(world: World, column: ColumnPos) -> Self {
        let start = match (world.seed(), world.spawn()) {
            (Some(_), Some(spawn)) => IVec3::from(spawn).as_dvec3(),
            _ => framing::ground_near(&world, column),
        };
        Self::new(world, start)
    }

    fn generated(seed: i64, args: &WorldArgs) -> Result<Self> {
        Self::with_blocks(args, GameFiles::default(), |blocks| {
            let generator = Generator::new(&blocks, seed.cast_unsigned());
            let start = generator.spawn().map(f64::from).into();
            Self::new(World::new(blocks, generator), start).cropped(args.crop)
        })
    }

    /// What `open` makes with the blocks that `args` ask for.
    fn with_blocks(
        args: &WorldArgs,
        game_files: GameFiles,
        open: impl FnOnce(Blocks) -> Result<Self>,
    ) -> Result<Self> {
        let (blocks, packs) =
            (Blocks::vanilla(), packs::open(&args.files, &args.packs, &game_files)?);
        dress(&blocks, packs.clone(), args)?;
        Ok(Self { packs, game_files, ..open(blocks)? })
    }
}
