//! The models, skins and clips that entities share.

use std::ops::Range;

use glam::UVec2;
use slotmap::SlotMap;

use super::{
    Clip, ClipId, Model, ModelId, ModelMesh, Playback, Revision, Sheet, SkinId,
    bake::bake,
    ids::{ModelKey, SkinKey},
    layout::{MAX_CLIP_TEXELS, PAUSED, Play, ROW, Texel, clock_word},
    skeleton::{Skeleton, Stretch},
};
use crate::{
    Error, Image, Result, SpriteId, Sprites,
    atlas::{Alpha, SpriteSource},
};

const PLAIN_SKIN: [u8; 4] = [170, 170, 170, 255];

pub(crate) struct SharedModel {
    /// With all clips so far, and without its skins, which are sprites.
    pub(super) description: Model,
    pub mesh: ModelMesh,
    pub(super) skeleton: Skeleton,
    /// By bone, over all clips.
    pub(super) stretches: Vec<Stretch>,
    /// In blocks: no clip takes a corner further from the origin.
    pub radius: f32,
    pub(super) skins: Vec<SkinId>,
    /// The first is the pose at rest.
    pub(super) clips: Vec<SharedClip>,
}

impl SharedModel {
    pub fn name(&self) -> &str {
        &self.skeleton.model_name
    }

    pub fn clip_bytes(&self) -> u64 {
        self.clips.iter().map(|clip| (clip.texels.len() * size_of::<Texel>()) as u64).sum()
    }
}

pub(super) struct SharedClip {
    pub name: String,
    seconds: f32,
    repeats: bool,
    texels: Range<u32>,
}

/// Of a clip at some speed.
pub(super) struct Timing {
    /// In whole milliseconds, as the shader has it.
    pub seconds: f64,
    pub repeats: bool,
}

pub(super) struct Skin {
    pub model: ModelId,
    pub sprite: SpriteId,
    pub wearers: u32,
}

pub(crate) struct Library {
    models: SlotMap<ModelKey, SharedModel>,
    skins: SlotMap<SkinKey, Skin>,
    pub sprites: Sprites,
    pub clips: Sheet,
    /// Advances when a model gains or loses a clip or a skin.
    pub revision: Revision,
}

impl Library {
    pub(super) fn new() -> Self {
        Self {
            models: SlotMap::default(),
            skins: SlotMap::default(),
            sprites: Sprites::default(),
            revision: Revision::default(),
            clips: Sheet::new(MAX_CLIP_TEXELS),
        }
    }

    pub fn models(&self) -> impl ExactSizeIterator<Item = (ModelId, &SharedModel)> {
        self.models.iter().map(|(key, model)| (ModelId(key), model))
    }

    pub fn model(&self, id: ModelId) -> Result<&SharedModel> {
        self.models.get(id.0).ok_or(Error::StaleId("model"))
    }

    pub fn has_translucent_skin(&self, model: &SharedModel) -> bool {
        self.sprites_of(model).any(|sprite| self.sprites.get(sprite).alpha == Alpha::Translucent)
    }

    /// One for each of its skins.
    pub fn sprites_of(&self, model: &SharedModel) -> impl Iterator<Item = SpriteId> {
        model.skins.iter().map(|&skin| self.sprite(skin))
    }

    /// What meshes, skins and clips take in main memory.
    pub fn ram_bytes(&self) -> u64 {
        let meshes = self.models.values().map(|SharedModel { mesh, .. }| {
            size_of_val(&mesh.vertices[..]) + size_of_val(&mesh.indices[..])
        });
        (meshes.sum::<usize>() + size_of_val(self.clips.texels())) as u64 + self.sprites.ram_bytes()
    }

    pub(super) fn skin(&mut self, id: SkinId) -> Result<&mut Skin> {
        self.skins.get_mut(id.0).ok_or(Error::StaleId("skin"))
    }

    pub(super) fn sprite(&self, skin: SkinId) -> SpriteId {
        self.skins[skin.0].sprite
    }

