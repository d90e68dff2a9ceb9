//! Opening a world, a dimension, a model or a pack.

use std::path::Path;

use voxlean::{Pack, Reach};

use super::{
    bookmark,
    origin::Origin,
    scene::Scene,
    settings::{self, Settings},
    start,
};
use crate::{
    Result,
    args::{ModelArgs, SceneArgs},
    device::Gpu,
    input::Input,
    model,
    packs::{self, PackArg},
    population::Headcount,
};

/// Unless `args` say where to look, a world opens in the dimension in which it was left.
pub fn input(args: &mut SceneArgs) -> Result<Input> {
    if args.world.dimension.is_none() && !start::is_given(args) {
        args.world.dimension = bookmark::last_dimension(&Origin::of_scene(args));
        if let Some(input) = args.world.dimension.as_ref().and_then(|_| Input::of(args).ok()) {
            return Ok(input);
        }
        args.world.dimension = None;
    }
    Input::of(args)
}

/// A pack goes on top of the others, and anything else replaces `scene`. A failure changes nothing.
pub fn open(path: &Path, scene: &mut Scene, gpu: &Gpu) -> Result<()> {
    if is_pack(path) {
        return add_pack(path, scene);
    }
    let mut args = SceneArgs {
        input: Some(path.into()),
        model: ModelArgs::default(),
        entities: None,
        ..scene.args.clone()
    };
    (args.world.dimension, args.world.crop) = (None, None);
    replace(scene, args, gpu)
}

pub fn open_dimension(name: String, scene: &mut Scene, gpu: &Gpu) -> Result<()> {
    let mut args = scene.args.clone();
    args.world.dimension = Some(name);
    replace(scene, args, gpu)
}

/// Whether it is a pack, or meant as one.
pub fn is_pack(path: &Path) -> bool {
    let is_archive = |ending: &std::ffi::OsStr| {
        ["zip", "jar"].iter().any(|known| ending.eq_ignore_ascii_case(known))
    };
    path.extension().is_some_and(is_archive)
        || path.join("pack.mcmeta").exists()
        || (!model::is_model(path) && !path.join("level.dat").exists() && Pack::open(path).is_ok())
}

pub fn add_pack(path: &Path, scene: &mut Scene) -> Result<()> {
    let (mut arguments, new) = (scene.args.world.packs.clone(), PackArg::Path(path.into()));
    arguments.retain(|known| *known != new);
    arguments.push(new);
    set_packs(arguments, scene)
}

/// A failure changes nothing.
pub fn set_packs(arguments: Vec<PackArg>, scene: &mut Scene) -> Result<()> {
    let packs = packs::open(&arguments, &scene.input.game_files)?;
    scene.input.world.blocks().set_packs(packs.into_iter().map(|(_, pack)| pack));
    scene.args.world.packs = arguments;
    Ok(())
}

/// Keeps the packs and the settings, but not the place in the former input.
fn replace(scene: &mut Scene, args: SceneArgs, gpu: &Gpu) -> Result<()> {
    let size = scene.canvas.target.size;
    let mut args = SceneArgs { eye: None, look_at: None, angle: None, size, ..args };
    let mut settings = Settings { is_culling_frozen: false, cut: None, ..scene.settings };
    settings.load.headcount = Headcount::of(&args);
    if settings.load.reach == Reach::Whole {
        settings.load.reach = Reach::Distance(settings::DISTANCE);
    }
    scene.bookmark.flush();
    let input = input(&mut args)?;
    let new = Scene::new(gpu, scene.canvas.target, args, input, settings)?;
    std::mem::replace(scene, new).give_up_edits();
    // The former scene has let go of its journals by now.
    scene.find_leftovers();
    Ok(())
}
