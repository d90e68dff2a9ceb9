//! The folders of a resource pack or a data pack that apply, by its `pack.mcmeta`.

use std::ops::RangeInclusive;

use serde_json_lenient::Value;

use super::{container::Container, json};

/// Of those that apply. Each takes a pass over all names.
const MAX_OVERLAYS: usize = 256;

/// `root` and then the overlays that the newest game that the pack knows of would lay over it, each
/// with its slash; and that game's format, up to `newest`, or 0. Nothing else in `pack.mcmeta`
/// matters, so whatever is odd in it is passed over.
pub(super) fn layers(
    container: &Container,
    root: &str,
    newest: u64,
) -> Result<(Vec<String>, u64), String> {
    let number = container.names.iter().position(|name| *name == format!("{root}pack.mcmeta"));
    let bytes = number.and_then(|number| container.read(number, json::MAX_MEBIBYTES).ok());
    let meta: Value = bytes.and_then(|bytes| json::parse(&bytes).ok()).unwrap_or_default();
    let entries = meta["overlays"]["entries"].as_array().into_iter().flatten();
    let known = entries.clone().chain([&meta["pack"]]).filter_map(formats);
    let format = known.map(|range| *range.end()).max().unwrap_or(0).min(newest);
    let overlays = entries
        .filter(|entry| formats(entry).is_some_and(|range| range.contains(&format)))
        .filter_map(|entry| Some(format!("{root}{}/", entry["directory"].as_str()?)));
    let layers = Vec::from_iter([root.to_owned()].into_iter().chain(overlays));
    match layers.len() > 1 + MAX_OVERLAYS {
        true => Err(format!("it has over {MAX_OVERLAYS} overlays; merge some of them")),
        false => Ok((layers, format)),
    }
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
