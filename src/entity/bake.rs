//! Samples a clip into keys, for each bone as few as still follow its curves.

use glam::Vec3;

use super::{
    Channel, Clip,
    geometry::{Pose, UNITS_A_BLOCK, euler},
    layout::{self, MAX_OFFSET, MAX_TEXELS_A_CLIP, Texel},
    skeleton::{Joint, Skeleton, Stretch},
};
use crate::{Error, Result};

const MAX_SECONDS: f32 = 3600.0;
const SAMPLES_A_SECOND: f32 = 60.0;
const MAX_SPANS: usize = 4096;
/// How far the keys may stray from a sample: a quarter of a degree, or a thirtieth of a texel.
const TOLERANCE: f32 = 0.002;
/// A change between two samples that is smaller than this is never taken for a jump.
const LEAST_JUMP: f32 = 0.02;

pub(super) struct BakedClip {
    pub texels: Vec<Texel>,
    /// By bone.
    pub stretches: Vec<Stretch>,
}

#[derive(Clone, Copy)]
struct Key {
    pose: Pose,
    /// Whether a jump comes before the next key, so that the two must not be blended.
    holds: bool,
}

impl Key {
    fn towards(self, next: Self, share: f32) -> Pose {
        self.pose.towards(next.pose, if self.holds { 0.0 } else { share })
    }
}

pub(super) fn bake(clip: &Clip, skeleton: &Skeleton) -> Result<BakedClip> {
    let file = clip.file.as_ref().unwrap_or(&skeleton.model_name);
    let refuse =
        |problem: &str| Error::invalid(format!("{file}: the clip `{}` {problem}", clip.name));
    if !(0.0..=MAX_SECONDS).contains(&clip.seconds) {
        return Err(refuse("must last from 0 to 3,600 seconds"));
    }
    if let Some(curve) = clip.curves.iter().find(|curve| skeleton.find(&curve.bone).is_none()) {
        return Err(
            skeleton.fault(&curve.bone, format_args!("of the clip `{}` does not exist", clip.name))
        );
    }
    let mut texels = vec![layout::clip(clip.seconds, clip.repeats); 1 + skeleton.joints.len()];
    let mut stretches = Vec::new();
    for (bone, joint) in skeleton.joints.iter().enumerate() {
        let keys = thinned(&samples(clip, joint).ok_or_else(|| {
            Error::invalid(format!(
                "{file}: the bone `{}` goes over {MAX_OFFSET} blocks away, or is not finite, in the clip `{}`",
                joint.name, clip.name
            ))
        })?);
        let has_scales = keys.iter().any(|key| key.pose.scale != Vec3::ONE);
        texels[1 + bone] =
            layout::joint(joint.pivot, joint.parent, texels.len(), keys.len(), has_scales);
        for Key { pose, holds } in &keys {
            let key = layout::key(pose.rotation, 1.0, pose.offset, 0);
            texels.push(if *holds { layout::flagged(key) } else { key });
            texels.extend(has_scales.then(|| layout::floats(pose.scale)));
        }
        if texels.len() > MAX_TEXELS_A_CLIP {
            return Err(refuse("takes over 8 MiB; shorten it"));
        }
        let stretch = |key: &Key| Stretch {
            offset: key.pose.offset.length(),
            scale: key.pose.scale.abs().max_element(),
        };
        stretches.push(keys.iter().map(stretch).fold(Stretch::NONE, Stretch::max));
    }
    Ok(BakedClip { texels, stretches })
}

/// A curve is sampled at the ends and the middle of each of this many spans.
pub(crate) fn sampled_spans(seconds: f32) -> usize {
    ((seconds * SAMPLES_A_SECOND) as usize).clamp(1, MAX_SPANS).next_power_of_two()
}

/// One, or one more than a power of two. `None` if a value cannot be stored.
fn samples(clip: &Clip, joint: &Joint) -> Option<Vec<Key>> {
    let curves = [Channel::Rotation, Channel::Position, Channel::Scale]
        .map(|channel| clip.curve_of(&joint.name, channel));
    let spans = if curves.iter().any(Option::is_some) { sampled_spans(clip.seconds) } else { 0 };
    let at = |span: f32| {
        let time = clip.seconds * span / spans.max(1) as f32;
        let [degrees, units, scale] =
            curves.map(|curve| curve.map(|curve| Vec3::from((curve.value_at)(time))));
        let pose = Pose {
            rotation: euler(joint.rest_degrees + degrees.unwrap_or_default()),
            offset: units.unwrap_or_default() / UNITS_A_BLOCK,
            scale: scale.unwrap_or(Vec3::ONE),
        };
        let is_near = pose.offset.abs().cmple(Vec3::splat(MAX_OFFSET)).all();
        (pose.rotation.is_finite() && pose.scale.is_finite() && is_near)
            .then_some(Key { pose, holds: false })
    };
    let mut keys = (0..=spans).map(|span| at(span as f32)).collect::<Option<Vec<Key>>>()?;
    for span in 0..spans {
        // Halfway, a steady curve has made about half of its change, and one that jumps none or all.
        let (from, middle, to) =
            (keys[span].pose, at(span as f32 + 0.5)?.pose, keys[span + 1].pose);
        let change = from.distance(to);
        keys[span].holds =
            change > LEAST_JUMP && middle.distance(from).min(middle.distance(to)) < change * 0.1;
    }
    Some(keys)
}

/// Every n-th sample, for the largest power of two that loses nothing.
fn thinned(samples: &[Key]) -> Vec<Key> {
    if samples.iter().all(|sample| sample.pose.distance(samples[0].pose) < TOLERANCE / 8.0) {
        return vec![samples[0]];
    }
    let suffices = |step: &usize| {
        samples.iter().enumerate().take(samples.len() - 1).all(|(index, sample)| {
            let first = index / step * step;
            let share = (index - first) as f32 / *step as f32;
            samples[first].towards(samples[first + step], share).distance(sample.pose) < TOLERANCE
        })
    };
    let steps = (1..=(samples.len() - 1).ilog2()).map(|log| 1 << log);
    samples.iter().copied().step_by(steps.take_while(suffices).last().unwrap_or(1)).collect()
}
