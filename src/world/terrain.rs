//! Loads and lights columns on behalf of a world and of the workers that mesh it.

use std::sync::{Arc, Weak};

use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashSet;

use super::{
    Area, Changes, ChunkRequest, ChunkSource, ChunkWriter, Column, ColumnPos, StackPos, Supply,
    lighting::StackLight,
    store::{LightState, Slot, Store},
};
use crate::{
    Error, Result,
    block::{BlockId, Blocks},
};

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

pub(crate) struct Terrain {
    pub blocks: Blocks,
    source: Option<Box<dyn ChunkSource>>,
    pub has_sky: bool,
    pub(super) is_from_saved_file: bool,
    pub(super) store: RwLock<Store>,
    listeners: Mutex<Vec<Weak<Mutex<Changes>>>>,
    empty: Arc<Column>,
}

impl Terrain {
    pub(super) fn new(blocks: Blocks, source: Option<Box<dyn ChunkSource>>) -> Self {
        let has_sky = source.as_ref().is_none_or(|source| source.has_sky());
        let (store, listeners, empty) = Default::default();
        Self { blocks, source, has_sky, is_from_saved_file: false, store, listeners, empty }
    }

    pub fn source(&self) -> Option<&dyn ChunkSource> {
        self.source.as_deref()
    }

    pub fn seed(&self) -> Option<u64> {
        Some(self.source()?.seed()?.0)
    }

    /// What is written from now on gathers there, until it is taken.
    pub fn listen(&self) -> Arc<Mutex<Changes>> {
        let changes = Arc::default();
        self.listeners.lock().push(Arc::downgrade(&changes));
        changes
    }

    /// Whether a block that is in memory is drawn as an opaque cube. In doubt it is, as this never
    /// waits for a worker that is baking.
    pub fn is_opaque(&self, block: [i32; 3]) -> bool {
        let id = self
            .loaded(ColumnPos::containing(block))
            .map_or(BlockId::AIR, |column| column.block(block));
        id != BlockId::AIR && !self.blocks.bakery().is_known_to_be_open(id)
    }

