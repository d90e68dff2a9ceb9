//! Where bones are: on the CPU, what the vertex shader works out.

use glam::{Affine3A, DVec3, Quat};

use super::{
    BoneId, Entities, EntityId, Playback, Transform,
    geometry::Pose,
    instance::{Instance, MAX_SCALE},
    layout::{self, clock_word},
    skeleton::{Joint, Skeleton},
};
use crate::Result;

impl Entities {
    /// Where a bone's pivot is in the world, and how the bone is turned and scaled, by the
    /// [clock](Self::set_clock) of the last frame. Of a scale that differs by axis, it has the largest.
    pub fn bone_transform(&self, entity: EntityId, bone: BoneId) -> Result<Transform> {
        let instance = self.owner(entity, bone)?;
        let (skeleton, bone) =
            (&self.library.model(instance.model)?.skeleton, usize::from(bone.index));
        let pose_of = |bone| self.pose(instance, skeleton, bone);
        let pivot =
            bone_matrix(skeleton, bone, pose_of).transform_point3(skeleton.joints[bone].pivot);
        let poses = skeleton.chain(bone).map(|(bone, _)| pose_of(bone));
        let (rotation, scale) = poses.fold((Quat::IDENTITY, 1.0), |(rotation, scale), pose| {
            (pose.rotation * rotation, scale * pose.scale.abs().max_element())
        });
        Ok(instance.transform.carrying(Transform {
            position: pivot.as_dvec3().into(),
            rotation: rotation.into(),
            scale,
        }))
    }

    /// Of one bone against its parent.
    pub(super) fn pose(&self, instance: &Instance, skeleton: &Skeleton, bone: usize) -> Pose {
        let (library, clock) = (&self.library, self.clock.unwrap_or_default());
        let sample = |playback: Option<Playback>| {
            layout::sample(
                library.clips.texels(),
                library.play(instance.model, playback),
                bone,
                clock_word(clock),
            )
        };
        let present = instance.timed_playback();
        let Some(extras) = &instance.extras else { return sample(present) };
        let fades = Vec::from_iter(extras.transition.shares(clock));
        let played = match extras.layer_over(bone, skeleton) {
            Some(layer) => sample(layer.timed()),
            None => {
                let clip =
                    |index: usize| sample(fades.get(index).map_or(present, |&(from, _)| from));
                (1..)
                    .zip(&fades)
                    .fold(clip(0), |pose, (next, &(_, share))| pose.towards(clip(next), share))
            }
        };
        extras.bones.get(&(bone as u8)).map_or(played, |posed| {
            let Pose { rotation, offset, scale } = posed.resolved();
            Pose {
                rotation: rotation * played.rotation,
                offset: offset + played.offset,
                scale: scale * played.scale,
            }
        })
    }
}

/// From the model's coordinates, in blocks, to where the bone has them.
pub(super) fn bone_matrix(
    skeleton: &Skeleton,
    bone: usize,
    pose_of: impl Fn(usize) -> Pose,
) -> Affine3A {
    skeleton.chain(bone).fold(Affine3A::IDENTITY, |below, (index, joint)| {
        joint_matrix(joint, pose_of(index)) * below
    })
}

/// What one bone's pose does, before its parent's.
pub(super) fn joint_matrix(joint: &Joint, Pose { rotation, offset, scale }: Pose) -> Affine3A {
    Affine3A::from_scale_rotation_translation(scale, rotation, joint.pivot + offset)
        * Affine3A::from_translation(-joint.pivot)
}

impl Transform {
    /// Where something is in the world that has the place `local` on this.
    pub(super) fn carrying(self, local: Self) -> Self {
        let rotation = Quat::from_array(self.rotation).normalize();
        let offset = rotation.as_dquat() * DVec3::from(local.position) * f64::from(self.scale);
        Self {
            position: (DVec3::from(self.position) + offset).into(),
            rotation: (rotation * Quat::from_array(local.rotation).normalize()).into(),
            scale: (self.scale * local.scale).min(MAX_SCALE),
        }
    }
}
