//! Opening a world, a model or a pack in a running viewer.

use std::path::Path;

use voxlean::{Pack, Reach};

use super::{scene::Scene, settings::Settings};
use crate::{
    Result,
    args::{ModelArgs, SceneArgs},
    device::Gpu,
    input::Input,
    model,
    packs::{self, PackArg},
    population::Headcount,
};

/// A pack goes on top of the others, and anything else replaces `scene`. A failure changes nothing.
pub fn open(path: &Path, scene: &mut Scene, gpu: &Gpu) -> Result<()> {
    if is_pack(path) {
        return add_pack(path, scene);
    }
    let new = replacement(path, scene, gpu)?;
    std::mem::replace(scene, new).give_up_edits();
    // The former scene has let go of its journals by now.
    scene.find_leftovers();
    Ok(())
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

fn add_pack(path: &Path, scene: &mut Scene) -> Result<()> {
    let (mut arguments, new) = (scene.args.world.packs.clone(), PackArg::Path(path.into()));
    arguments.retain(|known| *known != new);
    arguments.push(new);
    let packs = packs::open(&arguments, &scene.input.game_files)?;
    scene.input.world.blocks().set_packs(packs.into_iter().map(|(_, pack)| pack));
    scene.args.world.packs = arguments;
    Ok(())
}

/// Keeps the packs and the settings, but not what was said of the former input.
fn replacement(path: &Path, scene: &Scene, gpu: &Gpu) -> Result<Scene> {
    let mut args = SceneArgs {
        input: Some(path.into()),
        model: ModelArgs::default(),
        entities: None,
        eye: None,
        look_at: None,
        size: scene.canvas.target.size,
        ..scene.args.clone()
    };
    args.world.dimension = None;
    let mut settings = Settings { is_culling_frozen: false, ..scene.settings };
    settings.load.headcount = Headcount::of(&args);
    if settings.load.reach == Reach::Whole {
        settings.load.reach = Reach::Distance(super::settings::DISTANCE);
    }
    let input = Input::of(&args)?;
    Scene::new(gpu, scene.canvas.target, args, input, settings)
}
