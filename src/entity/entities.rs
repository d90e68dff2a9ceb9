//! The host's side of a world's entities.

use std::fmt;

use glam::{IVec3, Quat};
use rustc_hash::FxHashSet;
use slotmap::SlotMap;

use super::{
    BoneId, EntityId, ModelId, Playback, Transform,
    attachment::Attachments,
    groups::{self, Groups},
    ids::belongs,
    instance::{EntityKey, Extras, Instance},
    layout::{self, RECORD_TEXELS, Texel},
    library::Library,
};
use crate::{Error, Result};

/// The things in a world that move, and the models that they share. [`Model`](super::Model) has an example.
///
/// An entity takes 32 bytes of video memory, and uploads nothing while it only plays a clip. A
/// posed, hidden or layered bone, a fade, and a tint, flash or speed each take 16 more while they are in use.
///
/// A call that fails changes nothing. Each fails with [`Error::StaleId`] for an id whose thing is
/// gone, and refuses numbers that are out of range and parts of another model.
pub struct Entities {
    pub(crate) library: Library,
    pub(crate) groups: Groups,
    pub(super) instances: SlotMap<EntityKey, Instance>,
    unlit: Vec<EntityKey>,
    /// Those with a fade or a flash.
    passing: FxHashSet<EntityKey>,
    pub(super) attachments: Attachments,
    extra_texels: usize,
    /// That of the last frame.
    pub(super) clock: Option<f64>,
}

/// Entities.
impl Entities {
    /// Adds an entity at rest, in its model's first skin.
    pub fn spawn(&mut self, model: ModelId, transform: Transform) -> Result<EntityId> {
        transform.check()?;
        let skin = self.skins(model)?[0];
        let key = self.instances.try_insert_with_key(|key| {
            let (place, first_texel) =
                self.groups.join(groups::key_of(model, transform.cell()), key)?;
            Result::<_>::Ok(Instance {
                model,
                skin,
                transform,
                playback: None,
                user_data: 0,
                light: [15, 0],
                awaits_light: false,
                place,
                first_texel,
                extras: None,
                extra_texels: 0..0,
            })
        })?;
        self.library.skin(skin)?.wearers += 1;
        self.ask_for_light(key);
        self.write(key);
        Ok(EntityId(key))
    }

    /// Removes an entity. Those that are attached to it stay where they are.
    pub fn remove(&mut self, entity: EntityId) -> Result<()> {
        self.attachments.forget(entity);
        self.restyle(entity, |playback, extras, _| {
            (*playback, *extras) = (None, Extras::default())
        })?;
        self.leave_group(entity.0);
        let skin = self.get(entity)?.skin;
        self.instances.remove(entity.0);
        self.library.skin(skin).map(|skin| skin.wearers -= 1)
    }

    /// The number of entities.
    pub fn len(&self) -> usize {
        self.instances.len()
    }

    /// Whether there is no entity.
    pub fn is_empty(&self) -> bool {
        self.instances.is_empty()
    }

    /// Every entity with its model, in no set order.
    pub fn iter(&self) -> impl Iterator<Item = (EntityId, ModelId)> {
        self.instances.iter().map(|(key, instance)| (EntityId(key), instance.model))
    }

    /// The model that an entity was spawned with.
    pub fn model(&self, entity: EntityId) -> Result<ModelId> {
        Ok(self.get(entity)?.model)
    }

    /// Gives an entity a number of the host's, which saves keep, as they do not keep its id.
    pub fn set_user_data(&mut self, entity: EntityId, data: u64) -> Result<()> {
        self.instances
            .get_mut(entity.0)
            .map(|own| own.user_data = data)
            .ok_or(Error::StaleId("entity"))
    }

    /// That number; at first zero.
    pub fn user_data(&self, entity: EntityId) -> Result<u64> {
        Ok(self.get(entity)?.user_data)
    }

    /// Where an entity is.
    pub fn transform(&self, entity: EntityId) -> Result<Transform> {
        Ok(self.get(entity)?.transform)
    }

    /// Moves, turns and scales an entity that is not attached, and those that are attached to it.
    pub fn set_transform(&mut self, entity: EntityId, transform: Transform) -> Result<()> {
        if self.attachments.of(entity).is_some() {
            return Err(Error::invalid(
                "that entity is attached; change its attachment, or end that first",
            ));
        }
        self.place(entity, transform).map(|()| self.move_attached(entity))
    }

