//! Molang's `math.*`. Angles are in degrees.

use std::f32::consts::PI;

use glam::FloatExt;
use rand_xoshiro::{
    SplitMix64,
    rand_core::{Rng, SeedableRng},
};

use crate::formats::bedrock::easing::Ease;

/// More dice than this are not rolled.
pub(super) const MAX_DICE: usize = 256;

/// Those that a function does not take are zero.
pub(super) type Arguments = [f32; 3];

#[derive(Clone, Copy)]
pub(in crate::formats::bedrock) enum Function {
    Pure(fn(Arguments) -> f32),
    Ease(Ease),
    Random { is_integer: bool },
    Dice { is_integer: bool },
}

impl Function {
    pub(super) fn named(name: &str, given: usize) -> Result<Self, String> {
        let pure = |arity: usize, apply: fn(Arguments) -> f32| (arity, Self::Pure(apply));
        let is_integer = name.ends_with("_integer");
        let (arity, function) = match name {
            "pi" => pure(0, |_| PI),
            "abs" => pure(1, |[x, ..]| x.abs()),
            "acos" => pure(1, |[x, ..]| x.acos().to_degrees()),
            "asin" => pure(1, |[x, ..]| x.asin().to_degrees()),
            "atan" => pure(1, |[x, ..]| x.atan().to_degrees()),
            "ceil" => pure(1, |[x, ..]| x.ceil()),
            "cos" => pure(1, |[x, ..]| x.to_radians().cos()),
            "exp" => pure(1, |[x, ..]| x.exp()),
            "floor" => pure(1, |[x, ..]| x.floor()),
            "hermite_blend" => pure(1, |[t, ..]| t * t * (3.0 - 2.0 * t)),
            "ln" => pure(1, |[x, ..]| x.ln()),
            "min_angle" => pure(1, |[x, ..]| min_angle(x)),
            "round" => pure(1, |[x, ..]| x.round()),
            "sign" => pure(1, |[x, ..]| if x > 0.0 { 1.0 } else { -1.0 }),
            "sin" => pure(1, |[x, ..]| x.to_radians().sin()),
            "sqrt" => pure(1, |[x, ..]| x.sqrt()),
            "to_deg" => pure(1, |[x, ..]| x.to_degrees()),
            "to_rad" => pure(1, |[x, ..]| x.to_radians()),
            "trunc" => pure(1, |[x, ..]| x.trunc()),
            "atan2" => pure(2, |[y, x, _]| y.atan2(x).to_degrees()),
            "copy_sign" => pure(2, |[a, b, _]| a.copysign(b)),
            "max" => pure(2, |[a, b, _]| a.max(b)),
            "min" => pure(2, |[a, b, _]| a.min(b)),
            "mod" => pure(2, |[a, b, _]| a % b),
            "pow" => pure(2, |[a, b, _]| a.powf(b)),
            // `f32::clamp` panics if the bounds are the wrong way round.
            "clamp" => pure(3, |[x, low, high]| x.max(low).min(high)),
            "inverse_lerp" => pure(3, |[a, b, x]| (x - a) / (b - a)),
            "lerp" => pure(3, |[a, b, t]| a + (b - a) * t),
            "lerprotate" => pure(3, |[a, b, t]| a + min_angle(b - a) * t),
            "random" | "random_integer" => (2, Self::Random { is_integer }),
            "die_roll" | "die_roll_integer" => (3, Self::Dice { is_integer }),
            _ => match Ease::of_molang(name) {
                Some(ease) => (3, Self::Ease(ease)),
                None => return Err(format!("calls `math.{name}`, which does not exist")),
            },
        };
        match given == arity {
            true => Ok(function),
            false => Err(format!("gives `math.{name}` {given} arguments, and it takes {arity}")),
        }
    }

    pub(super) fn apply(self, [a, b, c]: Arguments, random: &mut Random) -> f32 {
        match self {
            Self::Pure(apply) => apply([a, b, c]),
            Self::Ease(ease) => FloatExt::lerp(a, b, ease.at(c)),
            Self::Random { is_integer } => random.between(a, b, is_integer),
            Self::Dice { is_integer } => {
                (0..MAX_DICE.min(a as usize)).map(|_| random.between(b, c, is_integer)).sum()
            }
        }
    }
}

fn min_angle(degrees: f32) -> f32 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}

/// It starts well from any seed.
pub(super) struct Random(SplitMix64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    fn between(&mut self, low: f32, high: f32, is_integer: bool) -> f32 {
        let share = (self.0.next_u64() >> 40) as f32 / (1 << 24) as f32;
        match is_integer {
            true => (low + (high + 1.0 - low) * share).floor(),
            false => low + (high - low) * share,
        }
    }
}
