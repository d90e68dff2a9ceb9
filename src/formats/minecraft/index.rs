//! Which file holds which chunk.
//!
//! Names are trusted in a large folder, so that it opens as fast as a small one. A file in a small
//! folder, or one whose name says nothing, is asked where its chunks belong.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use parking_lot::Mutex;

use super::{
    chunk::{Chunk, Unusable},
    region::{FileFault, Reader, RegionPos, Slot},
};
use crate::{ColumnPos, Files, SourceError, formats::nbt::Excess};

/// Up to this many files, every one is asked.
const SMALL_FOLDER: usize = 64;
/// After this many chunks past a limit, each slow to refuse, a file is asked no further.
const MAX_EXCESSES: usize = 4;

#[derive(Default)]
pub(super) struct Index {
    regions: BTreeMap<RegionPos, PathBuf>,
    /// The chunks of files whose slots do not follow their positions.
    strays: BTreeMap<ColumnPos, (PathBuf, Slot)>,
    warnings: Mutex<Vec<String>>,
    pub reader: Reader,
}

/// What a file's first and last readable chunks show.
enum Probe {
    Empty,
    Region(RegionPos),
    Shuffled,
}

impl Index {
    /// # Errors
    /// If no file holds a chunk that can be used, or one without a region's name cannot be read.
    pub fn new(files: &Files, paths: Vec<PathBuf>) -> Result<Self, SourceError> {
        // To ask a Linear file is to inflate all of it.
        let is_linear = |file: &PathBuf| file.extension().is_some_and(|own| own == "linear");
        let asks_all = paths.len() <= SMALL_FOLDER && !paths.iter().any(is_linear);
        let mut index = Self { reader: Reader::new(files), ..Self::default() };
        let mut renamed = Vec::new();
        let mut shuffled = Vec::new();
        let mut is_readable = false;
        let mut failures: Vec<SourceError> = Vec::new();
        for file in paths {
            let named = RegionPos::from_name(&file);
            let is_asked =
                asks_all || named.is_none() || (!is_readable && failures.len() < SMALL_FOLDER);
            let probed = if is_asked { probe(&file, &index.reader) } else { Ok(Probe::Empty) };
            is_readable |= matches!(probed, Ok(Probe::Region(_) | Probe::Shuffled));
            match (probed, named) {
                (Ok(Probe::Shuffled), _) => shuffled.push(file),
                (Ok(Probe::Region(own)), _) if named != Some(own) => renamed.push((own, file)),
                (probed, Some(named)) => {
                    failures.extend(probed.err());
                    index.regions.insert(named, file);
                }
                (Ok(_), None) => {}
                // Where its chunks belong is unknown, so no column can be held open for them.
                (Err(problem), None)
                    if matches!(problem.downcast_ref(), Some(FileFault::Unreadable(_))) =>
                {
                    return Err(format!("{}: {problem}", file.display()).into());
                }
                (Err(problem), None) => {
                    index.warn(&file, &problem);
                    failures.push(problem);
                }
            }
        }
        if !is_readable {
            return Err(explain(failures));
        }
        for (own, file) in renamed {
            match index.regions.get(&own) {
                Some(twin) => index.warn(&file, &format_args!("it repeats {}", twin.display())),
                None => drop(index.regions.insert(own, file)),
            }
        }
        shuffled.iter().for_each(|file| index.add_strays(file));
        Ok(index)
    }

    pub fn locate(&self, column: ColumnPos) -> Option<(&Path, Slot)> {
        match self.strays.get(&column) {
            Some((file, slot)) => Some((file, *slot)),
            None => Some((self.regions.get(&RegionPos::of(column))?, Slot::of(column))),
        }
    }

    /// Reads each file's table as the iterator reaches it.
    pub fn columns(&self) -> impl Iterator<Item = ColumnPos> {
        let regular = self.regions.keys().flat_map(|&region| self.columns_of(region));
        regular.chain(self.strays.keys().copied())
    }

    /// The files that may hold a chunk from the `first` column to the `last`.
    pub fn files_within(&self, [first, last]: [ColumnPos; 2]) -> BTreeSet<&Path> {
        let [low, high] = [first, last].map(RegionPos::of);
        let regular =
            self.regions.range(low..=high).filter(|(at, _)| (low.z..=high.z).contains(&at.z));
        let strays =
            self.strays.range(first..=last).filter(|(at, _)| (first.z..=last.z).contains(&at.z));
        regular.map(|(_, file)| &**file).chain(strays.map(|(_, (file, _))| &**file)).collect()
    }

    /// The regions from the nearest to `target`, and the columns of each from the middle outwards.
    pub fn columns_near(&self, target: ColumnPos) -> impl Iterator<Item = ColumnPos> {
        let distance =
            |a: ColumnPos, b: ColumnPos| i64::from(a.x - b.x).pow(2) + i64::from(a.z - b.z).pow(2);
        let mut regions: Vec<RegionPos> = self.regions.keys().copied().collect();
        regions.sort_by_key(|region| {
            distance(region.column(Slot::of(ColumnPos::new(16, 16))), target)
        });
        let regular = regions.into_iter().flat_map(move |region| {
            let mut columns = self.columns_of(region);
            let mean = |coordinate: fn(&ColumnPos) -> i32| {
                let sum: i64 = columns.iter().map(|column| i64::from(coordinate(column))).sum();
                (sum / columns.len().max(1) as i64) as i32
            };
            let middle = ColumnPos::new(mean(|column| column.x), mean(|column| column.z));
            columns.sort_by_key(|&column| distance(column, middle));
            columns
        });
        regular.chain(self.strays.keys().copied())
    }

