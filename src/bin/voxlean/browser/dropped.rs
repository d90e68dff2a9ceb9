//! The files that were dropped on the page or picked. They are read in place, and never sent anywhere.

use std::{io, path::PathBuf};

use voxlean::Files;

use super::js;
use crate::{
    format::Format,
    model,
    viewer::{command::Command, opening::is_pack},
};

/// All so far.
pub fn files() -> Files {
    let mut files = Files::in_memory();
    for file in js::dropped_files() {
        files.insert_lazy(file.path(), file.size() as u64, move |start, bytes| {
            let failure = |error: js_sys::Error| io::Error::other(String::from(error.message()));
            js::read_dropped(&file, start as f64, bytes).map_err(failure)
        });
    }
    files
}

/// Of the files and folders that were dropped together: every pack, and one thing to show. Several
/// regions are one world, and what comes with a model is its own.
pub fn to_open(files: &Files, paths: Vec<PathBuf>) -> impl Iterator<Item = Command> + use<> {
    let (packs, others): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| is_pack(files, path));
    let is_region =
        |path: &PathBuf| path.extension().is_some_and(|own| own == "mca" || own == "linear");
    let is_clips = |path: &PathBuf| path.to_string_lossy().ends_with(".animation.json");
    let is_unknown =
        |path: &PathBuf| Format::of(files, path).ok().is_none_or(|own| own == Format::Unknown);
    let shown = match others.iter().filter(|path| is_region(path)).nth(1) {
        Some(region) => region.parent().map(PathBuf::from),
        None => others
            .into_iter()
            .min_by_key(|path| (is_clips(path), !model::is_model(files, path), is_unknown(path))),
    };
    packs.into_iter().map(Command::AddPack).chain(shown.map(Command::Open))
}
