//! From animations, which set nodes' transforms, to clips, which add to bones' poses at rest.

use glam::{Quat, Vec4, Vec4Swizzles};
use gltf_json::{
    Animation,
    animation::{Interpolation, Property, Sampler},
    validation::Checked::Valid,
};

use super::{
    asset::{Asset, malformed},
    rig::{Joint, Rig, UNITS_A_METRE, degrees},
};
use crate::{Channel, Clip, SourceError, entity::sampled_spans};

/// Keyframes and samples, of all clips together. It bounds the time that loading takes.
const MAX_WORK: usize = 4 << 20;
const MAX_CLIPS: usize = 4096;

/// Those that can be read. The others are warned of.
pub(super) fn clips(asset: &Asset, rig: &Rig) -> Vec<Clip> {
    let mut work = 0;
    let mut read = |(number, animation): (usize, &Animation)| {
        let name = animation.name.clone().unwrap_or_else(|| format!("animation{number}"));
        let skip =
            |problem| asset.warn(format_args!("the clip `{name}` is left out, as {problem}"));
        clip(&name, animation, asset, rig, &mut work).map_err(skip).ok()
    };
    (1..).zip(&asset.root.animations).filter_map(&mut read).collect()
}

fn clip(
    name: &str,
    animation: &Animation,
    asset: &Asset,
    rig: &Rig,
    work: &mut usize,
) -> Result<Clip, SourceError> {
    let mut spend = |more: usize| -> Result<(), SourceError> {
        *work = work.saturating_add(more);
        (*work <= MAX_WORK)
            .then_some(())
            .ok_or("the clips are too long together; shorten them".into())
    };
    spend(MAX_WORK / MAX_CLIPS)?;
    let mut tracks = Vec::new();
    for channel in &animation.channels {
        let (Some(joint), Valid(property)) =
            (rig.joint_of(channel.target.node), channel.target.path)
        else {
            continue;
        };
        if property == Property::MorphTargetWeights {
            asset.warn("morph targets are left out");
            continue;
        }
        let sampler = animation
            .samplers
            .get(channel.sampler.value())
            .ok_or_else(|| malformed("a sampler is missing"))?;
        spend(asset.elements(sampler.input)?.count)?;
        tracks.push((joint.clone(), property, Track::of(sampler, asset)?));
    }
    let seconds = tracks
        .iter()
        .flat_map(|(.., track)| track.times.last())
        .fold(0.0, |most, time| time.max(most));
    spend(tracks.len() * sampled_spans(seconds))?;
    tracks.into_iter().try_fold(
        Clip::new(name, seconds),
        |clip, (Joint { name, rest, inherited_scale, .. }, property, track)| {
            let shift = move |value: Vec4| {
                (value.xyz() - rest.translation) * inherited_scale * UNITS_A_METRE
            };
            Ok(match property {
                Property::Rotation if track.values().any(|value| !value.length().is_normal()) => {
                    return Err(malformed("a rotation is zero"));
                }
                Property::Rotation => clip.curve(&name, Channel::Rotation, move |time| {
                    let turn = |value: Vec4| Quat::from_vec4(value.normalize());
                    let value =
                        track.at(time, |from, to, share| turn(from).slerp(turn(to), share).into());
                    (degrees(Quat::from_vec4(value)) - degrees(rest.rotation)).into()
                }),
                Property::Translation => clip.curve(&name, Channel::Position, move |time| {
                    shift(track.at(time, Vec4::lerp)).into()
                }),
                _ => clip.curve(&name, Channel::Scale, move |time| {
                    (track.at(time, Vec4::lerp).xyz() / rest.scale).into()
                }),
            })
        },
    )
}

struct Track {
    /// In order, and at least one.
    times: Vec<f32>,
    /// For each: the tangent before it, its value, and the tangent after it.
    keys: Vec<[Vec4; 3]>,
    interpolation: Interpolation,
}

impl Track {
    fn of(sampler: &Sampler, asset: &Asset) -> Result<Self, SourceError> {
        let (input, output) = (asset.elements(sampler.input)?, asset.elements(sampler.output)?);
        let Valid(interpolation) = sampler.interpolation else {
            return Err(malformed("an interpolation is unknown"));
        };
        let times = (0..input.count)
            .map(|key| Ok(input.get(key)?.x))
            .collect::<Result<Vec<_>, SourceError>>()?;
        let key = |key: usize| match interpolation {
            Interpolation::CubicSpline => {
                Ok([output.get(3 * key)?, output.get(3 * key + 1)?, output.get(3 * key + 2)?])
            }
            _ => output.get(key).map(|value| [value; 3]),
        };
        let keys = (0..input.count).map(key).collect::<Result<_, _>>()?;
        times
            .is_sorted()
            .then_some(Self { times, keys, interpolation })
            .ok_or_else(|| malformed("its times are out of order"))
    }

    fn values(&self) -> impl Iterator<Item = Vec4> {
        self.keys.iter().map(|&[_, value, _]| value)
    }

    fn at(&self, time: f32, blend: impl Fn(Vec4, Vec4, f32) -> Vec4) -> Vec4 {
        let next = self.times.partition_point(|&own| own <= time);
        let [_, from, leaving] = self.keys[next.saturating_sub(1)];
        let Some(&[arriving, to, _]) = self.keys.get(next).filter(|_| next > 0) else {
            return from;
        };
        let span = self.times[next] - self.times[next - 1];
        let share = (time - self.times[next - 1]) / span;
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear => blend(from, to, share),
            // Hermite's.
            Interpolation::CubicSpline => {
                let tangents =
                    (leaving * (1.0 - share) - arriving * share) * span * share * (1.0 - share);
                from.lerp(to, share * share * (3.0 - 2.0 * share)) + tangents
            }
        }
    }
}
