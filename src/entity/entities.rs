//! The host's side of a world's entities.

use std::fmt;

use glam::{IVec2, IVec3};
use rustc_hash::FxHashSet;
use slotmap::SlotMap;

use super::{
    BoneId, BonePose, Clip, ClipId, EntityId, GROUP_SIZE, Model, ModelId, Playback, SkinId,
    Transform,
    animation::Transition,
    groups::{self, Groups},
    ids::belongs,
    instance::{EntityKey, Extras, Instance, NO_TINT, PosedBone},
    layout::{RECORD_TEXELS, Texel},
    library::Library,
};
use crate::{Error, Image, Result};

/// The things in a world that move, and the models that they share. [`Model`] has an example.
///
/// An entity takes 32 bytes of video memory, and uploads nothing while it only plays a clip. A
/// posed or hidden bone, a fade, and a tint or speed each take 16 more while they are in use.
///
/// A call that fails changes nothing. Each fails with [`Error::StaleId`] for an id whose thing is
/// gone, and refuses numbers that are out of range and parts of another model.
pub struct Entities {
    pub(crate) library: Library,
    pub(crate) groups: Groups,
    pub(super) instances: SlotMap<EntityKey, Instance>,
    unlit: Vec<EntityKey>,
    fading: FxHashSet<EntityKey>,
    extra_texels: usize,
    /// That of the last frame.
    clock: Option<f64>,
}

/// Models, skins and clips.
impl Entities {
    /// Stores a model with its skins, and bakes its clips.
    ///
    /// # Errors
    /// If a parent is missing, bones form a cycle or are too many, or a number is out of range. The
    /// message names the model and the bone.
    pub fn add_model(&mut self, model: &Model) -> Result<ModelId> {
        self.library.add_model(model)
    }

    /// Frees a model that no entity uses, with its skins and clips.
    pub fn release_model(&mut self, model: ModelId) -> Result<()> {
        self.library.model(model)?;
        if self.groups.of(model).next().is_some() {
            return Err(Error::invalid("that model is in use; remove its entities first"));
        }
        self.library.remove_model(model);
        Ok(())
    }

    /// Adds a skin, of which only the texels that the model shows are kept.
    pub fn add_skin(&mut self, model: ModelId, image: Image) -> Result<SkinId> {
        self.library.add_skin(model, image)
    }

    /// Frees a skin that no entity wears, unless it is its model's last.
    pub fn release_skin(&mut self, skin: SkinId) -> Result<()> {
        let (model, wearers) = self.library.skin(skin).map(|skin| (skin.model, skin.wearers))?;
        if wearers > 0 || self.skins(model)?.len() == 1 {
            return Err(Error::invalid("that skin is in use, or its model's last"));
        }
        self.library.remove_skin(skin);
        Ok(())
    }

    /// Bakes another clip for a model.
    pub fn add_clip(&mut self, model: ModelId, clip: &Clip) -> Result<ClipId> {
        self.library.add_clip(model, clip)
    }

    /// Every model with its name, in no set order.
    pub fn models(&self) -> impl Iterator<Item = (&str, ModelId)> {
        self.library.models().map(|(id, model)| (model.name(), id))
    }

    /// A model's skins, in the order that they were added. There is at least one.
    pub fn skins(&self, model: ModelId) -> Result<&[SkinId]> {
        Ok(&self.library.model(model)?.skins)
    }

    /// A model's clips with their names, in the order that they were added.
    pub fn clips(&self, model: ModelId) -> Result<impl ExactSizeIterator<Item = (&str, ClipId)>> {
        let clips = self.library.model(model)?.clips.iter().enumerate().skip(1);
        Ok(clips.map(move |(index, clip)| (&*clip.name, ClipId { model, index: index as u32 })))
    }

    /// A model's clip of that name.
    pub fn clip(&self, model: ModelId, name: &str) -> Result<ClipId> {
        let found = self.clips(model)?.find(|(own, _)| *own == name).map(|(_, clip)| clip);
        let model_name = &self.library.model(model)?.skeleton.model_name;
        found.ok_or_else(|| {
            Error::invalid(format!("{model_name}: the clip `{name}` does not exist"))
        })
    }

    /// A model's bone of that name.
    pub fn bone(&self, model: ModelId, name: &str) -> Result<BoneId> {
        let skeleton = &self.library.model(model)?.skeleton;
        let index = skeleton.find(name).ok_or_else(|| skeleton.fault(name, "does not exist"))?;
        Ok(BoneId { model, index: index as u8 })
    }
}

