//! What one entity is, and the texels that say so.

use std::{collections::BTreeMap, ops::Range};

use glam::{IVec3, Quat, Vec3};

use super::{
    ModelId, Playback, SkinId,
    animation::{Flash, Layer, Transition},
    geometry::{Pose, UNITS_A_BLOCK},
    layout::{self, MAX_OFFSET, RECORD_TEXELS, Record, Texel},
    library::{Library, SharedModel},
    skeleton::{Skeleton, Stretch},
};
use crate::{Error, Result, ray::checked_point};

pub(super) const NO_TINT: [u8; 3] = [255; 3];
pub(super) const MAX_SCALE: f32 = 10_000.0;

slotmap::new_key_type! { pub(super) struct EntityKey; }

/// Names an entity of one world. Once that is removed, its id is an error and never another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub(super) EntityKey);

/// Where an entity is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// Of the model's origin, in blocks, and within a billion of the world's.
    pub position: [f64; 3],
    /// A quaternion `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// From 0 to 10,000.
    pub scale: f32,
}

impl Transform {
    /// Facing north, at the model's own size.
    pub fn at(position: [f64; 3]) -> Self {
        Self { position, rotation: Quat::IDENTITY.into(), scale: 1.0 }
    }

    /// Upright, and turned from north by `radians`, counter-clockwise as seen from above.
    #[must_use]
    pub fn with_yaw(self, radians: f32) -> Self {
        Self { rotation: Quat::from_rotation_y(radians).into(), ..self }
    }

    /// Turned by a quaternion `[x, y, z, w]`.
    #[must_use]
    pub fn with_rotation(self, rotation: [f32; 4]) -> Self {
        Self { rotation, ..self }
    }

    /// At `scale` times the model's size.
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        checked_point(self.position)?;
        check_turn(self.rotation, self.scale)
    }

    /// The cell that it takes its light from, and that decides its group.
    pub(super) fn cell(&self) -> IVec3 {
        let [x, y, z] = self.position;
        IVec3::new(floor(x), floor(y + 0.5), floor(z))
    }
}

/// Of a number that fits. `f64::floor` is a call into libm on plain x86-64.
fn floor(number: f64) -> i32 {
    /// A sum with this has the nearest whole number in its low bits.
    const WHOLE: f64 = (3_u64 << 51) as f64;
    let sum = number + WHOLE;
    sum.to_bits() as i32 - i32::from(sum - WHOLE > number)
}

fn check_turn(rotation: [f32; 4], scale: f32) -> Result<()> {
    match Quat::from_array(rotation).length().is_normal() && (0.0..=MAX_SCALE).contains(&scale) {
        true => Ok(()),
        false => Err(Error::invalid(
            "a rotation must be finite and not zero, and a scale from 0 to 10,000",
        )),
    }
}

/// What a host does to one bone, after the clip or the pose at rest has moved it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BonePose {
    /// A quaternion `[x, y, z, w]`, about the bone's pivot and along its parent's axes.
    pub rotation: [f32; 4],
    /// A shift in the model's units, of up to 512.
    pub offset: [f32; 3],
    /// From 0 to 10,000.
    pub scale: f32,
}

impl Default for BonePose {
    fn default() -> Self {
        Self::turned(Quat::IDENTITY.into())
    }
}

impl BonePose {
    /// A pose that only turns.
    pub fn turned(rotation: [f32; 4]) -> Self {
        Self { rotation, offset: [0.0; 3], scale: 1.0 }
    }

    pub(super) fn check(&self) -> Result<()> {
        if !self.offset.iter().all(|units| units.abs() <= MAX_OFFSET * UNITS_A_BLOCK) {
            return Err(Error::invalid("a bone can be shifted by up to 512 units"));
        }
        check_turn(self.rotation, self.scale)
    }
}

