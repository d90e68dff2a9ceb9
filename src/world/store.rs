//! The columns in memory, and what is under way for each. It does no work itself, so its lock is
//! only ever held briefly.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Area, Column, ColumnPos, RamReport, StackPos, node::Node, placeholders::Placeholders};
use crate::block::Generation;

pub(super) enum Slot {
    /// Claimed by a worker, so that no other repeats the work.
    Loading,
    Loaded(Arc<Column>),
}

/// Counts the host's writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) struct Edition(u64);

/// The host's last write to a column.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Write {
    pub edition: Edition,
    /// Whether the source may have something there, which even an empty column has to hide.
    hides_source: bool,
    /// Whether storage has it, so that the source can give it back.
    pub is_stored: bool,
}

/// Numbers the attempts to light a stack, so that one that a write has overtaken is not kept.
pub(super) type Ticket = u64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LightState {
    Computing(Ticket),
    /// With the blocks' optics as they were in this generation.
    Done(Generation),
    /// A replica has been asked for the lit columns.
    #[cfg(feature = "workers")]
    Requested(Ticket),
    /// They have come. Whoever needs the light to be final computes it all the same.
    #[cfg(feature = "workers")]
    Borrowed,
}

/// What there is where the host has written nothing.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Unwritten {
    #[default]
    Air,
    /// The source's column.
    Supplied,
    /// Whatever a server has yet to send. It is drawn as air.
    Unknown,
}

#[derive(Default)]
pub(super) struct Store {
    pub unwritten: Unwritten,
    pub slots: FxHashMap<ColumnPos, Slot>,
    /// The slots that hold only what was pushed, if anything, in place of the source's column.
    pub placeholders: Placeholders,
    /// A stack that is not here has to be lit.
    pub light: FxHashMap<StackPos, LightState>,
    /// The stacks whose light has changed since entities were last told.
    pub relit: FxHashSet<StackPos>,
    /// Each column that the host has written, unless that left it as empty as the source has it.
    pub written: FxHashMap<ColumnPos, Write>,
    /// For each coarse node: how many of those lie in it, and the last write there.
    written_within: FxHashMap<Node, (u32, Edition)>,
    pub edition: Edition,
    /// What was written up to this has been handed to storage, and so may be in the source.
    pub handed_out: Edition,
    /// Since the last unloading: the columns that were loaded, and whether any was stored.
    pub arrivals: usize,
    pub has_stored: bool,
    tickets: Ticket,
}

impl Store {
    /// As it is drawn, which may be a placeholder.
    pub fn column(&self, position: ColumnPos) -> Option<&Arc<Column>> {
        match self.slots.get(&position)? {
            Slot::Loaded(column) => Some(column),
            Slot::Loading => None,
        }
    }

    /// `None` for a placeholder too.
    pub fn whole_column(&self, position: ColumnPos) -> Option<&Arc<Column>> {
        self.column(position).filter(|_| self.placeholders.get(position).is_none())
    }

    pub fn is_unknown(&self, position: ColumnPos) -> bool {
        self.unwritten == Unwritten::Unknown && !self.written.contains_key(&position)
    }

    /// Whether unloading may free enough to be worth its visit to every column.
    pub fn may_have_spare(&self) -> bool {
        self.has_stored || self.arrivals > 64 + self.slots.len() / 16
    }

    /// `None` unless all of its columns are in memory.
    pub fn area(&self, stack: StackPos) -> Option<Area> {
        Area::gather(stack, |position| self.column(position).cloned().ok_or(())).ok()
    }

    /// Those in memory of a column and its eight neighbours.
    pub fn around(&self, position: ColumnPos) -> impl Iterator<Item = (ColumnPos, &Column)> {
        let around = (0..9).map(move |step| position.offset(step % 3 - 1, step / 3 - 1));
        around.filter_map(|at| Some((at, &**self.column(at)?)))
    }

    pub fn is_lit(&self, stack: StackPos, generation: Generation) -> bool {
        self.light.get(&stack) == Some(&LightState::Done(generation))
    }

    pub fn is_being_lit(&self, stack: StackPos) -> bool {
        matches!(self.light.get(&stack), Some(LightState::Computing(_)))
    }