/// Entities.
impl Entities {
    /// Adds an entity at rest, in its model's first skin.
    pub fn spawn(&mut self, model: ModelId, transform: Transform) -> Result<EntityId> {
        transform.check()?;
        let skin = self.skins(model)?[0];
        let key = self.instances.try_insert_with_key(|key| {
            let (place, first_texel) =
                self.groups.join(groups::key_of(model, transform.position), key)?;
            Ok(Instance {
                model,
                skin,
                transform,
                playback: None,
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

    /// Removes an entity.
    pub fn remove(&mut self, entity: EntityId) -> Result<()> {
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

    /// Where an entity is.
    pub fn transform(&self, entity: EntityId) -> Result<Transform> {
        Ok(self.get(entity)?.transform)
    }

    /// Moves, turns and scales an entity.
    pub fn set_transform(&mut self, entity: EntityId, transform: Transform) -> Result<()> {
        transform.check()?;
        let Instance { model, transform: former, .. } = *self.get(entity)?;
        let group = groups::key_of(model, transform.position);
        if group != groups::key_of(model, former.position) {
            let joined = self.groups.join(group, entity.0)?;
            self.leave_group(entity.0);
            let instance = &mut self.instances[entity.0];
            (instance.place, instance.first_texel) = joined;
        }
        self.instances[entity.0].transform = transform;
        if transform.cell() != former.cell() {
            self.ask_for_light(entity.0);
        }
        self.write(entity.0);
        Ok(())
    }

    /// Dresses an entity in another skin of its model.
    pub fn set_skin(&mut self, entity: EntityId, skin: SkinId) -> Result<()> {
        let Instance { model, skin: former, .. } = *self.get(entity)?;
        belongs("skin", self.library.skin(skin)?.model == model)?;
        self.library.skin(skin)?.wearers += 1;
        self.library.skin(former)?.wearers -= 1;
        self.instances[entity.0].skin = skin;
        self.write(entity.0);
        Ok(())
    }

    /// Plays a clip at once, or with `None` puts the entity at rest. If only the speed differs from
    /// what it plays, the clip goes on from where it was in the last frame.
    pub fn play(&mut self, entity: EntityId, playback: Option<Playback>) -> Result<()> {
        let model = self.get(entity)?.model;
        playback.map_or(Ok(()), |playback| playback.check(model, &self.library))?;
        let clock = self.clock;
        self.restyle(entity, |playing, extras, library| {
            extras.transition.cut([std::mem::replace(playing, playback), playback], clock, library);
        })
    }

    /// Blends from what shows now to another clip, over up to an hour of `seconds`.
    ///
    /// The fade begins at the playback's start if it was [given one](Playback::starting_at). Otherwise
    /// it begins with the next frame, and so does a clip that plays once. A fade that interrupts
    /// another goes on from their blend, eight deep. A change of speed alone is as in [`play`](Self::play).
    /// So a host may ask for the same in every frame, and gives a new start to play a clip again.
    pub fn fade_to(&mut self, entity: EntityId, playback: Playback, seconds: f32) -> Result<()> {
        playback.check(self.get(entity)?.model, &self.library)?;
        if !(0.0..=3600.0).contains(&seconds) {
            return Err(Error::invalid("a fade lasts from 0 to 3,600 seconds"));
        }
        let clock = self.clock;
        self.restyle(entity, |playing, extras, library| {
            extras.transition.fade((playing.replace(playback), playback, seconds), clock, library);
        })?;
        self.fading.insert(entity.0);
        Ok(())
    }

    /// Poses a bone on top of what the entity plays. The default pose ends that.
    pub fn pose_bone(&mut self, entity: EntityId, bone: BoneId, pose: BonePose) -> Result<()> {
        pose.check()?;
        self.change_bone(entity, bone, |bone| bone.pose = pose)
    }

    /// Hides or shows a bone with its children.
    pub fn set_bone_hidden(
        &mut self,
        entity: EntityId,
        bone: BoneId,
        is_hidden: bool,
    ) -> Result<()> {
        self.change_bone(entity, bone, |bone| bone.is_hidden = is_hidden)
    }

    /// Multiplies an entity's skin by an sRGB colour. White ends that.
    pub fn set_tint(&mut self, entity: EntityId, tint: [u8; 3]) -> Result<()> {
        self.restyle(entity, |_, extras, _| extras.tint = (tint != NO_TINT).then_some(tint))
    }
}

impl Entities {
    pub(crate) fn new() -> Self {
        Self {
            library: Library::new(),
            groups: Groups::new(),
            instances: SlotMap::default(),
            unlit: Vec::new(),
            fading: FxHashSet::default(),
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
    pub(crate) fn outdate_light(&mut self, block: IVec2) {
        let square = block.div_euclid(IVec2::splat(GROUP_SIZE)).into();
        let members =
            self.library.models().flat_map(|(model, _)| self.groups.members((model, square)));
        members.copied().collect::<Vec<_>>().into_iter().for_each(|key| self.ask_for_light(key));
    }

    /// Begins and ends fades at `clock`.
    pub(crate) fn advance_fades(&mut self, clock: f64) {
        self.clock = Some(clock);
        let mut due = Vec::new();
        self.fading.retain(|&key| {
            let extras = self.instances.get(key).and_then(|instance| instance.extras.as_ref());
            let transition = extras.map(|extras| &extras.transition);
            due.extend(transition.filter(|own| own.is_due(clock)).map(|_| EntityId(key)));
            transition.is_some_and(Transition::is_fading)
        });
        for entity in due {
            // It fails only for want of room, and is then due again in the next frame.
            let _ = self.restyle(entity, |playback, extras, library| {
                extras.transition.advance(*playback, clock, library);
            });
        }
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

    fn get(&self, entity: EntityId) -> Result<&Instance> {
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
        if let Some(heir) = self.groups.leave(groups::key_of(model, transform.position), place) {
            let instance = &mut self.instances[heir];
            (instance.place, instance.first_texel) = (place, first_texel);
            self.write(heir);
        }
    }

    fn change_bone(
        &mut self,
        entity: EntityId,
        bone: BoneId,
        change: impl FnOnce(&mut PosedBone),
    ) -> Result<()> {
        let model = self.get(entity)?.model;
        let exists = usize::from(bone.index) < self.library.model(model)?.skeleton.joints.len();
        belongs("bone", bone.model == model && exists)?;
        self.restyle(entity, |_, extras, _| {
            change(extras.bones.entry(bone.index).or_default());
            extras.bones.retain(|_, bone| *bone != PosedBone::default());
        })
    }

    /// Changes what the entity's extra texels depend on, and finds those a place.
    fn restyle(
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
        (instance.playback, instance.extras) =
            (playback, (extras != Extras::default()).then(|| extras.into()));
        self.write(entity.0);
        Ok(())
    }

    fn write(&mut self, key: EntityKey) {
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
