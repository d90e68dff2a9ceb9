//! The columns in memory, shared between a world and the workers that load and mesh it.

use std::sync::{Arc, mpsc};

use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Area, ChunkPos, ChunkRequest, ChunkSource, ChunkWriter, Column, ColumnPos, RamReport, StackPos,
    Supply,
};
use crate::{Error, Result, block::Blocks};

/// Tells a renderer which meshes the host's writes have outdated.
#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub chunks: Arc<[ChunkPos]>,
    /// Whether the new meshes must all appear in one frame.
    pub together: bool,
}

/// How far [`Terrain::advance`] got.
pub(crate) enum Advance {
    Ready(Area),
    /// One piece of work was done, and there may be more.
    Stepped,
    /// All that is left is in another worker's hands.
    Busy,
    /// The source has to be asked again later.
    NotYet,
}

enum Slot {
    /// Claimed by a worker, so that no other repeats the work.
    Loading,
    Loaded {
        column: Arc<Column>,
        /// Holds the host's writes, which the source could not give back.
        pinned: bool,
    },
}

pub(crate) struct Terrain {
    pub blocks: Blocks,
    source: Option<Box<dyn ChunkSource>>,
    slots: RwLock<FxHashMap<ColumnPos, Slot>>,
    listeners: Mutex<Vec<mpsc::Sender<Change>>>,
    empty: Arc<Column>,
}

impl Terrain {
    pub(super) fn new(blocks: Blocks, source: Option<Box<dyn ChunkSource>>) -> Self {
        Self {
            blocks,
            source,
            slots: RwLock::default(),
            listeners: Mutex::default(),
            empty: Arc::default(),
        }
    }

    pub fn listen(&self) -> mpsc::Receiver<Change> {
        let (sender, receiver) = mpsc::channel();
        self.listeners.lock().push(sender);
        receiver
    }

    pub(super) fn announce(&self, change: &Change) {
        self.listeners.lock().retain(|listener| listener.send(change.clone()).is_ok());
    }

