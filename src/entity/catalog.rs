//! The host's side of the models, skins and clips.

use super::{BoneId, Clip, ClipId, Entities, Model, ModelId, SkinId};
use crate::{Error, Image, Result};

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

    /// A model of that name, such as one that a save has brought back.
    pub fn model_named(&self, name: &str) -> Option<ModelId> {
        self.models().find(|(own, _)| *own == name).map(|(_, model)| model)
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

    /// A model's bones with their names, in the order that they were added.
    pub fn bones(&self, model: ModelId) -> Result<impl ExactSizeIterator<Item = (&str, BoneId)>> {
        let joints = self.library.model(model)?.skeleton.joints.iter().enumerate();
        Ok(joints.map(move |(index, joint)| (&*joint.name, BoneId { model, index: index as u8 })))
    }

    /// A model's bone of that name.
    pub fn bone(&self, model: ModelId, name: &str) -> Result<BoneId> {
        let skeleton = &self.library.model(model)?.skeleton;
        let index = skeleton.find(name).ok_or_else(|| skeleton.fault(name, "does not exist"))?;
        Ok(BoneId { model, index: index as u8 })
    }
}
