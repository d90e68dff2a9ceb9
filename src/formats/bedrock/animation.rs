//! From an `.animation.json` file to clips.

use std::{ops::Range, sync::Arc};

use glam::Vec3;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json_lenient::Value;

use super::{
    bones::Bones,
    effort::Allowance,
    molang::{Expression, FRAMES_A_SECOND, Scripts},
    period::{self, Signal},
    source::Source,
    space::converted,
    track::Track,
};
use crate::{Channel, Clip, entity::sampled_spans, error::Warnings, formats::json::Scalar};

const CHANNELS: [(&str, Channel); 3] =
    [("rotation", Channel::Rotation), ("position", Channel::Position), ("scale", Channel::Scale)];

/// What a sample takes apart from its expressions.
const STEPS_A_SAMPLE: u64 = 32;
/// Finding a clip's rate and unknown names costs about as much as this many samples.
const SAMPLES_TO_SET_UP: u64 = 256;

/// Makes clips for one geometry.
pub(super) struct Animator<'a> {
    bones: &'a Bones,
    scripts: Arc<Scripts>,
    warnings: &'a Warnings,
    /// The queries and variables without a value that have had their warning.
    reported: FxHashSet<String>,
    baking: Allowance,
    finding_periods: Allowance,
}

/// What the curves of a clip share.
struct Playhead {
    scripts: Arc<Scripts>,
    /// How much `anim_time` passes in a second.
    rate: f32,
    weight: Expression,
    /// What each sample takes before its curve is asked.
    steps: u64,
}

struct Curve {
    bone: String,
    channel: Channel,
    at_rest: Vec3,
    track: Track,
    /// The track's.
    steps: u64,
}

impl<'a> Animator<'a> {
    pub fn new(bones: &'a Bones, scripts: Arc<Scripts>, warnings: &'a Warnings) -> Self {
        let (baking, finding_periods) = (Allowance::for_baking(), Allowance::for_finding_periods());
        Self { bones, scripts, warnings, reported: FxHashSet::default(), baking, finding_periods }
    }

    /// The file's clips that are `wanted`. What cannot be read is a warning.
    pub fn read(&mut self, file: &Source, wanted: impl Fn(&str) -> bool) -> Vec<Clip> {
        let warnings = self.warnings;
        let skip = |error| warnings.push(format_args!("{error}, so its clips are left out"));
        let Ok(contents) = file.json::<Value>().map_err(skip) else { return Vec::new() };
        let Some(animations) = contents["animations"].as_object() else {
            warnings
                .push(file.fault("it has no `animations`; give the model's .animation.json file"));
            return Vec::new();
        };
        let read = |(name, animation): (&String, &Value)| {
            let skip = |problem| {
                warnings.push(file.fault(format_args!("the clip `{name}` is left out: {problem}")));
            };
            self.clip(file, name, animation).map_err(skip).ok()
        };
        animations.iter().filter(|(name, _)| wanted(name)).filter_map(read).collect()
    }

    fn clip(&mut self, file: &Source, name: &str, animation: &Value) -> Result<Clip, String> {
        if !animation.is_object() {
            return Err("it is not an object".into());
        }
        let curves = self.curves(file, &animation["bones"])?;
        let setting = |key| animation.get(key).map(Expression::read).transpose();
        let update = setting("anim_time_update")?;
        let weight = setting("blend_weight")?.unwrap_or(Expression::Number(1.0));
        let steps = STEPS_A_SAMPLE + self.scripts.steps() + weight.steps();
        self.plan(SAMPLES_TO_SET_UP * (steps + update.as_ref().map_or(0, Expression::steps)))?;
        let expressions = curves.iter().flat_map(|curve| curve.track.expressions());
        for name in self.scripts.unknown_names(expressions.chain(&update).chain([&weight])) {
            if self.reported.insert(name.clone()) {
                self.warnings
                    .push(file.fault(format_args!("`{name}` has no value here, so it is 0")));
            }
        }

        let rate = update.map_or(1.0, |update| rate(&update, &self.scripts));
        let playhead = Arc::new(Playhead { scripts: self.scripts.clone(), rate, weight, steps });
        let stated = Option::<Scalar<f32>>::deserialize(&animation["animation_length"])
            .map_err(|error| format!("`animation_length` is malformed ({error})"))?;
        let span = playhead.span(&curves, stated.map(|length| length.0), &self.finding_periods);
        let Range { start, end } = span.unwrap_or_else(|| {
            let problem = "finding where its clips repeat takes too long, so some last 20 seconds";
            self.warnings.push(file.fault(problem));
            0.0..period::LONGEST_SECONDS
        });
        let samples = 2 * sampled_spans(end - start) as u64 + 1;
        self.plan(samples * curves.iter().map(|curve| steps + curve.steps).sum::<u64>())?;

        let mut clip = Clip::new(name, end - start);
        clip.file = Some(file.path.display().to_string());
        for curve in curves {
            let (bone, channel, playhead) = (curve.bone.clone(), curve.channel, playhead.clone());
            let value_at = move |time| converted(channel, playhead.value(&curve, start + time));
            clip = clip.curve(&bone, channel, value_at);
        }
        let repeats =
            animation["loop"] == true || animation["loop"] == "true" || animation["loop"] == "loop";
        Ok(if repeats { clip } else { clip.once() })
    }

