//! A world's columns, loaded on behalf of the world and of the workers that mesh it.

use std::sync::{Arc, Weak};

use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashSet;
use web_time::Instant;

use super::{
    Changes, ChunkRequest, ChunkSource, ChunkWriter, Column, ColumnPos, Provenance, SectionPos,
    Supply,
    hold::HeldNodes,
    omissions::OmissionLog,
    pyramid::Pyramid,
    store::{Store, Unwritten},
};
use crate::{
    Error, Result,
    block::{BlockId, Blocks},
};

pub(crate) struct Terrain {
    pub blocks: Blocks,
    source: Option<Arc<dyn ChunkSource>>,
    pub has_sky: bool,
    pub(super) omissions: OmissionLog,
    pub(super) store: RwLock<Store>,
    pub pyramid: Pyramid,
    listeners: Mutex<Vec<Weak<Mutex<Changes>>>>,
    pub(super) holds: Mutex<Vec<Weak<HeldNodes>>>,
    pub(super) empty: Arc<Column>,
}

impl Terrain {
    pub(super) fn new(blocks: Blocks, source: Option<Arc<dyn ChunkSource>>) -> Self {
        source.iter().for_each(|source| source.define(&blocks));
        let has_sky = source.as_ref().is_none_or(|source| source.has_sky());
        let mut store = Store::default();
        store.unwritten = if source.is_some() { Unwritten::Supplied } else { Unwritten::Air };
        Self {
            blocks,
            source,
            has_sky,
            omissions: OmissionLog::default(),
            store: store.into(),
            pyramid: Pyramid::default(),
            listeners: Mutex::default(),
            holds: Mutex::default(),
            empty: Arc::default(),
        }
    }

    /// With the same blocks, source and cache on disk, and nothing loaded or written.
    #[cfg(feature = "workers")]
    pub(super) fn afresh(&self) -> Self {
        let (source, has_sky) = (self.source.clone(), self.has_sky);
        let mut fresh = Self { source, has_sky, ..Self::new(self.blocks.clone(), None) };
        fresh.store.get_mut().unwritten = self.store.read().unwritten;
        fresh.pyramid.store.get_mut().clone_from(&self.pyramid.store.read());
        fresh
    }

    pub fn source(&self) -> Option<&dyn ChunkSource> {
        self.source.as_deref()
    }

    pub fn provenance(&self) -> Provenance {
        self.source().map(ChunkSource::provenance).unwrap_or_default()
    }

    /// What is written from now on gathers there, until it is taken.
    pub fn listen(&self) -> Arc<Mutex<Changes>> {
        let changes = Arc::default();
        self.listeners.lock().push(Arc::downgrade(&changes));
        changes
    }

