//! The keyframes of one channel of one bone.

use glam::Vec3;
use serde_json_lenient::Value;

use super::{
    easing::Ease,
    molang::{Expression, Scope},
};
use crate::entity::catmull_rom;

/// In order of time. There is at least one.
pub(super) struct Track(Vec<Key>);

struct Key {
    time: f32,
    /// The value on arriving.
    pre: [Expression; 3],
    /// The value on leaving.
    post: [Expression; 3],
    blend: Blend,
}

#[derive(Clone, Copy)]
enum Blend {
    Linear,
    /// Holds until the next keyframe.
    Hold,
    /// Shapes the spans on both sides.
    CatmullRom,
    /// Shapes the span before, as all of GeckoLib's easings do.
    Eased(Ease),
    /// Divides the span before into that many steps.
    Steps(f32),
}

impl Track {
    /// `None` if it has no keyframes.
    pub fn read(channel: &Value) -> Result<Option<Self>, String> {
        let is_timeline = ["vector", "pre", "post"].iter().all(|key| channel.get(key).is_none());
        let mut keys = Vec::new();
        match channel {
            Value::Null => {}
            Value::Object(timeline) if is_timeline => {
                // Outside a keyframe, these have nothing to shape.
                let is_stray = |key: &str| matches!(key, "easing" | "easingArgs" | "lerp_mode");
                for (time, value) in timeline.iter().filter(|(key, _)| !is_stray(key)) {
                    let seconds = time.trim().parse().ok().filter(|time: &f32| time.is_finite());
                    keys.push(Key::read(seconds.ok_or(format!("`{time}` is not a time"))?, value)?);
                }
            }
            value => keys.push(Key::read(0.0, value)?),
        }
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok((!keys.is_empty()).then_some(Self(keys)))
    }

    /// The time of the last keyframe.
    pub fn end(&self) -> f32 {
        self.0.last().map_or(0.0, |key| key.time)
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.0.iter().flat_map(|key| key.pre.iter().chain(&key.post))
    }

    /// The most steps that a value takes, which blends up to four keyframes.
    pub fn steps(&self) -> u64 {
        let vectors = self.0.iter().flat_map(|key| [&key.pre, &key.post]);
        let steps = vectors.map(|vector| vector.iter().map(Expression::steps).sum::<u64>());
        steps.max().unwrap_or(0) * self.0.len().min(4) as u64
    }

    /// The value at the scope's `anim_time`.
    pub fn value<'a>(&'a self, scope: &mut Scope<'a>, this: Vec3) -> Vec3 {
        let (keys, time) = (&self.0, scope.anim_time);
        let mut evaluate = |vector: &'a [Expression; 3]| {
            Vec3::from([0, 1, 2].map(|axis| scope.evaluate(&vector[axis], this[axis])))
        };
        let next = keys.partition_point(|key| key.time <= time);
        let [before, from, to, after] =
            [-2, -1, 0, 1].map(|step| &keys[next.saturating_add_signed(step).min(keys.len() - 1)]);
        let share = (time - from.time) / (to.time - from.time);
        let share = match (from.blend, to.blend) {
            _ if next == 0 => return evaluate(&to.pre),
            _ if next == keys.len() => return evaluate(&from.post),
            (Blend::Hold, _) => 0.0,
            (_, Blend::Eased(ease)) => ease.at(share),
            (_, Blend::Steps(count)) => (share * count).floor() / count,
            (Blend::CatmullRom, _) | (_, Blend::CatmullRom) => {
                let points = [&before.post, &from.post, &to.pre, &after.pre];
                return catmull_rom(points.map(evaluate), share);
            }
            _ => share,
        };
        evaluate(&from.post).lerp(evaluate(&to.pre), share)
    }
}

impl Key {
    fn read(time: f32, key: &Value) -> Result<Self, String> {
        let side = |own, other| vector(key.get(own).or(key.get(other)).unwrap_or(key));
        let blend = match (key["lerp_mode"].as_str(), key["easing"].as_str()) {
            (Some("catmullrom"), _) | (_, Some("catmullrom")) => Blend::CatmullRom,
            (Some("step"), _) => Blend::Hold,
            (_, Some("step")) => {
                Blend::Steps(key["easingArgs"][0].as_f64().unwrap_or(2.0).max(1.0) as f32)
            }
            (_, easing) => easing.and_then(Ease::named).map_or(Blend::Linear, Blend::Eased),
        };
        Ok(Self { time, pre: side("pre", "post")?, post: side("post", "pre")?, blend })
    }
}

/// One value stands for all three.
fn vector(value: &Value) -> Result<[Expression; 3], String> {
    let value = value.get("vector").unwrap_or(value);
    let [x, y, z] = match value.as_array().map(Vec::as_slice) {
        None => [value; 3],
        Some([all]) => [all; 3],
        Some([x, y, z]) => [x, y, z],
        Some(other) => return Err(format!("a keyframe has {} values, not three", other.len())),
    };
    Ok([Expression::read(x)?, Expression::read(y)?, Expression::read(z)?])
}

#[cfg(test)]
mod tests {
    use super::{super::molang::Scripts, *};

    #[test]
    fn every_form_of_keyframe_has_its_value() {
        let cases = [
            ("2", 9.0, 2.0),
            (r#"["this + q.anim_time"]"#, 1.0, 6.0),
            (r#"{"vector": [3, 0, 0]}"#, 0.0, 3.0),
            (r#"{"2.0": [8, 0, 0], "1": 4}"#, 1.25, 5.0),
            (r#"{"0": 0, "1": {"pre": 2, "post": 10}, "2": 20}"#, 0.5, 1.0),
            (r#"{"0": 0, "1": {"pre": 2, "post": {"vector": [10]}}, "2": 20}"#, 1.5, 15.0),
            (r#"{"0": {"post": 1, "lerp_mode": "step"}, "1": 9}"#, 0.9, 1.0),
            (
                r#"{"1": 0, "2": 8, "3": {"post": 16, "lerp_mode": "catmullrom"}, "4": 8}"#,
                2.5,
                13.0,
            ),
            (r#"{"0": 0, "1": {"vector": 8, "easing": "easeOutQuad"}}"#, 0.5, 6.0),
            (r#"{"0": 0, "1": {"vector": 8, "easing": "easeInOutCubic"}}"#, 0.25, 0.5),
            (r#"{"0": 0, "1": {"vector": 8, "easing": "step", "easingArgs": [4]}}"#, 0.8, 6.0),
        ];
        let scripts = Scripts::default();
        for (text, time, expected) in cases {
            let track = Track::read(&text.parse().unwrap()).unwrap().unwrap();
            let value = track.value(&mut scripts.scope(0.0, time), Vec3::splat(5.0));
            assert_eq!(value.x, expected, "{text}");
        }
    }
}
