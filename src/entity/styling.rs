//! What an entity wears and plays: setting it, and reading it back.

use super::{
    BoneId, BonePose, Entities, EntityId, Playback, SkinId,
    animation::{Flash, Layer, Transition},
    ids::belongs,
    instance::{Extras, Instance, NO_TINT, PosedBone},
    layout::MAX_FLASH_SECONDS,
};
use crate::{Error, Result};

/// Looks and animation.
impl Entities {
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
        })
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

    /// Covers an entity in an sRGB colour that glows, and fades over up to 60 `seconds` from the next frame.
    pub fn flash(&mut self, entity: EntityId, color: [u8; 3], seconds: f32) -> Result<()> {
        if !(0.0..=MAX_FLASH_SECONDS).contains(&seconds) {
            return Err(Error::invalid("a flash lasts from 0 to 60 seconds"));
        }
        self.restyle(entity, |_, extras, _| {
            extras.flash = Some(Flash { color, begin: None, seconds })
        })
    }

    /// Has a bone and its children play a clip of their own, as an arm waves while the rest walks.
    /// `None` ends that. The nearest layer above a bone wins, and it is timed as in [`play`](Self::play).
    pub fn play_layer(
        &mut self,
        entity: EntityId,
        bone: BoneId,
        playback: Option<Playback>,
    ) -> Result<()> {
        let (model, clock) = (self.owner(entity, bone)?.model, self.clock);
        playback.map_or(Ok(()), |playback| playback.check(model, &self.library))?;
        self.restyle(entity, |_, extras, library| {
            let (former, transition) =
                extras.layers.remove(&bone.index).map(|own| (own.playback, own.transition)).unzip();
            let mut transition: Transition = transition.unwrap_or_default();
            transition.cut([former, playback], clock, library);
            extras
                .layers
                .extend(playback.map(|playback| (bone.index, Layer { playback, transition })));
        })
    }

    fn change_bone(
        &mut self,
        entity: EntityId,
        bone: BoneId,
        change: impl FnOnce(&mut PosedBone),
    ) -> Result<()> {
        self.owner(entity, bone)?;
        self.restyle(entity, |_, extras, _| {
            change(extras.bones.entry(bone.index).or_default());
            extras.bones.retain(|_, bone| *bone != PosedBone::default());
        })
    }
}

/// What was set.
impl Entities {
    /// The skin that an entity wears.
    pub fn skin(&self, entity: EntityId) -> Result<SkinId> {
        Ok(self.get(entity)?.skin)
    }

    /// What it was last given to play or to fade to.
    pub fn playback(&self, entity: EntityId) -> Result<Option<Playback>> {
        Ok(self.get(entity)?.playback)
    }

    /// How far it is into that clip by the [clock](Self::set_clock), in the clip's own seconds.
    pub fn clip_time(&self, entity: EntityId) -> Result<Option<f32>> {
        Ok(self.get(entity)?.timed_playback().map(|playback| {
            let timing = self.library.timing(playback);
            let laps =
                (playback.time(self.clock.unwrap_or_default()) - playback.start) / timing.seconds;
            let progress = if timing.repeats { laps.rem_euclid(1.0) } else { laps.clamp(0.0, 1.0) };
            (progress * self.library.timing(playback.with_speed(1.0)).seconds) as f32
        }))
    }

    /// Whether it is still fading to that.
    pub fn is_fading(&self, entity: EntityId) -> Result<bool> {
        Ok(self.extras(entity)?.is_some_and(|extras| extras.transition.is_fading()))
    }

    /// The layer that starts at a bone.
    pub fn layer(&self, entity: EntityId, bone: BoneId) -> Result<Option<Playback>> {
        let extras = self.owner(entity, bone)?.extras.as_ref();
        Ok(extras.and_then(|extras| extras.layers.get(&bone.index)).map(|layer| layer.playback))
    }

    /// Its tint; white if it has none.
    pub fn tint(&self, entity: EntityId) -> Result<[u8; 3]> {
        Ok(self.extras(entity)?.and_then(|extras| extras.tint).unwrap_or(NO_TINT))
    }

    /// The colour of its flash, until that is over.
    pub fn flash_color(&self, entity: EntityId) -> Result<Option<[u8; 3]>> {
        Ok(self.extras(entity)?.and_then(|extras| extras.flash).map(|flash| flash.color))
    }

    /// The pose that a bone was given.
    pub fn bone_pose(&self, entity: EntityId, bone: BoneId) -> Result<BonePose> {
        Ok(self.posed_bone(entity, bone)?.pose)
    }

    /// Whether that very bone was hidden.
    pub fn is_bone_hidden(&self, entity: EntityId, bone: BoneId) -> Result<bool> {
        Ok(self.posed_bone(entity, bone)?.is_hidden)
    }

    fn extras(&self, entity: EntityId) -> Result<Option<&Extras>> {
        Ok(self.get(entity)?.extras.as_deref())
    }

    fn posed_bone(&self, entity: EntityId, bone: BoneId) -> Result<PosedBone> {
        let extras = self.owner(entity, bone)?.extras.as_ref();
        Ok(extras.and_then(|extras| extras.bones.get(&bone.index)).copied().unwrap_or_default())
    }
}
