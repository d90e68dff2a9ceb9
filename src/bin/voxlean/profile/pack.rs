//! Makes the report of a resource pack alone: all its block textures, with no scene and no GPU.

use std::path::Path;

use voxlean::{Atlas, AtlasOptions, MemoryReport, MinecraftWorld, Pack, World};

use super::page::Pictures;
use crate::{Result, cli::ProfileArgs, console, error::refusal, input, packs};

/// The same for every pack, as comparing two is the point of a baseline.
const SCENE: &str = "a pack alone";

/// `None` if `path` is no pack. Those of `--pack` lie under it.
pub fn profile(path: &Path, args: &ProfileArgs) -> Result<Option<(MemoryReport, Pictures)>> {
    let refuse = |problem: &str| Err(refusal(path, problem));
    let is_archive = path.is_file() && packs::is_archive(path);
    // A server's folder has jars too, and a launcher's has assets.
    let is_marked = is_archive || path.join("pack.mcmeta").is_file();
    if !(path.is_file() || path.is_dir() && MinecraftWorld::open(path).is_err()) {
        return Ok(None);
    }
    let pack = match Pack::open(path) {
        Ok(pack) => pack,
        Err(error) if is_archive => {
            return Err(format!(
                "{error}. No other zip archive is read; unpack it if it holds a world"
            )
            .into());
        }
        Err(error) if is_marked => return Err(error.into()),
        Err(_) => return Ok(None),
    };

    let blocks = input::blocks(&args.scene.world, Some(pack))?;
    let atlas = Atlas::pack(&blocks.all_sprites(), AtlasOptions::default())?;
    let mut report = blocks.profile(&atlas);
    let warnings = World::empty(blocks).take_warnings();
    if warnings.is_empty() && report.sprites.iter().all(|sprite| sprite.pack.is_none()) {
        return match is_marked {
            true => {
                refuse("it has no block textures; to see what its models cost, give it with --pack")
            }
            false => Ok(None),
        };
    }
    let needs_scene = [
        ("--fly", args.fly.is_some()),
        ("--compare", args.compare),
        ("--vram-budget", args.scene.vram_budget.is_some()),
    ];
    if let Some((option, _)) = needs_scene.into_iter().find(|(_, is_asked)| *is_asked) {
        return refuse(&format!("a pack alone has no scene for {option}; give it with --pack"));
    }
    console::warn(warnings.iter().chain(atlas.warnings()));
    (report.scene, report.warnings) = (Some(SCENE.into()), console::shareable_warnings());
    let pictures = args.html.as_ref().map(|_| Pictures::new(None, Some(&atlas)));
    Ok(Some((report, pictures.unwrap_or_default())))
}