    /// Every column that may hold data, lazily and each once. `None` if there is no end to them.
    pub fn columns(&self) -> Option<impl Iterator<Item = ColumnPos> + '_> {
        let mut seen = FxHashSet::default();
        Some(self.columns_with_repeats()?.filter(move |&at| seen.insert(at)))
    }

    /// As [`columns`](Self::columns), in no memory that grows with the source.
    pub fn columns_with_repeats(&self) -> Option<impl Iterator<Item = ColumnPos> + '_> {
        let supplied = match &self.source {
            Some(source) => source.columns()?,
            None => Box::new(std::iter::empty()),
        };
        let mut written = Vec::from_iter(self.store.read().written.keys().copied());
        written.sort_unstable();
        Some(supplied.chain(written).filter(|at| at.section(0).check().is_ok()))
    }

    /// The column, if it is in memory. Without a source, what was never written is empty.
    pub fn loaded(&self, position: ColumnPos) -> Option<Arc<Column>> {
        let column = self.store.read().whole_column(position).cloned();
        column.or_else(|| self.source.is_none().then(|| self.empty.clone()))
    }

    /// As [`loaded`](Self::loaded), but `None` for one that a server has yet to send.
    pub fn known(&self, position: ColumnPos) -> Option<Arc<Column>> {
        self.loaded(position)
            .filter(|_| self.source.is_some() || !self.store.read().is_unknown(position))
    }

    /// `None` unless it is known without asking the source.
    pub fn block(&self, block: [i32; 3]) -> Option<BlockId> {
        let (store, section) = (self.store.read(), SectionPos::containing(block));
        if store.is_unknown(section.column()) {
            return None;
        }
        let Some(column) = store.column(section.column()) else {
            return self.source.is_none().then_some(BlockId::AIR);
        };
        let placeholder = store.placeholders.get(section.column());
        let is_known = placeholder.is_none_or(|own| own.pushes.set_blocks_at(section.y));
        is_known.then(|| column.block(block))
    }

    /// Every column that takes memory of its own.
    pub fn resident(&self) -> Vec<(ColumnPos, Arc<Column>)> {
        let store = self.store.read();
        let columns = store.slots.keys().filter_map(|&at| Some((at, store.column(at)?.clone())));
        columns.filter(|(_, column)| !Arc::ptr_eq(column, &self.empty)).collect()
    }

    /// Asks the source, and keeps nothing. `Ok(None)` if it has no column there.
    pub fn fetch(&self, position: ColumnPos) -> Result<Option<Column>> {
        let Some(source) = self.source.as_ref().filter(|_| position.section(0).check().is_ok())
        else {
            return Ok(None);
        };
        let _span = tracing::debug_span!("load", position.x, position.z).entered();
        let mut writer = ChunkWriter { column: Column::default(), warnings: Vec::new() };
        let answer =
            source.load(&ChunkRequest { column: position, blocks: &self.blocks }, &mut writer);
        writer.warnings.iter().for_each(|warning| self.blocks.warnings().push(warning));
        writer.column.shrink();
        let answer = answer.map_err(|error| {
            self.blocks.warnings().push(&error);
            Error::Unreadable { column: position, problem: error.to_string() }
        })?;
        self.omissions.note(position, answer);
        match answer {
            Supply::Data => Ok(Some(writer.column)),
            Supply::Empty | Supply::Unfinished => Ok(None),
            Supply::NotYet => Err(Error::NotLoaded),
            Supply::Damaged => Err(Error::Damaged { column: position }),
        }
    }

    /// The column, loaded on this thread if need be, without waiting for any other.
    pub fn load(&self, position: ColumnPos) -> Result<Arc<Column>> {
        self.loaded(position).map_or_else(|| self.fill_slot(position), Ok)
    }

    /// As [`load`](Self::load), but it keeps nothing, and a damaged column is empty.
    #[cfg(any(feature = "png", feature = "schematics", feature = "vox"))]
    pub fn peek(&self, position: ColumnPos) -> Result<Arc<Column>> {
        if self.store.read().column(position).is_some() {
            return skip_damage(self.load(position));
        }
        Ok(Arc::new(skip_damage(self.fetch(position))?.unwrap_or_default()))
    }

    /// Asks the source again for a column that it has failed to supply, if one is due. Returns when
    /// the next is.
    pub fn retry(&self) -> Option<Instant> {
        let (now, due) = (Instant::now(), self.store.read().placeholders.next_due()?);
        if due > now {
            return Some(due);
        }
        let position = self.store.write().placeholders.take_due(now);
        // A failure is a warning already, and leaves the placeholder.
        position.inspect(|&position| drop(self.fill_slot(position)));
        Some(now)
    }

    pub(super) fn announce(&self, changes: &Changes) {
        self.listeners
            .lock()
            .retain(|listener| listener.upgrade().map(|own| own.lock().add(changes)).is_some());
    }

    /// Puts the source's column in its slot or, if that cannot be read, a placeholder.
    pub(super) fn fill_slot(&self, position: ColumnPos) -> Result<Arc<Column>> {
        loop {
            let store = self.store.read();
            if let Some(column) = store.whole_column(position) {
                return Ok(column.clone());
            }
            let written = store.written.get(&position).copied();
            drop(store);
            let fetched = self.fetch(position);
            let mut store = self.store.write();
            // Meanwhile it may have been loaded, or even written, saved and unloaded again.
            if store.whole_column(position).is_some()
                || store.written.get(&position) != written.as_ref()
            {
                continue;
            }
            if matches!(fetched, Err(Error::Unreadable { .. } | Error::Damaged { .. }))
                && store.column(position).is_none()
            {
                store.placeholders.get_or_add(position);
                store.put(position, self.empty.clone());
            }
            let supplied = fetched?;
            let Some(placeholder) = store.placeholders.remove(position) else {
                let column = supplied.map_or_else(|| self.empty.clone(), Arc::new);
                store.put(position, column.clone());
                return Ok(column);
            };
            let column = Arc::new(placeholder.pushes.over(supplied.unwrap_or_default()));
            store.outdate_light_around(position);
            store.put(position, column.clone());
            let changes = Changes::of_arrival(store.around(position));
            drop(store);
            self.announce(&changes);
            return Ok(column);
        }
    }
}

/// For readers, which go on without a damaged column. Its source has warned of it.
pub(super) fn skip_damage<T: Default>(read: Result<T>) -> Result<T> {
    match read {
        Err(Error::Damaged { .. }) => Ok(T::default()),
        read => read,
    }
}
