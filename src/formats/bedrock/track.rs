//! The keyframes of one channel of one bone.

use glam::Vec3;
use serde::Deserialize;
use serde_json_lenient::Value;

use super::{
    easing::Ease,
    molang::{Expression, Scope},
};
use crate::{entity::catmull_rom, formats::json::Scalar};

const AXES: [&str; 3] = ["x", "y", "z"];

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
    /// `None` if it has no keyframes. An axis that a keyframe leaves out is `neutral`.
    pub fn read(channel: &Value, neutral: f32) -> Result<Option<Self>, String> {
        let mut keys = Vec::new();
        match channel {
            Value::Null => {}
            Value::Object(timeline) if !has_value(channel) => {
                // Outside a keyframe, these have nothing to shape.
                let is_stray = |key: &str| matches!(key, "easing" | "easingArgs" | "lerp_mode");
                for (time, value) in timeline.iter().filter(|(key, _)| !is_stray(key)) {
                    let seconds = time.trim().parse().ok().filter(|time: &f32| time.is_finite());
                    let seconds = seconds.ok_or_else(|| format!("`{time}` is not a time"))?;
                    // The schema lets a keyframe have neither `pre` nor `post`.
                    if !value.as_object().is_some_and(|key| key.keys().all(|name| is_stray(name))) {
                        keys.push(Key::read(seconds, value, neutral)?);
                    }
                }
            }
            value => keys.push(Key::read(0.0, value, neutral)?),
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
    fn read(time: f32, key: &Value, neutral: f32) -> Result<Self, String> {
        let [mode, easing] =
            ["lerp_mode", "easing"].map(|name| key[name].as_str().map(str::to_ascii_lowercase));
        let argument = Scalar::<f32>::deserialize(&key["easingArgs"][0]).ok().map(|first| first.0);
        let blend = match (mode.as_deref(), easing.as_deref()) {
            (Some("catmullrom"), _) | (_, Some("catmullrom")) => Blend::CatmullRom,
            (Some("step"), _) => Blend::Hold,
            (_, Some("step")) => Blend::Steps(argument.unwrap_or(2.0).floor().max(1.0)),
            (mode, easing) => (easing.or(mode))
                .and_then(|name| Ease::of_geckolib(name, argument))
                .map_or(Blend::Linear, Blend::Eased),
        };
        let side = |own, other| vector(unwrapped(key, ["vector", own, other]), neutral);
        Ok(Self { time, pre: side("pre", "post")?, post: side("post", "pre")?, blend })
    }
}

fn has_value(object: &Value) -> bool {
    ["vector", "pre", "post"].iter().chain(&AXES).any(|name| object.get(name).is_some())
}

/// What lies within any number of `wrappers`, of which the earlier are preferred.
fn unwrapped<'a>(value: &'a Value, wrappers: [&str; 3]) -> &'a Value {
    let inner = wrappers.iter().map(|name| &value[name]).find(|inner| !inner.is_null());
    inner.map_or(value, |inner| unwrapped(inner, wrappers))
}

/// From one value for all axes, or from values that have their axis by place or by name.
fn vector(value: &Value, neutral: f32) -> Result<[Expression; 3], String> {
    let parts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    if parts.iter().any(|part| part.is_object() && AXES.iter().all(|name| part.get(name).is_none()))
    {
        return Err("a keyframe has no `vector`, `pre`, `post`, `x`, `y` or `z`".into());
    }
    let along = |axis: usize| {
        let given = parts.iter().enumerate().filter_map(|(place, part)| match part {
            Value::Object(named) => named.get(AXES[axis]),
            _ => (place == axis || parts.len() == 1).then_some(part),
        });
        match given.filter(|part| !part.is_null()).collect::<Vec<_>>()[..] {
            [] => Ok(Expression::Number(neutral)),
            [part] => Expression::read(part),
            _ => Err(format!("a keyframe gives `{}` twice", AXES[axis])),
        }
    };
    Ok([along(0)?, along(1)?, along(2)?])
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
            (r#"{"0": 0, "1": {"vector": 8, "easing": "Step", "easingArgs": ["4.5"]}}"#, 0.8, 6.0),
            (
                r#"{"0": 0, "1": {"vector": 8, "easing": "easeInBack", "easingArgs": [0]}}"#,
                0.5,
                1.0,
            ),
            (r#"{"0": 0, "1": {"post": 8, "lerp_mode": "easeInQuad"}}"#, 0.5, 2.0),
            (r#"{"0": 0, "1": {"lerp_mode": "linear"}, "2": 8}"#, 1.0, 4.0),
        ];
        let scripts = Scripts::default();
        for (text, time, expected) in cases {
            let track = Track::read(&text.parse().unwrap(), 0.0).unwrap().unwrap();
            let value = track.value(&mut scripts.scope(0.0, time), Vec3::splat(5.0));
            assert_eq!(value.x, expected, "{text}");
        }
    }

    #[test]
    fn axes_go_by_place_or_by_name() {
        let read = |text: &str| Track::read(&text.parse().unwrap(), 1.0);
        let cases = [
            (r#"[{"z": 4}, {"x": "1 + 1"}]"#, [2.0, 1.0, 4.0]),
            (r#"[{"y": 3}]"#, [1.0, 3.0, 1.0]),
            (r#"{"x": 2, "y": 3}"#, [2.0, 3.0, 1.0]),
            (r#"{"0": {"post": {"pre": {"vector": [2, 3]}}}}"#, [2.0, 3.0, 1.0]),
            ("[null, false, 4, 5]", [1.0, 0.0, 4.0]),
            ("[]", [1.0; 3]),
        ];
        let scripts = Scripts::default();
        for (text, expected) in cases {
            let track = read(text).unwrap().unwrap();
            assert_eq!(track.value(&mut scripts.scope(0.0, 0.0), Vec3::ZERO), expected.into());
        }
        for text in [r#"[{"x": 1}, {"x": 2}]"#, r#"{"0": {"value": 1}}"#, "[[1], 2, 3]"] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
