//! Loads and lights what meshing a stack needs, in steps that workers share between them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    Area, Column, ColumnPos, StackPos, Terrain,
    lighting::StackLight,
    store::{LightState, Slot},
};
use crate::{Error, Result};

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

impl Terrain {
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
