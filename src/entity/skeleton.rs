//! A model's bones, checked and linked.

use std::fmt::Display;

use glam::Vec3;

use super::{
    Model,
    geometry::{UNITS_A_BLOCK, enclose, euler},
};
use crate::{Error, Result};

/// A bone's number fits a byte, and one value is left to mean no parent.
pub(crate) const MAX_BONES: usize = 255;

/// In the order that the model gave them. Lengths are in blocks.
#[derive(Debug)]
pub(super) struct Skeleton {
    pub model_name: String,
    pub joints: Vec<Joint>,
}

#[derive(Debug)]
pub(super) struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub pivot: Vec3,
    pub rest_degrees: Vec3,
    /// How far its own corners are from its pivot.
    reach: f32,
}

/// The most that a bone is ever shifted and scaled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub offset: f32,
    pub scale: f32,
}

impl Stretch {
    pub const NONE: Self = Self { offset: 0.0, scale: 1.0 };

    pub fn max(self, other: Self) -> Self {
        Self { offset: self.offset.max(other.offset), scale: self.scale.max(other.scale) }
    }
}

impl Skeleton {
    pub fn of(model: &Model) -> Result<Self> {
        let mut skeleton = Self { model_name: model.name.clone(), joints: Vec::new() };
        if let Some(bone) = model.bones.get(MAX_BONES) {
            return Err(skeleton.fault(
                &bone.name,
                format_args!("is one more than the {MAX_BONES} that a model may have"),
            ));
        }
        for bone in &model.bones {
            let find = |name: &String| {
                let found = model.bones.iter().position(|other| other.name == *name);
                found.ok_or_else(|| {
                    skeleton.fault(
                        &bone.name,
                        format_args!("has the parent `{name}`, which does not exist"),
                    )
                })
            };
            let parent = bone.parent.as_ref().map(find).transpose()?;
            if skeleton.find(&bone.name).is_some() {
                return Err(skeleton.fault(&bone.name, "is defined twice"));
            }
            let uvs = bone.quads.iter().flat_map(|quad| quad.uvs).map(|uv| uv.extend(0.0));
            if !bone
                .corners()
                .chain(uvs)
                .chain([bone.pivot, bone.rotation])
                .all(|point| point.length().is_finite())
            {
                return Err(skeleton.fault(&bone.name, "has a number that is not finite"));
            }
            let pivot = bone.pivot / UNITS_A_BLOCK;
            let reach = bone.corners().map(|corner| corner.distance(pivot)).fold(0.0, f32::max);
            let name = bone.name.clone();
            skeleton.joints.push(Joint { name, parent, pivot, rest_degrees: bone.rotation, reach });
        }
        let in_cycle =
            (0..skeleton.joints.len()).find_map(|bone| skeleton.chain(bone).nth(MAX_BONES));
        match in_cycle {
            Some((_, joint)) => Err(skeleton.fault(&joint.name, "is its own ancestor")),
            None => Ok(skeleton),
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| joint.name == name)
    }

    pub fn fault(&self, bone: &str, problem: impl Display) -> Error {
        Error::invalid(format!("{}: the bone `{bone}` {problem}", self.model_name))
    }

    /// Where a point of `bone` is when nothing moves it.
    pub fn at_rest(&self, bone: usize, point: Vec3) -> Vec3 {
        self.chain(bone).fold(point, |point, (_, joint)| {
            joint.pivot + euler(joint.rest_degrees) * (point - joint.pivot)
        })
    }

    /// How far from the origin any corner can get, however the bones turn.
    pub fn radius(&self, stretch: impl Fn(usize) -> Stretch) -> f32 {
        let farthest = |bone: usize| {
            self.chain(bone).fold(self.joints[bone].reach, |reach, (index, joint)| {
                let anchor = joint.parent.map_or(Vec3::ZERO, |parent| self.joints[parent].pivot);
                reach * stretch(index).scale + stretch(index).offset + joint.pivot.distance(anchor)
            })
        };
        (0..self.joints.len()).map(farthest).fold(f32::EPSILON, f32::max)
    }

    /// `bone` and then its ancestors.
    pub fn chain(&self, bone: usize) -> impl Iterator<Item = (usize, &Joint)> {
        std::iter::successors(Some(bone), |&bone| self.joints[bone].parent)
            .map(|bone| (bone, &self.joints[bone]))
    }
}

impl Model {
    /// The lowest and highest corner of the model at rest, in blocks.
    ///
    /// # Errors
    /// As [`Entities::add_model`](super::Entities::add_model), if the bones form no skeleton.
    pub fn bounds(&self) -> Result<[[f32; 3]; 2]> {
        let skeleton = Skeleton::of(self)?;
        let corners = self.bones.iter().enumerate().flat_map(|(index, bone)| {
            let skeleton = &skeleton;
            bone.corners().map(move |corner| skeleton.at_rest(index, corner))
        });
        Ok(enclose(corners).unwrap_or_default().map(Into::into))
    }
}
