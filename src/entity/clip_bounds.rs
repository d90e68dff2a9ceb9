//! The room that a clip's motion takes.

use glam::{Affine3A, BVec3, Mat3A, Vec3};

use super::{
    ClipId, Entities, Playback,
    bake::sampled_spans,
    geometry::enclose,
    layout::{self, clock_word},
    library::SharedModel,
    posing::joint_matrix,
};
use crate::Result;

impl Entities {
    /// The lowest and highest corner of a box that holds the model throughout `clip`, in blocks from
    /// its origin. `None` if nothing of it ever shows. It poses every key, so keep the result.
    ///
    /// ```
    /// # use voxlean::*;
    /// let lift = [Keyframe::new(0.0, [0.0; 3]), Keyframe::new(1.0, [0.0, 32.0, 0.0])];
    /// let model = Model::new("crate", [16, 16])
    ///     .bone(Bone::new("box").cuboid(Cuboid::new([0.0; 3], [16.0; 3])))
    ///     .clip(Clip::new("lift", 1.0).keyframes("box", Channel::Position, lift));
    /// let mut world = World::empty(Blocks::new());
    /// let entities = world.entities_mut();
    /// let model = entities.add_model(&model)?;
    /// let [_, [_, top, _]] = entities.clip_bounds(entities.clip(model, "lift")?)?.unwrap();
    /// assert!((top - 3.0).abs() < 0.01);
    /// # Result::<()>::Ok(())
    /// ```
    ///
    /// # Errors
    /// If the clip's model is not one of these.
    pub fn clip_bounds(&self, clip: ClipId) -> Result<Option<[[f32; 3]; 2]>> {
        let (library, playback) = (&self.library, Playback::new(clip));
        playback.check(clip.model, library)?;
        let SharedModel { skeleton, description, .. } = library.model(clip.model)?;
        let boxes = Vec::from_iter(description.bones.iter().map(|bone| enclose(bone.corners())));
        let mut parents_first = Vec::from_iter(0..boxes.len());
        parents_first.sort_by_cached_key(|&bone| skeleton.chain(bone).count());

        let (play, timing) = (library.play(clip.model, Some(playback)), library.timing(playback));
        let spans = sampled_spans(timing.seconds as f32);
        // At its very end, a clip that repeats is back at its beginning.
        let last = clock_word(timing.seconds) - u32::from(timing.repeats);
        let (mut matrices, mut bounds) = (vec![Affine3A::IDENTITY; boxes.len()], None);
        for span in 0..=spans {
            let clock = clock_word(timing.seconds * span as f64 / spans as f64).min(last);
            for &bone in &parents_first {
                let joint = &skeleton.joints[bone];
                let pose = layout::sample(library.clips.texels(), play, bone, clock);
                let parent = joint.parent.map_or(Affine3A::IDENTITY, |parent| matrices[parent]);
                matrices[bone] = parent * joint_matrix(joint, pose);
            }
            // Clips hide a bone by scaling it to nothing.
            let shown = matrices.iter().zip(&boxes).filter(|(at, _)| at.matrix3 != Mat3A::ZERO);
            let posed = shown.flat_map(|(matrix, own)| {
                own.iter().flat_map(corners).map(|corner| matrix.transform_point3(corner))
            });
            let posed = posed.filter(|corner| corner.is_finite());
            bounds = enclose(posed.chain(bounds.into_iter().flatten()));
        }
        Ok(bounds.map(|ends| ends.map(Into::into)))
    }
}

fn corners(&[min, max]: &[Vec3; 2]) -> [Vec3; 8] {
    std::array::from_fn(|at| {
        Vec3::select(BVec3::new(at & 1 != 0, at & 2 != 0, at & 4 != 0), max, min)
    })
}