pub(super) struct Instance {
    pub model: ModelId,
    pub skin: SkinId,
    pub transform: Transform,
    pub playback: Option<Playback>,
    pub user_data: u64,
    /// Sky and block.
    pub light: [u8; 2],
    /// Whether it is listed to be lit again.
    pub awaits_light: bool,
    /// Its place among the members of its group.
    pub place: u32,
    /// Where its record is.
    pub first_texel: u32,
    pub extras: Option<Box<Extras>>,
    /// Empty unless its extras or its speed need any.
    pub extra_texels: Range<u32>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Extras {
    pub tint: Option<[u8; 3]>,
    pub transition: Transition,
    pub flash: Option<Flash>,
    pub bones: BTreeMap<u8, PosedBone>,
    /// By the topmost bone of each.
    pub layers: BTreeMap<u8, Layer>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct PosedBone {
    pub pose: BonePose,
    pub is_hidden: bool,
}

impl Instance {
    /// What it plays, as that is really timed.
    pub fn timed_playback(&self) -> Option<Playback> {
        self.extras.as_ref().map_or(self.playback, |extras| extras.transition.timed(self.playback))
    }

    pub fn record(&self, library: &Library) -> [Texel; RECORD_TEXELS as usize] {
        let (play, extras) =
            (library.play(self.model, self.timed_playback()), self.extras.as_deref());
        let has = |is_set: fn(&Extras) -> bool| extras.is_some_and(is_set);
        let record = Record {
            position: self.transform.position.into(),
            rotation: Quat::from_array(self.transform.rotation).normalize(),
            scale: self.transform.scale,
            sprite: library.sprite(self.skin).0,
            play,
            light: self.light,
            extras_texel: self.extra_texels.start,
            has_extras: [
                play.period != 0 || has(Extras::has_color),
                has(|extras| extras.transition.is_fading()),
                has(|extras| !(extras.bones.is_empty() && extras.layers.is_empty())),
            ],
        };
        record.texels()
    }

    /// How many times the model's radius it may reach.
    pub fn size(&self, model: &SharedModel) -> f32 {
        let stretches = |bone: &PosedBone| bone.pose.offset != [0.0; 3] || bone.pose.scale > 1.0;
        let Some(extras) =
            self.extras.as_ref().filter(|extras| extras.bones.values().any(stretches))
        else {
            return self.transform.scale;
        };
        let posed = model.skeleton.radius(|bone| {
            let Stretch { offset, scale } = model.stretches[bone];
            let pose = extras.bones.get(&(bone as u8)).copied().unwrap_or_default().pose;
            Stretch {
                offset: offset + Vec3::from(pose.offset).length() / UNITS_A_BLOCK,
                scale: scale * pose.scale.max(1.0),
            }
        });
        self.transform.scale * posed / model.radius
    }
}

impl Extras {
    /// Whether time alone will change it.
    pub fn is_passing(&self) -> bool {
        self.transition.is_fading() || self.flash.is_some()
    }

    /// Whether [`advance`](Self::advance) would change anything.
    pub fn is_due(&self, clock: f64) -> bool {
        self.transition.is_due(clock)
            || self.flash.is_some_and(|own| own.begin.is_none() || own.is_over(clock))
    }

    /// Begins what waits for a frame, and ends what is over.
    pub fn advance(&mut self, playback: Option<Playback>, clock: f64, library: &Library) {
        self.transition.advance(playback, clock, library);
        self.flash.iter_mut().for_each(|flash| _ = flash.begin.get_or_insert(clock));
        self.flash.take_if(|flash| flash.is_over(clock));
    }

    /// The nearest layer at or above `bone`.
    pub fn layer_over(&self, bone: usize, skeleton: &Skeleton) -> Option<&Layer> {
        skeleton.chain(bone).find_map(|(index, _)| self.layers.get(&(index as u8)))
    }

    pub fn texels(
        &self,
        library: &Library,
        model: ModelId,
        playback: Option<Playback>,
    ) -> Vec<Texel> {
        let play = library.play(model, playback);
        let flash = self.flash.map(|own| (own.color, own.begin.unwrap_or_default(), own.seconds));
        let style = (self.has_color() || play.period != 0)
            .then(|| layout::style(self.tint.unwrap_or(NO_TINT), play, flash));

        let layered = library.model(model).ok().filter(|_| !self.layers.is_empty());
        let layers = layered.into_iter().flat_map(|SharedModel { skeleton, .. }| {
            (0..skeleton.joints.len()).filter_map(move |bone| {
                Some(layout::layer(
                    library.play(model, self.layer_over(bone, skeleton)?.timed()),
                    bone as u8,
                ))
            })
        });
        let poses = self.bones.iter().map(|(&bone, posed)| {
            let Pose { rotation, offset, scale } = posed.resolved();
            layout::key(rotation, scale.x, offset, bone)
        });
        let mut overrides = Vec::from_iter(layers.chain(poses));
        overrides.last_mut().into_iter().for_each(|last| *last = layout::flagged(*last));
        style.into_iter().chain(self.transition.texels(model, library)).chain(overrides).collect()
    }

    fn has_color(&self) -> bool {
        self.tint.is_some() || self.flash.is_some()
    }
}

impl PosedBone {
    pub fn resolved(&self) -> Pose {
        Pose {
            rotation: Quat::from_array(self.pose.rotation).normalize(),
            offset: Vec3::from(self.pose.offset) / UNITS_A_BLOCK,
            scale: Vec3::splat(if self.is_hidden { 0.0 } else { self.pose.scale }),
        }
    }
}