    /// Sets the time in seconds that clips, fades and flashes go by. A renderer does so in each
    /// frame, from [`Mood::clock`](crate::Mood::clock); call it in a world that has none.
    pub fn set_clock(&mut self, clock: f64) {
        if self.clock.replace(clock) != Some(clock) {
            self.attachments.roots().into_iter().for_each(|root| self.move_attached(root));
        }
        let is_due = |&key: &EntityKey| {
            self.instances[key].extras.as_ref().is_some_and(|own| own.is_due(clock))
        };
        for key in Vec::from_iter(self.passing.iter().copied().filter(is_due)) {
            // It fails only for want of room, and is then due again in the next frame.
            let _ = self.restyle(EntityId(key), |playback, extras, library| {
                extras.advance(*playback, clock, library)
            });
        }
    }

    pub(super) fn place(&mut self, entity: EntityId, transform: Transform) -> Result<()> {
        transform.check()?;
        let Some(instance) = self.instances.get(entity.0) else {
            return Err(Error::StaleId("entity"));
        };
        let (model, former) = (instance.model, &instance.transform);
        let (cell, former_cell) = (transform.cell(), former.cell());
        let group = groups::key_of(model, cell);
        let changes_group = group != groups::key_of(model, former_cell);
        let may_outgrow_group = cell.y != former_cell.y || transform.scale != former.scale;
        if changes_group {
            let joined = self.groups.join(group, entity.0)?;
            self.leave_group(entity.0);
            let instance = &mut self.instances[entity.0];
            (instance.place, instance.first_texel) = joined;
        }
        if cell != former_cell {
            self.ask_for_light(entity.0);
        }
        let instance = &mut self.instances[entity.0];
        instance.transform = transform;
        if changes_group || may_outgrow_group {
            self.write(entity.0);
        } else {
            let rotation = Quat::from_array(transform.rotation).normalize();
            let moved = |record| layout::moved(record, transform.position.into(), rotation);
            self.groups.records.update(instance.first_texel, moved);
        }
        Ok(())
    }
}

impl Entities {
    pub(crate) fn new() -> Self {
        Self {
            library: Library::new(),
            groups: Groups::new(),
            instances: SlotMap::default(),
            unlit: Vec::new(),
            passing: FxHashSet::default(),
            attachments: Attachments::default(),
            extra_texels: 0,
            clock: None,
        }
    }

    /// What all records and their extras take.
    pub(crate) fn instance_bytes(&self) -> u64 {
        ((self.len() * RECORD_TEXELS as usize + self.extra_texels) * size_of::<Texel>()) as u64
    }

    /// What the entities and their records take in main memory.
    pub(crate) fn ram_bytes(&self) -> u64 {
        let instances = self.instances.capacity() * size_of::<Instance>();
        (instances + size_of_val(self.groups.records.texels())) as u64
    }

    /// Has those entities lit again that may stand near this block's X and Z.
    pub(crate) fn outdate_light(&mut self, block: IVec3) {
        let models = self.library.models();
        let members =
            models.flat_map(|(model, _)| self.groups.members(groups::key_of(model, block)));
        members.copied().collect::<Vec<_>>().into_iter().for_each(|key| self.ask_for_light(key));
    }

    /// Lights the entities that wait for it.
    pub(crate) fn light(&mut self, mut light_at: impl FnMut(IVec3) -> [u8; 2]) {
        while let Some(key) = self.unlit.pop() {
            let Some(instance) = self.instances.get_mut(key) else { continue };
            instance.awaits_light = false;
            let light = light_at(instance.transform.cell());
            if std::mem::replace(&mut instance.light, light) != light {
                self.write(key);
            }
        }
    }

    /// Fails unless `bone` is one of the entity's.
    pub(super) fn owner(&self, entity: EntityId, bone: BoneId) -> Result<&Instance> {
        let instance = self.get(entity)?;
        let exists =
            usize::from(bone.index) < self.library.model(instance.model)?.skeleton.joints.len();
        belongs("bone", bone.model == instance.model && exists).map(|()| instance)
    }

    pub(super) fn get(&self, entity: EntityId) -> Result<&Instance> {
        self.instances.get(entity.0).ok_or(Error::StaleId("entity"))
    }

    fn ask_for_light(&mut self, key: EntityKey) {
        if self.unlit.len() > 2 * self.instances.len() {
            // Nothing draws this world, so the removed ones have piled up.
            self.unlit.retain(|key| self.instances.contains_key(*key));
        }
        if !std::mem::replace(&mut self.instances[key].awaits_light, true) {
            self.unlit.push(key);
        }
    }

