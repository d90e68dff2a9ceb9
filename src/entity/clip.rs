//! An animation as its maker describes it.

use std::{fmt, sync::Arc};

use glam::Vec3;

/// What a curve of a [`Clip`] does to its bone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// Degrees about X, Y and Z, added to those of the bone at rest.
    Rotation,
    /// A shift in the model's units, of up to 512.
    Position,
    /// A factor along each axis, about the pivot.
    Scale,
}

/// How a curve gets from one keyframe to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Easing {
    /// At an even pace.
    #[default]
    Linear,
    /// It holds its value, and then jumps.
    Step,
    /// Along a spline through the keyframes on both sides.
    CatmullRom,
}

/// A curve's value at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Keyframe {
    /// In seconds from the start of the clip.
    pub time: f32,
    /// In the channel's units.
    pub value: [f32; 3],
    /// How the curve goes on from here.
    pub easing: Easing,
}

impl Keyframe {
    /// A keyframe that is left at an even pace.
    pub fn new(time: f32, value: [f32; 3]) -> Self {
        Self { time, value, easing: Easing::Linear }
    }

    /// Sets how the curve goes on from here.
    #[must_use]
    pub fn eased(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }
}

#[derive(Clone)]
pub(crate) struct Curve {
    pub bone: String,
    pub channel: Channel,
    pub value_at: Arc<dyn Fn(f32) -> [f32; 3] + Send + Sync>,
}

/// A movement of a [`Model`](super::Model)'s bones. It is sampled once, when it is added, and all
/// entities that play it share the samples.
#[derive(Clone)]
pub struct Clip {
    pub(crate) name: String,
    /// The file to blame for it, if that is not the model's.
    pub(crate) file: Option<String>,
    pub(crate) seconds: f32,
    pub(crate) repeats: bool,
    pub(crate) curves: Vec<Curve>,
}

impl Clip {
    /// A clip that repeats every `seconds`, of at most an hour. With zero it is a pose.
    pub fn new(name: &str, seconds: f32) -> Self {
        Self { name: name.into(), file: None, seconds, repeats: true, curves: Vec::new() }
    }

    /// Has it play once, and stay at its end.
    #[must_use]
    pub fn once(mut self) -> Self {
        self.repeats = false;
        self
    }

    /// Moves a bone by any function of the time in seconds. A later curve for the same bone and
    /// channel replaces an earlier one.
    #[must_use]
    pub fn curve(
        mut self,
        bone: &str,
        channel: Channel,
        value_at: impl Fn(f32) -> [f32; 3] + Send + Sync + 'static,
    ) -> Self {
        self.curves.push(Curve { bone: bone.into(), channel, value_at: Arc::new(value_at) });
        self
    }

    /// Moves a bone through keyframes. It holds the first before they begin, and the last after.
    #[must_use]
    pub fn keyframes(
        self,
        bone: &str,
        channel: Channel,
        keyframes: impl IntoIterator<Item = Keyframe>,
    ) -> Self {
        let mut keyframes: Vec<Keyframe> = keyframes.into_iter().collect();
        keyframes.sort_by(|a, b| a.time.total_cmp(&b.time));
        match keyframes.is_empty() {
            true => self,
            false => self.curve(bone, channel, move |time| interpolate(&keyframes, time).into()),
        }
    }
}

impl Clip {
    pub(crate) fn curve_of(&self, bone: &str, channel: Channel) -> Option<&Curve> {
        self.curves.iter().rfind(|curve| curve.channel == channel && curve.bone == bone)
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Clip");
        fields.field("name", &self.name).field("seconds", &self.seconds).finish_non_exhaustive()
    }
}

/// `keyframes` are in order, and there is at least one.
fn interpolate(keyframes: &[Keyframe], time: f32) -> Vec3 {
    let next = keyframes.partition_point(|keyframe| keyframe.time <= time);
    let near = |step: isize| keyframes[next.saturating_add_signed(step).min(keyframes.len() - 1)];
    let around = [-2, -1, 0, 1].map(near);
    let [_, from, to, _] = around;
    let [a, b, c, d] = around.map(|keyframe| Vec3::from(keyframe.value));
    let share = (time - from.time) / (to.time - from.time);
    match from.easing {
        _ if next == 0 || next == keyframes.len() => b,
        Easing::Step => b,
        Easing::Linear => b.lerp(c, share),
        Easing::CatmullRom => catmull_rom([a, b, c, d], share),
    }
}

/// The point at `t`, from 0 to 1, between the two middle ones.
pub(crate) fn catmull_rom([a, b, c, d]: [Vec3; 4], t: f32) -> Vec3 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_easing_leaves_its_keyframe_in_its_own_way() {
        let at = |easing, time| {
            let keys = [(1.0, 0.0), (2.0, 8.0), (3.0, 16.0), (4.0, 8.0)];
            interpolate(&keys.map(|(time, x)| Keyframe::new(time, [x; 3]).eased(easing)), time).x
        };
        assert_eq!(
            [0.0, 1.0, 2.5, 4.0, 9.0].map(|time| at(Easing::Linear, time)),
            [0.0, 0.0, 12.0, 8.0, 8.0]
        );
        assert_eq!([2.99, 3.0].map(|time| at(Easing::Step, time)), [8.0, 16.0]);
        assert_eq!([2.0, 2.5, 3.0].map(|time| at(Easing::CatmullRom, time)), [8.0, 13.0, 16.0]);
    }
}
