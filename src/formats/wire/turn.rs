//! A rotation in few bits. Most entities stand upright, and need only a yaw.
//!
//! ```text
//! turn   | 1: is tilted | 12: yaw, or if tilted 3 × 10: modified Rodrigues parameters |
//! ```

use std::f32::consts::TAU;

use glam::{Quat, UVec3};

use super::coder::Coder;
use crate::Result;

const YAW_BITS: u32 = 12;
const YAW_STEPS: f32 = (1 << YAW_BITS) as f32;
const PARAMETER_BITS: u32 = 10;
/// The steps from 0 to 1, and so the code for 0.
const PARAMETER_STEPS: f32 = ((1 << (PARAMETER_BITS - 1)) - 1) as f32;
/// What rounding leaves of the X and Z of an upright quaternion is far less.
const LEAST_TILT: f32 = 1e-5;

#[derive(Default)]
pub(super) struct Turn {
    /// Unused if it is tilted.
    yaw: u32,
    tilted: Option<[u32; 3]>,
}

impl Turn {
    pub fn code(&mut self, coder: &mut impl Coder) -> Result<()> {
        coder.optional(&mut self.tilted, |coder, parameters| {
            parameters.iter_mut().try_for_each(|axis| coder.bits(axis, PARAMETER_BITS))
        })?;
        if self.tilted.is_none() { coder.bits(&mut self.yaw, YAW_BITS) } else { Ok(()) }
    }

    /// `rotation` is of unit length.
    pub fn of(rotation: Quat) -> Self {
        let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
        if rotation.x.abs().max(rotation.z.abs()) < LEAST_TILT {
            let steps = 2.0 * rotation.y.atan2(rotation.w) / TAU * YAW_STEPS;
            return Self { yaw: steps.round().rem_euclid(YAW_STEPS) as u32, tilted: None };
        }
        let steps = (rotation.xyz() / (1.0 + rotation.w) + 1.0) * PARAMETER_STEPS;
        Self { yaw: 0, tilted: Some(steps.round().as_uvec3().into()) }
    }

    /// Of unit length, whatever the bits are.
    pub fn rotation(&self) -> Quat {
        let Some(steps) = self.tilted else {
            return Quat::from_rotation_y(self.yaw as f32 / YAW_STEPS * TAU);
        };
        let parameters = UVec3::from(steps).as_vec3() / PARAMETER_STEPS - 1.0;
        let square = parameters.length_squared();
        Quat::from_vec4((parameters * 2.0).extend(1.0 - square) / (1.0 + square))
    }
}
