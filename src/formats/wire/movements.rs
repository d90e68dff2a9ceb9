//! A batch of entities' movements. Fields are in the order that they are sent.
//!
//! ```text
//! movements   | list of movements, by rising number |
//! movement    | varint: numbers skipped | 3 × 13: place in its chunk | turn |
//!             | 1: jumps | vector: chunks, if so | 1: is rescaled | 32: scale as f32, if so |
//! ```
//!
//! The chunk is not sent. It is the one that puts the entity nearest to where it was, and only a
//! step of 16 blocks or more needs a jump on top of that.

use std::collections::BTreeMap;

use glam::{DVec3, I64Vec3, IVec3, Quat, UVec3};
use rustc_hash::FxHashMap;

use super::{
    coder::{Coder, malformed},
    turn::Turn,
};
use crate::{Result, Transform};

const STEPS_A_BLOCK: f64 = 256.0;
const PLACE_BITS: u32 = 13;
const STEPS_A_CHUNK: I64Vec3 = I64Vec3::splat(1 << PLACE_BITS);

/// What both ends remember of an entity. It is exact, so errors do not add up.
#[derive(Clone, Copy)]
pub(super) struct Known {
    steps: I64Vec3,
    scale: f32,
}

/// By the entities' numbers.
pub(super) type Whereabouts = FxHashMap<u32, Known>;

#[derive(Default)]
pub(super) struct Movements(Vec<Movement>);

#[derive(Default)]
struct Movement {
    skipped: u32,
    place: [u32; 3],
    turn: Turn,
    jump: Option<[i32; 3]>,
    scale_bits: Option<u32>,
}

impl Movements {
    pub fn code(&mut self, coder: &mut impl Coder) -> Result<()> {
        coder.list(&mut self.0, |coder, movement| {
            coder.varint(&mut movement.skipped)?;
            movement.place.iter_mut().try_for_each(|axis| coder.bits(axis, PLACE_BITS))?;
            movement.turn.code(coder)?;
            coder.optional(&mut movement.jump, Coder::vector)?;
            coder.optional(&mut movement.scale_bits, |coder, bits| coder.bits(bits, u32::BITS))
        })
    }

    /// Updates `whereabouts`, unless it fails.
    pub fn of(
        transforms: impl IntoIterator<Item = (u32, Transform)>,
        whereabouts: &mut Whereabouts,
    ) -> Result<Self> {
        let transforms: BTreeMap<u32, Transform> = transforms.into_iter().collect();
        transforms.values().try_for_each(Transform::check)?;
        let (mut movements, mut previous) = (Vec::new(), None);
        for (number, Transform { position, rotation, scale }) in transforms {
            let former = former(number, previous, whereabouts);
            let steps = (DVec3::from(position) * STEPS_A_BLOCK).round().as_i64vec3();
            let place = steps.rem_euclid(STEPS_A_CHUNK);
            let jump = ((steps - nearest(place, former.steps)) / STEPS_A_CHUNK).as_ivec3();
            movements.push(Movement {
                skipped: previous.map_or(number, |(previous, _)| number - previous - 1),
                place: place.as_uvec3().into(),
                turn: Turn::of(Quat::from_array(rotation).normalize()),
                jump: (jump != IVec3::ZERO).then_some(jump.into()),
                scale_bits: (scale != former.scale).then_some(scale.to_bits()),
            });
            whereabouts.insert(number, Known { steps, scale });
            previous = Some((number, steps));
        }
        Ok(Self(movements))
    }

    /// Updates `whereabouts`, unless it fails.
    pub fn resolve(self, whereabouts: &mut Whereabouts) -> Result<Vec<(u32, Transform)>> {
        let (mut transforms, mut updates, mut previous) = (Vec::new(), Vec::new(), None);
        for Movement { skipped, place, turn, jump, scale_bits } in self.0 {
            let first = previous.map_or(0, |(number, _)| u64::from(number) + 1);
            let number = u32::try_from(first + u64::from(skipped))
                .map_err(|_| malformed("an entity's number overflows"))?;
            let former = former(number, previous, whereabouts);
            let jump = IVec3::from(jump.unwrap_or_default()).as_i64vec3() * STEPS_A_CHUNK;
            let steps = nearest(UVec3::from(place).as_i64vec3(), former.steps) + jump;
            let transform = Transform {
                position: (steps.as_dvec3() / STEPS_A_BLOCK).into(),
                rotation: turn.rotation().into(),
                scale: scale_bits.map_or(former.scale, f32::from_bits),
            };
            transform.check().map_err(malformed)?;
            transforms.push((number, transform));
            updates.push((number, Known { steps, scale: transform.scale }));
            previous = Some((number, steps));
        }
        whereabouts.extend(updates);
        Ok(transforms)
    }
}

/// An entity that is new to the stream starts out where the message's `previous` one is.
fn former(number: u32, previous: Option<(u32, I64Vec3)>, whereabouts: &Whereabouts) -> Known {
    let steps = previous.map_or(I64Vec3::ZERO, |(_, steps)| steps);
    whereabouts.get(&number).copied().unwrap_or(Known { steps, scale: 1.0 })
}

/// Of the points that have `place` in their chunk, the nearest to `former`.
fn nearest(place: I64Vec3, former: I64Vec3) -> I64Vec3 {
    let half = STEPS_A_CHUNK / 2;
    former + (place - former + half).rem_euclid(STEPS_A_CHUNK) - half
}