    /// Every column that may hold data, lazily and each once. `None` if there is no end to them.
    pub fn columns(&self) -> Option<impl Iterator<Item = ColumnPos> + '_> {
        let supplied = match &self.source {
            Some(source) => source.columns()?,
            None => Box::new(std::iter::empty()),
        };
        let mut written = Vec::from_iter(self.store.read().written.keys().copied());
        written.sort_unstable();
        let mut seen = FxHashSet::default();
        Some(
            supplied
                .chain(written)
                .filter(move |&at| at.section(0).check().is_ok() && seen.insert(at)),
        )
    }

    /// The column as it is in memory. Without a source, what was never written is empty.
    pub fn loaded(&self, position: ColumnPos) -> Option<Arc<Column>> {
        let column = self.store.read().column(position).cloned();
        column.or_else(|| self.source.is_none().then(|| self.empty.clone()))
    }

    /// Every column in memory that holds anything.
    pub fn resident(&self) -> Vec<(ColumnPos, Arc<Column>)> {
        let store = self.store.read();
        let columns = store
            .slots
            .keys()
            .filter_map(|&position| Some((position, store.column(position)?.clone())));
        columns.filter(|(_, column)| column.sections().next().is_some()).collect()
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
        loop {
            let store = self.store.read();
            if let Some(column) = store.column(position) {
                return Ok(column.clone());
            }
            let written = store.written.get(&position).copied();
            drop(store);
            let column = self.fetch(position)?.map_or_else(|| self.empty.clone(), Arc::new);
            let mut store = self.store.write();
            // Meanwhile it may have been loaded, or even written, saved and unloaded again.
            if store.column(position).is_none() && store.written.get(&position) == written.as_ref()
            {
                store.put(position, column.clone());
                return Ok(column);
            }
        }
    }

    /// The stack's area, loaded and lit on this thread if need be.
    pub fn area(&self, stack: StackPos) -> Result<Area> {
        loop {
            match self.advance(stack) {
                Advance::Ready(area) => return Ok(area),
                Advance::NotYet => return Err(Error::NotLoaded),
                Advance::Stepped => {}
                Advance::Busy => std::thread::yield_now(),
            }
        }
    }

    /// Loads one column or lights one stack of those that meshing `stack` needs, leaving to other
    /// workers what they have begun.
    pub fn advance(&self, stack: StackPos) -> Advance {
        let generation = self.blocks.bakery().generation;
        let store = self.store.read();
        let Some(area) = store.area(stack) else {
            drop(store);
            return self.load_one(stack);
        };
        if store.unlit(&area, generation).next().is_none() {
            return Advance::Ready(area);
        }
        let Some(unlit) = store.unlit(&area, generation).find(|&unlit| !store.is_being_lit(unlit))
        else {
            return Advance::Busy;
        };
        drop(store);
        self.light(unlit)
    }

    /// Puts the host's versions of columns in place, all at once. They then stay in memory.
    pub(super) fn write(
        &self,
        columns: impl IntoIterator<Item = (ColumnPos, Column)>,
        changes: &Changes,
    ) {
        let mut store = self.store.write();
        columns.into_iter().for_each(|(position, column)| store.write(position, column));
        drop(store);
        self.listeners
            .lock()
            .retain(|listener| listener.upgrade().map(|own| own.lock().add(changes)).is_some());
    }

    /// The stacks whose light has changed since the last call. It leaves them for the next one
    /// rather than wait for a worker.
    pub(super) fn take_relit(&self) -> Vec<StackPos> {
        self.store.try_write().map(|mut store| store.relit.drain().collect()).unwrap_or_default()
    }

    /// Frees the columns that are not `wanted` and that the source can supply again.
    pub fn unload(&self, wanted: impl Fn(ColumnPos) -> bool) {
        // Held here, so that they are freed after the lock is released.
        let _spare = self.store.write().unload(wanted);
    }

    fn load_one(&self, stack: StackPos) -> Advance {
        let mut outcome = Advance::Busy;
        for claim in stack.columns(1).filter_map(|position| Claim::new(self, position)) {
            match self.load(claim.position) {
                Ok(_) => return Advance::Stepped,
                // The rest are asked for too, so that a slow source can fetch them all at once.
                Err(_) => outcome = Advance::NotYet,
            }
        }
        outcome
    }

    fn light(&self, stack: StackPos) -> Advance {
        let generation = self.blocks.bakery().generation;
        let mut store = self.store.write();
        let Some(area) = store.area(stack) else {
            drop(store);
            return self.load_one(stack);
        };
        let ticket = store.begin_lighting(stack);
        drop(store);

        let light = StackLight::compute(&area, &self.blocks.optics(), self.has_sky);
        let lit = area
            .own_columns()
            .enumerate()
            .map(|(index, column)| StackLight::apply(light.as_ref(), index, column));
        let lit: Vec<_> = stack.columns(0).zip(lit).collect();
        let mut store = self.store.write();
        if store.light.get(&stack) == Some(&LightState::Computing(ticket)) {
            store.light.insert(stack, LightState::Done(generation));
            store.relit.insert(stack);
            for (position, lit) in lit {
                if let (Some(Slot::Loaded(column)), Some(lit)) =
                    (store.slots.get_mut(&position), lit)
                {
                    *column = Arc::new(lit);
                }
            }
        }
        Advance::Stepped
    }
}

/// Keeps other workers from loading a column, and gives it up even if the source panics.
struct Claim<'a> {
    terrain: &'a Terrain,
    position: ColumnPos,
}

impl<'a> Claim<'a> {
    fn new(terrain: &'a Terrain, position: ColumnPos) -> Option<Self> {
        let slots = &mut terrain.store.write().slots;
        (!slots.contains_key(&position)).then(|| {
            slots.insert(position, Slot::Loading);
            Self { terrain, position }
        })
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        let slots = &mut self.terrain.store.write().slots;
        if matches!(slots.get(&self.position), Some(Slot::Loading)) {
            slots.remove(&self.position);
        }
    }
}
