//! Loads and lights columns on behalf of a world and of the workers that mesh it.

use std::sync::{Arc, Weak};

use glam::IVec3;
use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};
use web_time::Instant;

use super::{
    Area, Changes, ChunkPos, ChunkRequest, ChunkSource, ChunkWriter, Column, ColumnPos, Provenance,
    SectionPos, StackPos, Supply,
    hold::HeldNodes,
    lighting::{LightBox, StackLight},
    omissions::OmissionLog,
    points,
    push::Push,
    pyramid::Pyramid,
    store::{LightState, Slot, Store, Unwritten},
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

/// The columns that one caller of [`Terrain::advance`] has lit. It makes do with those if a write
/// outdates them, or else a host that writes in every frame could keep it from ever finishing.
/// That write has their chunks meshed again anyway.
#[derive(Default)]
pub(crate) struct LitColumns(FxHashMap<ColumnPos, Arc<Column>>);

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

    /// The stack's area, loaded and lit on this thread if need be.
    pub fn area(&self, stack: StackPos) -> Result<Area> {
        let mut lit = LitColumns::default();
        loop {
            match self.advance(stack, &mut lit) {
                Advance::Ready(area) => return Ok(area),
                Advance::NotYet => return Err(Error::NotLoaded),
                Advance::Stepped => {}
                Advance::Busy => std::thread::yield_now(),
            }
        }
    }

    /// Loads one column or lights one stack of those that meshing `stack` needs, leaving to other
    /// workers what they have begun. `lit` starts empty, and is passed in again with each call.
    pub fn advance(&self, stack: StackPos, lit: &mut LitColumns) -> Advance {
        let generation = self.blocks.bakery().generation;
        let store = self.store.read();
        let Some(mut area) = store.area(stack) else {
            drop(store);
            return self.load_one(stack);
        };
        let mut unlit = Vec::new();
        for (position, column) in stack.columns(1).zip(&mut area.columns) {
            if !column.has_own_light() && !store.is_lit(position.stack(), generation) {
                match lit.0.get(&position) {
                    Some(own) => column.clone_from(own),
                    None => unlit.push(position.stack()),
                }
            }
        }
        if unlit.is_empty() {
            return Advance::Ready(area);
        }
        let Some(unlit) = unlit.into_iter().find(|&unlit| !store.is_being_lit(unlit)) else {
            return Advance::Busy;
        };
        drop(store);
        self.light(unlit, lit)
    }

    /// Puts the host's versions of columns in place, all at once. They then stay in memory. Each
    /// comes after the column that it was made from.
    pub(super) fn write(
        &self,
        columns: impl IntoIterator<Item = (ColumnPos, (Arc<Column>, Column))>,
        changes: &Changes,
    ) {
        let mut store = self.store.write();
        for (position, (former, column)) in columns {
            if store.is_unknown(position) {
                continue;
            }
            // A worker may have unloaded it since, and failed to load it again.
            store.placeholders.remove(position);
            store.write(position, &former, column);
        }
        drop(store);
        self.announce(changes);
    }

    /// If the source is not ready, the push shows at once and is laid over its column later.
    pub(super) fn push(&self, position: SectionPos, push: Push) -> Result<()> {
        position.check()?;
        let (at, y) = (position.column(), position.y);
        let loaded = match self.load(at) {
            Err(Error::NotLoaded) => None,
            loaded => Some(loaded?),
        };
        let mut store = self.store.write();
        let former = match store.whole_column(at).cloned().or(loaded) {
            Some(whole) => {
                store.placeholders.remove(at);
                whole
            }
            None => {
                store.placeholders.get_or_add(at).pushes.add(y, push.clone());
                store.column(at).unwrap_or(&self.empty).clone()
            }
        };
        let mut column = Column::clone(&former);
        push.apply(y, &mut column);

        let min = IVec3::from(position.min_block());
        let mut chunks: FxHashSet<ChunkPos> = ChunkPos::affected_by(min, min + 15).collect();
        let around = LightBox::by_column(&[LightBox::with_any_shadow(min, min + 15)]);
        let around = around.iter().filter_map(|(&at, spans)| Some((at, spans, store.column(at)?)));
        // Light that the host gave stays as it is, so it outdates no further meshes.
        if !column.has_own_light()
            || around.clone().any(|(_, _, near)| !near.is_empty() && !near.has_own_light())
        {
            chunks
                .extend(around.flat_map(|(at, spans, near)| near.chunks_at(at, spans[0].clone())));
        }
        store.write(at, &former, column);
        drop(store);
        self.announce(&Changes { pushed: chunks, ..Changes::default() });
        Ok(())
    }

    /// Replaces all of a column without asking the source. With `None`, a world that has no source forgets it.
    pub(super) fn replace(&self, position: ColumnPos, column: Option<Column>) -> Result<()> {
        position.section(0).check()?;
        let (is_forgotten, column) =
            (column.is_none() && self.source.is_none(), column.unwrap_or_default());
        let mut store = self.store.write();
        let former = store.column(position).unwrap_or(&self.empty).clone();
        let around = points(IVec3::new(-1, 0, -1), IVec3::new(1, 0, 1))
            .map(|step| position.offset(step.x, step.z));
        let around = around.filter_map(|at| Some((at, &**store.column(at)?)));
        let changes = Changes::of_arrival(around.chain([(position, &column)]));
        if self.source.is_some() {
            // Whatever the source has there is to be hidden, as under a placeholder.
            store.placeholders.get_or_add(position);
        }
        store.write(position, &former, column);
        store.placeholders.remove(position);
        if is_forgotten {
            store.forget(position);
        }
        drop(store);
        self.announce(&changes);
        Ok(())
    }

    pub(super) fn announce(&self, changes: &Changes) {
        self.listeners
            .lock()
            .retain(|listener| listener.upgrade().map(|own| own.lock().add(changes)).is_some());
    }

    /// Puts the source's column in its slot or, if that cannot be read, a placeholder.
    fn fill_slot(&self, position: ColumnPos) -> Result<Arc<Column>> {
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
            let around = points(IVec3::new(-1, 0, -1), IVec3::new(1, 0, 1));
            let around = around.map(|step| position.offset(step.x, step.z));
            let changes =
                Changes::of_arrival(around.filter_map(|at| Some((at, &**store.column(at)?))));
            drop(store);
            self.announce(&changes);
            return Ok(column);
        }
    }

    fn load_one(&self, stack: StackPos) -> Advance {
        let mut outcome = Advance::Busy;
        for claim in stack.columns(1).filter_map(|position| Claim::new(self, position)) {
            match self.fill_slot(claim.position) {
                // The rest are asked for too, so that a slow source can fetch them all at once.
                Err(Error::NotLoaded) => outcome = Advance::NotYet,
                _ => return Advance::Stepped,
            }
        }
        outcome
    }

    pub(super) fn light(&self, stack: StackPos, lit: &mut LitColumns) -> Advance {
        let generation = self.blocks.bakery().generation;
        let mut store = self.store.write();
        let Some(area) = store.area(stack) else {
            drop(store);
            return self.load_one(stack);
        };
        let ticket = store.begin_lighting(stack, LightState::Computing);
        drop(store);

        let light = StackLight::compute(&area, &self.blocks.optics(), self.has_sky);
        for (index, (position, column)) in stack.columns(0).zip(area.own_columns()).enumerate() {
            let changed = StackLight::apply(light.as_ref(), index, column);
            lit.0.insert(position, changed.map_or_else(|| column.clone(), Arc::new));
        }
        let mut store = self.store.write();
        if store.light.get(&stack) == Some(&LightState::Computing(ticket)) {
            store.light.insert(stack, LightState::Done(generation));
            store.relit.insert(stack);
            for position in stack.columns(0) {
                if let Some(Slot::Loaded(column)) = store.slots.get_mut(&position) {
                    column.clone_from(&lit.0[&position]);
                }
            }
        }
        Advance::Stepped
    }
}

/// For readers, which go on without a damaged column. Its source has warned of it.
pub(super) fn skip_damage<T: Default>(read: Result<T>) -> Result<T> {
    match read {
        Err(Error::Damaged { .. }) => Ok(T::default()),
        read => read,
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
