//! The columns in memory, and what is under way for each. It does no work itself, so its lock is
//! only ever held briefly.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Area, Column, ColumnPos, StackPos};
use crate::block::Generation;

pub(super) enum Slot {
    /// Claimed by a worker, so that no other repeats the work.
    Loading,
    Loaded(Arc<Column>),
}

/// Counts the host's writes.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) struct Edition(u64);

/// Numbers the attempts to light a stack, so that one that a write has overtaken is not kept.
pub(super) type Ticket = u64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LightState {
    Computing(Ticket),
    /// With the blocks' optics as they were in this generation.
    Done(Generation),
}

#[derive(Default)]
pub(super) struct Store {
    pub slots: FxHashMap<ColumnPos, Slot>,
    /// A stack that is not here has to be lit.
    pub light: FxHashMap<StackPos, LightState>,
    /// The stacks whose light has changed since entities were last told.
    pub relit: FxHashSet<StackPos>,
    /// Each column that the host has written, and when it last did.
    pub written: FxHashMap<ColumnPos, Edition>,
    pub edition: Edition,
    /// The source can give back what was written up to this. Later writes stay in memory.
    pub released: Edition,
    tickets: Ticket,
}

impl Store {
    pub fn column(&self, position: ColumnPos) -> Option<&Arc<Column>> {
        match self.slots.get(&position)? {
            Slot::Loaded(column) => Some(column),
            Slot::Loading => None,
        }
    }

    /// `None` unless all of its columns are in memory.
    pub fn area(&self, stack: StackPos) -> Option<Area> {
        let columns = stack.columns(1).map(|position| self.column(position).cloned());
        Some(Area { stack, columns: columns.collect::<Option<_>>()? })
    }

    /// The stacks that have to be lit before `area` can be meshed, some of them more than once.
    pub fn unlit(&self, area: &Area, generation: Generation) -> impl Iterator<Item = StackPos> {
        let columns =
            area.stack.columns(1).zip(&area.columns).filter(|(_, column)| !column.has_own_light());
        let stacks = columns.map(|(position, _)| position.stack());
        stacks.filter(move |stack| self.light.get(stack) != Some(&LightState::Done(generation)))
    }

    pub fn is_being_lit(&self, stack: StackPos) -> bool {
        matches!(self.light.get(&stack), Some(LightState::Computing(_)))
    }

    pub fn begin_lighting(&mut self, stack: StackPos) -> Ticket {
        self.tickets += 1;
        self.light.insert(stack, LightState::Computing(self.tickets));
        self.tickets
    }

    /// Replaces a column with the host's version, and outdates all light that depends on it.
    pub fn write(&mut self, position: ColumnPos, mut column: Column) {
        column.drop_spare_capacity();
        for (x, z) in [(-1, -1), (1, -1), (-1, 1), (1, 1)] {
            self.light.remove(&position.offset(x, z).stack());
        }
        self.edition.0 += 1;
        self.written.insert(position, self.edition);
        self.put(position, Arc::new(column));
    }

    pub fn put(&mut self, position: ColumnPos, column: Arc<Column>) {
        self.slots.insert(position, Slot::Loaded(column));
        self.relit.insert(position.stack());
    }

    /// Takes out the columns that are not `wanted` and that the source can supply again. The others
    /// that are not wanted lose the light that can be computed again.
    pub fn unload(&mut self, wanted: impl Fn(ColumnPos) -> bool) -> Vec<(ColumnPos, Slot)> {
        let is_pinned =
            |position| self.written.get(&position).is_some_and(|at| *at > self.released);
        for (&position, slot) in &mut self.slots {
            if let Slot::Loaded(column) = slot
                && !wanted(position)
                && is_pinned(position)
                && column.has_computed_light()
            {
                Arc::make_mut(column).forget_computed_light();
                self.light.remove(&position.stack());
            }
        }
        let is_spare = |&position: &ColumnPos, slot: &mut Slot| {
            matches!(slot, Slot::Loaded(_)) && !wanted(position) && !is_pinned(position)
        };
        let spare: Vec<_> = self.slots.extract_if(is_spare).collect();
        for (position, _) in &spare {
            self.light.remove(&position.stack());
            self.relit.remove(&position.stack());
        }
        spare
    }
}