    /// Every column that may hold data, lazily and each once. `None` if there is no end to them.
    pub fn columns(&self) -> Option<impl Iterator<Item = ColumnPos> + '_> {
        let supplied = match &self.source {
            Some(source) => source.columns()?,
            None => Box::new(std::iter::empty()),
        };
        let slots = self.slots.read();
        let pinned =
            slots.iter().filter(|(_, slot)| matches!(slot, Slot::Loaded { pinned: true, .. }));
        let mut pinned: Vec<ColumnPos> = pinned.map(|(&position, _)| position).collect();
        pinned.sort_unstable();
        let mut seen = FxHashSet::default();
        Some(
            supplied
                .chain(pinned)
                .filter(move |&at| at.section(0).check().is_ok() && seen.insert(at)),
        )
    }

    /// The column as it is in memory. Without a source, what was never written is empty.
    pub fn loaded(&self, position: ColumnPos) -> Option<Arc<Column>> {
        match self.slots.read().get(&position) {
            Some(Slot::Loaded { column, .. }) => Some(column.clone()),
            _ => self.source.is_none().then(|| self.empty.clone()),
        }
    }

    /// Asks the source, and keeps nothing. `Ok(None)` if it has no column there.
    pub(super) fn fetch(&self, position: ColumnPos) -> Result<Option<Column>> {
        let Some(source) = self.source.as_ref().filter(|_| position.section(0).check().is_ok())
        else {
            return Ok(None);
        };
        let _span = tracing::debug_span!("load", position.x, position.z).entered();
        let mut writer = ChunkWriter::default();
        let answer =
            source.load(&ChunkRequest { column: position, blocks: &self.blocks }, &mut writer);
        writer.warnings.iter().for_each(|warning| self.blocks.warnings().push(warning));
        writer.column.shrink();
        match answer {
            Ok(Supply::Data) => Ok(Some(writer.column)),
            Ok(Supply::Empty) => Ok(None),
            Ok(Supply::NotYet) => Err(Error::NotLoaded),
            Err(error) => {
                self.blocks.warnings().push(error);
                Ok(None)
            }
        }
    }

    /// The column, loaded on this thread if need be, without waiting for any other.
    pub fn load(&self, position: ColumnPos) -> Result<Arc<Column>> {
        if let Some(column) = self.loaded(position) {
            return Ok(column);
        }
        let column = self.fetch(position)?.map_or_else(|| self.empty.clone(), Arc::new);
        let mut slots = self.slots.write();
        match slots.get(&position) {
            Some(Slot::Loaded { column, .. }) => Ok(column.clone()),
            _ => {
                slots.insert(position, Slot::Loaded { column: column.clone(), pinned: false });
                Ok(column)
            }
        }
    }

    /// The stack's area, loaded on this thread if need be.
    pub fn area(&self, stack: StackPos) -> Result<Area> {
        let columns = stack.columns(1).map(|position| self.load(position));
        Ok(Area { stack, columns: columns.collect::<Result<_>>()? })
    }

    /// Does one piece of the work that the stack's area needs, leaving to other workers what they
    /// have begun.
    pub fn advance(&self, stack: StackPos) -> Advance {
        let columns = stack.columns(1).map(|position| self.loaded(position));
        if let Some(columns) = columns.collect() {
            return Advance::Ready(Area { stack, columns });
        }
        let mut progress = Advance::Busy;
        for claim in stack.columns(1).filter_map(|position| self.claim(position)) {
            match self.load(claim.position) {
                Ok(_) => return Advance::Stepped,
                // The rest are asked for too, so that a slow source can fetch them all at once.
                Err(_) => progress = Advance::NotYet,
            }
        }
        progress
    }

    /// Replaces a column with the host's version, which then stays in memory.
    pub(super) fn pin(&self, position: ColumnPos, column: Column) {
        let mut slots = self.slots.write();
        if self.source.is_none() && column.sections().next().is_none() {
            slots.remove(&position);
        } else {
            slots.insert(position, Slot::Loaded { column: Arc::new(column), pinned: true });
        }
    }

    /// Frees the columns that are not `wanted` and that the source can supply again.
    pub fn unload(&self, wanted: impl Fn(ColumnPos) -> bool) {
        let is_spare = |&position: &ColumnPos, slot: &mut Slot| {
            matches!(slot, Slot::Loaded { pinned: false, .. }) && !wanted(position)
        };
        // Collected first, so that they are freed after the lock is released.
        let _spare: Vec<_> = self.slots.write().extract_if(is_spare).collect();
    }

    /// Every column in memory.
    pub fn resident(&self) -> Vec<(ColumnPos, Arc<Column>)> {
        let slots = self.slots.read();
        let loaded = slots.iter().filter_map(|(&position, slot)| match slot {
            Slot::Loaded { column, .. } if !Arc::ptr_eq(column, &self.empty) => {
                Some((position, column.clone()))
            }
            _ => None,
        });
        loaded.collect()
    }

    pub fn ram(&self) -> RamReport {
        let mut report = RamReport::default();
        for (_, column) in self.resident() {
            report.columns += 1;
            column.add_bytes(&mut report);
        }
        report
    }

    fn claim(&self, position: ColumnPos) -> Option<Claim<'_>> {
        let mut slots = self.slots.write();
        (!slots.contains_key(&position)).then(|| {
            slots.insert(position, Slot::Loading);
            Claim { terrain: self, position }
        })
    }
}

/// Gives up a column that was not loaded after all, even if the source panics.
struct Claim<'a> {
    terrain: &'a Terrain,
    position: ColumnPos,
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        let mut slots = self.terrain.slots.write();
        if matches!(slots.get(&self.position), Some(Slot::Loading)) {
            slots.remove(&self.position);
        }
    }
}
