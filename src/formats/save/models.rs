//! The record of one model. Its structs are the format: a change to them is a new version.

use serde::{Deserialize, Serialize};

use crate::{
    Bone, Channel, Clip, Image, Keyframe, Model, Result,
    entity::{MAX_BONES, sampled_spans},
    formats::lists::AtMost,
};

const CHANNELS: [Channel; 3] = [Channel::Rotation, Channel::Position, Channel::Scale];

#[derive(Serialize, Deserialize)]
pub(super) struct ModelRecord {
    name: String,
    texture_size: [u32; 2],
    #[serde(with = "AtMost::<MAX_BONES>")]
    bones: Vec<BoneRecord>,
    /// Each one's size, and its RGBA.
    #[serde(with = "AtMost::<65_536>")]
    skins: Vec<([u32; 2], Vec<u8>)>,
    #[serde(with = "AtMost::<4096>")]
    clips: Vec<ClipRecord>,
}

#[derive(Serialize, Deserialize)]
struct BoneRecord {
    name: String,
    parent: Option<String>,
    pivot: [f32; 3],
    rotation: [f32; 3],
    quads: Vec<QuadRecord>,
}

#[derive(Serialize, Deserialize)]
struct QuadRecord {
    corners: [[f32; 3]; 4],
    uvs: [[f32; 2]; 4],
}

#[derive(Serialize, Deserialize)]
struct ClipRecord {
    name: String,
    seconds: f32,
    repeats: bool,
    /// A bone's name and its samples in each of [`CHANNELS`], evenly spread from start to end.
    #[serde(with = "AtMost::<MAX_BONES>")]
    bones: Vec<(String, [Vec<[f32; 3]>; 3])>,
}

impl ModelRecord {
    pub fn of(model: &Model) -> Self {
        let bone = |bone: &Bone| BoneRecord {
            name: bone.name.clone(),
            parent: bone.parent.clone(),
            pivot: bone.pivot.into(),
            rotation: bone.rotation.into(),
            quads: Vec::from_iter(bone.quads.iter().map(|quad| QuadRecord {
                corners: quad.corners.map(Into::into),
                uvs: quad.uvs.map(Into::into),
            })),
        };
        Self {
            name: model.name.clone(),
            texture_size: model.texture_size.as_uvec2().into(),
            bones: model.bones.iter().map(bone).collect(),
            skins: model.skins.iter().map(|skin| (skin.size(), skin.rgba().into())).collect(),
            clips: model.clips.iter().map(|clip| ClipRecord::of(clip, &model.bones)).collect(),
        }
    }

    pub fn model(self) -> Result<Model> {
        let bones =
            self.bones.into_iter().map(|BoneRecord { name, parent, pivot, rotation, quads }| {
                let bone = Bone { parent, ..Bone::new(&name).pivot(pivot).rotation(rotation) };
                quads.into_iter().fold(bone, |bone, quad| bone.quad(quad.corners, quad.uvs))
            });
        let model = bones.fold(Model::new(&self.name, self.texture_size), Model::bone);
        let model = self.clips.into_iter().map(ClipRecord::clip).fold(model, Model::clip);
        self.skins
            .iter()
            .try_fold(model, |model, (size, rgba)| Ok(model.skin(Image::new(*size, rgba)?)))
    }
}

impl ClipRecord {
    /// Samples each curve at just the times that baking asks for, so it bakes to the same again.
    fn of(clip: &Clip, bones: &[Bone]) -> Self {
        let steps = 2 * sampled_spans(clip.seconds);
        let samples = |bone: &Bone, channel| {
            let Some(curve) = clip.curve_of(&bone.name, channel) else { return Vec::new() };
            let mut samples = Vec::from_iter(
                (0..=steps).map(|step| (curve.value_at)(time(clip.seconds, step, steps))),
            );
            if samples.iter().all(|sample| *sample == samples[0]) {
                samples.truncate(1);
            }
            samples
        };
        let bones = bones
            .iter()
            .map(|bone| (bone.name.clone(), CHANNELS.map(|channel| samples(bone, channel))));
        let bones = bones.filter(|(_, curves)| curves.iter().any(|samples| !samples.is_empty()));
        Self {
            name: clip.name.clone(),
            seconds: clip.seconds,
            repeats: clip.repeats,
            bones: bones.collect(),
        }
    }

    fn clip(self) -> Clip {
        let mut clip = Clip { repeats: self.repeats, ..Clip::new(&self.name, self.seconds) };
        for (bone, curves) in self.bones {
            for (channel, samples) in CHANNELS.into_iter().zip(curves) {
                let steps = samples.len().max(2) - 1;
                let keyframe =
                    |(step, value)| Keyframe::new(time(self.seconds, step, steps), value);
                clip =
                    clip.keyframes(&bone, channel, samples.into_iter().enumerate().map(keyframe));
            }
        }
        clip
    }
}

fn time(seconds: f32, step: usize, steps: usize) -> f32 {
    seconds * step as f32 / steps as f32
}