    /// Puts a stack in the `state` of a new attempt.
    pub fn begin_lighting(&mut self, stack: StackPos, state: fn(Ticket) -> LightState) -> Ticket {
        self.tickets += 1;
        self.light.insert(stack, state(self.tickets));
        self.tickets
    }

    /// Replaces a column with the host's version. `former` is the one that it was made from.
    pub fn write(&mut self, position: ColumnPos, former: &Column, mut column: Column) {
        let hid = |write: &Write| write.hides_source || write.edition <= self.handed_out;
        let hides_source = self.placeholders.get(position).is_some()
            || self.unwritten == Unwritten::Unknown
            || self.written.get(&position).map_or(!former.is_blank(), hid);
        self.edition.0 += 1;
        self.outdate_light_around(position);
        if column.is_blank() && !hides_source {
            self.forget(position);
            // A loader that holds it would not load it again.
            if self.unwritten == Unwritten::Supplied {
                self.put(position, Arc::default());
            }
            return;
        }
        column.drop_spare_capacity();
        let former = self
            .written
            .insert(position, Write { edition: self.edition, hides_source, is_stored: false });
        self.count_write(position, former.is_none().into());
        self.put(position, Arc::new(column));
    }

    /// `None` if the coarse node is all as its source has it.
    pub fn last_write_within(&self, node: Node) -> Option<Edition> {
        self.written_within.get(&node).map(|&(_, edition)| edition)
    }

    /// `None` if the source has it as it is.
    pub fn written_column(&self, position: ColumnPos) -> Option<Arc<Column>> {
        self.column(position).filter(|_| self.written.contains_key(&position)).cloned()
    }

    pub fn outdate_light_around(&mut self, position: ColumnPos) {
        for (x, z) in [(-1, -1), (1, -1), (-1, 1), (1, 1)] {
            self.light.remove(&position.offset(x, z).stack());
        }
    }

    pub fn put(&mut self, position: ColumnPos, column: Arc<Column>) {
        self.arrivals += usize::from(!matches!(
            self.slots.insert(position, Slot::Loaded(column)),
            Some(Slot::Loaded(_))
        ));
        self.relit.insert(position.stack());
    }

    /// Takes out the columns that are not `wanted` and that the source can supply again. The others
    /// that are not wanted lose the light that can be computed again.
    pub fn unload(&mut self, wanted: impl Fn(ColumnPos, bool) -> bool) -> Vec<(ColumnPos, Slot)> {
        (self.arrivals, self.has_stored) = (0, false);
        let has_source = self.unwritten == Unwritten::Supplied;
        let wanted = |position| wanted(position, self.placeholders.get(position).is_some());
        let is_pinned = |position| {
            self.written.get(&position).is_some_and(|write| !(write.is_stored && has_source))
        };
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
            self.placeholders.remove(*position);
        }
        spare
    }

    /// Adds what its own tables take.
    pub fn add_bytes(&self, report: &mut RamReport) {
        let slots = self.slots.capacity() * size_of::<(ColumnPos, Slot)>();
        let written = self.written.capacity() * size_of::<(ColumnPos, Write)>();
        let within = self.written_within.capacity() * size_of::<(Node, (u32, Edition))>();
        report.block_bytes += (slots + written + within) as u64;
    }

    /// `added` is how the number of written columns has changed.
    fn count_write(&mut self, position: ColumnPos, added: i32) {
        for node in Node::from(position.stack()).ancestors() {
            let count = self.written_within.remove(&node).map_or(0, |(count, _)| count);
            if let count @ 1.. = count.saturating_add_signed(added) {
                self.written_within.insert(node, (count, self.edition));
            }
        }
    }

    /// A renderer that shows the column loads it again, and has its entities lit then.
    pub fn forget(&mut self, position: ColumnPos) {
        self.slots.remove(&position);
        let former = self.written.remove(&position);
        self.count_write(position, -i32::from(former.is_some()));
        self.relit.remove(&position.stack());
        if self.slots.len() < self.slots.capacity() / 4 || self.slots.is_empty() {
            self.slots.shrink_to_fit();
            self.written.shrink_to_fit();
            self.written_within.shrink_to_fit();
            self.relit.shrink_to_fit();
        }
    }
}