    /// Sets `steps` aside for baking.
    fn plan(&self, steps: u64) -> Result<(), String> {
        self.baking.reserve(steps).then_some(()).ok_or_else(|| {
            "baking would take over a billion steps of Molang; give fewer or shorter clips".into()
        })
    }

    fn curves(&self, file: &Source, tracks: &Value) -> Result<Vec<Curve>, String> {
        let mut curves = Vec::new();
        for (name, channels) in tracks.as_object().into_iter().flatten() {
            let Some(bone) = self.bones.find(name) else {
                self.warnings
                    .push(file.fault(format_args!("the model has no bone `{name}` to move")));
                continue;
            };
            for (key, channel) in CHANNELS {
                let track = Track::read(&channels[key], neutral(channel))
                    .map_err(|problem| format!("the bone `{name}` has a bad {key}: {problem}"))?;
                let (at_rest, bone) = (self.bones.at_rest(bone, channel), bone.name.clone());
                curves.extend(track.map(|track| Curve {
                    bone,
                    channel,
                    at_rest,
                    steps: track.steps(),
                    track,
                }));
            }
        }
        Ok(curves)
    }
}

impl Playhead {
    /// In the file's space.
    fn value(&self, curve: &Curve, seconds: f32) -> Vec3 {
        let mut scope = self.scripts.scope(seconds, seconds * self.rate);
        let weight = scope.evaluate(&self.weight, 0.0);
        Vec3::splat(neutral(curve.channel))
            .lerp(curve.track.value(&mut scope, curve.at_rest), weight)
    }

    /// The seconds to bake: the stated length, or up to the last keyframe, or else one period.
    /// `None` if that cannot be found within `allowance`.
    fn span(
        &self,
        curves: &[Curve],
        stated: Option<f32>,
        allowance: &Allowance,
    ) -> Option<Range<f32>> {
        let keyed = curves.iter().map(|curve| curve.track.end()).fold(0.0, f32::max);
        let length = stated.filter(|&length| length > 0.0).unwrap_or(keyed);
        if length > 0.0 && self.rate > 0.0 {
            return Some(0.0..length / self.rate);
        }
        let signals = curves.iter().map(|curve| Signal {
            value_at: move |seconds| match allowance.spend(self.steps + curve.steps) {
                true => self.value(curve, seconds),
                // It is near no other value, so the search ends quickly.
                false => Vec3::NAN,
            },
            is_angle: curve.channel == Channel::Rotation,
        });
        Some(period::find(&signals.collect::<Vec<_>>())).filter(|_| !allowance.is_spent())
    }
}

/// The value that changes nothing.
fn neutral(channel: Channel) -> f32 {
    f32::from(channel == Channel::Scale)
}

/// Where `anim_time_update` has got after a second. At an even pace, every second is like that.
fn rate(update: &Expression, scripts: &Scripts) -> f32 {
    (1..=FRAMES_A_SECOND).fold(0.0, |anim_time, frame| {
        scripts
            .scope(f32::from(frame) / f32::from(FRAMES_A_SECOND), anim_time)
            .evaluate(update, 0.0)
    })
}