    fn leave_group(&mut self, key: EntityKey) {
        let Instance { model, transform, place, first_texel, .. } = self.instances[key];
        if let Some(heir) = self.groups.leave(groups::key_of(model, transform.cell()), place) {
            let instance = &mut self.instances[heir];
            (instance.place, instance.first_texel) = (place, first_texel);
            self.write(heir);
        }
    }

    /// Changes what the entity's extra texels depend on, and finds those a place.
    pub(super) fn restyle(
        &mut self,
        entity: EntityId,
        change: impl FnOnce(&mut Option<Playback>, &mut Extras, &Library),
    ) -> Result<()> {
        let instance = self.instances.get_mut(entity.0).ok_or(Error::StaleId("entity"))?;
        let (mut playback, mut extras) =
            (instance.playback, instance.extras.as_deref().cloned().unwrap_or_default());
        change(&mut playback, &mut extras, &self.library);
        let (texels, sheet) =
            (extras.texels(&self.library, instance.model, playback), &mut self.groups.records);
        if texels.len() != instance.extra_texels.len() {
            let range =
                if texels.is_empty() { Some(0..0) } else { sheet.allocate(texels.len() as u32, 1) };
            let former =
                std::mem::replace(&mut instance.extra_texels, range.ok_or_else(groups::full)?);
            self.extra_texels = self.extra_texels + texels.len() - former.len();
            if !former.is_empty() {
                sheet.free(former);
            }
        }
        sheet.write(instance.extra_texels.start, &texels);
        _ = if extras.is_passing() {
            self.passing.insert(entity.0)
        } else {
            self.passing.remove(&entity.0)
        };
        (instance.playback, instance.extras) =
            (playback, (extras != Extras::default()).then(|| extras.into()));
        self.write(entity.0);
        self.move_attached(entity);
        Ok(())
    }

    pub(super) fn write(&mut self, key: EntityKey) {
        let instance = &self.instances[key];
        self.groups.records.write(instance.first_texel, &instance.record(&self.library));
        if let Ok(model) = self.library.model(instance.model) {
            self.groups.cover(instance, instance.size(model));
        }
    }
}

impl fmt::Debug for Entities {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Entities").field("len", &self.len()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use proptest::prelude::*;

    use super::*;
    use crate::Model;

    proptest! {
        #![proptest_config(crate::testing::seeded(16))]

        #[test]
        fn a_move_leaves_each_record_as_if_written_whole_and_within_its_group(
            moves in prop::collection::vec(
                (0..20_usize, prop::array::uniform3(-1.0..1.0), 0..4, -7.0..7.0_f32, prop::bool::weighted(0.1)),
                300,
            ),
        ) {
            let mut all = Entities::new();
            let model = all.add_model(&Model::creatures()[0]).unwrap();
            let walk = Playback::new(all.clips(model).unwrap().next().unwrap().1).starting_at(3.0);
            let ids = Vec::from_iter((0..20).map(|_| all.spawn(model, Transform::at([0.0; 3])).unwrap()));
            ids.iter().for_each(|&id| all.play(id, Some(walk.with_speed(2.0))).unwrap());
            for (which, step, stride, yaw, grows) in moves {
                let (former, seen) = (all.transform(ids[which]).unwrap(), all.groups.records.revision());
                let position = DVec3::from(former.position) + DVec3::from(step) * 10_f64.powi(stride - 2);
                let scale = former.scale * if grows { 1.5 } else { 1.0 };
                all.set_transform(ids[which], Transform::at(position.into()).with_yaw(yaw).with_scale(scale)).unwrap();

                let first = all.instances[ids[which].0].first_texel as usize;
                prop_assert!(all.groups.records.changes_since(seen).any(|run| run.contains(&first)));
                for (square, group) in all.groups.of(model) {
                    let [min, max] = group.bounds(square, 0.0);
                    for own in group.members.iter().map(|&key| &all.instances[key]) {
                        let texels = &all.groups.records.texels()[own.first_texel as usize..][..2];
                        prop_assert_eq!(texels, own.record(&all.library));
                        let position = DVec3::from(own.transform.position);
                        prop_assert!(position.clamp(min, max) == position && group.size >= own.transform.scale);
                        prop_assert_eq!(own.transform.cell(), (position + DVec3::Y * 0.5).floor().as_ivec3());
                    }
                }
            }
        }
    }
}
