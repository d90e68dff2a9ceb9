//! Packs laid over each other, and the files that show from above.

use std::{fmt, path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;

use super::{
    Contents,
    location::{Kind, Location},
    renames,
};
use crate::{
    error::Warnings,
    formats::{json, reduced::Reduced},
};

const MAX_PNG_MEBIBYTES: u64 = 128;

/// Why something of a pack cannot be used: a sentence that starts with the file at fault.
#[derive(Clone)]
pub(super) struct Fault(String);

impl Fault {
    pub fn new(file: impl fmt::Display, problem: impl fmt::Display) -> Self {
        Self(format!("{file}: {problem}"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, so the built-in look is used", self.0)
    }
}

pub(super) struct Stack {
    /// From the top down.
    packs: Vec<Arc<Contents>>,
    /// Whether the game's own assets are among them, so that no file is absent for good reason.
    pub has_game: bool,
    /// The files that have been looked up. A stack of just these gives the same answers.
    found: Mutex<FxHashSet<FileId>>,
}

impl Stack {
    /// `packs` are from the bottom up.
    pub fn new(mut packs: Vec<Arc<Contents>>) -> Self {
        packs.reverse();
        let stack = Self { packs, has_game: false, found: Mutex::default() };
        // Other packs have no cause to replace both.
        let marks = ["block/air", "block/block"].map(Location::new);
        let is_game =
            |layer: Layer| marks.iter().all(|mark| layer.find(mark, Kind::Model).is_some());
        let has_game = stack.layers().any(is_game);
        Self { has_game, ..stack }
    }

    pub fn layers(&self) -> impl DoubleEndedIterator<Item = Layer<'_>> {
        self.packs.iter().enumerate().map(|(depth, pack)| Layer { depth, pack, found: &self.found })
    }

    /// The topmost file, under this name or one that it has in another version of the game.
    pub fn find(&self, location: &Location, kind: Kind) -> Option<File<'_>> {
        let names = renames::file_names(location);
        self.layers().find_map(|layer| names.iter().find_map(|name| layer.find(name, kind)))
    }

    /// Splits a [`File::name`] into its pack's name and its path within that.
    pub fn origin<'a>(&self, file: &'a str) -> Option<[&'a str; 2]> {
        let (pack, path) = file.split_once('/')?;
        self.packs.iter().any(|own| own.name == pack).then_some([pack, path])
    }

    /// Each pack's own file, or what its folder holds.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.packs.iter().flat_map(|pack| match pack.container.is_folder() {
            true => {
                pack.assets.values().map(|&at| pack.path.join(&pack.container.names[at])).collect()
            }
            false => vec![pack.path.clone()],
        })
    }

    /// The fault of a file that no pack has.
    pub fn missing(&self, location: &Location, kind: Kind) -> Fault {
        let problem = if location.is_in_game_namespace() && !self.has_game {
            "no pack has this file (the game's client jar may)"
        } else {
            "no pack has this file"
        };
        Fault::new(format_args!("assets/{}", location.file(kind)), problem)
    }
}

/// One pack of a stack.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    /// How many packs lie above it.
    pub depth: usize,
    pack: &'a Contents,
    found: &'a Mutex<FxHashSet<FileId>>,
}

impl<'a> Layer<'a> {
    pub fn find(self, location: &Location, kind: Kind) -> Option<File<'a>> {
        let number = *self.pack.assets.get(&location.file(kind))?;
        self.found.lock().insert((self.depth, number));
        Some(File { layer: self, number })
    }

    #[cfg(feature = "published")]
    pub fn name(self) -> &'a str {
        &self.pack.name
    }

    /// Each that has been found and can be read, with its path below `assets/`.
    #[cfg(feature = "published")]
    pub fn found_files(self) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.pack.assets.iter().filter_map(move |(path, &number)| {
            let file = Some(File { layer: self, number });
            let file = file.filter(|file| self.found.lock().contains(&file.id()))?;
            Some((path.clone(), file.read(MAX_PNG_MEBIBYTES).ok()?))
        })
    }

    /// The newest that its `pack.mcmeta` names, or 0.
    pub fn format(self) -> u64 {
        self.pack.format
    }

    /// Every path below `assets/`.
    pub fn paths(self) -> impl Iterator<Item = &'a str> {
        self.pack.assets.keys().map(String::as_str)
    }
}

#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub layer: Layer<'a>,
    number: usize,
}

/// Tells the files of a stack apart.
pub(super) type FileId = (usize, usize);

impl File<'_> {
    pub fn id(self) -> FileId {
        (self.layer.depth, self.number)
    }

    /// Its path from its pack's name on.
    pub fn name(self) -> String {
        let pack = self.layer.pack;
        format!("{}/{}", pack.name, pack.container.names[self.number])
    }

    pub fn json<T: DeserializeOwned>(self) -> Result<T, Fault> {
        json::parse(&self.read(json::MAX_MEBIBYTES)?).map_err(|problem| Fault::new(self, problem))
    }

    pub fn image(self, warnings: &Warnings) -> Result<Reduced, Fault> {
        let png = Reduced::from_png(&self.read(MAX_PNG_MEBIBYTES)?);
        let png = png.map_err(|problem| Fault::new(self, problem))?;
        png.warning(self).into_iter().for_each(|warning| warnings.push(warning));
        Ok(png)
    }

    fn read(self, max_mebibytes: u64) -> Result<Vec<u8>, Fault> {
        let bytes = self.layer.pack.container.read(self.number, max_mebibytes);
        bytes.map_err(|problem| Fault::new(self, problem))
    }
}

impl fmt::Display for File<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pack = self.layer.pack;
        pack.path.join(&pack.container.names[self.number]).display().fmt(formatter)
    }
}

/// Keeps what has been made of files, faults included.
#[derive(Default)]
pub(super) struct Cache<V>(Mutex<FxHashMap<FileId, Result<V, Fault>>>);

impl<V: Clone> Cache<V> {
    /// `make` must not use this cache.
    pub fn get(&self, key: FileId, make: impl FnOnce() -> Result<V, Fault>) -> Result<V, Fault> {
        self.0.lock().entry(key).or_insert_with(make).clone()
    }
}
