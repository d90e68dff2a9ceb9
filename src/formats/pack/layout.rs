//! Where in a container the pack is, and which file stands for each of its assets.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::formats::{container::Container, overlays};

/// The pack format of Minecraft 26.3, whose blocks are the built-in ones.
const NEWEST_FORMAT: u64 = 97;

/// The container's number for each path below `assets/`.
pub(super) type Assets = FxHashMap<String, usize>;

/// With the newest format that the pack names, or 0.
pub(super) fn assets(container: &Container) -> Result<(Assets, u64), String> {
    let root = root(&container.names)?;
    let mut assets = Assets::default();
    let (layers, format) = overlays::layers(container, root, NEWEST_FORMAT)?;
    for layer in layers {
        let prefix = format!("{layer}assets/");
        assets.extend(container.names.iter().enumerate().filter_map(|(number, name)| {
            let path = name.strip_prefix(&prefix)?;
            // Such as `..`, and the `._stone.png` that macOS leaves beside `stone.png`.
            let is_stray = path.split('/').any(|part| part.is_empty() || part.starts_with('.'));
            (!is_stray).then(|| (path.to_owned(), number))
        }));
    }
    let has = |folder| assets.keys().any(|path| path.starts_with(folder));
    // These loaders came after 1.12, and their mods may carry stray files from before.
    let is_new_mod = |name: &String| name.ends_with(".mod.json") || name.ends_with("mods.toml");
    if !container.names.iter().any(is_new_mod)
        && has("minecraft/textures/blocks/")
        && !has("minecraft/textures/block/")
    {
        return Err("it is a pack for Minecraft 1.12 or earlier; give one for 1.13 or later".into());
    }
    Ok((assets, format))
}

/// Empty, or the one folder that the whole pack lies in, with its slash.
fn root(names: &[String]) -> Result<&str, String> {
    let marks_a_pack = |name: &str| name.starts_with("assets/") || name == "pack.mcmeta";
    // A mod may be all code.
    let marks_a_mod = |name: &str| name.ends_with(".mod.json") || name.starts_with("META-INF/");
    if names.iter().any(|name| marks_a_pack(name) || marks_a_mod(name)) {
        return Ok("");
    }
    let folders = names.iter().filter_map(|name| {
        let (folder, rest) = name.split_at(name.find('/')? + 1);
        (marks_a_pack(rest) && !matches!(folder, "__MACOSX/" | "../" | "/")).then_some(folder)
    });
    match Vec::from_iter(folders.collect::<BTreeSet<_>>())[..] {
        [folder] => Ok(folder),
        [] => {
            Err("it has no assets folder; give a Java Edition resource pack or client jar".into())
        }
        [first, ..] => Err(format!("it holds several packs; give one of them, such as {first}")),
    }
}
