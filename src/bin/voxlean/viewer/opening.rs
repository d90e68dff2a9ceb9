//! Opening a world, a dimension, a model or a pack.

use std::path::Path;

use voxlean::{Files, Pack, Reach};

use super::{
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
    platform::{self, Document},
    population::Headcount,
};

/// Unless `args` say where to look, a world opens in the dimension in which it was left.
pub fn input(args: &mut SceneArgs) -> Result<Input> {
    if args.world.dimension.is_none() && !start::is_given(args) {
        args.world.dimension = Document::last_dimension(args);
        if let Some(input) = args.world.dimension.as_ref().and_then(|_| Input::of(args).ok()) {
            return Ok(input);
        }
        args.world.dimension = None;
    }
    Input::of(args)
}

/// In place of `scene`. A failure changes nothing.
pub fn open(path: &Path, scene: &mut Scene, gpu: &Gpu) -> Result<()> {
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
pub fn is_pack(files: &Files, path: &Path) -> bool {
    packs::is_archive(path)
        || files.is_file(path.join("pack.mcmeta"))
        || (!model::is_model(files, path)
            && !files.is_file(path.join("level.dat"))
            && Pack::open_in(files, path).is_ok())
}

pub fn add_pack(path: &Path, scene: &mut Scene) -> Result<()> {
    let (mut arguments, new) = (scene.args.world.packs.clone(), PackArg::Path(path.into()));
    arguments.retain(|known| *known != new);
    arguments.push(new);
    set_packs(arguments, scene)
}

/// A failure changes nothing.
pub fn set_packs(arguments: Vec<PackArg>, scene: &mut Scene) -> Result<()> {
    let packs = packs::open(&scene.args.world.files, &arguments, &scene.input.game_files)?;
    scene.input.world.blocks().set_packs(scene.input.own_packs.iter().chain(&packs).cloned());
    (scene.input.packs, scene.args.world.packs) = (packs, arguments);
    platform::attach_workers(&mut scene.renderer, &scene.args);
    Ok(())
}

/// Keeps the packs and the settings, but not the place in the former input.
fn replace(scene: &mut Scene, args: SceneArgs, gpu: &Gpu) -> Result<()> {
    let size = scene.canvas.target.size;
    let mut args = SceneArgs { eye: None, look_at: None, angle: None, size, ..args };
    let mut settings =
        Settings { is_culling_frozen: false, cut: None, is_editable: true, ..scene.settings };
    settings.load.headcount = Headcount::of(&args);
    if settings.load.reach == Reach::Whole {
        settings.load.reach = Reach::Distance(settings::DISTANCE);
    }
    scene.document.flush();
    let input = input(&mut args)?;
    let new = Scene::new(gpu, scene.canvas.target, args, input, settings)?;
    std::mem::replace(scene, new).document.give_up_edits();
    Ok(())
}