    /// With `None`, the pose at rest.
    pub(super) fn play(&self, model: ModelId, playback: Option<Playback>) -> Play {
        let clip = &self.models[model.0].clips
            [playback.map_or(0, |playback| playback.clip.index as usize)];
        let (start, speed) =
            playback.map_or((0.0, 1.0), |playback| (playback.start, playback.speed));
        let period = match speed {
            0.0 => PAUSED,
            1.0 => 0,
            _ => ((clip.seconds / speed * 1000.0).round() as u32).max(1),
        };
        Play { first_texel: clip.texels.start, start: clock_word(start), period }
    }

    pub(super) fn timing(&self, playback: Playback) -> Timing {
        let ClipId { model, index } = playback.clip;
        let SharedClip { seconds, repeats, .. } = self.models[model.0].clips[index as usize];
        let period = match self.play(model, Some(playback)).period {
            0 | PAUSED => clock_word(seconds.into()).max(1),
            own => own,
        };
        Timing { seconds: f64::from(period) / 1000.0, repeats }
    }

    pub(super) fn add_model(&mut self, model: &Model) -> Result<ModelId> {
        let skeleton = Skeleton::of(model)?;
        let id = ModelId(self.models.insert(SharedModel {
            description: Model { skins: Vec::new(), clips: Vec::new(), ..model.clone() },
            mesh: ModelMesh::of(model),
            stretches: vec![Stretch::NONE; skeleton.joints.len()],
            skeleton,
            radius: 0.0,
            skins: Vec::new(),
            clips: Vec::new(),
        }));
        let plain = model.skins.is_empty().then(|| Image::from_fn(UVec2::ONE, |_| PLAIN_SKIN));
        let mut fill = || {
            for clip in [&Clip::new("", 0.0)].into_iter().chain(&model.clips) {
                self.add_clip(id, clip)?;
            }
            model
                .skins
                .iter()
                .chain(&plain)
                .try_for_each(|image| self.add_skin(id, image.clone()).map(drop))
        };
        fill().map(|()| id).inspect_err(|_| self.remove_model(id))
    }

    pub(super) fn add_clip(&mut self, id: ModelId, clip: &Clip) -> Result<ClipId> {
        let baked = bake(clip, &self.model(id)?.skeleton)?;
        let texels = self.clips.allocate((baked.texels.len() as u32).next_multiple_of(ROW), ROW);
        let texels = texels
            .ok_or_else(|| Error::invalid("all clips together may take 16 MiB; release a model"))?;
        self.clips.write(texels.start, &baked.texels);

        let model = &mut self.models[id.0];
        model
            .stretches
            .iter_mut()
            .zip(baked.stretches)
            .for_each(|(most, own)| *most = most.max(own));
        model.radius = model.skeleton.radius(|bone| model.stretches[bone]);
        model.description.clips.extend((!model.clips.is_empty()).then(|| clip.clone()));
        model.clips.push(SharedClip {
            name: clip.name.clone(),
            seconds: clip.seconds,
            repeats: clip.repeats,
            texels,
        });
        self.revision.advance();
        Ok(ClipId { model: id, index: model.clips.len() as u32 - 1 })
    }

    pub(super) fn add_skin(&mut self, id: ModelId, image: Image) -> Result<SkinId> {
        let model = self.model(id)?;
        let (name, uvs) = (format!("a skin of {}", model.skeleton.model_name), model.mesh.uvs());
        let sprite = self.sprites.insert(&name, SpriteSource::still(image), &uvs)?;
        let skin = SkinId(self.skins.insert(Skin { model: id, sprite, wearers: 0 }));
        self.models[id.0].skins.push(skin);
        self.revision.advance();
        Ok(skin)
    }

    pub(super) fn remove_model(&mut self, id: ModelId) {
        let Some(model) = self.models.remove(id.0) else { return };
        model.clips.into_iter().for_each(|clip| self.clips.free(clip.texels));
        model.skins.into_iter().for_each(|skin| self.remove_skin(skin));
    }

    pub(super) fn remove_skin(&mut self, id: SkinId) {
        let Some(Skin { model, sprite, .. }) = self.skins.remove(id.0) else { return };
        if let Some(model) = self.models.get_mut(model.0) {
            model.skins.retain(|skin| *skin != id);
        }
        self.revision.advance();
        if !self.skins.values().any(|other| other.sprite == sprite) {
            self.sprites.remove(sprite);
        }
    }
}
