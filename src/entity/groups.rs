//! Entities by model and place. A group's records lie in batches of eight, wherever the sheet has
//! room, so a view draws any set of groups by listing batches and moves no record.

use std::collections::BTreeMap;

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};

use super::{
    ModelId, RECORDS_A_BATCH, Revision, Sheet,
    instance::{EntityKey, Instance},
    layout::{MAX_RECORD_TEXELS, RECORD_TEXELS, ROW},
};
use crate::{Error, Result};

/// The side of a group's square, in blocks. It has the world's whole height.
const GROUP_SIZE: i32 = 64;

pub(super) type GroupKey = (ModelId, [i32; 2]);

pub(super) fn key_of(model: ModelId, cell: IVec3) -> GroupKey {
    (model, (cell.xz() >> GROUP_SIZE.ilog2()).into())
}

pub(super) fn full() -> Error {
    Error::invalid("there is no room for more entities: a world holds about a million")
}

pub(crate) struct Group {
    pub(super) members: Vec<EntityKey>,
    /// The first texel of each.
    batches: Vec<u32>,
    /// Of the lowest and highest cell that a member has had. Its origin is within half a block of that.
    heights: [i32; 2],
    /// The largest that a member has been, against the model's radius.
    pub(super) size: f32,
}

impl Group {
    /// The lowest and highest corner of all that its members may reach, if their model has `radius`.
    pub fn bounds(&self, square: IVec2, radius: f32) -> [DVec3; 2] {
        let corner =
            |square: IVec2, y: f64| (square.as_dvec2() * f64::from(GROUP_SIZE)).extend(y).xzy();
        let [low, high] = self.heights.map(f64::from);
        let reach = f64::from(radius * self.size);
        [corner(square, low - 0.5) - reach, corner(square + 1, high + 0.5) + reach]
    }

    /// The first texel of each batch, and the records in it.
    pub fn batches(&self) -> impl Iterator<Item = (u32, u32)> {
        let counts = self.members.chunks(RECORDS_A_BATCH as usize).map(|batch| batch.len() as u32);
        self.batches.iter().copied().zip(counts)
    }
}

pub(crate) struct Groups {
    groups: BTreeMap<GroupKey, Group>,
    pub records: Sheet,
    /// Advances when a group's batches or bounds change.
    pub revision: Revision,
}

impl Groups {
    pub(super) fn new() -> Self {
        Self {
            groups: BTreeMap::new(),
            records: Sheet::new(MAX_RECORD_TEXELS),
            revision: Revision::default(),
        }
    }

    /// The groups of one model, each with its square.
    pub fn of(&self, model: ModelId) -> impl Iterator<Item = (IVec2, &Group)> {
        let all = self.groups.range((model, [i32::MIN; 2])..=(model, [i32::MAX; 2]));
        all.map(|(&(_, square), group)| (square.into(), group))
    }

    /// The number of entities of one model.
    pub fn count(&self, model: ModelId) -> u64 {
        self.of(model).map(|(_, group)| group.members.len() as u64).sum()
    }

    pub(super) fn members(&self, key: GroupKey) -> &[EntityKey] {
        self.groups.get(&key).map_or(&[], |group| &group.members)
    }

    /// Returns the entity's place in the group, and the first texel of its record.
    pub(super) fn join(&mut self, key: GroupKey, entity: EntityKey) -> Result<(u32, u32)> {
        let place = self.members(key).len() as u32;
        let needs_batch = place.is_multiple_of(RECORDS_A_BATCH);
        let batch =
            needs_batch.then(|| self.records.allocate(ROW, ROW).ok_or_else(full)).transpose()?;
        let group = self.groups.entry(key).or_insert_with(|| Group {
            members: Vec::new(),
            batches: Vec::new(),
            heights: [i32::MAX, i32::MIN],
            size: 0.0,
        });
        group.batches.extend(batch.map(|texels| texels.start));
        group.members.push(entity);
        self.revision.advance();
        Ok((
            place,
            group.batches[group.batches.len() - 1] + place % RECORDS_A_BATCH * RECORD_TEXELS,
        ))
    }

    /// Returns the member that takes over `place`, and whose record must be written there.
    pub(super) fn leave(&mut self, key: GroupKey, place: u32) -> Option<EntityKey> {
        let group = self.groups.get_mut(&key)?;
        group.members.swap_remove(place as usize);
        let heir = group.members.get(place as usize).copied();
        if let Some(first) =
            group.batches.pop_if(|_| group.members.len().is_multiple_of(RECORDS_A_BATCH as usize))
        {
            self.records.free(first..first + ROW);
        }
        if group.members.is_empty() {
            self.groups.remove(&key);
        }
        self.revision.advance();
        heir
    }

    /// Widens the bounds of the instance's group to hold it at `size`.
    pub(super) fn cover(&mut self, instance: &Instance, size: f32) {
        let cell = instance.transform.cell();
        let Some(group) = self.groups.get_mut(&key_of(instance.model, cell)) else { return };
        let [low, high] = group.heights;
        if cell.y < low || cell.y > high || size > group.size {
            (group.heights, group.size) =
                ([low.min(cell.y), high.max(cell.y)], group.size.max(size));
            self.revision.advance();
        }
    }
}