    /// What went wrong with whole files since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock())
    }

    fn columns_of(&self, region: RegionPos) -> Vec<ColumnPos> {
        // Any slot of an unreadable file may hold a chunk, and loading it reports the cause.
        let slots =
            self.reader.slots(&self.regions[&region]).unwrap_or_else(|_| Slot::all().collect());
        slots.into_iter().map(|slot| region.column(slot)).collect()
    }

    fn add_strays(&mut self, file: &Path) {
        let slots = self.reader.slots(file).unwrap_or_default();
        let mut chunks: Vec<_> =
            slots.into_iter().map(|slot| (slot, position_in(file, slot, &self.reader))).collect();
        // Of two chunks that claim one position, the one in its proper slot wins.
        chunks.sort_by_key(|(slot, own)| !matches!(own, Ok(own) if Slot::of(*own) == *slot));
        for (slot, own) in chunks {
            match own.and_then(|own| self.check_vacant(own)) {
                Ok(own) => drop(self.strays.insert(own, (file.to_owned(), slot))),
                Err(problem) => {
                    let warning = skipped(file, presumed_column(file, slot), &problem);
                    self.warnings.get_mut().push(warning);
                }
            }
        }
    }

    fn check_vacant(&self, column: ColumnPos) -> Result<ColumnPos, SourceError> {
        let is_taken = self.locate(column).is_some_and(|(file, slot)| {
            self.reader.slots(file).is_ok_and(|slots| slots.contains(&slot))
        });
        match is_taken {
            true => Err(format!("it repeats chunk {},{}", column.x, column.z).into()),
            false => Ok(column),
        }
    }

    fn warn(&self, file: &Path, problem: &dyn std::fmt::Display) {
        self.warnings.lock().push(format!("{}: skipped the file: {problem}", file.display()));
    }
}

/// The warning for a chunk that is left out. It is the same for all that share a fault of their file.
pub(super) fn skipped(file: &Path, ColumnPos { x, z }: ColumnPos, problem: &SourceError) -> String {
    let file = file.display();
    match problem.downcast_ref() {
        Some(FileFault::Unreadable(_)) => format!("{file}: {problem}"),
        Some(FileFault::TooShort) => format!("{file}: skipped the file: {problem}"),
        Some(FileFault::Zeroed | FileFault::Linear(_)) => {
            format!("{file}: skipped the chunks that it has lost: {problem}")
        }
        None => format!("{file}: skipped chunk {x},{z}: {problem}"),
    }
}

/// Why a chunk that says it is at `own` cannot stand at `slot`.
pub(super) fn misplaced(own: ColumnPos, slot: ColumnPos) -> String {
    let RegionPos { x, z } = RegionPos::of(own);
    match Slot::of(own) == Slot::of(slot) {
        true => format!("it belongs to another region; rename the file to r.{x}.{z}.mca"),
        false => format!("it says that it is chunk {},{}", own.x, own.z),
    }
}

/// Two chunks are asked, so that one with a wrong position cannot move the whole file.
fn probe(file: &Path, reader: &Reader) -> Result<Probe, SourceError> {
    let mut failures: Vec<SourceError> = Vec::new();
    let mut readable = reader.slots(file)?.into_iter().filter_map(|slot| {
        if failures.iter().filter(|failure| failure.is::<Excess>()).count() == MAX_EXCESSES {
            return None;
        }
        Some((
            slot,
            position_in(file, slot, reader).map_err(|problem| failures.push(problem)).ok()?,
        ))
    });
    let Some(first) = readable.next() else {
        return most_telling(failures).map_or(Ok(Probe::Empty), Err);
    };
    let last = readable.next_back().unwrap_or(first);
    let region = RegionPos::of(first.1);
    let is_in_order = [first, last].iter().all(|&(slot, own)| region.column(slot) == own);
    Ok(if is_in_order { Probe::Region(region) } else { Probe::Shuffled })
}

/// Where the file's name and the slot put a chunk.
fn presumed_column(file: &Path, slot: Slot) -> ColumnPos {
    RegionPos::from_name(file).unwrap_or_default().column(slot)
}

fn position_in(file: &Path, slot: Slot, reader: &Reader) -> Result<ColumnPos, SourceError> {
    let presumed = presumed_column(file, slot);
    let bytes = reader.chunk(file, slot, presumed)?.ok_or("it was removed meanwhile")?;
    let column = Chunk::with(&bytes, |chunk| Ok(chunk.position()))?.unwrap_or(presumed);
    column.section(0).check()?;
    Ok(column)
}

fn most_telling(failures: Vec<SourceError>) -> Option<SourceError> {
    failures.into_iter().min_by_key(|failure| !failure.is::<Unusable>())
}

fn explain(failures: Vec<SourceError>) -> SourceError {
    match most_telling(failures) {
        Some(unusable) if unusable.is::<Unusable>() => unusable,
        Some(problem) => format!(
            "no Minecraft chunk can be read from this ({problem}); give a world's folder or an undamaged .mca file"
        )
        .into(),
        None => "no chunks have been saved here; open a part of the world that was visited".into(),
    }
}
