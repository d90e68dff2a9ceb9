//! Where in a container the pack is, and which of its overlays apply.

use std::{collections::BTreeSet, ops::RangeInclusive};

use rustc_hash::FxHashMap;
use serde_json_lenient::Value;

use crate::formats::{container::Container, json};

/// The pack format of Minecraft 26.3, whose blocks are the built-in ones.
const NEWEST_FORMAT: u64 = 97;
/// Of those that apply. Each takes a pass over all names.
const MAX_OVERLAYS: usize = 256;

/// The container's number for each path below `assets/`.
pub(super) type Assets = FxHashMap<String, usize>;

/// With the newest format that the pack names, or 0.
pub(super) fn assets(container: &Container) -> Result<(Assets, u64), String> {
    let root = root(&container.names)?;
    let mut assets = Assets::default();
    let (overlays, format) = overlays(container, root);
    if overlays.len() > MAX_OVERLAYS {
        return Err(format!("it has over {MAX_OVERLAYS} overlays; merge some of them"));
    }
    let overlays = overlays.into_iter().map(|folder| format!("{root}{folder}/"));
    for layer in [root.to_owned()].into_iter().chain(overlays) {
        let prefix = format!("{layer}assets/");
        assets.extend(container.names.iter().enumerate().filter_map(|(number, name)| {
            let path = name.strip_prefix(&prefix)?;
            // Such as `..`, and the `._stone.png` that macOS leaves beside `stone.png`.
            let is_stray = path.split('/').any(|part| part.is_empty() || part.starts_with('.'));
            (!is_stray).then(|| (path.to_owned(), number))
        }));
    }
    let has = |folder| assets.keys().any(|path| path.starts_with(folder));
    if has("minecraft/textures/blocks/") && !has("minecraft/textures/block/") {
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

/// The folders that the newest game that the pack knows of would lay over it, lowest first, and its format.
/// Nothing else in `pack.mcmeta` matters, so whatever is odd in it is passed over.
fn overlays(container: &Container, root: &str) -> (Vec<String>, u64) {
    let number = container.names.iter().position(|name| *name == format!("{root}pack.mcmeta"));
    let bytes = number.and_then(|number| container.read(number, json::MAX_MEBIBYTES).ok());
    let meta: Value = bytes.and_then(|bytes| json::parse(&bytes).ok()).unwrap_or_default();
    let entries = meta["overlays"]["entries"].as_array().into_iter().flatten();
    let known = entries.clone().chain([&meta["pack"]]).filter_map(formats);
    let format = known.map(|range| *range.end()).max().unwrap_or(0).min(NEWEST_FORMAT);
    let folders = entries
        .filter(|entry| formats(entry).is_some_and(|range| range.contains(&format)))
        .filter_map(|entry| entry["directory"].as_str().map(String::from));
    (folders.collect(), format)
}

/// A range of major formats, in any of the spellings that the game has had.
fn formats(section: &Value) -> Option<RangeInclusive<u64>> {
    let major = |format: &Value| format.get(0).unwrap_or(format).as_f64().map(|x| x as u64);
    let between = |min, max| Some(major(min)?..=major(max)?);
    between(&section["min_format"], &section["max_format"]).or_else(|| {
        let range = ["formats", "supported_formats", "pack_format"].map(|key| section.get(key));
        let range = range.into_iter().flatten().next()?;
        between(&range["min_inclusive"], &range["max_inclusive"])
            .or_else(|| between(&range[0], &range[1]))
            .or_else(|| between(range, range))
    })
}
